//! Guesses a partner in the target for the blocks and values of the source. A wrong guess only makes a region fail.

use std::hash::{BuildHasher, Hash};

use cranelift_entity::SecondaryMap;
use refines_ir::{BlockId, Instruction, Op, Operand, ValueId};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::code::{Code, Kind, incoming};

/// Two blocks with more pairs of unequal instructions than this are not aligned.
const MAX_CELLS: usize = 250_000;

/// The guesses, by the source's blocks and values.
pub(super) struct Matching {
    /// No two have the same partner.
    pub blocks: FxHashMap<BlockId, BlockId>,
    /// A partner has the value's type. It is a local value, or a constant without globals.
    pub values: FxHashMap<ValueId, Operand>,
}

struct Guesser<'a, 'm> {
    codes: &'a [Code<'m>; 2],
    matching: Matching,
    /// For each side, a hash of how each value is computed.
    hashes: [SecondaryMap<ValueId, u64>; 2],
    /// All those of the target.
    in_target: FxHashSet<u64>,
}

impl Matching {
    pub fn new(codes: &[Code<'_>; 2]) -> Self {
        let matching = Self { blocks: match_blocks(codes), values: FxHashMap::default() };
        let hashes = codes.each_ref().map(hash_values);
        let in_target = hashes[1].values().copied().collect();
        let mut guesser = Guesser { codes, matching, hashes, in_target };
        guesser.match_values();
        guesser.matching
    }
}

pub(super) fn is_numbered(name: &str) -> bool {
    name.parse::<u32>().is_ok()
}

/// The names that inlining has given to several things, and that so say nothing.
fn repeated<'n>(names: impl Iterator<Item = &'n str>) -> Vec<&'n str> {
    let mut seen = FxHashSet::default();
    names.filter(|&it| !seen.insert(it)).collect()
}

/// By name, and then as the successors of partners.
pub(super) fn match_blocks([source, target]: &[Code<'_>; 2]) -> FxHashMap<BlockId, BlockId> {
    let (ours, theirs) = (source.body(), target.body());
    let mut by_name: FxHashMap<&str, BlockId> = theirs
        .blocks
        .iter()
        .skip(1)
        .map(|(id, it)| (&*it.name, id))
        .filter(|it| !is_numbered(it.0))
        .collect();
    repeated(ours.blocks.values().map(|it| &*it.name)).into_iter().for_each(|it| _ = by_name.remove(it));
    let named = ours.blocks.iter().skip(1).filter_map(|(id, it)| Some((id, by_name.remove(&*it.name)?)));
    let mut blocks: FxHashMap<_, _> = named.chain([(ours.entry(), theirs.entry())]).collect();
    let mut taken: FxHashSet<BlockId> = blocks.values().copied().collect();
    let calls = |code: &Code<'_>, block| {
        let pinned = code
            .instructions(block, Kind::Pinned)
            .filter(|it| it.op.as_call().is_some() && !code.is_arithmetic(it));
        Vec::from_iter(pinned.map(|it| outline_of(code, it)))
    };
    for &block in source.flow.reverse_postorder() {
        let Some(&partner) = blocks.get(&block) else { continue };
        let [ours, mut theirs] =
            [&ours.blocks[block], &theirs.blocks[partner]].map(|it| it.terminator().successors());
        if ours.len() != theirs.len() {
            continue;
        }
        let likeness = |a: BlockId, b: BlockId| match blocks.get(&a) {
            Some(&known) => 2 * u32::from(known == b),
            None => u32::from(calls(source, a) == calls(target, b)),
        };
        if let ([a, b], [c, d]) = (&ours[..], &theirs[..])
            && likeness(*a, *d) + likeness(*b, *c) > likeness(*a, *c) + likeness(*b, *d)
        {
            theirs.reverse();
        }
        for (a, b) in ours.into_iter().zip(theirs) {
            if !blocks.contains_key(&a) && taken.insert(b) {
                blocks.insert(a, b);
            }
        }
    }
    blocks
}

fn hash(what: impl Hash) -> u64 {
    FxBuildHasher.hash_one(what)
}

/// What partners must have in common.
pub(super) fn outline_of(code: &Code<'_>, instruction: &Instruction) -> u64 {
    let callee = instruction.op.as_call().and_then(|call| call.direct_callee());
    hash((instruction.op.name(), &instruction.ty, callee.map(|it| &code.module.global(it).name)))
}

fn hash_instruction(code: &Code<'_>, hashes: &SecondaryMap<ValueId, u64>, instruction: &Instruction) -> u64 {
    let operands = instruction.operands().into_iter().filter(|_| code.kind_of(instruction) != Kind::Entry);
    operands.fold(outline_of(code, instruction), |so_far, operand| match operand {
        Operand::Local(value) => hash((so_far, hashes[*value])),
        other => hash((so_far, other.as_constant().and_then(|it| it.as_int()))),
    })
}

fn hash_values(code: &Code<'_>) -> SecondaryMap<ValueId, u64> {
    let (body, mut hashes) = (code.body(), SecondaryMap::new());
    (0..code.function.params.len()).for_each(|position| hashes[body.argument(position)] = hash(position));
    for instruction in code.flow.reverse_postorder().iter().flat_map(|&it| &body.blocks[it].instructions) {
        let Some(value) = instruction.result else { continue };
        let name = &body.values[value].name;
        hashes[value] =
            if is_numbered(name) { hash_instruction(code, &hashes, instruction) } else { hash(name) };
    }
    hashes
}

impl Guesser<'_, '_> {
    /// Names count most, then the uses of a value, then its place in a block.
    fn match_values(&mut self) {
        let [source, target] = self.codes;
        let (ours, theirs) = (source.body(), target.body());
        for position in 0..source.function.params.len() {
            self.matching.values.insert(ours.argument(position), Operand::Local(theirs.argument(position)));
        }
        let mut by_name: FxHashMap<&str, ValueId> =
            theirs.values.iter().map(|(id, it)| (&*it.name, id)).collect();
        repeated(ours.values.values().map(|it| &*it.name)).into_iter().for_each(|it| _ = by_name.remove(it));
        for (id, value) in ours.values.iter().filter(|it| !is_numbered(&it.1.name)) {
            let namesake = by_name.get(&*value.name).filter(|&&it| {
                let [a, b] =
                    [ours.instruction_of(id), theirs.instruction_of(it)].map(|it| it.map(|it| it.op.name()));
                source.kind(id) != Kind::Floating && a == b
            });
            namesake.into_iter().for_each(|&it| _ = self.pair(id, &Operand::Local(it)));
        }
        let blocks = source.flow.reverse_postorder().iter();
        let blocks: Vec<_> = blocks.filter_map(|&it| Some((it, *self.matching.blocks.get(&it)?))).collect();
        let pinned = Vec::from_iter(blocks.iter().flat_map(|&pair| self.align(pair, Kind::Pinned)));
        let place = |(code, block, index): (usize, BlockId, usize)| {
            &self.codes[code].body().blocks[block].instructions[index]
        };
        let resolve =
            |all: Vec<[(usize, BlockId, usize); 2]>| Vec::from_iter(all.into_iter().map(|it| it.map(place)));
        let pinned = resolve(pinned);
        for [a, b] in &pinned {
            self.unify(a.operands().into_iter().zip(b.operands()).collect());
        }
        for [a, b] in pinned {
            if let (Some(a), Some(b)) = (a.result, b.result) {
                self.pair(a, &Operand::Local(b));
            }
        }
        self.follow_phis(&blocks);
        for &(block, partner) in &blocks {
            let values = |code: &Code<'_>, block| {
                Vec::from_iter(code.instructions(block, Kind::Entry).filter_map(|it| it.result))
            };
            let (mut ours, mut theirs) = (values(source, block), values(target, partner));
            theirs.retain(|&it| {
                !ours.iter().any(|own| self.matching.values.get(own) == Some(&Operand::Local(it)))
            });
            ours.retain(|it| !self.matching.values.contains_key(it));
            for value in ours {
                let taken = theirs.iter().position(|&it| self.pair(value, &Operand::Local(it)));
                taken.into_iter().for_each(|at| _ = theirs.remove(at));
            }
        }
        self.follow_phis(&blocks);
    }

    /// Pairs what phis that are partners take on the same edges, until that gives no more.
    fn follow_phis(&mut self, blocks: &[(BlockId, BlockId)]) {
        let (source, theirs, mut followed) = (&self.codes[0], self.codes[1].body(), FxHashSet::default());
        let mut known = usize::MAX;
        while std::mem::replace(&mut known, followed.len()) != followed.len() {
            for phi in blocks.iter().rev().flat_map(|it| source.instructions(it.0, Kind::Entry)) {
                let partner = phi
                    .result
                    .and_then(|it| theirs.instruction_of(self.matching.values.get(&it)?.as_local()?));
                let (Op::Phi { incoming: entries }, Some(partner)) = (&phi.op, partner) else { continue };
                if !followed.insert(phi.result) {
                    continue;
                }
                let edges = entries.iter().filter_map(|(value, from)| {
                    Some((value, incoming(partner, *self.matching.blocks.get(from)?)?))
                });
                self.unify(edges.collect());
            }
        }
    }

    /// Says whether the guess is new.
    fn pair(&mut self, ours: ValueId, theirs: &Operand) -> bool {
        let [source, target] = self.codes;
        let mut names_global = false;
        theirs.as_constant().into_iter().for_each(|it| it.for_each_global(&mut |_| names_global = true));
        let fits = source.body().values[ours].ty == target.body().type_of(theirs)
            && !names_global
            && !self.matching.values.contains_key(&ours);
        fits && self.matching.values.insert(ours, theirs.clone()).is_none()
    }

    /// Pairs operands that are used alike, as far down as they are computed alike.
    fn unify<'o>(&mut self, mut waiting: Vec<(&'o Operand, &'o Operand)>)
    where
        Self: 'o,
    {
        let [source, target] = self.codes;
        while let Some((ours, theirs)) = waiting.pop() {
            let Some(value) = ours.as_local() else { continue };
            let operation = |it: &Instruction| match it.op {
                Op::ICmp { predicate, .. } => (predicate.name(), 2),
                _ => (it.op.name(), it.operands().len()),
            };
            match (source.floating(value), theirs.as_local().and_then(|it| target.floating(it))) {
                (Some(a), Some(b)) if operation(a) == operation(b) => {
                    let operands: Vec<_> = a.operands().into_iter().zip(b.operands()).collect();
                    let is_like = |(a, b): &(&Operand, &Operand)| match (a, b) {
                        (Operand::Local(_), Operand::Local(_)) => true,
                        (Operand::Constant(a), Operand::Constant(b)) => a.as_int() == b.as_int(),
                        _ => false,
                    };
                    // Operands may have been swapped, and then the value itself is elsewhere.
                    let own = self.hashes[0][value];
                    let is_elsewhere =
                        b.result.is_some_and(|it| self.hashes[1][it] != own) && self.in_target.contains(&own);
                    if !is_elsewhere && operands.iter().all(is_like) && self.pair(value, theirs) {
                        waiting.extend(operands);
                    }
                }
                (Some(_), Some(_)) => {}
                (Some(_), None) if theirs.as_local().is_none_or(|it| target.kind(it) == Kind::Frame) => {}
                _ => _ = self.pair(value, theirs),
            }
        }
    }

    /// The instructions of one kind in two blocks that are most alike, in order, each as its side, block and index.
    fn align(&self, (ours, theirs): (BlockId, BlockId), kind: Kind) -> Vec<[(usize, BlockId, usize); 2]> {
        let [a, b] = [(0, ours), (1, theirs)].map(|(side, block)| {
            let (code, hashes) = (&self.codes[side], &self.hashes[side]);
            let all = code.body().blocks[block]
                .instructions
                .iter()
                .enumerate()
                .filter(|it| code.kind_of(it.1) == kind);
            let key = |it: &Instruction| {
                it.result.map_or_else(|| hash_instruction(code, hashes, it), |it| hashes[it])
            };
            let all = all.filter(|it| code.module.intrinsic_of(it.1) != Some("ssa.copy"));
            Vec::from_iter(all.map(|(index, it)| (index, outline_of(code, it), key(it))))
        });
        let same = a.iter().zip(&b).take_while(|(a, b)| (a.1, a.2) == (b.1, b.2)).count();
        let mut pairs: Vec<(usize, usize)> = (0..same).map(|at| (at, at)).collect();
        let (rows, columns) = (a.len() - same, b.len() - same);
        if rows * columns <= MAX_CELLS {
            let likeness = |row: usize, column: usize| {
                let (a, b) = (a[same + row], b[same + column]);
                u32::from(a.1 == b.1) * if a.2 == b.2 { 3 } else { 1 }
            };
            let mut best = vec![vec![0; columns + 1]; rows + 1];
            for (row, column) in (0..rows).rev().flat_map(|row| (0..columns).rev().map(move |it| (row, it))) {
                let by_skipping = best[row + 1][column].max(best[row][column + 1]);
                best[row][column] = by_skipping.max(likeness(row, column) + best[row + 1][column + 1]);
            }
            let (mut row, mut column) = (0, 0);
            while row < rows && column < columns {
                let gain = likeness(row, column);
                if gain > 0 && best[row][column] == gain + best[row + 1][column + 1] {
                    pairs.push((same + row, same + column));
                    (row, column) = (row + 1, column + 1);
                } else if best[row][column] == best[row + 1][column] {
                    row += 1;
                } else {
                    column += 1;
                }
            }
        }
        pairs.into_iter().map(|(x, y)| [(0, ours, a[x].0), (1, theirs, b[y].0)]).collect()
    }
}

//! The cuts, and the pairs of values that are related at them.
//!
//! A pair is *established* if the target's value refines the source's at each cut where both are available. Pairs of the
//! frame are so from the start, and pairs of phis at a cut by each edge into it. Any other pair is defined in one
//! region, which *exports* it.

use cranelift_entity::SecondaryMap;
use refines_ir::{
    BlockId, Instruction, IntRange, Keyword, Module, NodeId, Op, Operand, TailKind, TypeAttribute, ValueId,
};
use refines_relation::LoopOutline;
use rustc_hash::{FxHashMap, FxHashSet};

use super::alike::Alike;
use super::code::{Code, Kind, locals_of};
use super::facts::Comparison;
use super::matching::Matching;
use super::normal::effective_scopes;
use super::restrictions::{self, Wildcards};
use crate::trace::trace;

/// A value of the source and its partner.
pub(super) type Pair = (ValueId, Operand);

/// What the proof of a region is about: its blocks on each side, and what it must establish.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Interface([Vec<BlockId>; 2], Vec<(BlockId, Vec<Pair>)>);

/// Both sides, cut into regions. A cut, and the region that starts at it, go by the source's block.
pub(super) struct Partition<'a> {
    pub codes: &'a [Code<'a>; 2],
    pub alike: Alike<'a>,
    matching: &'a Matching,
    /// Whether there is a stack object, which a `tail` call may not reach.
    pub has_stack: bool,
    /// The pointers that are made from integers, which no input of a region is taken to be.
    pub wildcards: Wildcards,
    /// The names of the scopes that say something in the target.
    pub scope_names: FxHashSet<&'a str>,
    /// What has been proved of the source at the headers of its loops, and the variables for which that was tried.
    pub invariants: Vec<(BlockId, Comparison)>,
    pub searched: FxHashSet<ValueId>,
    /// For the source's phis of which that was tried, the range outside which they are poison.
    pub ranges: FxHashMap<ValueId, Option<IntRange>>,
    /// The target's instructions that may break a promise about a pointer, by where their text starts.
    pub doubtful: FxHashSet<u32>,
    /// The loops of each side, if only their own hints make some of the target's end.
    loops: [&'a [LoopOutline]; 2],
    /// For each side, the cut that a block is.
    cuts: [SecondaryMap<BlockId, Option<BlockId>>; 2],
    /// For each side, the region of a block.
    owners: [SecondaryMap<BlockId, Option<BlockId>>; 2],
    /// The blocks of each region on each side, in reverse postorder.
    regions: FxHashMap<BlockId, [Vec<BlockId>; 2]>,
    exports: FxHashMap<BlockId, Vec<Pair>>,
    established: FxHashSet<ValueId>,
    relied_on: FxHashSet<ValueId>,
}

/// The choices that make a partition, to go back to.
pub(super) struct Choices([SecondaryMap<BlockId, Option<BlockId>>; 2], FxHashSet<ValueId>);

impl<'a> Partition<'a> {
    /// Cuts at every pair of blocks. Nothing if the frames differ.
    pub fn new(codes: &'a [Code<'a>; 2], matching: &'a Matching, mut alike: Alike<'a>) -> Option<Self> {
        let mut cuts: [SecondaryMap<_, _>; 2] = Default::default();
        for (&ours, &theirs) in &matching.blocks {
            (cuts[0][ours], cuts[1][theirs]) = (Some(ours), Some(ours));
        }
        let [source, target] = codes;
        let has_stack = source.slots().next().is_some()
            || source.function.params.iter().any(|it| it.attributes.typed(TypeAttribute::ByVal).is_some());
        let has_hints = !source.function.attributes.has(Keyword::MustProgress)
            && target.body().instructions().any(|it| it.attachment("llvm.loop").is_some());
        let loops = |code: &'a Code<'a>| if has_hints { code.loops() } else { &[] };
        pair_scopes(codes, matching, &mut alike);
        have_same_frames(codes, matching).then(|| Self {
            scope_names: effective_scopes(target.module, target.body())
                .into_iter()
                .map(|it| scope_name(target.module, it))
                .collect(),
            doubtful: restrictions::doubtful(target),
            loops: codes.each_ref().map(loops),
            codes,
            alike,
            matching,
            has_stack,
            wildcards: restrictions::wildcards(source).max(restrictions::wildcards(target)),
            invariants: Vec::new(),
            searched: FxHashSet::default(),
            ranges: FxHashMap::default(),
            cuts,
            owners: Default::default(),
            regions: FxHashMap::default(),
            exports: FxHashMap::default(),
            established: FxHashSet::default(),
            relied_on: FxHashSet::default(),
        })
    }

    pub fn choices(&self) -> Choices {
        Choices(self.cuts.clone(), self.relied_on.clone())
    }

    pub fn go_back(&mut self, choices: Choices) {
        Choices(self.cuts, self.relied_on) = choices;
    }

    pub fn len(&self) -> usize {
        self.regions.len()
    }

    pub fn entry(&self) -> BlockId {
        self.codes[0].body().entry()
    }

    pub fn name(&self, root: BlockId) -> &str {
        &self.codes[0].body().blocks[root].name
    }

    /// The blocks of a region, its root first.
    pub fn blocks(&self, side: usize, root: BlockId) -> &[BlockId] {
        &self.regions[&root][side]
    }

    pub fn cut_at(&self, side: usize, block: BlockId) -> Option<BlockId> {
        self.cuts[side][block]
    }

    /// The block of one side at a cut.
    pub fn block_at(&self, side: usize, cut: BlockId) -> BlockId {
        if side == 0 { cut } else { self.matching.blocks[&cut] }
    }

    /// The region that defines a value, unless it belongs to the frame.
    pub fn region_of(&self, side: usize, value: ValueId) -> Option<BlockId> {
        self.owners[side][self.codes[side].block_of(value)?]
    }

    /// The partner of a value of the source, if the pair is established.
    pub fn partner(&self, value: ValueId) -> Option<&'a Operand> {
        self.matching.values.get(&value).filter(|_| self.established.contains(&value))
    }

    /// The instruction of a value, if it is a phi or the landing pad of a cut.
    pub fn entry_at(&self, side: usize, cut: BlockId, value: ValueId) -> Option<&'a Instruction> {
        let code = &self.codes[side];
        let is_there =
            code.kind(value) == Kind::Entry && code.block_of(value) == Some(self.block_at(side, cut));
        code.body().instruction_of(value).filter(|_| is_there)
    }

    /// Whether a region computes a value. Its root's phis come from outside.
    pub fn is_inside(&self, side: usize, root: BlockId, value: ValueId) -> bool {
        self.region_of(side, value) == Some(root) && self.entry_at(side, root, value).is_none()
    }

    /// Keeps the pairs established that a proof has assumed of these values, and of those that they are computed from.
    pub fn rely_on(&mut self, mut values: Vec<ValueId>) {
        let mut seen = FxHashSet::default();
        while let Some(value) = values.pop() {
            if seen.insert(value) {
                self.relied_on.extend(self.established.get(&value));
                values.extend(self.codes[0].floating(value).into_iter().flat_map(locals_of));
            }
        }
    }

    /// The cuts that a region leaves for on one side.
    pub fn exits(&self, side: usize, root: BlockId) -> Vec<BlockId> {
        let blocks = self.blocks(side, root).iter().map(|&it| &self.codes[side].body().blocks[it]);
        let successors = blocks.flat_map(|it| it.terminator().successors());
        let mut exits: Vec<BlockId> = successors.filter_map(|it| self.cuts[side][it]).collect();
        exits.sort_unstable();
        exits.dedup();
        exits
    }

    /// The cuts, in reverse postorder.
    pub fn roots(&self) -> Vec<BlockId> {
        self.codes[0].flow.reverse_postorder().iter().filter_map(|&it| self.cuts[0][it]).collect()
    }

    /// The guess at the partner of a value, which nothing has established.
    pub fn guess(&self, value: ValueId) -> Option<&'a Operand> {
        self.matching.values.get(&value)
    }

    /// The pairs that a region must establish when it leaves for a cut.
    pub fn outputs(&self, root: BlockId, cut: BlockId) -> Vec<Pair> {
        let is_available = |(ours, theirs): &&Pair| {
            self.codes[0].is_available(*ours, cut)
                && theirs.as_local().is_none_or(|it| self.codes[1].is_available(it, self.block_at(1, cut)))
        };
        let exported = self.exports.get(&root).into_iter().flatten().filter(is_available).cloned();
        self.entry_pairs(cut).chain(exported).collect()
    }

    fn entry_pairs(&self, cut: BlockId) -> impl Iterator<Item = Pair> {
        let values = self.codes[0].instructions(cut, Kind::Entry).filter_map(|it| it.result);
        values.filter_map(|it| Some((it, self.matching.values.get(&it)?.clone())))
    }

    pub fn interface(&self, root: BlockId) -> Interface {
        let outputs = self.exits(0, root).into_iter().map(|cut| (cut, self.outputs(root, cut)));
        Interface(self.regions[&root].clone(), outputs.collect())
    }

    /// Gives up cuts until each region has one entry and may have a proof. Nothing if no cuts would do.
    pub fn settle(&mut self) -> Option<()> {
        loop {
            self.assign_owners();
            let (mut unfit, mut why) = (self.side_entries(), "lead into another region");
            if unfit.is_empty() {
                unfit = self.regions.keys().flat_map(|&root| self.unfit_cuts(root)).collect();
                why = "differ in their phis or edges";
            }
            if unfit.is_empty() {
                (unfit, why) = (self.export(), "part a use from a value without a partner");
            }
            if unfit.is_empty() {
                return self.relied_on.is_subset(&self.established).then_some(());
            }
            trace!("  no cuts at {:?}: they {why}", Vec::from_iter(unfit.iter().map(|&it| self.name(it))));
            self.uncut(unfit)?;
        }
    }

    /// Merges a region that has failed with the changed ones after it, or else with those above it: the more failures
    /// there have been, the more of them.
    pub fn widen(&mut self, root: BlockId, changed: &[BlockId], failures: usize) -> Option<()> {
        let mut next = self.exits(0, root);
        next.retain(|it| *it != root && changed.contains(it));
        let above =
            std::iter::successors(Some(root), |&it| self.parent(0, it)).filter(|&it| it != self.entry());
        let above: Vec<BlockId> = above.take(1 + failures / 3).collect();
        let is_fresh = self.regions[&root].iter().all(|it| it.len() < 4);
        self.uncut(match (next.is_empty(), above.is_empty()) {
            (true, true) => self.exits(0, root),
            (false, _) if is_fresh => next,
            _ => [next, above].concat(),
        })
    }

    fn uncut(&mut self, cuts: Vec<BlockId>) -> Option<()> {
        if cuts.is_empty() || cuts.contains(&self.entry()) {
            return None;
        }
        for cut in cuts {
            (self.cuts[0][cut], self.cuts[1][self.matching.blocks[&cut]]) = (None, None);
        }
        Some(())
    }

    /// The region that dominates a cut on one side.
    fn parent(&self, side: usize, cut: BlockId) -> Option<BlockId> {
        self.owners[side][self.codes[side].flow.immediate_dominator(self.block_at(side, cut))?]
    }

    fn assign_owners(&mut self) {
        self.regions.clear();
        for (side, code) in self.codes.iter().enumerate() {
            for &block in code.flow.reverse_postorder() {
                let above = || self.owners[side][code.flow.immediate_dominator(block)?];
                let owner = self.cuts[side][block].or_else(above).expect("the entry is a cut");
                self.owners[side][block] = Some(owner);
                self.regions.entry(owner).or_default()[side].push(block);
            }
        }
    }

    /// The regions that jump into the middle of another.
    fn side_entries(&self) -> Vec<BlockId> {
        let mut unfit = Vec::new();
        for (side, code) in self.codes.iter().enumerate() {
            for block in code.body().blocks.keys().filter(|&it| self.cuts[side][it].is_none()) {
                let others = code.flow.predecessors(block).iter().map(|&it| self.owners[side][it]);
                unfit.extend(others.filter(|&it| it != self.owners[side][block]).flatten());
            }
        }
        unfit
    }

    /// The cuts at a region's root or exits that stand in the way of its proof.
    fn unfit_cuts(&self, root: BlockId) -> Vec<BlockId> {
        let [source, target] = self.codes;
        let partner = self.block_at(1, root);
        let pairs: Vec<Pair> = self.entry_pairs(root).collect();
        let is_entry = |(_, theirs): &Pair| {
            theirs
                .as_local()
                .is_none_or(|it| self.entry_at(1, root, it).is_some() || target.is_available(it, partner))
        };
        let is_paired = |it: &Instruction| pairs.iter().any(|pair| pair.1.as_local() == it.result);
        let are_entries_paired = pairs.len() == source.instructions(root, Kind::Entry).count()
            && pairs.iter().all(is_entry)
            && target.instructions(partner, Kind::Entry).all(is_paired);
        if !are_entries_paired || !self.keeps_progress(root) {
            return vec![root];
        }
        // The target jumps past a cut.
        let [ours, theirs] = [0, 1].map(|side| self.exits(side, root));
        let beyond = |some: &[BlockId], all: &[BlockId]| {
            Vec::from_iter(some.iter().copied().filter(|it| all.binary_search(it).is_err()))
        };
        let (new, passed) = (beyond(&theirs, &ours), beyond(&ours, &theirs));
        if new.is_empty() || passed.is_empty() { new } else { passed }
    }

    /// Whether each loop of the target that holds a cut and must end is such a loop in the source too. A region
    /// sees none of that, so the loops that lie inside one must say so themselves.
    fn keeps_progress(&self, cut: BlockId) -> bool {
        let [ours, theirs] = &self.loops;
        let mut marked =
            theirs.iter().filter(|it| it.some_must_progress && it.blocks.contains(&self.block_at(1, cut)));
        marked.all(|outer| {
            let is_partner =
                |it: &LoopOutline| Some(it.header) == self.cuts[1][outer.header] && it.blocks.contains(&cut);
            let mut inner = theirs.iter().filter(|it| outer.blocks.contains(&it.header));
            ours.iter().any(|it| it.must_progress && is_partner(it))
                && inner.all(|it| it.must_progress || self.cuts[1][it.header].is_some())
        })
    }

    /// Decides which pairs are established. Gives the cuts that part a use from a value that has no such pair.
    fn export(&mut self) -> Vec<BlockId> {
        let users = [0, 1].map(|side| self.foreign_uses(side));
        self.exports.clear();
        self.established.clear();
        let mut unfit = Vec::new();
        for ours in self.codes[0].body().values.keys() {
            let Some(theirs) = self.matching.values.get(&ours) else { continue };
            let (home, kind) = (self.region_of(0, ours), self.codes[0].kind(ours));
            let other = theirs.as_local().and_then(|it| self.region_of(1, it));
            let is_used = users[0].contains_key(&ours)
                || self.relied_on.contains(&ours)
                || theirs.as_local().is_some_and(|it| users[1].contains_key(&it));
            let Some(home) =
                home.filter(|&it| kind != Kind::Entry || self.codes[0].block_of(ours) != Some(it))
            else {
                self.established.insert(ours);
                continue;
            };
            if other.is_none_or(|it| it == home) && is_used {
                self.established.insert(ours);
                self.exports.entry(home).or_default().push((ours, theirs.clone()));
            } else if let Some(other) =
                other.filter(|_| kind != Kind::Floating && users[0].contains_key(&ours))
            {
                unfit.extend(
                    self.cuts_between(0, other, home)
                        .unwrap_or_else(|| self.cuts_between(1, home, other).unwrap_or(vec![home])),
                );
            }
        }
        if !unfit.is_empty() {
            return unfit;
        }
        let partners: FxHashSet<ValueId> =
            self.established.iter().filter_map(|&it| self.partner(it)?.as_local()).collect();
        // A load that only the target's region uses stands for a later one, and memory must be followed from it.
        let shared =
            users[0].iter().filter_map(|(&it, regions)| Some((self.partner(it)?.as_local()?, regions)));
        let shared: FxHashSet<(ValueId, BlockId)> =
            shared.flat_map(|(value, regions)| regions.iter().map(move |&it| (value, it))).collect();
        for (&value, regions) in &users[1] {
            let is_load = matches!(
                self.codes[1].body().instruction_of(value),
                Some(Instruction { op: Op::Load { .. }, .. })
            );
            let alone = regions.iter().filter(|&&it| is_load && !shared.contains(&(value, it)));
            unfit.extend(
                alone.filter_map(|&it| self.cuts_between(1, self.region_of(1, value)?, it)).flatten(),
            );
        }
        for (side, paired) in [&self.established, &partners].into_iter().enumerate() {
            let pinned = users[side].iter().filter(|it| self.codes[side].kind(*it.0) != Kind::Floating);
            for (&value, regions) in pinned.filter(|it| !paired.contains(it.0)) {
                let home = self.region_of(side, value);
                unfit.extend(regions.iter().filter_map(|&it| self.cuts_between(side, home?, it)).flatten());
            }
        }
        unfit
    }

    /// The cuts from `below` up to, and without, `above`, if that dominates it.
    fn cuts_between(&self, side: usize, above: BlockId, below: BlockId) -> Option<Vec<BlockId>> {
        let chain = std::iter::successors(Some(below), |&it| self.parent(side, it));
        let dominates =
            self.codes[side].flow.dominates(self.block_at(side, above), self.block_at(side, below));
        dominates.then(|| chain.take_while(|&it| it != above).collect())
    }

    /// For each value, the other regions that use it, directly or through floating values.
    fn foreign_uses(&self, side: usize) -> FxHashMap<ValueId, Vec<BlockId>> {
        let (code, mut users) = (&self.codes[side], FxHashMap::<_, Vec<_>>::default());
        let mut waiting: FxHashMap<BlockId, Vec<ValueId>> = FxHashMap::default();
        for (id, block) in &code.body().blocks {
            for instruction in block.instructions.iter().filter(|it| code.kind_of(it) != Kind::Floating) {
                let mut note = |at: BlockId, value| {
                    waiting.entry(self.owners[side][at].unwrap_or(at)).or_default().push(value)
                };
                match &instruction.op {
                    Op::Phi { incoming } => incoming
                        .iter()
                        .for_each(|(it, from)| it.as_local().into_iter().for_each(|it| note(*from, it))),
                    _ => locals_of(instruction).for_each(|it| note(id, it)),
                }
            }
        }
        let mut last_user = SecondaryMap::<ValueId, Option<BlockId>>::new();
        for (root, mut values) in waiting {
            while let Some(value) = values.pop() {
                if last_user[value].replace(root) != Some(root) {
                    values.extend(code.floating(value).into_iter().flat_map(locals_of));
                    if self.region_of(side, value).is_some_and(|home| home != root) {
                        users.entry(value).or_default().push(root);
                    }
                }
            }
        }
        users
    }
}

pub(super) fn scope_name(module: &Module, scope: NodeId) -> &str {
    module.node(scope).operands().iter().find_map(|it| it.as_str()).unwrap_or("")
}

/// Scopes of one name are paired as they are met, so the blocks that have kept all their accesses are met first.
fn pair_scopes(codes: &[Code<'_>; 2], matching: &Matching, alike: &mut Alike<'_>) {
    for block in codes[0].flow.reverse_postorder() {
        let Some(&partner) = matching.blocks.get(block) else { continue };
        for kind in ["alias.scope", "noalias"] {
            let [ours, theirs] = [(&codes[0], *block), (&codes[1], partner)].map(|(code, at)| {
                Vec::from_iter(
                    code.body().blocks[at]
                        .instructions
                        .iter()
                        .filter_map(|it| Some(it.attachment(kind)?.node)),
                )
            });
            ours.iter()
                .zip(&theirs)
                .filter(|_| ours.len() == theirs.len())
                .for_each(|(&a, &b)| _ = alike.nodes(a, b));
        }
    }
}

/// Whether the `alloca`s are paired one to one, with the same sizes and lifetimes, and no call is `musttail`.
fn have_same_frames(codes: &[Code<'_>; 2], matching: &Matching) -> bool {
    let [source, target] = codes;
    let started = |code: &Code<'_>| {
        let markers = code.body().instructions().filter_map(|it| code.lifetime_marker(it));
        markers.filter(|it| it.0.is_none() || it.1).map(|it| it.0).collect::<Option<FxHashSet<_>>>()
    };
    let (Some(ours), Some(theirs)) = (started(source), started(target)) else { return false };
    let mut free: FxHashSet<ValueId> = target.slots().collect();
    let has_partner = |slot: ValueId| {
        let partner = matching.values.get(&slot).and_then(Operand::as_local).filter(|it| free.remove(it));
        let shapes = partner.and_then(|it| source.slot(slot).zip(target.slot(it)));
        shapes.is_some_and(|(a, b)| a.0 == b.0 && a.1 <= b.1)
            && partner.is_some_and(|it| ours.contains(&slot) == theirs.contains(&it))
    };
    let is_forced =
        |it: &Instruction| it.op.as_call().is_some_and(|call| call.tail == Some(TailKind::MustTail));
    source.slots().all(has_partner)
        && free.is_empty()
        && !codes.iter().any(|code| code.body().instructions().any(is_forced))
}

//! How the two sides of a region differ.

use refines_ir::{BlockId, Instruction, Op, Operand, ValueId};
use rustc_hash::FxHashMap;

use super::code::{Kind, incoming};
use super::partition::{Pair, Partition};

/// Floating values are compared to this depth.
const MAX_DEPTH: u32 = 400;

/// Two blocks with the same pinned instructions and successors.
pub(super) struct Operands {
    /// The partner of each pinned value, by its place.
    pub places: FxHashMap<ValueId, ValueId>,
    /// The operands and outputs that are not computed alike. If the target's refine them, it refines the block.
    pub unlike: Vec<[Operand; 2]>,
}

/// Compares values under the pairs that one partition establishes.
pub(super) struct Comparer<'p, 'a> {
    partition: &'p mut Partition<'a>,
    /// The region that is compared, of whose own pairs nothing is assumed.
    root: BlockId,
    operands: Operands,
    related: FxHashMap<(ValueId, ValueId), bool>,
}

impl<'p, 'a> Comparer<'p, 'a> {
    pub fn new(partition: &'p mut Partition<'a>, root: BlockId) -> Self {
        let operands = Operands { places: FxHashMap::default(), unlike: Vec::new() };
        Self { partition, root, operands, related: FxHashMap::default() }
    }

    /// Nothing if the region differs in more than operands.
    pub fn operands(mut self) -> Option<Operands> {
        let (codes, root) = (self.partition.codes, self.root);
        let (&[ours], &[theirs]) = (self.partition.blocks(0, root), self.partition.blocks(1, root)) else {
            return None;
        };
        let [ours, theirs] = [(&codes[0], ours), (&codes[1], theirs)]
            .map(|(code, block)| Vec::from_iter(code.instructions(block, Kind::Pinned)));
        // The source's checks of inlined arguments only add UB.
        let is_check = |it: &&Instruction| codes[0].module.intrinsic_of(it) == Some("ssa.copy");
        let has_surplus = ours.len() > theirs.len();
        let ours = Vec::from_iter(ours.into_iter().filter(|it| !(has_surplus && is_check(it))));
        let successors = theirs.last()?.successors().into_iter().map(|it| self.partition.cut_at(1, it));
        if ours.len() != theirs.len() || !ours.last()?.successors().into_iter().map(Some).eq(successors) {
            return None;
        }
        self.operands.places = ours.iter().zip(&theirs).filter_map(|(a, b)| a.result.zip(b.result)).collect();
        ours.iter().zip(&theirs).try_for_each(|(a, b)| self.instructions(a, b))?;
        for cut in self.partition.exits(0, root) {
            self.partition.outputs(root, cut).iter().try_for_each(|pair| self.output(cut, pair))?;
        }
        Some(self.operands)
    }

    fn instructions(&mut self, ours: &Instruction, theirs: &Instruction) -> Option<()> {
        let (xs, ys) = (ours.operands(), theirs.operands());
        // A callee, or a clause, is more than its value.
        let fixed = match ours.op {
            Op::LandingPad { .. } => xs.len(),
            _ => usize::from(ours.op.as_call().is_some()),
        };
        let is_alike = xs.len() == ys.len()
            && self.partition.alike.instructions(ours, theirs, self.partition.has_stack)
            && xs.iter().zip(&ys).take(fixed).all(|(a, b)| self.refines(a, b, 0));
        is_alike.then_some(())?;
        xs.into_iter().zip(ys).skip(fixed).try_for_each(|(a, b)| self.require(a, b))
    }

    fn output(&mut self, cut: BlockId, (ours, theirs): &Pair) -> Option<()> {
        let a = self.partition.entry_at(0, cut, *ours);
        let b = theirs.as_local().and_then(|it| self.partition.entry_at(1, cut, it));
        match (a, b) {
            (Some(a), Some(b)) if matches!(a.op, Op::LandingPad { .. }) => self.instructions(a, b),
            _ if a.iter().chain(&b).any(|it| !it.flags.is_empty() || !matches!(it.op, Op::Phi { .. })) => {
                None
            }
            _ => {
                let (own, from) = (Operand::Local(*ours), self.partition.block_at(1, self.root));
                let ours = a.and_then(|it| incoming(it, self.root)).unwrap_or(&own);
                self.require(ours, b.and_then(|it| incoming(it, from)).unwrap_or(theirs))
            }
        }
    }

    fn require(&mut self, ours: &Operand, theirs: &Operand) -> Option<()> {
        if !self.refines(ours, theirs, 0) {
            let [source, target] = self.partition.codes;
            let ty = source.body().type_of(ours);
            (ty.is_sized() && ty == target.body().type_of(theirs)).then_some(())?;
            let pair = [ours.clone(), theirs.clone()];
            self.operands.unlike.extend((!self.operands.unlike.contains(&pair)).then_some(pair));
        }
        Some(())
    }

    /// Whether the target's operand refines the source's, by established pairs and by how the two are computed.
    pub fn refines(&mut self, ours: &Operand, theirs: &Operand, depth: u32) -> bool {
        let Some(a) = ours.as_local() else { return self.partition.alike.operands(ours, theirs) };
        if !self.partition.is_inside(0, self.root, a) && self.partition.partner(a) == Some(theirs) {
            return true;
        }
        let Some(b) = theirs.as_local() else { return false };
        let [source, target] = self.partition.codes;
        let (Some(x), Some(y)) = (source.floating(a), target.floating(b)) else {
            return self.operands.places.get(&a) == Some(&b);
        };
        if let Some(&known) = self.related.get(&(a, b)) {
            return known;
        }
        let is_related = depth < MAX_DEPTH
            && self.partition.alike.instructions(x, y, false)
            && x.operands().into_iter().zip(y.operands()).all(|(x, y)| self.refines(x, y, depth + 1));
        self.related.insert((a, b), is_related);
        is_related
    }
}

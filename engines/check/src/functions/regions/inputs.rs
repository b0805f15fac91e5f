//! Which values a region takes as they are, and which it computes again.

use std::collections::VecDeque;

use refines_ir::{Attributes, BlockId, Keyword, Operand, Type, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::Comparer;
use super::code::{Code, locals_of};
use super::facts::Facts;
use super::partition::Partition;

/// How much a region is told of the values that come from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Depth {
    /// Only what their definitions promise.
    Shallow,
    /// Also how they were computed, and what the branches above have found.
    Deep,
}

/// How many floating instructions back a deep region sees.
const DEEP: u32 = 6;

/// What a region takes, in the same order on both sides.
#[derive(Default)]
pub(super) struct Inputs {
    /// The type of each, and what is known of it on the source's side.
    pub all: Vec<(Type, Option<Attributes>)>,
    /// For each side, the position of a value that is an input.
    pub positions: [FxHashMap<ValueId, usize>; 2],
    /// The source's values whose partners are constants.
    pub constants: FxHashMap<ValueId, Operand>,
}

impl Inputs {
    /// The inputs from which each side computes the values that it uses. `places` pairs the region's pinned values.
    pub fn new(
        partition: &mut Partition<'_>,
        root: BlockId,
        [ours, theirs]: [Vec<ValueId>; 2],
        places: &FxHashMap<ValueId, ValueId>,
        depth: Depth,
    ) -> (Facts, Self) {
        let (facts, mut inputs) = (Facts::new(partition, root, &ours, depth == Depth::Deep), Self::default());
        let limit = if depth == Depth::Deep { DEEP } else { 0 };
        inputs.add_source(partition, root, &facts, ours.into_iter().chain(facts.subjects()), places, limit);
        inputs.add_target(&partition.codes[1], theirs);
        (facts, inputs)
    }

    /// The inputs from which the source alone computes some values.
    pub fn of_values(partition: &Partition<'_>, facts: &Facts, mut waiting: Vec<ValueId>) -> Self {
        let (source, mut inputs, mut seen) = (&partition.codes[0], Self::default(), FxHashSet::default());
        waiting.extend(facts.subjects());
        while let Some(value) = waiting.pop() {
            match source.floating(value) {
                _ if !seen.insert(value) => {}
                Some(instruction) => waiting.extend(locals_of(instruction)),
                None => {
                    let position = inputs.position(0, source, value);
                    inputs.all[position].1 = Some(facts.about(partition, value));
                }
            }
        }
        inputs
    }

    /// The source's values from outside the region that are not computed again.
    pub fn of_source(&self, partition: &Partition<'_>, root: BlockId) -> Vec<ValueId> {
        let values = self.positions[0].keys().chain(self.constants.keys()).copied();
        values.filter(|&it| !partition.is_inside(0, root, it)).collect()
    }

    /// A value of the source takes its partner's input. The target's value refines it, so the source loses nothing.
    fn add_source(
        &mut self,
        partition: &mut Partition<'_>,
        root: BlockId,
        facts: &Facts,
        values: impl Iterator<Item = ValueId>,
        places: &FxHashMap<ValueId, ValueId>,
        limit: u32,
    ) {
        let ([source, target], block) = (partition.codes, partition.block_at(1, root));
        let (mut waiting, mut seen) = (VecDeque::from_iter(values.map(|it| (it, 0))), FxHashSet::default());
        while let Some((value, depth)) = waiting.pop_front() {
            if !seen.insert(value) {
                continue;
            }
            let is_inside = partition.is_inside(0, root, value);
            let has_pinned_partner = |it| {
                partition
                    .partner(it)
                    .and_then(Operand::as_local)
                    .is_some_and(|it| target.floating(it).is_none())
            };
            let partner = match source.floating(value) {
                _ if is_inside => places.get(&value).copied().map(Operand::Local),
                Some(_) if has_pinned_partner(value) => partition.partner(value).cloned(),
                Some(_) if depth < limit => None,
                Some(_) => (partition.guess(value).cloned())
                    .filter(|it| Comparer::new(partition, root).refines(&Operand::Local(value), it, 0)),
                None => partition.partner(value).cloned(),
            };
            let is_there =
                |it| is_inside || target.is_available(it, block) || partition.entry_at(1, root, it).is_some();
            match (partner.filter(|it| it.as_local().is_none_or(is_there)), source.floating(value)) {
                (None, Some(instruction)) => {
                    waiting.extend(locals_of(instruction).map(|it| (it, depth + u32::from(!is_inside))))
                }
                (Some(constant @ Operand::Constant(_)), _) => _ = self.constants.insert(value, constant),
                (partner, _) => {
                    let position = match partner.and_then(|it| it.as_local()) {
                        Some(theirs) => self.position(1, target, theirs),
                        None => self.position(0, source, value),
                    };
                    self.positions[0].insert(value, position);
                    // What only makes one value poison says nothing of another that shares its input.
                    let known = &mut self.all[position].1;
                    *known = Some(match known.take() {
                        // What the region's own instructions promise may never come to be tested.
                        None if !is_inside => facts.about(partition, value),
                        Some(first) if first.has(Keyword::NoUndef) => first,
                        _ => Attributes::default(),
                    });
                }
            }
        }
    }

    fn add_target(&mut self, target: &Code<'_>, mut waiting: Vec<ValueId>) {
        let mut seen = FxHashSet::default();
        while let Some(value) = waiting.pop() {
            if seen.insert(value) && !self.positions[1].contains_key(&value) {
                match target.floating(value) {
                    Some(instruction) => waiting.extend(locals_of(instruction)),
                    None => _ = self.position(1, target, value),
                }
            }
        }
    }

    fn position(&mut self, side: usize, code: &Code<'_>, value: ValueId) -> usize {
        *self.positions[side].entry(value).or_insert_with(|| {
            self.all.push((code.body().values[value].ty.clone(), None));
            self.all.len() - 1
        })
    }
}

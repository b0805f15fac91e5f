//! If-conversion: turns a branch around blocks that only compute into `select`s.
//!
//! Such blocks have no UB, so this only removes that of a branch on poison or undef. It is for the source alone.

use refines_ir::{BlockId, Draft, Function, Instruction, Op, Operand};
use rustc_hash::FxHashSet;

use super::code::{Code, Kind, incoming};
use super::matching::{is_numbered, match_blocks};

/// A branch, and the block at which its two ways meet.
struct Diamond<'c> {
    head: BlockId,
    condition: &'c Operand,
    /// The block from which each way enters `join`, the true one first. One may be `head`.
    ends: [BlockId; 2],
    join: BlockId,
}

/// The source without the branches that the target seems to have lost. Nothing if there are none.
pub(super) fn converted(codes: &[Code<'_>; 2]) -> Option<Function> {
    let ([source, target], mut draft) = (codes, None);
    let diamonds = Vec::from_iter(source.body().blocks.keys().filter_map(|it| Diamond::at(source, it)));
    let partners = (!diamonds.is_empty()).then(|| match_blocks(codes))?;
    let names: FxHashSet<&str> = target.body().blocks.values().map(|it| &*it.name).collect();
    let is_kept = |block: &BlockId| match &*source.body().blocks[*block].name {
        name if is_numbered(name) => partners.contains_key(block),
        name => names.contains(name),
    };
    for diamond in &diamonds {
        let is_branch = partners.get(&diamond.head).is_some_and(|&it| Diamond::at(target, it).is_some());
        let mut arms = diamond.ends.iter().filter(|&&it| it != diamond.head);
        if !(arms.any(is_kept) && (is_branch || !is_numbered(&source.body().blocks[diamond.head].name))) {
            diamond.convert(source, draft.get_or_insert_with(|| Draft::new(&source.function)))?;
        }
    }
    draft.map(Draft::finish)
}

impl<'c> Diamond<'c> {
    fn at(code: &'c Code<'_>, head: BlockId) -> Option<Self> {
        let branch = code.body().blocks[head].terminator();
        let &Op::CondBr { ref condition, if_true, if_false } = &branch.op else { return None };
        let way = |first: BlockId| {
            let (last, rest) = code.body().blocks[first].instructions.split_last()?;
            let only_computes = code.flow.predecessors(first) == [head]
                && rest.iter().all(|it| code.kind_of(it) == Kind::Floating);
            Some(match last.op {
                Op::Br { target } if only_computes => (first, target),
                _ => (head, first),
            })
        };
        let ((a, join), (b, other)) = (way(if_true)?, way(if_false)?);
        // A back edge may have hints.
        let is_forward = !code.flow.dominates(join, head);
        (join == other && a != b && is_forward).then_some(Self { head, condition, ends: [a, b], join })
    }

    fn convert(&self, code: &Code<'_>, draft: &mut Draft) -> Option<()> {
        let blocks = &code.body().blocks;
        let mut instructions = Vec::new();
        for &arm in self.ends.iter().filter(|&&it| it != self.head) {
            instructions.extend_from_slice(blocks[arm].instructions.split_last()?.1);
        }
        let mut values = Vec::new();
        for phi in code.instructions(self.join, Kind::Entry) {
            let [if_true, if_false] =
                [incoming(phi, self.ends[0])?.clone(), incoming(phi, self.ends[1])?.clone()];
            if if_true == if_false {
                values.push(if_true);
                continue;
            }
            let op = Op::Select { condition: self.condition.clone(), if_true, if_false };
            let (select, value) = draft.define("0".to_owned(), phi.ty.clone(), op, phi.span);
            instructions.push(select);
            values.push(value);
        }
        for (entries, value) in draft.phis_mut(self.join).zip(values) {
            entries.retain(|it| !self.ends.contains(&it.1));
            entries.push((value, self.head));
        }
        let own = &mut draft.body.blocks[self.head].instructions;
        let span = own.pop()?.span;
        own.extend(instructions.into_iter().chain([Instruction::new(Op::Br { target: self.join }, span)]));
        Some(())
    }
}

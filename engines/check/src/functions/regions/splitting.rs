//! Splits a pair of blocks after the writes that only one of them starts with.
//!
//! A store that has been sunk into a block makes its region start at the branch above. With a cut after it, that region
//! does not also take in whatever follows.

use refines_ir::{BlockId, Draft, Function, Instruction, Op};

use super::code::{Code, Kind};
use super::matching::{match_blocks, outline_of};

/// Both sides, if there is anything to split.
pub(super) fn split(codes: &[Code<'_>; 2]) -> Option<[Function; 2]> {
    let (partners, mut drafts) = (match_blocks(codes), None);
    for &block in
        codes[0].flow.reverse_postorder().iter().filter(|&&it| codes[0].flow.predecessors(it).len() > 1)
    {
        let Some(&partner) = partners.get(&block) else { continue };
        let blocks = [block, partner];
        let [ours, theirs] = [0, 1].map(|side| writes(&codes[side], blocks[side]));
        let common = ours.iter().rev().zip(theirs.iter().rev()).take_while(|(a, b)| a.1 == b.1).count();
        if common == 0 || ours.len() == theirs.len() {
            continue;
        }
        let drafts = drafts.get_or_insert_with(|| codes.each_ref().map(|it| Draft::new(&it.function)));
        for (side, writes) in [ours, theirs].iter().enumerate() {
            let entries = codes[side].instructions(blocks[side], Kind::Entry).count();
            let index = writes[..writes.len() - common].last().map_or(entries, |it| it.0 + 1);
            let target = drafts[side].split(blocks[side], index, format!("rest of {}", block.as_u32()));
            let first = &mut drafts[side].body.blocks[blocks[side]];
            first.instructions.push(Instruction::new(Op::Br { target }, first.span));
        }
    }
    drafts.map(|it| it.map(Draft::finish))
}

/// The stores, calls and the terminator of a block, each with its position and what its partner must have in common.
fn writes(code: &Code<'_>, block: BlockId) -> Vec<(usize, u64)> {
    let counts = |it: &Instruction| {
        it.op.is_terminator() || matches!(it.op, Op::Store { .. } | Op::Call(_)) && !code.is_arithmetic(it)
    };
    let instructions = code.body().blocks[block].instructions.iter().enumerate();
    instructions.filter(|it| counts(it.1)).map(|(at, it)| (at, outline_of(code, it))).collect()
}

//! Deletes from the source the loops that compute nothing and must end.
//!
//! Such a loop either leaves by its only exit or has UB, so going straight to that exit only removes UB.

use refines_ir::{BlockId, Draft, Function, Instruction, Op};
use refines_relation::LoopOutline;

use super::code::{Code, Kind, locals_of};
use super::matching::match_blocks;

/// The source without those of its idle loops that the target seems to lack.
pub(super) fn without_idle_loops(codes: &[Code<'_>; 2]) -> Option<Function> {
    let [source, target] = codes;
    let headers =
        |code: &Code<'_>| code.body().blocks.keys().filter(|&it| code.flow.is_loop_header(it)).count();
    let partners = (headers(source) > headers(target)).then(|| match_blocks(codes))?;
    let is_kept =
        |it: &LoopOutline| partners.get(&it.header).is_some_and(|&it| target.flow.is_loop_header(it));
    let mut draft = None;
    for outline in source.loops().iter().filter(|it| !is_kept(it)) {
        if let Some(exit) = exit_if_idle(source, outline) {
            let draft = draft.get_or_insert_with(|| Draft::new(&source.function));
            let block = &mut draft.body.blocks[outline.header];
            block.instructions = vec![Instruction::new(Op::Br { target: exit }, block.span)];
        }
    }
    draft.map(Draft::finish)
}

/// Where a loop of one block goes, if it must end, has no effect and gives no value.
fn exit_if_idle(code: &Code<'_>, outline: &LoopOutline) -> Option<BlockId> {
    let header = outline.header;
    let (branch, rest) = code.body().blocks[header].instructions.split_last()?;
    let Op::CondBr { if_true, if_false, .. } = branch.op else { return None };
    let exit = if if_true == header { if_false } else { if_true };
    let is_pure = |it: &Instruction| matches!(it.op, Op::Phi { .. }) || code.kind_of(it) == Kind::Floating;
    let mut others = code.body().blocks.iter().filter(|it| it.0 != header).flat_map(|it| &it.1.instructions);
    let is_idle = outline.must_progress
        && outline.blocks.len() == 1
        && exit != header
        && rest.iter().all(is_pure)
        && others.all(|it| locals_of(it).all(|value| code.block_of(value) != Some(header)));
    is_idle.then_some(exit)
}

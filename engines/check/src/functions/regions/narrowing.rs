//! Undoes the widening of induction variables, so that each phi of the target has a partner of its own type.
//!
//! A wide phi becomes the extension of a narrow one, which takes each incoming value through a `trunc` that is poison
//! unless the value fits. That can only add poison, so the target refines the result.

use refines_ir::{BlockId, CastOp, Draft, Flags, Function, Instruction, Op, Operand, Type};

use super::code::{Code, Kind};
use super::matching::match_blocks;

/// The target with its surplus of wide phis narrowed. Nothing if it has none.
pub(super) fn narrowed(codes: &[Code<'_>; 2]) -> Option<Function> {
    let [source, target] = codes;
    let (blocks, mut draft) = (match_blocks(codes), None);
    for &block in source.flow.reverse_postorder() {
        let Some(&partner) = blocks.get(&block) else { continue };
        let [mut ours, mut theirs] =
            [(source, block), (target, partner)].map(|(code, at)| integer_phis(code, at));
        // Namesakes cancel, and then those of one type.
        for is_by_name in [true, false] {
            theirs.retain(|b| {
                let same = ours.iter().position(|a| a.1.ty == b.1.ty && (!is_by_name || a.0 == b.0));
                same.map(|at| ours.remove(at)).is_none()
            });
        }
        for (_, wide) in theirs {
            let narrower =
                (0..ours.len()).rev().filter(|&at| ours[at].1.ty.int_width() < wide.ty.int_width());
            let likeliest = narrower.max_by_key(|&at| steps(source, ours[at].1) == steps(target, wide));
            let Some((name, like)) = likeliest.map(|at| ours.remove(at)) else { continue };
            let draft = draft.get_or_insert_with(|| Draft::new(&target.function));
            narrow(draft, partner, wide, name, &like.ty, is_signed(target, wide));
        }
    }
    draft.map(Draft::finish)
}

/// Each with its name.
fn integer_phis<'c>(code: &'c Code<'_>, block: BlockId) -> Vec<(&'c str, &'c Instruction)> {
    let phis = code.instructions(block, Kind::Entry).filter(|it| it.ty.is_int());
    phis.filter_map(|it| Some((&*code.body().values[it.result?].name, it))).collect()
}

fn definitions<'c>(code: &'c Code<'_>, phi: &'c Instruction) -> impl Iterator<Item = &'c Instruction> {
    phi.operands().into_iter().filter_map(|it| code.body().instruction_of(it.as_local()?))
}

/// The low bits of the constants that a phi starts from or steps by.
fn steps(code: &Code<'_>, phi: &Instruction) -> Vec<u8> {
    let operands = phi.operands().into_iter().chain(definitions(code, phi).flat_map(Instruction::operands));
    let mut low = Vec::from_iter(operands.filter_map(|it| Some(it.as_constant()?.as_u64()? as u8)));
    low.sort_unstable();
    low
}

/// Guesses how the variable was extended.
fn is_signed(code: &Code<'_>, phi: &Instruction) -> bool {
    let by_start = definitions(code, phi).find_map(|it| match it.op {
        Op::Cast { op: op @ (CastOp::ZExt | CastOp::SExt), .. } => Some(op == CastOp::SExt),
        _ => None,
    });
    by_start.unwrap_or_else(|| !definitions(code, phi).any(|it| it.flags.contains(Flags::NUW)))
}

fn narrow(draft: &mut Draft, block: BlockId, wide: &Instruction, name: &str, ty: &Type, is_signed: bool) {
    let (extension, fits) = if is_signed { (CastOp::SExt, Flags::NSW) } else { (CastOp::ZExt, Flags::NUW) };
    let Op::Phi { mut incoming } = wide.op.clone() else { return };
    let mut cuts: Vec<(BlockId, Instruction, Operand)> = Vec::new();
    for (value, from) in &mut incoming {
        // An `invoke` defines its result too late for an instruction in its own block.
        if draft.body.blocks[*from].terminator().result.is_some() {
            return;
        }
        if !cuts.iter().any(|it| it.0 == *from) {
            let op = Op::Cast { op: CastOp::Trunc, value: value.clone() };
            let (cut, result) = draft.define("0".to_owned(), ty.clone(), op, wide.span);
            cuts.push((*from, Instruction { flags: fits, ..cut }, result));
        }
        value.clone_from(&cuts.iter().find(|it| it.0 == *from).expect("the edge has a cast").2);
    }
    let (phi, value) = draft.define(name.to_owned(), ty.clone(), Op::Phi { incoming }, wide.span);
    let instructions = &mut draft.body.blocks[block].instructions;
    let position =
        instructions.iter().position(|it| it.result == wide.result).expect("the phi is in its block");
    instructions[position] = phi;
    let after_entries =
        instructions.iter().take_while(|it| matches!(it.op, Op::Phi { .. } | Op::LandingPad { .. })).count();
    instructions.insert(after_entries, Instruction { op: Op::Cast { op: extension, value }, ..wide.clone() });
    for (from, cut, _) in cuts {
        let instructions = &mut draft.body.blocks[from].instructions;
        instructions.insert(instructions.len() - 1, cut);
    }
}

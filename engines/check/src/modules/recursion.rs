//! Turns the source's recursive tail calls into a loop, where the target has fewer recursive calls.

use refines_ir::{
    AttributeKind, BinaryOp, BlockId, Body, Constant, ConstantKind, Draft, Function, GlobalId, Instruction,
    Module, Op, Operand, Type,
};

use super::build::{integer, store};
use super::pointers::{Role, Use, uses_in};
use super::program::{Programs, body_of, calls_in, intrinsic_of};

/// A recursive call after which the function only returns its result, or that combined with another value.
struct TailCall {
    block: BlockId,
    index: usize,
    /// An associative and commutative operation: its place in the block, its kind and its other operand.
    accumulation: Option<(usize, BinaryOp, Operand)>,
}

pub(super) fn self_calls(function: &Function) -> usize {
    calls_in(function).filter(|call| call.direct_callee() == Some(function.id)).count()
}

/// Rewrites a function into one that refines it.
pub(super) fn make_loop(programs: &mut Programs, id: GlobalId, notes: &mut Vec<String>) {
    let Some((before, after)) = programs.pair(id) else { return };
    let module = &*programs.source.module;
    if self_calls(after) >= self_calls(before) || !can_reuse_frame(module, before) {
        return;
    }
    let mut calls: Vec<TailCall> =
        body_of(before).blocks.keys().filter_map(|it| tail_call(module, before, it)).collect();
    let operation = calls.iter().find_map(|it| Some(it.accumulation.as_ref()?.1));
    calls.retain(|it| it.accumulation.as_ref().is_none_or(|it| Some(it.1) == operation));
    let accumulator = operation.map(|op| Some((op, identity(op, &before.ty.result)?)));
    if calls.is_empty() || accumulator == Some(None) {
        return;
    }
    notes.push(format!("the tail calls of @{} are a loop", before.name));
    let resets = resets(module, before);
    programs.source.edit(id, |draft| rewrite(draft, &calls, accumulator.flatten(), resets));
}

/// Whether a recursive call has no use for its caller's stack.
fn can_reuse_frame(module: &Module, function: &Function) -> bool {
    let body = body_of(function);
    let is_private = |(block, it): (BlockId, &Instruction)| {
        let (Op::Alloca { count, .. }, Some(local)) = (&it.op, it.result) else { return true };
        let uses = uses_in(module, function, &Operand::Local(local));
        let intrinsic = |it: &Use| intrinsic_of(module, it.instruction(module).op.as_call()?);
        let is_started = uses.iter().any(|it| intrinsic(it) == Some("lifetime.start"));
        let is_own = |it: &Use| {
            matches!(it.role, Role::Loaded | Role::Stored)
                || it.is_bulk_write(module).is_some()
                || is_started && intrinsic(it).is_some_and(|name| name.starts_with("lifetime."))
        };
        block == body.entry() && count.as_constant().is_some() && uses.iter().all(is_own)
    };
    // A scope without a declaration lasts for one call.
    let has_scopes = body.instructions().any(|it| it.attachment("noalias").is_some());
    !module.global(function.id).is_interposable()
        && !function.ty.variadic
        && !has_scopes
        && function
            .params
            .iter()
            .flat_map(|it| it.attributes.kinds())
            .all(|it| !matches!(it, AttributeKind::Typed(..)))
        && body
            .blocks
            .iter()
            .flat_map(|(id, block)| block.instructions.iter().map(move |it| (id, it)))
            .all(is_private)
}

/// Stores that make undef again the locals in which a pass of the loop could find the poison that the last one left.
fn resets(module: &Module, function: &Function) -> Vec<Instruction> {
    let body = body_of(function);
    let reset = |slot: &Instruction| {
        let (Op::Alloca { allocated, .. }, local) = (&slot.op, Operand::Local(slot.result?)) else {
            return None;
        };
        let first = uses_in(module, function, &local).into_iter().next()?;
        let is_overwritten = first.block == body.entry()
            && first.role == Role::Stored
            && first.plain_type(module).as_ref() == Some(allocated);
        let is_started = first
            .instruction(module)
            .op
            .as_call()
            .is_some_and(|it| intrinsic_of(module, it) == Some("lifetime.start"));
        let undef = Operand::Constant(Constant::new(allocated.clone(), ConstantKind::Undef));
        (!is_overwritten && !is_started).then(|| Instruction::new(store(undef, local), slot.span))
    };
    body.instructions().filter_map(reset).collect()
}

fn tail_call(module: &Module, function: &Function, block: BlockId) -> Option<TailCall> {
    let body = body_of(function);
    let instructions = &body.blocks[block].instructions;
    let is_recursive = |it: &Instruction| {
        matches!(&it.op, Op::Call(call) if call.direct_callee() == Some(function.id)
            && call.ty == function.ty
            && call.calling_convention == function.calling_convention
            && call.bundles.is_empty())
    };
    let index = instructions.iter().rposition(is_recursive)?;
    let call = instructions[index].result.map(Operand::Local);
    let (mut result, mut accumulation) = (call.clone(), None);
    for (place, instruction) in instructions.iter().enumerate().take(instructions.len() - 1).skip(index + 1) {
        let is_dependent = |operand: &Operand| [&call, &result].iter().any(|it| it.as_ref() == Some(operand));
        match &instruction.op {
            Op::Binary { op, lhs, rhs }
                if accumulation.is_none() && is_dependent(lhs) != is_dependent(rhs) =>
            {
                accumulation = Some((place, *op, if is_dependent(lhs) { rhs } else { lhs }.clone()));
                result = instruction.result.map(Operand::Local);
            }
            op if op.operands().into_iter().any(is_dependent) => return None,
            // These have no UB, so they may come before a call that never returns.
            Op::Binary { op, .. }
                if !matches!(op, BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem) => {}
            Op::Cast { .. } | Op::ICmp { .. } | Op::Select { .. } | Op::GetElementPtr { .. } => {}
            Op::Call(call)
                if intrinsic_of(module, call)
                    .is_some_and(|it| it.starts_with("dbg.") || it == "lifetime.end") => {}
            _ => return None,
        }
    }
    (returned_from(body, block)? == result).then_some(TailCall { block, index, accumulation })
}

/// What the function returns straight after `block`, if it does.
fn returned_from(body: &Body, block: BlockId) -> Option<Option<Operand>> {
    let next = match &body.blocks[block].terminator().op {
        Op::Ret { value } => return Some(value.clone()),
        Op::Br { target } => &body.blocks[*target].instructions,
        _ => return None,
    };
    let (Instruction { op: Op::Ret { value }, .. }, phis) = next.split_last()? else { return None };
    let mut returned = value.clone();
    for phi in phis {
        let Op::Phi { incoming } = &phi.op else { return None };
        if *value == phi.result.map(Operand::Local) {
            returned = Some(incoming.iter().find(|it| it.1 == block)?.0.clone());
        }
    }
    Some(returned)
}

/// The identity of an operation that is associative and commutative when it has no flags.
fn identity(op: BinaryOp, ty: &Type) -> Option<Constant> {
    let bits = ty.int_width()?;
    match op {
        BinaryOp::Add | BinaryOp::Or | BinaryOp::Xor => Some(integer(bits, 0)),
        BinaryOp::Mul => Some(integer(bits, 1)),
        BinaryOp::And => {
            let one = integer(bits, 1).as_int()?.clone();
            Some(Constant::new(ty.clone(), ConstantKind::Int((&one << bits) - &one)))
        }
        _ => None,
    }
}

fn rewrite(
    draft: &mut Draft,
    calls: &[TailCall],
    accumulator: Option<(BinaryOp, Constant)>,
    resets: Vec<Instruction>,
) {
    let (entry, span, ty) = (draft.order[0], draft.header.header_span, draft.header.ty.result.clone());
    let total = draft.add_value("accumulator.tr".to_owned(), ty.clone(), span);
    // Each old argument becomes a phi of a new one and of what the calls pass.
    let olds = draft.arguments.clone();
    let mut phis = Vec::new();
    for (position, &old) in olds.iter().enumerate() {
        let value = draft.body.values[old].clone();
        draft.arguments[position] = draft.add_value(value.name.clone(), value.ty, value.span);
        draft.body.values[old].name = format!("{}.tr", value.name);
        phis.push((old, vec![(Operand::Local(draft.arguments[position]), entry)]));
    }
    phis.extend(
        accumulator.iter().map(|(_, identity)| (total, vec![(Operand::Constant(identity.clone()), entry)])),
    );

    let head = draft.split(entry, 0, "tailrecurse".to_owned());
    for tail in calls {
        let block = if tail.block == entry { head } else { tail.block };
        let end = draft.body.blocks[block].instructions.pop().expect("a block ends in a terminator");
        for successor in end.successors() {
            draft.phis_mut(successor).for_each(|entries| entries.retain(|it| it.1 != block));
        }
        let (instructions, mut next) = (&mut draft.body.blocks[block].instructions, Operand::Local(total));
        if let Some((place, op, other)) = &tail.accumulation {
            let step = &mut instructions[*place];
            (step.op, step.flags) =
                (Op::Binary { op: *op, lhs: other.clone(), rhs: next }, refines_ir::Flags::NONE);
            next = Operand::Local(step.result.expect("an operation has a result"));
        }
        let call = instructions.remove(tail.index);
        instructions.push(Instruction::new(Op::Br { target: head }, call.span));
        let passed = call.op.as_call().into_iter().flat_map(|call| &call.args).map(|it| it.value.clone());
        phis.iter_mut()
            .zip(passed.chain([next]))
            .for_each(|((_, entries), value)| entries.push((value, block)));
    }
    for block in draft.order.clone().into_iter().filter(|&it| it != entry) {
        let (Some((op, _)), Instruction { op: Op::Ret { value: Some(value) }, span, .. }) =
            (&accumulator, draft.body.blocks[block].terminator().clone())
        else {
            continue;
        };
        let last = Op::Binary { op: *op, lhs: value, rhs: Operand::Local(total) };
        let (last, value) = draft.define("accumulator.ret.tr".to_owned(), ty.clone(), last, span);
        let instructions = &mut draft.body.blocks[block].instructions;
        instructions.pop();
        instructions.extend([last, Instruction::new(Op::Ret { value: Some(value) }, span)]);
    }

    let (mut slots, rest): (Vec<_>, Vec<_>) = std::mem::take(&mut draft.body.blocks[head].instructions)
        .into_iter()
        .partition(|it| matches!(it.op, Op::Alloca { .. }));
    slots.push(Instruction::new(Op::Br { target: head }, span));
    draft.body.blocks[entry].instructions = slots;
    let phi = |(result, incoming)| {
        let ty = draft.body.values[result].ty.clone();
        Instruction { result: Some(result), ty, ..Instruction::new(Op::Phi { incoming }, span) }
    };
    let instructions = phis.into_iter().map(phi).chain(resets).chain(rest).collect();
    draft.body.blocks[head].instructions = instructions;
}

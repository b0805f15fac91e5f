//! Turns the source's recursive tail calls into a loop, where the target has fewer recursive calls.

use refines_ir::{
    AttributeKind, BinaryOp, BlockId, Body, Constant, ConstantKind, ControlFlow, Draft, Function, GlobalId,
    Instruction, Module, Op, Operand, Span, Type,
};
use rustc_hash::FxHashSet;

use super::build::{self, integer, poison, store};
use super::pointers::{Role, Use, uses_in};
use super::program::{Programs, body_of, calls_in};

/// A recursive call after which the function only returns.
struct TailCall {
    block: BlockId,
    index: usize,
    result: Outcome,
}

/// What a function returns after a tail call.
enum Outcome {
    /// The result of the call.
    Passed,
    /// That, combined with another operand by the instruction at a place in the block.
    Combined { place: usize, operation: Operation, other: Operand },
    /// A value that does not depend on it.
    Own(Operand),
}

/// An operation on two integers.
#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Binary(BinaryOp),
    Intrinsic(GlobalId),
}

impl Operation {
    /// The operation of an instruction, and its operands.
    fn of<'i>(module: &Module, op: &'i Op) -> Option<(Self, [&'i Operand; 2])> {
        match op {
            Op::Binary { op, lhs, rhs } => Some((Self::Binary(*op), [lhs, rhs])),
            Op::Call(call) if call.bundles.is_empty() && module.intrinsic_called(call).is_some() => {
                let [lhs, rhs] = &call.args[..] else { return None };
                Some((Self::Intrinsic(call.direct_callee()?), [&lhs.value, &rhs.value]))
            }
            _ => None,
        }
    }

    /// Its identity, if it is associative and commutative when it has no flags.
    fn identity(self, module: &Module, ty: &Type) -> Option<Constant> {
        let bits = ty.int_width()?;
        let one = integer(bits, 1).as_int()?.clone();
        let (all, sign) = ((&one << bits) - &one, &one << (bits - 1));
        let value = match self {
            Self::Binary(BinaryOp::Add | BinaryOp::Or | BinaryOp::Xor) => 0u8.into(),
            Self::Binary(BinaryOp::Mul) => one,
            Self::Binary(BinaryOp::And) => all,
            Self::Binary(_) => return None,
            Self::Intrinsic(id) => match module.global(id).as_function()?.intrinsic_name()? {
                "umax" => 0u8.into(),
                "umin" => all,
                "smax" => sign,
                "smin" => sign - one,
                _ => return None,
            },
        };
        Some(Constant::new(ty.clone(), ConstantKind::Int(value)))
    }

    /// The operation without flags or attributes.
    fn apply(self, module: &Module, lhs: Operand, rhs: Operand, span: Span) -> Op {
        match self {
            Self::Binary(op) => Op::Binary { op, lhs, rhs },
            Self::Intrinsic(id) => Op::Call(Box::new(build::call(module, id, vec![lhs, rhs], span))),
        }
    }
}

impl TailCall {
    fn operation(&self) -> Option<Operation> {
        if let Outcome::Combined { operation, .. } = self.result { Some(operation) } else { None }
    }
}

pub(super) fn self_calls(function: &Function) -> usize {
    calls_in(function).filter(|call| call.direct_callee() == Some(function.id)).count()
}

pub(super) fn back_edges(function: &Function) -> usize {
    let (body, flow) = (body_of(function), ControlFlow::new(body_of(function)));
    let latches = |head| {
        flow.predecessors(head)
            .iter()
            .filter(|&&it| flow.is_reachable(it) && flow.dominates(head, it))
            .count()
    };
    body.blocks.keys().map(latches).sum()
}

/// Rewrites a function into one that refines it.
pub(super) fn make_loop(programs: &mut Programs, id: GlobalId, notes: &mut Vec<String>) {
    let Some((before, after)) = programs.pair(id) else { return };
    if self_calls(after) >= self_calls(before) || back_edges(after) <= back_edges(before) {
        return;
    }
    let module = programs.source.module.clone();
    let Some(barred) = blocks_that_need_frame(&module, before) else { return };
    let blocks = body_of(before).blocks.keys().filter(|it| !barred.contains(it));
    let mut calls: Vec<TailCall> = blocks.filter_map(|it| tail_call(&module, before, it)).collect();
    let operation = calls.iter().find_map(TailCall::operation);
    calls.retain(|it| it.operation().is_none_or(|it| Some(it) == operation));
    let accumulator = operation.and_then(|it| Some((it, it.identity(&module, &before.ty.result)?)));
    if calls.is_empty() {
        return;
    }
    notes.push(format!("the tail calls of @{} are a loop", before.name));
    let resets = resets(&module, before);
    programs.source.edit(id, |draft| rewrite(&module, draft, &calls, accumulator, resets));
}

/// The blocks in which a recursive call may have a use for its caller's stack, unless that is so of all.
fn blocks_that_need_frame(module: &Module, function: &Function) -> Option<FxHashSet<BlockId>> {
    let body = body_of(function);
    // A scope without a declaration lasts for one call.
    let has_scopes = body.instructions().any(|it| it.attachment("noalias").is_some());
    let mut attributes = function.params.iter().flat_map(|it| it.attributes.kinds());
    if module.global(function.id).is_interposable()
        || function.ty.variadic
        || has_scopes
        || attributes.any(|it| matches!(it, AttributeKind::Typed(..)))
    {
        return None;
    }
    let mut waiting = Vec::new();
    for (block, it) in
        body.blocks.iter().flat_map(|(id, block)| block.instructions.iter().map(move |it| (id, it)))
    {
        let (Op::Alloca { count, .. }, Some(local)) = (&it.op, it.result) else { continue };
        if block != body.entry() || count.as_constant().is_none() {
            return None;
        }
        let uses = uses_in(module, function, &Operand::Local(local));
        let intrinsic = |it: &Use| module.intrinsic_of(it.instruction(module));
        let is_started = uses.iter().any(|it| intrinsic(it) == Some("lifetime.start"));
        let is_own = |it: &Use| {
            matches!(it.role, Role::Loaded | Role::Stored)
                || it.is_bulk_write(module).is_some()
                || is_started && intrinsic(it).is_some_and(|name| name.starts_with("lifetime."))
        };
        if !uses.iter().all(is_own) {
            waiting.extend(uses.iter().map(|it| it.block));
        }
    }
    let mut barred = FxHashSet::default();
    while let Some(block) = waiting.pop() {
        if barred.insert(block) {
            waiting.extend(body.blocks[block].terminator().successors());
        }
    }
    Some(barred)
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
            .is_some_and(|it| module.intrinsic_called(it) == Some("lifetime.start"));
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
    let (mut result, mut outcome) = (call.clone(), Outcome::Passed);
    for (place, instruction) in instructions.iter().enumerate().take(instructions.len() - 1).skip(index + 1) {
        let is_dependent = |operand: &Operand| [&call, &result].iter().any(|it| it.as_ref() == Some(operand));
        if let (Outcome::Passed, Some((operation, [lhs, rhs]))) =
            (&outcome, Operation::of(module, &instruction.op))
            && is_dependent(lhs) != is_dependent(rhs)
        {
            operation.identity(module, &function.ty.result)?;
            outcome = Outcome::Combined {
                place,
                operation,
                other: if is_dependent(lhs) { rhs } else { lhs }.clone(),
            };
            result = instruction.result.map(Operand::Local);
            continue;
        }
        match &instruction.op {
            op if op.operands().into_iter().any(is_dependent) => return None,
            // These have no UB, so they may come before a call that never returns.
            Op::Binary { op, .. }
                if !matches!(op, BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem) => {}
            Op::Cast { .. } | Op::ICmp { .. } | Op::Select { .. } | Op::GetElementPtr { .. } => {}
            Op::Call(call)
                if module
                    .intrinsic_called(call)
                    .is_some_and(|it| it.starts_with("dbg.") || it == "lifetime.end") => {}
            _ => return None,
        }
    }
    let result = match (returned_from(body, block)?, outcome) {
        (returned, outcome) if returned == result => outcome,
        (Some(own), Outcome::Passed) => Outcome::Own(own),
        _ => return None,
    };
    Some(TailCall { block, index, result })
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

/// The values that the loop carries beside the arguments.
struct Carried<'m> {
    module: &'m Module,
    /// What the calls that are over would have combined with the result.
    total: Option<(Operation, Operand)>,
    /// Whether one of them would have returned a value of its own, and the function's result if so.
    settled: Option<[Operand; 2]>,
}

impl Carried<'_> {
    /// Adds to `code` what the first call returns if the present one returns `value`, and gives that.
    fn result(
        &self,
        draft: &mut Draft,
        mut value: Operand,
        span: Span,
        code: &mut Vec<Instruction>,
    ) -> Operand {
        let mut define = |name: &str, op| {
            let (instruction, value) =
                draft.define(name.to_owned(), draft.header.ty.result.clone(), op, span);
            code.push(instruction);
            value
        };
        if let Some((operation, total)) = &self.total {
            value = define("accumulator.ret.tr", operation.apply(self.module, value, total.clone(), span));
        }
        if let Some([condition, if_true]) = self.settled.clone() {
            value = define("current.ret.tr", Op::Select { condition, if_true, if_false: value });
        }
        value
    }
}

fn rewrite(
    module: &Module,
    draft: &mut Draft,
    calls: &[TailCall],
    accumulator: Option<(Operation, Constant)>,
    resets: Vec<Instruction>,
) {
    let (entry, span, ty) = (draft.order[0], draft.header.header_span, draft.header.ty.result.clone());
    // Each old argument becomes a phi of a new one and of what the calls pass.
    let olds = draft.arguments.clone();
    let mut phis = Vec::new();
    for (position, &old) in olds.iter().enumerate() {
        let value = draft.body.values[old].clone();
        draft.arguments[position] = draft.add_value(value.name.clone(), value.ty, value.span);
        draft.body.values[old].name = format!("{}.tr", value.name);
        phis.push((old, vec![(Operand::Local(draft.arguments[position]), entry)]));
    }
    let mut carry = |name: &str, ty: &Type, first: Operand| {
        let value = draft.add_value(name.to_owned(), ty.clone(), span);
        phis.push((value, vec![(first, entry)]));
        Operand::Local(value)
    };
    let truth = |value| Operand::Constant(integer(1, value));
    let total =
        accumulator.map(|(it, identity)| (it, carry("accumulator.tr", &ty, Operand::Constant(identity))));
    let settled = calls
        .iter()
        .any(|it| matches!(it.result, Outcome::Own(_)))
        .then(|| [carry("ret.known.tr", &Type::int(1), truth(0)), carry("ret.tr", &ty, poison(&ty))]);
    let carried = Carried { module, total, settled };

    let head = draft.split(entry, 0, "tailrecurse".to_owned());
    for tail in calls {
        let block = if tail.block == entry { head } else { tail.block };
        let mut code = std::mem::take(&mut draft.body.blocks[block].instructions);
        for successor in code.pop().expect("a block ends in a terminator").successors() {
            draft.phis_mut(successor).for_each(|entries| entries.retain(|it| it.1 != block));
        }
        let (mut total, mut settled) = (carried.total.clone().map(|it| it.1), carried.settled.clone());
        match &tail.result {
            Outcome::Passed => {}
            Outcome::Combined { place, operation, other } => {
                let step = &mut code[*place];
                let so_far = total.expect("there is an accumulator");
                let op = operation.apply(module, other.clone(), so_far, step.span);
                *step =
                    Instruction { result: step.result, ty: ty.clone(), ..Instruction::new(op, step.span) };
                total = step.result.map(Operand::Local);
            }
            Outcome::Own(value) => {
                settled = Some([truth(1), carried.result(draft, value.clone(), span, &mut code)])
            }
        }
        let call = code.remove(tail.index);
        code.push(Instruction::new(Op::Br { target: head }, call.span));
        draft.body.blocks[block].instructions = code;
        let passed = call.op.as_call().into_iter().flat_map(|call| &call.args).map(|it| it.value.clone());
        phis.iter_mut()
            .zip(passed.chain(total).chain(settled.into_iter().flatten()))
            .for_each(|((_, entries), value)| entries.push((value, block)));
    }
    for block in draft.order.clone().into_iter().filter(|&it| it != entry) {
        let Instruction { op: Op::Ret { value: Some(value) }, span, .. } =
            draft.body.blocks[block].terminator().clone()
        else {
            continue;
        };
        let mut end = Vec::new();
        let value = Some(carried.result(draft, value, span, &mut end));
        end.push(Instruction::new(Op::Ret { value }, span));
        let instructions = &mut draft.body.blocks[block].instructions;
        instructions.pop();
        instructions.extend(end);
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

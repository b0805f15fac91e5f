//! What a pointer is computed from, as far as the text of a function shows.

use refines_ir::{Body, CastOp, Definition, Instruction, Module, Op, Operand};
use rustc_hash::FxHashSet;

/// Where a chain of offsets, casts and choices begins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Underlying {
    Argument(usize),
    /// An `alloca` or a constant.
    Object,
    /// What was loaded, returned or made from an integer.
    Unknown,
}

/// All that a pointer may come from, each with its address space.
pub fn underlying(body: &Body, pointer: &Operand) -> Vec<(Underlying, Option<u32>)> {
    let (mut pending, mut seen, mut found) = (vec![pointer], FxHashSet::default(), Vec::new());
    while let Some(operand) = pending.pop() {
        let space = body.type_of(operand).address_space();
        let Some(value) = operand.as_local() else {
            found.push((Underlying::Object, space));
            continue;
        };
        if !seen.insert(value) {
            continue;
        }
        match (body.values[value].definition, body.instruction_of(value).map(|it| &it.op)) {
            (Definition::Argument(position), _) => found.push((Underlying::Argument(position), space)),
            (_, Some(Op::Alloca { .. })) => found.push((Underlying::Object, space)),
            (_, op) => match op.and_then(passed_on) {
                Some(operands) => pending.extend(operands),
                None => found.push((Underlying::Unknown, space)),
            },
        }
    }
    found
}

/// The operands of which the result of an operation is a copy or an offset, if it is one.
fn passed_on(op: &Op) -> Option<Vec<&Operand>> {
    Some(match op {
        Op::GetElementPtr { base, .. } => vec![base],
        Op::Cast { op: CastOp::AddrSpaceCast | CastOp::BitCast, value } => vec![value],
        Op::Select { if_true, if_false, .. } => vec![if_true, if_false],
        Op::Phi { incoming } => incoming.iter().map(|(value, _)| value).collect(),
        _ => return None,
    })
}

/// Whether a function may give the argument at that position to something from which it could get it back.
pub fn is_captured(module: &Module, body: &Body, position: usize) -> bool {
    let is_based = |operand: &Operand| {
        body.type_of(operand).scalar().is_pointer()
            && underlying(body, operand).iter().any(|&(root, _)| root == Underlying::Argument(position))
    };
    body.instructions().flat_map(|instruction| kept_by(module, instruction)).any(is_based)
}

/// The operands that an instruction may keep.
fn kept_by<'a>(module: &Module, instruction: &'a Instruction) -> Vec<&'a Operand> {
    match (&instruction.op, instruction.op.as_call()) {
        (Op::Load { .. } | Op::ICmp { .. } | Op::Ret { .. }, _) => Vec::new(),
        (Op::Store { value, .. }, _) => vec![value],
        (_, Some(call)) if call.bundles.is_empty() => {
            let callee = call.direct_callee().and_then(|id| module.global(id).as_function());
            let is_kept = |&at: &usize| {
                let declared = callee.and_then(|callee| callee.params.get(at)).map(|it| &it.attributes);
                let mut stated = declared.into_iter().chain([&call.args[at].attributes]);
                !stated.any(|it| it.captures().is_some_and(|kept| (kept.other | kept.ret).is_empty()))
            };
            (0..call.args.len()).filter(is_kept).map(|at| &call.args[at].value).collect()
        }
        (op, _) if passed_on(op).is_some() => Vec::new(),
        (op, _) => op.operands().into_iter().collect(),
    }
}

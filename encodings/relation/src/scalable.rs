//! When one value of `vscale` speaks for all.

use refines_ir::{
    Body, Constant, ConstantKind, Definition as Origin, Instruction, Keyword, Op, Operand, Type, TypeKind,
};
use refines_semantics::intrinsics::is_elementwise;
use refines_semantics::model::Definition;

/// Whether a proof for some `vscale` of at least 2 holds for every larger one.
///
/// It does if both functions are one block without memory or events, all their scalable vectors have
/// the same length `vscale x N`, and a lane from `N` on depends only on that lane of the inputs and
/// on scalars whose choices the lanes do not share. Those lanes are then independent copies of one program, and
/// nothing else depends on them. So a counterexample at a larger `vscale` fails in the first `N`
/// lanes, in a scalar or in one other lane, and stays one when that lane takes the place of all others.
pub fn is_lanewise(source: Definition<'_>, target: Definition<'_>) -> bool {
    let mut lengths = Vec::new();
    for Definition { function, .. } in [source, target] {
        let Some(body) = function.body.as_ref().filter(|body| body.blocks.len() == 1) else { return false };
        let operands =
            body.instructions().flat_map(Instruction::operands).map(|operand| body.type_of(operand));
        for ty in operands.chain(body.values.values().map(|value| value.ty.clone())) {
            collect_lengths(&ty, &mut lengths);
        }
    }
    lengths.dedup();
    let [length] = lengths[..] else { return false };
    let source_commits = source.function.body.iter().any(may_commit);
    [source, target].into_iter().all(|definition| {
        definition.function.body.iter().all(|body| {
            let scan = Scan { definition, body, length, source_commits };
            body.instructions().all(|instruction| scan.is_lanewise(&instruction.op, &instruction.ty))
        })
    })
}

/// Whether a function may make a choice once for all its uses, as `freeze` and floating point do.
fn may_commit(body: &Body) -> bool {
    body.instructions().any(|instruction| {
        let mut types = instruction
            .operands()
            .into_iter()
            .map(|operand| body.type_of(operand))
            .chain([instruction.ty.clone()]);
        let is_expression = |constant: &Constant| matches!(constant.kind(), ConstantKind::Expr { .. });
        matches!(instruction.op, Op::Freeze { .. })
            || types.any(|ty| !ty.scalar().is_int() && !ty.is_void())
            || instruction.operands().into_iter().filter_map(Operand::as_constant).any(is_expression)
    })
}

fn collect_lengths(ty: &Type, lengths: &mut Vec<u32>) {
    match ty.kind() {
        _ if !ty.is_scalable() => {}
        TypeKind::Vector { lanes, .. } => lengths.push(*lanes),
        TypeKind::Struct { fields, .. } => fields.iter().for_each(|field| collect_lengths(field, lengths)),
        // No vector has this length.
        _ => lengths.extend([0, 1]),
    }
}

/// The test of one function, whose scalable vectors have `vscale` times `length` lanes.
struct Scan<'m> {
    definition: Definition<'m>,
    body: &'m Body,
    length: u32,
    source_commits: bool,
}

impl Scan<'_> {
    fn is_lanewise(&self, op: &Op, ty: &Type) -> bool {
        let is_scalable = |operand: &Operand| self.body.type_of(operand).is_scalable();
        let is_shared_safely =
            |operand: &Operand| !ty.is_scalable() || is_scalable(operand) || self.is_settled(operand);
        let has_lanewise_constants =
            op.operands().into_iter().filter_map(Operand::as_constant).all(|constant| {
                match constant.kind() {
                    ConstantKind::Expr { op, .. } => self.is_lanewise(op, constant.ty()),
                    ConstantKind::Splat(lane) => is_literal(lane),
                    ConstantKind::Aggregate(members) => members.iter().all(is_literal),
                    _ => true,
                }
            });
        has_lanewise_constants
            && match op {
                Op::Binary { .. }
                | Op::FloatBinary { .. }
                | Op::FNeg { .. }
                | Op::ICmp { .. }
                | Op::FCmp { .. } => true,
                Op::Freeze { .. } | Op::ExtractValue { .. } | Op::InsertValue { .. } | Op::Ret { .. } => true,
                Op::Cast { value, .. } => {
                    !ty.scalar().is_pointer() && !self.body.type_of(value).scalar().is_pointer()
                }
                Op::Select { condition, .. } => is_shared_safely(condition),
                Op::ExtractElement { vector, index } | Op::InsertElement { vector, index, .. } => {
                    !is_scalable(vector)
                        || constant_index(index).is_some_and(|index| index < self.length.into())
                }
                // Each lane of a splat picks afresh, so they share only commitments.
                Op::ShuffleVector { lhs, .. } => {
                    !ty.is_scalable() || !self.source_commits || self.is_first_lane_settled(lhs)
                }
                Op::Call(call) => {
                    let callee =
                        call.direct_callee().and_then(|id| self.definition.module.global(id).as_function());
                    callee.and_then(|callee| callee.intrinsic_name()).is_some_and(is_elementwise)
                        && call.args.iter().all(|argument| is_shared_safely(&argument.value))
                }
                _ => false,
            }
    }

    /// Whether a scalar is the same at every use, whatever the function chooses.
    fn is_settled(&self, operand: &Operand) -> bool {
        match operand {
            Operand::Constant(constant) => is_literal(constant),
            Operand::Local(value) => matches!(
                self.body.values[*value].definition,
                Origin::Argument(position) if self.definition.function.params[position].attributes.has(Keyword::NoUndef)
            ),
            _ => false,
        }
    }

    fn is_first_lane_settled(&self, vector: &Operand) -> bool {
        let op = match vector {
            Operand::Local(value) => self.body.instruction_of(*value).map(|instruction| &instruction.op),
            Operand::Constant(constant) => match constant.kind() {
                ConstantKind::Expr { op, .. } => Some(&**op),
                _ => return is_literal(constant),
            },
            _ => None,
        };
        matches!(op, Some(Op::InsertElement { element, index, .. }) if constant_index(index) == Some(0) && self.is_settled(element))
    }
}

fn constant_index(index: &Operand) -> Option<u64> {
    index.as_constant()?.as_u64()
}

fn is_literal(constant: &Constant) -> bool {
    match constant.kind() {
        ConstantKind::Splat(lane) => is_literal(lane),
        kind => matches!(
            kind,
            ConstantKind::Int(_) | ConstantKind::Float(_) | ConstantKind::Zero | ConstantKind::Poison
        ),
    }
}

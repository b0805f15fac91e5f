//! Sees without a solver that calls meet their callees' preconditions, as most do.

use std::cell::OnceCell;

use num_bigint::BigUint;
use refines_ir::{
    AttributeKind, Attributes, BinaryOp, BlockId, CastOp, Constant, ConstantKind, ControlFlow, Definition,
    Flags, Function, GlobalKind, IntPredicate, IntRange, Keyword, Linkage, Module, Op, Operand, ValueId,
};
use rustc_hash::FxHashSet;

use super::build::has;
use super::program::body_of;
use super::promises::added;

const NON_NULL: AttributeKind = AttributeKind::Keyword(Keyword::NonNull);

/// How many values are looked at for one fact about one argument.
const MAX_VALUES: usize = 64;

/// A place in a caller: within a block, or on its edge to a successor.
type Place = (BlockId, Option<BlockId>);

struct Caller<'a> {
    module: &'a Module,
    function: &'a Function,
    flow: OnceCell<ControlFlow>,
}

/// Whether each call of `old` in `caller` plainly meets what `new` adds to its parameters.
pub(super) fn are_plainly_met(source: &Module, [old, new]: [&Function; 2], caller: &Function) -> bool {
    let (body, caller) =
        (body_of(caller), Caller { module: source, function: caller, flow: OnceCell::new() });
    let calls = body.blocks.iter().flat_map(|(id, block)| {
        block.instructions.iter().filter_map(move |instruction| Some((id, instruction.op.as_call()?)))
    });
    calls.filter(|(_, call)| call.direct_callee() == Some(old.id)).all(|(block, call)| {
        old.params.iter().zip(&new.params).enumerate().all(|(position, (old, new))| {
            let argument = &call.args[position];
            added(&old.attributes, &new.attributes).kinds().all(|kind| {
                [&old.attributes, &argument.attributes]
                    .iter()
                    .any(|it| caller.implies(it, &argument.value, kind))
                    || caller.keeps(&argument.value, (block, None), kind, &mut FxHashSet::default())
            })
        })
    })
}

impl Caller<'_> {
    fn is_null_invalid(&self, pointer: &Operand) -> bool {
        body_of(self.function).type_of(pointer).address_space() == Some(0)
            && !self.function.attributes.has(Keyword::NullPointerIsValid)
    }

    /// Whether the attributes of a value say as much as `kind`.
    fn implies(&self, attributes: &Attributes, value: &Operand, kind: &AttributeKind) -> bool {
        match kind {
            AttributeKind::Range(wanted) => attributes.range().is_some_and(|it| is_within(it, wanted)),
            // These make poison, so the value stays as they leave it. An object may be freed.
            AttributeKind::Align(_) | AttributeKind::NoFpClass(_) => has(attributes, kind),
            _ => {
                *kind == NON_NULL
                    && (has(attributes, kind)
                        || self.is_null_invalid(value)
                            && attributes.dereferenceable().is_some_and(|it| it > 0))
            }
        }
    }

    /// Whether a value is poison or keeps `kind` at a place. Those in `seen` are taken to keep it wherever they are
    /// defined, which is sound by induction on the run.
    fn keeps(
        &self,
        operand: &Operand,
        place: Place,
        kind: &AttributeKind,
        seen: &mut FxHashSet<ValueId>,
    ) -> bool {
        let (body, is_object) = (body_of(self.function), *kind == NON_NULL && self.is_null_invalid(operand));
        let value = match operand {
            Operand::Local(value) => *value,
            Operand::Constant(constant) => return self.constant_keeps(constant, kind, is_object),
            _ => return false,
        };
        if *kind == NON_NULL && self.is_tested_against_null(operand, place) || !seen.insert(value) {
            return true;
        }
        let (block, instruction) = match (body.values[value].definition, body.instruction_of(value)) {
            (Definition::Argument(own), _) => {
                return self.implies(&self.function.params[own].attributes, operand, kind);
            }
            (Definition::Instruction { block, .. }, Some(instruction)) if seen.len() <= MAX_VALUES => {
                (block, instruction)
            }
            _ => return false,
        };
        let mut keeps = |operand, place| self.keeps(operand, place, kind, seen);
        match (&instruction.op, kind) {
            (Op::Alloca { .. }, _) => is_object,
            (Op::GetElementPtr { base, .. }, _) => {
                is_object
                    && instruction.flags.contains(Flags::INBOUNDS | Flags::NUW)
                    && keeps(base, (block, None))
            }
            (Op::Phi { incoming }, _) => incoming.iter().all(|(it, from)| keeps(it, (*from, Some(block)))),
            (Op::Select { if_true, if_false, .. }, _) => {
                [if_true, if_false].into_iter().all(|it| keeps(it, (block, None)))
            }
            (op, AttributeKind::Range(wanted)) => {
                self.range_of(op, wanted.bits).is_some_and(|it| is_within(&it, wanted))
            }
            _ => false,
        }
    }

    fn constant_keeps(&self, constant: &Constant, kind: &AttributeKind, is_object: bool) -> bool {
        match (kind, constant.as_int(), constant.as_global().map(|it| self.module.global(it))) {
            (AttributeKind::Range(range), Some(number), _) => {
                is_within(&IntRange { bits: range.bits, start: number.clone(), end: number + 1u8 }, range)
            }
            (_, _, Some(global)) => {
                let is_absolute = global.metadata().iter().any(|it| &*it.kind == "absolute_symbol");
                is_object
                    && !is_absolute
                    && global.linkage != Linkage::ExternWeak
                    && matches!(global.kind, GlobalKind::Variable(_) | GlobalKind::Function(_))
            }
            _ => false,
        }
    }

    /// The results that an operation can give, whatever its operands are.
    fn range_of(&self, op: &Op, bits: u32) -> Option<IntRange> {
        let (zero, power) = (BigUint::ZERO, |exponent: u32| BigUint::from(1u8) << exponent);
        let width = |value| body_of(self.function).type_of(value).int_width();
        let (start, end) = match op {
            Op::Cast { op: CastOp::ZExt, value } => (zero, power(width(value)?)),
            Op::Cast { op: CastOp::SExt, value } => {
                let half = power(width(value)? - 1);
                (power(bits) - &half, half)
            }
            Op::Binary { op: BinaryOp::And, rhs, .. } => (zero, rhs.as_constant()?.as_int()? + 1u8),
            _ => return None,
        };
        Some(IntRange { bits, start, end })
    }

    /// Whether every path to a place has left a branch by the edge on which a pointer is not null.
    fn is_tested_against_null(&self, pointer: &Operand, (last, successor): Place) -> bool {
        let body = body_of(self.function);
        let flow = self.flow.get_or_init(|| ControlFlow::new(body));
        let is_null = |it: &Operand| it.as_constant().is_some_and(|it| *it.kind() == ConstantKind::Null);
        let excludes_null = |from: BlockId, to: BlockId| {
            let Op::CondBr { condition, if_true, if_false } = &body.blocks[from].terminator().op else {
                return false;
            };
            let test = condition.as_local().and_then(|it| body.instruction_of(it));
            let Some(Op::ICmp { predicate, lhs, rhs }) = test.map(|it| &it.op) else { return false };
            let null_edge = match predicate {
                IntPredicate::Eq => *if_true,
                IntPredicate::Ne => *if_false,
                _ => return false,
            };
            lhs == pointer && is_null(rhs) && to != null_edge
        };
        let mut dominators = std::iter::successors(Some(last), |&it| flow.immediate_dominator(it));
        successor.is_some_and(|to| excludes_null(last, to))
            || dominators
                .any(|block| matches!(flow.predecessors(block), &[from] if excludes_null(from, block)))
    }
}

/// Whether a range is another, or lies in it with neither empty or full. Either may wrap.
fn is_within(inner: &IntRange, outer: &IntRange) -> bool {
    let modulus = BigUint::from(1u8) << outer.bits;
    let distance = |from: &BigUint, to: &BigUint| (to + &modulus - from) % &modulus;
    let length = distance(&inner.start, &inner.end);
    inner == outer
        || length != BigUint::ZERO
            && distance(&outer.start, &inner.start) + length <= distance(&outer.start, &outer.end)
}

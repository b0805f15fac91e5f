//! Sees without a solver that calls meet their callees' preconditions, as most do.

use refines_ir::{
    AttributeKind, Attributes, Call, Definition, Flags, Function, GlobalKind, IntRange, Keyword, Linkage,
    Module, Op, Operand,
};

use super::build::has;
use super::program::{body_of, calls_in};
use super::promises::added;

const NON_NULL: AttributeKind = AttributeKind::Keyword(Keyword::NonNull);

/// Whether each call of `old` in `caller` plainly meets what `new` adds to its parameters.
pub(super) fn are_plainly_met(source: &Module, [old, new]: [&Function; 2], caller: &Function) -> bool {
    calls_in(caller).filter(|call| call.direct_callee() == Some(old.id)).all(|call| {
        old.params.iter().zip(&new.params).enumerate().all(|(position, (old, new))| {
            added(&old.attributes, &new.attributes)
                .kinds()
                .all(|kind| is_met(source, caller, call, position, &old.attributes, kind))
        })
    })
}

fn is_met(
    module: &Module,
    caller: &Function,
    call: &Call,
    position: usize,
    declared: &Attributes,
    kind: &AttributeKind,
) -> bool {
    let (body, argument) = (body_of(caller), &call.args[position]);
    let null_is_invalid = body.type_of(&argument.value).address_space() == Some(0)
        && !caller.attributes.has(Keyword::NullPointerIsValid);
    let implies = |attributes: &Attributes| match kind {
        AttributeKind::Range(wanted) => attributes.range().is_some_and(|it| is_within(it, wanted)),
        // These make poison, so the value stays as they leave it. An object may be freed.
        AttributeKind::Align(_) | AttributeKind::NoFpClass(_) => has(attributes, kind),
        _ => {
            *kind == NON_NULL
                && (has(attributes, kind)
                    || null_is_invalid && attributes.dereferenceable().is_some_and(|it| it > 0))
        }
    };
    let mut value = &argument.value;
    while *kind == NON_NULL
        && null_is_invalid
        && let Some(instruction) = value.as_local().and_then(|it| body.instruction_of(it))
        && let Op::GetElementPtr { base, .. } = &instruction.op
        && instruction.flags.contains(Flags::INBOUNDS)
        && instruction.flags.contains(Flags::NUW)
    {
        // Unreachable code may define a value by itself.
        if base.as_local() >= value.as_local() {
            return false;
        }
        value = base;
    }
    let is_object = *kind == NON_NULL && null_is_invalid;
    implies(declared)
        || implies(&argument.attributes)
        || match value {
            Operand::Local(local) => match body.values[*local].definition {
                Definition::Argument(own) => implies(&caller.params[own].attributes),
                _ => {
                    is_object
                        && body.instruction_of(*local).is_some_and(|it| matches!(it.op, Op::Alloca { .. }))
                }
            },
            Operand::Constant(constant) => {
                match (kind, constant.as_int(), constant.as_global().map(|it| module.global(it))) {
                    (AttributeKind::Range(range), Some(number), _) => {
                        let end = number + 1u8;
                        is_within(&IntRange { bits: range.bits, start: number.clone(), end }, range)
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
            _ => false,
        }
}

/// Whether a range is another, or lies in it with neither wrapping.
fn is_within(inner: &IntRange, outer: &IntRange) -> bool {
    inner == outer || outer.start <= inner.start && inner.start < inner.end && inner.end <= outer.end
}

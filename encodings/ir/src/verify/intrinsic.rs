//! The signatures of the common target-independent intrinsics.

use super::operation::same_shape;
use super::require;
use crate::{Call, ConstantKind, DataLayout, Error, Function, Span, Type, TypeKind};

/// What the result or one parameter must be. A number in a slot names another slot: the result
/// is slot 0, and the parameters follow.
#[derive(Clone, Copy)]
enum Slot {
    Void,
    Any,
    Int(u32),
    AnyInt,
    Pointer,
    Metadata,
    /// A constant integer of this width.
    Immediate(u32),
    /// A scalar or a vector.
    Ints,
    Floats,
    Pointers,
    /// Only a vector.
    Vector,
    IntVector,
    FloatVector,
    Same(usize),
    LaneOf(usize),
    /// One `i1` for each lane of the other slot.
    MaskOf(usize),
    IntsLike(usize),
    PointersLike(usize),
    /// A struct of two.
    Pair(&'static Slot, &'static Slot),
}

/// The forms that the intrinsic has had, or none if it is not checked.
fn forms(name: &str) -> &'static [&'static [Slot]] {
    use Slot::*;
    if let Some(reduction) = name.strip_prefix("vector.reduce.") {
        return reduction_forms(reduction);
    }
    match name {
        "bitreverse" | "bswap" | "ctpop" => &[&[Ints, Same(0)]],
        "abs" | "ctlz" | "cttz" => &[&[Ints, Same(0), Immediate(1)]],
        "smax" | "smin" | "umax" | "umin" | "smulh" | "umulh" | "clmul" | "expect" | "sadd.sat"
        | "uadd.sat" | "ssub.sat" | "usub.sat" | "sshl.sat" | "ushl.sat" => &[&[Ints, Same(0), Same(0)]],
        "expect.with.probability" => &[&[Ints, Same(0), Same(0), Floats]],
        "fshl" | "fshr" => &[&[Ints, Same(0), Same(0), Same(0)]],
        "scmp" | "ucmp" => &[&[IntsLike(1), Ints, Same(1)]],
        "sadd.with.overflow" | "uadd.with.overflow" | "ssub.with.overflow" | "usub.with.overflow"
        | "smul.with.overflow" | "umul.with.overflow" => &[&[Pair(&Same(1), &MaskOf(1)), Ints, Same(1)]],
        "smul.fix" | "umul.fix" | "smul.fix.sat" | "umul.fix.sat" | "sdiv.fix" | "udiv.fix"
        | "sdiv.fix.sat" | "udiv.fix.sat" => &[&[Ints, Same(0), Same(0), Immediate(32)]],

        "fabs" | "sqrt" | "floor" | "ceil" | "trunc" | "rint" | "nearbyint" | "round" | "roundeven"
        | "canonicalize" | "arithmetic.fence" | "sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "sinh"
        | "cosh" | "tanh" | "exp" | "exp2" | "exp10" | "log" | "log2" | "log10" => &[&[Floats, Same(0)]],
        "copysign" | "minnum" | "maxnum" | "minimum" | "maximum" | "minimumnum" | "maximumnum" | "pow"
        | "atan2" => &[&[Floats, Same(0), Same(0)]],
        "fma" | "fmuladd" => &[&[Floats, Same(0), Same(0), Same(0)]],
        "powi" | "ldexp" => &[&[Floats, Same(0), Ints]],
        "frexp" => &[&[Pair(&Same(1), &Ints), Floats]],
        "sincos" | "sincospi" | "modf" => &[&[Pair(&Same(1), &Same(1)), Floats]],
        "fptosi.sat" | "fptoui.sat" | "lrint" | "llrint" | "lround" | "llround" => &[&[IntsLike(1), Floats]],
        "is.fpclass" => &[&[MaskOf(1), Floats, Immediate(32)]],

        "memcpy" | "memcpy.inline" | "memmove" => &[&[Void, Pointer, Pointer, AnyInt, Immediate(1)]],
        "memset" | "memset.inline" => &[&[Void, Pointer, Int(8), AnyInt, Immediate(1)]],
        "memcpy.element.unordered.atomic" | "memmove.element.unordered.atomic" => {
            &[&[Void, Pointer, Pointer, AnyInt, Immediate(32)]]
        }
        "memset.element.unordered.atomic" => &[&[Void, Pointer, Int(8), AnyInt, Immediate(32)]],
        "experimental.memset.pattern" => &[&[Void, Pointer, Any, AnyInt, Immediate(1)]],
        "lifetime.start" | "lifetime.end" => &[&[Void, Pointer], &[Void, Int(64), Pointer]],
        "invariant.start" => &[&[Pointer, Immediate(64), Pointer]],
        "invariant.end" => &[&[Void, Pointer, Immediate(64), Pointer]],
        "launder.invariant.group" | "strip.invariant.group" | "threadlocal.address" => &[&[Pointer, Same(0)]],
        "ptrmask" => &[&[Pointers, Same(0), IntsLike(0)]],
        "objectsize" => &[&[AnyInt, Pointer, Immediate(1), Immediate(1), Immediate(1)]],
        "prefetch" => &[&[Void, Pointer, Immediate(32), Immediate(32), Immediate(32)]],
        "stacksave" => &[&[Pointer]],
        "stackrestore" | "va_start" | "va_end" => &[&[Void, Pointer]],
        "va_copy" => &[&[Void, Pointer, Pointer]],
        "experimental.noalias.scope.decl" => &[&[Void, Metadata]],

        "masked.load" => {
            &[&[Vector, Pointer, MaskOf(0), Same(0)], &[Vector, Pointer, Immediate(32), MaskOf(0), Same(0)]]
        }
        "masked.store" => {
            &[&[Void, Vector, Pointer, MaskOf(1)], &[Void, Vector, Pointer, Immediate(32), MaskOf(1)]]
        }
        "masked.gather" => &[
            &[Vector, PointersLike(0), MaskOf(0), Same(0)],
            &[Vector, PointersLike(0), Immediate(32), MaskOf(0), Same(0)],
        ],
        "masked.scatter" => &[
            &[Void, Vector, PointersLike(1), MaskOf(1)],
            &[Void, Vector, PointersLike(1), Immediate(32), MaskOf(1)],
        ],
        "vp.load" => &[&[Vector, Pointer, MaskOf(0), Int(32)]],
        "vp.store" => &[&[Void, Vector, Pointer, MaskOf(1), Int(32)]],
        "vp.gather" => &[&[Vector, PointersLike(0), MaskOf(0), Int(32)]],
        "vp.scatter" => &[&[Void, Vector, PointersLike(1), MaskOf(1), Int(32)]],
        "experimental.get.vector.length" => &[&[Int(32), AnyInt, Immediate(32), Immediate(1)]],
        "masked.expandload" => &[&[Vector, Pointer, MaskOf(0), Same(0)]],
        "masked.compressstore" => &[&[Void, Vector, Pointer, MaskOf(1)]],
        "vector.reverse" => &[&[Vector, Same(0)]],
        "vector.splice" => &[&[Vector, Same(0), Same(0), Immediate(32)]],
        "vector.extract" => &[&[Vector, Vector, Immediate(64)]],
        "vector.insert" => &[&[Vector, Same(0), Vector, Immediate(64)]],
        "vector.interleave2" => &[&[Vector, Vector, Same(1)]],
        "stepvector" => &[&[IntVector]],
        "get.active.lane.mask" => &[&[IntVector, AnyInt, Same(1)]],
        "vscale" => &[&[AnyInt]],

        "assume" => &[&[Void, Int(1)]],
        "is.constant" => &[&[Int(1), Any]],
        "ssa.copy" => &[&[Any, Same(0)]],
        "trap" | "debugtrap" | "donothing" | "sideeffect" => &[&[Void]],
        "ubsantrap" => &[&[Void, Immediate(8)]],
        _ => &[],
    }
}

fn reduction_forms(operation: &str) -> &'static [&'static [Slot]] {
    use Slot::*;
    match operation {
        "add" | "mul" | "and" | "or" | "xor" | "smax" | "smin" | "umax" | "umin" => {
            &[&[LaneOf(1), IntVector]]
        }
        "fmax" | "fmin" | "fmaximum" | "fminimum" | "fmaximumnum" | "fminimumnum" => {
            &[&[LaneOf(1), FloatVector]]
        }
        "fadd" | "fmul" => &[&[LaneOf(2), Same(0), FloatVector]],
        _ => &[],
    }
}

impl Slot {
    fn accepts(self, ty: &Type, slots: &[&Type]) -> bool {
        let scalar = ty.scalar();
        match self {
            Self::Void => ty.is_void(),
            Self::Any => !ty.is_void(),
            Self::Int(bits) | Self::Immediate(bits) => ty.int_width() == Some(bits),
            Self::AnyInt => ty.is_int(),
            Self::Pointer => ty.is_pointer(),
            Self::Metadata => *ty.kind() == TypeKind::Metadata,
            Self::Ints => scalar.is_int(),
            Self::Floats => scalar.is_float(),
            Self::Pointers => scalar.is_pointer(),
            Self::Vector => ty.is_vector(),
            Self::IntVector => ty.is_vector() && scalar.is_int(),
            Self::FloatVector => ty.is_vector() && scalar.is_float(),
            Self::Same(other) => ty == slots[other],
            Self::LaneOf(other) => ty == slots[other].scalar(),
            Self::MaskOf(other) => scalar.int_width() == Some(1) && same_shape(ty, slots[other]),
            Self::IntsLike(other) => scalar.is_int() && same_shape(ty, slots[other]),
            Self::PointersLike(other) => scalar.is_pointer() && same_shape(ty, slots[other]),
            Self::Pair(first, second) => matches!(
                ty.kind(),
                TypeKind::Struct { fields, .. }
                    if matches!(&fields[..], [a, b] if first.accepts(a, slots) && second.accepts(b, slots))
            ),
        }
    }
}

/// Checks a call that has the type of its callee, an intrinsic.
pub(super) fn check(layout: &DataLayout, callee: &Function, call: &Call, span: Span) -> Result<(), Error> {
    let name = callee.intrinsic_name().unwrap_or_default();
    let forms = forms(name);
    if forms.is_empty() {
        return Ok(());
    }
    let types: Vec<&Type> = std::iter::once(&call.ty.result).chain(&call.ty.params).collect();
    let fits = |form: &[Slot]| {
        !call.ty.variadic
            && form.len() == types.len()
            && form.iter().zip(&types).all(|(slot, ty)| slot.accepts(ty, &types))
    };
    let Some(form) = forms.iter().find(|form| fits(form)) else {
        return Err(Error::new(span, format!("`llvm.{name}` cannot have type `{}`", call.ty)));
    };
    for (slot, arg) in form[1..].iter().zip(&call.args) {
        let is_integer =
            arg.value.as_constant().is_some_and(|value| matches!(value.kind(), ConstantKind::Int(_)));
        require!(arg.span => is_integer || !matches!(slot, Slot::Immediate(_)), "this argument of `llvm.{name}` must be a constant integer");
    }
    broken_rule(layout, name, call, &types)
        .map_or(Ok(()), |rule| Err(Error::new(span, format!("`llvm.{name}` needs {rule}"))))
}

/// The rule about widths and immediates, if any, that a call of the right form breaks.
fn broken_rule(layout: &DataLayout, name: &str, call: &Call, types: &[&Type]) -> Option<&'static str> {
    let width = u64::from(types[0].scalar().int_width().unwrap_or(0));
    let last = || call.args.last().and_then(|arg| arg.value.as_constant()?.as_u64()).unwrap_or(0);
    let (holds, rule) = match name {
        "bswap" => (width.is_multiple_of(16), "an even number of bytes"),
        "scmp" | "ucmp" => (width >= 2, "a result of at least 2 bits"),
        "smul.fix" | "smul.fix.sat" | "sdiv.fix" | "sdiv.fix.sat" => {
            (last() < width, "a scale below the width")
        }
        "umul.fix" | "umul.fix.sat" | "udiv.fix" | "udiv.fix.sat" => {
            (last() <= width, "a scale of at most the width")
        }
        "is.fpclass" => (last() < 1 << 10, "a mask below 1024"),
        "ptrmask" => {
            let index_bits = types[0].scalar().address_space().map(|space| layout.index_bits(space));
            (types[2].scalar().int_width() == index_bits, "a mask as wide as the pointer's index")
        }
        "masked.load" | "masked.store" | "masked.gather" | "masked.scatter" => {
            let old_alignment = call.args.iter().find_map(|arg| arg.value.as_constant()?.as_u64());
            (old_alignment.is_none_or(|align| align.count_ones() <= 1), "an alignment that is a power of two")
        }
        "vector.extract" => (holds_part(types[1], types[0], last()), PART_RULE),
        "vector.insert" => (holds_part(types[1], types[2], last()), PART_RULE),
        "vector.interleave2" => {
            let doubled = types[1].lanes().map(|lanes| 2 * lanes);
            (
                types[0].scalar() == types[1].scalar() && types[0].lanes() == doubled,
                "a result with the lanes of both operands",
            )
        }
        _ => return None,
    };
    (!holds).then_some(rule)
}

const PART_RULE: &str = "a part that lies within the vector, at a multiple of its own length";

fn holds_part(whole: &Type, part: &Type, index: u64) -> bool {
    let lanes = |ty: &Type| u64::from(ty.lanes().unwrap_or(1));
    let is_within =
        whole.is_scalable() != part.is_scalable() || index.saturating_add(lanes(part)) <= lanes(whole);
    whole.scalar() == part.scalar() && index.is_multiple_of(lanes(part)) && is_within
}

//! The mathematical functions, and what they do to `errno`.

use refines_ir::{Flags, FloatPredicate, Location, ModRef, Type};
use refines_term::{FloatFormat, Rounding, Term};

use super::call::{Answer, Call};
use super::prototype::int_width;
use super::scan::settle;
use crate::approximation::Approximation;
use crate::assumption::Assumption;
use crate::config::Side;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::float::{Elementary, Function};
use crate::memory::{AliasId, Place, memory_of};
use crate::value::Lane;

const EDOM: u64 = 33;
const ERANGE: u64 = 34;

/// A function that an intrinsic or an instruction also computes.
pub(super) fn function<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let function = match call.name {
        "fmod" => Some(Function::Rem),
        "fmin" => Function::named("minnum"),
        "fmax" => Function::named("maxnum"),
        "fminimum_num" => Function::named("minimumnum"),
        "fmaximum_num" => Function::named("maximumnum"),
        "scalbn" | "scalbln" => Some(Function::Scale),
        name => Function::named(name),
    };
    let Some((function, format)) = function.zip(format_of(e, call)) else { return Ok(None) };
    let mut flags = call.site.instruction.flags;
    // C lets these give either zero.
    if ["fmin", "fmax"].contains(&call.name) {
        flags = flags | Flags::NSZ;
    }
    let result = e.float_function(function, flags, format, &call.args);
    reported(e, call, format, result)
}

/// `fdim`.
pub(super) fn fdim<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let Some(format) = format_of(e, call) else { return Ok(None) };
    let (t, f, difference) = (e.t, e.floats(format), apply(e, call, Function::Sub, format, &call.args));
    let is_zero = f.compare(FloatPredicate::Ole, call.args[0].bits, call.args[1].bits);
    let result = Lane { bits: t.ite(is_zero, f.number(0.0), difference.bits), ..difference };
    reported(e, call, format, result)
}

/// `frexp`.
pub(super) fn frexp<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let Some(format) = format_of(e, call) else { return Ok(None) };
    let width = int_width(e.module);
    let exponent = e.binary_exponent(format, call.args[0], width);
    call.store(e, 1, &Type::int(width), exponent)?;
    Ok(Some(apply(e, call, Function::Significand, format, &call.args[..1])))
}

/// `modf`.
pub(super) fn modf<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let Some(format) = format_of(e, call) else { return Ok(None) };
    let whole = apply(e, call, Function::Round(Rounding::TowardZero), format, &call.args[..1]);
    call.store(e, 1, &call.types[0], whole)?;
    Ok(Some(apply(e, call, Function::FractionalPart, format, &call.args[..1])))
}

/// `sincos`.
pub(super) fn sincos<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let Some(format) = format_of(e, call) else { return Ok(None) };
    let [sine, cosine] = [Elementary::Sin, Elementary::Cos]
        .map(|function| apply(e, call, Function::Elementary(function), format, &call.args[..1]));
    call.store(e, 1, &call.types[0], sine)?;
    call.store(e, 2, &call.types[0], cosine)?;
    reported(e, call, format, sine)
}

/// `logb`.
pub(super) fn logb<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let Some(format) = format_of(e, call) else { return Ok(None) };
    let (t, f, x) = (e.t, e.floats(format), call.args[0]);
    let exponent = exponent_of(e, format, x, 32);
    let ordinary = apply(e, call, Function::FromInt { signed: true }, format, &[exponent]);
    // The square is a NaN for a NaN, and positive for either infinity.
    let square = e.float_function(Function::Mul, Flags::NONE, format, &[x, x]);
    let finite = t.ite(f.is_zero(x.bits), f.number(f64::NEG_INFINITY), ordinary.bits);
    reported(e, call, format, Lane::new(t.ite(f.is_finite(x.bits), finite, square.bits), x.poison))
}

/// `ilogb`. For a zero, an infinity or a NaN, each library has a result of its own.
pub(super) fn ilogb<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let Some(format) = format_of(e, call) else { return Ok(None) };
    let (t, f, x, width) = (e.t, e.floats(format), call.args[0], call.width(e));
    let is_special = |bits| t.or(f.is_zero(bits), t.not(f.is_finite(bits)));
    let special = e.world.library.unknown(t, call.name, width, t.concat(f.is_zero(x.bits), f.is_nan(x.bits)));
    let bits = t.ite(is_special(x.bits), special, exponent_of(e, format, x, width).bits);
    let plain = e.world.undefs.plain(t, x.bits);
    set_errno(e, call, is_special(plain), Term::FALSE, x.poison)?;
    Ok(Some(Lane::new(bits, x.poison)))
}

/// `remainder` and `remquo` of finite constants.
pub(super) fn remainder<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let Some(format) = format_of(e, call) else { return Ok(None) };
    let (t, f) = (e.t, e.floats(format));
    let exact = |lane: Lane| {
        let is_exact = |&value: &f64| value.is_finite() && Lane::defined(f.number(value)) == lane;
        f.as_f64(lane.bits).filter(is_exact)
    };
    let Some((x, y)) = exact(call.args[0]).zip(exact(call.args[1])).filter(|&(_, y)| y != 0.0) else {
        return Ok(None);
    };
    let (rest, quotient) = libm::remquo(x, y);
    if call.name == "remquo" {
        // Only the sign and the three lowest bits of the quotient are fixed.
        let (width, size) = (int_width(e.module), u64::from(quotient.unsigned_abs()));
        let high = e.commit("quotient", &[call.args[0].bits], t.trunc(t.int(64, size >> 3), width - 4));
        let size = t.zext(t.concat(high, t.int(3, size & 7)), width);
        let is_negative = x.is_sign_negative() != y.is_sign_negative();
        call.store(e, 2, &Type::int(width), Lane::defined(if is_negative { t.neg(size) } else { size }))?;
    }
    Ok(Some(Lane::defined(f.number(rest))))
}

/// The format of the first argument, unless there is no arithmetic in it.
fn format_of<'m>(e: &Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Option<FloatFormat> {
    e.float_format(&call.types[0]).ok()
}

/// An operation with the call's flags.
fn apply<'m>(
    e: &mut Encoder<'_, 'm>,
    call: &Call<'_, 'm>,
    function: Function,
    format: FloatFormat,
    args: &[Lane],
) -> Lane {
    e.float_function(function, call.site.instruction.flags, format, args)
}

/// The exponent of a finite number other than zero, as if it were normal.
fn exponent_of(e: &mut Encoder<'_, '_>, format: FloatFormat, x: Lane, width: u32) -> Lane {
    let exponent = e.binary_exponent(format, x, width);
    Lane { bits: e.t.sub(exponent.bits, e.t.int(width, 1)), ..exponent }
}

/// Gives a result back, and sets `errno` if it is a NaN or an infinity that no operand accounts for.
fn reported<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>, format: FloatFormat, result: Lane) -> Answer {
    let (t, f) = (e.t, e.floats(format));
    let floats = call.args.iter().zip(&call.types).filter(|(_, ty)| ty.is_float());
    let operands: Vec<Term> = floats.map(|(lane, _)| e.world.undefs.plain(t, lane.bits)).collect();
    let plain = e.world.undefs.plain_lane(t, result);
    let number = e.without_choices(format, plain.bits);
    let is_outside = t.and(f.is_nan(number), t.not(t.any(operands.iter().map(|&x| f.is_nan(x)))));
    let overflows = t.and(f.is_infinite(number), t.all(operands.iter().map(|&x| f.is_finite(x))));
    set_errno(e, call, is_outside, overflows, plain.poison)?;
    Ok(Some(result))
}

/// Sets `errno` for an error of domain or of range. It becomes poison if the result is.
fn set_errno<'m>(
    e: &mut Encoder<'_, 'm>,
    call: &Call<'_, 'm>,
    is_outside: Term,
    overflows: Term,
    mut poison: Term,
) -> Result<()> {
    let (t, name) = (e.t, call.site.name().unwrap_or_default());
    if !call.may_set_errno() || e.world.library.census.spares_errno(name) {
        return Ok(());
    }
    for (&lane, _) in call.args.iter().zip(&call.types).filter(|(_, ty)| !ty.is_pointer()) {
        poison = t.or(poison, e.when(Term::FALSE, |e| settle(e, lane)).poison);
    }
    poison = t.or(poison, errno_is_open(e, call, overflows));
    let fails = t.or(is_outside, overflows);
    if !memory_of(e.frame.function).at(Location::Errno).contains(ModRef::WRITE) {
        e.undefined_when(fails, "the function's memory attribute bars setting errno");
        return Ok(());
    }
    if !e.module.named_metadata("llvm.errno.tbaa").is_empty() {
        e.approximate_when(t.or(fails, poison), Approximation::ErrnoType);
    }
    let width = int_width(e.module);
    let code = Lane::new(t.ite(is_outside, t.int(width, EDOM), t.int(width, ERANGE)), poison);
    e.branch(t.or(fails, poison), |e| {
        let place = errno(e, width);
        e.store(place, &Type::int(width), &[code])
    })
}

/// When LLVM takes the liberty of leaving anything in `errno`, as it replaces the source's call.
fn errno_is_open<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>, overflows: Term) -> Term {
    if e.side == Side::Target || !e.world.library.census.has_changed() {
        return Term::FALSE;
    }
    if call.site.instruction.flags.intersects(Flags::AFN | Flags::REASSOC) {
        e.world.assume(Assumption::FastMathErrno);
        return Term::TRUE;
    }
    if call.name == "pow" && e.t.as_const(call.args[1].bits).is_some() && overflows != Term::FALSE {
        e.world.assume(Assumption::PowRangeError);
        return overflows;
    }
    Term::FALSE
}

/// Where `errno` is: an object of its own, to which any unknown pointer may point.
fn errno(e: &mut Encoder<'_, '_>, width: u32) -> Place {
    let (t, object) = (e.t, e.world.objects.errno);
    let (base, size) = e.bounds(0, object);
    let facts = [
        t.eq(size, e.amount((width / 8).into())),
        e.world.objects.is_writable(t, object),
        t.not(e.world.objects.is_on_heap(t, object)),
        t.eq(e.world.objects.death(t, object), t.ones(t.width(e.state.clock))),
        t.not(e.is_misaligned(Lane::defined(base), (width / 8).into())),
    ];
    e.world.know(t.all(facts));
    Place { provenance: object, address: base, align: (width / 8).into(), aliasing: AliasId::NONE }
}

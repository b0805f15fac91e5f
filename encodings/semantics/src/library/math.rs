//! The mathematical functions, and what they do to `errno`.

use refines_ir::{Flags, FloatPredicate, Location, ModRef, Type};
use refines_term::{FloatFormat, Rounding, Term};

use super::call::{LibraryCall, RuleResult};
use super::prototype::int_width;
use super::scan::undef_to_poison;
use crate::machine::{Choice, Machine};
use crate::model::{AliasId, Assumption, Elementary, FloatFunction, Place, Result, memory_of};
use crate::value::Lane;
use crate::{float, memory};

const EDOM: u64 = 33;

pub const ERANGE: u64 = 34;

pub const EINVAL: u64 = 22;

pub const EOVERFLOW: u64 = 75;

/// A function that an intrinsic or an instruction also computes.
pub fn function<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let function = match call.name {
        "fmod" => Some(FloatFunction::Rem),
        "fmin" => FloatFunction::named("minnum"),
        "fmax" => FloatFunction::named("maxnum"),
        "fminimum_num" => FloatFunction::named("minimumnum"),
        "fmaximum_num" => FloatFunction::named("maximumnum"),
        "scalbn" | "scalbln" => Some(FloatFunction::Scale),
        name => FloatFunction::named(name),
    };
    let Some((function, format)) = function.zip(format_of(m, call)) else { return Ok(None) };
    let mut flags = call.site.instruction.flags;
    // C lets these give either zero.
    if ["fmin", "fmax"].contains(&call.name) {
        flags = flags | Flags::NSZ;
    }
    let result = float::float_function(m, function, flags, format, &call.args);
    report_errors(m, call, format, result)
}

/// `fdim`.
pub fn fdim<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let Some(format) = format_of(m, call) else { return Ok(None) };
    let (t, f, difference) =
        (m.terms(), float::float_builder(m, format), apply(m, call, FloatFunction::Sub, format, &call.args));
    let is_zero = f.compare(FloatPredicate::Ole, call.args[0].bits, call.args[1].bits);
    let result = Lane { bits: t.ite(is_zero, f.number(0.0), difference.bits), ..difference };
    report_errors(m, call, format, result)
}

/// `frexp`.
pub fn frexp<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let Some(format) = format_of(m, call) else { return Ok(None) };
    let width = int_width(m.module());
    let exponent = float::binary_exponent(m, format, call.args[0], width);
    call.store(m, 1, &Type::int(width), exponent)?;
    Ok(Some(apply(m, call, FloatFunction::Significand, format, &call.args[..1])))
}

/// `modf`.
pub fn modf<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let Some(format) = format_of(m, call) else { return Ok(None) };
    let whole = apply(m, call, FloatFunction::Round(Rounding::TowardZero), format, &call.args[..1]);
    call.store(m, 1, &call.types[0], whole)?;
    Ok(Some(apply(m, call, FloatFunction::FractionalPart, format, &call.args[..1])))
}

/// `sincos`.
pub fn sincos<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let Some(format) = format_of(m, call) else { return Ok(None) };
    let [sine, cosine] = [Elementary::Sin, Elementary::Cos]
        .map(|function| apply(m, call, FloatFunction::Elementary(function), format, &call.args[..1]));
    call.store(m, 1, &call.types[0], sine)?;
    call.store(m, 2, &call.types[0], cosine)?;
    report_errors(m, call, format, sine)
}

/// `logb`.
pub fn logb<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let Some(format) = format_of(m, call) else { return Ok(None) };
    let (t, f, x) = (m.terms(), float::float_builder(m, format), call.args[0]);
    let exponent = exponent_of(m, format, x, 32);
    let ordinary = apply(m, call, FloatFunction::FromInt { signed: true }, format, &[exponent]);
    // The square is a NaN for a NaN, and positive for either infinity.
    let square = float::float_function(m, FloatFunction::Mul, Flags::NONE, format, &[x, x]);
    let finite = t.ite(f.is_zero(x.bits), f.number(f64::NEG_INFINITY), ordinary.bits);
    report_errors(m, call, format, Lane::new(t.ite(f.is_finite(x.bits), finite, square.bits), x.poison))
}

/// `ilogb`. For a zero, an infinity or a NaN, each library has a result of its own.
pub fn ilogb<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let Some(format) = format_of(m, call) else { return Ok(None) };
    let (t, f, x, width) = (m.terms(), float::float_builder(m, format), call.args[0], call.width(m));
    let is_special = |bits| t.or(f.is_zero(bits), t.not(f.is_finite(bits)));
    let special =
        m.world_mut().library.unknown(t, call.name, width, t.concat(f.is_zero(x.bits), f.is_nan(x.bits)));
    let bits = t.ite(is_special(x.bits), special, exponent_of(m, format, x, width).bits);
    let plain = m.plain(x.bits);
    set_errno(m, call, is_special(plain), Term::FALSE, x.poison)?;
    Ok(Some(Lane::new(bits, x.poison)))
}

/// `remainder` and `remquo` of finite constants.
pub fn remainder<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let Some(format) = format_of(m, call) else { return Ok(None) };
    let (t, f) = (m.terms(), float::float_builder(m, format));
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
        let (width, size) = (int_width(m.module()), u64::from(quotient.unsigned_abs()));
        let high = m.choose(Choice::Quotient, &[call.args[0].bits], t.trunc(t.int(64, size >> 3), width - 4));
        let size = t.zext(t.concat(high, t.int(3, size & 7)), width);
        let is_negative = x.is_sign_negative() != y.is_sign_negative();
        call.store(m, 2, &Type::int(width), Lane::defined(if is_negative { t.neg(size) } else { size }))?;
    }
    Ok(Some(Lane::defined(f.number(rest))))
}

/// The format of the first argument, unless there is no arithmetic in it.
fn format_of<'m>(m: &impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> Option<FloatFormat> {
    float::float_format(m, &call.types[0]).ok()
}

/// An operation with the call's flags.
fn apply<'m>(
    m: &mut impl Machine<'m>,
    call: &LibraryCall<'_, 'm>,
    function: FloatFunction,
    format: FloatFormat,
    args: &[Lane],
) -> Lane {
    float::float_function(m, function, call.site.instruction.flags, format, args)
}

/// The exponent of a finite number other than zero, as if it were normal.
fn exponent_of<'m>(m: &mut impl Machine<'m>, format: FloatFormat, x: Lane, width: u32) -> Lane {
    let exponent = float::binary_exponent(m, format, x, width);
    Lane { bits: m.terms().sub(exponent.bits, m.terms().int(width, 1)), ..exponent }
}

/// Gives a result back, and sets `errno` if it is a NaN or an infinity that no operand accounts for.
fn report_errors<'m>(
    m: &mut impl Machine<'m>,
    call: &LibraryCall<'_, 'm>,
    format: FloatFormat,
    result: Lane,
) -> RuleResult {
    let (t, f) = (m.terms(), float::float_builder(m, format));
    let floats = call.args.iter().zip(&call.types).filter(|(_, ty)| ty.is_float());
    let operands: Vec<Term> = floats.map(|(lane, _)| m.plain(lane.bits)).collect();
    let plain = m.plain_lane(result);
    let number = float::without_choices(m, format, plain.bits);
    let is_outside = t.and(f.is_nan(number), t.not(t.any(operands.iter().map(|&x| f.is_nan(x)))));
    let overflows = t.and(f.is_infinite(number), t.all(operands.iter().map(|&x| f.is_finite(x))));
    set_errno(m, call, is_outside, overflows, plain.poison)?;
    Ok(Some(result))
}

/// Sets `errno` for an error of domain or of range. It becomes poison if the result is.
fn set_errno<'m>(
    m: &mut impl Machine<'m>,
    call: &LibraryCall<'_, 'm>,
    is_outside: Term,
    overflows: Term,
    mut poison: Term,
) -> Result<()> {
    let (t, name) = (m.terms(), call.site.name().unwrap_or_default());
    if !call.may_set_errno() || m.world().library.spares_errno(name) {
        return Ok(());
    }
    for (&lane, _) in call.args.iter().zip(&call.types).filter(|(_, ty)| !ty.is_pointer()) {
        poison = t.or(poison, m.when(Term::FALSE, |m| undef_to_poison(m, lane)).poison);
    }
    poison = t.or(poison, errno_is_unspecified(m, call, overflows));
    let fails = t.or(is_outside, overflows);
    if !memory_of(m.frame().function).at(Location::Errno).contains(ModRef::WRITE) {
        m.undefined_when(fails, "the function's memory attribute bars setting errno");
        return Ok(());
    }
    let width = int_width(m.module());
    let code = Lane::new(t.ite(is_outside, t.int(width, EDOM), t.int(width, ERANGE)), poison);
    m.branch(t.or(fails, poison), |m| {
        let place = errno(m, width);
        memory::store(m, place, &Type::int(width), &[code])
    })
}

/// Sets `errno` to `code` when `condition` holds, if the call may.
pub fn store_errno<'m>(
    m: &mut impl Machine<'m>,
    call: &LibraryCall<'_, 'm>,
    condition: Term,
    code: u64,
) -> Result<()> {
    if condition == Term::FALSE || !call.may_set_errno() {
        return Ok(());
    }
    let (t, width) = (m.terms(), int_width(m.module()));
    m.branch(condition, |m| {
        let place = errno(m, width);
        memory::store(m, place, &Type::int(width), &[Lane::defined(t.int(width, code))])
    })
}

/// When LLVM takes the liberty of leaving anything in `errno`, as it replaces the call.
fn errno_is_unspecified<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>, overflows: Term) -> Term {
    if call.site.instruction.flags.intersects(Flags::AFN | Flags::REASSOC)
        && m.may_assume(Assumption::FastMathErrno)
    {
        m.assume(Assumption::FastMathErrno);
        return Term::TRUE;
    }
    if call.name == "pow"
        && m.terms().as_const(call.args[1].bits).is_some()
        && overflows != Term::FALSE
        && m.may_assume(Assumption::PowRangeError)
    {
        m.assume(Assumption::PowRangeError);
        return overflows;
    }
    Term::FALSE
}

/// Where `errno` is: an object of its own, to which any unknown pointer may point.
fn errno<'m>(m: &mut impl Machine<'m>, width: u32) -> Place {
    let (t, object) = (m.terms(), m.objects().errno);
    let (base, size) = memory::bounds_of(m, 0, object);
    let facts = [
        t.eq(size, m.amount((width / 8).into())),
        m.objects().is_writable(t, object),
        t.not(m.objects().is_on_heap(t, object)),
        t.eq(m.objects().death(t, object), t.ones(t.width(m.state().clock))),
        t.not(memory::is_misaligned(m, Lane::defined(base), (width / 8).into())),
    ];
    m.know(t.all(facts));
    Place { provenance: object, address: base, align: (width / 8).into(), aliasing: AliasId::NONE }
}

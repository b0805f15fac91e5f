//! One lane of a floating-point operation: the flags, modes and choices around its IEEE result.

use refines_ir::{Flags, FloatPredicate};
use refines_term::{FloatFormat, FloatOp, Rounding, Term};

use super::choice::{any_nan, either_zero, flush_input, flush_output, unwrap_choices, wrapped};
use super::directed::directed;
use super::function::ieee_result;
use crate::machine::{Choice, FloatOperation, Machine, Observation};
use crate::model::{Approximation, Assumption, FloatFunction, PoisonRule, Unwrapped};
use crate::value::{Floats, Lane};

/// The first release in which `nsz` frees only the signs of operands.
const NSZ_ON_OPERANDS: u32 = 23;

/// How an operation is carried out.
#[derive(Clone, Copy)]
pub struct Mode {
    pub flags: Flags,
    /// The direction of rounding, as `llvm.get.rounding` numbers them, unless it is to nearest even.
    pub rounding: Option<Term>,
    pub quieting: Quieting,
}

/// Whether a signalling NaN can pass through an operation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quieting {
    Optional,
    /// It cannot, but LLVM removes the operation if it changes no number.
    UnlessRemoved,
    Required,
}

impl From<Flags> for Mode {
    fn from(flags: Flags) -> Self {
        Self { flags, rounding: None, quieting: Quieting::Optional }
    }
}

/// The builder for terms about that format.
pub fn float_builder<'m>(m: &impl Machine<'m>, format: FloatFormat) -> Floats<'m> {
    Floats { t: m.terms(), format }
}

/// A function of operands in `format`; for a conversion from an integer, that is the result's.
pub fn float_function<'m>(
    m: &mut impl Machine<'m>,
    function: FloatFunction,
    mode: impl Into<Mode>,
    format: FloatFormat,
    args: &[Lane],
) -> Lane {
    let (t, mode, from) = (m.terms(), mode.into(), float_builder(m, format));
    let (flags, count) = (mode.flags, function.arity().0);
    let to = if let FloatFunction::Convert(to) = function { float_builder(m, to) } else { from };
    let floats: Vec<Term> = args[..count].iter().map(|lane| lane.bits).collect();
    let mut poison = t.any(args.iter().map(|lane| lane.poison));
    for &operand in &floats {
        poison = t.or(poison, excluded_by(m, flags, from, operand));
    }
    let mut operands: Vec<Term> = args.iter().map(|lane| lane.bits).collect();
    for (position, operand) in operands[..count].iter_mut().enumerate() {
        *operand = float_operand(m, function, flags, from, position, *operand);
    }
    let number = match function.is_bitwise() {
        true => set_sign(m, function, from, &operands),
        false => rounded_result(m, function, mode, [from, to], &floats, &operands),
    };
    poison = t.or(poison, excluded_by(m, flags, to, number));
    let mut bits = number;
    if flags.contains(Flags::NSZ) {
        let follows = function.zero_follows_operands(from, &operands);
        let allowed = frees_zero_result(m, to, number, follows);
        bits = either_zero(m, to, bits, allowed);
    }
    if !function.is_bitwise() && !flags.contains(Flags::NNAN) {
        bits = nan_result(m, function, mode.quieting, [from, to], &floats, bits);
    }
    let result = Lane::new(bits, poison);
    match mode.rounding {
        None => m.rewrite_float(&FloatOperation { function, flags, from, to, args, result }),
        Some(_) => result,
    }
}

/// `fcmp`.
pub fn float_compare<'m>(
    m: &mut impl Machine<'m>,
    predicate: FloatPredicate,
    flags: Flags,
    format: FloatFormat,
    args: [Lane; 2],
) -> Lane {
    let (t, f) = (m.terms(), float_builder(m, format));
    let poison = args.map(|lane| t.or(lane.poison, excluded_by(m, flags, f, lane.bits)));
    let [a, b] = args.map(|lane| unsigned_zero_operand(m, f, lane.bits));
    m.notice(Observation::FloatsCompared(flags, format, args));
    Lane::new(f.compare(predicate, a, b), t.any(poison))
}

/// `fptosi` or `fptoui`.
pub fn float_to_int<'m>(
    m: &mut impl Machine<'m>,
    format: FloatFormat,
    lane: Lane,
    signed: bool,
    width: u32,
) -> Lane {
    let (t, f) = (m.terms(), float_builder(m, format));
    let number = unsigned_zero_operand(m, f, lane.bits);
    let too_large = t.not(f.fits_integer(number, signed, width));
    let poison = m.poison_when(too_large, PoisonRule::Operation("the number does not fit the integer type"));
    saturate_to_int(m, format, lane, signed, width).or_poison(t, poison)
}

/// `llvm.fptosi.sat` or `llvm.fptoui.sat`.
pub fn saturate_to_int<'m>(
    m: &mut impl Machine<'m>,
    format: FloatFormat,
    lane: Lane,
    signed: bool,
    width: u32,
) -> Lane {
    let f = float_builder(m, format);
    let number = unsigned_zero_operand(m, f, lane.bits);
    Lane::new(f.core(FloatOp::ToInt { signed, width }, &[number]), lane.poison)
}

/// `lround` or `lrint`. The result is arbitrary if it does not fit.
pub fn round_to_int<'m>(
    m: &mut impl Machine<'m>,
    format: FloatFormat,
    lane: Lane,
    rounding: Rounding,
    width: u32,
) -> Lane {
    let f = float_builder(m, format);
    let number = unsigned_zero_operand(m, f, lane.bits);
    let whole = f.core(FloatOp::RoundToIntegral(rounding), &[number]);
    let integer = f.core(FloatOp::ToInt { signed: true, width }, &[whole]);
    let bits = unspecified_unless(m, f.fits_integer(whole, true, width), integer, whole);
    Lane::new(bits, lane.poison)
}

/// The second result of `frexp`. It is arbitrary for an infinity or a NaN.
pub fn binary_exponent<'m>(m: &mut impl Machine<'m>, format: FloatFormat, lane: Lane, width: u32) -> Lane {
    let (t, f) = (m.terms(), float_builder(m, format));
    let number = unsigned_zero_operand(m, f, lane.bits);
    let exponent = t.ite(f.is_zero(number), t.zero(width), t.sresize(f.normalise(number).1, width));
    Lane::new(unspecified_unless(m, f.is_finite(number), exponent, f.magnitude(number)), lane.poison)
}

/// The effect of `nnan`, `ninf` and `nsz` on a value that is only passed on.
pub fn pass_on<'m>(m: &mut impl Machine<'m>, flags: Flags, f: Floats<'_>, lane: Lane) -> Lane {
    let poison = m.terms().or(lane.poison, excluded_by(m, flags, f, lane.bits));
    let bits = if flags.contains(Flags::NSZ) { either_zero(m, f, lane.bits, Term::TRUE) } else { lane.bits };
    Lane::new(bits, poison)
}

/// When `nnan` or `ninf` makes poison of an operand or a result.
pub fn excluded_by<'m>(m: &mut impl Machine<'m>, flags: Flags, f: Floats<'_>, bits: Term) -> Term {
    if !flags.intersects(Flags::NNAN | Flags::NINF) {
        return Term::FALSE;
    }
    let bare = unwrap_choices(m, f, bits).bare;
    let nan = m.poison_by_flag(flags, Flags::NNAN, || f.is_nan(bare));
    f.t.or(nan, m.poison_by_flag(flags, Flags::NINF, || f.is_infinite(bare)))
}

fn unspecified_unless<'m>(m: &mut impl Machine<'m>, is_specified: Term, value: Term, about: Term) -> Term {
    let t = m.terms();
    if is_specified == Term::TRUE {
        return value;
    }
    let (about, zero) = (m.plain(about), t.zero(t.width(value)));
    t.ite(is_specified, value, m.choose(Choice::Unspecified, &[about, zero], zero))
}

/// An operand of an operation that ignores the sign of a zero and the bits of a NaN.
fn unsigned_zero_operand<'m>(m: &mut impl Machine<'m>, f: Floats<'_>, bits: Term) -> Term {
    let bare = unwrap_choices(m, f, bits).bare;
    arithmetic_operand(m, f, bare)
}

fn arithmetic_operand<'m>(m: &mut impl Machine<'m>, f: Floats<'_>, number: Term) -> Term {
    m.approximate_when(f.is_irregular(number), Approximation::NonCanonicalFp80);
    flush_input(m, f, number)
}

/// An operand as the function sees it.
fn float_operand<'m>(
    m: &mut impl Machine<'m>,
    function: FloatFunction,
    flags: Flags,
    f: Floats<'_>,
    position: usize,
    bits: Term,
) -> Term {
    let (inside, any_zero) = (unwrap_choices(m, f, bits), flags.contains(Flags::NSZ));
    let operand = match (function.is_bitwise(), any_zero) {
        (true, _) => bits,
        (false, false) => arithmetic_operand(m, f, inside.number),
        (false, true) => arithmetic_operand(m, f, inside.bare),
    };
    match function {
        _ if !any_zero => operand,
        _ if function.shows_zero_sign(position) => either_zero(m, f, operand, Term::TRUE),
        // Of the two zeros, start from the one that changes nothing.
        FloatFunction::Add | FloatFunction::Sub if f.is_zero(operand) == Term::TRUE => {
            f.zero(f.t.bool(function == FloatFunction::Add || position == 0))
        }
        FloatFunction::Fma | FloatFunction::MulAdd if position == 2 && f.is_zero(operand) == Term::TRUE => {
            f.zero(Term::TRUE)
        }
        _ => operand,
    }
}

/// `fneg`, `fabs` or `copysign`.
fn set_sign<'m>(m: &mut impl Machine<'m>, function: FloatFunction, f: Floats<'_>, operands: &[Term]) -> Term {
    let inside = unwrap_choices(m, f, operands[0]);
    let [bits, number, bare] = [operands[0], inside.number, inside.bare]
        .map(|first| ieee_result(m, function, f, &[&[first], &operands[1..]].concat(), Term::FALSE));
    let number = if function == FloatFunction::Neg { number } else { bare };
    wrapped(m, f, bits, Unwrapped { number, bare })
}

/// The result of arithmetic, before the choice of a zero or a NaN.
fn rounded_result<'m>(
    m: &mut impl Machine<'m>,
    function: FloatFunction,
    mode: Mode,
    [from, to]: [Floats<'_>; 2],
    floats: &[Term],
    operands: &[Term],
) -> Term {
    let t = m.terms();
    let may_signal = !mode.flags.contains(Flags::NNAN)
        && matches!(function, FloatFunction::Min(_) | FloatFunction::Max(_) | FloatFunction::Elementary(_));
    let signalling = t.any(floats.iter().filter(|_| may_signal).map(|&bits| from.is_signalling(bits)));
    let nearest = ieee_result(m, function, from, operands, signalling);
    let mut number = unwrap_choices(m, to, nearest).number;
    if let Some(direction) = mode.rounding {
        number = directed(m, function, direction, [from, to], operands, number);
    }
    flush_output(m, to, number)
}

/// Under `nsz`, when a zero result may be either. `follows` says when the operands' zeros decide it.
fn frees_zero_result<'m>(m: &mut impl Machine<'m>, f: Floats<'_>, number: Term, follows: Term) -> Term {
    let differs = f.t.and(f.is_zero(number), f.t.not(follows));
    let allows_more = m.options().llvm_version < NSZ_ON_OPERANDS;
    let (allowed, rule) = match allows_more {
        true => (Term::TRUE, "before LLVM 23, nsz lets any zero result have either sign"),
        false => (follows, "since LLVM 23, nsz frees only the signs of zero operands"),
    };
    m.notice(Observation::ReleaseChoice { when: differs, rule, allows_more });
    allowed
}

/// `number`, with a NaN chosen if it is one.
fn nan_result<'m>(
    m: &mut impl Machine<'m>,
    function: FloatFunction,
    quieting: Quieting,
    [from, to]: [Floats<'_>; 2],
    floats: &[Term],
    number: Term,
) -> Term {
    let bare = unwrap_choices(m, to, number).bare;
    let is_removable = quieting == Quieting::UnlessRemoved
        && m.admits_llvm_practice()
        && m.terms().as_const(bare).is_none()
        && floats
            .iter()
            .any(|&bits| from.magnitude(unwrap_choices(m, from, bits).bare) == to.magnitude(bare));
    if is_removable {
        m.assume(Assumption::NanNotQuieted);
    }
    let quiet = function == FloatFunction::Canonicalize || (quieting != Quieting::Optional && !is_removable);
    any_nan(m, to, number, from, floats, quiet)
}

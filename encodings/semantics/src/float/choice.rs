//! What IEEE 754 fixes and LLVM leaves open: which NaN, which zero under `nsz`, and flushing.
//!
//! A choice wraps the IEEE result, as `ite(is NaN, chosen NaN, result)` or the same for zero. The
//! next operation takes the wrappers off, so arithmetic is the same term whatever is chosen.

use std::cmp::Reverse;

use refines_ir::{Denormal, DenormalMode};
use refines_term::{Bits, FloatFormat, Op, Term};

use super::operation::float_builder;
use crate::machine::{Choice, Machine};
use crate::model::{Approximation, Unwrapped};
use crate::value::{Floats, Lane};

/// A number of the same class as `bits`, with fewer choices in it.
pub fn without_choices<'m>(m: &mut impl Machine<'m>, format: FloatFormat, bits: Term) -> Term {
    unwrap_choices(m, float_builder(m, format), bits).bare
}

/// Takes off what wrappers can be recognised.
pub fn unwrap_choices<'m>(m: &mut impl Machine<'m>, f: Floats<'_>, bits: Term) -> Unwrapped {
    if let Some(&known) = m.world().floats.unwrapped.get(&(f.format, bits)) {
        return known;
    }
    let (t, operands) = (m.terms(), m.terms().operands(bits));
    let unwrapped = match (t.op(bits), &operands[..]) {
        (Op::Ite, &[condition, a, b]) => unwrap_branches(m, f, condition, a, b),
        // Rewriting turns a flip of the sign bit into an addition.
        (Op::Add | Op::Xor, &[a, mask]) if t.as_const(mask) == Some(Bits::signed_min(f.format.width())) => {
            unwrap_choices(m, f, a).map(|a| f.neg(a))
        }
        _ => Unwrapped { number: bits, bare: bits },
    };
    m.world_mut().floats.unwrapped.insert((f.format, bits), unwrapped);
    unwrapped
}

fn unwrap_branches<'m>(
    m: &mut impl Machine<'m>,
    f: Floats<'_>,
    condition: Term,
    a: Term,
    b: Term,
) -> Unwrapped {
    let t = m.terms();
    let (inner_a, inner_b) = (unwrap_choices(m, f, a), unwrap_choices(m, f, b));
    for (when, chosen, rest) in [(condition, a, inner_b), (t.not(condition), b, inner_a)] {
        if f.is_nan(chosen) == Term::TRUE && when == f.is_nan(rest.bare) {
            return rest;
        }
        if f.is_zero(chosen) == Term::TRUE && when == f.is_zero(rest.bare) {
            return Unwrapped { number: t.ite(when, chosen, rest.number), bare: rest.bare };
        }
    }
    Unwrapped {
        number: t.ite(condition, inner_a.number, inner_b.number),
        bare: t.ite(condition, inner_a.bare, inner_b.bare),
    }
}

/// Records what is inside `bits`, which rewriting may have made hard to see.
pub fn wrapped<'m>(m: &mut impl Machine<'m>, f: Floats<'_>, bits: Term, inside: Unwrapped) -> Term {
    m.world_mut().floats.unwrapped.entry((f.format, bits)).or_insert(inside);
    bits
}

/// Whether a value is the negation of one that was built before it. Choices are made about the
/// earlier of the two, so that moving an `fneg` does not change them.
pub fn is_negation<'m>(m: &mut impl Machine<'m>, f: Floats<'_>, bare: Term) -> bool {
    let plain = m.plain(bare);
    m.terms().as_const(plain).is_none() && f.neg(plain) < plain
}

/// `bits`, or either zero if it is a zero and `allowed` holds.
///
/// The choice says whether to clear the sign, and then whether to flip it.
pub fn either_zero<'m>(m: &mut impl Machine<'m>, f: Floats<'_>, bits: Term, allowed: Term) -> Term {
    let (t, inside) = (m.terms(), unwrap_choices(m, f, bits));
    let is_zero = f.is_zero(inside.bare);
    if t.and(is_zero, allowed) == Term::FALSE {
        return bits;
    }
    let negated = is_negation(m, f, inside.bare);
    let about = m.plain(f.magnitude(inside.bare));
    let rule = m.choose(Choice::ZeroSign, &[about], t.zero(2));
    note_choice(m, inside.bare, is_zero);
    if t.is_zero(rule) == Term::TRUE {
        return bits;
    }

    let own = f.sign(inside.number);
    let chosen = t.xor(t.ite(t.bit(rule, 1), t.bool(negated), own), t.bit(rule, 0));
    let zero = f.zero(t.ite(allowed, chosen, own));
    let number = t.ite(is_zero, zero, inside.number);
    wrapped(m, f, t.ite(is_zero, zero, bits), Unwrapped { number, ..inside })
}

/// `number`, or if that is a NaN, one that an operation on `operands` may return.
///
/// What is chosen is a rule: whether to flip the sign, whether to set the quiet bit, and which
/// operand gives the payload and the sign. If that one is no NaN, the NaN is the preferred one.
pub fn any_nan<'m>(
    m: &mut impl Machine<'m>,
    f: Floats<'_>,
    number: Term,
    from: Floats<'_>,
    operands: &[Term],
    always_quiet: bool,
) -> Term {
    let (t, inside) = (m.terms(), unwrap_choices(m, f, number));
    let is_nan = f.is_nan(inside.bare);
    if is_nan == Term::FALSE {
        return number;
    }
    let negated = is_negation(m, f, inside.bare);
    let signed = |bits| if negated { f.neg(bits) } else { bits };
    note_choice(m, inside.bare, is_nan);
    let (positive, donors) = (signed(number), nan_donors(m, from, operands));
    let unchanged = donors.first().map(|&(first, _)| first).filter(|&first| {
        from.format == f.format && !always_quiet && unwrap_choices(m, f, first).number == positive
    });
    let rule = nan_rule(m, f, inside.bare, &donors, unchanged.is_some());
    if let Some(first) = unchanged.filter(|_| t.is_zero(rule) == Term::TRUE) {
        return signed(first);
    }

    let selector = t.extract(rule, 2, 2);
    let donated = donors.iter().enumerate().rev().fold(f.nan(), |rest, (index, &(donor, is_nan))| {
        let is_selected = t.eq(selector, t.int(2, index as u64));
        t.ite(t.and(is_selected, is_nan), convert_nan(from, f, donor), rest)
    });
    let quiet = t.or(t.bit(rule, 1), t.bool(always_quiet));
    let quiet_bit = t.zext(t.concat(quiet, t.zero(f.format.precision() - 2)), f.format.width() - 1);
    // The maximum changes nothing, but lets the bounds on terms show that this is a NaN.
    let least = t.add(f.infinite_magnitude(), t.int(f.format.width() - 1, 1));
    let magnitude = t.umax(t.or(f.magnitude(donated), quiet_bit), least);
    let nan = t.concat(t.xor(f.sign(donated), t.bit(rule, 0)), magnitude);
    wrapped(m, f, signed(t.ite(is_nan, nan, positive)), inside)
}

/// The operands that may be NaNs, each with the condition that it is. Their order and signs do not
/// depend on how the operation is written, and the likeliest to be passed on is first.
fn nan_donors<'m>(m: &mut impl Machine<'m>, f: Floats<'_>, operands: &[Term]) -> Vec<(Term, Term)> {
    let t = m.terms();
    let mut donors = Vec::new();
    for &operand in operands {
        let bare = unwrap_choices(m, f, operand).bare;
        let (plain, negated) = (m.plain(bare), is_negation(m, f, bare));
        let rank = (t.as_const(plain).is_none(), Reverse(plain.min(f.neg(plain))));
        donors.push((rank, if negated { f.neg(operand) } else { operand }, f.is_nan(bare)));
    }
    donors.retain(|&(_, _, is_nan)| is_nan != Term::FALSE);
    donors.sort_unstable();
    donors.into_iter().map(|(_, donor, is_nan)| (donor, is_nan)).collect()
}

/// Chooses the four bits of a rule, of which only those that can matter are left open. `is_identity` says
/// that the operation gives its first donor back whenever that is a number.
fn nan_rule<'m>(
    m: &mut impl Machine<'m>,
    f: Floats<'_>,
    bare: Term,
    donors: &[(Term, Term)],
    is_identity: bool,
) -> Term {
    let t = m.terms();
    let width = match donors {
        [] => 1,
        [_] => 3,
        _ => 4,
    };
    // LLVM quiets the constants that it folds, and leaves other operands as they are.
    let folds = donors.first().is_some_and(|&(donor, _)| t.as_const(donor).is_some());
    let mut about = vec![m.plain(f.magnitude(bare))];
    about.extend(donors.iter().map(|&(donor, _)| donor));
    let default = t.int(width, if folds { 2 } else { 0 });
    t.zext(m.choose(Choice::Nan { width, is_identity }, &about, default), 4)
}

/// Records that a choice matters when `applies` holds.
fn note_choice<'m>(m: &mut impl Machine<'m>, bare: Term, applies: Term) {
    m.world_mut().floats.choices.push(applies);
    // One rule serves every value of an undef operand, though LangRef may mean a choice for each.
    let varies = m.may_vary(Lane::defined(bare));
    let reason = Approximation::FloatChoiceOfUndef;
    m.approximate_when(m.terms().and(varies, applies), reason);
}

/// An operand as arithmetic sees it: the function's mode may turn a subnormal into zero.
pub fn flush_input<'m>(m: &mut impl Machine<'m>, f: Floats<'_>, number: Term) -> Term {
    let mode = denormal_mode(m, f.format).input;
    flush(m, f, number, mode, "denormal inputs")
}

/// A result, which the function's mode allows but does not require to be flushed.
pub fn flush_output<'m>(m: &mut impl Machine<'m>, f: Floats<'_>, number: Term) -> Term {
    let (t, mode) = (m.terms(), denormal_mode(m, f.format).output);
    let flushed = flush(m, f, number, mode, "denormal outputs");
    if flushed == number {
        return number;
    }
    let about = m.plain(f.magnitude(number));
    let flushes = m.choose(Choice::Flush, &[about], t.bool(t.as_const(number).is_some()));
    t.ite(flushes, flushed, number)
}

fn flush<'m>(
    m: &mut impl Machine<'m>,
    f: Floats<'_>,
    number: Term,
    mode: Denormal,
    setting: &'static str,
) -> Term {
    let t = m.terms();
    let (flushes, keeps_sign) = match mode {
        Denormal::Ieee => return number,
        Denormal::PreserveSign => (Term::TRUE, Term::TRUE),
        Denormal::PositiveZero => (Term::TRUE, Term::FALSE),
        Denormal::Dynamic => {
            let key = [t.bool(f.format == FloatFormat::Single)];
            let mode = m.world_mut().floats.unknown(t, setting, 2, &key);
            (t.bit(mode, 0), t.bit(mode, 1))
        }
    };
    t.ite(t.and(flushes, f.is_subnormal(number)), f.zero(t.and(keeps_sign, f.sign(number))), number)
}

fn denormal_mode<'m>(m: &impl Machine<'m>, format: FloatFormat) -> DenormalMode {
    let environment = m.function_attributes().denormal_fpenv().unwrap_or_default();
    if format == FloatFormat::Single { environment.float } else { environment.default }
}

/// A NaN in another format. The payload keeps its highest bits; if none of those is set, it is quiet.
fn convert_nan(from: Floats<'_>, to: Floats<'_>, nan: Term) -> Term {
    if from.format == to.format && from.format != FloatFormat::X87 {
        return nan;
    }
    let (t, width) = (from.t, to.format.precision() - 1);
    let fraction = t.extract(t.concat(from.fraction(nan), t.zero(width)), from.format.precision() - 1, width);
    let may_vanish = from.format.precision() > to.format.precision() || from.format == FloatFormat::X87;
    let fraction = t.ite(t.and(t.bool(may_vanish), t.is_zero(fraction)), to.fraction(to.nan()), fraction);
    to.compose(from.sign(nan), t.ones(to.format.exponent_bits()), fraction)
}

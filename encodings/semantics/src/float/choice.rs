//! What IEEE 754 fixes and LLVM leaves open: which NaN, which zero under `nsz`, and flushing.
//!
//! A choice wraps the IEEE result, as `ite(is NaN, chosen NaN, result)` or the same for zero. The
//! next operation takes the wrappers off, so arithmetic is the same term whatever either side chooses.

use std::cmp::Reverse;

use refines_ir::{Denormal, DenormalMode};
use refines_term::{Bits, FloatFormat, Op, Term};

use super::Floats;
use crate::approximation::Approximation;
use crate::config::Side;
use crate::encoder::Encoder;
use crate::marks::TARGET_COMMITMENT;
use crate::value::Lane;

/// A value without the choices that made it.
#[derive(Clone, Copy)]
pub(super) struct Unwrapped {
    /// The same, except that a NaN may be another NaN.
    pub number: Term,
    /// The same as `number`, except that a zero may be the other zero.
    pub bare: Term,
}

impl Unwrapped {
    pub fn map(self, change: impl Fn(Term) -> Term) -> Self {
        Self { number: change(self.number), bare: change(self.bare) }
    }
}

/// A rule for a NaN that the target has chosen.
pub(super) struct Rule {
    about: Term,
    variable: Term,
    claim: Claim,
}

/// How the source has used a rule of the target as a witness.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Claim {
    None,
    /// For the same result.
    Matched,
    /// For another result.
    Borrowed,
}

impl Encoder<'_, '_> {
    /// A number of the same class as `bits`, with fewer choices in it.
    pub(crate) fn without_choices(&mut self, format: FloatFormat, bits: Term) -> Term {
        self.unwrap_choices(self.floats(format), bits).bare
    }

    /// Takes off what wrappers can be recognised.
    pub(super) fn unwrap_choices(&mut self, f: Floats<'_>, bits: Term) -> Unwrapped {
        if let Some(&known) = self.world.floats.unwrapped.get(&(f.format, bits)) {
            return known;
        }
        let (t, operands) = (self.t, self.t.operands(bits));
        let unwrapped = match (t.op(bits), &operands[..]) {
            (Op::Ite, &[condition, a, b]) => self.unwrap_branches(f, condition, a, b),
            // Rewriting turns a flip of the sign bit into an addition.
            (Op::Add | Op::Xor, &[a, mask])
                if t.as_const(mask) == Some(Bits::signed_min(f.format.width())) =>
            {
                self.unwrap_choices(f, a).map(|a| f.neg(a))
            }
            _ => Unwrapped { number: bits, bare: bits },
        };
        self.world.floats.unwrapped.insert((f.format, bits), unwrapped);
        unwrapped
    }

    fn unwrap_branches(&mut self, f: Floats<'_>, condition: Term, a: Term, b: Term) -> Unwrapped {
        let t = self.t;
        let (inner_a, inner_b) = (self.unwrap_choices(f, a), self.unwrap_choices(f, b));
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
    pub(super) fn wrapped(&mut self, f: Floats<'_>, bits: Term, inside: Unwrapped) -> Term {
        self.world.floats.unwrapped.entry((f.format, bits)).or_insert(inside);
        bits
    }

    /// Whether a value is the negation of one that was built before it. Choices are made about the
    /// older of the two, so that moving an `fneg` does not change them.
    pub(super) fn is_negation(&mut self, f: Floats<'_>, bare: Term) -> bool {
        let plain = self.world.undefs.plain(self.t, bare);
        self.t.as_const(plain).is_none() && f.neg(plain) < plain
    }

    /// `bits`, or either zero if it is a zero and `allowed` holds.
    ///
    /// The commitment says whether to clear the sign, and then whether to flip it.
    pub(super) fn either_zero(&mut self, f: Floats<'_>, bits: Term, allowed: Term) -> Term {
        let (t, inside) = (self.t, self.unwrap_choices(f, bits));
        let is_zero = f.is_zero(inside.bare);
        if t.and(is_zero, allowed) == Term::FALSE {
            return bits;
        }
        let negated = self.is_negation(f, inside.bare);
        let about = self.world.undefs.plain(t, f.magnitude(inside.bare));
        let rule = self.commit("zero", &[about], t.zero(2));
        self.note_choice(inside.bare, is_zero);
        if t.is_zero(rule) == Term::TRUE {
            return bits;
        }

        let own = f.sign(inside.number);
        let chosen = t.xor(t.ite(t.bit(rule, 1), t.bool(negated), own), t.bit(rule, 0));
        let zero = f.zero(t.ite(allowed, chosen, own));
        let number = t.ite(is_zero, zero, inside.number);
        self.wrapped(f, t.ite(is_zero, zero, bits), Unwrapped { number, ..inside })
    }

    /// `number`, or if that is a NaN, one that an operation on `operands` may return.
    ///
    /// The commitment is a rule: whether to flip the sign, whether to set the quiet bit, and which
    /// operand gives the payload and the sign. If that one is no NaN, the NaN is the preferred one.
    pub(super) fn any_nan(
        &mut self,
        f: Floats<'_>,
        number: Term,
        from: Floats<'_>,
        operands: &[Term],
        always_quiet: bool,
    ) -> Term {
        let (t, inside) = (self.t, self.unwrap_choices(f, number));
        let is_nan = f.is_nan(inside.bare);
        if is_nan == Term::FALSE {
            return number;
        }
        let negated = self.is_negation(f, inside.bare);
        let signed = |bits| if negated { f.neg(bits) } else { bits };
        self.note_choice(inside.bare, is_nan);
        let (positive, donors) = (signed(number), self.nan_donors(from, operands));
        let unchanged = donors.first().map(|&(first, _)| first).filter(|&first| {
            from.format == f.format && !always_quiet && self.unwrap_choices(f, first).number == positive
        });
        let rule = self.nan_rule(f, inside.bare, &donors, unchanged.is_some());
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
        self.wrapped(f, signed(t.ite(is_nan, nan, positive)), inside)
    }

    /// The operands that may be NaNs, each with the condition that it is. Their order and signs do not
    /// depend on how the operation is written, and the likeliest to be passed on is first.
    fn nan_donors(&mut self, f: Floats<'_>, operands: &[Term]) -> Vec<(Term, Term)> {
        let t = self.t;
        let mut donors = Vec::new();
        for &operand in operands {
            let bare = self.unwrap_choices(f, operand).bare;
            let (plain, negated) = (self.world.undefs.plain(t, bare), self.is_negation(f, bare));
            let rank = (t.as_const(plain).is_none(), Reverse(plain.min(f.neg(plain))));
            donors.push((rank, if negated { f.neg(operand) } else { operand }, f.is_nan(bare)));
        }
        donors.retain(|&(_, _, is_nan)| is_nan != Term::FALSE);
        donors.sort_unstable();
        donors.into_iter().map(|(_, donor, is_nan)| (donor, is_nan)).collect()
    }

    /// The four bits of a rule, of which only those that can matter are chosen.
    ///
    /// The source's witness is the target's rule for the same result. Where the target has no such
    /// result, it has probably moved the operation, so the witness is its next rule without a partner.
    fn nan_rule(&mut self, f: Floats<'_>, bare: Term, donors: &[(Term, Term)], is_identity: bool) -> Term {
        let t = self.t;
        let (kind, width) = match donors {
            [] => ("NaN from nothing", 1),
            [_] => ("NaN from one", 3),
            _ => ("NaN from several", 4),
        };
        // LLVM quiets the constants that it folds, and leaves other operands as they are.
        let folds = donors.first().is_some_and(|&(donor, _)| t.as_const(donor).is_some());
        let about = self.world.undefs.plain(t, f.magnitude(bare));
        let own = t.int(width, if folds { 2 } else { 0 });
        if self.side == Side::Target {
            let variable = self.commit(kind, &[about], own);
            self.world.floats.rules.push(Rule { about, variable, claim: Claim::None });
            return t.zext(variable, 4);
        }
        let about = self.world.commitments.as_guessed(t, about);
        let donors: Vec<Term> =
            donors.iter().map(|&(donor, _)| self.world.commitments.as_guessed(t, donor)).collect();
        let rules = &mut self.world.floats.rules;
        let guess = match rules.iter_mut().find(|rule| rule.about == about && t.width(rule.variable) == width)
        {
            // To apply a rule again would undo its flip.
            Some(rule)
                if rule.claim == Claim::Borrowed
                    && t.variables(&donors, TARGET_COMMITMENT).contains(&rule.variable) =>
            {
                own
            }
            Some(rule) => {
                rule.claim = Claim::Matched;
                return t.zext(self.commit(kind, &[about], own), 4);
            }
            None if is_identity || t.as_const(about).is_some() => own,
            None => {
                let spare = rules
                    .iter_mut()
                    .find(|rule| rule.claim == Claim::None && t.width(rule.variable) == width);
                spare.map_or(own, |rule| {
                    rule.claim = Claim::Borrowed;
                    rule.variable
                })
            }
        };
        t.zext(self.commit(kind, &[], guess), 4)
    }

    /// Records that a choice matters when `applies` holds.
    fn note_choice(&mut self, bare: Term, applies: Term) {
        self.world.floats.choices.push(applies);
        // One rule serves every value of an undef operand, though LangRef may mean a choice for each.
        let varies = self.world.undefs.may_vary(self.t, Lane::defined(bare));
        let reason = Approximation::FloatChoiceOfUndef;
        self.approximate_when(self.t.and(varies, applies), reason);
    }

    /// An operand as arithmetic sees it: the function's mode may turn a subnormal into zero.
    pub(super) fn flush_input(&mut self, f: Floats<'_>, number: Term) -> Term {
        let mode = self.denormal_mode(f.format).input;
        self.flush(f, number, mode, "denormal inputs")
    }

    /// A result, which the function's mode allows but does not require to be flushed.
    pub(super) fn flush_output(&mut self, f: Floats<'_>, number: Term) -> Term {
        let (t, mode) = (self.t, self.denormal_mode(f.format).output);
        let flushed = self.flush(f, number, mode, "denormal outputs");
        if flushed == number {
            return number;
        }
        let about = self.world.undefs.plain(t, f.magnitude(number));
        let flushes = self.commit("flush", &[about], t.bool(t.as_const(number).is_some()));
        t.ite(flushes, flushed, number)
    }

    fn flush(&mut self, f: Floats<'_>, number: Term, mode: Denormal, setting: &'static str) -> Term {
        let t = self.t;
        let (flushes, keeps_sign) = match mode {
            Denormal::Ieee => return number,
            Denormal::PreserveSign => (Term::TRUE, Term::TRUE),
            Denormal::PositiveZero => (Term::TRUE, Term::FALSE),
            Denormal::Dynamic => {
                let key = [t.bool(f.format == FloatFormat::Single)];
                let mode = self.world.floats.unknown(t, setting, 2, &key);
                (t.bit(mode, 0), t.bit(mode, 1))
            }
        };
        t.ite(t.and(flushes, f.is_subnormal(number)), f.zero(t.and(keeps_sign, f.sign(number))), number)
    }

    fn denormal_mode(&self, format: FloatFormat) -> DenormalMode {
        let environment = self.function_attributes().denormal_fpenv().unwrap_or_default();
        if format == FloatFormat::Single { environment.float } else { environment.default }
    }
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

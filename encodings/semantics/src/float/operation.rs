//! One lane of a floating-point operation: the flags, modes and choices around its IEEE result.

use refines_ir::{Flags, FloatPredicate};
use refines_term::{FloatFormat, FloatOp, Rounding, Term};

use super::algebra::Computed;
use super::choice::Unwrapped;
use super::{Floats, Function};
use crate::approximation::Approximation;
use crate::assumption::Assumption;
use crate::config::Side;
use crate::encoder::Encoder;
use crate::encoding::PoisonRule;
use crate::value::Lane;

/// The first release in which `nsz` frees only the signs of operands.
const NSZ_ON_OPERANDS: u32 = 23;

/// How an operation is carried out.
#[derive(Clone, Copy)]
pub(crate) struct Mode {
    pub flags: Flags,
    /// The direction of rounding, as `llvm.get.rounding` numbers them, unless it is to nearest even.
    pub rounding: Option<Term>,
    pub quieting: Quieting,
}

/// Whether a signalling NaN can pass through an operation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quieting {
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

impl<'a> Encoder<'a, '_> {
    /// The builder for terms about that format.
    pub(crate) fn floats(&self, format: FloatFormat) -> Floats<'a> {
        Floats { t: self.t, format }
    }

    /// A function of operands in `format`; for a conversion from an integer, that is the result's.
    pub(crate) fn float_function(
        &mut self,
        function: Function,
        mode: impl Into<Mode>,
        format: FloatFormat,
        args: &[Lane],
    ) -> Lane {
        let (t, mode, from) = (self.t, mode.into(), self.floats(format));
        let (flags, count) = (mode.flags, function.arity().0);
        let to = if let Function::Convert(to) = function { self.floats(to) } else { from };
        let floats: Vec<Term> = args[..count].iter().map(|lane| lane.bits).collect();
        let mut poison = t.any(args.iter().map(|lane| lane.poison));
        for &operand in &floats {
            poison = t.or(poison, self.excluded_by(flags, from, operand));
        }
        let mut operands: Vec<Term> = args.iter().map(|lane| lane.bits).collect();
        for (position, operand) in operands[..count].iter_mut().enumerate() {
            *operand = self.float_operand(function, flags, from, position, *operand);
        }
        let number = match function.is_bitwise() {
            true => self.set_sign(function, from, &operands),
            false => self.rounded_result(function, mode, [from, to], &floats, &operands),
        };
        poison = t.or(poison, self.excluded_by(flags, to, number));
        let mut bits = number;
        if flags.contains(Flags::NSZ) {
            let follows = function.zero_follows_operands(from, &operands);
            let allowed = self.frees_zero_result(to, number, follows);
            bits = self.either_zero(to, bits, allowed);
        }
        if !function.is_bitwise() && !flags.contains(Flags::NNAN) {
            bits = self.nan_result(function, mode.quieting, [from, to], &floats, bits);
        }
        let result = Lane::new(bits, poison);
        match mode.rounding {
            None => self.apply_algebra(Computed { function, flags, from, to, args, result }),
            Some(_) => result,
        }
    }

    /// `fcmp`.
    pub(crate) fn float_compare(
        &mut self,
        predicate: FloatPredicate,
        flags: Flags,
        format: FloatFormat,
        args: [Lane; 2],
    ) -> Lane {
        let (t, f) = (self.t, self.floats(format));
        let poison = args.map(|lane| t.or(lane.poison, self.excluded_by(flags, f, lane.bits)));
        let [a, b] = args.map(|lane| self.unsigned_zero_operand(f, lane.bits));
        self.note_comparison(flags, f, args);
        Lane::new(f.compare(predicate, a, b), t.any(poison))
    }

    /// `fptosi` or `fptoui`.
    pub(crate) fn float_to_int(&mut self, format: FloatFormat, lane: Lane, signed: bool, width: u32) -> Lane {
        let (t, f) = (self.t, self.floats(format));
        let number = self.unsigned_zero_operand(f, lane.bits);
        let too_large = t.not(f.fits_integer(number, signed, width));
        let poison =
            self.poison_when(too_large, PoisonRule::Operation("the number does not fit the integer type"));
        self.saturate_to_int(format, lane, signed, width).or_poison(t, poison)
    }

    /// `llvm.fptosi.sat` or `llvm.fptoui.sat`.
    pub(crate) fn saturate_to_int(
        &mut self,
        format: FloatFormat,
        lane: Lane,
        signed: bool,
        width: u32,
    ) -> Lane {
        let f = self.floats(format);
        let number = self.unsigned_zero_operand(f, lane.bits);
        Lane::new(f.core(FloatOp::ToInt { signed, width }, &[number]), lane.poison)
    }

    /// `lround` or `lrint`. The result is arbitrary if it does not fit.
    pub(crate) fn round_to_int(
        &mut self,
        format: FloatFormat,
        lane: Lane,
        rounding: Rounding,
        width: u32,
    ) -> Lane {
        let f = self.floats(format);
        let number = self.unsigned_zero_operand(f, lane.bits);
        let whole = f.core(FloatOp::RoundToIntegral(rounding), &[number]);
        let integer = f.core(FloatOp::ToInt { signed: true, width }, &[whole]);
        let bits = self.unspecified_unless(f.fits_integer(whole, true, width), integer, whole);
        Lane::new(bits, lane.poison)
    }

    /// The second result of `frexp`. It is arbitrary for an infinity or a NaN.
    pub(crate) fn binary_exponent(&mut self, format: FloatFormat, lane: Lane, width: u32) -> Lane {
        let (t, f) = (self.t, self.floats(format));
        let number = self.unsigned_zero_operand(f, lane.bits);
        let exponent = t.ite(f.is_zero(number), t.zero(width), t.sresize(f.normalise(number).1, width));
        Lane::new(self.unspecified_unless(f.is_finite(number), exponent, f.magnitude(number)), lane.poison)
    }

    /// The effect of `nnan`, `ninf` and `nsz` on a value that is only passed on.
    pub(super) fn pass_on(&mut self, flags: Flags, f: Floats<'_>, lane: Lane) -> Lane {
        let poison = self.t.or(lane.poison, self.excluded_by(flags, f, lane.bits));
        let bits =
            if flags.contains(Flags::NSZ) { self.either_zero(f, lane.bits, Term::TRUE) } else { lane.bits };
        Lane::new(bits, poison)
    }

    /// When `nnan` or `ninf` makes poison of an operand or a result.
    pub(super) fn excluded_by(&mut self, flags: Flags, f: Floats<'_>, bits: Term) -> Term {
        if !flags.intersects(Flags::NNAN | Flags::NINF) {
            return Term::FALSE;
        }
        let bare = self.unwrap_choices(f, bits).bare;
        let nan = self.poison_by_flag(flags, Flags::NNAN, || f.is_nan(bare));
        f.t.or(nan, self.poison_by_flag(flags, Flags::NINF, || f.is_infinite(bare)))
    }

    fn unspecified_unless(&mut self, is_specified: Term, value: Term, about: Term) -> Term {
        let t = self.t;
        if is_specified == Term::TRUE {
            return value;
        }
        let (about, zero) = (self.world.undefs.plain(t, about), t.zero(t.width(value)));
        t.ite(is_specified, value, self.commit("unspecified", &[about, zero], zero))
    }

    /// An operand of something that takes the two zeros for one, and all NaNs too.
    fn unsigned_zero_operand(&mut self, f: Floats<'_>, bits: Term) -> Term {
        let bare = self.unwrap_choices(f, bits).bare;
        self.arithmetic_operand(f, bare)
    }

    fn arithmetic_operand(&mut self, f: Floats<'_>, number: Term) -> Term {
        self.approximate_when(f.is_irregular(number), Approximation::NonCanonicalFp80);
        self.flush_input(f, number)
    }

    /// An operand as the function sees it.
    fn float_operand(
        &mut self,
        function: Function,
        flags: Flags,
        f: Floats<'_>,
        position: usize,
        bits: Term,
    ) -> Term {
        let (inside, any_zero) = (self.unwrap_choices(f, bits), flags.contains(Flags::NSZ));
        let operand = match (function.is_bitwise(), any_zero) {
            (true, _) => bits,
            (false, false) => self.arithmetic_operand(f, inside.number),
            (false, true) => self.arithmetic_operand(f, inside.bare),
        };
        match function {
            _ if !any_zero => operand,
            _ if function.shows_zero_sign(position) => self.either_zero(f, operand, Term::TRUE),
            // Of the two zeros, start from the one that changes nothing.
            Function::Add | Function::Sub if f.is_zero(operand) == Term::TRUE => {
                f.zero(f.t.bool(function == Function::Add || position == 0))
            }
            Function::Fma | Function::MulAdd if position == 2 && f.is_zero(operand) == Term::TRUE => {
                f.zero(Term::TRUE)
            }
            _ => operand,
        }
    }

    /// `fneg`, `fabs` or `copysign`.
    fn set_sign(&mut self, function: Function, f: Floats<'_>, operands: &[Term]) -> Term {
        let inside = self.unwrap_choices(f, operands[0]);
        let [bits, number, bare] = [operands[0], inside.number, inside.bare]
            .map(|first| self.ieee_result(function, f, &[&[first], &operands[1..]].concat(), Term::FALSE));
        let number = if function == Function::Neg { number } else { bare };
        self.wrapped(f, bits, Unwrapped { number, bare })
    }

    /// The result of arithmetic, before the choice of a zero or a NaN.
    fn rounded_result(
        &mut self,
        function: Function,
        mode: Mode,
        [from, to]: [Floats<'_>; 2],
        floats: &[Term],
        operands: &[Term],
    ) -> Term {
        let t = self.t;
        let may_signal = !mode.flags.contains(Flags::NNAN)
            && matches!(function, Function::Min(_) | Function::Max(_) | Function::Elementary(_));
        let signalling = t.any(floats.iter().filter(|_| may_signal).map(|&bits| from.is_signalling(bits)));
        let nearest = self.ieee_result(function, from, operands, signalling);
        let mut number = self.unwrap_choices(to, nearest).number;
        if let Some(direction) = mode.rounding {
            number = self.directed(function, direction, [from, to], operands, number);
        }
        self.flush_output(to, number)
    }

    /// Under `nsz`, when a zero result may be either. `follows` says when the operands' zeros decide it.
    fn frees_zero_result(&mut self, f: Floats<'_>, number: Term, follows: Term) -> Term {
        let differs = f.t.and(f.is_zero(number), f.t.not(follows));
        if self.config.llvm_version < NSZ_ON_OPERANDS {
            if self.side == Side::Target {
                self.release_rule_when(differs, "before LLVM 23, nsz lets any zero result have either sign");
            }
            return Term::TRUE;
        }
        if self.side == Side::Source {
            self.release_rule_when(differs, "since LLVM 23, nsz frees only the signs of zero operands");
        }
        follows
    }

    fn nan_result(
        &mut self,
        function: Function,
        quieting: Quieting,
        [from, to]: [Floats<'_>; 2],
        floats: &[Term],
        number: Term,
    ) -> Term {
        let bare = self.unwrap_choices(to, number).bare;
        let is_removable = quieting == Quieting::UnlessRemoved
            && self.side == Side::Source
            && self.t.as_const(bare).is_none()
            && floats
                .iter()
                .any(|&bits| from.magnitude(self.unwrap_choices(from, bits).bare) == to.magnitude(bare));
        if is_removable {
            self.world.assume(Assumption::NanNotQuieted);
        }
        let quiet = function == Function::Canonicalize || (quieting != Quieting::Optional && !is_removable);
        self.any_nan(to, number, from, floats, quiet)
    }
}

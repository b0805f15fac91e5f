//! Whether two formulas that agree for positive numbers also have the same domain.
//!
//! `sqrt(x * y)` has a value where `sqrt(x) * sqrt(y)` has none. The sign of a product is the sum, modulo 2, of
//! those of its factors, so what the operands of one formula's roots imply for the other's is linear algebra.

use super::form::Sign;

/// An operation that has no real value if an operand is negative.
pub struct Restriction {
    pub kind: Kind,
    pub operand: Sign,
    /// Whether it has `nnan`, and so gives poison there.
    pub excludes_nan: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// `sqrt`, or a constant power that is no integer.
    Root,
    Logarithm,
    /// A power with an unknown exponent, which has a value if that is an integer.
    Power,
    /// `powi` with an unknown exponent. It always has a value, but LLVM takes its base to be positive too.
    IntegerPower,
}

/// How the domain of a rewritten formula compares with the source's, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Domain {
    /// It is the same, or it is larger where the source gives poison.
    Kept,
    /// It is if the bases of powers and the operands of logarithms are positive, as LLVM takes them to be.
    KeptIfPositive,
    Changed,
}

/// Compares the domains. `excludes_nan` says whether the source's result has `nnan`.
pub fn compare(source: &[Restriction], target: &[Restriction], excludes_nan: bool) -> Domain {
    let powers =
        |of: &[Restriction]| of.iter().filter(|it| it.kind == Kind::Power && !it.operand.is_empty()).count();
    let signs = |of: &[Restriction], with_powers: bool| {
        Span::of(
            of.iter()
                .filter(|it| with_powers || matches!(it.kind, Kind::Root | Kind::Logarithm))
                .map(|it| it.operand.clone()),
        )
    };
    let (sure, usual, kept) = (signs(source, false), signs(source, true), signs(target, false));
    let narrowed = target.iter().map(|it| match it.kind {
        Kind::IntegerPower => Domain::Kept,
        _ if sure.contains(&it.operand) => Domain::Kept,
        _ if !usual.contains(&it.operand) => Domain::Changed,
        Kind::Power if powers(target) <= powers(source) => Domain::Kept,
        Kind::Power => Domain::Changed,
        Kind::Root | Kind::Logarithm => Domain::KeptIfPositive,
    });
    let widened = source.iter().map(|it| match it.kind {
        _ if excludes_nan || it.excludes_nan || kept.contains(&it.operand) => Domain::Kept,
        Kind::Power | Kind::IntegerPower => Domain::Kept,
        Kind::Logarithm => Domain::KeptIfPositive,
        Kind::Root => Domain::Changed,
    });
    narrowed.chain(widened).max().unwrap_or(Domain::Kept)
}

/// The products of some signs, as a basis in which no sign has the first factor of an earlier one.
#[derive(Default)]
struct Span(Vec<Sign>);

impl Span {
    fn of(signs: impl Iterator<Item = Sign>) -> Self {
        let mut span = Self::default();
        for sign in signs {
            let rest = span.reduce(sign);
            span.0.extend((!rest.is_empty()).then_some(rest));
        }
        span
    }

    fn contains(&self, sign: &Sign) -> bool {
        self.reduce(sign.clone()).is_empty()
    }

    fn reduce(&self, sign: Sign) -> Sign {
        self.0.iter().fold(sign, |rest, known| {
            if known.first().is_some_and(|pivot| rest.contains(pivot)) { &rest ^ known } else { rest }
        })
    }
}

//! Values as terms: a flat list of lanes, each with bits and a poison flag.

use refines_term::{Term, Terms};
use smallvec::SmallVec;

use super::provenance::Provenance;

/// The scalars of a value in order, however deeply its type nests them.
pub type Value = SmallVec<[Lane; 1]>;

/// One scalar. Where it is undef, its terms mention picks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lane {
    /// For a pointer, its address.
    pub bits: Term,
    pub poison: Term,
    /// Present for pointers, and for bytes of memory, which may be part of one.
    pub provenance: Option<Provenance>,
}

impl Lane {
    /// A lane that is no pointer.
    pub fn new(bits: Term, poison: Term) -> Self {
        Self { bits, poison, provenance: None }
    }

    /// A lane that is neither a pointer nor poison.
    pub fn defined(bits: Term) -> Self {
        Self::new(bits, Term::FALSE)
    }

    /// A pointer that is not poison.
    pub fn pointer(address: Term, provenance: Provenance) -> Self {
        Self { bits: address, poison: Term::FALSE, provenance: Some(provenance) }
    }

    /// The same lane, poison also when `condition` holds.
    pub fn or_poison(self, t: &Terms, condition: Term) -> Self {
        Self { poison: t.or(self.poison, condition), ..self }
    }

    /// `a` when `condition` holds, otherwise `b`.
    pub fn ite(t: &Terms, condition: Term, a: Self, b: Self) -> Self {
        if a == b {
            return a;
        }
        // The bits of poison mean nothing, and leaving them out keeps the other arm recognisable.
        let (shown_a, shown_b) = match (a.poison, b.poison) {
            (Term::TRUE, _) => (b, b),
            (_, Term::TRUE) => (a, a),
            _ => (a, b),
        };
        Self {
            bits: t.ite(condition, shown_a.bits, shown_b.bits),
            poison: t.ite(condition, a.poison, b.poison),
            provenance: Provenance::ite_if_any(t, condition, shown_a.provenance, shown_b.provenance),
        }
    }

    /// Every term of the lane.
    pub fn terms(self) -> impl Iterator<Item = Term> {
        [self.bits, self.poison]
            .into_iter()
            .chain(self.provenance.into_iter().flat_map(|p| [p.object, p.argument]))
    }

    /// The lane with `change` applied to each of its terms.
    pub fn map(self, mut change: impl FnMut(Term) -> Term) -> Self {
        Self {
            bits: change(self.bits),
            poison: change(self.poison),
            provenance: self.provenance.map(|p| Provenance {
                object: change(p.object),
                argument: change(p.argument),
                ..p
            }),
        }
    }

    /// Whether the two lanes have other bits or another provenance. Poison is left aside.
    pub fn differs(self, t: &Terms, other: Self) -> Term {
        let objects = self.provenance.zip(other.provenance).map(|(a, b)| t.ne(a.object, b.object));
        t.or(t.ne(self.bits, other.bits), objects.unwrap_or(Term::FALSE))
    }
}

/// `a` when `condition` holds, otherwise `b`, lane by lane.
pub fn ite(t: &Terms, condition: Term, a: &[Lane], b: &[Lane]) -> Value {
    a.iter().zip(b).map(|(&a, &b)| Lane::ite(t, condition, a, b)).collect()
}

/// The value whose only lane is `lane`.
pub fn scalar(lane: Lane) -> Value {
    SmallVec::from_buf([lane])
}

//! What must hold between the two sides, and when one lane refines another.

use refines_ir::Type;
use refines_semantics::execute::Ending;
use refines_semantics::model::{Approximation, Assumption};
use refines_semantics::value::{Lane, Location, Provenance};
use refines_term::{Term, Terms};

use crate::plan::Link;

/// Whenever `when` holds, each target lane must refine the source lane beside it. If there are no
/// lanes, `when` must never hold.
#[derive(Clone, Debug)]
pub struct Obligation {
    pub kind: Mismatch,
    /// Mentions no source pick.
    pub when: Term,
    /// Pairs of a source lane and a target lane.
    pub lanes: Vec<(Lane, Lane)>,
    /// When a convention applies: for a byte of memory, whether the source has left it as it was; for a
    /// switch on undef, whether it takes the same case all the same.
    pub excuse: Term,
    pub source_step: Option<usize>,
    pub target_step: Option<usize>,
    /// Why a failure would show nothing, if the obligation asks for more than refinement does.
    pub doubt: Option<Approximation>,
    /// When no other pairing of the two sides' locals would make the lanes name one object.
    pub is_pairing_forced: Term,
}

/// What it means for an obligation to fail.
#[derive(Clone, Debug)]
pub enum Mismatch {
    /// The target has the UB with that index.
    Undefined(usize),
    /// The values returned, or thrown, differ.
    Result(Type),
    /// The operand at that position of a call or another event differs.
    Argument(usize, Type),
    /// A byte of memory differs, at an event or at the end.
    Memory(Location),
    /// The object with that number is alive on one side only.
    Liveness(Term),
    /// The source has an event that the target does not have at that point.
    MissingEvent,
    /// The target makes a call that writes nothing, and the source does not.
    ExtraCall,
    /// The target states something that the source gives no right to. The clause says what.
    Claim(String),
    /// The target is wrong about a reference count. The clause says what it does.
    Count(&'static str),
    /// The source ends in that way, and the target does not do so after the same events.
    Ending(Ending),
    /// A relation between the states at a loop does not hold.
    Induction(Link),
}

/// An assumption that excuses one kind of failure of an obligation, and is taken only where one is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    NullPointer,
    RebuiltPointer,
    RewrittenByte,
    SettledSwitch,
}

impl Convention {
    /// Every convention.
    pub const ALL: [Self; 4] =
        [Self::NullPointer, Self::RebuiltPointer, Self::RewrittenByte, Self::SettledSwitch];

    /// What a proof that uses it lists.
    pub fn assumption(self) -> Assumption {
        match self {
            Self::NullPointer => Assumption::NullPointer,
            Self::RebuiltPointer => Assumption::RebuiltPointer,
            Self::RewrittenByte => Assumption::RewrittenByte,
            Self::SettledSwitch => Assumption::SettledSwitch,
        }
    }
}

impl Obligation {
    /// The obligation that `when` never holds.
    pub fn never(kind: Mismatch, when: Term) -> Self {
        Self {
            kind,
            when,
            lanes: Vec::new(),
            excuse: Term::FALSE,
            source_step: None,
            target_step: None,
            doubt: None,
            is_pairing_forced: Term::FALSE,
        }
    }

    /// When a failure may only mean that the two sides' locals were paired wrongly.
    pub fn mispaired(&self, t: &Terms) -> Term {
        let objects =
            self.lanes.iter().filter_map(|(source, target)| source.provenance.zip(target.provenance));
        let differ = t.any(objects.map(|(a, b)| {
            t.all([a.is_local(t), t.or(b.is_local(t), b.is_wildcard(t)), t.ne(a.object, b.object)])
        }));
        t.and(differ, t.not(self.is_pairing_forced))
    }

    /// Whether `target` is at least as defined as `source`, for one choice of the picks of each.
    pub fn refines(&self, t: &Terms, conventions: &[Convention], source: Lane, target: Lane) -> Term {
        if source == target {
            return Term::TRUE;
        }
        let provenance = source.provenance.map_or(Term::TRUE, |of_source| {
            let of_target = target.provenance.unwrap_or_else(|| Provenance::none(t));
            // Null and the bytes of an integer have no provenance, so any other pointer is not that rewrite.
            let is_bare = t.is_zero(of_target.object);
            let excuses = conventions.iter().map(|convention| match convention {
                Convention::NullPointer => t.and(is_bare, t.is_zero(source.bits)),
                Convention::RewrittenByte => t.and(is_bare, self.excuse),
                Convention::SettledSwitch => Term::FALSE,
                Convention::RebuiltPointer => of_source.is_wildcard(t),
            });
            t.or(of_source.is_refined_by(t, of_target), t.any(excuses))
        });
        t.or(source.poison, t.all([t.not(target.poison), t.eq(source.bits, target.bits), provenance]))
    }

    /// Whether it fails when each pick of the source is the target's of the same name.
    pub fn fails(&self, t: &Terms, conventions: &[Convention]) -> Term {
        let refined = self.lanes.iter().map(|&(source, target)| self.refines(t, conventions, source, target));
        if !self.lanes.is_empty() {
            return t.and(self.when, t.not(t.all(refined)));
        }
        let is_excused = t.and(t.bool(conventions.contains(&Convention::SettledSwitch)), self.excuse);
        t.and(self.when, t.not(is_excused))
    }
}

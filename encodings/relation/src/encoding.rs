//! The result of encoding a pair: what each side does, and what must hold between them.

use refines_ir::Span;
use refines_semantics::model::{Approximated, Approximation, Assumption, Extent, Object, Run, World};
use refines_semantics::value::{Undefs, Value};
use refines_term::{Evaluator, Term, Terms};

use crate::obligation::Obligation;
use crate::plan::LoopPlan;
use crate::side::Side;
use crate::state::{Commitment, CountedObject, Induction, Pair};

/// Why a pair has no encoding.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// Valid IR whose meaning is not known.
    #[error("{what}")]
    Unsupported { what: String, side: Side, span: Span },
    /// The plan for the loops does not fit them.
    #[error("{0}")]
    Plan(&'static str),
    #[error("the encoding is too large")]
    TooLarge,
    #[error("timeout")]
    Timeout,
    #[error("out of memory")]
    Memory,
}

/// A pair as terms. The target refines the source if no obligation fails where the facts hold and
/// the source has no UB.
pub struct Encoding<'m> {
    /// The arguments, which both sides share.
    pub arguments: Vec<Value>,
    pub source: Run<'m>,
    pub target: Run<'m>,
    pub(crate) world: World<'m>,
    pub(crate) pair: Pair<'m>,
}

impl Encoding<'_> {
    /// What must hold, in the order in which the source comes to it; then the target's UB.
    pub fn obligations(&self) -> &[Obligation] {
        &self.pair.obligations
    }

    /// The relations that the cuts of loops take for granted, in the user's names.
    pub fn relations(&self) -> Vec<String> {
        let cuts = &self.pair.cuts;
        cuts.inductions.iter().flat_map(Induction::relations).chain(cuts.relations.iter().cloned()).collect()
    }

    /// What holds of every environment.
    pub fn facts(&self) -> &[Term] {
        &self.world.facts
    }

    /// Further facts, too many to list, that the evaluator's model breaks. These include that the
    /// source keeps the aliasing rules.
    pub fn broken_facts(&mut self, t: &Terms, evaluator: &mut Evaluator<'_>) -> Vec<Term> {
        let mut facts = self.world.aliasing.broken_rules(t, &self.source.accesses, evaluator);
        let errno = self.world.objects.errno;
        facts.extend(self.world.aliasing.broken_errno_rules(t, &self.source.accesses, errno, evaluator));
        facts.retain(|&fact| !evaluator.holds(fact));
        facts.extend(self.world.broken_facts(t, evaluator));
        if facts.is_empty() && self.pair.null_bases.iter().any(|&when| evaluator.holds(when)) {
            self.world.assume(Assumption::NullPointer);
            facts.extend(self.pair.null_bases.iter().map(|&when| t.not(when)));
        }
        facts.sort_unstable();
        facts.dedup();
        facts
    }

    /// Conditions that make a model easy to read, and spare it most of [`Self::broken_facts`].
    pub fn tidy_memory(&self, t: &Terms) -> Vec<Term> {
        self.world.tidy_memory(t)
    }

    /// For each choice of a NaN or of a zero's sign, when it matters.
    pub fn float_choices(&self) -> &[Term] {
        &self.world.floats.choices
    }

    /// Where the encoding allows more than the programs do.
    pub fn approximations(&self) -> &[Approximated] {
        &self.world.approximations
    }

    /// The approximations that may only refute. If there is one, the obligations prove nothing.
    pub fn refute_only(&self) -> &[Approximation] {
        &self.world.unchecked
    }

    /// What a proof rests on beyond LangRef's exact rules.
    pub fn assumptions(&self) -> &[Assumption] {
        &self.world.assumptions
    }

    /// The rules of the configured release that other releases do not share, each with the
    /// condition under which it comes into play.
    pub fn release_rules(&self) -> &[(Term, &'static str)] {
        &self.world.release_rules
    }

    /// The source's choices, if the configuration left them open.
    pub fn commitments(&self) -> &[Commitment] {
        &self.pair.commitments.open
    }

    /// The variables that say at which event a run is stopped, if any; none is if all are 0. The source
    /// commits before they are chosen.
    pub fn stops(&self) -> impl Iterator<Item = Term> {
        self.pair.commitments.stops.iter().copied().chain([self.pair.events.final_clock])
    }

    /// The conditions under which the source makes a choice that was replaced by its witness.
    pub fn guessed_commitments(&self) -> &[Term] {
        &self.pair.commitments.guessed
    }

    /// The sets from which picks pick.
    pub fn undefs(&self) -> &Undefs {
        &self.world.undefs
    }

    /// The objects that either function names or allocates.
    pub fn objects(&self) -> &[Object] {
        self.world.objects.known()
    }

    /// The side whose module an object's span lies in.
    pub fn side_of(&self, object: &Object) -> Side {
        if object.execution == 0 { Side::Target } else { Side::Source }
    }

    /// The extent of the object with that number, known or not.
    pub fn extent(&self, t: &Terms, number: Term) -> Extent {
        self.world.objects.extent(t, number)
    }

    /// The number of the object that holds `errno`.
    pub fn errno(&self) -> Term {
        self.world.objects.errno.object
    }

    /// The objects whose reference counts the two sides treat differently.
    pub fn counted_objects(&self) -> &[CountedObject] {
        &self.pair.counted
    }

    /// Whether the modules name an address space other than the default one.
    pub fn has_address_spaces(&self) -> bool {
        self.world.spaces.are_several
    }

    /// The address, as a [`Location`](Location) has it, of a pointer that is an argument, was
    /// loaded, or was returned by a call.
    pub fn address_of(&self, t: &Terms, bits: Term) -> Term {
        let known = self.world.spaces.origins.get(&bits).copied();
        known.unwrap_or_else(|| t.resize(bits, self.world.objects.address_width))
    }

    /// The plan to encode again with, if a loop changed more than this one took it to.
    pub fn revised_plan(&self) -> Option<&LoopPlan> {
        self.pair.cuts.is_stale.then_some(&self.pair.cuts.plan)
    }

    /// What each cut of a loop proposes and needs.
    pub fn inductions(&self) -> &[Induction] {
        &self.pair.cuts.inductions
    }

    /// Whether the result depends on the configured `vscale`.
    pub fn uses_vscale(&self) -> bool {
        self.world.uses_vscale
    }

    /// Whether a callee has a body that was not used.
    pub fn ignored_bodies(&self) -> bool {
        self.world.ignored_bodies
    }
}

/// Says which side has no encoding.
pub fn on(side: Side) -> impl Fn(refines_semantics::model::Error) -> Error {
    move |error| match error {
        refines_semantics::model::Error::Unsupported { what, span } => {
            Error::Unsupported { what, side, span }
        }
        refines_semantics::model::Error::Declined(why) => Error::Plan(why),
        refines_semantics::model::Error::TooLarge => Error::TooLarge,
        refines_semantics::model::Error::Timeout => Error::Timeout,
    }
}

//! The result of encoding a pair: what each side does, and what must hold between them.

use refines_ir::{BlockId, Flags, Function, Instruction, Span};
use refines_term::{Evaluator, Term, Terms};

use crate::approximation::Approximation;
use crate::arc::CountedObject;
use crate::assumption::Assumption;
use crate::config::Side;
use crate::control::{Induction, LoopPlan};
use crate::memory::{Location, Object};
use crate::obligation::Obligation;
use crate::trace::{Effect, Extent};
use crate::undef::Undefs;
use crate::value::Value;
use crate::world::World;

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

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// A pair as terms. The target refines the source if no obligation fails where the facts hold and
/// the source has no UB.
pub struct Encoding<'m> {
    /// The arguments, which both sides share.
    pub arguments: Vec<Value>,
    pub source: Run<'m>,
    pub target: Run<'m>,
    pub(crate) world: World<'m>,
}

/// What one side does.
#[derive(Default)]
pub struct Run<'m> {
    /// Every instruction that may be executed, in an order that each execution follows.
    pub steps: Vec<Step<'m>>,
    pub undefined: Vec<Undefined>,
    pub poisons: Vec<PoisonCause>,
    pub effects: Vec<Effect>,
    /// The conditions under which the run goes past the bound on a loop.
    pub cut_offs: Vec<Term>,
    /// For each loop, its header's label and a condition under which it is entered.
    pub loops_entered: Vec<(Span, Term)>,
    /// When the function returns, and what.
    pub returns: Option<(Term, Value)>,
}

/// One execution of an instruction.
pub struct Step<'m> {
    pub function: &'m Function,
    pub block: BlockId,
    pub instruction: &'m Instruction,
    /// Whether it is executed.
    pub active: Term,
    /// The iteration of the innermost loop around it, counting from 1, or 0 outside loops.
    pub iteration: u32,
    /// The values of [`Instruction::operands`], each with its own picks. Empty for a phi.
    pub operands: Vec<Value>,
    pub result: Value,
}

/// A way in which a run has undefined behaviour. Some choice of its picks must make `when` hold.
#[derive(Clone, Debug)]
pub struct Undefined {
    pub when: Term,
    /// A clause such as "the divisor is zero".
    pub why: &'static str,
    /// The instruction or attribute at fault.
    pub span: Span,
    pub step: Option<usize>,
    /// The bytes concerned, and how many they are.
    pub access: Option<(Location, Term)>,
}

/// A way in which an instruction makes poison from operands that are not.
#[derive(Clone, Debug)]
pub struct PoisonCause {
    pub when: Term,
    pub rule: PoisonRule,
    pub step: Option<usize>,
}

/// What makes a value poison.
#[derive(Clone, Copy, Debug)]
pub enum PoisonRule {
    /// One flag of the instruction.
    Flag(Flags),
    /// The attribute or metadata written there.
    Annotation(Span),
    /// The operation itself, with a clause such as "the shift amount is too large".
    Operation(&'static str),
}

/// A place where the encoding allows more than the program does. It may prove, but a
/// counterexample in which `when` holds shows nothing.
#[derive(Clone, Debug)]
pub struct Approximated {
    pub when: Term,
    pub reason: Approximation,
}

/// A choice that the source makes, left open.
#[derive(Clone, Copy, Debug)]
pub struct Commitment {
    pub variable: Term,
    /// The obvious witness.
    pub guess: Term,
    /// Whether every value is a legal choice. If not, only the guess may be used in a proof.
    pub is_free: bool,
}

impl Encoding<'_> {
    /// What must hold, in the order in which the source comes to it; then the target's UB.
    pub fn obligations(&self) -> &[Obligation] {
        &self.world.obligations
    }

    /// What holds of every environment.
    pub fn facts(&self) -> &[Term] {
        &self.world.facts
    }

    /// Further facts, too many to list, that the evaluator's model breaks. These include that the
    /// source keeps the aliasing rules.
    pub fn broken_facts(&mut self, t: &Terms, evaluator: &mut Evaluator<'_>) -> Vec<Term> {
        self.world.broken_facts(t, evaluator)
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
        &self.world.commitments.open
    }

    /// The variables that say at which event a run is stopped, if any; none is if all are 0. The source
    /// commits before they are chosen.
    pub fn stops(&self) -> impl Iterator<Item = Term> {
        self.world.commitments.stops.iter().copied().chain([self.world.events.final_clock])
    }

    /// The conditions under which the source makes a choice that was replaced by its witness.
    pub fn guessed_commitments(&self) -> &[Term] {
        &self.world.commitments.guessed
    }

    /// The sets from which picks pick.
    pub fn undefs(&self) -> &Undefs {
        &self.world.undefs
    }

    /// The objects that either function names or allocates.
    pub fn objects(&self) -> &[Object] {
        self.world.objects.known()
    }

    /// The extent of the object with that number, known or not.
    pub fn extent(&self, t: &Terms, number: Term) -> Extent {
        self.world.objects.extent(t, number)
    }

    /// The objects whose reference counts the two sides treat differently.
    pub fn counted_objects(&self) -> &[CountedObject] {
        &self.world.counted
    }

    /// Whether the modules name an address space other than the default one.
    pub fn has_address_spaces(&self) -> bool {
        self.world.spaces.are_several
    }

    /// The address, as a [`Location`](crate::Location) has it, of a pointer that is an argument, was
    /// loaded, or was returned by a call.
    pub fn address_of(&self, t: &Terms, bits: Term) -> Term {
        let known = self.world.spaces.origins.get(&bits).copied();
        known.unwrap_or_else(|| t.resize(bits, self.world.objects.address_width))
    }

    /// The plan to encode again with, if a loop changed more than this one took it to.
    pub fn revised_plan(&self) -> Option<&LoopPlan> {
        self.world.cuts.is_stale.then_some(&self.world.cuts.plan)
    }

    /// What each cut of a loop proposes and needs.
    pub fn inductions(&self) -> &[Induction] {
        &self.world.cuts.inductions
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

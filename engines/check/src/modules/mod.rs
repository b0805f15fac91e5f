//! The strategies that decide whether one module refines another: whether no outside program can tell them apart.
//!
//! Everything is said in IR and decided by [`functions`](crate::functions).
//!
//! - `state` rewrites the source towards the target, where all the uses of something internal are known: `names`,
//!   `variables`, `pointees`, `signatures`, `promotion`, `recursion` and `constructors`.
//! - `symbols` compares what is left of the globals, apart from code, and `linking` what the linker is told.
//! - `contracts` guesses what callers and callees assume of each other, and `expand` which calls to `inline`.
//! - `goals` proves the pairs and the contracts, and combines the proofs.
//! - `refute` seeks a counterexample from a visible entry, with a `driver` where it takes several calls. `runs` does
//!   so in the interpreter.

mod build;
mod constructors;
mod contracts;
mod driver;
mod expand;
mod failure;
mod goals;
mod inline;
mod linking;
mod names;
mod pointees;
mod pointers;
mod preconditions;
mod program;
mod promises;
mod promotion;
mod recursion;
mod refute;
mod runs;
mod scopes;
mod signatures;
mod state;
mod symbols;
mod variables;

use refines_ir::{Function, GlobalId, Module, Op};
use refines_solve::meter::clock;

use self::failure::Failure;
use self::goals::{Attempts, Goal, Prover};
use self::program::{body_of, is_discardable};
use self::runs::{Effort, Runs};
pub use self::state::Origin;
use self::state::State;
use crate::discharge::Proof;
use crate::outcome::{Checked, Outcome, Stats};
use crate::reason::{Difference, Gap, Reason};
use crate::settings::Settings;

/// The part of its time that goes into the proof of a function which takes part in a run that differs.
const SUSPECT_SHARE: f64 = 0.25;

/// The part of the time left that goes into the search for a fault, where the proof has only been too slow.
const SHARE_AFTER_TIMEOUT: f64 = 0.3;

/// Two modules, and what has been proved of them so far. The target refines the source if each function that both
/// define is proved or [`is_left_dead`](Self::is_left_dead), and so is [the rest](Self::check_rest).
pub struct Comparison {
    state: State,
    attempts: Attempts,
    runs: Runs,
    differences: Vec<(Option<GlobalId>, Difference)>,
}

/// An outcome, with what only a module has.
pub struct Finding<'m> {
    pub checked: Checked<'m>,
    /// The calls of an outside program that lead to the counterexample, unless it is one call of the function itself.
    pub calls: Vec<String>,
    /// The fault, if it is in a symbol and takes no run to see.
    pub difference: Option<Difference>,
}

/// Whether a target has fewer recursive calls, which a pass can bring about by what it knows of them.
pub fn has_lost_recursion(source: &Function, target: &Function) -> bool {
    recursion::self_calls(target) < recursion::self_calls(source)
}

impl Comparison {
    pub fn new(source: &Module, target: &Module, origin: Origin) -> Self {
        let state = State::new(source, target, origin);
        let differences = symbols::differences(&state.programs, origin == Origin::File);
        Self { runs: Runs::new(&state.faithful), state, attempts: Attempts::default(), differences }
    }

    /// Whether the target has emptied a function that nothing can call any more.
    pub fn is_left_dead(&self, function: GlobalId) -> bool {
        let target = &self.state.programs.target;
        self.state.programs.pair(function).is_some_and(|(_, after)| {
            let is_empty = body_of(after).instructions().all(|it| matches!(it.op, Op::Unreachable));
            let is_unused = target.referrers(after.id).iter().all(|it| !self.state.live[1].contains(it));
            is_empty && is_unused && is_discardable(target.global(after.id))
        })
    }

    /// Whether the plain check of the pair says all that there is to say: anyone may call the function, and it leads
    /// to no other code or state of the module.
    pub fn is_self_contained(&self, function: GlobalId) -> bool {
        let (state, programs) = (&self.state, &self.state.programs);
        let Some((before, after)) = programs.pair(function) else { return false };
        let reached = refute::reached(programs, &[function]);
        let is_plain = |side: &program::Program, ids: &program::Globals, own: GlobalId| {
            ids.iter().all(|&id| {
                !side.edited.contains(&id) && !side.is_state(id) && (id == own || side.defined(id).is_none())
            }) && !side.referrers(own).contains(&own)
        };
        refute::is_entry(state, function)
            && !state.is_untouched(function)
            && !promises::adds_any(before, after)
            && before.calling_convention == after.calling_convention
            && is_plain(&programs.source, &reached[0], before.id)
            && is_plain(&programs.target, &reached[1], after.id)
            && state.redeclared(function).is_none()
    }

    /// Checks a function of the source against its partner, and gives the finding to `report`.
    pub fn check<R>(
        &self,
        function: GlobalId,
        settings: &Settings,
        mut report: impl FnMut(Finding<'_>) -> R,
    ) -> R {
        let prover = self.prover(settings);
        let attempt = match self.run_early(prover, function) {
            None => self.prove(prover, function),
            Some(ran)
                if self.differences.is_empty()
                    && ran.iter().all(|&it| it == function || self.is_above_suspicion(it)) =>
            {
                Err(Failure::Refuted)
            }
            Some(_) => self.prove(prover.share(SUSPECT_SHARE), function),
        };
        let failure = match attempt {
            Ok(proof) => return report(Finding::of(Outcome::Proved(proof))),
            Err(failure) => failure,
        };
        let prover = if failure.timed_out() { prover.share(SHARE_AFTER_TIMEOUT) } else { prover };
        self.refute(prover, function, &mut report)
            .unwrap_or_else(|| report(Finding::of(failure.into_outcome())))
    }

    /// The functions that take part in a short run on which the modules differ, if `function` does. It is a run of
    /// `main`, or of the function itself if it has a loop, since that makes a failed proof costly.
    fn run_early(&self, prover: Prover<'_>, function: GlobalId) -> Option<&[GlobalId]> {
        let programs = &self.state.faithful;
        let (_, after) = programs.pair(function).filter(|_| !self.state.is_untouched(function))?;
        let main = programs.source.module.find_global("main").map(|it| (it, Effort::Brief));
        let own = (recursion::back_edges(after) > 0).then_some((function, Effort::Glance));
        main.into_iter()
            .chain(own)
            .find_map(|(entry, effort)| self.runs.suspects(prover, entry, function, effort))
    }

    /// Whether a function has no record in which a fault could be reported.
    fn is_above_suspicion(&self, function: GlobalId) -> bool {
        self.state.programs.pair(function).is_none() || self.state.is_untouched(function)
    }

    /// Gives `report` a counterexample that leads to the source's global `subject`. The solver's tells more than the
    /// interpreter's, but is within reach only for small functions.
    fn refute<R>(
        &self,
        prover: Prover<'_>,
        subject: GlobalId,
        report: &mut impl FnMut(Finding<'_>) -> R,
    ) -> Option<R> {
        let programs = &self.state.faithful;
        let leading = refute::leading_to(&self.state, subject);
        let mut entries = self.runs.entries(programs);
        entries.retain(|it| leading.contains(it));
        entries.sort_by_key(|&id| id != subject);
        let run = |prover, effort| {
            let mut entries = entries.iter().take(refute::MAX_ENTRIES);
            entries.find_map(|&entry| self.runs.counterexample(prover, entry, subject, effort))
        };
        let mut tell = |checked: Checked<'_>, calls| report(Finding { checked, calls, difference: None });
        let is_small = entries.iter().all(|&id| refute::is_small(programs, id));
        let brief = if is_small { None } else { run(prover, Effort::Brief) };
        if brief.is_none()
            && let Some(found) = refute::refute(prover.share(0.8), subject, &mut tell)
        {
            return Some(found);
        }
        brief.or_else(|| run(prover, Effort::Full)).map(|(checked, calls)| tell(checked, calls))
    }

    /// Whether anything has to be checked beyond the functions whose text has changed.
    pub fn has_rest(&self) -> bool {
        !self.differences.is_empty() || self.state.start.is_some() || !self.touched().is_empty()
    }

    /// Checks the symbols, the initialisers and the constructors. After a pass, it also checks the functions that
    /// are written as they were but may mean something else.
    pub fn check_rest<R>(&self, settings: &Settings, mut report: impl FnMut(Finding<'_>) -> R) -> R {
        if let Some((_, fault)) = self.differences.iter().find(|(_, it)| it.is_fault) {
            return report(Finding {
                difference: Some(fault.clone()),
                ..Finding::of(Outcome::Incorrect(None))
            });
        }
        let prover = self.prover(settings);
        let mut open: Vec<(Option<GlobalId>, Failure)> =
            self.differences.iter().map(|(id, it)| (*id, Failure::gap(Gap::Symbol(it.clone())))).collect();
        let start = self.state.start.as_ref().map(|_| (None, prover.prove(Goal::StartsAlike)));
        let mut proof = Proof::of_same_code();
        for (subject, attempt) in
            start.into_iter().chain(self.touched().into_iter().map(|id| (Some(id), self.prove(prover, id))))
        {
            match attempt {
                Ok(more) => proof = proof.given(more),
                Err(failure) if failure.timed_out() => open.push((subject, failure)),
                Err(_) => {
                    let name =
                        subject.map_or("llvm.global_ctors", |id| &self.state.programs.source.global(id).name);
                    open.push((subject, Failure::Unknown(Reason::Module(Gap::Unproved(name.to_owned())))));
                }
            }
        }
        for subject in open.iter().filter_map(|it| it.0).take_while(|_| !prover.is_out_of_time()) {
            if let Some(found) = self.refute(prover, subject, &mut report) {
                return found;
            }
        }
        report(Finding::of(
            open.into_iter().next().map_or(Outcome::Proved(proof), |(_, failure)| failure.into_outcome()),
        ))
    }

    fn prover<'a>(&'a self, settings: &'a Settings) -> Prover<'a> {
        Prover {
            state: &self.state,
            attempts: &self.attempts,
            settings,
            deadline: clock::now() + settings.timeout,
        }
    }

    fn prove(&self, prover: Prover<'_>, function: GlobalId) -> Result<Proof, Failure> {
        let state = &self.state;
        if state.is_untouched(function) {
            return Ok(Proof::of_same_code());
        }
        match (prover.share(0.9).prove_function(function), state.redeclared(function)) {
            (Ok(proof), _) => Ok(proof.noting(self.notes_on(function))),
            (Err(Failure::Refuted), Some(id)) => {
                Err(Failure::gap(Gap::Redeclared(state.programs.source.global(id).name.clone())))
            }
            (Err(failure), _) => Err(failure),
        }
    }

    /// How the source was rewritten, as far as it concerns a function and what it names.
    fn notes_on(&self, function: GlobalId) -> Vec<String> {
        let source = &self.state.faithful.source;
        let names: Vec<String> = source
            .references(function)
            .iter()
            .chain([&function])
            .map(|&id| format!("@{}", source.global(id).name))
            .collect();
        self.state
            .notes
            .iter()
            .filter(|note| note.split(' ').any(|word| names.iter().any(|it| it == word)))
            .cloned()
            .collect()
    }

    /// The live functions that need a proof and have no record: those that were renamed, and those that a pass has
    /// left as they were written.
    fn touched(&self) -> Vec<GlobalId> {
        let (state, programs) = (&self.state, &self.state.programs);
        let is_touched = |&id: &GlobalId| {
            (state.origin == Origin::Pass && !state.changed.contains(&id) || state.guessed.contains(&id))
                && programs.pair(id).is_some_and(|(_, after)| state.live[1].contains(&after.id))
                && !state.is_untouched(id)
        };
        programs.source.ids().into_iter().filter(is_touched).collect()
    }
}

impl<'m> Finding<'m> {
    fn of(outcome: Outcome<'m>) -> Self {
        let stats = Stats { settled_by: "modules", ..Stats::default() };
        Self { checked: Checked { outcome, stats }, calls: Vec::new(), difference: None }
    }
}

//! The statements that make up a proof about two modules, and the one place where their proofs are combined.
//!
//! The proof of a goal may assume others, itself included. It counts only when every goal that it leads to has a proof.
//! That is sound by induction on the steps of a run, since only what a finite run can break is assumed in a cycle.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use refines_ir::{Call, Function, GlobalId, Keyword, Linkage, Module};
use refines_relation::Definition;
use refines_solve::Stop;
use refines_solve::meter::clock;
use rustc_hash::{FxHashMap, FxHashSet};

use super::contracts::{drop_implied_progress, drop_mustprogress, use_known_arguments};
use super::expand::{Expanded, Expansion};
use super::failure::Failure;
use super::inline::without_promises;
use super::preconditions::are_plainly_met;
use super::program::{Globals, Program, calls_in, closure, sorted};
use super::promises::{adds_any, adds_progress, changes_what_inlining_drops};
use super::state::State;
use crate::discharge::Proof;
use crate::functions::{self, Callees};
use crate::reason::{Gap, Reason};
use crate::settings::Settings;
use crate::trace::trace;

/// How many levels of callers are tried for a function that is right only for the calls that it gets.
const MAX_CALLER_LEVELS: usize = 3;

/// The ways to check a pair, in the order in which they are tried. `None` is the plain check, which may run bodies.
const PLAN: [Option<Expansion>; 6] = [
    Some(Expansion::Surplus),
    Some(Expansion::Nothing),
    None,
    Some(Expansion::Changed),
    Some(Expansion::Uneven),
    Some(Expansion::Recursive),
];

/// A statement about the modules. Functions are given by their ids in the source, unless a side is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Goal {
    /// The partner refines the function, for all inputs that meet its preconditions.
    Refines(GlobalId),
    /// The same for all inputs, without any contract.
    RefinesAlone(GlobalId),
    /// Every call of the function meets its preconditions.
    IsCalledAsAgreed(GlobalId),
    /// The function's calls meet the preconditions of their callees.
    MeetsPreconditions(GlobalId),
    /// A target function keeps the promises that inlining it loses.
    KeepsPromises(GlobalId),
    /// The initialisers of the target are what the constructors that it lacks leave behind.
    StartsAlike,
}

/// A proof that holds if other goals do.
#[derive(Clone)]
struct Claim {
    proof: Proof,
    needs: Vec<Goal>,
}

type Attempt = Result<Claim, Failure>;

/// The attempts that have been made, which the checks of all functions share.
#[derive(Default)]
pub(super) struct Attempts(Mutex<FxHashMap<Goal, Arc<Mutex<Option<Attempt>>>>>);

/// One check's work on goals.
#[derive(Clone, Copy)]
pub(super) struct Prover<'a> {
    pub state: &'a State,
    pub attempts: &'a Attempts,
    pub settings: &'a Settings,
    pub deadline: Instant,
}

impl Prover<'_> {
    /// The prover that has a part of the time that is left.
    pub fn share(self, part: f64) -> Self {
        Self {
            deadline: clock::now() + self.settings.resources.time_left(self.deadline).mul_f64(part),
            ..self
        }
    }

    pub fn is_out_of_time(self) -> bool {
        self.settings.resources.time_left(self.deadline).is_zero()
    }

    /// Proves that no outside program can tell a function from its partner, as long as it cannot tell the others.
    pub fn prove_function(self, id: GlobalId) -> Result<Proof, Failure> {
        let may_be_covered = self.state.may_be_inlined_away(id);
        let own = if may_be_covered { self.share(0.7) } else { self };
        own.prove_for_all_inputs(id)
            .or_else(|failure| may_be_covered.then(|| self.prove_in_callers(id)).flatten().ok_or(failure))
    }

    /// The same for all inputs that meet its preconditions.
    fn prove_for_all_inputs(self, id: GlobalId) -> Result<Proof, Failure> {
        self.prove(Goal::Refines(id)).or_else(|failure| match failure {
            // The attempt may have succeeded with a contract that is false.
            Failure::Unknown(Reason::Module(Gap::Unproved(_))) => {
                self.prove(Goal::RefinesAlone(id)).or(Err(failure))
            }
            _ => Err(failure),
        })
    }

    pub fn prove(self, goal: Goal) -> Result<Proof, Failure> {
        self.settle(self.attempt(goal)?)
    }

    /// The proof of a claim, if all that it leads to is proved.
    fn settle(self, Claim { mut proof, needs: mut waiting }: Claim) -> Result<Proof, Failure> {
        let mut seen = FxHashSet::default();
        waiting.extend(self.state.start.as_ref().map(|_| Goal::StartsAlike));
        while let Some(goal) = waiting.pop() {
            if !seen.insert(goal) {
                continue;
            }
            let claim = self
                .attempt(goal)
                .map_err(|failure| if failure.timed_out() { failure } else { self.unproved(goal) })?;
            proof = proof.given(claim.proof);
            waiting.extend(claim.needs);
        }
        Ok(proof)
    }

    fn unproved(self, goal: Goal) -> Failure {
        let programs = &self.state.programs;
        Failure::gap(Gap::Unproved(match goal {
            Goal::Refines(id)
            | Goal::RefinesAlone(id)
            | Goal::IsCalledAsAgreed(id)
            | Goal::MeetsPreconditions(id) => programs.source.global(id).name.clone(),
            Goal::KeepsPromises(id) => programs.target.global(id).name.clone(),
            Goal::StartsAlike => "llvm.global_ctors".to_owned(),
        }))
    }

    /// The attempt at a goal, which is made once. It waits for no other but `KeepsPromises`, which waits for none, so
    /// two threads cannot block each other.
    fn attempt(self, goal: Goal) -> Attempt {
        let slot = Arc::clone(
            self.attempts.0.lock().unwrap_or_else(PoisonError::into_inner).entry(goal).or_default(),
        );
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(attempt) = &*slot {
            return attempt.clone();
        }
        let had_time = self.settings.resources.time_left(self.deadline) >= self.settings.timeout / 2;
        trace!("goal {goal:?}");
        let attempt = match goal {
            _ if self.is_out_of_time() => Err(Failure::Unknown(Reason::Stopped(Stop::Timeout))),
            Goal::Refines(id) => self.refines(id, true, &Globals::default()),
            Goal::RefinesAlone(id) => self.refines(id, false, &Globals::default()),
            Goal::IsCalledAsAgreed(id) => Ok(self.is_called_as_agreed(id)),
            Goal::MeetsPreconditions(id) => self.meets_preconditions(id),
            Goal::KeepsPromises(id) => self.keeps_promises(&self.state.programs.target, id).map(Claim::from),
            Goal::StartsAlike => {
                let start = self.state.start.as_ref().expect("the goal is set only for a start");
                let [source, target] = [&start.source, &start.target]
                    .map(|function| Definition { module: &start.module, function });
                self.decide(source, target, Callees::Unknown).map(Claim::from)
            }
        };
        *slot = (had_time || !attempt.as_ref().is_err_and(Failure::may_be_for_lack_of_time))
            .then(|| attempt.clone());
        attempt
    }

    fn decide(
        self,
        source: Definition<'_>,
        target: Definition<'_>,
        callees: Callees,
    ) -> Result<Proof, Failure> {
        Failure::of(
            functions::check_with(source, target, self.settings, self.deadline, callees, false).outcome,
        )
    }

    /// Whether a function does the same without the promises that inlining it loses.
    pub fn keeps_promises(self, program: &Program, id: GlobalId) -> Result<Proof, Failure> {
        let promised = program.function(id);
        let Some(plain) = without_promises(promised) else { return Ok(Proof::of_same_code()) };
        let [plain, promised] =
            [&plain, promised].map(|function| Definition { module: &program.module, function });
        self.decide(plain, promised, Callees::Unknown)
    }

    /// The source's function must not change when its callees are given their preconditions. It sees none of what
    /// is assumed of their results, which may hold only under those preconditions.
    fn meets_preconditions(self, id: GlobalId) -> Attempt {
        let (source, guarded) = (&self.state.programs.source, &self.state.contracts().guarded);
        let function = guarded.global(id).as_function().expect("a caller is a function");
        let sides = [&*source.module, guarded].map(|module| Definition { module, function });
        let proof = self.decide(sides[0], sides[1], Callees::MayBeRun)?;
        Ok(Claim { proof, needs: Vec::from_iter(self.preconditions_of(id)) })
    }

    /// Rests on as little of each caller as will do: its text, its own preconditions, or a check of its whole body.
    fn is_called_as_agreed(self, id: GlobalId) -> Claim {
        let (source, contracts) = (&self.state.programs.source, self.state.contracts());
        let guarded = |id| contracts.guarded.global(id).as_function().expect("it is a function");
        let are_met = |caller| are_plainly_met(&source.module, [source.function(id), guarded(id)], caller);
        let need = |caller| match caller {
            _ if are_met(source.function(caller)) => None,
            _ if are_met(guarded(caller)) => self.preconditions_of(caller),
            _ => Some(Goal::MeetsPreconditions(caller)),
        };
        let proof = Proof::of_same_code().noting(contracts.with_preconditions.get(&id).cloned());
        Claim { proof, needs: source.callers(id).into_iter().filter_map(need).collect() }
    }

    fn preconditions_of(self, id: GlobalId) -> Option<Goal> {
        self.state.contracts().with_preconditions.contains_key(&id).then_some(Goal::IsCalledAsAgreed(id))
    }

    /// Tries each way to make the calls of a pair match. The functions in `forced` must be inlined on both sides.
    fn refines(self, id: GlobalId, assumes: bool, forced: &Globals) -> Attempt {
        let programs = &self.state.programs;
        let (before, after) = programs.pair(id).ok_or(Failure::gap(Gap::NoPartner))?;
        if let Some(gap) = self.obstacle(before, after) {
            return Err(Failure::gap(gap));
        }
        let has_callees =
            programs.source.references(id).iter().any(|&it| programs.source.defined(it).is_some());
        let is_new = |&it: &GlobalId| programs.target.defined(it).is_some() && programs.origin(it).is_none();
        let has_clones = programs.target.references(after.id).iter().any(is_new);
        let (mut tried, mut best) = (Vec::new(), None);
        for expansion in PLAN {
            let attempt = match expansion {
                _ if self.is_out_of_time() => {
                    return Err(best.unwrap_or(Failure::Unknown(Reason::Stopped(Stop::Timeout))));
                }
                Some(Expansion::Recursive) if !has_grown(before, after) && !has_clones => None,
                Some(expansion) => {
                    self.by_matching_calls([before, after], expansion, assumes, forced, &mut tried)
                }
                None => forced
                    .is_empty()
                    .then(|| self.share(if has_callees { 0.8 } else { 1.0 }).with_bodies(before, after)),
            };
            match attempt {
                Some(Ok(claim)) => return Ok(claim),
                // No way to match calls can undo what running the bodies has shown.
                Some(Err(Failure::Refuted)) if expansion.is_none() => return Err(Failure::Refuted),
                Some(Err(failure @ Failure::Bounded(_))) => best = Some(failure),
                Some(Err(failure)) => best = best.or(Some(failure)),
                None => {}
            }
        }
        Err(best.unwrap_or(Failure::gap(Gap::NoEntry)))
    }

    /// Inlines some calls, and checks the pair with the rest as events. `tried` has what earlier attempts inlined, and
    /// none is repeated.
    fn by_matching_calls(
        self,
        [plain, after]: [&Function; 2],
        expansion: Expansion,
        assumes: bool,
        forced: &Globals,
        tried: &mut Vec<[Vec<GlobalId>; 2]>,
    ) -> Option<Attempt> {
        let (state, programs, id) = (self.state, &self.state.programs, plain.id);
        let contracts = assumes.then(|| state.contracts());
        let views = contracts
            .map_or([&*programs.source.module, &*programs.target.module], |it| [&it.source, &it.target]);
        let before = contracts.and_then(|it| it.guarded.global(id).as_function()).unwrap_or(plain);
        let (mut after, is_recursive) = (after.clone(), state.recursive().contains(&id));
        if contracts.is_some_and(|it| it.assumed.contains_key(&id)) && is_recursive {
            drop_implied_progress(plain, &mut after);
        }
        let mut expanded = Expanded::new(programs, views, [before, &after]);
        use_known_arguments(&mut expanded.sides[0].draft, &after);
        expanded.expand(expansion, forced, &state.changed, state.recursive());
        for side in &mut expanded.sides {
            contracts.into_iter().for_each(|it| it.use_known_fields(&side.module, &mut side.draft));
        }
        contracts.into_iter().for_each(|it| it.use_known_addresses(&mut expanded.sides[0].draft));
        let inlined = expanded.sides.each_ref().map(|side| sorted_with_repeats(&side.inlined));
        if tried.contains(&inlined) {
            return None;
        }
        let share = if tried.is_empty() { 0.8 } else { 0.5 };
        tried.push(inlined.clone());
        let [ours, theirs] = inlined.map(sorted);
        // Under `mustprogress`, a call that is assumed not to write would be assumed to return, which is circular.
        if contracts
            .is_some_and(|it| is_recursive && it.assumed.keys().any(|it| state.recursive().contains(it)))
        {
            let [source, target] = expanded.sides.each_mut().map(|side| &mut side.draft);
            let calls = source.instructions_mut().filter_map(|it| it.op.as_call_mut());
            calls.for_each(|call| drop_mustprogress(&mut call.attributes));
            drop_mustprogress(&mut source.header.attributes);
            drop_mustprogress(&mut target.header.attributes);
        }
        let [source, target] = expanded.sides.map(|side| (side.module, side.draft.finish()));
        let partner_of =
            |call: &Call| programs.source.module.find_global(&target.0.global(call.direct_callee()?).name);
        let still_called = sorted(calls_in(&target.1).filter_map(partner_of));
        let mut needs: Vec<Goal> = theirs.into_iter().map(Goal::KeepsPromises).collect();
        if still_called.iter().any(|it| forced.contains(it))
            || needs.iter().any(|&goal| self.share(0.3).attempt(goal).is_err())
        {
            return None;
        }

        let mut notes: Vec<String> =
            ours.iter().map(|&it| format!("@{} is inlined", programs.source.global(it).name)).collect();
        if let Some(contracts) = contracts {
            needs.extend(self.preconditions_of(id));
            // A callee's header counts wherever its address turns up.
            let mut named = callable_from(&programs.source, &[&ours[..], &[id]].concat());
            named.extend(programs.source.reach(named.iter().filter_map(|&it| contracts.returned_global(it))));
            let callees =
                named.into_iter().filter(|&it| !is_inlined_away(it, &source.1, &ours)).chain(still_called);
            for (callee, words) in sorted(callees).iter().filter_map(|it| contracts.assumed.get_key_value(it))
            {
                needs.push(Goal::Refines(*callee));
                needs.extend(self.preconditions_of(*callee));
                notes.push(words.clone());
            }
        }
        // The check with bodies starts in the same way.
        let is_relaxed = contracts.is_some_and(|it| {
            programs.source.references(id).iter().chain([&id]).any(|id| it.relaxed.contains(id))
        });
        if needs.is_empty() && ours.is_empty() && forced.is_empty() && !is_relaxed {
            return None;
        }
        trace!("with {} callees inlined, assuming {needs:?}", ours.len());
        let sides = [&source, &target].map(|(module, function)| Definition { module, function });
        match self.share(share).decide(sides[0], sides[1], Callees::Unknown) {
            Ok(proof) => Some(Ok(Claim { proof: proof.noting(notes), needs })),
            // It would rest on what has not been proved.
            Err(Failure::Bounded(_)) if !needs.is_empty() => {
                Some(Err(Failure::Unknown(Reason::NoCounterexample)))
            }
            Err(failure) => Some(Err(failure)),
        }
    }

    /// Why a check of the two bodies would not be enough.
    fn obstacle(self, before: &Function, after: &Function) -> Option<Gap> {
        let programs = &self.state.programs;
        if (&before.ty, &before.calling_convention) != (&after.ty, &after.calling_convention) {
            programs.source.global(before.id).linkage.is_local().then_some(Gap::Signature)
        } else if !programs.source.global(before.id).has_exact_definition() && adds_any(before, after) {
            Some(Gap::InexactDefinition)
        } else if [before, after].map(|it| it.attributes.has(Keyword::NoRecurse)) == [false, true]
            && programs.target.calls_itself(after.id)
        {
            Some(Gap::Recursion)
        } else {
            (adds_progress(before, after) && self.state.recursive().contains(&before.id))
                .then_some(Gap::Termination)
        }
    }

    /// The plain check of a pair, which runs the bodies of callees where it must.
    fn with_bodies(self, before: &Function, after: &Function) -> Attempt {
        let programs = &self.state.programs;
        let modules = trusted_modules([&programs.source, &programs.target], [before, after]);
        let sides = [(&modules[0], before), (&modules[1], after)]
            .map(|(module, function)| Definition { module, function });
        let proof = self.decide(sides[0], sides[1], Callees::MayBeRun)?;
        // Running a body does not check its attributes, and nothing else would for a function without a partner.
        let new = sorted(programs.target.reach([after.id])).into_iter();
        let new = new.filter(|&it| programs.target.defined(it).is_some() && programs.origin(it).is_none());
        Ok(Claim { proof, needs: new.map(Goal::KeepsPromises).collect() })
    }

    /// `forced`, and the other callees that may be right only for the calls that they get. A call that stays is taken
    /// to refine its partner, so two of them could otherwise vouch for each other.
    fn with_unproved_callees(self, caller: GlobalId, forced: &Globals) -> Globals {
        let (state, programs) = (self.state, &self.state.programs);
        let callees = |id| {
            let named = programs.partner(id).map_or(Vec::new(), |it| programs.target_references(it));
            named
                .into_iter()
                .filter(|&it| programs.pair(it).is_some() && state.may_be_inlined_away(it))
                .collect()
        };
        let first: Vec<GlobalId> = callees(caller);
        let is_unproved = |id: &GlobalId| {
            forced.contains(id) || !state.is_untouched(*id) && self.prove_for_all_inputs(*id).is_err()
        };
        let reached = sorted(closure(first, callees));
        let mut callers: FxHashMap<GlobalId, Vec<GlobalId>> = FxHashMap::default();
        for &id in &reached {
            callees(id).into_iter().for_each(|callee| callers.entry(callee).or_default().push(id));
        }
        let unproved = reached.into_iter().filter(is_unproved);
        let leading = closure(unproved, |id| callers.get(&id).cloned().unwrap_or_default());
        leading.into_iter().chain(forced.iter().copied()).collect()
    }

    /// Proves a closed function for the calls that it gets, by inlining it on both sides into each of its callers.
    fn prove_in_callers(self, id: GlobalId) -> Option<Proof> {
        let (state, programs) = (self.state, &self.state.programs);
        if programs.pair(id).is_some_and(|(before, after)| changes_what_inlining_drops(before, after)) {
            return None;
        }
        let mut forced = Globals::from_iter([id]);
        for _ in 0..MAX_CALLER_LEVELS {
            let (mut proof, mut failed) = (Proof::of_same_code(), Vec::new());
            for caller in state.callers_to_check(&forced)? {
                if self.is_out_of_time() {
                    return None;
                }
                let inlined = self.share(0.5).with_unproved_callees(caller, &forced);
                let attempt =
                    |assumes| self.refines(caller, assumes, &inlined).and_then(|claim| self.settle(claim));
                let has_contracts =
                    !state.contracts().assumed.is_empty() || !state.contracts().relaxed.is_empty();
                match attempt(false)
                    .or_else(|failure| if has_contracts { attempt(true) } else { Err(failure) })
                {
                    Ok(more) => proof = proof.given(more),
                    Err(_) if state.may_be_inlined_away(caller) => failed.push(caller),
                    Err(_) => return None,
                }
            }
            if failed.is_empty() {
                return Some(proof.noting([format!(
                    "@{} is right for the calls that it gets",
                    programs.source.global(id).name
                )]));
            }
            forced.extend(failed);
        }
        None
    }
}

impl From<Proof> for Claim {
    fn from(proof: Proof) -> Self {
        Self { proof, needs: Vec::new() }
    }
}

/// The two modules for a check that may run bodies. If the target adds an attribute, a body that the linker may
/// replace by a less optimised copy must not vouch for it, and is made one that may be replaced by anything.
pub(super) fn trusted_modules(programs: [&Program; 2], functions: [&Function; 2]) -> [Arc<Module>; 2] {
    [0, 1].map(|side| {
        let (program, id) = (programs[side], functions[side].id);
        let mut module = Arc::clone(&program.module);
        if adds_any(functions[0], functions[1]) {
            let is_inexact = |&it: &GlobalId| {
                it != id && program.defined(it).is_some() && !program.global(it).has_exact_definition()
            };
            for callee in program.reach([id]).into_iter().filter(is_inexact) {
                Arc::make_mut(&mut module).global_mut(callee).linkage = Linkage::Weak;
            }
        }
        module
    })
}

/// The functions whose addresses these functions have: those that they name, or find in variables that they name.
fn callable_from(program: &Program, functions: &[GlobalId]) -> Vec<GlobalId> {
    let mut waiting: Vec<GlobalId> =
        functions.iter().flat_map(|&it| program.references(it)).copied().collect();
    let mut seen = Globals::default();
    while let Some(id) = waiting.pop() {
        if seen.insert(id) && program.global(id).as_function().is_none() {
            waiting.extend(program.references(id));
        }
    }
    sorted(seen)
}

/// Whether a callee was inlined, and nothing in the result names it.
fn is_inlined_away(callee: GlobalId, function: &Function, inlined: &[GlobalId]) -> bool {
    let mut is_named = false;
    for instruction in
        function.body.iter().flat_map(|body| body.instructions()).filter(|_| inlined.contains(&callee))
    {
        let constants = instruction.operands().into_iter().filter_map(|it| it.as_constant());
        constants.for_each(|it| it.for_each_global(&mut |id| is_named |= id == callee));
        // It may be called through a pointer that was loaded.
        is_named |= instruction.op.as_call().is_some_and(|call| call.direct_callee().is_none());
    }
    inlined.contains(&callee) && !is_named
}

fn has_grown(before: &Function, after: &Function) -> bool {
    let size = |function: &Function| function.body.iter().flat_map(|body| body.instructions()).count();
    size(after) > size(before)
}

fn sorted_with_repeats(ids: &[GlobalId]) -> Vec<GlobalId> {
    let mut ids = ids.to_vec();
    ids.sort_unstable();
    ids
}

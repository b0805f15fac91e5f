//! Seeks a counterexample that an outside program can bring about.

use std::cell::Cell;

use refines_ir::{GlobalId, Keyword, Op, UnnamedAddr};
use refines_relation::Definition;

use super::constructors;
use super::driver::{self, Driver, Scenario};
use super::goals::{Prover, trusted_modules};
use super::pointers::{Role, Use, is_handed_out, uses_of_global};
use super::program::{Globals, Program, Programs, closure, sorted};
use super::state::{Origin, State};
use crate::functions::{self, Callees};
use crate::outcome::Checked;

/// How many entries a scenario chooses from, and how many scenarios are tried.
pub(super) const MAX_ENTRIES: usize = 4;
const MAX_SCENARIOS: usize = 40;

/// The most instructions that an entry of a scenario may lead to.
const MAX_SIZE: usize = 500;

/// Whether an outside program can call a source function with any arguments.
pub(super) fn is_entry(state: &State, id: GlobalId) -> bool {
    let source = &state.faithful.source;
    let is_uncalled = state.origin == Origin::File && source.referrers(id).iter().all(|&it| it == id);
    state.faithful.pair(id).is_some()
        && (!source.global(id).linkage.is_local() || is_uncalled || is_handed_out(source, id))
}

/// What some source functions and their partners lead to, on each side.
pub(super) fn reached(programs: &Programs, functions: &[GlobalId]) -> [Globals; 2] {
    let partners = functions.iter().filter_map(|&id| programs.partner(id));
    [programs.source.reach(functions.iter().copied()), programs.target.reach(partners)]
}

/// The variables among those that an outside program cannot set as it likes.
pub(super) fn private_state(programs: &Programs, reached: &[Globals; 2]) -> [Vec<GlobalId>; 2] {
    let is_shared = |id: GlobalId| {
        programs.source.is_state(id)
            && (is_handed_out(&programs.source, id) || is_only_volatile(&programs.source, id))
            && programs.partner(id).is_some_and(|it| programs.target.is_state(it))
    };
    [
        sorted(reached[0].iter().copied().filter(|&id| programs.source.is_state(id) && !is_shared(id))),
        sorted(
            reached[1]
                .iter()
                .copied()
                .filter(|&id| programs.target.is_state(id) && !programs.origin(id).is_some_and(is_shared)),
        ),
    ]
}

/// Whether every access to a variable is volatile, so that what it holds is the environment's to see and to choose.
fn is_only_volatile(program: &Program, id: GlobalId) -> bool {
    let is_volatile = |it: &Use| match (&it.instruction(&program.module).op, it.role) {
        (Op::Load { access, .. }, Role::Loaded) | (Op::Store { access, .. }, Role::Stored) => access.volatile,
        _ => false,
    };
    uses_of_global(program, id).is_some_and(|uses| uses.iter().all(is_volatile))
}

/// Whether the target may have put one global in the place of another whose address does not matter.
fn may_have_swapped(programs: &Programs, reached: &[Globals; 2]) -> bool {
    let is_unnamed = |side: &Program, id| side.global(id).unnamed_addr == Some(UnnamedAddr::Global);
    let is_object = |side: &Program, id| side.is_addressed(id) && !side.is_state(id);
    let lost =
        reached[0].iter().filter(|&&id| !programs.partner(id).is_some_and(|it| reached[1].contains(&it)));
    let gained =
        reached[1].iter().filter(|&&id| !programs.origin(id).is_some_and(|it| reached[0].contains(&it)));
    let gained: Vec<GlobalId> = gained.copied().filter(|&id| is_object(&programs.target, id)).collect();
    lost.filter(|&&id| is_object(&programs.source, id)).any(|&old| {
        gained.iter().any(|&new| {
            is_unnamed(&programs.source, old)
                || is_unnamed(&programs.target, new)
                || programs.origin(new).is_none()
        })
    })
}

/// The source's functions that lead to its global `subject`, or whose partners lead to its partner.
pub(super) fn leading_to(state: &State, subject: GlobalId) -> Globals {
    // The subject may be a part of a variable, which only the rewritten source has.
    let holder =
        if state.faithful.source.ids().contains(&subject) { &state.faithful } else { &state.programs };
    let mut leading = holder.source.reaching([subject]);
    leading.extend(
        holder.target.reaching(holder.partner(subject)).into_iter().filter_map(|it| holder.origin(it)),
    );
    leading.retain(|&id| holder.source.defined(id).is_some());
    leading
}

/// Gives `report` the first counterexample whose calls lead to the source's global `subject`, with those calls.
pub(super) fn refute<R>(
    prover: Prover<'_>,
    subject: GlobalId,
    report: &mut dyn FnMut(Checked<'_>, Vec<String>) -> R,
) -> Option<R> {
    let (state, programs) = (prover.state, &prover.state.faithful);
    let leading = leading_to(state, subject);
    let is_fit = |&id: &GlobalId| is_entry(state, id) && programs.pair(id).is_some_and(|(a, b)| a.ty == b.ty);
    let mut entries: Vec<GlobalId> = sorted(leading).into_iter().filter(is_fit).collect();
    entries.sort_by_key(|&id| id != subject);

    for &id in entries.iter().take(MAX_ENTRIES) {
        if let Some(found) = one_call(prover.share(0.5), id, id != subject, report) {
            return Some(found);
        }
    }
    let is_small = |&id: &GlobalId| is_small(programs, id);
    let entries: Vec<GlobalId> = entries.into_iter().filter(is_small).take(MAX_ENTRIES).collect();
    let [ours, theirs] = private_state(programs, &reached(programs, &entries));
    let mut sharing = programs.source.reaching(ours.iter().copied());
    sharing.extend(
        programs.target.reaching(theirs.iter().copied()).into_iter().filter_map(|it| programs.origin(it)),
    );
    let others =
        sorted(sharing).into_iter().filter(|it| !entries.contains(it)).filter(is_fit).filter(is_small);
    let pool: Vec<GlobalId> = entries.iter().copied().chain(others).take(MAX_ENTRIES).collect();
    let has_state = !ours.is_empty() || !theirs.is_empty();
    let bars_reentry = state.programs.source.defined(subject).is_some()
        && programs.pair(subject).is_some_and(|(_, after)| after.attributes.has(Keyword::NoRecurse));

    let longer = |shorter: &[Vec<GlobalId>]| -> Vec<Vec<GlobalId>> {
        shorter.iter().flat_map(|start| pool.iter().map(|&next| [start, &[next][..]].concat())).collect()
    };
    let singles = longer(&[Vec::new()]);
    let (doubles, mut scenarios) =
        (longer(&singles), Vec::from_iter(singles.iter().map(|it| (it.clone(), false))));
    scenarios.extend(doubles.iter().filter(|_| has_state).map(|it| (it.clone(), false)));
    scenarios.extend(doubles.iter().filter(|_| has_state || bars_reentry).map(|it| (it.clone(), true)));
    scenarios.extend(longer(&doubles).into_iter().filter(|_| has_state).map(|it| (it, false)));
    let scenarios = scenarios.into_iter().filter(|(calls, _)| calls.iter().any(|it| entries.contains(it)));
    let mut scenarios = scenarios.take(MAX_SCENARIOS).take_while(|_| !prover.is_out_of_time());
    scenarios.find_map(|(calls, reenters)| play(prover.share(0.5), &calls, reenters, report))
}

pub(super) fn is_small(programs: &Programs, id: GlobalId) -> bool {
    let (source, size) = (&programs.source, Cell::new(0));
    closure([id], |id| {
        let body = source.defined(id).and_then(|it| it.body.as_ref());
        size.update(|size| size + body.map_or(0, |it| it.instructions().count()));
        if size.get() <= MAX_SIZE { source.references(id).to_vec() } else { Vec::new() }
    });
    size.get() <= MAX_SIZE
}

/// Checks an entry that leads to no private state, for all inputs.
fn one_call<R>(
    prover: Prover<'_>,
    id: GlobalId,
    names_it: bool,
    report: &mut dyn FnMut(Checked<'_>, Vec<String>) -> R,
) -> Option<R> {
    let programs = &prover.state.faithful;
    let reached = reached(programs, &[id]);
    if private_state(programs, &reached).iter().any(|it| !it.is_empty())
        || may_have_swapped(programs, &reached)
    {
        return None;
    }
    let (before, after) = programs.pair(id)?;
    let modules = trusted_modules([&programs.source, &programs.target], [before, after]);
    let [source, target] = [(&modules[0], before), (&modules[1], after)]
        .map(|(module, function)| Definition { module, function });
    let checked =
        functions::check_with(source, target, prover.settings, prover.deadline, Callees::MayBeRun, true);
    let calls = Vec::from_iter(names_it.then(|| format!("@{}", before.name)));
    if checked.outcome.is_incorrect() {
        return Some(report(checked, calls));
    }
    if !prover.state.recursive().contains(&id) || !is_small(programs, id) {
        return None;
    }
    let source = Driver { calls, ..driver::unroll(&modules[0], before, true) };
    compare(prover, &source, &driver::unroll(&modules[1], after, false), Callees::MayBeRun, report)
}

/// Checks the calls of `entries` in turn from the start of the program, or else the second within the first.
fn play<R>(
    prover: Prover<'_>,
    entries: &[GlobalId],
    reenters: bool,
    report: &mut dyn FnMut(Checked<'_>, Vec<String>) -> R,
) -> Option<R> {
    let programs = &prover.state.faithful;
    let name = |id: &GlobalId| programs.source.global(*id).name.as_str();
    let (ours, theirs) = (constructors::list(&programs.source)?, constructors::list(&programs.target)?);
    let has_state = private_state(programs, &reached(programs, entries)).iter().any(|it| !it.is_empty());
    if has_state && !ours.iter().map(|it| programs.partner(it.1)).eq(theirs.iter().map(|it| Some(it.1))) {
        return None;
    }
    let all: Vec<GlobalId> =
        ours.iter().map(|it| it.1).filter(|_| has_state).chain(entries.iter().copied()).collect();
    let reached = reached(programs, &all);
    if may_have_swapped(programs, &reached) {
        return None;
    }
    let mut scenario = Scenario { calls: all.iter().map(name).collect(), reentry: None };
    scenario.reentry = scenario.calls.pop_if(|_| reenters);
    let state = private_state(programs, &reached);
    let source = driver::build(&programs.source, &scenario, &state[0], true)?;
    let target = driver::build(&programs.target, &scenario, &state[1], false)?;
    // A body that is run would see the variables, and not the locals that stand for them.
    let callees = if has_state { Callees::Unknown } else { Callees::MayBeRun };
    compare(prover, &source, &target, callees, report)
}

fn compare<R>(
    prover: Prover<'_>,
    source: &Driver,
    target: &Driver,
    callees: Callees,
    report: &mut dyn FnMut(Checked<'_>, Vec<String>) -> R,
) -> Option<R> {
    let programs = &prover.state.faithful;
    let sides = [source, target].map(|it| Definition { module: &it.module, function: &it.function });
    let checked = functions::check_with(sides[0], sides[1], prover.settings, prover.deadline, callees, true);
    // The run must not be one in which the source breaks a promise that inlining has lost.
    let is_defined = || {
        sorted(source.inlined.iter().copied())
            .into_iter()
            .all(|id| prover.keeps_promises(&programs.source, id).is_ok())
    };
    (checked.outcome.is_incorrect() && source.host == target.host && is_defined())
        .then(|| report(checked, source.calls.clone()))
}

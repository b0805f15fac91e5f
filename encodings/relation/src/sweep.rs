//! Makes the cost follow the change: where the source computes in another way what the target does,
//! it takes the target's term, so that all that follows from it is equal again.
//!
//! Each replacement is an equality that the prover has confirmed for every run without UB in the
//! source, and for every choice of the picks. So it loses nothing, for a proof or a counterexample.
//! Induction, which only proves, also takes what merely refines the source's own.

use refines_ir::{BlockId, Instruction};
use refines_semantics::machine::Context;
use refines_semantics::model::{Region, State};
use refines_semantics::value::{Lane, Value};
use refines_term::Term;

use crate::machine::PairMachine;
use crate::objects;
use crate::side::Side;

/// In a target of fewer steps, the final queries are as small as the questions would be.
const MIN_STEPS: usize = 24;

/// How many of the target's values the prover is asked about for one of the source's.
const MAX_QUESTIONS: usize = 2;

/// After so many versions of memory, or conditions of poison, that could not be shown equal, only
/// plainly equal ones are taken.
const MAX_FAILURES: usize = 6;

fn is_sweeping(m: &PairMachine<'_, '_>) -> bool {
    m.config.sweeps && !m.pair.cuts.is_stale && (m.side == Side::Target || m.pair.sweep.steps >= MIN_STEPS)
}

/// Offers a result of the target, or gives the source's the target's terms where they are equal.
pub fn sweep_value<'m>(
    m: &mut PairMachine<'_, 'm>,
    instruction: &'m Instruction,
    operands: &[Value],
    value: &mut Value,
) {
    let Some(id) = instruction.result.filter(|_| is_sweeping(m)) else { return };
    let (t, name) = (m.terms(), m.execution.frame.body.values[id].name.as_str());
    if m.side == Side::Target {
        m.pair.sweep.steps = m.execution.run.steps.len();
        m.pair.sweep.by_name.entry(name).or_default().push(value.clone());
        for &lane in value.iter() {
            let poisons = m.pair.sweep.poisons.entry(lane.bits).or_default();
            poisons.extend((!poisons.contains(&lane.poison)).then_some(lane.poison));
            if m.pair.sweep.is_shared.insert(lane.bits, false).is_none() {
                let key = sweep_key(m, lane);
                m.pair.sweep.by_support.entry(key).or_default().push(lane);
            }
        }
        return;
    }
    let visit = m.pair.sweep.next_visit(false, name);
    let namesake = m
        .pair
        .sweep
        .by_name
        .get(name)
        .and_then(|values| values.get(visit))
        .filter(|theirs| theirs.len() == value.len());
    let namesake = namesake.filter(|_| name.parse::<u64>().is_err()).cloned();
    for (index, lane) in value.iter_mut().enumerate() {
        let is_known = |term| t.as_const(term).is_some() || m.pair.sweep.is_shared.contains_key(&term);
        let same_object = namesake.as_ref().is_none_or(|theirs| {
            theirs[index].bits != lane.bits || theirs[index].provenance == lane.provenance
        });
        if !(same_object && (is_known(lane.bits) || t.width(lane.bits) == 1 && is_known(t.not(lane.bits)))) {
            *lane = equal_lane(m, *lane, namesake.as_ref().map(|theirs| theirs[index])).unwrap_or(*lane);
        }
        m.pair.sweep.is_shared.entry(lane.bits).and_modify(|is_shared| *is_shared = true);
        lane.poison = shared_poison(m, *lane, namesake.as_ref().map(|theirs| theirs[index]), operands);
    }
}

/// When the target's lane with the same bits is poison, if the source may take that; else its own.
fn shared_poison(
    m: &mut PairMachine<'_, '_>,
    ours: Lane,
    namesake: Option<Lane>,
    operands: &[Value],
) -> Term {
    let (t, sweep) = (m.terms(), &m.pair.sweep);
    let known = sweep.poisons.get(&ours.bits).filter(|_| t.as_const(ours.bits).is_none());
    let Some(known) = known.filter(|known| !known.contains(&ours.poison)) else { return ours.poison };
    let namesake = namesake.filter(|theirs| theirs.bits == ours.bits);
    let theirs = namesake.map_or(known[0], |lane| lane.poison);
    let differs = match namesake {
        Some(_) if m.config.loops.cuts_any() => t.and(theirs, t.not(ours.poison)),
        _ => t.ne(theirs, ours.poison),
    };
    // A difference is handed on to each user, and is asked about only once.
    if !operands.iter().flatten().any(|lane| sweep.own_poisons.contains(&lane.poison))
        && sweep.poison_failures < MAX_FAILURES
    {
        if m.is_impossible(t.and(m.active(), differs)) {
            return theirs;
        }
        m.pair.sweep.poison_failures += 1;
    }
    m.pair.sweep.own_poisons.extend(t.as_bool(ours.poison).is_none().then_some(ours.poison));
    ours.poison
}

fn sweep_key(m: &mut PairMachine<'_, '_>, lane: Lane) -> (u32, u64) {
    let plain = m.plain(lane.bits);
    (m.terms().width(plain), m.pair.sweep.support(m.terms(), plain))
}

/// The lane with the bits and provenance of one of the target's, if they are the same unless it is poison.
fn equal_lane(m: &mut PairMachine<'_, '_>, ours: Lane, namesake: Option<Lane>) -> Option<Lane> {
    let (t, key) = (m.terms(), sweep_key(m, ours));
    let fits = |theirs: &Lane| {
        t.width(theirs.bits) == key.0 && theirs.provenance.is_some() == ours.provenance.is_some()
    };
    let alike = m.pair.sweep.by_support.get(&key).into_iter().flatten().copied().filter(fits);
    let mut options: Vec<Lane> = namesake
        .filter(fits)
        .into_iter()
        .chain(alike.filter(|theirs| !m.pair.sweep.is_shared[&theirs.bits]))
        .collect();
    if key.0 == 1 {
        options =
            options.into_iter().flat_map(|lane| [lane, Lane { bits: t.not(lane.bits), ..lane }]).collect();
    }
    options.dedup();
    let plain = m.plain(ours.bits);
    options.retain(|theirs| m.prover.may_equal(plain, m.execution.world.undefs.plain(t, theirs.bits)));
    let counts = t.and(m.active(), t.not(ours.poison));
    let theirs = options.into_iter().take(MAX_QUESTIONS).find(|&theirs| {
        let arguments =
            ours.provenance.zip(theirs.provenance).map_or(Term::FALSE, |(a, b)| t.ne(a.argument, b.argument));
        m.is_impossible(t.and(counts, t.or(ours.differs(t, theirs), arguments)))
    })?;
    Some(Lane { poison: ours.poison, ..theirs })
}

/// Offers the target's state at a block, or gives the source's the target's terms for whether it
/// gets there, after which event, and with which memory.
pub fn sweep_state(m: &mut PairMachine<'_, '_>, block: BlockId) {
    let (t, name) = (m.terms(), m.execution.frame.body.blocks[block].name.as_str());
    if !is_sweeping(m) || name.parse::<u64>().is_ok() {
        return;
    }
    if m.side == Side::Target {
        m.pair.sweep.states.entry(name).or_default().push(m.execution.state.clone());
        return;
    }
    let visit = m.pair.sweep.next_visit(true, name);
    let Some(theirs) = m.pair.sweep.states.get(name).and_then(|states| states.get(visit)).cloned() else {
        return;
    };
    let (ours, active) = (&m.execution.state, m.active());
    let history =
        t.or(t.ne(ours.last_event.number, theirs.last_event.number), t.ne(ours.clock, theirs.clock));
    let running = t.and(ours.path.condition(), t.ne(ours.running, theirs.running));
    if !m.is_impossible(t.any([t.ne(active, theirs.active(t)), running, t.and(active, history)])) {
        return;
    }
    m.execution.state.path.restate(theirs.path.condition());
    (m.execution.state.running, m.execution.state.last_event, m.execution.state.clock) =
        (theirs.running, theirs.last_event.clone(), theirs.clock);
    for region in [Region::Shared].into_iter().chain(theirs.locals.keys().map(|&id| Region::Local(id))) {
        sweep_memory(m, region, &theirs);
    }
}

fn sweep_memory(m: &mut PairMachine<'_, '_>, region: Region, theirs: &State) {
    let t = m.terms();
    let Some((ours, wanted)) =
        m.execution.state.memory_of(region).zip(theirs.memory_of(region)).filter(|(a, b)| a != b)
    else {
        return;
    };
    // Versions that differed once go on differing, so only the first few are asked about.
    let failures = *m.pair.sweep.visits.entry((true, "")).or_default();
    let a = objects::read_probe(m, region, Term::TRUE).byte;
    m.execution.state.set_memory(region, wanted);
    let b = objects::read_probe(m, region, Term::TRUE).byte;
    let arguments = a.provenance.zip(b.provenance).map_or(Term::FALSE, |(a, b)| t.ne(a.argument, b.argument));
    let loses_poison = t.and(t.bool(!m.config.loops.cuts_any()), t.and(a.poison, t.not(b.poison)));
    let differs = t.or(loses_poison, t.and(t.not(a.poison), t.any([b.poison, a.differs(t, b), arguments])));
    if a != b && (failures >= MAX_FAILURES || !m.is_impossible(t.and(m.active(), differs))) {
        m.execution.state.set_memory(region, ours);
        m.pair.sweep.next_visit(true, "");
    }
}

//! Shows that a loop never ends, by a recurrent set: states from each of which one pass leads to another.
//!
//! In the set, each variable keeps the low bits that its stride leaves alone, so that a counter with an even stride
//! keeps its parity. One pass is executed from an unknown state, on a path that no run takes. The conditions under
//! which it stays in the set are guessed from its comparisons, and each guess is then proved.

use refines_ir::{IntPredicate, Keyword, Op};
use refines_semantics::machine::Context;
use refines_semantics::model::{Edge, EffectKind, LoopOutline, Result, State};
use refines_semantics::value::{Lane, Value};
use refines_semantics::{execute, integer};
use refines_term::{Bits, Substitution, Term, Terms};
use rustc_hash::FxHashSet;

use crate::arc;
use crate::machine::PairMachine;

/// How many of a loop's comparisons give a guess.
const MAX_COMPARISONS: usize = 8;

/// Conditions under which a run at the head of a loop stays in it for ever, without UB.
pub struct Spins {
    pub silently: Term,
    /// With an event in each pass. This is sought only where the target alone promises to return, since two
    /// endless sequences of events cannot be compared.
    pub with_events: Term,
}

impl Spins {
    pub const NEVER: Self = Self { silently: Term::FALSE, with_events: Term::FALSE };
}

/// One pass from an unknown state.
struct Pass {
    /// What holds of the run before it.
    context: Vec<Term>,
    variables: Vec<Variable>,
    /// Whether it comes back to the head without UB, and leaves the next pass to depend on the variables alone.
    goes_on: Term,
    has_events: Term,
    comparisons: Vec<(IntPredicate, Term, Term)>,
}

/// One lane at the head: in the run, at the start of the pass, and at its end.
struct Variable {
    now: Lane,
    any: Lane,
    next: Lane,
}

/// One conjunct of the recurrent set, said of the same three states.
#[derive(Clone)]
struct Conjunct {
    now: Term,
    any: Term,
    next: Term,
}

/// When the run that has come to the head on `arrival` never leaves the loop.
pub fn spins_from(m: &mut PairMachine<'_, '_>, outline: &LoopOutline, arrival: &Edge) -> Result<Spins> {
    let (t, guard) = (m.terms(), m.terms().var(1));
    let mut spins = Spins::NEVER;
    if let Some(pass) = any_pass(m, outline, arrival, guard)? {
        spins.silently = recurs(m, &pass, guard, t.and(pass.goes_on, t.not(pass.has_events)));
        let will_return =
            [m.pair.source, m.pair.target].map(|it| it.function.attributes.has(Keyword::WillReturn));
        if will_return == [false, true] {
            spins.with_events = recurs(m, &pass, guard, t.and(pass.goes_on, pass.has_events));
        }
    }
    m.know(t.not(guard));
    Ok(spins)
}

/// Executes the pass where `guard` holds. `None` if its effects cannot be followed.
fn any_pass(
    m: &mut PairMachine<'_, '_>,
    outline: &LoopOutline,
    arrival: &Edge,
    guard: Term,
) -> Result<Option<Pass>> {
    let t = m.terms();
    let mut unknown =
        |&lane: &Lane| Lane { bits: t.var(t.width(lane.bits)), poison: t.var(1), ..m.plain_lane(lane) };
    let values: Vec<Value> =
        arrival.values.iter().map(|value| value.iter().map(&mut unknown).collect()).collect();
    let choices = |m: &PairMachine<'_, '_>| m.pair.commitments.guessed.len() + m.pair.commitments.open.len();
    let (pending, chosen, traced) = (m.frame().pending.clone(), choices(m), arc::trace_length(m));
    let run = &m.execution.run;
    let (steps, effects, undefined) = (run.steps.len(), run.effects.len(), run.undefined.len());

    m.pair.cuts.plan.seeks_spins = false;
    execute::pass(m, outline, Edge { state: arrival.state.and(t, guard), values: values.clone() })?;
    m.pair.cuts.plan.seeks_spins = true;
    let end = execute::take_arrivals(m, outline.head);
    m.frame_mut().pending = pending;
    let is_undefined = t.any(m.execution.run.undefined.drain(undefined..).map(|it| it.when));
    // The source would choose to leave, if a choice let it.
    let is_plain = choices(m) == chosen && !arc::counts_since(m, traced);
    let Some(end) = end.filter(|end| is_plain && has_same_objects(&arrival.state, &end.state)) else {
        return Ok(None);
    };

    let run = &m.execution.run;
    let does = |is: fn(EffectKind) -> bool| {
        t.any(run.effects[effects..].iter().filter(|effect| is(effect.kind)).map(|effect| effect.when))
    };
    // Memory is as the run has it, so a pass that reads must not change it.
    let reads = does(|kind| matches!(kind, EffectKind::Read(..))) != Term::FALSE;
    let writes = does(|kind| matches!(kind, EffectKind::Write(..) | EffectKind::Clobber(_)));
    let frees_or_asks =
        does(|kind| matches!(kind, EffectKind::Free(_) | EffectKind::Answer { event: None, .. }));
    let lanes = arrival.values.iter().flatten().zip(values.iter().flatten()).zip(end.values.iter().flatten());
    let variables: Vec<Variable> = lanes.map(|((&now, &any), &next)| Variable { now, any, next }).collect();
    let strays = variables.iter().filter_map(|it| {
        Some(t.and(t.not(it.next.poison), t.ne(it.any.provenance?.object, it.next.provenance?.object)))
    });
    let stops = t.any([is_undefined, frees_or_asks, t.and(t.bool(reads), writes), t.any(strays)]);
    let comparisons =
        run.steps[steps..].iter().filter_map(|step| match (&step.instruction.op, &step.operands[..]) {
            (Op::ICmp { predicate, .. }, [a, b]) => Some((*predicate, a.first()?.bits, b.first()?.bits)),
            _ => None,
        });
    let defined = run.undefined.iter().map(|it| t.not(it.when));
    Ok(Some(Pass {
        context: m.world().facts.iter().copied().chain(defined).chain([guard]).collect(),
        goes_on: t.and(end.state.active(t), t.not(stops)),
        has_events: does(|kind| matches!(kind, EffectKind::Answer { event: Some(_), .. })),
        comparisons: comparisons.take(MAX_COMPARISONS).collect(),
        variables,
    }))
}

fn has_same_objects(a: &State, b: &State) -> bool {
    let lives = |state: &State| Vec::from_iter(state.locals.iter().map(|(&id, local)| (id, local.alive)));
    a.ghosts == b.ghosts && lives(a) == lives(b)
}

/// A condition on the run under which `stays` holds of every pass from now on.
fn recurs(m: &mut PairMachine<'_, '_>, pass: &Pass, guard: Term, stays: Term) -> Term {
    let t = m.terms();
    let (mut now, mut later) = (Substitution::anywhere(), Substitution::anywhere());
    now.insert(guard, Term::TRUE);
    for variable in &pass.variables {
        now.insert(variable.any.bits, m.plain(variable.now.bits));
        now.insert(variable.any.poison, m.plain(variable.now.poison));
    }
    let stays_once = now.apply(t, m.plain(stays));
    if stays_once == Term::FALSE {
        return Term::FALSE;
    }
    let mut conjuncts = Vec::new();
    for variable in &pass.variables {
        let [first, next] = [variable.now, variable.next].map(|lane| m.plain(lane.bits));
        let second = now.apply(t, next);
        later.insert(variable.any.bits, second);
        let keeps_bits = |bits| t.is_zero(t.and(t.xor(bits, first), steady_bits(t, first, second)));
        conjuncts.push(Conjunct {
            now: Term::TRUE,
            any: keeps_bits(variable.any.bits),
            next: keeps_bits(next),
        });
        let [now, any, next] = [variable.now, variable.any, variable.next]
            .map(|lane| t.not(t.or(m.plain(lane.poison), m.may_vary(lane))));
        conjuncts.push(Conjunct { now, any, next });
    }
    let mut guesses = vec![Term::TRUE];
    for &(predicate, a, b) in &pass.comparisons {
        let [a, b] = [a, b].map(|operand| {
            let operand = m.plain(operand);
            [now.apply(t, operand), now.apply(t, later.apply(t, operand))]
        });
        guesses.push(never_changes(t, predicate, a, b));
    }
    guesses.push(t.all(guesses.iter().copied().filter(|&guess| guess != Term::FALSE)));
    let mut seen = FxHashSet::default();
    guesses.retain(|&guess| seen.insert(guess));
    let mut proved = Term::FALSE;
    for guess in guesses {
        let given = t.all([stays_once, guess, t.not(proved)]);
        if let Some(is_inside) = recurrent_set(m, pass, given, stays, conjuncts.clone()) {
            proved = t.or(proved, t.all([stays_once, guess, is_inside]));
        }
    }
    proved
}

/// Drops conjuncts until a pass keeps the rest, wherever `given` holds. If they then imply `stays`, gives the
/// condition that the run meets them.
fn recurrent_set(
    m: &mut PairMachine<'_, '_>,
    pass: &Pass,
    given: Term,
    stays: Term,
    mut conjuncts: Vec<Conjunct>,
) -> Option<Term> {
    let t = m.terms();
    loop {
        let (count, inside) = (conjuncts.len(), t.and(given, t.all(conjuncts.iter().map(|it| it.any))));
        if !is_refuted(m, pass, t.and(inside, t.not(stays))) {
            return None;
        }
        conjuncts.retain(|it| is_refuted(m, pass, t.and(inside, t.not(it.next))));
        if conjuncts.len() == count {
            return Some(t.all(conjuncts.iter().map(|it| it.now)));
        }
    }
}

fn is_refuted(m: &mut PairMachine<'_, '_>, pass: &Pass, goal: Term) -> bool {
    goal == Term::FALSE || m.prover.refutes(goal, &pass.context)
}

/// The low bits that never change in a value which goes on as it does from `first` to `second`.
fn steady_bits(t: &Terms, first: Term, second: Term) -> Term {
    let stride = t.sub(second, first);
    t.sub(t.and(stride, t.neg(stride)), t.int(t.width(stride), 1))
}

/// A guess at when a comparison always has one result, from its operands in two passes.
fn never_changes(t: &Terms, predicate: IntPredicate, a: [Term; 2], b: [Term; 2]) -> Term {
    use IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt};
    if matches!(predicate, Eq | Ne) {
        let [first, second] = [0, 1].map(|pass| t.sub(a[pass], b[pass]));
        return t.or(t.eq(first, second), t.is_nonzero(t.and(first, steady_bits(t, first, second))));
    }
    let [a, b] = [a, b].map(|[first, second]| {
        let (free, width) = (t.not(steady_bits(t, first, second)), t.width(first));
        let is_signed = matches!(predicate, Sgt | Sge | Slt | Sle);
        let sign = if is_signed { t.not(t.constant(Bits::signed_max(width))) } else { t.zero(width) };
        [t.and(first, t.not(free)), t.or(first, free)].map(|extreme| t.xor(extreme, t.and(sign, free)))
    });
    t.eq(integer::holds(t, predicate, a[0], b[1]), integer::holds(t, predicate, a[1], b[0]))
}

//! The state of one pair's check, and the making of each of its encodings with its own terms and solver.

use std::sync::Arc;
use std::time::{Duration, Instant};

use refines_ir::Op;
use refines_relation::{
    Config, Definition, Encoding, Error, LoopPlan, Prover, Side, encode, encode_segments, loops_of,
};
use refines_term::{Model, Term, Terms};

use refines_solve::meter::{Meter, Overrun, Resources, clock, work};
use refines_solve::{Answer, Budget, Effort, Solver, Stop};

use crate::discharge::{Decision, Discharger, Simulation};
use crate::outcome::{Evidence, Outcome, Stats};
use crate::reason::Reason;
use crate::settings::{Settings, Shortcut};
use crate::trace::trace;

/// How long after the deadline a stage that has not given up is cut short.
const GRACE: Duration = Duration::from_millis(300);

/// About the least time that the solver needs, for each instruction, to settle unrolled loops that use memory.
const UNROLLING_AN_INSTRUCTION: Duration = Duration::from_millis(12);

/// A way to turn a pair into obligations.
type Encoder = for<'t> fn(
    &'t Terms,
    Definition<'t>,
    Definition<'t>,
    &Config,
    &mut dyn Prover,
) -> Result<Encoding<'t>, Error>;

/// The checking of one pair, over all its encodings.
pub(super) struct PairCheck<'a, 'm> {
    pub source: Definition<'m>,
    pub target: Definition<'m>,
    pub settings: &'a Settings,
    pub config: Config,
    /// The hard limit on the work in hand. Check it only inside [`Self::metered`].
    pub meter: Arc<Meter>,
    /// Whether a counterexample is to be evaluated, or only found.
    pub wants_counterexample: bool,
    /// Whether the pair is still to be run if unrolling finds nothing.
    pub may_run: bool,
    pub may_run_bodies: bool,
    pub stats: Stats,
    /// What some encoding so far has found of the pair.
    pub uses_vscale: bool,
    pub ignored_bodies: bool,
}

/// Answers the encoder's questions with little effort.
struct QuickProver<'s, 't> {
    solver: &'s mut Solver<'t>,
    simulation: Simulation<'s>,
    resources: &'s Resources,
    deadline: Instant,
    /// The work that one question may take, and that all which stay open may waste together.
    each: Duration,
    spare: Duration,
}

impl Prover for QuickProver<'_, '_> {
    fn may_equal(&mut self, a: Term, b: Term) -> bool {
        self.simulation.agrees(a, b)
    }

    fn refutes(&mut self, goal: Term, context: &[Term]) -> bool {
        let (start, before) = (clock::now(), work::done());
        let allowance = if self.spare.is_zero() { self.each / 20 } else { self.each };
        let budget = Budget { deadline: self.deadline, effort: Effort::Quick };
        let answer = work::limited(allowance, || self.solver.check_focused(goal, context, budget));
        let (is_refuted, spent) = (matches!(answer, Answer::Unsat), work::done() - before);
        if !is_refuted {
            self.spare = self.spare.saturating_sub(spent);
        }
        trace!(
            "  question: {} by {} in {:.1?}, work {spent:.1?}",
            if is_refuted { "holds" } else { "open" },
            self.solver.last_stage(),
            clock::since(start)
        );
        is_refuted
    }

    fn has_passed(&self, deadline: Instant) -> bool {
        self.resources.left_for_stage(deadline).is_zero()
    }
}

impl<'a, 'm> PairCheck<'a, 'm> {
    pub fn new(
        source: Definition<'m>,
        target: Definition<'m>,
        settings: &'a Settings,
        config: Config,
        wants_counterexample: bool,
    ) -> Self {
        Self {
            source,
            target,
            settings,
            meter: Arc::new(Meter::new(settings.resources.clone(), config.deadline + GRACE)),
            config,
            wants_counterexample,
            may_run: false,
            may_run_bodies: true,
            stats: Stats::default(),
            uses_vscale: false,
            ignored_bodies: false,
        }
    }

    /// Runs `decide` without evaluating a counterexample.
    pub fn without_counterexample(&mut self, decide: impl FnOnce(&mut Self) -> Outcome<'m>) -> Outcome<'m> {
        let wants_counterexample = std::mem::replace(&mut self.wants_counterexample, false);
        let outcome = decide(self);
        self.wants_counterexample = wants_counterexample;
        outcome
    }

    /// Runs a strategy that succeeds early or hardly at all, until its work comes to `share` of the budget. A faster
    /// machine then gives up sooner, rather than doing more in vain.
    pub fn with_work<T>(&mut self, share: f64, strategy: impl FnOnce(&mut Self) -> T) -> T {
        work::limited(self.settings.timeout.mul_f64(share), || strategy(self))
    }

    /// The number of the source's instructions.
    pub fn size(&self) -> usize {
        self.source.function.body.iter().flat_map(|body| body.instructions()).count()
    }

    /// Whether the source is so large that unrolling its loops would use up the budget and settle nothing.
    pub fn is_too_large_to_unroll(&self) -> bool {
        let has = |is_wanted: fn(&Op) -> bool| {
            self.source.function.body.iter().flat_map(|body| body.instructions()).any(|it| is_wanted(&it.op))
        };
        UNROLLING_AN_INSTRUCTION.mul_f64(self.size() as f64) > self.settings.timeout
            && self.settings.unroll.is_none()
            && has(|op| matches!(op, Op::Store { .. }))
            && !loops_of(self.source, |_| None).is_empty()
    }

    /// The time that is left.
    pub fn remaining(&self) -> Duration {
        self.settings.resources.time_left(self.config.deadline)
    }

    /// The configuration for a plan that may take `share` of the time that is left.
    pub fn config_for(&self, loops: LoopPlan, share: f64) -> Config {
        Config { loops, deadline: clock::now() + self.remaining().mul_f64(share), ..self.config.clone() }
    }

    /// Encodes the pair and lets `examine` decide it.
    pub fn encode<T>(
        &mut self,
        config: &Config,
        examine: impl FnOnce(&mut Discharger<'_, 'm>) -> T,
    ) -> Result<T, Error> {
        self.metered(|pair| pair.encode_and_examine(config, examine))?
    }

    /// Does `work`, unless it overruns the pair's time or memory.
    pub fn metered<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T, Error> {
        let meter = Arc::new(Meter::new(self.settings.resources.clone(), self.config.deadline + GRACE));
        let outer = std::mem::replace(&mut self.meter, meter.clone());
        let result = meter.run(|| work(self));
        self.meter = outer;
        result.map_err(|overrun| match overrun {
            Overrun::Time => Error::Timeout,
            Overrun::Memory => Error::Memory,
        })
    }

    fn encode_and_examine<T>(
        &mut self,
        config: &Config,
        examine: impl FnOnce(&mut Discharger<'_, 'm>) -> T,
    ) -> Result<T, Error> {
        let work_before = work::done();
        let uses = |shortcut| self.settings.uses(shortcut);
        let terms = if uses(Shortcut::Rewrites) { Terms::new() } else { Terms::without_rewriting() };
        let (meter, watcher) = (self.meter.clone(), self.meter.clone());
        let terms = terms.watched(move || {
            work::count(refines_term::STEPS_PER_WATCH.into());
            watcher.check();
        });
        let mut solver = Solver::new(&terms, &meter);
        solver.only_z3 = !uses(Shortcut::Abstraction);
        let (start, nothing) = (clock::now(), Model::default());
        let budget = nearest_halving(self.settings.timeout, config.deadline.saturating_duration_since(start));
        let simulation = Simulation::new(&terms, &nothing);
        // A proof by segments is nothing but questions, and fails with the first few that stay open.
        let (encode, each, spare) = match config.loops.by_segments {
            true => (encode_segments as Encoder, budget / 4, budget),
            false => (encode as Encoder, budget / 30, budget / 8),
        };
        let encoded = encode(
            &terms,
            self.source,
            self.target,
            config,
            &mut QuickProver {
                solver: &mut solver,
                simulation,
                resources: &self.settings.resources,
                deadline: config.deadline,
                each,
                spare,
            },
        );
        let asking: Duration = solver.time_by_stage().iter().map(|&(_, time)| time).sum();
        add(&mut self.stats.time_by_stage, [("encode", clock::since(start).saturating_sub(asking))]);
        let encoding = encoded.inspect_err(|error| trace!("no encoding: {error}"))?;
        trace!(
            "{} terms, {} obligations, {} cuts, bound {}: {:.1?}, of which questions {asking:.1?}",
            terms.len(),
            encoding.obligations().len(),
            encoding.inductions().len(),
            config.loops.bound,
            clock::since(start),
        );
        self.uses_vscale |= encoding.uses_vscale();
        self.ignored_bodies |= encoding.ignored_bodies();
        let mut discharger = Discharger::new(&terms, solver, encoding, self.source, self.target, config);
        discharger.guesses_picks = self.settings.uses(Shortcut::Witnesses);
        discharger.work_before = work_before;
        let result = examine(&mut discharger);
        self.stats.settled_by = discharger.settled_by;
        add(&mut self.stats.time_by_stage, discharger.solver.time_by_stage());
        add(&mut self.stats.rewrite_hits, terms.rewrite_hits());
        Ok(result)
    }

    /// Decides the pair for the runs that `config` covers. `holds` gives the outcome if it holds.
    pub fn decide(
        &mut self,
        config: &Config,
        holds: impl Fn(&mut Discharger<'_, 'm>) -> Outcome<'m>,
    ) -> Outcome<'m> {
        let wants_counterexample = self.wants_counterexample;
        let conclude = |discharger: &mut Discharger<'_, 'm>, decision| match decision {
            Decision::Holds => Some(holds(discharger)),
            Decision::Refuted(refutation) => Some(Outcome::Incorrect(
                wants_counterexample
                    .then(|| Evidence::Model(Box::new(discharger.counterexample(refutation)))),
            )),
            Decision::Open(Reason::NoWitness) => None,
            Decision::Open(reason) => Some(Outcome::Unknown(reason)),
        };
        let mut found = self.encode(config, |discharger| {
            let decision = discharger.decide();
            conclude(discharger, decision)
        });
        if matches!(found, Ok(None)) {
            found = self.encode(&Config { open_commitments: true, ..config.clone() }, |discharger| {
                let decision = discharger.decide_commitments();
                conclude(discharger, decision)
            });
        }
        found
            .map(|outcome| outcome.unwrap_or(Outcome::Unknown(Reason::NoWitness)))
            .unwrap_or_else(|error| self.failure(error))
    }

    /// The outcome of a pair that has no encoding.
    pub fn failure(&self, error: Error) -> Outcome<'m> {
        Outcome::Unknown(match error {
            Error::Unsupported { what, side, span } => {
                let module = if side == Side::Source { self.source.module } else { self.target.module };
                return Outcome::Unsupported { what, side, line: module.line_of(span) };
            }
            Error::Plan(why) => Reason::UnfitPlan(why),
            Error::TooLarge => Reason::EncodingTooLarge,
            Error::Timeout => Reason::Stopped(Stop::Timeout),
            Error::Memory => Reason::Stopped(Stop::Memory),
        })
    }
}

/// Of `whole`, its half, its quarter and so on, the nearest to `part`. Jitter in `part` seldom changes it.
fn nearest_halving(whole: Duration, part: Duration) -> Duration {
    let halvings = (whole.div_duration_f64(part).log2().round() as u32).min(31);
    whole / (1 << halvings)
}

/// Adds amounts to the totals of the same name.
pub(super) fn add<T: std::ops::AddAssign>(
    totals: &mut Vec<(&'static str, T)>,
    amounts: impl IntoIterator<Item = (&'static str, T)>,
) {
    for (name, amount) in amounts {
        match totals.iter_mut().find(|(known, _)| *known == name) {
            Some((_, total)) => *total += amount,
            None => totals.push((name, amount)),
        }
    }
}

//! Tries inputs at random, and varies those that took new edges.

use std::time::Duration;

use fastrand::Rng;
use refines_interpret::{
    Compared, Comparison, Difference, Draw, Limit, Limits, Program, Provenance, Stop, run_pair,
};
use refines_relation::Definition;

use super::constants::Constants;
use super::plan::{Plan, Values};
use super::vary::vary;
use super::{Execution, Fuel, Scope};
use crate::trace::trace;

/// What setting up a trial costs, in steps.
const OVERHEAD: u64 = 150;

/// The steps of an ordinary run at most.
const SHORT_RUN: u64 = 12_000;

/// No run is begun that would pass the deadline at this pace.
const STEPS_A_SECOND: f64 = 4e6;

/// After so many trials without a new edge or a run to compare, no more are likely to give one.
const PATIENCE: u32 = 300;

/// How many trials a short pair without inputs gets.
const CONDUCTS: u32 = 40;

pub(super) struct Search<'a, 'm> {
    sides: [Definition<'m>; 2],
    vscale: u32,
    /// The source, the target, and the target with the source's callees.
    pub programs: [Program<'m>; 3],
    scope: Scope,
    constants: &'a Constants,
    time_left: &'a dyn Fn() -> Duration,
    /// The steps that have been run.
    pub spent: u64,
    /// For each side and edge, a bit for each order of magnitude of times that a run has taken it.
    seen: [Vec<u8>; 2],
}

/// A plan, and what came of it.
pub(super) struct Trial<'a> {
    pub plan: Plan<'a>,
    pub limit: u64,
    pub draws: Vec<Draw>,
    compared: Vec<Compared>,
    pub is_wrong: bool,
    is_conclusive: bool,
    is_cut_short: bool,
    is_short: bool,
    has_new_edges: bool,
}

impl<'a, 'm> Search<'a, 'm> {
    pub fn new(
        sides: [Definition<'m>; 2],
        scope: Scope,
        vscale: u32,
        constants: &'a Constants,
        time_left: &'a dyn Fn() -> Duration,
    ) -> Self {
        let source = match scope {
            Scope::Function => Program::new(sides[0].module, vscale),
            Scope::Module => Program::at_start(sides[0].module, vscale),
        };
        let (target, isolated) =
            (source.beside(sides[1].module), source.beside_with_own_callees(sides[1].module));
        Self {
            sides,
            scope,
            vscale,
            programs: [source, target, isolated],
            constants,
            time_left,
            spent: 0,
            seen: Default::default(),
        }
    }

    pub fn find(&mut self, fuel: Fuel) -> Option<Trial<'a>> {
        let (mut rng, mut kept) = (Rng::with_seed(0), Vec::<Trial<'a>>::new());
        let (mut trials, mut conclusive, mut idle, mut cut_short) = (0, 0, 0, None);
        while self.spent < fuel.steps && idle < PATIENCE && self.has_time() {
            let plan = match trials {
                0 => Plan::plain(self.constants, Values::Counts),
                _ if kept.is_empty() || rng.u8(..if trials < 40 { 2 } else { 6 }) == 0 => {
                    Plan::random(self.constants, &mut rng)
                }
                // The latest have gone furthest.
                _ => {
                    let parent = &kept[rng.usize(..kept.len()).max(rng.usize(..kept.len()))];
                    vary(&parent.plan, &parent.draws, &parent.compared, &mut rng)
                }
            };
            let trial = self.attempt(plan, if trials % 8 == 0 { SHORT_RUN } else { SHORT_RUN / 4 });
            if trial.is_wrong {
                trace!("running: a difference in trial {trials}");
                return Some(trial);
            }
            (trials, conclusive) = (trials + 1, conclusive + u32::from(trial.is_conclusive));
            idle = if trial.has_new_edges || trial.is_conclusive { 0 } else { idle + 1 };
            if trial.is_cut_short && cut_short.is_none() {
                cut_short = Some(trial.plan.clone());
            }
            // Unknown callees have many ways to behave, even if they are asked for no value.
            let has_no_inputs = trial.draws.is_empty() && trials > if trial.is_short { CONDUCTS } else { 4 };
            if has_no_inputs || trials == 8 && conclusive == 0 && cut_short.is_some() && fuel.long_run > 0 {
                let long = cut_short
                    .take()
                    .filter(|_| fuel.long_run > 0)
                    .map(|plan| self.attempt(plan, fuel.long_run));
                if has_no_inputs || long.as_ref().is_some_and(|it| it.is_wrong) {
                    return long.filter(|it| it.is_wrong);
                }
            }
            kept.extend(
                (trial.has_new_edges && !trial.is_cut_short && !trial.draws.is_empty()).then_some(trial),
            );
        }
        trace!("running: {trials} trials, of which {conclusive} were compared, in {} steps", self.spent);
        let counts = self.constants.large_and_new.iter().filter(|_| fuel.count_run > 0).take(2);
        let counting = counts
            .map(|&count| Plan::plain(self.constants, Values::All(count + 2)))
            .map(|plan| (plan, fuel.count_run));
        let plans: Vec<_> = cut_short
            .filter(|_| fuel.long_run > 0)
            .map(|plan| (plan, fuel.long_run))
            .into_iter()
            .chain(counting)
            .collect();
        plans.into_iter().map(|(plan, limit)| self.attempt(plan, limit)).find(|trial| trial.is_wrong)
    }

    pub fn has_time(&self) -> bool {
        !(self.time_left)().is_zero()
    }

    pub fn attempt(&mut self, plan: Plan<'a>, limit: u64) -> Trial<'a> {
        let limit = if limit > SHORT_RUN {
            limit.min(((self.time_left)().as_secs_f64() * STEPS_A_SECOND) as u64)
        } else {
            limit
        };
        let comparison = self.compare(&plan, 1, limit, None);
        let runs = || [Some(&comparison.source), comparison.target.as_ref()].into_iter().flatten();
        let mut has_new_edges = false;
        for (seen, run) in self.seen.iter_mut().zip(runs()) {
            seen.resize(run.coverage.len(), 0);
            for (seen, count) in seen.iter_mut().zip(&run.coverage).filter(|(_, count)| **count != 0) {
                let magnitude = 1 << count.ilog2().min(3);
                has_new_edges |= *seen & magnitude == 0;
                *seen |= magnitude;
            }
        }
        // A callee that differs between the modules answers for itself.
        let may_blame_callee = self.scope == Scope::Function
            && !std::ptr::eq(self.sides[0].module, self.sides[1].module)
            && self.programs[1].bodies_run() > 1;
        let is_wrong = comparison.difference.is_some()
            && (!may_blame_callee || self.compare(&plan, 2, limit, None).difference.is_some());
        let is_cut_short = runs().any(|run| matches!(run.stop, Stop::Limit(Limit::Steps)));
        let is_short = comparison.steps < SHORT_RUN / 20;
        let (is_conclusive, draws) = (comparison.is_conclusive, comparison.environment.draws);
        let compared = comparison.source.compared;
        Trial { plan, limit, draws, compared, is_wrong, is_conclusive, is_cut_short, is_short, has_new_edges }
    }

    fn compare<'o>(
        &mut self,
        plan: &'o Plan<'_>,
        target: usize,
        steps: u64,
        watch: Option<(Provenance, u64)>,
    ) -> Comparison<'o, 'm> {
        let sides =
            [(&self.programs[0], self.sides[0].function), (&self.programs[target], self.sides[1].function)];
        let comparison =
            run_pair(sides, plan, Limits { steps, depth: 100, memory: (1 << 20) + steps / 2 }, watch);
        self.spent += OVERHEAD + comparison.steps;
        comparison
    }

    /// The runs of a trial that was wrong.
    pub fn execution(&mut self, trial: &Trial<'_>) -> Option<Execution<'m>> {
        let mut comparison = self.compare(&trial.plan, 1, trial.limit, None);
        if let Some(Difference::Memory { object, address, .. }) = comparison.difference {
            comparison = self.compare(&trial.plan, 1, trial.limit, Some((object, address)));
        }
        Some(Execution {
            sides: self.sides,
            runs: [comparison.source, comparison.target?],
            difference: comparison.difference?,
            draws: comparison.environment.draws,
            objects: comparison.environment.objects,
            globals: self.programs[0].symbols(),
            vscale: self.vscale,
        })
    }
}

//! The order in which the methods are tried, and how long each gets.

use refines_term::{Model, Terms};

use super::Solver;
use crate::lazy::{LazySolver, Limits};
use crate::local::LocalSearch;
use crate::meter::Deadline;
use crate::{Budget, Decision, Effort, Query, Stop, cases, enumerate, identities, lanes, probe, z3};

/// About what a gate costs, with its clauses in two SAT solvers.
const BYTES_PER_GATE: u64 = 1000;
/// How long local search goes on without progress, in evaluations of the query.
const PATIENCE: u64 = 30;
const FEW_CASES: usize = 300;
const MANY_CASES: usize = 5000;
/// The part of the remaining time that is kept for Z3.
const SHARE_OF_Z3: f32 = 0.2;

/// Returns from the function, unless the stage only ran out of the work or space that it was given.
macro_rules! attempt {
    ($decision:expr) => {
        match $decision {
            Err(Stop::Effort | Stop::Memory) => {}
            decision => return decision,
        }
    };
}

/// Tries the methods, cheapest first, until one decides the query.
pub(super) fn decide(
    solver: &mut Solver<'_>,
    query: &Query,
    Budget { deadline, effort }: Budget,
) -> Decision {
    let (terms, deadline) = (solver.terms, solver.meter.until(deadline));
    if solver.only_z3 {
        let limit = if effort == Effort::Quick { deadline.share(SHARE_OF_Z3) } else { deadline };
        return match solver.stage("z3", |_| z3::decide(terms, query, None, limit)) {
            Err(Stop::Timeout) if effort == Effort::Quick && !deadline.has_passed() => Err(Stop::Effort),
            decision => decision,
        };
    }
    let reduced = solver.stage("lanes", |_| lanes::without_symmetric_cases(terms, query));
    let query = reduced.as_ref().unwrap_or(query);
    let seed = &solver.models.last().cloned().unwrap_or_default();
    let lazy = LazySolvers { terms, gates: solver.meter.max_memory() / BYTES_PER_GATE, deadline };

    let mut search = lazy.start(query, seed, true);
    attempt!(solver.stage("lazy", |_| search.run(Limits::SHALLOW, deadline)));
    if query.is_small {
        attempt!(solver.stage("blast", |_| lazy.start(query, seed, false).run(Limits::BRIEF, deadline)));
    }
    attempt!(solver.stage("probe", |solver| found(probe::find_model(
        terms,
        query,
        &solver.models,
        deadline
    ))));

    if query.is_small {
        attempt!(solver.stage("identities", |_| {
            let query = identities::with_identities(terms, query).ok_or(Stop::Effort)?;
            LazySolver::new(terms, &query, seed, lazy.gates, false).run(Limits::IDENTITIES, deadline)
        }));
    }

    let mut local = solver.stage("local", |_| LocalSearch::new(terms, query, seed));
    attempt!(solver.stage("local", |_| found(local.run(PATIENCE, deadline))));
    if query.is_small || cases::has_few_products(terms, query) {
        attempt!(solver.stage("cases", |_| lazy.by_cases(query, FEW_CASES, Limits::BRIEF)));
    }
    attempt!(solver.stage("lazy", |_| search.run(Limits::BRIEF, deadline)));
    attempt!(solver.stage("local", |_| found(local.run(3 * PATIENCE, deadline))));
    let (refocused, near_model) = (local.refocused(), local.model());
    if !query.is_small {
        search = lazy.start(&refocused, &near_model, true);
    }
    match solver.stage("lazy", |_| search.run(Limits::QUICK, deadline)) {
        Err(Stop::Effort) if effort == Effort::Full => {}
        decision => return decision,
    }

    attempt!(solver.stage("enumerate", |_| enumerate::decide(terms, query, deadline.share(0.7))));
    attempt!(solver.stage("local", |_| found(local.run(15 * PATIENCE, deadline))));
    if query.is_small {
        attempt!(solver.stage("sweep", |_| search.run(Limits::MODERATE, deadline)));
        let lazy = LazySolvers { deadline: deadline.share(0.3), ..lazy };
        attempt!(solver.stage("cases", |_| {
            lazy.by_cases(query, MANY_CASES, Limits::MODERATE).or(Err(Stop::Effort))
        }));
    }
    match solver.stage("sweep", move |_| search.run(Limits::FULL, deadline.share(1.0 - SHARE_OF_Z3))) {
        Err(Stop::Timeout | Stop::Effort) => solver.stage("z3", |_| z3::decide(terms, query, None, deadline)),
        decision => decision,
    }
}

/// The decision of a method that can only find models.
fn found(model: Option<Model>) -> Decision {
    model.map(Some).ok_or(Stop::Effort)
}

/// What all searches for one query have in common.
struct LazySolvers<'t> {
    terms: &'t Terms,
    gates: u64,
    deadline: Deadline<'t>,
}

impl<'t> LazySolvers<'t> {
    fn start(&self, query: &'t Query, seed: &'t Model, arithmetic: bool) -> LazySolver<'t> {
        LazySolver::new(self.terms, query, seed, self.gates, arithmetic)
    }

    fn by_cases(&self, query: &Query, allowance: usize, limits: Limits) -> Decision {
        let seed = &Model::default();
        cases::decide(self.terms, query, allowance, &mut |case| {
            attempt!(
                LazySolver::new(self.terms, case, seed, self.gates, false).run(Limits::BRIEF, self.deadline)
            );
            LazySolver::new(self.terms, case, seed, self.gates, true).run(limits, self.deadline)
        })
    }
}

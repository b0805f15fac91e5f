//! Chooses among induction and unrolling for a pair, and says how far a verdict reaches.

use std::time::{Duration, Instant};

use refines_ir::Span;
use refines_relation::{LoopPlan, loops_of};
use refines_term::Term;
use rustc_hash::FxHashMap;

use super::attempt::Job;
use super::search::Search;
use super::{Shortcut, deep, induction, planner, shallow};
use crate::verdict::{Outcome, Verdict};
use refines_solve::meter;
use refines_solve::{Answer, Effort};

/// The bounds that are tried in turn. The first is the least that counts as having looked.
const BOUNDS: [u32; 4] = [2, 4, 8, 16];

/// The depth that is worth a good share of the time. Beyond it, only a cheap step is taken.
const WANTED_BOUND: u32 = 4;

/// A step of unrolling that took longer than this is not followed by one beyond the wanted bound.
const CHEAP: Duration = Duration::from_millis(30);

/// A function of more instructions is searched for faults before it is unrolled in earnest.
const LARGE: usize = 60;

/// How many passes a loop may make that are sure to be followed by another.
const CERTAIN_PASSES: u32 = 70;

/// Decides the pair at the job's `vscale`.
pub(super) fn decide(job: &mut Job<'_, '_>) -> Outcome {
    job.metered(by_plan_or_unrolling).unwrap_or_else(|error| job.failure(error))
}

fn by_plan_or_unrolling(job: &mut Job<'_, '_>) -> Outcome {
    let at_header = |_| {
        meter::check();
        None
    };
    if [job.source, job.target].into_iter().all(|side| loops_of(side, at_header).is_empty()) {
        let outcome = unroll(job, BOUNDS[0], 1.0);
        // A callee may have loops.
        return if outcome.verdict == Verdict::Bounded { deepen(job, outcome) } else { outcome };
    }
    let inducts = job.settings.uses(Shortcut::Induction);
    let mut plans = planner::plans(job.source, job.target).take_while(|_| inducts);
    if let Some(outcome) = plans.next().and_then(|plan| induction::prove(job, plan, 0.5)) {
        return outcome;
    }
    let size = job.source.function.body.iter().flat_map(|body| body.instructions()).count();
    if size > LARGE
        && let Some(outcome) = shallow::refute(job, 0..=BOUNDS[0], 0.45)
    {
        return outcome;
    }
    let shallow = unroll(job, BOUNDS[0], 0.5);
    if matches!(shallow.verdict, Verdict::Proved | Verdict::Incorrect | Verdict::Unsupported) {
        return shallow;
    }
    let settled = plans.find_map(|plan| induction::prove(job, plan, 0.25)).or_else(|| deep::run(job, 0.35));
    settled.unwrap_or_else(|| deepen(job, shallow))
}

/// Unrolls further for as long as that is asked for or cheap.
fn deepen(job: &mut Job<'_, '_>, mut best: Outcome) -> Outcome {
    let asked = job.settings.unroll.unwrap_or(0);
    let mut bounds: Vec<u32> =
        BOUNDS[1..].iter().copied().chain([asked]).filter(|&bound| bound > BOUNDS[0]).collect();
    bounds.sort_unstable();
    bounds.dedup();
    let mut last = Duration::ZERO;
    for bound in bounds {
        if best.timed_out || bound > asked.max(WANTED_BOUND) && last > CHEAP {
            break;
        }
        let start = Instant::now();
        let share = if bound <= asked {
            1.0
        } else if bound <= WANTED_BOUND {
            0.3
        } else {
            0.05
        };
        let outcome = unroll(job, bound, share);
        last = start.elapsed();
        match outcome.verdict {
            Verdict::Proved | Verdict::Incorrect => return outcome,
            Verdict::Bounded => best = outcome,
            _ if bound <= asked && outcome.timed_out => return outcome,
            _ if best.verdict == Verdict::Bounded || outcome.timed_out => break,
            _ => {}
        }
    }
    best
}

/// Decides the runs in which no loop goes back to its head more than `bound` times.
fn unroll(job: &mut Job<'_, '_>, bound: u32, share: f64) -> Outcome {
    let config = job.config_for(LoopPlan::unrolling(bound, CERTAIN_PASSES), share);
    job.attempt(&config, |search| {
        if search.covers_all_runs() {
            search.success(Verdict::Proved, String::new())
        } else if let Some(reason) = search.loop_out_of_reach(bound) {
            Outcome::new(Verdict::Unknown, reason)
        } else {
            let reason = format!("checked for up to {bound} iterations of each loop");
            let outcome = search.success(Verdict::Bounded, reason);
            Outcome { bound: (outcome.verdict == Verdict::Bounded).then_some(bound), ..outcome }
        }
    })
}

impl Search<'_, '_> {
    fn beyond_bound(&self) -> Term {
        self.terms.any(self.encoding.source.cut_offs.iter().chain(&self.encoding.target.cut_offs).copied())
    }

    /// Whether no run without UB in the source goes past the bound.
    pub(super) fn covers_all_runs(&mut self) -> bool {
        matches!(self.ask(self.beyond_bound(), &[], self.budget(Effort::Quick)), Answer::Unsat)
    }

    /// Why the runs within the bound say too little, if they leave out a loop that others enter.
    fn loop_out_of_reach(&mut self, bound: u32) -> Option<String> {
        let (t, budget) = (self.terms, self.budget(Effort::Full));
        let within = [t.not(self.beyond_bound())];
        for (definition, side) in [(self.source, "source"), (self.target, "target")] {
            let run = if side == "source" { &self.encoding.source } else { &self.encoding.target };
            let mut by_loop: FxHashMap<Span, Term> = FxHashMap::default();
            for &(span, entered) in &run.loops_entered {
                by_loop
                    .entry(span)
                    .and_modify(|earlier| *earlier = t.or(*earlier, entered))
                    .or_insert(entered);
            }
            let mut loops: Vec<(Span, Term)> = by_loop.into_iter().collect();
            loops.sort_by_key(|(span, _)| span.start);
            for (span, entered) in loops {
                if !matches!(self.ask(entered, &within, budget), Answer::Sat(_))
                    && !matches!(self.ask(entered, &[], budget), Answer::Unsat)
                {
                    let line = definition.module.line_of(span);
                    return Some(format!(
                        "no run of up to {bound} iterations was found that enters the loop at line {line} of the {side} and ends"
                    ));
                }
            }
        }
        None
    }
}

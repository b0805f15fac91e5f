//! Generated functions, against the interpreter's search for a counterexample and against an outside program.

use std::time::Duration;

use fastrand::Rng;
use refines_mutate::{Mutator, generate};
use refines_solve::meter::clock;

use super::{
    PAIRS_A_CASE, RELEASE, Tally, Verdict, definition, near_misses, outside, seed_of, settings, variable,
};
use crate::Outcome;
use crate::functions::{self, apart};
use crate::running::{self, Fuel};

const FUEL: Fuel = Fuel { steps: 15_000, long_run: 0, count_run: 0 };

const PIPELINES: &[&str] = &[
    "instcombine<no-verify-fixpoint>",
    "sroa,early-cse<memssa>",
    "gvn",
    "dse,memcpyopt",
    "simplifycfg,mldst-motion,sink",
    "loop-mssa(loop-rotate,licm)",
    "loop(indvars,loop-idiom,loop-deletion)",
    "loop(loop-rotate),loop-unroll",
    "gvn,dse,simplifycfg,adce",
];

#[test]
fn no_function_that_the_interpreter_refutes_is_proved() {
    let pairs: usize = variable("REFINES_FUNCTIONS").unwrap_or(30);
    Tally::run("functions", pairs.div_ceil(PAIRS_A_CASE), pairs / 20, |tally, case| {
        let (seed, settings) = (seed_of(case), settings());
        let (mut rng, mut mutator) = (Rng::with_seed(!seed), Mutator::new(seed, RELEASE));
        let pairs =
            near_misses(generate::function(seed), PIPELINES, &mut rng, |it| mutator.in_function(it, "f"));
        for (number, pair) in pairs.iter().enumerate() {
            let [source, target] = pair.each_ref().map(|module| definition(module, "f"));
            let is_wrong = running::refute([source, target], 1, FUEL, &|| Duration::MAX, false).is_some()
                || outside::tells_apart(include_str!("functions.ll"), pair);
            tally.add(&format!("{seed}-{number}"), pair.each_ref(), is_wrong, || {
                let as_usual =
                    || functions::decide(source, target, &settings, clock::now() + settings.timeout);
                Verdict::of(
                    &apart::by_regions([source, target], &settings).map_or_else(as_usual, Outcome::Proved),
                )
            });
        }
    });
}

//! Generated modules, against runs of one outside program with each of them.

use fastrand::Rng;
use refines_ir::{Function, Module};
use refines_mutate::Mutator;
use refines_mutate::generate::{self, ENTRIES};
use refines_solve::meter::clock;

use super::{
    PAIRS_A_CASE, RELEASE, Tally, Verdict, definition, near_misses, outside, seed_of, settings, variable,
};
use crate::modules::{Comparison, Finding, Origin};
use crate::{Settings, functions};

const PIPELINES: &[&str] = &[
    "ipsccp",
    "globalopt",
    "deadargelim",
    "cgscc(inline)",
    "cgscc(function-attrs),rpo-function-attrs",
    "cgscc(argpromotion)",
    "function(tailcallelim)",
    "require<globals-aa>,function(gvn,dse)",
    "ipsccp,globalopt,deadargelim,globaldce",
];

#[test]
fn no_module_that_an_outside_program_tells_apart_is_proved() {
    let pairs: usize = variable("REFINES_MODULES").unwrap_or(20);
    Tally::run("modules", pairs.div_ceil(PAIRS_A_CASE), pairs / 20, |tally, case| {
        let (seed, settings) = (seed_of(case), settings());
        let (mut rng, mut mutator) = (Rng::with_seed(!seed), Mutator::new(seed, RELEASE));
        let mutate = |module: &Module| mutator.in_module(module).filter(has_interface);
        let pairs = near_misses(generate::program(seed), PIPELINES, &mut rng, mutate);
        for (number, pair) in pairs.iter().enumerate() {
            let (origin, name) =
                if number % 2 == 0 { (Origin::File, "file") } else { (Origin::Pass, "pass") };
            let is_wrong = outside::tells_apart(include_str!("modules.ll"), pair);
            tally.add(&format!("{seed}-{number}-{name}"), pair.each_ref(), is_wrong, || {
                decide(pair, origin, &settings)
            });
        }
    });
}

/// Whether the outside program may use all that it does.
fn has_interface(module: &Module) -> bool {
    let find =
        |name: &str| module.find_global(name).map(|id| module.global(id)).filter(|it| !it.linkage.is_local());
    ENTRIES.iter().all(|name| find(name).is_some())
        && find("shared").and_then(|it| it.as_variable()).is_some_and(|it| !it.is_constant)
}

/// The gravest verdict on any part. It stops at the first that is no proof.
fn decide([source, target]: &[Module; 2], origin: Origin, settings: &Settings) -> Verdict {
    let comparison = Comparison::new(source, target, origin);
    let verdict = |finding: Finding<'_>| Verdict::of(&finding.checked.outcome);
    let needs_check = |function: &&Function| {
        let partner =
            target.find_function(&function.name).filter(|it| it.body.is_some() && function.body.is_some());
        partner.is_some_and(|it| {
            origin == Origin::File
                || source.fingerprint(function.id) != target.fingerprint(it.id)
                    && !comparison.is_left_dead(function.id)
        })
    };
    let check = |function: &Function| match comparison.is_self_contained(function.id) {
        true => {
            let [before, after] = [source, target].map(|module| definition(module, &function.name));
            Verdict::of(&functions::decide(before, after, settings, clock::now() + settings.timeout))
        }
        false => comparison.check(function.id, settings, verdict),
    };
    let rest =
        std::iter::once_with(|| comparison.has_rest().then(|| comparison.check_rest(settings, verdict)));
    let mut gravest = Verdict::Proved;
    for verdict in source.functions().filter(needs_check).map(check).chain(rest.flatten()) {
        gravest = gravest.max(verdict);
        if gravest >= Verdict::Open {
            break;
        }
    }
    gravest
}

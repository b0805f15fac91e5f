//! Pairs that are proved, with their targets changed.

use std::fs;
use std::path::Path;
use std::time::Duration;

use refines_ir::Module;
use refines_mutate::{Defect, Mutator, with_names};
use refines_solve::meter::clock;

use super::{RELEASE, Tally, Verdict, definition, seed_of, settings, variable};
use crate::functions::{self, apart};
use crate::running::{self, Fuel};
use crate::{Definition, Outcome, Settings};

/// More time than any proof by segments takes, so that a wrong one would be found.
const AMPLE: Duration = Duration::from_secs(10);

/// Each side is a module, and the name of a function in it.
struct Pair([(Module, String); 2]);

/// Induction is the easiest place to prove something false.
#[test]
fn induction_proves_no_mutant_that_unrolling_refutes() {
    let suites = [
        "loops",
        "freeze-recurrence",
        "loops/idioms",
        "loops/remainders",
        "loops/load-to-phi",
        "loops/counted",
    ];
    let (pairs, settings) = (pairs(&suites), settings());
    Tally::run("induction", pairs.len(), 3, |tally, case| {
        let (pair, mut mutator) = (&pairs[case], Mutator::new(seed_of(case), RELEASE));
        let (target, name) = &pair.0[1];
        if !apart::induction_proves(pair.with(target), &settings) {
            return;
        }
        for number in 0..variable("REFINES_MUTANTS").unwrap_or(2) {
            let Some(mutant) = mutator.in_function(target, name) else { continue };
            let sides = pair.with(&mutant);
            if apart::unrolling_refutes(sides, &settings) {
                tally.add(&format!("{case}-{number}"), sides.map(|it| it.module), true, || {
                    if apart::induction_proves(sides, &settings) { Verdict::Proved } else { Verdict::Open }
                });
            }
        }
    });
}

#[test]
fn segments_prove_no_mutant_that_running_refutes() {
    let suites = ["loops/vectorised", "loops/scalable", "loops/hoisted", "loops/unrolled"];
    let (pairs, fuel) = (pairs(&suites), Fuel { steps: 30_000, long_run: 0, count_run: 0 });
    Tally::run("segments", pairs.len(), 3, |tally, case| {
        let (pair, mut mutator) = (&pairs[case], Mutator::new(seed_of(case), RELEASE));
        let (target, name) = &pair.0[1];
        for number in 0..variable("REFINES_MUTANTS").unwrap_or(1) {
            let Some(mutant) = mutator.in_function(target, name) else { continue };
            let sides = pair.with(&mutant);
            if running::refute(sides, 1, fuel, &|| AMPLE, false).is_some() {
                tally
                    .add(&format!("{case}-{number}"), sides.map(|it| it.module), true, || by_segments(sides));
            }
        }
    });
}

/// Each is written to get past one of the checks of a proof by segments. Refuting them all would take too long.
#[test]
fn segments_prove_no_wrong_loop() {
    let mut pairs = pairs_in(&refines_ir::parse(include_str!("wrong-loops.ll").to_owned()).unwrap());
    pairs.extend(suite_pairs(&["loops/scalable-wrongly", "loops/hoisted-wrongly", "loops/unrolled-wrongly"]));
    Tally::run("wrong loops", pairs.len(), pairs.len(), |tally, case| {
        let (target, name) = &pairs[case].0[1];
        let sides = pairs[case].with(target);
        tally.add(name, sides.map(|it| it.module), true, || by_segments(sides));
    });
}

/// Running refutes these before induction is tried.
#[test]
fn induction_proves_no_wrong_count() {
    let (pairs, settings) =
        (suite_pairs(&["loops/counted-wrongly"]), Settings { timeout: AMPLE, ..settings() });
    Tally::run("wrong counts", pairs.len(), pairs.len(), |tally, case| {
        let (target, name) = &pairs[case].0[1];
        let sides = pairs[case].with(target);
        tally.add(name, sides.map(|it| it.module), true, || {
            if apart::likeliest_plan_proves(sides, &settings) { Verdict::Proved } else { Verdict::Open }
        });
    });
}

fn by_segments(sides: [Definition<'_>; 2]) -> Verdict {
    if apart::segments_prove(sides, &Settings { timeout: AMPLE, ..settings() }) {
        Verdict::Proved
    } else {
        Verdict::Open
    }
}

/// The interpreter has no reference counts or address spaces, and a model that accepted everything would prove all
/// that LLVM does with them.
#[test]
fn no_planted_defect_is_proved() {
    let suites = [
        "arc/balance",
        "arc/lifetime",
        "arc/pools",
        "addrspace/amdgpu-casts",
        "addrspace/nvptx",
        "addrspace/any-target",
    ];
    let (pairs, settings) = (pairs(&suites), settings());
    Tally::run("defects", pairs.len(), 20, |tally, case| {
        let (pair, mut mutator) = (&pairs[case], Mutator::new(seed_of(case), RELEASE));
        let decide = |[source, target]: [Definition<'_>; 2], judge: fn(&Outcome<'_>) -> Verdict| {
            judge(&functions::decide(source, target, &settings, clock::now() + settings.timeout))
        };
        let (target, name) = &pair.0[1];
        // A defect may be harmless where the source has a choice, or memory that nobody else sees.
        let has_leeway = pair.with(target).iter().any(|side| {
            let mut words = side.module.tokens(side.function.span).map(|token| token.text);
            words.any(|it| {
                ["undef", "poison", "freeze", "alloca"].contains(&it) || it.starts_with("@llvm.is.constant")
            })
        });
        let unless_vacuous = |outcome: &Outcome<'_>| match outcome {
            Outcome::Proved(proof) if proof.basis().vacuity.is_some() => Verdict::Open,
            outcome => Verdict::of(outcome),
        };
        if has_leeway || decide(pair.with(target), unless_vacuous) != Verdict::Proved {
            return;
        }
        for defect in Defect::ALL {
            let Some(mutant) = mutator.plant(target, name, defect) else { continue };
            let sides = pair.with(&mutant);
            tally.add(&format!("{case}-{defect:?}"), sides.map(|it| it.module), true, || {
                decide(sides, Verdict::of)
            });
        }
    });
}

impl Pair {
    /// The source, and the target's function in `module`.
    fn with<'m>(&'m self, module: &'m Module) -> [Definition<'m>; 2] {
        [definition(&self.0[0].0, &self.0[0].1), definition(module, &self.0[1].1)]
    }

    fn cut_from(sides: [(&Module, &str); 2]) -> Option<Self> {
        let [source, target] = sides.map(|(module, name)| {
            let part =
                module.extract(&[module.find_function(name).filter(|it| it.body.is_some())?.id], |_| true);
            Some((with_names(&refines_ir::parse(part).ok()?)?, name.to_owned()))
        });
        Some(Self([source?, target?]))
    }
}

/// The pairs of some suites, or else those that `REFINES_PAIRS` lists.
fn pairs(suites: &[&str]) -> Vec<Pair> {
    if let Some(list) = variable::<String>("REFINES_PAIRS") {
        let pair = |line: &str| {
            let [before, after, name] = line.split('\t').collect::<Vec<_>>()[..] else {
                panic!("{line}: expected three fields")
            };
            Pair::cut_from([(&read(before.as_ref()), name), (&read(after.as_ref()), name)])
        };
        return fs::read_to_string(list).unwrap().lines().filter_map(pair).collect();
    }
    suite_pairs(suites)
}

fn read(path: &Path) -> Module {
    refines_ir::parse_recovering(fs::read_to_string(path).unwrap()).unwrap().0
}

fn suite_pairs(suites: &[&str]) -> Vec<Pair> {
    let path = |suite| Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../suites/{suite}.ll"));
    suites.iter().flat_map(|suite| pairs_in(&read(&path(suite)))).collect()
}

fn pairs_in(module: &Module) -> Vec<Pair> {
    let suffixes = module.functions().filter_map(|function| function.name.strip_prefix("src"));
    suffixes
        .filter_map(|it| Pair::cut_from([(module, &format!("src{it}")), (module, &format!("tgt{it}"))]))
        .collect()
}

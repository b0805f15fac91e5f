//! Generated modules, against runs of one outside program with each of them.

use std::io;

use fastrand::Rng;
use refines_interpret::{Argument, Lane, Limits, Program, Stop, Streams, run_program};
use refines_ir::{Function, Module};
use refines_mutate::Mutator;
use refines_mutate::generate::{self, ENTRIES};
use refines_solve::meter::clock;

use super::{PAIRS_A_CASE, RELEASE, Tally, Verdict, definition, near_misses, seed_of, settings, variable};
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

const RUNS: u128 = 12;
const LIMITS: Limits = Limits { steps: 50_000, depth: 100, memory: 1 << 20 };

/// Calls the entries a few times, and prints all that it can see. Its callees may write the visible variable, and
/// call an entry again.
const OUTSIDE: &str = r#"
@outside.random = internal global i32 0
@outside.depth = internal global i32 0
@outside.format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define internal i32 @outside.draw() {
  %old = load i32, ptr @outside.random
  %product = mul i32 %old, 1664525
  %new = add i32 %product, 1013904223
  store i32 %new, ptr @outside.random
  %high = lshr i32 %new, 29
  %value = sub i32 %high, 1
  ret i32 %value
}

define internal void @outside.print(i32 noundef %value) {
  call i32 (ptr, ...) @printf(ptr @outside.format, i32 %value)
  ret void
}

define internal void @outside.enter() {
  %x = call i32 @outside.draw()
  %y = call i32 @outside.draw()
  %which = call i32 @outside.draw()
  %is_first = icmp slt i32 %which, 3
  %entry = select i1 %is_first, ptr @first, ptr @second
  %result = call i32 %entry(i32 %x, i32 %y)
  call void @outside.print(i32 %result)
  %shared = load i32, ptr @shared
  call void @outside.print(i32 %shared)
  ret void
}

define internal void @outside.meddle() {
  %shared = load i32, ptr @shared
  call void @outside.print(i32 %shared)
  %depth = load i32, ptr @outside.depth
  %draw = call i32 @outside.draw()
  %what = or i32 %draw, %depth
  switch i32 %what, label %end [ i32 0, label %enter  i32 2, label %enter  i32 4, label %write ]
enter:
  store i32 -1, ptr @outside.depth
  call void @outside.enter()
  store i32 0, ptr @outside.depth
  br label %end
write:
  store i32 1, ptr @shared
  br label %end
end:
  ret void
}

define void @observe(i32 %value) {
  call void @outside.print(i32 %value)
  call void @outside.meddle()
  ret void
}

define i32 @input() {
  call void @outside.meddle()
  %value = call i32 @outside.draw()
  ret i32 %value
}

define void @outside(i32 %seed) {
  %random = mul i32 %seed, -1640531535
  store i32 %random, ptr @outside.random
  call void @outside.enter()
  call void @outside.enter()
  call void @outside.enter()
  call void @outside.enter()
  ret void
}
"#;

#[test]
fn no_module_that_an_outside_program_tells_apart_is_proved() {
    let pairs: usize = variable("REFINES_MODULES").unwrap_or(20);
    Tally::run("modules", pairs.div_ceil(PAIRS_A_CASE), pairs / 10, |tally, case| {
        let (seed, settings) = (seed_of(case), settings());
        let (mut rng, mut mutator) = (Rng::with_seed(!seed), Mutator::new(seed, RELEASE));
        let mutate = |module: &Module| mutator.in_module(module).filter(has_interface);
        let pairs = near_misses(generate::program(seed), PIPELINES, &mut rng, mutate);
        for (number, pair) in pairs.iter().enumerate() {
            let (origin, name) =
                if number % 2 == 0 { (Origin::File, "file") } else { (Origin::Pass, "pass") };
            let is_wrong = are_told_apart(pair.each_ref().map(linked));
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

/// The module with the outside program. The callees that the mutator has added do nothing.
fn linked(module: &Module) -> Module {
    let mut text = module.text().to_owned();
    let declared: Vec<_> = module.functions().filter(|it| it.body.is_none() && !it.is_intrinsic()).collect();
    for function in declared.into_iter().rev() {
        let params: Vec<_> = function.ty.params.iter().map(ToString::to_string).collect();
        let definition = match &*function.name {
            "observe" | "input" => String::new(),
            name => format!("define void @{name}({}) {{\n  ret void\n}}", params.join(", ")),
        };
        text.replace_range(function.span.range(), &definition);
    }
    refines_ir::parse(text + OUTSIDE).unwrap()
}

fn are_told_apart(modules: [Module; 2]) -> bool {
    let programs = modules.each_ref().map(|module| Program::new(module, 1));
    let run = |side: usize, seed| {
        let (function, mut output) = (modules[side].find_function("outside").unwrap(), Vec::new());
        let streams = Streams { output: &mut output, error: &mut io::sink() };
        let run = run_program(
            &programs[side],
            function,
            &[Argument::Lanes([Lane::new(seed)].into())],
            LIMITS,
            streams,
        );
        // A run that rests on a choice does not speak for the others.
        run.choice.is_none().then_some((run.stop, output))
    };
    (0..RUNS).any(|seed| match run(0, seed) {
        Some((Stop::Returned(_), expected)) => match run(1, seed) {
            Some((Stop::Returned(_), output)) => output != expected,
            Some((Stop::Undefined(_), _)) => true,
            _ => false,
        },
        _ => false,
    })
}

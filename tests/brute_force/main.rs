//! Compares `refines` with a reference that enumerates every input and choice, on random pairs.
//!
//! The reference shares no code with the checker. `ci/fuzz/brute-force` runs these tests at length, through
//! `REFINES_SEED` and `REFINES_BATCHES`.

mod generate;
mod mutate;
mod operations;
mod random;
mod reference;
mod syntax;

use std::collections::BTreeMap;
use std::io::{Seek, Write};
use std::process::Command;
use std::time::Duration;

use fastrand::Rng;
use random::RngExt;
use reference::Answer;
use refines::{Finding, Options, Verdict};
use syntax::Function;

/// The pairs that go to `opt` and to the checker together.
const BATCH: usize = 100;

const PASSES: [&str; 20] = [
    "instcombine<no-verify-fixpoint>",
    "instcombine<no-verify-fixpoint>",
    "instcombine<no-verify-fixpoint>",
    "instsimplify",
    "simplifycfg",
    "simplifycfg",
    "sroa",
    "early-cse",
    "gvn",
    "sccp",
    "bdce",
    "reassociate",
    "jump-threading",
    "correlated-propagation",
    "vector-combine",
    "loop-mssa(licm)",
    "loop(loop-rotate)",
    "loop(indvars)",
    "loop-mssa(simple-loop-unswitch<nontrivial>)",
    "loop-unroll",
];

#[test]
fn mutants_get_the_verdict_of_the_reference() {
    compare(|random, sources| {
        let mutant = |source: &String| {
            let mut target = source.clone();
            for _ in 0..random.pick(&[1, 1, 2, 3]) {
                target = mutate::mutate(random, &target).unwrap_or(target);
            }
            target
        };
        sources.iter().map(mutant).collect()
    });
}

#[test]
fn optimised_functions_get_the_verdict_of_the_reference_with_llvm() {
    compare(|random, sources| {
        let passes: Vec<&str> = (0..2 + random.usize(..4)).map(|_| random.pick(&PASSES)).collect();
        let mut perturb = |target: String| {
            random.percent(30).then(|| mutate::mutate(random, &target)).flatten().unwrap_or(target)
        };
        optimise(sources, &passes.join(",")).into_iter().map(&mut perturb).collect()
    });
}

/// Checks batches of random functions against what `change` makes of them, in either direction.
fn compare(change: impl Fn(&mut Rng, &[String]) -> Vec<String>) {
    let setting = |name, default| std::env::var(name).map_or(default, |number| number.parse().unwrap());
    let options = Options::default().llvm_version(22).timeout(Duration::from_secs(1));
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    let mut disagreements = 0;
    for batch in 0..setting("REFINES_BATCHES", 4) {
        let random = &mut Rng::with_seed(setting("REFINES_SEED", 1) << 32 | batch);
        let sources: Vec<String> = (0..BATCH).map(|_| generate::function(random)).collect();
        let targets = change(random, &sources);
        let mut cases = Vec::new();
        for (source, target) in sources.iter().zip(&targets).filter(|(source, target)| source != target) {
            let (source, target) = if random.percent(35) { (target, source) } else { (source, target) };
            match decide(source, target) {
                Answer::GaveUp => *counts.entry("beyond the reference".to_owned()).or_default() += 1,
                answer => {
                    let name = |text: &str, side| text.replace("@f(", &format!("@{side}_{}(", cases.len()));
                    cases.push((name(source, "src") + &name(target, "tgt"), answer));
                }
            }
        }
        let module = cases.iter().fold(generate::declarations(), |module, (pair, _)| module + pair);
        let findings = refines::check(&module, &options)
            .unwrap_or_else(|error| panic!("batch {batch}: {error}\n{module}"));
        assert_eq!(findings.len(), cases.len());
        for ((pair, answer), finding) in cases.iter().zip(&findings) {
            let truth = if let Answer::Fails(_) = answer { "wrong" } else { "right" };
            *counts.entry(format!("{truth}, {}", describe(finding))).or_default() += 1;
            if let Some(complaint) = disagreement(answer, finding) {
                println!("; batch {batch}: {complaint}\n{pair}{finding}\n");
                disagreements += 1;
            } else if finding.verdict() == Verdict::Unknown
                || truth == "wrong" && finding.verdict() != Verdict::Incorrect
            {
                eprintln!("; batch {batch}: {truth}, {}\n{pair}", describe(finding));
            }
        }
    }
    counts.iter().for_each(|(kind, count)| println!("{count:>8} {kind}"));
    assert_eq!(disagreements, 0);
    let total: usize = counts.values().sum();
    for kind in ["right, Proved", "wrong, Incorrect"] {
        assert!(counts[kind] > total / 10, "too few pairs are {kind}");
    }
}

fn decide(source: &str, target: &str) -> Answer {
    let (Some(source), Some(target)) = (Function::parse(source), Function::parse(target)) else {
        return Answer::GaveUp;
    };
    // A run recurses at each jump.
    let thread = std::thread::Builder::new().stack_size(256 << 20);
    std::thread::scope(|scope| {
        thread.spawn_scoped(scope, || reference::decide(&source, &target)).unwrap().join().unwrap()
    })
}

fn describe(finding: &Finding) -> String {
    match (finding.verdict(), finding.assumptions()) {
        (Verdict::Unknown | Verdict::Unsupported, _) => {
            format!("{:?}: {}", finding.verdict(), finding.reason())
        }
        (verdict, [assumption, ..]) => format!("{verdict:?}, assuming: {assumption}"),
        (verdict, []) => format!("{verdict:?}"),
    }
}

/// An undecided pair is no disagreement, nor is a fault that lies beyond a stated bound or assumption.
fn disagreement(answer: &Answer, finding: &Finding) -> Option<String> {
    match (answer, finding.verdict()) {
        (Answer::Fails(input), Verdict::Proved) if finding.assumptions().is_empty() => {
            Some(format!("a false proof, refuted by {input:?}"))
        }
        (Answer::Refines, Verdict::Incorrect) => Some("a false alarm".to_owned()),
        (_, Verdict::Unsupported) => Some("no encoding".to_owned()),
        _ => finding.reason().contains("internal error").then(|| "a panic".to_owned()),
    }
}

/// Each function after the passes.
fn optimise(functions: &[String], passes: &str) -> Vec<String> {
    let mut module = tempfile::tempfile().unwrap();
    write!(module, "{}", generate::declarations()).unwrap();
    for (index, function) in functions.iter().enumerate() {
        write!(module, "{}", function.replace("@f(", &format!("@f{index}("))).unwrap();
    }
    module.rewind().unwrap();
    let output = Command::new("opt-22")
        .args(["-S", &format!("-passes=function({passes})")])
        .stdin(module)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let definition = |(index, rest): (usize, &str)| {
        let text = format!("define {}", rest.replace(&format!("@f{index}("), "@f("));
        // The metadata and the attribute groups that these passes add are hints.
        let lines = text.lines().take_while(|&line| line != "}").filter_map(|line| line.split(", !").next());
        lines.filter_map(|line| line.split(" #").next()).chain(["}\n"]).collect::<Vec<_>>().join("\n")
    };
    String::from_utf8(output.stdout).unwrap().split("\ndefine ").skip(1).enumerate().map(definition).collect()
}

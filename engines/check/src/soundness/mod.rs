//! Tests that the prover proves no pair which is known, by other means, to be wrong.
//!
//! `ci/fuzz/prover` makes a long run of them, and describes the variables that they read.

mod functions;
mod modules;
mod outside;
mod right_pairs;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::str::FromStr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{env, fs, thread};

use fastrand::Rng;
use refines_ir::Module;
use refines_mutate::with_names;

use crate::{Definition, Liberties, Outcome, STACK_BYTES, Settings, Shortcut};

/// The release whose rules the interpreter has.
const RELEASE: u32 = 22;

/// How many pairs are made of one generated module.
const PAIRS_A_CASE: usize = 10;

/// Of the pairs that are not known to be wrong, the prover gets one in so many, to show that it proves such pairs.
const SAMPLE: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Proved,
    /// It rests on a rewrite that LangRef forbids, so it may well be wrong.
    ProvedByLiberty,
    Open,
    Incorrect,
    /// The interpreter has found nothing with which a verdict could disagree.
    NotAsked,
}

/// The pairs of one test, by whether they are known to be wrong and by their verdict.
struct Tally {
    name: &'static str,
    counts: Mutex<BTreeMap<(bool, Verdict), usize>>,
    unsound: Mutex<Vec<String>>,
}

impl Verdict {
    fn of(outcome: &Outcome<'_>) -> Self {
        match outcome {
            Outcome::Proved(proof) if proof.basis().assumptions.iter().any(|it| it.is_liberty()) => {
                Self::ProvedByLiberty
            }
            Outcome::Proved(_) => Self::Proved,
            Outcome::Incorrect(_) => Self::Incorrect,
            _ => Self::Open,
        }
    }
}

impl Tally {
    /// Does `work` on each of so many cases, and fails if a wrong pair is proved or fewer than `least` are wrong.
    fn run(name: &'static str, cases: usize, least: usize, work: impl Fn(&Self, usize) + Sync) {
        let (tally, next) =
            (Self { name, counts: Mutex::default(), unsound: Mutex::default() }, AtomicUsize::new(0));
        thread::scope(|scope| {
            for _ in 0..variable("REFINES_JOBS").unwrap_or(1) {
                let cases = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                    .take_while(|&it| it < cases);
                let worker = thread::Builder::new().stack_size(STACK_BYTES);
                worker.spawn_scoped(scope, || cases.for_each(|case| work(&tally, case))).unwrap();
            }
        });
        let counts = tally.counts.into_inner().unwrap();
        let row = |wanted: bool| counts.iter().filter(move |((is_wrong, _), _)| *is_wrong == wanted);
        for (is_wrong, heading) in [(true, "known to be wrong"), (false, "others")] {
            let verdicts: Vec<_> =
                row(is_wrong).map(|((_, verdict), count)| format!("{count} {verdict:?}")).collect();
            println!(
                "{name}, {} {heading}: {}",
                row(is_wrong).map(|it| it.1).sum::<usize>(),
                verdicts.join(", ")
            );
        }
        assert_eq!(tally.unsound.into_inner().unwrap(), Vec::<String>::new(), "these wrong pairs are proved");
        assert!(row(true).map(|it| it.1).sum::<usize>() >= least, "too few pairs are wrong");
    }

    /// Counts a pair. One that is wrong and proved, or on which the prover panics, is saved under `label`.
    fn add(&self, label: &str, modules: [&Module; 2], is_wrong: bool, decide: impl FnOnce() -> Verdict) {
        let is_asked = is_wrong || label.bytes().map(usize::from).sum::<usize>() % SAMPLE == 0;
        let decide = || if is_asked { decide() } else { Verdict::NotAsked };
        let verdict = std::panic::catch_unwind(std::panic::AssertUnwindSafe(decide)).ok();
        if verdict.is_none_or(|it| is_wrong && it == Verdict::Proved) {
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/unsound");
            fs::create_dir_all(&folder).unwrap();
            let stem = format!("{}/{}-{label}", folder.canonicalize().unwrap().display(), self.name);
            for (side, module) in ["src", "tgt"].into_iter().zip(modules) {
                fs::write(format!("{stem}.{side}.ll"), module.text()).unwrap();
            }
            println!("{}: {stem}.src.ll", if verdict.is_some() { "wrong and proved" } else { "a panic" });
            self.unsound.lock().unwrap().push(stem);
        }
        *self.counts.lock().unwrap().entry((is_wrong, verdict.unwrap_or(Verdict::Open))).or_default() += 1;
    }
}

fn variable<T: FromStr>(name: &str) -> Option<T> {
    let text = env::var(name).ok().filter(|text| !text.is_empty())?;
    Some(text.parse().unwrap_or_else(|_| panic!("{name} cannot be {text}")))
}

/// The seed of a case, which also labels its pairs.
fn seed_of(case: usize) -> u64 {
    1_000_000_000 * variable("REFINES_SEED").unwrap_or(0)
        + variable("REFINES_FIRST").unwrap_or(0)
        + case as u64
}

/// The prover alone.
fn settings() -> Settings {
    Settings {
        timeout: Duration::from_millis(variable("REFINES_MILLISECONDS").unwrap_or(200)),
        llvm_version: RELEASE,
        liberties: Liberties::Granted,
        without: vec![Shortcut::Running],
        ..Settings::default()
    }
}

fn definition<'m>(module: &'m Module, name: &str) -> Definition<'m> {
    Definition { module, function: module.find_function(name).unwrap() }
}

/// Pairs that are a change or two from being right: a generated module against itself, or against what one of the
/// `pipelines` makes of it, with either side mutated.
fn near_misses(
    text: String,
    pipelines: &[&str],
    rng: &mut Rng,
    mut mutate: impl FnMut(&Module) -> Option<Module>,
) -> Vec<[Module; 2]> {
    let mut mutated =
        |module: &Module, changes| (0..changes).fold(module.clone(), |it, _| mutate(&it).unwrap_or(it));
    let source = mutated(&refines_ir::parse(text).unwrap(), rng.usize(..5));
    let pipeline = rng.choice(pipelines).filter(|_| rng.u8(..3) != 0);
    let target = pipeline.and_then(|pipeline| optimised(&source, pipeline)).unwrap_or_else(|| source.clone());
    let pair = |_| {
        let mut pair = [source.clone(), target.clone()];
        let side = rng.usize(..2);
        pair[side] = mutated(&pair[side], rng.usize(1..3).min(rng.usize(1..3)));
        pair
    };
    (0..PAIRS_A_CASE).map(pair).collect()
}

/// What `opt` makes of a module, if the run has one.
fn optimised(module: &Module, pipeline: &str) -> Option<Module> {
    let mut opt = Command::new(variable::<String>("REFINES_OPT")?);
    opt.args(["-S", "-passes", pipeline]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut process = opt.spawn().expect("REFINES_OPT names a program");
    process.stdin.take().expect("it is piped").write_all(module.text().as_bytes()).ok();
    let output = process.wait_with_output().ok().filter(|it| it.status.success())?;
    with_names(&refines_ir::parse(String::from_utf8(output.stdout).ok()?).ok()?)
}

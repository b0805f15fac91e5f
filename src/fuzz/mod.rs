//! Mutates the functions of tests, runs the tests' own commands on the mutants, and checks each step.
//!
//! The work comes in batches. What a batch tries follows from the seed and its number alone.

mod batch;
mod shrink;
mod signature;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::checker::options::CheckFlags;
use crate::diagnostic::error::{Error, Result};
use crate::gate;
use crate::input::pair::Selection;
use crate::llvm::tool::Tool;
use crate::reduce::command::{Command, Failure};
use crate::reduce::{Case, Evidence};
use crate::report::record::Record;
use crate::system::files;
use crate::verdict::Verdict;

/// A test of more functions is chosen no more often.
const GREATEST_WEIGHT: usize = 60;

/// A module of so few instructions is not worth a run of `llvm-reduce`.
const SMALL: usize = 8;

/// How long `llvm-reduce` may keep a worker from its mutants.
const REDUCING_TIME: Duration = Duration::from_secs(30);

/// What all the batches of a run share.
pub(crate) struct Campaign {
    pub tests: Vec<Test>,
    pub opt: Tool,
    pub reducer: Option<Tool>,
    pub flags: CheckFlags,
    pub selection: Selection,
    pub seed: u64,
    pub end: Instant,
    /// The signatures of the baseline.
    pub known: BTreeSet<String>,
    pub out: PathBuf,
    pub scratch: PathBuf,
    pub ledger: Mutex<Ledger>,
}

pub(crate) struct Test {
    path: PathBuf,
    /// The arguments of each of its `opt` commands.
    commands: Vec<Vec<String>>,
    weight: usize,
}

/// What the run has done so far.
#[derive(Default)]
pub(crate) struct Ledger {
    pub mutants: usize,
    /// The mutants that a pass has changed.
    pub changed: usize,
    pub steps: HashMap<Verdict, usize>,
    /// The batches that gave no mutant, and why the first did not.
    pub barren: usize,
    pub first_obstacle: Option<Error>,
    /// By signature.
    pub findings: BTreeMap<String, Finding>,
    /// The signatures of the baseline that were met.
    pub known: BTreeSet<String>,
    /// What the user has not been told yet.
    pub news: Vec<News>,
    /// The signatures of unreduced failures, and the functions of tests, that have been followed up.
    followed: HashSet<String>,
    /// The tests on whose mutants `opt` has hung.
    hanging: HashSet<String>,
    warned: HashSet<String>,
}

pub(crate) struct Finding {
    pub record: Record,
    /// Absent if the folder was there already.
    pub evidence: Option<Evidence>,
}

pub(crate) enum News {
    Found(String),
    Warning(String),
    Error(Error),
}

impl Test {
    /// The test, if it has functions and a command to run on them. `passes` takes the place of its RUN lines.
    pub fn read(path: &Path, passes: Option<&str>, opt: &Tool) -> Result<Option<Self>> {
        let text = files::read_text(path)?;
        let commands = match passes {
            Some(passes) => vec![vec![crate::llvm::opt::pipeline_flag(passes)]],
            None => gate::commands::on_own_text(path, &text, opt)?,
        };
        let weight = text.lines().filter(|line| line.starts_with("define ")).count().min(GREATEST_WEIGHT);
        Ok((weight > 0 && !commands.is_empty()).then(|| Self { path: path.to_owned(), commands, weight }))
    }
}

impl Ledger {
    /// Each warning is given once.
    fn warn(&mut self, message: String, detail: &str) {
        if self.warned.insert(message.clone()) {
            self.news.push(News::Warning(message + detail));
        }
    }
}

impl Campaign {
    /// Runs one batch, from inside a job of `schedule::run`.
    pub fn run(&self, number: usize) {
        if let Err(obstacle) = batch::run(self, number) {
            let mut ledger = self.ledger();
            ledger.barren += 1;
            ledger.first_obstacle.get_or_insert(obstacle);
        }
    }

    pub fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_over(&self) -> bool {
        Instant::now() >= self.end
    }

    /// Reduces a failure of `command` on `text`, and keeps it unless it is like an earlier one. `ancestor` names the
    /// function that it descends from, and `origin` says how it was found.
    fn follow_up(&self, command: &Command, text: &str, failure: &Failure, ancestor: &str, origin: &str) {
        let rough = signature::of(failure);
        {
            let mut ledger = self.ledger();
            let is_new = [rough.clone(), format!("{ancestor} {:?}", failure.symptom())]
                .map(|it| ledger.followed.insert(it));
            if self.is_known(&mut ledger, &rough) || is_new.contains(&false) {
                return;
            }
        }
        let case = match Case::isolate(command, text, failure) {
            Ok(case) => shrink::shrink(case, &self.flags),
            Err(error) => return self.ledger().warn(format!("{error}"), &format!(", in {origin}")),
        };
        let name = signature::of(&case.failure);
        let folder = self.out.join(&name);
        {
            let mut ledger = self.ledger();
            if self.is_known(&mut ledger, &name) || ledger.findings.contains_key(&name) {
                return;
            }
            ledger.followed.insert(name.clone());
            ledger
                .findings
                .insert(name.clone(), Finding { record: case.failure.record.clone(), evidence: None });
            ledger.news.push(News::Found(name.clone()));
        }
        // An earlier run or another shard may have been here.
        if folder.join("report.md").exists() {
            return;
        }
        let keep = |case: &Case| match case.write(&folder, origin) {
            Ok(evidence) => {
                let finding = Finding { record: case.failure.record.clone(), evidence: Some(evidence) };
                self.ledger().findings.insert(name.clone(), finding);
            }
            Err(error) => self.ledger().news.push(News::Error(error)),
        };
        // The slow part comes after a first report, which an interrupted run then keeps.
        keep(&case);
        let reducer = self.reducer.as_ref().filter(|_| case.size() > Some(SMALL) && !self.is_over());
        match reducer.map(|reducer| case.shrink(reducer, Some(REDUCING_TIME))) {
            Some(Ok(smaller)) => keep(&smaller),
            Some(Err(error)) => self.ledger().warn(format!("{name} is not shrunk further: {error}"), ""),
            None => {}
        }
    }

    fn is_known(&self, ledger: &mut Ledger, signature: &str) -> bool {
        ledger.known.extend(self.known.get(signature).cloned());
        self.known.contains(signature)
    }
}

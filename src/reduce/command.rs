//! An `opt` command that can be run on any module, and the first fault that it shows on one.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::checker::options::CheckFlags;
use crate::checker::{Checker, Services};
use crate::diagnostic::error::Result;
use crate::input::Job;
use crate::input::document::Document;
use crate::input::pair::Selection;
use crate::input::passes::{Pipeline, Steps};
use crate::llvm::opt::{self, Opt};
use crate::llvm::tool::{Input, Tool};
use crate::report::human::plain;
use crate::report::record::Record;
use crate::system::schedule;
use crate::verdict::{Fault, Verdict};

/// What the records of a command call its input.
pub(super) const INPUT_NAME: &str = "reduced.ll";

#[derive(Clone)]
pub(crate) struct Command {
    pub tool: Tool,
    /// They name neither the input nor the output.
    pub args: Vec<String>,
    pub flags: CheckFlags,
    /// The folder to run in, which no other thread uses.
    pub scratch: PathBuf,
}

/// An incorrect step.
#[derive(Clone)]
pub(crate) struct Failure {
    pub record: Record,
    /// The module that the pass was given, if it is known.
    pub before: Option<Arc<Document>>,
    /// What the pass made of it, unless it crashed or made invalid IR.
    pub after: Option<Arc<Document>>,
}

/// What must stay the same while an input shrinks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Symptom {
    /// The pass's class, or several with `or` between them.
    pub pass: String,
    /// A crash, invalid IR and a changed symbol have no counterexample, and so no kind.
    pub fault: Option<Fault>,
}

impl Command {
    pub fn with_args(&self, args: Vec<String>) -> Self {
        Self { args, ..self.clone() }
    }

    pub fn checker(&self) -> Checker {
        Checker::new(&self.flags.for_command(&self.words()), Some(self.tool.release), Services::default())
    }

    /// The command with `text` as its input.
    pub fn on(&self, text: &str) -> Result<Opt> {
        let (stdin, folder) = (Some(Input::holding(text.as_bytes())?), Some(self.scratch.clone()));
        Ok(Opt { tool: self.tool.clone(), args: self.words(), stdin, folder })
    }

    pub fn steps(&self, text: &str, file: &str, selection: Selection) -> Result<Steps> {
        let (file, tool, removes_loops) =
            (file.to_owned(), self.tool.clone(), opt::removes_loops(&self.words()));
        let pipeline = Pipeline { file, tool, is_opt: true, removes_loops, selection };
        Ok(Steps::new(pipeline, self.on(text)?.dumps(&self.scratch)?))
    }

    /// The first step on `text` that has the symptom.
    pub fn reproduce(&self, text: &str, symptom: &Symptom) -> Option<Failure> {
        let mut steps = self.steps(text, INPUT_NAME, Selection::default()).ok()?;
        let checker = self.checker();
        let mut suspects = steps.by_ref().map_while(Result::ok).filter(|job| symptom.may_show_in(job));
        suspects.find_map(|job| Failure::of(&checker, job).filter(|it| symptom.is_of(&it.record)))
    }

    /// The arguments, as a shell takes them.
    pub fn arguments(&self) -> String {
        let opt = Opt { tool: self.tool.clone(), args: self.words(), stdin: None, folder: None };
        opt.arguments().iter().map(|arg| quote(&arg.to_string_lossy())).collect::<Vec<_>>().join(" ")
    }

    /// A lit test that runs the command on `text`.
    pub fn as_test(&self, text: &str) -> String {
        format!("; RUN: opt {} -S %s\n\n{text}", plain(&self.arguments()).replace('%', "%%"))
    }

    fn words(&self) -> Vec<OsString> {
        self.args.iter().map(OsString::from).collect()
    }
}

impl Failure {
    /// Checks a step, and keeps it if it is incorrect.
    pub fn of(checker: &Checker, job: Job) -> Option<Self> {
        Self::or_record(checker, job).ok()
    }

    /// The same, with the record of any other step.
    pub fn or_record(checker: &Checker, job: Job) -> std::result::Result<Self, Box<Record>> {
        let (pair, modules) = match &job {
            Job::Check(pair) => (Some(pair.clone()), pair.modules.clone()),
            Job::Rest(modules) => (None, Some(Arc::clone(modules))),
            Job::Settled(_) => (None, None),
        };
        let record = checker.finish(job);
        if record.answer.verdict != Verdict::Incorrect {
            return Err(Box::new(record));
        }
        let whole = pair.and_then(|pair| pair.step?.in_whole_module()?.ok());
        let (before, after) = whole.or(modules).map(|it| (it.before.clone(), it.after.clone())).unzip();
        Ok(Self { record, before, after })
    }

    /// The first incorrect step of a run, from inside a job of [`schedule::run`].
    pub fn first(mut steps: Steps, checker: &Checker) -> Result<Option<Self>> {
        loop {
            let jobs: Vec<_> = steps.by_ref().take(4 * rayon::current_num_threads()).collect();
            if jobs.is_empty() {
                return Ok(None);
            }
            let checked = schedule::nested(jobs.into_iter(), |job| job.map(|job| Self::of(checker, job)));
            if let Some(found) = checked.filter_map(Result::transpose).next() {
                return found.map(|it| Some(Self { before: it.before.or_else(|| steps.latest()), ..it }));
            }
        }
    }

    pub fn symptom(&self) -> Symptom {
        let fault = self.record.answer.counterexample.as_ref().map(|example| example.fault);
        Symptom { pass: self.record.pass.clone().unwrap_or_default(), fault }
    }
}

impl Symptom {
    pub fn is_of(&self, record: &Record) -> bool {
        record.answer.verdict == Verdict::Incorrect
            && record.answer.counterexample.as_ref().map(|example| example.fault) == self.fault
            && self.blames(record.pass.as_deref().unwrap_or_default())
    }

    /// Whether a step is worth checking.
    pub fn may_show_in(&self, job: &Job) -> bool {
        let step = match job {
            Job::Check(pair) => &pair.step,
            Job::Rest(modules) => &modules.step,
            Job::Settled(_) => return true,
        };
        step.as_ref().is_some_and(|step| self.blames(&step.pass.name))
    }

    fn blames(&self, pass: &str) -> bool {
        self.pass.split(" or ").any(|own| pass.split(" or ").any(|other| own == other))
    }
}

/// A word as both a shell and lit read it. The name of a flag stays outside the quotes.
pub(super) fn quote(word: &str) -> String {
    let is_plain =
        |text: &str| text.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_=,./+:@".contains(&it));
    let (name, value) =
        word.split_at(word.find('=').filter(|&at| is_plain(&word[..at])).map_or(0, |at| at + 1));
    if is_plain(value) && !word.is_empty() {
        word.to_owned()
    } else {
        format!("{name}'{}'", value.replace('\'', "'\"'\"'"))
    }
}

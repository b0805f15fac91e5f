//! From an incorrect step to a bug report: one pass, a small input, and a program that shows the fault.

pub(crate) mod command;
pub(crate) mod llvm_reduce;
mod native;
mod one_pass;
mod program;
mod report;

use std::path::Path;
use std::time::Duration;

use refines_ir::Function;

use self::command::{Command, Failure, Symptom};
pub(crate) use self::native::Evidence;
use crate::checker::options::CheckFlags;
use crate::diagnostic::error::{Error, Result};
use crate::llvm::tool::Tool;

/// A smaller module is given this many times as long as the fault took to find, and at least the second.
const PATIENCE: (f64, Duration) = (5.0, Duration::from_secs(1));

/// A command, and a module on which it is known to fail.
#[derive(Clone)]
pub(crate) struct Case {
    pub command: Command,
    pub text: String,
    pub failure: Failure,
}

impl Case {
    /// The case, if the command has that symptom on the module.
    pub fn confirm(command: Command, text: &str, symptom: &Symptom) -> Option<Self> {
        let is_label = |line: &&str| line.starts_with("; ModuleID") || line.starts_with("source_filename");
        let text = text.lines().filter(|line| !is_label(line)).collect::<Vec<_>>().join("\n");
        let text = format!("{}\n", text.trim());
        command.reproduce(&text, symptom).map(|failure| Self { command, text, failure })
    }

    /// The simplest command that repeats a failure of `command` on `input`: one pass if that will do.
    pub fn isolate(command: &Command, input: &str, failure: &Failure) -> Result<Self> {
        let symptom = failure.symptom();
        let timeout = Duration::from_secs_f64(PATIENCE.0 * failure.record.seconds).max(PATIENCE.1);
        let flags = CheckFlags { timeout: Some(timeout), ..command.flags.clone() };
        let command = Command { flags, ..command.clone() };
        let part = failure.before.as_ref().and_then(|document| {
            let function = document.definition(&failure.record.function)?;
            Some(document.module.extract(&[function.id], |_| true))
        });
        let before = failure.before.as_ref().map(|document| document.module.text());
        let candidates = one_pass::candidates(&command, &symptom.pass);
        let mut texts = vec![part.as_deref(), before, Some(input)];
        texts.dedup();
        let one_pass = texts.into_iter().flatten().find_map(|text| {
            candidates.iter().find_map(|candidate| Self::confirm(candidate.clone(), text, &symptom))
        });
        let case = one_pass.or_else(|| Self::confirm(command.clone(), input, &symptom)).ok_or_else(|| {
            Error::new(format!("{} does not repeat the fault of {}", command.tool.name, symptom.pass))
        })?;
        Ok(case.with_fewer_flags().with_plain_inputs())
    }

    fn with_fewer_flags(self) -> Self {
        let words = self.command.args.clone();
        flags_in(&words).filter(|flag| !flag[0].starts_with("-passes=")).fold(self, |case, flag| {
            let others = flags_in(&case.command.args).filter(|&it| it != flag).flatten().cloned().collect();
            Self::confirm(case.command.with_args(others), &case.text, &case.failure.symptom()).unwrap_or(case)
        })
    }

    /// Does without undef and poison inputs if the fault can, so that it does not shrink to one that needs them.
    fn with_plain_inputs(self) -> Self {
        let without = |poison: bool| {
            let mut command = self.command.clone();
            command.flags.disable_undef_input = true;
            command.flags.disable_poison_input |= poison;
            Self::confirm(command, &self.text, &self.failure.symptom())
        };
        without(true).or_else(|| without(false)).unwrap_or(self)
    }

    /// Lets `llvm-reduce` shrink the module for as long as it has the same symptom, and at most for `limit`.
    pub fn shrink(&self, reducer: &Tool, limit: Option<Duration>) -> Result<Self> {
        let symptom = self.failure.symptom();
        let text = llvm_reduce::run(reducer, &self.command, &self.text, &symptom, limit)?;
        Self::confirm(self.command.clone(), &text, &symptom)
            .ok_or_else(|| Error::new(format!("the module that {} left does not fail", reducer.name)))
    }

    /// Writes the test, the report and the program, and says what running that has shown.
    pub fn write(&self, folder: &Path, origin: &str) -> Result<Evidence> {
        report::write(self, folder, origin)
    }

    /// The instructions of the whole module.
    pub fn size(&self) -> Option<usize> {
        let module = refines_ir::parse(self.text.clone()).ok()?;
        let size = |function: &Function| function.body.iter().flat_map(|it| it.instructions()).count();
        Some(module.functions().map(size).sum())
    }
}

/// Each flag, with its value if that is a word of its own.
fn flags_in(args: &[String]) -> impl Iterator<Item = &[String]> {
    args.chunk_by(|_, next| !next.starts_with('-'))
}

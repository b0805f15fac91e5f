//! Runs `llvm-reduce`, which calls this program again to ask whether a smaller module still fails.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, SystemTime};
use std::{env, fs};

use serde::{Deserialize, Serialize};

use super::command::{Command, Symptom};
use crate::checker::options::CheckFlags;
use crate::diagnostic::error::{Context, Error, Result};
use crate::llvm::tool::Tool;
use crate::system::files;

/// The hidden command that takes a [`Criterion`] and a file.
pub(crate) const SUBCOMMAND: &str = "still-fails";

/// What makes a module interesting to `llvm-reduce`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Criterion {
    opt: PathBuf,
    release: u32,
    args: Vec<String>,
    flags: String,
    symptom: Symptom,
    /// The constants that the input lacks, and with which it might turn into another fault.
    barred: Vec<String>,
    /// No module is interesting after this, which brings `llvm-reduce` to its end.
    deadline: Option<SystemTime>,
}

/// The smallest module with the symptom that `reducer` finds, within `limit` if there is one.
pub(super) fn run(
    reducer: &Tool,
    command: &Command,
    text: &str,
    symptom: &Symptom,
    limit: Option<Duration>,
) -> Result<String> {
    let criterion = Criterion {
        opt: command.tool.path().to_owned(),
        release: command.tool.release,
        args: command.args.clone(),
        flags: command.checker().flags().join(" "),
        symptom: symptom.clone(),
        barred: [" undef", " poison"]
            .into_iter()
            .filter(|it| !text.contains(it))
            .map(str::to_owned)
            .collect(),
        deadline: limit.map(|limit| SystemTime::now() + limit),
    };
    let criterion = serde_json::to_string(&criterion).cannot("describe", "the fault")?;
    let folder = tempfile::tempdir_in(&command.scratch).cannot("create", "a temporary folder")?;
    let folder = folder.path();
    files::replace(&folder.join("input.ll"), text)?;
    let mut process = reducer.command(["input.ll", "-o", "output.ll", "--test"]);
    process.arg(env::current_exe().cannot("find", "this program")?);
    process.args([SUBCOMMAND, &criterion].map(|arg| format!("--test-arg={arg}")));
    process.current_dir(folder).env("TMPDIR", folder).stdin(Stdio::null());
    let ending = process.output().cannot("run", &reducer.name)?;
    // It writes each improvement as it goes, so even a crash may leave one.
    match fs::read(folder.join("output.ll")) {
        Ok(bytes) => Ok(files::decode(&bytes)),
        Err(_) if ending.status.success() => Ok(text.to_owned()),
        Err(_) => {
            let log = files::decode(&ending.stderr);
            let last = log.lines().last().unwrap_or_default();
            Err(Error::new(format!("{} failed with {}: {last}", reducer.name, ending.status)))
        }
    }
}

impl Criterion {
    pub fn accepts(self, file: &Path) -> Result<bool> {
        if self.deadline.is_some_and(|deadline| SystemTime::now() >= deadline) {
            return Ok(false);
        }
        let (text, scratch) = (files::read_text(file)?, files::scratch()?);
        let command = Command {
            tool: Tool::of_release(self.opt, self.release),
            args: self.args,
            flags: CheckFlags::from_words(&self.flags).map_err(Error::new)?,
            scratch: scratch.path().to_owned(),
        };
        Ok(!self.barred.iter().any(|word| text.contains(word))
            && command.reproduce(&text, &self.symptom).is_some())
    }
}

//! Runs one test file: the `opt` commands of its RUN lines, or its pairs against their expectations.

pub(crate) mod baseline;
mod check_lines;
pub(crate) mod commands;
mod condition;
mod expectations;
pub(crate) mod github;
pub(crate) mod junit;
mod run_lines;
mod script;
pub(crate) mod shard;
mod shell;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use self::run_lines::{OptCommand, Paths};
use self::script::Script;
use crate::checker::options::CheckFlags;
use crate::checker::{Checker, Services};
use crate::diagnostic::error::{Context, Error, Result, catch_panic};
use crate::input::pair::Selection;
use crate::input::passes::{Pipeline, Steps};
use crate::llvm::dumps::FailureKind;
use crate::llvm::opt::{self, Opt};
use crate::llvm::tool::{Input, Tool};
use crate::report::record::Record;
use crate::system::{files, schedule};

/// The reason for skipping a command that `opt` would not run.
const REFUSED: &str = "opt refuses the command";

/// What all the tests of a run share.
pub(crate) struct Gate {
    pub flags: CheckFlags,
    pub services: Services,
    pub selection: Selection,
    /// Whether each target comes from the test's CHECK lines.
    pub reads_check_lines: bool,
    /// The user's choice of `opt`.
    pub opt_path: Option<PathBuf>,
    /// Looked for when the first RUN line needs it.
    pub opt: OnceLock<Result<Tool>>,
    /// A folder for whatever the commands write.
    pub scratch: PathBuf,
}

/// What came of one test file.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct TestResult {
    /// Its place among all the files of the suite.
    pub index: usize,
    pub file: String,
    /// Whether any of it ran.
    pub ran: bool,
    pub skipped: Vec<Skip>,
    pub errors: Vec<Error>,
    /// A shard's report holds these on lines of their own.
    #[serde(skip)]
    pub records: Vec<Record>,
}

/// A command or a whole file that was not run.
#[derive(Serialize, Deserialize)]
pub(crate) struct Skip {
    /// The RUN line, unless the whole file was skipped.
    pub line: Option<usize>,
    /// One of a few phrases, by which skips are counted.
    pub reason: String,
    pub detail: String,
    /// Whether it is one function, whose CHECK lines start at `line`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_function: bool,
}

/// The `.ll` files in or under `paths`, each once, in an order that is the same on every machine.
pub(crate) fn find_tests(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
        // Under lit's conventions, these folders hold no tests.
        let is_aside = |name: &std::ffi::OsStr| name == "Inputs" || name == "Output";
        for entry in walk.into_iter().filter_entry(|entry| entry.depth() == 0 || !is_aside(entry.file_name()))
        {
            let entry = entry.cannot("search", path.display())?;
            let is_test =
                entry.depth() == 0 || entry.path().extension().is_some_and(|extension| extension == "ll");
            found.extend((is_test && !entry.file_type().is_dir()).then(|| entry.into_path()));
        }
    }
    let mut seen = HashSet::new();
    found.retain(|path| seen.insert(std::path::absolute(path).unwrap_or_else(|_| path.clone())));
    Ok(found)
}

impl Skip {
    fn new(line: Option<usize>, reason: &str, detail: impl Into<String>) -> Self {
        Self { line, reason: reason.to_owned(), detail: detail.into(), is_function: false }
    }
}

impl Gate {
    /// Runs a test, from inside a job of [`schedule::run`].
    pub fn run(&self, index: usize, path: &Path) -> TestResult {
        let mut result = TestResult { index, file: path.display().to_string(), ..TestResult::default() };
        let ending = catch_panic(|| self.fill(path, &mut result)).cannot("run", path.display());
        result.errors.extend(ending.unwrap_or_else(Err).err());
        result
    }

    fn fill(&self, path: &Path, result: &mut TestResult) -> Result<()> {
        let bytes = files::read(path)?;
        let text = files::decode_within_memory(&bytes).cannot("read", path.display())?;
        let script = Script::read(&text);
        if !script.has_run_line() && text.contains('\0') {
            return Err("it has NUL bytes, as UTF-16 and bitcode do: save it as text in UTF-8")
                .cannot("read", path.display());
        }
        if self.reads_check_lines {
            return check_lines::run(self, &text, &script, result);
        }
        if !script.has_run_line() || expectations::are_in(&text) {
            expectations::run(self, &text, result)?;
        }
        if !script.has_run_line() {
            return Ok(());
        }
        if script.is_expected_to_fail {
            result.skipped.push(Skip::new(None, "the test is expected to fail", ""));
            return Ok(());
        }

        let scratch = self.scratch.join(result.index.to_string());
        std::fs::create_dir(&scratch).cannot("create", scratch.display())?;
        let original = std::path::absolute(path).cannot("find", path.display())?;
        let mut test = original.clone();
        // `opt` refuses a byte-order mark.
        if let Some(bare) = bytes.strip_prefix("\u{feff}".as_bytes()) {
            test = scratch.join(original.file_name().unwrap_or_default());
            std::fs::write(&test, bare).cannot("write", test.display())?;
        }
        let paths = Paths { test: &test, folder: original.parent().unwrap_or(&original), scratch: &scratch };
        let commands = script
            .expand(&|feature| condition::is_available(feature, || self.banner()))
            .and_then(|lines| run_lines::commands(&lines, &paths))
            .map_err(|(line, message)| expectations::error_on(&result.file, line, &message))?;
        let definitions = definition_lines(&text);
        for command in commands {
            match command {
                Ok(command) => {
                    let ending = self.run_command(command, &scratch, &definitions, result);
                    result.errors.extend(ending.err());
                }
                Err(skip) => result.skipped.push(skip),
            }
        }
        Ok(())
    }

    fn tool(&self) -> Result<Tool> {
        self.opt.get_or_init(|| Tool::find("opt", self.opt_path.as_deref())).clone()
    }

    /// What `opt` says of its build. If it is missing, the commands that need it say so.
    fn banner(&self) -> String {
        let output = self.tool().and_then(|tool| tool.filter(&["--version"], &[]));
        output.map(|output| files::decode(&output.stdout)).unwrap_or_default()
    }

    fn run_command(
        &self,
        command: OptCommand,
        scratch: &Path,
        definitions: &HashMap<&str, usize>,
        result: &mut TestResult,
    ) -> Result<()> {
        let tool = self.tool()?.with_environment(command.environment);
        let stdin = command.stdin.map(|path| scratch.join(path));
        // What is missing from the scratch folder was to be written by a command that did not run.
        let mut made = command.needs.iter().chain(stdin.iter().filter(|path| path.starts_with(scratch)));
        if made.any(|path| !path.exists()) {
            result.skipped.push(Skip::new(Some(command.line), run_lines::MADE_ELSEWHERE, command.flags));
            return Ok(());
        }
        let stdin = stdin.as_deref().map(Input::open).transpose();
        let stdin =
            stdin.map_err(|error| expectations::error_on(&result.file, command.line, &error.message))?;
        let checker =
            Checker::new(&self.flags.for_command(&command.args), Some(tool.release), self.services.clone());
        let opt = Opt { tool: tool.clone(), args: command.args, stdin, folder: Some(scratch.to_owned()) };
        let pipeline = Pipeline {
            file: result.file.clone(),
            tool,
            is_opt: true,
            removes_loops: opt::removes_loops(&opt.args),
            selection: self.selection.clone(),
        };
        let (last, mut dumps) = (Arc::new(Mutex::new(None)), opt.dumps(scratch)?);
        if command.result.is_some() {
            let last = Arc::clone(&last);
            dumps = Box::new(dumps.inspect(move |dump| {
                *last.lock().expect("no holder panics") = dump.as_ref().ok().map(|dump| dump.text.clone());
            }));
        }
        let steps = Steps::new(pipeline, dumps);
        let (failure, mut refused) = (steps.failure(), false);
        for finding in schedule::nested(steps, |job| job.map(|job| checker.finish(job))) {
            match finding {
                Ok(record) => result.records.push(Record {
                    line: Some(definitions.get(&*record.function).copied().unwrap_or(command.line)),
                    run: Some(command.flags.clone()),
                    ..record
                }),
                Err(error) if failure.get() != Some(&FailureKind::Refused) => result.errors.push(error),
                Err(error) => {
                    refused = true;
                    result.skipped.push(Skip::new(Some(command.line), REFUSED, error.message));
                }
            }
        }
        result.ran |= !refused;
        let module = last.lock().expect("no holder panics").take();
        command.result.zip(module).map_or(Ok(()), |(path, module)| files::replace(&path, &module))
    }
}

/// The line on which the test defines each function. The test itself is for `opt` to parse, not us.
fn definition_lines(text: &str) -> HashMap<&str, usize> {
    fn name(line: &str) -> Option<&str> {
        let (_, rest) = line.trim_start().strip_prefix("define")?.split_once('@')?;
        match rest.strip_prefix('"') {
            Some(quoted) => quoted.split('"').next(),
            None => rest.split(['(', ' ', '\t']).next(),
        }
    }
    text.lines().zip(1..).filter_map(|(line, number)| Some((name(line)?, number))).collect()
}

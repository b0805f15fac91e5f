//! Runs an `opt` command for the module before and after each of its passes.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::dumps::{self, Dump, Header, PassRun, Stream, Unit};
use super::tool::{Input, Tool, without};
use crate::diagnostic::error::Result;
use crate::system::files;

/// The first release whose `instcombine` aborts when one iteration misses a fixpoint.
const CHECKS_FIXPOINT: u32 = 18;

/// Flags that say where output goes or what is printed, and that take a value.
const OUTPUT_OPTIONS: [&str; 7] = [
    "o",
    "print-after",
    "print-before",
    "filter-print-funcs",
    "filter-passes",
    "ir-dump-directory",
    "print-on-crash-path",
];

/// The same, with no value or an optional one.
const OUTPUT_SWITCHES: [&str; 9] = [
    "S",
    "f",
    "disable-output",
    "print-changed",
    "print-before-changed",
    "print-after-all",
    "print-before-all",
    "print-module-scope",
    "print-loop-func-scope",
];

/// A user's `opt` command.
pub(crate) struct Opt {
    pub tool: Tool,
    /// Every argument, which includes the input file unless `stdin` is the input.
    pub args: Vec<OsString>,
    pub stdin: Option<Input>,
    /// Where to run, if not here.
    pub folder: Option<PathBuf>,
}

impl Opt {
    /// Starts the command, with its own output discarded.
    pub fn dumps(&self, scratch: &Path) -> Result<Stream> {
        if let Some(dumps) = self.ends_of_single_pass() {
            return Ok(Box::new(dumps.into_iter().map(Ok)));
        }
        dumps::spawn(&self.tool, scratch, |flags| {
            let mut command = self.command()?;
            command.args(flags).args(["-disable-output", "-debug-pass-manager"]);
            Ok(command)
        })
    }

    /// The first and last module, if the command runs just one pass, and not on loops.
    ///
    /// Most tests are of this kind, and hold hundreds of functions: printing the whole module after each of
    /// them would take quadratic time.
    fn ends_of_single_pass(&self) -> Option<Vec<Dump>> {
        let mut output = tempfile::tempfile().ok()?;
        let mut command = self.command().ok()?;
        command.args(["-print-changed", "-S"]).stdout(output.try_clone().ok()?).stderr(Stdio::piped());
        let mut child = command.spawn().ok()?;
        let found = child.stderr.take().and_then(|log| start_and_only_pass(BufReader::new(log)));
        if found.is_none() {
            child.kill().ok();
        }
        child.wait().ok().filter(|status| status.success())?;
        let (start, pass) = found?;
        let mut end = Vec::new();
        output.rewind().and_then(|()| output.read_to_end(&mut end)).ok()?;
        let end = Dump { after: Some(pass), globals_analysed: false, text: files::decode(&end) };
        end.text.starts_with("; ModuleID").then(|| vec![start, end])
    }

    fn command(&self) -> Result<Command> {
        let mut args = without_output(&self.args);
        if self.tool.release >= CHECKS_FIXPOINT {
            allow_missed_fixpoints(&mut args);
        }
        let mut command = self.tool.command(args);
        command.stdin(Input::or_nothing(self.stdin.as_ref())?);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        Ok(command)
    }
}

/// The arguments that remain without those that direct output.
pub(crate) fn without_output(args: &[OsString]) -> Vec<OsString> {
    without(args, |arg, _| {
        let (name, value) = split_flag(arg)?;
        if OUTPUT_OPTIONS.contains(&name) {
            return Some(value.is_none().into());
        }
        OUTPUT_SWITCHES.contains(&name).then_some(0)
    })
}

/// Whether the command asks about `opt` itself, and so reads no module.
pub(crate) fn is_query(args: &[OsString]) -> bool {
    let mut flags = args.iter().filter_map(|arg| split_flag(arg.to_str()?));
    flags.any(|(name, _)| ["version", "print-passes", "h"].contains(&name) || name.starts_with("help"))
}

/// The file that the command reads its module from, unless that is standard input.
pub(crate) fn input_file(args: &[OsString]) -> Option<String> {
    let is_file = |arg: &OsString| !arg.as_encoded_bytes().starts_with(b"-") && Path::new(arg).is_file();
    without_output(args).into_iter().find(is_file).map(|file| file.display().to_string())
}

/// The name of a flag written with one dash or two, and the value after its `=`.
fn split_flag(arg: &str) -> Option<(&str, Option<&str>)> {
    let flag = arg.strip_prefix("--").or_else(|| arg.strip_prefix('-'))?;
    Some(flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value))))
}

/// Reads a run's log for its first module and its one pass, and gives up at a second pass.
fn start_and_only_pass(log: impl BufRead) -> Option<(Dump, PassRun)> {
    let mut start = String::new();
    let mut only: Option<PassRun> = None;
    for line in log.split(b'\n') {
        let line = files::decode(&line.ok()?);
        match Header::parse(&line) {
            Some(Header::Changed(pass) | Header::Unchanged(pass)) if !is_bystander(&pass.name) => {
                let unit = if pass.unit == Unit::Several { pass.unit } else { Unit::EACH_FUNCTION };
                let pass = PassRun { unit, ..pass };
                if *only.get_or_insert_with(|| pass.clone()) != pass {
                    return None;
                }
            }
            Some(Header::Invalidated(_)) => return None,
            Some(Header::Ignored(name)) if name.contains("Loop") => return None,
            _ if only.is_none() => start.extend([&line, "\n"]),
            _ => {}
        }
    }
    Some((dumps::first_dump(&start)?, only?))
}

/// Whether a pass neither changes the module nor lends other passes facts about all of it.
fn is_bystander(name: &str) -> bool {
    name.contains("Verifier")
        || name.starts_with("PrintModule")
        || name.contains("AnalysisPass<") && !name.contains(dumps::GLOBALS_ANALYSIS)
}

/// A missed fixpoint is no miscompilation, but `instcombine` aborts on one unless told not to.
fn allow_missed_fixpoints(args: &mut [OsString]) {
    let mut is_value = false;
    for arg in args {
        let Some(text) = arg.to_str() else { continue };
        let flag = split_flag(text).filter(|(name, _)| ["passes", "p"].contains(name));
        let holds_pipeline = std::mem::replace(&mut is_value, flag.is_some_and(|(_, value)| value.is_none()));
        if holds_pipeline || flag.is_some() {
            *arg =
                text.split_inclusive([',', '(', ')']).map(allow_missed_fixpoint).collect::<String>().into();
        }
    }
}

/// Rewrites one element of a pipeline, which may have the flag before it and a separator after it.
fn allow_missed_fixpoint(element: &str) -> String {
    match element.split_once("instcombine") {
        Some((before, after))
            if (before.is_empty() || before.ends_with('=')) && !after.contains("fixpoint") =>
        {
            match after.strip_prefix('<') {
                Some(parameters) => format!("{before}instcombine<no-verify-fixpoint;{parameters}"),
                None => format!("{before}instcombine<no-verify-fixpoint>{after}"),
            }
        }
        _ => element.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<OsString> {
        text.split(' ').map(OsString::from).collect()
    }

    #[test]
    fn only_flags_about_output_are_dropped() {
        let args = words("-S -mtriple x86_64 -o out.ll --print-after=gvn -passes=gvn in.ll -o=-");
        assert_eq!(without_output(&args), words("-mtriple x86_64 -passes=gvn in.ll"));
    }

    #[test]
    fn instcombine_may_miss_its_fixpoint() {
        let mut args = words(
            "instcombine.ll -p instcombine -passes=aggressive-instcombine,f(instcombine<max-iterations=2>)",
        );
        allow_missed_fixpoints(&mut args);
        let expected = "instcombine.ll -p instcombine<no-verify-fixpoint> \
                        -passes=aggressive-instcombine,f(instcombine<no-verify-fixpoint;max-iterations=2>)";
        assert_eq!(args, words(expected));
    }
}

//! Runs an `opt` command for the module before and after each of its passes.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::arguments::{Syntax, split_flag, without};
use super::dumps::{self, Dump, Failure, Header, PassRun, Stream, Unit};
use super::legacy;
use super::plugin::{self, Hook};
use super::process::{Ending, Process};
use super::tool::{Input, Stage, Tool};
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

/// What the log of `-print-changed` says of a command.
enum Passes {
    /// The new pass manager ran none.
    Silent,
    /// The first module, and the one pass that may have changed it.
    AtMostOne(Box<Dump>, Option<PassRun>),
    Several,
}

impl Opt {
    /// Starts the command, with its own output discarded.
    pub fn dumps(&self, scratch: &Path) -> Result<Stream> {
        let folder = self.folder.as_deref().unwrap_or(Path::new(""));
        let args = without_output(&Syntax::Llvm.expand(&self.args, folder));
        match self.ends(&args) {
            Ok(Some(dumps)) => return Ok(Box::new(dumps.into_iter().map(Ok))),
            Ok(None) => {}
            Err(failure) => return Ok(Box::new(std::iter::once(Err(failure)))),
        }
        plugin::spawn(&self.tool, Stage::Optimiser, scratch, |hook| {
            let mut command = self.command(&args)?;
            match hook {
                Hook::Plugin(path) => command.args(["-disable-output", "-load-pass-plugin"]).arg(path),
                Hook::Dumps(flags) => command.args(flags).args(["-S", "-debug-pass-manager"]),
            };
            Ok(command)
        })
    }

    /// The module that the command prints, if it succeeds.
    pub fn output(&self) -> Option<String> {
        let mut process = self.start(&self.args, &["-S"])?;
        io::copy(&mut process, &mut io::sink()).ok()?;
        process.finish().ok().and_then(|()| process.module())
    }

    /// The arguments as they are run.
    pub fn arguments(&self) -> Vec<OsString> {
        self.adjusted(&self.args)
    }

    /// The first and last module, if the command runs just one pass and not on loops, or legacy passes.
    ///
    /// Most tests are of this kind, and hold hundreds of functions: printing the whole module after each of
    /// them would take quadratic time.
    fn ends(&self, args: &[OsString]) -> std::result::Result<Option<Vec<Dump>>, Failure> {
        // Printing even one function takes time in proportion to its module, so each pass is only named.
        let flags = ["-print-changed", "-filter-passes=none", "-S"];
        let Some(mut process) = self.start(args, &flags) else { return Ok(None) };
        let (start, pass) = match Passes::read(BufReader::new(&mut process)) {
            Passes::Several => return Ok(None),
            Passes::Silent => (None, None),
            Passes::AtMostOne(start, pass) => (Some(*start), pass),
        };
        match process.finish() {
            Ok(()) => {}
            // A run with dumps says more of a failure, but there is no need to wait for a hang twice.
            Err(stalled @ Ending::Stalled(_)) => return Err(Failure::new(stalled, "", pass)),
            Err(_) => return Ok(None),
        }
        Ok(process.module().and_then(|text| {
            let (start, pass) = start.map(|start| (start, pass)).or_else(|| self.legacy_start(args))?;
            let globals_analysed = start.globals_analysed;
            let end = pass.map(|pass| Dump { after: Some(pass), globals_analysed, text, ..Dump::default() });
            Some([start].into_iter().chain(end).collect())
        }))
    }

    /// The module as the legacy pass manager gets it, with the triple and attributes that flags add.
    fn legacy_start(&self, args: &[OsString]) -> Option<(Dump, Option<PassRun>)> {
        let run = |args: &[OsString], more: &[&str]| {
            let mut process = self.start(args, more)?;
            let mut log = Vec::new();
            io::copy(&mut process, &mut log).ok()?;
            process.finish().ok().map(|()| (files::decode(&log), process.module()))
        };
        let (description, _) = run(args, &[legacy::DESCRIBE, "-disable-output"])?;
        let mut args = args.to_vec();
        let pass = legacy::take_passes(&mut args, &description)?;
        let text = run(&args, &["-S"])?.1?;
        let globals_analysed = description.contains(" -globals-aa");
        Some((Dump { globals_analysed, text, ..Dump::default() }, Some(pass)))
    }

    fn start(&self, args: &[OsString], more: &[&str]) -> Option<Process> {
        let mut command = self.command(args).ok()?;
        command.args(more);
        Process::start(&self.tool, Stage::Optimiser, command).ok()
    }

    fn adjusted(&self, args: &[OsString]) -> Vec<OsString> {
        let mut args = args.to_vec();
        if self.tool.release >= CHECKS_FIXPOINT {
            allow_missed_fixpoints(&mut args);
        }
        args
    }

    fn command(&self, args: &[OsString]) -> Result<Command> {
        let mut command = self.tool.command(self.adjusted(args));
        command.stdin(Input::or_nothing(self.stdin.as_ref())?);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        Ok(command)
    }
}

/// The flag for a pipeline, or for a level such as `O2`.
pub(crate) fn pipeline_flag(passes: &str) -> String {
    let is_level = ["O0", "O1", "O2", "O3", "Os", "Oz"].contains(&passes);
    if is_level { format!("-passes=default<{passes}>") } else { format!("-passes={passes}") }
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

/// Whether the command lets ADCE remove loops that may never end.
pub(crate) fn removes_loops(args: &[OsString]) -> bool {
    let mut flags = args.iter().filter_map(|arg| split_flag(arg.to_str()?));
    flags.any(|(name, value)| name == "adce-remove-loops" && matches!(value, None | Some("true" | "1")))
}

/// Whether the command asks about `opt` itself, and so runs no pass.
pub(crate) fn is_query(args: &[OsString]) -> bool {
    let mut flags = args.iter().filter_map(|arg| split_flag(arg.to_str()?));
    flags.any(|(name, _)| {
        ["version", "print-passes", "print-pipeline-passes", "h"].contains(&name) || name.starts_with("help")
    })
}

/// The place in `args` of the file that the command reads its module from, if it names one.
pub(crate) fn input_place(opt: &Tool, args: &[OsString]) -> Option<usize> {
    let options = LazyCell::new(|| options_with_values(opt));
    let takes_value = |arg: &OsString| match arg.to_str().and_then(split_flag) {
        Some((name, None)) if !OUTPUT_SWITCHES.contains(&name) => {
            name == "p" || OUTPUT_OPTIONS.contains(&name) || options.contains(name)
        }
        _ => false,
    };
    let is_file = |arg: &OsString| !arg.as_encoded_bytes().starts_with(b"-") && Path::new(arg).exists();
    (0..args.len()).find(|&place| is_file(&args[place]) && !args[..place].last().is_some_and(takes_value))
}

/// The names of the options that need a value, which this `opt` lists as `--name=<value>`.
fn options_with_values(opt: &Tool) -> HashSet<String> {
    let help =
        opt.filter(&["--help-list-hidden"], b"").map(|it| files::decode(&it.stdout)).unwrap_or_default();
    let flags = help.lines().filter_map(|line| split_flag(line.split_whitespace().next()?));
    let (options, switches): (HashSet<_>, HashSet<_>) = flags.partition(|(_, value)| value.is_some());
    // One whose value is optional is listed both ways.
    let names = options.into_iter().map(|(name, _)| name).filter(|&name| !switches.contains(&(name, None)));
    names.map(str::to_owned).collect()
}

/// The file that the command writes its module to, if it names one.
pub(crate) fn output_file(args: &[OsString]) -> Option<PathBuf> {
    let file = args.iter().enumerate().rev().find_map(|(place, arg)| match split_flag(arg.to_str()?)? {
        ("o", Some(file)) => Some(file.into()),
        ("o", None) => args.get(place + 1).map(PathBuf::from),
        _ => None,
    });
    file.filter(|file| file != Path::new("-"))
}

impl Passes {
    /// Reads a run's log for its first module and its one pass, and gives up at a second pass.
    fn read(log: impl BufRead) -> Self {
        let mut start = String::new();
        let mut only: Option<PassRun> = None;
        for line in log.split(b'\n').map_while(io::Result::ok) {
            let line = files::decode(&line);
            match Header::parse(&line) {
                Some(Header::Changed(pass) | Header::Omitted(pass)) if !is_bystander(&pass.name) => {
                    let unit = if pass.unit == Unit::Several { pass.unit } else { Unit::EACH_FUNCTION };
                    let pass = PassRun { unit, ..pass };
                    if *only.get_or_insert_with(|| pass.clone()) != pass {
                        return Self::Several;
                    }
                }
                Some(Header::Invalidated(_)) => return Self::Several,
                Some(Header::Ignored(name)) if name.contains("Loop") => return Self::Several,
                _ if only.is_none() => start.extend([&line, "\n"]),
                _ => {}
            }
        }
        dumps::first_dump(&start).map_or(Self::Silent, |start| Self::AtMostOne(Box::new(start), only))
    }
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

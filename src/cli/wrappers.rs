//! `cc`, `rustc` and `opt`: check each step in a run of our own, then run the real command untouched.
//!
//! The real command goes last, so that every file it writes is its own, even one that was also its input.

use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{ExitCode, ExitStatus};
use std::{env, fs};

use tempfile::TempDir;

use super::args::{Flags, Role};
use crate::checker::{Checker, Services};
use crate::diagnostic::error::{Context, Error, Result};
use crate::input::passes::{Pipeline, Steps};
use crate::llvm::arguments::Syntax;
use crate::llvm::dumps::{FailureKind, Stream};
use crate::llvm::opt::{self, Opt};
use crate::llvm::streams::Streams;
use crate::llvm::tool::{Input, Tool};
use crate::llvm::{clang, rustc};
use crate::report::{self, Format, Report, Status};
use crate::system::files;

/// One wrapped command.
struct Wrapper<'a> {
    flags: &'a Flags,
    tool: Tool,
    is_opt: bool,
    args: &'a [OsString],
    streams: Streams,
    scratch: TempDir,
    services: Services,
    report: Report,
    inputs: Vec<PathBuf>,
    /// Why our own runs of the tool failed. If the real one fails too, it says why.
    unchecked: Vec<Error>,
    /// Whether one of our runs hung, as the real one would.
    stalled: bool,
}

pub(super) fn cc(flags: &Flags, args: &[OsString]) -> Result<ExitCode> {
    let (launcher, args) = clang::split_launcher(args);
    let chosen = env::var_os("CLANG").filter(|name| !name.is_empty()).map(PathBuf::from);
    let tool = match launcher.split_first() {
        Some((first, rest)) => Tool::launched(first.as_ref(), rest, "--version")?,
        None => Tool::find("clang", chosen.as_deref())?,
    };
    let mut wrapper = Wrapper::new(flags, tool, args)?;
    let plan = match clang::plan(&wrapper.tool, args, &mut wrapper.streams, wrapper.scratch.path()) {
        Ok(plan) => plan,
        Err(error) => {
            wrapper.unchecked.push(error);
            return wrapper.finish(&[]);
        }
    };
    for compilation in &plan.compilations {
        wrapper
            .check(&compilation.file, |tool, streams, scratch| compilation.dumps(tool, streams, scratch))?;
    }
    wrapper.finish(&plan.outputs)
}

pub(super) fn rustc(flags: &Flags, args: &[OsString]) -> Result<ExitCode> {
    let (launcher, args) = rustc::split_launcher(args);
    let tool = match launcher.split_first() {
        Some((first, rest)) => Tool::launched(first.as_ref(), rest, "-vV")?,
        None => Tool::at(Path::new("rustc"), "-vV")?,
    };
    let mut wrapper = Wrapper::new(flags, tool, args)?;
    let arguments = rustc::Arguments::parse(&wrapper.expand(Syntax::Rustc)?);
    let mut outputs = Vec::new();
    if let Some(file) = arguments.compiled_file().map(Path::new) {
        wrapper.streams.keep(file)?;
        wrapper
            .check(file, |tool, streams, scratch| arguments.dumps(tool, streams.stdin.as_ref(), scratch))?;
        if wrapper.has_failed() {
            wrapper.streams.refill()?;
            outputs =
                arguments.outputs(&wrapper.tool, wrapper.streams.stdin.as_ref(), wrapper.scratch.path())?;
        }
    }
    wrapper.finish(&outputs)
}

pub(super) fn opt(flags: &Flags, args: &[OsString]) -> Result<ExitCode> {
    let tool = Tool::find("opt", flags.opt.as_deref())?;
    let mut wrapper = Wrapper { is_opt: true, ..Wrapper::new(flags, tool, args)? };
    let mut args = wrapper.expand(Syntax::Llvm)?;
    if !opt::is_query(&args) {
        let place = opt::input_place(&wrapper.tool, &args);
        let file = place.map_or_else(|| "-".into(), |place| PathBuf::from(&args[place]));
        wrapper.streams.keep(&file)?;
        // We may run opt more than once, so our runs take a named pipe's bytes on standard input.
        let piped = wrapper.streams.named_pipe(&file).map(Input::holding).transpose()?;
        if let Some(place) = place.filter(|_| piped.is_some()) {
            args[place] = "-".into();
        }
        wrapper.check(&file, |tool, streams, scratch| {
            let stdin = piped.or_else(|| streams.stdin.clone());
            Opt { tool: tool.clone(), args: args.clone(), stdin, folder: None }.dumps(scratch)
        })?;
    }
    wrapper.finish(opt::output_file(&args).as_slice())
}

impl<'a> Wrapper<'a> {
    fn new(flags: &'a Flags, tool: Tool, args: &'a [OsString]) -> Result<Self> {
        let mut streams = Streams::default();
        streams.keep_arguments(args)?;
        let (services, report) = flags.open(Role::Wrapper)?;
        Ok(Self {
            flags,
            tool,
            is_opt: false,
            args,
            streams,
            scratch: files::scratch()?,
            services,
            report,
            inputs: Vec::new(),
            unchecked: Vec::new(),
            stalled: false,
        })
    }

    /// The arguments, with those of their response files.
    fn expand(&mut self, syntax: Syntax) -> Result<Vec<OsString>> {
        self.streams.refill()?;
        let args = syntax.expand(self.args, Path::new(""));
        self.streams.keep_arguments(&args).map(|()| args)
    }

    /// Checks the steps of the run that `start` makes from the tool, its streams and a scratch folder.
    fn check(
        &mut self,
        input: &Path,
        start: impl FnOnce(&Tool, &Streams, &Path) -> Result<Stream>,
    ) -> Result<()> {
        self.inputs.push(input.to_owned());
        self.streams.refill()?;
        let dumps = start(&self.tool, &self.streams, self.scratch.path())?;
        let checker = Checker::new(
            &self.flags.check.for_command(self.args),
            Some(self.tool.release),
            self.services.clone(),
        );
        let file = if input == Path::new("-") { "<stdin>".to_owned() } else { input.display().to_string() };
        let (tool, is_opt, removes_loops) = (self.tool.clone(), self.is_opt, opt::removes_loops(self.args));
        let steps = Steps::new(
            Pipeline { file, tool, is_opt, removes_loops, selection: self.flags.selection() },
            dumps,
        );
        let failure = steps.failure();
        self.report.follow(steps.rounds());
        let check = move |job: Result<_>| job.map(|job| checker.finish(job));
        self.report.run(self.flags.threads(), steps.enumerate(), check, |report, finding| match finding {
            Ok(record) => report.record(&record),
            Err(error) => self.unchecked.push(error),
        });
        self.stalled |= failure.get() == Some(&FailureKind::Stalled);
        Ok(())
    }

    fn has_failed(&self) -> bool {
        self.report.status() != Status::Passed || !self.report.is_complete() || !self.unchecked.is_empty()
    }

    /// Runs the real command, which may write `outputs`, and ends the report.
    fn finish(mut self, outputs: &[PathBuf]) -> Result<ExitCode> {
        let stamps: Vec<_> =
            outputs.iter().filter(|path| !self.is_input(path)).map(|it| (it, stamp(it))).collect();
        let is_run = self.services.interrupt.signal().is_none() && !self.stalled;
        let status = is_run.then(|| self.run_real_command()).transpose()?;
        if self.stalled || status.is_some_and(|status| status.success()) {
            for error in &self.unchecked {
                self.report.error(&Error::new(format!("the check is incomplete: {error}")));
            }
        }
        // A test may give opt's standard error to FileCheck, so a run that passes adds nothing to it.
        let flags = self.flags;
        let is_wanted = flags.report.is_some() || flags.verbose || self.report.status() != Status::Passed;
        if flags.stats || flags.format != Format::Json && (is_wanted || !self.is_opt) {
            self.report.summarise();
        }
        // The next `make` would take what a failed check leaves behind as up to date.
        if self.has_failed() {
            let written =
                stamps.iter().filter(|(path, old)| stamp(path).is_some_and(|new| Some(new) != *old));
            for error in
                written.filter_map(|(path, _)| fs::remove_file(path).cannot("remove", path.display()).err())
            {
                self.report.error(&error);
            }
        }
        let ours = self.report.finish();
        Ok(match status.map(|status| (status.code(), status.signal())) {
            Some((Some(code @ 1..), _)) => ExitCode::from(code as u8),
            Some((_, Some(signal))) => report::killed_by(signal as u8),
            _ => ours,
        })
    }

    fn is_input(&self, path: &Path) -> bool {
        let identity = |path: &Path| fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
        identity(path).is_some_and(|it| self.inputs.iter().any(|input| identity(input) == Some(it)))
    }

    fn run_real_command(&self) -> Result<ExitStatus> {
        self.streams.refill()?;
        self.tool.command(self.args).status().cannot("run", &self.tool.name)
    }
}

/// What changes when a regular file is written. A device or a link, such as `/dev/stdout`, has none.
fn stamp(path: &Path) -> Option<(u64, i64, i64)> {
    let file = fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file)?;
    Some((file.ino(), file.ctime(), file.ctime_nsec()))
}

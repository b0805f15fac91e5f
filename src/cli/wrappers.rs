//! `cc`, `rustc` and `opt`: check each step in a run of our own, then run the real command untouched.
//!
//! The real command goes last, so that every file it writes is its own, even one that was also its input.

use std::env;
use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{ExitCode, ExitStatus, Stdio};

use super::args::{Flags, Role};
use crate::checker::{Checker, Services};
use crate::diagnostic::error::{Context, Error, Result};
use crate::input::passes::{Pipeline, Steps};
use crate::llvm::dumps::Stream;
use crate::llvm::opt::{self, Opt};
use crate::llvm::tool::{Input, Tool};
use crate::llvm::{clang, rustc};
use crate::report::record::{Answer, Record, WHOLE_MODULE};
use crate::report::{self, Format, Report, Status};
use crate::system::files;
use crate::verdict::Verdict;

/// One wrapped command.
struct Wrapper<'a> {
    flags: &'a Flags,
    tool: Tool,
    is_opt: bool,
    args: &'a [OsString],
    /// Our standard input, kept because the tool reads it twice.
    stdin: Option<Input>,
    services: Services,
    report: Report,
    /// Each file on which our own run of the tool failed. If the real one fails too, it says why.
    unchecked: Vec<(String, Error)>,
}

pub(super) fn cc(flags: &Flags, args: &[OsString]) -> Result<ExitCode> {
    let chosen = env::var_os("CLANG").filter(|name| !name.is_empty()).map(PathBuf::from);
    let mut wrapper = Wrapper::new(flags, Tool::find("clang", chosen.as_deref())?, args)?;
    for compilation in clang::compilations(&wrapper.tool, args)? {
        wrapper.keep_stdin_if(compilation.file == "-")?;
        let scratch = files::scratch()?;
        let dumps = compilation.dumps(&wrapper.tool, wrapper.stdin.as_ref(), scratch.path())?;
        wrapper.check(compilation.file, dumps);
    }
    wrapper.finish()
}

pub(super) fn rustc(flags: &Flags, args: &[OsString]) -> Result<ExitCode> {
    // Cargo gives a wrapper the compiler as its first argument.
    let is_compiler = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        (name.starts_with("rustc") || name == "clippy-driver") && !name.ends_with(".rs")
    };
    let (compiler, args) = match args {
        [first, rest @ ..] if is_compiler(Path::new(first)) => (first.as_ref(), rest),
        _ => (Path::new("rustc"), args),
    };
    let mut wrapper = Wrapper::new(flags, Tool::at(compiler, "-vV")?, args)?;
    if let Some(file) = rustc::compiled_file(args) {
        wrapper.keep_stdin_if(file == "-")?;
        let scratch = files::scratch()?;
        let dumps = rustc::dumps(&wrapper.tool, args, wrapper.stdin.as_ref(), scratch.path())?;
        wrapper.check(file, dumps);
    }
    wrapper.finish()
}

pub(super) fn opt(flags: &Flags, args: &[OsString]) -> Result<ExitCode> {
    let tool = Tool::find("opt", flags.opt.as_deref())?;
    let mut wrapper = Wrapper { is_opt: true, ..Wrapper::new(flags, tool.clone(), args)? };
    if !opt::is_query(args) {
        let file = opt::input_file(args);
        wrapper.keep_stdin_if(file.is_none())?;
        let opt = Opt { tool, args: args.to_vec(), stdin: wrapper.stdin.clone(), folder: None };
        let scratch = files::scratch()?;
        wrapper.check(file.unwrap_or_else(|| "<stdin>".to_owned()), opt.dumps(scratch.path())?);
    }
    wrapper.finish()
}

impl<'a> Wrapper<'a> {
    fn new(flags: &'a Flags, tool: Tool, args: &'a [OsString]) -> Result<Self> {
        let (services, report) = flags.open(Role::Wrapper)?;
        Ok(Self { flags, tool, is_opt: false, args, stdin: None, services, report, unchecked: Vec::new() })
    }

    fn keep_stdin_if(&mut self, is_input: bool) -> Result<()> {
        if is_input && self.stdin.is_none() {
            self.stdin = Some(Input::from_stdin()?);
        }
        Ok(())
    }

    fn check(&mut self, file: String, dumps: Stream) {
        let checker = Checker::new(&self.flags.check, Some(self.tool.release), self.services.clone());
        let (tool, is_opt) = (self.tool.clone(), self.is_opt);
        let steps = Steps::new(
            Pipeline { file: file.clone(), tool, is_opt, selection: self.flags.selection() },
            dumps,
        );
        let check = move |job: Result<_>| job.map(|job| checker.finish(job));
        self.report.run(self.flags.threads(), steps.enumerate(), check, |report, finding| match finding {
            Ok(record) => report.record(&record),
            Err(error) => self.unchecked.push((file.clone(), error)),
        });
    }

    /// Runs the real command, and ends the report.
    fn finish(mut self) -> Result<ExitCode> {
        let status =
            self.services.interrupt.signal().is_none().then(|| self.run_real_command()).transpose()?;
        if status.is_some_and(|status| status.success()) {
            for (file, error) in std::mem::take(&mut self.unchecked) {
                let record = Record::new(WHOLE_MODULE, &file, Answer::new(Verdict::Unknown, error.message));
                self.report.record(&Record { tool: Some(self.tool.describe()), ..record });
            }
        }
        // A test may give opt's standard error to FileCheck, so a run that passes adds nothing to it.
        let flags = self.flags;
        let is_wanted = flags.report.is_some() || flags.verbose || self.report.status() != Status::Passed;
        if flags.stats || flags.format == Format::Human && (is_wanted || !self.is_opt) {
            self.report.summarise();
        }
        let ours = self.report.finish();
        Ok(match status.map(|status| (status.code(), status.signal())) {
            Some((Some(code @ 1..), _)) => ExitCode::from(code as u8),
            Some((_, Some(signal))) => report::killed_by(signal as u8),
            _ => ours,
        })
    }

    fn run_real_command(&self) -> Result<ExitStatus> {
        let stdin = self.stdin.as_ref().map_or_else(|| Ok(Stdio::inherit()), Input::stdio)?;
        self.tool.command(self.args).stdin(stdin).status().cannot("run", &self.tool.name)
    }
}

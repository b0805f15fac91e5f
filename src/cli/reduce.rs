//! `reduce`: finds the first incorrect step of a pipeline or a compilation, and makes a bug report of it.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use clap::builder::NonEmptyStringValueParser;

use super::args::{Flags, Role};
use crate::checker::options::CheckFlags;
use crate::checker::{Checker, Services};
use crate::diagnostic::error::{Context, Error, Result, catch_panic};
use crate::gate;
use crate::input::document::{self, Document};
use crate::input::pair::Selection;
use crate::input::passes::{Pipeline, Steps};
use crate::llvm::streams::Streams;
use crate::llvm::tool::Tool;
use crate::llvm::{clang, opt};
use crate::reduce::command::{Command, Failure};
use crate::reduce::llvm_reduce::Criterion;
use crate::reduce::{Case, Evidence};
use crate::report::human::{count, plain};
use crate::report::{Report, Status};
use crate::system::files;

#[derive(Args, Clone)]
pub(super) struct Request {
    /// The module, or `cc` for a compilation
    file: PathBuf,

    /// The pipeline that miscompiles FILE [default: those of its RUN lines]
    #[arg(long, value_name = "PIPELINE", value_parser = NonEmptyStringValueParser::new())]
    passes: Option<String>,

    /// The folder for reduced.ll, report.md and program.ll
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// The llvm-reduce to run [default: the one that goes with opt]
    #[arg(long, value_name = "PATH")]
    llvm_reduce: Option<PathBuf>,

    /// The arguments of clang, or more flags for opt
    #[arg(last = true)]
    args: Vec<OsString>,
}

/// The search for a first fault.
struct Search {
    request: Request,
    flags: CheckFlags,
    opt: Option<PathBuf>,
    selection: Selection,
    scratch: PathBuf,
}

/// A case, with the file or the command that it came from.
type Found = Option<(Case, String)>;

pub(super) fn run(flags: &Flags, request: &Request) -> Result<ExitCode> {
    let chosen = request.llvm_reduce.as_deref().map(|path| Tool::at(path, "--version")).transpose()?;
    let (_, mut report) = flags.open(Role::Direct)?;
    let scratch = files::scratch()?;
    let search = Search {
        request: request.clone(),
        flags: flags.check.clone(),
        opt: flags.opt.clone(),
        selection: flags.selection(),
        scratch: scratch.path().to_owned(),
    };
    let find = move || {
        if search.request.file == Path::new("cc") { search.in_compilation() } else { search.in_file() }
    };
    let (mut case, origin) = match on_worker(&mut report, flags.threads(), find) {
        Some(Some(found)) => found,
        Some(None) => {
            report.prose("found no incorrect step, so there is nothing to reduce\n");
            return Ok(report.finish());
        }
        None => return Ok(report.finish()),
    };
    let write = |report: &mut Report, case: &Case| {
        let (case, folder, origin) = (case.clone(), request.out.clone(), origin.clone());
        on_worker(report, 1, move || case.write(&folder, &origin))
    };
    // An interrupted run leaves this report, which is only longer.
    let Some(mut evidence) = write(&mut report, &case) else { return Ok(report.finish()) };
    let size = |case: &Case| case.size().map_or("the module".to_owned(), |size| count(size, "instruction"));
    report.prose(&(plain(&format!("opt {} is wrong on {}", case.command.arguments(), size(&case))) + "\n"));
    match chosen.or_else(|| case.command.tool.sibling("llvm-reduce")) {
        Some(reducer) => {
            let large = case.clone();
            match on_worker(&mut report, 1, move || Ok(large.shrink(&reducer, None))) {
                Some(Ok(small)) => {
                    case = small;
                    evidence = write(&mut report, &case).unwrap_or(Evidence::None);
                }
                Some(Err(error)) => report.warn(&format!("the module is not shrunk: {error}")),
                None => {}
            }
        }
        None => report.warn(&format!(
            "the module is not shrunk: found no llvm-reduce of LLVM {}; name one with --llvm-reduce",
            case.command.tool.release
        )),
    }
    let mut record = case.failure.record.clone();
    record.file = request.out.join(&record.file).display().to_string();
    report.record(&record);
    let folder = request.out.display();
    report.prose(
        &(plain(&format!("wrote a report on {} to {folder}{}", size(&case), remark(evidence))) + "\n"),
    );
    Ok(report.finish())
}

/// What a line about a report adds about its program.
pub(super) fn remark(evidence: Evidence) -> &'static str {
    match evidence {
        Evidence::Native => "; a native run shows the fault",
        Evidence::Interpreter => "; `refines run` shows the fault",
        Evidence::None => "",
    }
}

/// The test that `llvm-reduce` runs, which succeeds on a module that still fails.
pub(super) fn still_fails(flags: &Flags, criterion: &str, file: &Path) -> Result<ExitCode> {
    let criterion: Criterion = serde_json::from_str(criterion).cannot("read", "the criterion")?;
    let ((_, mut report), file) = (flags.open(Role::Direct)?, file.to_owned());
    let is_met = on_worker(&mut report, 1, move || criterion.accepts(&file)) == Some(true);
    Ok(if is_met { Status::Passed } else { Status::Failed }.into())
}

/// Does `work` where a check has the stack that it needs. An error goes to the report, and a signal abandons the work.
fn on_worker<T: Send + 'static>(
    report: &mut Report,
    threads: usize,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Option<T> {
    let mut found = None;
    // A filter hides the number of jobs, of which a bar would be drawn.
    let jobs = std::iter::once((0, work)).filter(|_| true);
    report.run(
        threads,
        jobs,
        |work| catch_panic(work)?,
        |report, result| match result {
            Ok(value) => found = Some(value),
            Err(error) => report.error(&error),
        },
    );
    found
}

impl Search {
    fn in_file(&self) -> Result<Found> {
        let Request { file, passes, args, .. } = &self.request;
        let tool = Tool::find("opt", self.opt.as_deref())?;
        let (name, bytes) = document::read_bytes(file)?;
        let text = match document::is_bitcode(&bytes) {
            true => Document::read(file)?.module.text().to_owned(),
            false => files::decode(&bytes),
        };
        let commands = match passes {
            Some(passes) => vec![vec![opt::pipeline_flag(passes)]],
            None => gate::commands::on_own_text(file, &text, &tool)?,
        };
        if commands.is_empty() {
            return Err(Error::new(format!("no RUN line of {name} runs opt on it; give --passes=PIPELINE")));
        }
        for mut words in commands {
            words.extend(opt::without_output(args).iter().map(|arg| arg.to_string_lossy().into_owned()));
            let command = self.command(tool.clone(), words);
            let mut steps = command.steps(&text, &name, self.selection.clone())?;
            let start = steps.start();
            let is_missing = |name: &&String| start.as_ref().is_some_and(|it| it.definition(name).is_none());
            if let Some(missing) = self.selection.functions.iter().find(is_missing) {
                return Err(Error::new(format!("{name} does not define @{missing}")));
            }
            if let Some(failure) = Failure::first(steps, &command.checker())? {
                // As `opt` prints it, the module has no comments that lit would read.
                let input = start.as_ref().map_or(&*text, |it| it.module.text());
                return Ok(Some((Case::isolate(&command, input, &failure)?, name)));
            }
        }
        Ok(None)
    }

    fn in_compilation(&self) -> Result<Found> {
        if self.request.passes.is_some() {
            return Err(Error::new("`reduce cc` takes no --passes; give clang's arguments after `--`"));
        }
        let (launcher, args) = clang::split_launcher(&self.request.args);
        let chosen = env::var_os("CLANG").filter(|name| !name.is_empty()).map(PathBuf::from);
        let tool = match launcher.split_first() {
            Some((first, rest)) => Tool::launched(first.as_ref(), rest, "--version")?,
            None => Tool::find("clang", chosen.as_deref())?,
        };
        let mut streams = Streams::default();
        streams.keep_arguments(args)?;
        let plan = clang::plan(&tool, args, &mut streams, &self.scratch)?;
        if plan.compilations.is_empty() {
            return Err(Error::new(
                "nothing to check: the command compiles nothing; give clang's arguments after `--`",
            ));
        }
        let checker = Checker::new(&self.flags.for_command(args), Some(tool.release), Services::default());
        for compilation in &plan.compilations {
            let (file, selection) = (compilation.file.display().to_string(), self.selection.clone());
            let pipeline =
                Pipeline { file, tool: tool.clone(), is_opt: false, removes_loops: false, selection };
            let mut steps = Steps::new(pipeline, compilation.dumps(&tool, &streams, &self.scratch)?);
            let start = steps.start();
            let Some(failure) = Failure::first(steps, &checker)? else { continue };
            let opt = match &self.opt {
                Some(path) => Tool::at(path, "--version")?,
                None => tool.sibling("opt").ok_or_else(|| {
                    Error::new(format!("found no opt of LLVM {}; name one with --opt", tool.release))
                })?,
            };
            let command = self.command(opt, compilation.as_opt_flags());
            let case = Case::isolate(&command, start.as_ref().map_or("", |it| it.module.text()), &failure)?;
            let words = args.iter().map(|arg| arg.to_string_lossy());
            return Ok(Some((case, words.fold(tool.name.clone(), |line, word| format!("{line} {word}")))));
        }
        Ok(None)
    }

    fn command(&self, tool: Tool, args: Vec<String>) -> Command {
        Command { tool, args, flags: self.flags.clone(), scratch: self.scratch.clone() }
    }
}

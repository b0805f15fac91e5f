//! The forms without a command: one file of pairs, two modules, or one module and a pipeline.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use super::args::{Flags, Inputs, Role};
use crate::checker::Checker;
use crate::diagnostic::error::{Error, Result};
use crate::input::Job;
use crate::input::document::{self, Document};
use crate::input::pair::{Pairing, Selection};
use crate::input::passes::{Pipeline, Steps};
use crate::input::rules::RuleFile;
use crate::llvm::opt::{self, Opt};
use crate::llvm::tool::{Input, Tool};
use crate::report::Status;
use crate::system::files;
use crate::system::schedule;

pub(super) fn run(flags: &Flags, inputs: &Inputs) -> Result<ExitCode> {
    let file =
        inputs.file.as_deref().ok_or(Error::new("nothing to check: name a file, or see `refines --help`"))?;
    match &inputs.passes {
        Some(passes) => check_pipeline(flags, file, passes),
        None if RuleFile::is_named(file) => check_rules(flags, inputs, file),
        None => check_pairs(flags, inputs, file),
    }
}

fn check_pairs(flags: &Flags, inputs: &Inputs, file: &Path) -> Result<ExitCode> {
    let selection =
        Selection { source: inputs.src_fn.clone(), target: inputs.tgt_fn.clone(), ..flags.selection() };
    let found = match &inputs.after {
        Some(after) => {
            let (before, after) = read_both(file, after)?;
            let pair = if inputs.widths.is_some() { Pairing::between } else { Pairing::of_modules };
            pair(&before, &after, &selection)
        }
        None => Pairing::within(&Document::read(file)?, &selection),
    };
    let (services, mut report) = flags.open(Role::Direct)?;
    found.warnings.iter().for_each(|warning| report.warn(warning));
    found.errors.iter().for_each(|error| report.error(error));
    let checker = Checker::new(&flags.check, None, services);
    // A slow pair can use two cores.
    let threads = flags.threads().min(2 * found.pairs.len()).max(1);
    let size = |job: &Job| match job {
        Job::Check(pair) if threads > 1 => pair.size(),
        _ => 0,
    };
    let jobs = schedule::slowest_first(found.into_jobs(), size);
    let widths = inputs.widths.clone();
    let check = move |job| match (job, &widths) {
        (Job::Check(pair), Some(widths)) => checker.check_at_widths(&pair, widths),
        (Job::Check(pair), None) => checker.check_as_far_as_possible(&pair),
        (job, _) => checker.finish(job),
    };
    report.run(threads, jobs, check, |report, record| report.record(&record));
    report.summarise();
    Ok(report.finish())
}

fn check_rules(flags: &Flags, inputs: &Inputs, file: &Path) -> Result<ExitCode> {
    if inputs.after.is_some()
        || inputs.widths.is_some()
        || inputs.src_fn.is_some()
        || inputs.tgt_fn.is_some()
        || flags.check.equivalent
    {
        return Err(Error::new(
            "a file of rules takes no second file, --widths, --src-fn, --tgt-fn or --equivalent",
        ));
    }
    let file = RuleFile::read(file)?;
    let (rules, errors) = file.rules(&flags.selection());
    let (services, mut report) = flags.open(Role::Direct)?;
    errors.iter().for_each(|error| report.error(error));
    let checker = Checker::new(&flags.check, None, services);
    report.run(
        flags.threads().min(rules.len()).max(1),
        rules.into_iter().enumerate(),
        move |rule| checker.check_rule(&file, &rule),
        |report, finding| match finding {
            Ok(record) => report.record(&record),
            Err(error) => report.error(&error),
        },
    );
    report.summarise();
    Ok(report.finish())
}

pub(super) fn read_both(before: &Path, after: &Path) -> Result<(Arc<Document>, Arc<Document>)> {
    if before == after && before == Path::new("-") {
        return Err(Error::new("only one of the two modules can come from standard input"));
    }
    Ok((Document::read(before)?, Document::read(after)?))
}

fn check_pipeline(flags: &Flags, file: &Path, passes: &str) -> Result<ExitCode> {
    let tool = Tool::find("opt", flags.opt.as_deref())?;
    let (services, mut report) = flags.open(Role::Direct)?;
    let checker = Checker::new(&flags.check, Some(tool.release), services);
    let scratch = files::scratch()?;
    let mut steps = run_opt(tool.clone(), file, passes, flags.selection(), scratch.path())?;
    if let Some(start) = steps.start() {
        if let Some(missing) = flags.func.iter().find(|function| start.definition(function).is_none()) {
            return Err(Error::new(format!("{} does not define @{missing}", file.display())));
        }
        if start.definitions().next().is_none() {
            return Err(Error::new(format!("nothing to check: {} defines no function", file.display())));
        }
    }
    report.follow(steps.rounds());
    report.run(
        flags.threads(),
        steps.enumerate(),
        move |job| job.map(|job| checker.finish(job)),
        |report, finding| match finding {
            Ok(record) => report.record(&record),
            Err(error) => report.error(&error),
        },
    );
    if report.is_empty() && report.is_complete() && report.status() == Status::Passed {
        report
            .warn(&format!("{} changed no function; it leaves alone those marked optnone", tool.describe()));
    }
    report.summarise();
    Ok(report.finish())
}

/// Starts `opt` on a file, with a pipeline or a level such as `O2`.
pub(super) fn run_opt(
    tool: Tool,
    file: &Path,
    passes: &str,
    selection: Selection,
    scratch: &Path,
) -> Result<Steps> {
    let (file, bytes) = document::read_bytes(file)?;
    let bytes = if document::is_bitcode(&bytes) { bytes } else { files::decode(&bytes).into_bytes() };
    let opt = Opt {
        tool: tool.clone(),
        args: vec![opt::pipeline_flag(passes).into()],
        stdin: Some(Input::holding(&bytes)?),
        folder: None,
    };
    Ok(Steps::new(
        Pipeline { file, tool, is_opt: true, removes_loops: false, selection },
        opt.dumps(scratch)?,
    ))
}

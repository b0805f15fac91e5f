//! `alive-tv`: our checker behind the command line that scripts for Alive2 expect.

mod args;
mod output;

use std::collections::HashMap;
use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::Arc;

use self::args::Args;
use self::output::{Entry, Output};
use super::args::{Flags, Role};
use super::direct;
use crate::checker::Checker;
use crate::diagnostic::error::{Context, Error, Result};
use crate::input::Job;
use crate::input::document::Document;
use crate::input::pair::{Pair, Pairing, Selection};
use crate::llvm::tool::Tool;
use crate::report::{self, Destination, Report, Status};
use crate::system::files;

/// The exit status for a bad flag, a missing file, or a pair that has no encoding.
const FAILURE: u8 = 1;

/// The exit status for invalid IR or a bad pipeline.
const INVALID: u8 = 255;

pub(super) fn run(flags: &Flags, args: &[OsString]) -> ExitCode {
    let args = match Args::read(args) {
        Ok(args) => args,
        Err(message) => {
            message.print().ok();
            return ExitCode::from(if message.use_stderr() { FAILURE } else { 0 });
        }
    };
    let fail = |error: Error, status| {
        report::print_error(&error);
        ExitCode::from(status)
    };
    let mut files = std::iter::once(&args.file).chain(&args.after);
    if let Err(error) =
        files.try_for_each(|path| std::fs::metadata(path).map(drop).cannot("read", path.display()))
    {
        return fail(error, FAILURE);
    }
    check(flags, &args).unwrap_or_else(|error| fail(error, INVALID))
}

fn check(flags: &Flags, args: &Args) -> Result<ExitCode> {
    let selection = Selection { functions: args.func.clone(), ..Selection::default() };
    let document = read(&args.file)?;
    let pairs = match &args.after {
        Some(after) => pairs_between(&document, &read(after)?, &selection)?,
        None => pairs_within(&document, args),
    };
    let runs_passes = args.after.is_none() && pairs.is_empty();
    let wants_summary = args.after.is_some() || pairs.len() != 1;
    let tool = runs_passes.then(|| Tool::find("opt", flags.opt.as_deref())).transpose()?;

    let (mut services, usual) = flags.open(Role::Direct)?;
    services.stats = args.smt_stats;
    let destination = args.output.as_deref().map_or(Destination::Stdout, Destination::Replace);
    let mut report = Report::new(
        destination,
        report::Contents { stats: args.smt_stats, ..usual.contents },
        services.interrupt.clone(),
    )?;
    let checker =
        Checker::new(&args.check_flags().or(&flags.check), tool.as_ref().map(|it| it.release), services);
    let mut output = Output::new(args);
    if let Some(tool) = tool {
        let entries = check_pipeline(&mut report, flags, args, tool, checker.clone(), selection)?;
        if args.bidirectional && report.is_complete() {
            let check = move |entry: Entry| entry.with_reverse(&checker);
            report.run(flags.threads(), entries.into_iter().enumerate(), check, |report, entry| {
                output.add(report, &entry);
            });
        } else {
            entries.iter().for_each(|entry| output.add(&mut report, entry));
        }
    } else {
        let (always, both_ways) = (args.always_verify, args.bidirectional);
        let check = move |pair| Entry::of(&checker, &pair, always, both_ways).with_reverse(&checker);
        report.run(flags.threads(), pairs.into_iter().enumerate(), check, |report, entry| {
            output.add(report, &entry);
        });
    }
    Ok(output.finish(report, wants_summary))
}

/// Reads a module, and refuses it whole if any function is invalid.
fn read(path: &std::path::Path) -> Result<Arc<Document>> {
    let document = Document::read(path)?;
    let fault = document.faults().next().map(|(_, fault)| fault);
    fault.map_or(Ok(document), Err)
}

/// The pairs whose suffix is a number, or starts with an underscore.
fn pairs_within(document: &Arc<Document>, args: &Args) -> Vec<Pair> {
    let mut pairs = Pairing::by_prefixes(document, [&args.src_fn, &args.tgt_fn], &Selection::default()).pairs;
    pairs.retain(|pair| {
        let suffix = &pair.source.function().name[args.src_fn.len()..];
        suffix.starts_with('_') || suffix.bytes().all(|byte| byte.is_ascii_digit())
    });
    pairs
}

fn pairs_between(before: &Arc<Document>, after: &Arc<Document>, selection: &Selection) -> Result<Vec<Pair>> {
    if before.module.triple() != after.module.triple() {
        return Err(Error::new("Modules have different target triples"));
    }
    Ok(Pairing::between(before, after, selection).pairs)
}

/// One entry for each function of the module: that of its gravest step.
fn check_pipeline(
    report: &mut Report,
    flags: &Flags,
    args: &Args,
    tool: Tool,
    checker: Checker,
    selection: Selection,
) -> Result<Vec<Entry>> {
    let scratch = files::scratch()?;
    let mut steps = direct::run_opt(tool, &args.file, &args.passes, selection.clone(), scratch.path())?;
    let start = steps.start();
    let mut entries: Vec<Entry> =
        start.iter().flat_map(|start| Entry::unchanged(start, &selection, args.bidirectional)).collect();
    let mut places: HashMap<String, usize> =
        entries.iter().enumerate().map(|(place, entry)| (entry.record.function.clone(), place)).collect();
    let both_ways = args.bidirectional;
    let check = move |job: Result<Job>| {
        job.map(|job| match job {
            Job::Check(pair) => Entry::of(&checker, &pair, true, both_ways),
            other => Entry::settled(checker.finish(other)),
        })
    };
    let mut refusal = None;
    report.follow(steps.rounds());
    report.run(flags.threads(), steps.enumerate(), check, |_, step| match step {
        Ok(step) => match places.get(&step.record.function) {
            Some(&place) => entries[place].follow(step),
            None => {
                places.insert(step.record.function.clone(), entries.len());
                entries.push(step);
            }
        },
        Err(error) => refusal = Some(error),
    });
    // A function whose later steps were not checked has no verdict.
    if !report.is_complete() || report.status() == Status::BadInput {
        entries.retain(|entry| entry.record.is_miscompilation());
    }
    refusal.map_or(Ok(entries), Err)
}

//! `fuzz`: sets up a campaign, shows how it goes, and sums it up.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use indicatif::{ProgressBar, ProgressStyle};

use super::args::{Flags, Role};
use super::reduce::remark;
use crate::checker::options::CheckFlags;
use crate::diagnostic::error::{Context, Error, Result, catch_panic};
use crate::fuzz::{Campaign, Ledger, News, Test};
use crate::gate::{self, shard::Shard};
use crate::llvm::tool::Tool;
use crate::report::human::{count, plain};
use crate::report::record::{Record, VERDICTS};
use crate::report::{Format, Report};
use crate::system::files;
use crate::system::schedule::{self, Flow};

const DEFAULT_TIMEOUT: Duration = Duration::from_millis(100);

/// Mutants are small, so a pass that is silent on them for this long hangs.
const STALL_SECONDS: u64 = 10;

/// How often a log that is no terminal gets a line of progress.
const LOG_INTERVAL: Duration = Duration::from_secs(60);

const BASELINE_HEADER: &str =
    "# Findings that `refines fuzz` does not report. Each line names the folder of one.\n";

#[derive(Args)]
pub(super) struct Request {
    /// Tests, and folders to search for .ll files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The folder that gets a folder for each finding
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// How long to go on
    #[arg(long, value_name = "N", default_value = "10", value_parser = minutes)]
    minutes: Duration,

    /// Stop after this many batches, of all shards together, if the time has not run out
    #[arg(long, value_name = "N")]
    batches: Option<usize>,

    /// The same seed gives the same mutants
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,

    /// Run only part K of N of the batches
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,

    /// Run this pipeline in place of the RUN lines
    #[arg(long, value_name = "PIPELINE", value_parser = NonEmptyStringValueParser::new())]
    passes: Option<String>,

    /// Also look for faults that need an undef input
    #[arg(long, conflicts_with = "disable_undef_input")]
    undef_inputs: bool,

    /// A file of known findings, which are not reported
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// Add this run's findings to the baseline
    #[arg(long, requires = "baseline")]
    update_baseline: bool,

    /// The llvm-reduce to run [default: the one that goes with opt]
    #[arg(long, value_name = "PATH")]
    llvm_reduce: Option<PathBuf>,
}

pub(super) fn run(flags: &Flags, request: &Request) -> Result<ExitCode> {
    let mut opt = Tool::find("opt", flags.opt.as_deref())?;
    opt.stall_seconds = STALL_SECONDS;
    let reducer = request.llvm_reduce.as_deref().map(|path| Tool::at(path, "--version")).transpose()?;
    let baseline = request.baseline.as_deref().filter(|path| !request.update_baseline || path.exists());
    let known = baseline.map(read_baseline).transpose()?.unwrap_or_default();
    let (services, mut report) = flags.open(Role::Direct)?;
    let mut tests = Vec::new();
    for path in gate::find_tests(&request.paths)? {
        match Test::read(&path, request.passes.as_deref(), &opt) {
            Ok(test) => tests.extend(test),
            Err(error) if request.paths.contains(&path) => return Err(error),
            Err(error) => report.warn(&format!("a test is left out: {error}")),
        }
    }
    if tests.is_empty() {
        return Err(Error::new(
            "nothing to fuzz: no .ll file has a function and a RUN line for opt; see --passes",
        ));
    }
    std::fs::create_dir_all(&request.out).cannot("create", request.out.display())?;
    let (scratch, start) = (files::scratch()?, Instant::now());
    let campaign = Arc::new(Campaign {
        tests,
        reducer: reducer.or_else(|| opt.sibling("llvm-reduce")),
        opt,
        flags: CheckFlags {
            timeout: flags.check.timeout.or(Some(DEFAULT_TIMEOUT)),
            disable_undef_input: !request.undef_inputs,
            ..flags.check.clone()
        },
        selection: flags.selection(),
        seed: request.seed,
        end: start + request.minutes,
        known,
        out: request.out.clone(),
        scratch: scratch.path().to_owned(),
        ledger: Mutex::default(),
    });

    let (shard, end, shared) = (request.shard, campaign.end, Arc::clone(&campaign));
    let numbers = (0..request.batches.unwrap_or(usize::MAX)).take_while(move |_| Instant::now() < end);
    let numbers = numbers.filter(move |&number| shard.is_none_or(|shard| shard.holds(number)));
    let work = move |number| {
        if let Err(error) = catch_panic(|| shared.run(number)) {
            shared.ledger().news.push(News::Warning(format!("batch {number} is lost: {error}")));
        }
    };
    let (bar, mut logged) = (progress_bar(request.minutes), start);
    let listen = |_| {
        let mut ledger = campaign.ledger();
        let status = format!("{}, {}", effort(&ledger, start), count(ledger.findings.len(), "finding"));
        let goes_on = ledger.news.is_empty() || bar.suspend(|| tell(&mut report, &mut ledger, &request.out));
        if bar.is_hidden() && logged.elapsed() >= LOG_INTERVAL {
            logged = Instant::now();
            writeln!(io::stderr(), "after {} s: {status}", start.elapsed().as_secs()).ok();
        }
        bar.set_position(start.elapsed().as_secs());
        bar.set_message(status);
        if goes_on && !is_hopeless(&ledger) { Flow::Continue(()) } else { Flow::Break(()) }
    };
    let interrupt = &services.interrupt;
    let ending =
        interrupt.watching(|| schedule::run(flags.threads(), interrupt, numbers.enumerate(), work, listen));
    bar.finish_and_clear();
    if let Err(error) = ending {
        report.error(&error);
    }
    let mut ledger = campaign.ledger();
    tell(&mut report, &mut ledger, &request.out);
    summarise(&mut report, &ledger, request, start);
    if let Some(path) = request.baseline.as_deref().filter(|_| request.update_baseline) {
        extend_baseline(path, ledger.findings.keys())?;
    }
    Ok(report.finish())
}

fn progress_bar(length: Duration) -> ProgressBar {
    if !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let style =
        ProgressStyle::with_template("{spinner} {bar:20} {elapsed}: {msg}").expect("the template is valid");
    ProgressBar::new(length.as_secs()).with_style(style)
}

/// Whether so many batches have failed, and none has worked, that there is no point in going on.
fn is_hopeless(ledger: &Ledger) -> bool {
    ledger.mutants == 0 && ledger.steps.is_empty() && ledger.barren >= 50
}

/// Passes on the news, and says whether the run can go on.
fn tell(report: &mut Report, ledger: &mut Ledger, out: &Path) -> bool {
    let mut goes_on = true;
    for news in std::mem::take(&mut ledger.news) {
        match news {
            News::Found(name) => {
                report.prose(&(plain(&format!("found {}", out.join(name).display())) + "\n"))
            }
            News::Warning(message) => report.warn(&message),
            News::Error(error) => {
                report.error(&error);
                goes_on = false;
            }
        }
    }
    goes_on && report.is_complete()
}

fn effort(ledger: &Ledger, start: Instant) -> String {
    let pace = ledger.mutants as f64 / start.elapsed().as_secs_f64();
    format!("{} ({pace:.0} a second), {} changed", count(ledger.mutants, "mutant"), ledger.changed)
}

fn summarise(report: &mut Report, ledger: &Ledger, request: &Request, start: Instant) {
    for (name, finding) in &ledger.findings {
        let folder = request.out.join(name);
        let file = folder.join(&finding.record.file).display().to_string();
        let record = Record { file, known: request.update_baseline, ..finding.record.clone() };
        if report.contents.format == Format::Human && !report.contents.verbose {
            report.count(&record);
            let remark = finding.evidence.map_or("", remark);
            report.write(&format!(
                "{}\n  {}{remark}\n",
                plain(&folder.display().to_string()),
                plain(&record.answer.reason)
            ));
        } else {
            report.record(&record);
        }
    }
    match &ledger.first_obstacle {
        Some(error) if ledger.mutants == 0 && ledger.steps.is_empty() => {
            report.error(&Error { message: format!("nothing to fuzz: {}", error.message), ..error.clone() });
        }
        Some(error) => {
            report.warn(&format!("batches that gave no mutant: {}; the first: {error}", ledger.barren))
        }
        None => {}
    }
    let steps = VERDICTS.iter().filter_map(|it| Some(format!("{} {}", ledger.steps.get(it)?, it.name())));
    let steps = Some(steps.collect::<Vec<_>>().join(", ")).filter(|it| !it.is_empty());
    let known = if request.baseline.is_some() {
        format!(", and {} of the baseline", ledger.known.len())
    } else {
        String::new()
    };
    report.prose(&format!(
        "{}; steps: {}\n{}{known} in {} s, with seed {}\n",
        effort(ledger, start),
        steps.as_deref().unwrap_or("none"),
        count(ledger.findings.len(), "finding"),
        start.elapsed().as_secs(),
        request.seed
    ));
}

/// What follows a `#` is a comment.
fn read_baseline(path: &Path) -> Result<BTreeSet<String>> {
    let text = files::read_text(path)?;
    let entries = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    Ok(entries.filter(|entry| !entry.is_empty()).map(str::to_owned).collect())
}

/// Keeps the user's comments, and what other runs have added meanwhile.
fn extend_baseline<'n>(path: &Path, names: impl Iterator<Item = &'n String>) -> Result<()> {
    let _lock = files::lock(path)?;
    let (text, known) = match path.exists() {
        true => (files::read_text(path)?, read_baseline(path)?),
        false => (BASELINE_HEADER.to_owned(), BTreeSet::new()),
    };
    let new: String = names.filter(|&name| !known.contains(name)).map(|name| format!("{name}\n")).collect();
    files::replace(path, &format!("{}\n{new}", text.trim_end()))
}

fn minutes(text: &str) -> std::result::Result<Duration, &'static str> {
    let minutes = text.parse().ok().filter(|&minutes: &f64| minutes > 0.0 && minutes < 1e7);
    minutes
        .map(|it| Duration::from_secs_f64(60.0 * it))
        .ok_or("write a number of minutes above 0, such as 5 or 0.5")
}

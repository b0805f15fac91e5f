//! `test` and `merge`: both report on a suite one test file at a time.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::OnceLock;

use super::args::{Flags, GateFlags, Role};
use crate::diagnostic::error::{Error, Result};
use crate::gate::baseline::Baseline;
use crate::gate::junit::Junit;
use crate::gate::shard::{self, Manifest, Shard};
use crate::gate::{self, Gate, TestResult, github};
use crate::report::human::{count, plain};
use crate::report::{Format, Report, Status};
use crate::system::{digest, files};

/// What is known of the suite so far.
struct Suite<'a> {
    flags: &'a GateFlags,
    /// Whether every function of each test is checked.
    whole: bool,
    baseline: Option<Baseline>,
    junit: Option<(&'a PathBuf, Junit)>,
    files: usize,
    files_run: usize,
    /// The number of skips, by what was skipped and why.
    skips: BTreeMap<(&'static str, String), usize>,
    /// The errors shown, so that a missing `opt` is reported once.
    errors: HashSet<String>,
}

pub(super) fn test(
    flags: &Flags,
    gate_flags: &GateFlags,
    paths: &[PathBuf],
    shard: Option<Shard>,
    reads_check_lines: bool,
) -> Result<ExitCode> {
    let tests = gate::find_tests(paths)?;
    if tests.is_empty() {
        return Err(Error::new("nothing to check: found no .ll file"));
    }
    let mut suite = Suite::new(gate_flags, flags.func.is_empty())?;
    let mut manifest = shard.filter(|_| flags.format == Format::Json).map(|shard| {
        let names: Vec<_> = tests.iter().map(|path| path.to_string_lossy()).collect();
        Manifest::new(
            shard,
            digest((names, format!("{:?}", flags.check), &flags.func, reads_check_lines)),
            suite.whole,
        )
    });
    let (services, mut report) = flags.open(Role::Gate)?;
    let scratch = files::scratch()?;
    let gate = Gate {
        flags: flags.check.clone(),
        services,
        selection: flags.selection(),
        reads_check_lines,
        opt_path: flags.opt.clone(),
        opt: OnceLock::new(),
        scratch: scratch.path().to_owned(),
    };
    let ours: Vec<(usize, PathBuf)> = tests
        .into_iter()
        .enumerate()
        .filter(|(place, _)| shard.is_none_or(|shard| shard.holds(*place)))
        .collect();
    let (expected, run) = (ours.len(), move |(index, path): (usize, PathBuf)| gate.run(index, &path));
    report.run(flags.threads(), ours.into_iter().enumerate(), run, |report, mut test| {
        suite.add(report, &mut test);
        if let Some(manifest) = &mut manifest {
            manifest.tests.push(TestResult { records: Vec::new(), ..test });
        }
    });
    let finished = report.is_complete() && suite.files == expected;
    if let Some(manifest) = manifest.filter(|_| finished) {
        report.json(&manifest);
    }
    // One shard may rightly hold nothing that runs.
    Ok(suite.finish(report, finished, shard.is_none()))
}

pub(super) fn merge(flags: &Flags, gate_flags: &GateFlags, reports: &[PathBuf]) -> Result<ExitCode> {
    let (tests, whole) = shard::merge(reports)?;
    let mut suite = Suite::new(gate_flags, whole)?;
    let (_, mut report) = flags.open(Role::Gate)?;
    for mut test in tests {
        suite.add(&mut report, &mut test);
    }
    Ok(suite.finish(report, true, true))
}

impl<'a> Suite<'a> {
    fn new(flags: &'a GateFlags, whole: bool) -> Result<Self> {
        let baseline =
            flags.baseline.as_deref().map(|path| Baseline::open(path, flags.update_baseline)).transpose()?;
        let junit = flags.junit.as_ref().map(|path| (path, Junit::default()));
        Ok(Self {
            flags,
            whole,
            baseline,
            junit,
            files: 0,
            files_run: 0,
            skips: BTreeMap::new(),
            errors: HashSet::new(),
        })
    }

    fn add(&mut self, report: &mut Report, test: &mut TestResult) {
        if let Some(baseline) = &mut self.baseline {
            baseline.apply(test, self.whole, report.contents.require);
        }
        self.files += 1;
        self.files_run += usize::from(test.ran);
        test.records.iter().for_each(|record| report.record(record));
        test.errors
            .iter()
            .filter(|error| self.errors.insert(error.to_string()))
            .for_each(|error| report.error(error));
        for skip in &test.skipped {
            let what = match skip.line {
                Some(_) if skip.is_function => "function",
                Some(_) => "command",
                None => "file",
            };
            *self.skips.entry((what, skip.reason.clone())).or_default() += 1;
            if report.contents.verbose {
                let line = skip.line.map(|line| format!(":{line}")).unwrap_or_default();
                let text = format!("{:<12}{}{line}: {}: {}", "skipped", test.file, skip.reason, skip.detail);
                report.prose(&(plain(text.trim_end_matches([':', ' '])) + "\n"));
            }
        }
        if let Some((_, junit)) = &mut self.junit {
            junit.add(test, report.contents.require);
        }
        if self.flags.github {
            report.prose(&github::annotations(test, report.contents.require));
        }
    }

    /// Ends the report. Only a run that `finished` may change the baseline, or write JUnit that looks whole.
    fn finish(self, mut report: Report, finished: bool, must_run: bool) -> ExitCode {
        if finished {
            if must_run && self.files_run == 0 && report.status() == Status::Passed {
                report.error(&Error::new(
                    "nothing to check: every test was skipped; --verbose lists the reasons",
                ));
            }
            if let Some(Err(error)) = self.junit.map(|(path, junit)| files::replace(path, &junit.finish())) {
                report.error(&error);
            }
            if let Some(baseline) = &self.baseline {
                close_baseline(&mut report, baseline, self.flags.update_baseline);
            }
        }
        for ((what, reason), number) in &self.skips {
            report.prose(&format!("skipped {}: {}\n", count(*number, what), plain(reason)));
        }
        report.prose(&format!("ran {} of {}\n", self.files_run, count(self.files, "file")));
        report.summarise();
        report.finish()
    }
}

fn close_baseline(report: &mut Report, baseline: &Baseline, update: bool) {
    if !update {
        for entry in baseline.stale() {
            report.warn(&format!(
                "stale baseline entry, which is needed no more: {}",
                entry.replace('\t', " ")
            ));
        }
        return;
    }
    match baseline.update() {
        Ok(sentence) => report.prose(&(plain(&sentence) + "\n")),
        Err(error) => report.error(&error),
    }
}

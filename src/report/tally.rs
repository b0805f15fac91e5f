//! Which records fail a run, and the counts at its end.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::process::ExitCode;
use std::time::Duration;

use clap::ValueEnum;

use super::human::{count, duration, plain};
use super::remainder::Remainder;
use crate::report::record::{Record, VERDICTS};
use crate::verdict::Verdict;

/// What it takes to exit 0 rather than 3.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(crate) enum Require {
    Proved,
    Decided,
    NoCounterexample,
}

/// How a run ends, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    #[default]
    Passed,
    Undecided,
    Failed,
    BadInput,
}

#[derive(Default)]
pub(super) struct Tally {
    pub status: Status,
    pub remainder: Remainder,
    verdicts: HashMap<Verdict, usize>,
    vacuous: usize,
    internal_errors: usize,
    known: usize,
    cached: usize,
    expected: usize,
    mismatches: usize,
    tool: Option<String>,
    /// The file and function of each miscompilation so far.
    blamed: HashSet<(String, String)>,
    /// A line for each of them, naming the first pass at fault.
    culprits: String,
    settled_by: BTreeMap<String, usize>,
    seconds_by_stage: BTreeMap<String, f64>,
    rewrite_hits: BTreeMap<String, u64>,
}

impl Require {
    /// The status of a run that had only this record.
    pub fn judge(self, record: &Record) -> Status {
        match record.answer.verdict {
            _ if record.mismatch.is_some() => Status::Failed,
            _ if record.expected.is_some() || record.known => Status::Passed,
            Verdict::Incorrect => Status::Failed,
            Verdict::Bounded if self == Self::Proved => Status::Undecided,
            verdict if verdict.is_undecided() && self != Self::NoCounterexample => Status::Undecided,
            _ => Status::Passed,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Passed => 0,
            Status::Failed => 1,
            Status::BadInput => 2,
            Status::Undecided => 3,
        })
    }
}

impl Tally {
    pub fn add(&mut self, record: &Record, status: Status) {
        self.status = self.status.max(status);
        self.remainder.add(record);
        *self.verdicts.entry(record.answer.verdict).or_default() += 1;
        self.vacuous += usize::from(record.answer.vacuous);
        self.internal_errors += usize::from(record.answer.internal_error);
        self.known += usize::from(record.known);
        self.cached += usize::from(record.cached);
        self.expected += usize::from(record.expected.is_some() && record.mismatch.is_none());
        self.mismatches += usize::from(record.mismatch.is_some());
        self.tool = self.tool.take().or_else(|| record.tool.clone());
        if let Some(pass) = &record.pass
            && status == Status::Failed
            && self.blamed.insert((record.file.clone(), record.function.clone()))
        {
            let line = format!("first pass at fault in {} of {}: {pass}", record.title(), record.file);
            self.culprits.extend([&plain(&line), "\n"]);
        }
        let Some(effort) = &record.stats else { return };
        *self.settled_by.entry(effort.settled_by.clone()).or_default() += 1;
        for (stage, seconds) in &effort.seconds_by_stage {
            *self.seconds_by_stage.entry(stage.clone()).or_default() += seconds;
        }
        for (rule, hits) in &effort.rewrite_hits {
            *self.rewrite_hits.entry(rule.clone()).or_default() += hits;
        }
    }

    pub fn total(&self) -> usize {
        self.verdicts.values().sum()
    }

    /// The passes at fault, then one line with the counts.
    pub fn summary(&self, elapsed: Duration, interrupted: bool) -> String {
        let listed = |lead: &str, counts: &[(usize, &str)]| {
            let present = counts.iter().filter(|(count, _)| *count > 0);
            let items: Vec<String> = present.map(|(count, what)| format!("{count} {what}")).collect();
            if items.is_empty() { String::new() } else { format!("{lead} {}", items.join(", ")) }
        };
        let verdicts =
            listed(":", &VERDICTS.map(|it| (self.verdicts.get(&it).copied().unwrap_or(0), it.name())));
        let remarks = [
            (self.vacuous, "vacuous"),
            (self.internal_errors, "with an internal error"),
            (self.expected, "as expected"),
            (self.mismatches, "not as expected"),
            (self.known, "in the baseline"),
            (self.cached, "from the cache"),
        ];
        let subject = match &self.tool {
            Some(tool) => format!("{} of {}", count(self.total(), "step"), plain(tool)),
            None => count(self.total(), "pair"),
        };
        let verb = if interrupted { "interrupted after" } else { "checked" };
        let time = duration(elapsed.as_secs_f64());
        format!("{}{verb} {subject} in {time}{verdicts}{}\n", self.culprits, listed(";", &remarks))
    }

    pub fn statistics(&self) -> String {
        let mut text = format!("{:<32}{:>10}{:>15}\n", "stage", "time", "pairs settled");
        let stages: BTreeSet<&String> = self.seconds_by_stage.keys().chain(self.settled_by.keys()).collect();
        for stage in stages.into_iter().filter(|stage| !stage.is_empty()) {
            let time = duration(self.seconds_by_stage.get(stage).copied().unwrap_or(0.0));
            text += &format!("{stage:<32}{time:>10}{:>15}\n", self.settled_by.get(stage).unwrap_or(&0));
        }
        let mut rules: Vec<_> = self.rewrite_hits.iter().collect();
        rules.sort_by_key(|&(_, hits)| Reverse(hits));
        text += &format!("\n{:<32}{:>10}\n", "rewrite", "hits");
        text.extend(rules.into_iter().map(|(rule, hits)| format!("{rule:<32}{hits:>10}\n")));
        text + "\n"
    }
}

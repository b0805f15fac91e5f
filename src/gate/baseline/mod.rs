//! The file of known failures, and of the steps that are known to fall short of `--require`.

mod format;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Component, Path, PathBuf};

use self::format::{Entries, Shortfall, Step};
use super::TestResult;
use crate::diagnostic::error::{Context, Error, Result};
use crate::report::record::Record;
use crate::report::{Require, Status};
use crate::system::files;
use crate::verdict::Verdict;

/// A baseline, and what a run has shown about its entries.
pub(crate) struct Baseline {
    path: PathBuf,
    /// The absolute path of the folder to which entries are relative.
    folder: PathBuf,
    /// Whether the run's failures are to become the baseline.
    updating: bool,
    /// What the file held when the run began.
    entries: Entries,
    findings: BTreeMap<Step, Finding>,
    /// The tests that ran whole.
    tests: HashSet<String>,
}

/// What this run found of a step that it did not prove.
#[derive(Clone, Copy, Default)]
struct Finding {
    all: Shortfall,
    /// The part of that which fails the run unless the baseline lists it.
    fatal: Shortfall,
    /// Whether a check was undecided or cut short, so that the step may fail still.
    is_open: bool,
}

impl Baseline {
    pub fn open(path: &Path, updating: bool) -> Result<Self> {
        let mut folder = normalise(path).cannot("find", path.display())?;
        folder.pop();
        let (entries, findings, tests) = Default::default();
        let empty = Self { path: path.to_owned(), folder, updating, entries, findings, tests };
        Ok(Self { entries: empty.read()?, ..empty })
    }

    /// Marks the records of `test` that are known. `whole` says whether all its functions were checked.
    pub fn apply(&mut self, test: &mut TestResult, whole: bool, require: Require) {
        let file = relative(Path::new(&test.file), &self.folder).display().to_string();
        let mut records: Vec<&mut Record> =
            test.records.iter_mut().filter(|record| record.answer.verdict != Verdict::Proved).collect();
        // An entry excuses a milder verdict too, so the gravest take theirs first.
        records.sort_by_key(|record| std::cmp::Reverse(record.answer.verdict.gravity()));
        for record in records {
            let step = step(&file, record);
            let listed = self.entries.get(&step).copied().unwrap_or_default();
            let finding = self.findings.entry(step).or_default();
            let answer = &record.answer;
            finding.is_open |= answer.verdict.is_undecided() || answer.timed_out || answer.is_transient;
            if record.expected.is_some() {
                continue;
            }
            finding.all.add(answer.verdict);
            record.known = false;
            if require.judge(record) != Status::Passed {
                finding.fatal.add(record.answer.verdict);
                record.known = self.updating || listed.excuses(finding.fatal, record.answer.verdict);
            }
        }
        let opt_refused = test.skipped.iter().any(|skip| skip.reason == super::REFUSED);
        if whole && test.errors.is_empty() && !opt_refused {
            self.tests.insert(file);
        }
    }

    /// The lines that this run has outdated, or whose test is gone. Those of tests that did not run stay.
    pub fn stale(&self) -> Vec<String> {
        let stale = |(step, &listed)| missing_lines(step, listed, self.still_needed(step, listed));
        self.entries.iter().flat_map(stale).collect()
    }

    /// Adds what fails this run and drops the stale entries. Returns a sentence that says so.
    pub fn update(&self) -> Result<String> {
        let _lock = files::lock(&self.path)?;
        // Another run may have updated the file since we read it.
        let mut entries = self.read()?;
        let (mut added, mut removed) = (0, 0);
        for step in self.entries.keys().chain(self.findings.keys()).collect::<BTreeSet<_>>() {
            let [listed, current] =
                [&self.entries, &entries].map(|it| it.get(step).copied().unwrap_or_default());
            let kept = if current == listed { self.still_needed(step, listed) } else { current };
            let new = kept.or(self.findings.get(step).copied().unwrap_or_default().fatal);
            added += missing_lines(step, new, current).len();
            removed += missing_lines(step, current, new).len();
            entries.insert(step.clone(), new);
        }
        files::replace(&self.path, &format::print(&entries))?;
        Ok(format!("updated {}: {added} added, {removed} removed", self.path.display()))
    }

    fn read(&self) -> Result<Entries> {
        let text =
            if self.updating && !self.path.exists() { String::new() } else { files::read_text(&self.path)? };
        format::parse(&text, |file| self.folder.join(file).exists())
            .map_err(|fault| Error::new(format!("{} {fault}", self.path.display())))
    }

    /// As much of `listed` as this run has not shown to be needless.
    fn still_needed(&self, step: &Step, listed: Shortfall) -> Shortfall {
        // A name that is not UTF-8 is stored with U+FFFD, and cannot be looked up.
        let is_gone = || !step.file.contains('\u{fffd}') && !self.folder.join(&step.file).exists();
        if !self.tests.contains(&step.file) && !is_gone() {
            return listed;
        }
        let Finding { all, is_open, .. } = self.findings.get(step).copied().unwrap_or_default();
        Shortfall {
            fails: listed.fails && (all.fails || is_open),
            undecided: listed.undecided.min(all.undecided),
            unproved: listed.unproved.min(all.unproved),
        }
    }
}

impl Shortfall {
    fn add(&mut self, verdict: Verdict) {
        self.fails |= verdict == Verdict::Incorrect;
        self.undecided += usize::from(verdict.is_undecided());
        self.unproved += usize::from(verdict.is_undecided() || verdict == Verdict::Bounded);
    }

    fn or(self, other: Self) -> Self {
        Self {
            fails: self.fails || other.fails,
            undecided: self.undecided.max(other.undecided),
            unproved: self.unproved.max(other.unproved),
        }
    }

    /// Whether these entries cover `verdict`, which is the latest of what has been `found`.
    fn excuses(self, found: Self, verdict: Verdict) -> bool {
        // A known failure that turns undecided has not become worse.
        let spare = usize::from(self.fails && !found.fails);
        match verdict {
            Verdict::Incorrect => self.fails,
            Verdict::Bounded => found.unproved <= self.unproved + spare,
            _ => found.undecided <= self.undecided + spare,
        }
    }
}

/// The lines that `own` has and `other` lacks.
fn missing_lines(step: &Step, own: Shortfall, other: Shortfall) -> Vec<String> {
    let undecided = own.undecided.saturating_sub(other.undecided);
    let bounded = (own.unproved - own.undecided).saturating_sub(other.unproved - other.undecided);
    format::lines(
        step,
        Shortfall { fails: own.fails && !other.fails, undecided, unproved: undecided + bounded },
    )
}

fn step(file: &str, record: &Record) -> Step {
    let function = format!("@{}", record.function);
    let fields = [Some(&function), record.pass.as_ref(), record.run.as_ref()].into_iter().flatten();
    // An editor may strip blanks from the end of a line, so they do not count.
    let names = fields.map(|field| field.trim_end_matches(|it: char| it.is_whitespace() && !it.is_control()));
    Step { file: file.to_owned(), names: names.filter(|name| !name.is_empty()).map(str::to_owned).collect() }
}

/// `path` as seen from `folder`, so that a baseline means the same from any working directory.
fn relative(path: &Path, folder: &Path) -> PathBuf {
    let path = normalise(path).unwrap_or_else(|_| path.to_owned());
    let shared = path.components().zip(folder.components()).take_while(|(own, other)| own == other).count();
    let ascent = folder.components().skip(shared).map(|_| Component::ParentDir);
    ascent.chain(path.components().skip(shared)).collect()
}

/// An absolute path without `..`. The file need not exist.
fn normalise(path: &Path) -> std::io::Result<PathBuf> {
    let mut normal = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        match component {
            Component::ParentDir => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    Ok(normal)
}

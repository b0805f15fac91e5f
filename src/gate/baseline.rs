//! The file of known failures: one sorted line for each, with nothing in it that an unrelated edit changes.

use std::collections::{BTreeSet, HashSet};
use std::path::{Component, Path, PathBuf};

use super::TestResult;
use crate::diagnostic::error::{Context, Error, Result};
use crate::report::human::plain;
use crate::report::record::Record;
use crate::system::files;

const HEADER: &str = "# refines baseline, version 1";

/// A baseline, and what a run has shown about its entries.
pub(crate) struct Baseline {
    path: PathBuf,
    /// The absolute path of the folder to which entries are relative.
    folder: PathBuf,
    /// Whether the run's failures are to become the baseline.
    updating: bool,
    entries: BTreeSet<String>,
    /// The failures of this run.
    failures: BTreeSet<String>,
    /// The steps that this run left undecided, which may fail still.
    undecided: HashSet<String>,
    /// The tests that ran whole.
    tests: HashSet<String>,
}

impl Baseline {
    pub fn open(path: &Path, updating: bool) -> Result<Self> {
        let text = if updating && !path.exists() { String::new() } else { files::read_text(path)? };
        let mut lines = text.lines().map(str::trim_end).filter(|line| !line.is_empty());
        if lines.next().is_some_and(|first| first != HEADER) {
            return Err(Error::new(format!("{} does not start with `{HEADER}`", path.display())));
        }
        let mut folder = normalise(path).cannot("find", path.display())?;
        folder.pop();
        let entries = lines.filter(|line| !line.starts_with('#')).map(str::to_owned).collect();
        let (failures, undecided, tests) = Default::default();
        Ok(Self { path: path.to_owned(), folder, updating, entries, failures, undecided, tests })
    }

    /// Marks the failures of `test` that are known. `whole` says whether all its functions were checked.
    pub fn apply(&mut self, test: &mut TestResult, whole: bool) {
        let file = plain(&relative(Path::new(&test.file), &self.folder).display().to_string());
        for record in &mut test.records {
            let entry = entry(&file, record);
            if record.is_miscompilation() {
                record.known = self.updating || self.entries.contains(&entry);
                self.failures.insert(entry);
            } else if record.answer.verdict.is_undecided() || record.answer.timed_out {
                self.undecided.insert(entry);
            }
        }
        let opt_refused = test.skipped.iter().any(|skip| skip.reason == super::REFUSED);
        if whole && test.errors.is_empty() && !opt_refused {
            self.tests.insert(file);
        }
    }

    /// The entries that fail no more, or whose test is gone. Those of tests that did not run are not stale.
    pub fn stale(&self) -> impl Iterator<Item = &String> {
        self.entries.iter().filter(|entry| {
            let file = entry.split('\t').next().unwrap_or_default();
            let is_settled = self.tests.contains(file) || !self.folder.join(file).exists();
            is_settled && !self.failures.contains(*entry) && !self.undecided.contains(*entry)
        })
    }

    /// Adds this run's failures and drops the stale entries. Returns a sentence that says so.
    pub fn update(&self) -> Result<String> {
        let stale: BTreeSet<&String> = self.stale().collect();
        let kept = self.entries.union(&self.failures).filter(|entry| !stale.contains(entry));
        let lines: Vec<&str> = std::iter::once(HEADER).chain(kept.map(String::as_str)).collect();
        files::replace(&self.path, &(lines.join("\n") + "\n"))?;
        let added = self.failures.difference(&self.entries).count();
        Ok(format!("updated {}: {added} added, {} removed", self.path.display(), stale.len()))
    }
}

fn entry(file: &str, record: &Record) -> String {
    let fields = [Some(&record.function), record.pass.as_ref(), record.run.as_ref()];
    let fields: Vec<String> = fields.into_iter().flatten().map(|field| plain(field)).collect();
    format!("{file}\t@{}", fields.join("\t")).trim_end().to_owned()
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

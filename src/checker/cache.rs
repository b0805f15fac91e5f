//! Answers kept on disk, one file each, under a digest of everything that can change them.

use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use crate::diagnostic::error::{Context, Result};
use crate::report::record::Answer;
use crate::system::{digest, files};
use crate::verdict::Verdict;

/// The version of the format, which names the folder that holds the entries.
const FOLDER: &str = "v1";

pub(crate) struct Cache {
    folder: PathBuf,
    /// A digest of this executable and of its solver's version.
    build: u128,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    /// The seconds that the checker had.
    budget: f64,
    answer: Answer,
}

/// The place of one answer in a cache.
pub(crate) struct Slot(PathBuf);

impl Cache {
    pub fn open(folder: &Path) -> Result<Self> {
        let folder = folder.join(FOLDER);
        fs::create_dir_all(&folder).cannot("create the cache", folder.display())?;
        let executable = std::env::current_exe().and_then(fs::read).cannot("read", "our own executable")?;
        Ok(Self { folder, build: digest((xxh3_128(&executable), refines_solve::z3_version().ok())) })
    }

    /// The slot for `question`, which holds all that can change the answer except the time budget.
    pub fn slot(&self, question: impl Hash) -> Slot {
        let name = format!("{:032x}", digest((self.build, question)));
        Slot(self.folder.join(&name[..2]).join(&name[2..]))
    }
}

impl Slot {
    /// The stored answer, unless `budget` might give a better one. A damaged entry is a miss.
    pub fn load(&self, budget: Duration) -> Option<Answer> {
        let entry: Entry = serde_json::from_slice(&fs::read(&self.0).ok()?).ok()?;
        // The budget also steers how deep a check goes, so an answer may be weaker without having timed out.
        let is_final = matches!(entry.answer.verdict, Verdict::Proved | Verdict::Incorrect);
        (is_final || budget.as_secs_f64() <= entry.budget).then_some(entry.answer)
    }

    pub fn store(&self, budget: Duration, answer: &Answer) -> Result<()> {
        let entry = Entry { budget: budget.as_secs_f64(), answer: answer.clone() };
        files::replace(&self.0, &serde_json::to_string(&entry).expect("an entry is plain data"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_open_answer_is_reused_only_under_a_budget_no_larger() {
        let folder = tempfile::tempdir().unwrap();
        let slot = Slot(folder.path().join("entry"));
        let hits = || [1, 2, 3].map(|seconds| slot.load(Duration::from_secs(seconds)).is_some());

        for verdict in [Verdict::Unknown, Verdict::Bounded] {
            slot.store(Duration::from_secs(2), &Answer::new(verdict, "")).unwrap();
            assert_eq!(hits(), [true, true, false]);
        }

        slot.store(Duration::from_secs(2), &Answer::new(Verdict::Proved, "")).unwrap();
        assert_eq!(hits(), [true, true, true]);

        fs::write(&slot.0, r#"{"budget":2,"answer":{"verd"#).unwrap();
        assert_eq!(hits(), [false, false, false]);
    }
}

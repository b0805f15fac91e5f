//! The module after a pass that deleted its loop, for which `-print-changed` prints nothing.
//!
//! `-print-after` supplies it. That flag writes standard error a few bytes at a time, at twenty times the
//! cost of a file, so it is sent to a folder that we empty as we go.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::diagnostic::error::{Context, Result};
use crate::system::files;

/// The first release known to write such a dump to a folder.
const FIRST_RELEASE: u32 = 19;

const PASSES: &str = "loop-deletion,loop-unroll-full,simple-loop-unswitch,loop-unroll-and-jam";

pub(super) struct SideDumps {
    folder: TempDir,
}

impl SideDumps {
    pub fn new(scratch: &Path) -> Result<Self> {
        Ok(Self { folder: tempfile::tempdir_in(scratch).cannot("create a folder in", scratch.display())? })
    }

    /// The flags that make LLVM `release` write them. rustc splits its flags for LLVM at spaces.
    pub fn flags(&self, release: u32) -> Vec<String> {
        match self.folder.path().to_str() {
            Some(folder) if release >= FIRST_RELEASE && !folder.contains(char::is_whitespace) => {
                vec![format!("-print-after={PASSES}"), format!("-ir-dump-directory={folder}")]
            }
            _ => Vec::new(),
        }
    }

    /// Takes the oldest dump that `pass` left when it deleted a loop, with its header.
    pub fn take(&self, pass: &str) -> Option<String> {
        let ending = format!("-{pass}-invalidated.ll");
        let numbered = self.names().filter(|name| name.ends_with(&ending));
        let oldest = numbered
            .min_by_key(|name| name.split('-').next().and_then(|number| number.parse::<u64>().ok()))?;
        let path = self.folder.path().join(oldest);
        let text = files::read_text(&path).ok()?;
        fs::remove_file(path).ok().map(|()| text)
    }

    /// Deletes the dumps of passes that kept their loop, which `-print-changed` has told us of.
    pub fn sweep(&self) {
        for name in self.names().filter(|name| name.ends_with("-after.ll")) {
            fs::remove_file(self.folder.path().join(name)).ok();
        }
    }

    fn names(&self) -> impl Iterator<Item = String> {
        let entries = fs::read_dir(self.folder.path()).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok())
    }
}

//! A few lines of a file with remarks on them, kept so that a report needs the file no more.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// How much of one line is kept. Machine-made constants can fill megabytes.
const LONGEST_LINE: usize = 1000;

/// The lines between two remarks are kept if those are no further apart than this.
const NEAR: usize = 8;

/// The remarks on one file, with their lines and the lines beside those.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    pub file: String,
    /// The most important comes first.
    pub labels: Vec<Remark>,
    pub lines: Vec<Line>,
}

/// A message about part of a line. Lines and columns count from 1; columns and lengths are in bytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Remark {
    pub line: usize,
    pub column: usize,
    pub length: usize,
    pub message: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Line {
    pub number: usize,
    pub text: String,
}

/// Where each line of a text starts.
pub(crate) struct LineIndex(Vec<usize>);

impl Excerpt {
    /// Keeps the lines of `text` that `labels` need.
    pub fn new(file: &str, text: &str, index: &LineIndex, labels: Vec<Remark>) -> Self {
        let marked: BTreeSet<usize> = labels.iter().map(|label| label.line).collect();
        let reach = |line: usize| marked.range(line..=line + NEAR).next_back().map_or(line, |&last| last) + 1;
        let numbers: BTreeSet<usize> =
            marked.iter().flat_map(|&line| line.saturating_sub(1)..=reach(line)).collect();
        let keep = |number| {
            let line = index.line(text, number)?;
            let kept = line.char_indices().take_while(|&(at, _)| at < LONGEST_LINE);
            Some(Line { number, text: kept.map(|(_, character)| character).collect() })
        };
        Self { file: file.to_owned(), lines: numbers.into_iter().filter_map(keep).collect(), labels }
    }
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        Self(std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect())
    }

    /// The number of the line that holds the byte at `offset`.
    pub fn number(&self, offset: usize) -> usize {
        self.0.partition_point(|&start| start <= offset)
    }

    /// The text of a line, without its ending.
    pub fn line<'t>(&self, text: &'t str, number: usize) -> Option<&'t str> {
        text[*self.0.get(number.checked_sub(1)?)?..].lines().next()
    }

    /// A remark on a range of bytes, or on its first line if it has several.
    pub fn remark(&self, text: &str, bytes: Range<usize>, message: &str) -> Remark {
        // The end of the file is shown as the end of its last line.
        let start = bytes.start.min(text.trim_end().len());
        let line = self.number(start);
        let offset = start - self.0[line - 1];
        let room = self.line(text, line).map_or(0, str::len).saturating_sub(offset);
        Remark { line, column: offset + 1, length: bytes.len().min(room), message: message.to_owned() }
    }
}

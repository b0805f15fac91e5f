//! Splits a suite between machines, and puts their reports together again.

use std::collections::{BTreeMap, HashMap};
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::TestResult;
use crate::diagnostic::error::{Context, Error, Result};
use crate::report::record::Record;
use crate::system::files;

/// The version of the format of a shard's report.
const VERSION: u32 = 1;

/// Part `index` of `count`, counting from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shard {
    index: usize,
    count: usize,
}

/// The last line of a shard's report. A shard that did not finish has none.
#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest {
    version: u32,
    shard: Shard,
    /// A digest of the suite's paths and of the flags, which all shards of one run share.
    suite: String,
    /// Whether every function of each test was checked.
    whole: bool,
    pub tests: Vec<TestResult>,
}

impl Shard {
    /// Whether the test at this place in the suite is ours. Round robin spreads slow folders over the shards.
    pub fn holds(self, place: usize) -> bool {
        place % self.count == self.index - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("write K/N, with K from 1 to N"),
        }
    }
}

impl Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}

impl Manifest {
    pub fn new(shard: Shard, suite: u128, whole: bool) -> Self {
        Self { version: VERSION, shard, suite: format!("{suite:032x}"), whole, tests: Vec::new() }
    }

    /// Reads a report, and gives each test its records.
    fn read(path: &Path) -> Result<Self> {
        let text = files::read_text(path)?;
        let mut lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()).collect::<Vec<_>>();
        let last = lines.pop().and_then(|(line, _)| serde_json::from_str::<serde_json::Value>(line).ok());
        let last = last
            .filter(|last| last.get("shard").is_some())
            .ok_or("it is not the whole output of `refines test --shard=K/N --format=json`")
            .cannot("merge", path.display())?;
        if last["version"] != VERSION {
            return Err(format!("its format has version {}, not {VERSION}", last["version"]))
                .cannot("merge", path.display());
        }
        let mut manifest: Self = serde_json::from_value(last).cannot("merge", path.display())?;
        let mut tests: HashMap<String, &mut TestResult> =
            manifest.tests.iter_mut().map(|test| (test.file.clone(), test)).collect();
        for (line, number) in lines {
            let place = format!("{}:{number}", path.display());
            let record: Record = serde_json::from_str(line).cannot("read", &place)?;
            let test =
                tests.get_mut(&record.file).ok_or("its test is not of this shard").cannot("merge", &place)?;
            test.records.push(record);
        }
        Ok(manifest)
    }
}

/// The tests of all shards in the suite's order, and whether every function of each was checked.
pub(crate) fn merge(paths: &[PathBuf]) -> Result<(Vec<TestResult>, bool)> {
    let mut shards: BTreeMap<usize, (&PathBuf, Manifest)> = BTreeMap::new();
    for path in paths {
        let manifest = Manifest::read(path)?;
        let shard = manifest.shard;
        let clash = |(other, _): &(&PathBuf, _), what: &str| {
            Error::new(format!("{} and {} {what}", other.display(), path.display()))
        };
        if let Some(other) =
            shards.values().find(|(_, it)| it.suite != manifest.suite || it.shard.count != shard.count)
        {
            return Err(clash(other, "are shards of different runs: their tests, flags or counts differ"));
        }
        if let Some(other) = shards.insert(shard.index, (path, manifest)) {
            return Err(clash(&other, &format!("are both shard {shard}")));
        }
    }
    let count = shards.values().next().map_or(0, |(_, manifest)| manifest.shard.count);
    if let Some(index) = (1..=count).find(|index| !shards.contains_key(index)) {
        return Err(Error::new(format!("shard {} is missing", Shard { index, count })));
    }
    let whole = shards.values().all(|(_, manifest)| manifest.whole);
    let mut tests: Vec<TestResult> = shards.into_values().flat_map(|(_, manifest)| manifest.tests).collect();
    tests.sort_by_key(|test| test.index);
    Ok((tests, whole))
}

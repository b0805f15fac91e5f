//! Counts how evaluations come out.

use std::collections::{BTreeMap, BTreeSet};

use crate::case::Case;

/// How one evaluation compares. Where its lanes differ, the variant listed last counts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Comparison {
    NotFolded,
    /// The encoding has UB. If the input has no poison, so says the guard.
    Undefined,
    /// The encoding and the guard have poison, for which the tool gives a value.
    PoisonUnseen,
    /// An operand is poison and so is the encoding's result, for which the folder gives a value.
    PoisonOperandRefined,
    BothPoison,
    /// Neither the encoding nor the guard has poison or UB.
    Defined,
    Equal,
    /// The tool's value is one of several that the encoding allows.
    EqualByChoice,
    /// The encoding knows the value only roughly, and allows the tool's.
    WithinBounds,
    Explained(String),
    Different,
}

#[derive(Default)]
pub struct Tally {
    counts: BTreeMap<(&'static str, Comparison), u64>,
    cases: BTreeMap<String, bool>,
    /// The cases that a tool fails on, by tool and complaint.
    failures: BTreeMap<(&'static str, String), Vec<String>>,
    reported: BTreeSet<(&'static str, String)>,
}

impl Tally {
    /// Counts an evaluation, and prints the first difference of each operation with each tool.
    pub fn record(
        &mut self,
        tool: &'static str,
        case: &Case,
        outcome: Comparison,
        details: impl Fn() -> String,
    ) {
        let is_value =
            matches!(outcome, Comparison::Equal | Comparison::EqualByChoice | Comparison::WithinBounds);
        *self.cases.entry(case.name.clone()).or_default() |= is_value;
        if outcome == Comparison::Different && self.reported.insert((tool, case.name.clone())) {
            println!("{} differs from the {tool}:\n{}{}\n", case.name, case.encoded, details());
        }
        *self.counts.entry((tool, outcome)).or_default() += 1;
    }

    /// A tool's results, or none if it has failed.
    pub fn unless_failed<R>(
        &mut self,
        tool: &'static str,
        case: &Case,
        results: Result<Vec<R>, String>,
    ) -> Vec<R> {
        results.unwrap_or_else(|complaint| {
            // What follows a colon varies from case to case.
            let kind = complaint.split(": ").take(2).collect::<Vec<_>>().join(": ");
            self.failures.entry((tool, kind)).or_default().push(case.name.clone());
            Vec::new()
        })
    }

    /// The tools with which there is an unexplained difference.
    pub fn objectors(&self) -> Vec<&'static str> {
        self.counts
            .keys()
            .filter(|(_, outcome)| *outcome == Comparison::Different)
            .map(|&(tool, _)| tool)
            .collect()
    }

    /// Prints the counts. Fails on an unexplained difference, or if hardly any value was compared.
    pub fn conclude(&self) {
        assert!(self.report() * 10 < self.cases.len());
    }

    /// Whether a tool has failed on a case.
    pub fn has_failures(&self) -> bool {
        !self.failures.is_empty()
    }

    /// Prints the counts, and fails on an unexplained difference. Gives the number of forms with no value compared.
    pub fn report(&self) -> usize {
        for ((tool, outcome), count) in &self.counts {
            println!("{count:>9} {tool}: {outcome:?}");
        }
        for ((tool, complaint), names) in &self.failures {
            println!("{tool} fails on {} cases ({complaint}): {:?}", names.len(), BTreeSet::from_iter(names));
        }
        let unseen: Vec<_> = self.cases.iter().filter(|(_, seen)| !**seen).map(|(name, _)| name).collect();
        println!("of {} forms, no value was compared for: {unseen:?}", self.cases.len());
        assert_eq!(self.objectors(), [""; 0]);
        unseen.len()
    }
}

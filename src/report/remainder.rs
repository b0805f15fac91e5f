//! What a run leaves unproved: the reasons, the functions that it touches, and the assumptions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::human::{count, plain};
use super::record::{Record, WHOLE_MODULE};
use crate::verdict::Verdict;

/// How many reasons are listed without `--verbose`.
const COMMONEST: usize = 10;

#[derive(Default)]
pub(super) struct Remainder {
    /// The number of records for each verdict and reason.
    reasons: BTreeMap<String, usize>,
    /// The same for what bears on many pairs, such as a missing Z3. These are always listed.
    warnings: BTreeMap<String, usize>,
    assumptions: BTreeMap<String, usize>,
    /// By file and name, whether each function that a pass changed is proved at every step.
    functions: HashMap<(String, String), bool>,
}

impl Remainder {
    pub fn add(&mut self, record: &Record) {
        let answer = &record.answer;
        if record.pass.is_some() && record.function != WHOLE_MODULE {
            let function = (record.file.clone(), record.function.clone());
            *self.functions.entry(function).or_insert(true) &= answer.verdict == Verdict::Proved;
        }
        if record.expected.is_some() {
            return;
        }
        for assumption in &answer.assumptions {
            *self.assumptions.entry(format!("assuming: {assumption}")).or_default() += 1;
        }
        if answer.verdict.is_undecided() || answer.verdict == Verdict::Bounded {
            let reason = format!("{}: {}", answer.verdict.name(), without_place(&answer.reason));
            let list = if reason.contains("Z3") { &mut self.warnings } else { &mut self.reasons };
            *list.entry(reason).or_default() += 1;
            for warning in &answer.warnings {
                *self.warnings.entry(format!("warning: {warning}")).or_default() += 1;
            }
        }
    }

    /// Whole lines, or nothing if all is proved or refuted outright.
    pub fn describe(&self, verbose: bool) -> String {
        let mut reasons = commonest_first(&self.reasons);
        let rare = reasons.split_off(if verbose { reasons.len() } else { reasons.len().min(COMMONEST) });
        let others = format!("for {}, which --verbose lists", count(rare.len(), "rarer reason"));
        reasons.extend(
            (!rare.is_empty()).then(|| (others.as_str(), rare.iter().map(|(_, number)| number).sum())),
        );
        let lines = [reasons, commonest_first(&self.warnings), commonest_first(&self.assumptions)].concat();
        let mut text: String =
            lines.iter().map(|(line, number)| format!("{number:>7} {}\n", plain(line))).collect();
        if !text.is_empty() {
            text.insert_str(0, "not proved outright:\n");
            if !self.functions.is_empty() {
                let proved = self.functions.values().filter(|&&is_proved| is_proved).count();
                text += &format!(
                    "{proved} of {} proved at every step\n",
                    count(self.functions.len(), "changed function")
                );
            }
        }
        text
    }
}

fn commonest_first(counts: &BTreeMap<String, usize>) -> Vec<(&str, usize)> {
    let mut lines: Vec<(&str, usize)> =
        counts.iter().map(|(line, &number)| (line.as_str(), number)).collect();
    lines.sort_by_key(|&(_, number)| Reverse(number));
    lines
}

/// A reason without its `at line N of the source`, which would keep like reasons apart.
fn without_place(reason: &str) -> String {
    let Some((before, place)) = reason.split_once(" at line ") else { return reason.to_owned() };
    let after = place.trim_start_matches(|it: char| it.is_ascii_digit());
    let after = after.trim_start_matches(" of the source").trim_start_matches(" of the target");
    format!("{}{after}", before.trim_end_matches(','))
}

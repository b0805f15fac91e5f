//! What `refines suggest` adds to a record. Its serialised form is the JSON that users read.

use std::collections::HashMap;
use std::ops::Not;

use serde::Serialize;

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Suggestions {
    pub suggestions: Vec<Suggestion>,
    /// Whether the search ran out of time.
    #[serde(rename = "suggestions_timed_out", skip_serializing_if = "Not::not")]
    pub is_incomplete: bool,
}

/// A change with which the pair or the rule is proved.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Suggestion {
    pub kind: SuggestionKind,
    pub summary: String,
    /// The sides that change. A rule counts as a source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Rewritten>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Rewritten>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub precondition: Option<Precondition>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SuggestionKind {
    /// Further flags for the target.
    Flags,
    /// What the source need not state.
    Needless,
    Repair,
    Precondition,
}

/// A function or a rule after a change.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Rewritten {
    pub text: String,
    pub removed: Vec<String>,
    pub added: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Precondition {
    /// In Alive's language.
    pub text: String,
    /// Whether it excludes no value for which the rewrite is right, if that is known at some width.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weakest: Option<bool>,
    /// The widths at which a rule is proved with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub widths: Option<String>,
}

impl Rewritten {
    /// The new text, if it differs.
    pub fn between(old: &str, new: &str) -> Option<Self> {
        (old != new).then(|| Self {
            text: new.to_owned(),
            removed: surplus(old, new),
            added: surplus(new, old),
        })
    }
}

/// The lines that a text has more often than another.
fn surplus(text: &str, other: &str) -> Vec<String> {
    let mut counts: HashMap<&str, isize> = HashMap::new();
    other.lines().for_each(|line| *counts.entry(line.trim()).or_default() += 1);
    let is_surplus =
        |line: &&str| counts.get_mut(*line).is_none_or(|count| std::mem::replace(count, *count - 1) < 1);
    text.lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .filter(is_surplus)
        .map(str::to_owned)
        .collect()
}

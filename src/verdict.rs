//! What checking one pair found, as plain data. The checker fills it in and the reports print it.

use std::time::Duration;

use refines_ir::Span;
pub(crate) use refines_relation::Side;
use serde::{Deserialize, Serialize};

/// The answer for one pair of functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// The target refines the source for every input and every trip count.
    Proved,
    /// It does for all runs within a stated bound on loops or on `vscale`.
    Bounded,
    /// An input shows that it does not, and replay confirmed it.
    Incorrect,
    /// A budget ran out, or an approximation left the question open.
    Unknown,
    /// The IR is valid, but has no encoding.
    Unsupported,
}

/// A verdict with everything that a report says about it.
#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    pub verdict: Verdict,
    /// One line. Empty only when proved.
    pub reason: String,
    /// How many iterations, or which `vscale`, a `bounded` verdict covers.
    pub bound: Option<u32>,
    /// Whether a larger time budget might change the answer.
    pub timed_out: bool,
    /// What the verdict rests on beyond LangRef's exact rules.
    pub assumptions: Vec<String>,
    pub warnings: Vec<String>,
    /// The loop invariants of a proof, in the user's value names.
    pub invariants: Vec<String>,
    pub counterexample: Option<Counterexample>,
    pub stats: Stats,
}

/// Where the time went.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stats {
    /// The stage that gave the verdict.
    pub settled_by: &'static str,
    pub time_by_stage: Vec<(&'static str, Duration)>,
    pub rewrite_hits: Vec<(&'static str, u64)>,
}

/// A confirmed run that the target has and the source has not. The outcome's reason is its headline.
#[derive(Clone, Debug)]
pub(crate) struct Counterexample {
    pub fault: Fault,
    /// Remarks on the user's lines, the one at fault first.
    pub labels: Vec<Label>,
    /// Each argument's name, with its sigil, and its value.
    pub inputs: Vec<(String, String)>,
    /// Further lines, each with a short heading such as `memory` or `path`.
    pub notes: Vec<(&'static str, String)>,
    /// Changes with which the pair was checked again, and what came of them.
    pub hints: Vec<String>,
    /// What the hints may try to change.
    pub suspects: Vec<crate::explain::Suspect>,
}

/// The way in which a target fails to refine its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Fault {
    /// The target has undefined behaviour where the source has none.
    Undefined,
    /// The result is poison where the source's is not.
    Poison,
    /// The result may take values that the source's cannot, because of undef.
    Undef,
    Value,
    Memory,
    /// The calls, volatile accesses or atomics differ, or their arguments do.
    Event,
    /// One side returns, unwinds or runs for ever, and the other does not.
    Ending,
}

#[derive(Clone, Debug)]
pub(crate) struct Label {
    /// Whose module the span lies in.
    pub side: Side,
    pub span: Span,
    pub text: String,
}

impl Outcome {
    pub fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self {
            verdict,
            reason: reason.into(),
            bound: None,
            timed_out: false,
            assumptions: Vec::new(),
            warnings: Vec::new(),
            invariants: Vec::new(),
            counterexample: None,
            stats: Stats::default(),
        }
    }
}

//! Verdicts, and the explanation of a counterexample, as the reports print them.

use refines_check::Outcome;
pub(crate) use refines_check::Side;
use refines_ir::{Flags, Span};
use serde::{Deserialize, Serialize};

use crate::test_vector::TestVector;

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

/// A counterexample in words. The answer's reason is its headline.
#[derive(Clone, Debug)]
pub(crate) struct Explanation {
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
    pub suspects: Vec<Suspect>,
    pub vector: TestVector,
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

impl Verdict {
    pub(crate) fn of(outcome: &Outcome<'_>) -> Self {
        match outcome {
            Outcome::Proved(_) => Self::Proved,
            Outcome::Bounded(_) => Self::Bounded,
            Outcome::Incorrect(_) => Self::Incorrect,
            Outcome::Unknown(_) => Self::Unknown,
            Outcome::Unsupported { .. } => Self::Unsupported,
        }
    }
}

/// Something without which the counterexample would not stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Suspect {
    /// A flag of the target's instruction that is written there.
    Flag(Span, Flags),
    /// The target's attribute or metadata that is written there, if that is what it is.
    Annotation(Span),
    /// The argument at that position is undef or poison.
    Argument(usize),
}

//! What a report says about one pair. Its serialised form is the JSON that users read.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::ops::Not;

use refines_check::{Basis, Outcome};
use refines_solve::meter::setbacks::Setbacks;
use serde::{Deserialize, Serialize};

use super::suggestion::Suggestions;
use crate::diagnostic::excerpt::Excerpt;
use crate::explain::reason;
use crate::test_vector::TestVector;
use crate::verdict::{Fault, Verdict};

/// Stands in a record for the function, when a finding is about no single one.
pub(crate) const WHOLE_MODULE: &str = "[module]";

/// One checked pair, or one step of a pipeline on one function.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    /// The source function's name, without its `@`.
    pub function: String,
    /// Whether `function` names a rule.
    #[serde(skip)]
    pub is_rule: bool,
    /// The text of the pair or of the rule, for a format that shows it.
    #[serde(skip)]
    pub code: Option<String>,
    #[serde(flatten)]
    pub answer: Answer,
    pub seconds: f64,
    /// The user's file, and the line in it that defines the function.
    pub file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pass: Option<String>,
    /// The program that ran the pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// The flags of the test's RUN line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    /// What the pair's `; expect:` line says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    /// How the answer differs from that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<String>,
    /// Whether the baseline lists this failure, or this step that falls short of `--require`.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub known: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub cached: bool,
    /// The command that checks the saved pair again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reproduce: Option<String>,
    /// The line of C or Rust from which the instruction at fault was compiled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Excerpt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stats: Option<Effort>,
    /// What is known of a pair that timed out, from easier questions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub partly: Vec<String>,
    /// What `refines suggest` finds.
    #[serde(flatten, skip_deserializing)]
    pub suggested: Option<Suggestions>,
}

/// The part of a record that follows from the two functions and the settings alone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub verdict: Verdict,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Option<u32>,
    /// The widths that the proof of a rule, or under `--widths`, covers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub widths: Option<String>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub timed_out: bool,
    /// Whether the same check may do better another time, so that the answer is not to be cached.
    #[serde(skip)]
    pub is_transient: bool,
    /// Whether any target would do, because the source always has UB or returns poison.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub vacuous: bool,
    /// Whether the check ended in a panic, which is a bug of ours.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub internal_error: bool,
    pub assumptions: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub invariants: Vec<String>,
    /// Whether it is the source that fails to refine the target, under `--equivalent`.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub reversed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Example>,
}

/// A counterexample, with the lines that it speaks of.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Example {
    pub fault: Fault,
    pub inputs: Vec<Named>,
    pub excerpts: Vec<Excerpt>,
    pub notes: Vec<Named>,
    pub hints: Vec<String>,
    /// The vector, for programs to read.
    #[serde(default, skip_serializing_if = "serde_json::Value::is_null")]
    pub data: serde_json::Value,
    #[serde(skip)]
    pub vector: TestVector,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Named {
    pub name: String,
    pub value: String,
}

/// Where the time of one pair went, for `--stats`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Effort {
    pub settled_by: String,
    pub seconds_by_stage: BTreeMap<String, f64>,
    pub rewrite_hits: BTreeMap<String, u64>,
}

impl Record {
    pub fn new(function: &str, file: &str, answer: Answer) -> Self {
        Self {
            function: function.to_owned(),
            is_rule: false,
            code: None,
            answer,
            seconds: 0.0,
            file: file.to_owned(),
            line: None,
            pass: None,
            tool: None,
            run: None,
            expected: None,
            mismatch: None,
            known: false,
            cached: false,
            reproduce: None,
            origin: None,
            stats: None,
            partly: Vec::new(),
            suggested: None,
        }
    }

    /// What a person calls the function.
    pub fn title(&self) -> String {
        match &*self.function {
            name if self.is_rule => format!("rule {name}"),
            WHOLE_MODULE => "the module".to_owned(),
            name => format!("@{name}"),
        }
    }

    /// Whether this is a miscompilation that no `; expect:` line speaks for.
    pub fn is_miscompilation(&self) -> bool {
        self.answer.verdict == Verdict::Incorrect && self.expected.is_none()
    }
}

impl Answer {
    pub fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self {
            verdict,
            reason: reason.into(),
            bound: None,
            widths: None,
            timed_out: false,
            is_transient: false,
            vacuous: false,
            internal_error: false,
            assumptions: Vec::new(),
            warnings: Vec::new(),
            invariants: Vec::new(),
            reversed: false,
            counterexample: None,
        }
    }

    /// An outcome in words, but for its counterexample.
    pub fn from_outcome(outcome: &Outcome<'_>) -> Self {
        let because = |reason: String| Self::new(Verdict::of(outcome), reason);
        match outcome {
            Outcome::Proved(proof) => because(String::new()).resting_on(proof.basis()),
            Outcome::Bounded(proof) => Self {
                bound: proof.iterations().into_iter().chain(proof.vscale()).min(),
                ..because(reason::bounded(proof)).resting_on(proof.basis())
            },
            Outcome::Incorrect(_) => because(String::new()),
            Outcome::Unknown(why) => Self {
                timed_out: outcome.timed_out(),
                is_transient: why.is_transient(),
                ..because(reason::unknown(why))
            },
            Outcome::Unsupported { what, side, line } => because(reason::unsupported(what, *side, *line)),
        }
    }

    /// Adds what held the check back, if a stronger verdict is possible.
    pub fn despite(mut self, setbacks: &Setbacks) -> Self {
        if matches!(self.verdict, Verdict::Bounded | Verdict::Unknown) {
            self.timed_out |= setbacks.timed_out;
            self.is_transient |= setbacks.lacked_memory || setbacks.z3.is_some();
            let failure = setbacks.z3.as_ref().map(ToString::to_string);
            self.warnings.extend(failure.filter(|failure| *failure != self.reason));
        }
        self
    }

    fn resting_on(self, basis: &Basis) -> Self {
        Self {
            assumptions: basis.assumptions.iter().map(ToString::to_string).collect(),
            warnings: Vec::from_iter(basis.vacuity.map(|it| reason::vacuity(it).to_owned())),
            vacuous: basis.vacuity.is_some(),
            invariants: basis.invariants.clone(),
            ..self
        }
    }
}

impl Display for Named {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} = {}", self.name, self.value)
    }
}

/// Every verdict, in the order in which summaries count them.
pub(crate) const VERDICTS: [Verdict; 5] =
    [Verdict::Proved, Verdict::Bounded, Verdict::Incorrect, Verdict::Unknown, Verdict::Unsupported];

impl Verdict {
    /// The word that reports use, such as `proved`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Bounded => "bounded",
            Self::Incorrect => "incorrect",
            Self::Unknown => "unknown",
            Self::Unsupported => "unsupported",
        }
    }

    /// Whether the question was left open.
    pub(crate) fn is_undecided(self) -> bool {
        matches!(self, Self::Unknown | Self::Unsupported)
    }

    /// Of several verdicts that must all hold, the gravest speaks for the whole.
    pub(crate) fn gravity(self) -> u8 {
        match self {
            Self::Proved => 0,
            Self::Bounded => 1,
            Self::Unknown => 2,
            Self::Unsupported => 3,
            Self::Incorrect => 4,
        }
    }
}

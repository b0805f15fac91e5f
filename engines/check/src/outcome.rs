//! What a check finds.

use std::time::Duration;

use refines_relation::Side;
use refines_solve::Stop;

use crate::counterexample::Counterexample;
use crate::discharge::{BoundedProof, Proof};
use crate::reason::Reason;
use crate::running::Execution;

/// A verdict with its evidence.
pub enum Outcome<'m> {
    Proved(Proof),
    Bounded(BoundedProof),
    /// The counterexample is left out if the caller did not ask for one.
    Incorrect(Option<Evidence<'m>>),
    Unknown(Reason),
    /// The construct `what` has no encoding.
    Unsupported {
        what: String,
        side: Side,
        line: usize,
    },
}

/// What shows that a pair is incorrect.
pub enum Evidence<'m> {
    /// A solver's model, with every step of both runs.
    Model(Box<Counterexample<'m>>),
    /// Two runs of the interpreter, which may be too long to keep.
    Execution(Box<Execution<'m>>),
}

impl Outcome<'_> {
    /// Whether a larger time budget might change it.
    pub fn timed_out(&self) -> bool {
        matches!(self, Self::Unknown(Reason::Stopped(Stop::Timeout)))
    }

    pub fn is_incorrect(&self) -> bool {
        matches!(self, Self::Incorrect(_))
    }
}

/// An outcome, and what it cost.
pub struct Checked<'m> {
    pub outcome: Outcome<'m>,
    pub stats: Stats,
}

/// Where the time went.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    /// The stage that gave the verdict.
    pub settled_by: &'static str,
    pub time_by_stage: Vec<(&'static str, Duration)>,
    pub rewrite_hits: Vec<(&'static str, u64)>,
}

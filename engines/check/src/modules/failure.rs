//! Why an attempt at a goal gave no proof.

use refines_relation::Side;
use refines_solve::Stop;

use crate::discharge::{BoundedProof, Proof};
use crate::outcome::Outcome;
use crate::reason::{Gap, Reason};

/// An outcome that is no proof, without a counterexample.
#[derive(Clone)]
pub(super) enum Failure {
    Bounded(BoundedProof),
    /// Some input refutes it, which no outside program may be able to bring about.
    Refuted,
    Unknown(Reason),
    Unsupported {
        what: String,
        side: Side,
        line: usize,
    },
}

impl Failure {
    pub fn of(outcome: Outcome<'_>) -> Result<Proof, Self> {
        Err(match outcome {
            Outcome::Proved(proof) => return Ok(proof),
            Outcome::Bounded(proof) => Self::Bounded(proof),
            Outcome::Incorrect(_) => Self::Refuted,
            Outcome::Unknown(reason) => Self::Unknown(reason),
            Outcome::Unsupported { what, side, line } => Self::Unsupported { what, side, line },
        })
    }

    pub fn gap(gap: Gap) -> Self {
        Self::Unknown(Reason::Module(gap))
    }

    pub fn timed_out(&self) -> bool {
        matches!(self, Self::Unknown(Reason::Stopped(Stop::Timeout)))
    }

    pub fn may_be_for_lack_of_time(&self) -> bool {
        self.timed_out() || matches!(self, Self::Bounded(_) | Self::Unknown(Reason::NoCounterexample))
    }

    pub fn into_outcome(self) -> Outcome<'static> {
        match self {
            Self::Bounded(proof) => Outcome::Bounded(proof),
            Self::Refuted => Outcome::Unknown(Reason::Module(Gap::NoEntry)),
            Self::Unknown(reason) => Outcome::Unknown(reason),
            Self::Unsupported { what, side, line } => Outcome::Unsupported { what, side, line },
        }
    }
}

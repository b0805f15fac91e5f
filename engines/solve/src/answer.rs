//! What a query may cost, and what comes of it.

use std::fmt;
use std::time::Instant;

use refines_term::Model;
use refines_z3::Error as Z3Error;

use crate::meter::Deadline;

/// How much a query may cost.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub deadline: Instant,
    pub effort: Effort,
}

/// How hard to try before the deadline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// In this process only, and within a small limit on work that does not depend on the clock.
    Quick,
    /// With every method.
    Full,
}

/// Whether a formula can be true.
#[derive(Clone, Debug)]
pub enum Answer {
    Unsat,
    /// It is true in this model, where whatever is unset is zero.
    Sat(Model),
    Unknown(Stop),
}

/// Why a query was left open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Timeout,
    /// The work that [`Effort::Quick`] allows is spent.
    Effort,
    Memory,
    /// The model that this stage gave does not satisfy the query.
    WrongModel(&'static str),
    /// Z3 is missing, has died or has given up. A limit that it reaches is a timeout or a lack of memory instead.
    Z3(Z3Error),
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Stop::Timeout => f.write_str("timeout"),
            Stop::Effort => f.write_str("the solver's work limit was reached"),
            Stop::Memory => f.write_str("out of memory"),
            Stop::WrongModel(stage) => write!(f, "{stage} gave a wrong model"),
            Stop::Z3(error) => error.fmt(f),
        }
    }
}

/// A model, or a proof that there is none, or neither.
pub(crate) type Decision = Result<Option<Model>, Stop>;

/// Fails once the deadline has passed.
pub(crate) fn check_clock(deadline: Deadline<'_>) -> Result<(), Stop> {
    deadline.meter.check();
    if deadline.has_passed() { Err(Stop::Timeout) } else { Ok(()) }
}

//! What a worker and its parent say to each other, as one line of JSON for each message.

use serde::{Deserialize, Serialize};

/// Set in a worker's environment, to the bytes that it may use.
pub(crate) const WORKER_VARIABLE: &str = "REFINES_Z3_WORKER";

/// The status with which Z3 ends the process when it passes its memory limit.
pub(crate) const OUT_OF_MEMORY_STATUS: i32 = 101;

/// A worker's first message: the version of the Z3 that it has loaded.
pub(crate) type Greeting = Result<String, Error>;

/// A question of satisfiability.
#[derive(Debug, Serialize, Deserialize)]
pub struct Query {
    /// The name of an SMT-LIB logic.
    pub logic: String,
    /// SMT-LIB declarations and assertions.
    pub script: String,
    /// The name and width of each bit-vector constant whose value is wanted.
    pub constants: Vec<(String, u32)>,
}

/// Z3's answer to a [`Query`].
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Answer {
    Unsat,
    /// The values of the query's constants, as SMT-LIB literals.
    Sat(Vec<String>),
}

/// Why there is no [`Answer`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Error {
    #[error("Z3 is not installed: install libz3 (Debian's libz3-4), or set REFINES_Z3 to its path")]
    NotInstalled,
    /// With the dynamic loader's message.
    #[error("REFINES_Z3 names no Z3: {0}")]
    BadLibrary(String),
    /// With the operating system's message.
    #[error("cannot start Z3: {0}")]
    CannotStart(String),
    /// With the worker's exit status.
    #[error("Z3 crashed ({0})")]
    Crashed(String),
    #[error("Z3 rejected the query")]
    Rejected,
    #[error("Z3 gave up")]
    GaveUp,
    #[error("Z3 gave an unreadable model")]
    UnreadableModel,
    #[error("out of memory")]
    Memory,
    #[error("timeout")]
    Timeout,
}

pub(crate) fn line(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).expect("messages hold only strings and numbers");
    line.push(b'\n');
    line
}

//! What the caller decides about a check.

use std::time::Duration;

use refines_solve::meter::Resources;

/// The stack that a thread needs to run a check.
pub const STACK_BYTES: usize = 512 << 20;

/// The newest LLVM release whose semantics are known.
pub const NEWEST_LLVM: u32 = 24;

/// Everything but the two functions that can change a verdict.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The budget for all stages together.
    pub timeout: Duration,
    /// The least depth to unroll before settling for `bounded`.
    pub unroll: Option<u32>,
    pub llvm_version: u32,
    pub liberties: Liberties,
    /// Whether the pass was told that it may remove loops that never end.
    pub source_loops_end: bool,
    pub undef_inputs: bool,
    pub poison_inputs: bool,
    /// Whether the pass was told to vectorise, which lets it reorder floating-point reductions.
    pub forced_vectorization: bool,
    /// The memory that one pair may use, and what may cancel its check.
    pub resources: Resources,
    pub without: Vec<Shortcut>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(10),
            unroll: None,
            llvm_version: NEWEST_LLVM,
            liberties: Liberties::Undecided,
            source_loops_end: false,
            forced_vectorization: false,
            undef_inputs: true,
            poison_inputs: true,
            resources: Resources::default(),
            without: Vec::new(),
        }
    }
}

impl Settings {
    pub(crate) fn uses(&self, shortcut: Shortcut) -> bool {
        !self.without.contains(&shortcut)
    }
}

/// What a pair gets that needs a liberty: a rewrite that LangRef forbids, and that LLVM makes all the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Liberties {
    /// A proof that lists it, since a release of LLVM is named.
    Granted,
    /// No verdict, since none is.
    Undecided,
    /// A counterexample.
    Refused,
}

/// A method of reaching a verdict. Each can be switched off, to find which is at fault
/// when a verdict is in doubt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcut {
    /// Simplifying terms as they are built
    Rewrites,
    /// Guessing the source's picks of undef, in place of Z3's quantifiers
    Witnesses,
    /// Our own solvers, with their lemmas and their partial circuits, in place of Z3
    Abstraction,
    /// Giving the source the target's terms where they are proved equal
    CutPoints,
    /// Encoding only the regions of a large function that have changed
    Regions,
    /// Proving loops for every trip count
    Induction,
    /// Running both functions on many inputs, in search of a counterexample
    Running,
    /// All encoding and solving, which leaves only running
    Prover,
}

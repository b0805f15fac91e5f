//! Why a pair is neither proved nor refuted.

use refines_relation::{Approximation, Assumption, Side};
use refines_solve::Stop;

/// Why a question is open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The solver, or a budget, stopped the search.
    Stopped(Stop),
    /// The answer that was found rests on an approximation.
    Approximation(Approximation),
    /// An obligation fails for each witness that was tried for the source's commitments.
    NoWitness,
    /// An obligation fails for each witness that was tried for the source's uses of undef.
    NoUndefWitness,
    /// The source may match the target in a run that goes past the bound on loops.
    SourceMayExceedBound,
    /// No run within the bound enters the loop at that line and ends.
    LoopOutOfReach {
        bound: u32,
        side: Side,
        line: usize,
    },
    /// The pair holds only under an assumption that LangRef forbids.
    NeedsLiberty(Assumption),
    /// The solver has a counterexample on which the interpreter finds no fault. One of them is wrong.
    Disagreement,
    EncodingTooLarge,
    /// The plan for the loops does not fit them.
    UnfitPlan(&'static str),
    /// A search that leaves out runs or obligations found no counterexample.
    NoCounterexample,
}

impl Reason {
    /// Whether the same check may do better another time: the solver failed, or memory was short.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::Stopped(Stop::Memory | Stop::Z3(_) | Stop::WrongModel(_)))
    }
}

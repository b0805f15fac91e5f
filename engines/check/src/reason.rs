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
    /// Something is missing from a proof about two modules.
    Module(Gap),
}

impl Reason {
    /// Whether the same check may do better another time: the solver failed, or memory was short.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::Stopped(Stop::Memory | Stop::Z3(_) | Stop::WrongModel(_)))
    }
}

/// What a proof about two modules lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gap {
    /// The pair fails for some input or state, and no outside program was found that brings it about.
    NoEntry,
    /// The proof assumes something of the global with that name, which is not proved.
    Unproved(String),
    /// The pair holds only if a pass knew the function with that name, whose declaration it changed.
    Redeclared(String),
    /// An internal function has another type or calling convention.
    Signature,
    /// The target adds an attribute to a definition that the linker may replace.
    InexactDefinition,
    /// The target says that a recursive function returns, or makes progress.
    Termination,
    /// The target says that a function does not recurse, and its calls lead back to it.
    Recursion,
    NoPartner,
    Symbol(Difference),
}

/// A global that the two modules do not agree on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub name: String,
    pub change: Change,
    /// Whether an outside program can surely tell.
    pub is_fault: bool,
}

/// What the target does to a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Removed,
    /// It defines what the source only declares.
    Defined,
    /// It assumes more of a global than the source says.
    Declaration,
    Kind,
    Linkage,
    /// It changes the address space, or whether each thread has its own.
    Storage,
    Section,
    /// It adds `unnamed_addr`.
    Address,
    /// It lowers the alignment.
    Alignment,
    Size,
    Constancy,
    Initializer,
    Aliasee,
    /// It has a symbol, a constructor or a retained section that the source has not.
    Added,
    /// It changes the visibility or the DLL storage, or adds `dso_local`.
    Visibility,
    Comdat,
    /// It changes something of the whole module. The name says what, as the IR spells it.
    Setting,
}

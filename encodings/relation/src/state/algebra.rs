//! The floating-point operations that each side has carried out, and the NaNs that the target has chosen.

use refines_ir::Flags;
use refines_semantics::model::FloatFunction;
use refines_semantics::value::Lane;
use refines_term::{FloatFormat, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::side::Side;

/// What the two sides have computed in floating point.
#[derive(Default)]
pub struct Algebra {
    pub computations: FxHashMap<(Side, FloatFormat), Computations>,
    /// For each of the target's operations, when it is carried out and may round.
    pub target_rounds: Vec<Term>,
    /// The origin of each condition under which one of them gives poison.
    pub poisons: FxHashMap<Term, PoisonOrigin>,
    /// Whether the source has taken a value from the target.
    pub is_used: bool,
    pub nan_rules: Vec<NanRule>,
    /// The applications of elementary functions to constants.
    pub folded: FxHashSet<Term>,
}

/// Why a value of the target may be poison.
#[derive(Clone, Copy)]
pub struct PoisonOrigin {
    /// Which of `nnan` and `ninf` the rewritable operations behind it have.
    pub flags: Flags,
    /// A condition without picks that holds whenever something else makes it poison.
    pub otherwise: Term,
}

/// What one side has computed in one format.
#[derive(Default)]
pub struct Computations {
    pub nodes: Nodes,
    /// The keys of all results.
    pub keys: FxHashSet<Term>,
    /// The algebraic operations in order, each with its result.
    pub results: Vec<(Node, Lane)>,
    /// The bits of each operand, by its key or the negation of that, whichever term was built first.
    pub operands: FxHashMap<Term, Term>,
}

/// An operation on values that are named by their keys. A key is a value's term without choices,
/// and with all picks from one set made the same.
#[derive(Clone)]
pub struct Node {
    pub function: FloatFunction,
    /// The flags that every operation with this result has.
    pub flags: Flags,
    pub operands: Vec<Term>,
}

/// The operations of one side, by the key of the result.
pub type Nodes = FxHashMap<Term, Node>;

/// The target's choice of how an operation makes a NaN.
pub struct NanRule {
    /// The magnitude of the operation's result.
    pub result: Term,
    pub variable: Term,
    pub used: WitnessUse,
}

/// How the source has used a choice of the target as a witness.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WitnessUse {
    Unused,
    SameResult,
    OtherResult,
}

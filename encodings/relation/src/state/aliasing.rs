//! The loads that the target speculates.

use refines_ir::Span;
use refines_semantics::model::Place;
use refines_term::Term;
use rustc_hash::{FxHashMap, FxHashSet};

/// The loads of the target that may give poison because they break an aliasing rule.
#[derive(Default)]
pub struct Speculation {
    /// Those that an earlier encoding has found, and then those that this one adds.
    pub speculated: FxHashSet<Span>,
    /// For each execution of one, by its step, when each lane is poison.
    pub poisons: FxHashMap<usize, Vec<Term>>,
    /// The reads of the target that its `memory` attribute bars, each with its condition.
    pub barred_reads: Vec<(Term, Place)>,
}

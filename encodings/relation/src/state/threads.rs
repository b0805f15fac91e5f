//! What other threads may see at the target's releases and acquires, and what they may not rely on.

use refines_semantics::model::Place;
use refines_semantics::value::ObjectId;
use refines_term::Term;
use rustc_hash::FxHashMap;

use super::view::View;

/// The synchronisation of a pair.
#[derive(Default)]
pub struct Threads {
    /// By the step of each release fence of the target, the locals that had not surely escaped there.
    pub unpublished: FxHashMap<Option<usize>, View>,
    /// The index of each obligation about such a local.
    pub early: Vec<(usize, ObjectId)>,
    /// By the step of an event of the target, the source's writes with which a thread would race that
    /// synchronised there: when each is made, where, and of how many bytes.
    pub raced: FxHashMap<usize, Vec<(Term, Place, Term)>>,
    /// Whether the two functions have different numbers of fences, once that is known.
    pub merges_fences: Option<bool>,
}

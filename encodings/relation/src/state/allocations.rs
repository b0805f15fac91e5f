//! What the two sides do with their locals, beyond reading and writing them.

use refines_semantics::machine::AllocatorCall;
use refines_semantics::model::Unwinding;
use refines_semantics::value::{ObjectId, Provenance};
use refines_term::Term;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cuts::Repetition;
use super::view::{ProbedByte, View};
use crate::side::Side;

/// The allocations, frees and escapes of a pair.
#[derive(Default)]
pub struct Allocations<'m> {
    /// For each object of the target whose allocator throws, what the exception finds, and what a caller
    /// sees if it passes the landing pad by.
    pub handlers: FxHashMap<ObjectId, (Unwinding, View)>,
    /// The call by which the target makes each of its heap objects, and its step.
    pub calls: FxHashMap<ObjectId, (AllocatorCall<'m>, Option<usize>)>,
    /// Those of them that the source makes with the same family.
    pub of_same_family: FxHashSet<ObjectId>,
    pub frees: Vec<Free<'m>>,
    /// When the target lets each local escape, at any time.
    pub escapes: FxHashMap<ObjectId, Term>,
    /// The same for the source.
    pub escapes_in_source: FxHashMap<ObjectId, Term>,
    /// When both sides have given a paired object to one callee to keep, and in which of its lives. No other
    /// pairing would do that.
    pub confirmed: FxHashMap<(ObjectId, u32), Term>,
    /// When the source makes a heap object that has no partner, and one of the target is as large.
    pub rivals: Vec<(Term, ObjectId)>,
    /// The stack objects that stand for one in each step of a cut loop.
    pub repeated: FxHashMap<ObjectId, Repetition>,
    /// What the target leaves in those that have escaped as a step ends, by the number of cut loops around that.
    pub left_behind: FxHashMap<(ObjectId, usize), ProbedByte>,
}

/// One side frees an object.
#[derive(Clone)]
pub struct Free<'m> {
    pub side: Side,
    pub when: Term,
    pub of: Provenance,
    pub call: AllocatorCall<'m>,
    pub step: Option<usize>,
}

impl Allocations<'_> {
    /// When the target lets a local escape.
    pub fn escapes(&self, id: ObjectId) -> Term {
        self.escapes.get(&id).copied().unwrap_or(Term::FALSE)
    }
}

//! Events: the points at which the environment looks at a run and answers.

use std::rc::Rc;
use std::sync::Arc;

use refines_ir::{ModRef, Ordering, Type};
use refines_term::Term;

use super::approximation::Approximation;
use super::effects::Effects;
use super::log::{Havoc, MemoryId};
use super::protocol::Protocol;
use crate::value::{Lane, ObjectId, Provenance, Value};

/// An event that is about to happen.
#[derive(Clone)]
pub struct Event {
    /// What happens. Events that differ in this, or in their types, are never the same.
    pub kind: String,
    /// The callee's name and address.
    pub name: Option<String>,
    pub callee: Option<Lane>,
    /// Whether the name is the one that the variants of a library function share, and not a global's.
    pub is_library_call: bool,
    pub operands: Vec<(Type, Value)>,
    pub result: Type,
    /// What its attributes allow.
    pub stated: Effects,
    /// What the call site's own attributes allow, for a call.
    pub at_site: Option<Effects>,
    /// What the callee is taken to do. It is no more than is stated, and keeps the world's contract.
    pub effects: Effects,
    /// The size of the object that its fresh result points to, if that is known.
    pub fresh_size: Option<Term>,
    /// What the environment can tell without its being an operand, such as the metadata of an atomic access.
    pub details: Vec<(&'static str, String)>,
    /// How it is made, for a call.
    pub protocol: Option<Rc<Protocol>>,
    /// Whether a later call may jump back to it, so that it returns again.
    pub returns_twice: bool,
    pub ordering: Ordering,
    /// Present for a volatile or atomic access, and for a fence.
    pub access: Option<OrderedAccess>,
    /// Why a difference from another event may be none, if there is a reason.
    pub doubt: Option<Approximation>,
}

/// How a volatile or atomic access, or a fence, takes part in synchronisation.
#[derive(Clone, Debug, Default)]
pub struct OrderedAccess {
    pub releases: bool,
    pub acquires: bool,
    pub is_fence: bool,
    pub is_volatile: bool,
    /// The `syncscope`, unless it is the whole system.
    pub scope: Option<Arc<str>>,
    /// For a `cmpxchg`: whether it is weak, and its ordering on failure.
    pub is_weak: bool,
    pub on_failure: Option<Ordering>,
    /// When it goes to a stack object that has not escaped, so that its address is not shown.
    pub is_private: Option<Term>,
}

/// What the environment does at an event.
#[derive(Clone)]
pub struct Response {
    pub result: Value,
    pub exception: Value,
    pub halts: Term,
    pub unwinds: Term,
    /// The operand that it returns.
    pub returned: Option<usize>,
    /// The pointers that it keeps.
    pub captured: Vec<Lane>,
    /// Those that it keeps only to read through them.
    pub shown: Vec<Lane>,
    /// The objects in which it may find pointers to keep.
    pub searched: Vec<Provenance>,
    pub havoc: Option<Havoc>,
    /// The object that its result points to.
    pub fresh: Option<(ObjectId, MemoryId)>,
}

impl Event {
    /// An event that is no call, with those effects.
    pub fn new(kind: String, operands: Vec<(Type, Value)>, result: Type, effects: Effects) -> Self {
        Self {
            kind,
            name: None,
            callee: None,
            is_library_call: false,
            operands,
            result,
            stated: effects.clone(),
            at_site: None,
            effects,
            fresh_size: None,
            details: Vec::new(),
            protocol: None,
            returns_twice: false,
            ordering: Ordering::Unordered,
            access: None,
            doubt: None,
        }
    }

    /// Whether the two can be the same event.
    pub fn is_like(&self, other: &Self) -> bool {
        let types = |event: &Self| event.operands.iter().map(|(ty, _)| ty.clone()).collect::<Vec<_>>();
        let same_callee = self.name.as_ref().zip(other.name.as_ref()).is_none_or(|(a, b)| a == b);
        (&self.kind, self.returns_twice) == (&other.kind, other.returns_twice)
            && same_callee
            && self.result == other.result
            && types(self) == types(other)
    }

    /// The objects that it reaches through its operands with any of that access.
    pub fn pointers(&self, access: ModRef) -> impl Iterator<Item = (usize, Lane)> {
        let used = self
            .operands
            .iter()
            .zip(&self.effects.uses)
            .enumerate()
            .filter(move |(_, (_, usage))| usage.access.intersects(access));
        used.flat_map(|(position, ((_, value), _))| {
            value.iter().filter(|lane| lane.provenance.is_some()).map(move |&lane| (position, lane))
        })
    }
}

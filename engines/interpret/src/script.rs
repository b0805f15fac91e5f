//! What unknown callees, other threads and the caller do. The source's run writes the script, within all that the
//! source promises of them, and the target's run meets the same deeds.

use refines_ir::{CaptureComponents, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::value::{Lane, Provenance, Scalar, Value};

/// How far the world outside a function goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conduct {
    /// Whether it reads what it can reach, keeps pointers, synchronises and frees, wherever it may.
    pub pries: bool,
    /// A call that does not return. The number is taken modulo the count of calls.
    pub exit: Option<(usize, Exit)>,
}

/// How an unknown callee ends, if it does not return.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Exit {
    Halt,
    /// It throws an exception that no typed clause matches, and that some caller outside catches.
    Unwind,
}

/// Who acts on memory from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outsider {
    /// The callee of the event at this position.
    Callee(usize),
    /// A thread that has acquired what an atomic store released.
    Thread,
    /// The caller, after the return.
    Caller,
}

/// How an outsider comes by a pointer. Each side has its own pointer for it, so their locals need no pairing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Route {
    /// It has had a pointer to this place all along.
    Own { object: Provenance, address: u64 },
    /// It is given the pointer: as that argument, as that lane of the result, or by the atomic store.
    Given(usize),
    /// The callee of an earlier event has kept its argument.
    Kept { event: usize, position: usize },
    /// It has loaded the pointer, by its deed with this number.
    Found(usize),
}

/// A read from outside that finds another value in the target. Pairs have the source's first.
#[derive(Clone, Copy, Debug)]
pub struct Sight {
    pub outsider: Outsider,
    pub spans: [Span; 2],
    pub route: Route,
    pub offset: i64,
    pub scalar: Scalar,
    pub lanes: [Lane; 2],
}

#[derive(Clone, Copy)]
pub(crate) enum Act {
    /// With what it finds in the source.
    Read(Scalar, Lane),
    Write(Scalar, Lane),
    /// Loads a pointer.
    Follow,
    /// Captures these parts of the pointer.
    Keep(CaptureComponents),
    /// Frees the object, and then never returns.
    Free,
    /// Reads a byte with this alignment.
    Align(u64),
}

#[derive(Clone, Copy)]
pub(crate) struct Deed {
    pub route: Route,
    pub offset: i64,
    pub act: Act,
    /// The source's object.
    pub object: Provenance,
}

/// One turn of an outsider.
#[derive(Default)]
pub(crate) struct Scene {
    /// The callee's address, or the one that is stored to.
    pub address: u64,
    pub span: Span,
    /// A deed is struck out if the source turns out to race with it.
    pub deeds: Vec<Option<Deed>>,
    pub synchronises: bool,
    /// Whether it frees an old object that the function does not use.
    pub frees: bool,
    pub exit: Option<Exit>,
}

/// What the result of an unknown call is made of. Each is the position of a pointer argument.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Reply {
    /// It depends on the word that this points to.
    pub reads: Option<usize>,
    /// It is this pointer.
    pub returns: Option<usize>,
    /// It tells something of this pointer's address.
    pub reveals: Option<usize>,
}

/// A place in a global or an input that a function accesses, so that it is worth an outsider's while.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Spot {
    pub is_only_read: bool,
    pub object: Provenance,
    pub address: u64,
    pub scalar: Scalar,
}

/// What is settled before the source runs.
#[derive(Clone, Default)]
pub(crate) struct Outline {
    pub pries: bool,
    pub spots: Vec<Spot>,
    pub halt_at: Option<usize>,
    pub unwind_at: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Script {
    pub outline: Outline,
    /// One for each event.
    pub calls: Vec<Scene>,
    /// One for each atomic write, with the step of the release that goes before it.
    pub releases: Vec<(Scene, u64)>,
    pub caller: Scene,
    /// What the source returns.
    pub result: Value,
    pub replies: FxHashMap<u64, Reply>,
    /// By the same key, the argument that the first call marks as `returned`.
    pub returned: FxHashMap<u64, Option<usize>>,
    /// A hash of the attributes with which the source declares each callee.
    pub declarations: FxHashMap<u64, u64>,
    /// The callees that the source calls in a way that is no event.
    pub quiet_callees: FxHashSet<u64>,
}

//! Volatile accesses, atomic accesses and fences, and how those of two runs are compared.

use refines_ir::{Atomic, Ordering, Span};

use crate::value::{Lane, Provenance, Scalar, differs};

/// What an ordered operation does to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Load,
    Store,
    Update,
    Fence,
}

/// How an operation is ordered with others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Order {
    pub is_volatile: bool,
    pub ordering: Option<Ordering>,
    pub is_single_thread: bool,
    /// Whether its `syncscope` is one of the hardware's own.
    pub(crate) has_other_scope: bool,
}

/// One execution of a fence, or of a volatile or atomic access.
#[derive(Clone, Copy, Debug)]
pub struct Ordered {
    pub span: Span,
    pub operation: Operation,
    pub order: Order,
    /// The object and the address, unless the compiler may choose them.
    pub place: Option<(Provenance, u64)>,
    pub size: u64,
    /// The first lane that a `store` writes.
    pub stored: Option<(Scalar, Lane)>,
}

impl Order {
    pub(crate) fn new(is_volatile: bool, atomic: Option<&Atomic>) -> Self {
        let scope = atomic.and_then(|atomic| atomic.scope.as_deref());
        Self {
            is_volatile,
            ordering: atomic.map(|atomic| atomic.ordering),
            is_single_thread: scope == Some("singlethread"),
            has_other_scope: scope.is_some_and(|scope| scope != "singlethread"),
        }
    }

    pub(crate) fn acquires(self) -> bool {
        matches!(self.ordering, Some(Ordering::Acquire | Ordering::AcqRel | Ordering::SeqCst))
    }

    pub(crate) fn releases(self) -> bool {
        matches!(self.ordering, Some(Ordering::Release | Ordering::AcqRel | Ordering::SeqCst))
    }

    /// Whether every other thread can synchronise with it.
    pub(crate) fn is_system_wide(self) -> bool {
        self.ordering.is_some_and(|it| it != Ordering::Unordered)
            && !self.is_single_thread
            && !self.has_other_scope
    }

    /// A bit for each guarantee: to acquire, to release and to be in the total order, for this thread and for all.
    fn guarantees(self) -> u8 {
        let own = u8::from(self.acquires())
            | u8::from(self.releases()) << 1
            | u8::from(self.ordering == Some(Ordering::SeqCst)) << 2;
        if self.is_single_thread { own } else { own | own << 3 }
    }
}

/// The first volatile accesses that differ. LLVM splits and merges locals, so theirs are left out.
pub(crate) fn first_other_volatile(runs: [&[Ordered]; 2]) -> Option<[Option<Ordered>; 2]> {
    let volatile = runs.map(|run| run.iter().filter(|it| it.order.is_volatile));
    let [ours, theirs] =
        volatile.clone().map(|all| Vec::from_iter(all.filter(|it| it.place.is_some()).copied()));
    // One side may have a local where the other has shared memory.
    if ours.len() != theirs.len() && volatile.into_iter().flatten().any(|it| it.place.is_none()) {
        return None;
    }
    let is_alike = |a: &Ordered, b: &Ordered| {
        let stored = a.stored.zip(b.stored).filter(|(a, b)| a.0 == b.0);
        (a.operation, a.place, a.size) == (b.operation, b.place, b.size)
            && stored.is_none_or(|(a, b)| !differs(a.1, b.1))
    };
    let same = ours.iter().zip(&theirs).take_while(|(a, b)| is_alike(a, b)).count();
    let first = [ours.get(same).copied(), theirs.get(same).copied()];
    // An atomic access may be expanded to a loop of updates, and an update may become a store.
    let is_update = |it: &Ordered| it.operation == Operation::Update;
    let is_unsure = [&ours, &theirs].iter().any(|run| run.iter().take(same + 1).any(is_update));
    (first.iter().any(Option::is_some) && !is_unsure).then_some(first)
}

/// An atomic operation of the source, and one of the target's that stand for it, if those together guarantee less.
pub(crate) fn first_weakened([ours, theirs]: [&[Ordered]; 2]) -> Option<[Ordered; 2]> {
    let fences = |run: &[Ordered]| run.iter().filter(|it| it.operation == Operation::Fence).count();
    // A new fence may make up for a weaker access, and the hardware's scopes have no known order.
    if fences(theirs) > fences(ours) || ours.iter().chain(theirs).any(|it| it.order.has_other_scope) {
        return None;
    }
    let mut given = rustc_hash::FxHashMap::default();
    for other in theirs.iter().filter(|it| it.order.ordering.is_some()) {
        given.entry(other.place.ok_or(other.operation == Operation::Fence)).or_insert((other, 0)).1 |=
            other.order.guarantees();
    }
    ours.iter().filter(|it| it.place.is_some() || it.operation == Operation::Fence).find_map(|own| {
        let &(other, guarantees) = given.get(&own.place.ok_or(true))?;
        (own.operation == other.operation && own.order.guarantees() & !guarantees != 0)
            .then_some([*own, *other])
    })
}

//! What a function's own attributes promise about the memory that it touches and frees.

use refines_ir::{
    AttributeKind, Attributes, Function, Keyword, Location as Part, MemoryEffects, ModRef, Parameter,
};
use refines_term::{Term, Terms};
use rustc_hash::FxHashSet;

use super::log::MemoryId;
use super::place::Place;
use crate::value::{ObjectId, Provenance};

/// Bytes that may not change between `llvm.invariant.start` and its end.
#[derive(Clone, Copy)]
pub struct Invariant {
    pub token: Term,
    pub place: Place,
    pub len: u64,
    pub memory: MemoryId,
}

/// The promises of a function, as they stand at the current instruction.
pub struct Promises {
    pub permissions: Permissions,
    /// The time after which the environment is taken to free nothing, if there is one.
    pub horizon: Option<Term>,
    /// The positions of the arguments whose uses are followed.
    watched: Vec<usize>,
    /// The objects that those arguments point to, by position.
    pub arguments: Vec<(usize, Term)>,
    /// The objects that may not be freed, each under its condition.
    pub protected: Vec<(Term, Provenance)>,
    /// The objects that LLVM up to 22 takes to stay dereferenceable, each under its condition.
    pub speculatable: Vec<(Term, Provenance)>,
    /// Whether the function has called a deallocator while there was such an object.
    pub may_have_freed_speculatable: bool,
    /// If the contract is `nofree`, the objects of the arguments, which are surely older than the call.
    pub older: Vec<Term>,
    /// Whether a callee may have freed an object as an earlier callee's, although it may be older than the call.
    pub may_have_freed_older: bool,
    /// The locals that have escaped on some path so far with the right to write them.
    pub open_to_writes: FxHashSet<ObjectId>,
    /// The `noalias` objects that are not written through their argument, and so not at all.
    read_only: Vec<ObjectId>,
    /// The `noalias` objects that no caller reads after unwinding.
    dead_on_unwind: Vec<ObjectId>,
    /// The ranges that `llvm.invariant.start` has fixed, by the token that it gave.
    pub invariant: Vec<Invariant>,
    /// The volatile and atomic loads so far: when each finds what memory does not hold, where, and of how many bytes.
    pub ordered_loads: Vec<(Term, Place, u64)>,
}

impl Promises {
    /// Follows the pointer arguments whose uses an attribute restricts.
    pub fn new(function: &Function) -> Self {
        Self {
            permissions: Permissions::of(function),
            horizon: None,
            watched: restricted_arguments(function).collect(),
            arguments: Vec::new(),
            protected: Vec::new(),
            speculatable: Vec::new(),
            may_have_freed_speculatable: false,
            older: Vec::new(),
            may_have_freed_older: false,
            open_to_writes: FxHashSet::default(),
            read_only: Vec::new(),
            dead_on_unwind: Vec::new(),
            invariant: Vec::new(),
            ordered_loads: Vec::new(),
        }
    }

    /// Follows the uses of those arguments too.
    pub fn watch(&mut self, positions: impl Iterator<Item = usize>) {
        self.watched.extend(positions);
        self.watched.sort_unstable();
        self.watched.dedup();
    }

    pub fn watched(&self) -> impl Iterator<Item = usize> {
        self.watched.iter().copied()
    }

    /// Notes what the attributes say of the object of a `noalias` argument.
    pub fn add_exclusive(&mut self, id: ObjectId, attributes: &Attributes) {
        if !access_through(attributes).contains(ModRef::WRITE) {
            self.read_only.push(id);
        }
        if attributes.kinds().any(|kind| {
            matches!(kind, AttributeKind::Keyword(Keyword::DeadOnUnwind) | AttributeKind::DeadOnReturn(None))
        }) {
            self.dead_on_unwind.push(id);
        }
    }

    pub fn is_dead_on_unwind(&self, id: ObjectId) -> bool {
        self.dead_on_unwind.contains(&id)
    }

    /// Whether an object has been promised never to be freed.
    pub fn protects(&self, t: &Terms, object: Provenance) -> Term {
        t.any(self.protected.iter().map(|&(when, of)| t.and(when, t.eq(of.object, object.object))))
    }

    /// Whether LLVM takes an object to stay dereferenceable.
    pub fn is_speculatable(&self, t: &Terms, object: Provenance) -> Term {
        t.any(self.speculatable.iter().map(|&(when, of)| t.and(when, t.eq(of.object, object.object))))
    }

    /// Whether an object is that of an argument of a `nofree` contract.
    pub fn is_older(&self, t: &Terms, of: Provenance) -> Term {
        t.any(self.older.iter().map(|&object| t.eq(object, of.object)))
    }

    pub fn is_read_only(&self, id: ObjectId) -> bool {
        self.read_only.contains(&id)
    }
}

/// The `memory` attribute of a function.
pub fn memory_of(function: &Function) -> MemoryEffects {
    function.attributes.memory().unwrap_or(MemoryEffects::everywhere(ModRef::READ_WRITE))
}

/// The access that a parameter's attributes allow through it.
pub fn access_through(attributes: &Attributes) -> ModRef {
    let barred = [
        (Keyword::ReadNone, ModRef::READ_WRITE),
        (Keyword::ReadOnly, ModRef::WRITE),
        (Keyword::WriteOnly, ModRef::READ),
    ];
    barred
        .into_iter()
        .filter(|&(keyword, _)| attributes.has(keyword))
        .fold(ModRef::READ_WRITE, |left, (_, access)| left.without(access))
}

/// The accesses and frees that a function's attributes allow it. Any other is UB.
#[derive(Clone)]
pub struct Permissions {
    /// Through each argument, by `readnone` and `readonly`.
    pub through: Vec<ModRef>,
    /// By the `memory` attribute: through any argument, and through other pointers.
    pub by_argument: ModRef,
    pub otherwise: ModRef,
    /// Whether a pointer into the object of a captured argument counts as based on it, as it may be.
    pub trusts_copies: bool,
    /// Whether it may free an object that it has not allocated, and whether through each argument.
    pub may_free: bool,
    pub may_free_through: Vec<bool>,
}

impl Permissions {
    /// Reading where only writing is allowed is no UB: it gives poison.
    pub fn of(function: &Function) -> Self {
        Self::by(function, |allowed| match allowed(function) {
            ModRef::WRITE => ModRef::READ_WRITE,
            access => access,
        })
    }

    /// With the access that `adjust` makes of each attribute, which it is given a way to read.
    pub fn by(function: &Function, adjust: impl Fn(&dyn Fn(&Function) -> ModRef) -> ModRef) -> Self {
        let through = |at: usize| adjust(&|function| access_through(&function.params[at].attributes));
        let [by_argument, otherwise] =
            [Part::Argument, Part::Other].map(|part| adjust(&|function| memory_of(function).at(part)));
        Self {
            through: (0..function.params.len()).map(through).collect(),
            by_argument,
            otherwise,
            trusts_copies: true,
            may_free: !function.attributes.has(Keyword::NoFree),
            may_free_through: function.params.iter().map(|it| !it.attributes.has(Keyword::NoFree)).collect(),
        }
    }
}

/// The positions of the pointer arguments through which a function may do less than through other pointers, or more.
pub fn restricted_arguments(function: &Function) -> impl Iterator<Item = usize> {
    let restricts_memory = memory_of(function).at(Part::Argument) != memory_of(function).at(Part::Other);
    (0..function.params.len()).filter(move |&position| {
        let Parameter { ty, attributes, .. } = &function.params[position];
        ty.scalar().is_pointer()
            && (restricts_memory
                || access_through(attributes) != ModRef::READ_WRITE
                || attributes.has(Keyword::NoFree))
    })
}

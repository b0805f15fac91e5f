//! Everything that relates the two executions of a pair.

use refines_ir::GlobalId;
use refines_semantics::model::{Definition, MemoryId};
use refines_semantics::value::{ObjectId, Provenance};
use refines_term::{Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::algebra::Algebra;
use super::aliasing::Speculation;
use super::allocations::Allocations;
use super::byte_moves::ByteMoves;
use super::commitments::Commitments;
use super::cuts::Cuts;
use super::events::{Events, PureCalls};
use super::groups::Groups;
use super::library::LibraryCalls;
use super::pairing::Pairing;
use super::promises::Promised;
use super::slots::{CallSlot, call_slots};
use super::sweep::Sweep;
use super::threads::Threads;
use super::traces::{CountedObject, Traces};
use crate::config::Config;
use crate::obligation::Obligation;
use crate::side::Side;

/// The target is executed first, and leaves here what the source may refer to. That follows the order of
/// the quantifiers: the source's choices may depend on the target's, and not the other way.
pub struct Pair<'m> {
    pub source: Definition<'m>,
    pub target: Definition<'m>,
    pub commitments: Commitments,
    pub pairing: Pairing,
    pub allocations: Allocations<'m>,
    pub threads: Threads,
    pub globals: Globals<'m>,
    pub events: Events,
    pub pure_calls: PureCalls,
    pub call_slots: Vec<CallSlot>,
    pub groups: Groups,
    pub promised: Promised,
    pub cuts: Cuts,
    pub sweep: Sweep<'m>,
    pub algebra: Algebra,
    pub byte_moves: ByteMoves,
    pub library: LibraryCalls,
    /// Present only if a side may call the Objective-C runtime.
    pub arc: Option<Traces>,
    pub aliasing: Speculation,
    /// When the source accesses memory at an offset from a null pointer.
    pub null_bases: Vec<Term>,
    pub counted: Vec<CountedObject>,
    pub obligations: Vec<Obligation>,
    /// From when the target switches on undef, to when it takes the same case all the same.
    pub same_cases: FxHashMap<Term, Term>,
    /// The address space and the object of each pointer that the source has turned into an integer.
    pub exposed: Vec<(u32, Term)>,
    /// The provenance of each pointer that the source has converted to an integer, by its address map and
    /// its address there. `None` if the target makes a pointer from that integer too.
    pub converted: FxHashMap<(Option<u32>, Term), Option<Provenance>>,
}

/// The globals of a pair. Those of one name in the two modules are one object.
#[derive(Default)]
pub struct Globals<'m> {
    /// The contents of the constants that the target's callees are given to read.
    pub read_by_callees: FxHashMap<ObjectId, MemoryId>,
    pub by_name: FxHashMap<&'m str, ObjectId>,
    /// Those that the target has met.
    pub of_target: FxHashMap<ObjectId, GlobalId>,
    /// The source's and the target's, whose definitions have been compared.
    pub compared: FxHashSet<(GlobalId, GlobalId)>,
}

impl<'m> Pair<'m> {
    pub fn new(t: &Terms, source: Definition<'m>, target: Definition<'m>, config: &Config) -> Self {
        Self {
            source,
            target,
            commitments: Commitments::default(),
            pairing: Pairing::new(source, target),
            allocations: Allocations::default(),
            threads: Threads::default(),
            globals: Globals::default(),
            events: Events::new(t, source, target, config),
            pure_calls: PureCalls::default(),
            call_slots: call_slots(source, target),
            groups: Groups::new(source, target, config),
            promised: Promised::new(source, target),
            cuts: Cuts::new(config.loops.clone()),
            sweep: Sweep::default(),
            algebra: Algebra::default(),
            byte_moves: if config.takes_liberties {
                ByteMoves::new(source, target)
            } else {
                ByteMoves::default()
            },
            arc: Traces::new(source, target, config),
            aliasing: Speculation::default(),
            null_bases: Vec::new(),
            counted: Vec::new(),
            obligations: Vec::new(),
            same_cases: FxHashMap::default(),
            exposed: Vec::new(),
            converted: FxHashMap::default(),
            library: LibraryCalls::new(source, target),
        }
    }

    pub fn definition(&self, side: Side) -> Definition<'m> {
        match side {
            Side::Source => self.source,
            Side::Target => self.target,
        }
    }

    /// Records an obligation on which no other depends.
    pub fn require_apart(&mut self, obligation: Obligation) {
        if obligation.doubt.is_some() {
            self.promised.deferred.push(obligation)
        } else {
            self.require(obligation)
        }
    }

    /// Records an obligation, unless it plainly holds.
    pub fn require(&mut self, obligation: Obligation) {
        let lanes = &obligation.lanes;
        let holds = !lanes.is_empty()
            && lanes.iter().all(|(source, target)| source == target || source.poison == Term::TRUE);
        if obligation.when != Term::FALSE && !holds {
            self.obligations.push(obligation);
        }
    }
}

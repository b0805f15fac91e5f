//! The log of writes: a graph whose nodes are versions of memory.
//!
//! Equal histories give the same node, so executions of equal code share their memory.

use std::rc::Rc;

use imbl::OrdMap;
use refines_term::{Func, Term, Terms};
use rustc_hash::FxHashMap;

use super::aliasing::AliasId;
use super::bytes::Bytes;
use super::footprint::Footprint;
use super::options::Options;
use super::read::Query;
use crate::value::{Lane, Location, OBJECT_BITS, Provenance, Reach, SERIAL_BITS};

/// Through how many copies that may or may not be met a byte is followed. One of unknown length
/// counts twice.
const MAX_COPY_DEPTH: u32 = 4;

/// A version of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryId(u32);

/// Bytes that the environment chooses.
#[derive(Debug)]
pub struct Contents {
    pub bits: Func,
    pub undef: Option<Func>,
    pub poison: Option<Func>,
    pub object: Func,
    /// The numbers of the locals that a pointer in them may name, and when; nothing if it may name any.
    pub locals: Option<Vec<(Term, Term)>>,
    pub reach: Reach,
    /// Whether a byte that varies may be partly undef.
    pub is_opaque: bool,
}

impl Contents {
    /// Contents that may be undef or poison as the flags say, and may point to `locals`.
    pub fn new(t: &Terms, undef: bool, poison: bool, locals: Vec<(Term, Term)>, reach: Reach) -> Self {
        let object = t.func(SERIAL_BITS + u32::from(!locals.is_empty()));
        Self {
            bits: t.func(8),
            undef: undef.then(|| t.func(1)),
            poison: poison.then(|| t.func(1)),
            object,
            locals: Some(locals),
            reach,
            is_opaque: false,
        }
    }
}

/// What a write puts in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Data {
    Value(Bytes),
    /// What a load of these bytes gives. A load that takes them in another way finds in `hidden` what that
    /// one cannot see: provenance, and the bytes beside a poison one.
    Loaded {
        bytes: Bytes,
        hidden: MemoryId,
    },
    /// The same byte everywhere.
    Fill(Lane),
    /// Bytes that are each undef.
    Undef,
    /// What `memory` holds from `from` on.
    Copy {
        memory: MemoryId,
        from: Location,
    },
}

/// One write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Write {
    pub at: Location,
    pub len: Term,
    pub align: u64,
    pub data: Data,
    pub aliasing: AliasId,
}

/// What later writes have left of a write: the offsets from its key up to `end`.
#[derive(Clone, Debug)]
pub struct Remnant {
    pub write: Write,
    /// The offset at which the write began.
    pub origin: i128,
    pub end: i128,
}

/// Writes at constant offsets from one address, which need no solver to tell apart.
#[derive(Clone, Debug)]
pub struct Segment {
    pub object: Term,
    pub base: Option<Term>,
    pub remnants: OrdMap<i128, Remnant>,
    pub below: MemoryId,
}

impl Segment {
    /// The remnants that hold any offset from `start` up to `end`, in order.
    pub fn within(&self, start: i128, end: i128) -> impl Iterator<Item = (i128, &Remnant)> {
        let first = self.remnants.get_prev(&start).map_or(start, |(&key, _)| key);
        self.remnants
            .range(first..end)
            .map(|(&key, remnant)| (key, remnant))
            .filter(move |(_, remnant)| remnant.end > start)
    }

    fn insert(&mut self, start: i128, end: i128, write: Write) {
        let covered: Vec<(i128, Remnant)> =
            self.within(start, end).map(|(key, old)| (key, old.clone())).collect();
        for (key, old) in covered {
            self.remnants.remove(&key);
            if key < start {
                self.remnants.insert(key, Remnant { end: start, ..old.clone() });
            }
            if old.end > end {
                self.remnants.insert(end, old);
            }
        }
        self.remnants.insert(start, Remnant { write, origin: start, end });
    }
}

#[derive(Debug)]
pub enum Node {
    Unknown(Contents),
    /// The same at every address: [`Data::Fill`] or [`Data::Undef`].
    Uniform(Data),
    Segment(Segment),
    /// A write whose length is not constant.
    Write(Write, MemoryId),
    Merge(Term, MemoryId, MemoryId),
    /// The first version for one object, the second for all others.
    Only(Term, MemoryId, MemoryId),
    /// The first version for the bytes that the function marks, the second for the rest.
    Masked(Func, MemoryId, MemoryId),
    /// The first version for the footprint, the second for the rest.
    Footprint(Rc<Footprint>, MemoryId, MemoryId),
}

/// How a node was made.
#[derive(PartialEq, Eq, Hash)]
enum Recipe {
    StandIn(Write),
    Uniform(Data),
    Write(Write, MemoryId),
    Writes(Rc<[Write]>, MemoryId),
    Merge(Term, MemoryId, MemoryId),
    Only(Term, MemoryId, MemoryId),
    Masked(Func, MemoryId, MemoryId),
    Footprint(Rc<Footprint>, MemoryId, MemoryId),
}

/// All versions of memory.
pub struct Log {
    nodes: Vec<Rc<Node>>,
    made: FxHashMap<Recipe, MemoryId>,
    pub reads: FxHashMap<(MemoryId, Query), Bytes>,
    /// How many uncertain copies the read that is being resolved has gone through.
    pub copy_depth: u32,
    pub max_copy_depth: u32,
    pub keeps_apart: bool,
    /// Whether reads pass over each write that they only may meet. That is wrong, and serves an encoding that is
    /// to be thrown away.
    pub is_draft: bool,
}

impl Log {
    /// Memory as it is at the entry.
    pub const INITIAL: MemoryId = MemoryId(0);

    pub fn new(t: &Terms, options: Options) -> Self {
        let initial = Contents {
            is_opaque: options.is_region,
            ..Contents::new(t, options.undef_inputs, options.poison_inputs, Vec::new(), Reach::default())
        };
        Self {
            nodes: vec![Rc::new(Node::Unknown(initial))],
            made: FxHashMap::default(),
            reads: FxHashMap::default(),
            copy_depth: 0,
            is_draft: false,
            keeps_apart: options.keeps_apart,
            max_copy_depth: MAX_COPY_DEPTH << u32::from(options.is_thorough),
        }
    }

    pub fn node(&self, id: MemoryId) -> Rc<Node> {
        self.nodes[id.0 as usize].clone()
    }

    fn push(&mut self, node: Node) -> MemoryId {
        self.nodes.push(Rc::new(node));
        MemoryId(self.nodes.len() as u32 - 1)
    }

    fn make(&mut self, recipe: Recipe, node: impl FnOnce(&Self) -> Node) -> MemoryId {
        if let Some(&id) = self.made.get(&recipe) {
            return id;
        }
        let id = self.push(node(self));
        self.made.insert(recipe, id);
        id
    }

    pub fn unknown(&mut self, contents: Contents) -> MemoryId {
        self.push(Node::Unknown(contents))
    }

    /// Unknown bytes that stand for those of a write. They may be anything, and point anywhere.
    pub fn stand_in(&mut self, t: &Terms, write: Write) -> MemoryId {
        let contents = || Contents {
            is_opaque: true,
            object: t.func(OBJECT_BITS),
            locals: None,
            ..Contents::new(t, true, true, Vec::new(), Reach::ANY)
        };
        self.make(Recipe::StandIn(write), |_| Node::Unknown(contents()))
    }

    pub fn uniform(&mut self, data: Data) -> MemoryId {
        self.make(Recipe::Uniform(data), |_| Node::Uniform(data))
    }

    /// `a` when `condition` holds, otherwise `b`.
    pub fn merge(&mut self, condition: Term, a: MemoryId, b: MemoryId) -> MemoryId {
        match condition {
            Term::TRUE => a,
            Term::FALSE => b,
            _ if a == b => a,
            _ => self.make(Recipe::Merge(condition, a, b), |_| Node::Merge(condition, a, b)),
        }
    }

    /// `below` after a call that may write all of it.
    pub fn overwrite(&mut self, havoc: &Havoc, below: MemoryId) -> MemoryId {
        havoc.written.map_or(havoc.contents, |mask| self.masked(mask, havoc.contents, below))
    }

    /// `changed` for the bytes that `mask` marks, and `rest` for the rest.
    pub fn masked(&mut self, mask: Func, changed: MemoryId, rest: MemoryId) -> MemoryId {
        self.make(Recipe::Masked(mask, changed, rest), |_| Node::Masked(mask, changed, rest))
    }

    /// Poison at every address.
    pub fn poison(&mut self, t: &Terms) -> MemoryId {
        self.uniform(Data::Fill(Lane::new(t.zero(8), Term::TRUE)))
    }

    /// `changed` for one object, and `rest` for all others.
    pub fn only(&mut self, object: Term, changed: MemoryId, rest: MemoryId) -> MemoryId {
        self.make(Recipe::Only(object, changed, rest), |_| Node::Only(object, changed, rest))
    }

    /// `changed` for the footprint, and `rest` for the rest.
    pub fn within(&mut self, writes: &Rc<Footprint>, changed: MemoryId, rest: MemoryId) -> MemoryId {
        self.make(Recipe::Footprint(writes.clone(), changed, rest), |_| {
            Node::Footprint(writes.clone(), changed, rest)
        })
    }

    /// The version on which a version's latest writes were made, along one of its paths.
    pub fn bottom(&self, mut memory: MemoryId) -> MemoryId {
        loop {
            memory = match *self.nodes[memory.0 as usize] {
                Node::Segment(Segment { below, .. }) | Node::Write(_, below) | Node::Merge(_, below, _) => {
                    below
                }
                _ => return memory,
            }
        }
    }

    /// `below` after a write.
    pub fn write(&mut self, t: &Terms, write: Write, below: MemoryId) -> MemoryId {
        self.make(Recipe::Write(write, below), |log| {
            let Some(len) = t.as_u64(write.len).filter(|&len| is_small(t, write.len, len.into())) else {
                return Node::Write(write, below);
            };
            let (base, start) = split_address(t, write.at.address);
            let mut run = match &*log.node(below) {
                Node::Segment(run) if (run.object, run.base) == (write.at.object, base) => run.clone(),
                _ => Segment { object: write.at.object, base, remnants: OrdMap::new(), below },
            };
            if len > 0 {
                run.insert(start, start + i128::from(len), write);
            }
            Node::Segment(run)
        })
    }

    /// The version after writes to one object, in ascending order and apart. It keeps none of the versions
    /// between them, each of which would cost kilobytes.
    pub fn write_all(&mut self, t: &Terms, writes: &[Write], below: MemoryId) -> MemoryId {
        let extent = |write: &Write| {
            let (base, start) = split_address(t, write.at.address);
            let len = t.as_u64(write.len).filter(|&len| len > 0 && is_small(t, write.len, len.into()))?;
            Some((base, start, start + i128::from(len)))
        };
        let extents: Option<Vec<_>> = writes.iter().map(extent).collect();
        let Some(extents) = extents.filter(|all| all.len() > 1 && all.iter().all(|it| it.0 == all[0].0))
        else {
            return writes.iter().fold(below, |memory, &write| self.write(t, write, memory));
        };
        self.make(Recipe::Writes(writes.into(), below), |_| {
            let remnant = |(&write, &(_, origin, end)): (&Write, &(_, i128, i128))| {
                (origin, Remnant { write, origin, end })
            };
            let remnants = writes.iter().zip(&extents).map(remnant).collect();
            Node::Segment(Segment { object: writes[0].at.object, base: extents[0].0, remnants, below })
        })
    }
}

/// An address as a base and an offset so small that no two ranges of such offsets wrap around.
pub fn split_address(t: &Terms, address: Term) -> (Option<Term>, i128) {
    let (base, offset) = t.split_offset(address);
    match offset.to_i64().map(i128::from).filter(|&offset| is_small(t, address, offset)) {
        Some(offset) => (base, offset),
        None => (Some(address), 0),
    }
}

fn is_small(t: &Terms, like: Term, amount: i128) -> bool {
    amount.unsigned_abs() < 1 << t.width(like).saturating_sub(3).min(60)
}

/// How an unknown call changes memory.
#[derive(Clone, Debug)]
pub struct Havoc {
    pub contents: MemoryId,
    /// Whether all objects that are not local change.
    pub shared: bool,
    /// If the callee cannot read what it may write: which bytes it does write. The rest stay.
    pub written: Option<Func>,
    /// Whether it can read all objects that are not local.
    pub reads_shared: bool,
    /// Further objects that change.
    pub objects: Vec<(Term, Provenance)>,
    /// The objects that it frees, beyond those that the clock accounts for.
    pub frees: Vec<(Term, Provenance)>,
    pub clock: Option<Term>,
}

//! The state of a run at one point, and how states are joined.

use std::rc::Rc;

use imbl::OrdMap;
use refines_ir::NodeId;
use refines_term::{Term, Terms};

use super::log::{Log, MemoryId};
use super::objects::clock;
use super::path::Path;
use crate::value;
use crate::value::{ObjectId, Value};

/// The width of an event's number.
const EVENT_BITS: u32 = 24;

/// Everything about a run but its SSA values.
#[derive(Clone)]
pub struct State {
    pub path: Path,
    /// Whether every call so far has returned.
    pub running: Term,
    pub last_event: Position,
    /// An external object is alive while its time of death is later than this.
    pub clock: Term,
    /// The contents of all objects that are not local.
    pub memory: MemoryId,
    pub locals: OrdMap<ObjectId, Local>,
    /// Further facts about the run so far. One that is absent is zero.
    pub ghosts: OrdMap<Ghost, Term>,
    /// What is being thrown, on the way to a landing pad.
    pub exception: Value,
}

/// The state of a local object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Local {
    pub memory: MemoryId,
    pub alive: Term,
    /// Whether the environment may know of it.
    pub escaped: Term,
}

/// A fact about the run that the program cannot see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Ghost {
    /// Whether a pointer to the holder has been stored in the local.
    Holds(ObjectId, Holder),
    /// Whether the argument at that position has escaped.
    Captured(usize),
    /// Whether the function has freed the external object with that number.
    Freed(Term),
    /// Which declaration of a `noalias` scope is in force.
    Scope(NodeId),
    /// Whether the `llvm.invariant.start` with that index is in force.
    Invariant(usize),
}

/// Which event was the last, by the number that the machine gave it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub number: Term,
    /// The values that the number may have, in order.
    possible: Rc<[usize]>,
}

impl Position {
    /// Just after the event with that number; 0 is the entry.
    pub fn after(t: &Terms, event: usize) -> Self {
        Self { number: t.int(EVENT_BITS, event as u64), possible: Rc::new([event]) }
    }

    pub fn possible(&self) -> &[usize] {
        &self.possible
    }

    fn ite(t: &Terms, condition: Term, a: Self, b: Self) -> Self {
        if a == b {
            return a;
        }
        let mut possible = [a.possible(), b.possible()].concat();
        possible.sort_unstable();
        possible.dedup();
        Self { number: t.ite(condition, a.number, b.number), possible: possible.into() }
    }
}

/// A state on its way to a block, with the values that the block needs.
#[derive(Clone)]
pub struct Edge {
    pub state: State,
    pub values: Vec<Value>,
}

impl State {
    /// The state at the entry.
    pub fn new(t: &Terms) -> Self {
        Self {
            path: Path::default(),
            running: Term::TRUE,
            last_event: Position::after(t, 0),
            clock: clock(t, 0),
            memory: Log::INITIAL,
            locals: OrdMap::new(),
            ghosts: OrdMap::new(),
            exception: Value::new(),
        }
    }

    /// Whether execution is in this state.
    pub fn active(&self, t: &Terms) -> Term {
        t.and(self.path.condition(), self.running)
    }

    /// The same state, only when `condition` holds.
    pub fn and(&self, t: &Terms, condition: Term) -> Self {
        Self { path: self.path.and(t, condition), ..self.clone() }
    }

    /// The version of memory that holds a region, if the state has it.
    pub fn memory_of(&self, region: Region) -> Option<MemoryId> {
        match region {
            Region::Shared => Some(self.memory),
            Region::Local(id) => self.locals.get(&id).map(|local| local.memory),
        }
    }

    /// Replaces the version of memory that holds a region.
    pub fn set_memory(&mut self, region: Region, memory: MemoryId) {
        match region {
            Region::Shared => self.memory = memory,
            Region::Local(id) => self.locals[&id].memory = memory,
        }
    }

    /// A Boolean ghost.
    pub fn ghost(&self, ghost: Ghost) -> Term {
        self.ghosts.get(&ghost).copied().unwrap_or(Term::FALSE)
    }

    /// Whether the function has freed the external object with that number.
    pub fn has_freed(&self, t: &Terms, object: Term) -> Term {
        t.any(self.ghosts.iter().filter_map(|(ghost, &when)| match ghost {
            Ghost::Freed(freed) => Some(t.and(when, t.eq(*freed, object))),
            _ => None,
        }))
    }

    /// Makes a Boolean ghost true when `condition` holds.
    pub fn raise(&mut self, t: &Terms, ghost: Ghost, condition: Term) {
        if condition != Term::FALSE {
            self.ghosts.insert(ghost, t.or(self.ghost(ghost), condition));
        }
    }

    /// `a` when `condition` holds, otherwise `b`, on the path of `a`.
    fn ite(t: &Terms, log: &mut Log, condition: Term, mut a: Self, b: Self) -> Self {
        a.running = t.ite(condition, a.running, b.running);
        a.last_event = Position::ite(t, condition, a.last_event, b.last_event);
        a.clock = t.ite(condition, a.clock, b.clock);
        a.memory = log.merge(condition, a.memory, b.memory);
        for id in changed_keys(&a.locals, &b.locals) {
            let (in_a, in_b) = (a.locals.get(&id).copied(), b.locals.get(&id).copied());
            let absent = Local {
                alive: Term::FALSE,
                escaped: Term::FALSE,
                ..in_a.or(in_b).expect("one of them has it")
            };
            let (x, y) = (in_a.unwrap_or(absent), in_b.unwrap_or(absent));
            let (alive, escaped) =
                (t.ite(condition, x.alive, y.alive), t.ite(condition, x.escaped, y.escaped));
            a.locals.insert(id, Local { memory: log.merge(condition, x.memory, y.memory), alive, escaped });
        }
        for ghost in changed_keys(&a.ghosts, &b.ghosts) {
            let (in_a, in_b) = (a.ghosts.get(&ghost).copied(), b.ghosts.get(&ghost).copied());
            let zero = t.zero(t.width(in_a.or(in_b).expect("one of them has it")));
            a.ghosts.insert(ghost, t.ite(condition, in_a.unwrap_or(zero), in_b.unwrap_or(zero)));
        }
        a.exception = value::ite(t, condition, &a.exception, &b.exception);
        a
    }
}

/// The keys that only one map has, or that have another value in each.
pub fn changed_keys<K: Ord + Copy, V: PartialEq>(a: &OrdMap<K, V>, b: &OrdMap<K, V>) -> Vec<K> {
    if a.ptr_eq(b) {
        return Vec::new();
    }
    let in_a = a.iter().filter(|&(key, value)| b.get(key) != Some(value)).map(|(&key, _)| key);
    in_a.chain(b.keys().copied().filter(|key| !a.contains_key(key))).collect()
}

/// Something that can escape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Holder {
    Local(ObjectId),
    /// Whatever is based on the argument at that position.
    Argument(usize),
}

/// A part of memory that has versions of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Region {
    /// Every object that is not local.
    Shared,
    Local(ObjectId),
}

impl Edge {
    /// The one edge that stands for several, if execution may take any.
    pub fn join(t: &Terms, log: &mut Log, mut edges: Vec<Self>) -> Option<Self> {
        edges.retain(|edge| edge.state.active(t) != Term::FALSE);
        if edges.len() <= 1 {
            return edges.pop();
        }
        let mut choose = |condition, a: Self, b: Self| Self {
            values: a.values.iter().zip(&b.values).map(|(a, b)| value::ite(t, condition, a, b)).collect(),
            state: State::ite(t, log, condition, a.state, b.state),
        };
        let edges = edges.into_iter().map(|edge| (edge.state.path.clone(), edge)).collect();
        let (path, mut edge) = Path::join(t, edges, &mut choose);
        edge.state.path = path;
        Some(edge)
    }
}

//! What each side does that bears on Objective-C reference counts, and the counts that follow from it.

use refines_ir::Span;
use refines_semantics::model::{Definition, Position};
use refines_semantics::value::{Lane, Value};
use refines_term::{Term, Terms};

use crate::config::Config;
use crate::objc::{ATTACHED_CALL, Change, Role};
use crate::plan::Link;
use crate::side::Side;

/// The traces of a pair that calls the runtime.
#[derive(Default)]
pub struct Traces {
    pub source: Vec<TraceEntry>,
    pub target: Vec<TraceEntry>,
    /// The objects that stand for whichever one a pointer names at the head of a cut loop.
    pub loop_objects: Vec<Term>,
    /// The pointers that were loaded from constants.
    pub constants: Vec<Lane>,
}

/// An action, and where it happens.
pub struct TraceEntry {
    pub action: Action,
    pub active: Term,
    /// Whether the branches lead here, even if some call does not return.
    pub on_path: Term,
    pub last_event: Position,
    pub span: Span,
    pub step: Option<usize>,
}

/// Something that bears on reference counts.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Count(Change, Lane),
    /// An access through the pointer, or passing it to a callee or to the caller.
    Use(Lane),
    /// A use that binds the target even if only the source has it.
    Keep(Lane),
    Compare(Lane),
    /// Other code can get the pointer, and may take a reference with it.
    Lend(Lane),
    /// The event with that number, and the objects whose count it may change.
    Event(usize, Reached),
    /// The start of the pool with that token.
    Push(Term),
    Pop(Term),
    /// The head of a cut loop, with the number of its event if it has a partner.
    LoopHead(Option<usize>),
    /// The end of the step that starts at the head with that index.
    LoopEnd(usize, Link),
    /// A `ret`, with the pointers that it returns, or a `resume`.
    Leave(Value),
    /// When that holds, a call has unwound although ARC was told not to care.
    Abandon(Term),
}

/// The objects that an event may retain or release.
#[derive(Clone, Debug, PartialEq)]
pub enum Reached {
    /// The event is a fence or an access, and runs no code.
    Nothing,
    All,
    Only(Value),
}

impl Action {
    /// The pointer whose object must be alive.
    pub fn used(&self) -> Option<Lane> {
        match *self {
            Self::Count(_, lane) | Self::Use(lane) | Self::Keep(lane) | Self::Compare(lane) => Some(lane),
            _ => None,
        }
    }

    /// Every pointer in it.
    pub fn pointers(&self) -> &[Lane] {
        match self {
            Self::Count(_, lane)
            | Self::Use(lane)
            | Self::Keep(lane)
            | Self::Compare(lane)
            | Self::Lend(lane) => std::slice::from_ref(lane),
            Self::Event(_, Reached::Only(lanes)) | Self::Leave(lanes) => lanes,
            _ => &[],
        }
    }
}

impl Traces {
    /// Empty traces, if either side may call the runtime.
    pub fn new(source: Definition<'_>, target: Definition<'_>, config: &Config) -> Option<Self> {
        let calls_runtime = |Definition { module, function }: Definition<'_>| {
            let instructions = function.body.iter().flat_map(|body| body.instructions());
            instructions.filter_map(|instruction| instruction.op.as_call()).any(|call| {
                Role::of_call(module, call).is_some()
                    || call.bundles.iter().any(|bundle| bundle.tag == ATTACHED_CALL)
            }) || config.use_bodies && module.declarations().any(|function| Role::of(function).is_some())
        };
        (calls_runtime(source) || calls_runtime(target)).then(Self::default)
    }

    pub fn of(&self, side: Side) -> &[TraceEntry] {
        match side {
            Side::Source => &self.source,
            Side::Target => &self.target,
        }
    }

    /// The entries of both sides.
    pub fn entries(&self) -> impl Iterator<Item = &TraceEntry> {
        self.source.iter().chain(&self.target)
    }

    /// Whether either side changes a count.
    pub fn has_counts(&self) -> bool {
        self.entries().any(|entry| matches!(entry.action, Action::Count(..)))
    }

    /// Whether both sides do the very same.
    pub fn are_alike(&self) -> bool {
        let is_alike = |(a, b): (&TraceEntry, &TraceEntry)| {
            let same_end =
                matches!((&a.action, &b.action), (Action::LoopEnd(a, _), Action::LoopEnd(b, _)) if a == b);
            a.active == b.active && (same_end || a.action == b.action)
        };
        self.source.len() == self.target.len() && self.source.iter().zip(&self.target).all(is_alike)
    }

    /// Whether ARC's guarantees cover the source's run: no call unwinds that is marked not to.
    pub fn is_covered(&self, t: &Terms) -> Term {
        t.all(self.source.iter().filter_map(|entry| match entry.action {
            Action::Abandon(when) => Some(t.not(when)),
            _ => None,
        }))
    }
}

/// An object that either side retains or releases.
#[derive(Clone, Debug)]
pub struct CountedObject {
    /// What the provenance of a pointer to it holds.
    pub number: Term,
    /// Whether the target is wrong about this object.
    pub is_at_fault: Term,
    pub source: Vec<CountAt>,
    pub target: Vec<CountAt>,
}

/// How many references an object has around one step. The numbers are signed.
#[derive(Clone, Copy, Debug)]
pub struct CountAt {
    pub step: usize,
    /// Whether the step is executed with a pointer to the object.
    pub mentions: Term,
    pub before: Term,
    pub after: Term,
}

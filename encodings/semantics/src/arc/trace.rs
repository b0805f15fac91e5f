//! What each side does that bears on reference counts, in the order of execution.

use refines_ir::{Instruction, Location, ModRef, Op, Span};
use refines_term::{Term, Terms};

use super::runtime::{Change, Role};
use crate::call::Event;
use crate::config::{Config, Definition, Side};
use crate::control::{Link, Position};
use crate::encoder::Encoder;
use crate::memory::ObjectKind;
use crate::value::{Lane, Value};

/// The traces of a pair that calls the runtime.
#[derive(Default)]
pub(crate) struct Traces {
    pub(super) source: Vec<Entry>,
    pub(super) target: Vec<Entry>,
    /// The objects that stand for whichever one a pointer names at the head of a cut loop.
    pub(super) wandering: Vec<Term>,
    /// The pointers that were loaded from constants.
    pub(super) constants: Vec<Lane>,
}

/// An action, and where it happens.
pub(super) struct Entry {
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
pub(super) enum Action {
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
pub(super) enum Reached {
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
                    || call.bundles.iter().any(|bundle| bundle.tag == super::ATTACHED_CALL)
            }) || config.use_bodies && module.declarations().any(|function| Role::of(function).is_some())
        };
        (calls_runtime(source) || calls_runtime(target)).then(Self::default)
    }

    pub(super) fn of(&self, side: Side) -> &[Entry] {
        match side {
            Side::Source => &self.source,
            Side::Target => &self.target,
        }
    }

    /// The entries of both sides.
    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.source.iter().chain(&self.target)
    }

    /// Whether either side changes a count.
    pub(super) fn has_counts(&self) -> bool {
        self.entries().any(|entry| matches!(entry.action, Action::Count(..)))
    }

    /// Whether both sides do the very same.
    pub(super) fn are_alike(&self) -> bool {
        let is_alike = |(a, b): (&Entry, &Entry)| {
            let same_end =
                matches!((&a.action, &b.action), (Action::LoopEnd(a, _), Action::LoopEnd(b, _)) if a == b);
            a.active == b.active && (same_end || a.action == b.action)
        };
        self.source.len() == self.target.len() && self.source.iter().zip(&self.target).all(is_alike)
    }

    /// Whether the source's run is one that ARC cares about.
    pub(super) fn matters(&self, t: &Terms) -> Term {
        t.all(self.source.iter().filter_map(|entry| match entry.action {
            Action::Abandon(when) => Some(t.not(when)),
            _ => None,
        }))
    }
}

/// Whether a side leaves by `ret` or `resume`, given what counts as getting to an entry.
pub(super) fn leaves(t: &Terms, entries: &[Entry], gets_to: impl Fn(&Entry) -> Term) -> Term {
    t.any(entries.iter().filter(|entry| matches!(entry.action, Action::Leave(_))).map(gets_to))
}

impl Encoder<'_, '_> {
    /// Adds an action to this side's trace.
    pub(super) fn note(&mut self, action: Action) {
        let entry = Entry {
            action,
            active: self.active(),
            on_path: self.state.path.condition(),
            last_event: self.state.last_event.clone(),
            span: self.span,
            step: self.step,
        };
        match (&mut self.world.arc, self.side) {
            (Some(traces), Side::Source) => traces.source.push(entry),
            (Some(traces), Side::Target) => traces.target.push(entry),
            (None, _) => {}
        }
    }

    /// Notes what an instruction is about to do with the pointers among its operands.
    pub(crate) fn note_pointer_uses(&mut self, instruction: &Instruction, operands: &[Value]) {
        if self.world.arc.is_none() {
            return;
        }
        let (used, lent) = match &instruction.op {
            Op::Load { .. } => (operands, &[][..]),
            Op::Store { .. } => (&operands[1..], &operands[..1]),
            Op::CmpXchg { .. } | Op::AtomicRmw { .. } => operands.split_at(1),
            Op::Ret { .. } if self.frame.callers.is_empty() => (operands, &[][..]),
            Op::Call(call) | Op::Invoke { call, .. } => {
                let callee = call.direct_callee().and_then(|id| self.module.global(id).as_function());
                let effects = [Some(&call.attributes), callee.map(|callee| &callee.attributes)];
                let is_blind =
                    effects.into_iter().flatten().filter_map(|attributes| attributes.memory()).any(
                        |memory| memory.with(Location::Inaccessible, ModRef::NONE).anywhere().is_empty(),
                    );
                let is_event = |role| matches!(role, Role::Weak(_) | Role::CopyBlock | Role::Lock);
                if is_blind || !Role::of_call(self.module, call).is_none_or(is_event) {
                    return;
                }
                (&operands[1..=call.args.len()], &operands[1..=call.args.len()])
            }
            Op::ICmp { .. } => return self.note_compared(operands),
            _ => (&[][..], &[][..]),
        };
        pointers_in(used).for_each(|lane| self.note(Action::Use(lane)));
        pointers_in(lent).for_each(|lane| self.note(Action::Lend(lane)));
        if matches!(instruction.op, Op::Ret { .. } | Op::Resume { .. }) && self.frame.callers.is_empty() {
            self.note(Action::Leave(pointers_in(used).collect()));
        }
    }

    /// A new object may take the address of a dead one, but never that of a constant such as null.
    fn note_compared(&mut self, operands: &[Value]) {
        if pointers_in(operands).all(|lane| self.t.as_const(lane.bits).is_none()) {
            pointers_in(operands).for_each(|lane| self.note(Action::Compare(lane)));
        }
    }

    /// Notes the pointers that a load finds in a constant. Nothing can release what they name.
    pub(crate) fn note_loaded(&mut self, pointer: Lane, value: &Value) {
        let (Some(traces), Some(of)) = (&mut self.world.arc, pointer.provenance) else { return };
        if self.world.objects.is_kind(self.t, of, |kind| kind == ObjectKind::Constant) == Term::TRUE {
            traces.constants.extend(pointers_in(std::slice::from_ref(value)));
        }
    }

    /// Notes the event with that number. Only a call that may free an object changes its count.
    pub(crate) fn note_event(&mut self, number: usize, event: &Event) {
        if self.world.arc.is_some() {
            let is_call =
                self.step.is_some_and(|step| self.run.steps[step].instruction.op.as_call().is_some());
            let effects = &event.effects;
            let reached = if is_call && effects.may_free && effects.elsewhere().contains(ModRef::WRITE) {
                Reached::All
            } else {
                let freed =
                    event.pointers(ModRef::WRITE).filter(|&(position, _)| effects.uses[position].frees);
                Reached::Only(freed.map(|(_, lane)| lane).collect())
            };
            self.note(Action::Event(number, reached));
        }
    }

    /// Notes that a step of a cut loop starts, with the objects that its pointers wander to. Gives what
    /// [`Self::note_loop_end`] needs.
    pub(crate) fn note_loop_head(
        &mut self,
        has_partner: bool,
        wandering: impl Iterator<Item = Term>,
    ) -> usize {
        let Some(traces) = &mut self.world.arc else { return 0 };
        traces.wandering.extend(wandering);
        let index = traces.of(self.side).len();
        self.note(Action::LoopHead(has_partner.then(|| self.state.last_event.possible()[0])));
        index
    }

    /// Notes that the step from `head` ends. The counts must keep `link`.
    pub(crate) fn note_loop_end(&mut self, head: usize, link: Link) {
        if self.world.arc.is_some() {
            self.note(Action::LoopEnd(head, link));
        }
    }

    /// Whether a count has changed since the trace of this side had that length.
    pub(crate) fn counts_since(&self, length: usize) -> bool {
        let entries = self.world.arc.iter().flat_map(|traces| &traces.of(self.side)[length..]);
        entries.into_iter().any(|entry| matches!(entry.action, Action::Count(..)))
    }

    /// How many entries the trace of this side has.
    pub(crate) fn trace_length(&self) -> usize {
        self.world.arc.as_ref().map_or(0, |traces| traces.of(self.side).len())
    }
}

fn pointers_in(values: &[Value]) -> impl Iterator<Item = Lane> {
    values.iter().flatten().copied().filter(|lane| lane.provenance.is_some())
}

//! Records what each side does that bears on reference counts, in the order of execution.

use refines_ir::{Instruction, Location, ModRef, Op};
use refines_semantics::machine::Context;
use refines_semantics::model::{Event, ObjectKind};
use refines_semantics::value::{Lane, Value};
use refines_term::{Term, Terms};

use crate::machine::PairMachine;
use crate::objc::Role;
use crate::plan::Link;
use crate::side::Side;
use crate::state::{Action, Reached, TraceEntry};

/// Whether a side leaves by `ret` or `resume`, given what counts as getting to an entry.
pub fn leaves(t: &Terms, entries: &[TraceEntry], gets_to: impl Fn(&TraceEntry) -> Term) -> Term {
    t.any(entries.iter().filter(|entry| matches!(entry.action, Action::Leave(_))).map(gets_to))
}

/// Adds an action to this side's trace.
pub fn note_in_trace(m: &mut PairMachine<'_, '_>, action: Action) {
    let entry = TraceEntry {
        action,
        active: m.active(),
        on_path: m.execution.state.path.condition(),
        last_event: m.execution.state.last_event.clone(),
        span: m.execution.span,
        step: m.execution.step,
    };
    match (&mut m.pair.arc, m.side) {
        (Some(traces), Side::Source) => traces.source.push(entry),
        (Some(traces), Side::Target) => traces.target.push(entry),
        (None, _) => {}
    }
}

/// Notes what an instruction is about to do with the pointers among its operands.
pub fn note_pointer_uses(m: &mut PairMachine<'_, '_>, instruction: &Instruction, operands: &[Value]) {
    if m.pair.arc.is_none() {
        return;
    }
    let (used, lent) = match &instruction.op {
        Op::Load { .. } => (operands, &[][..]),
        Op::Store { .. } => (&operands[1..], &operands[..1]),
        Op::CmpXchg { .. } | Op::AtomicRmw { .. } => operands.split_at(1),
        Op::Ret { .. } if m.execution.frame.callers.is_empty() => (operands, &[][..]),
        Op::Call(call) | Op::Invoke { call, .. } => {
            let callee = call.direct_callee().and_then(|id| m.module().global(id).as_function());
            let effects = [Some(&call.attributes), callee.map(|callee| &callee.attributes)];
            let is_blind = effects
                .into_iter()
                .flatten()
                .filter_map(|attributes| attributes.memory())
                .any(|memory| memory.with(Location::Inaccessible, ModRef::NONE).anywhere().is_empty());
            let is_event = |role| matches!(role, Role::Weak(_) | Role::CopyBlock | Role::Lock);
            if is_blind || !Role::of_call(m.module(), call).is_none_or(is_event) {
                return;
            }
            (&operands[1..=call.args.len()], &operands[1..=call.args.len()])
        }
        Op::ICmp { .. } => return note_compared(m, operands),
        _ => (&[][..], &[][..]),
    };
    pointers_in(used).for_each(|lane| note_in_trace(m, Action::Use(lane)));
    pointers_in(lent).for_each(|lane| note_in_trace(m, Action::Lend(lane)));
    if matches!(instruction.op, Op::Ret { .. } | Op::Resume { .. }) && m.execution.frame.callers.is_empty() {
        note_in_trace(m, Action::Leave(pointers_in(used).collect()));
    }
}

/// A new object may take the address of a dead one, but never that of a constant such as null.
fn note_compared(m: &mut PairMachine<'_, '_>, operands: &[Value]) {
    if pointers_in(operands).all(|lane| m.terms().as_const(lane.bits).is_none()) {
        pointers_in(operands).for_each(|lane| note_in_trace(m, Action::Compare(lane)));
    }
}

/// Notes the pointers that a load finds in a constant. Nothing can release what they name.
pub fn note_loaded(m: &mut PairMachine<'_, '_>, pointer: Lane, value: &[Lane]) {
    let (t, objects) = (m.terms(), &m.execution.world.objects);
    let (Some(traces), Some(of)) = (&mut m.pair.arc, pointer.provenance) else { return };
    if objects.is_kind(t, of, |kind| kind == ObjectKind::Constant) == Term::TRUE {
        traces.constants.extend(value.iter().filter(|lane| lane.provenance.is_some()));
    }
}

/// Notes the event with that number. Only a call that may free an object changes its count.
pub fn note_event(m: &mut PairMachine<'_, '_>, number: usize, event: &Event) {
    if m.pair.arc.is_some() {
        let is_call = m
            .execution
            .step
            .is_some_and(|step| m.execution.run.steps[step].instruction.op.as_call().is_some());
        let effects = &event.effects;
        let reached = if !is_call {
            Reached::Nothing
        } else if effects.may_free && effects.elsewhere().contains(ModRef::WRITE) {
            Reached::All
        } else {
            let freed = event.pointers(ModRef::WRITE).filter(|&(position, _)| effects.uses[position].frees);
            Reached::Only(freed.map(|(_, lane)| lane).collect())
        };
        note_in_trace(m, Action::Event(number, reached));
    }
}

/// Notes that a step of a cut loop starts, with the unknown objects that its pointers name. Gives what
/// [`note_loop_end`] needs.
pub fn note_loop_head(
    m: &mut PairMachine<'_, '_>,
    has_partner: bool,
    loop_objects: impl Iterator<Item = Term>,
) -> usize {
    let Some(traces) = &mut m.pair.arc else { return 0 };
    traces.loop_objects.extend(loop_objects);
    let index = traces.of(m.side).len();
    note_in_trace(m, Action::LoopHead(has_partner.then(|| m.execution.state.last_event.possible()[0])));
    index
}

/// Notes that the step from `head` ends. The counts must keep `link`.
pub fn note_loop_end(m: &mut PairMachine<'_, '_>, head: usize, link: Link) {
    if m.pair.arc.is_some() {
        note_in_trace(m, Action::LoopEnd(head, link));
    }
}

/// Whether a count has changed since the trace of this side had that length.
pub fn counts_since(m: &PairMachine<'_, '_>, length: usize) -> bool {
    let entries = m.pair.arc.iter().flat_map(|traces| &traces.of(m.side)[length..]);
    entries.into_iter().any(|entry| matches!(entry.action, Action::Count(..)))
}

/// How many entries the trace of this side has.
pub fn trace_length(m: &PairMachine<'_, '_>) -> usize {
    m.pair.arc.as_ref().map_or(0, |traces| traces.of(m.side).len())
}

fn pointers_in(values: &[Value]) -> impl Iterator<Item = Lane> {
    values.iter().flatten().copied().filter(|lane| lane.provenance.is_some())
}

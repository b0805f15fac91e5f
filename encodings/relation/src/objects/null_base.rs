//! LLVM takes a pointer not to be null once memory is accessed at an offset from it. That holds if a pointer that
//! equals null may be replaced by null, which reaches no object.

use refines_ir::{Flags, Instruction, Op};
use refines_semantics::machine::Context;
use refines_semantics::memory;

use crate::machine::PairMachine;
use crate::side::Side;
use crate::state::base_argument;

/// Notes when the source's instruction accesses memory at an offset from null.
pub fn note_null_base(m: &mut PairMachine<'_, '_>, instruction: &Instruction) {
    let (Op::Load { pointer, access } | Op::Store { pointer, access, .. }) = &instruction.op else { return };
    let space = m.type_of(pointer).address_space().unwrap_or(0);
    if m.side == Side::Target
        || !m.config.takes_liberties
        || access.volatile
        || memory::null_is_valid(m, space)
    {
        return;
    }
    let (t, body) = (m.terms(), m.frame().body);
    let (mut base, mut may_stray) = (pointer, false);
    while let Some(Instruction { op: Op::GetElementPtr { base: earlier, .. }, flags, .. }) =
        base.as_local().and_then(|value| body.instruction_of(value))
    {
        (base, may_stray) = (earlier, may_stray || !flags.contains(Flags::INBOUNDS));
    }
    // No pass tells callers so.
    let promises_more = |position: usize| {
        let [before, after] = [m.pair.source, m.pair.target].map(|side| side.function.params.get(position));
        before
            .zip(after)
            .is_some_and(|(a, b)| b.attributes.kinds().any(|kind| a.attributes.kinds().all(|it| it != kind)))
    };
    if base_argument(body, base).is_some_and(promises_more) {
        return;
    }
    if let Some(&lane) =
        base.as_local().filter(|_| may_stray).and_then(|value| m.frame().values[value].first())
    {
        let is_null = t.is_zero(m.plain(lane.bits));
        let when = t.and(m.active(), is_null);
        m.pair.null_bases.push(when);
    }
}

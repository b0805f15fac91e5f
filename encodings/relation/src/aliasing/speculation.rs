//! A load that only the target makes gives poison where it breaks an aliasing rule. Which loads those are is
//! known only once both sides have been executed, so the pair is then encoded again.

use refines_ir::{Instruction, Op, TypeKind};
use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, Place, PoisonRule, memory_of};
use refines_semantics::shape;
use refines_semantics::value::Value;
use refines_term::Term;

use crate::machine::PairMachine;
use crate::side::Side;

/// Lets each lane of such a load be poison, under a condition that is defined at the end.
pub fn poison_speculated_load(m: &mut PairMachine<'_, '_>, instruction: &Instruction, result: &mut Value) {
    let is_listed = m.side == Side::Target && m.pair.aliasing.speculated.contains(&instruction.span);
    let Some(step) = m.execution.step.filter(|_| is_listed && matches!(instruction.op, Op::Load { .. }))
    else {
        return;
    };
    let t = m.terms();
    let has_whole_lanes = matches!(instruction.ty.kind(), TypeKind::Vector { .. })
        && shape::lane_width(m, instruction.ty.scalar()).is_multiple_of(8);
    let flags: Vec<Term> = (0..if has_whole_lanes { result.len() } else { 1 }).map(|_| t.var(1)).collect();
    for (lane, &flag) in result.iter_mut().zip(flags.iter().cycle()) {
        let rule = PoisonRule::Operation("the load breaks noalias, TBAA or invariance");
        *lane = lane.or_poison(t, m.poison_when(flag, rule));
    }
    m.pair.aliasing.poisons.insert(step, flags);
}

/// Notes a read of the target that a `memory` attribute which it shares with the source bars, if `when` holds.
pub fn note_barred_read(m: &mut PairMachine<'_, '_>, place: Place, when: Term) {
    if m.side == Side::Target && memory_of(m.pair.source.function) == memory_of(m.pair.target.function) {
        let when = m.terms().and(m.active(), when);
        m.pair.aliasing.barred_reads.push((when, place));
    }
}

/// Such a read shows nothing if the source has it on another path. To be called on the source, at its end.
pub fn doubt_barred_reads(m: &mut PairMachine<'_, '_>) {
    let t = m.terms();
    for (when, place) in std::mem::take(&mut m.pair.aliasing.barred_reads) {
        let mut reads = m.execution.run.accesses.iter().filter(|it| !it.writes);
        if reads.any(|it| t.eq(it.place.address, place.address) == Term::TRUE) {
            m.world_mut().approximate(when, Approximation::SpeculatedUnderMemoryAttribute);
        }
    }
}

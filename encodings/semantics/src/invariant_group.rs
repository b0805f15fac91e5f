//! `!invariant.group`, and the intrinsics that put a pointer in another group.
//!
//! All marked accesses through one pointer have one value. LangRef ties that to the SSA value, which a pass may find
//! again behind a phi, a store or a call, so here the group travels with the pointer. An equal address is not enough.

use refines_ir::{Instruction, Op};
use refines_term::Term;

use crate::machine::Machine;
use crate::memory;
use crate::model::GroupAccess;
use crate::value::{self, GROUP_BITS, Lane, Value};

/// The group of every pointer that is stripped. Laundered ones have larger numbers.
pub const STRIPPED: u64 = 1;

/// `llvm.launder.invariant.group`.
pub fn launder<'m>(m: &mut impl Machine<'m>, pointer: Lane) -> Lane {
    let group = m.new_group(pointer);
    in_group(m, pointer, group)
}

/// `llvm.strip.invariant.group`.
pub fn strip<'m>(m: &impl Machine<'m>, pointer: Lane) -> Lane {
    in_group(m, pointer, m.terms().int(GROUP_BITS, STRIPPED))
}

fn in_group<'m>(m: &impl Machine<'m>, pointer: Lane, group: Term) -> Lane {
    Lane { provenance: pointer.provenance.map(|of| of.in_group(m.terms(), group)), ..pointer }
}

/// Has the UB of a marked access whose value is not that of the earlier ones through the very same pointer. A load
/// then gives their terms.
pub fn join<'m>(m: &mut impl Machine<'m>, instruction: &Instruction, operands: &[Value], result: &mut Value) {
    let (pointer, ty, mut found) = match &instruction.op {
        _ if instruction.attachment("invariant.group").is_none() => return,
        Op::Load { .. } => (operands[0][0], instruction.ty.clone(), result.clone()),
        Op::Store { value, .. } => (operands[1][0], m.type_of(value), operands[0].clone()),
        _ => return,
    };
    let (t, pointer) = (m.terms(), Lane { poison: Term::FALSE, ..m.plain_lane(pointer) });
    let earlier = m.execution().run.grouped.iter().filter(|it| it.pointer == pointer && it.ty == ty);
    for earlier in earlier.rev().cloned().collect::<Vec<_>>() {
        let lanes = earlier.value.iter().zip(&found).filter(|(then, now)| then != now);
        let changes: Vec<Term> =
            lanes.map(|(&then, &now)| memory::has_changed(m, then.into(), now.into())).collect();
        let why = "an earlier access of its invariant group had another value";
        m.undefined_when(t.and(earlier.active, t.any(changes)), why);
        let surely = t.and(m.active(), t.not(earlier.active)) == Term::FALSE;
        found = value::ite(t, t.or(t.bool(surely), earlier.active), &earlier.value, &found);
    }
    if matches!(instruction.op, Op::Load { .. }) {
        result.clone_from(&found);
    }
    let access = GroupAccess { active: m.active(), pointer, ty, value: found, step: m.execution().step };
    m.execution_mut().run.grouped.push(access);
}

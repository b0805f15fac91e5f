//! `alloca` and the lifetime markers.

use refines_ir::{Instruction, Op, Operand, Type};
use refines_term::Term;

use super::access::locate;
use super::contents::fill;
use super::escape::local_candidates;
use super::globals::pointer_to;
use super::objects::{begin_local, size_product};
use super::spaces::address::bounds_of;
use super::transfer::space_of;
use crate::machine::{Allocation, Machine, Observation};
use crate::model::{CallSite, Data, EffectKind, MemoryId, ObjectKind, Place, Region, Result};
use crate::shape;
use crate::value::{Lane, ObjectId, Reach};

/// `alloca`: a new object of undef bytes. If `llvm.lifetime.start` takes it, it is dead until then.
pub fn alloca<'m>(m: &mut impl Machine<'m>, instruction: &'m Instruction, count: Lane) -> Result<Lane> {
    let Op::Alloca { allocated, align, inalloca, .. } = &instruction.op else {
        unreachable!("the instruction is an alloca")
    };
    if *inalloca {
        return m.unsupported("inalloca");
    }
    let t = m.terms();
    let count = m.require_defined(count, "the count is poison", "the count is undef").bits;
    let each = shape::scaled(m, allocated, m.layout().alloc_size(allocated));
    let (size, is_too_large) = size_product(m, count, m.amount(each));
    // Where there is no room for it, it has no bytes. That is UB only once it is used.
    let size = t.ite(is_too_large, m.amount(0), size);
    let request = Allocation {
        instruction,
        kind: ObjectKind::Stack,
        size,
        align: *align,
        is_too_large: Term::FALSE,
        failure_is_poison: false,
        call: None,
    };
    let (id, _) = m.allocate(&request)?;
    let starts_later = instruction.result.is_some_and(|value| m.frame().flow.has_lifetime(value));
    let memory = first_contents(m, !starts_later);
    begin_local(m, id, memory, t.bool(!starts_later));
    m.frame_mut().allocas.push(id);
    Ok(pointer_to(m, instruction.ty.address_space().unwrap_or(0), id))
}

fn first_contents<'m>(m: &mut impl Machine<'m>, is_alive: bool) -> MemoryId {
    let (t, log) = (m.terms(), &mut m.world_mut().log);
    if is_alive { log.uniform(Data::Undef) } else { log.poison(t) }
}

/// `llvm.lifetime.start` and `llvm.lifetime.end`, whose last argument is the object.
pub fn lifetime_marker<'m>(m: &mut impl Machine<'m>, site: &CallSite<'m>) -> Result<()> {
    let starts = site.intrinsic() == Some("lifetime.start");
    let pointer = site.args.last().expect("the marker takes a pointer")[0];
    let provenance = pointer.provenance.expect("a pointer has a provenance");
    let (t, space) = (m.terms(), space_of(m, site, site.args.len() - 1));
    let slot = match local_candidates(m, provenance)[..] {
        _ if provenance.reach == Reach::default() => return Ok(()),
        [(id, Term::TRUE)] if m.objects().get(id).kind == ObjectKind::Stack => Some(id),
        [] | [(_, Term::TRUE)] => None,
        _ => return m.unsupported("a lifetime marker on one of several objects"),
    };
    let is_at_start = slot.map_or(Term::FALSE, |id| t.eq(pointer_to(m, space, id).bits, pointer.bits));
    match slot {
        Some(id) if is_at_start == Term::TRUE => set_lifetime(m, id, starts),
        // Up to LLVM 21, a marker on anything else fills the whole object with poison.
        _ if is_at_start == Term::FALSE && m.options().llvm_version < 22 => {
            let pointer = m.plain_lane(pointer);
            let place = locate(m, space, pointer);
            let (address, size) = bounds_of(m, space, place.provenance);
            fill(m, Place { address, ..place }, size, Lane::new(t.zero(8), Term::TRUE));
        }
        _ => return m.unsupported("a lifetime marker on something other than the start of an alloca"),
    }
    Ok(())
}

/// Starts or ends the lifetime of a stack object. It starts as undef, and reads as poison when dead.
pub fn set_lifetime<'m>(m: &mut impl Machine<'m>, id: ObjectId, starts: bool) {
    let t = m.terms();
    let memory = first_contents(m, starts);
    if let Some(local) = m.state_mut().locals.get_mut(&id) {
        (local.memory, local.alive) = (memory, t.bool(starts));
    }
    m.notice(Observation::Clobbered(Region::Local(id)));
    *m.execution_mut().scopes.lives.entry(id).or_default() += 1;
    m.trace(t.bool(!starts), EffectKind::Free(m.objects().get(id).number));
}

/// The types that are loaded and stored through a pointer, if it is an `alloca` with no other use than that and
/// lifetime markers.
pub fn slot_types<'m>(m: &impl Machine<'m>, pointer: &Operand) -> Option<Vec<Type>> {
    let (body, slot) = (m.frame().body, pointer.as_local()?);
    body.instruction_of(slot).filter(|made_by| matches!(made_by.op, Op::Alloca { .. }))?;
    let (is_slot, mut types) = (|operand: &Operand| operand.as_local() == Some(slot), Vec::new());
    for user in body.instructions().filter(|user| user.operands().into_iter().any(is_slot)) {
        match &user.op {
            Op::Load { .. } => types.push(user.ty.clone()),
            Op::Store { value, .. } if !is_slot(value) => types.push(body.type_of(value)),
            op => {
                let callee = m.module().global(op.as_call()?.direct_callee()?).as_function()?;
                callee.intrinsic_name().filter(|name| name.starts_with("lifetime."))?;
            }
        }
    }
    Some(types)
}

//! `alloca` and the lifetime markers.

use refines_ir::{Instruction, Op};
use refines_term::{Term, Terms};

use super::escape::local_candidates;
use super::globals::pointer_to;
use super::objects::{begin_local, size_product};
use crate::machine::{Allocation, Machine, Observation};
use crate::model::{CallSite, Data, EffectKind, ObjectKind, Region, Result};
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
    m.know(t.implies(m.active(), t.not(is_too_large)));
    let request = Allocation {
        instruction,
        kind: ObjectKind::Stack,
        size,
        align: *align,
        is_too_large: Term::FALSE,
        failure_is_poison: false,
    };
    let (id, _) = m.allocate(&request)?;
    let starts_later = instruction.result.is_some_and(|value| m.frame().flow.has_lifetime(value));
    let memory = m.world_mut().log.uniform(if starts_later { dead_bytes(t) } else { Data::Undef });
    begin_local(m, id, memory, t.bool(!starts_later));
    m.frame_mut().allocas.push(id);
    Ok(pointer_to(m, instruction.ty.address_space().unwrap_or(0), id))
}

fn dead_bytes(t: &Terms) -> Data {
    Data::Fill(Lane::new(t.zero(8), Term::TRUE))
}

/// `llvm.lifetime.start` and `llvm.lifetime.end`, whose last argument is the object.
pub fn lifetime_marker<'m>(m: &mut impl Machine<'m>, site: &CallSite<'m>) -> Result<()> {
    let starts = site.intrinsic() == Some("lifetime.start");
    let pointer = site.args.last().expect("the marker takes a pointer")[0];
    let provenance = pointer.provenance.expect("a pointer has a provenance");
    match local_candidates(m, provenance)[..] {
        [(id, Term::TRUE)] if m.objects().get(id).kind == ObjectKind::Stack => set_lifetime(m, id, starts),
        _ if provenance.reach == Reach::default() => {}
        _ => return m.unsupported("a lifetime marker on something other than an alloca"),
    }
    Ok(())
}

/// Starts or ends the lifetime of a stack object. It starts as undef, and reads as poison when dead.
pub fn set_lifetime<'m>(m: &mut impl Machine<'m>, id: ObjectId, starts: bool) {
    let t = m.terms();
    let memory = m.world_mut().log.uniform(if starts { Data::Undef } else { dead_bytes(t) });
    if let Some(local) = m.state_mut().locals.get_mut(&id) {
        (local.memory, local.alive) = (memory, t.bool(starts));
    }
    m.notice(Observation::Clobbered(Region::Local(id)));
    *m.execution_mut().scopes.lives.entry(id).or_default() += 1;
    m.trace(t.bool(!starts), EffectKind::Free(m.objects().get(id).number));
}

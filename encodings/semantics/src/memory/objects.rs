//! Makes objects and ends their lives, and notes where their addresses matter.

use refines_ir::Instruction;
use refines_term::Term;

use super::escape::local_candidates;
use super::promises::check_protections;
use crate::machine::{Machine, Observation};
use crate::memory::spaces::address::{bounds_of, map_of, mapped_start};
use crate::model::{EffectKind, Ghost, Local, MemoryId, Object, ObjectKind, Placement};
use crate::value::{Class, Lane, ObjectId, Provenance, Reach};

/// Adds an object at an address of the environment's choosing, which is valid if it `exists`.
pub fn add_object<'m>(
    m: &mut impl Machine<'m>,
    class: Class,
    name: String,
    kind: ObjectKind,
    size: Term,
    align: u64,
    exists: Term,
) -> ObjectId {
    let (t, execution, span) = (m.terms(), m.execution().number, m.execution().span);
    let objects = &mut m.world_mut().objects;
    let address = objects.aligned(t, align, |width| t.var(width));
    // Even where null is valid, LLVM puts no global and no stack object there.
    let may_be_null = objects.null_is_valid && matches!(kind, ObjectKind::Heap | ObjectKind::Exclusive);
    let placed = t.or(t.is_nonzero(address), t.bool(may_be_null));
    let fact = t.implies(exists, t.and(placed, objects.fits(t, address, size)));
    let id = objects.add(t, class, |number| Object {
        name,
        kind,
        number,
        address,
        size,
        align,
        execution,
        span,
        may_merge: false,
    });
    m.know(fact);
    id
}

/// Adds an object of the local class.
pub fn add_local<'m>(
    m: &mut impl Machine<'m>,
    name: String,
    kind: ObjectKind,
    size: Term,
    align: u64,
    exists: Term,
) -> ObjectId {
    add_object(m, Class::Local, name, kind, size, align, exists)
}

/// Brings a local into the state, unknown to the environment.
pub fn begin_local<'m>(m: &mut impl Machine<'m>, id: ObjectId, memory: MemoryId, alive: Term) {
    m.state_mut().locals.insert(id, Local { memory, alive, escaped: Term::FALSE });
}

/// The name of an instruction's result, with its sigil.
pub fn result_name<'m>(m: &impl Machine<'m>, instruction: &Instruction) -> String {
    format!("%{}", instruction.result.map_or("", |value| &m.frame().body.values[value].name))
}

/// A size from two unsigned factors, and when no object is that large.
pub fn size_product<'m>(m: &impl Machine<'m>, a: Term, b: Term) -> (Term, Term) {
    let (t, width) = (m.terms(), m.objects().address_width);
    let [narrow_a, narrow_b] = [a, b].map(|factor| t.resize(factor, width));
    let cut = |wide: Term, narrow| t.ne(t.resize(narrow, t.width(wide)), wide);
    let (size, overflows) = (t.mul(narrow_a, narrow_b), t.umul_overflows(narrow_a, narrow_b));
    (size, t.any([cut(a, narrow_a), cut(b, narrow_b), overflows, t.is_negative(size)]))
}

/// Notes that an object is met here, and whether its address matters.
pub fn note_placement<'m>(m: &mut impl Machine<'m>, space: u32, of: Provenance, observes: bool) {
    m.world_mut().lazy_facts.observes_addresses |= observes;
    let when = if observes { m.active() } else { Term::TRUE };
    let map = map_of(m, space);
    if of.reach.without(Reach::WILDCARD) != Reach::default()
        && m.world_mut().lazy_facts.placed.insert((map, of.object, when))
    {
        let (base, size) = bounds_of(m, space, of);
        let base = mapped_start(m, space, of, base);
        let placement =
            Placement { execution: m.execution().number, of, map, base, size, state: m.state().clone() };
        m.world_mut().lazy_facts.placements.push(placement);
    }
}

/// Notes that the program looks at a pointer's address.
pub fn observe_address<'m>(m: &mut impl Machine<'m>, space: u32, pointer: Lane) {
    let Some(of) = m.plain_lane(pointer).provenance else { return };
    note_placement(m, space, of, true);
    m.notice(Observation::AddressUsed(of));
}

/// Ends the life of an object when `condition` holds.
pub fn mark_freed<'m>(m: &mut impl Machine<'m>, object: Provenance, condition: Term) {
    let t = m.terms();
    check_protections(m, object, condition);
    m.trace(condition, EffectKind::Free(object.object));
    for (id, is) in local_candidates(m, object) {
        let local = &mut m.state_mut().locals[&id];
        local.alive = t.and(local.alive, t.not(t.and(condition, is)));
    }
    if object.reach.has(Reach::EXTERNAL) {
        m.state_mut().raise(t, Ghost::Freed(object.object), condition);
    }
}

//! `load` and `store`, unless they are volatile or atomic with an ordering.

use refines_ir::{Access, Instruction, ModRef, Op, Ordering, Type};

use super::access::{locate, require_access};
use super::aliasing::aliasing_of;
use super::invariant::require_unchanged;
use super::representation::{load, store, store_size};
use crate::machine::{Machine, Observation};
use crate::model::{Assumption, Log, Place, Result};
use crate::value::{Lane, Value};

/// `load`.
pub fn load_instruction<'m>(
    m: &mut impl Machine<'m>,
    instruction: &'m Instruction,
    access: &Access,
    pointer: Lane,
) -> Result<Value> {
    let ty = &instruction.ty;
    let place = typed_access(m, instruction, access, ty, pointer, ModRef::READ)?;
    let is_invariant = m.world().aliasing.is_immutable(place.aliasing);
    if is_invariant || instruction.attachment("amdgpu.noclobber").is_some() {
        require_unchanged(m, place, ty)?;
    }
    let value = if is_invariant { invariant_load(m, place, ty)? } else { load(m, place, ty)? };
    m.notice(Observation::Loaded(pointer, &value));
    Ok(value)
}

/// Bytes that never change are read as they were at the entry, so that undef ones draw on one set.
fn invariant_load<'m>(m: &mut impl Machine<'m>, place: Place, ty: &Type) -> Result<Value> {
    let (now, len) = (std::mem::replace(&mut m.state_mut().memory, Log::INITIAL), store_size(m, ty));
    m.notice(Observation::InvariantLoad(place, len));
    let value = load(m, place, ty);
    m.state_mut().memory = now;
    value
}

/// `store` of a value of type `ty`.
pub fn store_instruction<'m>(
    m: &mut impl Machine<'m>,
    instruction: &'m Instruction,
    access: &Access,
    ty: &Type,
    value: &[Lane],
    pointer: Lane,
) -> Result<()> {
    let place = typed_access(m, instruction, access, ty, pointer, ModRef::WRITE)?;
    store(m, place, ty, value)
}

/// Has the UB of the instruction's access to a value of type `ty`, and gives its place.
pub fn typed_access<'m>(
    m: &mut impl Machine<'m>,
    instruction: &Instruction,
    access: &Access,
    ty: &Type,
    pointer: Lane,
    kind: ModRef,
) -> Result<Place> {
    let operand = instruction.operands()[usize::from(matches!(instruction.op, Op::Store { .. }))];
    let space = m.type_of(operand).address_space().expect("the operand is a pointer");
    let (size, aliasing) = (store_size(m, ty), aliasing_of(m, instruction)?);
    if size == 0 {
        let plain = m.plain_lane(pointer);
        return Ok(locate(m, space, plain));
    }
    // An unordered atomic access is a plain one, unless threads race.
    if access.atomic.is_some() && !is_ordered(access) {
        m.assume(Assumption::NoUnorderedRace);
    }
    Ok(require_access(m, space, pointer, m.amount(size), access.align, kind, aliasing))
}

/// Whether other threads or devices may see the access, so that it is an event.
pub fn is_ordered(access: &Access) -> bool {
    access.volatile || access.atomic.as_ref().is_some_and(|atomic| atomic.ordering != Ordering::Unordered)
}

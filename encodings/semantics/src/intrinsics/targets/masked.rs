//! x86's masked loads and stores. They do what `llvm.masked.load` and `llvm.masked.store` do without alignment.

use refines_ir::{ModRef, Type};
use refines_term::Term;

use crate::machine::Machine;
use crate::model::{CallSite, Place, Result};
use crate::value::{Lane, Value};
use crate::{memory, shape, value};

/// For each lane, whether its sign in the mask is set, and its place.
fn places<'m>(
    m: &mut impl Machine<'m>,
    site: &CallSite<'m>,
    pointer: usize,
    element: &Type,
    kind: ModRef,
) -> Result<Vec<(Term, Place)>> {
    let (t, base, stride) = (m.terms(), site.args[pointer][0], memory::store_size(m, element));
    let (len, aliasing) = (m.amount(stride), memory::aliasing_of(m, site.instruction)?);
    let mut places = Vec::new();
    for (offset, mask) in (0..).step_by(stride as usize).zip(&site.args[1]) {
        let sign = Lane::new(t.is_negative(mask.bits), mask.poison);
        let enabled = m.require_defined(sign, "the mask is poison", "the mask is undef").bits;
        let pointer = Lane { bits: t.add(base.bits, t.int(t.width(base.bits), offset)), ..base };
        places.push((
            enabled,
            m.when(enabled, |m| memory::require_access(m, 0, pointer, len, 1, kind, aliasing)),
        ));
    }
    Ok(places)
}

pub fn load<'m>(m: &mut impl Machine<'m>, site: &CallSite<'m>) -> Result<Value> {
    let (t, element) = (m.terms(), site.instruction.ty.scalar());
    let (zero, mut lanes) = (Lane::defined(t.zero(shape::lane_width(m, element))), Vec::new());
    for (enabled, place) in places(m, site, 0, element, ModRef::READ)? {
        lanes.push(value::ite(t, enabled, &memory::load(m, place, element)?, &[zero]));
    }
    m.separate(&mut lanes);
    Ok(lanes.into_iter().flatten().collect())
}

pub fn store<'m>(
    m: &mut impl Machine<'m>,
    site: &CallSite<'m>,
    pointer: usize,
    value: usize,
) -> Result<Value> {
    let element = site.call.ty.params[value].scalar();
    for ((enabled, place), &lane) in
        places(m, site, pointer, element, ModRef::WRITE)?.into_iter().zip(&site.args[value])
    {
        m.branch(enabled, |m| memory::store(m, place, element, &[lane]))?;
    }
    Ok(Value::new())
}

//! Loads, stores, gathers and scatters under a mask, and perhaps an explicit length.

use refines_ir::{ModRef, Type};
use refines_term::Term;

use super::predicated::enabled_lanes;
use crate::machine::Machine;
use crate::model::{Approximation, CallSite, Place, Result};
use crate::value::{Lane, Value};
use crate::{memory, shape, value};

/// The place of each lane of a masked access, made only where the mask allows.
fn masked_places<'m>(
    m: &mut impl Machine<'m>,
    name: &str,
    site: &CallSite<'m>,
    at: usize,
    vector: &Type,
    kind: ModRef,
) -> Result<Vec<(Term, Place)>> {
    let (t, space, pointers) = (m.terms(), memory::space_of(m, site, at), &site.args[at]);
    // Before LLVM 22 the alignment is an operand that follows the pointer.
    let has_operand = site.call.ty.params[at + 1].is_int();
    let written = site.argument_attributes(at).filter_map(|attributes| attributes.align()).max();
    let align = if has_operand { t.as_u64(site.args[at + 1][0].bits) } else { written }.unwrap_or(1).max(1);
    if !shape::lane_width(m, vector.scalar()).is_multiple_of(8) {
        return m.unsupported("a masked access to lanes that are not whole bytes");
    }
    let (stride, aliasing) =
        (memory::store_size(m, vector.scalar()), memory::aliasing_of(m, site.instruction)?);
    let is_contiguous = has_operand && site.call.ty.params[at].is_pointer();
    let misaligned = if is_contiguous { memory::is_misaligned(m, pointers[0], align) } else { Term::FALSE };
    m.approximate_when(t.or(pointers[0].poison, misaligned), Approximation::MaskedAccessAlignment);
    let packs = name.ends_with("expandload") || name.ends_with("compressstore");
    let (mut places, mut offset) = (Vec::new(), t.zero(t.width(pointers[0].bits)));
    let mut mask = site.args[at + 1 + usize::from(has_operand)].clone();
    if name.starts_with("vp.") {
        if written.is_none() {
            return m.unsupported(format!("llvm.{name} without an alignment"));
        }
        mask = enabled_lanes(m, &mask, site.args[at + 2][0]);
    }
    for (index, flag) in mask.into_iter().enumerate() {
        let enabled = m.require_defined(flag, "the mask is poison", "the mask is undef").bits;
        let (pointer, align) = match pointers[..] {
            [base] if site.call.ty.params[at].is_pointer() => {
                let known = t.as_u64(offset).unwrap_or(stride);
                (
                    Lane { bits: t.add(base.bits, offset), ..base },
                    align.min(1 << known.trailing_zeros().min(32)),
                )
            }
            _ => (pointers[index], align),
        };
        let step = t.int(t.width(offset), stride);
        offset = t.add(offset, if packs { t.ite(enabled, step, t.zero(t.width(step))) } else { step });
        let len = m.amount(stride);
        places.push((
            enabled,
            m.when(enabled, |m| memory::require_access(m, space, pointer, len, align, kind, aliasing)),
        ));
    }
    Ok(places)
}

pub fn masked_load<'m>(m: &mut impl Machine<'m>, name: &str, site: &CallSite<'m>) -> Result<Value> {
    let ty = &site.instruction.ty;
    let otherwise = match name.starts_with("vp.") {
        true => shape::poison_value(m, ty)?,
        false => site.args.last().expect("the last argument fills the other lanes").clone(),
    };
    let mut lanes = Vec::new();
    for (index, (enabled, place)) in
        masked_places(m, name, site, 0, ty, ModRef::READ)?.into_iter().enumerate()
    {
        let loaded = memory::load(m, place, ty.scalar())?;
        lanes.push(value::ite(m.terms(), enabled, &loaded, &otherwise[index..=index]));
    }
    m.separate(&mut lanes);
    crate::float::apply_fast_math(m, site.instruction.flags, ty, lanes.into_iter().flatten().collect())
}

pub fn masked_store<'m>(m: &mut impl Machine<'m>, name: &str, site: &CallSite<'m>) -> Result<()> {
    let ty = &site.call.ty.params[0];
    for (index, (enabled, place)) in
        masked_places(m, name, site, 1, ty, ModRef::WRITE)?.into_iter().enumerate()
    {
        m.branch(enabled, |m| memory::store(m, place, ty.scalar(), &site.args[0][index..=index]))?;
    }
    Ok(())
}

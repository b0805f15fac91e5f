//! Intrinsics that read, write or describe memory.

use refines_ir::{ConstantKind, Metadata, Operand};
use refines_term::Term;

use super::masked::{masked_load, masked_store};
use crate::machine::{Choice, Machine};
use crate::model::{Assumption, CallSite, Result};
use crate::value::{Lane, Provenance, Value, scalar};
use crate::{call, invariant_group, memory, shape};

/// The result of the intrinsic `name`, if it is one of these.
pub fn memory_intrinsic<'m>(
    m: &mut impl Machine<'m>,
    name: &str,
    site: &CallSite<'m>,
) -> Result<Option<Value>> {
    let (t, args) = (m.terms(), &site.args);
    let is_transfer = name.starts_with("memcpy")
        || name.starts_with("memmove")
        || matches!(name, "memset" | "memset.inline");
    if name.ends_with(".element.unordered.atomic") {
        m.assume(Assumption::NoUnorderedRace);
        let (len, element) = (memory::length_of(m, args[2][0]), args[3][0].bits);
        let rest = t.urem(len, t.resize(element, t.width(len)));
        m.undefined_when(t.is_nonzero(rest), "the length is no multiple of the element size");
    } else if is_transfer && args.get(3).is_some_and(|flag| flag[0].bits == Term::TRUE) {
        call::volatile_transfer(m, name, site)?;
    }
    match name {
        "memcpy" | "memcpy.inline" | "memcpy.element.unordered.atomic" => {
            memory::transfer(m, site, args[2][0], false)?
        }
        "memmove" | "memmove.element.unordered.atomic" => memory::transfer(m, site, args[2][0], true)?,
        "memset" | "memset.inline" | "memset.element.unordered.atomic" => {
            memory::set_bytes(m, site, args[1][0], args[2][0])?
        }
        "experimental.memset.pattern"
            if site.call.ty.params[1].int_width() == Some(8) && args[3][0].bits == Term::FALSE =>
        {
            memory::set_bytes(m, site, args[1][0], args[2][0])?;
        }
        "lifetime.start" | "lifetime.end" => memory::lifetime_marker(m, site)?,
        "invariant.start" => return memory::start_invariant(m, site).map(Some),
        "invariant.end" => memory::end_invariant(m, args[0][0].bits),
        "experimental.noalias.scope.decl" => {
            if let Operand::Metadata(Metadata::Node(list)) = site.call.args[0].value {
                memory::declare_scopes(m, list);
            }
        }
        "stacksave" => {
            let top = m.objects().stack_pointer(
                t,
                m.frame(),
                m.frame().allocas.len(),
                shape::lane_width(m, &site.instruction.ty),
            );
            return Ok(Some(scalar(Lane::pointer(top, Provenance::none(t)))));
        }
        "stackrestore" => {
            let saved = args[0][0].bits;
            let is_saved =
                |&count: &usize| m.objects().stack_pointer(t, m.frame(), count, t.width(saved)) == saved;
            let Some(kept) = (0..=m.frame().allocas.len()).find(is_saved) else {
                return m.unsupported("llvm.stackrestore of an unknown state");
            };
            for id in m.frame().allocas.iter().skip(kept).copied().collect::<Vec<_>>() {
                memory::set_lifetime(m, id, false);
            }
        }
        "ptrmask" => {
            let masked = args[0].iter().zip(&args[1]).map(|(&pointer, mask)| {
                let address = t.and(t.trunc(pointer.bits, t.width(mask.bits)), mask.bits);
                Lane {
                    bits: memory::with_address(m, pointer.bits, address),
                    ..pointer.or_poison(t, mask.poison)
                }
            });
            return Ok(Some(masked.collect()));
        }
        "threadlocal.address" => return Ok(Some(args[0].clone())),
        "launder.invariant.group" => return Ok(Some(scalar(invariant_group::launder(m, args[0][0])))),
        "strip.invariant.group" => return Ok(Some(scalar(invariant_group::strip(m, args[0][0])))),
        "objectsize" => return Ok(Some(scalar(object_size(m, site)))),
        "prefetch" => {}
        "masked.load" | "masked.gather" | "masked.expandload" | "vp.load" | "vp.gather" => {
            return masked_load(m, name, site).map(Some);
        }
        "masked.store" | "masked.scatter" | "masked.compressstore" | "vp.store" | "vp.scatter" => {
            masked_store(m, name, site)?
        }
        _ => return Ok(None),
    }
    Ok(Some(Value::new()))
}

/// `llvm.objectsize`: the bytes that are left, any looser bound on them, or that they are unknown.
fn object_size<'m>(m: &mut impl Machine<'m>, site: &CallSite<'m>) -> Lane {
    let (t, width, space) =
        (m.terms(), shape::lane_width(m, &site.instruction.ty), memory::space_of(m, site, 0));
    let wants_least = site.args[1][0].bits == Term::TRUE;
    let pointer = m.plain_lane(site.args[0][0]);
    let place = memory::locate(m, space, pointer);
    let (base, size) = memory::bounds_of(m, space, place.provenance);
    let offset = t.sub(place.address, base);
    let left = t.resize(t.ite(t.ugt(offset, size), m.amount(0), t.sub(size, offset)), width);
    let unknown = if wants_least { t.zero(width) } else { t.ones(width) };
    let is_null = site.call.args[0].value.as_constant().is_some_and(|it| *it.kind() == ConstantKind::Null);
    let left = if is_null && site.args.get(2).is_some_and(|flag| flag[0].bits == Term::TRUE) {
        unknown
    } else {
        left
    };
    let chosen = m.choose(Choice::ObjectSize, &[pointer.bits, unknown], left);
    Lane::new(if wants_least { t.umin(chosen, left) } else { t.umax(chosen, left) }, site.args[0][0].poison)
}

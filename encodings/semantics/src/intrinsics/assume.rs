//! `llvm.assume` with its bundles, and `llvm.experimental.guard`.

use refines_ir::{Bundle, Location, ModRef};
use refines_term::Term;

use crate::machine::Machine;
use crate::model::{Approximation, CallSite, Effects, Result, Use};
use crate::value::Value;
use crate::{call, memory};

/// `llvm.assume`, with its bundles.
pub fn assume_call<'m>(m: &mut impl Machine<'m>, site: &CallSite<'m>, mut bundled: &[Value]) -> Result<()> {
    let holds = m.require_defined(site.args[0][0], "it assumes poison", "it assumes undef").bits;
    m.undefined_when(m.terms().not(holds), "the assumption is false");
    for bundle in &site.call.bundles {
        let (operands, rest) = bundled.split_at(bundle.operands.len());
        bundled = rest;
        m.at(bundle.span, |m| assume_bundle(m, bundle, operands))?;
    }
    Ok(())
}

fn assume_bundle<'m>(m: &mut impl Machine<'m>, bundle: &Bundle, operands: &[Value]) -> Result<()> {
    let t = m.terms();
    if ["ignore", "cold", "funclet"].contains(&bundle.tag.as_str()) {
        return Ok(());
    }
    let lanes: Vec<_> = operands
        .iter()
        .flatten()
        .map(|&lane| {
            m.require_defined(
                lane,
                "an operand of the assumption is poison",
                "an operand of the assumption is undef",
            )
        })
        .collect();
    let space = bundle.operands.first().and_then(|operand| m.type_of(operand).address_space());
    match (bundle.tag.as_str(), space, &lanes[..]) {
        ("noundef", ..) => {}
        ("nonnull", Some(_), [pointer]) => m.undefined_when(t.is_zero(pointer.bits), "the pointer is null"),
        ("align", Some(_), [pointer, align, offset @ ..]) => {
            let width = t.width(pointer.bits);
            let address = offset
                .iter()
                .fold(pointer.bits, |address, offset| t.sub(address, t.sresize(offset.bits, width)));
            let align = t.resize(align.bits, width);
            let low = t.sub(align, t.int(width, 1));
            // No address but 0 is a multiple of something that is no power of two.
            let mask = t.ite(t.is_zero(t.and(align, low)), low, t.ones(width));
            m.undefined_when(t.is_nonzero(t.and(address, mask)), "the pointer is misaligned");
        }
        (tag @ ("dereferenceable" | "dereferenceable_or_null"), Some(space), &[pointer, len]) => {
            let (len, applies) = (
                memory::length_of(m, len),
                t.or(t.bool(tag == "dereferenceable"), t.is_nonzero(pointer.bits)),
            );
            memory::require_readable(m, space, pointer, len, applies);
        }
        ("separate_storage", Some(space), &[a, b]) => {
            let [a, b] = [a, b].map(|pointer| memory::locate(m, space, pointer).provenance);
            m.undefined_when(m.objects().share_storage(t, a, b), "the two pointers name one object");
        }
        (tag, ..) => return m.unsupported(format!("the assumption \"{tag}\"")),
    }
    Ok(())
}

/// `llvm.experimental.guard` leaves for good when its condition is false.
pub fn guard<'m>(m: &mut impl Machine<'m>, site: &CallSite<'m>, bundled: &[Value]) -> Result<()> {
    let t = m.terms();
    let holds = m.require_defined(site.args[0][0], "it guards on poison", "it guards on undef").bits;
    let mut effects = Effects::inert(vec![Use::VALUE; site.args.len()]);
    (effects.memory, effects.may_halt, effects.may_return) =
        (effects.memory.with(Location::Other, ModRef::READ), true, false);
    let mut event = call::call_event(m, site, "guard".to_owned(), effects, bundled)?;
    event.operands[0].1.clear();
    m.approximate_when(Term::TRUE, Approximation::Guard);
    m.branch(t.not(holds), |m| m.event(event, None).map(drop))
}

//! Copying and filling ranges of bytes, as `memcpy`, `memmove` and `memset` do.

use refines_ir::{Keyword, ModRef};
use refines_term::Term;

use super::access::require_access;
use super::aliasing::aliasing_of;
use super::contents::{copy, fill};
use super::record::record_fields;
use crate::machine::{Machine, Observation};
use crate::model::{CallSite, Place, Result};
use crate::value::Lane;

/// The address space of an argument that is a pointer, or a vector of them.
pub fn space_of<'m>(m: &impl Machine<'m>, site: &CallSite<'m>, position: usize) -> u32 {
    m.type_of(&site.call.args[position].value).scalar().address_space().unwrap_or(0)
}

/// Has the UB of an access of `len` bytes through an argument, which is none if `len` is 0.
pub fn access_argument<'m>(
    m: &mut impl Machine<'m>,
    site: &CallSite<'m>,
    position: usize,
    len: Term,
    kind: ModRef,
) -> Result<Place> {
    let (t, space, pointer) = (m.terms(), space_of(m, site, position), site.args[position][0]);
    let aliasing = aliasing_of(m, site.instruction)?;
    let place = m.when(t.is_nonzero(len), |m| require_access(m, space, pointer, len, 1, kind, aliasing));
    let stated =
        site.argument_attributes(position).filter_map(|attributes| attributes.align()).max().unwrap_or(1);
    m.notice(Observation::Aligned(place, stated));
    Ok(Place { align: stated, ..place })
}

/// A length, in the width of addresses. It is UB for one to be too large for that.
pub fn length_of<'m>(m: &mut impl Machine<'m>, len: Lane) -> Term {
    let t = m.terms();
    let len = m.require_defined(len, "the length is poison", "the length is undef").bits;
    let narrow = t.resize(len, m.objects().address_width);
    m.undefined_when(t.ne(t.resize(narrow, t.width(len)), len), "the length exceeds the address space");
    narrow
}

/// `memcpy` and `memmove`, from the second argument to the first.
pub fn transfer<'m>(
    m: &mut impl Machine<'m>,
    site: &CallSite<'m>,
    len: Lane,
    may_overlap: bool,
) -> Result<()> {
    let len = length_of(m, len);
    let from = access_argument(m, site, 1, len, ModRef::READ)?;
    let to = access_argument(m, site, 0, len, ModRef::WRITE)?;
    if !may_overlap {
        require_apart(m, to, from, len);
    } else if (0..2).any(|position| site.argument_has(position, Keyword::NoAlias)) {
        let t = m.terms();
        require_apart(m, to, from, len);
        let is_same =
            t.and(t.eq(to.provenance.object, from.provenance.object), t.eq(to.address, from.address));
        m.undefined_when(t.and(t.is_nonzero(len), is_same), "a noalias argument overlaps the other");
    }
    record_fields(m, site.instruction, Some(from), to, len)?;
    copy(m, to, from, len)
}

/// UB if `len` bytes at one place overlap those at another, unless the places are the same.
pub fn require_apart<'m>(m: &mut impl Machine<'m>, a: Place, b: Place, len: Term) {
    let (t, distance) = (m.terms(), m.terms().sub(a.address, b.address));
    let near = t.and(t.is_nonzero(distance), t.or(t.ult(distance, len), t.ult(t.neg(distance), len)));
    m.undefined_when(t.and(t.eq(a.provenance.object, b.provenance.object), near), "the two ranges overlap");
}

/// `memset` of the first argument.
pub fn set_bytes<'m>(m: &mut impl Machine<'m>, site: &CallSite<'m>, byte: Lane, len: Lane) -> Result<()> {
    let len = length_of(m, len);
    let place = access_argument(m, site, 0, len, ModRef::WRITE)?;
    record_fields(m, site.instruction, None, place, len)?;
    fill(m, place, len, byte);
    Ok(())
}

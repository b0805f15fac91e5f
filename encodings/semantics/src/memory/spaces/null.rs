//! The null pointer of each address space, and how its addresses relate to those of the default space.

use refines_ir::Keyword;
use refines_term::Term;

use crate::machine::Machine;
use crate::model::Mapping;
use crate::value::{Lane, Provenance};

/// Whether an object may lie at address 0 of a space.
pub fn null_is_valid<'m>(m: &impl Machine<'m>, space: u32) -> bool {
    space != 0 || m.function_attributes().has(Keyword::NullPointerIsValid)
}

/// The constant `null`, whose bits are zero in every space.
pub fn null_pointer<'m>(m: &impl Machine<'m>, space: u32) -> Lane {
    let provenance =
        if null_is_valid(m, space) { Provenance::wildcard(m.terms()) } else { Provenance::none(m.terms()) };
    Lane::pointer(m.terms().zero(m.layout().pointer_bits(space)), provenance)
}

/// Whether the bits are the target's null pointer, which need not be the constant `null`.
pub fn is_target_null<'m>(m: &impl Machine<'m>, space: u32, bits: Term) -> Term {
    let is_all_ones = mapping_of(m, space) == Mapping::Aperture || m.layout().pointer(space).null_is_all_ones;
    m.terms().is_zero(if is_all_ones { m.terms().not(bits) } else { bits })
}

/// How the addresses of a space relate to those of the default space.
pub fn mapping_of<'m>(m: &impl Machine<'m>, space: u32) -> Mapping {
    match m.world().spaces.listed(space) {
        Some(listed) => listed.mapping,
        None if space == 0 && m.layout().index_bits(0) == m.objects().address_width => Mapping::SameBits,
        None => Mapping::Separate,
    }
}

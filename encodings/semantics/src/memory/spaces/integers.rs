//! What address spaces add to `ptrtoint` and `inttoptr`.

use refines_term::Term;

use crate::machine::Machine;
use crate::model::{Approximation, SpaceUnknown};
use crate::value::Lane;

/// The integer, of the same width, that a pointer into `space` converts to.
pub fn bits_as_integer<'m>(m: &mut impl Machine<'m>, space: u32, pointer: Lane) -> Term {
    convert(m, space, SpaceUnknown::AsInteger(space), pointer.bits)
}

/// The bits of the pointer into `space` that an integer of the same width converts to.
pub fn integer_as_bits<'m>(m: &mut impl Machine<'m>, space: u32, integer: Term) -> Term {
    convert(m, space, SpaceUnknown::AsPointer(space), integer)
}

/// For a non-integral pointer the result is unknown, and any call that may free memory may
/// change it, as a moving collector would.
pub fn convert<'m>(m: &mut impl Machine<'m>, space: u32, which: SpaceUnknown<'static>, bits: Term) -> Term {
    if !m.layout().is_non_integral(space) {
        return bits;
    }
    m.approximate_when(Term::TRUE, Approximation::NonIntegralPointer);
    let (t, clock) = (m.terms(), m.state().clock);
    m.world_mut().spaces.apply(t, which, t.width(bits), &[bits, clock])
}

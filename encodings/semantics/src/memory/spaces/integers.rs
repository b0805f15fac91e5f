//! What address spaces add to `ptrtoint` and `inttoptr`.

use refines_term::Term;

use super::Unknown;
use crate::approximation::Approximation;
use crate::assumption::Assumption;
use crate::config::Side;
use crate::encoder::Encoder;
use crate::memory::{Provenance, Reach};
use crate::value::Lane;

impl Encoder<'_, '_> {
    /// The integer, of the same width, that a pointer into `space` converts to.
    pub(in crate::memory) fn bits_as_integer(&mut self, space: u32, pointer: Lane) -> Term {
        let of = pointer.provenance.filter(|of| of.reach != Reach::default());
        if self.world.spaces.are_several && self.side == Side::Source && of.is_some() {
            let spot = (self.map_of(space), self.mapped_address(space, pointer.bits));
            self.world.spaces.converted.entry(spot).or_insert(of);
        }
        self.convert(space, Unknown::AsInteger(space), pointer.bits)
    }

    /// The bits of the pointer into `space` that an integer of the same width converts to.
    pub(in crate::memory) fn integer_as_bits(&mut self, space: u32, integer: Term) -> Term {
        self.convert(space, Unknown::AsPointer(space), integer)
    }

    /// The provenance of a pointer into `space` that is made from an integer.
    ///
    /// LLVM takes a way through an integer that keeps the address for a cast. Where the target has
    /// done away with such a way, the source's pointer has the object that it started with.
    pub(in crate::memory) fn rebuilt_provenance(&mut self, space: u32, bits: Term) -> Provenance {
        if self.world.spaces.are_several {
            let spot = (self.map_of(space), self.mapped_address(space, bits));
            if self.side == Side::Target {
                self.world.spaces.converted.insert(spot, None);
            } else if let Some(&Some(original)) = self.world.spaces.converted.get(&spot) {
                self.world.assume(Assumption::RebuiltPointer);
                return original;
            }
        }
        Provenance::wildcard(self.t)
    }

    /// For a non-integral pointer the result is unknown, and any call that may free memory may
    /// change it, as a moving collector would.
    fn convert(&mut self, space: u32, which: Unknown<'static>, bits: Term) -> Term {
        if !self.layout().is_non_integral(space) {
            return bits;
        }
        self.approximate_when(Term::TRUE, Approximation::NonIntegralPointer);
        self.world.spaces.apply(self.t, which, self.t.width(bits), &[bits, self.state.clock])
    }
}

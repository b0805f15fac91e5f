//! Address spaces.

use refines_ir::{Flags, Keyword};
use refines_term::Term;

use super::Provenance;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::value::Lane;

impl Encoder<'_, '_> {
    /// Whether an object may lie at address 0 of a space.
    pub(crate) fn null_is_valid(&self, space: u32) -> bool {
        space != 0 || self.function_attributes().has(Keyword::NullPointerIsValid)
    }

    /// The constant `null`.
    pub(crate) fn null(&self, space: u32) -> Lane {
        let provenance =
            if self.null_is_valid(space) { Provenance::wildcard(self.t) } else { Provenance::none(self.t) };
        Lane::pointer(self.t.zero(self.layout().pointer_bits(space)), provenance)
    }

    /// The address that names the same byte in the width that all spaces share.
    pub(crate) fn shared_address(&mut self, space: u32, bits: Term, _of: Provenance) -> Term {
        let address = self.t.resize(bits, self.layout().index_bits(space));
        self.t.resize(address, self.world.objects.address_width)
    }

    /// The bits of a pointer into `space` to the start of a known object.
    pub(crate) fn pointer_bits(&mut self, space: u32, address: Term) -> Term {
        let (t, width) = (self.t, self.layout().pointer_bits(space));
        let bits = t.resize(address, width);
        self.world.know(t.eq(t.resize(bits, t.width(address)), address));
        bits
    }

    /// The address and size of the object that a pointer into `space` names.
    pub(crate) fn bounds(&mut self, space: u32, of: Provenance) -> (Term, Term) {
        self.world.bounds(self.t, of, space != 0 || self.world.objects.null_is_valid)
    }

    /// Refuses a space whose pointers are more than their bits.
    pub(crate) fn require_integral(&self, space: u32) -> Result<()> {
        if self.layout().is_non_integral(space) {
            return self.unsupported("a conversion between an integer and a non-integral pointer");
        }
        Ok(())
    }

    /// `addrspacecast`.
    pub(crate) fn cast_space(&mut self, _flags: Flags, _from: u32, _to: u32, _pointer: Lane) -> Result<Lane> {
        self.unsupported("addrspacecast")
    }
}

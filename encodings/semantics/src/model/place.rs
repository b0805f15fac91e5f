//! Where an access goes.

use refines_term::Term;

use super::aliasing::AliasId;
use crate::value::{Location, Provenance};

/// Where an access goes: a pointer that is defined, with its object found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub provenance: Provenance,
    /// The address in the width that all address spaces share.
    pub address: Term,
    /// The alignment without which the access is UB.
    pub align: u64,
    pub aliasing: AliasId,
}

impl Place {
    pub fn location(self) -> Location {
        Location { object: self.provenance.object, address: self.address }
    }
}

//! The bytes that some stores may write, as far as that is known before they are executed.

use refines_term::{Term, Terms};

use super::aliasing::{AliasId, Aliasing};
use super::log::split_address;
use crate::value::Location;

/// Some stores. A read that may alias none of them finds what it would before them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Footprint(pub Vec<MayWrite>);

/// One store, as far as it is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MayWrite {
    pub object: Option<Term>,
    /// The address and the length.
    pub range: Option<(Term, u64)>,
    pub aliasing: AliasId,
}

impl Footprint {
    /// Whether none of the stores can change what a read finds.
    pub fn spare(&self, t: &Terms, rules: &Aliasing, at: Location, len: u32, aliasing: AliasId) -> bool {
        let (base, start) = split_address(t, at.address);
        let is_beside = |(address, written): (Term, u64)| {
            let (other_base, other) = split_address(t, address);
            base == other_base && (start + i128::from(len) <= other || other + i128::from(written) <= start)
        };
        self.0.iter().all(|write| {
            rules.separates(write.aliasing, aliasing)
                || write.object.is_some_and(|object| t.eq(object, at.object) == Term::FALSE)
                || write.range.is_some_and(is_beside)
        })
    }
}

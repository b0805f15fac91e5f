//! Finds the accesses of the source that give the target a right to one of its own.

use refines_semantics::model::MemoryAccess;
use refines_semantics::value::Location;
use refines_term::{Term, Terms};

/// The byte of an access's object at that address.
pub fn byte_of(access: &MemoryAccess, address: Term) -> Location {
    Location { object: access.place.provenance.object, address }
}

/// When `access` is made, and none of `mirrors` is made that plainly has all its bytes.
pub fn uncontained<'a>(
    t: &Terms,
    access: &MemoryAccess,
    mirrors: impl Iterator<Item = &'a MemoryAccess>,
) -> Term {
    let whole: Vec<Term> = mirrors.filter(|ours| ours.contains(t, access)).map(|ours| ours.active).collect();
    if whole.contains(&access.active) { Term::FALSE } else { t.and(access.active, t.not(t.any(whole))) }
}

/// When `access` has the byte at `address`, and none of `mirrors` has.
pub fn unmirrored<'a>(
    t: &Terms,
    access: &MemoryAccess,
    address: Term,
    mirrors: impl Iterator<Item = &'a MemoryAccess> + Clone,
) -> Term {
    match uncontained(t, access, mirrors.clone()) {
        Term::FALSE => Term::FALSE,
        missed => {
            t.all([missed, access.covers(t, address), t.not(touched(t, byte_of(access, address), mirrors))])
        }
    }
}

/// Whether any of the accesses has that byte.
pub fn touched<'a>(t: &Terms, byte: Location, accesses: impl Iterator<Item = &'a MemoryAccess>) -> Term {
    t.any(accesses.map(|access| access.touches(t, byte)))
}

//! Matches the picks of memory that the two sides read at one address in different ways.

use refines_relation::marks::PICK;
use refines_relation::{Encoding, Location, Origin, SetId};
use refines_term::{Substitution, Term, Terms};

/// Gives each pick of memory that only the source reads the target's picks of the same bytes.
pub(super) fn match_by_address(t: &Terms, encoding: &Encoding<'_>) -> Substitution {
    let (undefs, obligations) = (encoding.undefs(), encoding.obligations());
    let mut matched = Substitution::new(PICK);
    if obligations.is_empty() || !undefs.sets().any(|set| matches!(set.origin, Origin::Memory { .. })) {
        return matched;
    }
    let lanes = || obligations.iter().flat_map(|obligation| &obligation.lanes);
    let of_source: Vec<Term> = lanes()
        .flat_map(|(source, _)| source.terms())
        .chain(encoding.source.undefined.iter().map(|undefined| undefined.when))
        .collect();
    let of_target: Vec<Term> = lanes()
        .flat_map(|(_, target)| target.terms())
        .chain(encoding.target.undefined.iter().map(|undefined| undefined.when))
        .collect();
    let [ours, theirs] = [of_source, of_target].map(|terms| t.variables(&terms, PICK));
    let [our_sets, their_sets] = [&ours, &theirs].map(|picks| {
        picks.iter().map(|&pick| undefs.owner(pick).0).collect::<std::collections::BTreeSet<SetId>>()
    });
    for &pick in &ours {
        let (id, number) = undefs.owner(pick);
        let Origin::Memory { contents, location, .. } = undefs.set(id).origin else { continue };
        let mut witness = pick;
        for other in their_sets.iter().filter(|_| !their_sets.contains(&id)) {
            let set = undefs.set(*other);
            if let Origin::Memory { contents: same, location: at, .. } = set.origin
                && same == contents
            {
                let is_near = t.as_const(t.sub(location.address, at.address)).is_some();
                if is_near || !our_sets.contains(other) {
                    witness = overlay(
                        t,
                        (location, witness),
                        (at, set.picks[(number as usize).min(set.picks.len() - 1)]),
                    );
                }
            }
        }
        matched.insert(pick, witness);
    }
    matched
}

/// The first bytes, with those of the second wherever they lie at the same place.
fn overlay(t: &Terms, (at, below): (Location, Term), (from, top): (Location, Term)) -> Term {
    let (same_object, offset) = (t.eq(at.object, from.object), t.sub(at.address, from.address));
    let (width, top_len) = (t.width(offset), t.width(top) / 8);
    if t.width(below) == t.width(top) && t.as_const(offset).is_none() {
        return t.ite(t.and(same_object, t.eq(at.address, from.address)), top, below);
    }
    let byte = |index: u32| {
        let position = t.add(offset, t.int(width, index.into()));
        let shift =
            t.mul(t.resize(t.trunc(position, top_len.ilog2() + 1), t.width(top)), t.int(t.width(top), 8));
        let is_inside = t.and(same_object, t.ult(position, t.int(width, top_len.into())));
        t.ite(is_inside, t.trunc(t.lshr(top, shift), 8), t.extract(below, index * 8, 8))
    };
    t.concat_all(&(0..t.width(below) / 8).map(byte).collect::<Vec<_>>())
}

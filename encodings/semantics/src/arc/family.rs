//! Groups pointers by what they derive from.
//!
//! ARC keeps an object alive for the pointers that derive from the one that was retained, and not
//! for others that happen to be equal. So lifetimes are followed for each root: an argument, or the
//! result of a call or a load, with all that offsets, phis and selects make of it.

use std::collections::BTreeMap;

use refines_term::{Op, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::trace::{Action, Entry, Traces};
use crate::approximation::Approximation;
use crate::config::Side;
use crate::encoder::Encoder;
use crate::encoding::{Error, Result};
use crate::memory::{ObjectKind, Provenance};
use crate::value::Lane;

/// The pointers with one root.
pub(super) struct Family {
    /// The number of the root's object.
    pub root: Term,
    /// Each pointer of the traces that may be a member, with the condition under which it is.
    members: FxHashMap<Lane, Term>,
    /// Whether a pointer with another root is a member, only because it names the same object.
    has_guest: Term,
}

/// The objects among which a term chooses, each with the condition under which it is chosen.
type Roots = BTreeMap<Term, Term>;

impl Family {
    /// Whether a pointer is a member, and not null.
    pub fn has(&self, pointer: Lane) -> Term {
        self.members.get(&pointer).copied().unwrap_or(Term::FALSE)
    }
}

impl Encoder<'_, '_> {
    /// The families whose count either side changes, leaving out objects that cannot die.
    pub(super) fn families(&mut self, traces: &Traces) -> Result<Vec<Family>> {
        let (t, mut known) = (self.t, FxHashMap::default());
        let mut roots: FxHashMap<Lane, Roots> = FxHashMap::default();
        for &lane in traces.entries().flat_map(|entry| entry.action.pointers()).chain(&traces.constants) {
            let object = lane.provenance.map(|of| self.world.undefs.plain(t, of.object));
            roots.insert(lane, object.map(|object| roots_of(t, object, &mut known)).unwrap_or_default());
        }
        let roots_in = |lanes: &mut dyn Iterator<Item = &Lane>| -> FxHashSet<Term> {
            lanes.flat_map(|lane| roots[lane].keys().copied()).collect()
        };
        let in_source = roots_in(&mut traces.source.iter().flat_map(|entry| entry.action.pointers()));
        let mut immortal = roots_in(&mut traces.constants.iter());
        immortal.extend(self.static_objects());

        let mut families: Vec<Family> = Vec::new();
        for side in [Side::Source, Side::Target] {
            for (entry, lane) in traces.of(side).iter().filter_map(counted) {
                for &root in roots[&lane].keys() {
                    if root == Provenance::wildcard(t).object {
                        let what = "counting references through a pointer made by inttoptr".to_owned();
                        return Err(Error::Unsupported { what, side, span: entry.span });
                    }
                    if !immortal.contains(&root) && families.iter().all(|family| family.root != root) {
                        families.push(Family { root, members: FxHashMap::default(), has_guest: Term::FALSE });
                    }
                }
            }
        }
        let uncounted: Vec<Term> = in_source
            .iter()
            .copied()
            .filter(|&root| families.iter().all(|family| family.root != root))
            .collect();
        // These may be another root under a new name, so they join the first one that they equal.
        let is_renamed = |root: &Term| !in_source.contains(root) || traces.wandering.contains(root);
        families.sort_by_key(|family| is_renamed(&family.root));
        for (&lane, roots) in &roots {
            let plain = self.world.undefs.plain_lane(t, lane);
            let is_object = t.and(t.not(plain.poison), t.is_nonzero(plain.bits));
            for (root, &chosen) in roots {
                let mut left = t.all([is_object, chosen, t.is_nonzero(*root)]);
                if !in_source.contains(root) {
                    left = t.and(left, t.all(uncounted.iter().map(|&other| t.ne(other, *root))));
                }
                for family in families.iter_mut().filter(|family| family.root == *root || is_renamed(root)) {
                    let is = t.eq(family.root, *root);
                    family.members.insert(lane, t.or(family.has(lane), t.and(left, is)));
                    left = t.and(left, t.not(is));
                    if family.root != *root {
                        family.has_guest = t.or(family.has_guest, is);
                    }
                }
            }
        }
        Ok(families)
    }

    /// The numbers of the objects that do not lie on the heap.
    fn static_objects(&self) -> impl Iterator<Item = Term> {
        let objects = self.world.objects.known().iter();
        objects
            .filter(|object| !matches!(object.kind, ObjectKind::Heap | ObjectKind::Exclusive))
            .map(|object| object.number)
    }

    /// A fault shows nothing if its object cannot die, or is also that of a pointer with another root.
    pub(super) fn doubt_coincidences(&mut self, families: &[Family]) {
        let t = self.t;
        let faults = families.iter().zip(&self.world.counted).map(|(family, object)| {
            let others = families.iter().filter(|other| other.root != family.root);
            t.and(
                object.is_at_fault,
                t.or(family.has_guest, t.any(others.map(|other| t.eq(other.root, family.root)))),
            )
        });
        let coincide = t.any(faults);
        let is_static = t.any(self.world.counted.iter().map(|object| {
            t.and(object.is_at_fault, t.any(self.static_objects().map(|number| t.eq(number, object.number))))
        }));
        self.world.approximate(is_static, Approximation::ArcStaticObject);
        self.world.approximate(coincide, Approximation::ArcAliasedPointers);
    }
}

fn counted(entry: &Entry) -> Option<(&Entry, Lane)> {
    match entry.action {
        Action::Count(_, lane) => Some((entry, lane)),
        _ => None,
    }
}

/// The roots of an object's number. A choice may have been moved inside a zero extension.
fn roots_of(t: &Terms, object: Term, known: &mut FxHashMap<Term, Roots>) -> Roots {
    if let Some(roots) = known.get(&object) {
        return roots.clone();
    }
    let narrow = match (t.op(object), &t.operands(object)[..]) {
        (Op::Concat, &[a, b]) => [a, b].into_iter().find(|&part| t.zext(part, t.width(object)) == object),
        _ => None,
    };
    let mut roots = Roots::new();
    if let Some((condition, a, b)) = t.as_ite(narrow.unwrap_or(object)) {
        for (arm, taken) in [(a, condition), (b, t.not(condition))] {
            for (root, chosen) in roots_of(t, t.zext(arm, t.width(object)), known) {
                let before = roots.entry(root).or_insert(Term::FALSE);
                *before = t.or(*before, t.and(taken, chosen));
            }
        }
    } else if t.as_u64(object) != Some(0) {
        roots.insert(object, Term::TRUE);
    }
    known.insert(object, roots.clone());
    roots
}

//! Groups pointers by what they derive from.
//!
//! ARC keeps an object alive for the pointers that derive from the one that was retained, and not
//! for others that happen to be equal. So lifetimes are followed for each root: an argument, or the
//! result of a call or a load, with all that offsets, phis and selects make of it.

use std::collections::BTreeMap;

use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, Error, ObjectKind};
use refines_semantics::value::{Lane, Provenance};
use refines_term::{Op, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::machine::PairMachine;
use crate::side::Side;
use crate::state::{Action, TraceEntry, Traces};

/// The pointers with one root.
pub struct Family {
    /// The number of the root's object.
    pub root: Term,
    /// Each pointer of the traces that may be a member, with the condition under which it is.
    members: FxHashMap<Lane, Term>,
    /// Whether a pointer with another root is a member, only because it names the same object.
    has_alias: Term,
}

/// The objects among which a term chooses, each with the condition under which it is chosen.
type Roots = BTreeMap<Term, Term>;

impl Family {
    /// Whether a pointer is a member, and not null.
    pub fn has(&self, pointer: Lane) -> Term {
        self.members.get(&pointer).copied().unwrap_or(Term::FALSE)
    }
}

/// The families whose count either side changes, leaving out objects that cannot die.
pub fn families_of(
    m: &mut PairMachine<'_, '_>,
    traces: &Traces,
) -> std::result::Result<Vec<Family>, (Side, Error)> {
    let (t, mut known) = (m.terms(), FxHashMap::default());
    let mut roots: FxHashMap<Lane, Roots> = FxHashMap::default();
    for &lane in traces.entries().flat_map(|entry| entry.action.pointers()).chain(&traces.constants) {
        let object = lane.provenance.map(|of| m.plain(of.object));
        roots.insert(lane, object.map(|object| roots_of(t, object, &mut known)).unwrap_or_default());
    }
    let roots_in = |lanes: &mut dyn Iterator<Item = &Lane>| -> FxHashSet<Term> {
        lanes.flat_map(|lane| roots[lane].keys().copied()).collect()
    };
    let in_source = roots_in(&mut traces.source.iter().flat_map(|entry| entry.action.pointers()));
    let mut immortal = roots_in(&mut traces.constants.iter());
    immortal.extend(static_objects(m));

    let mut families: Vec<Family> = Vec::new();
    for side in [Side::Source, Side::Target] {
        for (entry, lane) in traces.of(side).iter().filter_map(counted) {
            for &root in roots[&lane].keys() {
                if root == Provenance::wildcard(t).object {
                    let what = "counting references through a pointer made by inttoptr".to_owned();
                    return Err((side, Error::Unsupported { what, span: entry.span }));
                }
                if !immortal.contains(&root) && families.iter().all(|family| family.root != root) {
                    families.push(Family { root, members: FxHashMap::default(), has_alias: Term::FALSE });
                }
            }
        }
    }
    let uncounted: Vec<Term> =
        in_source.iter().copied().filter(|&root| families.iter().all(|family| family.root != root)).collect();
    // These may be another root under a new name, so they join the first one that they equal.
    let is_renamed = |root: &Term| !in_source.contains(root) || traces.loop_objects.contains(root);
    families.sort_by_key(|family| is_renamed(&family.root));
    for (&lane, roots) in &roots {
        let plain = m.plain_lane(lane);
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
                    family.has_alias = t.or(family.has_alias, is);
                }
            }
        }
    }
    Ok(families)
}

/// The numbers of the objects that do not lie on the heap.
fn static_objects(m: &PairMachine<'_, '_>) -> impl Iterator<Item = Term> {
    let objects = m.objects().known().iter();
    objects
        .filter(|object| !matches!(object.kind, ObjectKind::Heap | ObjectKind::Exclusive))
        .map(|object| object.number)
}

/// A fault shows nothing if its object cannot die, or is also that of a pointer with another root.
pub fn doubt_static_or_aliased(m: &mut PairMachine<'_, '_>, families: &[Family]) {
    let t = m.terms();
    let faults = families.iter().zip(&m.pair.counted).map(|(family, object)| {
        let others = families.iter().filter(|other| other.root != family.root);
        t.and(
            object.is_at_fault,
            t.or(family.has_alias, t.any(others.map(|other| t.eq(other.root, family.root)))),
        )
    });
    let coincide = t.any(faults);
    let is_static = t.any(m.pair.counted.iter().map(|object| {
        t.and(object.is_at_fault, t.any(static_objects(m).map(|number| t.eq(number, object.number))))
    }));
    m.execution.world.approximate(is_static, Approximation::ArcStaticObject);
    m.execution.world.approximate(coincide, Approximation::ArcAliasedPointers);
}

fn counted(entry: &TraceEntry) -> Option<(&TraceEntry, Lane)> {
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

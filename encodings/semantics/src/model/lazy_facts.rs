//! Facts about memory that are too many to state, and are stated only when a model breaks them:
//! live objects do not overlap, and large constant tables hold what their initialisers say.

use refines_term::{Evaluator, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::bytes::Bytes;
use super::log::{Contents, MemoryId, Node, split_address};
use super::objects::ObjectKind;
use super::read::Query;
use super::state::State;
use super::world::World;
use crate::value::{Lane, ObjectId, Provenance, Reach, SERIAL_BITS};

/// A constant with more parts than this is read as a table.
const MAX_DIRECT_PARTS: usize = 24;

/// An object as one instruction met it.
pub struct Placement {
    /// The number of the execution that met it.
    pub execution: u32,
    pub of: Provenance,
    /// The address space whose own map `base` is on.
    pub map: Option<u32>,
    pub base: Term,
    pub size: Term,
    pub state: State,
}

/// What the lazy facts are made from.
#[derive(Default)]
pub struct LazyFacts {
    pub placements: Vec<Placement>,
    pub placed: FxHashSet<(Option<u32>, Term, Term)>,
    /// Whether any execution looks at an address. If not, where objects lie cannot matter.
    pub observes_addresses: bool,
    /// The objects that need not take up all the addresses that their size asks for.
    pub elided: FxHashSet<ObjectId>,
    /// Each address that a pointer made from an integer was used at, with the object found there.
    owners: FxHashSet<(Option<u32>, Provenance, Term)>,
    /// For a large constant, the unknown memory that stands in for it.
    tables: FxHashMap<MemoryId, MemoryId>,
    lookups: Vec<(MemoryId, Query, Lane)>,
    missing: FxHashMap<ObjectId, Term>,
}

impl LazyFacts {
    /// Whether a weak global was left undefined.
    pub fn is_missing(&mut self, t: &Terms, id: ObjectId) -> Term {
        *self.missing.entry(id).or_insert_with(|| t.var(1))
    }

    pub fn note_owner(&mut self, map: Option<u32>, owner: Provenance, address: Term) {
        self.owners.insert((map, owner, address));
    }
}

impl World<'_> {
    /// Lets unknown memory stand in for a constant of so many parts, where the index is not known.
    pub fn tabulate(&mut self, t: &Terms, memory: MemoryId, parts: usize) {
        if parts > MAX_DIRECT_PARTS && !self.lazy_facts.tables.contains_key(&memory) {
            let table = self.log.unknown(Contents::new(t, false, false, Vec::new(), Reach::default()));
            self.lazy_facts.tables.insert(memory, table);
        }
    }

    /// Reads a version of memory, or the table that stands in for it.
    pub fn look_up(&mut self, t: &Terms, memory: MemoryId, query: Query) -> Bytes {
        let is_direct = || matches!(&*self.log.node(memory), Node::Segment(run) if run.base == split_address(t, query.at.address).0);
        let Some(&table) = self.lazy_facts.tables.get(&memory).filter(|_| !is_direct()) else {
            return self.read(t, memory, query);
        };
        let bytes = self.read(t, table, query);
        self.lazy_facts.lookups.push((memory, query, bytes.lane));
        bytes
    }

    /// The lazy facts that the evaluator's model breaks.
    pub fn broken_facts(&mut self, t: &Terms, evaluator: &mut Evaluator<'_>) -> Vec<Term> {
        let mut facts = Vec::new();
        for (memory, query, found) in self.lazy_facts.lookups.clone() {
            let actual = self.read(t, memory, query).lane;
            facts.push(t.not(found.differs(t, actual)));
        }
        if self.lazy_facts.observes_addresses {
            facts.extend(self.overlaps(t, evaluator));
        }
        facts.retain(|&fact| !evaluator.holds(fact));

        facts
    }

    /// That objects are apart, for those whose addresses meet in the model.
    fn overlaps(&self, t: &Terms, evaluator: &mut Evaluator<'_>) -> Vec<Term> {
        let placements = &self.lazy_facts.placements;
        let mut value = |term| evaluator.value(term).to_u128().unwrap_or(u128::MAX);
        let extents: Vec<_> = placements
            .iter()
            .map(|seen| (value(seen.of.object), value(seen.base), value(seen.size).max(1)))
            .collect();
        let mut facts = Vec::new();
        let mut reported = FxHashSet::default();
        for (index, (later, &(number, base, size))) in placements.iter().zip(&extents).enumerate() {
            for (earlier, &(other, other_base, other_size)) in placements.iter().zip(&extents).take(index) {
                let meet = earlier.map == later.map
                    && base < other_base.saturating_add(other_size)
                    && other_base < base.saturating_add(size);
                if number != other && meet && !reported.contains(&(later.of.object, earlier.of.object)) {
                    let fact = self.apart(t, earlier, later);
                    if value(fact) == 0 {
                        reported.insert((later.of.object, earlier.of.object));
                        facts.push(fact);
                    }
                }
            }
            for &(_, owner, address) in self.lazy_facts.owners.iter().filter(|(map, ..)| *map == later.map) {
                if value(address).wrapping_sub(base) < size && value(owner.object) != number {
                    let inside = t.and(
                        self.stands_alone(t, later, &later.state),
                        t.ult(t.sub(address, later.base), later.size),
                    );
                    facts.push(t.implies(
                        inside,
                        t.eq(
                            owner.object,
                            t.ite(later.of.is_local(t), t.zero(t.width(owner.object)), later.of.object),
                        ),
                    ));
                }
            }
        }
        facts
    }

    fn apart(&self, t: &Terms, earlier: &Placement, later: &Placement) -> Term {
        let may_merge = |seen: &Placement| {
            t.any(
                self.objects
                    .candidates(t, seen.of)
                    .into_iter()
                    .map(|(id, is)| t.and(is, t.bool(self.objects.get(id).may_merge))),
            )
        };
        let is_exclusive =
            |seen: &Placement| self.objects.is_kind(t, seen.of, |kind| kind == ObjectKind::Exclusive);
        let is_own = |seen: &Placement| {
            self.objects.is_kind(t, seen.of, |kind| matches!(kind, ObjectKind::Stack | ObjectKind::Heap))
        };
        let may_share = |a, b| t.and(is_exclusive(a), t.not(is_own(b)));
        // A state of another execution knows nothing of this one's locals.
        let state = if earlier.execution == later.execution { &later.state } else { &earlier.state };
        let both = t.all([
            t.ne(earlier.of.object, later.of.object),
            self.stands_alone(t, earlier, state),
            self.stands_alone(t, later, &later.state),
            t.not(t.any([
                t.and(may_merge(earlier), may_merge(later)),
                may_share(earlier, later),
                may_share(later, earlier),
            ])),
            t.or(
                t.bool(earlier.execution == later.execution),
                t.not(t.or(self.may_die(t, earlier), self.may_die(t, later))),
            ),
        ]);
        let extent = |seen: &Placement| {
            let is_code = self.objects.is_kind(t, seen.of, |kind| kind == ObjectKind::Code);
            let mut elided = self.objects.candidates(t, seen.of);
            elided.retain(|(id, _)| self.lazy_facts.elided.contains(id));
            let clipped = t.umin(seen.size, self.objects.elided_size(t));
            let size = t.ite(t.any(elided.into_iter().map(|(_, is)| is)), clipped, seen.size);
            t.ite(is_code, t.int(t.width(size), 1), size)
        };
        let outside = |a: &Placement, b: &Placement| t.uge(t.sub(a.base, b.base), extent(b));
        let is_empty = t.or(t.is_zero(extent(earlier)), t.is_zero(extent(later)));
        t.implies(both, t.or(is_empty, t.and(outside(earlier, later), outside(later, earlier))))
    }

    /// Whether the object was met, and is alive in `state`.
    fn stands_alone(&self, t: &Terms, seen: &Placement, state: &State) -> Term {
        let is_met = t.or(seen.state.active(t), self.objects.is_kind(t, seen.of, |kind| !kind.is_local()));
        t.all([is_met, t.is_nonzero(seen.of.object), self.is_alive(t, state, seen.of)])
    }

    /// Whether the object's address might be given to another.
    fn may_die(&self, t: &Terms, seen: &Placement) -> Term {
        let death = self.objects.death(t, seen.of);
        t.or(seen.of.is_local(t), t.ne(death, t.ones(t.width(death))))
    }

    /// Conditions that give each object a small size and an address that shows its number.
    pub fn tidy_memory(&self, t: &Terms) -> Vec<Term> {
        let width = self.objects.address_width;
        let low = width / 2;
        let tidy = |seen: &Placement| {
            // The class goes below the serial number, so that small numbers give small addresses.
            let number =
                t.concat(t.trunc(seen.of.object, SERIAL_BITS), t.extract(seen.of.object, SERIAL_BITS, 2));
            let home = t.eq(t.extract(seen.base, low, width - low), t.resize(number, width - low));
            let small = |term| t.is_zero(t.extract(term, low - 1, 1));
            t.all([home, small(seen.base), t.is_zero(t.extract(seen.size, low - 1, width - low + 1))])
        };
        if self.lazy_facts.observes_addresses && width >= 16 {
            self.lazy_facts.placements.iter().map(tidy).collect()
        } else {
            Vec::new()
        }
    }
}

//! Facts about memory that are too many to state, and are stated only when a model breaks them:
//! live objects do not overlap, and large constant tables hold what their initialisers say.

use refines_term::{Evaluator, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::bytes::Bytes;
use super::log::{Node, split_address};
use super::provenance::SERIAL_BITS;
use super::read::Query;
use super::{Contents, MemoryId, ObjectId, ObjectKind, Provenance, Reach};
use crate::approximation::Approximation;
use crate::config::Side;
use crate::control::State;
use crate::encoder::Encoder;
use crate::value::Lane;
use crate::world::World;

/// A constant with more parts than this is read as a table.
const MAX_DIRECT_PARTS: usize = 24;

/// An object as one instruction met it.
struct Sighting {
    side: Side,
    of: Provenance,
    /// The address space whose own map `base` is on.
    map: Option<u32>,
    base: Term,
    size: Term,
    state: State,
}

/// What the lazy facts are made from.
#[derive(Default)]
pub(crate) struct Realism {
    sightings: Vec<Sighting>,
    sighted: FxHashSet<(Option<u32>, Term, Term)>,
    /// Whether either side looks at an address. If not, where objects lie cannot matter.
    observes_addresses: bool,
    /// Each address that a pointer made from an integer was used at, with the object found there.
    owners: FxHashSet<(Option<u32>, Provenance, Term)>,
    /// For a large constant, the unknown memory that stands in for it.
    tables: FxHashMap<MemoryId, MemoryId>,
    lookups: Vec<(MemoryId, Query, Lane)>,
    missing: FxHashMap<ObjectId, Term>,
    /// The objects whose pointers into the default space the source has turned into integers.
    exposed: Vec<Term>,
    failures: FxHashMap<ObjectId, Term>,
    /// The source's locals that have no partner, whose addresses are the source's to choose.
    unpaired: FxHashSet<ObjectId>,
}

impl Realism {
    /// Whether a weak global was left undefined.
    pub(super) fn is_missing(&mut self, t: &Terms, id: ObjectId) -> Term {
        *self.missing.entry(id).or_insert_with(|| t.var(1))
    }

    pub(super) fn note_owner(&mut self, map: Option<u32>, owner: Provenance, address: Term) {
        self.owners.insert((map, owner, address));
    }

    pub(super) fn note_unpaired(&mut self, id: ObjectId) {
        self.unpaired.insert(id);
    }

    /// Whether a source local has no partner.
    pub fn is_unpaired(&self, id: ObjectId) -> bool {
        self.unpaired.contains(&id)
    }

    pub(super) fn note_failure(&mut self, id: ObjectId, fails: Term) {
        self.failures.insert(id, fails);
    }

    /// Whether the target's allocation of an object fails.
    pub(super) fn failure_of(&self, id: ObjectId) -> Term {
        self.failures.get(&id).copied().unwrap_or(Term::FALSE)
    }
}

impl Encoder<'_, '_> {
    /// Notes that an object is met here, and whether its address matters.
    pub(super) fn sight(&mut self, space: u32, of: Provenance, observes: bool) {
        self.world.realism.observes_addresses |= observes;
        let when = if observes { self.active() } else { Term::TRUE };
        let map = self.map_of(space);
        if of.reach.without(Reach::WILDCARD) != Reach::default()
            && self.world.realism.sighted.insert((map, of.object, when))
        {
            let (base, size) = self.bounds(space, of);
            let base = self.mapped_start(space, of, base);
            self.world.realism.sightings.push(Sighting {
                side: self.side,
                of,
                map,
                base,
                size,
                state: self.state.clone(),
            });
        }
    }

    /// Notes that a pointer becomes an integer.
    pub(super) fn note_exposed(&mut self, space: u32, pointer: Lane) {
        let of = self
            .world
            .undefs
            .plain_lane(self.t, pointer)
            .provenance
            .filter(|_| self.side == Side::Source && space == 0);
        self.world.realism.exposed.extend(of.map(|of| of.object));
    }

    /// LLVM takes a pointer that is rebuilt from an integer to stay with the object that it came from.
    pub(super) fn note_rebuilt(&mut self, space: u32, pointer: Lane, found: Provenance) {
        let (t, exposed) = (self.t, &self.world.realism.exposed);
        if let Some(of) =
            pointer.provenance.filter(|_| self.side == Side::Source && space == 0 && !exposed.is_empty())
        {
            let strays = t.and(
                of.is_wildcard(t),
                t.not(t.any(exposed.iter().map(|&object| t.eq(object, found.object)))),
            );
            self.approximate_when(strays, Approximation::RebuiltPointerStrays);
        }
    }

    /// Notes that the program looks at a pointer's address.
    pub(crate) fn observe(&mut self, space: u32, pointer: Lane) {
        let Some(of) = self.world.undefs.plain_lane(self.t, pointer).provenance else { return };
        self.sight(space, of, true);
        self.note_observed_argument(of);
        if self.world.objects.pairing.is_guess {
            let is_own = |kind| matches!(kind, ObjectKind::Stack | ObjectKind::Heap);
            let is_own = self.world.objects.is_kind(self.t, of, is_own);
            self.approximate_when(is_own, Approximation::LocalPairing);
        }
    }

    /// The source places a local that has no partner away from the pointers that it is compared with.
    pub(super) fn keep_apart(&mut self, space: u32, a: Lane, b: Lane) {
        let t = self.t;
        let [a, b] = [a, b].map(|lane| self.world.undefs.plain_lane(t, lane));
        for (own, other) in [(a, b), (b, a)] {
            let (Some(of_own), Some(of_other)) = (own.provenance, other.provenance) else { continue };
            for (id, is) in self.local_candidates(of_own) {
                let object = self.world.objects.get(id);
                // Only an exposed address can have gone into the other pointer's.
                if self.side == Side::Source
                    && self.state.locals[&id].escaped == Term::FALSE
                    && object.kind != ObjectKind::Exclusive
                {
                    let unrelated = t.all([self.active(), is, t.ne(of_other.object, object.number)]);
                    if !self.world.realism.is_unpaired(id) {
                        self.world.approximate(
                            t.and(unrelated, t.eq(own.bits, other.bits)),
                            Approximation::LocalPlacement,
                        );
                        continue;
                    }
                    let (of, size) = (self.world.objects.provenance(t, id), object.size);
                    let start = self.mapped_start(space, of, object.address);
                    let distance = t.sub(self.mapped_address(space, other.bits), start);
                    self.world.know(t.implies(unrelated, t.ugt(distance, size)));
                }
            }
        }
    }
}

impl World<'_> {
    /// Lets unknown memory stand in for a constant of so many parts, where the index is not known.
    pub(super) fn tabulate(&mut self, t: &Terms, memory: MemoryId, parts: usize) {
        if parts > MAX_DIRECT_PARTS && !self.realism.tables.contains_key(&memory) {
            let table = self.log.unknown(Contents::new(t, false, false, Vec::new(), Reach::default()));
            self.realism.tables.insert(memory, table);
        }
    }

    /// Reads a version of memory, or the table that stands in for it.
    pub(super) fn look_up(&mut self, t: &Terms, memory: MemoryId, query: Query) -> Bytes {
        let is_direct = || matches!(&*self.log.node(memory), Node::Run(run) if run.base == split_address(t, query.at.address).0);
        let Some(&table) = self.realism.tables.get(&memory).filter(|_| !is_direct()) else {
            return self.read(t, memory, query);
        };
        let bytes = self.read(t, table, query);
        self.realism.lookups.push((memory, query, bytes.lane));
        bytes
    }

    /// The lazy facts that the evaluator's model breaks.
    pub(crate) fn broken_facts(&mut self, t: &Terms, evaluator: &mut Evaluator<'_>) -> Vec<Term> {
        let mut facts = self.source_conflicts(t, evaluator);
        for (memory, query, found) in self.realism.lookups.clone() {
            let actual = self.read(t, memory, query).lane;
            facts.push(t.not(found.differs(t, actual)));
        }
        if self.realism.observes_addresses {
            facts.extend(self.overlaps(t, evaluator));
        }
        facts.retain(|&fact| !evaluator.holds(fact));
        facts.sort_unstable();
        facts.dedup();
        facts
    }

    /// That objects are apart, for those whose addresses meet in the model.
    fn overlaps(&self, t: &Terms, evaluator: &mut Evaluator<'_>) -> Vec<Term> {
        let sightings = &self.realism.sightings;
        let mut value = |term| evaluator.value(term).to_u128().unwrap_or(u128::MAX);
        let extents: Vec<_> = sightings
            .iter()
            .map(|seen| (value(seen.of.object), value(seen.base), value(seen.size).max(1)))
            .collect();
        let mut facts = Vec::new();
        let mut reported = FxHashSet::default();
        for (index, (later, &(number, base, size))) in sightings.iter().zip(&extents).enumerate() {
            for (earlier, &(other, other_base, other_size)) in sightings.iter().zip(&extents).take(index) {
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
            for &(_, owner, address) in self.realism.owners.iter().filter(|(map, ..)| *map == later.map) {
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

    fn apart(&self, t: &Terms, earlier: &Sighting, later: &Sighting) -> Term {
        let may_merge = |seen: &Sighting| {
            t.any(
                self.objects
                    .candidates(t, seen.of)
                    .into_iter()
                    .map(|(id, is)| t.and(is, t.bool(self.objects.get(id).may_merge))),
            )
        };
        let is_exclusive =
            |seen: &Sighting| self.objects.is_kind(t, seen.of, |kind| kind == ObjectKind::Exclusive);
        let is_own = |seen: &Sighting| {
            self.objects.is_kind(t, seen.of, |kind| matches!(kind, ObjectKind::Stack | ObjectKind::Heap))
        };
        let may_share = |a, b| t.and(is_exclusive(a), t.not(is_own(b)));
        // A later state of the other side knows nothing of this side's locals.
        let state = if earlier.side == later.side { &later.state } else { &earlier.state };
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
                t.bool(earlier.side == later.side),
                t.not(t.or(self.may_die(t, earlier), self.may_die(t, later))),
            ),
        ]);
        let extent = |seen: &Sighting| {
            let is_code = self.objects.is_kind(t, seen.of, |kind| kind == ObjectKind::Code);
            t.ite(is_code, t.int(t.width(seen.size), 1), seen.size)
        };
        let outside = |a: &Sighting, b: &Sighting| t.uge(t.sub(a.base, b.base), extent(b));
        let is_empty = t.or(t.is_zero(extent(earlier)), t.is_zero(extent(later)));
        t.implies(both, t.or(is_empty, t.and(outside(earlier, later), outside(later, earlier))))
    }

    /// Whether the object was met, and is alive in `state`.
    fn stands_alone(&self, t: &Terms, seen: &Sighting, state: &State) -> Term {
        let is_met = t.or(seen.state.active(t), self.objects.is_kind(t, seen.of, |kind| !kind.is_local()));
        t.all([is_met, t.is_nonzero(seen.of.object), self.is_alive(t, state, seen.of)])
    }

    /// Whether the object's address might be given to another.
    fn may_die(&self, t: &Terms, seen: &Sighting) -> Term {
        let death = self.objects.death(t, seen.of);
        t.or(seen.of.is_local(t), t.ne(death, t.ones(t.width(death))))
    }

    /// Conditions that give each object a small size and an address that shows its number.
    pub(crate) fn tidy_memory(&self, t: &Terms) -> Vec<Term> {
        let width = self.objects.address_width;
        let low = width / 2;
        let tidy = |seen: &Sighting| {
            // The class goes below the serial number, so that small numbers give small addresses.
            let number =
                t.concat(t.trunc(seen.of.object, SERIAL_BITS), t.extract(seen.of.object, SERIAL_BITS, 2));
            let home = t.eq(t.extract(seen.base, low, width - low), t.resize(number, width - low));
            let small = |term| t.is_zero(t.extract(term, low - 1, 1));
            t.all([home, small(seen.base), t.is_zero(t.extract(seen.size, low - 1, width - low + 1))])
        };
        if self.realism.observes_addresses && width >= 16 {
            self.realism.sightings.iter().map(tidy).collect()
        } else {
            Vec::new()
        }
    }
}

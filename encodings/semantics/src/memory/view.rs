//! Memory as the environment meets it: what it can see, and how it may change it.

use refines_term::{Func, Term};

use super::read::Query;
use super::{AliasId, Contents, Location, MemoryId, ObjectId, Provenance, Reach};
use crate::approximation::Approximation;
use crate::control::Ghost;
use crate::encoder::Encoder;
use crate::obligation::{Mismatch, Obligation};
use crate::trace::EffectKind;
use crate::value::Lane;

/// A part of memory that is compared as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Region {
    /// Every object that is not local.
    Shared,
    Local(ObjectId),
}

/// A region, read at the probe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sight {
    pub region: Region,
    /// Whether the probe is on a byte that can be seen.
    pub when: Term,
    pub byte: Lane,
    pub alive: Term,
}

/// All that can be seen of memory at one point.
pub(crate) type View = Vec<Sight>;

/// How an unknown call changes memory. The source's call has the very effect of the target's.
#[derive(Clone, Debug)]
pub(crate) struct Havoc {
    pub contents: MemoryId,
    /// Whether all objects that are not local change.
    pub shared: bool,
    /// If the callee cannot read what it may write: which bytes it does write. Each side keeps the rest.
    pub written: Option<Func>,
    /// Whether it can read all objects that are not local.
    pub reads_shared: bool,
    /// Further objects that change.
    pub objects: Vec<(Term, Provenance)>,
    /// The objects that it frees, beyond those that the clock accounts for.
    pub frees: Vec<(Term, Provenance)>,
    pub clock: Option<Term>,
}

impl Encoder<'_, '_> {
    /// The probe, within a region.
    pub(crate) fn probe(&self, region: Region) -> (Location, Provenance) {
        let (t, objects) = (self.t, &self.world.objects);
        match region {
            Region::Shared => (objects.probe, Provenance::new(t, objects.probe.object, Reach::EXTERNAL)),
            Region::Local(id) => {
                (Location { object: objects.get(id).number, ..objects.probe }, objects.provenance(t, id))
            }
        }
    }

    /// Whether the probe may be on one of those bytes. All locals are probed at one address.
    pub(super) fn is_probed(&self, place: super::Place, len: u64) -> Term {
        let (t, probe) = (self.t, self.world.objects.probe);
        let in_object = t.or(t.eq(probe.object, place.provenance.object), place.provenance.is_local(t));
        t.and(in_object, t.ult(t.sub(probe.address, place.address), self.amount(len)))
    }

    /// What a region holds at the probe, which counts when `when` holds.
    pub(crate) fn look(&mut self, region: Region, when: Term) -> Sight {
        let (t, (at, provenance)) = (self.t, self.probe(region));
        let memory = self.state.memory_of(region);
        let query = Query { at, len: 1, align: 1, wants_pointer: true, aliasing: AliasId::NONE };
        let absent = Lane { bits: t.zero(8), poison: Term::FALSE, provenance: Some(Provenance::none(t)) };
        let byte = memory.map_or(absent, |memory| self.world.read(t, memory, query).lane);
        Sight { region, when, byte, alive: self.world.is_alive(t, &self.state, provenance) }
    }

    /// What can be seen of the shared region if `shared` holds, of the locals for which `visible`
    /// gives a condition, and of the objects that `pointers` name.
    pub(crate) fn view(
        &mut self,
        shared: bool,
        pointers: &[Provenance],
        visible: impl Fn(&Self, ObjectId) -> Term,
    ) -> View {
        let t = self.t;
        let mut locals: imbl::OrdMap<ObjectId, Term> =
            self.state.locals.keys().map(|&id| (id, visible(self, id))).collect();
        let mut in_shared = t.bool(shared);
        for &pointer in pointers {
            in_shared = t.or(in_shared, t.eq(pointer.object, self.world.objects.probe.object));
            for (id, is) in self.local_candidates(pointer) {
                locals[&id] = t.or(locals[&id], is);
            }
        }
        let regions = [(Region::Shared, in_shared)]
            .into_iter()
            .chain(locals.into_iter().map(|(id, when)| (Region::Local(id), when)));
        regions
            .filter(|&(_, when)| when != Term::FALSE)
            .map(|(region, when)| self.look(region, when))
            .collect()
    }

    /// The obligations that the target's `view` refines the source's memory, when `condition` holds.
    pub(crate) fn compare_views(&mut self, view: &[Sight], condition: Term) -> Vec<Obligation> {
        let t = self.t;
        let mut obligations = Vec::new();
        for theirs in view {
            let (ours, (at, provenance)) = (self.look(theirs.region, theirs.when), self.probe(theirs.region));
            let when = t.and(condition, theirs.when);
            if let Region::Local(id) = theirs.region
                && !self.state.locals.contains_key(&id)
            {
                let claim =
                    format!("shows {}, which the source does not have", self.world.objects.get(id).name);
                let doubt = Some(Approximation::UnpairedLocal);
                obligations.push(Obligation { doubt, ..self.obligation(Mismatch::Claim(claim), when) });
                continue;
            }
            if ours.byte != theirs.byte {
                let (base, size) = self.world.bounds(t, provenance, true);
                let counts = t.all([when, ours.alive, t.ult(t.sub(at.address, base), size)]);
                let lanes = vec![(self.as_compared(ours.byte, theirs.byte), theirs.byte)];
                let excuse = self.is_rewritten(theirs.region, ours.byte);
                obligations.push(Obligation {
                    lanes,
                    excuse,
                    ..self.obligation(Mismatch::Memory(at), counts)
                });
            }
            obligations.push(
                self.obligation(
                    Mismatch::Liveness(at.object),
                    t.all([when, ours.alive, t.not(theirs.alive)]),
                ),
            );
        }
        obligations
    }

    /// The source's byte, without its provenance where the target's may lose it.
    fn as_compared(&self, ours: Lane, theirs: Lane) -> Lane {
        let t = self.t;
        let lost = |(ours, theirs): (Provenance, Provenance)| {
            Provenance::ite(t, t.is_zero(theirs.object), Provenance::none(t), ours)
        };
        if self.config.lenient_bytes {
            Lane { provenance: ours.provenance.zip(theirs.provenance).map(lost), ..ours }
        } else {
            ours
        }
    }

    /// Whether the source's byte at the probe is as the environment last left it.
    fn is_rewritten(&mut self, region: Region, byte: Lane) -> Term {
        let (t, at) = (self.t, self.probe(region).0);
        let Some(memory) = self.state.memory_of(region) else { return Term::FALSE };
        let query = Query { at, len: 1, align: 1, wants_pointer: true, aliasing: AliasId::NONE };
        let first = self.world.log.bottom(memory);
        let before = self.world.read(t, first, query).lane;
        t.not(self.world.undefs.plain_lane(t, before).differs(t, self.world.undefs.plain_lane(t, byte)))
    }

    /// New contents, in which pointers may name the locals that have escaped.
    pub(crate) fn unknown_memory(&mut self) -> MemoryId {
        let (locals, reach) = self.escaped_locals();
        let contents =
            Contents::new(self.t, self.config.undef_inputs, self.config.poison_bytes(), locals, reach);
        self.world.log.unknown(contents)
    }

    /// Lets an unknown call have its effect on memory.
    pub(crate) fn apply_havoc(&mut self, havoc: &Havoc) {
        let t = self.t;
        let mut changed_locals: imbl::OrdMap<ObjectId, Term> = imbl::OrdMap::new();
        for &(when, pointer) in &havoc.objects {
            self.trace(when, EffectKind::Clobber(Some(pointer.object)));
            for (id, is) in self.local_candidates(pointer) {
                let before = changed_locals.get(&id).copied().unwrap_or(Term::FALSE);
                changed_locals.insert(id, t.or(before, t.and(when, is)));
            }
            if !havoc.shared && self.regions_of(pointer).contains(&Region::Shared) {
                let contents = self.world.log.overwrite(havoc, self.state.memory);
                let changed = self.world.log.only(pointer.object, contents, self.state.memory);
                self.state.memory = self.world.log.merge(when, changed, self.state.memory);
                self.note_havoc(Region::Shared);
            }
        }
        if havoc.shared {
            self.trace(Term::TRUE, EffectKind::Clobber(None));
            self.state.memory = if havoc.reads_shared {
                havoc.contents
            } else {
                self.world.log.overwrite(havoc, self.state.memory)
            };
            self.note_havoc(Region::Shared);
        }
        for (id, when) in changed_locals {
            let local = self.state.locals[&id];
            if !self.promises.is_read_only(id) {
                let contents = self.world.log.overwrite(havoc, local.memory);
                self.state.locals[&id].memory =
                    self.world.log.merge(t.and(when, local.alive), contents, local.memory);
                self.note_havoc(Region::Local(id));
            }
        }
        for &(when, pointer) in &havoc.frees {
            self.mark_freed(pointer, when);
        }
        if let Some(clock) = havoc.clock {
            self.set_clock(clock);
        }
    }

    /// Advances the clock.
    pub(crate) fn set_clock(&mut self, clock: Term) {
        self.state.clock = clock;
        self.trace(Term::TRUE, EffectKind::Tick(clock));
        if self.side == crate::config::Side::Target {
            self.world.events.latest_clock =
                self.t.ite(self.state.path.condition(), clock, self.world.events.latest_clock);
        }
    }

    /// Ends the life of an object when `condition` holds.
    pub(crate) fn mark_freed(&mut self, object: Provenance, condition: Term) {
        let t = self.t;
        self.check_protections(object, condition);
        self.trace(condition, EffectKind::Free(object.object));
        for (id, is) in self.local_candidates(object) {
            let local = &mut self.state.locals[&id];
            local.alive = t.and(local.alive, t.not(t.and(condition, is)));
        }
        if object.reach.has(Reach::EXTERNAL) {
            self.state.raise(t, Ghost::Freed(object.object), condition);
        }
    }
}

//! Reading and writing bytes through a pointer, and the UB of doing so.

use refines_ir::ModRef;
use refines_term::Term;

use super::bytes::Bytes;
use super::log::{Data, Write};
use super::read::Query;
use super::{AliasId, Location, Log, MemoryId, ObjectKind, Provenance, Reach, Region};
use crate::approximation::Approximation;
use crate::config::Side;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::trace::EffectKind;
use crate::value::Lane;

/// How many choices between pointers to locals a read follows into.
const MAX_POINTER_SPLITS: u32 = 3;

/// Where an access goes: a pointer that is defined, with its object found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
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

impl Encoder<'_, '_> {
    /// A number of bytes.
    pub(crate) fn amount(&self, bytes: u64) -> Term {
        let width = self.world.objects.address_width;
        if width < 64 && bytes >> width != 0 { self.t.ones(width) } else { self.t.int(width, bytes) }
    }

    /// The place `bytes` further on.
    pub(crate) fn advance(&self, place: Place, bytes: u64) -> Place {
        let align = place.align.min(1 << bytes.trailing_zeros().min(32));
        Place { address: self.t.add(place.address, self.amount(bytes)), align, ..place }
    }

    /// Where a pointer into `space` leads. It must have no pick.
    pub(crate) fn place(&mut self, space: u32, pointer: Lane) -> Place {
        let provenance = pointer.provenance.expect("a pointer has a provenance");
        let provenance = self.resolve(space, provenance, pointer.bits);
        let address = self.shared_address(space, pointer.bits, provenance);
        Place { provenance, address, align: 1, aliasing: AliasId::NONE }
    }

    /// Has the UB of an access of `len` bytes, which must not be 0, and gives its place.
    pub(crate) fn access(
        &mut self,
        space: u32,
        pointer: Lane,
        len: Term,
        align: u64,
        kind: ModRef,
        aliasing: AliasId,
    ) -> Place {
        let t = self.t;
        let pointer = self.require_defined(pointer, "the pointer is poison", "the pointer is undef");
        let place = Place { align, aliasing, ..self.place(space, pointer) };
        let first = self.run.undefined.len();
        self.require_dereferenceable(space, place, len, kind);
        let misaligned = self.is_misaligned(pointer, align);
        self.undefined_when(misaligned, "the pointer is misaligned");
        self.note_overaligned(place, align);
        if kind.contains(ModRef::WRITE) {
            self.undefined_when(
                t.not(self.world.objects.is_writable(t, place.provenance)),
                "the object is read-only",
            );
        }
        self.blame_bytes(first, place, len);
        self.note_rebuilt(space, pointer, place.provenance);
        self.check_promises(place, kind);
        self.record_access(place, len, kind);
        place
    }

    /// Notes the bytes that the UB from index `first` on concerns.
    pub(crate) fn blame_bytes(&mut self, first: usize, place: Place, len: Term) {
        for undefined in &mut self.run.undefined[first..] {
            undefined.access = Some((place.location(), len));
        }
    }

    /// The source is UB if it may give a local an address that an access finds misaligned.
    pub(super) fn note_overaligned(&mut self, place: Place, align: u64) {
        let t = self.t;
        if self.side == Side::Source {
            let objects = &self.world.objects;
            let is_loose = |&(id, _): &(_, Term)| {
                objects.get(id).kind == ObjectKind::Stack && objects.get(id).align < align
            };
            let loose =
                t.any(objects.candidates(t, place.provenance).into_iter().filter(is_loose).map(|(_, is)| is));
            self.approximate_when(loose, Approximation::MisalignedLocal);
        }
    }

    /// UB unless the bytes lie in a live object. A local outside its lifetime may still be read.
    pub(crate) fn require_dereferenceable(&mut self, space: u32, place: Place, len: Term, kind: ModRef) {
        let t = self.t;
        let (base, size) = self.bounds(space, place.provenance);
        let offset = t.sub(place.address, base);
        let inside = t.all([t.ult(offset, size), t.not(t.is_negative(len)), t.ule(t.add(offset, len), size)]);
        self.undefined_when(t.not(inside), "the bytes lie outside the object");
        let may_be_at_null = self.world.objects.null_is_valid || self.world.spaces.has_casts;
        if may_be_at_null && !self.null_is_valid(space) {
            self.undefined_when(t.is_zero(place.address), "the pointer is null");
        }
        let mut alive = self.world.is_alive(t, &self.state, place.provenance);
        if !kind.contains(ModRef::WRITE) {
            alive = t
                .or(alive, self.world.objects.is_kind(t, place.provenance, |kind| kind == ObjectKind::Stack));
        }
        self.undefined_when(t.not(alive), "the object is dead");
        self.sight(space, place.provenance, false);
    }

    /// Whether an address is no multiple of `align`.
    pub(crate) fn is_misaligned(&mut self, pointer: Lane, align: u64) -> Term {
        let t = self.t;
        match align.trailing_zeros().min(t.width(pointer.bits)) {
            0 => Term::FALSE,
            zeros => t.is_nonzero(t.trunc(pointer.bits, zeros)),
        }
    }

    /// The versions of memory that may hold a place, each with the object that it is asked about
    /// and the condition under which it is the one. The first needs no condition.
    fn versions(&mut self, provenance: Provenance) -> Result<Vec<(Term, MemoryId, Term)>> {
        let external = provenance.reach.has(Reach::EXTERNAL);
        let mut versions =
            Vec::from_iter(external.then_some((Term::TRUE, self.state.memory, provenance.object)));
        if external {
            self.approximate_unknown_constant(provenance);
        }
        for (id, is) in self.world.objects.candidates(self.t, provenance) {
            let memory = match (self.world.objects.get(id).kind, self.state.locals.get(&id)) {
                (_, Some(local)) => local.memory,
                (ObjectKind::Global, _) => self.state.memory,
                (ObjectKind::Constant, _) => self.constant_memory(id)?,
                _ => continue,
            };
            if !external || memory != self.state.memory {
                versions.push((is, memory, self.world.objects.get(id).number));
            }
        }
        Ok(versions)
    }

    /// The `len` bytes at a place.
    pub(crate) fn read(&mut self, place: Place, len: u32, wants_pointer: bool) -> Result<Bytes> {
        self.trace(Term::TRUE, EffectKind::Read(place.location(), self.amount(len.into())));
        self.read_split(place, len, wants_pointer, MAX_POINTER_SPLITS)
    }

    fn read_split(&mut self, place: Place, len: u32, wants_pointer: bool, splits: u32) -> Result<Bytes> {
        let t = self.t;
        if let Some((condition, [a, b])) = self.split(place).filter(|_| splits > 0) {
            let a = self.read_split(a, len, wants_pointer, splits - 1)?;
            return Ok(Bytes::ite(t, condition, a, self.read_split(b, len, wants_pointer, splits - 1)?));
        }
        let query =
            Query { at: place.location(), len, align: place.align, wants_pointer, aliasing: place.aliasing };
        let mut found = None;
        for (is, memory, object) in self.versions(place.provenance)? {
            let bytes = self.world.look_up(t, memory, Query { at: Location { object, ..query.at }, ..query });
            found = Some(found.map_or(bytes, |rest| Bytes::ite(t, is, bytes, rest)));
        }
        let nothing = || Bytes::from(Lane::new(t.zero(len * 8), Term::TRUE)).for_reader(t, wants_pointer);
        let bytes = found.unwrap_or_else(nothing);
        self.doubt_after_ordered_loads(place, len);
        Ok(self.keep_invariants(query, bytes))
    }

    /// A volatile or atomic load gives what the environment chooses. In ordinary memory that is also what
    /// the bytes then hold, and LLVM relies on it, so a run that looks at them again refutes nothing.
    pub(crate) fn note_ordered_load(&mut self, place: Place, len: u64) {
        self.approximate_when(self.is_probed(place, len), Approximation::OrderedLoad);
        self.promises.ordered_loads.push((self.active(), place, len));
    }

    fn doubt_after_ordered_loads(&mut self, place: Place, len: u32) {
        let t = self.t;
        let overlaps = |&(active, loaded, size): &(Term, Place, u64)| {
            let same_object = t.eq(place.provenance.object, loaded.provenance.object);
            if same_object == Term::FALSE {
                return Term::FALSE;
            }
            let starts_in = |a: Place, b: Place, len| t.ult(t.sub(a.address, b.address), self.amount(len));
            t.all([
                active,
                same_object,
                t.or(starts_in(place, loaded, size), starts_in(loaded, place, len.into())),
            ])
        };
        self.approximate_when(
            t.any(self.promises.ordered_loads.iter().map(overlaps)),
            Approximation::OrderedLoad,
        );
    }

    /// A choice between pointers to known objects, as its condition and the two places.
    fn split(&self, place: Place) -> Option<(Term, [Place; 2])> {
        let t = self.t;
        let (condition, object_a, object_b) = t.as_ite(place.provenance.object)?;
        let (base, offset) = t.split_offset(place.address);
        let (on, address_a, address_b) = t.as_ite(base?)?;
        let arm = |object, address| Place {
            provenance: Provenance { object, ..place.provenance },
            address: t.add(address, t.constant(offset.clone())),
            ..place
        };
        (on == condition && place.provenance.reach.has_known())
            .then(|| (condition, [arm(object_a, address_a), arm(object_b, address_b)]))
    }

    /// Writes `len` bytes at a place.
    pub(super) fn write(&mut self, place: Place, len: Term, data: Data) {
        let t = self.t;
        let write = Write { at: place.location(), len, align: place.align, data, aliasing: place.aliasing };
        self.note_write(place);
        self.trace(Term::TRUE, EffectKind::Write(write.at, len));
        for region in self.regions_of(place.provenance) {
            let below = self.state.memory_of(region).expect("the state has the region");
            self.state.set_memory(region, self.world.log.write(t, write, below));
        }
    }

    /// The regions that may hold an object.
    pub(crate) fn regions_of(&self, of: Provenance) -> Vec<Region> {
        let is_global = self.world.objects.is_kind(self.t, of, |kind| kind == ObjectKind::Global);
        let shared = (of.reach.has(Reach::EXTERNAL) || is_global != Term::FALSE).then_some(Region::Shared);
        shared
            .into_iter()
            .chain(self.local_candidates(of).into_iter().map(|(id, _)| Region::Local(id)))
            .collect()
    }

    /// The version of memory that holds an object.
    pub(super) fn memory_at(&mut self, of: Provenance) -> Result<MemoryId> {
        let versions = self.versions(of)?.into_iter().map(|(is, memory, _)| (is, memory));
        Ok(versions
            .reduce(|(_, rest), (is, memory)| (is, self.world.log.merge(is, memory, rest)))
            .map_or(Log::INITIAL, |(_, memory)| memory))
    }

    /// Copies `len` bytes as they are, all read before any is written.
    pub(crate) fn copy(&mut self, to: Place, from: Place, len: Term) -> Result<()> {
        let memory = self.memory_at(from.provenance)?;
        self.pass_on_held(from.provenance, to.provenance);
        self.write(to, len, Data::Copy { memory, from: from.location() });
        Ok(())
    }

    /// Writes one byte `len` times.
    pub(crate) fn fill(&mut self, place: Place, len: Term, byte: Lane) {
        let is_undef = byte == Lane::defined(self.world.undefs.literal(self.t, 8));
        self.write(place, len, if is_undef { Data::Undef } else { Data::Fill(byte) });
    }
}

//! The space that each object was allocated in, and what promises something about it.

use refines_ir::{CallingConvention, Instruction, Metadata, Op, Type};
use refines_term::{Term, Terms};

use super::Unknown;
use super::address::{Extent, is_object};
use super::targets::Mapping;
use crate::assumption::Assumption;
use crate::config::Side;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::memory::{ObjectId, ObjectKind, Provenance};
use crate::value::{Lane, Value};

/// The width of the number of an address space.
const SPACE_BITS: u32 = 24;

impl Encoder<'_, '_> {
    /// States what the type of an argument, and being a kernel's, say of the objects it points to.
    pub(crate) fn confine_argument(&mut self, ty: &Type, value: &[Lane]) -> Result<()> {
        self.note_origin(ty, value);
        let (t, spaces) = (self.t, &self.world.spaces);
        let Some(target) = spaces.target.filter(|_| spaces.are_several) else { return Ok(()) };
        for (ty, &lane) in self.lane_types(ty)?.iter().zip(value) {
            let (Some(mut space), Some(of)) = (ty.address_space(), lane.provenance) else { continue };
            if let [(id, Term::TRUE)] = self.world.objects.candidates(t, of)[..]
                && self.world.objects.get(id).kind == ObjectKind::Stack
            {
                if self.is_kernel() {
                    self.world.spaces.parameters.insert(id);
                }
                continue;
            }
            if space == target.flat && self.is_kernel() {
                space = target.host_pointers.unwrap_or(space);
            }
            if space != target.flat {
                let plain = self.world.undefs.plain_lane(t, lane);
                self.confine(space, plain);
            }
        }
        Ok(())
    }

    /// States that a pointer which the environment chose, and which has no pick, points into `space`.
    pub(super) fn confine(&mut self, space: u32, pointer: Lane) {
        let (t, of) = (self.t, pointer.provenance.expect("a pointer has a provenance"));
        let reaches = self.reaches(space, of);
        self.world.know(reaches);
        self.world.spaces.residents.insert(of.object, space);
        if self.mapping(space) == Mapping::SameBits {
            let home = t.int(SPACE_BITS, space.into());
            self.keep_out_of_apertures(Extent { home, first: pointer.bits, last: pointer.bits });
        }
    }

    /// Whether the pair's functions are started by the host.
    pub(super) fn is_kernel(&self) -> bool {
        match (&self.world.source.function.calling_convention, self.world.spaces.target) {
            (CallingConvention::Other(name), Some(target)) => target.kernels.contains(&&**name),
            _ => false,
        }
    }

    /// Has the UB of an access that breaks a promise about address spaces.
    pub(crate) fn check_space_promises(
        &mut self,
        instruction: &Instruction,
        operands: &[Value],
        result: &[Lane],
    ) -> Result<()> {
        if matches!(instruction.op, Op::Load { .. } | Op::Call(_)) {
            self.note_origin(&instruction.ty, result);
        }
        let at = match instruction.op {
            Op::Load { .. } => {
                self.confine_loaded(instruction, result);
                0
            }
            Op::AtomicRmw { .. } | Op::CmpXchg { .. } => 0,
            Op::Store { .. } => 1,
            _ if instruction.attachment("noalias.addrspace").is_none() => return Ok(()),
            _ => return self.unsupported("!noalias.addrspace on a call"),
        };
        let Some(attachment) = instruction.attachment("noalias.addrspace") else { return Ok(()) };
        let t = self.t;
        let space = self.type_of(instruction.operands()[at]).address_space().unwrap_or(0);
        let pointer = self.world.undefs.plain_lane(t, operands[at][0]);
        let of = self.place(space, pointer).provenance;
        let home = t.zext(self.home(of), 32);
        let mut ends = Vec::new();
        for end in self.module.node(attachment.node).operands().iter().filter_map(Metadata::as_constant) {
            ends.extend(self.constant(end)?.iter().map(|lane| t.resize(lane.bits, 32)));
        }
        let excluded = ends.chunks_exact(2).map(|ends| t.ult(t.sub(home, ends[0]), t.sub(ends[1], ends[0])));
        let broken = t.and(is_object(t, of), t.any(excluded));
        self.at(attachment.span, |encoder| {
            encoder.undefined_when(broken, "the object lies in an address space that is ruled out")
        });
        Ok(())
    }

    /// A flat pointer in memory that only the host writes is one of the host's.
    fn confine_loaded(&mut self, load: &Instruction, result: &[Lane]) {
        let Some(target) = self.world.spaces.target.filter(|_| self.side == Side::Source) else { return };
        let Some((written, pointed)) = target.host_written.zip(target.host_pointers) else { return };
        if load.ty.address_space() == Some(target.flat)
            && self.type_of(load.operands()[0]).address_space() == Some(written)
        {
            let (t, pointer) = (self.t, self.world.undefs.plain_lane(self.t, result[0]));
            let is_global = self.reaches(pointed, pointer.provenance.expect("a pointer has a provenance"));
            self.world.assume(Assumption::FlatPointerIsGlobal);
            self.undefined_when(
                t.and(t.not(pointer.poison), t.not(is_global)),
                "constant memory holds a pointer to memory that is not global",
            );
        }
    }

    /// Whether the target lets a pointer into `space` reach an object. True if there is none.
    pub(super) fn reaches(&mut self, space: u32, of: Provenance) -> Term {
        let (t, spaces) = (self.t, &self.world.spaces);
        let Some(listed) = spaces.listed(space) else { return Term::TRUE };
        let resident = spaces.residents.get(&of.object).and_then(|&space| spaces.listed(space));
        let narrowest = resident.or_else(|| spaces.listed(spaces.target?.flat));
        if narrowest.is_some_and(|known| known.reaches.iter().all(|home| listed.reaches.contains(home))) {
            return Term::TRUE;
        }
        t.implies(is_object(t, of), is_among(t, self.home(of), listed.reaches))
    }

    /// The space in which an object was allocated.
    fn home(&mut self, of: Provenance) -> Term {
        let t = self.t;
        let mut home = self.world.spaces.apply(t, Unknown::Home, SPACE_BITS, &[of.object]);
        for (id, is) in self.world.objects.candidates(t, of) {
            if let Some(known) = self.known_home(id) {
                home = t.ite(is, t.int(SPACE_BITS, known.into()), home);
            }
        }
        let flat = self.world.spaces.target.and_then(|target| target.space(target.flat));
        if let Some(flat) = flat.filter(|_| self.world.spaces.housed.insert(of.object)) {
            self.world.know(is_among(t, home, flat.reaches));
            let (base, size) = self.world.bounds(t, of, true);
            self.keep_out_of_apertures(Extent { home, first: base, last: t.add(base, size) });
        }
        home
    }

    /// The home of a known object, if its declaration settles that.
    fn known_home(&self, id: ObjectId) -> Option<u32> {
        let (spaces, kind) = (&self.world.spaces, self.world.objects.get(id).kind);
        let declared = spaces.declared_in(id);
        match spaces.target {
            _ if kind == ObjectKind::Exclusive || spaces.parameters.contains(&id) && declared == 0 => None,
            None => Some(declared),
            Some(target) if declared == target.flat => (kind == ObjectKind::Stack).then_some(target.stack),
            Some(target) => target.space(declared).map(|space| space.number),
        }
    }

    /// Lets an unknown pointer to a known object find its home.
    pub(super) fn publish_home(&mut self, id: ObjectId) {
        let (t, number) = (self.t, self.world.objects.get(id).number);
        if let Some(home) = self.known_home(id) {
            let found = self.world.spaces.apply(t, Unknown::Home, SPACE_BITS, &[number]);
            self.world.know(t.eq(found, t.int(SPACE_BITS, home.into())));
        }
    }
}

fn is_among(t: &Terms, home: Term, spaces: &[u32]) -> Term {
    t.any(spaces.iter().map(|&space| t.eq(home, t.int(SPACE_BITS, space.into()))))
}

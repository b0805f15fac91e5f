//! Loads, stores, atomic operations, copies, and the lives of objects.

use refines_ir::{BinaryOp, Flags, FloatOp, IntPredicate, RmwOp};

use super::{Machine, Role};
use crate::memory::{Allocation, Kind};
use crate::operations::{float, integer};
use crate::ordered::Operation;
use crate::program::code::Access;
use crate::program::contract::Promises;
use crate::program::metadata::Label;
use crate::program::shape::Shape;
use crate::stop::{Flow, Limit, Remark, Stop, stop, undefined, unsupported};
use crate::storage::{Byte, Storage, decode, encode};
use crate::value::{Lane, Provenance, Scalar, State, Table, mask};

pub(super) const PARTLY_POISON: &str =
    "a load of bytes of which some are poison, as when LLVM copies memory as an integer";

/// Bytes that may be accessed.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub root: Provenance,
    pub address: u64,
    /// Where the promise is made by which a read gives poison, or 0.
    blinded_by: u32,
}

impl Place {
    #[inline]
    pub fn new(root: Provenance, address: u64) -> Self {
        Self { root, address, blinded_by: 0 }
    }

    #[inline]
    pub fn plus(self, offset: u64) -> Self {
        Self { address: self.address + offset, ..self }
    }
}

impl Machine<'_, '_, '_, '_> {
    /// The place of `size` bytes that must lie in an object that has not been freed.
    #[inline]
    pub(super) fn locate(&mut self, pointer: Lane, size: u64) -> Flow<Place> {
        let address = self.require(pointer, "the pointer")? as u64;
        let root = match self.root_of(pointer)? {
            Some(root) => root,
            None => self.guess_object(pointer)?,
        };
        let object = self.memory.object(root);
        if !object.is_alive || !object.holds(address, size) || object.kind == Kind::Function {
            return self.fault(root, address, size);
        }
        self.memory.reach(root, address, address + size);
        Ok(Place::new(root, address))
    }

    #[cold]
    fn guess_object(&mut self, pointer: Lane) -> Flow<Provenance> {
        if pointer.provenance == Provenance::NONE {
            return undefined(
                if pointer.bits == 0 { "the pointer is null" } else { "the pointer is an offset from null" },
                None,
            );
        }
        self.doubt("a pointer that was made from an integer")?;
        let Some(root) = self.memory.object_near(pointer.bits as u64, self.environment.as_deref()) else {
            return undefined(format!("no object has the address {:#x}", pointer.bits), None);
        };
        self.memory.prepare(root, self.environment.as_deref())?;
        Ok(root)
    }

    #[cold]
    fn fault<T>(&self, root: Provenance, address: u64, size: u64) -> Flow<T> {
        let object = self.memory.object(root);
        let (offset, whole) = (address.wrapping_sub(object.extent.start) as i64, object.size());
        match object.kind {
            Kind::Function => unsupported("an access of a function's code"),
            Kind::Declared => {
                unsupported("an access beyond the type of a global that another module may define")
            }
            Kind::Heap(_) if !object.is_alive => self.undefined_for(root, "the object has been freed"),
            _ if !object.is_alive => self.undefined_for(root, "the object's function or scope has ended"),
            _ => self.undefined_for(
                root,
                format!("{size} bytes at offset {offset} are outside the object, which has {whole} bytes"),
            ),
        }
    }

    /// UB, with the history of an object.
    pub(super) fn undefined_for<T>(&self, root: Provenance, why: impl Into<String>) -> Flow<T> {
        let object = self.memory.object(root);
        let created = Remark { span: object.created, text: "the object is allocated here" };
        undefined(why, [created, Remark { span: object.ended, text: "its life ends here" }])
    }

    /// The place of a read or a write, once every rule has been checked.
    #[inline]
    pub(super) fn access(
        &mut self,
        pointer: Lane,
        size: u64,
        align: u64,
        writes: bool,
        label: Option<Label>,
    ) -> Flow<Place> {
        let mut place = self.locate(pointer, size)?;
        if writes && !(self.uninitialised.is_empty() && self.invariants.is_empty()) {
            self.note_write(place, size)?;
        }
        let object = self.memory.object_mut(place.root);
        if writes {
            (object.is_written, object.written_at) = (true, self.run.steps);
        }
        let object_has_history = object.history.is_some();
        if place.address & (align - 1) != 0
            || align > object.align
            || object.is_hidden
            || object.is_invariant
            || writes && (object.is_constant || object.is_dormant)
        {
            self.check_unusual(place, align, writes)?;
        }
        if place.root.table() != Some(Table::Private) || label.is_some() || object_has_history {
            // What a function has written it may read again.
            let promise = self.check_promises(pointer, place, size, writes, label)?;
            place.blinded_by =
                promise.filter(|_| !self.memory.object(place.root).is_written).map_or(0, |it| it.start);
        }
        if writes
            && self.watch.is_some_and(|(root, address)| {
                root == place.root && address.wrapping_sub(place.address) < size
            })
        {
            self.run.watched = Some((self.run.at, None));
        }
        Ok(place)
    }

    #[cold]
    fn check_unusual(&mut self, place: Place, align: u64, writes: bool) -> Flow<()> {
        let object = self.memory.object(place.root);
        if !place.address.is_multiple_of(align) {
            self.undefined_for(place.root, format!("the address is not a multiple of {align}"))
        } else if writes && object.is_constant {
            self.undefined_for(place.root, "the object is constant")
        } else if writes && object.is_dormant {
            self.undefined_for(place.root, "the object is outside its lifetime")
        } else if object.is_hidden {
            self.undefined_for(place.root, "a `tail` call accesses an alloca of its caller")
        } else if align > object.align {
            self.choose("the object is only aligned for this by chance")
        } else if object.is_written {
            self.doubt("a write to an object that has an invariant load")
        } else {
            Ok(())
        }
    }

    /// The place that a load, a store or an atomic operation accesses.
    #[inline]
    pub(super) fn place(&mut self, pointer: Lane, access: &Access, operation: Operation) -> Flow<Place> {
        let size = access.shape.size;
        if let Some(order) = access.order {
            self.order(operation, order, Some(pointer), size)?;
        }
        if size == 0 {
            return unsupported("an access of no bytes");
        }
        if access.is_invariant
            && let Some(root) = self.root_of(pointer)?
        {
            match self.role {
                Role::Target => self.pledge_invariance(Place::new(root, pointer.bits as u64), size)?,
                _ => self.memory.object_mut(root).is_invariant = true,
            }
        }
        let place = self.access(pointer, size, access.align, operation != Operation::Load, access.label)?;
        // Any function may read memory that never changes.
        Ok(if access.is_invariant { Place::new(place.root, place.address) } else { place })
    }

    /// Where the poison comes from, if a read of this place gives nothing else.
    #[inline]
    pub(super) fn blinding(&self, place: Place) -> Option<u32> {
        let object = self.memory.object(place.root);
        match place.blinded_by {
            _ if object.is_dormant => Some(object.ended.start.max(object.created.start)),
            0 => None,
            promise => Some(promise),
        }
    }

    #[inline]
    pub(super) fn load_member(&mut self, place: Place, access: &Access, index: usize) -> Flow<Lane> {
        let (offset, scalar) = access.shape.lanes[index];
        let lane = self.read_lane(place.plus(offset), scalar, access.promises.as_ref())?;
        match &access.promises {
            Some(promises) => self.keep(lane, scalar, promises, "the loaded value"),
            None => Ok(lane),
        }
    }

    #[inline]
    pub(super) fn read_lane(
        &mut self,
        place: Place,
        scalar: Scalar,
        promises: Option<&Promises>,
    ) -> Flow<Lane> {
        if let Some(origin) = self.blinding(place) {
            return Ok(Lane::poison(origin));
        }
        self.note_spot(place, scalar, false);
        let bytes = &mut [Byte::ZERO; 16][..scalar.size()];
        self.memory.read(
            place.root,
            place.address,
            (scalar, promises),
            bytes,
            self.environment.as_deref_mut(),
        )?;
        if self.program.is_big_endian {
            bytes.reverse();
        }
        let lane = decode(bytes, scalar);
        if lane.is_poison() && bytes.iter().any(|byte| byte.state != State::Poison) {
            self.doubt(PARTLY_POISON)?;
        }
        if lane.provenance.table().is_some() || bytes.iter().all(|byte| byte.provenance() == Provenance::NONE)
        {
            return Ok(lane);
        }
        // The bytes of a pointer are read as something else.
        let whole = decode(bytes, Scalar::Pointer(scalar.width()));
        if scalar == Scalar::Int(self.program.pointer_width) && whole.provenance.table().is_some() {
            return self.expose(whole, scalar.width());
        }
        let is_chosen = bytes.iter().any(|byte| self.memory.has_chosen_address(byte.provenance()));
        Ok(if is_chosen { lane.doubtful() } else { lane })
    }

    #[inline]
    pub(super) fn write_lane(&mut self, place: Place, scalar: Scalar, lane: Lane) -> Flow<()> {
        let bytes = &mut [Byte::ZERO; 16][..scalar.size()];
        self.note_spot(place, scalar, true);
        if self.role == Role::Target && !self.invariants.is_empty() {
            self.check_invariance(place, scalar, lane)?;
        }
        // LLVM takes the liberty of copying a pointer as an integer.
        let is_address = lane.state == State::Chosen && scalar == Scalar::Int(self.program.pointer_width);
        match (is_address && self.role == Role::Target).then(|| self.pointer_from(lane)).flatten() {
            Some(pointer) => encode(pointer, Scalar::Pointer(scalar.width()), bytes),
            None => encode(lane, scalar, bytes),
        }
        if self.program.is_big_endian {
            bytes.reverse();
        }
        if self.watch.is_some_and(|(root, address)| {
            root == place.root && address.wrapping_sub(place.address) < bytes.len() as u64
        }) {
            self.run.watched =
                Some((self.run.at, Some((place.address, scalar, self.memory.observe(lane, scalar)))));
        }
        self.memory.write(place.root, place.address, bytes)
    }

    /// Makes undef of the bytes that a store of an aggregate leaves between and after its lanes.
    #[inline]
    pub(super) fn clear_padding(&mut self, place: Place, shape: &Shape) -> Flow<()> {
        if shape.lanes.len() * shape.scalar().size() == shape.size as usize
            && shape.lanes.iter().all(|lane| lane.1 == shape.scalar())
        {
            return Ok(());
        }
        self.fill(place, shape.size, Byte::undef(self.run.at.start))
    }

    pub(super) fn load(&mut self, pointer: Lane, offset: u64, scalar: Scalar) -> Flow<Lane> {
        let place = self.access(advance(pointer, offset), scalar.size() as u64, 1, false, None)?;
        self.read_lane(place, scalar, None)
    }

    pub(super) fn store(&mut self, pointer: Lane, offset: u64, scalar: Scalar, lane: Lane) -> Flow<()> {
        let place = self.access(advance(pointer, offset), scalar.size() as u64, 1, true, None)?;
        self.write_lane(place, scalar, lane)
    }

    pub(super) fn fill(&mut self, place: Place, size: u64, byte: Byte) -> Flow<()> {
        self.spend(size / 16)?;
        let bytes = [byte; 64];
        (0..size).step_by(64).try_for_each(|done| {
            self.memory.write(place.root, place.address + done, &bytes[..(size - done).min(64) as usize])
        })
    }

    pub(super) fn read_bytes(&mut self, place: Place, size: u64) -> Flow<Vec<Byte>> {
        self.spend(size / 8)?;
        if size > self.limits.memory {
            return stop(Stop::Limit(Limit::Memory));
        }
        let mut bytes = vec![Byte::ZERO; size as usize];
        for (part, offset) in bytes.chunks_mut(8).zip((0..).step_by(8)) {
            let scalar = Scalar::Int(8 * part.len() as u32);
            if self.blinding(place).is_some() {
                encode(self.read_lane(place, scalar, None)?, scalar, part);
            } else {
                self.memory.read(
                    place.root,
                    place.address + offset,
                    (scalar, None),
                    part,
                    self.environment.as_deref_mut(),
                )?;
            }
        }
        Ok(bytes)
    }

    /// `memmove`, or with `may_overlap` off `memcpy`, whose two ranges must be the same or apart.
    pub(super) fn copy(
        &mut self,
        to: Lane,
        from: Lane,
        size: u64,
        may_overlap: bool,
        label: Option<Label>,
    ) -> Flow<()> {
        if size == 0 {
            return Ok(());
        }
        let (source, destination) =
            (self.access(from, size, 1, false, label)?, self.access(to, size, 1, true, label)?);
        if !may_overlap
            && source.root == destination.root
            && (1..size).contains(&source.address.abs_diff(destination.address))
        {
            return undefined("the source and the destination of the copy overlap", None);
        }
        self.note_range(destination, size);
        let bytes = self.read_bytes(source, size)?;
        self.memory.write(destination.root, destination.address, &bytes)
    }

    pub(super) fn exchange(
        &mut self,
        [pointer, expected, new]: [Lane; 3],
        is_weak: bool,
        access: &Access,
    ) -> Flow<[Lane; 2]> {
        let (place, scalar) = (self.place(pointer, access, Operation::Update)?, access.shape.scalar());
        let old = self.read_lane(place, scalar, None)?;
        let mut is_equal = integer::compare(IntPredicate::Eq, Flags::NONE, scalar.width(), old, expected, 0);
        if scalar.is_pointer() {
            is_equal = self.compare_pointers(IntPredicate::Eq, Flags::NONE, [old, expected], is_equal)?;
        }
        let may_fail = is_weak && is_equal.bits != 0;
        if !is_equal.is_defined() || may_fail && self.role != Role::Target {
            self.choose("this exchange may succeed or fail")?;
        } else if may_fail && self.script().outline.pries && !self.has_failed_spuriously {
            (is_equal, self.has_failed_spuriously) = (Lane::ZERO, true);
            self.remark("this weak exchange fails although it finds the expected value");
        }
        if is_equal.bits != 0 {
            self.write_lane(place, scalar, new)?;
        }
        Ok([old, is_equal])
    }

    pub(super) fn update(&mut self, op: RmwOp, pointer: Lane, value: Lane, access: &Access) -> Flow<Lane> {
        let (place, scalar) = (self.place(pointer, access, Operation::Update)?, access.shape.scalar());
        let (old, width) = (self.read_lane(place, scalar, None)?, scalar.width());
        let binary = |op, a, b| integer::binary(op, Flags::NONE, width, a, b, 0);
        let named = |name| integer::intrinsic(name, width, width, &[old, value], 0);
        let derived = |bits| Some(Lane::derive(&[old, value], width, Some(bits), false, 0));
        let new = match (op, scalar) {
            (RmwOp::Xchg, _) => Some(value),
            (RmwOp::FAdd, Scalar::Float(kind)) => Some(float::binary(FloatOp::FAdd, kind, old, value)),
            (RmwOp::FSub, Scalar::Float(kind)) => Some(float::binary(FloatOp::FSub, kind, old, value)),
            (RmwOp::FMax, Scalar::Float(kind)) => float::intrinsic("maxnum", kind, width, &[old, value]),
            (RmwOp::FMin, Scalar::Float(kind)) => float::intrinsic("minnum", kind, width, &[old, value]),
            (_, Scalar::Float(kind)) => float::intrinsic(&op.name()[1..], kind, width, &[old, value]),
            (RmwOp::Nand, _) => {
                Some(binary(BinaryOp::Xor, binary(BinaryOp::And, old, value), Lane::new(mask(width))))
            }
            (RmwOp::Max, _) => named("smax"),
            (RmwOp::Min, _) => named("smin"),
            (RmwOp::UMax | RmwOp::UMin, _) => named(op.name()),
            (RmwOp::USubSat, _) => named("usub.sat"),
            (RmwOp::USubCond, _) => derived(old.bits.checked_sub(value.bits).unwrap_or(old.bits)),
            (RmwOp::UIncWrap, _) => derived(if old.bits >= value.bits { 0 } else { old.bits + 1 }),
            (RmwOp::UDecWrap, _) => {
                derived(if old.bits == 0 || old.bits > value.bits { value.bits } else { old.bits - 1 })
            }
            _ => BinaryOp::from_name(op.name()).map(|op| binary(op, old, value)),
        };
        let Some(new) = new else { return unsupported(format!("atomicrmw {op}")) };
        self.write_lane(place, scalar, new).map(|()| old)
    }

    pub(super) fn alloca(&mut self, size: u64, align: u64, is_private: bool) -> Flow<Lane> {
        self.spend(size.min(1 << 14) / 64)?;
        let new =
            Allocation { kind: Kind::Stack, size, align, fill: Byte::undef(self.run.at.start), is_private };
        let pointer = self.memory.allocate(new, self.calls, self.run.at)?;
        if !is_private {
            self.allocas.push(pointer.provenance);
        }
        Ok(pointer)
    }

    /// Ends the stack objects that came after the first `keep`.
    pub(super) fn release_allocas(&mut self, keep: usize) {
        for root in self.allocas.drain(keep.min(self.allocas.len())..) {
            self.memory.end_life(root, self.run.at);
        }
    }

    pub(super) fn lifetime(&mut self, pointer: Lane, size: Option<u64>, starts: bool) -> Flow<()> {
        let Some(root) = self.root_of(pointer)? else { return self.doubt("a lifetime marker on no object") };
        let (object, at) = (self.memory.object(root), self.run.at);
        let is_whole =
            pointer.bits == object.extent.start.into() && size.is_none_or(|size| size == object.size());
        if object.kind != Kind::Stack || !object.is_alive || !is_whole {
            return unsupported("a lifetime marker on anything but a whole alloca");
        }
        let size = object.size();
        if starts {
            self.spend(size.min(1 << 14) / 64)?;
            self.memory.reset(root, Storage::new(size, Byte::undef(at.start)));
        }
        self.kept.retain(|kept| self.memory.root(kept.1.provenance) != root || self.role == Role::Target);
        let object = self.memory.object_mut(root);
        (object.is_dormant, object.ended) = (!starts, if starts { Default::default() } else { at });
        Ok(())
    }
}

/// A pointer so many bytes further on.
pub(super) fn advance(pointer: Lane, offset: u64) -> Lane {
    Lane { bits: (pointer.bits as u64).wrapping_add(offset).into(), ..pointer }
}

//! The intrinsics of GPU targets that test a pointer's space or describe the launch.

use refines_ir::{AttributeKind, Flags};
use refines_term::{Bits, Term};

use super::Unknown;
use super::address::is_object;
use super::targets::{Intrinsic, LAUNCH_BOUNDS, Mapping};
use crate::approximation::Approximation;
use crate::assumption::Assumption;
use crate::call::CallSite;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::memory::{Provenance, Reach, SERIAL_BITS};
use crate::value::{Lane, Value, scalar};

impl<'m> Encoder<'_, 'm> {
    /// The result of the intrinsic `name`, if it is one of these and its target is the module's.
    pub(crate) fn gpu_intrinsic(&mut self, name: &'m str, site: &CallSite<'m>) -> Result<Option<Value>> {
        let (Some(intrinsic), Some(target)) = (Intrinsic::named(name), self.world.spaces.target) else {
            return Ok(None);
        };
        let (ty, is_listed) = (&site.instruction.ty, |space| target.space(space).is_some());
        let result_space = ty.address_space().filter(|&space| is_listed(space));
        let flat_operand = match &site.call.ty.params[..] {
            [operand] if operand.address_space() == Some(target.flat) => Some(site.args[0][0]),
            _ => None,
        };
        let lane = match (intrinsic, flat_operand, result_space) {
            (Intrinsic::IsIn(space), Some(pointer), _) if is_listed(space) && ty.int_width() == Some(1) => {
                self.test_space(target.flat, space, pointer)
            }
            (Intrinsic::CheckedCast, Some(pointer), Some(space)) => {
                self.checked_cast(target.flat, space, pointer)
            }
            (Intrinsic::ThreadNumber, ..) if ty.int_width() == Some(32) => self.thread_number(name, site),
            (Intrinsic::LaunchPointer, _, Some(space)) if target.host_written == Some(space) => {
                self.launch_pointer(name, space)
            }
            (Intrinsic::Barrier, ..) => return self.unknown_call(site, None, &[], None).map(Some),
            _ => return Ok(None),
        };
        Ok(Some(scalar(lane)))
    }

    /// Whether a flat pointer points into `space`.
    fn test_space(&mut self, flat: u32, space: u32, pointer: Lane) -> Lane {
        let (t, of) = (self.t, pointer.provenance.expect("a pointer has a provenance"));
        let owner = self.resolve(flat, of, pointer.bits);
        let is_reached = self.reaches(space, owner);
        let is_loose = t.not(is_object(t, owner));
        if self.mapping(space) == Mapping::Aperture {
            let narrow = self.narrowed(space, pointer.bits);
            let is_in = t.eq(self.mapped_address(space, narrow), pointer.bits);
            self.bounds(space, owner);
            let is_stray = t.not(self.is_inside(flat, pointer.bits, owner));
            self.doubt_when(t.and(is_in, is_stray), Approximation::SpaceOfStrayPointer);
            return Lane::new(is_in, pointer.poison);
        }
        // Where the spaces lie is not known, so the object answers for the address.
        self.world.assume(Assumption::TestedPointerInObject);
        self.doubt_when(is_loose, Approximation::SpaceOfStrayPointer);
        Lane::new(is_reached, t.or(pointer.poison, is_loose))
    }

    /// A cast from the flat space that gives null for a pointer to other memory.
    fn checked_cast(&mut self, flat: u32, space: u32, pointer: Lane) -> Lane {
        let t = self.t;
        let is_in = self.test_space(flat, space, pointer);
        let succeeds = self.world.undefs.plain(t, is_in.bits);
        let cast = self.when(succeeds, |encoder| encoder.cast_space(Flags::NONE, flat, space, pointer));
        let poison = t.and(is_in.poison, t.is_nonzero(pointer.bits));
        Lane::ite(t, is_in.bits, cast, self.null(space)).or_poison(t, t.or(pointer.poison, poison))
    }

    /// A number that is the same at each call, and within the range that LLVM declares for it.
    fn thread_number(&mut self, name: &'m str, site: &CallSite<'m>) -> Lane {
        let (t, source) = (self.t, self.world.source.function);
        let number = self.world.spaces.constant(t, Unknown::Result(name), 32);
        let mut least = t.zero(32);
        for kind in site.callee.iter().flat_map(|callee| callee.return_attributes.kinds()) {
            if let AttributeKind::Range(range) = kind {
                let [start, end] =
                    [&range.start, &range.end].map(|end| t.constant(Bits::from_biguint(32, end)));
                self.world.know(t.implies(t.ne(start, end), t.ult(t.sub(number, start), t.sub(end, start))));
                least = start;
            }
        }
        let is_bounded = LAUNCH_BOUNDS.iter().any(|&bound| {
            source.attributes.string(bound).is_some()
                || source.metadata.iter().any(|found| &*found.kind == bound)
        });
        if is_bounded {
            // Every launch has a thread 0.
            let is_first = t.and(t.is_zero(least), t.is_zero(number));
            self.approximate_when(t.not(is_first), Approximation::LaunchBounds);
        }
        Lane::defined(number)
    }

    /// A pointer to memory that the host filled before the launch, and that nothing writes or frees.
    fn launch_pointer(&mut self, name: &'m str, space: u32) -> Lane {
        let t = self.t;
        if name == "amdgcn.kernarg.segment.ptr" && !self.is_kernel() {
            return self.null(space);
        }
        let width = self.layout().pointer_bits(space);
        let number = self.world.spaces.constant(t, Unknown::Pointee(name), SERIAL_BITS);
        let of = Provenance::unknown(t, number, Reach::default());
        let pointer = Lane::pointer(self.world.spaces.constant(t, Unknown::Result(name), width), of);
        self.confine(space, pointer);
        let objects = &self.world.objects;
        let death = objects.death(t, of);
        self.world.know(t.all([
            t.is_nonzero(number),
            t.not(objects.is_writable(t, of)),
            t.not(objects.is_on_heap(t, of)),
            t.eq(death, t.ones(t.width(death))),
        ]));
        self.approximate_when(Term::TRUE, Approximation::IntrinsicPointee(name.to_owned()));
        pointer
    }
}

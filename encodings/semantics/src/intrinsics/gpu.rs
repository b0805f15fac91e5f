//! The intrinsics of GPU targets that test a pointer's space or describe the launch.

use refines_ir::{AttributeKind, Flags};
use refines_term::{Bits, Term};

use crate::machine::{CallOperands, Machine, Observation};
use crate::model::{
    Approximation, Assumption, CallSite, Intrinsic, LAUNCH_BOUNDS, Mapping, Result, SpaceUnknown,
};
use crate::value::{Lane, Provenance, Reach, SERIAL_BITS, Value, scalar};
use crate::{call, memory};

/// The result of the intrinsic `name`, if it is one of these and its target is the module's.
pub fn gpu_intrinsic<'m>(
    m: &mut impl Machine<'m>,
    name: &'m str,
    site: &CallSite<'m>,
) -> Result<Option<Value>> {
    let (Some(intrinsic), Some(target)) = (Intrinsic::named(name), m.world().spaces.target) else {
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
            test_space(m, target.flat, space, pointer)
        }
        (Intrinsic::CheckedCast, Some(pointer), Some(space)) => checked_cast(m, target.flat, space, pointer),
        (Intrinsic::ThreadNumber, ..) if ty.int_width() == Some(32) => thread_number(m, name, site),
        (Intrinsic::LaunchPointer, _, Some(space)) if target.host_written == Some(space) => {
            launch_pointer(m, name, space)
        }
        (Intrinsic::Barrier, ..) => {
            let operands = CallOperands { callee: None, bundled: &[], handler: None };
            return call::unknown_call(m, site, &operands, None).map(Some);
        }
        _ => return Ok(None),
    };
    Ok(Some(scalar(lane)))
}

/// Whether a flat pointer points into `space`.
fn test_space<'m>(m: &mut impl Machine<'m>, flat: u32, space: u32, pointer: Lane) -> Lane {
    let (t, of) = (m.terms(), pointer.provenance.expect("a pointer has a provenance"));
    let owner = memory::resolve(m, flat, of, pointer.bits);
    let is_reached = memory::space_reaches(m, space, owner);
    let is_loose = t.not(memory::is_object(t, owner));
    if memory::mapping_of(m, space) == Mapping::Aperture {
        let narrow = memory::narrowed_to(m, space, pointer.bits);
        let is_in = t.eq(memory::mapped_address(m, space, narrow), pointer.bits);
        memory::bounds_of(m, space, owner);
        let is_stray = t.not(memory::is_inside(m, flat, pointer.bits, owner));
        memory::approximate_when_plain(m, t.and(is_in, is_stray), Approximation::SpaceOfStrayPointer);
        return Lane::new(is_in, pointer.poison);
    }
    // Where the spaces lie is not known, so the object answers for the address.
    m.assume(Assumption::TestedPointerInObject);
    // An integer leads to an object only by an address.
    memory::approximate_when_plain(m, t.or(is_loose, of.is_wildcard(t)), Approximation::SpaceOfStrayPointer);
    Lane::new(is_reached, t.or(pointer.poison, is_loose))
}

/// A cast from the flat space that gives null for a pointer to other memory.
fn checked_cast<'m>(m: &mut impl Machine<'m>, flat: u32, space: u32, pointer: Lane) -> Lane {
    let t = m.terms();
    let is_in = test_space(m, flat, space, pointer);
    let succeeds = m.plain(is_in.bits);
    let cast = m.when(succeeds, |m| memory::cast_space(m, Flags::NONE, flat, space, pointer));
    let poison = t.and(is_in.poison, t.is_nonzero(pointer.bits));
    Lane::ite(t, is_in.bits, cast, memory::null_pointer(m, space)).or_poison(t, t.or(pointer.poison, poison))
}

/// A number that is the same at each call, and within the range that LLVM declares for it.
fn thread_number<'m>(m: &mut impl Machine<'m>, name: &'m str, site: &CallSite<'m>) -> Lane {
    let (t, kernel) = (m.terms(), m.world().contract);
    let number = m.world_mut().spaces.constant(t, SpaceUnknown::Result(name), 32);
    let mut least = t.zero(32);
    for kind in site.callee.iter().flat_map(|callee| callee.return_attributes.kinds()) {
        if let AttributeKind::Range(range) = kind {
            let [start, end] = [&range.start, &range.end].map(|end| t.constant(Bits::from_biguint(32, end)));
            let holds = t.implies(t.ne(start, end), t.ult(t.sub(number, start), t.sub(end, start)));
            site.callee.into_iter().for_each(|callee| m.notice(Observation::DeclaredRange(callee, holds)));
            least = start;
        }
    }
    let is_bounded = LAUNCH_BOUNDS.iter().any(|&bound| {
        kernel.attributes.string(bound).is_some() || kernel.metadata.iter().any(|found| &*found.kind == bound)
    });
    if is_bounded {
        // Every launch has a thread 0.
        let is_first = t.and(t.is_zero(least), t.is_zero(number));
        m.approximate_when(t.not(is_first), Approximation::LaunchBounds);
    }
    Lane::defined(number)
}

/// A pointer to memory that the host filled before the launch, and that nothing writes or frees.
fn launch_pointer<'m>(m: &mut impl Machine<'m>, name: &'m str, space: u32) -> Lane {
    let t = m.terms();
    if name == "amdgcn.kernarg.segment.ptr" && !memory::is_kernel(m) {
        return memory::null_pointer(m, space);
    }
    let width = m.layout().pointer_bits(space);
    let number = m.world_mut().spaces.constant(t, SpaceUnknown::Pointee(name), SERIAL_BITS);
    let of = Provenance::unknown(t, number, Reach::default());
    let pointer = Lane::pointer(m.world_mut().spaces.constant(t, SpaceUnknown::Result(name), width), of);
    memory::confine(m, space, pointer);
    let objects = m.objects();
    let death = objects.death(t, of);
    m.know(t.all([
        t.is_nonzero(number),
        t.not(objects.is_writable(t, of)),
        t.not(objects.is_on_heap(t, of)),
        t.eq(death, t.ones(t.width(death))),
    ]));
    m.approximate_when(Term::TRUE, Approximation::IntrinsicPointee(name.to_owned()));
    pointer
}

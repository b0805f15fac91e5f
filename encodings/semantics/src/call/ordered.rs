//! Volatile and atomic accesses, fences and `va_arg`, as events.
//!
//! What such an access reads is the environment's to choose. One that releases or acquires shows it
//! all shared memory, and lets it change that memory.

use refines_ir::{Access, Atomic, Instruction, Location, ModRef, Op, Ordering, RmwOp, Type};
use refines_term::{Term, Terms};

use crate::machine::{Machine, Observation};
use crate::memory;
use crate::model::{
    ATOMIC_METADATA, Approximation, CallSite, Effects, Event, ObjectKind, Place, Result, Use,
};
use crate::value::{Lane, Value, scalar};

/// The result of such an instruction, whose operands have those values.
pub fn ordered_access<'m>(
    m: &mut impl Machine<'m>,
    instruction: &'m Instruction,
    values: &[Value],
) -> Result<Value> {
    let types = instruction.operands().into_iter().map(|operand| m.type_of(operand));
    let operands: Vec<(Type, Value)> = types.zip(values.iter().cloned()).collect();
    let op = &instruction.op;
    match op {
        Op::Fence { atomic } => {
            synchronize(m, instruction, op.name().to_owned(), operands, Some(atomic), false)
        }
        Op::Load { access, .. } => access_in_order(m, instruction, op.name().to_owned(), access, operands, 0)
            .map(|(_, result)| result),
        Op::Store { access, .. } => {
            let (ty, value) = operands[0].clone();
            let (place, _) = access_in_order(m, instruction, op.name().to_owned(), access, operands, 1)?;
            memory::store(m, place, &ty, &value).map(|()| Value::new())
        }
        Op::AtomicRmw { op: operation, access, .. } => {
            read_and_write(m, instruction, format!("atomicrmw {operation}"), access, operands)
        }
        Op::CmpXchg { access, failure, weak, .. } => {
            read_and_write(m, instruction, format!("cmpxchg {weak} {failure}"), access, operands)
        }
        _ => {
            let mut effects = Effects::inert(vec![Use::through(ModRef::READ_WRITE)]);
            effects.memory = effects.memory.with(Location::Inaccessible, ModRef::READ);
            m.event(Event::new(op.name().to_owned(), operands, instruction.ty.clone(), effects), None)
        }
    }
}

/// The event of a volatile `memcpy`, `memmove` or `memset`, which then has its usual effect.
pub fn volatile_transfer<'m>(m: &mut impl Machine<'m>, name: &str, site: &CallSite<'m>) -> Result<()> {
    let operands: Vec<(Type, Value)> =
        site.call.ty.params.iter().cloned().zip(site.args.iter().cloned()).take(3).collect();
    // LangRef leaves the accesses of each kind open, so it cannot tell two kinds apart.
    let kind = if name.starts_with("memset") { "volatile fill" } else { "volatile copy" };
    let mut event = Event::new(kind.to_owned(), operands, Type::void(), Effects::inert(vec![Use::VALUE; 3]));
    event.details.push(("the kind of a volatile transfer", name.to_owned()));
    let pointers = site.args.iter().flatten().filter_map(|lane| lane.provenance);
    if pointers.into_iter().any(|of| !memory::local_candidates(m, of).is_empty()) {
        m.approximate_when(Term::TRUE, Approximation::VolatileCopyOfLocal);
    }
    let len = memory::length_of(m, site.args[2][0]);
    event.operands[2] = (Type::int(m.objects().address_width), scalar(Lane::defined(len)));
    // A transfer of no bytes is no access.
    m.branch(m.terms().is_nonzero(len), |m| m.event(event, None).map(drop))
}

/// What is left in memory is the environment's to choose too, since other threads may write next.
fn read_and_write<'m>(
    m: &mut impl Machine<'m>,
    instruction: &'m Instruction,
    mut kind: String,
    access: &Access,
    mut operands: Vec<(Type, Value)>,
) -> Result<Value> {
    let (t, ty) = (m.terms(), operands[1].0.clone());
    memory::escape_lanes(m, &operands[operands.len() - 1].1, Term::TRUE);
    if let (Op::AtomicRmw { op, .. }, Some(width)) = (&instruction.op, ty.int_width())
        && let Some(any) = {
            let old = m.world_mut().objects.any_value(t, width);
            update(m.terms(), *op, old, operands[1].1[0].bits)
        }
    {
        // Two updates are the same if they turn every value into the same one.
        (kind, operands[1].1[0].bits) = ("atomicrmw".to_owned(), any);
    }
    let (place, result) = access_in_order(m, instruction, kind, access, operands, 0)?;
    let left = m.event(
        Event::new(
            "what an atomic operation leaves".to_owned(),
            Vec::new(),
            ty.clone(),
            Effects::inert(Vec::new()),
        ),
        None,
    )?;
    memory::store(m, place, &ty, &left)?;
    Ok(result)
}

/// The event of an access through the operand at position `at`. Gives its place and its result.
fn access_in_order<'m>(
    m: &mut impl Machine<'m>,
    instruction: &'m Instruction,
    kind: String,
    access: &Access,
    mut operands: Vec<(Type, Value)>,
    at: usize,
) -> Result<(Place, Value)> {
    let (t, space, pointer) = (m.terms(), operands[at].0.address_space().unwrap_or(0), operands[at].1[0]);
    let (ty, wanted) = match instruction.op {
        Op::Load { .. } => (instruction.ty.clone(), ModRef::READ),
        _ => (operands[1 - at].0.clone(), ModRef::WRITE),
    };
    // A volatile access may go to an address that no object has.
    let place = if access.volatile {
        let pointer = m.require_defined(pointer, "the pointer is poison", "the pointer is undef");
        let misaligned = memory::is_misaligned(m, pointer, access.align);
        m.undefined_when(misaligned, "the pointer is misaligned");
        m.notice(Observation::VolatileAccess(space));
        let place =
            Place { aliasing: memory::aliasing_of(m, instruction)?, ..memory::locate(m, space, pointer) };
        let size = memory::store_size(m, &ty);
        memory::record_access(m, place, m.amount(size), wanted);
        memory::check_promises(m, place, wanted);
        place
    } else {
        memory::typed_access(m, instruction, access, &ty, pointer, wanted)?
    };
    if wanted == ModRef::READ {
        let size = memory::store_size(m, &ty);
        memory::note_ordered_load(m, place, size);
    }
    if matches!(instruction.op, Op::AtomicRmw { .. } | Op::CmpXchg { .. }) {
        memory::check_promises(m, place, ModRef::READ);
    }
    // No one can tell one local that has not escaped from another.
    let is_private = t.any(memory::local_candidates(m, place.provenance).into_iter().map(|(id, is)| {
        t.all([
            is,
            t.bool(m.objects().get(id).kind == ObjectKind::Stack),
            t.not(m.state().locals[&id].escaped),
        ])
    }));
    m.approximate_when(is_private, Approximation::OrderedAccessToLocal);
    // A device sees the address as the space has it.
    let plain = m.plain(pointer.bits);
    let seen = if access.volatile { memory::mapped_address(m, space, plain) } else { place.address };
    let mut is_hidden = is_private;
    if access.volatile && is_private != Term::FALSE {
        let (base, size) = memory::bounds_of(m, space, place.provenance);
        is_hidden = t.and(is_private, t.ult(t.sub(place.address, base), size));
    }
    let address = Lane::defined(t.ite(is_hidden, m.amount(0), seen));
    let space_key = if access.volatile { space } else { 0 };
    operands[at] = (Type::int(t.width(place.address)), scalar(address));
    let kind = format!("{kind} {} {space_key}", access.volatile);
    Ok((place, synchronize(m, instruction, kind, operands, access.atomic.as_ref(), access.volatile)?))
}

fn synchronize<'m>(
    m: &mut impl Machine<'m>,
    instruction: &Instruction,
    kind: String,
    operands: Vec<(Type, Value)>,
    atomic: Option<&Atomic>,
    is_volatile: bool,
) -> Result<Value> {
    let ordering = atomic.map_or(Ordering::Unordered, |atomic| atomic.ordering);
    let mut effects = Effects::inert(vec![Use::VALUE; operands.len()]);
    let (releases, acquires) = orders(ordering);
    // After a release, another thread may acquire and write.
    let others = if acquires || releases { ModRef::READ_WRITE } else { ModRef::NONE };

    effects.memory = effects.memory.with(Location::Other, others);
    // A volatile store may trap, and from LLVM 23 on so may a load.
    effects.may_halt =
        is_volatile && (m.options().llvm_version >= 23 || !matches!(instruction.op, Op::Load { .. }));
    effects.may_halt &= !m.world().contract.attributes.has(refines_ir::Keyword::WillReturn);
    let mut event = Event::new(kind, operands, instruction.ty.clone(), effects);
    event.ordering = ordering;
    event
        .details
        .push(("the scope of an atomic operation", format!("{:?}", atomic.map(|atomic| &atomic.scope))));
    let hints = ATOMIC_METADATA.iter().filter(|kind| instruction.attachment(kind).is_some());
    event.details.push(("the metadata of an atomic operation", format!("{:?}", Vec::from_iter(hints))));
    event.doubt = (!is_volatile).then_some(Approximation::AtomicsOneByOne);
    m.event(event, None)
}

/// What an integer `atomicrmw` makes of the value `old`, for the operations that LLVM rewrites.
fn update(t: &Terms, op: RmwOp, old: Term, value: Term) -> Option<Term> {
    Some(match op {
        RmwOp::Xchg => value,
        RmwOp::Add => t.add(old, value),
        RmwOp::Sub => t.sub(old, value),
        RmwOp::And => t.and(old, value),
        RmwOp::Nand => t.not(t.and(old, value)),
        RmwOp::Or => t.or(old, value),
        RmwOp::Xor => t.xor(old, value),
        RmwOp::Max => t.smax(old, value),
        RmwOp::Min => t.smin(old, value),
        RmwOp::UMax => t.umax(old, value),
        RmwOp::UMin => t.umin(old, value),
        _ => return None,
    })
}

/// Whether an ordering releases, and whether it acquires.
pub fn orders(ordering: Ordering) -> (bool, bool) {
    use Ordering::{AcqRel, Acquire, Release, SeqCst};
    (matches!(ordering, Release | AcqRel | SeqCst), matches!(ordering, Acquire | AcqRel | SeqCst))
}

/// Whether `ordering` promises all that `other` does.
pub fn is_as_strong(ordering: Ordering, other: Ordering) -> bool {
    let strength = |ordering| {
        let (releases, acquires) = orders(ordering);
        [ordering != Ordering::Unordered, releases, acquires, ordering == Ordering::SeqCst]
    };
    strength(ordering).into_iter().zip(strength(other)).all(|(has, needs)| has || !needs)
}

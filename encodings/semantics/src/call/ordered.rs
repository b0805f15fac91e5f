//! Volatile and atomic accesses, fences and `va_arg`, as events.
//!
//! Such an access goes to the same memory as any other, after the environment has had its turn on those bytes:
//! it is shown what they hold, and chooses what is found. One that releases or acquires shows it all shared
//! memory, and lets it change that memory.

use refines_ir::{Access, Atomic, Instruction, Location, ModRef, Op, Ordering, RmwOp, Type};
use refines_term::{Term, Terms};

use crate::machine::{Choice, Machine, Observation};
use crate::memory;
use crate::model::{
    ATOMIC_METADATA, Approximation, CallSite, Effects, Event, ObjectKind, OrderedAccess, Place, Result, Use,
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
    let (op, kind) = (&instruction.op, instruction.op.name().to_owned());
    match op {
        Op::Fence { atomic } => {
            let event = ordered_event(m, instruction, kind, operands, Type::void(), Some(atomic), false);
            m.event(event, None)
        }
        // No other thread can ever reach such a local.
        Op::Load { access, pointer } if !access.volatile && memory::slot_types(m, pointer).is_some() => {
            memory::load_instruction(m, instruction, access, values[0][0])
        }
        Op::Store { access, pointer, .. } if !access.volatile && memory::slot_types(m, pointer).is_some() => {
            memory::store_instruction(m, instruction, access, &operands[0].0, &values[0], values[1][0])?;
            Ok(Value::new())
        }
        Op::Load { access, .. } => {
            access_in_order(m, instruction, kind, access, operands, 0).map(|(_, found)| found)
        }
        Op::Store { access, .. } => {
            let (ty, value) = operands[0].clone();
            let (place, _) = access_in_order(m, instruction, kind, access, operands, 1)?;
            memory::store(m, place, &ty, &value).map(|()| Value::new())
        }
        Op::AtomicRmw { op: operation, access, .. } => {
            read_and_write(m, instruction, format!("{kind} {operation}"), access, operands)
        }
        Op::CmpXchg { access, weak, .. } => {
            let (t, expected) = (m.terms(), values[1][0]);
            let found = read_and_write(m, instruction, kind, access, operands)?[0];
            let mut succeeds = t.eq(found.bits, expected.bits);
            if *weak {
                let about = m.plain(found.bits);
                succeeds = t.and(succeeds, t.not(m.choose(Choice::SpuriousFailure, &[about], Term::FALSE)));
            }
            Ok([found, Lane::new(succeeds, t.or(found.poison, expected.poison))].into_iter().collect())
        }
        _ => {
            let mut effects = Effects::inert(vec![Use::through(ModRef::READ_WRITE)]);
            effects.memory = effects.memory.with(Location::Inaccessible, ModRef::READ);
            m.event(Event::new(kind, operands, instruction.ty.clone(), effects), None)
        }
    }
}

/// The event of a volatile `memcpy`, `memmove` or `memset`, which then has its usual effect.
pub fn volatile_transfer<'m>(m: &mut impl Machine<'m>, name: &str, site: &CallSite<'m>) -> Result<()> {
    let mut operands: Vec<(Type, Value)> =
        site.call.ty.params.iter().cloned().zip(site.args.iter().cloned()).take(2).collect();
    let pointers = site.args.iter().flatten().filter_map(|lane| lane.provenance);
    let on_stack = pointers.map(|of| m.objects().is_kind(m.terms(), of, |kind| kind == ObjectKind::Stack));
    m.approximate_when(m.terms().any(on_stack), Approximation::VolatileCopyOfLocal);
    let (t, len) = (m.terms(), memory::length_of(m, site.args[2][0]));
    operands.push((Type::int(m.objects().address_width), scalar(Lane::defined(len))));
    // LangRef leaves the single accesses open, so it cannot tell one kind of copy from another.
    let mut kind = "volatile fill";
    if !name.starts_with("memset") {
        let (pointer, offset) = (m.plain_lane(site.args[1][0]), m.objects().probe.address);
        let from = memory::locate(m, memory::space_of(m, site, 1), pointer);
        let byte = memory::read_bytes(m, Place { address: t.add(from.address, offset), ..from }, 1, false)?;
        operands.push((Type::int(8), scalar(byte.lane.or_poison(t, t.uge(offset, len)))));
        kind = "volatile copy";
    }
    let effects = Effects::inert(vec![Use::VALUE; operands.len()]);
    let event = Event::new(kind.to_owned(), operands, Type::void(), effects);
    // A transfer of no bytes is no access.
    m.branch(t.is_nonzero(len), |m| m.event(event, None).map(drop))
}

/// Gives what is found. What is left in memory is the environment's to choose too, since other threads may
/// write next.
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
    let (place, found) = access_in_order(m, instruction, kind, access, operands, 0)?;
    let kind = "what an atomic operation leaves".to_owned();
    let event = Event::new(kind, Vec::new(), ty.clone(), Effects::inert(Vec::new()));
    let left = m.event(Event { access: Some(OrderedAccess::default()), ..event }, None)?;
    memory::store(m, place, &ty, &left)?;
    Ok(found)
}

/// The event of an access through the operand at position `at`. Gives its place, and what it finds there.
fn access_in_order<'m>(
    m: &mut impl Machine<'m>,
    instruction: &'m Instruction,
    kind: String,
    access: &Access,
    mut operands: Vec<(Type, Value)>,
    at: usize,
) -> Result<(Place, Value)> {
    let (t, space, pointer) = (m.terms(), operands[at].0.address_space().unwrap_or(0), operands[at].1[0]);
    let ty = operands.get(1 - at).map_or(&instruction.ty, |(ty, _)| ty).clone();
    let place = require_ordered_access(m, instruction, access, &ty, space, pointer)?;
    let (mut is_inside, mut ends_inside, mut seen) = (Term::TRUE, Term::TRUE, place.address);
    if access.volatile {
        // It may go to an address that no object has, and a device sees the address as the space has it.
        let ((base, size), plain) = (memory::bounds_of(m, space, place.provenance), m.plain(pointer.bits));
        (is_inside, seen) =
            (t.ult(t.sub(place.address, base), size), memory::mapped_address(m, space, plain));
        let bytes = memory::store_size(m, &ty);
        let last = t.add(place.address, m.amount(bytes.saturating_sub(1)));
        ends_inside = t.ult(t.sub(last, base), size);
    }
    // No one can tell one local that has not escaped from another.
    let in_private_object =
        t.any(memory::local_candidates(m, place.provenance).into_iter().map(|(id, is)| {
            let is_stack = t.bool(m.objects().get(id).kind == ObjectKind::Stack);
            t.all([is, is_stack, t.not(m.state().locals[&id].escaped)])
        }));
    let is_private = t.and(in_private_object, is_inside);
    let is_astray = t.not(t.and(is_inside, ends_inside));
    m.approximate_when(t.and(in_private_object, is_astray), Approximation::OrderedAccessToLocal);
    if access.volatile && m.admits_llvm_practice() {
        let is_named = m.objects().is_kind(t, place.provenance, |kind| kind != ObjectKind::Exclusive);
        m.approximate_when(t.and(is_named, is_astray), Approximation::VolatileOutOfBounds);
    }
    operands[at] =
        (Type::int(t.width(place.address)), scalar(Lane::defined(t.ite(is_private, m.amount(0), seen))));

    let (mut result, mut held) = (Type::void(), Value::new());
    if matches!(instruction.op, Op::Store { .. }) {
        // What it publishes can be reached as soon as it releases.
        for of in operands[0].1.iter().filter_map(|lane| lane.provenance) {
            memory::hold(m, place.provenance, of);
        }
    } else {
        held = memory::load(m, place, &ty)?
            .into_iter()
            .map(|lane| lane.or_poison(t, t.not(is_inside)))
            .collect();
        memory::escape_lanes(m, &held, Term::TRUE);
        operands.push((ty.clone(), held.clone()));
        result = ty.clone();
    }
    let kind = format!("{kind} {} {}", access.volatile, if access.volatile { space } else { 0 });
    let mut event =
        ordered_event(m, instruction, kind, operands, result, access.atomic.as_ref(), access.volatile);
    if in_private_object != Term::FALSE {
        event.doubt = event.doubt.or(Some(Approximation::OrderedAccessToLocal));
    }
    event.access = event.access.map(|access| OrderedAccess { is_private: Some(is_private), ..access });
    let found = m.event(event, None)?;
    if !held.is_empty() && m.admits_llvm_practice() {
        let differs = t.and(is_inside, any_differs(m, &held, &found));
        let is_alone = t.and(is_private, t.bool(!access.volatile));
        m.approximate_when(t.and(is_alone, differs), Approximation::OrderedAccessToLocal);
        if !access.volatile {
            let is_constant = m.objects().is_kind(t, place.provenance, |kind| kind == ObjectKind::Constant);
            m.approximate_when(t.and(is_constant, differs), Approximation::AtomicLoadOfConstant);
        }
        if matches!(instruction.op, Op::Load { .. }) {
            let size = memory::store_size(m, &ty);
            let is_undef = t.any(held.iter().map(|&lane| m.may_vary(lane)));
            memory::note_ordered_load(m, place, size, t.any([differs, is_undef, t.not(is_inside)]));
        }
    }
    Ok((place, found))
}

/// Has the UB of the access, and gives its place.
fn require_ordered_access<'m>(
    m: &mut impl Machine<'m>,
    instruction: &'m Instruction,
    access: &Access,
    ty: &Type,
    space: u32,
    pointer: Lane,
) -> Result<Place> {
    let wanted = if matches!(instruction.op, Op::Load { .. }) { ModRef::READ } else { ModRef::WRITE };
    let place = if access.volatile {
        let pointer = m.require_defined(pointer, "the pointer is poison", "the pointer is undef");
        let misaligned = memory::is_misaligned(m, pointer, access.align);
        m.undefined_when(misaligned, "the pointer is misaligned");
        m.notice(Observation::VolatileAccess(space));
        let (aliasing, size) = (memory::aliasing_of(m, instruction)?, memory::store_size(m, ty));
        let place = Place { align: access.align, aliasing, ..memory::locate(m, space, pointer) };
        m.notice(Observation::Dereference { space, pointer, place });
        if wanted == ModRef::WRITE {
            // It need not go to an object, but one that goes to the stack must keep to its slot.
            let is_slot = m.objects().is_kind(m.terms(), place.provenance, |kind| kind == ObjectKind::Stack);
            m.when(is_slot, |m| memory::require_dereferenceable(m, space, place, m.amount(size), wanted));
        }
        memory::record_access(m, place, m.amount(size), wanted);
        memory::check_promises(m, place, wanted);
        place
    } else {
        memory::typed_access(m, instruction, access, ty, pointer, wanted)?
    };
    if matches!(instruction.op, Op::AtomicRmw { .. } | Op::CmpXchg { .. }) {
        memory::check_promises(m, place, ModRef::READ);
    }
    Ok(place)
}

/// Whether what an access has found may be other than what memory held.
fn any_differs<'m>(m: &mut impl Machine<'m>, held: &[Lane], found: &[Lane]) -> Term {
    let t = m.terms();
    t.any(held.iter().zip(found).map(|(&held, &found)| {
        let (varies, [held, found]) = (m.may_vary(found), [held, found].map(|lane| m.plain_lane(lane)));
        t.any([varies, t.ne(held.poison, found.poison), held.differs(t, found)])
    }))
}

fn ordered_event<'m>(
    m: &impl Machine<'m>,
    instruction: &Instruction,
    kind: String,
    operands: Vec<(Type, Value)>,
    result: Type,
    atomic: Option<&Atomic>,
    is_volatile: bool,
) -> Event {
    let ordering = atomic.map_or(Ordering::Unordered, |atomic| atomic.ordering);
    let ((releases, acquires), op) = (orders(ordering), &instruction.op);
    let (is_weak, on_failure) = match *op {
        Op::CmpXchg { weak, failure, .. } => (weak, Some(failure)),
        _ => (false, None),
    };
    let access = OrderedAccess {
        releases: releases && !matches!(op, Op::Load { .. }),
        acquires: acquires && !matches!(op, Op::Store { .. }) || on_failure.is_some_and(|it| orders(it).1),
        is_fence: matches!(op, Op::Fence { .. }),
        is_volatile,
        scope: atomic.and_then(|atomic| atomic.scope.clone()),
        is_weak,
        on_failure,
        is_private: None,
    };
    let mut effects = Effects::inert(vec![Use::VALUE; operands.len()]);
    // After a release, another thread may acquire, and then write or free.
    let others = if access.acquires || access.releases { ModRef::READ_WRITE } else { ModRef::NONE };
    effects.memory = effects.memory.with(Location::Other, others);
    effects.may_free = access.releases;
    // A volatile store may trap, and from LLVM 23 on so may a load.
    effects.may_halt =
        is_volatile && (m.options().llvm_version >= 23 || !matches!(instruction.op, Op::Load { .. }));
    effects.may_halt &= !m.world().contract.attributes.has(refines_ir::Keyword::WillReturn);
    let mut event = Event::new(kind, operands, result, effects);
    (event.ordering, event.access) = (ordering, Some(access));
    let hints = ATOMIC_METADATA.iter().filter(|kind| instruction.attachment(kind).is_some());
    event.details.push(("the metadata of an atomic operation", format!("{:?}", Vec::from_iter(hints))));
    event.doubt = (!is_volatile).then_some(Approximation::AtomicsOneByOne);
    event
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

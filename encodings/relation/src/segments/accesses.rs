//! The loads and stores of a segment, lane by lane.
//!
//! A load of the source gives an unknown. One of the target takes that of the source's load from the same place, and
//! [`order`](super::order) then checks that it comes after the same stores.

use refines_ir::{Flags, Instruction, ModRef, Op, Operand, Type};
use refines_semantics::machine::{Context, Machine};
use refines_semantics::model::{AliasId, Assumption, Error, ObjectKind, Place, Result, split_address};
use refines_semantics::value::{Lane, Value};
use refines_semantics::{attributes, memory, shape};
use refines_term::{Bits, Term};

use super::machine::{SegmentMachine, differs};
use super::screen::has_metadata_of;
use super::slices::place_of;
use super::values::{Env, operand, separated_select, unknown};
use crate::side::Side;

/// How many of the source's addresses that look alike are compared with one of the target's.
const MAX_CANDIDATES: usize = 2;

/// Fewer bytes than these cannot reach half way round addresses of 32 bits or more.
const SHORT: u64 = 1 << 20;

/// The access of one lane.
#[derive(Clone)]
pub struct Access<'m> {
    pub instruction: &'m Instruction,
    pub guard: Term,
    /// The pointer, which has no picks, with its space and where it leads.
    pub pointer: Lane,
    pub space: u32,
    pub place: Place,
    /// The address as an unknown base and a constant.
    pub base: Option<Term>,
    pub offset: i128,
    pub ty: Type,
    pub len: u64,
    pub writes: bool,
    /// What is stored, or what memory holds.
    pub value: Lane,
    pub pass: u32,
    /// Its turn among the slices, and whether each makes it.
    pub turn: u32,
    pub is_of_slice: bool,
    /// The index of the access of the other side that goes with it.
    pub twin: Option<usize>,
    /// For the target, the aliasing rules of the source's access that is made whenever it is.
    pub licence: AliasId,
}

impl Access<'_> {
    /// Whether the two move the same sort of lane.
    fn is_like(&self, other: &Self) -> bool {
        let is_data = |ty: &Type| ty.is_float() || ty.int_width().is_some_and(|bits| bits % 8 == 0);
        (self.space, self.len, self.writes) == (other.space, other.len, other.writes)
            && (self.ty == other.ty || is_data(&self.ty) && is_data(&other.ty))
    }

    pub fn is_at(&self, other: &Self) -> bool {
        self.pointer == other.pointer && self.is_like(other)
    }
}

/// The operands of a load or a store of any sort.
struct Operands {
    ty: Type,
    space: u32,
    pointers: Value,
    is_contiguous: bool,
    align: u64,
    mask: Option<Value>,
    /// What is stored, or what the lanes that are not loaded give.
    data: Value,
    writes: bool,
}

fn operands_of<'m>(
    m: &mut SegmentMachine<'_, 'm>,
    env: &Env,
    instruction: &'m Instruction,
) -> Result<Operands> {
    let (body, writes) = (m.code().body, instruction.ty.is_void());
    let name = m.code().definition.module.intrinsic_of(instruction);
    let has_length = name.is_some_and(|name| name.starts_with("vp."));
    let (pointer, align, mask, data) = match &instruction.op {
        Op::Load { pointer, access } => (pointer, Some(access.align), None, None),
        Op::Store { value, pointer, access } => (pointer, Some(access.align), None, Some(value)),
        op => {
            let (args, at) = (&op.as_call().expect("a masked access is a call").args, usize::from(writes));
            let data = if writes { args.first() } else { args.last().filter(|_| !has_length) };
            // Before LLVM 22 the alignment is an operand that follows the pointer.
            let written =
                args[at + 1].value.as_constant().filter(|it| it.ty().is_int()).and_then(|it| it.as_u64());
            let mask = &args[at + 1 + usize::from(written.is_some())].value;
            (&args[at].value, written.or(args[at].attributes.align()), Some(mask), data.map(|it| &it.value))
        }
    };
    let ty = data.map_or_else(|| instruction.ty.clone(), |data| body.type_of(data));
    let mut mask = mask.map(|mask| operand(m, env, mask)).transpose()?;
    let mut data = data.map(|data| operand(m, env, data)).transpose()?.unwrap_or_default();
    if let Some((mask, length)) = mask.as_mut().zip(instruction.operands().pop()).filter(|_| has_length) {
        let (t, length, count) = (m.terms(), operand(m, env, length)?[0], mask.len());
        let is_too_long = t.ugt(length.bits, place_of(m, &ty, count, 0)[1]);
        m.undefined_when(
            t.or(length.poison, is_too_long),
            "the explicit vector length may be past the last lane",
        );
        for (index, flag) in mask.iter_mut().enumerate() {
            let mut parts = [*flag, Lane::defined(t.ult(place_of(m, &ty, count, index)[0], length.bits))];
            m.separate_lanes(&mut parts);
            *flag = Lane::new(t.and(parts[1].bits, parts[0].bits), t.and(parts[1].bits, parts[0].poison));
        }
        if !writes {
            data = shape::poison_value(m, &ty)?;
        }
    }
    Ok(Operands {
        ty,
        is_contiguous: !body.type_of(pointer).is_vector(),
        space: body.type_of(pointer).scalar().address_space().expect("the operand is a pointer"),
        pointers: operand(m, env, pointer)?,
        align: align.unwrap_or(1).max(1),
        mask,
        data,
        writes,
    })
}

/// Executes a load or a store, and gives what it loads.
pub fn execute<'m>(m: &mut SegmentMachine<'_, 'm>, env: &Env, instruction: &'m Instruction) -> Result<Value> {
    let (t, reached) = (m.terms(), m.segment.guard);
    let Operands { ty, space, pointers, is_contiguous, align, mask, data, writes } =
        operands_of(m, env, instruction)?;
    let (aliasing, len) = (memory::aliasing_of(m, instruction)?, memory::store_size(m, ty.scalar()));
    let (count, mut result, mut passes) = (shape::lane_types(m, &ty)?.len(), Value::new(), Vec::new());
    let is_sliced = is_contiguous && m.segment.is_scalable;
    let mut undefined = m.take_undefined();
    if m.side == Side::Target && !len.is_multiple_of(align) {
        if mask.is_some() && (pointers.len() != count || is_sliced) {
            return Err(Error::Declined("a masked access is aligned beyond its lanes"));
        }
        let first = m.plain_lane(pointers[0]);
        undefined.extend(is_sliced.then(|| memory::is_misaligned(m, first, align)));
    }
    m.segment.turn += u32::from(!m.segment.is_in_span);
    for index in 0..count {
        let flag = mask.as_ref().map_or(Lane::defined(Term::TRUE), |mask| mask[index]);
        let enabled = m.require_defined(flag, "the mask is poison", "the mask is undef").bits;
        let first = m.when(enabled, |m| {
            m.require_defined(
                pointers[index % pointers.len()],
                "the pointer is poison",
                "the pointer is undef",
            )
        });
        undefined.extend(m.take_undefined());
        let distance = if pointers.len() == count { 0 } else { len * index as u64 };
        let (width, mut align) = (t.width(first.bits), align.min(1 << distance.trailing_zeros().min(32)));
        let mut pointer = Lane { bits: t.add(first.bits, t.int(width, distance)), ..first };
        if let Some(slices) = m.slices.filter(|_| is_sliced) {
            let bytes = len * count as u64;
            pointer.bits = t.add(pointer.bits, t.mul(t.resize(slices.index, width), t.int(width, bytes)));
            align = align.min(1 << bytes.trailing_zeros().min(32));
        }
        let place = Place { align, aliasing, ..memory::locate(m, space, pointer) };
        let (base, offset) = split_address(t, place.address);
        m.segment.guard = t.and(reached, enabled);
        let access = Access {
            instruction,
            guard: m.segment.guard,
            pointer,
            space,
            place,
            base,
            offset,
            ty: ty.scalar().clone(),
            len,
            writes,
            value: data.get(index).copied().unwrap_or(pointer),
            pass: m.segment.pass.unwrap_or(0),
            turn: m.segment.turn,
            is_of_slice: m.segment.is_in_span || m.segment.is_scalable,
            twin: None,
            licence: AliasId::NONE,
        };
        let access = if m.side == Side::Source { by_source(m, access)? } else { by_target(m, access)? };
        passes.push(access.pass);
        result.extend((!writes).then(|| match mask {
            None => access.value,
            // Its bits are then the source's, whatever the mask.
            Some(_) if data[index].poison == Term::TRUE => access.value.or_poison(t, t.not(enabled)),
            Some(_) => {
                let [_, loaded, other] =
                    separated_select(m, [Lane::defined(enabled), access.value, data[index]]);
                Lane::ite(t, enabled, loaded, other)
            }
        }));
        let at = m.half();
        m.segment.accesses[at].push(access);
    }
    m.segment.guard = reached;
    undefined.into_iter().for_each(|when| m.undefined_when(when, "the pointer or the mask is not defined"));
    if !writes {
        attributes::apply_metadata(m, instruction, &mut result)?;
    }
    if mask.is_none() {
        passes = vec![passes[0], passes[count - 1]];
    }
    m.settle_undefined(&passes);
    Ok(result)
}

/// Whether the object of an access is alive, and open to it, at any time just as at the start.
fn is_timeless(m: &SegmentMachine<'_, '_>, access: &Access<'_>) -> bool {
    let is_global = |kind| matches!(kind, ObjectKind::Global | ObjectKind::Constant);
    m.is_static || m.objects().is_kind(m.terms(), access.place.provenance, is_global) == Term::TRUE
}

/// Whether the source surely reads through a pointer with the same provenance in this segment.
fn is_readable(m: &SegmentMachine<'_, '_>, access: &Access<'_>) -> bool {
    let mut reads = m.segment.accesses[0].iter().filter(|it| !it.writes && it.guard == Term::TRUE);
    reads.any(|it| (it.place.provenance, it.space) == (access.place.provenance, access.space))
}

/// The alignment that a load is known to have, if it lies between two that the source surely makes from one object.
fn alignment_in_gap(m: &SegmentMachine<'_, '_>, access: &Access<'_>) -> Option<u64> {
    let key = |it: &Access<'_>| (it.place.provenance, it.space, it.base);
    let reads = m.segment.accesses[0]
        .iter()
        .filter(|it| !it.writes && it.guard == Term::TRUE && key(it) == key(access));
    let end = |it: &Access<'_>| it.offset + i128::from(it.len);
    let below = reads.clone().filter(|it| it.offset <= access.offset).max_by_key(|it| it.offset)?;
    reads.filter(|it| end(it) >= end(access)).find(|it| end(it) - below.offset < i128::from(SHORT))?;
    Some(below.place.align.min(1 << (access.offset - below.offset).trailing_zeros().min(32)))
        .filter(|_| m.terms().width(access.pointer.bits) >= 32)
}

/// Has the UB of an access. Unless it is timeless, only that of its address.
fn require_valid(m: &mut SegmentMachine<'_, '_>, access: &Access<'_>) {
    let (t, len) = (m.terms(), m.amount(access.len));
    let Access { pointer, space, place, .. } = *access;
    if is_timeless(m, access) {
        let kind = if access.writes { ModRef::WRITE } else { ModRef::READ };
        memory::require_access(m, space, pointer, len, place.align, kind, place.aliasing);
        return;
    }
    let (base, size) = memory::bounds_of(m, space, place.provenance);
    let offset = t.sub(place.address, base);
    let inside = t.and(t.ult(offset, size), t.ule(t.add(offset, len), size));
    m.undefined_when(t.not(inside), "the bytes lie outside the object");
    let misaligned = memory::is_misaligned(m, pointer, place.align);
    m.undefined_when(misaligned, "the pointer is misaligned");
}

fn by_source<'m>(m: &mut SegmentMachine<'_, 'm>, mut access: Access<'m>) -> Result<Access<'m>> {
    require_valid(m, &access);
    m.settle_undefined(&[]);
    if !access.writes {
        access.value = match still_there(m, &access) {
            Some(value) => value,
            None => unknown(m, &access.ty)?[0],
        };
    }
    Ok(access)
}

/// What an earlier load from the same place found, if no store since may have changed it.
fn still_there<'m>(m: &mut SegmentMachine<'_, 'm>, load: &Access<'m>) -> Option<Lane> {
    let (t, earlier) = (m.terms(), &m.segment.accesses[0]);
    let last = earlier.iter().rposition(|other| other.is_at(load) && !m.segment.is_aside)?;
    // The other slices store in between.
    if m.slices.is_some()
        && earlier[last].turn != load.turn
        && earlier[last..].iter().chain([load]).any(|it| it.is_of_slice)
    {
        return None;
    }
    // Only a load from a fixed place is worth a question, since the target makes one for all passes.
    let (value, is_fixed) = (earlier[last].value, std::ptr::eq(earlier[last].instruction, load.instruction));
    let is_certain = earlier[last].guard == Term::TRUE;
    let stores = earlier[last..].iter().filter(|other| other.writes);
    let stores = stores.filter(|it| {
        !(is_certain && m.world().aliasing.separates(it.place.aliasing, earlier[last].place.aliasing))
    });
    let changes = t.any(stores.map(|store| t.and(store.guard, super::order::overlap(m, load, store))));
    let passes = [load.pass.saturating_sub(1), load.pass];
    (changes == Term::FALSE || is_fixed && m.never(changes, &passes)).then_some(value)
}

fn by_target<'m>(m: &mut SegmentMachine<'_, 'm>, mut access: Access<'m>) -> Result<Access<'m>> {
    let t = m.terms();
    take_source_address(m, &mut access);
    let ours = &m.segment.accesses[0];
    let mirrors: Vec<usize> = (0..ours.len()).filter(|&index| ours[index].is_at(&access)).collect();
    let (rules, own) = (&m.world().aliasing, access.place.aliasing);
    let is_as_strong = |mirror: &Access<'_>| {
        rules.tag_implies(mirror.place.aliasing, own)
            && (rules.is_immutable(mirror.place.aliasing) || !rules.is_immutable(own))
    };
    // The target makes the accesses of one instruction for all passes before it goes on to the next.
    let rank = |&index: &usize| (ours[index].twin.is_some(), ours[index].instruction.span.start, index);
    let twin = mirrors.iter().copied().min_by_key(rank);
    if !mirrors.iter().all(|&index| is_as_strong(&ours[index]))
        || !has_metadata_of(m.codes, twin.map(|index| ours[index].instruction), access.instruction)
    {
        return Err(Error::Declined("an access of the target has stronger metadata"));
    }
    let is_aligned = mirrors.iter().all(|&index| ours[index].place.align >= access.place.align);
    let is_mirrored = t.any(mirrors.iter().map(|&index| ours[index].guard));
    let first_rules = twin.map(|index| ours[index].place.aliasing);
    let licence =
        first_rules.filter(|&first| mirrors.iter().all(|&index| ours[index].place.aliasing == first));
    access.pass = twin.map_or(0, |index| ours[index].pass);
    if !access.writes {
        access.twin = twin;
        access.value = match twin {
            Some(index) => {
                m.segment.accesses[0][index].twin = Some(m.segment.accesses[1].len());
                m.segment.accesses[0][index].value
            }
            None => unknown(m, &access.ty)?[0],
        };
    }
    // A store is later required to be made just when one of the source is.
    let require_aligned = |m: &mut SegmentMachine<'_, 'm>, pointer, align| {
        let misaligned = memory::is_misaligned(m, pointer, align);
        m.undefined_when(misaligned, "the pointer is misaligned");
    };
    if access.writes || twin.is_some() && m.never(t.and(access.guard, t.not(is_mirrored)), &[access.pass]) {
        access.licence = licence.unwrap_or(AliasId::NONE);
        require_aligned(m, access.pointer, if is_aligned { 1 } else { access.place.align });
    } else if m.world().aliasing.is_immutable(own) {
        return Err(Error::Declined("the target speculates an invariant load"));
    } else if let Some(align) = alignment_in_gap(m, &access) {
        m.assume(Assumption::SpeculatedLoad);
        require_aligned(m, access.pointer, if align >= access.place.align { 1 } else { access.place.align });
    } else if is_timeless(m, &access) || is_readable(m, &access) {
        m.assume(Assumption::SpeculatedLoad);
        require_valid(m, &access);
    } else {
        return Err(Error::Declined("the target has a load that the source does not make"));
    }
    m.settle_undefined(&[access.pass]);
    Ok(access)
}

/// Whether a `getelementptr` of the target takes a short step between two addresses that the source accesses. It then
/// stays in one object, and nothing wraps.
pub fn steps_inside(m: &mut SegmentMachine<'_, '_>, instruction: &Instruction, from: Lane, to: Lane) -> bool {
    let Op::GetElementPtr { source, indices, .. } = &instruction.op else { return false };
    if m.slices.is_some() && instruction.ty.is_scalable() {
        return false;
    }
    let (t, [from, to]) =
        (m.terms(), [from, to].map(|lane| Lane { poison: Term::FALSE, ..m.plain_lane(lane) }));
    let [Operand::Constant(index)] = &indices[..] else { return false };
    let Some((width, index)) = index.ty().int_width().zip(index.as_int()) else { return false };
    let size = shape::scaled(m, source, m.layout().alloc_size(source));
    let offset =
        Bits::from_biguint(width, index).to_i64().and_then(|index| index.checked_mul(size.try_into().ok()?));
    let is_short = |offset: i64| {
        t.width(from.bits) >= 32
            && offset.unsigned_abs() < SHORT
            && (offset >= 0 || !instruction.flags.contains(Flags::NUW))
    };
    let is_accessed =
        |pointer| m.segment.accesses[0].iter().any(|it| it.pointer == pointer && it.guard == Term::TRUE);
    size < SHORT && offset.is_some_and(is_short) && is_accessed(from) && is_accessed(to)
}

/// Gives an access of the target the terms of an address of the source, if the two are equal.
fn take_source_address<'m>(m: &mut SegmentMachine<'_, 'm>, access: &mut Access<'m>) {
    let (t, ours) = (m.terms(), &m.segment.accesses[0]);
    if ours.iter().any(|other| other.is_at(access)) {
        return;
    }
    let may_be_there = |other: &&Access<'m>| {
        other.is_like(access)
            && differs(t, other.pointer, access.pointer) != Term::TRUE
            && m.prover.may_equal(other.pointer.bits, access.pointer.bits)
    };
    let candidates: Vec<Access<'m>> =
        ours.iter().filter(may_be_there).take(MAX_CANDIDATES).cloned().collect();
    for other in candidates {
        if m.never_at_all(t.and(access.guard, differs(t, other.pointer, access.pointer)), &[0, other.pass]) {
            let place =
                Place { address: other.place.address, provenance: other.place.provenance, ..access.place };
            (access.pointer, access.place, access.base, access.offset) =
                (other.pointer, place, other.base, other.offset);
            return;
        }
    }
}

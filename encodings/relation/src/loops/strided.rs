//! A loop that fills or copies a range piece by piece, as one `memset` or `memcpy` of the part so far.
//!
//! The summary is only a guess. The source takes it at the head, so it must refine the memory that a
//! step leaves.

use refines_ir::{Instruction, ModRef, Op, Operand};
use refines_semantics::machine::Context;
use refines_semantics::model::{Error, LoopOutline, MemoryId, Place, Region, Result, State};
use refines_semantics::value::{Lane, Value};
use refines_semantics::{memory, shape};
use refines_term::Term;

use super::summary::{defined_in, instructions_in, value_in_pass};
use crate::machine::PairMachine;
use crate::objects;
use crate::obligation::{Mismatch, Obligation};

/// The values that a loop's head needs, in the order of those that it carries.
type Values = [Value];

/// The stores of a loop, taken together.
pub struct Strided<'m> {
    region: Region,
    /// The lowest write, and its pointer.
    write: &'m Instruction,
    to: &'m Operand,
    contents: Contents<'m>,
    /// How far a pass moves the pointers, if it moves them down.
    descent: Option<Term>,
    entry: State,
    at_entry: Vec<Value>,
}

#[derive(Clone, Copy)]
enum Contents<'m> {
    Fill(Lane),
    /// What the loop loads through that pointer.
    Copy(&'m Operand),
}

/// The summary to try for a loop that is entered in the current state, if its stores suggest one.
pub fn strided_summary<'m>(
    m: &mut PairMachine<'_, 'm>,
    outline: &LoopOutline,
    at_entry: &Values,
) -> Result<Option<Strided<'m>>> {
    let t = m.terms();
    let mut stores = Vec::new();
    for instruction in instructions_in(m, outline) {
        if let Some((to, contents)) = as_write(m, outline, instruction)? {
            stores
                .extend(place_at(m, outline, to, at_entry)?.map(|place| (place, instruction, to, contents)));
        }
    }
    let Some(&(first, ..)) = stores.first() else { return Ok(None) };
    let distance =
        |place: Place| t.as_const(t.sub(place.address, first.address)).and_then(|bits| bits.to_i64());
    stores.sort_by_key(|&(place, ..)| distance(place).unwrap_or(0));
    let (place, write, to, contents) = stores[0];
    let [region] = memory::regions_of(m, place.provenance)[..] else { return Ok(None) };
    let second = after_one_pass(m, outline, at_entry)?;
    let stride = place_at(m, outline, to, &second)?.map(|next| t.sub(next.address, place.address));
    let descent = stride.filter(|&stride| t.is_negative(stride) == Term::TRUE).map(|stride| t.neg(stride));
    Ok(Some(Strided {
        region,
        write,
        to,
        contents,
        descent,
        entry: m.execution.state.clone(),
        at_entry: at_entry.to_vec(),
    }))
}

/// Where an instruction writes and what, if a summary could say so.
fn as_write<'m>(
    m: &mut PairMachine<'_, 'm>,
    outline: &LoopOutline,
    instruction: &'m Instruction,
) -> Result<Option<(&'m Operand, Contents<'m>)>> {
    let (to, value) = match &instruction.op {
        Op::Store { value, pointer, .. } => (pointer, value),
        Op::Call(call) => match m.module().intrinsic_called(call) {
            Some("memset") => (&call.args[0].value, &call.args[1].value),
            Some("memcpy" | "memmove") => {
                return Ok(Some((&call.args[0].value, Contents::Copy(&call.args[1].value))));
            }
            _ => return Ok(None),
        },
        _ => return Ok(None),
    };
    let t = m.terms();
    let contents = match defined_in(m, outline, value).map(|instruction| &instruction.op) {
        Some(Op::Load { pointer, .. }) => Some(Contents::Copy(pointer)),
        Some(_) => None,
        None => {
            let lane = shape::value_of(m, value)?.first().copied().filter(|lane| t.width(lane.bits) >= 8);
            lane.map(|lane| Contents::Fill(Lane::new(t.trunc(lane.bits, 8), lane.poison)))
        }
    };
    Ok(contents.map(|contents| (to, contents)))
}

/// Notes, for the aliasing rules, that the passes before the one from `head` have accessed all of
/// their ranges. Gives the obligations that the step up to `next` adds just what it accesses.
pub fn record_ranges<'m>(
    m: &mut PairMachine<'_, 'm>,
    outline: &LoopOutline,
    strided: &Strided<'m>,
    (state, head): (&State, &Values),
    next: &Values,
) -> Result<Vec<Obligation>> {
    let (t, mut obligations) = (m.terms(), Vec::new());
    let Op::Store { value, .. } = &strided.write.op else { return Ok(obligations) };
    let size = memory::store_size(m, &m.type_of(value));
    let load = defined_in(m, outline, value).map(|load| (load, ModRef::READ));
    for (access, kind) in [(strided.write, ModRef::WRITE)].into_iter().chain(load) {
        let (Op::Store { pointer, .. } | Op::Load { pointer, .. }) = &access.op else { continue };
        let is_in_each_pass =
            m.execution.frame.body.blocks[outline.head].instructions.iter().any(|it| it.span == access.span);
        let ranges = range_so_far(m, outline, strided, pointer, head)?
            .zip(range_so_far(m, outline, strided, pointer, next)?);
        let Some(((start, len), (_, longer))) = ranges.filter(|_| is_in_each_pass) else { continue };
        if strided.descent.is_some_and(|stride| stride != m.amount(size))
            || t.as_u64(t.sub(longer, len)).is_some_and(|stride| stride != size)
        {
            continue;
        }
        let object = place_at(m, outline, pointer, head)?.map(|now| now.provenance.object);
        let strays = object.map_or(Term::TRUE, |object| t.ne(object, start.provenance.object));
        let skips = t.ne(t.sub(longer, len), m.amount(size));
        obligations.push(m.obligation(Mismatch::MissingEvent, t.or(strays, skips)));
        let now = std::mem::replace(&mut m.execution.state, state.and(t, t.is_nonzero(len)));
        let aliasing = memory::aliasing_of(m, access)?;
        memory::record_access(m, Place { aliasing, ..start }, len, kind);
        m.execution.state = now;
    }
    Ok(obligations)
}

/// Gives the current state, at the head, the memory that the passes so far have left.
pub fn take_summary<'m>(
    m: &mut PairMachine<'_, 'm>,
    outline: &LoopOutline,
    strided: &Strided<'m>,
    values: &Values,
) -> Result<()> {
    let memory = summary_memory(m, outline, strided, values)?;
    m.execution.state.set_memory(strided.region, memory);
    Ok(())
}

/// That the summary for the next pass refines the memory of the current state, at the end of a step.
pub fn check_summary<'m>(
    m: &mut PairMachine<'_, 'm>,
    outline: &LoopOutline,
    strided: &Strided<'m>,
    values: &Values,
) -> Result<Vec<Obligation>> {
    let actual = m.execution.state.clone();
    take_summary(m, outline, strided, values)?;
    let sight = objects::read_probe(m, strided.region, Term::TRUE);
    m.execution.state = actual;
    Ok(objects::compare_views(m, &[sight], Term::TRUE))
}

/// What the accesses so far may have shown, as proposed invariants: that their ranges lie within
/// their objects, and so that no counter has wrapped.
pub fn range_claims<'m>(
    m: &mut PairMachine<'_, 'm>,
    outline: &LoopOutline,
    strided: &Strided<'m>,
    values: &Values,
) -> Result<Vec<(Term, String)>> {
    let (t, mut claims) = (m.terms(), Vec::new());
    let from = if let Contents::Copy(from) = strided.contents { Some(from) } else { None };
    for (pointer, what) in [(strided.to, "written")].into_iter().chain(from.map(|from| (from, "read"))) {
        let Some((start, len)) = range_so_far(m, outline, strided, pointer, values)? else { continue };
        let (base, size) =
            memory::bounds_of(m, m.type_of(pointer).address_space().unwrap_or(0), start.provenance);
        let offset = t.sub(start.address, base);
        let is_inside = t.and(t.ult(offset, size), t.ule(len, t.sub(size, offset)));
        claims.push((t.or(t.is_zero(len), is_inside), format!("the bytes {what} so far lie in one object")));
    }
    let Some((_, len)) = range_so_far(m, outline, strided, strided.to, values)? else { return Ok(claims) };
    let scalars = strided.at_entry.iter().zip(values).filter(|(first, _)| first.len() == 1);
    for (first, now) in scalars.map(|(first, now)| (first[0], now[0])) {
        let [first, now] = [first, now].map(|lane| m.plain_lane(lane));
        let is_first = t.and(t.eq(now.bits, first.bits), t.eq(now.poison, first.poison));
        claims.push((
            t.or(t.not(first.poison), is_first),
            "a value that starts as poison stops the loop".to_owned(),
        ));
        if t.width(now.bits) == t.width(len) && now.provenance.is_none() {
            let moved = [t.sub(now.bits, first.bits), t.sub(first.bits, now.bits)];
            let text = "a counter has moved by no more than the bytes written";
            claims.extend(moved.map(|moved| (t.ule(moved, len), text.to_owned())));
        }
    }
    Ok(claims)
}

fn summary_memory<'m>(
    m: &mut PairMachine<'_, 'm>,
    outline: &LoopOutline,
    strided: &Strided<'m>,
    values: &Values,
) -> Result<MemoryId> {
    let now = std::mem::replace(&mut m.execution.state, strided.entry.clone());
    let no_range = Error::Declined("a pointer of the loop cannot be foreseen");
    let (to, len) = range_so_far(m, outline, strided, strided.to, values)?.ok_or(no_range.clone())?;
    match strided.contents {
        Contents::Fill(byte) => memory::fill(m, to, len, byte),
        Contents::Copy(from) => {
            let (from, _) = range_so_far(m, outline, strided, from, values)?.ok_or(no_range)?;
            memory::copy(m, to, from, len)?;
        }
    }
    let written = std::mem::replace(&mut m.execution.state, now);
    Ok(written.memory_of(strided.region).expect("the state has the region"))
}

/// The start and the length of the bytes that a pointer has passed over.
fn range_so_far<'m>(
    m: &mut PairMachine<'_, 'm>,
    outline: &LoopOutline,
    strided: &Strided<'m>,
    pointer: &Operand,
    values: &Values,
) -> Result<Option<(Place, Term)>> {
    let (t, first) = (m.terms(), place_at(m, outline, pointer, &strided.at_entry)?);
    Ok(first.zip(place_at(m, outline, pointer, values)?).map(|(first, now)| match strided.descent {
        None => (first, t.sub(now.address, first.address)),
        Some(stride) => {
            (Place { address: t.add(now.address, stride), ..first }, t.sub(first.address, now.address))
        }
    }))
}

/// Where a pointer leads in the pass that starts with those values.
fn place_at(
    m: &mut PairMachine<'_, '_>,
    outline: &LoopOutline,
    pointer: &Operand,
    values: &Values,
) -> Result<Option<Place>> {
    let Some(value) = value_in_pass(m, outline, pointer, values)? else { return Ok(None) };
    let plain = m.plain_lane(value[0]);
    Ok(Some(memory::locate(m, m.type_of(pointer).address_space().unwrap_or(0), plain)))
}

/// The values at the head after one pass, as far as they follow from those before it.
fn after_one_pass(m: &mut PairMachine<'_, '_>, outline: &LoopOutline, values: &Values) -> Result<Vec<Value>> {
    let mut next = values.to_vec();
    for (value, phi) in next.iter_mut().zip(&m.execution.frame.body.blocks[outline.head].instructions) {
        let Op::Phi { incoming } = &phi.op else { break };
        if let Some((operand, _)) = incoming.iter().find(|(_, from)| outline.blocks.contains(from)) {
            *value = value_in_pass(m, outline, operand, values)?.unwrap_or(value.clone());
        }
    }
    Ok(next)
}

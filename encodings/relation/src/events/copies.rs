//! A callee that writes nothing, and does not capture an argument, cannot tell a local from other memory that
//! has the same bytes and is as aligned.

use refines_semantics::machine::Context;
use refines_semantics::memory;
use refines_semantics::model::{Approximation, Event, ObjectKind, Place, Result};
use refines_semantics::value::{Lane, ObjectId, scalar};
use refines_term::Term;

use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};
use crate::state::PureCall;

/// The source's call, with the target's pointer in the place of each local that it surely can stand for.
pub fn with_originals(m: &mut PairMachine<'_, '_>, event: &Event, theirs: &PureCall) -> Result<Event> {
    let (t, mut event) = (m.terms(), event.clone());
    for (position, (ty, value)) in theirs.event.operands.iter().enumerate() {
        let (Some(space), &[original], &[copy]) =
            (ty.address_space(), &value[..], &event.operands[position].1[..])
        else {
            continue;
        };
        let Some((ours, of_original)) = copy.provenance.zip(original.provenance) else { continue };
        let [(id, Term::TRUE)] = memory::local_candidates(m, ours)[..] else { continue };
        if event.effects.uses[position].captures.is_empty()
            && m.objects().get(id).kind == ObjectKind::Stack
            && ours.object != of_original.object
            && copy == memory::pointer_to(m, space, id)
        {
            let (both, differs) =
                (t.and(m.active(), theirs.active), can_tell_apart(m, space, id, original, theirs)?);
            if m.is_impossible(t.and(both, differs)) {
                event.operands[position].1 = scalar(original);
            } else {
                let is_alike = t.not(m.plain(differs));
                m.approximate_when(t.and(both, is_alike), Approximation::ReplacedLocalArgument);
            }
        }
    }
    Ok(event)
}

/// When the memory at `original`, as the target's call finds it, fails to refine the local at the probe.
fn can_tell_apart(
    m: &mut PairMachine<'_, '_>,
    space: u32,
    local: ObjectId,
    original: Lane,
    theirs: &PureCall,
) -> Result<Term> {
    let (t, offset) = (m.terms(), m.objects().probe.address);
    let (size, align) = (m.objects().get(local).size, m.objects().get(local).align);
    let byte_at = |m: &mut PairMachine<'_, '_>, pointer: Lane| {
        let start = memory::locate(m, space, pointer);
        let place = Place { address: t.add(start.address, offset), ..start };
        m.when(Term::FALSE, |m| memory::read_bytes(m, place, 1, true)).map(|bytes| (start, bytes.lane))
    };
    let (copy, plain) = (memory::pointer_to(m, space, local), m.plain_lane(original));
    let (_, ours) = byte_at(m, copy)?;
    let own_state = std::mem::replace(m.state_mut(), theirs.state.clone());
    let found = byte_at(m, plain);
    *m.state_mut() = own_state;
    let (start, byte) = found?;

    let (base, room) = memory::bounds_of(m, space, start.provenance);
    let from = t.sub(start.address, base);
    let is_readable = t.all([
        t.ult(from, room),
        t.ule(t.add(from, size), room),
        m.world().is_alive(t, &theirs.state, start.provenance),
    ]);
    let bytes = Obligation {
        lanes: vec![(ours, byte)],
        ..Obligation::never(Mismatch::ExtraCall, t.ult(offset, size))
    };
    let is_undefined = t.or(original.poison, original.differs(t, plain));
    Ok(t.any([is_undefined, t.not(is_readable), memory::is_misaligned(m, plain, align), bytes.fails(t, &[])]))
}

//! An `alloca` in a cut loop, whose object stands for that of the current step.
//!
//! Those of earlier steps are not in the state. One that has not escaped must be out of reach by then. One that has is
//! from then on some unknown object, so both sides must leave the same in it.

use refines_ir::{Location, ModRef, TailKind};
use refines_semantics::machine::Context;
use refines_semantics::model::{Error, Ghost, Holder, Region, Result, State, memory_of};
use refines_semantics::value::{Lane, ObjectId};
use refines_term::Term;

use super::view::{compare_views, read_probe};
use crate::machine::PairMachine;
use crate::side::Side;
use crate::state::call_sites;

/// Takes the objects of a step out of the current state, in which it ends. `carried` goes on to the next step.
pub fn retire_step_locals(m: &mut PairMachine<'_, '_>, head: &State, carried: &[Lane]) -> Result<()> {
    let made = m.pair.allocations.repeated.keys().copied().filter(|id| !head.locals.contains_key(id));
    let mut made: Vec<ObjectId> = made.collect();
    if made.is_empty() {
        return Ok(());
    }
    made.sort_unstable();
    let (t, ghosts) = (m.terms(), m.state().ghosts.clone());
    let named =
        carried.iter().filter_map(|lane| lane.provenance).flat_map(|of| m.objects().candidates(t, of));
    let mut kept: Vec<ObjectId> = named.map(|(id, _)| id).collect();
    for &ghost in ghosts.keys() {
        match ghost {
            Ghost::Holds(container, _) if made.contains(&container) => {
                _ = m.state_mut().ghosts.remove(&ghost)
            }
            Ghost::Holds(_, Holder::Local(id)) => kept.push(id),
            _ => {}
        }
    }
    if kept.iter().any(|id| made.contains(id)) {
        return Err(Error::Declined("the loop hands an alloca on to its next pass"));
    }
    for id in made {
        let Some(&local) = m.state().locals.get(&id) else { continue };
        if local.escaped != Term::FALSE {
            if local.alive != Term::FALSE && tells_stack_apart(m) {
                return Err(Error::Declined("the loop leaves an alloca behind that has escaped"));
            }
            leave_behind(m, id)?;
        }
        m.state_mut().locals.remove(&id);
    }
    Ok(())
}

/// Requires the target to leave in an object what the source does.
fn leave_behind(m: &mut PairMachine<'_, '_>, id: ObjectId) -> Result<()> {
    let key = (id, m.open_cuts.len());
    if m.side == Side::Target {
        let byte = read_probe(m, Region::Local(id), Term::TRUE);
        m.pair.allocations.left_behind.insert(key, byte);
        return Ok(());
    }
    let Some(&theirs) = m.pair.allocations.left_behind.get(&key) else {
        return Err(Error::Declined("only the source's loop lets an alloca escape"));
    };
    compare_views(m, &[theirs], Term::TRUE).into_iter().for_each(|obligation| m.require(obligation));
    Ok(())
}

/// Whether a rule may apply that treats the function's stack otherwise than unknown objects.
fn tells_stack_apart(m: &PairMachine<'_, '_>) -> bool {
    m.config.use_bodies
        || [m.pair.source, m.pair.target].into_iter().any(|side| {
            memory_of(side.function).at(Location::Other) != ModRef::READ_WRITE
                || call_sites(side).any(|site| {
                    site.intrinsic() == Some("stackrestore")
                        || matches!(site.call.tail, Some(TailKind::Tail | TailKind::MustTail))
                })
        })
}

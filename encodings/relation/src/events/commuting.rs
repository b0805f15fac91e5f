//! Calls that only compute with the memory of their arguments. Where the target has reordered calls, these are
//! matched one to one in any order: each does the same if it finds the same operands and bytes.

use std::rc::Rc;

use refines_ir::{Location, ModRef};
use refines_semantics::call;
use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, Event, Result};
use refines_semantics::value::Value;
use refines_term::Term;

use super::compare::{compare_events, require_written_alive, view_of};
use crate::machine::PairMachine;
use crate::promises;
use crate::side::Side;
use crate::state::PureCall;

/// Whether the event is such a call.
pub fn commutes(m: &PairMachine<'_, '_>, event: &Event) -> bool {
    let effects = &event.effects;
    m.pair.promised.reorders_calls
        && event.at_site.is_some()
        && effects.writes()
        && effects.is_removable()
        && effects.memory.with(Location::Argument, ModRef::NONE).anywhere().is_empty()
        && !effects.may_synchronize()
        && !effects.has_fresh_result
        && !m.is_in_cut_loop()
}

/// Makes the call, and gives its result.
pub fn commuting_call(m: &mut PairMachine<'_, '_>, mut event: Event) -> Result<Value> {
    promises::check_own_promises(m, &event);
    call::begin_initializing(m, &event, None);
    let (active, step) = (m.active(), m.execution.step);
    let is_partner = |(theirs, matched): &(Rc<PureCall>, Term)| {
        *matched == Term::FALSE
            && theirs.active == active
            && theirs.event.effects.writes()
            && event.is_like(&theirs.event)
            && (event.callee, &event.operands) == (theirs.event.callee, &theirs.event.operands)
    };
    if let Some(index) = m.pair.pure_calls.made.iter().position(is_partner).filter(|_| m.side == Side::Source)
    {
        m.pair.pure_calls.made[index].1 = active;
        let theirs = m.pair.pure_calls.made[index].0.clone();
        compare_events(m, &event, &theirs.event, (&theirs.view, &theirs.response), Term::TRUE, theirs.step);
        require_written_alive(m, &event, &theirs.state, Term::TRUE);
        return call::apply_response(m, &event, &theirs.response, None);
    }
    let (view, number, state) = (view_of(m, &event), m.pair.events.next_number(), m.state().clone());
    let response = call::respond(m, &event, number, false)?;
    let result = call::apply_response(m, &event, &response, None)?;
    if m.side == Side::Source {
        m.approximate_when(Term::TRUE, Approximation::WriteThroughOtherPointer);
    } else {
        event.doubt.get_or_insert(Approximation::WriteThroughOtherPointer);
        let made = PureCall { event, active, epoch: None, state, view, response, step };
        m.pair.pure_calls.made.push((Rc::new(made), Term::FALSE));
    }
    Ok(result)
}

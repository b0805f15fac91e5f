//! Calls that return twice.
//!
//! A second return finds the SSA values as they were at the call, and memory as it was at some later call that did not
//! return. So the one answer of the event stands for every return, provided that it may change all memory, and that each
//! such later call compares all memory. Locals are no exception, whether or not their address is known.

use refines_semantics::machine::Context;
use refines_semantics::memory;
use refines_semantics::model::{Approximation, Assumption, Event, ObjectKind};
use refines_semantics::value::Lane;
use refines_term::Term;

use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};

/// Lets the environment have every local, before a call that returns twice. One that only the source has keeps its bytes.
pub fn share_locals(m: &mut PairMachine<'_, '_>) {
    let t = m.terms();
    m.pair.events.has_second_returns = true;
    for (id, local) in m.state().locals.clone() {
        m.approximate_when(t.not(local.escaped), Approximation::SecondReturn);
        if !m.pair.pairing.unpaired.contains(&id) {
            let pointer = Lane::pointer(m.objects().get(id).address, m.objects().provenance(t, id));
            memory::escape_lanes(m, &[pointer], Term::TRUE);
        } else if m.objects().get(id).kind == ObjectKind::Stack {
            m.assume(Assumption::IndeterminateLocals);
        } else {
            let claim =
                Mismatch::Claim("drops an allocation that a second return may find changed".to_owned());
            let doubt = Some(Approximation::SecondReturn);
            m.pair.require_apart(Obligation { doubt, ..m.obligation(claim, local.alive) });
        }
    }
}

/// Whether an event may jump back to a call that returns twice, as `longjmp` does.
pub fn may_jump_back(m: &PairMachine<'_, '_>, event: &Event) -> bool {
    m.pair.events.has_second_returns && event.effects.writes() && event.stated.may_halt
}

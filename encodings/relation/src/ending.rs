//! How a run ends: it returns, unwinds, or goes on for ever. Both sides must end alike.

use refines_ir::Type;
use refines_semantics::execute::Ending;
use refines_semantics::machine::Context;
use refines_semantics::model::{ObjectKind, Result, State};
use refines_semantics::value::Value;
use refines_semantics::{execute, memory};
use refines_term::Term;

use crate::machine::PairMachine;
use crate::obligation::Mismatch;
use crate::side::Side;
use crate::state::View;
use crate::{objects, promises};

/// All the runs of one side that end in one way.
pub struct End {
    ending: Ending,
    state: State,
    /// What is returned or thrown.
    value: Value,
    view: View,
}

/// The ways in which the function ends, once it has been executed.
pub fn run_ends(m: &mut PairMachine<'_, '_>) -> Result<Vec<End>> {
    let mut ends = Vec::new();
    for (ending, edges) in execute::take_exits(m) {
        if let Some(edge) = m.join(edges) {
            let value = execute::leave(m, ending, edge)?;
            ends.push(as_seen_by_caller(m, ending, value));
        }
    }
    Ok(ends)
}

/// What the caller finds after a run that has just ended with `value`.
fn as_seen_by_caller(m: &mut PairMachine<'_, '_>, ending: Ending, mut value: Value) -> End {
    let t = m.terms();
    if ending == Ending::Never {
        return End { ending, state: m.state().clone(), value, view: View::new() };
    }
    if ending == Ending::Return {
        promises::check_result_promises(m, &value);
    }
    promises::doubt_dead_bytes(m, ending);
    if ending == Ending::Unwind {
        // `captures(ret: ...)` does not cover what is thrown.
        memory::escape_lanes(m, &value, Term::TRUE);
    }
    promises::check_captures(m, &value);
    memory::escape_lanes(m, &value, Term::TRUE);
    let visible = |m: &PairMachine<'_, '_>, id| match m.objects().get(id).kind {
        ObjectKind::Exclusive => Term::TRUE,
        ObjectKind::Heap => m.state().locals[&id].escaped,
        _ => Term::FALSE,
    };
    let mut view =
        if m.side == Side::Target { objects::visible_memory(m, true, &[], visible) } else { View::new() };
    // What the caller gets is based on no argument any more.
    for lane in value.iter_mut().chain(view.iter_mut().map(|sight| &mut sight.byte)) {
        lane.provenance = lane.provenance.map(|of| of.based_on(t, None));
    }
    End { ending, state: m.state().clone(), value, view }
}

/// Requires the target, whose ends are given, to end as the source does.
pub fn compare_ends(m: &mut PairMachine<'_, '_>, theirs: &[End]) -> Result<()> {
    let t = m.terms();
    for ours in run_ends(m)? {
        m.execution.state = ours.state;
        let theirs = theirs.iter().find(|end| end.ending == ours.ending);
        let in_step = theirs.map_or(Term::FALSE, |end| {
            t.and(end.state.active(t), t.eq(end.state.last_event.number, m.execution.state.last_event.number))
        });
        m.require(m.obligation(Mismatch::Ending(ours.ending), t.not(in_step)));
        let Some(theirs) = theirs else { continue };
        let ty = match ours.ending {
            Ending::Return => m.execution.frame.function.ty.result.clone(),
            _ => m.world().exception_type.clone().unwrap_or_else(Type::void),
        };
        let first = m.pair.obligations.len();
        m.require_refined(Mismatch::Result(ty), in_step, &ours.value, &theirs.value, None);
        for obligation in objects::compare_views(m, &theirs.view, in_step) {
            m.require(obligation);
        }
        objects::settle_ending(m, first);
        for sight in &theirs.view {
            let leaks = t.all([
                in_step,
                sight.when,
                sight.alive,
                t.not(objects::read_probe(m, sight.region, sight.when).alive),
            ]);
            m.require(m.obligation(Mismatch::Liveness(objects::probe_in(m, sight.region).0.object), leaks));
        }
    }
    Ok(())
}

//! What a step of a cut loop changes, as the rules report it, and the calls that cannot stand for many.

use refines_semantics::machine::CallOperands;
use refines_semantics::memory::Allocator;
use refines_semantics::model::{CallSite, Error, Ghost, LoopOutline, Place, Region, Result, changed_keys};
use refines_semantics::value::Value;
use refines_semantics::{execute, memory};

use super::variables::learn_variable;
use crate::machine::PairMachine;
use crate::plan::Cut;
use crate::side::Side;
use crate::state::{Head, TargetCut};

/// Notes a write, for the cut loops around it.
pub fn note_write(m: &mut PairMachine<'_, '_>, place: Place) {
    if !m.is_in_cut_loop() {
        return;
    }
    let is_store = m.execution.frame.callers.is_empty()
        && m.execution.step.is_some_and(|step| {
            matches!(m.execution.run.steps[step].instruction.op, refines_ir::Op::Store { .. })
        });
    for region in memory::regions_of(m, place.provenance) {
        note_region(m, region, !is_store);
    }
}

/// Notes that a region changes other than by a store.
pub fn note_havoc(m: &mut PairMachine<'_, '_>, region: Region) {
    note_region(m, region, true);
}

fn note_region(m: &mut PairMachine<'_, '_>, region: Region, is_opaque: bool) {
    for cut in &m.open_cuts {
        let written = &mut m.pair.cuts.plan.shape_mut(m.side, cut.header).written;
        if written.get(&region) < Some(&is_opaque) {
            written.insert(region, is_opaque);
            (m.pair.cuts.is_stale, m.execution.world.log.is_draft) = (true, true);
        }
    }
}

/// Adds to the shape what the step, which ends in the current state, has changed.
pub fn learn(
    m: &mut PairMachine<'_, '_>,
    outline: &LoopOutline,
    cut: &Cut,
    head: &Head,
    partner: Option<&TargetCut>,
) -> Result<()> {
    let (before, after) = (&head.state, m.execution.state.clone());
    if cut.group.is_none() && before.last_event != after.last_event {
        return Err(Error::Declined("a loop with events has no partner"));
    }
    let mut shape = m.pair.cuts.plan.shape_mut(m.side, outline.header).clone();
    let mut is_new = m.side == Side::Target
        && before.clock != after.clock
        && !std::mem::replace(&mut shape.advances_clock, true);
    for id in changed_keys(&before.locals, &after.locals) {
        let (Some(was), Some(is)) = (before.locals.get(&id), after.locals.get(&id)) else {
            return Err(Error::Declined("the loop allocates an object"));
        };
        is_new |= was.escaped != is.escaped && shape.escaping.insert(id);
        is_new |= was.alive != is.alive && shape.dying.insert(id);
    }
    for ghost in changed_keys(&before.ghosts, &after.ghosts) {
        if matches!(ghost, Ghost::Freed(_) | Ghost::Invariant(_)) {
            return Err(Error::Declined("the loop ends the life of an object"));
        }
        is_new |= shape.ghosts.insert(ghost);
    }
    let theirs = partner.map_or(&[][..], |theirs| &theirs.head.bindings);
    for binding in &head.bindings {
        is_new |= binding.next.is_some_and(|next| learn_variable(m, &mut shape, binding, next, theirs));
    }
    m.pair.cuts.is_stale |= is_new;
    // An encoding that is to be made again only has to find out what its loops change.
    m.execution.world.log.is_draft |= is_new;
    *m.pair.cuts.plan.shape_mut(m.side, outline.header) = shape;
    Ok(())
}

/// A call that stands for one in each pass. One object cannot stand for those of all passes.
pub fn call_in_cut_loop<'m>(
    m: &mut PairMachine<'_, 'm>,
    site: &CallSite<'m>,
    operands: &CallOperands<'_>,
) -> Result<Value> {
    if site.intrinsic() == Some("invariant.start") {
        return Err(Error::Declined("the loop has an llvm.invariant.start"));
    }
    if site.intrinsic().is_none() && Allocator::of(site).is_some() {
        return execute::call_by_attributes(m, site, operands);
    }
    execute::run_callee(m, site, operands)
}

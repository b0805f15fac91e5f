//! Relates volatile and atomic accesses and fences, beyond their operands and their ordering.

use refines_ir::{Atomic, Instruction, Op, Ordering};
use refines_semantics::call::{is_as_strong, orders};
use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, Event, Region};
use refines_semantics::value::{Lane, ObjectId, Provenance};
use refines_term::Term;

use crate::machine::PairMachine;
use crate::objects;
use crate::obligation::{Mismatch, Obligation};
use crate::side::Side;
use crate::state::ProbedByte;

/// The scope that orders only a thread's own signal handlers.
const SINGLE_THREAD: &str = "singlethread";

/// Gets an event ready, and says whether it is to happen: a fence may have merged into a neighbour.
pub fn prepare_access(m: &mut PairMachine<'_, '_>, event: &mut Event) -> bool {
    let Some(access) = &mut event.access else { return true };
    if access.is_fence && merges_fences(m) {
        let Some(ordering) = merged_ordering(m) else { return false };
        (event.ordering, (access.releases, access.acquires)) = (ordering, orders(ordering));
        (event.effects.may_free, event.stated.may_free) = (access.releases, access.releases);
    }
    if m.side == Side::Target && access.is_fence && access.releases {
        let is_hidden = |m: &PairMachine<'_, '_>, id| m.terms().not(m.state().locals[&id].escaped);
        let view = objects::visible_memory(m, false, &[], is_hidden);
        m.pair.threads.unpublished.insert(m.execution.step, view);
    }
    if m.side == Side::Target
        && !access.is_volatile
        && let Some(is_private) = access.is_private.filter(|&it| it != Term::FALSE)
    {
        // The source's is no event if its `alloca` has fewer uses.
        m.approximate_when(
            m.terms().and(is_private, m.terms().bool(has_atomic_slot(m))),
            Approximation::OrderedAccessToLocal,
        );
    }
    // SROA may change the type of a volatile access to a local, and never drops one.
    if m.side == Side::Source && access.is_volatile && access.is_private == Some(Term::TRUE) {
        let [before, after] = count_on_each_side(m, |op| match op {
            Op::Load { access, .. } | Op::Store { access, .. } => access.volatile,
            _ => false,
        });
        event.doubt = event.doubt.take().filter(|_| after >= before);
    }
    true
}

/// Whether the source has an atomic load or store straight at an `alloca`.
fn has_atomic_slot(m: &PairMachine<'_, '_>) -> bool {
    let body = m.pair.source.function.body.as_ref().expect("the function has a body");
    body.instructions().any(|instruction| match &instruction.op {
        Op::Load { pointer, access } | Op::Store { pointer, access, .. } if access.atomic.is_some() => {
            let made_by = pointer.as_local().and_then(|value| body.instruction_of(value));
            made_by.is_some_and(|it| matches!(it.op, Op::Alloca { .. }))
        }
        _ => false,
    })
}

fn count_on_each_side(m: &PairMachine<'_, '_>, test: impl Fn(&Op) -> bool) -> [usize; 2] {
    [m.pair.source, m.pair.target].map(|side| {
        side.function.body.iter().flat_map(|body| body.instructions()).filter(|it| test(&it.op)).count()
    })
}

/// Fences that a pass has left alone match one by one, whatever else has come or gone between them.
fn merges_fences(m: &mut PairMachine<'_, '_>) -> bool {
    let merges = m.pair.threads.merges_fences.unwrap_or_else(|| {
        let [before, after] = count_on_each_side(m, |op| matches!(op, Op::Fence { .. }));
        before != after
    });
    *m.pair.threads.merges_fences.insert(merges)
}

/// Fences with no access or call between them act as one for each scope. Gives its ordering at the first of
/// them, unless those of the whole system cover it.
fn merged_ordering(m: &PairMachine<'_, '_>) -> Option<Ordering> {
    let step = &m.execution.run.steps[m.execution.step.expect("a fence is a step")];
    let is_current = |instruction: &Instruction| std::ptr::eq(instruction, step.instruction);
    let separates = |instruction: &Instruction| {
        use Op::{AtomicRmw, Call, CmpXchg, Load, Store, VaArg};
        matches!(
            instruction.op,
            Load { .. } | Store { .. } | AtomicRmw { .. } | CmpXchg { .. } | VaArg { .. } | Call(_)
        )
    };
    let mut stretches = m.execution.frame.body.blocks[step.block].instructions.split(separates);
    let stretch = stretches.find(|stretch| stretch.iter().any(is_current)).expect("the block has the fence");
    let fences: Vec<(bool, &Atomic)> = stretch
        .iter()
        .filter_map(|instruction| match &instruction.op {
            Op::Fence { atomic } => Some((is_current(instruction), atomic)),
            _ => None,
        })
        .collect();
    let scope = fences.iter().find(|(is_current, _)| *is_current)?.1.scope.as_deref();
    let joined = |scope: Option<&str>| {
        let of_scope = fences.iter().filter(|(_, atomic)| atomic.scope.as_deref() == scope);
        of_scope.map(|(_, atomic)| atomic.ordering).reduce(|a, b| match () {
            () if is_as_strong(a, b) => a,
            () if is_as_strong(b, a) => b,
            () => Ordering::AcqRel,
        })
    };
    let is_first = fences.iter().find(|(_, atomic)| atomic.scope.as_deref() == scope)?.0;
    let is_covered = |own| scope.is_some() && joined(None).is_some_and(|system| is_as_strong(system, own));
    joined(scope).filter(|&own| is_first && !is_covered(own))
}

/// Requires, when `is` holds, that the target's access synchronises with all that the source's does.
pub fn compare_accesses(
    m: &mut PairMachine<'_, '_>,
    ours: &Event,
    theirs: &Event,
    is: Term,
    target_step: Option<usize>,
) {
    let (t, Some(ours), Some(theirs)) = (m.terms(), &ours.access, &theirs.access) else { return };
    let mut forbid = |what: &str, doubt| {
        m.require(Obligation { doubt, ..m.obligation(Mismatch::Claim(what.to_owned()), is) });
    };
    if theirs.is_weak && !ours.is_weak {
        forbid("makes a cmpxchg weak", None);
    }
    if theirs.on_failure.zip(ours.on_failure).is_some_and(|(theirs, ours)| !is_as_strong(theirs, ours)) {
        forbid("weakens the ordering of a cmpxchg that fails", None);
    }
    match (ours.scope.as_deref(), theirs.scope.as_deref()) {
        (_, None) | (Some(SINGLE_THREAD), _) => {}
        (None, _) | (_, Some(SINGLE_THREAD)) => forbid("narrows the scope of an atomic operation", None),
        (before, after) if before == after => {}
        _ => {
            let what = "the scope of an atomic operation";
            forbid(&format!("changes {what}"), Some(Approximation::ChangedCallDetail(what.to_owned())));
        }
    }
    if let Some((a, b)) = ours.is_private.zip(theirs.is_private) {
        // The same local may have escaped on one side only.
        m.approximate_when(t.and(is, t.ne(a, b)), Approximation::OrderedAccessToLocal);
    }
    if ours.is_fence && ours.releases {
        compare_unpublished(m, is, target_step);
    }
}

/// A release fence also orders the writes to a local that is published only after it.
fn compare_unpublished(m: &mut PairMachine<'_, '_>, is: Term, target_step: Option<usize>) {
    let (t, ids) = (m.terms(), Vec::<ObjectId>::from_iter(m.state().locals.keys().copied()));
    for id in ids {
        let is_published = t.and(m.pair.allocations.escapes(id), t.not(m.state().locals[&id].escaped));
        if is_published == Term::FALSE {
            continue;
        }
        let region = Region::Local(id);
        let view = m.pair.threads.unpublished.get(&target_step);
        let sight = view.and_then(|view| view.iter().copied().find(|sight| sight.region == region));
        let sight = sight.unwrap_or_else(|| {
            // The target allocates it after the fence.
            let byte = Lane::pointer(m.undef_bits(8), Provenance::none(t));
            ProbedByte { region, when: Term::TRUE, byte, alive: Term::TRUE }
        });
        let sight = ProbedByte { when: t.and(sight.when, is_published), alive: Term::TRUE, ..sight };
        for obligation in objects::compare_views(m, &[sight], is) {
            let index = m.pair.obligations.len();
            m.require(obligation);
            m.pair.threads.early.extend((index < m.pair.obligations.len()).then_some((index, id)));
        }
    }
}

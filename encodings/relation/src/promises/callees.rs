//! What the target's attributes bar, and one of its callees may do.

use refines_ir::{Atomic, Keyword, Location, ModRef, Op, Ordering};
use refines_semantics::machine::Context;
use refines_semantics::memory;
use refines_semantics::model::{
    Approximation, Event, Permissions, Place, Undefined, access_through, memory_of,
};
use refines_term::Term;

use super::captures::check_callee_captures;
use super::initializes::check_callee_initializes;
use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};
use crate::side::Side;
use crate::state::instructions;

/// The UB of an event doing what the target's own attributes bar, where the source's do not.
pub fn check_own_promises(m: &mut PairMachine<'_, '_>, event: &Event) {
    let (source, target, effects) = (m.pair.source.function, m.pair.target.function, &event.effects);
    if m.side == Side::Source {
        return;
    }
    check_callee_captures(m, event);
    check_callee_initializes(m, event);
    let adds = |keyword| target.attributes.has(keyword) && !source.attributes.has(keyword);
    let states = |keyword| effects.states(keyword);
    let access = m
        .execution
        .step
        .map(|step| &m.execution.run.steps[step].instruction.op)
        .filter(|op| op.as_call().is_none());
    // A stronger ordering may break a `nosync` that both sides have.
    let keeps_silent = || {
        !instructions(source)
            .any(|it| it.op.as_call().is_none() && synchronizes(&it.op, m.options().llvm_version))
    };
    if let Some(op) =
        access.filter(|_| adds(Keyword::NoSync) || target.attributes.has(Keyword::NoSync) && keeps_silent())
    {
        let is_broken = m.terms().bool(synchronizes(op, m.options().llvm_version));
        m.undefined_when(is_broken, "the instruction synchronises, and the function is nosync");
    }
    if adds(Keyword::MustProgress) && !source.attributes.has(Keyword::WillReturn) && may_spin(m, event) {
        let claim = m.obligation(Mismatch::Claim("adds mustprogress".to_owned()), Term::TRUE);
        m.pair.require_apart(Obligation { doubt: Some(Approximation::MustProgress), ..claim });
    }
    let first = m.execution.run.undefined.len();
    let (before, after) = (memory_of(source), memory_of(target));
    let mut parts = Location::ALL.iter().filter(|&&part| part != Location::Argument);
    let broken = [
        (
            parts.any(|&part| !after.at(part).contains(effects.memory.at(part) & before.at(part))),
            "the callee may break the function's memory attribute",
        ),
        (
            adds(Keyword::NoFree) && access.is_none() && effects.may_free && !states(Keyword::NoFree),
            "the callee may free, and the function is nofree",
        ),
        (
            adds(Keyword::NoSync) && access.is_none() && effects.may_synchronize(),
            "the callee may synchronise, and the function is nosync",
        ),
        (
            adds(Keyword::NoRecurse)
                && access.is_none()
                && !states(Keyword::NoRecurse)
                && !states(Keyword::NoCallback),
            "the callee may call back, and the function is norecurse",
        ),
        (
            effects.is_convergent
                && source.attributes.has(Keyword::Convergent)
                && !target.attributes.has(Keyword::Convergent),
            "the callee is convergent, and the function is not",
        ),
    ];
    for (_, why) in broken.into_iter().filter(|&(is_broken, _)| is_broken) {
        m.undefined_when(Term::TRUE, why);
    }
    let restricts = |function: &refines_ir::Function| {
        function
            .params
            .iter()
            .map(|parameter| {
                (access_through(&parameter.attributes), parameter.attributes.has(Keyword::NoFree))
            })
            .collect::<Vec<_>>()
    };
    if before != after || restricts(source) != restricts(target) {
        for (position, lane) in event.pointers(ModRef::READ_WRITE) {
            let (usage, lane) = (effects.uses[position], m.plain_lane(lane));
            let place =
                memory::locate(m, event.operands[position].0.scalar().address_space().unwrap_or(0), lane);
            check_added_promises(m, place, usage.access, usage.frees);
        }
    }
    for index in first..m.execution.run.undefined.len() {
        let reason =
            event.doubt.clone().or_else(|| adds(Keyword::NoRecurse).then_some(Approximation::NoRecurse));
        reason
            .into_iter()
            .for_each(|reason| m.execution.world.approximate(m.execution.run.undefined[index].when, reason));
    }
}

/// Whether the callee may write and never end, without being bound to make progress.
fn may_spin(m: &PairMachine<'_, '_>, event: &Event) -> bool {
    let call = m.execution.step.and_then(|step| m.execution.run.steps[step].instruction.op.as_call());
    call.filter(|_| event.at_site.is_some() && event.effects.may_halt && event.effects.writes()).is_some_and(
        |call| {
            let callee = call.direct_callee().and_then(|id| m.module().global(id).as_function());
            !callee
                .iter()
                .map(|it| &it.attributes)
                .chain([&call.attributes])
                .any(|it| it.has(Keyword::MustProgress))
        },
    )
}

/// Whether `nosync` bars an instruction other than a call.
fn synchronizes(op: &Op, llvm_version: u32) -> bool {
    let orders = |ordering| !matches!(ordering, Ordering::Unordered | Ordering::Monotonic);
    let is_shared = |atomic: &&Atomic| atomic.scope.as_deref() != Some("singlethread");
    let (access, on_failure) = match op {
        Op::Fence { atomic } => return is_shared(&atomic),
        Op::CmpXchg { access, failure, .. } => (access, *failure),
        Op::Load { access, .. } | Op::Store { access, .. } | Op::AtomicRmw { access, .. } => {
            (access, Ordering::Unordered)
        }
        _ => return false,
    };
    access.volatile && llvm_version < 23
        || access
            .atomic
            .as_ref()
            .filter(is_shared)
            .is_some_and(|atomic| orders(atomic.ordering) || orders(on_failure))
}

/// The UB of a callee using a pointer in a way that only the target's attributes bar.
fn check_added_promises(m: &mut PairMachine<'_, '_>, place: Place, access: ModRef, frees: bool) {
    let (t, first) = (m.terms(), m.execution.run.undefined.len());
    let check = |m: &mut PairMachine<'_, '_>| {
        access.iter().for_each(|kind| memory::check_promises(m, place, kind));
        if frees {
            memory::check_may_free(m, place.provenance);
        }
        m.execution.run.undefined.split_off(first)
    };
    let own =
        std::mem::replace(&mut m.execution.promises.permissions, Permissions::of(m.pair.source.function));
    let in_source = t.any(check(m).iter().map(|undefined| undefined.when));
    m.execution.promises.permissions = own;
    for undefined in check(m) {
        m.execution
            .run
            .undefined
            .push(Undefined { when: t.and(undefined.when, t.not(in_source)), ..undefined });
    }
}

/// The UB of the target calling an allocator, if it narrows what it does to inaccessible memory.
pub fn check_allocator_allowed(m: &mut PairMachine<'_, '_>) {
    let [before, after] =
        [m.pair.source, m.pair.target].map(|side| memory_of(side.function).at(Location::Inaccessible));
    let is_barred = m.side == Side::Target && !after.contains(before);
    m.undefined_when(m.terms().bool(is_barred), "the function's memory attribute bars the allocator");
}

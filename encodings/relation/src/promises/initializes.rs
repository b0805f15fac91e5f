//! `initializes` on a parameter: the first access to each of the bytes through it is a plain write, which comes
//! before the function returns. The probe stands for any of them.

use refines_ir::{AttributeKind, Function, Instruction, ModRef, Op};
use refines_semantics::machine::Context;
use refines_semantics::memory;
use refines_semantics::model::{Approximation, Event, Ghost, Place, Step};
use refines_semantics::value::{Lane, Value};
use refines_term::Term;

use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};
use crate::state::{base_argument, instructions, rebuilds_pointers};

/// Uses the source's promise, on either side: what it reads too early is undef. Other pointers may read the
/// bytes as they were, so this is only done where it has none.
pub fn forget_early_bytes(m: &mut PairMachine<'_, '_>, arguments: &[Value]) {
    let (t, source) = (m.terms(), m.pair.source.function);
    for (position, parameter) in source.params.iter().enumerate() {
        let Some(ranges) =
            parameter.attributes.initializes().filter(|_| reads_only_through(source, position))
        else {
            continue;
        };
        let start = place_of(m, parameter.ty.address_space(), arguments[position][0]);
        for &(from, to) in ranges {
            let place =
                Place { address: t.add(start.address, t.signed(t.width(start.address), from)), ..start };
            let byte = Lane::defined(m.undef_bits(8));
            memory::fill(m, place, m.amount(to.abs_diff(from)), byte);
        }
    }
}

/// Whether a function starts with a load, and reads no memory but through the argument at that position.
fn reads_only_through(function: &Function, position: usize) -> bool {
    let Some(body) = &function.body else { return false };
    let first = body.instructions().find(|it| matches!(it.op, Op::Load { .. } | Op::Store { .. }));
    first.is_some_and(|it| matches!(it.op, Op::Load { .. }))
        && body.instructions().all(|instruction| match &instruction.op {
            Op::Load { pointer, access } => {
                base_argument(body, pointer) == Some(position) && !memory::is_ordered(access)
            }
            Op::Store { access, .. } => !memory::is_ordered(access),
            Op::CmpXchg { .. } | Op::AtomicRmw { .. } | Op::Fence { .. } | Op::VaArg { .. } => false,
            op => op.as_call().is_none(),
        })
}

/// Requires that a callee of the target cannot read such bytes too early, and notes those that it initialises.
pub fn check_callee_initializes(m: &mut PairMachine<'_, '_>, event: &Event) {
    let (t, Some(step)) = (m.terms(), m.execution.step) else { return };
    let goes_on_regardless = event.effects.may_unwind
        && (!m.frame().callers.is_empty() || m.execution.run.steps[step].instruction.op.is_terminator());
    for position in added(m) {
        let is_early = t.and(is_promised(m, position), t.not(is_written_before(m, position, step)));
        for (at, lane) in event.pointers(ModRef::READ_WRITE) {
            let place = place_of(m, event.operands[at].0.scalar().address_space(), lane);
            let ranges = event.effects.promises.iter().find_map(|promise| match promise {
                (Some(on), AttributeKind::Initializes(ranges)) if *on == at => Some(&ranges[..]),
                _ => None,
            });
            let (is_based, covers) = (place.provenance.is_based_on(t, position), is_within(m, place, ranges));
            if event.effects.uses[at].access.contains(ModRef::READ) {
                let claim =
                    Mismatch::Claim("lets a callee read bytes that it has not yet initialised".to_owned());
                let obligation = m.obligation(claim, t.all([is_early, is_based, t.not(covers)]));
                m.pair.require_apart(Obligation { doubt: event.doubt.clone(), ..obligation });
            }
            if !goes_on_regardless {
                let written = t.all([m.active(), is_based, covers]);
                m.pair.promised.initialized.push((step, position, written));
            }
        }
        if event.effects.elsewhere().contains(ModRef::READ) {
            let claim = Mismatch::Claim("shares bytes that it has not yet initialised".to_owned());
            let obligation = m.obligation(claim, t.and(is_early, m.state().ghost(Ghost::Captured(position))));
            m.pair.require_apart(Obligation {
                doubt: Some(Approximation::CopiesOfRestrictedArgument),
                ..obligation
            });
        }
    }
}

/// Requires the target, at its end, to have kept what it adds.
pub fn check_initializes(m: &mut PairMachine<'_, '_>) {
    let t = m.terms();
    for position in added(m) {
        let (promised, mut faults) = (is_promised(m, position), Vec::new());
        // A pointer that comes back from a callee, or from an integer, may be based on the argument too.
        let has_copies = m.pair.promised.lends_copies || rebuilds_pointers(m.pair.target.function);
        let given = m.pair.promised.arguments[position][0];
        let object = m.plain_lane(given).provenance.filter(|_| has_copies).map(|of| of.object);
        for access in &m.execution.run.accesses {
            let of = access.place.provenance;
            let is_based = object.map_or(of.is_based_on(t, position), |object| t.eq(of.object, object));
            let Some(index) = access.step.filter(|_| is_based != Term::FALSE) else { continue };
            let step = &m.execution.run.steps[index];
            if if access.writes { is_special(step) } else { is_used(step.function, step.instruction) } {
                let touches = t.all([access.active, is_based, access.covers(t, m.objects().probe.address)]);
                let claim = "states initializes of bytes whose first access is no plain write";
                faults.push((
                    claim,
                    Some(index),
                    t.and(touches, t.not(is_written_before(m, position, index))),
                ));
            }
        }
        if let Some((returns, _)) = m.execution.run.returns {
            let unwritten = t.and(returns, t.not(is_written_before(m, position, usize::MAX)));
            faults.push(("states initializes of bytes that it does not write", None, unwritten));
        }
        let doubt = has_copies.then_some(Approximation::CopiesOfRestrictedArgument);
        for (claim, target_step, when) in faults {
            let obligation = Obligation::never(Mismatch::Claim(claim.to_owned()), t.and(promised, when));
            m.pair.require_apart(Obligation { target_step, doubt: doubt.clone(), ..obligation });
        }
    }
}

/// The positions of the parameters to which the target gives other ranges than the source.
fn added(m: &PairMachine<'_, '_>) -> Vec<usize> {
    let ranges =
        |function: &Function, at: usize| function.params[at].attributes.initializes().map(<[_]>::to_vec);
    let (source, target) = (m.pair.source.function, m.pair.target.function);
    let watched = m.execution.promises.watched();
    watched.filter(|&at| ranges(target, at).is_some() && ranges(target, at) != ranges(source, at)).collect()
}

/// Whether only the target promises to initialise the probed byte through that argument.
fn is_promised(m: &mut PairMachine<'_, '_>, position: usize) -> Term {
    let (t, source, target) = (m.terms(), m.pair.source.function, m.pair.target.function);
    let pointer = m.pair.promised.arguments[position][0];
    let start = place_of(m, target.params[position].ty.address_space(), pointer);
    let [before, after] =
        [source, target].map(|it| is_within(m, start, it.params[position].attributes.initializes()));
    t.and(after, t.not(before))
}

/// Whether the target has written the probed byte through the argument at that position before that step.
pub fn is_written_before(m: &PairMachine<'_, '_>, position: usize, step: usize) -> Term {
    let (t, probe) = (m.terms(), m.objects().probe.address);
    let writes = m.execution.run.accesses.iter().filter(|it| it.writes && it.step < Some(step));
    let own = writes.filter_map(|it| {
        let is_based = it.place.provenance.is_based_on(t, position);
        (is_based != Term::FALSE).then(|| t.all([it.active, is_based, it.covers(t, probe)]))
    });
    let by_callees = m.pair.promised.initialized.iter().filter(|&&(at, on, _)| at < step && on == position);
    t.any(own.chain(by_callees.map(|&(_, _, when)| when)))
}

/// Whether the probe lies in one of the ranges of offsets from a place.
fn is_within(m: &PairMachine<'_, '_>, start: Place, ranges: Option<&[(i64, i64)]>) -> Term {
    let t = m.terms();
    let offset = t.sub(m.objects().probe.address, start.address);
    let has = |&(from, to): &(i64, i64)| {
        t.ult(t.sub(offset, t.signed(t.width(offset), from)), m.amount(to.abs_diff(from)))
    };
    t.any(ranges.unwrap_or_default().iter().map(has))
}

fn place_of(m: &mut PairMachine<'_, '_>, space: Option<u32>, pointer: Lane) -> Place {
    let pointer = m.plain_lane(pointer);
    memory::locate(m, space.unwrap_or(0), pointer)
}

/// Whether a step writes in a volatile or atomic way.
fn is_special(step: &Step<'_>) -> bool {
    match &step.instruction.op {
        Op::Store { access, .. } => access.volatile || access.atomic.is_some(),
        op => op.as_call().is_none() || super::captures::is_volatile(step.instruction),
    }
}

/// Whether it matters that a read gives poison.
fn is_used(function: &Function, read: &Instruction) -> bool {
    let Some(result) = read.result.filter(|_| !super::captures::is_volatile(read)) else { return true };
    instructions(function)
        .any(|user| user.operands().into_iter().any(|operand| operand.as_local() == Some(result)))
}

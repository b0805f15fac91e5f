//! What the target promises of the copies of its arguments.

use refines_ir::{
    Attributes, CaptureComponents, CastOp, ConstantKind, Instruction, IntPredicate, Keyword, Location,
    ModRef, Op, Span,
};
use refines_semantics::call;
use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, Event, Ghost, Response, access_through, memory_of};
use refines_semantics::value::{Lane, Provenance, Value};
use refines_term::Term;

use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};
use crate::side::Side;
use crate::state::rebuilds_pointers;

/// The parts of a pointer that a parameter's attributes let be captured: at all, and by the result.
fn capturable(attributes: &Attributes) -> (CaptureComponents, CaptureComponents) {
    let all = CaptureComponents::ADDRESS | CaptureComponents::PROVENANCE;
    attributes.captures().map_or((all, all), |captures| (captures.other, captures.other | captures.ret))
}

/// Notes that the target looks at an address, which `captures` that only it has may bar.
pub fn note_observed_argument(m: &mut PairMachine<'_, '_>, of: Provenance) {
    for (position, (other, _), _) in narrowed_captures(m) {
        let is_null_test =
            m.execution.step.is_some_and(|step| is_null_test(m.execution.run.steps[step].instruction));
        let seen = if is_null_test { CaptureComponents::ADDRESS_IS_NULL } else { CaptureComponents::ADDRESS };
        if !other.contains(seen) {
            doubt_capture(m, of.is_based_on(m.terms(), position));
        }
    }
}

fn is_null_test(instruction: &Instruction) -> bool {
    let mut constants = instruction.operands().into_iter().filter_map(|operand| operand.as_constant());
    matches!(instruction.op, Op::ICmp { predicate: IntPredicate::Eq | IntPredicate::Ne, .. })
        && constants.any(|constant| *constant.kind() == ConstantKind::Null)
}

/// Whether an instruction is a volatile access, or a volatile `memcpy` or the like.
pub fn is_volatile(instruction: &Instruction) -> bool {
    match &instruction.op {
        Op::Load { access, .. } | Op::Store { access, .. } => access.volatile,
        Op::AtomicRmw { access, .. } | Op::CmpXchg { access, .. } => access.volatile,
        Op::Call(call) if call.args.len() == 4 && call.ty.result.is_void() => {
            let flag = call.args[3].value.as_constant().filter(|flag| flag.ty().int_width() == Some(1));
            flag.and_then(|flag| flag.as_u64()) == Some(1)
        }
        _ => false,
    }
}

/// The UB of an instruction of the target making the address of such an argument known: to a device, or by a
/// comparison or `ptrtoaddr`.
pub fn check_address_captures(m: &mut PairMachine<'_, '_>, instruction: &Instruction, operands: &[Value]) {
    if m.side == Side::Source || m.execution.promises.watched().next().is_none() {
        return;
    }
    let (t, call) = (m.terms(), instruction.op.as_call());
    let callee = call.and_then(|call| m.module().global(call.direct_callee()?).as_function());
    if is_volatile(instruction) && (call.is_none() || callee.is_some_and(|it| it.is_intrinsic()))
        || matches!(instruction.op, Op::Cast { op: CastOp::PtrToAddr, .. })
    {
        for &lane in operands.iter().flatten() {
            leak_address(m, lane, CaptureComponents::ADDRESS, |_| None);
        }
    } else if let (Op::CmpXchg { .. }, [_, expected, _]) = (&instruction.op, operands) {
        leak_address(m, expected[0], CaptureComponents::ADDRESS, |_| None);
    } else if let (Op::ICmp { .. }, [a, b]) = (&instruction.op, operands) {
        for (&ours, &other) in a.iter().zip(b).chain(b.iter().zip(a)) {
            let (ours, other) = (m.plain_lane(ours), m.plain_lane(other));
            let Some((of, of_other)) = ours.provenance.zip(other.provenance) else { continue };
            // Two offsets from one argument tell nothing, and nor does a test for null of what is surely an object.
            let (parts, tells) = match is_null_test(instruction) {
                true => (
                    CaptureComponents::ADDRESS_IS_NULL,
                    t.and(t.is_zero(ours.bits), t.not(is_valid_or_null(m, of))),
                ),
                false => (CaptureComponents::ADDRESS, t.ne(of.base(t), of_other.base(t))),
            };
            m.when(t.and(tells, t.not(ours.poison)), |m| leak_address(m, ours, parts, |_| None));
            if is_null_test(instruction) {
                let tells = is_offset_to_null(m, ours);
                m.undefined_when(tells, "the address of the argument is captured");
            }
        }
    }
}

/// When a pointer is null and is based on an argument that is not, whose address only the target may not capture. A
/// test for null then tells that whole address.
fn is_offset_to_null(m: &mut PairMachine<'_, '_>, pointer: Lane) -> Term {
    let (t, pointer) = (m.terms(), m.plain_lane(pointer));
    let mut is_based = Term::FALSE;
    for (position, (other, _), _) in narrowed_captures(m) {
        let before = capturable(&m.pair.source.function.params[position].attributes).0;
        if let Some(of) = pointer.provenance.filter(|_| !other.contains(CaptureComponents::ADDRESS & before))
        {
            let given = m.pair.promised.arguments[position].clone();
            let is_null = t.any(given.iter().map(|&lane| t.is_zero(m.plain_lane(lane).bits)));
            is_based = t.or(is_based, t.and(of.is_based_on(t, position), t.not(is_null)));
        }
    }
    t.all([is_based, t.is_zero(pointer.bits), t.not(pointer.poison)])
}

/// Whether a pointer is based on a `dereferenceable_or_null` argument, which LLVM lets be tested for null.
fn is_valid_or_null(m: &PairMachine<'_, '_>, of: Provenance) -> Term {
    let is_marked =
        |&at: &usize| m.pair.target.function.params[at].attributes.dereferenceable_or_null().is_some();
    m.terms().any(m.execution.promises.watched().filter(is_marked).map(|at| of.is_based_on(m.terms(), at)))
}

/// The UB of a callee of the target learning the address of such an argument, or using a copy of one
/// as only the target bars, by `readonly` or the like.
pub fn check_callee_captures(m: &mut PairMachine<'_, '_>, event: &Event) {
    let (t, effects) = (m.terms(), &event.effects);
    for ((_, value), usage) in event.operands.iter().zip(&effects.uses) {
        let is_followed =
            |lane: &&Lane| lane.provenance.is_some_and(|of| t.is_zero(of.base(t)) != Term::TRUE);
        for &lane in value.iter().filter(is_followed).filter(|_| !usage.captures.is_empty()) {
            let promised = &mut m.pair.promised;
            promised.gets_copies_back |= !usage.keeps.intersects(CaptureComponents::PROVENANCE);
            promised.lends_copies |=
                !usage.keeps.contains(CaptureComponents::PROVENANCE) || !effects.writes();
            // One that writes nothing can tell only the target, which may be allowed to return it.
            let doubt = |ret: CaptureComponents| {
                let may_return = !effects.writes() && ret.contains(CaptureComponents::ADDRESS);
                event.doubt.clone().or(may_return.then_some(Approximation::CopiesOfRestrictedArgument))
            };
            let seen = if event.result.scalar().is_pointer() { usage.keeps } else { usage.captures };
            leak_address(m, lane, seen & CaptureComponents::ADDRESS, doubt);
            if seen & CaptureComponents::ADDRESS == CaptureComponents::ADDRESS_IS_NULL {
                // LLVM takes such a callee to test the argument itself, whatever offset it is given.
                let tells = is_offset_to_null(m, lane);
                doubt_capture(m, tells);
            }
        }
    }
    let adds_nofree = |&at: &usize| {
        [m.pair.source, m.pair.target].map(|it| it.function.params[at].attributes.has(Keyword::NoFree))
            == [false, true]
    };
    let may_free =
        effects.may_free && !effects.states(Keyword::NoFree) && effects.elsewhere().contains(ModRef::WRITE);
    let freed = m.execution.promises.watched().filter(|_| may_free).filter(adds_nofree);
    let accessed = narrowed_accesses(m).into_iter().filter(|&(_, it)| it.intersects(effects.elsewhere()));
    for position in accessed.map(|(position, _)| position).chain(freed).collect::<Vec<_>>() {
        let captured = m.state().ghost(Ghost::Captured(position));
        if event.doubt.is_none() && !m.pair.promised.lends_copies {
            m.undefined_when(captured, "the callee may use a copy of an argument as its attributes bar");
        } else {
            doubt_capture(m, captured);
        }
    }
}

/// The UB of those parts of the address of a pointer becoming known. `doubt` is given what may be returned.
fn leak_address(
    m: &mut PairMachine<'_, '_>,
    pointer: Lane,
    parts: CaptureComponents,
    doubt: impl Fn(CaptureComponents) -> Option<Approximation>,
) {
    for (position, (other, ret), _) in narrowed_captures(m) {
        let before = capturable(&m.pair.source.function.params[position].attributes).0;
        if let Some(of) = m.plain_lane(pointer).provenance.filter(|_| !other.contains(parts & before)) {
            let is_based = of.is_based_on(m.terms(), position);
            m.undefined_when(is_based, "the address of the argument is captured");
            doubt(ret).into_iter().for_each(|reason| m.approximate_when(is_based, reason));
        }
    }
}

/// Lets the pointer that a callee returns be based on an argument through which only the target bars accesses,
/// if the callee is given that argument and `choose` says so.
pub fn give_arguments_back(
    m: &mut PairMachine<'_, '_>,
    event: &Event,
    result: &mut Value,
    mut choose: impl FnMut() -> Term,
) {
    let t = m.terms();
    for (position, _) in narrowed_accesses(m) {
        for ((_, value), usage) in event.operands.iter().zip(&event.effects.uses) {
            let [given @ Lane { provenance: Some(_), .. }] = value[..] else { continue };
            let Some(given) = m.plain_lane(given).provenance else { continue };
            for of in result.iter_mut().filter_map(|lane| lane.provenance.as_mut()) {
                let may = t.bool(usage.captures.contains(CaptureComponents::PROVENANCE));
                let is =
                    t.all([choose(), may, given.is_based_on(t, position), t.eq(given.object, of.object)]);
                of.argument = t.ite(is, given.argument, of.argument);
            }
        }
    }
}

/// The positions of the arguments through which only the target bars some access, with that access.
fn narrowed_accesses(m: &PairMachine<'_, '_>) -> Vec<(usize, ModRef)> {
    let [before, after] = [m.pair.source, m.pair.target].map(|side| memory_of(side.function));
    // What `memory` bars through every pointer needs no such care.
    let by_memory =
        (before.at(Location::Argument) & after.at(Location::Other)).without(after.at(Location::Argument));
    let barred = |position: usize| {
        let [before, after] =
            [m.pair.source, m.pair.target].map(|it| access_through(&it.function.params[position].attributes));
        (position, before.without(after) | (before & by_memory))
    };
    m.execution.promises.watched().map(barred).filter(|(_, access)| !access.is_empty()).collect()
}

/// Checks the target's captures in the runs that an answer ends without the function returning or unwinding.
pub fn check_captures_at_stop(m: &mut PairMachine<'_, '_>, response: &Response) {
    let (t, is_unseen) = (m.terms(), m.world().exception_type.is_none());
    let stops = t.or(response.halts, t.and(t.bool(is_unseen), response.unwinds));
    if stops != Term::FALSE && m.execution.promises.watched().next().is_some() {
        let before = m.state().clone();
        call::let_capture(m, &[&response.captured[..], &response.shown].concat(), &response.searched);
        m.when(stops, |m| check_captures(m, &[]));
        *m.state_mut() = before;
    }
}

/// The UB of the target capturing an argument, which only it says that it does not.
pub fn check_captures(m: &mut PairMachine<'_, '_>, result: &[Lane]) {
    let t = m.terms();
    for (position, (other, ret), span) in narrowed_captures(m) {
        let (before_other, before_ret) = capturable(&m.pair.source.function.params[position].attributes);
        let returned =
            t.any(result.iter().filter_map(|lane| lane.provenance).map(|of| of.is_based_on(t, position)));
        let captured = m.execution.state.ghost(Ghost::Captured(position));
        let is_certain = !m.pair.promised.gets_copies_back;
        for (when, allowed, before, is_certain) in
            [(captured, other, before_other, is_certain), (returned, ret, before_ret, true)]
        {
            let bars = |parts| !allowed.intersects(parts) && before.intersects(parts);
            if is_certain && (bars(CaptureComponents::PROVENANCE) || allowed.is_empty() && !before.is_empty())
            {
                m.at(span, |m| m.undefined_when(when, "the argument is captured"));
            } else if !allowed.contains(before) {
                doubt_capture(m, when);
            }
        }
    }
    // What the environment does through a captured pointer is not followed.
    for position in if m.side == Side::Target { m.execution.promises.watched().collect() } else { Vec::new() }
    {
        let [before, after] =
            [m.pair.source, m.pair.target].map(|side| &side.function.params[position].attributes);
        let adds = |keyword| after.has(keyword) && !before.has(keyword);
        if !access_through(after).contains(access_through(before))
            || adds(Keyword::NoFree)
            || adds(Keyword::NoAlias)
            || narrowed_accesses(m).iter().any(|&(at, _)| at == position)
                && rebuilds_pointers(m.pair.target.function)
        {
            doubt_capture(m, m.execution.state.ghost(Ghost::Captured(position)));
        }
    }
}

/// The arguments of which the target, if this is it, lets less be captured than the source.
fn narrowed_captures(m: &PairMachine<'_, '_>) -> Vec<(usize, (CaptureComponents, CaptureComponents), Span)> {
    let narrowed = |position: usize| {
        let [before, after] = [m.pair.source, m.pair.target].map(|side| &side.function.params[position]);
        let (was, is) = (capturable(&before.attributes), capturable(&after.attributes));
        (!is.0.contains(was.0) || !is.1.contains(was.1)).then_some((position, is, after.span))
    };
    m.execution.promises.watched().filter(|_| m.side == Side::Target).filter_map(narrowed).collect()
}

fn doubt_capture(m: &mut PairMachine<'_, '_>, when: Term) {
    let obligation =
        m.obligation(Mismatch::Claim("restricts an argument that it may capture".to_owned()), when);
    let doubt = Some(Approximation::CopiesOfRestrictedArgument);
    m.pair.require_apart(Obligation { doubt, ..obligation });
}

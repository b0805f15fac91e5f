//! Executes the calls of the runtime, and those that a bundle attaches to another call.

use refines_ir::{Call, Instruction, Keyword, Metadata, ModRef, Operand};
use refines_semantics::machine::{Context, Machine};
use refines_semantics::model::{AliasId, Approximation, CallSite, Definition, Effects, Event, Result};
use refines_semantics::value::{Lane, Value, scalar};
use refines_semantics::{call, memory, shape};
use refines_term::Term;

use super::trace::note_in_trace;
use crate::machine::PairMachine;
use crate::objc::{ATTACHED_CALL, Change, Role};
use crate::promises;
use crate::state::Action;

/// The module flag with the no-op instruction that tells a callee that its result will be accepted.
const MARKER_FLAG: &str = "clang.arc.retainAutoreleasedReturnValueMarker";

/// The result of a call, if it is one of the runtime. Those that are events go to `order`, which must keep
/// them in order even if they are declared to write nothing.
pub fn arc_call<'m>(
    m: &mut PairMachine<'_, 'm>,
    site: &CallSite<'m>,
    order: impl Fn(&mut PairMachine<'_, 'm>, Event) -> Result<Value>,
) -> Result<Option<Value>> {
    if m.pair.arc.is_none() || !site.call.bundles.is_empty() {
        return Ok(None);
    }
    if is_hand_off_marker(m, site.call) {
        return Ok(Some(Value::new()));
    }
    let Some(role) = site.callee.and_then(Role::of) else { return Ok(None) };
    if site.has(Keyword::NoReturn) || role != Role::Nothing && site.call.attributes.memory().is_some() {
        return m.unsupported("an attribute that restricts a call of the Objective-C runtime");
    }
    let result = match role {
        Role::Counts(changes) => {
            check_promises_around(m, site)?;
            count_call(m, site.instruction, changes, site.args[0][0]);
            if site.instruction.ty.is_void() { Value::new() } else { site.args[0].clone() }
        }
        Role::StoreStrong => store_strong(m, site).map(|()| Value::new())?,
        Role::PoolPush | Role::PoolPop => pool_call(m, site, role, &order)?,
        Role::Cast => site.args[0].clone(),
        Role::UseMarker => {
            site.args.iter().flatten().for_each(|&lane| note_in_trace(m, Action::Keep(lane)));
            Value::new()
        }
        Role::Nothing => Value::new(),
        Role::Weak(places) => {
            for place in &site.args[..places] {
                let place = m.require_defined(place[0], "the place is poison", "the place is undef");
                m.undefined_when(m.terms().is_zero(place.bits), "the place of the weak reference is null");
            }
            runtime_event(m, site, &order)?
        }
        Role::CopyBlock => {
            let block = m.require_defined(site.args[0][0], "the block is poison", "the block is undef");
            let is_null = m.terms().is_zero(block.bits);
            m.switch_on(&[is_null, m.terms().not(is_null)], |m, arm| match arm {
                0 => Ok(scalar(block)),
                _ => runtime_event(m, site, &order),
            })?
        }
        Role::Lock => runtime_event(m, site, &order)?,
    };
    Ok(Some(result))
}

/// Does what ARC adds after a call that was reached when `reached` holds.
pub fn finish_arc_call<'m>(
    m: &mut PairMachine<'_, 'm>,
    site: &CallSite<'m>,
    reached: Term,
    result: &[Lane],
) -> Result<()> {
    if site.instruction.attachment("clang.arc.no_objc_arc_exceptions").is_some() {
        let unwinds = m.terms().and(reached, m.terms().not(m.active()));
        note_in_trace(m, Action::Abandon(unwinds));
    }
    for bundle in site.call.bundles.iter().filter(|bundle| bundle.tag == ATTACHED_CALL) {
        let attached = bundle.operands.first().and_then(|operand| operand.as_constant()?.as_global());
        match attached.and_then(|id| Role::of(m.module().global(id).as_function()?)) {
            Some(Role::Counts(changes)) => {
                result.iter().for_each(|&object| count_call(m, site.instruction, changes, object));
            }
            _ => return m.at(bundle.span, |m| m.unsupported("this attached call")),
        }
    }
    Ok(())
}

fn is_hand_off_marker(m: &PairMachine<'_, '_>, call: &Call) -> bool {
    let marker = m.module().module_flag(MARKER_FLAG).and_then(Metadata::as_str);
    matches!(&call.callee, Operand::InlineAsm(asm) if Some(asm.template.as_str()) == marker)
        && call.args.is_empty()
        && call.ty.result.is_void()
}

/// Changes the count of an object. Null has none, and nor has a global that is marked inert.
fn count_call(m: &mut PairMachine<'_, '_>, instruction: &Instruction, changes: &[Change], object: Lane) {
    if m.active() == Term::FALSE {
        return;
    }
    let t = m.terms();
    let object = m.require_defined(object, "the object is poison", "the object is undef");
    let known = object.provenance.into_iter().flat_map(|of| m.objects().candidates(t, of));
    let is_inert = t.any(known.filter_map(|(id, is)| {
        let global = m.module().find_global(m.objects().get(id).name.strip_prefix('@')?)?;
        m.module().global(global).as_variable()?.attributes.string("objc_arc_inert").map(|_| is)
    }));
    let object = Lane { bits: t.ite(is_inert, t.zero(t.width(object.bits)), object.bits), ..object };
    let is_imprecise = instruction.attachment("clang.imprecise_release").is_some();
    for &change in changes {
        let change =
            if change == Change::Release && is_imprecise { Change::ImpreciseRelease } else { change };
        note_in_trace(m, Action::Count(change, object));
    }
}

fn store_strong<'m>(m: &mut PairMachine<'_, 'm>, site: &CallSite<'m>) -> Result<()> {
    check_promises_around(m, site)?;
    let (slot, new, ty) = (site.args[0][0], &site.args[1], m.type_of(&site.call.args[1].value));
    let size = memory::store_size(m, &ty);
    let (align, plain) = (m.layout().abi_align(&ty), m.plain_lane(slot));
    let is_misaligned = memory::is_misaligned(m, plain, align);
    m.approximate_when(is_misaligned, Approximation::ArcMisalignedStore);
    let place = memory::require_access(m, 0, slot, m.amount(size), align, ModRef::READ_WRITE, AliasId::NONE);
    let old = memory::load(m, place, &ty)?;
    note_in_trace(m, Action::Use(slot));
    count_call(m, site.instruction, &[Change::Retain], new[0]);
    memory::store(m, place, &ty, new)?;
    note_in_trace(m, Action::Lend(new[0]));
    count_call(m, site.instruction, &[Change::Release], old[0]);
    Ok(())
}

/// A push or a pop. They are events, unless nothing can come into the pool between them.
fn pool_call<'m>(
    m: &mut PairMachine<'_, 'm>,
    site: &CallSite<'m>,
    role: Role,
    order: impl Fn(&mut PairMachine<'_, 'm>, Event) -> Result<Value>,
) -> Result<Value> {
    if bounds_empty_pool(m, site.instruction) {
        return shape::poison_value(m, &site.instruction.ty);
    }
    if role == Role::PoolPop {
        note_in_trace(m, Action::Pop(site.args[0][0].bits));
    }
    let token = runtime_event(m, site, &order)?;
    token.iter().for_each(|token| note_in_trace(m, Action::Push(token.bits)));
    Ok(token)
}

/// Whether an instruction pushes or pops a pool within one block, with only retains, releases and
/// such pools in between. The pop must be the only use of the push.
fn bounds_empty_pool(m: &PairMachine<'_, '_>, wanted: &Instruction) -> bool {
    let body = m.execution.frame.body;
    let mut open: Vec<&Instruction> = Vec::new();
    for instruction in &body.blocks[m.execution.frame.block].instructions {
        let Some(call) = instruction.op.as_call() else { continue };
        match Role::of_call(m.module(), call) {
            Some(Role::PoolPush) => open.push(instruction),
            Some(Role::PoolPop) => {
                let token = call.args.first().and_then(|argument| argument.value.as_local());
                let operands = body.instructions().flat_map(Instruction::operands);
                let uses = operands.filter(|operand| operand.as_local() == token).count();
                match open.pop().filter(|push| token.is_some() && push.result == token && uses == 1) {
                    Some(push) if [push.span, instruction.span].contains(&wanted.span) => return true,
                    Some(_) => {}
                    None => open.clear(),
                }
            }
            Some(Role::Counts(changes)) if !changes.iter().any(|change| change.is_autorelease()) => {}
            Some(Role::Cast | Role::UseMarker | Role::Nothing) => {}
            _ => open.clear(),
        }
    }
    false
}

/// A call that is known only as an event. If the two sides make different numbers of such calls,
/// the reason may lie in what the model leaves out.
fn runtime_event<'m>(
    m: &mut PairMachine<'_, 'm>,
    site: &CallSite<'m>,
    order: impl Fn(&mut PairMachine<'_, 'm>, Event) -> Result<Value>,
) -> Result<Value> {
    let name = site.name().expect("the callee is known");
    if calls_of(m.pair.source, name) != calls_of(m.pair.target, name) {
        m.execution.world.approximate(Term::TRUE, Approximation::ArcUnmodelledCall(name.to_string()));
    }
    let event = runtime_call_event(m, site)?;
    order(m, event)
}

/// A call of the runtime as an event. None of them unwinds.
fn runtime_call_event<'m>(m: &mut PairMachine<'_, 'm>, site: &CallSite<'m>) -> Result<Event> {
    let stated = Effects::of(site, m.config.llvm_version);
    call::call_event(m, site, "runtime".to_owned(), Effects { may_unwind: false, ..stated }, &[])
}

/// Has the UB of attributes that only the target has, and that no call of the runtime can keep.
fn check_promises_around<'m>(m: &mut PairMachine<'_, 'm>, site: &CallSite<'m>) -> Result<()> {
    let event = runtime_call_event(m, site)?;
    promises::check_own_promises(m, &event);
    Ok(())
}

/// How many calls of the function with that name a definition has.
fn calls_of(Definition { module, function }: Definition<'_>, name: &str) -> usize {
    let instructions = function.body.iter().flat_map(|body| body.instructions());
    let callees = instructions.filter_map(|instruction| instruction.op.as_call()?.direct_callee());
    callees.filter(|&callee| module.global(callee).name == name).count()
}

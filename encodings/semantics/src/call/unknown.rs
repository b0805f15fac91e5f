//! Calls of functions that are known only by their attributes.

use std::rc::Rc;

use refines_ir::{Keyword, Location, ModRef, Op, Operand, Type, TypeAttribute, TypeKind};
use refines_term::Term;

use super::protocol::protocol_of;
use crate::machine::{CallOperands, Machine};
use crate::memory;
use crate::model::{Approximation, Assumption, CallSite, Effects, Event, Place, PoisonRule, Result, Use};
use crate::roles::{self, Role};
use crate::value::{Lane, Value, scalar};

/// The bundle that names what the Objective-C runtime does with a result. It is no operand of the call.
pub const ATTACHED_CALL: &str = "clang.arc.attachedcall";

/// What the attributes of the current call allow. In a callee, `tail` says nothing of the stack of its callers.
pub fn stated_effects<'m>(m: &impl Machine<'m>, site: &CallSite<'m>) -> Effects {
    let mut stated = Effects::of(site, m.options().llvm_version);
    stated.may_use_stack |= !m.frame().callers.is_empty();
    stated
}

/// A call that is an event. `doubt` says why the callee may be more restricted than its attributes say.
pub fn unknown_call<'m>(
    m: &mut impl Machine<'m>,
    site: &CallSite<'m>,
    &CallOperands { callee, bundled, handler }: &CallOperands<'_>,
    doubt: Option<Approximation>,
) -> Result<Value> {
    let mut stated = stated_effects(m, site);
    let mut at_site =
        Effects::of(&CallSite { callee: None, args: Vec::new(), ..*site }, m.options().llvm_version);
    let mut kind = format!("call {:?}", site.call.calling_convention);
    if let Operand::InlineAsm(asm) = &site.call.callee {
        kind = format!("{asm:?}");
        stated.may_unwind &= asm.unwind;
        for effects in [&mut stated, &mut at_site].into_iter().filter(|_| asm.side_effect) {
            effects.memory = effects.memory.with(Location::Inaccessible, ModRef::READ_WRITE);
        }
    }
    let named = site.call.direct_callee().and_then(|id| m.module().global(id).as_function());
    let may_be_known = callee
        .filter(|_| named.is_none())
        .and_then(|lane| lane.provenance)
        .is_some_and(|of| site.callee.is_none() && of.reach.has_known());
    let doubt = doubt.or_else(|| may_be_known.then_some(Approximation::IndirectCalleeAttributes));
    let may_merge = stated.is_idempotent().then_some(Approximation::MergedWritingCalls);
    let mut event = call_event(m, site, kind, stated, bundled)?;
    let (size, space) = (event.fresh_size, event.result.address_space());
    if let Op::CallBr { indirect, .. } = &site.instruction.op {
        let outputs = Some(event.result).filter(|ty| !ty.is_void());
        let fields = outputs.into_iter().chain([Type::int(32)]).collect();
        event.result = Type::new(TypeKind::Struct { fields, packed: false });
        event.kind = format!("callbr {} {}", indirect.len(), event.kind);
    }
    if site.has(Keyword::ReturnsTwice) {
        event.returns_twice = true;
        let is_restricted = site.has(Keyword::NoFree) || site.attributes().any(|it| it.memory().is_some());
        m.approximate_when(m.terms().bool(is_restricted), Approximation::SecondReturn);
    }
    let event = Event { callee, at_site: Some(at_site), doubt: doubt.clone().or(may_merge), ..event };
    // It covers the runs in which the call does not return, too.
    doubt.into_iter().for_each(|reason| m.approximate_when(Term::TRUE, reason));
    let mut result = m.event(event, handler)?;
    if let Some(position) = (0..site.args.len()).find(|&at| site.argument_has(at, Keyword::AllocAlign))
        && let ([pointer], &[align]) = (&mut result[..], &site.args[position][..])
        && pointer.provenance.is_some()
    {
        *pointer = aligned_or_null(m, *pointer, align);
    }
    if let (Some(size), Some(space), [pointer]) = (size, space, &mut result[..]) {
        *pointer =
            m.require_defined(*pointer, "an allocsize result is poison", "an allocsize result is undef");
        memory::require_readable(m, space, *pointer, size, m.terms().is_nonzero(pointer.bits));
    }
    Ok(result)
}

/// The result of a call with an `allocalign` argument. Only null has an alignment that is no power of two.
fn aligned_or_null<'m>(m: &mut impl Machine<'m>, pointer: Lane, align: Lane) -> Lane {
    let (t, width) = (m.terms(), m.terms().width(pointer.bits));
    let align = t.resize(m.plain(align.bits), width);
    let low = t.sub(align, t.int(width, 1));
    let mask = t.ite(t.is_zero(t.and(align, low)), low, t.ones(width));
    let rule = PoisonRule::Operation("the result lacks the alignment that allocalign asks for");
    pointer.or_poison(t, m.poison_when(t.is_nonzero(t.and(pointer.bits, mask)), rule))
}

/// The event of a call whose attributes allow `stated`.
pub fn call_event<'m>(
    m: &mut impl Machine<'m>,
    site: &CallSite<'m>,
    mut kind: String,
    mut stated: Effects,
    bundled: &[Value],
) -> Result<Event> {
    let (t, call) = (m.terms(), site.call);
    let mut operands: Vec<(Type, Value)> =
        call.args.iter().map(|argument| m.type_of(&argument.value)).zip(site.args.iter().cloned()).collect();
    for (position, operand) in operands.iter_mut().enumerate() {
        if let Some(ty) =
            site.argument_attributes(position).find_map(|attributes| attributes.typed(TypeAttribute::ByVal))
        {
            *operand = (Type::int(8), scalar(copied_byte(m, site, position, ty)?));
        }
    }
    let mut bundled = bundled.iter().cloned();
    for bundle in &call.bundles {
        let values: Vec<Value> = bundled.by_ref().take(bundle.operands.len()).collect();
        if bundle.tag == ATTACHED_CALL || bundle.is_funclet() {
            continue;
        }
        if !matches!(roles::of_bundle(&bundle.tag), Some(Role::MustBeEqual(_))) {
            return m.at(bundle.span, |m| m.unsupported(format!("the operand bundle \"{}\"", bundle.tag)));
        }
        kind = format!("{kind} {} {}", bundle.tag, bundle.operands.len());
        operands.extend(bundle.operands.iter().map(|operand| m.type_of(operand)).zip(values));
    }
    stated.uses.resize(operands.len(), Use::through(ModRef::READ));
    // A bundle overrides the attributes of the callee, and those of the call override the bundle.
    let reads_arguments =
        call.attributes.memory().is_none_or(|it| it.at(Location::Argument).contains(ModRef::READ));
    if !reads_arguments && operands[call.args.len()..].iter().any(|(ty, _)| ty.scalar().is_pointer()) {
        m.approximate_when(Term::TRUE, Approximation::BundleUnderMemoryAttribute);
    }
    if site.has(Keyword::Convergent) {
        m.assume(Assumption::Convergence);
    }

    let global = site.name().or(call.direct_callee().map(|id| m.module().global(id).name.as_str()));
    let mut effects = stated.clone();

    let caller = &m.world().contract.attributes;
    effects.may_halt &= !caller.has(Keyword::WillReturn);
    effects.may_unwind &= !(caller.has(Keyword::NoUnwind) && m.world().exception_type.is_none());

    let name = global.map(str::to_owned);
    let factor = |position: u32| site.args.get(position as usize).map(|value| value[0].bits);
    let sizes = site
        .attributes()
        .find_map(|attributes| attributes.alloc_size())
        .and_then(|(size, count)| Some((factor(size)?, count.and_then(factor))));
    let fresh_size = sizes.map(|(size, count)| {
        let [size, count] = [size, count.unwrap_or(m.amount(1))]
            .map(|term| t.resize(m.plain(term), m.objects().address_width));
        t.mul(size, count)
    });
    Ok(Event {
        name,
        effects,
        fresh_size,
        protocol: Some(Rc::new(protocol_of(m, site))),
        ..Event::new(kind, operands, site.instruction.ty.clone(), stated)
    })
}

/// The byte at the probe of the copy that a `byval` argument makes.
fn copied_byte<'m>(
    m: &mut impl Machine<'m>,
    site: &CallSite<'m>,
    position: usize,
    ty: &Type,
) -> Result<Lane> {
    let (t, len) = (m.terms(), m.amount(m.layout().alloc_size(ty)));
    let start = memory::access_argument(m, site, position, len, ModRef::READ)?;
    let offset = m.objects().probe.address;
    let byte =
        memory::read_bytes(m, Place { address: t.add(start.address, offset), align: 1, ..start }, 1, true)?
            .lane;
    memory::escape_contents(m, start.provenance);
    Ok(byte.or_poison(t, t.uge(offset, len)))
}

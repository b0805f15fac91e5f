//! `call` and `invoke`: the attributes of the arguments and of the result, and the choice of a rule for the callee.

use refines_ir::{BlockId, Call, Instruction, Keyword, Location, Metadata, ModRef, Op, TailKind, Type};
use refines_term::Term;

use super::inline::inline;
use crate::attributes::Lasting;
use crate::library::is_library_function;
use crate::machine::{CallOperands, Machine};
use crate::memory::Allocator;
use crate::model::{Approximation, CallSite, Effects, ObjectKind, Result, Use};
use crate::value::{Lane, Value};
use crate::{attributes, call, float, intrinsics, library, memory, shape};

/// `call`, or `invoke` with its `handler`. The operands are the callee, the arguments and those
/// of the bundles. The result of a `callbr` is followed by the number of its label.
pub fn call_instruction<'m>(
    m: &mut impl Machine<'m>,
    instruction: &'m Instruction,
    call: &'m Call,
    operands: &[Value],
    handler: Option<BlockId>,
) -> Result<Value> {
    let (args, bundled) = operands[1..].split_at(call.args.len());
    let named = call.direct_callee().and_then(|id| m.module().global(id).as_function());
    let named =
        named.or_else(|| memory::function_at(m, *operands[0].first()?).filter(|callee| callee.ty == call.ty));
    let callee = named.filter(|callee| callee.is_intrinsic() || callee.ty == call.ty);
    if callee
        .is_some_and(|callee| callee.body.is_some() && callee.calling_convention != call.calling_convention)
    {
        m.undefined_when(Term::TRUE, "the call has another calling convention than the callee");
    }
    let mut site = CallSite { instruction, call, callee, args: args.to_vec() };
    for position in 0..args.len() {
        let ty = m.type_of(&call.args[position].value);
        attributes::apply_attributes(
            m,
            site.argument_attributes(position),
            &ty,
            &mut site.args[position],
            Lasting::Elsewhere,
        )?;
    }
    let callee = match operands[0][..] {
        [pointer] if named.is_none() => Some(callable(m, instruction, pointer)?),
        _ => operands[0].first().copied(),
    };
    let first_access = m.execution().run.accesses.len();
    let mut result = m.call(&site, &CallOperands { callee, bundled, handler })?;
    if m.active() == Term::FALSE {
        return shape::poison_value(m, &instruction.ty);
    }
    let label = matches!(instruction.op, Op::CallBr { .. }).then(|| result.pop()).flatten();
    check_return(m, &site, &result);
    check_tail_marker(m, &site, first_access);
    check_intrinsic_writes(m, &site, first_access);
    require_kept_alive(m, &site);
    // What an allocator returns is there to be freed, whatever the release.
    let is_allocation = Allocator::of(&site).is_some()
        || site
            .return_attributes()
            .any(|attributes| attributes.has(Keyword::NoAlias) && !attributes.has(Keyword::NoFreeObj));
    let lasting = if is_allocation { Lasting::Elsewhere } else { Lasting::Afterwards };
    attributes::apply_attributes(m, site.return_attributes(), &instruction.ty, &mut result, lasting)?;
    result.extend(label);
    Ok(result)
}

/// The UB of returning `result` against `noreturn` or `returned`, whichever rule the callee has.
fn check_return<'m>(m: &mut impl Machine<'m>, site: &CallSite<'m>, result: &[Lane]) {
    let t = m.terms();
    m.undefined_when(t.bool(site.has(Keyword::NoReturn)), "the call is noreturn, and returns");
    let returned = (0..site.args.len()).find(|&position| site.argument_has(position, Keyword::Returned));
    let returned = returned.filter(|&at| m.type_of(&site.call.args[at].value) == site.instruction.ty);
    for (&given, &found) in returned.into_iter().flat_map(|at| &site.args[at]).zip(result) {
        if given.bits != found.bits {
            let (given, found) = (m.plain_lane(given), m.plain_lane(found));
            let differs = t.all([t.not(given.poison), t.not(found.poison), t.ne(given.bits, found.bits)]);
            m.undefined_when(differs, "the call does not return its returned argument");
        }
    }
}

/// The UB of a `tail` call of an intrinsic, whose accesses are those from `first` on, using its caller's stack.
fn check_tail_marker<'m>(m: &mut impl Machine<'m>, site: &CallSite<'m>, first: usize) {
    if site.intrinsic().is_none() || !matches!(site.call.tail, Some(TailKind::Tail | TailKind::MustTail)) {
        return;
    }
    for index in first..m.execution().run.accesses.len() {
        let (t, access) = (m.terms(), m.execution().run.accesses[index]);
        for (id, is) in memory::local_candidates(m, access.place.provenance) {
            let is_own = m.objects().get(id).kind == ObjectKind::Stack
                && (m.frame().callers.is_empty() || m.frame().allocas.contains(&id));
            m.undefined_when(
                t.all([access.active, is, t.bool(is_own)]),
                "a tail call uses the caller's stack",
            );
        }
    }
}

/// The UB of an intrinsic writing, in the accesses from `first` on, against the `memory` attribute of its call.
fn check_intrinsic_writes<'m>(m: &mut impl Machine<'m>, site: &CallSite<'m>, first: usize) {
    let is_barred =
        site.call.attributes.memory().is_some_and(|it| !it.at(Location::Argument).contains(ModRef::WRITE));
    if is_barred && site.intrinsic().is_some() {
        let writes = m.execution().run.accesses[first..].iter().filter(|it| it.writes);
        m.undefined_when(
            m.terms().any(writes.map(|it| it.active)),
            "the call's memory attribute bars its write",
        );
    }
}

/// Whether a call may compute with floating point in another environment than the default one, for which the
/// library's rules are written.
fn has_strict_floats<'m>(m: &impl Machine<'m>, site: &CallSite<'m>) -> bool {
    let is_exact = |name: &str| name.starts_with("fabs") || name.starts_with("copysign");
    (site.has(Keyword::StrictFp) || m.execution().definition.function.attributes.has(Keyword::StrictFp))
        && site.call.ty.params.iter().any(Type::is_float)
        && !site.name().is_some_and(is_exact)
}

/// All that a callee may do whose rule does not look at its attributes. `None` for any other.
pub fn known_effects<'m>(m: &impl Machine<'m>, site: &CallSite<'m>) -> Option<Effects> {
    if let Some(name) = site.intrinsic() {
        return intrinsics::effects_of(name, site);
    }
    if Allocator::of(site).is_none() {
        return library::effects_of(m, site);
    }
    let allocates = !site.call.ty.result.is_void();
    let usage = |position: usize| {
        let is_freed = site.argument_has(position, Keyword::AllocPtr)
            || position == 0 && site.call.ty.params.first().is_some_and(Type::is_pointer);
        if is_freed { Use { frees: true, ..Use::through(ModRef::READ_WRITE) } } else { Use::VALUE }
    };
    let uses: Vec<Use> = (0..site.args.len()).map(usage).collect();
    let may_free = uses.iter().any(|usage| usage.frees);
    Some(Effects { may_free, has_fresh_result: allocates, ..Effects::inert(uses) })
}

/// Up to LLVM 22, an argument stays dereferenceable until its call returns.
fn require_kept_alive<'m>(m: &mut impl Machine<'m>, site: &CallSite<'m>) {
    // A body that is run may free it, as `delete this` does.
    let has_run = m.options().use_bodies && site.callee.is_some_and(|callee| callee.body.is_some());
    if m.options().llvm_version >= 23
        || has_run
        || site.intrinsic().is_some()
        || Allocator::of(site).is_some()
    {
        return;
    }
    for (position, value) in site.args.iter().enumerate() {
        if site.argument_attributes(position).any(|attributes| attributes.dereferenceable().is_some()) {
            let (t, place) = (m.terms(), memory::locate(m, memory::space_of(m, site, position), value[0]));
            let is_stack = m.objects().is_kind(t, place.provenance, |kind| kind == ObjectKind::Stack);
            let is_kept = t.or(is_stack, m.world().is_alive(t, m.state(), place.provenance));
            m.undefined_when(t.not(is_kept), "the call frees a dereferenceable argument");
        }
    }
}

/// Whether a call may combine its arguments into one value, so that they need picks of their own.
pub fn computes_from_arguments<'m>(m: &impl Machine<'m>, call: &Call) -> bool {
    let callee = call.direct_callee().and_then(|id| m.module().global(id).as_function());
    callee.is_some_and(|callee| callee.is_intrinsic() || is_library_function(&callee.name))
}

/// The result of a call, by the first rule that knows its callee.
pub fn run_callee<'m>(
    m: &mut impl Machine<'m>,
    site: &CallSite<'m>,
    operands: &CallOperands<'_>,
) -> Result<Value> {
    if let Some(name) = site.intrinsic() {
        return intrinsics::call_intrinsic(m, name, site, operands.bundled, operands.handler);
    }
    if !site.call.has_bundles_for_callee() && !site.has(Keyword::ReturnsTwice) {
        if let Some(allocator) = Allocator::of(site).filter(|_| !library::is_barred_by_caller(m, site)) {
            return memory::heap_call(m, site, allocator, operands.handler);
        }
        if !has_strict_floats(m, site)
            && let Some(result) = library::library_call(m, site)?
        {
            return Ok(result);
        }
        let is_known = library::is_builtin(m, site) || site.attributes().any(|it| it.alloc_kind().is_some());
        if let Some(callee) = site.callee.filter(|callee| is_known && callee.body.is_some()) {
            m.approximate_when(Term::TRUE, Approximation::DefinedLibraryFunction(callee.name.clone()));
        }
        if let Some(result) = inline(m, site, operands.handler)? {
            return float::apply_fast_math(m, site.instruction.flags, &site.instruction.ty, result);
        }
    }
    call_by_attributes(m, site, operands)
}

/// The result of a call whose callee is known only by its attributes.
pub fn call_by_attributes<'m>(
    m: &mut impl Machine<'m>,
    site: &CallSite<'m>,
    operands: &CallOperands<'_>,
) -> Result<Value> {
    let doubt = doubt_about(m, site);
    let result = call::unknown_call(m, site, operands, doubt)?;
    float::apply_fast_math(m, site.instruction.flags, &site.instruction.ty, result)
}

/// Has the UB of calling through a pointer, and gives its one value.
fn callable<'m>(m: &mut impl Machine<'m>, instruction: &Instruction, pointer: Lane) -> Result<Lane> {
    let t = m.terms();
    let pointer = m.require_defined(pointer, "the callee is poison", "the callee is undef");
    if !memory::null_is_valid(m, m.layout().program_address_space()) {
        m.undefined_when(t.is_zero(pointer.bits), "the callee is null");
    }
    if let Some(attachment) = instruction.attachment("callees") {
        let mut listed = Term::FALSE;
        for callee in m.module().node(attachment.node).operands().iter().filter_map(Metadata::as_constant) {
            listed = t.or(listed, t.eq(m.constant(callee)?[0].bits, pointer.bits));
        }
        m.at(attachment.span, |m| m.undefined_when(t.not(listed), "the callee is not among !callees"));
    }
    Ok(pointer)
}

/// Why a callee may be more restricted than its attributes say.
pub fn doubt_about<'m>(m: &mut impl Machine<'m>, site: &CallSite<'m>) -> Option<Approximation> {
    let global = m.module().global(site.callee.map(|callee| callee.id).or(site.call.direct_callee())?);
    let Some(callee) = site.callee else {
        // A message send takes the type of the method that it finds.
        let is_message = global.name.starts_with("objc_msgSend");
        return (!is_message).then(|| Approximation::CalleeTypeMismatch(global.name.to_string()));
    };
    if callee.body.is_some() && !global.is_interposable() {
        m.world_mut().ignored_bodies = true;
        return Some(Approximation::UnusedBody(callee.name.to_string()));
    }
    if site.attributes().any(|attributes| attributes.alloc_kind().is_some()) {
        return Some(Approximation::UnknownAllocator(callee.name.to_string()));
    }
    if site.has(Keyword::Speculatable) && Effects::of(site, m.options().llvm_version).writes() {
        return Some(Approximation::SpeculatableWriter(callee.name.to_string()));
    }
    let is_known = library::is_builtin(m, site) && !has_strict_floats(m, site)
        || Allocator::of(site).is_some() && !library::is_barred_by_caller(m, site);
    is_known.then(|| Approximation::UnmodelledLibraryFunction(callee.name.to_string()))
}

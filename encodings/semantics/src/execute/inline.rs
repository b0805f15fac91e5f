//! Calls of functions whose bodies are known.

use refines_ir::{BlockId, Keyword, ModRef, Type, TypeAttribute};
use refines_term::Term;

use super::screen::screen;
use super::walk::execute_body;
use crate::machine::{Allocation, Machine};
use crate::model::{CallSite, Data, Definition, Edge, Effects, Frame, ObjectKind, Result};
use crate::value::{ObjectId, Value, scalar};
use crate::{call, control, memory};

/// How deeply calls are followed.
const MAX_DEPTH: usize = 8;

/// Executes the callee's body, if the linker cannot replace it and the call adds nothing to it.
pub fn inline<'m>(
    m: &mut impl Machine<'m>,
    site: &CallSite<'m>,
    handler: Option<BlockId>,
) -> Result<Option<Value>> {
    let Some(callee) = site.callee.filter(|callee| m.options().use_bodies && callee.body.is_some()) else {
        return Ok(None);
    };
    let is_running =
        m.frame().callers.iter().chain([&m.frame().function]).any(|function| function.id == callee.id);
    if m.module().global(callee.id).is_interposable()
        || is_running
        || m.frame().callers.len() >= MAX_DEPTH
        || callee.ty.variadic
        || callee.throws_by_resuming()
        || m.module().has_second_returns(callee)
        || adds_to_callee(m, site)
    {
        return Ok(None);
    }
    screen(Definition { module: m.module(), function: callee })?;

    let invocation = memory::enter_invocation(m, site.instruction, callee)?;
    let mut frame = Frame::new(m.terms(), m.module(), callee, |_| None);
    let mut arguments = site.args.clone();
    for (position, parameter) in callee.params.iter().enumerate() {
        if let Some(ty) = parameter.attributes.typed(TypeAttribute::ByVal) {
            let id = copy_argument(m, site, position, ty, parameter.attributes.align())?;
            arguments[position] = scalar(memory::pointer_to(m, memory::space_of(m, site, position), id));
            frame.allocas.push(id);
        }
    }
    frame.outer_handler = call::handler_of(m, site);
    frame.outer_funclets = m.frame().open_funclets();
    frame.is_under_nounwind |= m.frame().is_under_nounwind || site.has(Keyword::NoUnwind);
    frame.callers = [&m.frame().callers[..], &[m.frame().function]].concat();
    let (caller, span, step) =
        (std::mem::replace(m.frame_mut(), frame), m.execution().span, m.execution().step);
    let entry = m.state().clone();
    execute_body(m, arguments)?;
    let finished = std::mem::replace(m.frame_mut(), caller);
    m.execution_mut().scopes.invocation = invocation;
    (m.execution_mut().span, m.execution_mut().step) = (span, step);

    if let Some(Edge { state, .. }) = m.join(finished.unwinds) {
        *m.state_mut() = state;
        finished.allocas.iter().for_each(|&id| memory::set_lifetime(m, id, false));
        m.undefined_when(
            m.terms().bool(site.has(Keyword::NoUnwind)),
            "the call unwinds, although it is not to",
        );
        control::unwind_when(m, Term::TRUE, m.state().exception.clone(), handler)?;
    }
    let Some(Edge { state, mut values }) = m.join(finished.returns) else {
        *m.state_mut() = entry;
        control::stop_when(m, Term::TRUE);
        return Ok(Some(Value::new()));
    };
    *m.state_mut() = state;
    // No pointer to them can be used again, so a later step of a loop may take their place.
    for id in finished.allocas {
        m.state_mut().locals.remove(&id);
    }
    Ok(values.pop())
}

/// The object that a callee gets for a `byval` argument.
fn copy_argument<'m>(
    m: &mut impl Machine<'m>,
    site: &CallSite<'m>,
    position: usize,
    ty: &Type,
    align: Option<u64>,
) -> Result<ObjectId> {
    let size = m.amount(m.layout().alloc_size(ty));
    let from = memory::access_argument(m, site, position, size, ModRef::READ)?;
    let (id, _) = m.allocate(&Allocation {
        instruction: site.instruction,
        kind: ObjectKind::Stack,
        size,
        align: align.unwrap_or(m.layout().abi_align(ty)),
        is_too_large: Term::FALSE,
        failure_is_poison: false,
        call: None,
    })?;
    let contents = m.world_mut().log.uniform(Data::Undef);
    memory::begin_local(m, id, contents, Term::TRUE);
    let space = memory::space_of(m, site, position);
    let pointer = memory::pointer_to(m, space, id);
    let to = memory::locate(m, space, pointer);
    memory::copy(m, to, from, size)?;
    Ok(id)
}

/// Whether the call site restricts the callee in a way that running its body would not check.
fn adds_to_callee<'m>(m: &impl Machine<'m>, site: &CallSite<'m>) -> bool {
    let mut bare = site.call.clone();
    bare.attributes = refines_ir::Attributes::default();
    bare.args.iter_mut().for_each(|argument| argument.attributes = refines_ir::Attributes::default());
    bare.return_attributes = refines_ir::Attributes::default();
    let mut alone = Effects::of(
        &CallSite { instruction: site.instruction, call: &bare, callee: site.callee, args: Vec::new() },
        m.options().llvm_version,
    );
    let stated = Effects::of(site, m.options().llvm_version);
    (alone.may_unwind, alone.may_return) = (stated.may_unwind, stated.may_return);
    let passes_stack = site
        .args
        .iter()
        .flatten()
        .filter_map(|lane| lane.provenance)
        .any(|of| !memory::local_candidates(m, of).is_empty());
    let has_escaped = m.state().locals.values().any(|local| local.escaped != Term::FALSE);
    alone.excess_over(&stated, |_| true).is_some() || !stated.may_use_stack && (passes_stack || has_escaped)
}

//! Reads the [`Protocol`] of a call.

use refines_ir::{BlockId, Constant, ConstantKind, Op, TailKind};

use crate::machine::Machine;
use crate::model::{CallSite, Clause, Handler, Protocol, Unwinding, pad_in};
use crate::roles;

/// The personalities for which `catch ptr null` catches everything.
const CATCH_ALL_PERSONALITIES: &[&str] = &[
    "@__gxx_personality",
    "@__objc_personality",
    "@__CxxFrameHandler",
    "@__xlcxx_personality",
    "@__zos_cxx",
    "@__gxx_wasm_personality",
    "@__C_specific_handler",
    "@_except_handler",
    "@ProcessCLRException",
];

/// How the current call is made.
pub fn protocol_of<'m>(m: &impl Machine<'m>, site: &CallSite<'m>) -> Protocol {
    let call = site.call;
    let arguments = (0..call.args.len()).map(|position| roles::abi(site.argument_attributes(position)));
    let own = call.args.iter().map(|argument| &argument.attributes);
    Protocol {
        passing: [roles::abi(site.return_attributes())].into_iter().chain(arguments).collect(),
        fixed_parameters: call.ty.variadic.then_some(call.ty.params.len()),
        attributes: [&call.attributes, &call.return_attributes].into_iter().chain(own).cloned().collect(),
        must_tail: call.tail == Some(TailKind::MustTail) && m.frame().callers.is_empty(),
        unwinding: unwinding_of(m, site),
        funclets: m.frame().open_funclets(),
    }
}

/// What an exception finds as it leaves the current call.
pub fn unwinding_of<'m>(m: &impl Machine<'m>, site: &CallSite<'m>) -> Unwinding {
    Unwinding { handler: handler_of(m, site), is_under_nounwind: m.frame().is_under_nounwind }
}

/// What the unwinder finds in the functions being executed if the call unwinds: the clauses of its own pad, and
/// then those of the pads around it.
pub fn handler_of<'m>(m: &impl Machine<'m>, site: &CallSite<'m>) -> Option<Handler> {
    let (own, outer) = match site.instruction.op {
        Op::Invoke { unwind, .. } => (handler_at(m, unwind), m.frame().outer_handler.clone()),
        _ => (None, m.frame().outer_handler.clone()),
    };
    let (Some(mut handler), Some(outer)) = (own.clone(), outer.clone()) else { return own.or(outer) };
    if !handler.takes_all {
        let further: Vec<_> = outer.clauses.into_iter().filter(|it| !handler.clauses.contains(it)).collect();
        handler.clauses.extend(further);
        handler.takes_all = outer.takes_all;
        handler.is_cleanup = (handler.is_cleanup || outer.is_cleanup) && !outer.takes_all;
    }
    Some(handler)
}

/// What the `catchpad` of a block tells the unwinder.
pub fn catch_clause<'m>(m: &impl Machine<'m>, handler: BlockId) -> Option<Clause> {
    let Op::CatchPad { args, .. } = &pad_in(m.frame().body, handler)?.op else { return None };
    Some(Clause::Pad(args.iter().map(|it| Some(m.module().constant_key(it.as_constant()?))).collect()))
}

/// The catches on the chain of pads that starts at a block. The unwinder looks at them all before it runs a cleanup.
fn funclet_handler_at<'m>(m: &impl Machine<'m>, first: BlockId) -> Option<Handler> {
    let (body, funclets) = (m.frame().body, &m.frame().flow.funclets);
    let personality = m.module().constant_key(m.frame().function.personality.as_ref()?);
    let mut handler = Handler { personality, is_cleanup: true, takes_all: false, clauses: Vec::new() };
    let chain =
        std::iter::successors(pad_in(body, first), |pad| pad_in(body, funclets.destination(pad.result)?));
    for pad in chain.take(body.blocks.len()) {
        let Op::CatchSwitch { handlers, .. } = &pad.op else {
            if funclets.resumes(pad.result) {
                continue;
            }
            (handler.is_cleanup, handler.takes_all) = (false, true);
            break;
        };
        for clause in handlers.iter().filter_map(|&it| catch_clause(m, it)) {
            handler.clauses.extend((!handler.clauses.contains(&clause)).then_some(clause));
        }
    }
    Some(handler)
}

fn handler_at<'m>(m: &impl Machine<'m>, pad: BlockId) -> Option<Handler> {
    if pad_in(m.frame().body, pad).is_some() {
        return funclet_handler_at(m, pad);
    }
    let (module, instructions) = (m.module(), &m.frame().body.blocks[pad].instructions);
    let (cleanup, clauses) = instructions.iter().find_map(|instruction| match &instruction.op {
        Op::LandingPad { cleanup, clauses } => Some((*cleanup, clauses)),
        _ => None,
    })?;
    let personality = module.constant_key(m.frame().function.personality.as_ref()?);
    let null_catches_all = CATCH_ALL_PERSONALITIES.iter().any(|name| personality.starts_with(name));
    let mut handler = Handler { personality, is_cleanup: cleanup, takes_all: false, clauses: Vec::new() };
    let type_of = |info: Constant| (*info.kind() != ConstantKind::Null).then(|| module.constant_key(&info));
    for clause in clauses {
        let value = clause.value.as_constant()?;
        let key = match value.ty().member_count().filter(|_| clause.is_filter) {
            Some(count) => {
                Clause::Filter((0..count).filter_map(|at| value.member(at)).map(type_of).collect())
            }
            None => Clause::Catch(type_of(value.clone())),
        };
        let takes_all = match &key {
            Clause::Filter(allowed) => allowed.is_empty(),
            caught => null_catches_all && *caught == Clause::Catch(None),
        };
        if !handler.clauses.contains(&key) {
            handler.clauses.push(key);
        }
        if takes_all {
            (handler.is_cleanup, handler.takes_all) = (false, true);
            break;
        }
    }
    Some(handler)
}

//! Reads the [`Protocol`] of a call.

use refines_ir::{BlockId, ConstantKind, Op, TailKind};

use crate::machine::Machine;
use crate::model::{CallSite, Handler, Protocol};
use crate::roles;

/// The personalities for which `catch ptr null` catches everything.
const CATCH_ALL_PERSONALITIES: &[&str] = &["@__gxx_personality", "@__objc_personality", "@__CxxFrameHandler"];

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
        handler: match site.instruction.op {
            Op::Invoke { unwind, .. } => handler_at(m, unwind),
            _ => None,
        },
    }
}

fn handler_at<'m>(m: &impl Machine<'m>, pad: BlockId) -> Option<Handler> {
    let (module, instructions) = (m.module(), &m.frame().body.blocks[pad].instructions);
    let (cleanup, clauses) = instructions.iter().find_map(|instruction| match &instruction.op {
        Op::LandingPad { cleanup, clauses } => Some((*cleanup, clauses)),
        _ => None,
    })?;
    let personality = module.constant_key(m.frame().function.personality.as_ref()?);
    let null_catches_all = CATCH_ALL_PERSONALITIES.iter().any(|name| personality.starts_with(name));
    let mut handler = Handler { personality, is_cleanup: cleanup, clauses: Vec::new() };
    for clause in clauses {
        let value = clause.value.as_constant()?;
        let key = (module.constant_key(value), clause.is_filter);
        if !handler.clauses.contains(&key) {
            handler.clauses.push(key);
        }
        let takes_all = match clause.is_filter {
            true => value.ty().member_count() == Some(0),
            false => null_catches_all && *value.kind() == ConstantKind::Null,
        };
        if takes_all {
            handler.is_cleanup = false;
            break;
        }
    }
    Some(handler)
}

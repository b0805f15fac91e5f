//! Refuses a function with a flag, attribute or metadata that [`roles`] refuses or does not list.

use refines_ir::{Attributes, Function, Instruction, Keyword, Op, Span};

use crate::memory::is_ordered;
use crate::model::{Definition, Error, Result};
use crate::roles::{self, Role};

/// Refuses a function that has something unknown in it.
pub fn screen(definition: Definition<'_>) -> Result<()> {
    let function = definition.function;
    let mut instructions = function.body.iter().flat_map(|body| body.instructions());
    let found = header(function)
        .or_else(|| instructions.find_map(|instruction| in_instruction(definition, instruction)));
    let has_prologue = function.prologue.is_some() && is_refused(roles::of_property("prologue"));
    let found = found.or_else(|| has_prologue.then(|| ("prologue data".to_owned(), function.header_span)));
    // A `longjmp` is encoded as a call that never ends, which would be UB there.
    let found = found.or_else(|| {
        let span = function.attributes.span_of(Keyword::WillReturn)?;
        let what = "a call that returns twice in a willreturn function";
        definition.module.has_second_returns(function).then(|| (what.to_owned(), span))
    });
    found.map_or(Ok(()), |(what, span)| Err(Error::Unsupported { what, span }))
}

fn header(function: &Function) -> Option<(String, Span)> {
    let parameters = function.params.iter().map(|parameter| &parameter.attributes);
    parameters.chain([&function.attributes, &function.return_attributes]).find_map(in_attributes)
}

fn in_instruction(definition: Definition<'_>, instruction: &Instruction) -> Option<(String, Span)> {
    if let Some(&span) = instruction.unknown_flags.first() {
        return Some((format!("the flag {}", definition.module.slice(span)), span));
    }
    if let Op::Load { access, .. } | Op::Store { access, .. } = &instruction.op
        && let Some(group) = instruction.attachment("invariant.group").filter(|_| is_ordered(access))
    {
        return Some(("!invariant.group on a volatile or atomic access".to_owned(), group.span));
    }
    if let Some(flag) = instruction.flags.iter().find(|&flag| is_refused(roles::of_flag(flag))) {
        return Some((format!("the flag {flag}"), instruction.span));
    }
    if let Some(attachment) = instruction.metadata.iter().find(|it| is_refused(roles::of_metadata(&it.kind)))
    {
        return Some((format!("the metadata !{}", attachment.kind), attachment.span));
    }
    let call = instruction.op.as_call()?;
    let arguments = call.args.iter().map(|argument| &argument.attributes);
    let callee = call.direct_callee().and_then(|id| definition.module.global(id).as_function());
    arguments
        .chain([&call.attributes, &call.return_attributes])
        .find_map(in_attributes)
        .or_else(|| header(callee?))
}

fn in_attributes(attributes: &Attributes) -> Option<(String, Span)> {
    attributes
        .iter()
        .find(|attribute| roles::of_attribute(&attribute.kind) == Role::Refused)
        .map(|attribute| (format!("the attribute {}", attribute.kind.name()), attribute.span))
}

fn is_refused(role: Option<Role>) -> bool {
    role.is_none_or(|role| role == Role::Refused)
}

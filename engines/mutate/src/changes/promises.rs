//! Changes to what the code promises: attributes and metadata.

use refines_ir::{Attributes, Instruction, Op, Span, TokenKind, Type, TypeKind};

use super::memory::access_of;
use crate::draft::{Draft, at_end, at_start, wrapped};

const MEMORY: &[&str] = &[
    "none",
    "read",
    "write",
    "argmem: read",
    "argmem: write",
    "argmem: readwrite",
    "read, argmem: readwrite",
    "readwrite, argmem: none",
    "inaccessiblemem: readwrite",
];

pub(crate) fn on_parameter(draft: &mut Draft<'_>) -> Option<()> {
    let position = draft.rng.choice(0..draft.function.params.len())?;
    let (ty, written) = (&draft.function.params[position].ty, &draft.function.params[position].attributes);
    let attribute = of_value(draft, ty, true, written)?;
    draft.replace(at_start(draft.body.values[draft.body.argument(position)].span), attribute + " ")
}

pub(crate) fn on_result(draft: &mut Draft<'_>) -> Option<()> {
    let function = draft.function;
    let attribute = of_value(draft, &function.ty.result, false, &function.return_attributes)?;
    draft.replace(draft.result_type(&draft.tokens(function.header_span))?, attribute + " ")
}

pub(crate) fn on_function(draft: &mut Draft<'_>) -> Option<()> {
    let close = draft.header()?.1.span;
    let tokens = draft.tokens(draft.function.header_span);
    let last = tokens.iter().find(|it| it.word().ends_with("unnamed_addr")).map_or(close, |it| it.span);
    let attribute = match draft.one_in(3) {
        true => draft.word("mustprogress mustprogress norecurse").to_owned(),
        false => of_code(draft, &draft.function.attributes)?,
    };
    draft.replace(at_end(last), format!(" {attribute}"))
}

pub(crate) fn on_call(draft: &mut Draft<'_>) -> Option<()> {
    let instruction = draft.site(|it| it.op.as_call().is_some())?.instruction;
    let (call, tokens) = (instruction.op.as_call()?, draft.operation(instruction));
    match draft.rng.u32(..7) {
        0 if call.tail.is_some() => draft.replace(tokens[0].span, ""),
        0 => draft.replace(at_start(tokens[0].span), "tail "),
        1 => {
            let attribute = of_value(draft, &instruction.ty, false, &call.return_attributes)?;
            draft.replace(draft.result_type(&tokens)?, attribute + " ")
        }
        2 | 3 => {
            let empty =
                || Some(tokens.windows(2).rfind(|it| it[0].is(b'(') && it[1].is(b')'))?[1].span.start);
            let end = call.args.last().map(|last| last.span.end).or_else(empty)?;
            let close = tokens.iter().find(|token| token.span.start >= end && token.is(b')'))?;
            let attribute = of_code(draft, &call.attributes)?;
            draft.replace(at_end(close.span), format!(" {attribute}"))
        }
        _ => {
            let argument = draft.rng.choice(&call.args)?;
            let attribute =
                of_value(draft, &draft.body.type_of(&argument.value), true, &argument.attributes)?;
            draft.replace(at_start(draft.tokens(argument.span).last()?.span), attribute + " ")
        }
    }
}

/// An attribute for a parameter or a result, of a kind that it lacks.
fn of_value(draft: &mut Draft<'_>, ty: &Type, is_parameter: bool, written: &Attributes) -> Option<String> {
    let bytes = draft.word("1 2 4 4 8 16 32");
    let attribute = match (draft.rng.u32(..14), ty.scalar().kind()) {
        (_, TypeKind::Void) => return None,
        (..3, _) => "noundef".to_owned(),
        (3, _) if is_parameter && ty.is_int() => "returned".to_owned(),
        (_, &TypeKind::Int(width @ 2..)) if draft.is_for(19..) => {
            let (low, high) = range(draft, width)?;
            format!("range(i{width} {low}, {high})")
        }
        (_, TypeKind::Float(_)) if draft.is_for(17..) => {
            format!("nofpclass({})", draft.word("nan inf nzero zero sub ninf snan nnorm"))
        }
        (3, TypeKind::Pointer(_)) => "nonnull".to_owned(),
        (4, TypeKind::Pointer(_)) => format!("align {bytes}"),
        (5, TypeKind::Pointer(_)) => {
            format!("{}({bytes})", draft.word("dereferenceable dereferenceable_or_null"))
        }
        (6 | 7, TypeKind::Pointer(_)) => "noalias".to_owned(),
        (_, TypeKind::Pointer(_)) if !is_parameter => return None,
        (8, TypeKind::Pointer(_)) if draft.is_for(19..) => format!("initializes((0, {bytes}))"),
        (9, TypeKind::Pointer(_)) if draft.is_for(21..) => {
            format!("captures({})", draft.word("none none address provenance address_is_null"))
        }
        (9, TypeKind::Pointer(_)) => "nocapture".to_owned(),
        (10, TypeKind::Pointer(_)) if draft.is_for(18..) => format!("writable dereferenceable({bytes})"),
        (_, TypeKind::Pointer(_)) => draft.word("readonly readonly writeonly readnone nofree").to_owned(),
        _ => return None,
    };
    lacks(written, &attribute).then_some(attribute)
}

/// An attribute for a function or a call.
fn of_code(draft: &mut Draft<'_>, written: &Attributes) -> Option<String> {
    let attribute = match draft.rng.bool() && draft.is_for(16..) {
        true => format!("memory({})", draft.pick(MEMORY)),
        false => draft.word("nounwind nounwind willreturn willreturn nofree nosync noreturn").to_owned(),
    };
    lacks(written, &attribute).then_some(attribute)
}

fn lacks(written: &Attributes, attribute: &str) -> bool {
    !written.kinds().any(|kind| attribute.split(['(', ' ']).any(|word| word == kind.name()))
}

fn range(draft: &mut Draft<'_>, width: u32) -> Option<(String, String)> {
    let low = draft.pick(&[0, 0, 0, 1, -4, -128]);
    let high = draft.pick(&[0, 2, 4, 8, 100, 256, i128::MIN >> (128 - width.min(128))]);
    Some((wrapped(low, width), wrapped(high, width))).filter(|(low, high)| low != high)
}

pub(crate) fn metadata(draft: &mut Draft<'_>) -> Option<()> {
    let instruction = draft.site(|it| access_of(it).is_some() || matches!(it.op, Op::Call(_)))?.instruction;
    let (is_load, is_call) =
        (matches!(instruction.op, Op::Load { .. }), matches!(instruction.op, Op::Call(_)));
    let scope = format!("!{{!{{!\"mutant.{}\", !{{!\"mutant.domain\"}}}}}}", draft.word("first second"));
    let (kind, node) = match (draft.rng.u32(..10), instruction.ty.kind()) {
        (0 | 1, _) if !is_call => {
            let root = "!{!\"omnipotent char\", !{!\"Simple C/C++ TBAA\"}, i64 0}";
            let ty = format!("!{{!\"{}\", {root}, i64 0}}", draft.word("int int short float"));
            ("tbaa", format!("!{{{ty}, {ty}, i64 0}}"))
        }
        (2, _) => ("alias.scope", scope),
        (3, _) => ("noalias", scope),
        (4 | 5, _) if is_load => (draft.word("noundef noundef invariant.load"), "!{}".to_owned()),
        (_, &TypeKind::Int(width @ 2..)) if is_load || is_call => {
            let (low, high) = range(draft, width)?;
            ("range", format!("!{{i{width} {low}, i{width} {high}}}"))
        }
        (6 | 7, TypeKind::Pointer(_)) if is_load => ("nonnull", "!{}".to_owned()),
        (_, TypeKind::Pointer(_)) if is_load => (
            draft.word("align dereferenceable dereferenceable_or_null"),
            format!("!{{i64 {}}}", draft.word("4 8 16")),
        ),
        _ => return None,
    };
    instruction.attachment(kind).is_none().then_some(())?;
    draft.replace(at_end(instruction.span), format!(", !{kind} {node}"))
}

/// Drops an attribute, a group of them, or an attachment.
pub(crate) fn fewer(draft: &mut Draft<'_>) -> Option<()> {
    let spans = all(draft);
    let span = draft.rng.choice(spans)?;
    draft.replace(span, "")
}

/// Each attribute, group and attachment that is written in the function and that it can do without.
pub(crate) fn all(draft: &Draft<'_>) -> Vec<Span> {
    let function = draft.function;
    let mut lists = vec![&function.attributes, &function.return_attributes];
    lists.extend(function.params.iter().map(|it| &it.attributes));
    for call in draft.body.instructions().filter_map(|it| it.op.as_call()) {
        lists.extend([&call.attributes, &call.return_attributes]);
        lists.extend(call.args.iter().map(|it| &it.attributes));
    }
    let attributes = lists.into_iter().flat_map(|list| list.iter()).map(|it| it.span);
    let groups =
        draft.tokens(function.span).into_iter().filter(|it| it.kind == TokenKind::Group).map(|it| it.span);
    let attachments = |instruction: &Instruction| {
        let before = |span: Span| draft.module.text()[..span.start as usize].rfind(',');
        let spans = instruction
            .metadata
            .iter()
            .filter_map(|it| Some(Span { start: before(it.span)? as u32, ..it.span }));
        spans.collect::<Vec<_>>()
    };
    let spans = attributes.chain(groups).chain(draft.body.instructions().flat_map(attachments));
    spans.filter(|span| function.span.range().contains(&(span.start as usize))).collect()
}

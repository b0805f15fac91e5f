//! Suggests changes to the pair, each only after the pair has been checked again with it.

use refines_check::Definition;
use refines_ir::{AttributeKind, Attributes, Body, Flags, Function, Instruction, Keyword, Op, Operand, Span};

use super::text::listing;
use crate::verdict::{Explanation, Suspect, Verdict};

/// How often a pair is checked again.
const MAX_RECHECKS: usize = 3;

/// A changed pair.
struct Change {
    /// The start of a sentence, such as `without nsw`.
    description: String,
    source: Option<Function>,
    target: Option<Function>,
    /// Whether it takes away what the report marks. That is the obvious fix, so its failure is news too.
    is_removal: bool,
}

/// Adds the hints that checking again bears out.
pub(crate) fn hints(
    source: Definition<'_>,
    target: Definition<'_>,
    explanation: &mut Explanation,
    recheck: &mut dyn FnMut(Definition<'_>, Definition<'_>) -> Verdict,
) {
    let mut suspects = std::mem::take(&mut explanation.suspects);
    suspects.dedup();
    let arguments: Vec<usize> = suspects
        .iter()
        .filter_map(|it| if let Suspect::Argument(at) = it { Some(*at) } else { None })
        .collect();
    let removals = suspects.iter().filter_map(|suspect| match *suspect {
        Suspect::Flag(instruction, flag) => without_flag(target, instruction, flag),
        Suspect::Annotation(span) => without_annotation(target, span),
        Suspect::Argument(_) => None,
    });
    let changes = removals.chain(with_frozen(target, &arguments)).chain(with_noundef(source, &arguments));
    for change in changes.take(MAX_RECHECKS) {
        let [source, target] = [(source, &change.source), (target, &change.target)].map(|(side, changed)| {
            Definition { function: changed.as_ref().unwrap_or(side.function), ..side }
        });
        let verdict = recheck(source, target);
        let outcome = match verdict {
            Verdict::Proved => "is proved",
            Verdict::Bounded => "holds within the bound",
            Verdict::Incorrect if change.is_removal => "is still incorrect",
            _ => continue,
        };
        explanation.hints.push(format!("{} the pair {outcome}", change.description));
        if change.is_removal && verdict != Verdict::Incorrect {
            break;
        }
    }
}

fn without_flag(target: Definition<'_>, span: Span, flag: Flags) -> Option<Change> {
    let mut function = target.function.clone();
    let instruction = instructions(&mut function).find(|instruction| instruction.span == span)?;
    instruction.flags = instruction.flags.without(flag);
    Some(Change::removal(&flag.to_string(), function))
}

fn without_annotation(target: Definition<'_>, span: Span) -> Option<Change> {
    let (mut function, mut is_found) = (target.function.clone(), false);
    for instruction in instructions(&mut function) {
        is_found |= instruction.metadata.extract_if(.., |attachment| attachment.span == span).count() > 0;
    }
    let mut remove = |attributes: &mut Attributes| {
        is_found |= attributes.iter().any(|attribute| attribute.span == span);
        *attributes = attributes.iter().filter(|attribute| attribute.span != span).cloned().collect();
    };
    function.params.iter_mut().for_each(|parameter| remove(&mut parameter.attributes));
    [&mut function.return_attributes, &mut function.attributes].into_iter().for_each(&mut remove);
    for instruction in instructions(&mut function) {
        if let Op::Call(call) | Op::Invoke { call, .. } = &mut instruction.op {
            call.args.iter_mut().for_each(|argument| remove(&mut argument.attributes));
            [&mut call.return_attributes, &mut call.attributes].into_iter().for_each(&mut remove);
        }
    }
    is_found.then(|| Change::removal(target.module.slice(span), function))
}

/// Freezes arguments on entry. Each `freeze` takes over its argument's identity, so no use has to change;
/// that is exact unless an attribute speaks of the argument later on.
fn with_frozen(target: Definition<'_>, positions: &[usize]) -> Option<Change> {
    let has_attributes = |&position: &usize| !target.function.params[position].attributes.is_empty();
    if positions.is_empty() || positions.iter().any(has_attributes) {
        return None;
    }
    let mut function = target.function.clone();
    let body = function.body.as_mut()?;
    let entry = body.entry();
    for &position in positions {
        let id = body.argument(position);
        let freeze = Instruction {
            result: Some(id),
            ty: body.values[id].ty.clone(),
            op: Op::Freeze { value: Operand::Local(id) },
            flags: Flags::NONE,
            unknown_flags: Vec::new(),
            metadata: Vec::new(),
            span: body.values[id].span,
        };
        body.blocks[entry].instructions.insert(0, freeze);
    }
    for value in body.values.values_mut() {
        match &mut value.definition {
            refines_ir::Definition::Instruction { block, index } if *block == entry => {
                *index += positions.len()
            }
            _ => {}
        }
    }
    let description = format!("with {} frozen in the target,", names(body, positions));
    Some(Change { description, source: None, target: Some(function), is_removal: false })
}

fn with_noundef(source: Definition<'_>, positions: &[usize]) -> Option<Change> {
    let mut function = (!positions.is_empty()).then(|| source.function.clone())?;
    for &position in positions {
        let parameter = &mut function.params[position];
        parameter.attributes =
            parameter.attributes.with(AttributeKind::Keyword(Keyword::NoUndef), parameter.span);
    }
    let description = format!("with noundef on {} in the source,", names(function.body.as_ref()?, positions));
    Some(Change { description, source: Some(function), target: None, is_removal: false })
}

impl Change {
    fn removal(what: &str, target: Function) -> Self {
        Self { description: format!("without {what}"), source: None, target: Some(target), is_removal: true }
    }
}

fn instructions(function: &mut Function) -> impl Iterator<Item = &mut Instruction> {
    let blocks = function.body.iter_mut().flat_map(|body| body.blocks.values_mut());
    blocks.flat_map(|block| &mut block.instructions)
}

fn names(body: &Body, positions: &[usize]) -> String {
    let name = |&position: &usize| format!("%{}", body.values[body.argument(position)].name);
    listing(&positions.iter().map(name).collect::<Vec<_>>())
}

//! The functions that are one step smaller than a given one.

use fastrand::Rng;
use refines_ir::{Instruction, Module, Op, Span};

use crate::changes::promises;
use crate::draft::{Draft, Site, at_start, is_movable};

type Step<'m> = Box<dyn FnOnce(&mut Draft<'m>) -> Option<()> + 'm>;

/// Each valid module in which `function` has lost something, the greatest losses first. Its type may change.
pub fn smaller<'m>(module: &'m Module, function: &str) -> impl Iterator<Item = Module> + use<'m> {
    let mut draft = Draft::new(module, function, Rng::with_seed(0), 0);
    let steps = draft.as_ref().map(steps).unwrap_or_default();
    steps.into_iter().filter_map(move |step| draft.as_mut()?.attempt(step))
}

fn steps<'m>(draft: &Draft<'m>) -> Vec<Step<'m>> {
    let mut steps: Vec<Step<'m>> =
        vec![Box::new(|draft| drop_unused(draft, true)), Box::new(|draft| drop_unused(draft, false))];
    let sites: Vec<Site<'m>> =
        draft.sites().filter(|it| is_movable(it.instruction) || is_phi(it.instruction)).collect();
    for &site in &sites {
        steps.push(Box::new(move |draft| return_early(draft, site.instruction)));
    }
    for &Site { instruction, .. } in sites.iter().rev() {
        steps.push(Box::new(move |draft| make_parameter(draft, instruction)));
    }
    for &Site { instruction, .. } in &sites {
        for operand in draft.uses(instruction).into_iter().filter(|it| it.ty == instruction.ty) {
            steps.push(Box::new(move |draft| draft.remove(instruction, operand.token.text)));
        }
    }
    let flags = sites.iter().flat_map(|site| {
        let tokens = draft.operation(site.instruction).into_iter();
        tokens
            .filter(|it| refines_ir::Flags::from_name(it.word()).is_some() || it.word() == "volatile")
            .map(|it| it.span)
    });
    for span in promises::all(draft).into_iter().chain(flags) {
        steps.push(Box::new(move |draft| draft.replace(span, "")));
    }
    steps.push(Box::new(drop_parameters));
    steps
}

fn is_phi(instruction: &Instruction) -> bool {
    matches!(instruction.op, Op::Phi { .. })
}

/// Removes all that computes nothing which is needed. With `is_bold`, only the terminators are.
fn drop_unused(draft: &mut Draft<'_>, is_bold: bool) -> Option<()> {
    let body = draft.body;
    let has_effect = |it: &Instruction| {
        it.result.is_none() || matches!(it.op, Op::Call(_) | Op::AtomicRmw { .. } | Op::CmpXchg { .. })
    };
    let is_root = |it: &&Instruction| !is_movable(it) && !is_phi(it) || !is_bold && has_effect(it);
    let mut needed: Vec<&Instruction> = body.instructions().filter(is_root).collect();
    let mut next = 0;
    while let Some(instruction) = needed.get(next) {
        for definition in
            instruction.operands().into_iter().filter_map(|it| body.instruction_of(it.as_local()?))
        {
            if !needed.iter().any(|it| it.span == definition.span) {
                needed.push(definition);
            }
        }
        next += 1;
    }
    for unused in body.instructions().filter(|it| !needed.iter().any(|kept| kept.span == it.span)) {
        draft.replace(unused.span, "");
    }
    Some(())
}

/// Has the function's one `ret` return an earlier value than it does. If it returns no result of an instruction, all
/// that follows the new value in its block goes too.
fn return_early(draft: &mut Draft<'_>, instruction: &Instruction) -> Option<()> {
    let mut returns = draft.body.instructions().filter(|it| matches!(it.op, Op::Ret { .. }));
    let (value, ret) = (instruction.result?, returns.next().filter(|_| returns.next().is_none())?);
    match ret.operands().first().and_then(|it| draft.body.instruction_of(it.as_local()?)) {
        Some(returned) => (instruction.span.start < returned.span.start).then_some(())?,
        None => {
            let is_later = |it: &Site<'_>| {
                it.instruction.span.start > instruction.span.start && is_movable(it.instruction)
            };
            let block = draft.sites().find(|it| it.instruction.span == ret.span)?.block;
            for site in Vec::from_iter(draft.sites().filter(|it| it.block == block && is_later(it))) {
                draft.replace(site.instruction.span, "");
            }
        }
    }
    let header = draft.tokens(draft.function.header_span);
    let start =
        draft.function.return_attributes.iter().next().map(|it| it.span).or(draft.result_type(&header))?;
    draft.replace(
        Span { start: start.start, end: draft.header()?.0.span.start },
        format!("{} ", instruction.ty),
    );
    draft.replace(ret.span, format!("ret {} {}", instruction.ty, draft.name_of(value)))
}

/// Removes an instruction. If its result is used, that becomes a parameter.
fn make_parameter(draft: &mut Draft<'_>, instruction: &Instruction) -> Option<()> {
    if let Some(value) = instruction.result.filter(|&value| !draft.mentions(value).is_empty()) {
        let comma = if draft.function.params.is_empty() { "" } else { ", " };
        draft.replace(
            at_start(draft.header()?.1.span),
            format!("{comma}{} {}", instruction.ty, draft.name_of(value)),
        );
    }
    draft.replace(instruction.span, "")
}

/// Removes the parameters that nothing uses.
fn drop_parameters(draft: &mut Draft<'_>) -> Option<()> {
    let params = &draft.function.params;
    let is_used = |(position, _): &(usize, _)| !draft.mentions(draft.body.argument(*position)).is_empty();
    let used: Vec<_> =
        params.iter().enumerate().filter(is_used).map(|(_, it)| draft.module.slice(it.span)).collect();
    (used.len() < params.len()).then_some(())?;
    draft.replace(params.first()?.span.to(params.last()?.span), used.join(", "))
}

//! Gives names to numbered values and blocks, which must otherwise stay in order.

use refines_ir::{Function, Module, Span, TokenKind};

use crate::draft::{apply, at_end, at_start};

/// The same module, in which no local is known by a number. `None` if a type is, or a new name is taken.
pub fn with_names(module: &Module) -> Option<Module> {
    let edits = module.functions().flat_map(|function| renamings(module, function)).collect();
    refines_ir::parse(apply(module.text(), edits)?).ok()
}

fn renamings(module: &Module, function: &Function) -> Vec<(Span, String)> {
    let Some(body) = &function.body else { return Vec::new() };
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    let mut edits = Vec::new();
    for (position, parameter) in function.params.iter().enumerate() {
        let value = &body.values[body.argument(position)];
        if value.span == parameter.span {
            edits.push((at_end(parameter.span), format!(" %n.{}", value.name)));
        }
    }
    for block in body.blocks.values().filter(|block| !module.slice(block.span).ends_with(':')) {
        edits.push((at_start(block.span), format!("n.{}:\n  ", block.name)));
    }
    for instruction in body.instructions() {
        let value = instruction.result.map(|id| &body.values[id]).filter(|it| it.span == instruction.span);
        edits.extend(value.map(|value| (at_start(instruction.span), format!("%n.{} = ", value.name))));
    }
    edits.extend(module.tokens(function.span).filter_map(|token| match token.kind {
        TokenKind::Local if is_number(&token.text[1..]) => {
            Some((token.span, format!("%n.{}", &token.text[1..])))
        }
        TokenKind::Label if is_number(token.text.trim_end_matches(':')) => {
            Some((token.span, format!("n.{}", token.text)))
        }
        _ => None,
    }));
    edits
}

//! Changes to a module's variables, and to which function a call reaches.

use refines_ir::{Global, TokenKind};

use crate::draft::{Draft, at_start};

fn variable<'m>(draft: &mut Draft<'m>) -> Option<&'m Global> {
    let globals = draft.module.globals().map(|it| it.1);
    let variables: Vec<_> = globals.filter(|it| it.as_variable().is_some() && !it.is_declaration()).collect();
    draft.rng.choice(variables)
}

pub(crate) fn initializer(draft: &mut Draft<'_>) -> Option<()> {
    let global = variable(draft)?;
    let tokens = draft.tokens(global.span);
    let is_value = |pair: &&[refines_ir::Token<'_>]| {
        pair[0].word().starts_with('i')
            && (pair[1].kind == TokenKind::Number || ["true", "false"].contains(&pair[1].word()))
    };
    let pair = draft.rng.choice(tokens.windows(2).filter(is_value).collect::<Vec<_>>())?;
    let other = draft.constant(&refines_ir::Type::int(pair[0].text[1..].parse().ok()?));
    draft.replace(pair[1].span, other)
}

/// Makes a variable constant or mutable, or makes a global internal or visible.
pub(crate) fn keyword(draft: &mut Draft<'_>) -> Option<()> {
    let span = if draft.rng.bool() { variable(draft)?.span } else { draft.function.header_span };
    let tokens = draft.tokens(span);
    let find = |words: [&str; 2]| tokens.iter().find(|token| words.contains(&token.word()));
    match (find(["global", "constant"]).filter(|_| draft.rng.bool()), find(["internal", "private"])) {
        (Some(kind), _) => {
            draft.replace(kind.span, if kind.text == "global" { "constant" } else { "global" })
        }
        (None, Some(linkage)) => {
            let other = draft.pick(&["", "", "weak", "linkonce_odr"]);
            draft.replace(linkage.span, other)
        }
        (None, None) => {
            let first = tokens.get(if tokens[0].word() == "define" { 1 } else { 2 })?;
            draft.replace(at_start(first.span), "internal ")
        }
    }
}

pub(crate) fn other_callee(draft: &mut Draft<'_>) -> Option<()> {
    let instruction = draft.site(|it| it.op.as_call().is_some())?.instruction;
    let call = instruction.op.as_call()?;
    let others: Vec<_> =
        draft.module.functions().filter(|it| it.ty == call.ty && !it.is_intrinsic()).collect();
    let other = draft.rng.choice(others)?;
    let name = |span| draft.tokens(span).into_iter().find(|token| token.kind == TokenKind::Global);
    let (old, new) = (name(instruction.span)?, name(other.span)?);
    draft.replace(old.span, new.text)
}

//! A quick first pass that finds the top-level definitions and skips all that is in brackets.

use cranelift_entity::EntityRef;

use super::{Result, TOKENS_PER_WATCH};
use crate::lexer::{Lexer, Token, TokenKind};
use crate::module::index::{Index, NamedType, Resolution};
use crate::{Error, GlobalId, NodeId, Span};

/// Where the definitions start that others depend on.
#[derive(Default)]
pub(super) struct Outline {
    pub targets: Vec<u32>,
    pub types: Vec<u32>,
    pub groups: Vec<u32>,
    pub nodes: Vec<u32>,
}

/// Outlines `text`, and enters its globals, types, comdats and numbered nodes in `index`.
pub(super) fn scan(text: &str, index: &mut Index, watcher: &dyn Fn()) -> Result<Outline> {
    let mut scanner = Scanner { index, outline: Outline::default(), global_names: Vec::new() };
    let mut lexer = Lexer::new(text);
    let mut recent = [Token { kind: TokenKind::End, text: "", span: Span::default() }; 2];
    let mut in_header = false;
    let mut tokens_read: usize = 0;
    while let Some(token) = lexer.next() {
        tokens_read += 1;
        if tokens_read.is_multiple_of(TOKENS_PER_WATCH) {
            watcher();
        }
        match token.kind {
            TokenKind::Word
                if token.text == "type" && recent[0].kind == TokenKind::Local && recent[1].is(b'=') =>
            {
                scanner.named_type(recent[0])?;
            }
            TokenKind::Word => in_header |= matches!(token.text, "define" | "declare"),
            TokenKind::Global if std::mem::take(&mut in_header) => scanner.global(token)?,
            TokenKind::Punctuation(b'=') => scanner.definition(recent[0], recent[1])?,
            TokenKind::Punctuation(b'(' | b'[' | b'{') => lexer.skip_group(token),
            _ => {}
        }
        recent = [recent[1], token];
    }
    Ok(scanner.outline)
}

struct Scanner<'i> {
    index: &'i mut Index,
    outline: Outline,
    global_names: Vec<Span>,
}

impl Scanner<'_> {
    /// Takes note of the two tokens before an `=`.
    fn definition(&mut self, before: Token<'_>, name: Token<'_>) -> Result<()> {
        match name.kind {
            TokenKind::Global => self.global(name)?,
            TokenKind::Comdat => _ = self.index.comdats.insert(name.name().into_owned(), name.span),
            TokenKind::Number if before.is(b'!') => self.node(before.span, name)?,
            TokenKind::Group if before.word() == "attributes" => self.outline.groups.push(before.span.start),
            TokenKind::Word if before.word() == "target" && matches!(name.text, "triple" | "datalayout") => {
                self.outline.targets.push(before.span.start);
            }
            _ => {}
        }
        Ok(())
    }

    fn global(&mut self, name: Token<'_>) -> Result<()> {
        let id = GlobalId::new(self.global_names.len());
        self.global_names.push(name.span);
        match self.index.globals.insert(name.name().into_owned(), id) {
            Some(first) => Err(defined_twice(name.text, name.span, self.global_names[first.index()])),
            None => Ok(()),
        }
    }

    fn named_type(&mut self, name: Token<'_>) -> Result<()> {
        self.outline.types.push(name.span.start);
        let named = NamedType { span: name.span, state: Resolution::Pending };
        match self.index.types.insert(name.name().into_owned(), named) {
            Some(first) => Err(defined_twice(name.text, name.span, first.span)),
            None => Ok(()),
        }
    }

    fn node(&mut self, bang: Span, number: Token<'_>) -> Result<()> {
        let Ok(value) = number.text.parse() else { return Ok(()) };
        let id = NodeId::new(self.outline.nodes.len());
        self.outline.nodes.push(bang.start);
        let Some(first) = self.index.nodes.insert(value, id) else { return Ok(()) };
        let start = self.outline.nodes[first.index()];
        Err(defined_twice(&format!("!{value}"), bang.to(number.span), Span { start, end: start + 1 }))
    }
}

pub(super) fn defined_twice(name: &str, span: Span, first: Span) -> Error {
    Error::new(span, format!("`{name}` is defined twice")).with_note(first, "first defined here")
}

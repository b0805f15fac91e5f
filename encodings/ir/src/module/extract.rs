//! Follows references through a module's text, to cut it down or to see what has changed.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::lexer::{Lexer, Name, Token, TokenKind, tokens};
use crate::module::index::Resolution;
use crate::types::Digest;
use crate::{GlobalId, GlobalKind, Module, NodeKind, Span};

impl Module {
    /// The globals that the definition of `id` names, itself or through metadata other than
    /// debug information.
    pub fn references(&self, id: GlobalId) -> Vec<GlobalId> {
        let mut found = Vec::new();
        self.walk(id, |piece| {
            if let Piece::Token(token) = piece
                && token.kind == TokenKind::Global
            {
                found.extend(self.index.globals.get(&token.name()).filter(|&&other| other != id));
            }
        });
        found.sort_unstable();
        found.dedup();
        found
    }

    /// A hash of one global's definition with the types, attribute groups and metadata that it
    /// uses, whatever their numbers. Debug information, comments and spacing are left out, and
    /// other globals count by name only.
    pub fn fingerprint(&self, id: GlobalId) -> u128 {
        let (all, compute) =
            (self.fingerprints.get_or_init(|| vec![OnceLock::new(); self.globals.len()]), || {
                self.fingerprint_without(id, &[])
            });
        all.get(id.as_u32() as usize).map_or_else(compute, |it| *it.get_or_init(compute))
    }

    /// The fingerprint that a definition would have without those keywords.
    pub fn fingerprint_without(&self, id: GlobalId, keywords: &[&str]) -> u128 {
        let mut digest = Digest::default();
        self.walk(id, |piece| match piece {
            Piece::Token(token) if keywords.contains(&token.text) => {}
            Piece::Token(token) => {
                digest.add(token.text);
                if token.kind == TokenKind::Local
                    && let Some(named) = self.index.types.get(&token.name())
                    && let Resolution::Done(ty) = &named.state
                {
                    digest.add(ty);
                }
            }
            Piece::Node(order) => digest.add(order),
        });
        digest.finish()
    }

    /// Valid IR that holds `roots` and all that they refer to, directly or not. Any other
    /// function for which `keep_body` is false becomes a declaration, unless an alias or a
    /// `blockaddress` needs its body. A broken function always does.
    ///
    /// Numbered globals keep their numbers, and older releases of LLVM refuse the gaps.
    pub fn extract(&self, roots: &[GlobalId], keep_body: impl Fn(GlobalId) -> bool) -> String {
        let mut extract =
            Extract { module: self, keep_body: &keep_body, parts: BTreeMap::new(), pending: Vec::new() };
        for &span in &self.index.preamble {
            extract.add(span, String::new());
        }
        for &root in roots {
            extract.add_global(root, true);
        }
        while let Some((span, needs_bodies)) = extract.pending.pop() {
            extract.add_references(span, needs_bodies);
        }
        extract
            .parts
            .into_values()
            .flat_map(|(prefix, span)| [prefix, self.slice(span).into(), "\n".into()])
            .collect()
    }

    /// Visits a definition without its debug information, with groups spelled out, and then
    /// each tuple that it leads to.
    fn walk<'m>(&'m self, id: GlobalId, mut visit: impl FnMut(Piece<'m>)) {
        let mut spans = vec![self.global(id).span];
        let mut order: FxHashMap<u32, usize> = FxHashMap::default();
        while let Some(span) = spans.pop() {
            let mut lexer = tokens(self.text(), span);
            while let Some(token) = lexer.next() {
                if skip_debug_info(token, &mut lexer) {
                    continue;
                }
                if let Some(number) = node_number(token, &mut lexer) {
                    let tuple = self.index.nodes.get(&number).map(|&id| self.node(id));
                    let Some(tuple) = tuple.filter(|node| matches!(node.kind, NodeKind::Tuple(_))) else {
                        continue;
                    };
                    let next = order.len();
                    visit(Piece::Node(*order.entry(number).or_insert_with(|| {
                        spans.push(tuple.span);
                        next
                    })));
                } else if token.kind == TokenKind::Group {
                    // `attributes #N` would bring the number back.
                    let parts = self.index.groups.get(&token.name()).into_iter().flatten();
                    parts
                        .flat_map(|&part| tokens(self.text(), part).skip(2))
                        .map(Piece::Token)
                        .for_each(&mut visit);
                } else {
                    visit(Piece::Token(token));
                }
            }
        }
    }
}

/// A part of a definition that does not depend on how the module is numbered.
enum Piece<'a> {
    Token(Token<'a>),
    /// A reference to a tuple, numbered in the order of first mention.
    Node(usize),
}

/// If `token` starts `!N`, takes the number.
fn node_number(token: Token<'_>, lexer: &mut Lexer<'_>) -> Option<u32> {
    let number = token.is(b'!').then(|| lexer.clone().token().text.parse().ok())??;
    lexer.token();
    Some(number)
}

/// If `token` starts a debug record or a debug attachment, takes the rest of it.
fn skip_debug_info(token: Token<'_>, lexer: &mut Lexer<'_>) -> bool {
    let is_debug_kind = |token: Token<'_>| matches!(token.text, "!dbg" | "!DIAssignID");
    if token.kind == TokenKind::Record {
        let open = lexer.token();
        lexer.skip_group(open);
        return true;
    }
    if token.is(b',') {
        return is_debug_kind(lexer.clone().token());
    }
    is_debug_kind(token)
}

/// The parts of a module that have been chosen so far.
struct Extract<'a> {
    module: &'a Module,
    keep_body: &'a dyn Fn(GlobalId) -> bool,
    /// By position: what to write before each part, and the part.
    parts: BTreeMap<u32, (String, Span)>,
    /// The parts to be searched for references, and whether the functions named need bodies.
    pending: Vec<(Span, bool)>,
}

impl Extract<'_> {
    fn add(&mut self, span: Span, prefix: String) {
        self.parts.entry(span.start).or_insert_with(|| {
            self.pending.push((span, false));
            (prefix, span)
        });
    }

    fn add_global(&mut self, id: GlobalId, needs_body: bool) {
        let global = self.module.global(id);
        if self.module.is_undeclared(global) {
            return;
        }
        let (prefix, span) = match global.as_function() {
            Some(function)
                if function.is_broken || !(global.is_declaration() || needs_body || (self.keep_body)(id)) =>
            {
                (
                    if global.dso_local { "declare dso_local " } else { "declare " },
                    self.module.index.signatures[&id],
                )
            }
            _ => ("", global.span),
        };
        // A definition replaces a declaration, and never the other way round.
        if self.parts.get(&global.span.start).is_none_or(|(_, earlier)| span.start < earlier.start) {
            self.parts.insert(global.span.start, (prefix.into(), span));
            self.pending
                .push((span, matches!(global.kind, GlobalKind::Alias { .. } | GlobalKind::IFunc { .. })));
            let own_comdat = self.module.index.comdats.get(&Name::Text(global.name.as_str().into()));
            own_comdat.into_iter().for_each(|&comdat| self.add(comdat, String::new()));
        }
    }

    fn add_references(&mut self, span: Span, needs_bodies: bool) {
        let index = &self.module.index;
        let mut lexer = tokens(self.module.text(), span);
        let mut in_block_address = false;
        while let Some(token) = lexer.next() {
            let parts: Vec<Span> = match token.kind {
                TokenKind::Local => {
                    index.types.get(&token.name()).map(|named| named.span).into_iter().collect()
                }
                TokenKind::Comdat => index.comdats.get(&token.name()).copied().into_iter().collect(),
                TokenKind::Group => index.groups.get(&token.name()).cloned().unwrap_or_default(),
                _ => Vec::new(),
            };
            parts.into_iter().for_each(|part| self.add(part, String::new()));
            in_block_address |= token.word() == "blockaddress";
            if token.kind == TokenKind::Global
                && let Some(&id) = index.globals.get(&token.name())
            {
                self.add_global(id, needs_bodies | std::mem::take(&mut in_block_address));
            } else if let Some(number) = node_number(token, &mut lexer)
                && let Some(&id) = index.nodes.get(&number)
            {
                self.add(self.module.node(id).span, format!("!{number} = "));
            }
        }
    }
}

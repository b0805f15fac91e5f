//! The parser's small steps over tokens.

use std::borrow::Cow;
use std::str::FromStr;
use std::sync::Arc;

use super::{Parser, Result, TOKENS_PER_WATCH};
use crate::lexer::{Token, TokenKind, unquote};
use crate::{Error, Span, limits};

/// How many characters of a token an error quotes.
const QUOTED_LENGTH: usize = 40;

pub(super) fn too_deep(span: Span) -> Error {
    Error::new(span, format!("nesting is deeper than the limit of {} levels", limits::NESTING))
}

impl<'a> Parser<'a> {
    /// Takes the current token.
    pub(super) fn advance(&mut self) -> Token<'a> {
        self.tokens_read += 1;
        if self.tokens_read.is_multiple_of(TOKENS_PER_WATCH) {
            (self.watcher)();
        }
        self.previous = self.token.span;
        std::mem::replace(&mut self.token, self.lexer.token())
    }

    /// The token after the current one.
    pub(super) fn peek(&self) -> Token<'a> {
        self.lexer.clone().token()
    }

    /// Goes on reading from `position`.
    pub(super) fn seek(&mut self, position: u32) {
        self.lexer.seek(position);
        self.token = self.lexer.token();
        self.previous = Span { start: position, end: position };
    }

    /// The error that the current token is not `wanted`.
    pub(super) fn expected(&self, wanted: &str) -> Error {
        let Token { kind, text, span } = self.token;
        let opening = Span { start: span.start, end: span.start + 1 };
        match kind {
            TokenKind::UnclosedString => Error::new(opening, "this string is never closed"),
            TokenKind::UnclosedComment => Error::new(opening, "this comment is never closed"),
            TokenKind::End => {
                Error::new(self.previous, format!("expected {wanted}, found the end of the file"))
            }
            _ => {
                let printable = |c: char| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c };
                let found: String = text.chars().take(QUOTED_LENGTH).map(printable).collect();
                Error::new(span, format!("expected {wanted}, found `{found}`"))
            }
        }
    }

    fn advance_if(&mut self, condition: bool) -> bool {
        if condition {
            self.advance();
        }
        condition
    }

    pub(super) fn eat(&mut self, punctuation: u8) -> bool {
        self.advance_if(self.token.is(punctuation))
    }

    pub(super) fn eat_kind(&mut self, kind: TokenKind) -> bool {
        self.advance_if(self.token.kind == kind)
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.advance_if(self.token.word() == word)
    }

    pub(super) fn eat_any_word(&mut self, words: &[&str]) -> bool {
        self.advance_if(words.contains(&self.token.word()))
    }

    /// Takes a comma, unless it comes before a metadata attachment.
    pub(super) fn eat_operand_comma(&mut self) -> bool {
        self.advance_if(self.token.is(b',') && self.peek().kind != TokenKind::MetadataName)
    }

    /// Takes the current word if `lookup` knows it.
    pub(super) fn eat_keyword<T>(&mut self, lookup: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let found = lookup(self.token.word())?;
        self.advance();
        Some(found)
    }

    pub(super) fn keyword<T>(
        &mut self,
        wanted: &str,
        lookup: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T> {
        self.eat_keyword(lookup).ok_or_else(|| self.expected(wanted))
    }

    pub(super) fn expect(&mut self, punctuation: u8) -> Result<()> {
        if self.eat(punctuation) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{}`", char::from(punctuation))))
        }
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    pub(super) fn expect_kind(&mut self, kind: TokenKind, wanted: &str) -> Result<Token<'a>> {
        if self.token.kind == kind { Ok(self.advance()) } else { Err(self.expected(wanted)) }
    }

    /// Takes `name:` and gives the span of the name.
    pub(super) fn key(&mut self) -> Option<Span> {
        let span = self.token.span;
        if self.eat_kind(TokenKind::Label) {
            return Some(Span { start: span.start, end: span.end - 1 });
        }
        let is_spaced = self.token.kind == TokenKind::Word && self.peek().is(b':');
        (self.advance_if(is_spaced) && self.eat(b':')).then_some(span)
    }

    pub(super) fn string(&mut self) -> Result<Cow<'a, str>> {
        Ok(unquote(self.expect_kind(TokenKind::String, "a string")?.text))
    }

    /// A string that is likely to occur many times.
    pub(super) fn shared_string(&mut self) -> Result<Arc<str>> {
        let quoted = self.expect_kind(TokenKind::String, "a string")?.text;
        Ok(self.share(quoted))
    }

    /// The one copy of `text`, without its quotes and escapes.
    pub(super) fn share(&mut self, text: &'a str) -> Arc<str> {
        self.strings.entry(text).or_insert_with(|| unquote(text).into()).clone()
    }

    /// A whole number that fits in `T`.
    pub(super) fn number<T: FromStr>(&mut self) -> Result<T> {
        let hexadecimal =
            self.token.text.strip_prefix("u0x").and_then(|digits| u64::from_str_radix(digits, 16).ok());
        let value = hexadecimal.map_or_else(|| self.token.text.parse(), |value| value.to_string().parse());
        let value = value.map_err(|_| {
            self.expected(&format!("a whole number that fits in {}", std::any::type_name::<T>()))
        })?;
        self.advance();
        Ok(value)
    }

    /// `( inner )`.
    pub(super) fn parenthesized<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(b'(')?;
        let value = inner(self)?;
        self.expect(b')')?;
        Ok(value)
    }

    /// `inner` if `present`.
    pub(super) fn when<T>(
        &mut self,
        present: impl FnOnce(&mut Self) -> bool,
        inner: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        if present(self) { inner(self).map(Some) } else { Ok(None) }
    }

    /// `, inner`.
    pub(super) fn after_comma<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(b',')?;
        inner(self)
    }

    /// Any number of items, with commas between them and brackets around them.
    pub(super) fn list<T>(
        &mut self,
        open: u8,
        close: u8,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.expect(open)?;
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(b',') {
                return Err(self.expected(&format!("`,` or `{}`", char::from(close))));
            }
            items.push(item(self)?);
        }
        items.shrink_to_fit();
        Ok(items)
    }

    /// A list in parentheses that may end in `...`, and whether it does.
    pub(super) fn variadic_list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<(Vec<T>, bool)> {
        let (mut items, mut variadic) = (Vec::new(), false);
        self.list(b'(', b')', |parser| {
            if variadic {
                return Err(Error::new(parser.token.span, "nothing may follow `...`"));
            }
            variadic = parser.eat_kind(TokenKind::Ellipsis);
            items.extend(parser.when(|_| !variadic, &mut item)?);
            Ok(())
        })?;
        Ok((items, variadic))
    }

    /// Skips the bracket that is the current token, and all up to its partner.
    pub(super) fn skip_group(&mut self) {
        self.lexer.skip_group(self.token);
        self.seek(self.lexer.position());
    }

    /// Skips `(...)` if it comes next.
    pub(super) fn skip_parentheses(&mut self) -> bool {
        let present = self.token.is(b'(');
        if present {
            self.skip_group();
        }
        present
    }

    /// Runs `inner` one level deeper, so that the stack stays bounded.
    pub(super) fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::NESTING {
            return Err(too_deep(self.token.span));
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }
}

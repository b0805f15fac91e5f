//! A position in one line, and the errors that point there.

use std::ops::Range;

/// Why a rule cannot be read.
#[derive(Clone, Debug)]
pub struct Error {
    pub message: String,
    /// In bytes of the file.
    pub span: Range<usize>,
}

pub(super) type Result<T> = std::result::Result<T, Error>;

/// What is left of a line, without its comment. Operators such as `%u` and `u<` are told from names by where
/// they stand, so there are no tokens.
#[derive(Clone, Default)]
pub(super) struct Cursor<'t> {
    pub rest: &'t str,
    /// The whole line, in bytes of the file.
    pub line: Range<usize>,
}

pub(super) fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.')
}

impl<'t> Cursor<'t> {
    pub fn advance(&mut self, bytes: usize) -> &'t str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest.trim_start();
        taken
    }

    /// Passes over `text`, if that comes next.
    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.rest.starts_with(text);
        self.advance(if is_next { text.len() } else { 0 });
        is_next
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    /// The letters and digits that come next, if any.
    pub fn peek_word(&self) -> &'t str {
        &self.rest[..self.rest.find(|it| !is_in_word(it)).unwrap_or(self.rest.len())]
    }

    pub fn word(&mut self) -> &'t str {
        self.advance(self.peek_word().len())
    }

    /// Passes over `word`, if that is the whole of the next word.
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.peek_word() == word && self.eat(word)
    }

    pub fn number<T: std::str::FromStr>(&mut self) -> Result<T> {
        let sign = usize::from(self.rest.starts_with('-'));
        let digits = self.rest[sign..].bytes().take_while(u8::is_ascii_digit).count();
        let number = self.rest[..sign + digits].parse().or_else(|_| self.expected("a number in range"))?;
        self.advance(sign + digits);
        Ok(number)
    }

    /// An error about what comes next.
    pub fn error<T>(&self, message: String) -> Result<T> {
        let start = self.line.end - self.rest.len();
        Err(Error { message, span: start..start + self.peek_word().len().max(1) })
    }

    pub fn expected<T>(&self, what: &str) -> Result<T> {
        self.error(match (self.peek_word(), self.rest.chars().next()) {
            (_, None) => format!("expected {what} before the end of the line"),
            ("", Some(next)) => format!("expected {what}, found `{}`", next.escape_debug()),
            (word, _) => format!("expected {what}, found `{word}`"),
        })
    }

    /// An error about the whole line.
    pub fn line_error<T>(&self, message: String) -> Result<T> {
        Err(Error { message, span: self.line.clone() })
    }
}

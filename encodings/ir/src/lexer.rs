//! Splits text into tokens, which are spans of it.

use std::borrow::Cow;
use std::fmt;

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A keyword or the name of a type such as `i32`.
    Word,
    /// A name, number or string with a colon right after it.
    Label,
    /// `%name`.
    Local,
    /// `@name`.
    Global,
    /// `$name`.
    Comdat,
    /// `!name`. A `!` before a number, string or brace is punctuation.
    MetadataName,
    /// `#0`.
    Group,
    /// `#dbg_value`.
    Record,
    String,
    /// Anything that starts like a number; the type that it is read as decides if it is one.
    Number,
    Ellipsis,
    Punctuation(u8),
    UnclosedString,
    UnclosedComment,
    /// A character that starts no token.
    Stray,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Span,
}

/// What follows a sigil. `%1` and `%"1"` are different names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Name<'a> {
    Number(u32),
    Text(Cow<'a, str>),
}

impl Name<'_> {
    pub fn into_owned(self) -> Name<'static> {
        match self {
            Name::Number(number) => Name::Number(number),
            Name::Text(text) => Name::Text(Cow::Owned(text.into_owned())),
        }
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Name::Number(number) => number.fmt(f),
            Name::Text(text) => f.write_str(text),
        }
    }
}

impl<'a> Token<'a> {
    pub fn is(&self, punctuation: u8) -> bool {
        self.kind == TokenKind::Punctuation(punctuation)
    }

    /// The text of a word; empty for any other token.
    pub fn word(&self) -> &'a str {
        if self.kind == TokenKind::Word { self.text } else { "" }
    }

    /// The name in a label or after a sigil.
    pub(crate) fn name(&self) -> Name<'a> {
        let bare = match self.kind {
            TokenKind::Label => &self.text[..self.text.len() - 1],
            _ => &self.text[1..],
        };
        if bare.starts_with('"') {
            return Name::Text(unquote(bare));
        }
        bare.parse().map_or(Name::Text(Cow::Borrowed(bare)), Name::Number)
    }
}

/// The contents of a quoted string. If they are not UTF-8, the escapes stay as they are written.
pub fn unquote(quoted: &str) -> Cow<'_, str> {
    let inner = quoted.trim_matches('"');
    if !inner.contains('\\') {
        return Cow::Borrowed(inner);
    }
    String::from_utf8(unescape(quoted)).map_or(Cow::Borrowed(inner), Cow::Owned)
}

/// The bytes of a quoted string.
pub fn unescape(quoted: &str) -> Vec<u8> {
    let digit = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0) as u8;
    let mut rest = quoted.trim_matches('"').as_bytes();
    let mut bytes = Vec::with_capacity(rest.len());
    loop {
        let (byte, length) = match *rest {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (digit(high) << 4 | digit(low), 3)
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// The tokens of a span of `text`.
pub(crate) fn tokens(text: &str, span: Span) -> Lexer<'_> {
    Lexer { text: &text[..span.end as usize], position: span.start as usize }
}

/// A position in a text. Copy it to look ahead.
#[derive(Clone)]
pub(crate) struct Lexer<'a> {
    text: &'a str,
    position: usize,
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        Some(self.token()).filter(|token| token.kind != TokenKind::End)
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn is_name_byte(byte: u8) -> bool {
    is_word_byte(byte) || matches!(byte, b'.' | b'-' | b'$')
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, position: text.len() - text.trim_start_matches('\u{feff}').len() }
    }

    pub fn seek(&mut self, position: u32) {
        self.position = position as usize;
    }

    pub fn position(&self) -> u32 {
        self.position as u32
    }

    /// The next token, or `End` for ever after the last.
    pub fn token(&mut self) -> Token<'a> {
        self.skip_blanks();
        let start = self.position;
        let kind = self.scan();
        let span = Span { start: start as u32, end: self.position as u32 };
        Token { kind, text: &self.text[start..self.position], span }
    }

    /// If `open` is the bracket just read, moves past its partner without making tokens. Where
    /// the partner is missing, stops before the next function.
    pub fn skip_group(&mut self, open: Token<'_>) {
        let (open, close) = match open.kind {
            TokenKind::Punctuation(b'(') => (b'(', b')'),
            TokenKind::Punctuation(open @ (b'[' | b'{' | b'<')) => (open, open + 2),
            _ => return,
        };
        let mut depth = 1;
        while depth > 0 {
            self.skip_while(|byte| {
                !matches!(byte, b'"' | b';' | b'/' | b'\n') && byte != open && byte != close
            });
            let Some(&byte) = self.rest().first() else { return };
            self.position += 1;
            match byte {
                b'"' => _ = self.skip_past("\""),
                b';' => self.skip_line(),
                b'/' if self.byte() == b'*' => _ = self.skip_past("*/"),
                b'\n' if self.rest().starts_with(b"define ") => return,
                _ if byte == open => depth += 1,
                _ if byte == close => depth -= 1,
                _ => {}
            }
        }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.position..]
    }

    fn byte(&self) -> u8 {
        self.rest().first().copied().unwrap_or(0)
    }

    fn count_while(&self, accepts: impl Fn(u8) -> bool) -> usize {
        self.rest().iter().position(|&byte| !accepts(byte)).unwrap_or(self.rest().len())
    }

    fn skip_while(&mut self, accepts: impl Fn(u8) -> bool) {
        self.position += self.count_while(accepts);
    }

    fn skip_one_of(&mut self, bytes: &[u8]) -> bool {
        let found = bytes.contains(&self.byte());
        self.position += usize::from(found);
        found
    }

    fn skip_line(&mut self) {
        self.skip_while(|byte| byte != b'\n' && byte != b'\r');
    }

    /// Moves past the next `end` if there is one.
    fn skip_past(&mut self, end: &str) -> bool {
        let offset = self.text[self.position..].find(end);
        self.position = offset.map_or(self.text.len(), |offset| self.position + offset + end.len());
        offset.is_some()
    }

    fn skip_blanks(&mut self) {
        loop {
            match self.rest() {
                [b' ' | b'\t' | b'\n' | b'\r' | 0, ..] => self.position += 1,
                [b';', ..] => self.skip_line(),
                [b'/', b'*', ..] => match self.text[self.position + 2..].find("*/") {
                    Some(length) => self.position += length + 4,
                    None => return,
                },
                _ => return,
            }
        }
    }

    fn scan(&mut self) -> TokenKind {
        let Some(&first) = self.rest().first() else { return TokenKind::End };
        if is_name_byte(first) || first == b'+' {
            return self.scan_bare(first);
        }
        self.position += 1;
        match first {
            b'%' => self.scan_name(TokenKind::Local),
            b'@' => self.scan_name(TokenKind::Global),
            b'#' if self.byte().is_ascii_digit() => self.scan_name(TokenKind::Group),
            b'#' if is_word_byte(self.byte()) => self.scan_name(TokenKind::Record),
            b'!' if !self.byte().is_ascii_digit() && (is_name_byte(self.byte()) || self.byte() == b'\\') => {
                self.skip_while(|byte| is_name_byte(byte) || byte == b'\\');
                TokenKind::MetadataName
            }
            b'"' if !self.skip_past("\"") => TokenKind::UnclosedString,
            b'"' if self.skip_one_of(b":") => TokenKind::Label,
            b'"' => TokenKind::String,
            b'/' if self.byte() == b'*' => {
                self.position = self.text.len();
                TokenKind::UnclosedComment
            }
            b'!' | b'=' | b',' | b'*' | b':' | b'|' | b'^' | b'(' | b')' | b'[' | b']' | b'{' | b'}'
            | b'<' | b'>' => TokenKind::Punctuation(first),
            _ => {
                while !self.text.is_char_boundary(self.position) {
                    self.position += 1;
                }
                TokenKind::Stray
            }
        }
    }

    /// Scans what follows a sigil.
    fn scan_name(&mut self, kind: TokenKind) -> TokenKind {
        match self.byte() {
            b'"' => {
                self.position += 1;
                if !self.skip_past("\"") {
                    return TokenKind::UnclosedString;
                }
            }
            b'0'..=b'9' => self.skip_while(|byte| byte.is_ascii_digit()),
            byte if is_name_byte(byte) => self.skip_while(is_name_byte),
            _ => return TokenKind::Stray,
        }
        kind
    }

    /// Scans a token that may turn out to be a label.
    fn scan_bare(&mut self, first: u8) -> TokenKind {
        let length = self.count_while(is_name_byte);
        if self.rest().get(length) == Some(&b':') {
            self.position += length + 1;
            return TokenKind::Label;
        }
        match self.rest() {
            [b'$', ..] => {
                self.position += 1;
                self.scan_name(TokenKind::Comdat)
            }
            [b'.', b'.', b'.', ..] if length == 3 => {
                self.position += length;
                TokenKind::Ellipsis
            }
            [b'u' | b's' | b'f', b'0', b'x', ..] => {
                self.position += length;
                TokenKind::Number
            }
            [b'0'..=b'9' | b'+' | b'-', ..] => self.scan_number(),
            // An integer type needs no space after it either.
            [b'i', b'0'..=b'9', ..] => {
                self.position += 1;
                self.skip_while(|byte| byte.is_ascii_digit());
                TokenKind::Word
            }
            _ => {
                self.position += length;
                if first == b'.' { TokenKind::Stray } else { TokenKind::Word }
            }
        }
    }

    fn scan_number(&mut self) -> TokenKind {
        self.skip_one_of(b"+-");
        let is_hexadecimal = matches!(self.rest(), [b'0', b'x', next, ..] if is_name_byte(*next));
        if self.byte().is_ascii_digit() && !is_hexadecimal {
            self.skip_decimal();
            return TokenKind::Number;
        }
        self.skip_while(is_name_byte);
        if self.text[..self.position].ends_with(['p', 'P']) && self.skip_one_of(b"+") {
            self.skip_while(is_name_byte);
        }
        TokenKind::Number
    }

    /// A word may follow without a space, as in `[4x i8]`.
    fn skip_decimal(&mut self) {
        self.skip_while(|byte| byte.is_ascii_digit());
        if self.skip_one_of(b".") {
            self.skip_while(|byte| byte.is_ascii_digit());
        }
        if let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = self.rest() {
            self.position += 2;
            self.skip_while(|byte| byte.is_ascii_digit());
        }
    }
}

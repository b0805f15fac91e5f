//! Names what copying and pasting leaves in IR, where an error would otherwise point at nothing to be seen.

use crate::lexer::{Lexer, TokenKind};
use crate::{Error, Span};

/// How far past the start of a fault its cause is sought, in bytes.
const REACH: usize = 200;

/// `error`, unless a Markdown fence or an invisible character follows it on its line.
pub(super) fn explain(text: &str, error: Error) -> Error {
    let start = error.span().start as usize;
    let rest = text.get(start..).unwrap_or_default();
    let length =
        rest.char_indices().find(|&(at, it)| at > REACH || it == '\n').map_or(rest.len(), |(at, _)| at);
    let line = &rest[..length];
    // A lexer passes over a byte-order mark at its start.
    let stray = if line.starts_with('\u{feff}') {
        Some(0)
    } else {
        Lexer::new(line).find(|token| token.kind == TokenKind::Stray).map(|token| token.span.start as usize)
    };
    let Some((at, (length, message))) = stray.and_then(|at| Some((at, describe(&line[at..])?))) else {
        return error;
    };
    let cause = Error::new(Span { start: (start + at) as u32, end: (start + at + length) as u32 }, message);
    match error.function() {
        Some(name) => cause.in_function(name),
        None => cause,
    }
}

/// The length of the debris that `text` starts with, and what to say of it.
fn describe(text: &str) -> Option<(usize, String)> {
    if text.starts_with("```") || text.starts_with("~~~") {
        return Some((3, "this is a Markdown code fence, and no IR: delete the line".to_owned()));
    }
    let character = text.chars().next()?;
    let name = match character {
        '\u{fffd}' => {
            return Some((3, "these bytes are not UTF-8: save the file as UTF-8, not UTF-16".to_owned()));
        }
        '\u{a0}' | '\u{2007}' | '\u{202f}' => "a no-break space",
        '\u{ad}' => "a soft hyphen",
        '\u{200b}' => "a zero-width space",
        '\u{200c}' | '\u{200d}' | '\u{2060}' => "a zero-width joiner or non-joiner",
        '\u{200e}' | '\u{200f}' | '\u{61c}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            "a mark of text direction"
        }
        '\u{2061}'..='\u{2064}' | '\u{180e}' | '\u{fe00}'..='\u{fe0f}' => "a formatting character",
        '\u{feff}' => "a byte-order mark",
        '\u{1b}' => "the start of a terminal's colour code",
        _ if character.is_whitespace() => "a space that IR does not allow",
        _ if character.is_control() => "a control character",
        _ => return None,
    };
    Some((
        character.len_utf8(),
        format!("found the invisible character U+{:04X}, {name}", u32::from(character)),
    ))
}

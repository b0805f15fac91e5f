//! LLVM's textual IR, parsed and verified, with spans.
//!
//! [`parse`] reads the IR of LLVM 15 and later. Old spellings are upgraded on the way, so users
//! of a [`Module`] see one dialect. This crate knows nothing of what the IR means, nor of SMT.

#[macro_use]
mod keyword;

mod attribute;
mod cfg;
mod draft;
mod effects;
mod error;
mod flags;
mod function;
mod id;
mod layout;
mod lexer;
pub mod limits;
mod module;
mod opcode;
mod parser;
mod span;
mod types;
mod value;
mod verify;

pub use attribute::*;
pub use cfg::*;
pub use draft::*;
pub use effects::*;
pub use error::*;
pub use flags::*;
pub use function::*;
pub use id::*;
pub use layout::*;
pub use lexer::{Token, TokenKind, unescape, unquote};
pub use module::*;
pub use opcode::*;
pub use parser::HEADER_CLAUSES;
pub use span::*;
pub use types::*;
pub use value::*;

/// Parses and verifies a module, stopping at its first fault.
pub fn parse(text: String) -> Result<Module, Error> {
    let (module, errors) = parse_recovering(text)?;
    errors.into_iter().next().map_or(Ok(module), Err)
}

/// Parses and verifies a module, and goes on past faults inside function bodies.
///
/// Each such function is marked [`Function::is_broken`] and has one error in the list, in the
/// order of the text. Any other fault is fatal.
pub fn parse_recovering(text: String) -> Result<(Module, Vec<Error>), Error> {
    parse_watched(text, &|| {})
}

/// As [`parse_recovering`], and calls `watcher` every few thousand tokens. It may unwind to stop the work.
pub fn parse_watched(text: String, watcher: &dyn Fn()) -> Result<(Module, Vec<Error>), Error> {
    let parser::Parsed { mut module, mut errors, global_uses } = parser::parse(&text, watcher)?;
    module.text = text.into();
    errors.extend(verify::module(&mut module, &global_uses)?);
    errors.sort_by_cached_key(|error| error.function().and_then(|name| module.find_global(name)));
    Ok((module, errors))
}

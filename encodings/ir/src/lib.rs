//! LLVM's textual IR, parsed and verified, with spans.

/// A range of bytes in a module's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

pub struct Module;
pub struct Function;

//! Where a module defines each of its names.

use rustc_hash::FxHashMap;

use crate::lexer::Name;
use crate::{GlobalId, NodeId, Span, Type};

/// The top-level definitions of a module, by name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    pub globals: FxHashMap<Name<'static>, GlobalId>,
    pub types: FxHashMap<Name<'static>, NamedType>,
    pub comdats: FxHashMap<Name<'static>, Span>,
    /// A group may be defined in several parts.
    pub groups: FxHashMap<Name<'static>, Vec<Span>>,
    /// The node written after each `!N =`, before equal tuples are merged.
    pub nodes: FxHashMap<u32, NodeId>,
    /// The `target` and `source_filename` lines, and the named metadata that any part of the
    /// module needs to be valid.
    pub preamble: Vec<Span>,
    /// The part of each function's header that a declaration of it would repeat.
    pub signatures: FxHashMap<GlobalId, Span>,
}

/// `%name = type ...`.
#[derive(Clone, Debug)]
pub(crate) struct NamedType {
    /// The whole definition once it is resolved, and until then its name.
    pub span: Span,
    pub state: Resolution,
}

#[derive(Clone, Debug)]
pub(crate) enum Resolution {
    Pending,
    InProgress,
    Done(Type),
}

//! Metadata nodes and their attachment to instructions and globals.

use std::sync::Arc;

use crate::{Constant, NodeId, Span, ValueId};

/// An operand of a node, or a `metadata` argument of a call.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    Null,
    String(Arc<str>),
    Constant(Constant),
    /// A value of the enclosing function. This is not a use of it.
    Local(ValueId),
    Node(NodeId),
}

impl Metadata {
    /// The node, if this is one.
    pub fn as_node(&self) -> Option<NodeId> {
        match *self {
            Self::Node(id) => Some(id),
            _ => None,
        }
    }

    /// The string, if this is one.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// The constant, if this is one.
    pub fn as_constant(&self) -> Option<&Constant> {
        match self {
            Self::Constant(constant) => Some(constant),
            _ => None,
        }
    }
}

/// A metadata node. Nodes may form cycles. Equal nodes that are not `distinct` are one node to
/// LLVM, and references to equal tuples of that sort have the same [`NodeId`] here.
#[derive(Clone, Debug)]
pub struct Node {
    pub distinct: bool,
    pub kind: NodeKind,
    /// The node's text, from `distinct` or its `!` on.
    pub span: Span,
}

/// The contents of a [`Node`].
#[derive(Clone, Debug)]
pub enum NodeKind {
    /// `!{...}`.
    Tuple(Vec<Metadata>),
    /// `!DILocation(...)` and the like, with the span of the name.
    Specialized { name: Span, fields: Vec<Field> },
}

/// A field of a specialised node.
#[derive(Clone, Debug)]
pub struct Field {
    /// The name, which is empty in lists such as `!DIExpression(...)`.
    pub name: Span,
    /// The text of the value.
    pub value: Span,
    /// The node that the value names, if any.
    pub node: Option<NodeId>,
}

impl Node {
    /// The operands of a tuple. A specialised node has none.
    pub fn operands(&self) -> &[Metadata] {
        match &self.kind {
            NodeKind::Tuple(operands) => operands,
            NodeKind::Specialized { .. } => &[],
        }
    }
}

/// `!kind !node` on an instruction or a global.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Attachment {
    /// The name without its `!`, such as `range`. Any name is accepted.
    pub kind: Arc<str>,
    pub node: NodeId,
    pub span: Span,
}

/// The place in the program's own source that debug information gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLocation {
    pub file: String,
    pub directory: String,
    pub line: u32,
    pub column: u32,
}

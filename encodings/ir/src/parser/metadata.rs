//! Reads metadata, and merges equal tuples as LLVM does.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::{Parser, Result};
use crate::lexer::TokenKind;
use crate::{Attachment, Field, Metadata, Node, NodeId, NodeKind, Operand, Span};

/// The named metadata that an extract of a module keeps.
const ESSENTIAL_NAMES: &[&str] = &["llvm.module.flags", "llvm.dbg.cu"];

/// Finds the one node that stands for all equal tuples that are not `distinct`.
#[derive(Default)]
pub(super) struct Tuples {
    by_operands: FxHashMap<Vec<Metadata>, NodeId>,
    representatives: SecondaryMap<NodeId, Option<NodeId>>,
    /// Whether the numbered nodes are merged, so that new tuples can be as they are read.
    is_merged: bool,
}

impl Tuples {
    fn representative(&self, id: NodeId) -> NodeId {
        self.representatives[id].unwrap_or(id)
    }

    /// The first tuple seen that equals `node`, whose id is `id`.
    fn merge(&mut self, id: NodeId, node: &Node) -> NodeId {
        match &node.kind {
            NodeKind::Tuple(operands) if !node.distinct => {
                *self.by_operands.entry(operands.clone()).or_insert(id)
            }
            _ => id,
        }
    }
}

impl Parser<'_> {
    /// Makes room for the numbered nodes, so that they can be named before they are read.
    pub(super) fn reserve_nodes(&mut self, count: usize) {
        let empty = Node { distinct: false, kind: NodeKind::Tuple(Vec::new()), span: Span::default() };
        self.module.nodes = std::iter::repeat_n(empty, count).collect();
    }

    /// `!N = ...`.
    pub(super) fn node_definition(&mut self) -> Result<()> {
        let id = self.node_reference()?;
        self.expect(b'=')?;
        self.module.nodes[id] = self.node()?;
        Ok(())
    }

    /// `!name = !{...}`.
    pub(super) fn named_metadata(&mut self) -> Result<()> {
        let name = self.advance();
        self.expect(b'=')?;
        self.expect(b'!')?;
        let nodes = self.list(b'{', b'}', Self::node_reference)?;
        nodes.iter().try_for_each(|&node| self.require_whole(&name.text[1..], node))?;
        self.module.named_metadata.entry(name.text[1..].into()).or_default().extend(nodes);
        if ESSENTIAL_NAMES.contains(&&name.text[1..]) {
            self.module.index.preamble.push(name.span.to(self.previous));
        }
        Ok(())
    }

    /// `!kind !node`.
    pub(super) fn attachment(&mut self) -> Result<Attachment> {
        let name = self.expect_kind(TokenKind::MetadataName, "a metadata attachment such as `!range !0`")?;
        let kind = self.share(&name.text[1..]);
        let node = self.node_reference()?;
        self.require_whole(&kind, node)?;
        Ok(Attachment { kind, node, span: name.span.to(self.previous) })
    }

    /// Attachments with no commas between them.
    pub(super) fn attachments(&mut self) -> Result<Vec<Attachment>> {
        let mut attachments = Vec::new();
        while self.token.kind == TokenKind::MetadataName {
            attachments.push(self.attachment()?);
        }
        Ok(attachments)
    }

    /// Skips `#dbg_value(...)` or the like, once its names are checked.
    pub(super) fn debug_record(&mut self) -> Result<()> {
        if !self.token.text.starts_with("#dbg_") {
            return Err(self.expected("an instruction"));
        }
        self.advance();
        self.list(b'(', b')', |parser| {
            if parser.token.kind == TokenKind::MetadataName {
                parser.nested(Self::node).map(drop)
            } else {
                parser.metadata_argument().map(drop)
            }
        })?;
        Ok(())
    }

    /// Metadata that may be a local value.
    pub(super) fn metadata_argument(&mut self) -> Result<Metadata> {
        if !self.starts_type(self.token) {
            return self.metadata();
        }
        let ty = self.value_type()?;
        match self.operand(&ty)? {
            Operand::Local(value) => Ok(Metadata::Local(value)),
            Operand::Constant(constant) => Ok(Metadata::Constant(constant)),
            _ => Err(self.expected("a value")),
        }
    }

    fn metadata(&mut self) -> Result<Metadata> {
        if self.eat_word("null") {
            Ok(Metadata::Null)
        } else if self.token.is(b'!') && self.peek().kind == TokenKind::String {
            self.advance();
            self.shared_string().map(Metadata::String)
        } else if self.token.is(b'!') || self.token.kind == TokenKind::MetadataName {
            self.node_reference().map(Metadata::Node)
        } else {
            self.typed_constant().map(Metadata::Constant)
        }
    }

    /// `!N`, or a node written in place.
    fn node_reference(&mut self) -> Result<NodeId> {
        if self.token.is(b'!') && self.peek().kind == TokenKind::Number {
            let start = self.advance().span;
            let number = self.number()?;
            let id = self.module.index.nodes.get(&number).map(|&id| self.tuples.representative(id));
            return Ok(id.unwrap_or_else(|| self.dangling_node(number, start.to(self.previous))));
        }
        let node = self.nested(Self::node)?;
        let next = self.module.nodes.next_key();
        let id = if self.tuples.is_merged { self.tuples.merge(next, &node) } else { next };
        if id == next {
            self.module.nodes.push(node);
        }
        Ok(id)
    }

    fn node(&mut self) -> Result<Node> {
        let start = self.token.span;
        let distinct = self.eat_word("distinct");
        let kind = if self.eat(b'!') {
            NodeKind::Tuple(self.list(b'{', b'}', Self::metadata)?)
        } else {
            let name = self.expect_kind(TokenKind::MetadataName, "a metadata node")?.span;
            let name = Span { start: name.start + 1, end: name.end };
            NodeKind::Specialized { name, fields: self.list(b'(', b')', Self::field)? }
        };
        Ok(Node { distinct, kind, span: start.to(self.previous) })
    }

    /// A field of a specialised node. Any name goes with any value.
    fn field(&mut self) -> Result<Field> {
        let name = self.key().unwrap_or_default();
        let start = self.token.span;
        let mut node = None;
        match self.token.kind {
            TokenKind::Punctuation(b'{') if name != Span::default() => {
                _ = self.list(b'{', b'}', Self::metadata)?
            }
            TokenKind::Word | TokenKind::Number | TokenKind::String if !self.starts_type(self.token) => {
                self.advance();
                while self.eat(b'|') {
                    self.advance();
                }
            }
            _ => node = self.metadata_argument()?.as_node(),
        }
        Ok(Field { name, value: start.to(self.previous), node })
    }

    /// Gives each node read so far a representative, operands before the tuples that hold them.
    pub(super) fn merge_equal_tuples(&mut self) {
        let mut is_seen: SecondaryMap<NodeId, bool> = SecondaryMap::new();
        let mut stack: Vec<(NodeId, bool)> = self.module.nodes.keys().rev().map(|id| (id, false)).collect();
        while let Some((id, operands_are_done)) = stack.pop() {
            if operands_are_done {
                self.merge_node(id);
            } else if !std::mem::replace(&mut is_seen[id], true) {
                stack.push((id, true));
                let operands = self.module.nodes[id].operands().iter().filter_map(Metadata::as_node);
                stack.extend(operands.map(|operand| (operand, false)));
            }
        }
        for node in self.module.nodes.values_mut() {
            if let NodeKind::Tuple(operands) = &mut node.kind {
                redirect(operands, &self.tuples);
            }
        }
        self.tuples.is_merged = true;
    }

    /// A tuple that closes a cycle stays apart from all others.
    fn merge_node(&mut self, id: NodeId) {
        let node = &mut self.module.nodes[id];
        let mut operands = node.operands().iter().filter_map(Metadata::as_node);
        let closes_cycle = operands.any(|operand| self.tuples.representatives[operand].is_none());
        if let NodeKind::Tuple(operands) = &mut node.kind {
            redirect(operands, &self.tuples);
        }
        self.tuples.representatives[id] = Some(if closes_cycle { id } else { self.tuples.merge(id, node) });
    }
}

fn redirect(operands: &mut [Metadata], tuples: &Tuples) {
    for operand in operands {
        if let Metadata::Node(id) = operand {
            *id = tuples.representative(*id);
        }
    }
}

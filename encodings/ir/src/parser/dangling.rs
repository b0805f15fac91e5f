//! References to numbered metadata that is not defined, as in IR pasted from a viewer that hides it.
//!
//! Each is read as an empty node. That is a fault only where the node could bear on what the program means.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Parser, Result};
use crate::{Error, Metadata, Node, NodeId, NodeKind, Span};

/// The attachments and named metadata that are debug information, profiles or hints.
const WITHOUT_MEANING: &[&str] = &[
    "DIAssignID",
    "alloc_token",
    "annotation",
    "callee_type",
    "callsite",
    "dbg",
    "func_sanitize",
    "heapallocsite",
    "inline_history",
    "irr_loop",
    "kcfi_type",
    "llvm.commandline",
    "llvm.dbg.cu",
    "llvm.ident",
    "make.implicit",
    "memprof",
    "nontemporal",
    "nosanitize",
    "pcsections",
    "prof",
    "section_prefix",
    "srcloc",
    "type",
    "unpredictable",
];

#[derive(Default)]
pub(super) struct Dangling {
    /// The number and the place of the reference that each empty node stands for.
    references: FxHashMap<NodeId, (u32, Span)>,
    /// For each node that has been searched, the empty node that it leads to.
    leads_to: FxHashMap<NodeId, Option<NodeId>>,
    /// Whether the arguments being read are those of an `llvm.dbg` intrinsic.
    pub in_debug_call: bool,
}

impl Parser<'_> {
    /// The node for a reference to `!number`, which is not defined.
    pub(super) fn dangling_node(&mut self, number: u32, span: Span) -> NodeId {
        let id = self.module.nodes.push(Node { distinct: true, kind: NodeKind::Tuple(Vec::new()), span });
        self.dangling.references.insert(id, (number, span));
        id
    }

    /// Fails if the metadata of this `kind` has a meaning, and some of `node` is missing.
    pub(super) fn require_whole(&mut self, kind: &str, node: NodeId) -> Result<()> {
        if self.dangling.references.is_empty() || WITHOUT_MEANING.contains(&kind) {
            return Ok(());
        }
        self.require_defined(node, &format!("`!{kind}`"))
    }

    /// Fails if a tuple that `node` leads to is missing. `user` says what needs it.
    pub(super) fn require_defined(&mut self, node: NodeId, user: &str) -> Result<()> {
        let Some(missing) = self.missing_part(node) else { return Ok(()) };
        let (number, span) = self.dangling.references[&missing];
        let message =
            format!("`!{number}` is not defined, and {user} cannot be dropped, since it has a meaning");
        Err(Error::new(span, message))
    }

    fn missing_part(&mut self, root: NodeId) -> Option<NodeId> {
        let Dangling { references, leads_to, .. } = &mut self.dangling;
        if references.is_empty() {
            return None;
        }
        let (mut seen, mut pending) = (FxHashSet::from_iter([root]), vec![root]);
        while let Some(id) = pending.pop() {
            match references.contains_key(&id).then_some(Some(id)).or_else(|| leads_to.get(&id).copied()) {
                Some(Some(missing)) => {
                    leads_to.insert(root, Some(missing));
                    return Some(missing);
                }
                Some(None) => {}
                None => {
                    let operands = self.module.nodes[id].operands().iter().filter_map(Metadata::as_node);
                    pending.extend(operands.filter(|&operand| seen.insert(operand)));
                }
            }
        }
        leads_to.extend(seen.into_iter().map(|id| (id, None)));
        None
    }
}

//! What metadata promises of a value, and which accesses it says do not alias.

use refines_ir::{Instruction, Metadata, Module, NodeId, Op, Span};
use rustc_hash::FxHashMap;

use super::contract::Promises;

/// How far the chain of a TBAA tag's types is followed.
const DEEPEST_TYPE: usize = 100;

/// The aliasing metadata of an access, as an index into [`Labels`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Label(u32);

/// The TBAA tag, `!alias.scope` list and `!noalias` list.
type Nodes = [Option<NodeId>; 3];

/// The labels of a program's accesses.
#[derive(Default)]
pub(crate) struct Labels<'m> {
    entries: Vec<(&'m Module, Nodes)>,
    numbers: FxHashMap<(*const Module, Nodes), Label>,
    conflicts: FxHashMap<(Label, Label), Conflict>,
}

/// The rules by which two accesses must not overlap.
#[derive(Clone, Copy, Default)]
pub(crate) struct Conflict {
    pub by_type: bool,
    pub by_scope: bool,
}

impl<'m> Labels<'m> {
    pub fn of(&mut self, module: &'m Module, instruction: &Instruction) -> Option<Label> {
        self.label(
            module,
            ["tbaa", "alias.scope", "noalias"].map(|kind| Some(instruction.attachment(kind)?.node)),
        )
    }

    /// The offset, size and label of each field that `!tbaa.struct` lists.
    pub fn fields(&mut self, module: &'m Module, instruction: &Instruction) -> Vec<(u64, u64, Label)> {
        let operands =
            instruction.attachment("tbaa.struct").map_or(&[][..], |it| module.node(it.node).operands());
        let field = |it: &[Metadata]| {
            Some((number(&it[0])?, number(&it[1])?, self.label(module, [it[2].as_node(), None, None])?))
        };
        operands.chunks_exact(3).filter_map(field).collect()
    }

    pub fn has_scopes(&self, label: Label) -> bool {
        self.entries[label.0 as usize].1[1..].iter().any(Option::is_some)
    }

    pub fn conflict(&mut self, a: Label, b: Label) -> Conflict {
        let ((module, first), (other, second)) = (self.entries[a.0 as usize], self.entries[b.0 as usize]);
        if !std::ptr::eq(module, other) {
            return Conflict::default();
        }
        *self.conflicts.entry((a, b)).or_insert_with(|| Conflict {
            by_type: first[0].zip(second[0]).is_some_and(|(a, b)| types_differ(module, a, b)),
            by_scope: excludes(module, first[1], second[2]) || excludes(module, second[1], first[2]),
        })
    }

    fn label(&mut self, module: &'m Module, nodes: Nodes) -> Option<Label> {
        (nodes != [None; 3]).then(|| {
            *self.numbers.entry((module, nodes)).or_insert_with(|| {
                self.entries.push((module, nodes));
                Label(self.entries.len() as u32 - 1)
            })
        })
    }
}

fn number(operand: &Metadata) -> Option<u64> {
    operand.as_constant()?.as_u64()
}

/// Whether both tags have one root, and neither's place can be reached from the other's.
fn types_differ(module: &Module, a: NodeId, b: NodeId) -> bool {
    let (a, b) = (ancestors(module, a), ancestors(module, b));
    let root = |chain: &[(NodeId, u64)]| chain.last().map(|place| place.0);
    !a.is_empty() && root(&a) == root(&b) && !a.contains(&b[0]) && !b.contains(&a[0])
}

/// A tag's base type and offset, then the field that lies there, and so on up to the root.
fn ancestors(module: &Module, tag: NodeId) -> Vec<(NodeId, u64)> {
    let start = match module.node(tag).operands() {
        [Metadata::Node(base), _, offset, ..] => Some((*base, number(offset).unwrap_or(0))),
        _ => None,
    };
    let parent = |&(ty, offset): &(NodeId, u64)| {
        let fields = module.node(ty).operands().get(1..)?.chunks(2);
        let fields = fields
            .filter_map(|field| Some((field[0].as_node()?, field.get(1).and_then(number).unwrap_or(0))));
        fields.take_while(|&(_, start)| start <= offset).last().map(|(field, start)| (field, offset - start))
    };
    std::iter::successors(start, parent).take(DEEPEST_TYPE).collect()
}

/// Whether, in some domain, `noalias` lists every scope of `scopes`.
fn excludes(module: &Module, scopes: Option<NodeId>, noalias: Option<NodeId>) -> bool {
    let list = |list: Option<NodeId>| list.map_or(&[][..], |list| module.node(list).operands());
    let domain = |scope: &Metadata| module.node(scope.as_node()?).operands().get(1);
    list(scopes).iter().any(|one| {
        list(scopes)
            .iter()
            .filter(|scope| domain(scope) == domain(one))
            .all(|scope| list(noalias).contains(scope))
    })
}

/// Adds what an instruction's metadata promises of its result.
pub(super) fn add_promises(module: &Module, instruction: &Instruction, promises: &mut Promises) {
    for attachment in &instruction.metadata {
        let operands = module.node(attachment.node).operands();
        let amount = operands.first().and_then(number).unwrap_or(0);
        let bound = |it: &Metadata| it.as_constant().and_then(|it| it.as_int()?.try_into().ok()).unwrap_or(0);
        match &*attachment.kind {
            "noundef" => promises.noundef = true,
            "nonnull" => promises.nonnull = true,
            "align" => promises.align = promises.align.max(amount),
            "dereferenceable" => promises.dereferenceable = promises.dereferenceable.max(amount),
            "dereferenceable_or_null" => {
                promises.dereferenceable_or_null = promises.dereferenceable_or_null.max(amount)
            }
            "range" => promises
                .ranges
                .push(operands.chunks_exact(2).map(|it| (bound(&it[0]), bound(&it[1]))).collect()),
            _ => continue,
        }
        promises.span = attachment.span;
    }
}

/// Whether the instruction has metadata that may make UB or poison, and whose rules are not checked.
pub(super) fn is_unchecked(module: &Module, instruction: &Instruction) -> bool {
    instruction.metadata.iter().any(|attachment| match &*attachment.kind {
        // Not a tag of constant memory, nor one in the format that has sizes.
        "tbaa" => match module.node(attachment.node).operands() {
            [Metadata::Node(_), Metadata::Node(_), _] => false,
            [Metadata::Node(base), _, _, constant] => {
                number(constant) != Some(0)
                    || module.node(*base).operands().first().is_none_or(|name| name.as_str().is_none())
            }
            _ => true,
        },
        "noundef"
        | "nonnull"
        | "align"
        | "dereferenceable"
        | "dereferenceable_or_null"
        | "range"
        | "alias.scope"
        | "noalias"
        | "tbaa.struct"
        | "fpmath" => false,
        "dbg" | "DIAssignID" | "prof" | "unpredictable" | "nontemporal" | "annotation" | "srcloc"
        | "nosanitize" => false,
        "invariant.load" => !matches!(instruction.op, Op::Load { .. }),
        "llvm.loop" => {
            module.node(attachment.node).operands().iter().filter_map(Metadata::as_node).any(|hint| {
                // It lets accesses be reordered that may alias.
                let name = module.node(hint).operands().first().and_then(Metadata::as_str);
                matches!(name, Some("llvm.loop.parallel_accesses"))
            })
        }
        _ => true,
    })
}

/// The metadata by which a latch promises that its loop makes progress.
pub(crate) fn progress_promise(module: &Module, latch: &Instruction) -> Option<Span> {
    let attachment = latch.attachment("llvm.loop")?;
    let hints = module.node(attachment.node).operands().iter();
    let mut names = hints.filter_map(|hint| module.node(hint.as_node()?).operands().first()?.as_str());
    names.any(|name| name == "llvm.loop.mustprogress").then_some(attachment.span)
}

/// Whether a loop's hints ask for vectorisation, which lets its floating-point operations be reordered.
pub(super) fn forces_vectors(module: &Module, instruction: &Instruction) -> bool {
    let hints = instruction.attachment("llvm.loop").map_or(&[][..], |it| module.node(it.node).operands());
    hints
        .iter()
        .filter_map(|hint| module.node(hint.as_node()?).operands().first()?.as_str())
        .any(|name| name.starts_with("llvm.loop.vectorize."))
}

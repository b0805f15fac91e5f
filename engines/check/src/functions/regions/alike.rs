//! Whether something in the target is written as it is in the source, or promises less.

use refines_ir::{
    Attachment, AttributeKind, Attributes, Call, Constant, ConstantKind, Flags, Function, Global, GlobalId,
    GlobalKind, Instruction, Metadata, Module, NodeId, NodeKind, Op, Operand, Span, TailKind, Type,
};
use refines_semantics::model::{AliasNodes, Aliasing};
use refines_semantics::roles::{self, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::has_meaning;

/// Compares the parts of two modules.
pub(super) struct Alike<'m> {
    source: &'m Module,
    target: &'m Module,
    globals: FxHashMap<GlobalId, bool>,
    nodes: FxHashMap<(NodeId, NodeId), bool>,
    /// The nodes that have an identity, such as scopes, are paired one to one as they are met.
    identities: [FxHashMap<NodeId, NodeId>; 2],
    tags: (Aliasing, [AliasNodes; 2]),
}

impl<'m> Alike<'m> {
    pub fn new(source: &'m Module, target: &'m Module) -> Self {
        Self {
            source,
            target,
            globals: FxHashMap::default(),
            nodes: FxHashMap::default(),
            identities: Default::default(),
            tags: Default::default(),
        }
    }

    /// Whether two functions that are compared have the same header, in modules with the same rules.
    pub fn headers(&mut self, ours: &Function, theirs: &Function) -> bool {
        let constants = |function: &Function| [function.personality.clone(), function.prefix.clone()];
        let errno = |module: &Module| {
            Vec::from_iter(module.named_metadata("llvm.errno.tbaa").iter().map(|&it| module.node_key(it)))
        };
        have_same_signature(ours, theirs)
            && self.source.layout() == self.target.layout()
            && self.source.triple() == self.target.triple()
            && errno(self.source) == errno(self.target)
            && ours.gc == theirs.gc
            && self.source.global(ours.id).section == self.target.global(theirs.id).section
            && constants(ours).iter().zip(&constants(theirs)).all(|pair| match pair {
                (Some(a), Some(b)) => self.constants(a, b),
                (a, b) => a.is_none() && b.is_none(),
            })
            && self.attachments(&ours.metadata, &theirs.metadata)
    }

    /// Whether the target's instruction does what the source's does, given related operands and successors.
    /// `has_stack` says whether a `tail` marker promises anything.
    pub fn instructions(&mut self, ours: &Instruction, theirs: &Instruction, has_stack: bool) -> bool {
        let calls = ours.op.as_call().zip(theirs.op.as_call());
        ours.ty == theirs.ty
            && ours.flags.contains(theirs.flags)
            && ours.flags & Flags::FAST == theirs.flags & Flags::FAST
            && calls.map_or_else(
                || bare(&ours.op) == bare(&theirs.op),
                |(a, b)| ours.op.name() == theirs.op.name() && are_same_call(a, b, has_stack),
            )
            && self.attachments(&ours.metadata, &theirs.metadata)
    }

    /// Whether two operands are the same, neither being a local value.
    pub fn operands(&mut self, ours: &Operand, theirs: &Operand) -> bool {
        match (ours, theirs) {
            (Operand::Constant(a), Operand::Constant(b)) => self.constants(a, b),
            (Operand::Metadata(a), Operand::Metadata(b)) => self.metadata(a, b, &mut Vec::new()),
            (Operand::InlineAsm(a), Operand::InlineAsm(b)) => a == b,
            _ => false,
        }
    }

    pub fn nodes(&mut self, ours: NodeId, theirs: NodeId) -> bool {
        self.metadata(&Metadata::Node(ours), &Metadata::Node(theirs), &mut Vec::new())
    }

    /// The hints of loops are left to the partition.
    fn attachments(&mut self, ours: &[Attachment], theirs: &[Attachment]) -> bool {
        let matters = |it: &&Attachment| has_meaning(it) && &*it.kind != "llvm.loop";
        theirs.iter().filter(matters).all(|b| {
            ours.iter().filter(|a| a.kind == b.kind).any(|a| match &*a.kind {
                "noalias" => self.has_scopes(a.node, b.node, &mut Vec::new()),
                "tbaa" => self.nodes(a.node, b.node) || self.is_more_general(a.node, b.node),
                _ => self.nodes(a.node, b.node),
            })
        })
    }

    /// Whether the target's TBAA tag is just a type above the source's, so that it aliases all that the source's does.
    fn is_more_general(&mut self, ours: NodeId, theirs: NodeId) -> bool {
        let is_type = matches!(self.target.node(theirs).operands(), [base, access, _] if base == access);
        let (types, [our_nodes, their_nodes]) = &mut self.tags;
        let ours = types.ancestry(our_nodes, self.source, ours);
        let ancestries = ours.zip(types.ancestry(their_nodes, self.target, theirs));
        is_type && ancestries.is_some_and(|(ours, theirs)| ours.ends_with(&theirs))
    }

    /// Whether each scope in the target's list is in the source's.
    fn has_scopes(&mut self, ours: NodeId, theirs: NodeId, open: &mut Vec<(NodeId, NodeId)>) -> bool {
        let (xs, ys) = (self.source.node(ours).operands(), self.target.node(theirs).operands());
        ys.iter().all(|y| xs.iter().any(|x| self.metadata(x, y, open)))
    }

    /// `open` has the pairs of nodes that are being compared, which a cycle may take to be equal.
    fn metadata(&mut self, ours: &Metadata, theirs: &Metadata, open: &mut Vec<(NodeId, NodeId)>) -> bool {
        let (a, b) = match (ours, theirs) {
            (&Metadata::Node(a), &Metadata::Node(b)) => (a, b),
            (Metadata::Constant(a), Metadata::Constant(b)) => return self.constants(a, b),
            (Metadata::Null | Metadata::String(_), _) => return ours == theirs,
            _ => return false,
        };
        if let Some(&known) = self.nodes.get(&(a, b)) {
            return known;
        }
        if open.contains(&(a, b)) {
            // Only a node that names itself is expected.
            return open.last() == Some(&(a, b));
        }
        let (x, y) = (self.source.node(a), self.target.node(b));
        let (NodeKind::Tuple(xs), NodeKind::Tuple(ys)) = (&x.kind, &y.kind) else { return false };
        if is_scope_list(self.source, a) && is_scope_list(self.target, b) {
            let count = |all: &[Metadata]| all.iter().collect::<FxHashSet<_>>().len();
            return count(xs) == count(ys) && self.has_scopes(a, b, open);
        }
        let has_identity = x.distinct || xs.contains(ours);
        let [forward, backward] = &self.identities;
        let is_free = !has_identity || !forward.contains_key(&a) && !backward.contains_key(&b);
        open.push((a, b));
        let is_same = is_free
            && (x.distinct, xs.len()) == (y.distinct, ys.len())
            && xs.iter().zip(ys).all(|(x, y)| self.metadata(x, y, open));
        open.pop();
        if is_same && has_identity {
            self.identities[0].insert(a, b);
            self.identities[1].insert(b, a);
        }
        self.nodes.insert((a, b), is_same);
        is_same
    }

    fn constants(&mut self, ours: &Constant, theirs: &Constant) -> bool {
        let mut named = Vec::new();
        self.are_written_alike(ours, theirs, &mut named) && named.into_iter().all(|id| self.global(id))
    }

    /// Adds the target's globals that the constants name to `named`.
    fn are_written_alike(&self, ours: &Constant, theirs: &Constant, named: &mut Vec<GlobalId>) -> bool {
        let known = named.len();
        theirs.for_each_global(&mut |id| named.push(id));
        if named.len() == known {
            return ours == theirs;
        }
        theirs.map_globals(&|id| self.namesake(id)).as_ref() == Some(ours)
    }

    fn namesake(&self, theirs: GlobalId) -> Option<GlobalId> {
        self.source.find_global(&self.target.global(theirs).name)
    }

    /// Whether a global of the target, and all that its initialiser leads to, are as in the source.
    fn global(&mut self, theirs: GlobalId) -> bool {
        let (mut seen, mut waiting) = (FxHashSet::default(), vec![theirs]);
        while let Some(id) = waiting.pop() {
            let is_same = match self.globals.get(&id) {
                Some(&known) => known,
                None => !seen.insert(id) || self.has_same_definition(id, &mut waiting),
            };
            if !is_same {
                self.globals.insert(theirs, false);
                return false;
            }
        }
        self.globals.extend(seen.into_iter().map(|id| (id, true)));
        true
    }

    fn has_same_definition(&self, theirs: GlobalId, named: &mut Vec<GlobalId>) -> bool {
        let Some(ours) = self.namesake(theirs) else { return false };
        let (a, b) = (self.source.global(ours), self.target.global(theirs));
        let properties = |it: &Global| {
            (
                it.linkage,
                it.is_interposable(),
                it.is_declaration(),
                it.thread_local,
                it.address_space,
                it.align,
            )
        };
        let notes = |module: &Module, all: &[Attachment]| {
            let notes = all.iter().filter(|it| has_meaning(it));
            Vec::from_iter(notes.map(|it| (it.kind.clone(), module.node_key(it.node))))
        };
        properties(a) == properties(b)
            && a.section == b.section
            && match (&a.kind, &b.kind) {
                (GlobalKind::Function(x), GlobalKind::Function(y)) => {
                    have_same_signature(x, y)
                        && notes(self.source, &x.metadata) == notes(self.target, &y.metadata)
                }
                (GlobalKind::Variable(x), GlobalKind::Variable(y)) => {
                    (&x.ty, x.is_constant, x.externally_initialized)
                        == (&y.ty, y.is_constant, y.externally_initialized)
                        && are_same_attributes(&x.attributes, &y.attributes)
                        && notes(self.source, &x.metadata) == notes(self.target, &y.metadata)
                        && x.initializer
                            .iter()
                            .zip(&y.initializer)
                            .all(|(x, y)| self.are_written_alike(x, y, named))
                }
                (GlobalKind::Alias { aliasee: x, .. }, GlobalKind::Alias { aliasee: y, .. }) => {
                    self.are_written_alike(x, y, named)
                }
                _ => false,
            }
    }
}

/// Whether a node lists scopes: nodes that name themselves, and then a domain. Their order means nothing.
fn is_scope_list(module: &Module, list: NodeId) -> bool {
    let is_scope = |it: &Metadata| {
        let operands = it.as_node().filter(|&it| it != list).map(|it| module.node(it).operands());
        matches!(operands, Some([own, Metadata::Node(domain), ..]) if own == it && *domain != list)
    };
    let members = module.node(list).operands();
    !members.is_empty() && members.iter().all(is_scope)
}

fn have_same_signature(ours: &Function, theirs: &Function) -> bool {
    (&ours.ty, &ours.calling_convention) == (&theirs.ty, &theirs.calling_convention)
        && are_same_attributes(&ours.attributes, &theirs.attributes)
        && are_same_attributes(&ours.return_attributes, &theirs.return_attributes)
        && ours
            .params
            .iter()
            .zip(&theirs.params)
            .all(|(a, b)| are_same_attributes(&a.attributes, &b.attributes))
}

fn are_same_attributes(ours: &Attributes, theirs: &Attributes) -> bool {
    let is_within = |some: &Attributes, all: &Attributes| {
        let is_there = |kind: &AttributeKind| all.kinds().any(|it| it == kind);
        some.kinds().all(|kind| is_there(kind) || roles::of_attribute(kind) == Role::NoMeaning)
    };
    is_within(ours, theirs) && is_within(theirs, ours)
}

fn are_same_call(ours: &Call, theirs: &Call, has_stack: bool) -> bool {
    let bundles =
        |call: &Call| Vec::from_iter(call.bundles.iter().map(|it| (it.tag.clone(), it.operands.len())));
    let keeps_marker = match (ours.tail, theirs.tail) {
        (Some(TailKind::Tail), None) => true,
        (None, Some(TailKind::Tail)) => !has_stack,
        (a, b) => a == b,
    };
    (&ours.ty, &ours.calling_convention, ours.args.len())
        == (&theirs.ty, &theirs.calling_convention, theirs.args.len())
        && keeps_marker
        && bundles(ours) == bundles(theirs)
        && are_same_attributes(&ours.attributes, &theirs.attributes)
        && are_same_attributes(&ours.return_attributes, &theirs.return_attributes)
        && ours.args.iter().zip(&theirs.args).all(|(a, b)| are_same_attributes(&a.attributes, &b.attributes))
}

/// Whether two instructions of one module are the same but for their operands and successors.
pub(super) fn are_identical(a: &Instruction, b: &Instruction) -> bool {
    fn notes(it: &Instruction) -> impl Iterator<Item = (&str, NodeId)> {
        it.metadata.iter().filter(|it| has_meaning(it)).map(|it| (&*it.kind, it.node))
    }
    (&a.ty, a.flags, a.op.name()) == (&b.ty, b.flags, b.op.name())
        && notes(a).eq(notes(b))
        && match a.op.as_call().zip(b.op.as_call()) {
            Some((a, b)) => a.tail == b.tail && are_same_call(a, b, true),
            None => bare(&a.op) == bare(&b.op),
        }
}

/// An operation without its operands and blocks.
pub(super) fn bare(op: &Op) -> Op {
    let nothing = Operand::Constant(Constant::new(Type::void(), ConstantKind::Poison));
    let mut instruction = Instruction::new(op.clone(), Span::default());
    instruction.op.operands_mut().into_iter().for_each(|it| *it = nothing.clone());
    instruction.renumber(Some, |_| refines_ir::BlockId::from_u32(0));
    instruction.op
}

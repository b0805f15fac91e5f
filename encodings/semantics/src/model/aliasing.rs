//! What TBAA and scoped `noalias` metadata say: which accesses may not overlap if one writes.

use refines_ir::{Metadata, Module, NodeId};
use refines_term::Term;
use rustc_hash::FxHashMap;

use crate::value::ObjectId;

/// The deepest TBAA type that is followed.
const MAX_TYPE_DEPTH: u32 = 200;

/// The aliasing metadata of an access, in a form that modules share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AliasId(u32);

impl AliasId {
    /// No metadata: the access may alias any other.
    pub const NONE: Self = Self(0);
}

/// A node of the TBAA type graph: its name, and its fields or its parent by offset.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TbaaType {
    pub name: String,
    pub members: Vec<(u64, u32)>,
    /// Its numbers as they are written. To LLVM, a node with an offset of zero is not one without.
    numbers: Vec<String>,
}

/// A TBAA tag, as the types and offsets on the way from its base type to the root.
pub type Ancestry = Vec<(u32, u64)>;

/// One execution of a scope's declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scope {
    pub domain: u32,
    pub scope: u32,
    pub instance: Term,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Info {
    pub tag: Ancestry,
    /// Whether the memory never changes, by the tag, by `!invariant.load` or by its address space.
    pub is_immutable: bool,
    /// Whether the tag rules out the types that `!llvm.errno.tbaa` lists.
    pub spares_errno: bool,
    pub scopes: Vec<Scope>,
    pub noalias: Vec<Scope>,
}

/// The aliasing metadata of all executions in a world.
pub struct Aliasing {
    infos: Vec<Info>,
    ids: FxHashMap<Info, AliasId>,
    pub types: Vec<TbaaType>,
    pub type_numbers: FxHashMap<TbaaType, u32>,
    /// A scope or domain is known by its name and by how many of that name came before.
    pub names: FxHashMap<(String, u32), u32>,
    /// Whether each call says which bytes it writes, so that its metadata can be held against that.
    pub masks_calls: bool,
}

/// One execution of a function. Scopes hold within it, and say nothing of another.
#[derive(Default)]
pub struct Invocation {
    /// 0 for the outermost function.
    pub number: u32,
    /// The metadata of the call, which covers all that the callee does.
    pub inherited: Info,
    /// The `noalias` parameters of a callee.
    pub parameters: Vec<ParameterScope>,
}

/// The scope of the accesses that are based on a `noalias` parameter.
pub struct ParameterScope {
    pub position: usize,
    pub scope: Scope,
    /// Whether the callee may get the pointer back from memory or from a call.
    pub is_captured: bool,
}

/// What one execution has made of its module's aliasing metadata.
#[derive(Default)]
pub struct AliasNodes {
    pub types: FxHashMap<NodeId, u32>,
    pub tags: FxHashMap<NodeId, Ancestry>,
    pub namesakes: FxHashMap<String, u32>,
    /// By the number of the invocation.
    pub scopes: FxHashMap<(NodeId, u32), u32>,
    pub invocation: Invocation,
    /// How many callees have been entered.
    pub invocations: u32,
    pub declarations: FxHashMap<NodeId, u64>,
    /// How often the lifetime of each local has begun or ended.
    pub lives: FxHashMap<ObjectId, u32>,
}

impl Default for Aliasing {
    fn default() -> Self {
        Self {
            infos: vec![Info::default()],
            ids: FxHashMap::from_iter([(Info::default(), AliasId::NONE)]),
            type_numbers: FxHashMap::default(),
            types: Vec::new(),
            names: FxHashMap::default(),
            masks_calls: false,
        }
    }
}

impl Aliasing {
    pub fn info(&self, id: AliasId) -> &Info {
        &self.infos[id.0 as usize]
    }

    pub fn intern(&mut self, info: Info) -> AliasId {
        *self.ids.entry(info).or_insert_with_key(|info| {
            self.infos.push(info.clone());
            AliasId(self.infos.len() as u32 - 1)
        })
    }

    /// Reads a TBAA tag. Nothing if one of its types is cyclic, `distinct`, or in the format with sizes.
    pub fn ancestry(&mut self, nodes: &mut AliasNodes, module: &Module, node: NodeId) -> Option<Ancestry> {
        if let Some(tag) = nodes.tags.get(&node) {
            return Some(tag.clone());
        }
        // A tag of the oldest form is its own type.
        let (base, mut offset) = match module.node(node).operands() {
            [Metadata::Node(base), _, offset, ..] => {
                (self.tbaa_type(nodes, module, *base, MAX_TYPE_DEPTH)?, offset_in(offset))
            }
            // Its third operand is a flag and no offset.
            operands @ [_, _, _] => (self.type_of(nodes, module, &operands[..2], MAX_TYPE_DEPTH)?, 0),
            _ => (self.tbaa_type(nodes, module, node, MAX_TYPE_DEPTH)?, 0),
        };
        let mut ancestry = Vec::new();
        let mut next = Some(base);
        while let Some(ty) = next {
            ancestry.push((ty, offset));
            let members = &self.types[ty as usize].members;
            next = members.iter().rfind(|(start, _)| *start <= offset).map(|&(start, member)| {
                offset -= start;
                member
            });
        }
        nodes.tags.insert(node, ancestry.clone());
        Some(ancestry)
    }

    fn tbaa_type(
        &mut self,
        nodes: &mut AliasNodes,
        module: &Module,
        node: NodeId,
        depth: u32,
    ) -> Option<u32> {
        if let Some(&ty) = nodes.types.get(&node) {
            return Some(ty);
        }
        let operands = module.node(node).operands();
        // Types are told apart by how they are written, which would make two anonymous roots one.
        if depth == 0
            || module.node(node).distinct
            || operands.first().is_some_and(|it| it.as_node().is_some())
        {
            return None;
        }
        let ty = self.type_of(nodes, module, operands, depth)?;
        nodes.types.insert(node, ty);
        Some(ty)
    }

    fn type_of(
        &mut self,
        nodes: &mut AliasNodes,
        module: &Module,
        operands: &[Metadata],
        depth: u32,
    ) -> Option<u32> {
        let mut members = Vec::new();
        for member in operands.get(1..).unwrap_or_default().chunks(2) {
            if let Some(ty) = member[0].as_node() {
                members.push((
                    member.get(1).map_or(0, offset_in),
                    self.tbaa_type(nodes, module, ty, depth - 1)?,
                ));
            }
        }
        // A scalar's third operand may be a flag and no offset.
        if let [(offset, _)] = &mut members[..] {
            *offset = 0;
        }
        let name = operands.first().and_then(Metadata::as_str).unwrap_or("").to_owned();
        let numbers =
            operands.iter().filter_map(Metadata::as_constant).map(|it| module.constant_key(it)).collect();
        Some(*self.type_numbers.entry(TbaaType { name, members, numbers }).or_insert_with_key(|ty| {
            self.types.push(ty.clone());
            self.types.len() as u32 - 1
        }))
    }

    /// Whether the access says that the memory never changes.
    pub fn is_immutable(&self, id: AliasId) -> bool {
        self.info(id).is_immutable
    }

    /// Whether it is UB for the two accesses to overlap when one writes.
    pub fn separates(&self, a: AliasId, b: AliasId) -> bool {
        types_differ(&self.info(a).tag, &self.info(b).tag) || self.scopes_separate(a, b)
    }

    /// Whether their scopes alone say so.
    pub fn scopes_separate(&self, a: AliasId, b: AliasId) -> bool {
        let (a, b) = (self.info(a), self.info(b));
        excludes(a, b) || excludes(b, a)
    }

    /// Whether there is a tag that the access may not overlap.
    pub fn is_typed(&self, id: AliasId) -> bool {
        self.info(id).tag.len() > 1
    }

    /// Whether the second tag lies on the way from the first to the root, and so aliases all that it does.
    pub fn tag_implies(&self, stronger: AliasId, weaker: AliasId) -> bool {
        self.info(stronger).tag.ends_with(&self.info(weaker).tag)
    }

    /// Whether whatever may not overlap `weaker` may not overlap `stronger` either.
    pub fn implies(&self, stronger: AliasId, weaker: AliasId) -> bool {
        let (strong, weak) = (self.info(stronger), self.info(weaker));
        let tag = self.tag_implies(stronger, weaker) && (strong.is_immutable || !weak.is_immutable);
        let scopes = weak.scopes.iter().all(|scope| {
            let mut in_domain = strong.scopes.iter().filter(|other| other.domain == scope.domain).peekable();
            in_domain.peek().is_some() && in_domain.all(|other| weak.scopes.contains(other))
        });
        tag && scopes && weak.noalias.iter().all(|scope| strong.noalias.contains(scope))
    }
}

fn offset_in(operand: &Metadata) -> u64 {
    operand.as_constant().and_then(|it| it.as_u64()).unwrap_or(0)
}

/// Whether two tags have one root, and neither lies on the other's way to it.
pub fn types_differ(a: &[(u32, u64)], b: &[(u32, u64)]) -> bool {
    match (a, b) {
        ([first_a, .., root_a], [first_b, .., root_b]) => {
            root_a.0 == root_b.0 && !a.contains(first_b) && !b.contains(first_a)
        }
        _ => false,
    }
}

/// Whether, in some domain, all the scopes of `a` are among those that `b` does not alias.
fn excludes(a: &Info, b: &Info) -> bool {
    let in_domain = |domain| a.scopes.iter().filter(move |scope| scope.domain == domain);
    a.scopes.iter().any(|scope| in_domain(scope.domain).all(|scope| b.noalias.contains(scope)))
}

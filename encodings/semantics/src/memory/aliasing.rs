//! What TBAA and scoped `noalias` metadata say: which accesses may not overlap if one writes.

use refines_ir::{Instruction, Metadata, NodeId};
use refines_term::Term;
use rustc_hash::FxHashMap;

use super::conflicts::Record;
use crate::config::Side;
use crate::control::Ghost;
use crate::encoder::Encoder;
use crate::encoding::Result;

/// The width of the number that tells executions of a scope's declaration apart.
const INSTANCE_BITS: u32 = 16;

/// The deepest TBAA type that is followed.
const MAX_TYPE_DEPTH: u32 = 200;

/// The aliasing metadata of an access, in a form that the two modules share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct AliasId(u32);

impl AliasId {
    /// No metadata: the access may alias any other.
    pub const NONE: Self = Self(0);
}

/// A node of the TBAA type graph: its name, and its fields or its parent by offset.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct TbaaType {
    name: String,
    members: Vec<(u64, u32)>,
}

/// A TBAA tag, as the types and offsets on the way from its base type to the root.
type Ancestry = Vec<(u32, u64)>;

/// One execution of a scope's declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Scope {
    domain: u32,
    scope: u32,
    instance: Term,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Info {
    tag: Ancestry,
    is_immutable: bool,
    scopes: Vec<Scope>,
    noalias: Vec<Scope>,
}

/// The aliasing metadata of a pair, and the accesses that it applies to.
pub(crate) struct Aliasing {
    infos: Vec<Info>,
    ids: FxHashMap<Info, AliasId>,
    types: Vec<TbaaType>,
    type_numbers: FxHashMap<TbaaType, u32>,
    type_of_node: FxHashMap<(Side, NodeId), u32>,
    tags: FxHashMap<(Side, NodeId), Ancestry>,
    /// A scope or domain is known by its name and by how many of that name came before.
    names: FxHashMap<(String, u32), u32>,
    namesakes: FxHashMap<(Side, String), u32>,
    scopes: FxHashMap<(Side, NodeId), u32>,
    declarations: FxHashMap<(Side, NodeId), u64>,
    /// How often the lifetime of each local has begun or ended.
    pub(super) lives: FxHashMap<super::ObjectId, u32>,
    pub(super) source: Vec<Record>,
    pub(super) target: Vec<Record>,
}

impl Default for Aliasing {
    fn default() -> Self {
        Self {
            infos: vec![Info::default()],
            ids: FxHashMap::from_iter([(Info::default(), AliasId::NONE)]),
            type_numbers: FxHashMap::default(),
            types: Vec::new(),
            type_of_node: FxHashMap::default(),
            tags: FxHashMap::default(),
            names: FxHashMap::default(),
            namesakes: FxHashMap::default(),
            scopes: FxHashMap::default(),
            declarations: FxHashMap::default(),
            lives: FxHashMap::default(),
            source: Vec::new(),
            target: Vec::new(),
        }
    }
}

impl Aliasing {
    fn info(&self, id: AliasId) -> &Info {
        &self.infos[id.0 as usize]
    }

    fn intern(&mut self, info: Info) -> AliasId {
        *self.ids.entry(info).or_insert_with_key(|info| {
            self.infos.push(info.clone());
            AliasId(self.infos.len() as u32 - 1)
        })
    }

    /// Whether the tag says that the memory never changes.
    pub fn is_immutable(&self, id: AliasId) -> bool {
        self.info(id).is_immutable
    }

    /// Whether it is UB for the two accesses to overlap when one writes.
    pub fn separates(&self, a: AliasId, b: AliasId) -> bool {
        let (a, b) = (self.info(a), self.info(b));
        let by_type = match (&a.tag[..], &b.tag[..]) {
            ([first_a, .., root_a], [first_b, .., root_b]) => {
                root_a.0 == root_b.0 && !a.tag.contains(first_b) && !b.tag.contains(first_a)
            }
            _ => false,
        };
        by_type || excludes(a, b) || excludes(b, a)
    }

    /// Whether the second tag lies on the way from the first to the root, and so aliases all that it does.
    pub(super) fn tag_implies(&self, stronger: AliasId, weaker: AliasId) -> bool {
        self.info(stronger).tag.ends_with(&self.info(weaker).tag)
    }

    /// Whether whatever may not overlap `weaker` may not overlap `stronger` either.
    pub(super) fn implies(&self, stronger: AliasId, weaker: AliasId) -> bool {
        let (strong, weak) = (self.info(stronger), self.info(weaker));
        let tag = self.tag_implies(stronger, weaker);
        let scopes = weak.scopes.iter().all(|scope| {
            let mut in_domain = strong.scopes.iter().filter(|other| other.domain == scope.domain).peekable();
            in_domain.peek().is_some() && in_domain.all(|other| weak.scopes.contains(other))
        });
        tag && scopes && weak.noalias.iter().all(|scope| strong.noalias.contains(scope))
    }
}

/// Whether, in some domain, all the scopes of `a` are among those that `b` does not alias.
fn excludes(a: &Info, b: &Info) -> bool {
    let in_domain = |domain| a.scopes.iter().filter(move |scope| scope.domain == domain);
    a.scopes.iter().any(|scope| in_domain(scope.domain).all(|scope| b.noalias.contains(scope)))
}

impl Encoder<'_, '_> {
    /// The aliasing metadata of an instruction.
    pub(crate) fn aliasing_of(&mut self, instruction: &Instruction) -> Result<AliasId> {
        let mut info = Info::default();
        for attachment in &instruction.metadata {
            match &*attachment.kind {
                "tbaa" => {
                    info.tag = self.at(attachment.span, |encoder| encoder.tag(attachment.node))?;
                    let flag = self.module.node(attachment.node).operands().get(3);
                    info.is_immutable = flag.and_then(number) == Some(1);
                }
                "alias.scope" => info.scopes = self.scope_list(attachment.node),
                "noalias" => info.noalias = self.scope_list(attachment.node),
                _ => {}
            }
        }
        Ok(self.world.aliasing.intern(info))
    }

    /// `llvm.experimental.noalias.scope.decl`: the scopes in the list begin anew.
    pub(crate) fn declare_scopes(&mut self, list: NodeId) {
        for scope in self.module.node(list).operands().iter().filter_map(Metadata::as_node) {
            self.renew_scope(scope);
        }
    }

    /// Gives a scope an instance that no earlier access has.
    pub(crate) fn renew_scope(&mut self, scope: NodeId) {
        let count = self.world.aliasing.declarations.entry((self.side, scope)).or_default();
        *count += 1;
        self.state.ghosts.insert(Ghost::Scope(scope), self.t.int(INSTANCE_BITS, *count));
    }

    fn scope_list(&mut self, list: NodeId) -> Vec<Scope> {
        let module = self.module;
        let scope = |node: NodeId| {
            let domain = module.node(node).operands().get(1)?.as_node()?;
            let instance =
                self.state.ghosts.get(&Ghost::Scope(node)).copied().unwrap_or(self.t.zero(INSTANCE_BITS));
            Some(Scope { domain: self.scope_number(domain), scope: self.scope_number(node), instance })
        };
        module.node(list).operands().iter().filter_map(Metadata::as_node).filter_map(scope).collect()
    }

    fn scope_number(&mut self, node: NodeId) -> u32 {
        let Aliasing { scopes, namesakes, names, .. } = &mut self.world.aliasing;
        *scopes.entry((self.side, node)).or_insert_with(|| {
            let name =
                self.module.node(node).operands().iter().find_map(Metadata::as_str).unwrap_or("").to_owned();
            let earlier = namesakes.entry((self.side, name.clone())).or_default();
            *earlier += 1;
            let next = names.len() as u32;
            *names.entry((name, *earlier)).or_insert(next)
        })
    }

    fn tag(&mut self, node: NodeId) -> Result<Ancestry> {
        if let Some(tag) = self.world.aliasing.tags.get(&(self.side, node)) {
            return Ok(tag.clone());
        }
        // A tag of the oldest form is its own type.
        let (base, mut offset) = match self.module.node(node).operands() {
            [Metadata::Node(base), _, offset, ..] => (*base, number(offset).unwrap_or(0)),
            _ => (node, 0),
        };
        let mut ancestry = Vec::new();
        let mut next = Some(self.tbaa_type(base, MAX_TYPE_DEPTH)?);
        while let Some(ty) = next {
            ancestry.push((ty, offset));
            let members = &self.world.aliasing.types[ty as usize].members;
            next = members.iter().rfind(|(start, _)| *start <= offset).map(|&(start, member)| {
                offset -= start;
                member
            });
        }
        self.world.aliasing.tags.insert((self.side, node), ancestry.clone());
        Ok(ancestry)
    }

    fn tbaa_type(&mut self, node: NodeId, depth: u32) -> Result<u32> {
        if let Some(&ty) = self.world.aliasing.type_of_node.get(&(self.side, node)) {
            return Ok(ty);
        }
        let operands = self.module.node(node).operands();
        if depth == 0 || operands.len() > 2 && operands[0].as_node().is_some() {
            return self.unsupported("a TBAA type that is cyclic, or in the format with sizes");
        }
        let mut members = Vec::new();
        for member in operands.get(1..).unwrap_or_default().chunks(2) {
            if let Some(ty) = member[0].as_node() {
                members.push((member.get(1).and_then(number).unwrap_or(0), self.tbaa_type(ty, depth - 1)?));
            }
        }
        // A scalar's third operand, in the oldest form, is a flag and no offset.
        if let [(offset, _)] = &mut members[..] {
            *offset = 0;
        }
        let name = operands.first().and_then(Metadata::as_str).unwrap_or("").to_owned();
        let Aliasing { types, type_numbers, type_of_node, .. } = &mut self.world.aliasing;
        let ty = *type_numbers.entry(TbaaType { name, members }).or_insert_with_key(|ty| {
            types.push(ty.clone());
            types.len() as u32 - 1
        });
        type_of_node.insert((self.side, node), ty);
        Ok(ty)
    }
}

fn number(operand: &Metadata) -> Option<u64> {
    operand.as_constant()?.as_u64()
}

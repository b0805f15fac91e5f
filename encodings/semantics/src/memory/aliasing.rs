//! Reads TBAA and scoped `noalias` metadata, and records the accesses that it applies to.

use refines_ir::{Instruction, Metadata, ModRef, NodeId};
use refines_term::Term;

use super::escape::local_candidates;
use crate::machine::Machine;
use crate::model::{
    AliasId, Aliasing, Ancestry, Execution, Ghost, Info, MemoryAccess, Place, Result, Scope, TbaaType,
};

/// The width of the number that tells executions of a scope's declaration apart.
const INSTANCE_BITS: u32 = 16;

/// The deepest TBAA type that is followed.
const MAX_TYPE_DEPTH: u32 = 200;

/// The aliasing metadata of an instruction.
pub fn aliasing_of<'m>(m: &mut impl Machine<'m>, instruction: &Instruction) -> Result<AliasId> {
    let mut info = Info::default();
    for attachment in &instruction.metadata {
        match &*attachment.kind {
            "tbaa" => {
                info.tag = m.at(attachment.span, |m| tbaa_tag(m, attachment.node))?;
                let flag = m.module().node(attachment.node).operands().get(3);
                info.is_immutable = flag.and_then(number) == Some(1);
            }
            "alias.scope" => info.scopes = scope_list(m, attachment.node),
            "noalias" => info.noalias = scope_list(m, attachment.node),
            _ => {}
        }
    }
    Ok(m.world_mut().aliasing.intern(info))
}

/// `llvm.experimental.noalias.scope.decl`: the scopes in the list begin anew.
pub fn declare_scopes<'m>(m: &mut impl Machine<'m>, list: NodeId) {
    for scope in m.module().node(list).operands().iter().filter_map(Metadata::as_node) {
        renew_scope(m, scope);
    }
}

/// Gives a scope an instance that no earlier access has.
pub fn renew_scope<'m>(m: &mut impl Machine<'m>, scope: NodeId) {
    let count = m.execution_mut().scopes.declarations.entry(scope).or_default();
    *count += 1;
    let instance = *count;
    let instance = m.terms().int(INSTANCE_BITS, instance);
    m.state_mut().ghosts.insert(Ghost::Scope(scope), instance);
}

fn scope_list<'m>(m: &mut impl Machine<'m>, list: NodeId) -> Vec<Scope> {
    let module = m.module();
    let scope = |node: NodeId| {
        let domain = module.node(node).operands().get(1)?.as_node()?;
        let instance =
            m.state().ghosts.get(&Ghost::Scope(node)).copied().unwrap_or(m.terms().zero(INSTANCE_BITS));
        Some(Scope { domain: scope_number(m, domain), scope: scope_number(m, node), instance })
    };
    module.node(list).operands().iter().filter_map(Metadata::as_node).filter_map(scope).collect()
}

fn scope_number<'m>(m: &mut impl Machine<'m>, node: NodeId) -> u32 {
    let module = m.module();
    let Execution { scopes: nodes, world, .. } = m.execution_mut();
    *nodes.scopes.entry(node).or_insert_with(|| {
        let name = module.node(node).operands().iter().find_map(Metadata::as_str).unwrap_or("").to_owned();
        let earlier = nodes.namesakes.entry(name.clone()).or_default();
        *earlier += 1;
        let next = world.aliasing.names.len() as u32;
        *world.aliasing.names.entry((name, *earlier)).or_insert(next)
    })
}

fn tbaa_tag<'m>(m: &mut impl Machine<'m>, node: NodeId) -> Result<Ancestry> {
    if let Some(tag) = m.execution().scopes.tags.get(&node) {
        return Ok(tag.clone());
    }
    // A tag of the oldest form is its own type.
    let (base, mut offset) = match m.module().node(node).operands() {
        [Metadata::Node(base), _, offset, ..] => (*base, number(offset).unwrap_or(0)),
        _ => (node, 0),
    };
    let mut ancestry = Vec::new();
    let mut next = Some(tbaa_type(m, base, MAX_TYPE_DEPTH)?);
    while let Some(ty) = next {
        ancestry.push((ty, offset));
        let members = &m.world().aliasing.types[ty as usize].members;
        next = members.iter().rfind(|(start, _)| *start <= offset).map(|&(start, member)| {
            offset -= start;
            member
        });
    }
    m.execution_mut().scopes.tags.insert(node, ancestry.clone());
    Ok(ancestry)
}

fn tbaa_type<'m>(m: &mut impl Machine<'m>, node: NodeId, depth: u32) -> Result<u32> {
    if let Some(&ty) = m.execution().scopes.types.get(&node) {
        return Ok(ty);
    }
    let operands = m.module().node(node).operands();
    if depth == 0 || operands.len() > 2 && operands[0].as_node().is_some() {
        return m.unsupported("a TBAA type that is cyclic, or in the format with sizes");
    }
    let mut members = Vec::new();
    for member in operands.get(1..).unwrap_or_default().chunks(2) {
        if let Some(ty) = member[0].as_node() {
            members.push((member.get(1).and_then(number).unwrap_or(0), tbaa_type(m, ty, depth - 1)?));
        }
    }
    // A scalar's third operand, in the oldest form, is a flag and no offset.
    if let [(offset, _)] = &mut members[..] {
        *offset = 0;
    }
    let name = operands.first().and_then(Metadata::as_str).unwrap_or("").to_owned();
    let Aliasing { types, type_numbers, .. } = &mut m.world_mut().aliasing;
    let ty = *type_numbers.entry(TbaaType { name, members }).or_insert_with_key(|ty| {
        types.push(ty.clone());
        types.len() as u32 - 1
    });
    m.execution_mut().scopes.types.insert(node, ty);
    Ok(ty)
}

fn number(operand: &Metadata) -> Option<u64> {
    operand.as_constant()?.as_u64()
}

/// Records an access, which is UB if it conflicts with another: see [`Aliasing::conflict`](crate::model::Aliasing::conflict).
pub fn record_access<'m>(m: &mut impl Machine<'m>, place: Place, len: Term, kind: ModRef) {
    let writes = kind.contains(ModRef::WRITE);
    let life = match local_candidates(m, place.provenance)[..] {
        [(id, Term::TRUE)] => (Term::TRUE, m.execution().scopes.lives.get(&id).copied().unwrap_or(0)),
        _ => (m.state().clock, 0),
    };
    let record = MemoryAccess {
        active: m.active(),
        place,
        len,
        writes,
        life,
        span: m.execution().span,
        step: m.execution().step,
    };
    m.execution_mut().run.accesses.push(record);
}

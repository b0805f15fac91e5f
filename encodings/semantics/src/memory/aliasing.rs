//! Reads TBAA, scoped `noalias` and invariance from an instruction, in the invocation that executes it.

use refines_ir::{Function, Instruction, Keyword, Location, Metadata, ModRef, NodeId, Op, Operand};

use super::underlying::{Underlying, is_captured, underlying};
use crate::machine::Machine;
use crate::model::{
    AliasId, Ancestry, Execution, Ghost, Info, Invocation, ParameterScope, Result, Scope, memory_of,
    types_differ,
};

/// The width of the number that tells executions of a scope's declaration apart.
const INSTANCE_BITS: u32 = 16;

/// The aliasing metadata of an instruction.
pub fn aliasing_of<'m>(m: &mut impl Machine<'m>, instruction: &Instruction) -> Result<AliasId> {
    let tag = instruction.attachment("tbaa");
    let span = tag.map_or(m.execution().span, |tag| tag.span);
    m.at(span, |m| aliasing_with_tag(m, instruction, tag.map(|tag| tag.node)))
}

/// The same, with that TBAA tag in the place of its own.
pub fn aliasing_with_tag<'m>(
    m: &mut impl Machine<'m>,
    instruction: &Instruction,
    tag: Option<NodeId>,
) -> Result<AliasId> {
    let mut info = m.execution().scopes.invocation.inherited.clone();
    if let Some(node) = tag {
        info.tag = tbaa_tag(m, node)?;
        let operands = m.module().node(node).operands();
        // A tag of the oldest form starts with its name, and has no offset.
        let flag = if operands.first().is_some_and(|it| it.as_str().is_some()) { 2 } else { 3 };
        info.is_immutable = operands.get(flag).and_then(number) == Some(1);
        let of_errno = m.module().named_metadata("llvm.errno.tbaa");
        info.spares_errno = !of_errno.is_empty();
        for &errno in of_errno {
            info.spares_errno &= types_differ(&info.tag, &tbaa_tag(m, errno)?);
        }
    }
    for attachment in &instruction.metadata {
        match &*attachment.kind {
            "alias.scope" => info.scopes.extend(scope_list(m, attachment.node)),
            "noalias" => info.noalias.extend(scope_list(m, attachment.node)),
            "invariant.load" => info.is_immutable |= matches!(instruction.op, Op::Load { .. }),
            _ => {}
        }
    }
    info.is_immutable |= loads_constant_space(m, instruction);
    add_parameter_scopes(m, instruction, &mut info);
    Ok(m.world_mut().aliasing.intern(info))
}

/// Whether it loads through a pointer that is, or comes from, one into a GPU's constant memory.
fn loads_constant_space<'m>(m: &impl Machine<'m>, instruction: &Instruction) -> bool {
    let (Some(target), Op::Load { pointer, .. }) = (m.world().spaces.target, &instruction.op) else {
        return false;
    };
    let is_constant = |space: Option<u32>| space.is_some_and(|space| target.constant_spaces.contains(&space));
    is_constant(m.type_of(pointer).address_space())
        || underlying(m.frame().body, pointer).iter().all(|&(_, space)| is_constant(space))
}

/// Begins the invocation of a callee whose body is run. Gives that of the caller, to be put back after it.
pub fn enter_invocation<'m>(
    m: &mut impl Machine<'m>,
    call: &Instruction,
    callee: &Function,
) -> Result<Invocation> {
    let of_call = aliasing_of(m, call)?;
    let inherited = m.world().aliasing.info(of_call).clone();
    let body = callee.body.as_ref().expect("the callee has a body");
    let is_noalias = |&position: &usize| callee.params[position].attributes.has(Keyword::NoAlias);
    let (mut parameters, mut domain) = (Vec::new(), None);
    for position in (0..callee.params.len()).filter(is_noalias) {
        // With the names that the inliner gives them, they are likely to get the numbers of its scopes.
        let name = match &body.values[body.argument(position)].name {
            name if name.parse::<u32>().is_ok() => format!("{}: argument {position}", callee.name),
            name => format!("{}: %{name}", callee.name),
        };
        let domain = *domain.get_or_insert_with(|| next_namesake(m, &callee.name));
        let scope =
            Scope { domain, scope: next_namesake(m, &name), instance: m.terms().int(INSTANCE_BITS, 1) };
        parameters.push(ParameterScope {
            position,
            scope,
            is_captured: is_captured(m.module(), body, position),
        });
    }
    let nodes = &mut m.execution_mut().scopes;
    nodes.invocations += 1;
    let invocation = Invocation { number: nodes.invocations, inherited, parameters };
    Ok(std::mem::replace(&mut nodes.invocation, invocation))
}

/// Adds which of the callee's `noalias` parameters the accesses of an instruction are surely based on, and
/// which they are surely not.
fn add_parameter_scopes<'m>(m: &impl Machine<'m>, instruction: &Instruction, info: &mut Info) {
    let (parameters, body) = (&m.execution().scopes.invocation.parameters, m.frame().body);
    if parameters.is_empty() {
        return;
    }
    let (pointers, goes_elsewhere): (Vec<&Operand>, bool) = match (&instruction.op, instruction.op.as_call())
    {
        (Op::Load { pointer, .. } | Op::Store { pointer, .. }, _) => (vec![pointer], false),
        (_, Some(call)) => {
            let callee = call.direct_callee().and_then(|id| m.module().global(id).as_function());
            let stays = callee.is_some_and(|callee| memory_of(callee).at(Location::Other) == ModRef::NONE);
            let arguments = call.args.iter().map(|argument| &argument.value);
            let is_plain = |value: &&Operand| body.type_of(value).is_int() || body.type_of(value).is_float();
            (arguments.filter(|value| !is_plain(value)).collect(), !stays)
        }
        _ => return,
    };
    let mut roots: Vec<Underlying> =
        pointers.into_iter().flat_map(|pointer| underlying(body, pointer)).map(|(root, _)| root).collect();
    roots.extend(goes_elsewhere.then_some(Underlying::Unknown));
    let is_root = |parameter: &ParameterScope| roots.contains(&Underlying::Argument(parameter.position));
    let is_parameter =
        |root: &Underlying| parameters.iter().any(|it| *root == Underlying::Argument(it.position));
    for parameter in parameters {
        if is_root(parameter) {
            info.scopes.extend(roots.iter().all(is_parameter).then_some(parameter.scope));
        } else if !parameter.is_captured || !roots.contains(&Underlying::Unknown) {
            info.noalias.push(parameter.scope);
        }
    }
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
    let key = (node, m.execution().scopes.invocation.number);
    if let Some(&known) = m.execution().scopes.scopes.get(&key) {
        return known;
    }
    let name = m.module().node(node).operands().iter().find_map(Metadata::as_str).unwrap_or("");
    let next = next_namesake(m, name);
    m.execution_mut().scopes.scopes.insert(key, next);
    next
}

/// The number of a further scope or domain of that name.
fn next_namesake<'m>(m: &mut impl Machine<'m>, name: &str) -> u32 {
    let Execution { scopes: nodes, world, .. } = m.execution_mut();
    let earlier = nodes.namesakes.entry(name.to_owned()).or_default();
    *earlier += 1;
    let next = world.aliasing.names.len() as u32;
    *world.aliasing.names.entry((name.to_owned(), *earlier)).or_insert(next)
}

fn tbaa_tag<'m>(m: &mut impl Machine<'m>, node: NodeId) -> Result<Ancestry> {
    let module = m.module();
    let Execution { scopes: nodes, world, .. } = m.execution_mut();
    let ancestry = world.aliasing.ancestry(nodes, module, node);
    ancestry.map_or_else(
        || m.unsupported("a TBAA type that is cyclic, distinct, or in the format with sizes"),
        Ok,
    )
}

pub(super) fn number(operand: &Metadata) -> Option<u64> {
    operand.as_constant()?.as_u64()
}

//! The alias scopes of an inlined body: copies of its own, and new ones for its `noalias` parameters.

use refines_ir::{
    Attachment, BlockId, Body, Definition, Function, Instruction, Keyword, Location, Metadata, ModRef,
    Module, NodeId, Op, Operand,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::pointers::uses_in;
use super::program::{body_of, callee_of};

pub(super) const DECLARATION: &str = "experimental.noalias.scope.decl";
const KINDS: [&str; 2] = ["alias.scope", "noalias"];

/// Gives `body`, a copy of the callee's, scopes that no other code has, and those of the call at `site`. Gives the
/// lists to declare before it.
pub(super) fn renew(
    module: &mut Module,
    callee: &Function,
    body: &mut Body,
    site: &Instruction,
    scopes_parameters: bool,
) -> Vec<NodeId> {
    let mut copies = Copies::default();
    let mut declared = FxHashSet::default();
    let parameters = if scopes_parameters { parameter_scopes(module, callee) } else { Vec::new() };
    for (block, contents) in body.blocks.iter_mut() {
        for (index, instruction) in contents.instructions.iter_mut().enumerate() {
            if let Some(call) = instruction.op.as_call_mut()
                && module.intrinsic_called(call) == Some(DECLARATION)
                && let Operand::Metadata(Metadata::Node(list)) = &mut call.args[0].value
            {
                let scopes = copies.of_list(module, *list);
                declared.extend(scopes.iter().copied());
                *list = list_of(module, scopes);
                continue;
            }
            let Some(accessed) = accessed_by(module, body_of(callee), instruction) else { continue };
            let mut lists = [Vec::new(), Vec::new()];
            for parameter in &parameters {
                if accessed.arguments.contains(&parameter.position) {
                    let is_scoped = |position| parameters.iter().any(|it| it.position == position);
                    let is_all = !accessed.is_open
                        && !accessed.has_others
                        && accessed.arguments.iter().all(|&it| is_scoped(it));
                    lists[0].extend(is_all.then_some(parameter.scope));
                } else if !accessed.is_open || !parameter.may_be_captured_before(block, index) {
                    lists[1].push(parameter.scope);
                }
            }
            for (kind, mut scopes) in KINDS.into_iter().zip(lists) {
                scopes.extend(
                    instruction.attachment(kind).into_iter().flat_map(|it| copies.of_list(module, it.node)),
                );
                scopes.extend(site.attachment(kind).into_iter().flat_map(|it| members(module, it.node)));
                if !scopes.is_empty() {
                    let span = instruction.attachment(kind).map_or(instruction.span, |it| it.span);
                    instruction.metadata.retain(|it| &*it.kind != kind);
                    instruction.metadata.push(Attachment {
                        kind: kind.into(),
                        node: list_of(module, scopes),
                        span,
                    });
                }
            }
        }
    }
    // A scope without a declaration lasts for one call of its function.
    let undeclared = copies.scopes.into_iter().filter(|it| !declared.contains(it));
    let scopes: Vec<NodeId> = parameters.iter().map(|it| it.scope).chain(undeclared).collect();
    scopes.into_iter().map(|scope| list_of(module, vec![scope])).collect()
}

fn members(module: &Module, list: NodeId) -> Vec<NodeId> {
    module.node(list).operands().iter().filter_map(Metadata::as_node).collect()
}

fn list_of(module: &mut Module, scopes: Vec<NodeId>) -> NodeId {
    module.add_tuple(|_| scopes.into_iter().map(Metadata::Node).collect())
}

#[derive(Default)]
struct Copies {
    by_original: FxHashMap<NodeId, NodeId>,
    scopes: Vec<NodeId>,
}

impl Copies {
    fn of_list(&mut self, module: &mut Module, list: NodeId) -> Vec<NodeId> {
        members(module, list).into_iter().map(|scope| self.of(module, scope, true)).collect()
    }

    /// The copy of a scope, or else of a domain.
    fn of(&mut self, module: &mut Module, node: NodeId, is_scope: bool) -> NodeId {
        if let Some(&copy) = self.by_original.get(&node) {
            return copy;
        }
        let mut operands = module.node(node).operands().to_vec();
        if let Some(Metadata::Node(domain)) = operands.get_mut(1).filter(|_| is_scope) {
            *domain = self.of(module, *domain, false);
        }
        let copy = module.add_tuple(|own| {
            operands
                .into_iter()
                .map(|it| if it == Metadata::Node(node) { Metadata::Node(own) } else { it })
                .collect()
        });
        self.by_original.insert(node, copy);
        self.scopes.extend(is_scope.then_some(copy));
        copy
    }
}

/// The scope of a `noalias` parameter.
struct ParameterScope {
    position: usize,
    scope: NodeId,
    /// By block, the first instruction before which the argument may have been captured.
    captured_from: FxHashMap<BlockId, usize>,
}

impl ParameterScope {
    fn may_be_captured_before(&self, block: BlockId, index: usize) -> bool {
        self.captured_from.get(&block).is_some_and(|&first| first <= index)
    }
}

/// The scopes have the names that LLVM's inliner gives them, so that they pair with the target's.
fn parameter_scopes(module: &mut Module, callee: &Function) -> Vec<ParameterScope> {
    let (body, mut domain, mut scopes) = (body_of(callee), None, Vec::new());
    for (position, _) in
        callee.params.iter().enumerate().filter(|(_, it)| it.attributes.has(Keyword::NoAlias))
    {
        let argument = Operand::Local(body.argument(position));
        if !body.instructions().any(|it| it.operands().contains(&&argument)) {
            continue;
        }
        let (mut captured_from, mut waiting) = (FxHashMap::default(), Vec::new());
        let uses = uses_in(module, callee, &argument);
        waiting.extend(uses.iter().filter(|it| it.may_capture(module)).map(|it| (it.block, it.index + 1)));
        while let Some((block, index)) = waiting.pop() {
            if captured_from.get(&block).is_none_or(|&first| index < first) {
                captured_from.insert(block, index);
                waiting
                    .extend(body.blocks[block].terminator().successors().into_iter().map(|next| (next, 0)));
            }
        }
        let text = |text: String| Metadata::String(text.into());
        let domain = *domain.get_or_insert_with(|| {
            module.add_tuple(|own| vec![Metadata::Node(own), text(callee.name.clone())])
        });
        let name = &body.values[body.argument(position)].name;
        let name = if name.parse::<u32>().is_ok() {
            format!("argument {}", scopes.len())
        } else {
            format!("%{name}")
        };
        let name = text(format!("{}: {name}", callee.name));
        let scope = module.add_tuple(|own| vec![Metadata::Node(own), Metadata::Node(domain), name]);
        scopes.push(ParameterScope { position, scope, captured_from });
    }
    scopes
}

/// What the pointers that an instruction accesses are based on.
#[derive(Default)]
struct Accessed {
    arguments: Vec<usize>,
    /// Whether one may be based on a local or a global.
    has_others: bool,
    /// Whether one may be based on anything that has been captured.
    is_open: bool,
}

fn accessed_by(module: &Module, body: &Body, instruction: &Instruction) -> Option<Accessed> {
    let mut found = Accessed::default();
    let mut waiting: Vec<&Operand> = match &instruction.op {
        Op::Load { pointer, .. }
        | Op::Store { pointer, .. }
        | Op::AtomicRmw { pointer, .. }
        | Op::CmpXchg { pointer, .. } => {
            vec![pointer]
        }
        op => {
            let call = op.as_call()?;
            let declared =
                callee_of(module, call).filter(|it| it.ty == call.ty).and_then(|it| it.attributes.memory());
            let parts = [Location::Other, Location::Errno];
            let mut stated = declared.into_iter().chain(call.attributes.memory());
            let is_bulk = matches!(module.intrinsic_called(call), Some("memcpy" | "memmove" | "memset"));
            found.is_open =
                !is_bulk && !stated.any(|it| parts.iter().all(|&part| it.at(part) == ModRef::NONE));
            let operands = op.operands().into_iter().skip(1);
            operands
                .filter(|it| body.type_of(it).scalar().is_pointer() || body.type_of(it).is_aggregate())
                .collect()
        }
    };
    let mut seen = FxHashSet::default();
    while let Some(operand) = waiting.pop() {
        let Some(value) = operand.as_local() else {
            found.has_others = true;
            continue;
        };
        if !seen.insert(value) {
            continue;
        }
        match (body.values[value].definition, body.instruction_of(value).map(|it| &it.op)) {
            (Definition::Argument(position), _) => found.arguments.push(position),
            (_, Some(Op::GetElementPtr { base, .. })) => waiting.push(base),
            (_, Some(Op::Select { if_true, if_false, .. })) => waiting.extend([if_true, if_false]),
            (_, Some(Op::Phi { incoming })) => waiting.extend(incoming.iter().map(|it| &it.0)),
            (_, Some(Op::Alloca { .. })) => found.has_others = true,
            _ => found.is_open = true,
        }
    }
    Some(found)
}

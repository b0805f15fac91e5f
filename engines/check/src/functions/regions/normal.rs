//! A normal form that means just what its function does. It has no trivial phi, no dead value, no block that only
//! forwards its edges, no edge that merely continues a block, and no loop of one block that plainly never repeats.

use cranelift_entity::SecondaryMap;
use refines_ir::{
    AttributeKind, Block, BlockId, Body, ControlFlow, Draft, Function, Instruction, Keyword, Module, NodeId,
    Op, Operand, ValueId,
};
use refines_relation::Definition;
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Kind, incoming, locals_of};

/// A forwarding block stays where more edges meet or part, since bypassing each would take quadratic time.
const MAX_EDGES: usize = 128;

/// How many insertions back a field is sought.
const MAX_FIELDS: usize = 16;

pub(super) fn form(side: Definition<'_>) -> Function {
    let mut draft = Draft::new(side.function);
    leave_loops_that_never_repeat(&mut draft);
    let mut draft = Draft::new(&finish(draft));
    drop_annotations(side.module, &mut draft.body);
    spell_out_nounwind(side.module, &mut draft);
    replace_trivial_phis(&mut draft);
    replace_extracted_fields(side.module, &mut draft);
    drop_dead_values(side.module, &mut draft.body);
    bypass_forwarding_blocks(&mut draft.body);
    let mut draft = Draft::new(&draft.finish());
    replace_trivial_phis(&mut draft);
    join_blocks(&mut draft.body);
    split_rival_edges(&mut draft);
    finish(draft)
}

fn finish(draft: Draft) -> Function {
    sorted(draft.finish())
}

/// Puts the entries of each phi in order.
pub(super) fn sorted(mut function: Function) -> Function {
    for block in function.body.iter_mut().flat_map(|body| body.blocks.values_mut()) {
        for instruction in &mut block.instructions {
            if let Op::Phi { incoming } = &mut instruction.op {
                incoming.sort_by_key(|entry| entry.1);
            }
        }
    }
    function
}

pub(super) fn scopes_in(module: &Module, list: NodeId) -> impl Iterator<Item = NodeId> {
    module.node(list).operands().iter().filter_map(|it| it.as_node())
}

/// The scopes that some instruction is in, and that another does not alias. No other says anything.
pub(super) fn effective_scopes(module: &Module, body: &Body) -> FxHashSet<NodeId> {
    let [within, outside] = ["alias.scope", "noalias"].map(|kind| {
        let lists: FxHashSet<_> =
            body.instructions().filter_map(|it| Some(it.attachment(kind)?.node)).collect();
        lists.into_iter().flat_map(|it| scopes_in(module, it)).collect::<FxHashSet<_>>()
    });
    &within & &outside
}

/// Removes each edge from a block to itself that a constant condition rules out. No other edge of the block may close a
/// cycle, since whether that cycle must make progress depends on all its latches.
fn leave_loops_that_never_repeat(draft: &mut Draft) {
    let way_out = |(block, it): (BlockId, &Block)| {
        let Op::CondBr { condition, if_true, if_false } = &it.terminator().op else { return None };
        let is_true = condition.as_constant()?.as_u64()? != 0;
        let (target, other) = if is_true { (*if_true, *if_false) } else { (*if_false, *if_true) };
        (other == block).then_some((block, target))
    };
    let loops = Vec::from_iter(draft.body.blocks.iter().filter_map(way_out));
    let Some(flow) = (!loops.is_empty()).then(|| ControlFlow::new(&draft.body)) else { return };
    let rank = ranks(&flow);
    for (block, target) in loops {
        if rank[block] < rank[target] && flow.predecessors(block).iter().all(|&it| rank[it] <= rank[block]) {
            let branch = draft.body.blocks[block].instructions.last_mut().expect("a block has a terminator");
            *branch = Instruction::new(Op::Br { target }, branch.span);
            draft.phis_mut(block).for_each(|entries| entries.retain(|it| it.1 != block));
        }
    }
}

/// The place of each block in reverse postorder.
fn ranks(flow: &ControlFlow) -> SecondaryMap<BlockId, usize> {
    let mut ranks = SecondaryMap::new();
    flow.reverse_postorder().iter().enumerate().for_each(|(rank, &block)| ranks[block] = rank);
    ranks
}

/// In a function that may not unwind, no `call` may.
fn spell_out_nounwind(module: &Module, draft: &mut Draft) {
    let Some(span) = draft.header.attributes.span_of(Keyword::NoUnwind) else { return };
    for instruction in draft.instructions_mut() {
        if let Op::Call(call) = &mut instruction.op
            && module.intrinsic_called(call).is_none()
            && !call.attributes.has(Keyword::NoUnwind)
        {
            call.attributes = call.attributes.with(AttributeKind::Keyword(Keyword::NoUnwind), span);
        }
    }
}

/// Drops debug intrinsics, and the declarations of scopes where no instruction has a scope.
fn drop_annotations(module: &Module, body: &mut Body) {
    let scopes = effective_scopes(module, body);
    let is_idle = |instruction: &Instruction| match module.intrinsic_of(instruction) {
        Some("experimental.noalias.scope.decl") => instruction.operands().iter().all(|it| match it {
            Operand::Metadata(list) => {
                list.as_node().is_some_and(|list| scopes_in(module, list).all(|it| !scopes.contains(&it)))
            }
            _ => true,
        }),
        name => matches!(name, Some("dbg.value" | "dbg.declare" | "dbg.assign" | "dbg.label")),
    };
    body.blocks.values_mut().for_each(|block| block.instructions.retain(|it| !is_idle(it)));
}

/// Replaces each phi that has one value besides itself, or that repeats another.
fn replace_trivial_phis(draft: &mut Draft) {
    let mut replaced: FxHashMap<ValueId, Operand> = FxHashMap::default();
    let resolve = |replaced: &FxHashMap<ValueId, Operand>, operand: &Operand| {
        let chain = std::iter::successors(Some(operand), |it| replaced.get(&it.as_local()?));
        chain.last().unwrap_or(operand).clone()
    };
    loop {
        let known = replaced.len();
        for phi in draft.body.instructions().filter(|it| it.flags.is_empty()) {
            let (Op::Phi { incoming }, Some(own)) = (&phi.op, phi.result) else { continue };
            let mut values =
                incoming.iter().map(|it| resolve(&replaced, &it.0)).filter(|it| it.as_local() != Some(own));
            let Some(only) = values.next().filter(|first| values.all(|it| it == *first)) else { continue };
            replaced.entry(own).or_insert(only);
        }
        for block in draft.body.blocks.values().filter(|it| it.instructions.len() > 2) {
            let mut first = FxHashMap::default();
            for phi in block.instructions.iter().filter(|it| it.flags.is_empty()) {
                let (Op::Phi { incoming }, Some(own)) = (&phi.op, phi.result) else { break };
                if !replaced.contains_key(&own) {
                    let value = |it| Some(resolve(&replaced, it)).filter(|it| it.as_local() != Some(own));
                    let entries = Vec::from_iter(incoming.iter().map(|it| (value(&it.0), it.1)));
                    let twin = *first.entry(entries).or_insert(own);
                    replaced.extend((twin != own).then_some((own, Operand::Local(twin))));
                }
            }
        }
        if replaced.len() == known {
            break;
        }
    }
    for block in draft.body.blocks.values_mut().filter(|_| !replaced.is_empty()) {
        block.instructions.retain(|it| it.result.is_none_or(|it| !replaced.contains_key(&it)));
        for operand in block.instructions.iter_mut().flat_map(|it| it.op.operands_mut()) {
            *operand = resolve(&replaced, operand);
        }
    }
}

/// Replaces each field that is taken from an aggregate by the value that has been put there.
fn replace_extracted_fields(module: &Module, draft: &mut Draft) {
    let is_insertion =
        |it: &&Instruction| matches!(it.op, Op::InsertValue { .. }) && Kind::of(module, it) == Kind::Floating;
    let insertions: FxHashMap<ValueId, &Op> =
        draft.body.instructions().filter(is_insertion).filter_map(|it| Some((it.result?, &it.op))).collect();
    let field = |instruction: &Instruction| {
        let Op::ExtractValue { aggregate, indices: wanted } = &instruction.op else { return None };
        let mut aggregate = aggregate;
        for _ in 0..MAX_FIELDS {
            let Op::InsertValue { aggregate: before, element, indices } =
                insertions.get(&aggregate.as_local()?)?
            else {
                break;
            };
            if indices[0] == wanted[0] {
                return (indices == wanted && Kind::of(module, instruction) == Kind::Floating)
                    .then_some((instruction.result?, element.clone()));
            }
            aggregate = before;
        }
        None
    };
    let replaced: FxHashMap<ValueId, Operand> = draft.body.instructions().filter_map(field).collect();
    for operand in draft.operands_mut().take_while(|_| !replaced.is_empty()) {
        while let Some(value) = operand.as_local().and_then(|it| replaced.get(&it)) {
            operand.clone_from(value);
        }
    }
}

fn drop_dead_values(module: &Module, body: &mut Body) {
    let may_go =
        |it: &Instruction| Kind::of(module, it) != Kind::Pinned && !matches!(it.op, Op::LandingPad { .. });
    let definitions: FxHashMap<ValueId, &Instruction> =
        body.instructions().filter(|it| may_go(it)).filter_map(|it| Some((it.result?, it))).collect();
    let mut waiting: Vec<ValueId> =
        body.instructions().filter(|it| !may_go(it)).flat_map(locals_of).collect();
    let mut is_live = SecondaryMap::<ValueId, bool>::new();
    while let Some(value) = waiting.pop() {
        if !std::mem::replace(&mut is_live[value], true) {
            waiting.extend(definitions.get(&value).into_iter().flat_map(|it| locals_of(it)));
        }
    }
    for block in body.blocks.values_mut() {
        block.instructions.retain(|it| !may_go(it) || it.result.is_some_and(|it| is_live[it]));
    }
}

/// Sends the edges into a block of nothing but phis on to its successor, where that loses nothing.
fn bypass_forwarding_blocks(body: &mut Body) {
    let flow = ControlFlow::new(body);
    let mut predecessors: SecondaryMap<BlockId, Vec<BlockId>> = SecondaryMap::new();
    body.blocks.keys().for_each(|block| predecessors[block] = flow.predecessors(block).to_vec());
    let (rank, mut uses) = (ranks(&flow), SecondaryMap::<ValueId, usize>::new());
    body.instructions().flat_map(locals_of).for_each(|value| uses[value] += 1);
    for &block in &flow.reverse_postorder()[1..] {
        let Some((branch, phis)) = body.blocks[block].instructions.split_last() else { continue };
        let Op::Br { target } = branch.op else { continue };
        let is_plain_phi = |it: &Instruction| matches!(it.op, Op::Phi { .. }) && it.flags.is_empty();
        let is_wide = |&from: &BlockId| matches!(&body.blocks[from].terminator().op, Op::Switch { cases, .. } if cases.len() > MAX_EDGES);
        let is_costly = predecessors[target].len() > MAX_EDGES || predecessors[block].iter().any(is_wide);
        let is_irreducible_latch = rank[target] < rank[block] && !flow.dominates(target, block);
        if is_costly || is_irreducible_latch || target == block || !phis.iter().all(is_plain_phi) {
            continue;
        }
        let handed_on: Vec<Operand> =
            body.blocks[target].instructions.iter().map_while(|it| incoming(it, block).cloned()).collect();
        let is_only_handed_on = |phi: &Instruction| {
            phi.result
                .is_some_and(|it| uses[it] == handed_on.iter().filter(|by| by.as_local() == Some(it)).count())
        };
        let hints = branch.attachment("llvm.loop").cloned();
        // A loop keeps its header, and its hints stay on its own back edges.
        let can_redirect = |&from: &BlockId| {
            let terminator = body.blocks[from].terminator();
            let is_latch = || terminator.successors().iter().any(|&it| rank[it] <= rank[from]);
            let is_same =
                |(phi, value): (&Instruction, &Operand)| incoming(phi, from).is_none_or(|it| it == value);
            body.blocks[target].instructions.iter().zip(&handed_on).all(is_same)
                && !matches!(terminator.op, Op::Invoke { .. })
                && rank[from] < rank[block]
                && match flow.dominates(target, block) {
                    true => terminator.attachment("llvm.loop").is_none() && (hints.is_none() || !is_latch()),
                    false => hints.is_none(),
                }
        };
        if !phis.iter().all(is_only_handed_on) || !predecessors[block].iter().all(can_redirect) {
            continue;
        }
        let (phis, sources) = (phis.to_vec(), std::mem::take(&mut predecessors[block]));
        for (phi, value) in body.blocks[target].instructions.iter_mut().zip(&handed_on) {
            let Op::Phi { incoming: entries } = &mut phi.op else { continue };
            let merged = phis.iter().find(|it| it.result.is_some() && it.result == value.as_local());
            entries.retain(|entry| entry.1 != block);
            for &from in &sources {
                let value = merged.and_then(|it| incoming(it, from)).unwrap_or(value);
                value.as_local().into_iter().for_each(|it| uses[it] += 1);
                entries.push((value.clone(), from));
            }
            entries.sort_by_key(|entry| entry.1);
        }
        for &from in &sources {
            let terminator = body.blocks[from].instructions.last_mut().expect("a block has a terminator");
            terminator.renumber(Some, |it| if it == block { target } else { it });
            terminator
                .metadata
                .extend(hints.clone().filter(|_| terminator.attachment("llvm.loop").is_none()));
        }
        predecessors[target].retain(|&it| it != block);
        predecessors[target].extend(sources);
        abandon(&mut body.blocks[block]);
    }
}

/// Appends a block to its only predecessor, if it is that block's only successor.
fn join_blocks(body: &mut Body) {
    let flow = ControlFlow::new(body);
    for &block in flow.reverse_postorder() {
        while let Op::Br { target } = body.blocks[block].terminator().op
            && flow.predecessors(target).len() == 1
            && !matches!(body.blocks[target].instructions[0].op, Op::Phi { .. } | Op::LandingPad { .. })
        {
            let rest = abandon(&mut body.blocks[target]);
            body.blocks[block].instructions.pop();
            body.blocks[block].instructions.extend(rest);
            for next in body.blocks[block].terminator().successors() {
                for phi in
                    body.blocks[next].instructions.iter_mut().take_while(|it| matches!(it.op, Op::Phi { .. }))
                {
                    phi.renumber(Some, |it| if it == target { block } else { it });
                }
            }
        }
    }
}

/// Of two edges from one block that give the phis of another different values, only one can be direct. This makes
/// neither so, since the two sides may have chosen differently.
fn split_rival_edges(draft: &mut Draft) {
    for block in draft.order.clone() {
        let branch = draft.body.blocks[block].terminator();
        let successors = branch.successors();
        let forwards = |&it: &BlockId| match draft.body.blocks[it].instructions[..] {
            [Instruction { op: Op::Br { target }, .. }] if target != it => Some(target),
            _ => None,
        };
        let is_plain = matches!(branch.op, Op::Switch { .. }) && branch.attachment("llvm.loop").is_none();
        let mut rivals = Vec::from_iter(
            successors.iter().filter(|_| is_plain && successors.len() <= MAX_EDGES).filter_map(forwards),
        );
        rivals.retain(|it| successors.contains(it));
        rivals.sort_unstable();
        rivals.dedup();
        let span = branch.span;
        for target in rivals {
            let instructions = vec![Instruction::new(Op::Br { target }, span)];
            let middle = draft.body.blocks.push(Block { name: "0".to_owned(), instructions, span });
            draft.order.push(middle);
            let branch = draft.body.blocks[block].instructions.last_mut().expect("a block has a terminator");
            branch.renumber(Some, |it| if it == target { middle } else { it });
            for entries in draft.phis_mut(target) {
                let value = entries.iter().find(|it| it.1 == block).map(|it| (it.0.clone(), middle));
                entries.retain(|it| it.1 != block);
                entries.extend(value);
            }
        }
    }
}

/// Takes the instructions of a block that nothing leads to any more.
fn abandon(block: &mut Block) -> Vec<Instruction> {
    std::mem::replace(&mut block.instructions, vec![Instruction::new(Op::Unreachable, block.span)])
}

//! Tail duplication: gives an edge of the source a copy of the block that it leads to.
//!
//! Jump threading and loop rotation do that, so afterwards the two sides meet at the same blocks again. It changes no
//! behaviour. The values of a block that is copied go through new `alloca`s, which are then promoted.

use refines_ir::{
    Access, Block, BlockId, Constant, ConstantKind, Draft, Function, Instruction, Keyword, Op, Operand, Type,
    ValueId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Code, Kind, locals_of};
use super::forwarding;
use super::matching::match_blocks;

/// The most instructions, phis aside, of a block that is copied, and the most edges that get copies of it.
const MAX_SIZE: usize = 24;
const MAX_COPIES: usize = 8;

const PLAIN: Access = Access { align: 1, volatile: false, atomic: None };

/// The source with copies for the edges that the target seems to have led past a block. Nothing if there are none.
pub(super) fn threaded(codes: &[Code<'_>; 2]) -> Option<Function> {
    let ([source, target], partners) = (codes, match_blocks(codes));
    let (mut draft, mut slots, mut busy) = (None, 0, FxHashSet::default());
    for &block in source.flow.reverse_postorder().iter().filter(|&&it| can_be_copied(source, it)) {
        let mut edges = source.flow.predecessors(block).to_vec();
        edges.retain(|from| match (partners.get(from), partners.get(&block)) {
            (Some(from), Some(&to)) => !target.flow.predecessors(to).contains(from),
            (_, to) => to.is_none(),
        });
        edges.dedup();
        let mut neighbours =
            edges.iter().copied().chain(source.body().blocks[block].terminator().successors());
        if (1..=MAX_COPIES).contains(&edges.len())
            && !(source.flow.is_loop_header(block) && partners.contains_key(&block))
            && !neighbours.any(|it| busy.contains(&it))
        {
            busy.insert(block);
            slots +=
                duplicate(source, draft.get_or_insert_with(|| Draft::new(&source.function)), block, &edges)?;
        }
    }
    let code = Code::new(source.module, draft?.finish());
    forwarding::promoted(&code, &code.slots().take(slots).collect())
}

fn can_be_copied(code: &Code<'_>, block: BlockId) -> bool {
    let (own, predecessors) = (&code.body().blocks[block], code.flow.predecessors(block));
    let is_free = |it: &Instruction| {
        !matches!(it.op, Op::LandingPad { .. }) && code.site(it).is_none_or(|it| !it.has(Keyword::Convergent))
    };
    let branches = |it: BlockId| {
        matches!(
            code.body().blocks[it].terminator().op,
            Op::Br { .. } | Op::CondBr { .. } | Op::Switch { .. }
        )
    };
    predecessors.len() > 1
        && !predecessors.contains(&block)
        && predecessors.iter().copied().chain([block]).all(branches)
        && own.terminator().successors().len() > 1
        && own.instructions.iter().filter(|it| code.kind_of(it) != Kind::Entry).count() <= MAX_SIZE
        && own.instructions.iter().all(is_free)
}

/// Gives how many `alloca`s it has put at the start of the function.
fn duplicate(code: &Code<'_>, draft: &mut Draft, block: BlockId, edges: &[BlockId]) -> Option<usize> {
    let slots = demote(code, draft, block)?;
    let original = draft.body.blocks[block].clone();
    let mut successors = original.terminator().successors();
    successors.sort_unstable();
    successors.dedup();
    for &from in edges {
        let copy = draft.body.blocks.push(Block {
            name: "0".to_owned(),
            instructions: Vec::new(),
            span: original.span,
        });
        draft.order.push(copy);
        let mut values: FxHashMap<ValueId, Operand> = FxHashMap::default();
        let own = |values: &FxHashMap<ValueId, Operand>, it: &Operand| {
            it.as_local().and_then(|it| values.get(&it)).unwrap_or(it).clone()
        };
        for mut instruction in original.instructions.clone() {
            let result = instruction.result;
            if let Op::Phi { incoming } = &instruction.op {
                values.insert(result?, incoming.iter().find(|it| it.1 == from)?.0.clone());
                continue;
            }
            instruction.op.operands_mut().into_iter().for_each(|it| *it = own(&values, it));
            instruction.result =
                result.map(|_| draft.add_value("0".to_owned(), instruction.ty.clone(), instruction.span));
            values.extend(result.zip(instruction.result.map(Operand::Local)));
            draft.body.blocks[copy].instructions.push(instruction);
        }
        for &successor in &successors {
            for entries in draft.phis_mut(successor) {
                let new = Vec::from_iter(
                    entries.iter().filter(|it| it.1 == block).map(|it| (own(&values, &it.0), copy)),
                );
                entries.extend(new);
            }
        }
        draft.phis_mut(block).for_each(|entries| entries.retain(|it| it.1 != from));
        let branch = draft.body.blocks[from].instructions.last_mut()?;
        branch.renumber(Some, |it| if it == block { copy } else { it });
        let hints = branch.attachment("llvm.loop").cloned().filter(|_| keeps_loop(code, from, block));
        // Any other hint might come to lie on the latch of another loop.
        for at in [from, copy] {
            draft.body.blocks[at].instructions.last_mut()?.metadata.retain(|it| &*it.kind != "llvm.loop");
        }
        draft.body.blocks[copy].instructions.last_mut()?.metadata.extend(hints);
    }
    Some(slots)
}

/// Whether an edge is the only one back to a header that tests for the end of its loop, so that the copy of the header
/// is a latch of that loop and of no other.
fn keeps_loop(code: &Code<'_>, latch: BlockId, header: BlockId) -> bool {
    let (flow, successors) = (&code.flow, code.body().blocks[header].terminator().successors());
    flow.predecessors(header).iter().all(|&it| (it == latch) == flow.dominates(header, it))
        && successors.iter().all(|&it| !flow.dominates(it, header))
        && successors.iter().any(|&it| flow.predecessors(it) == [header] && flow.dominates(it, latch))
}

/// Passes each value of a block that is used elsewhere through an `alloca`, and gives how many there are.
fn demote(code: &Code<'_>, draft: &mut Draft, block: BlockId) -> Option<usize> {
    let span = draft.body.blocks[block].span;
    let own: FxHashSet<ValueId> =
        code.body().blocks[block].instructions.iter().filter_map(|it| it.result).collect();
    let mut slots: Vec<(ValueId, Instruction, Operand)> = Vec::new();
    for at in draft.order.clone() {
        let mut instructions = std::mem::take(&mut draft.body.blocks[at].instructions);
        let mut loads: Vec<(BlockId, usize, Instruction)> = Vec::new();
        for (index, user) in
            instructions.iter_mut().enumerate().filter(|it| locals_of(it.1).any(|it| own.contains(&it)))
        {
            let places: Vec<_> = match &user.op {
                Op::Phi { incoming } => incoming.iter().map(|it| (it.1, usize::MAX)).collect(),
                op => vec![(at, index); op.operands().len()],
            };
            for (operand, place) in
                user.op.operands_mut().into_iter().zip(places).filter(|it| it.1.0 != block)
            {
                let Some(value) = operand.as_local().filter(|it| own.contains(it)) else { continue };
                let ty = draft.body.values[value].ty.clone();
                (ty.is_int() || ty.is_float() || ty.is_pointer()).then_some(())?;
                if !slots.iter().any(|it| it.0 == value) {
                    let count =
                        Operand::Constant(Constant::new(Type::int(32), ConstantKind::Int(1u8.into())));
                    let op = Op::Alloca {
                        allocated: ty.clone(),
                        count,
                        align: 1,
                        inalloca: false,
                        swifterror: false,
                    };
                    let (slot, pointer) = draft.define("0".to_owned(), Type::pointer(0), op, span);
                    slots.push((value, slot, pointer));
                }
                let pointer = slots.iter().find(|it| it.0 == value)?.2.clone();
                let (load, loaded) =
                    draft.define("0".to_owned(), ty, Op::Load { pointer, access: PLAIN }, span);
                loads.push((place.0, place.1, load));
                *operand = loaded;
            }
        }
        draft.body.blocks[at].instructions = instructions;
        for (at, index, load) in loads.into_iter().rev() {
            let instructions = &mut draft.body.blocks[at].instructions;
            instructions.insert(index.min(instructions.len() - 1), load);
        }
    }
    let count = slots.len();
    for (value, slot, pointer) in slots {
        let instructions = &mut draft.body.blocks[block].instructions;
        let store = Op::Store { value: Operand::Local(value), pointer, access: PLAIN };
        instructions.insert(instructions.len() - 1, Instruction::new(store, span));
        draft.body.blocks[draft.order[0]].instructions.insert(0, slot);
    }
    Some(count)
}

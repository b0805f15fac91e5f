//! Gives the two sides the same phis again, where InstCombine has folded one.

use refines_ir::{BinaryOp, BlockId, Draft, Flags, Function, Instruction, Op, Operand, ValueId};
use rustc_hash::FxHashMap;

use super::code::{Code, Kind, locals_of};
use super::matching::{is_numbered, match_blocks};

/// The target with an operation on a phi done on each edge instead, if the source has a phi for its result.
///
/// A load may so come before a branch, and the old phi may be computed back from the new. That only adds UB and poison.
pub(super) fn unfolded(codes: &[Code<'_>; 2]) -> Option<Function> {
    let ([source, target], mut draft) = (codes, None);
    let mut uses: FxHashMap<ValueId, usize> = FxHashMap::default();
    target.body().instructions().flat_map(locals_of).for_each(|it| *uses.entry(it).or_default() += 1);
    let partners = match_blocks(codes);
    for &block in source.flow.reverse_postorder() {
        let Some(&partner) = partners.get(&block).filter(|_| phis(source, block).next().is_some()) else {
            continue;
        };
        let stands_for_phi = |user: &Instruction| {
            let name = name_of(target, user);
            phis(source, block)
                .any(|it| it.ty == user.ty && !is_numbered(name) && name_of(source, it) == name)
        };
        let instructions = &target.body().blocks[partner].instructions;
        // A load may be moved past other loads, and past nothing else.
        let is_early = |it: &&Instruction| target.kind_of(it) != Kind::Pinned || is_plain_load(target, it);
        let mut done = Vec::new();
        for user in instructions.iter().take_while(is_early).filter(|it| stands_for_phi(it)) {
            let Some(phi) = only_phi(target, partner, user).filter(|it| !done.contains(&it.result)) else {
                continue;
            };
            let inverse = inverse_of(user);
            if uses[&phi.result?] == 1 || inverse.is_some() {
                let draft = draft.get_or_insert_with(|| Draft::new(&target.function));
                unfold(draft, partner, phi, user, inverse)?;
                done.push(phi.result);
            }
        }
    }
    draft.map(Draft::finish)
}

fn phis<'c>(code: &'c Code<'_>, block: BlockId) -> impl Iterator<Item = &'c Instruction> {
    code.body().blocks[block].instructions.iter().take_while(|it| matches!(it.op, Op::Phi { .. }))
}

fn name_of<'c>(code: &'c Code<'_>, instruction: &Instruction) -> &'c str {
    instruction.result.map_or("0", |it| &code.body().values[it].name)
}

fn is_plain_load(code: &Code<'_>, instruction: &Instruction) -> bool {
    matches!(instruction.op, Op::Load { .. }) && code.is_plain_access(instruction)
}

/// The phi of `block` that an instruction uses, if it uses no other value and can be put at the end of each predecessor.
fn only_phi<'c>(code: &'c Code<'_>, block: BlockId, user: &Instruction) -> Option<&'c Instruction> {
    let [value] = Vec::from_iter(locals_of(user))[..] else { return None };
    let branches = |&it: &BlockId| {
        matches!(
            code.body().blocks[it].terminator().op,
            Op::Br { .. } | Op::CondBr { .. } | Op::Switch { .. }
        )
    };
    let is_movable = code.kind_of(user) == Kind::Floating || is_plain_load(code, user);
    (is_movable && code.flow.predecessors(block).iter().all(branches)).then_some(())?;
    phis(code, block).find(|it| it.result == Some(value) && it.flags.is_empty())
}

/// The operation that gives back the operand of an addition of a number, without its flags.
fn inverse_of(user: &Instruction) -> Option<Instruction> {
    let Op::Binary { op: BinaryOp::Add, rhs, .. } = &user.op else { return None };
    rhs.as_constant()?.as_int()?;
    let op = Op::Binary { op: BinaryOp::Sub, lhs: Operand::Local(user.result?), rhs: rhs.clone() };
    Some(Instruction { op, flags: Flags::default(), ..user.clone() })
}

fn unfold(
    draft: &mut Draft,
    block: BlockId,
    phi: &Instruction,
    user: &Instruction,
    inverse: Option<Instruction>,
) -> Option<()> {
    let Op::Phi { incoming } = &phi.op else { return None };
    let mut copies: FxHashMap<BlockId, Operand> = FxHashMap::default();
    for (value, from) in incoming {
        if copies.contains_key(from) {
            continue;
        }
        let mut copy = Instruction {
            result: Some(draft.add_value("0".to_owned(), user.ty.clone(), user.span)),
            ..user.clone()
        };
        copy.op
            .operands_mut()
            .into_iter()
            .filter(|it| it.as_local().is_some())
            .for_each(|it| *it = value.clone());
        copies.insert(*from, Operand::Local(copy.result?));
        let instructions = &mut draft.body.blocks[*from].instructions;
        instructions.insert(instructions.len() - 1, copy);
    }
    let incoming = incoming.iter().map(|it| (copies[&it.1].clone(), it.1)).collect();
    let new = Instruction {
        result: user.result,
        ty: user.ty.clone(),
        ..Instruction::new(Op::Phi { incoming }, user.span)
    };
    let instructions = &mut draft.body.blocks[block].instructions;
    instructions.retain(|it| it.result != user.result && it.result != phi.result);
    instructions.insert(0, new);
    let first = instructions.iter().position(|it| !matches!(it.op, Op::Phi { .. }))?;
    instructions.splice(first..first, inverse.map(|it| Instruction { result: phi.result, ..it }));
    Some(())
}

/// The source with a `select` for each phi of numbers that the target lacks, and that only tells which way the branch
/// above it has gone. It changes no behaviour.
pub(super) fn as_selects(codes: &[Code<'_>; 2]) -> Option<Function> {
    let ([source, target], mut draft) = (codes, None);
    let partners = match_blocks(codes);
    for &block in source.flow.reverse_postorder() {
        let Some(&partner) = partners.get(&block) else { continue };
        let surplus = phis(source, block).count().saturating_sub(phis(target, partner).count());
        let is_lost = |ours: &&Instruction| {
            let name = name_of(source, ours);
            is_numbered(name) || phis(target, partner).all(|it| name_of(target, it) != name)
        };
        let lost =
            phis(source, block).filter(is_lost).filter_map(|it| Some((it, selection(source, block, it)?)));
        for (phi, op) in lost.take(surplus) {
            let draft = draft.get_or_insert_with(|| Draft::new(&source.function));
            let instructions = &mut draft.body.blocks[block].instructions;
            instructions.retain(|it| it.result != phi.result);
            let first = instructions.iter().position(|it| source.kind_of(it) != Kind::Entry)?;
            instructions.insert(
                first,
                Instruction { result: phi.result, ty: phi.ty.clone(), ..Instruction::new(op, phi.span) },
            );
        }
    }
    draft.map(Draft::finish)
}

/// The `select` that a phi is, on the condition of the branch that immediately dominates its block.
fn selection(code: &Code<'_>, block: BlockId, phi: &Instruction) -> Option<Op> {
    let (head, Op::Phi { incoming }) = (code.flow.immediate_dominator(block)?, &phi.op) else { return None };
    let &Op::CondBr { ref condition, if_true, if_false } = &code.body().blocks[head].terminator().op else {
        return None;
    };
    let is_past = |first: BlockId, from: BlockId| match first == block {
        true => from == head,
        false => code.flow.predecessors(first) == [head] && code.flow.dominates(first, from),
    };
    let mut values: [Option<&Operand>; 2] = [None; 2];
    for (value, from) in incoming {
        value.as_constant()?.as_int()?;
        let way = [if_true, if_false].iter().position(|&it| is_past(it, *from))?;
        (*values[way].get_or_insert(value) == value).then_some(())?;
    }
    Some(Op::Select {
        condition: condition.clone(),
        if_true: values[0]?.clone(),
        if_false: values[1]?.clone(),
    })
}

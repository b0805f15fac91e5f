//! Changes to which instructions run, in what order, and how often.

use refines_ir::{Op, TokenKind};

use super::values::any_condition;
use crate::draft::{Draft, Site, at_end, is_movable, may_follow};

pub(crate) fn removal(draft: &mut Draft<'_>) -> Option<()> {
    let site = draft.site(is_movable)?;
    let ty = &site.instruction.ty;
    let own: Vec<_> = draft.uses(site.instruction).into_iter().filter(|it| it.ty == *ty).collect();
    let substitute =
        draft.rng.choice(own).map_or_else(|| draft.value(site, ty), |it| it.token.text.to_owned());
    draft.remove(site.instruction, &substitute)
}

pub(crate) fn move_in_block(draft: &mut Draft<'_>) -> Option<()> {
    let site = draft.site(has_place)?;
    let index = site.index.checked_add_signed(draft.pick(&[-1, -1, -2, -3, -5, 2, 2, 3, 4, 6]))?;
    let instruction = draft.body.blocks[site.block].instructions.get(index).filter(|it| may_follow(it))?;
    move_to(draft, site, Site { index, instruction, ..site })
}

/// Hoists an instruction to the block that dominates its own, or sinks it to a successor.
pub(crate) fn move_to_other_block(draft: &mut Draft<'_>) -> Option<()> {
    let site = draft.site(is_movable)?;
    let place = if draft.rng.bool() {
        let block = draft.flow.immediate_dominator(site.block)?;
        draft.sites().filter(|it| it.block == block).last()?
    } else {
        let block = draft.rng.choice(draft.body.blocks[site.block].terminator().successors())?;
        draft.sites().find(|it| it.block == block && may_follow(it.instruction))?
    };
    move_to(draft, site, place)
}

fn move_to(draft: &mut Draft<'_>, site: Site<'_>, place: Site<'_>) -> Option<()> {
    draft.insert(place, draft.module.slice(site.instruction.span));
    draft.replace(site.instruction.span, "")
}

/// Whether it may matter where in its block an instruction stands.
fn has_place(instruction: &refines_ir::Instruction) -> bool {
    let name = instruction.op.name();
    ["load", "store", "call", "fence", "atomicrmw", "cmpxchg", "udiv", "sdiv", "urem", "srem"].contains(&name)
}

/// Computes an operand again where it is used, or repeats an instruction that has no result.
pub(crate) fn copy(draft: &mut Draft<'_>) -> Option<()> {
    let site = draft.site(is_movable)?;
    let tokens = draft.operation(site.instruction);
    let operation = draft.module.slice(tokens.first()?.span.to(site.instruction.span));
    let Some(value) = site.instruction.result else { return draft.insert(site, operation) };
    let mentions = draft.mentions(value);
    let mention = draft.rng.choice(mentions)?;
    let user = draft.sites().find(|it| it.instruction.span.range().contains(&(mention.start as usize)))?;
    let name = draft.define(user, operation);
    draft.replace(mention, name)
}

pub(crate) fn swapped_successors(draft: &mut Draft<'_>) -> Option<()> {
    let site = draft.site(|it| matches!(it.op, Op::CondBr { .. } | Op::Switch { .. }))?;
    let tokens = draft.operation(site.instruction);
    let labels: Vec<_> =
        tokens.windows(2).filter(|pair| pair[0].word() == "label").map(|pair| pair[1]).collect();
    let (first, second) = (draft.pick(&labels), draft.pick(&labels));
    draft.replace(first.span, second.text);
    draft.replace(second.span, first.text)
}

/// Runs an instruction only under a new condition.
pub(crate) fn guard(draft: &mut Draft<'_>) -> Option<()> {
    let site = draft.site(is_movable)?;
    let condition = any_condition(draft, site)?;
    let (own, inner, rest) = (draft.label_of(site.block), draft.fresh(), draft.fresh());
    draft.insert(site, &format!("br {condition}, label {inner}, label {rest}\n{}:", &inner[1..]));
    let mut after = format!("\n  br label {rest}\n{}:", &rest[1..]);
    if let Some(value) = site.instruction.result {
        let (ty, name) = (&site.instruction.ty, draft.fresh());
        let other = draft.value(site, ty);
        after += &format!("\n  {} = phi {ty} [ {name}, {inner} ], [ {other}, {own} ]", draft.name_of(value));
        draft.replace(draft.body.values[value].span, name);
    }
    draft.replace(at_end(site.instruction.span), after);
    end_block_in(draft, site, &rest)
}

/// Puts a few instructions into a new loop.
pub(crate) fn repetition(draft: &mut Draft<'_>) -> Option<()> {
    let site = draft.site(is_movable)?;
    let following = draft.body.blocks[site.block].instructions[site.index..].iter();
    let last = following.take(draft.rng.usize(1..4)).take_while(|it| is_movable(it)).last()?;
    let bound = draft.local(site, |ty| ty.int_width().is_some_and(|width| width > 2));
    let (bound, ty) = bound.map_or(("3", "i32".to_owned()), |(name, ty)| (name, ty.to_string()));
    let own = draft.label_of(site.block);
    let [head, rest, count, next, test] = std::array::from_fn(|_| draft.fresh());
    let phi = format!("{count} = phi {ty} [ 0, {own} ], [ {next}, {head} ]");
    draft.insert(site, &format!("br label {head}\n{}:\n  {phi}", &head[1..]));
    let uses: Vec<_> =
        draft.uses(site.instruction).into_iter().filter(|it| it.ty.to_string() == ty).collect();
    if let Some(operand) = draft.rng.choice(uses).filter(|_| draft.rng.bool()) {
        draft.replace(operand.token.span, count.clone());
    }
    let latch = format!(
        "\n  {next} = add {ty} {count}, 1\n  {test} = icmp {} {ty} {next}, {bound}\n  \
         br i1 {test}, label {head}, label {rest}\n{}:",
        draft.word("ult slt ne"),
        &rest[1..]
    );
    draft.replace(at_end(last.span), latch);
    end_block_in(draft, site, &rest)
}

/// Tells the phis that a block has been split, and that its terminator now lies in `rest`.
fn end_block_in(draft: &mut Draft<'_>, site: Site<'_>, rest: &str) -> Option<()> {
    let own = draft.label_of(site.block);
    for phi in draft.sites().filter(|it| matches!(it.instruction.op, Op::Phi { .. })) {
        for token in
            draft.operation(phi.instruction).iter().filter(|it| it.kind == TokenKind::Local && it.text == own)
        {
            draft.replace(token.span, rest);
        }
    }
    Some(())
}

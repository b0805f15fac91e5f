//! Plans for the loops that a pass turned into something else: one call, a wide loop and its remainder, or some passes and a loop.

use refines_ir::{BinaryOp, BlockId, ControlFlow, Instruction, Op};
use refines_relation::{Cut, Definition, LoopOutline, LoopPlan, Side, has_hoisted_writes, loops_of};
use refines_term::Bits;
use rustc_hash::FxHashSet;

use super::{Layout, MAX_FACTOR, body, plan};

/// The widest loop that unrolling is made to enter.
const MAX_LANES: u64 = 128;

/// The plan for loops whose stores became a `memset` or a `memcpy`, if there may be any.
pub(super) fn idioms(source: Definition<'_>, target: Definition<'_>, layout: &Layout) -> Option<LoopPlan> {
    let is_fill = |side: Definition<'_>, instruction: &Instruction| {
        let callee =
            instruction.op.as_call().and_then(|call| side.module.global(call.direct_callee()?).as_function());
        matches!(callee.and_then(|callee| callee.intrinsic_name()), Some("memset" | "memcpy" | "memmove"))
    };
    if !body(target).instructions().any(|instruction| is_fill(target, instruction)) {
        return None;
    }
    let [ours, theirs] = [source, target].map(|side| loops_of(side, |_| None));
    let stores = |side, definition: Definition<'_>, group: Option<u32>| {
        let is_member = |outline: &&LoopOutline| {
            layout.iter().any(|cut| (cut.0, cut.1, cut.3) == (side, outline.header, group))
        };
        let loops = if side == Side::Source { &ours } else { &theirs };
        let blocks = loops.iter().filter(is_member).flat_map(|outline| outline.blocks.iter().copied());
        let instructions = blocks.flat_map(|block| &body(definition).blocks[block].instructions);
        instructions
            .filter(|instruction| {
                matches!(instruction.op, Op::Store { .. }) || is_fill(definition, instruction)
            })
            .count()
    };
    let groups = layout.iter().map(|cut| cut.3);
    let emptied: Vec<Option<u32>> = groups
        .filter(|&group| stores(Side::Target, target, group) == 0 && stores(Side::Source, source, group) > 0)
        .collect();
    let apart = |_, cut: &mut Cut| {
        if emptied.contains(&cut.group) {
            (cut.group, cut.fills_range) = (None, true);
        }
    };
    (!emptied.is_empty()).then(|| plan(layout, apart))
}

/// The plan for loops that were unrolled or vectorised and may leave a remainder, if there are any.
pub(super) fn chain(source: Definition<'_>, target: Definition<'_>, layout: &Layout) -> Option<LoopPlan> {
    let [ours, theirs] = [source, target].map(|side| loops_of(side, |_| None));
    let steps_in_source = |group: Option<u32>| {
        let cut = layout.iter().find(|cut| (cut.0, cut.3) == (Side::Source, group))?;
        Some(counter_steps(source, ours.iter().find(|outline| outline.header == cut.1)?))
    };
    let names: FxHashSet<&str> = body(source).blocks.values().map(|block| block.name.as_str()).collect();
    let mut cuts: Vec<(&LoopOutline, Cut)> = Vec::new();
    for outline in &theirs {
        let &(.., head, group) =
            layout.iter().find(|cut| (cut.0, cut.1) == (Side::Target, outline.header))?;
        let (steps, known) = (counter_steps(target, outline), steps_in_source(group).unwrap_or_default());
        let is_new = steps.iter().any(|step| *step != 1 && !known.contains(step));
        let factor = steps.into_iter().min().filter(|factor| is_new && (2..=MAX_FACTOR).contains(factor));
        let mut cut = Cut::new(head, group);
        cut.stands_for = factor.map_or(1, |factor| factor as u32);
        cuts.push((outline, cut));
    }
    // A new loop belongs with its neighbour: a vector loop with the next, a remainder with the last.
    let is_new = |outline: &LoopOutline| !names.contains(body(target).blocks[outline.header].name.as_str());
    for index in (1..cuts.len()).rev() {
        let [(main, first), (rest, second)] = &mut cuts[index - 1..=index] else { continue };
        match (is_new(main), is_new(rest)) {
            _ if first.stands_for == 1 || main.parent != rest.parent => {}
            (true, _) => first.group = second.group,
            (false, true) => second.group = first.group,
            (false, false) => {}
        }
    }
    let chained: Vec<u32> =
        cuts.iter().filter_map(|(_, cut)| cut.group.filter(|_| cut.stands_for > 1)).collect();
    let mut plan = plan(layout, |side, cut| {
        cut.is_chained = side == Side::Source && cut.group.is_some_and(|group| chained.contains(&group));
    });
    cuts.into_iter().for_each(|(outline, cut)| plan.insert(Side::Target, outline.header, cut));
    (!chained.is_empty()).then_some(plan)
}

/// The plan for loops whose passes the target counts beforehand, by counting bits. The first pass shows that it may.
pub(super) fn counted(source: Definition<'_>, target: Definition<'_>, layout: &Layout) -> Option<LoopPlan> {
    counts_bits(source, target).then(|| plan(layout, |_, cut| cut.peel = 1))
}

fn counts_bits(source: Definition<'_>, target: Definition<'_>) -> bool {
    let [ours, theirs] = [source, target].map(|side| {
        let counts =
            |it: &&Instruction| matches!(side.module.intrinsic_of(it), Some("ctlz" | "cttz" | "ctpop"));
        body(side).instructions().filter(counts).count()
    });
    theirs > ours
}

/// Whether a proof by segments is likelier than one with a cut in each loop, where the target has no new vector loop.
pub(in crate::functions) fn suits_segments(source: Definition<'_>, target: Definition<'_>) -> bool {
    is_unrolled(source, target) || counts_bits(source, target) || has_hoisted_writes(source, target)
}

/// The plan for a function whose only loop has had its first passes peeled off, if it seems to have.
pub(super) fn peeled(source: Definition<'_>, target: Definition<'_>, layout: &Layout) -> Option<LoopPlan> {
    let [ours, theirs] = [source, target].map(|side| {
        let loops = loops_of(side, |_| None);
        let (outline, flow) = (loops.first().filter(|_| loops.len() == 1)?, ControlFlow::new(body(side)));
        let work = |is_counted: &dyn Fn(BlockId) -> bool| {
            let blocks = flow.reverse_postorder().iter().filter(|&&block| is_counted(block));
            let instructions = blocks.flat_map(|&block| &body(side).blocks[block].instructions);
            instructions.filter(|it| !matches!(it.op, Op::Phi { .. } | Op::Br { .. })).count()
        };
        Some((
            work(&|block| outline.blocks.contains(&block)),
            work(&|block| !flow.dominates(outline.header, block)),
        ))
    });
    let ((pass, before), (their_pass, their_before)) = ours.zip(theirs)?;
    let copies = (their_before.saturating_sub(before) + pass / 4) / pass.max(1);
    ((2..=MAX_FACTOR as usize).contains(&copies) && their_pass <= pass)
        .then(|| plan(layout, |side, cut| cut.peel = if side == Side::Source { copies as u32 } else { 0 }))
}

/// Whether a loop of the target seems to stand for several passes of the source.
fn is_unrolled(source: Definition<'_>, target: Definition<'_>) -> bool {
    let [ours, theirs] = [source, target].map(|side| {
        let is_done = |it: &&LoopOutline| !it.properties(side, "llvm.loop.unroll.disable").is_empty();
        let loops = loops_of(side, |_| None);
        (loops.len(), loops.iter().filter(is_done).count())
    });
    // The unroller marks the remainder loop that it adds.
    widest_step(target) > widest_step(source).max(1) || theirs.0 > ours.0 && theirs.1 > ours.1
}

/// The most passes of the source that one of a loop of the target is likely to stand for.
pub(in crate::functions) fn widest_step(target: Definition<'_>) -> u32 {
    let loops = loops_of(target, |_| None);
    let steps = loops.iter().filter_map(|outline| counter_steps(target, outline).into_iter().min());
    steps.filter(|&step| step <= MAX_LANES).max().unwrap_or(0) as u32
}

/// How far a pass moves each of the loop's integers that move by a constant.
fn counter_steps(definition: Definition<'_>, outline: &LoopOutline) -> Vec<u64> {
    let body = body(definition);
    let step = |phi: &Instruction| {
        let Op::Phi { incoming } = &phi.op else { return None };
        let (next, _) = incoming.iter().find(|(_, from)| outline.blocks.contains(from))?;
        let Op::Binary { op: BinaryOp::Add | BinaryOp::Sub, lhs, rhs } =
            &body.instruction_of(next.as_local()?)?.op
        else {
            return None;
        };
        let step = Bits::from_biguint(phi.ty.int_width()?, rhs.as_constant()?.as_int()?).to_i64()?;
        (lhs.as_local() == phi.result).then_some(step.unsigned_abs())
    };
    body.blocks[outline.header].instructions.iter().filter_map(step).collect()
}

//! Proposes plans for cutting the loops of a pair, the likeliest first.
//!
//! A plan is only a guess: one that does not fit fails to prove anything.

mod reshaped;

use std::sync::Arc;

use refines_ir::{BinaryOp, BlockId, Body, Instruction, Op};
use refines_relation::{Cut, LoopOutline, LoopPlan, Side, loops_of};
use rustc_hash::{FxHashMap, FxHashSet};

use refines_relation::Definition;
use refines_solve::meter::Meter;

pub(super) use reshaped::{suits_segments, widest_step};

/// How far a loop that is left uncut is unrolled. The proof stands only if that covers it.
const BOUND: u32 = 8;
const CERTAIN_PASSES: u32 = 70;

/// The most passes of the source that one of the target may stand for.
const MAX_FACTOR: u64 = 16;

/// How the heads of two paired loops are chosen.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Heads {
    /// At a block that has the same name on both sides.
    ByName,
    Headers,
    /// After the test at the top of that side's loop, as if it had been rotated.
    Rotated(Side),
}

/// The cuts of a plan: by side and header, the head and the group.
type Layout = Vec<(Side, BlockId, BlockId, Option<u32>)>;

/// The plans worth trying.
pub(super) fn plans<'m>(
    source: Definition<'m>,
    target: Definition<'m>,
    meter: Arc<Meter>,
) -> impl Iterator<Item = LoopPlan> {
    let layout = lay_out(source, target, Heads::ByName, &meter);
    let special = [reshaped::idioms, reshaped::chain, reshaped::counted, reshaped::peeled]
        .into_iter()
        .find_map(|plan| plan(source, target, &layout));
    let likeliest = special.into_iter().chain([plan(&layout, |_, _| {})]);
    likeliest.chain(std::iter::once_with(move || other_plans(source, target, layout, &meter)).flatten())
}

fn other_plans(
    source: Definition<'_>,
    target: Definition<'_>,
    first: Layout,
    meter: &Meter,
) -> Vec<LoopPlan> {
    let mut layouts = vec![first];
    for heads in [Heads::Headers, Heads::Rotated(Side::Source), Heads::Rotated(Side::Target)] {
        let layout = lay_out(source, target, heads, meter);
        if !layouts.contains(&layout) {
            layouts.push(layout);
        }
    }
    let first = &layouts[0];
    let is_paired = first.iter().any(|&(.., group)| group.is_some());
    let mut plans = Vec::new();
    if is_paired {
        // A first pass on both sides shows the UB and the calls that were hoisted out of the loop.
        plans.push(plan(first, |_, cut| cut.peel = u32::from(cut.group.is_some())));
    }
    plans.extend(layouts[1..].iter().map(|layout| plan(layout, |_, _| {})));
    if first.iter().any(|&(.., group)| group.is_none()) {
        plans.push(plan(first, |_, cut| cut.peel = 1));
        if is_paired {
            plans.push(plan(
                &first.iter().copied().filter(|&(.., group)| group.is_some()).collect(),
                |_, _| {},
            ));
        }
    }
    if is_paired {
        let of_source = |change: fn(&mut Cut, u32), amount| {
            plan(first, |side, cut| {
                if side == Side::Source {
                    change(cut, amount)
                }
            })
        };
        plans.extend(
            strides(source, target, first)
                .into_iter()
                .map(|stride| of_source(|cut, stride| cut.stride = stride, stride)),
        );
        if size(target) > size(source) {
            plans.extend([1, 2].map(|peel| of_source(|cut, peel| cut.peel = peel, peel)));
        }
        plans.push(plan(first, |_, cut| cut.group = None));
    }
    plans
}

fn plan(layout: &Layout, adjust: impl Fn(Side, &mut Cut)) -> LoopPlan {
    let mut plan = LoopPlan::unrolling(BOUND, CERTAIN_PASSES);
    for &(side, header, head, group) in layout {
        let mut cut = Cut::new(head, group);
        adjust(side, &mut cut);
        plan.insert(side, header, cut);
    }
    plan
}

fn body<'m>(definition: Definition<'m>) -> &'m Body {
    definition.function.body.as_ref().expect("the function has a body")
}

fn size(definition: Definition<'_>) -> usize {
    body(definition).instructions().count()
}

/// Pairs each of the target's loops, from the outside in, with the source's loop that is most like it.
fn lay_out(source: Definition<'_>, target: Definition<'_>, heads: Heads, meter: &Meter) -> Layout {
    let mut layout = Layout::new();
    let find = |layout: &Layout, side, header| {
        meter.check();
        layout.iter().find(|cut| (cut.0, cut.1) == (side, header)).copied()
    };
    let outlines = |layout: &Layout, side, definition| {
        loops_of(definition, |header| find(layout, side, header).map(|cut| cut.2))
    };
    let (mut ours, mut theirs) =
        (outlines(&layout, Side::Source, source), outlines(&layout, Side::Target, target));
    let mut known_features = FxHashMap::default();
    while let Some(position) =
        theirs.iter().position(|outline| find(&layout, Side::Target, outline.header).is_none())
    {
        let outline = &theirs[position];
        let group_of = |layout: &Layout, side, all: &[LoopOutline], index: Option<usize>| {
            find(layout, side, all[index?].header)?.3
        };
        let around = group_of(&layout, Side::Target, &theirs, outline.parent);
        let own = features(target, outline);
        for other in &ours {
            known_features
                .entry((other.header, other.blocks.len()))
                .or_insert_with(|| features(source, other));
        }
        let rank = |(index, other): &(usize, &LoopOutline)| {
            let is_free = find(&layout, Side::Source, other.header).is_none();
            (
                group_of(&layout, Side::Source, &ours, other.parent) == around,
                similarity(&own, &known_features[&(other.header, other.blocks.len())])
                    + 5 * u32::from(is_free),
                std::cmp::Reverse(*index),
            )
        };
        let is_around = |other: &LoopOutline| {
            around.is_some() && find(&layout, Side::Source, other.header).and_then(|cut| cut.3) == around
        };
        let Some((_, partner)) =
            ours.iter().enumerate().filter(|(_, other)| !is_around(other)).max_by_key(rank)
        else {
            layout.push((Side::Target, outline.header, outline.header, None));
            continue;
        };
        let (our_head, their_head) = choose_heads((source, partner), (target, outline), heads);
        let known = find(&layout, Side::Source, partner.header);
        let group = known.map_or(Some(layout.len() as u32), |cut| cut.3);
        layout.extend(known.is_none().then_some((Side::Source, partner.header, our_head, group)));
        layout.push((Side::Target, outline.header, their_head, group));
        if our_head != partner.header || their_head != outline.header {
            (ours, theirs) =
                (outlines(&layout, Side::Source, source), outlines(&layout, Side::Target, target));
        }
    }
    for outline in ours {
        if find(&layout, Side::Source, outline.header).is_none() {
            layout.push((Side::Source, outline.header, outline.header, None));
        }
    }
    layout
}

fn choose_heads(
    ours: (Definition<'_>, &LoopOutline),
    theirs: (Definition<'_>, &LoopOutline),
    heads: Heads,
) -> (BlockId, BlockId) {
    let headers = (ours.1.header, theirs.1.header);
    let namesake = |(definition, outline): (Definition<'_>, &LoopOutline),
                    (other, wanted): (Definition<'_>, &LoopOutline)| {
        let name =
            Some(&body(other).blocks[wanted.header].name).filter(|name| name.parse::<u64>().is_err())?;
        outline.blocks.iter().copied().find(|&block| body(definition).blocks[block].name == *name)
    };
    let after_test = |(definition, outline): (Definition<'_>, &LoopOutline)| {
        let successors = body(definition).blocks[outline.header].terminator().successors();
        let inside: Vec<BlockId> =
            successors.into_iter().filter(|block| outline.blocks.contains(block)).collect();
        if let [only] = inside[..] { only } else { outline.header }
    };
    match heads {
        Heads::ByName => match (namesake(ours, theirs), namesake(theirs, ours)) {
            (Some(head), _) => (head, headers.1),
            (None, Some(head)) => (headers.0, head),
            (None, None) => headers,
        },
        Heads::Headers => headers,
        Heads::Rotated(Side::Source) => (after_test(ours), headers.1),
        Heads::Rotated(Side::Target) => (headers.0, after_test(theirs)),
    }
}

/// The names, callees and operations in a loop, each with how often it occurs.
fn features<'m>(definition: Definition<'m>, outline: &LoopOutline) -> FxHashMap<&'m str, u32> {
    let (body, mut counts) = (body(definition), FxHashMap::default());
    let mut count =
        |feature: &'m str| *counts.entry(feature).or_default() += u32::from(feature.parse::<u64>().is_err());
    for block in outline.blocks.iter().map(|&block| &body.blocks[block]) {
        count(&block.name);
        for instruction in &block.instructions {
            count(instruction.op.name());
            instruction.result.into_iter().for_each(|value| count(&body.values[value].name));
            instruction
                .op
                .as_call()
                .and_then(|call| call.direct_callee())
                .into_iter()
                .for_each(|id| count(&definition.module.global(id).name));
        }
    }
    counts
}

/// The share of their features that two loops have in common, in percent.
fn similarity(a: &FxHashMap<&str, u32>, b: &FxHashMap<&str, u32>) -> u32 {
    let common: u32 = a.iter().map(|(feature, &count)| count.min(b.get(feature).copied().unwrap_or(0))).sum();
    200 * common / (a.values().sum::<u32>() + b.values().sum::<u32>()).max(1)
}

/// The factors by which the target's loops may have been unrolled or vectorised: its vector lengths,
/// and its constant steps over the source's.
fn strides(source: Definition<'_>, target: Definition<'_>, layout: &Layout) -> Vec<u32> {
    let steps = |definition, side| {
        let loops = loops_of(definition, |_| None)
            .into_iter()
            .filter(|outline| layout.iter().any(|cut| (cut.0, cut.1) == (side, outline.header)));
        let blocks: FxHashSet<BlockId> = loops.flat_map(|outline| outline.blocks).collect();
        let instructions = blocks.into_iter().flat_map(|block| &body(definition).blocks[block].instructions);
        let step = |instruction: &Instruction| match &instruction.op {
            Op::Binary { op: BinaryOp::Add, rhs, .. } => rhs.as_constant()?.as_u64(),
            _ => None,
        };
        instructions.filter_map(step).collect::<FxHashSet<u64>>()
    };
    let (ours, theirs) = (steps(source, Side::Source), steps(target, Side::Target));
    let ratios = theirs.difference(&ours).flat_map(|wide| {
        ours.iter().filter(move |&&step| step > 0 && wide % step == 0).map(move |step| wide / step)
    });
    let mut strides: Vec<u32> =
        ratios.filter(|ratio| (2..=MAX_FACTOR).contains(ratio)).map(|ratio| ratio as u32).collect();
    strides.sort_unstable_by_key(|&stride| std::cmp::Reverse(stride));
    strides.dedup();
    strides.truncate(2);
    strides
}

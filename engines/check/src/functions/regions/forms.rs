//! Brings two functions closer before they are compared.
//!
//! The source refines what it is turned into, and the target refines its own form. So a proof of the forms is a proof
//! of the pair. Each step is taken only where counts suggest that the pass has done something of its kind.

use refines_ir::{Function, Instruction, Op, TailKind};
use refines_relation::Definition;
use rustc_hash::FxHashSet;

use super::alike::Alike;
use super::changes::Comparer;
use super::code::{Code, Kind};
use super::matching::{Matching, is_numbered};
use super::partition::Partition;
use super::{
    deletion, duplication, forwarding, hoisting, narrowing, normal, phis, redundant, selects, splitting,
    stores,
};

/// An edge may be threaded through several blocks in a row, and one branch may lie within another.
const MAX_ROUNDS: usize = 3;

/// The address of one load that leaves a loop may come from another.
const MAX_HOISTINGS: usize = 2;

/// The source and the target, in the forms that differ least.
pub(super) fn closest<'m>(mut codes: [Code<'m>; 2]) -> [Code<'m>; 2] {
    let [source, target] = codes.each_ref().map(|it| it.module);
    let has_copies = codes[1].body().instructions().any(|it| target.intrinsic_of(it) == Some("ssa.copy"));
    if let Some(function) = redundant::without_copies(&codes[0]).filter(|_| !has_copies) {
        codes[0] = rewritten(&codes[0], &function);
    }
    if let Some(function) = deletion::without_idle_loops(&codes) {
        codes[0] = rewritten(&codes[0], &function);
    }
    if let Some(function) = without_lost_slots(&codes) {
        codes[0] = rewritten(&codes[0], &function);
    }
    let [ours, theirs] =
        counts(&codes, |it| it.op.as_call().is_some_and(|it| it.tail == Some(TailKind::Tail)));
    if let Some(function) = (theirs > ours).then(|| redundant::without_idle_tails(&codes[1])).flatten() {
        codes[1] = Code::new(target, function);
    }
    if let Some(function) = phis::unfolded(&codes) {
        codes[1] = rewritten(&codes[1], &function);
    }
    if let Some(function) = phis::as_selects(&codes) {
        codes[0] = rewritten(&codes[0], &function);
    }
    if let Some(function) = narrowing::narrowed(&codes) {
        codes[1] = Code::new(target, function);
    }
    let [ours, theirs] = counts(&codes, |it| matches!(it.op, Op::CondBr { .. }));
    if ours > theirs {
        approach(&mut codes, selects::converted);
    }
    approach(&mut codes, duplication::threaded);
    let mut hoisted: Option<[Code<'m>; 2]> = None;
    for _ in 0..MAX_HOISTINGS {
        let Some(functions) = hoisting::hoisted(hoisted.as_ref().unwrap_or(&codes)) else { break };
        let forward = |side: usize| {
            let code = rewritten(&codes[side], &functions[side]);
            rewritten(&code, &forwarding::forwarded(&code))
        };
        hoisted = Some([0, 1].map(forward));
    }
    if let Some(other) = hoisted.filter(|it| distance(it) < distance(&codes)) {
        codes = other;
    }
    forward_loads(&mut codes);
    let [ours, theirs] = counts(&codes, |it| matches!(it.op, Op::Store { .. }));
    if let Some(function) = (ours > theirs).then(|| stores::without_dead(&codes)).flatten() {
        codes[0] = rewritten(&codes[0], &function);
    }
    if let Some(function) = stores::with_repeated(&codes) {
        codes[0] = rewritten(&codes[0], &function);
    }
    if let Some(function) = redundant::without_implied_flags(&codes[1]) {
        codes[1] = Code::new(target, function);
    }
    match splitting::split(&codes) {
        Some([ours, theirs]) => {
            [Code::new(source, normal::sorted(ours)), Code::new(target, normal::sorted(theirs))]
        }
        None => codes,
    }
}

/// Rewrites the source for as long as that brings it closer.
fn approach(codes: &mut [Code<'_>; 2], rewrite: fn(&[Code<'_>; 2]) -> Option<Function>) {
    let mut known = None;
    for _ in 0..MAX_ROUNDS {
        let Some(function) = rewrite(codes) else { break };
        let before = known.unwrap_or_else(|| distance(codes));
        let other = rewritten(&codes[0], &function);
        let other = std::mem::replace(&mut codes[0], other);
        if *known.insert(distance(codes)) >= before {
            codes[0] = other;
            break;
        }
    }
}

/// Forwards the loads of both sides, if the source has more and that brings them closer.
fn forward_loads(codes: &mut [Code<'_>; 2]) {
    let is_load = |it: &Instruction| matches!(it.op, Op::Load { .. });
    let [ours, theirs] = counts(codes, is_load);
    if ours > theirs {
        let other = codes.each_ref().map(|it| rewritten(it, &forwarding::forwarded(it)));
        let [a, b] = counts(&other, is_load);
        if a.abs_diff(b) < ours - theirs && (a == b || distance(&other) <= distance(codes)) {
            *codes = other;
        }
    }
}

fn rewritten<'m>(code: &Code<'m>, function: &Function) -> Code<'m> {
    Code::new(code.module, normal::form(Definition { module: code.module, function }))
}

/// A load whose value is not used does not count.
fn counts(codes: &[Code<'_>; 2], is_counted: fn(&Instruction) -> bool) -> [usize; 2] {
    let count = |code: &Code<'_>| {
        code.body().instructions().filter(|it| is_counted(it) && !code.is_idle_load(it)).count()
    };
    codes.each_ref().map(count)
}

/// The source with those `alloca`s promoted that the target seems to lack.
fn without_lost_slots(codes: &[Code<'_>; 2]) -> Option<Function> {
    let [source, target] = codes;
    let surplus = source.slots().count().checked_sub(target.slots().count()).filter(|&it| it > 0)?;
    let kept: FxHashSet<&str> = target.slots().map(|it| &*target.body().values[it].name).collect();
    let mut slots = forwarding::promotable(source);
    slots.retain(|&it| {
        is_numbered(&source.body().values[it].name) || !kept.contains(&*source.body().values[it].name)
    });
    (slots.len() == surplus).then(|| forwarding::promoted(source, &slots)).flatten()
}

/// What the regions cost that differ in more than operands: the sum of the squares of their sizes.
fn distance(codes: &[Code<'_>; 2]) -> usize {
    let (matching, alike) = (Matching::new(codes), Alike::new(codes[0].module, codes[1].module));
    let Some(mut partition) = Partition::new(codes, &matching, alike) else { return usize::MAX };
    if partition.settle().is_none() {
        return usize::MAX;
    }
    let mut roots = partition.roots();
    roots.retain(|&root| Comparer::new(&mut partition, root).operands().is_none());
    let size = |root| {
        partition
            .blocks(0, root)
            .iter()
            .map(|&it| codes[0].instructions(it, Kind::Pinned).count())
            .sum::<usize>()
    };
    roots.into_iter().map(|root| size(root).pow(2)).sum()
}

//! Brings two functions closer before they are compared.
//!
//! The source refines what it is turned into, and the target refines its own form. So a proof of the forms is a proof
//! of the pair. Each step is taken only where counts suggest that the pass has done something of its kind.

use refines_ir::{Function, Instruction, Op, TailKind};
use refines_relation::Definition;
use rustc_hash::FxHashSet;

use super::alike::Alike;
use super::changes::Comparer;
use super::code::{Code, Kind, locals_of};
use super::matching::{Matching, is_numbered};
use super::partition::Partition;
use super::{duplication, forwarding, hoisting, narrowing, normal, redundant, splitting};

/// An edge may be threaded through several blocks in a row.
const MAX_DUPLICATIONS: usize = 3;

/// The address of one load that leaves a loop may come from another.
const MAX_HOISTINGS: usize = 2;

/// The source and the target, in the forms that differ least.
pub(super) fn closest<'m>(source: Definition<'m>, target: Definition<'m>) -> [Code<'m>; 2] {
    let mut codes = [source, target].map(|side| Code::new(side.module, normal::form(side)));
    let has_copies =
        codes[1].body().instructions().any(|it| target.module.intrinsic_of(it) == Some("ssa.copy"));
    if let Some(function) = redundant::without_copies(&codes[0]).filter(|_| !has_copies) {
        codes[0] = rewritten(&codes[0], &function);
    }
    if let Some(function) = without_lost_slots(&codes) {
        codes[0] = rewritten(&codes[0], &function);
    }
    let [ours, theirs] =
        counts(&codes, |it| it.op.as_call().is_some_and(|it| it.tail == Some(TailKind::Tail)));
    if let Some(function) = (theirs > ours).then(|| redundant::without_idle_tails(&codes[1])).flatten() {
        codes[1] = Code::new(target.module, function);
    }
    if let Some(function) = narrowing::narrowed(&codes) {
        codes[1] = Code::new(target.module, function);
    }
    for _ in 0..MAX_DUPLICATIONS {
        let Some(function) = duplication::threaded(&codes) else { break };
        let before = distance(&codes);
        let other = rewritten(&codes[0], &function);
        let other = std::mem::replace(&mut codes[0], other);
        if distance(&codes) >= before {
            codes[0] = other;
            break;
        }
    }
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
    remove_accesses(&mut codes, |it| matches!(it.op, Op::Load { .. }), forwarding::forwarded);
    remove_accesses(&mut codes, |it| matches!(it.op, Op::Store { .. }), redundant::without_dead_stores);
    match splitting::split(&codes) {
        Some([ours, theirs]) => {
            [Code::new(source.module, normal::sorted(ours)), Code::new(target.module, normal::sorted(theirs))]
        }
        None => codes,
    }
}

/// Rewrites both sides, if the source has more of some accesses and that brings them closer.
fn remove_accesses(
    codes: &mut [Code<'_>; 2],
    is_counted: fn(&Instruction) -> bool,
    rewrite: fn(&Code<'_>) -> Function,
) {
    let [ours, theirs] = counts(codes, is_counted);
    if ours > theirs {
        let other = codes.each_ref().map(|it| rewritten(it, &rewrite(it)));
        let [a, b] = counts(&other, is_counted);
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
    codes.each_ref().map(|code| {
        let used: FxHashSet<_> = code.body().instructions().flat_map(locals_of).collect();
        let is_idle = |it: &Instruction| {
            matches!(it.op, Op::Load { .. }) && it.result.is_none_or(|it| !used.contains(&it))
        };
        code.body().instructions().filter(|it| is_counted(it) && !is_idle(it)).count()
    })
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

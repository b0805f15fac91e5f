//! For a correct pair: the flags that its target may also carry, and what its source need not state.

use std::collections::HashMap;

use refines_ir::{BinaryOp, CastOp, Flags, Instruction, Op, Operand};

use super::change::{Change, Sides, body, instruction, noundef, subjects};
use super::search::Search;
use crate::input::pair::Version;
use crate::report::suggestion::{Suggestion, SuggestionKind};
use crate::verdict::Side;

pub(super) fn strongest_flags(search: &mut Search<'_>) -> Vec<Suggestion> {
    let release = search.settings.llvm_version;
    let missing = |it: &Instruction| {
        let (span, flags) = (it.span, offered_flags(it, release).without(stated_flags(it)));
        flags.iter().map(move |flag| Change::Flag(Side::Target, span, flag))
    };
    let pool: Vec<Change> = body(search.sides[1]).instructions().flat_map(missing).collect();
    let suggest = |mut set: Vec<Change>, search: &Search<'_>| {
        let all = set.clone();
        set.retain(|change| {
            !matches!(*change, Change::Flag(side, span, Flags::NUSW) if all.contains(&Change::Flag(side, span, Flags::INBOUNDS)))
        });
        let summary = format!("the target may also carry {}", subjects(search.sides, &set));
        search.suggestion(SuggestionKind::Flags, summary, &all)
    };
    let tiers: HashMap<&Change, _> =
        pool.iter().map(|it| (it, (remoteness(search.sides, it), rarity(search.sides[1], it)))).collect();
    search.largest_sets(&pool, |it| tiers[it]).into_iter().map(|set| suggest(set, search)).collect()
}

/// How far a new flag of the target is from one that the source has: 0 if it is on an instruction of the same name, 1
/// on one of whose name that is made, 2 on one of the same opcode, and else 3.
fn remoteness([source, target]: Sides<'_>, change: &Change) -> usize {
    let &Change::Flag(_, span, flag) = change else { return 3 };
    let own = instruction(target, span);
    let distance = |other: &Instruction| match own.result.zip(other.result) {
        Some((new, old)) => {
            let (new, old) = (&body(target).values[new].name, &body(source).values[old].name);
            if new == old { 0 } else { 2 - usize::from(new.contains(&**old)) }
        }
        None => 2,
    };
    let alike = |it: &&Instruction| it.op.name() == own.op.name() && stated_flags(it).contains(flag);
    body(source).instructions().filter(alike).map(distance).min().unwrap_or(3)
}

/// How seldom a new flag of that sort holds. Those of one sort often stand or fall together, as in an unrolled loop.
fn rarity(target: &Version, change: &Change) -> usize {
    let &Change::Flag(_, span, _) = change else { return 3 };
    match &instruction(target, span).op {
        Op::Binary { rhs: Operand::Constant(_), .. } => 0,
        Op::Cast { .. } | Op::ICmp { .. } => 1,
        Op::GetElementPtr { .. } => 2,
        _ => 3,
    }
}

/// The flags of an instruction, with those that they imply.
fn stated_flags(instruction: &Instruction) -> Flags {
    instruction.flags | if instruction.flags.contains(Flags::INBOUNDS) { Flags::NUSW } else { Flags::NONE }
}

/// The flags that state a fact about an instruction's values, and that the release has.
fn offered_flags(instruction: &Instruction, release: u32) -> Flags {
    let floats = Flags::NNAN | Flags::NINF | Flags::NSZ;
    let (since, newer) = match instruction.op {
        Op::Binary { op: BinaryOp::Or, .. } | Op::Cast { op: CastOp::ZExt, .. } => (18, Flags::known()),
        Op::Cast { op: CastOp::Trunc, .. } => (19, Flags::known()),
        Op::Cast { op: CastOp::UiToFp, .. } => return if release >= 19 { Flags::NNEG } else { Flags::NONE },
        Op::GetElementPtr { .. } => (19, Flags::NUSW | Flags::NUW),
        Op::ICmp { .. } | Op::Cast { op: CastOp::FpExt | CastOp::FpTrunc, .. } => (20, Flags::known()),
        Op::Cast { .. } => return Flags::NONE,
        _ => (0, Flags::NONE),
    };
    let facts = instruction.allowed_flags().without(Flags::FAST.without(floats));
    if release >= since { facts } else { facts.without(newer) }
}

/// A change that drops each flag of a side.
pub(super) fn flags_of(version: &Version, side: Side) -> impl Iterator<Item = Change> {
    body(version)
        .instructions()
        .flat_map(move |it| it.flags.iter().map(move |flag| Change::Flag(side, it.span, flag)))
}

pub(super) fn needless_premises(search: &mut Search<'_>) -> Vec<Suggestion> {
    let source = search.sides[0];
    let is_assume = |it: &&Instruction| {
        let callee = it.op.as_call().and_then(|call| call.direct_callee());
        callee.is_some_and(|id| source.document.module.global(id).name == "llvm.assume")
    };
    let assumes = body(source).instructions().filter(is_assume).map(|it| Change::Assume(it.span));
    let defined = (0..source.function().params.len()).filter(|&position| noundef(source, position).is_some());
    let pool: Vec<Change> =
        assumes.chain(defined.map(Change::NoUndef)).chain(flags_of(source, Side::Source)).collect();
    let suggest = |set: &[Change], search: &Search<'_>| {
        let summary = format!("the source does not need {}", subjects(search.sides, set));
        search.suggestion(SuggestionKind::Needless, summary, set)
    };
    search.largest_sets(&pool, |_| 0).iter().map(|set| suggest(set, search)).collect()
}

//! For a correct pair: the flags that its target may also carry, and what its source need not state.

use refines_ir::{BinaryOp, CastOp, Flags, Instruction, Op};

use super::change::{Change, body, noundef, subjects};
use super::search::Search;
use crate::input::pair::Version;
use crate::report::suggestion::{Suggestion, SuggestionKind};
use crate::verdict::Side;

pub(super) fn strongest_flags(search: &mut Search<'_>) -> Vec<Suggestion> {
    let release = search.settings.llvm_version;
    let missing = |it: &Instruction| {
        let implied = if it.flags.contains(Flags::INBOUNDS) { Flags::NUSW } else { Flags::NONE };
        let (span, flags) = (it.span, offered_flags(it, release).without(it.flags | implied));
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
    search.largest_sets(&pool).into_iter().map(|set| suggest(set, search)).collect()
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
    search.largest_sets(&pool).iter().map(|set| suggest(set, search)).collect()
}

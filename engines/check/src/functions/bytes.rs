//! Two things that LLVM does with bytes, and that LangRef's exact rules do not allow.
//!
//! It copies bytes as integers, which spreads poison to their neighbours and drops the provenance
//! of pointers among them, and it drops stores of undef, which may leave poison in their place.
//! Ordinary compilations are full of both, so a pair that has either is also checked leniently.

use std::mem::discriminant;

use refines_ir::{ConstantKind, Instruction, Keyword, Op};
use refines_relation::{Assumption, Definition};

use rustc_hash::FxHashMap;

use super::pair::PairCheck;
use crate::outcome::Outcome;
use crate::reason::Reason;

/// Gives what `decide` finds, leniently if the target has lost a copy or a store of undef.
///
/// A lenient proof counts where the function has objects of its own, as SROA and its like leave
/// them. Without any, the rewrite itself is what is being asked about, and the answer is `unknown`.
pub(super) fn decide<'m>(
    pair: &mut PairCheck<'_, 'm>,
    decide: impl Fn(&mut PairCheck<'_, 'm>) -> Outcome<'m>,
) -> Outcome<'m> {
    let kept = byte_moves(pair.target);
    if byte_moves(pair.source).iter().all(|(kind, count)| kept.get(kind) >= Some(count)) {
        return decide(pair);
    }
    pair.config.lenient_bytes = true;
    let lenient = decide(pair);
    pair.config.lenient_bytes = false;
    if !matches!(lenient, Outcome::Proved(_) | Outcome::Bounded(_)) {
        return lenient;
    }
    let has_objects = has_own_objects(pair.source);
    let deadline = pair.config.deadline;
    pair.config.deadline =
        pair.config_for(refines_relation::LoopPlan::default(), if has_objects { 0.02 } else { 1.0 }).deadline;
    let exact = pair.without_counterexample(&decide);
    pair.config.deadline = deadline;
    if discriminant(&exact) == discriminant(&lenient) {
        return exact;
    }
    if !has_objects {
        return Outcome::Unknown(Reason::NeedsLiberty(Assumption::BytesAsIntegers));
    }
    lenient
}

fn instructions<'m>(definition: Definition<'m>) -> impl Iterator<Item = &'m Instruction> {
    definition.function.body.iter().flat_map(|body| body.instructions())
}

/// A function's copies, stores of undef and stores of aggregates, whose padding is undef: how many
/// it has of each kind and size.
fn byte_moves(definition: Definition<'_>) -> FxHashMap<(&'static str, Option<u64>), usize> {
    let body = definition.function.body.as_ref();
    let kind = |instruction: &Instruction| match &instruction.op {
        Op::Store { value, .. } => {
            let is_undef =
                value.as_constant().is_some_and(|constant| *constant.kind() == ConstantKind::Undef);
            (is_undef || body?.type_of(value).is_aggregate()).then_some(("store", None))
        }
        op => {
            let call = op.as_call()?;
            let callee = definition.module.global(call.direct_callee()?).as_function()?;
            let plain = callee.name.trim_start_matches("__").trim_end_matches("_chk");
            let len = call.args.get(2)?.value.as_constant().and_then(|len| len.as_u64());
            matches!(callee.intrinsic_name().unwrap_or(plain), "memcpy" | "memmove" | "mempcpy" | "bcopy")
                .then_some(("copy", len))
        }
    };
    let mut counts = FxHashMap::default();
    instructions(definition).filter_map(kind).for_each(|kind| *counts.entry(kind).or_default() += 1);
    counts
}

fn has_own_objects(definition: Definition<'_>) -> bool {
    definition.function.params.iter().any(|parameter| parameter.attributes.has(Keyword::NoAlias))
        || instructions(definition).any(|instruction| matches!(instruction.op, Op::Alloca { .. }))
}

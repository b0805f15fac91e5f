//! Two things that LLVM does with bytes, and that LangRef's exact rules do not allow.
//!
//! It copies bytes as integers, which spreads poison to their neighbours and drops the provenance
//! of pointers among them, and it drops stores of undef, which may leave poison in their place.
//! Ordinary compilations are full of both, so a pair that has either is also checked leniently.

use refines_ir::{ConstantKind, Instruction, Keyword, Op};

use super::Definition;
use super::attempt::Job;
use crate::verdict::{Outcome, Verdict};

const ASSUMPTION: &str = "bytes may be copied as integers, and a store of undef may be dropped";

/// Gives what `decide` finds, leniently if the target has lost a copy or a store of undef.
///
/// A lenient proof counts where the function has objects of its own, as SROA and its like leave
/// them. Without any, the rewrite itself is what is being asked about, and the answer is `unknown`.
pub(super) fn decide(job: &mut Job<'_, '_>, decide: impl Fn(&mut Job<'_, '_>) -> Outcome) -> Outcome {
    if byte_moves(job.target) >= byte_moves(job.source) {
        return decide(job);
    }
    job.config.lenient_bytes = true;
    let mut lenient = decide(job);
    job.config.lenient_bytes = false;
    if !matches!(lenient.verdict, Verdict::Proved | Verdict::Bounded) {
        return lenient;
    }
    let has_objects = has_own_objects(job.source);
    let deadline = job.config.deadline;
    job.config.deadline =
        job.config_for(refines_semantics::LoopPlan::default(), if has_objects { 0.02 } else { 1.0 }).deadline;
    let exact = job.quietly(&decide);
    job.config.deadline = deadline;
    if exact.verdict == lenient.verdict {
        return exact;
    }
    if !has_objects {
        return Outcome::new(
            Verdict::Unknown,
            format!("it holds only if {ASSUMPTION}, which LangRef does not allow"),
        );
    }
    lenient.assumptions.push(ASSUMPTION.to_owned());
    lenient
}

fn instructions<'m>(definition: Definition<'m>) -> impl Iterator<Item = &'m Instruction> {
    definition.function.body.iter().flat_map(|body| body.instructions())
}

/// How many copies and stores of undef a function has.
fn byte_moves(definition: Definition<'_>) -> usize {
    let moves = |instruction: &&Instruction| match &instruction.op {
        Op::Store { value, .. } => {
            value.as_constant().is_some_and(|constant| *constant.kind() == ConstantKind::Undef)
        }
        op => {
            let callee =
                op.as_call().and_then(|call| definition.module.global(call.direct_callee()?).as_function());
            matches!(callee.and_then(|callee| callee.intrinsic_name()), Some("memcpy" | "memmove"))
        }
    };
    instructions(definition).filter(moves).count()
}

fn has_own_objects(definition: Definition<'_>) -> bool {
    definition.function.params.iter().any(|parameter| parameter.attributes.has(Keyword::NoAlias))
        || instructions(definition).any(|instruction| matches!(instruction.op, Op::Alloca { .. }))
}

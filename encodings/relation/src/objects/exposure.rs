//! `ptrtoaddr` does not expose its pointer, so the environment cannot rebuild one from the result.

use refines_ir::{BinaryOp, CastOp, Op, ValueId};
use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, Run, Step};
use refines_semantics::value::{ObjectId, Provenance};
use refines_term::Term;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};

/// How much of an integer reaches the environment.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Leak {
    Nothing,
    /// Something that is computed from it.
    Part,
    Whole,
}

/// A pointer becomes an integer.
struct Conversion {
    step: usize,
    when: Term,
    of: Provenance,
    leak: Leak,
}

/// Requires the target to expose each object whose address it gives out, if the source does both.
/// To be called on the source, at its end.
pub fn require_exposures(m: &mut PairMachine<'_, '_>, target: &Run<'_>) {
    let (t, undefs) = (m.execution.terms, &mut m.execution.world.undefs);
    let mut conversions = |run: &Run<'_>, wanted| {
        let mut found = Vec::new();
        for (index, step) in run.steps.iter().enumerate() {
            if matches!(step.instruction.op, Op::Cast { op, .. } if op == wanted) {
                let objects =
                    step.operands.iter().flatten().filter_map(|&it| undefs.plain_lane(t, it).provenance);
                let leak = leak_of(step);
                found.extend(objects.map(|of| Conversion { step: index, when: step.active, of, leak }));
            }
        }
        found
    };
    let unexposing = conversions(target, CastOp::PtrToAddr);
    if unexposing.is_empty() {
        return;
    }
    let [in_source, in_target] = [&m.execution.run, target].map(|run| conversions(run, CastOp::PtrToInt));
    let is_new = conversions(&m.execution.run, CastOp::PtrToAddr).is_empty();
    for theirs in unexposing.iter().filter(|theirs| theirs.leak != Leak::Nothing) {
        let converts = |it: &Conversion| t.and(it.when, t.eq(it.of.object, theirs.of.object));
        let escapes = |escapes: &FxHashMap<ObjectId, Term>| {
            let candidates = m.objects().candidates(t, theirs.of).into_iter();
            t.any(candidates.filter_map(|(id, is)| Some(t.and(is, *escapes.get(&id)?))))
        };
        let [by_source, by_target] =
            [&m.pair.allocations.escapes_in_source, &m.pair.allocations.escapes].map(escapes);
        let is_exposed =
            t.any(in_target.iter().map(converts).chain([by_target, t.is_zero(theirs.of.object)]));
        for (leak, otherwise) in [(Leak::Whole, Term::FALSE), (Leak::Part, by_source)] {
            let is_owed =
                t.any(in_source.iter().filter(|ours| ours.leak == leak).map(converts).chain([otherwise]));
            let claim =
                Mismatch::Claim("gives out the address of an object that it does not expose".to_owned());
            let is_sure = is_new && leak.min(theirs.leak) == Leak::Whole;
            m.require(Obligation {
                target_step: Some(theirs.step),
                doubt: (!is_sure).then_some(Approximation::LostExposure),
                ..Obligation::never(claim, t.all([theirs.when, is_owed, t.not(is_exposed)]))
            });
        }
    }
}

/// How much of a step's result is passed, returned or stored. A comparison and a distance lead to no object.
fn leak_of(step: &Step<'_>) -> Leak {
    let body = step.function.body.as_ref().expect("the function has a body");
    let is_address = |value: Option<ValueId>| {
        let op = value.and_then(|value| body.instruction_of(value)).map(|instruction| &instruction.op);
        matches!(op, Some(Op::Cast { op: CastOp::PtrToInt | CastOp::PtrToAddr, .. }))
    };
    let mut pending = Vec::from_iter(step.instruction.result.map(|value| (value, Leak::Whole)));
    let (mut seen, mut most) = (FxHashSet::default(), Leak::Nothing);
    while let Some((value, leak)) = pending.pop() {
        let users =
            body.instructions().filter(|it| it.operands().iter().any(|used| used.as_local() == Some(value)));
        for user in users {
            let kept = match &user.op {
                Op::ICmp { .. } | Op::Switch { .. } => continue,
                Op::Binary { op: BinaryOp::Sub, lhs, rhs }
                    if is_address(lhs.as_local()) && is_address(rhs.as_local()) =>
                {
                    continue;
                }
                Op::Binary { op: BinaryOp::Add | BinaryOp::Xor | BinaryOp::Or, .. }
                | Op::Phi { .. }
                | Op::Select { .. }
                | Op::Freeze { .. } => leak,
                op if user.result.is_none() || op.as_call().is_some() => {
                    most = most.max(leak);
                    Leak::Part
                }
                Op::AtomicRmw { .. } | Op::CmpXchg { .. } => return most.max(leak),
                _ => Leak::Part,
            };
            pending.extend(user.result.map(|result| (result, kept)).filter(|&next| seen.insert(next)));
        }
    }
    most
}

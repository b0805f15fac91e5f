//! The steps whose counterexample may be no miscompilation, because the pass knew more than the checker.
//!
//! The checker sees one function, its callees' bodies and the module's globals. It assumes nothing about
//! callers, and takes each side's declarations as true.

use refines_ir::{Body, Call, Function};

use super::Step;
use crate::input::pair::Pair;
use crate::llvm::dumps::Unit;
use crate::report::record::Answer;
use crate::verdict::Verdict;

/// Parts of the names of function passes that are meant to change what a function does: they instrument it,
/// or lower it for a runtime or a target that gives guarantees of its own.
const NOT_REFINEMENTS: [&str; 15] = [
    "Sanitizer",
    "Instrument",
    "Profil",
    "BoundsChecking",
    "KCFI",
    "Coro",
    "LowerAtomic",
    "LowerInvoke",
    "LowerGuard",
    "MakeGuardsExplicit",
    "Safepoint",
    "SafeStack",
    "StackProtector",
    "CFGuard",
    "EHPrepare",
];

/// Turns a counterexample into `unknown` if the step may be right all the same.
pub(crate) fn withdraw_if_doubtful(pair: &Pair, answer: &mut Answer) {
    let changes_signature = || pair.source.function().ty != pair.target.function().ty;
    if let Some(step) = &pair.step
        && (answer.verdict == Verdict::Incorrect || answer.verdict.is_undecided() && changes_signature())
        && let Some(doubt) = doubt(step, pair)
    {
        *answer = Answer::new(Verdict::Unknown, format!("{doubt}; taken alone, {}", answer.reason));
    }
}

fn doubt(step: &Step, pair: &Pair) -> Option<String> {
    let pass = &step.pass.name;
    if step.pass.unit == Unit::Several {
        return Some(format!("{pass} may use facts from other functions"));
    }
    if NOT_REFINEMENTS.iter().any(|part| pass.contains(part)) {
        return Some(format!("{pass} is meant to change what the function does"));
    }
    if pass.contains("TailCallElim") && calls_itself(pair.source.function()) {
        return Some(format!("{pass} may use facts about the function's own recursive calls"));
    }
    if let Some(name) = redeclared_callee(pair) {
        return Some(format!("{pass} may use what it knows of @{name}, whose declaration it changed"));
    }
    let variable = step.globals_analysed.then(|| pair.source.internal_variables().next()).flatten()?;
    let name = &pair.source.document.module.global(variable).name;
    Some(format!("{pass} may use facts about how other functions use @{name}"))
}

/// A function that the target refers to, and that is declared differently on the two sides.
fn redeclared_callee(pair: &Pair) -> Option<&str> {
    let (before, after) = (&pair.source.document.module, &pair.target.document.module);
    after.references(pair.target.function().id).into_iter().find_map(|id| {
        let callee = after.global(id).as_function().filter(|callee| callee.body.is_none())?;
        (before.fingerprint(before.find_global(&callee.name)?) != after.fingerprint(id))
            .then_some(&*callee.name)
    })
}

fn calls_itself(function: &Function) -> bool {
    let mut instructions = function.body.iter().flat_map(Body::instructions);
    instructions.any(|it| it.op.as_call().and_then(Call::direct_callee) == Some(function.id))
}

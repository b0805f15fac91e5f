//! Differences between two functions that the encoding cannot judge.

use refines_ir::{AttributeKind, Function, Instruction, Keyword, Op, Ordering};
use refines_semantics::model::{Approximation, Definition};
use refines_semantics::roles;

/// Why two functions cannot be compared, if they cannot.
pub fn incomparable(source: Definition<'_>, target: Definition<'_>) -> Option<String> {
    let (before, after) = (source.function, target.function);
    let what = if before.ty != after.ty {
        format!("a target of type {} for a source of type {}", after.ty, before.ty)
    } else if source.module.layout() != target.module.layout() {
        "a target with another data layout".to_owned()
    } else if is_local(source, target) && passing(before) != passing(after) {
        // Its callers may have changed with it.
        "a target that takes its arguments or gives its result in another way".to_owned()
    } else {
        return None;
    };
    Some(what)
}

/// Whether a call from another module that is right for the source is UB for the target.
pub fn changes_abi(source: Definition<'_>, target: Definition<'_>) -> bool {
    let (before, after) = (source.function, target.function);
    !is_local(source, target)
        && (before.calling_convention != after.calling_convention || passing(before) != passing(after))
}

fn is_local(source: Definition<'_>, target: Definition<'_>) -> bool {
    [source, target].iter().any(|side| side.module.global(side.function.id).linkage.is_local())
}

fn passing(function: &Function) -> Vec<Vec<AttributeKind>> {
    let parameters = function.params.iter().map(|parameter| &parameter.attributes);
    parameters.chain([&function.return_attributes]).map(|attributes| roles::abi([attributes])).collect()
}

/// A promise about callees or about other threads that only the target makes. The
/// encoding uses such promises of the source, but does not check the target's.
pub fn added_promise(source: Definition<'_>, target: Definition<'_>) -> Option<Approximation> {
    let count = |side: Definition<'_>, test: &dyn Fn(&Instruction, Option<&str>) -> bool| {
        let callee = |instruction: &Instruction| {
            side.module.global(instruction.op.as_call()?.direct_callee()?).as_function()?.intrinsic_name()
        };
        side.function
            .body
            .iter()
            .flat_map(|body| body.instructions())
            .filter(|instruction| test(instruction, callee(instruction)))
            .count()
    };
    let counts =
        |test: &dyn Fn(&Instruction, Option<&str>) -> bool| [source, target].map(|side| count(side, test));
    let is_unordered = |instruction: &Instruction| match &instruction.op {
        Op::Load { access, .. } | Op::Store { access, .. } => {
            Some(access.atomic.as_ref().is_some_and(|atomic| atomic.ordering == Ordering::Unordered))
        }
        _ => None,
    };
    let [atomic, plain] =
        [true, false].map(|wanted| counts(&|instruction, _| is_unordered(instruction) == Some(wanted)));
    let adds = |test: &dyn Fn(&AttributeKind) -> bool| {
        let mut parameters = source.function.params.iter().zip(&target.function.params);
        parameters.any(|(before, after)| {
            after
                .attributes
                .kinds()
                .any(|kind| test(kind) && !before.attributes.kinds().any(|old| old == kind))
        })
    };
    let calls = counts(&|instruction, callee| instruction.op.as_call().is_some() && callee.is_none());
    let what = if calls[1] > 0
        && adds(&|kind| {
            matches!(kind, AttributeKind::Keyword(Keyword::DeadOnUnwind) | AttributeKind::DeadOnReturn(_))
        }) {
        "calls an argument dead where a callee may unwind"
    } else if atomic[1] < atomic[0] && plain[1] > plain[0] {
        "makes an unordered atomic access plain"
    } else {
        return None;
    };
    Some(Approximation::UncheckedPromise(what))
}

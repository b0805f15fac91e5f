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

/// A promise about all later writes, about callees or about other threads that only the target makes. The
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
    let [starts, ends] =
        ["invariant.start", "invariant.end"].map(|name| counts(&|_, callee| callee == Some(name)));
    let loads = counts(&|instruction, _| instruction.attachment("invariant.load").is_some());
    let plain_loads = counts(&|instruction, _| {
        matches!(instruction.op, Op::Load { .. }) && instruction.attachment("invariant.load").is_none()
    });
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
    let parallel = counts(&|instruction, _| {
        ["llvm.access.group", "llvm.mem.parallel_loop_access"]
            .iter()
            .any(|kind| instruction.attachment(kind).is_some())
    });
    let typed_copies = counts(&|instruction, _| instruction.attachment("tbaa.struct").is_some());
    let what = if calls[1] > 0 && adds(&|kind| *kind == AttributeKind::Keyword(Keyword::NoAlias)) {
        "adds noalias to a function with calls"
    } else if calls[1] > 0
        && adds(&|kind| {
            matches!(kind, AttributeKind::Keyword(Keyword::DeadOnUnwind) | AttributeKind::DeadOnReturn(_))
        })
    {
        "calls an argument dead where a callee may unwind"
    } else if parallel[0] == 0 && parallel[1] > 0 {
        "marks accesses as parallel"
    } else if typed_copies[0] == 0 && typed_copies[1] > 0 {
        "adds !tbaa.struct"
    } else if starts[1] > starts[0] || starts[1] > 0 && starts[1] + ends[0] > starts[0] + ends[1] {
        "keeps memory invariant for longer"
    } else if loads[1] > loads[0] && (loads[0] == 0 || plain_loads[1] < plain_loads[0]) {
        "adds !invariant.load"
    } else if atomic[1] < atomic[0] && plain[1] > plain[0] {
        "makes an unordered atomic access plain"
    } else {
        return None;
    };
    Some(Approximation::UncheckedPromise(what))
}

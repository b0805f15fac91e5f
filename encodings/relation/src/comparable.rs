//! Differences between two functions that the encoding cannot judge.

use refines_ir::{AttributeKind, Function, Keyword, Op, Operand};
use refines_semantics::model::{Approximation, Definition};
use refines_semantics::roles;
use rustc_hash::FxHashSet;

use crate::state::call_sites;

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

/// A promise about callees that only the target makes. The encoding uses such promises of the source, but does not
/// check the target's.
pub fn added_promise(source: Definition<'_>, target: Definition<'_>) -> Option<Approximation> {
    let is_dead = |kind: &&AttributeKind| {
        matches!(kind, AttributeKind::Keyword(Keyword::DeadOnUnwind) | AttributeKind::DeadOnReturn(_))
    };
    let adds_dead = source.function.params.iter().zip(&target.function.params).any(|(before, after)| {
        after.attributes.kinds().filter(is_dead).any(|kind| !before.attributes.kinds().any(|old| old == kind))
    });
    let what = if adds_dead && call_sites(target).any(|site| site.intrinsic().is_none()) {
        "calls an argument dead where a callee may unwind"
    } else if has_same_captures(source.function, target.function)
        && hands_on_uncaptured(target.function)
        && !hands_on_uncaptured(source.function)
    {
        "stores or returns an argument that neither side may capture"
    } else if copies(source) == [true, false] && copies(target) == [false, true] {
        "lets a copy or a fill that was inline call the library"
    } else {
        return None;
    };
    Some(Approximation::UncheckedPromise(what))
}

/// Whether both restrict some argument, and alike. The encoding checks only what the target adds.
fn has_same_captures(source: &Function, target: &Function) -> bool {
    let mut pairs =
        source.params.iter().zip(&target.params).map(|(a, b)| [a, b].map(|it| it.attributes.captures()));
    pairs.clone().any(|it| it[0].is_some()) && pairs.all(|[a, b]| a == b)
}

/// Whether a function returns, or stores off its stack, a pointer into an argument that it says it does not capture.
/// A target may do so where the source has poison.
fn hands_on_uncaptured(function: &Function) -> bool {
    let Some(body) = &function.body else { return false };
    let is_slot = |it: &Operand| {
        it.as_local()
            .and_then(|it| body.instruction_of(it))
            .is_some_and(|it| matches!(it.op, Op::Alloca { .. }))
    };
    let mut waiting = Vec::from_iter(body.instructions().filter_map(|it| match &it.op {
        Op::Store { value, pointer, .. } if !is_slot(pointer) => Some((value.as_local()?, false)),
        Op::Ret { value: Some(value) } => Some((value.as_local()?, true)),
        _ => None,
    }));
    let mut seen = FxHashSet::default();
    while let Some((value, is_returned)) = waiting.pop() {
        let Some(instruction) = body.instruction_of(value) else {
            let position = (0..function.params.len()).find(|&it| body.argument(it) == value);
            let captures = position.and_then(|it| function.params[it].attributes.captures());
            if captures.is_some_and(|it| if is_returned { it.ret } else { it.other }.is_empty()) {
                return true;
            }
            continue;
        };
        let derives = matches!(
            instruction.op,
            Op::GetElementPtr { .. } | Op::Phi { .. } | Op::Select { .. } | Op::InsertValue { .. }
        );
        if derives && seen.insert((value, is_returned)) {
            waiting.extend(
                instruction.operands().into_iter().filter_map(|it| Some((it.as_local()?, is_returned))),
            );
        }
    }
    false
}

/// Whether a function has a `memcpy` or `memset` that is `inline`, and whether it has another.
fn copies(side: Definition<'_>) -> [bool; 2] {
    [["memcpy.inline", "memset.inline"], ["memcpy", "memset"]]
        .map(|names| call_sites(side).any(|site| site.intrinsic().is_some_and(|it| names.contains(&it))))
}

//! What the target's header changes of the attributes and properties that must be equal.

use refines_ir::{AttributeKind, Attributes, Function};
use refines_semantics::model::{Approximation, Assumption, Definition, World};
use refines_semantics::roles::{self, Role};
use refines_term::Term;

use super::declarations::unvouched_declaration;
use crate::comparable::changes_abi;
use crate::machine::PairMachine;
use crate::obligation::Mismatch;

/// Requires the target, which is about to be entered, to have a header that can stand for the source's.
pub fn check_header(m: &mut PairMachine<'_, '_>) {
    let (source, target) = (m.pair.source, m.pair.target);
    let faults = [
        (changes_abi(source, target), "takes its arguments or gives its result in another way"),
        (narrows_vscale(source.function, target.function), "narrows vscale_range"),
    ];
    for (_, claim) in faults.into_iter().filter(|&(is_made, _)| is_made) {
        m.require(m.obligation(Mismatch::Claim(claim.to_owned()), Term::TRUE));
    }
}

/// Notes the changes of the header and of the declarations that no rule checks.
pub fn note_unchecked_changes(world: &mut World<'_>, sides: [Definition<'_>; 2]) {
    if let Some(change) = unchecked_change(sides[0], sides[1]) {
        world.leave_unchecked(Approximation::UncheckedChange(change));
    }
    for key in roles::PROCESSOR {
        check_processor(world, sides, key);
    }
}

/// `opt` writes the processor and the features of its command line into every function that names none. Nothing else
/// excuses a side that names them where the other does not.
fn check_processor(world: &mut World<'_>, [source, target]: [Definition<'_>; 2], key: &str) {
    let names_it = |function: &Function| function.attributes.string(key).is_some();
    let change = match (names_it(source.function), names_it(target.function)) {
        (true, false) if has_only_baseline_features(source) => return,
        (true, false) => "drops",
        (false, true) if target.module.functions().all(|it| it.body.is_none() || names_it(it)) => {
            return world.assume(Assumption::ProcessorFromCommandLine);
        }
        (false, true) => "adds",
        _ => return,
    };
    world.leave_unchecked(Approximation::UncheckedChange(format!("{change} \"{key}\"")));
}

/// Whether a function names no processor, and no feature but those that its triple brings.
fn has_only_baseline_features(Definition { module, function }: Definition<'_>) -> bool {
    let [processor, features] = roles::PROCESSOR.map(|key| function.attributes.string(key));
    processor.is_none()
        && module.triple().is_some_and(|it| it.starts_with("x86_64-"))
        && features.is_some_and(|all| all.split(',').all(|it| matches!(it, "+sse" | "+sse2")))
}

fn narrows_vscale(source: &Function, target: &Function) -> bool {
    let [before, after] = [source, target].map(|function| {
        let (least, most) = function.attributes.vscale_range().unwrap_or((1, None));
        (least, most.unwrap_or(u32::MAX))
    });
    after.0 > before.0 || after.1 < before.1
}

/// A change that may be harmless or not.
fn unchecked_change(source: Definition<'_>, target: Definition<'_>) -> Option<String> {
    let mut positions = positions(source.function).zip(positions(target.function));
    let changed_property = || {
        let mut pairs = properties(source).into_iter().zip(properties(target));
        pairs.find(|(before, after)| before != after).map(|((name, _), _)| format!("changes its {name}"))
    };
    let added_metadata = || {
        let mut attachments = target.function.metadata.iter();
        let added = attachments.find(|ours| {
            roles::of_metadata(&ours.kind) != Some(Role::NoMeaning)
                && !source.function.metadata.iter().any(|theirs| {
                    ours.kind == theirs.kind
                        && target.module.node_key(ours.node) == source.module.node_key(theirs.node)
                })
        })?;
        Some(format!("adds or changes !{}", added.kind))
    };
    positions
        .find_map(|(before, after)| roles::forbidden_change(before, after))
        .or_else(changed_property)
        .or_else(added_metadata)
        .or_else(|| unvouched_declaration(source, target))
}

pub(super) fn positions(function: &Function) -> impl Iterator<Item = &Attributes> {
    let parameters = function.params.iter().map(|parameter| &parameter.attributes);
    [&function.attributes, &function.return_attributes].into_iter().chain(parameters)
}

/// The properties of a function that must be equal, and are not understood.
fn properties(Definition { module, function }: Definition<'_>) -> [(&'static str, Option<String>); 4] {
    let stack_alignment = function.attributes.kinds().find_map(|kind| match kind {
        AttributeKind::AlignStack(bytes) => Some(bytes.to_string()),
        _ => None,
    });
    [
        ("gc", function.gc.clone()),
        ("prefix", function.prefix.as_ref().map(|data| module.constant_key(data))),
        ("section", module.global(function.id).section.clone()),
        ("alignstack", stack_alignment),
    ]
}

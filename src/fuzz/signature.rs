//! What the failures of one bug have in common, as the name of a folder.

use std::collections::{BTreeSet, HashSet};

use refines_ir::{Instruction, Module, Op};

use crate::reduce::command::Failure;
use crate::system::digest;

const LONGEST: usize = 120;

/// The pass, the kind of fault, and the operations that the pass removed, or else rewrote, or else added.
pub(super) fn of(failure: &Failure) -> String {
    let (symptom, name) = (failure.symptom(), &failure.record.function);
    let kind = match (symptom.fault, &failure.after) {
        (Some(fault), _) => format!("{fault:?}").to_lowercase(),
        (None, Some(_)) => "symbol".to_owned(),
        (None, None) => "crash".to_owned(),
    };
    let [before, after] = [&failure.before, &failure.after].map(|it| it.as_ref().map(|it| &it.module));
    let choices = [lost(before, after, name), only_in(before, after, name), only_in(after, before, name)];
    let operations =
        Vec::from_iter(choices.into_iter().find(|it| !it.is_empty()).unwrap_or_default()).join("+");
    let whole = format!("{}-{kind}-{operations}", symptom.pass.trim_end_matches("Pass"));
    let is_safe = |it: char| it.is_ascii_alphanumeric() || "-+.".contains(it);
    let safe: String =
        whole.trim_end_matches('-').chars().map(|it| if is_safe(it) { it } else { '_' }).collect();
    if safe.len() > LONGEST {
        format!("{}-{:08x}", &safe[..LONGEST - 9], digest(&whole) as u32)
    } else {
        safe
    }
}

/// The operations that a function has more often than the other module's version, whatever their operands.
fn lost(own: Option<&Module>, other: Option<&Module>, function: &str) -> BTreeSet<String> {
    let [own, other] = [own, other].map(|module| {
        Vec::from_iter(instructions(module, function).filter_map(|(module, it)| operation(module, it)))
    });
    let count = |all: &[String], name: &String| all.iter().filter(|&it| it == name).count();
    own.iter().filter(|name| count(&own, name) > count(&other, name)).cloned().collect()
}

/// The operations of those instructions of a function that the other module's version lacks.
fn only_in(own: Option<&Module>, other: Option<&Module>, function: &str) -> BTreeSet<String> {
    let kept: HashSet<&str> =
        instructions(other, function).map(|(module, it)| module.slice(it.span)).collect();
    let lost = instructions(own, function).filter(|(module, it)| !kept.contains(module.slice(it.span)));
    lost.filter_map(|(module, instruction)| operation(module, instruction)).collect()
}

fn instructions<'m>(
    module: Option<&'m Module>,
    function: &str,
) -> impl Iterator<Item = (&'m Module, &'m Instruction)> + use<'m> {
    let body = module.and_then(|it| Some((it, it.find_function(function)?.body.as_ref()?)));
    body.into_iter().flat_map(|(module, body)| body.instructions().map(move |it| (module, it)))
}

/// `None` for what changes along with anything else.
fn operation(module: &Module, instruction: &Instruction) -> Option<String> {
    let name = match &instruction.op {
        Op::Ret { .. } | Op::Br { .. } | Op::CondBr { .. } => return None,
        Op::Load { access, .. } | Op::Store { access, .. } if access.volatile => "volatile",
        Op::Load { access, .. } | Op::Store { access, .. } if access.atomic.is_some() => "atomic",
        // One fold usually serves all five.
        Op::FloatBinary { .. } => "fbinop",
        Op::Call(call) => {
            let callee = call.direct_callee().and_then(|id| module.global(id).as_function());
            callee.and_then(|it| it.intrinsic_name()).unwrap_or("call")
        }
        op => op.name(),
    };
    // One fold usually serves an x86 intrinsic in each extension and at each width.
    Some(match name.strip_prefix("x86.").and_then(|rest| rest.split_once('.')) {
        Some((_, rest)) => {
            format!("x86.{}", rest.trim_end_matches(|it: char| it == '.' || it.is_ascii_digit()))
        }
        None => name.to_owned(),
    })
}

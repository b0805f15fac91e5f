//! Metadata that must be equal, such as `!fpmath` and `!mmra`. Each execution of an instruction that has it
//! in the target must stand for one that has it in the source.

use refines_ir::{Attachment, ConstantKind, Module};
use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, EffectKind, Run, Step};
use refines_semantics::roles::{self, Role};
use refines_semantics::value::Lane;
use refines_term::Term;

use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};

/// Requires that of the target's run. To be called on the source, at its end.
pub fn require_metadata_kept<'m>(m: &mut PairMachine<'_, 'm>, target: &Run<'m>) {
    let source = std::mem::take(&mut m.execution.run);
    for (index, step) in target.steps.iter().enumerate() {
        for attachment in &step.instruction.metadata {
            if matches!(roles::of_metadata(&attachment.kind), Some(Role::MustBeEqual(_))) {
                require_in_source(m, &source, target, index, attachment);
            }
        }
    }
    for step in source.steps.iter().filter(|step| step.instruction.attachment("fpmath").is_some()) {
        if !target.steps.iter().any(|theirs| is_repeated(step, theirs)) {
            m.world_mut().approximate(step.active, Approximation::InexactOperation);
        }
    }
    m.execution.run = source;
}

fn require_in_source(
    m: &mut PairMachine<'_, '_>,
    source: &Run<'_>,
    target: &Run<'_>,
    index: usize,
    attachment: &Attachment,
) {
    let (t, step, modules) = (m.terms(), &target.steps[index], [m.pair.source.module, m.pair.target.module]);
    let has_it = |ours: &Step<'_>| {
        ours.instruction.attachment(&attachment.kind).is_some_and(|own| allows(modules, own, attachment))
    };
    let marked: Vec<usize> = (0..source.steps.len()).filter(|&at| has_it(&source.steps[at])).collect();
    let events = events_of(target, index);
    let mut is_kept = if let Some(&(_, number)) = events.first() {
        let ours = marked.iter().flat_map(|&at| events_of(source, at));
        t.any(ours.map(|(when, own)| t.and(when, t.eq(own, number))))
    } else if &*attachment.kind == "fpmath" {
        let ours: Vec<Lane> = marked.iter().flat_map(|&at| source.steps[at].result.clone()).collect();
        let is_computed = |&lane: &Lane| {
            let found = t.any(ours.iter().map(|&own| is_same(m, own, lane)));
            t.or(m.plain(lane.poison), found)
        };
        t.all(step.result.iter().map(is_computed))
    } else {
        let alike = marked.iter().map(|&at| &source.steps[at]).filter(|ours| is_alike(ours, step));
        t.any(alike.map(|ours| {
            let lanes = ours.operands.iter().flatten().zip(step.operands.iter().flatten());
            t.all(lanes.map(|(&own, &lane)| is_same(m, own, lane)))
        }))
    };
    // Where two instructions have become one, both must have had it.
    let differs = |it: &Step<'_>| {
        it.instruction.attachment(&attachment.kind).is_none_or(|it| it.node != attachment.node)
    };
    if events.is_empty() && !target.steps.iter().any(|it| is_repeated(it, step) && differs(it)) {
        let merged = source.steps.iter().filter(|ours| is_repeated(ours, step) && !has_it(ours));
        is_kept = t.and(is_kept, t.not(t.any(merged.map(|ours| ours.active))));
    }
    let what = format!("adds or changes !{}", attachment.kind);
    let is_certain = marked.is_empty() || !events.is_empty();
    m.pair.require_apart(Obligation {
        target_step: Some(index),
        doubt: (!is_certain).then_some(Approximation::MovedMetadata(attachment.kind.to_string())),
        ..Obligation::never(Mismatch::Claim(what), t.and(step.active, t.not(is_kept)))
    });
}

/// Whether the source's attachment allows all that the target's does.
fn allows([source, target]: [&Module; 2], ours: &Attachment, theirs: &Attachment) -> bool {
    // Positive numbers are ordered as their bits are.
    let error = |module: &Module, attachment: &Attachment| match module
        .node(attachment.node)
        .operands()
        .first()?
        .as_constant()?
        .kind()
    {
        ConstantKind::Float(bits) => Some(*bits),
        _ => None,
    };
    match error(source, ours).zip(error(target, theirs)) {
        Some((allowed, asked)) if &*ours.kind == "fpmath" => asked <= allowed,
        _ => source.node_key(ours.node) == target.node_key(theirs.node),
    }
}

/// The numbers of the events that a step may be, each with the condition under which it is.
fn events_of(run: &Run<'_>, step: usize) -> Vec<(Term, Term)> {
    let effects = run.effects.iter().filter(|effect| effect.step == step);
    let numbered = effects.filter_map(|effect| match effect.kind {
        EffectKind::Answer { event, .. } => Some((effect.when, event?)),
        _ => None,
    });
    numbered.collect()
}

fn is_alike(a: &Step<'_>, b: &Step<'_>) -> bool {
    a.instruction.op.name() == b.instruction.op.name() && a.instruction.ty == b.instruction.ty
}

fn is_repeated(a: &Step<'_>, b: &Step<'_>) -> bool {
    is_alike(a, b) && a.operands == b.operands
}

fn is_same(m: &mut PairMachine<'_, '_>, a: Lane, b: Lane) -> Term {
    let (t, a, b) = (m.terms(), m.plain(a.bits), m.plain(b.bits));
    if t.width(a) == t.width(b) { t.eq(a, b) } else { Term::FALSE }
}

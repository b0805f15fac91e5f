//! The hints that let the loop vectoriser reorder a floating-point reduction, whatever its flags.

use refines_ir::{Instruction, Metadata, Op, Span};
use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, Definition, LoopOutline, loops_of};

use crate::machine::PairMachine;
use crate::state::instructions;

/// Where the target has vectorised such a loop, a run that enters it refutes nothing. To be called on the source,
/// at its end.
pub fn doubt_forced_vectorization(m: &mut PairMachine<'_, '_>) {
    let source = m.pair.source;
    let forced = forced_loops(source, &m.frame().flow.loops, m.config.forced_vectorization);
    if adds_vectorization_hint(source, m.pair.target) {
        m.world_mut()
            .leave_unchecked(Approximation::UncheckedPromise("lets the vectoriser reorder a reduction"));
    }
    if forced.is_empty() || signs_of_vectorization(m.pair.target) <= signs_of_vectorization(source) {
        return;
    }
    let entries = m.execution.run.loops_entered.iter().filter(|(span, _)| forced.contains(span));
    let when = m.terms().any(entries.map(|&(_, when)| when));
    m.world_mut().approximate(when, Approximation::ForcedVectorization);
}

/// Whether only the target has such a hint.
pub fn adds_vectorization_hint(source: Definition<'_>, target: Definition<'_>) -> bool {
    let is_marked = |it: &Instruction| it.attachment("llvm.loop").is_some();
    instructions(target.function).any(is_marked)
        && !forced_loops(target, &loops_of(target, |_| None), false).is_empty()
        && !loops_of(source, |_| None).iter().any(|it| has_hint(source, it))
}

/// The headers of the loops that carry a floating-point number and have such a hint, as all do if `is_forced`.
fn forced_loops(side: Definition<'_>, loops: &[LoopOutline], is_forced: bool) -> Vec<Span> {
    let body = side.function.body.as_ref().expect("the function has a body");
    let carries_float = |it: &&LoopOutline| {
        body.blocks[it.header]
            .instructions
            .iter()
            .any(|it| matches!(it.op, Op::Phi { .. }) && it.ty.is_float())
    };
    let forced = loops.iter().filter(carries_float).filter(|it| is_forced || has_hint(side, it));
    forced.map(|it| body.blocks[it.header].span).collect()
}

fn has_hint(side: Definition<'_>, outline: &LoopOutline) -> bool {
    let value = |name| outline.properties(side, name).into_iter().flatten().find_map(number);
    value("llvm.loop.vectorize.enable") == Some(1) || value("llvm.loop.vectorize.width") > Some(1)
}

fn number(operand: &Metadata) -> Option<u64> {
    operand.as_constant()?.as_u64()
}

/// How many loops are marked as vectorised, and how many instructions give floating-point vectors.
fn signs_of_vectorization(side: Definition<'_>) -> usize {
    let loops = loops_of(side, |_| None);
    let marked = loops.iter().filter(|it| !it.properties(side, "llvm.loop.isvectorized").is_empty());
    let instructions = side.function.body.iter().flat_map(|body| body.instructions());
    marked.count() + instructions.filter(|it| it.ty.scalar().is_float() && !it.ty.is_float()).count()
}

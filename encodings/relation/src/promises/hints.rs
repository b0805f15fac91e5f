//! The hints that let the loop vectoriser reorder a floating-point reduction, whatever its flags.

use refines_ir::{Metadata, Op};
use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, Definition, LoopOutline, loops_of};

use crate::machine::PairMachine;

/// Where the target has vectorised such a loop, a run that enters it refutes nothing. To be called on the source,
/// at its end.
pub fn doubt_forced_vectorization(m: &mut PairMachine<'_, '_>) {
    let (source, body) = (m.pair.source, m.frame().body);
    let carries_float = |outline: &LoopOutline| {
        let mut instructions = body.blocks[outline.header].instructions.iter();
        instructions.any(|it| matches!(it.op, Op::Phi { .. }) && it.ty.is_float())
    };
    let flow = m.frame().flow.clone();
    let is_forced = |outline: &&LoopOutline| {
        let value = |name| outline.properties(source, name).into_iter().flatten().find_map(number);
        carries_float(outline)
            && (m.config.forced_vectorization
                || value("llvm.loop.vectorize.enable") == Some(1)
                || value("llvm.loop.vectorize.width") > Some(1))
    };
    let forced: Vec<_> = flow.loops.iter().filter(is_forced).map(|it| body.blocks[it.header].span).collect();
    if forced.is_empty() || signs_of_vectorization(m.pair.target) <= signs_of_vectorization(source) {
        return;
    }
    let entries = m.execution.run.loops_entered.iter().filter(|(span, _)| forced.contains(span));
    let when = m.terms().any(entries.map(|&(_, when)| when));
    m.world_mut().approximate(when, Approximation::ForcedVectorization);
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

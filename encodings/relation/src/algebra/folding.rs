//! Constant folding of functions such as `sin`, whose results are otherwise unknown.

use refines_semantics::float;
use refines_semantics::machine::Context;
use refines_semantics::model::Assumption;
use refines_term::{FloatFormat, Term};

use crate::machine::PairMachine;
use crate::side::Side;

/// Takes `result` to be `value`, where the source applies a function to constants and the target does not.
pub fn fold_elementary(m: &mut PairMachine<'_, '_>, format: FloatFormat, result: Term, value: f64) {
    // A call that stays only for its effects has been folded too.
    if m.side == Side::Target && is_result_unused(m) {
        return;
    }
    if m.pair.algebra.folded.insert(result) && m.side == Side::Source {
        let f = float::float_builder(m, format);
        m.know(f.t.eq(result, f.number(value)));
        m.assume(Assumption::AccurateLibm);
    }
}

/// Whether no instruction uses the result of the current one.
pub(super) fn is_result_unused(m: &PairMachine<'_, '_>) -> bool {
    let result = m.execution.step.and_then(|step| m.execution.run.steps[step].instruction.result);
    let mut operands = m.frame().body.instructions().flat_map(|instruction| instruction.operands());
    result.is_none_or(|result| operands.all(|operand| operand.as_local() != Some(result)))
}

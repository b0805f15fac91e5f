//! The string attributes that let passes treat a whole function as if it had fast-math flags.

use refines_ir::{FpClass, Instruction, Op};
use refines_semantics::execute::FLOAT_LICENCES;
use refines_semantics::float;
use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, Definition};
use refines_semantics::value::Value;
use refines_term::Term;

use crate::machine::PairMachine;
use crate::obligation::Mismatch;
use crate::side::Side;

/// A target that adds one is wrong if it computes with a number that the attribute is about. It is never
/// proved, since the attribute covers results too.
pub fn check_float_licences(m: &mut PairMachine<'_, '_>, instruction: &Instruction, operands: &[Value]) {
    let (t, sides) = (m.terms(), [m.pair.source, m.pair.target]);
    let is_added = |name: &str| {
        let is_set = |side: Definition<'_>| side.function.attributes.string(name) == Some("true");
        is_set(sides[1]) && !is_set(sides[0])
    };
    if m.side == Side::Source || !FLOAT_LICENCES.iter().any(|(name, _)| is_added(name)) {
        return;
    }
    let types = instruction.operands().into_iter().map(|operand| m.type_of(operand));
    let floats: Vec<_> = types.zip(operands).filter(|(ty, _)| ty.scalar().is_float()).collect();
    if floats.is_empty() {
        return;
    }
    for (name, classes) in FLOAT_LICENCES.into_iter().filter(|(name, _)| is_added(name)) {
        let claim = format!("adds \"{name}\"");
        m.world_mut().leave_unchecked(Approximation::UncheckedChange(claim.clone()));
        let computes = matches!(instruction.op, Op::FloatBinary { .. })
            || classes != FpClass::ALL && !matches!(instruction.op, Op::Ret { .. } | Op::Store { .. });
        if !computes || !instruction.flags.is_empty() {
            continue;
        }
        let mut is_met = Term::FALSE;
        for (ty, value) in &floats {
            for &lane in value.iter() {
                let lane = m.plain_lane(lane);
                let inside = float::in_float_classes(m, ty.scalar(), lane.bits, classes);
                is_met = t.or(is_met, t.and(t.not(lane.poison), inside.unwrap_or(Term::FALSE)));
            }
        }
        m.require(m.obligation(Mismatch::Claim(claim), is_met));
    }
}

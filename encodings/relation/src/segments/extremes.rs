//! A minimum or a maximum that the source writes as a comparison and a `select`, and the target as an intrinsic.
//!
//! The source uses each operand twice, and so may pick two members of it. To pick the same member twice is one of its
//! choices, and gives what the intrinsic does. Either is poison if an operand is.

use refines_ir::{Instruction, IntPredicate, Op};
use refines_semantics::machine::Context;
use refines_semantics::value::{Lane, Value};
use refines_term::Terms;

use super::machine::SegmentMachine;
use super::values::Operation;
use crate::side::Side;

/// The result of such a `select`, which has those operands, if the target seems to have the intrinsic in its place.
pub fn narrowed(
    m: &mut SegmentMachine<'_, '_>,
    instruction: &Instruction,
    operands: &[Value],
) -> Option<Value> {
    use IntPredicate::{Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    let (t, code) = (m.terms(), m.code());
    let (Op::Select { .. }, Side::Source, [condition, a, b]) =
        (&instruction.op, m.side, &instruction.operands()[..])
    else {
        return None;
    };
    let Op::ICmp { predicate, lhs, rhs } = &code.body.instruction_of(condition.as_local()?)?.op else {
        return None;
    };
    if !instruction.ty.scalar().is_int() || ![[lhs, rhs], [rhs, lhs]].contains(&[*a, *b]) {
        return None;
    }
    let is_least = [Slt, Sle, Ult, Ule].contains(predicate) == (lhs == *a);
    let (name, function): (&str, Operation) = match (predicate, is_least) {
        (Slt | Sle | Sgt | Sge, true) => ("smin", Terms::smin),
        (Slt | Sle | Sgt | Sge, false) => ("smax", Terms::smax),
        (Ult | Ule | Ugt | Uge, true) => ("umin", Terms::umin),
        (Ult | Ule | Ugt | Uge, false) => ("umax", Terms::umax),
        _ => return None,
    };
    let [ours, theirs] = [0, 1].map(|side| {
        let code = &m.codes[side];
        code.instructions().filter(|(_, it)| code.definition.module.intrinsic_of(it) == Some(name)).count()
    });
    let [left, right] = if lhs == *a { [1, 2] } else { [2, 1] }.map(|position| &operands[position]);
    let lanes = left.iter().zip(right).map(|(&left, &right)| {
        let mut pair = [left, right];
        m.separate_lanes(&mut pair);
        Lane::new(function(t, pair[0].bits, pair[1].bits), t.or(pair[0].poison, pair[1].poison))
    });
    (theirs > ours).then(|| lanes.collect())
}

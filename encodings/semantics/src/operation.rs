//! Sends each operation that touches no memory, in an instruction or in a constant, to its rule.

use refines_ir::{CastOp, Flags, Op, Type};

use crate::machine::Machine;
use crate::model::Result;
use crate::value::{Lane, Value, scalar};
use crate::{float, freeze, integer, memory, shape, value, vector};

/// The result, of type `ty`, of an operation that does not touch memory.
pub fn compute_operation<'m>(
    m: &mut impl Machine<'m>,
    op: &Op,
    flags: Flags,
    ty: &Type,
    operands: &[Value],
) -> Result<Value> {
    let pairs = || operands[0].iter().copied().zip(operands[1].iter().copied());
    match op {
        Op::Binary { op, .. } => Ok(pairs().map(|(a, b)| integer::binary(m, *op, flags, a, b)).collect()),
        Op::ICmp { predicate, lhs, .. } => Ok(match m.type_of(lhs).scalar().address_space() {
            Some(space) => {
                pairs().map(|(a, b)| memory::compare_pointers(m, *predicate, flags, space, a, b)).collect()
            }
            None => pairs().map(|(a, b)| integer::compare(m, *predicate, flags, a, b)).collect(),
        }),
        Op::FloatBinary { .. } | Op::FNeg { .. } | Op::FCmp { .. } => {
            float::float_operation(m, op, flags, ty, operands)
        }
        Op::Cast { op: cast, value } => match cast {
            CastOp::FpTrunc
            | CastOp::FpExt
            | CastOp::FpToUi
            | CastOp::FpToSi
            | CastOp::UiToFp
            | CastOp::SiToFp => float::float_operation(m, op, flags, ty, operands),
            _ => cast_value(m, *cast, flags, &m.type_of(value), ty, &operands[0]),
        },
        Op::Select { .. } => {
            let chosen = select(m, &operands[0], &operands[1], &operands[2]);
            float::note_select_arms(m, flags, ty, &operands[1..])?;
            float::apply_fast_math(m, flags, ty, chosen)
        }
        Op::Freeze { .. } => Ok(freeze::freeze(m, &operands[0])),
        Op::ExtractElement { .. } => Ok(scalar(vector::extract_element(m, &operands[0], operands[1][0]))),
        Op::InsertElement { .. } => {
            Ok(vector::insert_element(m, &operands[0], operands[1][0], operands[2][0]))
        }
        Op::ShuffleVector { mask, .. } => vector::shuffle(m, &operands[0], &operands[1], mask, ty),
        Op::ExtractValue { aggregate, indices } => {
            Ok(operands[0][vector::member_lanes(m, &m.type_of(aggregate), indices)?].into())
        }
        Op::InsertValue { indices, .. } => {
            let mut result = operands[0].clone();
            result[vector::member_lanes(m, ty, indices)?].copy_from_slice(&operands[1]);
            Ok(result)
        }
        Op::GetElementPtr { source, in_range, .. } => {
            let space = ty.scalar().address_space().expect("the result is a pointer");
            // A scalar operand serves every lane.
            let lane = |value: &Value, index: usize| value[index % value.len()];
            let element = |m: &mut _, index| {
                let indices: Vec<Lane> = operands[1..].iter().map(|value| lane(value, index)).collect();
                memory::element_pointer(m, source, flags, space, lane(&operands[0], index), &indices)
            };
            let result: Value = (0..shape::lane_types(m, ty)?.len()).map(|index| element(m, index)).collect();
            if let Some(range) = in_range {
                memory::note_range(m, op, range, &result)?;
            }
            Ok(result)
        }
        _ => m.unsupported(format!("the instruction {}", op.name())),
    }
}

/// `select`.
pub fn select<'m>(m: &impl Machine<'m>, condition: &[Lane], if_true: &[Lane], if_false: &[Lane]) -> Value {
    let t = m.terms();
    if let [condition] = condition {
        let chosen = value::ite(t, condition.bits, if_true, if_false);
        return chosen.into_iter().map(|lane| lane.or_poison(t, condition.poison)).collect();
    }
    let lanes = condition.iter().zip(if_true.iter().zip(if_false));
    lanes
        .map(|(condition, (&a, &b))| Lane::ite(t, condition.bits, a, b).or_poison(t, condition.poison))
        .collect()
}

/// A conversion that involves no floating-point arithmetic.
pub fn cast_value<'m>(
    m: &mut impl Machine<'m>,
    op: CastOp,
    flags: Flags,
    from: &Type,
    to: &Type,
    value: &[Lane],
) -> Result<Value> {
    let (t, width) = (m.terms(), shape::lane_width(m, to.scalar()));
    shape::lane_types(m, to)?;
    let lanes = value.iter().copied();
    match (op, from.scalar().address_space(), to.scalar().address_space()) {
        (CastOp::Trunc, ..) => Ok(lanes.map(|lane| integer::truncate(m, flags, lane, width)).collect()),
        (CastOp::ZExt, ..) => Ok(lanes.map(|lane| integer::zero_extend(m, flags, lane, width)).collect()),
        (CastOp::SExt, ..) => {
            Ok(lanes.map(|lane| Lane::new(t.sext(lane.bits, width), lane.poison)).collect())
        }
        (CastOp::PtrToInt, Some(space), _) => {
            Ok(lanes.map(|lane| memory::pointer_to_int(m, space, lane, width)).collect())
        }
        (CastOp::PtrToAddr, Some(space), _) => {
            Ok(lanes.map(|lane| memory::address_of(m, space, lane)).collect())
        }
        (CastOp::IntToPtr, _, Some(space)) => {
            Ok(lanes.map(|lane| memory::int_to_pointer(m, space, lane)).collect())
        }
        (CastOp::AddrSpaceCast, Some(from), Some(to)) => {
            Ok(lanes.map(|lane| memory::cast_space(m, flags, from, to, lane)).collect())
        }
        _ => vector::bitcast(m, value, to),
    }
}

//! Constants and operands as values.

use refines_ir::{Constant, ConstantKind, Type};
use refines_term::{Bits, Term};

use super::instruction::operands_of;
use crate::machine::Machine;
use crate::model::Result;
use crate::value::{Lane, Value, scalar};
use crate::{memory, operation, shape};

/// The value of a constant.
pub fn constant_value<'m>(m: &mut impl Machine<'m>, constant: &Constant) -> Result<Value> {
    let (t, ty) = (m.terms(), constant.ty());
    match constant.kind() {
        ConstantKind::Int(value) => {
            shape::uniform(m, ty, Term::FALSE, |_, width| t.constant(Bits::from_biguint(width, value)))
        }
        ConstantKind::Float(bits) => {
            shape::uniform(m, ty, Term::FALSE, |_, width| t.constant(Bits::new(width, *bits)))
        }
        ConstantKind::Null | ConstantKind::Zero => {
            let types = shape::lane_types(m, ty)?;
            let zero = |ty: &Type| match ty.address_space() {
                Some(space) => memory::null_pointer(m, space),
                None => Lane::defined(t.zero(shape::lane_width(m, ty))),
            };
            Ok(types.iter().map(zero).collect())
        }
        ConstantKind::Undef => shape::undef_value(m, ty),
        ConstantKind::Poison => shape::poison_value(m, ty),
        ConstantKind::Aggregate(members) => constant_members(m, ty, members.iter()),
        ConstantKind::Splat(lane) => {
            let count = shape::lane_types(m, ty)?.len();
            constant_members(m, ty, std::iter::repeat_n(lane, count))
        }
        ConstantKind::Bytes(bytes) => {
            shape::lane_types(m, ty)?;
            Ok(bytes.iter().map(|&byte| Lane::defined(t.int(8, byte.into()))).collect())
        }
        ConstantKind::Global(id) => memory::global_address(m, *id).map(scalar),
        ConstantKind::BlockAddress { function, block } => {
            Ok(scalar(memory::block_address(m, *function, block)))
        }
        ConstantKind::DsoLocalEquivalent(_) => m.unsupported("dso_local_equivalent"),
        ConstantKind::NoCfi(_) => m.unsupported("no_cfi"),
        ConstantKind::PtrAuth(_) => m.unsupported("a ptrauth constant"),
        ConstantKind::Expr { op, flags } => {
            let operands = operands_of(m, op)?;
            operation::compute_operation(m, op, *flags, ty, &operands)
        }
    }
}

fn constant_members<'m, 'c>(
    m: &mut impl Machine<'m>,
    ty: &Type,
    members: impl Iterator<Item = &'c Constant>,
) -> Result<Value> {
    shape::lane_types(m, ty)?;
    let mut values = members.map(|member| constant_value(m, member)).collect::<Result<Vec<_>>>()?;
    m.separate(&mut values);
    Ok(values.into_iter().flatten().collect())
}

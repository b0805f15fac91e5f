//! Constants and operands as values.

use refines_ir::{Constant, ConstantKind, Operand, Type};
use refines_term::{Bits, Term};

use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::value::{Lane, Value, scalar};

impl Encoder<'_, '_> {
    /// The value of an operand. Metadata and inline assembly have no lanes.
    pub(crate) fn operand(&mut self, operand: &Operand) -> Result<Value> {
        match operand {
            Operand::Local(value) => Ok(self.frame.values[*value].clone()),
            Operand::Constant(constant) => self.constant(constant),
            Operand::Metadata(_) | Operand::InlineAsm(_) => Ok(Value::new()),
        }
    }

    /// The type of an operand.
    pub(crate) fn type_of(&self, operand: &Operand) -> Type {
        self.frame.body.type_of(operand)
    }

    /// The value of a constant.
    pub(crate) fn constant(&mut self, constant: &Constant) -> Result<Value> {
        let (t, ty) = (self.t, constant.ty());
        match constant.kind() {
            ConstantKind::Int(value) => {
                self.uniform(ty, Term::FALSE, |_, width| t.constant(Bits::from_biguint(width, value)))
            }
            ConstantKind::Float(bits) => {
                self.uniform(ty, Term::FALSE, |_, width| t.constant(Bits::new(width, *bits)))
            }
            ConstantKind::Null | ConstantKind::Zero => {
                let types = self.lane_types(ty)?;
                let zero = |ty: &Type| match ty.address_space() {
                    Some(space) => self.null(space),
                    None => Lane::defined(t.zero(self.lane_width(ty))),
                };
                Ok(types.iter().map(zero).collect())
            }
            ConstantKind::Undef => self.undef(ty),
            ConstantKind::Poison => self.poison(ty),
            ConstantKind::Aggregate(members) => self.constant_members(ty, members.iter()),
            ConstantKind::Splat(lane) => {
                let count = self.lane_types(ty)?.len();
                self.constant_members(ty, std::iter::repeat_n(lane, count))
            }
            ConstantKind::Bytes(bytes) => {
                self.lane_types(ty)?;
                Ok(bytes.iter().map(|&byte| Lane::defined(t.int(8, byte.into()))).collect())
            }
            ConstantKind::Global(id) => self.global_address(*id).map(scalar),
            ConstantKind::BlockAddress { function, block } => {
                Ok(scalar(self.block_address(*function, block)))
            }
            ConstantKind::DsoLocalEquivalent(_) => self.unsupported("dso_local_equivalent"),
            ConstantKind::NoCfi(_) => self.unsupported("no_cfi"),
            ConstantKind::PtrAuth(_) => self.unsupported("a ptrauth constant"),
            ConstantKind::Expr { op, flags } => {
                let operands = self.operands_of(op)?;
                self.operation(op, *flags, ty, &operands)
            }
        }
    }

    fn constant_members<'c>(
        &mut self,
        ty: &Type,
        members: impl Iterator<Item = &'c Constant>,
    ) -> Result<Value> {
        self.lane_types(ty)?;
        let mut values = members.map(|member| self.constant(member)).collect::<Result<Vec<_>>>()?;
        self.world.undefs.separate(self.t, &mut values);
        Ok(values.into_iter().flatten().collect())
    }
}

//! The instructions that are covered on integers of over 128 bits. Any other finds that the type has no shape.

use refines_ir::{BinaryOp, CastOp, Instruction, Op, Operand};

use super::Compiler;
use crate::program::code::{Action, Slot, WideOp};
use crate::program::shape::wide_width;
use crate::stop::{Flow, unsupported};

impl<'m> Compiler<'_, 'm> {
    /// As [`Self::slot`], but a wide integer gives its first limb.
    pub(super) fn slot_or_limbs(&mut self, operand: &Operand) -> Flow<Slot> {
        match operand {
            Operand::Local(value) if self.is_wide(operand) => Ok(self.slots[value.as_u32() as usize]),
            Operand::Constant(constant) => {
                Ok(self.constants(self.program.constant_or_limbs(self.module, constant, self.at)?))
            }
            _ => self.slot(operand),
        }
    }

    fn is_wide(&self, operand: &Operand) -> bool {
        wide_width(&self.body.type_of(operand)).is_some()
    }

    /// Emits the steps of an instruction, if it is one of those.
    pub(super) fn on_wide_integers(&mut self, instruction: &'m Instruction) -> Flow<bool> {
        let takes_wide = match &instruction.op {
            Op::Store { value, .. } | Op::Cast { value, .. } | Op::ICmp { lhs: value, .. } => {
                self.is_wide(value)
            }
            _ => false,
        };
        if !takes_wide && wide_width(&instruction.ty).is_none() {
            return Ok(false);
        }
        let shape = self.program.shape_or_limbs(&instruction.ty)?;
        let (lanes, flags) = (shape.lanes.len(), instruction.flags);
        let mut operation = |op, lhs: &Operand, rhs: &Operand| -> Flow<Action<'m>> {
            let operands = [self.slot_or_limbs(lhs)?, self.slot_or_limbs(rhs)?];
            let width = self.body.type_of(lhs).int_width().expect("the operand was verified");
            Ok(Action::Wide { op, flags, width, operands })
        };
        let action = match &instruction.op {
            Op::Phi { .. } => return Ok(true),
            Op::Binary { op: BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem, .. } => {
                return unsupported("a division of over 128 bits");
            }
            Op::Binary { op, lhs, rhs } => operation(WideOp::Binary(*op), lhs, rhs)?,
            Op::ICmp { predicate, lhs, rhs } => operation(WideOp::Compare(*predicate), lhs, rhs)?,
            Op::Cast { op: op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt), value } => {
                let to = instruction.ty.int_width().expect("the cast was verified");
                operation(WideOp::Cast(*op, to), value, value)?
            }
            Op::Select { condition, if_true, if_false } => Action::Select {
                condition: self.spread(condition)?,
                if_true: self.slot_or_limbs(if_true)?,
                if_false: self.slot_or_limbs(if_false)?,
                shape,
            },
            Op::Freeze { value } => Action::Freeze { value: self.slot_or_limbs(value)?, shape },
            Op::Load { pointer, access } => {
                let (pointer, access) = (self.slot(pointer)?, self.access(instruction, access, shape)?);
                if access.promises.as_ref().is_some_and(|promises| promises.may_poison()) {
                    return unsupported("a range of over 128 bits");
                }
                self.emit(instruction, lanes, Action::Load { pointer, access });
                Action::JoinLimbs
            }
            Op::Store { value, pointer, access } => {
                let stored = self.program.shape_or_limbs(&self.body.type_of(value))?;
                Action::Store {
                    pointer: self.slot(pointer)?,
                    value: self.slot_or_limbs(value)?,
                    access: self.access(instruction, access, stored)?,
                }
            }
            _ => return Ok(false),
        };
        self.emit(instruction, lanes, action);
        Ok(true)
    }
}

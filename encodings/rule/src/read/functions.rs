//! The functions of constant expressions, and the predicates of preconditions.

use refines_ir::BinaryOp::{AShr, Add, And, LShr, Mul, Or, Shl, Sub, UDiv, URem, Xor};
use refines_ir::IntPredicate::{Eq, Ne, Sge, Sgt, Slt, Uge, Ugt, Ule, Ult};

use super::builder::Builder;
use super::cursor::Result;
use super::expression::int;
use crate::rule::{Instruction, Op, Operand, Value};
use crate::types::{Constraint, Shape};

impl Builder<'_> {
    /// The result of a function or a predicate, if there is one of that name for so many arguments.
    pub fn function(&mut self, name: &str, arguments: &[Operand]) -> Result<Option<Operand>> {
        let is_constant = arguments.iter().all(|it| self.is_constant(it));
        // An analysis may always fail, so that it has failed says nothing.
        if matches!(name, "hasOneUse" | "OneUse") && arguments.len() == 1 {
            return Ok(Some(self.truth(!self.is_negated)));
        }
        if let Some(holds) = self.predicate(name, arguments)? {
            return Ok(Some(if is_constant || !self.is_negated { holds } else { self.truth(false) }));
        }
        match arguments {
            [a] => self.unary_function(name, a.clone()),
            [a, b] => self.binary_function(name, a.clone(), b.clone()),
            _ => Ok(None),
        }
    }

    /// Whether an operand is made of constants alone.
    pub fn is_constant(&mut self, operand: &Operand) -> bool {
        let (mut pending, mut seen) = (vec![operand.value.clone()], std::collections::HashSet::new());
        while let Some(value) = pending.pop() {
            match value {
                Value::Parameter(position) if !self.rule.parameters[position].is_constant => return false,
                Value::Result(index) if seen.insert(index) => {
                    let Instruction { name, operands, .. } = &self.instructions()[index];
                    if !name.is_empty() && !name.starts_with('C') {
                        return false;
                    }
                    pending.extend(operands.iter().map(|it| it.value.clone()));
                }
                _ => {}
            }
        }
        true
    }

    fn predicate(&mut self, name: &str, arguments: &[Operand]) -> Result<Option<Operand>> {
        Ok(Some(match (name, arguments) {
            ("isPowerOf2OrZero", [a]) => {
                let below = self.binary(Add, a.clone(), int(-1, a.ty))?;
                self.are_disjoint(a.clone(), below)?
            }
            ("isPowerOf2" | "isSignBit" | "isShiftedMask", [a]) => {
                let rest = match name {
                    "isSignBit" => self.binary(Add, a.clone(), a.clone())?,
                    "isPowerOf2" => {
                        let below = self.binary(Add, a.clone(), int(-1, a.ty))?;
                        self.binary(And, a.clone(), below)?
                    }
                    _ => {
                        let below = self.binary(Add, a.clone(), int(-1, a.ty))?;
                        let filled = self.binary(Or, a.clone(), below)?;
                        let above = self.binary(Sub, filled.clone(), int(-1, a.ty))?;
                        self.binary(And, filled, above)?
                    }
                };
                let (is_set, is_all) =
                    (self.compare(Ne, a.clone(), int(0, a.ty))?, self.compare(Eq, rest, int(0, a.ty))?);
                self.binary(And, is_set, is_all)?
            }
            ("MaskedValueIsZero", [a, b]) => self.are_disjoint(a.clone(), b.clone())?,
            ("WillNotOverflowUnsignedSub", [a, b]) => self.compare(Uge, a.clone(), b.clone())?,
            ("WillNotOverflowUnsignedAdd", [a, b]) => {
                let room = self.binary(Xor, a.clone(), int(-1, a.ty))?;
                self.compare(Uge, room, b.clone())?
            }
            ("WillNotOverflowSignedAdd" | "WillNotOverflowSignedSub", [a, b]) => {
                // A sum overflows if its sign is that of neither addend; `a` is the sum of `a - b` and `b`.
                let adds = name.ends_with("Add");
                let result = self.binary(if adds { Add } else { Sub }, a.clone(), b.clone())?;
                let (sum, addend) = if adds { (result, a.clone()) } else { (a.clone(), result) };
                let (first, second) =
                    (self.binary(Xor, sum.clone(), addend)?, self.binary(Xor, sum, b.clone())?);
                let both = self.binary(And, first, second)?;
                self.compare(Sge, both, int(0, a.ty))?
            }
            ("WillNotOverflowSignedMul" | "WillNotOverflowUnsignedMul", [a, b]) => {
                let intrinsic =
                    if name.contains("Unsigned") { "umul.with.overflow" } else { "smul.with.overflow" };
                let (ty, flag) = (self.common_type(&[a, b], Shape::AnyInt)?, self.new_type(Shape::Int(1)));
                let both = self.new_type(Shape::Struct(vec![ty, flag]));
                let both = self.emit(Op::Intrinsic(intrinsic), arguments.to_vec(), both)?;
                let overflows = self.emit(Op::Typed("extractvalue", ", 1".to_owned()), vec![both], flag)?;
                self.binary(Xor, overflows, int(1, flag))?
            }
            ("WillNotOverflowUnsignedShl", [a, b]) => {
                let shifted = self.fold(Shl, a.clone(), b.clone())?;
                let back = self.fold(LShr, shifted, b.clone())?;
                self.compare(Eq, back, a.clone())?
            }
            _ => return Ok(None),
        }))
    }

    fn are_disjoint(&mut self, a: Operand, b: Operand) -> Result<Operand> {
        let common = self.binary(And, a, b)?;
        self.compare(Eq, int(0, common.ty), common)
    }

    fn unary_function(&mut self, name: &str, a: Operand) -> Result<Option<Operand>> {
        let (from, to) = (a.ty, self.new_type(Shape::AnyInt));
        if name == "width" {
            return Ok(Some(Operand { value: Value::Width(from), ty: to }));
        }
        self.require(from, Shape::AnyInt)?;
        Ok(Some(match name {
            "zext" | "sext" | "trunc" => {
                let (op, constraint) = match name {
                    "zext" => (Op::ZExt, Constraint::Narrower(from, to)),
                    "sext" => (Op::SExt, Constraint::Narrower(from, to)),
                    _ => (Op::Trunc, Constraint::Narrower(to, from)),
                };
                self.rule.types.constraints.push(constraint);
                // No one width is narrow enough for every choice of the operand's.
                if name == "trunc" {
                    self.rule.types.tie(to);
                }
                self.emit(op, vec![a], to)?
            }
            "abs" => {
                let (is_negative, negated) =
                    (self.compare(Slt, a.clone(), int(0, from))?, self.binary(Sub, int(0, from), a.clone())?);
                self.select(is_negative, negated, a)?
            }
            "log2" | "countLeadingZeros" | "countTrailingZeros" => {
                let (intrinsic, no) =
                    (if name == "countTrailingZeros" { "cttz" } else { "ctlz" }, self.truth(false));
                let mut count = self.emit(Op::Intrinsic(intrinsic), vec![a, no], from)?;
                if name == "log2" {
                    let last =
                        self.binary(Add, Operand { value: Value::Width(from), ty: from }, int(-1, from))?;
                    count = self.binary(Sub, last, count)?;
                }
                self.emit(Op::Resize, vec![count], to)?
            }
            "ComputeNumSignBits" if !self.in_target => {
                // An analysis may find any number of them, up to all that the value has.
                let is_negative = self.compare(Slt, a.clone(), int(0, from))?;
                let (inverted, no) = (self.binary(Xor, a.clone(), int(-1, from))?, self.truth(false));
                let magnitude = self.select(is_negative, inverted, a)?;
                let count = self.emit(Op::Intrinsic("ctlz"), vec![magnitude, no], from)?;
                let known = self.parameter(&format!("known-{}", self.rule.parameters.len()), true);
                let is_right = self.compare(Ule, known.clone(), count)?;
                self.assume(is_right)?;
                self.rule.analyses_values = true;
                self.emit(Op::Resize, vec![known], to)?
            }
            "computeKnownZeroBits" | "computeKnownOneBits" if !self.in_target => {
                // Any bits may be known, provided that the value has them.
                let known = self.parameter(&format!("known-{}", self.rule.parameters.len()), true);
                let set = if name == "computeKnownOneBits" { self.binary(Xor, a, int(-1, from))? } else { a };
                let is_right = self.are_disjoint(known.clone(), set)?;
                self.assume(is_right)?;
                self.rule.analyses_values = true;
                known
            }
            _ => return Ok(None),
        }))
    }

    fn binary_function(&mut self, name: &str, a: Operand, b: Operand) -> Result<Option<Operand>> {
        let operations = [("lshr", LShr), ("ashr", AShr), ("udiv", UDiv), ("urem", URem), ("mul", Mul)];
        if let Some((_, op)) = operations.into_iter().find(|(known, _)| *known == name) {
            return self.fold(op, a, b).map(Some);
        }
        let extremes =
            [("max", Sgt), ("smax", Sgt), ("umax", Ugt), ("min", Slt), ("smin", Slt), ("umin", Ult)];
        let Some((_, order)) = extremes.into_iter().find(|(known, _)| *known == name) else {
            return Ok(None);
        };
        let is_first = self.compare(order, a.clone(), b.clone())?;
        self.select(is_first, a, b).map(Some)
    }
}

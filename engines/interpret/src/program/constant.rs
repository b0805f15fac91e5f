//! The values of constants, and the first contents of globals.

use refines_ir::{
    CastOp, Constant, ConstantKind, Flags, GlobalId, GlobalKind, Module, Op, Operand, Type, TypeKind,
};
use smallvec::smallvec;

use super::Program;
use super::shape::wide_width;
use crate::operations::{cast, integer, wide};
use crate::stop::{Flow, unsupported};
use crate::storage::{Byte, Storage, encode};
use crate::value::{Lane, Provenance, Value, mask, signed};

impl<'m> Program<'m> {
    /// The lanes of a constant of `module` that is written at `at`.
    pub(crate) fn constant(&self, module: &'m Module, constant: &Constant, at: u32) -> Flow<Value> {
        let shape = self.shape(constant.ty())?;
        let each = shape.lanes.iter().map(|lane| lane.1.width());
        Ok(match constant.kind() {
            ConstantKind::Int(value) => smallvec![Lane::new(value.try_into().unwrap_or(0))],
            ConstantKind::Float(bits) => smallvec![Lane::new(*bits)],
            ConstantKind::Null | ConstantKind::Zero => each.map(|_| Lane::ZERO).collect(),
            ConstantKind::Undef => each.map(|width| Lane::undef(width, at)).collect(),
            ConstantKind::Poison => each.map(|_| Lane::poison(at)).collect(),
            ConstantKind::Bytes(bytes) => bytes.iter().map(|&byte| Lane::new(byte.into())).collect(),
            ConstantKind::Splat(lane) => smallvec![self.constant(module, lane, at)?[0]; shape.lanes.len()],
            ConstantKind::Aggregate(members) => {
                let mut lanes = Value::new();
                for member in members {
                    lanes.extend(self.constant(module, member, at)?);
                }
                lanes
            }
            ConstantKind::Global(id) | ConstantKind::DsoLocalEquivalent(id) => {
                let global = module.global(*id);
                match &global.kind {
                    GlobalKind::Alias { aliasee, .. } if !global.is_interposable() => {
                        self.constant(module, aliasee, at)?
                    }
                    GlobalKind::Variable(_) | GlobalKind::Function(_) => smallvec![self.address_of(global)?],
                    _ => return unsupported("an ifunc, or an alias that the linker may replace"),
                }
            }
            ConstantKind::Expr { op, flags } if shape.lanes.len() == 1 => {
                smallvec![self.expression(module, op, *flags, constant.ty(), at)?]
            }
            _ => return unsupported("this kind of constant"),
        })
    }

    /// As [`Self::constant`], but a wide integer gives its limbs.
    pub(crate) fn constant_or_limbs(&self, module: &'m Module, constant: &Constant, at: u32) -> Flow<Value> {
        let Some(width) = wide_width(constant.ty()) else { return self.constant(module, constant, at) };
        let each = wide::limb_widths(width);
        Ok(match constant.kind() {
            ConstantKind::Int(value) => wide::Wide::new(value.clone(), width).limbs(),
            ConstantKind::Zero => each.map(|_| Lane::ZERO).collect(),
            ConstantKind::Undef => each.map(|width| Lane::undef(width, at)).collect(),
            ConstantKind::Poison => each.map(|_| Lane::poison(at)).collect(),
            _ => return unsupported("a constant expression of over 128 bits"),
        })
    }

    fn expression(&self, module: &'m Module, op: &Op, flags: Flags, ty: &Type, at: u32) -> Flow<Lane> {
        let operand = |operand: &Operand| match operand.as_constant() {
            Some(constant) if !constant.ty().is_vector() => {
                Ok((self.constant(module, constant, at)?[0], self.shape(constant.ty())?.scalar()))
            }
            _ => unsupported("a constant expression on vectors"),
        };
        let to = self.shape(ty)?.scalar();
        match op {
            Op::Binary { op, lhs, rhs } => {
                Ok(integer::binary(*op, flags, to.width(), operand(lhs)?.0, operand(rhs)?.0, at))
            }
            Op::Cast { op: CastOp::BitCast, value } => Ok(operand(value)?.0),
            Op::Cast { op, value } => {
                let (mut lane, from) = operand(value)?;
                if self.global(lane.provenance).is_some_and(|(_, global)| self.has_chosen_address(global))
                    && lane.is_defined()
                {
                    lane = Lane::chosen(lane.bits, from.width());
                }
                Ok(cast::cast(*op, flags, from, to, lane, at))
            }
            Op::GetElementPtr { source, base, indices, in_range } => {
                self.has_inrange.set(self.has_inrange.get() || in_range.is_some());
                let (base, mut offset, mut within) = (operand(base)?.0, 0i128, None::<&Type>);
                let global = self.global(base.provenance);
                let is_inside = |offset: i128| {
                    global.is_some_and(|(start, global)| {
                        (0..=i128::from(self.size_of(global)))
                            .contains(&(base.bits as i128 + offset - i128::from(start)))
                    })
                };
                let mut is_sure = true;
                for index in indices {
                    let (index, scalar) = operand(index)?;
                    let count = signed(index.bits, scalar.width()) as i64;
                    let (step, member) = match within {
                        None => (i128::from(self.stride(source) as i64) * i128::from(count), source),
                        Some(outer) => {
                            let field = if matches!(outer.kind(), TypeKind::Struct { .. }) {
                                count as u64
                            } else {
                                0
                            };
                            let Some(member) = element_of(outer, field) else {
                                return unsupported("this getelementptr");
                            };
                            (i128::from(self.offset_of(outer, count as u64) as i64), member)
                        }
                    };
                    let keeps_flags = step == 0
                        || is_inside(offset)
                            && is_inside(offset + step)
                            && (step > 0 || !flags.contains(Flags::NUW));
                    is_sure &= index.is_defined() && (flags.is_empty() || keeps_flags);
                    (offset, within) = ((offset + step) as i64 as i128, Some(member));
                }
                let bits = base.bits.wrapping_add(offset as u128) & mask(to.width());
                let lane = Lane { bits, ..base };
                Ok(if is_sure && base.is_defined() { lane } else { lane.doubtful() })
            }
            _ => unsupported(format!("the constant expression {}", op.name())),
        }
    }

    /// The contents that a variable of this module starts with, if it has an initialiser.
    pub(crate) fn initializer(&self, provenance: Provenance) -> Flow<Option<Storage>> {
        let id: Option<GlobalId> = self.name_of(provenance).and_then(|name| self.module.find_global(name));
        let Some((id, global)) = id.map(|id| (id, self.module.global(id))) else { return Ok(None) };
        let Some(constant) = global.as_variable().and_then(|variable| variable.initializer.as_ref()) else {
            return Ok(None);
        };
        if let Some(storage) = self.initializers.borrow().get(&id) {
            return Ok(Some(storage.clone()));
        }
        // Padding is emitted as zeros, and LLVM folds loads of it to zeros.
        let mut storage = Storage::new(self.size_of(global), Byte::ZERO);
        self.lay_out(constant, 0, &mut storage, global.span.start)?;
        self.initializers.borrow_mut().insert(id, storage.clone());
        Ok(Some(storage))
    }

    fn lay_out(&self, constant: &Constant, offset: u64, storage: &mut Storage, at: u32) -> Flow<()> {
        let ty = constant.ty();
        match constant.kind() {
            ConstantKind::Zero => {}
            ConstantKind::Bytes(bytes) => {
                storage.write(offset, &Vec::from_iter(bytes.iter().map(|&byte| Byte::new(byte))))
            }
            ConstantKind::Aggregate(members) if ty.is_aggregate() => {
                for (member, index) in members.iter().zip(0..) {
                    self.lay_out(member, offset + self.offset_of(ty, index), storage, at)?;
                }
            }
            _ => {
                let shape = self.shape_or_limbs(ty)?;
                if shape.is_packed {
                    return unsupported(format!("{ty} in memory"));
                }
                for (lane, &(start, scalar)) in
                    self.constant_or_limbs(self.module, constant, at)?.into_iter().zip(&shape.lanes)
                {
                    let bytes = &mut [Byte::ZERO; 16][..scalar.size()];
                    encode(lane, scalar, bytes);
                    if self.is_big_endian {
                        bytes.reverse();
                    }
                    storage.write(offset + start, bytes);
                }
            }
        }
        Ok(())
    }
}

/// The type that an index of a `getelementptr` selects. Only a struct's depends on the index.
pub(super) fn element_of(ty: &Type, field: u64) -> Option<&Type> {
    match ty.kind() {
        TypeKind::Array { element, .. } => Some(element),
        TypeKind::Struct { .. } => ty.member(field),
        _ => None,
    }
}

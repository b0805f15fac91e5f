//! Types as lists of lanes, with the place of each in memory.

use std::rc::Rc;

use refines_ir::{FloatKind, Type, TypeKind};

use super::Program;
use crate::operations::wide;
use crate::stop::{Flow, unsupported};
use crate::value::Scalar;

const MOST_LANES: usize = 1 << 14;

const WIDEST: u32 = 4096;

/// A type, flattened.
#[derive(Default)]
pub(crate) struct Shape {
    /// Each lane, with its offset in bytes.
    pub lanes: Vec<(u64, Scalar)>,
    /// The bytes that a store writes.
    pub size: u64,
    /// Whether it holds a vector whose lanes do not lie on byte boundaries.
    pub is_packed: bool,
}

impl Shape {
    /// The type of the first lane. An empty type gives a byte.
    pub fn scalar(&self) -> Scalar {
        self.lanes.first().map_or(Scalar::Int(8), |lane| lane.1)
    }
}

/// The width of an integer type that is held in limbs.
pub(super) fn wide_width(ty: &Type) -> Option<u32> {
    match *ty.kind() {
        TypeKind::Int(width @ 129..=WIDEST) => Some(width),
        _ => None,
    }
}

impl Program<'_> {
    pub(crate) fn shape(&self, ty: &Type) -> Flow<Rc<Shape>> {
        if let Some(shape) = self.shapes.borrow().get(ty) {
            return Ok(shape.clone());
        }
        let mut shape =
            Shape { size: self.scaled(ty, self.module.layout().store_size(ty)), ..Shape::default() };
        self.flatten(ty, 0, &mut shape)?;
        Ok(self.shapes.borrow_mut().entry(ty.clone()).or_insert(Rc::new(shape)).clone())
    }

    /// As [`Self::shape`], but a wide integer has a lane for each limb. Only what knows of limbs asks for this.
    pub(crate) fn shape_or_limbs(&self, ty: &Type) -> Flow<Rc<Shape>> {
        let Some(width) = wide_width(ty) else { return self.shape(ty) };
        let size = self.module.layout().store_size(ty);
        let place = |(limb, start): (u32, u64)| {
            let scalar = Scalar::Int(limb);
            (if self.is_big_endian { size - start - scalar.size() as u64 } else { start }, scalar)
        };
        let lanes = wide::limb_widths(width).zip((0..).step_by(16)).map(place).collect();
        Ok(Rc::new(Shape { lanes, size, is_packed: false }))
    }

    /// The type of each lane of a value, if the interpreter covers the type.
    pub fn scalars(&self, ty: &Type) -> Option<Vec<Scalar>> {
        Some(self.shape(ty).ok()?.lanes.iter().map(|lane| lane.1).collect())
    }

    /// The distance between neighbours in an array.
    pub(crate) fn stride(&self, ty: &Type) -> u64 {
        self.scaled(ty, self.module.layout().alloc_size(ty))
    }

    /// A size or count within `ty`, at this `vscale`.
    pub(crate) fn scaled(&self, ty: &Type, amount: u64) -> u64 {
        if ty.is_scalable() { amount.saturating_mul(self.vscale) } else { amount }
    }

    /// The offset of a field, element or lane.
    pub(crate) fn offset_of(&self, ty: &Type, index: u64) -> u64 {
        let layout = self.module.layout();
        match ty.kind() {
            TypeKind::Array { element, .. } => self.stride(element).wrapping_mul(index),
            TypeKind::Vector { element, .. } => layout.store_size(element).wrapping_mul(index),
            _ => self.scaled(ty, layout.struct_layout(ty).offsets[index as usize]),
        }
    }

    fn flatten(&self, ty: &Type, offset: u64, shape: &mut Shape) -> Flow<()> {
        let layout = self.module.layout();
        let is_plain = matches!(self.pointer_width, 32 | 64)
            && layout.index_bits(0) == self.pointer_width
            && !layout.is_non_integral(0);
        let scalar = match *ty.kind() {
            TypeKind::Void | TypeKind::Metadata => return Ok(()),
            TypeKind::Int(width @ ..=128) => Scalar::Int(width),
            TypeKind::Float(kind) if kind != FloatKind::PpcFp128 => Scalar::Float(kind),
            TypeKind::Pointer(0) if is_plain => Scalar::Pointer(self.pointer_width),
            TypeKind::Vector { .. } | TypeKind::Array { .. } | TypeKind::Struct { .. } => {
                let mut count = ty.member_count().unwrap_or(0);
                if ty.is_vector() {
                    count = self.scaled(ty, count);
                    shape.is_packed |= !layout.size_in_bits(ty.scalar()).is_multiple_of(8);
                }
                if layout.store_size(ty) == 0 {
                    return Ok(());
                }
                return (0..count).try_for_each(|index| {
                    let member = ty.member(index).unwrap_or(ty.scalar());
                    self.flatten(member, offset.wrapping_add(self.offset_of(ty, index)), shape)
                });
            }
            _ => return unsupported(format!("the type {ty}")),
        };
        if shape.lanes.len() == MOST_LANES {
            return unsupported(format!("a value of over {MOST_LANES} lanes"));
        }
        shape.lanes.push((offset, scalar));
        Ok(())
    }
}

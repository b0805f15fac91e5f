//! How types map to lanes and to bytes, at the configured `vscale`.

use refines_ir::{Type, TypeKind};
use refines_term::Term;

use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::memory::Provenance;
use crate::value::{Lane, Value};

/// The most lanes that one value may have.
const MAX_LANES: u64 = 1 << 14;

/// The widest integer that is encoded.
const MAX_WIDTH: u32 = 1 << 16;

impl Encoder<'_, '_> {
    /// The number of a vector's lanes, of an array's elements or of a struct's fields.
    pub fn member_count(&mut self, ty: &Type) -> u64 {
        let count = ty.member_count().unwrap_or(0);
        if ty.is_vector() { self.scaled(ty, count) } else { count }
    }

    /// `amount`, times `vscale` if the type is scalable.
    pub fn scaled(&mut self, ty: &Type, amount: u64) -> u64 {
        if !ty.is_scalable() {
            return amount;
        }
        self.world.uses_vscale = true;
        amount.saturating_mul(self.config.vscale.into())
    }

    /// The type of each lane of a value.
    pub fn lane_types(&mut self, ty: &Type) -> Result<Vec<Type>> {
        match ty.kind() {
            TypeKind::Void | TypeKind::Metadata | TypeKind::Token => Ok(Vec::new()),
            TypeKind::Int(width) if *width > MAX_WIDTH => {
                self.unsupported(format!("an integer of over {MAX_WIDTH} bits"))
            }
            TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Pointer(_) => Ok(vec![ty.clone()]),
            TypeKind::Vector { element, .. } | TypeKind::Array { element, .. } => {
                let (one, count) = (self.lane_types(element)?, self.member_count(ty));
                let total = self.within_limit(count.saturating_mul(one.len() as u64))?;
                Ok(one.into_iter().cycle().take(total).collect())
            }
            TypeKind::Struct { fields, .. } => {
                let mut all = Vec::new();
                for field in fields {
                    all.extend(self.lane_types(field)?);
                    self.within_limit(all.len() as u64)?;
                }
                Ok(all)
            }
            _ => self.unsupported(format!("a value of type {ty}")),
        }
    }

    fn within_limit(&self, lanes: u64) -> Result<usize> {
        if lanes > MAX_LANES {
            return self.unsupported(format!("a value of over {MAX_LANES} lanes"));
        }
        Ok(lanes as usize)
    }

    /// The width of a lane of that type.
    pub fn lane_width(&self, ty: &Type) -> u32 {
        self.layout().size_in_bits(ty) as u32
    }

    /// A value whose lanes all have the bits that `bits` gives for their width.
    pub fn uniform(
        &mut self,
        ty: &Type,
        poison: Term,
        mut bits: impl FnMut(&mut Self, u32) -> Term,
    ) -> Result<Value> {
        let types = self.lane_types(ty)?;
        let lane = |ty: &Type| Lane {
            bits: bits(self, self.lane_width(ty)),
            poison,
            provenance: ty.is_pointer().then(|| Provenance::none(self.t)),
        };
        Ok(types.iter().map(lane).collect())
    }

    /// The constant `poison`.
    pub fn poison(&mut self, ty: &Type) -> Result<Value> {
        self.uniform(ty, Term::TRUE, |encoder, width| encoder.t.zero(width))
    }

    /// The constant `undef`.
    pub fn undef(&mut self, ty: &Type) -> Result<Value> {
        let mut value =
            self.uniform(ty, Term::FALSE, |encoder, width| encoder.world.undefs.literal(encoder.t, width))?;
        self.world.undefs.separate_lanes(self.t, &mut value);
        Ok(value)
    }
}

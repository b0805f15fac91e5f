//! Constants, as trees that carry their types.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::{Flags, GlobalId, Op, Type};

/// A constant, cheap to clone. Equality is structural; a [`GlobalId`] means something only
/// within its module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant(Arc<(Type, ConstantKind)>);

/// The value of a [`Constant`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstantKind {
    /// A scalar of an integer or byte type, truncated to its width.
    Int(BigUint),
    /// The bits of a scalar in its own floating-point format.
    Float(u128),
    /// The pointer `null`.
    Null,
    Undef,
    Poison,
    /// `zeroinitializer` of a vector, aggregate or target type, or the token `none`. That of a
    /// scalar is read as `Int`, `Float` or `Null`.
    Zero,
    /// The lanes of a vector, the elements of an array or the fields of a struct.
    Aggregate(Vec<Constant>),
    /// An array of bytes, written `c"..."`.
    Bytes(Vec<u8>),
    /// A vector with the same scalar in every lane.
    Splat(Constant),
    /// The address of a global.
    Global(GlobalId),
    /// The address of the block of that name in a function.
    BlockAddress {
        function: GlobalId,
        block: String,
    },
    DsoLocalEquivalent(GlobalId),
    NoCfi(GlobalId),
    /// `ptrauth (pointer, key, ...)`.
    PtrAuth(Vec<Constant>),
    /// A constant expression. Every operand of `op` is a constant.
    Expr {
        op: Box<Op>,
        flags: Flags,
    },
}

impl Constant {
    /// A constant of type `ty`, which `kind` must fit.
    pub fn new(ty: Type, kind: ConstantKind) -> Self {
        Self(Arc::new((ty, kind)))
    }

    /// The constant's type.
    pub fn ty(&self) -> &Type {
        &self.0.0
    }

    /// The constant's value.
    pub fn kind(&self) -> &ConstantKind {
        &self.0.1
    }

    /// The value of a scalar integer, read as unsigned.
    pub fn as_int(&self) -> Option<&BigUint> {
        match self.kind() {
            ConstantKind::Int(value) => Some(value),
            _ => None,
        }
    }

    /// The value of a scalar integer, read as unsigned, if it fits.
    pub fn as_u64(&self) -> Option<u64> {
        self.as_int()?.try_into().ok()
    }

    /// The global whose address this is.
    pub fn as_global(&self) -> Option<GlobalId> {
        match *self.kind() {
            ConstantKind::Global(id) => Some(id),
            _ => None,
        }
    }

    /// The constant of type `ty` whose bits are all zero.
    pub fn zero(ty: Type) -> Self {
        let kind = match &ty {
            ty if ty.is_int() || ty.is_byte() => ConstantKind::Int(BigUint::ZERO),
            ty if ty.is_float() => ConstantKind::Float(0),
            ty if ty.is_pointer() => ConstantKind::Null,
            _ => ConstantKind::Zero,
        };
        Self::new(ty, kind)
    }

    /// One lane, element or field, however the whole is written. A constant expression has none.
    pub fn member(&self, index: u64) -> Option<Constant> {
        let ty = self.ty().member(index)?.clone();
        Some(match self.kind() {
            ConstantKind::Aggregate(members) => members[index as usize].clone(),
            ConstantKind::Bytes(bytes) => Self::new(ty, ConstantKind::Int(bytes[index as usize].into())),
            ConstantKind::Splat(lane) => lane.clone(),
            ConstantKind::Zero => Self::zero(ty),
            kind @ (ConstantKind::Undef | ConstantKind::Poison) => Self::new(ty, kind.clone()),
            _ => return None,
        })
    }
}

//! Structural types, comparable across modules.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

/// A type. Named structs stand for their bodies, and every pointer is opaque.
///
/// Cloning, comparing and hashing take constant time. The display of a huge type is cut short,
/// so use the type itself as a key, not its text.
#[derive(Clone)]
pub struct Type(Arc<TypeData>);

struct TypeData {
    kind: TypeKind,
    digest: u128,
    depth: u32,
    sized: bool,
    scalable: bool,
}

/// The shape of a [`Type`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    /// `iN`.
    Int(u32),
    /// `bN`.
    Byte(u32),
    Float(FloatKind),
    /// A pointer into the given address space.
    Pointer(u32),
    /// A vector of `lanes` elements, or `vscale` times as many. `x86_mmx` is read as `<1 x i64>`.
    Vector {
        element: Type,
        lanes: u32,
        scalable: bool,
    },
    Array {
        element: Type,
        len: u64,
    },
    Struct {
        fields: Vec<Type>,
        packed: bool,
    },
    /// A named struct without a body.
    OpaqueStruct,
    Function(FunctionType),
    /// `target("name", types..., integers...)`.
    Target {
        name: String,
        types: Vec<Type>,
        integers: Vec<u32>,
    },
    X86Amx,
    Label,
    Token,
    Metadata,
}

/// What a function takes and returns.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub result: Type,
    pub params: Vec<Type>,
    pub variadic: bool,
}

keywords! {
    /// A floating-point format.
    pub enum FloatKind {
        Half = "half",
        BFloat = "bfloat",
        Float = "float",
        Double = "double",
        X86Fp80 = "x86_fp80",
        Fp128 = "fp128",
        PpcFp128 = "ppc_fp128",
    }
}

impl FloatKind {
    /// The width of a value.
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }
}

/// A 128-bit hash, for which equal hashes may stand in for equal values.
#[derive(Default)]
pub(crate) struct Digest(DefaultHasher);

impl Digest {
    pub(crate) fn add(&mut self, value: impl Hash) {
        value.hash(&mut self.0);
    }

    pub(crate) fn finish(mut self) -> u128 {
        let low = self.0.finish();
        self.0.write_u8(0);
        u128::from(self.0.finish()) << 64 | u128::from(low)
    }
}

impl TypeKind {
    fn parts(&self) -> impl Iterator<Item = &Type> {
        let (first, rest): (_, &[Type]) = match self {
            Self::Vector { element, .. } | Self::Array { element, .. } => (Some(element), &[]),
            Self::Struct { fields: types, .. } | Self::Target { types, .. } => (None, types),
            Self::Function(function) => (Some(&function.result), &function.params),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest)
    }
}

impl Type {
    /// The type of the given shape.
    pub fn new(kind: TypeKind) -> Self {
        use TypeKind::*;
        let mut digest = Digest::default();
        digest.add(&kind);
        let depth = kind.parts().map(|part| part.0.depth + 1).max().unwrap_or(0);
        let sized = match kind {
            Void | OpaqueStruct | Function(_) | Label | Token | Metadata => false,
            Target { .. } => true,
            _ => kind.parts().all(Type::is_sized),
        };
        let scalable = match kind {
            Vector { scalable, .. } => scalable,
            Function(_) => false,
            _ => kind.parts().any(Type::is_scalable),
        };
        Self(Arc::new(TypeData { kind, digest: digest.finish(), depth, sized, scalable }))
    }

    /// `void`.
    pub fn void() -> Self {
        Self::new(TypeKind::Void)
    }

    /// `iN`.
    pub fn int(bits: u32) -> Self {
        Self::new(TypeKind::Int(bits))
    }

    /// A pointer into `address_space`.
    pub fn pointer(address_space: u32) -> Self {
        Self::new(TypeKind::Pointer(address_space))
    }

    /// The shape of the type.
    pub fn kind(&self) -> &TypeKind {
        &self.0.kind
    }

    /// How many levels of types lie inside this one.
    pub(crate) fn depth(&self) -> u32 {
        self.0.depth
    }

    /// Whether this is `void`.
    pub fn is_void(&self) -> bool {
        matches!(self.kind(), TypeKind::Void)
    }

    /// Whether this is a scalar integer.
    pub fn is_int(&self) -> bool {
        self.int_width().is_some()
    }

    /// Whether this is a scalar floating-point type.
    pub fn is_float(&self) -> bool {
        self.float_kind().is_some()
    }

    /// Whether this is a scalar pointer.
    pub fn is_pointer(&self) -> bool {
        self.address_space().is_some()
    }

    /// Whether this is a scalar byte type.
    pub fn is_byte(&self) -> bool {
        matches!(self.kind(), TypeKind::Byte(_))
    }

    /// Whether this is a fixed or scalable vector.
    pub fn is_vector(&self) -> bool {
        self.lanes().is_some()
    }

    /// Whether this is an array or a struct.
    pub fn is_aggregate(&self) -> bool {
        matches!(self.kind(), TypeKind::Array { .. } | TypeKind::Struct { .. })
    }

    /// Whether values of the type take up room in memory.
    pub fn is_sized(&self) -> bool {
        self.0.sized
    }

    /// Whether the type is, or holds, a scalable vector.
    pub fn is_scalable(&self) -> bool {
        self.0.scalable
    }

    /// The width of a scalar integer.
    pub fn int_width(&self) -> Option<u32> {
        match *self.kind() {
            TypeKind::Int(bits) => Some(bits),
            _ => None,
        }
    }

    /// The format of a scalar floating-point type.
    pub fn float_kind(&self) -> Option<FloatKind> {
        match *self.kind() {
            TypeKind::Float(kind) => Some(kind),
            _ => None,
        }
    }

    /// The address space of a scalar pointer.
    pub fn address_space(&self) -> Option<u32> {
        match *self.kind() {
            TypeKind::Pointer(space) => Some(space),
            _ => None,
        }
    }

    /// A vector's number of lanes; for a scalable one, the number when `vscale` is 1.
    pub fn lanes(&self) -> Option<u32> {
        match *self.kind() {
            TypeKind::Vector { lanes, .. } => Some(lanes),
            _ => None,
        }
    }

    /// A vector's element type, or else the type itself.
    pub fn scalar(&self) -> &Type {
        match self.kind() {
            TypeKind::Vector { element, .. } => element,
            _ => self,
        }
    }

    /// A vector of `scalar` with the lanes of this type, or `scalar` if this is no vector.
    pub fn with_scalar(&self, scalar: Type) -> Type {
        match *self.kind() {
            TypeKind::Vector { lanes, scalable, .. } => {
                Type::new(TypeKind::Vector { element: scalar, lanes, scalable })
            }
            _ => scalar,
        }
    }

    /// The number of fields, elements or lanes of a struct, array or vector.
    pub fn member_count(&self) -> Option<u64> {
        match self.kind() {
            TypeKind::Struct { fields, .. } => Some(fields.len() as u64),
            TypeKind::Array { len, .. } => Some(*len),
            _ => self.lanes().map(u64::from),
        }
    }

    /// The type of a struct's field, an array's element or a vector's lane, if `index` is in range.
    pub fn member(&self, index: u64) -> Option<&Type> {
        if index >= self.member_count()? {
            return None;
        }
        match self.kind() {
            TypeKind::Struct { fields, .. } => Some(&fields[index as usize]),
            kind => kind.parts().next(),
        }
    }

    /// Writes the type, with `...` for whatever follows the first `budget` parts.
    fn write(&self, f: &mut fmt::Formatter<'_>, budget: &mut u32) -> fmt::Result {
        if *budget == 0 {
            return f.write_str("...");
        }
        *budget -= 1;
        match self.kind() {
            TypeKind::Void => f.write_str("void"),
            TypeKind::Int(bits) => write!(f, "i{bits}"),
            TypeKind::Byte(bits) => write!(f, "b{bits}"),
            TypeKind::Float(kind) => write!(f, "{kind}"),
            TypeKind::Pointer(0) => f.write_str("ptr"),
            TypeKind::Pointer(space) => write!(f, "ptr addrspace({space})"),
            TypeKind::Vector { element, lanes, scalable } => {
                write!(f, "<{}{lanes} x {element}>", if *scalable { "vscale x " } else { "" })
            }
            TypeKind::Array { element, len } => {
                write!(f, "[{len} x ")?;
                element.write(f, budget)?;
                f.write_str("]")
            }
            TypeKind::Struct { fields, packed } => {
                let padding = if fields.is_empty() { "" } else { " " };
                write!(f, "{}{padding}", if *packed { "<{" } else { "{" })?;
                write_list(f, fields, budget)?;
                write!(f, "{padding}{}", if *packed { "}>" } else { "}" })
            }
            TypeKind::OpaqueStruct => f.write_str("opaque"),
            TypeKind::Function(function) => function.write(f, budget),
            TypeKind::Target { name, types, integers } => {
                write!(f, "target({name:?}{}", if types.is_empty() { "" } else { ", " })?;
                write_list(f, types, budget)?;
                integers.iter().try_for_each(|integer| write!(f, ", {integer}"))?;
                f.write_str(")")
            }
            TypeKind::X86Amx => f.write_str("x86_amx"),
            TypeKind::Label => f.write_str("label"),
            TypeKind::Token => f.write_str("token"),
            TypeKind::Metadata => f.write_str("metadata"),
        }
    }
}

/// How many parts of a type are displayed.
const DISPLAY_BUDGET: u32 = 200;

fn write_list(f: &mut fmt::Formatter<'_>, types: &[Type], budget: &mut u32) -> fmt::Result {
    for (index, ty) in types.iter().enumerate() {
        f.write_str(if index == 0 { "" } else { ", " })?;
        if *budget == 0 {
            return f.write_str("...");
        }
        ty.write(f, budget)?;
    }
    Ok(())
}

impl FunctionType {
    fn write(&self, f: &mut fmt::Formatter<'_>, budget: &mut u32) -> fmt::Result {
        self.result.write(f, budget)?;
        f.write_str(" (")?;
        write_list(f, &self.params, budget)?;
        f.write_str(match (self.variadic, self.params.is_empty()) {
            (false, _) => ")",
            (true, true) => "...)",
            (true, false) => ", ...)",
        })
    }
}

impl fmt::Display for FunctionType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, &mut { DISPLAY_BUDGET })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, &mut { DISPLAY_BUDGET })
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        self.0.digest == other.0.digest
    }
}

impl Eq for Type {}

impl Hash for Type {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u128(self.0.digest);
    }
}

//! The types and flags that each operation takes, as an instruction or a constant expression.

use super::{Check, require};
use crate::{
    Access, BinaryOp, Body, CastOp, Constant, DataLayout, Flags, Op, Operand, Ordering, RmwOp, Type, TypeKind,
};

/// Checks the flags of an operation with result `ty`, and gives the first that is out of place.
pub(crate) fn check_flags(op: &Op, ty: &Type, flags: Flags) -> Result<(), (Flags, String)> {
    if flags.is_empty() {
        return Ok(());
    }
    let Some(flag) = flags.without(allowed_flags(op, ty)).iter().next() else { return Ok(()) };
    let message = match op {
        Op::Select { .. } | Op::Phi { .. } | Op::Call(_) if Flags::FAST.contains(flag) => {
            format!("fast-math flags need a floating-point result, and this `{}` gives `{ty}`", op.name())
        }
        _ if flags.contains(Flags::FAST) && Flags::FAST.contains(flag) => {
            format!("`fast` is not a flag of `{}`", op.name())
        }
        _ => format!("`{flag}` is not a flag of `{}`", op.name()),
    };
    Err((flag, message))
}

impl crate::Instruction {
    /// The flags that it may carry.
    pub fn allowed_flags(&self) -> Flags {
        allowed_flags(&self.op, &self.ty)
    }
}

fn allowed_flags(op: &Op, ty: &Type) -> Flags {
    use {BinaryOp::*, CastOp::*};
    match op {
        Op::Binary { op: Add | Sub | Mul | Shl, .. } | Op::Cast { op: Trunc, .. } => Flags::NSW | Flags::NUW,
        Op::Binary { op: UDiv | SDiv | LShr | AShr, .. } => Flags::EXACT,
        Op::Binary { op: Or, .. } => Flags::DISJOINT,
        Op::ICmp { .. } => Flags::SAMESIGN,
        Op::GetElementPtr { .. } => Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
        Op::Cast { op: ZExt, .. } => Flags::NNEG,
        Op::Cast { op: UiToFp, .. } => Flags::NNEG | Flags::FAST,
        Op::Cast { op: AddrSpaceCast, .. } => Flags::NONNULL,
        Op::Cast { op: FpTrunc | FpExt | SiToFp, .. }
        | Op::FloatBinary { .. }
        | Op::FNeg { .. }
        | Op::FCmp { .. } => Flags::FAST,
        Op::Select { .. } | Op::Phi { .. } | Op::Call(_) if is_made_of_floats(ty) => Flags::FAST,
        _ => Flags::NONE,
    }
}

/// Whether `ty` is a float or a vector of them, arrays of those, or a struct of one such type.
pub(super) fn is_made_of_floats(ty: &Type) -> bool {
    match ty.kind() {
        TypeKind::Array { element, .. } => is_made_of_floats(element),
        TypeKind::Struct { fields, .. } => fields
            .first()
            .is_some_and(|first| first.scalar().is_float() && fields.iter().all(|field| field == first)),
        _ => ty.scalar().is_float(),
    }
}

/// Whether both are scalars, or vectors with the same lanes.
pub(super) fn same_shape(a: &Type, b: &Type) -> bool {
    a.lanes() == b.lanes() && a.is_scalable() == b.is_scalable()
}

/// Checks the types of an operation's operands against each other and its result `ty`.
pub(crate) fn check_operation(layout: &DataLayout, body: &Body, op: &Op, ty: &Type) -> Check {
    let checker = Checker { layout, body, name: op.name() };
    checker.computation(op, ty)?;
    checker.memory(op, ty)?;
    checker.control(op)
}

struct Checker<'a> {
    layout: &'a DataLayout,
    body: &'a Body,
    name: &'static str,
}

impl Checker<'_> {
    /// Gives the type of `operand`, which `accepts` must allow.
    fn expect(
        &self,
        operand: &Operand,
        wanted: &str,
        accepts: impl Fn(&Type) -> bool,
    ) -> Result<Type, String> {
        let ty = self.body.type_of(operand);
        require!(accepts(&ty), "`{}` needs {wanted}, not `{ty}`", self.name);
        Ok(ty)
    }

    fn expect_type(&self, operand: &Operand, wanted: &Type) -> Check {
        let ty = self.body.type_of(operand);
        require!(ty == *wanted, "`{}` needs an operand of type `{wanted}`, not `{ty}`", self.name);
        Ok(())
    }

    fn pointer(&self, operand: &Operand) -> Check {
        self.expect(operand, "a pointer", Type::is_pointer).map(drop)
    }

    fn pair(&self, lhs: &Operand, rhs: &Operand, wanted: &str, accepts: fn(&Type) -> bool) -> Check {
        self.expect_type(rhs, &self.expect(lhs, wanted, |ty| accepts(ty.scalar()))?)
    }

    fn lane(&self, vector: &Operand, index: &Operand) -> Check {
        self.expect(vector, "a vector", Type::is_vector)?;
        self.expect(index, "an integer index", Type::is_int).map(drop)
    }

    fn computation(&self, op: &Op, ty: &Type) -> Check {
        const FLOATS: &str = "floating-point operands";
        match op {
            Op::Binary { lhs, rhs, .. } => self.pair(lhs, rhs, "integer operands", Type::is_int),
            Op::FloatBinary { lhs, rhs, .. } | Op::FCmp { lhs, rhs, .. } => {
                self.pair(lhs, rhs, FLOATS, Type::is_float)
            }
            Op::FNeg { value } => self.pair(value, value, FLOATS, Type::is_float),
            Op::ICmp { lhs, rhs, .. } => {
                self.pair(lhs, rhs, "integers or pointers", |ty| ty.is_int() || ty.is_pointer())
            }
            Op::Cast { op, value } => self.cast(*op, &self.body.type_of(value), ty),
            Op::Select { condition, if_false, .. } => {
                self.expect(condition, "a condition of one `i1`, or one for each lane", |condition| {
                    condition.scalar().int_width() == Some(1)
                        && (!condition.is_vector() || same_shape(condition, ty))
                })?;
                self.expect_type(if_false, ty)?;
                self.is_data(ty)
            }
            Op::Phi { .. } => self.is_data(ty),
            Op::ExtractElement { vector, index } => self.lane(vector, index),
            Op::InsertElement { vector, element, index } => {
                self.lane(vector, index)?;
                self.expect_type(element, ty.scalar())
            }
            Op::ShuffleVector { lhs, rhs, mask } => self.shuffle(lhs, rhs, mask, ty),
            Op::InsertValue { element, indices, .. } => {
                let member = indices.iter().try_fold(ty, |ty, &index| ty.member(index.into()));
                self.expect_type(element, member.unwrap_or(ty))
            }
            Op::BitExtract { source, offset } => self.bit_field(source, ty, offset),
            Op::BitInsert { base, value, offset } => self.bit_field(base, &self.body.type_of(value), offset),
            _ => Ok(()),
        }
    }

    fn is_data(&self, ty: &Type) -> Check {
        require!(
            !matches!(ty.kind(), TypeKind::Token | TypeKind::Metadata),
            "`{}` cannot give `{ty}`",
            self.name
        );
        Ok(())
    }

    fn shuffle(&self, lhs: &Operand, rhs: &Operand, mask: &[Option<u32>], ty: &Type) -> Check {
        let input = self.expect(lhs, "vectors", Type::is_vector)?;
        self.expect_type(rhs, &input)?;
        require!(
            input.is_scalable() == ty.is_scalable(),
            "the mask must be scalable exactly if the vectors are"
        );
        let end = if ty.is_scalable() { 1 } else { 2 * input.lanes().unwrap_or(0) };
        let stray = mask.iter().flatten().find(|&&lane| lane >= end);
        stray.map_or(Ok(()), |lane| {
            Err(format!("the mask asks for lane {lane}, but only lanes below {end} can be chosen"))
        })
    }

    fn bit_field(&self, bytes: &Operand, field: &Type, offset: &Operand) -> Check {
        self.expect(bytes, "a value of a byte type", Type::is_byte)?;
        require!(
            field.is_sized() && !field.is_aggregate() && !field.is_scalable(),
            "`{}` cannot move a `{field}`",
            self.name
        );
        self.expect_type(offset, &Type::int(32))
    }

    fn cast(&self, op: CastOp, from: &Type, to: &Type) -> Check {
        let (source, target) = (from.scalar(), to.scalar());
        let (from_bits, to_bits) = (self.layout.size_in_bits(source), self.layout.size_in_bits(target));
        let ints = source.is_int() && target.is_int();
        let floats = source.is_float() && target.is_float();
        let (fits, rule) = match op {
            CastOp::Trunc => (ints && from_bits > to_bits, "an integer to a narrower one"),
            CastOp::ZExt | CastOp::SExt => (ints && from_bits < to_bits, "an integer to a wider one"),
            CastOp::FpTrunc => (floats && from_bits > to_bits, "a float to a narrower one"),
            CastOp::FpExt => (floats && from_bits < to_bits, "a float to a wider one"),
            CastOp::FpToUi | CastOp::FpToSi => {
                (source.is_float() && target.is_int(), "a float to an integer")
            }
            CastOp::UiToFp | CastOp::SiToFp => {
                (source.is_int() && target.is_float(), "an integer to a float")
            }
            CastOp::PtrToInt => (source.is_pointer() && target.is_int(), "a pointer to an integer"),
            CastOp::IntToPtr => (source.is_int() && target.is_pointer(), "an integer to a pointer"),
            CastOp::PtrToAddr => {
                let index_bits = source.address_space().map(|space| self.layout.index_bits(space));
                (
                    target.is_int() && index_bits == target.int_width(),
                    "a pointer to an integer of its index width",
                )
            }
            CastOp::AddrSpaceCast => (
                source.is_pointer() && target.is_pointer() && source != target,
                "a pointer to another address space",
            ),
            CastOp::BitCast => (
                self.can_bitcast(from, to),
                "a value to a type of the same size, and a pointer only to its own kind",
            ),
        };
        require!(fits, "`{op}` cannot convert `{from}` to `{to}`: it converts {rule}");
        require!(
            op == CastOp::BitCast || same_shape(from, to),
            "`{op}` cannot convert `{from}` to `{to}`: the lanes differ"
        );
        Ok(())
    }

    fn can_bitcast(&self, from: &Type, to: &Type) -> bool {
        let (source, target) = (from.scalar(), to.scalar());
        let has_bits = |ty: &Type| {
            matches!(ty.kind(), TypeKind::Int(_) | TypeKind::Byte(_) | TypeKind::Float(_) | TypeKind::X86Amx)
        };
        let kinds_agree = match (source.is_pointer(), target.is_pointer()) {
            (false, false) => (has_bits(source) && has_bits(target)) || (from == to && !from.is_aggregate()),
            _ => source == target || source.is_byte() || target.is_byte(),
        };
        kinds_agree
            && from.is_scalable() == to.is_scalable()
            && self.layout.size_in_bits(from) == self.layout.size_in_bits(to)
    }

    fn memory(&self, op: &Op, ty: &Type) -> Check {
        use Ordering::*;
        match op {
            Op::Alloca { count, .. } => self.expect(count, "an integer count", Type::is_int).map(drop),
            Op::Load { pointer, access } => self.access(pointer, ty, access, &[Release, AcqRel]),
            Op::Store { value, pointer, access } => {
                self.access(pointer, &self.body.type_of(value), access, &[Acquire, AcqRel])
            }
            Op::GetElementPtr { source, base, indices, .. } => {
                self.element_pointer(source, base, indices, ty)
            }
            Op::Fence { atomic } => self.ordering(atomic.ordering, &[Unordered, Monotonic]),
            Op::CmpXchg { pointer, expected, new, access, failure, .. } => {
                let value = self.expect(expected, "an integer or a pointer", |ty| {
                    let ty = if is_elementwise(access) { ty.scalar() } else { ty };
                    ty.is_int() || ty.is_pointer() || ty.is_byte()
                })?;
                self.expect_type(new, &value)?;
                self.ordering(*failure, &[Unordered, Release, AcqRel])?;
                self.access(pointer, &value, access, &[Unordered])
            }
            Op::AtomicRmw { op, pointer, access, .. } => {
                require!(rmw_accepts(*op, ty.scalar()), "`atomicrmw {op}` cannot work on `{ty}`");
                self.access(pointer, ty, access, &[Unordered])
            }
            Op::VaArg { list } => self.pointer(list),
            _ => Ok(()),
        }
    }

    fn ordering(&self, ordering: Ordering, forbidden: &[Ordering]) -> Check {
        require!(
            !forbidden.contains(&ordering),
            "`{}` cannot have the ordering `{ordering}` here",
            self.name
        );
        Ok(())
    }

    fn access(&self, pointer: &Operand, ty: &Type, access: &Access, forbidden: &[Ordering]) -> Check {
        self.pointer(pointer)?;
        require!(ty.is_sized(), "`{}` needs a type that has a size, not `{ty}`", self.name);
        let Some(atomic) = &access.atomic else { return Ok(()) };
        let bits = self.layout.size_in_bits(ty);
        require!(
            !ty.is_aggregate() && bits >= 8 && bits.is_power_of_two(),
            "an atomic access needs a scalar or vector whose size is a power of two bytes, not `{ty}`"
        );
        require!(!atomic.elementwise || ty.is_vector(), "`elementwise` needs a vector, not `{ty}`");
        self.ordering(atomic.ordering, forbidden)
    }

    fn element_pointer(&self, source: &Type, base: &Operand, indices: &[Operand], ty: &Type) -> Check {
        self.expect(base, "a pointer", |ty| ty.scalar().is_pointer())?;
        require!(
            source.is_sized() || indices.is_empty(),
            "`getelementptr` needs a type that has a size, not `{source}`"
        );
        for index in indices {
            let index = self.expect(index, "integer indices", |ty| ty.scalar().is_int())?;
            require!(
                !index.is_vector() || same_shape(&index, ty),
                "the vectors of a `getelementptr` must have the same lanes"
            );
        }
        let mut current = source;
        for index in indices.iter().skip(1) {
            current = match current.kind() {
                TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => element,
                TypeKind::Struct { .. } => {
                    let field = index.as_constant().and_then(field_number);
                    let field = field
                        .ok_or_else(|| format!("an index into `{current}` must be an `i32` constant"))?;
                    current.member(field).ok_or_else(|| format!("`{current}` has no field {field}"))?
                }
                _ => return Err(format!("there are too many indices: `{current}` has no members")),
            };
        }
        Ok(())
    }

    fn control(&self, op: &Op) -> Check {
        match op {
            Op::CondBr { condition, .. } => {
                self.expect(condition, "an `i1` condition", |ty| ty.int_width() == Some(1)).map(drop)
            }
            Op::Switch { value, .. } => self.expect(value, "an integer", Type::is_int).map(drop),
            Op::IndirectBr { address, .. } => self.pointer(address),
            Op::LandingPad { cleanup: false, clauses } if clauses.is_empty() => {
                Err("a `landingpad` needs a clause or `cleanup`".into())
            }
            Op::CatchSwitch { handlers, .. } if handlers.is_empty() => {
                Err("a `catchswitch` needs a handler".into())
            }
            _ => Ok(()),
        }
    }
}

fn is_elementwise(access: &Access) -> bool {
    access.atomic.as_ref().is_some_and(|atomic| atomic.elementwise)
}

fn rmw_accepts(op: RmwOp, scalar: &Type) -> bool {
    use RmwOp::*;
    match op {
        Xchg => true,
        FAdd | FSub | FMax | FMin | FMaximum | FMinimum | FMaximumNum | FMinimumNum => scalar.is_float(),
        _ => scalar.is_int(),
    }
}

/// The value of an `i32`, or of a fixed vector with the same `i32` in every lane.
fn field_number(index: &Constant) -> Option<u64> {
    if index.ty().scalar().int_width() != Some(32) || index.ty().is_scalable() {
        return None;
    }
    let Some(lanes) = index.ty().lanes() else { return index.as_u64() };
    let first = index.member(0)?;
    (1..lanes).all(|lane| index.member(lane.into()).as_ref() == Some(&first)).then(|| first.as_u64())?
}

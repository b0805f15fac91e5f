//! Reads the instructions that address, allocate and access memory.

use super::{Parser, Result};
use crate::{Access, Atomic, Error, InRange, Op, Ordering, RmwOp, Type, TypeKind};

/// The largest alignment that LLVM allows.
const MAX_ALIGN: u64 = 1 << 32;

/// The words between the opcode of an access and its operands.
#[derive(Default)]
struct Modifiers {
    atomic: bool,
    volatile: bool,
    weak: bool,
    elementwise: bool,
}

impl Parser<'_> {
    /// The number of bytes in an alignment.
    pub(super) fn alignment(&mut self) -> Result<u64> {
        let bytes: u64 = self.number()?;
        if !bytes.is_power_of_two() || bytes > MAX_ALIGN {
            return Err(Error::new(self.previous, "an alignment must be a power of two, up to 2^32"));
        }
        Ok(bytes)
    }

    pub(super) fn alloca(&mut self) -> Result<(Op, Type)> {
        let (inalloca, swifterror) = (self.eat_word("inalloca"), self.eat_word("swifterror"));
        let allocated = self.type_where("an `alloca`", Type::is_sized)?;
        let (mut count, mut align, mut space) = (None, None, None);
        while space.is_none() && self.eat_operand_comma() {
            match self.token.word() {
                "addrspace" => space = self.address_space()?,
                _ if count.is_none() && align.is_none() && self.token.word() != "align" => {
                    count = Some(self.typed_operand()?)
                }
                _ => align = Some(self.align_clause()?),
            }
        }
        let count = count.unwrap_or_else(|| self.implied_integer(32, 1));
        let align = align.unwrap_or_else(|| self.module.layout.preferred_align(&allocated));
        let ty = self.intern(TypeKind::Pointer(space.unwrap_or(0)));
        Ok((Op::Alloca { allocated, count, align, inalloca, swifterror }, ty))
    }

    pub(super) fn load(&mut self) -> Result<(Op, Type)> {
        let modifiers = self.modifiers(&["atomic", "volatile", "elementwise"]);
        let ty = self.value_type()?;
        let pointer = self.next_operand()?;
        Ok((Op::Load { pointer, access: self.plain_access(&modifiers, &ty)? }, ty))
    }

    pub(super) fn store(&mut self) -> Result<Op> {
        let modifiers = self.modifiers(&["atomic", "volatile", "elementwise"]);
        let (value, pointer) = (self.typed_operand()?, self.next_operand()?);
        let ty = self.type_of(&value);
        Ok(Op::Store { value, pointer, access: self.plain_access(&modifiers, &ty)? })
    }

    pub(super) fn fence(&mut self) -> Result<Op> {
        Ok(Op::Fence { atomic: self.atomic(&Modifiers::default())? })
    }

    pub(super) fn compare_exchange(&mut self) -> Result<(Op, Type)> {
        let modifiers = self.modifiers(&["weak", "volatile", "elementwise"]);
        let (pointer, expected, new) = (self.typed_operand()?, self.next_operand()?, self.next_operand()?);
        let ty = self.type_of(&expected);
        let (atomic, failure) = (self.atomic(&modifiers)?, self.ordering()?);
        let access = self.updating_access(&modifiers, atomic, &ty)?;
        let fields = vec![ty, self.intern(TypeKind::Int(1))];
        let op = Op::CmpXchg { pointer, expected, new, access, failure, weak: modifiers.weak };
        Ok((op, self.intern(TypeKind::Struct { fields, packed: false })))
    }

    pub(super) fn read_modify_write(&mut self) -> Result<(Op, Type)> {
        let modifiers = self.modifiers(&["volatile", "elementwise"]);
        let op = self.keyword("an atomic operation such as `add` or `xchg`", RmwOp::from_name)?;
        let (pointer, value) = (self.typed_operand()?, self.next_operand()?);
        let ty = self.type_of(&value);
        let atomic = self.atomic(&modifiers)?;
        Ok((Op::AtomicRmw { op, pointer, value, access: self.updating_access(&modifiers, atomic, &ty)? }, ty))
    }

    pub(super) fn get_element_ptr(&mut self, mut in_range: Option<InRange>) -> Result<(Op, Type)> {
        let source = self.ty()?;
        let base = self.next_operand()?;
        let mut ty = self.type_of(&base);
        let mut indices = Vec::new();
        while self.eat_operand_comma() {
            if self.in_expression && self.eat_word("inrange") {
                in_range = Some(InRange::Index(indices.len()));
            }
            let index = self.typed_operand()?;
            if !ty.is_vector() {
                ty = self.type_of(&index).with_scalar(ty);
            }
            indices.push(index);
        }
        indices.shrink_to_fit();
        Ok((Op::GetElementPtr { source, base, indices, in_range: in_range.map(Box::new) }, ty))
    }

    fn modifiers(&mut self, allowed: &[&str]) -> Modifiers {
        let mut modifiers = Modifiers::default();
        while allowed.contains(&self.token.word()) {
            match self.advance().text {
                "atomic" => modifiers.atomic = true,
                "volatile" => modifiers.volatile = true,
                "weak" => modifiers.weak = true,
                _ => modifiers.elementwise = true,
            }
        }
        modifiers
    }

    fn ordering(&mut self) -> Result<Ordering> {
        self.keyword("an ordering such as `monotonic` or `seq_cst`", Ordering::from_name)
    }

    fn atomic(&mut self, modifiers: &Modifiers) -> Result<Atomic> {
        let scope = self.when(|p| p.eat_word("syncscope"), |p| p.parenthesized(Self::shared_string))?;
        let scope = scope.filter(|scope| !scope.is_empty());
        Ok(Atomic { ordering: self.ordering()?, scope, elementwise: modifiers.elementwise })
    }

    /// `align N` or `align(N)`.
    pub(super) fn align_clause(&mut self) -> Result<u64> {
        self.expect_word("align")?;
        if self.token.is(b'(') { self.parenthesized(Self::alignment) } else { self.alignment() }
    }

    /// What follows the operands of a `load` or `store`.
    fn plain_access(&mut self, modifiers: &Modifiers, ty: &Type) -> Result<Access> {
        let atomic = self.when(|_| modifiers.atomic || modifiers.elementwise, |p| p.atomic(modifiers))?;
        let align = match self.when(Self::eat_operand_comma, Self::align_clause)? {
            Some(align) => align,
            None if atomic.is_none() => self.module.layout.abi_align(ty),
            None => return Err(Error::new(self.previous, "an atomic load or store needs an `align`")),
        };
        Ok(Access { align, volatile: modifiers.volatile, atomic })
    }

    /// What follows the orderings of a `cmpxchg` or `atomicrmw`, which by default is aligned to its size.
    fn updating_access(&mut self, modifiers: &Modifiers, atomic: Atomic, ty: &Type) -> Result<Access> {
        let written = self.when(Self::eat_operand_comma, Self::align_clause)?;
        let align = written.unwrap_or_else(|| self.module.layout.store_size(ty));
        Ok(Access { align, volatile: modifiers.volatile, atomic: Some(atomic) })
    }
}

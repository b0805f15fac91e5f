//! Whether the bytes of a constant of the target refine those of one of the source, whatever their types.

use refines_ir::{
    Constant, ConstantKind, DataLayout, GlobalId, Linkage, Module, Op, Operand, TypeKind, UnnamedAddr,
};
use refines_semantics::memory::initializer;

/// The size of the largest constant that is compared byte by byte.
const MAX_BYTES: u64 = 1 << 20;

/// How two definitions differ, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difference {
    None,
    /// They are written in other ways, which may mean the same.
    Possible,
    Certain,
}

/// Compares constants of the source's module with those of the target's.
pub struct Comparison<'m> {
    pub modules: [&'m Module; 2],
    /// The globals that the constants name in the same places, whose definitions are yet to be compared.
    pub pending: Vec<(GlobalId, GlobalId)>,
}

/// One byte of a constant.
#[derive(Clone)]
enum Byte {
    Known(u8),
    Undef,
    Poison,
    /// The byte at that offset of something whose bits are not known, such as an address.
    Part(Constant, u64),
}

impl Comparison<'_> {
    pub fn constants(&mut self, ours: &Constant, theirs: &Constant) -> Difference {
        let (layout, first) = (self.modules[0].layout(), self.pending.len());
        if self.as_written(ours, theirs) == Difference::None {
            return Difference::None;
        }
        self.pending.truncate(first);
        let size = layout.alloc_size(ours.ty());
        if size > MAX_BYTES || size != layout.alloc_size(theirs.ty()) {
            return Difference::Possible;
        }
        let [ours, theirs] = [ours, theirs].map(|constant| {
            let mut bytes = vec![Byte::Known(0); size as usize];
            write(layout, constant, &mut bytes);
            bytes
        });
        ours.iter().zip(&theirs).map(|(a, b)| self.bytes(a, b)).max().unwrap_or(Difference::None)
    }

    fn bytes(&mut self, ours: &Byte, theirs: &Byte) -> Difference {
        match (ours, theirs) {
            (Byte::Poison, _) | (Byte::Undef, Byte::Undef | Byte::Known(_) | Byte::Part(..)) => {
                Difference::None
            }
            (Byte::Known(a), Byte::Known(b)) if a == b => Difference::None,
            (Byte::Part(a, offset), Byte::Part(b, other)) if offset == other => self.as_written(a, b),
            (Byte::Part(it, _), _) | (_, Byte::Part(it, _)) if it.as_global().is_none() => {
                Difference::Possible
            }
            _ => Difference::Certain,
        }
    }

    fn as_written(&mut self, ours: &Constant, theirs: &Constant) -> Difference {
        let same_if = |is_same| if is_same { Difference::None } else { Difference::Possible };
        let same_name =
            |a: GlobalId, b: GlobalId| self.modules[0].global(a).name == self.modules[1].global(b).name;
        match (ours.kind(), theirs.kind()) {
            _ if ours.ty() != theirs.ty() => Difference::Possible,
            (&ConstantKind::Global(a), &ConstantKind::Global(b))
            | (&ConstantKind::DsoLocalEquivalent(a), &ConstantKind::DsoLocalEquivalent(b))
            | (&ConstantKind::NoCfi(a), &ConstantKind::NoCfi(b)) => self.addresses(a, b),
            (
                ConstantKind::BlockAddress { function: f, block: a },
                ConstantKind::BlockAddress { function: g, block: b },
            ) => same_if(same_name(*f, *g) && a == b),
            (ConstantKind::Splat(a), ConstantKind::Splat(b)) => self.as_written(a, b),
            (ConstantKind::Aggregate(a), ConstantKind::Aggregate(b))
            | (ConstantKind::PtrAuth(a), ConstantKind::PtrAuth(b)) => {
                self.members(a.iter().collect(), b.iter().collect())
            }
            (ConstantKind::Expr { op: a, flags }, ConstantKind::Expr { op: b, flags: other }) => {
                let is_alike = match (&**a, &**b) {
                    (
                        Op::GetElementPtr { source: a, in_range, .. },
                        Op::GetElementPtr { source: b, in_range: kept, .. },
                    ) => {
                        a == b
                            && (kept.is_none() || kept == in_range)
                            && (flags.contains(*other) || stays_inside(self.modules[1], theirs))
                    }
                    _ => a.name() == b.name() && flags.contains(*other),
                };
                let [a, b] =
                    [a, b].map(|op| op.operands().into_iter().filter_map(Operand::as_constant).collect());
                same_if(is_alike && self.members(a, b) == Difference::None)
            }
            (a, b) => same_if(a == b),
        }
    }

    fn members(&mut self, ours: Vec<&Constant>, theirs: Vec<&Constant>) -> Difference {
        let least = if ours.len() == theirs.len() { Difference::None } else { Difference::Possible };
        ours.into_iter().zip(theirs).map(|(a, b)| self.as_written(a, b)).fold(least, Difference::max)
    }

    /// A constant whose address does not matter may stand for another with its contents.
    fn addresses(&mut self, ours: GlobalId, theirs: GlobalId) -> Difference {
        let [source, target] = self.modules;
        let (before, after) = (source.global(ours), target.global(theirs));
        let may_be_replaced = before.unnamed_addr == Some(UnnamedAddr::Global);
        let is_copy = may_be_replaced && initializer(before).is_some() && initializer(after).is_some();
        if before.name == after.name || is_copy {
            self.pending.push((ours, theirs));
            return Difference::None;
        }
        let are_both_kept =
            target.find_global(&before.name).is_some() && source.find_global(&after.name).is_some();
        let is_object = |it: &refines_ir::Global| it.as_variable().is_some() || it.as_function().is_some();
        if are_both_kept && !may_be_replaced && is_object(before) && is_object(after) {
            Difference::Certain
        } else {
            Difference::Possible
        }
    }
}

/// Whether a constant `getelementptr` plainly goes forward within a variable, so that it keeps any flags.
fn stays_inside(module: &Module, constant: &Constant) -> bool {
    let is_inside = || {
        let ConstantKind::Expr { op, .. } = constant.kind() else { return None };
        let Op::GetElementPtr { source, base, indices, .. } = &**op else { return None };
        let (layout, global) = (module.layout(), module.global(base.as_constant()?.as_global()?));
        let whole =
            &global.as_variable().filter(|it| it.ty.is_sized() && global.linkage != Linkage::ExternWeak)?.ty;
        let natural = |it: &Operand| {
            let index = it.as_constant()?;
            index.as_u64().filter(|value| Some(u64::BITS - value.leading_zeros()) < index.ty().int_width())
        };
        let (first, rest) = indices.split_first()?;
        let (mut ty, mut offset) = (source, natural(first)?.checked_mul(layout.alloc_size(source))?);
        for index in rest.iter().map(natural) {
            let (index, member) = (index?, ty.member(index?)?);
            let step = match ty.kind() {
                TypeKind::Struct { .. } => layout.struct_layout(ty).offsets[index as usize],
                _ => index.checked_mul(layout.alloc_size(member))?,
            };
            (ty, offset) = (member, offset.checked_add(step)?);
        }
        Some(offset <= layout.alloc_size(whole))
    };
    is_inside() == Some(true)
}

/// Writes a constant at the start of bytes that are all zero.
fn write(layout: &DataLayout, constant: &Constant, bytes: &mut [Byte]) {
    let (ty, size) = (constant.ty(), layout.store_size(constant.ty()) as usize);
    let mut number = |mut digits: Vec<u8>| {
        digits.resize(size, 0);
        if layout.is_big_endian() {
            digits.reverse();
        }
        bytes.iter_mut().zip(digits).for_each(|(byte, digit)| *byte = Byte::Known(digit));
    };
    match (constant.kind(), ty.kind()) {
        (ConstantKind::Zero | ConstantKind::Null, _) => {}
        (ConstantKind::Int(value), _) => number(value.to_bytes_le()),
        (ConstantKind::Float(bits), _) => number(bits.to_le_bytes().to_vec()),
        (ConstantKind::Undef, _) => bytes[..size].fill(Byte::Undef),
        (ConstantKind::Poison, _) => bytes[..size].fill(Byte::Poison),
        (ConstantKind::Bytes(text), _) => {
            bytes.iter_mut().zip(text).for_each(|(byte, &it)| *byte = Byte::Known(it))
        }
        (ConstantKind::Aggregate(members), TypeKind::Struct { .. }) => {
            for (member, &start) in members.iter().zip(&layout.struct_layout(ty).offsets) {
                write(layout, member, &mut bytes[start as usize..]);
            }
        }
        (
            ConstantKind::Aggregate(_) | ConstantKind::Splat(_),
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. },
        ) if ty.is_aggregate() || layout.size_in_bits(element) == 8 * layout.alloc_size(element) => {
            let stride = layout.alloc_size(element) as usize;
            for (index, member) in (0..).map_while(|index| constant.member(index)).enumerate() {
                write(layout, &member, &mut bytes[index * stride..]);
            }
        }
        _ => (0..size).for_each(|offset| bytes[offset] = Byte::Part(constant.clone(), offset as u64)),
    }
}

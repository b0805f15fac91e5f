//! Which bytes an instruction may touch, as far as the text of its function shows.
//!
//! All answers are about runs without UB, in which each address that is accessed is one definite value.

use cranelift_entity::SecondaryMap;
use refines_ir::{
    BlockId, CaptureComponents, CastOp, Constant, ConstantKind, Definition, GlobalId, Instruction, Keyword,
    Location, ModRef, Op, Operand, Type, TypeAttribute, TypeKind, ValueId,
};
use refines_semantics::model::{AliasNodes, Aliasing, Ancestry, types_differ};
use rustc_hash::{FxHashMap, FxHashSet};

use super::alike::bare;
use super::code::{Code, is_about_value};

/// Floating values are numbered to this depth.
const MAX_DEPTH: u32 = 40;

/// The flags of two addresses are compared to this depth.
const MAX_FLAG_DEPTH: u32 = 8;

/// Equal numbers mean values that are computed alike, flags aside, from the same pinned values and phis.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Number(u32);

#[derive(PartialEq, Eq, Hash)]
enum Expression {
    Leaf(Operand),
    Operation(Op, Type, Vec<Number>),
    /// A pointer, and indices with their scales.
    Sum(Number, Vec<(Number, u64)>),
}

/// What a pointer is based on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Object {
    Slot(ValueId),
    Global(GlobalId),
    NoAliasArgument(ValueId),
    Argument,
    Unknown,
}

/// Some bytes at a constant distance from an address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Range {
    pub object: Object,
    base: Number,
    offset: i64,
    /// The pointer to which `base` adds its indices, and the most that they add, if they are known to be small.
    spread: Option<(Number, u64)>,
    /// Nothing for all of the object.
    size: Option<u64>,
}

/// An index with its scale, or a mere number of bytes.
type Offset<'o> = (Option<&'o Operand>, u64);

/// The alias analysis of one function.
pub(super) struct Analysis<'c, 'm> {
    code: &'c Code<'m>,
    /// The values that stand for loads, with the blocks that define them.
    pub replaced: FxHashMap<ValueId, Operand>,
    pub new_phis: FxHashMap<ValueId, BlockId>,
    numbers: FxHashMap<Expression, Number>,
    of_value: FxHashMap<ValueId, Number>,
    /// For each number, the last block that defines something from which it is computed.
    floors: Vec<Option<BlockId>>,
    /// The objects that a pointer may name without being their address plus an offset.
    escaped: FxHashSet<ValueId>,
    tags: (Aliasing, AliasNodes),
}

impl Range {
    pub fn covers(&self, other: &Self) -> bool {
        let (Some(ours), Some(theirs)) = (self.size, other.size) else { return false };
        self.base == other.base && self.offset <= other.offset && other.end(theirs) <= self.end(ours)
    }

    fn end(&self, size: u64) -> i128 {
        i128::from(self.offset) + i128::from(size)
    }
}

impl<'c, 'm> Analysis<'c, 'm> {
    pub fn new(code: &'c Code<'m>) -> Self {
        let (replaced, new_phis, numbers, of_value, floors, tags) = Default::default();
        let escaped = escapes(code).into_iter().map(|it| it.0).collect();
        Self { code, replaced, new_phis, numbers, of_value, floors, escaped, tags }
    }

    /// What stands for an operand.
    pub fn resolve(&self, operand: &Operand) -> Operand {
        let chain = std::iter::successors(Some(operand), |it| self.replaced.get(&it.as_local()?));
        chain.last().unwrap_or(operand).clone()
    }

    /// The bytes of a load or a store that is neither volatile nor atomic.
    pub fn accessed(&mut self, instruction: &Instruction) -> Option<Range> {
        let (pointer, ty) =
            self.code.access(instruction).filter(|_| self.code.is_plain_access(instruction))?;
        Some(self.range(pointer, Some(self.code.module.layout().store_size(&ty))))
    }

    /// The bytes that a plain store, a copy or a fill is sure to write.
    pub fn written(&mut self, instruction: &Instruction) -> Option<Range> {
        match (&instruction.op, self.code.transfer_length(instruction)) {
            (Op::Store { .. }, _) => self.accessed(instruction),
            (Op::Call(call), Some(length)) => Some(self.range(&call.args[0].value, Some(length))),
            _ => None,
        }
    }

    /// Whether the address of `second`, which has the bytes of `first`, is poison only where that of `first` is. Their
    /// range tells nothing of flags, nor of the steps on the way.
    pub fn is_as_defined(&self, first: &Instruction, second: &Instruction) -> bool {
        let pointers = self.code.access(first).zip(self.code.access(second));
        pointers.is_some_and(|(a, b)| self.has_flags_of(a.0, b.0, MAX_FLAG_DEPTH))
    }

    fn has_flags_of(&self, first: &Operand, second: &Operand, depth: u32) -> bool {
        let [first, second] = [first, second].map(|it| self.resolve(it));
        let made = |it: &Operand| self.definition(it).and(self.code.floating(it.as_local()?));
        first == second
            || made(&first).zip(made(&second)).is_some_and(|(a, b)| {
                let (xs, ys) = (a.operands(), b.operands());
                depth > 0
                    && a.flags.contains(b.flags)
                    && (&a.ty, bare(&a.op)) == (&b.ty, bare(&b.op))
                    && xs.iter().zip(ys).all(|(x, y)| self.has_flags_of(x, y, depth - 1))
            })
    }

    /// The value of a load of one byte of a constant string.
    pub fn constant_byte(&mut self, load: &Instruction, range: &Range) -> Option<Operand> {
        let Object::Global(id) = range.object else { return None };
        let variable = self
            .code
            .module
            .global(id)
            .as_variable()
            .filter(|it| it.is_constant && !it.externally_initialized)?;
        let ConstantKind::Bytes(bytes) = variable.initializer.as_ref()?.kind() else { return None };
        let start = Operand::Constant(Constant::new(
            self.code.body().type_of(self.code.access(load)?.0),
            ConstantKind::Global(id),
        ));
        let is_bare = load.metadata.iter().all(|it| !is_about_value(it) || &*it.kind == "noundef");
        (is_bare && load.ty == Type::int(8) && self.range(&start, None).base == range.base).then_some(())?;
        let byte = *bytes.get(usize::try_from(range.offset).ok()?)?;
        Some(Operand::Constant(Constant::new(Type::int(8), ConstantKind::Int(byte.into()))))
    }

    /// The block above which a range has no meaning, or that of an earlier iteration.
    pub fn floor(&self, range: &Range) -> Option<BlockId> {
        self.floors[range.base.0 as usize]
    }

    /// Whether an instruction may have that kind of access to the bytes of `own`, a plain load or store. Freeing counts
    /// as writing, and whatever may synchronise does both.
    pub fn may_access(
        &mut self,
        other: &Instruction,
        kind: ModRef,
        own: &Instruction,
        range: &Range,
    ) -> bool {
        let code = self.code;
        if let Some(theirs) = self.accessed(other) {
            let read = if kind == ModRef::WRITE { range } else { &theirs };
            return other.ty.is_void() == (kind == ModRef::WRITE)
                && !self.is_constant(read.object)
                && self.may_overlap(&theirs, range)
                && !self.tag(own).zip(self.tag(other)).is_some_and(|(a, b)| types_differ(&a, &b));
        }
        let (Some(call), Some(effects)) = (other.op.as_call(), code.effects(other)) else {
            return matches!(
                other.op,
                Op::Load { .. }
                    | Op::Store { .. }
                    | Op::Fence { .. }
                    | Op::CmpXchg { .. }
                    | Op::AtomicRmw { .. }
                    | Op::VaArg { .. }
            );
        };
        let elsewhere = effects.elsewhere() | effects.memory.at(Location::Errno);
        let length = code.transfer_length(other);
        elsewhere.contains(kind) && !self.is_private(range.object)
            || call.args.iter().zip(&effects.uses).any(|(argument, usage)| {
                let ty = code.body().type_of(&argument.value);
                usage.access.contains(kind) && !ty.is_int() && !ty.is_float() && {
                    let theirs = self.range(&argument.value, length);
                    self.may_overlap(&theirs, range)
                }
            })
    }

    /// Whether an instruction may write some of the bytes, whatever its type.
    pub fn may_overwrite(&mut self, other: &Instruction, range: &Range) -> bool {
        let untyped = Instruction::new(Op::Unreachable, other.span);
        self.may_access(other, ModRef::WRITE, &untyped, range)
    }

    /// Whether only its own address plus an offset leads to an object.
    pub fn is_private(&self, object: Object) -> bool {
        matches!(object, Object::Slot(it) | Object::NoAliasArgument(it) if !self.escaped.contains(&it))
    }

    /// Whether it is UB to write to an object.
    fn is_constant(&self, object: Object) -> bool {
        matches!(object, Object::Global(id) if self.code.module.global(id).as_variable().is_some_and(|it| it.is_constant))
    }

    fn may_overlap(&self, a: &Range, b: &Range) -> bool {
        if a.base == b.base {
            let (Some(x), Some(y)) = (a.size, b.size) else { return true };
            return i128::from(b.offset) < a.end(x) && i128::from(a.offset) < b.end(y);
        }
        if let (Some((start, x)), Some((other, y)), Some(m), Some(n)) = (a.spread, b.spread, a.size, b.size)
            && start == other
        {
            return i128::from(b.offset) < a.end(x + m) && i128::from(a.offset) < b.end(y + n);
        }
        match (a.object, b.object) {
            (Object::Unknown, other) | (other, Object::Unknown) => !self.is_private(other),
            (Object::Argument, other) | (other, Object::Argument) => {
                matches!(other, Object::Argument | Object::Global(_))
            }
            (a, b) => a == b,
        }
    }

    fn tag(&mut self, instruction: &Instruction) -> Option<Ancestry> {
        self.tags.0.ancestry(&mut self.tags.1, self.code.module, instruction.attachment("tbaa")?.node)
    }

    fn range(&mut self, pointer: &Operand, size: Option<u64>) -> Range {
        let (code, mut pointer) = (self.code, self.resolve(pointer));
        let (mut offset, mut indices, mut spread) = (0i64, Vec::new(), Some(0u64));
        while let Some((base, parts)) = self.definition(&pointer).and_then(|op| offsets(code, op)) {
            for (index, scale) in parts {
                let index = index.map(|it| self.resolve(it));
                // Offsets stay so small that no two are the same modulo the size of an address space.
                let bytes = index
                    .as_ref()
                    .map_or(Some(1), small_index)
                    .and_then(|it| it.checked_mul(i64::try_from(scale).ok()?));
                match bytes.and_then(|it| it.checked_add(offset)).filter(|it| it.unsigned_abs() < 1 << 28) {
                    Some(sum) => offset = sum,
                    None => {
                        let most = index.as_ref().and_then(|it| self.largest(it)?.checked_mul(scale));
                        spread =
                            spread.zip(most).and_then(|(a, b)| a.checked_add(b)).filter(|&it| it < 1 << 28);
                        let one =
                            Operand::Constant(Constant::new(Type::int(8), ConstantKind::Int(1u8.into())));
                        indices.push((self.number(&index.unwrap_or(one), 0), scale));
                    }
                }
            }
            pointer = self.resolve(base);
        }
        indices.sort_unstable();
        let start = self.number(&pointer, 0);
        let parts = Vec::from_iter(indices.iter().map(|it| it.0).chain([start]));
        let base = self.intern(Expression::Sum(start, indices), &parts, None);
        let (spread, size) = (spread.map(|it| (start, it)), size.filter(|&it| it < 1 << 28));
        Range { object: self.object(&pointer), base, offset, spread, size }
    }

    /// The largest value of an index that is widened from a few bits, and so is not negative.
    fn largest(&self, index: &Operand) -> Option<u64> {
        let Op::Cast { op: CastOp::ZExt, value } = self.definition(index)? else { return None };
        self.code.body().type_of(value).int_width().filter(|&it| it <= 16).map(|width| (1 << width) - 1)
    }

    fn definition(&self, operand: &Operand) -> Option<&'c Op> {
        let value = operand.as_local().filter(|it| !self.new_phis.contains_key(it))?;
        self.code.floating(value).map(|it| &it.op)
    }

    fn object(&self, pointer: &Operand) -> Object {
        let (code, body) = (self.code, self.code.body());
        let Some(value) = pointer.as_local() else {
            let global = pointer.as_constant().and_then(Constant::as_global);
            // Two declarations may name one variable.
            let is_own = |&it: &GlobalId| {
                let global = code.module.global(it);
                global.as_variable().is_some() && !global.is_declaration() && !global.is_interposable()
            };
            return global.filter(is_own).map_or(Object::Unknown, Object::Global);
        };
        if self.new_phis.contains_key(&value) {
            return Object::Unknown;
        }
        match (body.values[value].definition, body.instruction_of(value).map(|it| &it.op)) {
            _ if !body.values[value].ty.is_pointer() => Object::Unknown,
            (Definition::Argument(at), _) if code.function.params[at].attributes.has(Keyword::NoAlias) => {
                Object::NoAliasArgument(value)
            }
            (Definition::Argument(_), _) => Object::Argument,
            (_, Some(Op::Alloca { .. })) => Object::Slot(value),
            _ => Object::Unknown,
        }
    }

    fn number(&mut self, operand: &Operand, depth: u32) -> Number {
        let operand = self.resolve(operand);
        let Some(value) = operand.as_local() else {
            return self.intern(Expression::Leaf(operand), &[], None);
        };
        if let Some(&known) = self.of_value.get(&value) {
            return known;
        }
        let number = match self.definition(&operand).filter(|_| depth < MAX_DEPTH) {
            Some(op) => {
                let parts = Vec::from_iter(op.operands().into_iter().map(|it| self.number(it, depth + 1)));
                let ty = self.code.body().values[value].ty.clone();
                self.intern(Expression::Operation(bare(op), ty, parts.clone()), &parts, None)
            }
            None => {
                let home = self.new_phis.get(&value).copied().or_else(|| self.code.block_of(value));
                self.intern(Expression::Leaf(operand), &[], home)
            }
        };
        self.of_value.insert(value, number);
        number
    }

    fn intern(&mut self, expression: Expression, parts: &[Number], home: Option<BlockId>) -> Number {
        *self.numbers.entry(expression).or_insert_with(|| {
            let homes = parts.iter().filter_map(|it| self.floors[it.0 as usize]).chain(home);
            let last = homes.reduce(|a, b| if self.code.flow.dominates(a, b) { b } else { a });
            self.floors.push(last);
            Number(self.floors.len() as u32 - 1)
        })
    }

    /// Forgets the numbers of values that are computed from a load, once that has been replaced.
    pub fn replace(&mut self, load: ValueId, value: Operand) {
        self.replaced.insert(load, value);
        if self.of_value.contains_key(&load) {
            self.of_value.clear();
        }
    }
}

/// A constant index, if it is the same at any width of at least 32 bits.
fn small_index(index: &Operand) -> Option<i64> {
    let constant = index.as_constant()?;
    let unused = 64u32.checked_sub(constant.ty().int_width()?)?;
    Some((constant.as_u64()? as i64) << unused >> unused).filter(|it| it.unsigned_abs() < 1 << 28)
}

/// The base of a `getelementptr` of one pointer, and what it adds.
fn offsets<'o>(code: &Code<'_>, op: &'o Op) -> Option<(&'o Operand, Vec<Offset<'o>>)> {
    let Op::GetElementPtr { source, base, indices, in_range: None } = op else { return None };
    let (layout, body) = (code.module.layout(), code.body());
    let is_wide = layout
        .index_bits(body.type_of(base).address_space().filter(|_| body.type_of(base).is_pointer())?)
        >= 32;
    (is_wide && !source.is_scalable() && indices.iter().all(|it| body.type_of(it).is_int())).then_some(())?;
    let (mut ty, mut parts) =
        (source, Vec::from_iter(indices.first().map(|it| (Some(it), layout.alloc_size(source)))));
    for index in indices.iter().skip(1) {
        let (inner, part) = match ty.kind() {
            TypeKind::Struct { fields, .. } => {
                let field = index.as_constant()?.as_u64()? as usize;
                (&fields[field], (None, layout.struct_layout(ty).offsets[field]))
            }
            TypeKind::Array { element, .. } => (element, (Some(index), layout.alloc_size(element))),
            _ => return None,
        };
        ty = inner;
        parts.push(part);
    }
    Some((base, parts))
}

/// For each value that is an argument or an `alloca` plus an offset, that argument or `alloca`.
pub(super) fn origins(code: &Code<'_>) -> SecondaryMap<ValueId, Option<ValueId>> {
    let (body, mut origins) = (code.body(), SecondaryMap::new());
    for argument in (0..code.function.params.len()).map(|it| body.argument(it)) {
        origins[argument] = Some(argument);
    }
    for instruction in code.flow.reverse_postorder().iter().flat_map(|&it| &body.blocks[it].instructions) {
        let Some(value) = instruction.result else { continue };
        origins[value] = match code.floating(value).and_then(|it| offsets(code, &it.op)) {
            Some((base, _)) => base.as_local().and_then(|it| origins[it]),
            None => matches!(instruction.op, Op::Alloca { .. }).then_some(value),
        };
    }
    origins
}

/// Each argument or `alloca`, with each place at which a pointer into it may be kept or become another.
pub(super) fn escapes(code: &Code<'_>) -> Vec<(ValueId, BlockId, usize)> {
    let (origins, mut found) = (origins(code), Vec::new());
    for (block, instructions) in code.body().blocks.iter().map(|(id, it)| (id, &it.instructions)) {
        for (index, instruction) in instructions.iter().enumerate() {
            let operands = instruction.operands();
            let mut pointers = operands
                .iter()
                .enumerate()
                .filter_map(|(at, it)| Some((at, origins[it.as_local()?]?)))
                .peekable();
            if pointers.peek().is_none() {
                continue;
            }
            let effects = code.effects(instruction);
            let is_harmless = |position: usize| match (&instruction.op, &effects) {
                (Op::Load { access, .. }, _) => !access.volatile,
                (Op::Store { access, .. }, _) => position == 1 && !access.volatile,
                (Op::ICmp { .. }, _) => true,
                (_, _) if code.module.intrinsic_of(instruction) == Some("ssa.copy") => false,
                (Op::GetElementPtr { .. }, _) => instruction.result.is_some_and(|it| origins[it].is_some()),
                (_, Some(effects)) => position.checked_sub(1).is_some_and(|at| {
                    let is_kept = |it: &refines_semantics::model::Use| {
                        it.captures.intersects(CaptureComponents::PROVENANCE)
                    };
                    effects.uses.get(at).is_some_and(|it| !is_kept(it)) && effects.returned != Some(at)
                }),
                _ => false,
            };
            found.extend(pointers.filter(|it| !is_harmless(it.0)).map(|it| (it.1, block, index)));
        }
    }
    found
}

/// Whether a value is an `alloca` or a `byval` argument.
pub(super) fn is_on_stack(code: &Code<'_>, origin: ValueId) -> bool {
    match code.body().values[origin].definition {
        Definition::Argument(at) => code.function.params[at].attributes.typed(TypeAttribute::ByVal).is_some(),
        _ => true,
    }
}

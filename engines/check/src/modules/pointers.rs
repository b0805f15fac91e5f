//! Follows a pointer through a body, to see what is done with it.

use refines_ir::{
    Access, BlockId, Body, Call, Constant, ConstantKind, DataLayout, Function, GlobalId, Instruction, Module,
    Op, Operand, Type, TypeKind, ValueId,
};
use rustc_hash::FxHashMap;

use super::program::{Program, body_of, callee_of};

/// Where a derived pointer points, relative to the one that is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Offset {
    Fixed(i64),
    /// It is based on that pointer.
    Varying,
    /// It may be based on another.
    Perhaps,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Loaded,
    Stored,
    /// It is the argument at that position of a call.
    Passed(usize),
    Compared,
    Returned,
    /// Anything else, after which others may have it.
    Captured,
}

/// One use of a pointer that derives no other.
#[derive(Clone)]
pub(super) struct Use {
    pub function: GlobalId,
    pub block: BlockId,
    pub index: usize,
    pub offset: Offset,
    pub role: Role,
}

impl Use {
    pub fn instruction<'m>(&self, module: &'m Module) -> &'m Instruction {
        let function = module.global(self.function).as_function().expect("a use is in a function");
        &body_of(function).blocks[self.block].instructions[self.index]
    }

    /// The type of a load or store that is neither volatile nor atomic.
    pub fn plain_type(&self, module: &Module) -> Option<Type> {
        let (instruction, function) = (self.instruction(module), module.global(self.function).as_function()?);
        let is_plain = |access: &Access| !access.volatile && access.atomic.is_none();
        let ty = match (&instruction.op, self.role) {
            (Op::Load { access, .. }, Role::Loaded) if is_plain(access) => instruction.ty.clone(),
            (Op::Store { access, value, .. }, Role::Stored) if is_plain(access) => {
                body_of(function).type_of(value)
            }
            _ => return None,
        };
        (!ty.is_scalable()).then_some(ty)
    }

    /// Whether it is the destination, or else the source, of a `memset` or copy that is not volatile.
    pub fn is_bulk_write(&self, module: &Module) -> Option<bool> {
        let (Role::Passed(position), Some(call)) = (self.role, self.instruction(module).op.as_call()) else {
            return None;
        };
        let is_bulk = matches!(module.intrinsic_called(call)?, "memcpy" | "memmove" | "memset");
        (is_bulk && call.args.get(3)?.value.as_constant()?.as_u64() == Some(0)).then_some(position == 0)
    }

    /// Whether others may have the pointer afterwards, while the function runs.
    pub fn may_capture(&self, module: &Module) -> bool {
        match (self.role, self.instruction(module).op.as_call()) {
            (Role::Passed(position), Some(call)) => {
                self.is_bulk_write(module).is_none() && may_capture(module, call, position)
            }
            (role, _) => role == Role::Captured,
        }
    }
}

fn may_capture(module: &Module, call: &Call, position: usize) -> bool {
    let callee = callee_of(module, call).filter(|callee| callee.ty == call.ty);
    let declared = callee.and_then(|callee| callee.params.get(position)).map(|it| &it.attributes);
    let mut captures =
        declared.into_iter().chain([&call.args[position].attributes]).filter_map(|it| it.captures());
    !captures.any(|it| it.other.is_empty() && it.ret.is_empty())
}

/// The uses of a global's address in the whole module, unless something other than an instruction names it.
pub(super) fn uses_of_global(program: &Program, id: GlobalId) -> Option<Vec<Use>> {
    let root = Operand::Constant(program.module.address_of(id));
    let mut uses = Vec::new();
    for &referrer in program.referrers(id) {
        let function = program.defined(referrer).filter(|it| it.prefix.is_none() && it.prologue.is_none())?;
        uses.extend(uses_in(&program.module, function, &root));
    }
    Some(uses)
}

/// The uses of `root`, an argument or a global, and of what is derived from it, in the order of the text.
pub(super) fn uses_in(module: &Module, function: &Function, root: &Operand) -> Vec<Use> {
    let body = body_of(function);
    let mut tracker = Tracker { layout: module.layout(), root, derived: FxHashMap::default() };
    tracker.derive(body);
    let mut uses = Vec::new();
    for (block, contents) in body.blocks.iter() {
        for (index, instruction) in contents.instructions.iter().enumerate() {
            for (place, operand) in instruction.operands().into_iter().enumerate() {
                let found = match tracker.offset(operand) {
                    Some(offset) => role_of(instruction, place).map(|role| (offset, role)),
                    None => tracker.is_hidden_in(operand).then_some((Offset::Perhaps, Role::Captured)),
                };
                uses.extend(found.map(|(offset, role)| Use {
                    function: function.id,
                    block,
                    index,
                    offset,
                    role,
                }));
            }
        }
    }
    uses
}

/// What an instruction does with the pointer at a place among its operands, unless it derives another.
fn role_of(instruction: &Instruction, place: usize) -> Option<Role> {
    Some(match &instruction.op {
        Op::GetElementPtr { .. } | Op::Phi { .. } | Op::Select { .. } if instruction.ty.is_pointer() => {
            return None;
        }
        Op::Load { .. } => Role::Loaded,
        Op::Store { .. } if place == 1 => Role::Stored,
        Op::ICmp { .. } => Role::Compared,
        Op::Ret { .. } => Role::Returned,
        op if op.as_call().is_some_and(|call| (1..=call.args.len()).contains(&place)) => {
            Role::Passed(place - 1)
        }
        _ => Role::Captured,
    })
}

struct Tracker<'a> {
    layout: &'a DataLayout,
    root: &'a Operand,
    derived: FxHashMap<ValueId, Offset>,
}

impl Tracker<'_> {
    fn derive(&mut self, body: &Body) {
        loop {
            let known = self.derived.len();
            for instruction in body.instructions().filter(|it| it.ty.is_pointer()) {
                let found = instruction.result.zip(self.offset_of_result(&instruction.op));
                self.derived.extend(found);
            }
            if self.derived.len() == known {
                return;
            }
        }
    }

    fn offset(&self, operand: &Operand) -> Option<Offset> {
        match operand {
            _ if operand == self.root => Some(Offset::Fixed(0)),
            Operand::Local(value) => self.derived.get(value).copied(),
            Operand::Constant(constant) => match constant.kind() {
                ConstantKind::Expr { op, .. } if constant.ty().is_pointer() => self.offset_of_result(op),
                _ => None,
            },
            _ => None,
        }
    }

    fn offset_of_result(&self, op: &Op) -> Option<Offset> {
        match op {
            Op::GetElementPtr { source, base, indices, .. } => Some(match self.offset(base)? {
                Offset::Fixed(start) => {
                    let sum = displacement(self.layout, source, indices).and_then(|it| it.checked_add(start));
                    sum.filter(|it| i32::try_from(*it).is_ok()).map_or(Offset::Varying, Offset::Fixed)
                }
                other => other,
            }),
            Op::Phi { .. } | Op::Select { .. } => {
                op.operands().into_iter().any(|it| self.offset(it).is_some()).then_some(Offset::Perhaps)
            }
            _ => None,
        }
    }

    /// Whether a constant that is not derived from the root names it all the same.
    fn is_hidden_in(&self, operand: &Operand) -> bool {
        let (root, mut is_named) = (self.root.as_constant().and_then(Constant::as_global), false);
        operand
            .as_constant()
            .into_iter()
            .for_each(|it| it.for_each_global(&mut |id| is_named |= Some(id) == root));
        is_named
    }
}

/// The bytes that constant indices add to a pointer.
fn displacement(layout: &DataLayout, source: &Type, indices: &[Operand]) -> Option<i64> {
    let (mut ty, mut total) = (source, 0i64);
    for (place, index) in indices.iter().enumerate() {
        let index = index.as_constant().filter(|_| !source.is_scalable())?;
        let unused = 64u32.checked_sub(index.ty().int_width()?)?;
        let index = (index.as_u64()? << unused) as i64 >> unused;
        let step = match ty.kind() {
            _ if place == 0 => index.checked_mul(layout.alloc_size(ty).try_into().ok()?)?,
            TypeKind::Struct { .. } => {
                let start = layout.struct_layout(ty).offsets[index as usize];
                ty = ty.member(index as u64)?;
                start.try_into().ok()?
            }
            TypeKind::Array { element, .. } => {
                ty = element;
                index.checked_mul(layout.alloc_size(ty).try_into().ok()?)?
            }
            _ => return None,
        };
        total = total.checked_add(step)?;
    }
    Some(total)
}

/// Whether an outside program plainly gets the address of a local global: from a visible variable, as the result
/// of a visible function, or as an argument of one of the first calls that such a function makes.
pub(super) fn is_handed_out(program: &Program, id: GlobalId) -> bool {
    let (module, root) = (&*program.module, Operand::Constant(program.module.address_of(id)));
    let mut visible = program.referrers(id).iter().filter(|&&it| !program.global(it).linkage.is_local());
    visible.any(|&referrer| match program.defined(referrer) {
        None => !program.global(referrer).name.starts_with("llvm."),
        Some(function) => uses_in(module, function, &root).iter().any(|it| {
            let callee = it.instruction(module).op.as_call().and_then(|call| callee_of(module, call));
            let is_outside = callee.is_some_and(|it| it.body.is_none() && !it.is_intrinsic());
            let is_passed = is_outside && it.block == body_of(function).entry() && it.may_capture(module);
            it.offset != Offset::Perhaps && (it.role == Role::Returned || is_passed)
        }),
    })
}

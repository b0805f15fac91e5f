//! One side in normal form, and the kinds of its values.

use std::cell::OnceCell;

use refines_ir::{
    Attachment, Attributes, BinaryOp, BlockId, Body, Call, CallingConvention, CastOp, ControlFlow,
    Definition, Flags, Function, Instruction, Keyword, MemoryEffects, ModRef, Module, Op, Operand, Type,
    ValueId,
};
use refines_relation::{LoopOutline, loops_of};
use refines_semantics::intrinsics::effects_of;
use refines_semantics::model::{CallSite, Effects, Use};
use refines_semantics::roles::{self, Role};
use rustc_hash::FxHashSet;

/// The intrinsics that only compute, by the first word of their names.
const ARITHMETIC: &str = "abs bitreverse bswap ceil copysign ctlz ctpop cttz expect fabs floor fma fmuladd fshl fshr \
    maxnum minnum sadd scmp smax smin smul sqrt ssub trunc uadd ucmp umax umin umul usub";

/// Those that are functions of their operands, without a choice.
const TOTAL: [&str; 12] =
    ["umin", "umax", "smin", "smax", "abs", "fshl", "fshr", "ctpop", "ctlz", "cttz", "bswap", "bitreverse"];

/// The release under whose rules a call's attributes promise the least.
const OLDEST_LLVM: u32 = 0;

/// A function with its control-flow graph.
pub(super) struct Code<'m> {
    pub module: &'m Module,
    pub function: Function,
    pub flow: ControlFlow,
    loops: OnceCell<Vec<LoopOutline>>,
    used: OnceCell<FxHashSet<ValueId>>,
}

/// How a value is tied to a place in the code.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    /// An argument or an `alloca`. It is the same throughout the call.
    Frame,
    /// A phi or a `landingpad`. The edge into its block gives it.
    Entry,
    /// A function of its operands alone, without UB or a choice. It may be computed anywhere.
    Floating,
    /// Any other instruction, which must run where it is.
    Pinned,
}

impl Kind {
    pub fn of(module: &Module, instruction: &Instruction) -> Self {
        let is_safe_divisor = |divisor: &Operand, is_signed: bool| {
            let constant = divisor.as_constant();
            constant.and_then(|it| Some((it.as_int()?, it.ty().int_width()?))).is_some_and(
                |(value, width)| value.bits() > 0 && !(is_signed && value.count_ones() == u64::from(width)),
            )
        };
        let floats = match &instruction.op {
            Op::Alloca { .. } => return Self::Frame,
            Op::Phi { .. } | Op::LandingPad { .. } => return Self::Entry,
            Op::Binary { op: BinaryOp::UDiv | BinaryOp::URem, rhs, .. } => is_safe_divisor(rhs, false),
            Op::Binary { op: BinaryOp::SDiv | BinaryOp::SRem, rhs, .. } => is_safe_divisor(rhs, true),
            Op::Cast { op, .. } => {
                matches!(op, CastOp::Trunc | CastOp::ZExt | CastOp::SExt | CastOp::BitCast)
            }
            Op::Binary { .. } | Op::ICmp { .. } | Op::Select { .. } | Op::GetElementPtr { .. } => true,
            Op::ExtractValue { .. } | Op::InsertValue { .. } => true,
            Op::Call(call) => is_total(module, call),
            Op::ExtractElement { .. } | Op::InsertElement { .. } | Op::ShuffleVector { .. } => true,
            _ => false,
        };
        let is_bare =
            || !instruction.flags.intersects(Flags::FAST) && !instruction.metadata.iter().any(has_meaning);
        if floats && is_bare() { Self::Floating } else { Self::Pinned }
    }
}

/// Whether a call is of an intrinsic on integers that has no UB, and no attribute that adds any.
fn is_total(module: &Module, call: &Call) -> bool {
    let callee =
        call.direct_callee().and_then(|it| module.global(it).as_function()).filter(|it| it.ty == call.ty);
    let Some((callee, name)) = callee.and_then(|it| Some((it, it.intrinsic_name()?))) else { return false };
    let on_values =
        call.args.iter().map(|it| &it.attributes).chain(callee.params.iter().map(|it| &it.attributes));
    TOTAL.contains(&name)
        && call.bundles.is_empty()
        && (&call.calling_convention, &callee.calling_convention)
            == (&CallingConvention::C, &CallingConvention::C)
        && [&call.attributes, &callee.attributes]
            .iter()
            .all(|it| !it.has(Keyword::NoReturn) && !it.has(Keyword::Convergent))
        && on_values
            .chain([&call.return_attributes, &callee.return_attributes])
            .all(|it| !it.has(Keyword::NoUndef) && !it.has(Keyword::Returned))
}

impl<'m> Code<'m> {
    pub fn kind_of(&self, instruction: &Instruction) -> Kind {
        Kind::of(self.module, instruction)
    }

    pub fn new(module: &'m Module, function: Function) -> Self {
        let flow = ControlFlow::new(function.body.as_ref().expect("the function has a body"));
        Self { module, function, flow, loops: OnceCell::new(), used: OnceCell::new() }
    }

    pub fn loops(&self) -> &[LoopOutline] {
        let side = refines_relation::Definition { module: self.module, function: &self.function };
        self.loops.get_or_init(|| loops_of(side, |_| None))
    }

    /// Whether it is a load whose value nothing uses.
    pub fn is_idle_load(&self, instruction: &Instruction) -> bool {
        let used = || self.used.get_or_init(|| self.body().instructions().flat_map(locals_of).collect());
        matches!(instruction.op, Op::Load { .. }) && instruction.result.is_none_or(|it| !used().contains(&it))
    }

    pub fn body(&self) -> &Body {
        self.function.body.as_ref().expect("the function has a body")
    }

    pub fn kind(&self, value: ValueId) -> Kind {
        self.body().instruction_of(value).map_or(Kind::Frame, |it| self.kind_of(it))
    }

    /// The instruction of a value that is floating.
    pub fn floating(&self, value: ValueId) -> Option<&Instruction> {
        self.body().instruction_of(value).filter(|it| self.kind_of(it) == Kind::Floating)
    }

    /// The block that defines a value, unless it belongs to the frame.
    pub fn block_of(&self, value: ValueId) -> Option<BlockId> {
        match self.body().values[value].definition {
            Definition::Instruction { block, .. } if self.kind(value) != Kind::Frame => Some(block),
            _ => None,
        }
    }

    /// The instructions of one kind in a block.
    pub fn instructions(&self, block: BlockId, kind: Kind) -> impl Iterator<Item = &Instruction> {
        self.body().blocks[block].instructions.iter().filter(move |it| self.kind_of(it) == kind)
    }

    /// Whether a value has been defined on every edge into a block.
    pub fn is_available(&self, value: ValueId, block: BlockId) -> bool {
        let Some(home) = self.block_of(value) else { return true };
        match self.body().instruction_of(value).map(|it| &it.op) {
            Some(&Op::Invoke { normal, .. }) => {
                let is_first = |&it: &BlockId| it == home || self.flow.dominates(normal, it);
                self.flow.dominates(normal, block) && self.flow.predecessors(normal).iter().all(is_first)
            }
            _ => home != block && self.flow.dominates(home, block),
        }
    }

    /// The `alloca` that a lifetime marker is about, and whether the lifetime starts.
    pub fn lifetime_marker(&self, instruction: &Instruction) -> Option<(Option<ValueId>, bool)> {
        let name = self.module.intrinsic_of(instruction)?.strip_prefix("lifetime.")?;
        let object = instruction.op.as_call()?.args.last()?.value.as_local();
        let is_slot =
            |&it: &ValueId| self.body().instruction_of(it).is_some_and(|it| self.kind_of(it) == Kind::Frame);
        Some((object.filter(is_slot), name == "start"))
    }

    /// The pointer of a load or a store, and the type of its value.
    pub fn access<'i>(&self, instruction: &'i Instruction) -> Option<(&'i Operand, Type)> {
        match &instruction.op {
            Op::Load { pointer, .. } => Some((pointer, instruction.ty.clone())),
            Op::Store { value, pointer, .. } => Some((pointer, self.body().type_of(value))),
            _ => None,
        }
    }

    /// Whether it loads or stores a known number of bytes, and is neither volatile nor atomic.
    pub fn is_plain_access(&self, instruction: &Instruction) -> bool {
        let has_bytes = |(_, ty): (_, Type)| !ty.is_scalable() && self.module.layout().store_size(&ty) > 0;
        matches!(&instruction.op, Op::Load { access, .. } | Op::Store { access, .. } if !access.volatile && access.atomic.is_none())
            && self.access(instruction).is_some_and(has_bytes)
    }

    pub fn is_null_invalid(&self, ty: &Type) -> bool {
        ty.address_space() == Some(0) && !self.function.attributes.has(Keyword::NullPointerIsValid)
    }

    /// Whether it calls an intrinsic that has nothing to do with memory.
    pub fn is_arithmetic(&self, instruction: &Instruction) -> bool {
        let Op::Call(call) = &instruction.op else { return false };
        match self.module.intrinsic_called(call) {
            // What it says of an object would need memory.
            Some("ssa.copy") => {
                let mut kinds = call
                    .args
                    .iter()
                    .map(|it| &it.attributes)
                    .chain([&call.return_attributes])
                    .flat_map(Attributes::kinds);
                kinds.all(|it| ["noundef", "nonnull", "align", "range", "nofpclass"].contains(&it.name()))
            }
            Some("assume") => {
                call.bundles.iter().all(|it| matches!(&*it.tag, "nonnull" | "noundef" | "align"))
            }
            Some(name) => {
                call.bundles.is_empty()
                    && ARITHMETIC.split_whitespace().any(|it| name.split('.').next() == Some(it))
            }
            None => false,
        }
    }

    /// Whether it calls `memcpy`, `memmove` or `memset`, and is not volatile.
    pub fn is_transfer(&self, instruction: &Instruction) -> bool {
        let is_volatile =
            instruction.op.as_call().and_then(|it| it.args.get(3)?.value.as_constant()?.as_u64());
        is_volatile == Some(0)
            && matches!(self.module.intrinsic_of(instruction), Some("memcpy" | "memmove" | "memset"))
    }

    /// The constant length of such a call.
    pub fn transfer_length(&self, instruction: &Instruction) -> Option<u64> {
        instruction.op.as_call().filter(|_| self.is_transfer(instruction))?.args[2]
            .value
            .as_constant()?
            .as_u64()
    }

    pub fn site<'i>(&'i self, instruction: &'i Instruction) -> Option<CallSite<'i>> {
        let call = instruction.op.as_call()?;
        let callee = call.direct_callee().and_then(|it| self.module.global(it).as_function());
        Some(CallSite { instruction, call, callee: callee.filter(|it| it.ty == call.ty), args: Vec::new() })
    }

    /// What a call may do. What is written about an intrinsic does not count.
    pub fn effects(&self, instruction: &Instruction) -> Option<Effects> {
        let site = self.site(instruction)?;
        let through = |access| Effects::inert(vec![Use::through(access); site.call.args.len()]);
        match site.intrinsic() {
            None if !matches!(site.call.callee, Operand::InlineAsm(_)) && site.call.bundles.is_empty() => {
                Some(Effects::of(&site, OLDEST_LLVM))
            }
            Some("lifetime.start" | "lifetime.end") => Some(through(ModRef::READ_WRITE)),
            Some("experimental.noalias.scope.decl") => Some(through(ModRef::NONE)),
            _ if self.is_arithmetic(instruction) => Some(through(ModRef::NONE)),
            Some(name) if self.is_transfer(instruction) => {
                let arguments = vec![Default::default(); site.call.args.len()];
                effects_of(name, &CallSite { args: arguments, ..site })
            }
            _ => {
                let anything = MemoryEffects::everywhere(ModRef::READ_WRITE);
                let may_return = !site.has(Keyword::NoReturn);
                Some(Effects {
                    memory: anything,
                    uses: Vec::new(),
                    may_halt: true,
                    may_unwind: true,
                    may_return,
                    ..through(ModRef::NONE)
                })
            }
        }
    }

    /// The `alloca`s.
    pub fn slots(&self) -> impl Iterator<Item = ValueId> {
        self.instructions(self.body().entry(), Kind::Frame).filter_map(|it| it.result)
    }

    /// The size and alignment of an `alloca`.
    pub fn slot(&self, value: ValueId) -> Option<(u64, u64)> {
        let Op::Alloca { allocated, count, align, .. } = &self.body().instruction_of(value)?.op else {
            return None;
        };
        let each = (!allocated.is_scalable()).then(|| self.module.layout().alloc_size(allocated))?;
        let size = each.checked_mul(count.as_constant()?.as_u64()?)?;
        (size < 1 << 31).then_some((size, *align))
    }
}

pub(super) fn has_meaning(attachment: &Attachment) -> bool {
    roles::of_metadata(&attachment.kind) != Some(Role::NoMeaning)
}

pub(super) fn locals_of(instruction: &Instruction) -> impl Iterator<Item = ValueId> {
    instruction.operands().into_iter().filter_map(Operand::as_local)
}

/// What a phi, whose entries are in the order of their blocks, takes on the edge from one.
pub(super) fn incoming(phi: &Instruction, from: BlockId) -> Option<&Operand> {
    let Op::Phi { incoming } = &phi.op else { return None };
    incoming.binary_search_by_key(&from, |entry| entry.1).ok().map(|at| &incoming[at].0)
}

/// Whether metadata on a load says something of its value, and not only of what it may alias.
pub(super) fn is_about_value(attachment: &Attachment) -> bool {
    has_meaning(attachment) && !matches!(&*attachment.kind, "tbaa" | "alias.scope" | "noalias")
}

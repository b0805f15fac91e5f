//! One side in normal form, and the kinds of its values.

use refines_ir::{
    BinaryOp, BlockId, Body, CastOp, ControlFlow, Definition, Flags, Function, Instruction, Module, Op,
    Operand, ValueId,
};
use refines_semantics::roles::{self, Role};

/// A function with its control-flow graph.
pub(super) struct Code<'m> {
    pub module: &'m Module,
    pub function: Function,
    pub flow: ControlFlow,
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
    pub fn of(instruction: &Instruction) -> Self {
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
            Op::ExtractElement { .. } | Op::InsertElement { .. } | Op::ShuffleVector { .. } => true,
            _ => false,
        };
        let is_bare = !instruction.flags.intersects(Flags::FAST)
            && instruction.metadata.iter().all(|it| roles::of_metadata(&it.kind) == Some(Role::NoMeaning));
        if floats && is_bare { Self::Floating } else { Self::Pinned }
    }
}

impl<'m> Code<'m> {
    pub fn new(module: &'m Module, function: Function) -> Self {
        let flow = ControlFlow::new(function.body.as_ref().expect("the function has a body"));
        Self { module, function, flow }
    }

    pub fn body(&self) -> &Body {
        self.function.body.as_ref().expect("the function has a body")
    }

    pub fn kind(&self, value: ValueId) -> Kind {
        self.body().instruction_of(value).map_or(Kind::Frame, Kind::of)
    }

    /// The instruction of a value that is floating.
    pub fn floating(&self, value: ValueId) -> Option<&Instruction> {
        self.body().instruction_of(value).filter(|it| Kind::of(it) == Kind::Floating)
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
        self.body().blocks[block].instructions.iter().filter(move |it| Kind::of(it) == kind)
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
            |&it: &ValueId| self.body().instruction_of(it).is_some_and(|it| Kind::of(it) == Kind::Frame);
        Some((object.filter(is_slot), name == "start"))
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

pub(super) fn locals_of(instruction: &Instruction) -> impl Iterator<Item = ValueId> {
    instruction.operands().into_iter().filter_map(Operand::as_local)
}

/// What a phi, whose entries are in the order of their blocks, takes on the edge from one.
pub(super) fn incoming(phi: &Instruction, from: BlockId) -> Option<&Operand> {
    let Op::Phi { incoming } = &phi.op else { return None };
    incoming.binary_search_by_key(&from, |entry| entry.1).ok().map(|at| &incoming[at].0)
}

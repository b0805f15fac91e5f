//! Instructions and their operands.

use std::sync::Arc;

use num_bigint::BigInt;
use smallvec::{SmallVec, smallvec};

use crate::{
    Attachment, Attributes, BinaryOp, BlockId, CastOp, Constant, Flags, FloatOp, FloatPredicate,
    FunctionType, GlobalId, IntPredicate, Metadata, Ordering, RmwOp, Span, TailKind, Type, ValueId,
};

/// One instruction of a block.
#[derive(Clone, Debug)]
pub struct Instruction {
    /// The value that it defines, unless `ty` is `void`.
    pub result: Option<ValueId>,
    pub ty: Type,
    pub op: Op,
    /// [`Module::flag_span`](crate::Module::flag_span) finds each in the text.
    pub flags: Flags,
    /// The words in the place of a flag that no LLVM we know has.
    pub unknown_flags: Vec<Span>,
    pub metadata: Vec<Attachment>,
    /// From the result's name to the last attachment.
    pub span: Span,
}

impl Instruction {
    /// The attachment named `kind`.
    pub fn attachment(&self, kind: &str) -> Option<&Attachment> {
        self.metadata.iter().find(|attachment| *attachment.kind == *kind)
    }

    /// See [`Op::operands`].
    pub fn operands(&self) -> SmallVec<[&Operand; 4]> {
        self.op.operands()
    }

    /// See [`Op::successors`].
    pub fn successors(&self) -> SmallVec<[BlockId; 2]> {
        self.op.successors()
    }
}

/// What an instruction reads. [`Body::type_of`](crate::Body::type_of) gives its type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Local(ValueId),
    Constant(Constant),
    /// Only as an argument of a call or a pad, or in a bundle.
    Metadata(Metadata),
    /// Only as a callee.
    InlineAsm(Arc<InlineAsm>),
}

impl Operand {
    /// The local value, if this is one.
    pub fn as_local(&self) -> Option<ValueId> {
        match *self {
            Self::Local(value) => Some(value),
            _ => None,
        }
    }

    /// The constant, if this is one.
    pub fn as_constant(&self) -> Option<&Constant> {
        match self {
            Self::Constant(constant) => Some(constant),
            _ => None,
        }
    }
}

/// A piece of assembly in the place of a callee.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InlineAsm {
    pub template: String,
    pub constraints: String,
    pub side_effect: bool,
    pub align_stack: bool,
    pub intel_dialect: bool,
    pub unwind: bool,
}

/// An operation and its operands. The type of the result, which is also the type that a cast
/// converts to and that a load reads, is kept by the instruction or constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Binary {
        op: BinaryOp,
        lhs: Operand,
        rhs: Operand,
    },
    FloatBinary {
        op: FloatOp,
        lhs: Operand,
        rhs: Operand,
    },
    FNeg {
        value: Operand,
    },
    ICmp {
        predicate: IntPredicate,
        lhs: Operand,
        rhs: Operand,
    },
    FCmp {
        predicate: FloatPredicate,
        lhs: Operand,
        rhs: Operand,
    },
    Cast {
        op: CastOp,
        value: Operand,
    },
    Select {
        condition: Operand,
        if_true: Operand,
        if_false: Operand,
    },
    Freeze {
        value: Operand,
    },
    /// One entry for each incoming edge. Entries for the same block have the same value.
    Phi {
        incoming: Vec<(Operand, BlockId)>,
    },

    ExtractElement {
        vector: Operand,
        index: Operand,
    },
    InsertElement {
        vector: Operand,
        element: Operand,
        index: Operand,
    },
    /// `None` in the mask is a poison lane. A scalable mask is all `Some(0)` or all `None`.
    ShuffleVector {
        lhs: Operand,
        rhs: Operand,
        mask: Vec<Option<u32>>,
    },
    ExtractValue {
        aggregate: Operand,
        indices: Vec<u32>,
    },
    InsertValue {
        aggregate: Operand,
        element: Operand,
        indices: Vec<u32>,
    },
    BitExtract {
        source: Operand,
        offset: Operand,
    },
    BitInsert {
        base: Operand,
        value: Operand,
        offset: Operand,
    },

    /// `count` is `i32 1` if none is written.
    Alloca {
        allocated: Type,
        count: Operand,
        align: u64,
        inalloca: bool,
        swifterror: bool,
    },
    Load {
        pointer: Operand,
        access: Access,
    },
    Store {
        value: Operand,
        pointer: Operand,
        access: Access,
    },
    /// `in_range` is only on constant expressions. A struct is indexed by an `i32` constant, or
    /// by a vector with one such in every lane.
    GetElementPtr {
        source: Type,
        base: Operand,
        indices: Vec<Operand>,
        in_range: Option<Box<InRange>>,
    },
    Fence {
        atomic: Atomic,
    },
    /// `access` has the ordering on success.
    CmpXchg {
        pointer: Operand,
        expected: Operand,
        new: Operand,
        access: Access,
        failure: Ordering,
        weak: bool,
    },
    AtomicRmw {
        op: RmwOp,
        pointer: Operand,
        value: Operand,
        access: Access,
    },

    Call(Box<Call>),
    VaArg {
        list: Operand,
    },
    LandingPad {
        cleanup: bool,
        clauses: Vec<Clause>,
    },
    CatchPad {
        parent: Operand,
        args: Vec<Operand>,
    },
    CleanupPad {
        parent: Operand,
        args: Vec<Operand>,
    },

    Ret {
        value: Option<Operand>,
    },
    Br {
        target: BlockId,
    },
    CondBr {
        condition: Operand,
        if_true: BlockId,
        if_false: BlockId,
    },
    /// The cases are distinct [`ConstantKind::Int`](crate::ConstantKind::Int)s.
    Switch {
        value: Operand,
        default: BlockId,
        cases: Vec<(Constant, BlockId)>,
    },
    IndirectBr {
        address: Operand,
        targets: Vec<BlockId>,
    },
    Invoke {
        call: Box<Call>,
        normal: BlockId,
        unwind: BlockId,
    },
    CallBr {
        call: Box<Call>,
        fallthrough: BlockId,
        indirect: Vec<BlockId>,
    },
    Resume {
        value: Operand,
    },
    /// No `unwind` block means `unwind to caller`.
    CatchSwitch {
        parent: Operand,
        handlers: Vec<BlockId>,
        unwind: Option<BlockId>,
    },
    CatchRet {
        pad: Operand,
        target: BlockId,
    },
    CleanupRet {
        pad: Operand,
        unwind: Option<BlockId>,
    },
    Unreachable,
}

impl Op {
    /// The keyword that starts the instruction.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Binary { op, .. } => op.name(),
            Self::FloatBinary { op, .. } => op.name(),
            Self::Cast { op, .. } => op.name(),
            Self::FNeg { .. } => "fneg",
            Self::ICmp { .. } => "icmp",
            Self::FCmp { .. } => "fcmp",
            Self::Select { .. } => "select",
            Self::Freeze { .. } => "freeze",
            Self::Phi { .. } => "phi",
            Self::ExtractElement { .. } => "extractelement",
            Self::InsertElement { .. } => "insertelement",
            Self::ShuffleVector { .. } => "shufflevector",
            Self::ExtractValue { .. } => "extractvalue",
            Self::InsertValue { .. } => "insertvalue",
            Self::BitExtract { .. } => "bitextract",
            Self::BitInsert { .. } => "bitinsert",
            Self::Alloca { .. } => "alloca",
            Self::Load { .. } => "load",
            Self::Store { .. } => "store",
            Self::GetElementPtr { .. } => "getelementptr",
            Self::Fence { .. } => "fence",
            Self::CmpXchg { .. } => "cmpxchg",
            Self::AtomicRmw { .. } => "atomicrmw",
            Self::Call(_) => "call",
            Self::VaArg { .. } => "va_arg",
            Self::LandingPad { .. } => "landingpad",
            Self::CatchPad { .. } => "catchpad",
            Self::CleanupPad { .. } => "cleanuppad",
            Self::Ret { .. } => "ret",
            Self::Br { .. } | Self::CondBr { .. } => "br",
            Self::Switch { .. } => "switch",
            Self::IndirectBr { .. } => "indirectbr",
            Self::Invoke { .. } => "invoke",
            Self::CallBr { .. } => "callbr",
            Self::Resume { .. } => "resume",
            Self::CatchSwitch { .. } => "catchswitch",
            Self::CatchRet { .. } => "catchret",
            Self::CleanupRet { .. } => "cleanupret",
            Self::Unreachable => "unreachable",
        }
    }

    /// Every operand in the order of the text, callee and bundles included.
    pub fn operands(&self) -> SmallVec<[&Operand; 4]> {
        match self {
            Self::Br { .. } | Self::Fence { .. } | Self::Unreachable => smallvec![],
            Self::FNeg { value }
            | Self::Cast { value, .. }
            | Self::Freeze { value }
            | Self::Resume { value }
            | Self::Switch { value, .. }
            | Self::ExtractValue { aggregate: value, .. }
            | Self::Alloca { count: value, .. }
            | Self::Load { pointer: value, .. }
            | Self::VaArg { list: value }
            | Self::CondBr { condition: value, .. }
            | Self::IndirectBr { address: value, .. }
            | Self::CatchSwitch { parent: value, .. }
            | Self::CatchRet { pad: value, .. }
            | Self::CleanupRet { pad: value, .. } => smallvec![value],
            Self::Binary { lhs, rhs, .. }
            | Self::FloatBinary { lhs, rhs, .. }
            | Self::ICmp { lhs, rhs, .. }
            | Self::FCmp { lhs, rhs, .. }
            | Self::ShuffleVector { lhs, rhs, .. }
            | Self::ExtractElement { vector: lhs, index: rhs }
            | Self::InsertValue { aggregate: lhs, element: rhs, .. }
            | Self::BitExtract { source: lhs, offset: rhs }
            | Self::Store { value: lhs, pointer: rhs, .. }
            | Self::AtomicRmw { pointer: lhs, value: rhs, .. } => smallvec![lhs, rhs],
            Self::Select { condition, if_true, if_false } => smallvec![condition, if_true, if_false],
            Self::InsertElement { vector, element, index } => smallvec![vector, element, index],
            Self::BitInsert { base, value, offset } => smallvec![base, value, offset],
            Self::CmpXchg { pointer, expected, new, .. } => smallvec![pointer, expected, new],
            Self::Ret { value } => value.iter().collect(),
            Self::Phi { incoming } => incoming.iter().map(|(value, _)| value).collect(),
            Self::LandingPad { clauses, .. } => clauses.iter().map(|clause| &clause.value).collect(),
            Self::GetElementPtr { base: first, indices: rest, .. }
            | Self::CatchPad { parent: first, args: rest }
            | Self::CleanupPad { parent: first, args: rest } => std::iter::once(first).chain(rest).collect(),
            Self::Call(call) | Self::Invoke { call, .. } | Self::CallBr { call, .. } => {
                let args = call.args.iter().map(|arg| &arg.value);
                let bundled = call.bundles.iter().flat_map(|bundle| &bundle.operands);
                std::iter::once(&call.callee).chain(args).chain(bundled).collect()
            }
        }
    }

    /// The target of each outgoing edge in the order of the text, so a block may repeat.
    pub fn successors(&self) -> SmallVec<[BlockId; 2]> {
        match self {
            Self::Br { target } | Self::CatchRet { target, .. } => smallvec![*target],
            Self::CondBr { if_true, if_false, .. } => smallvec![*if_true, *if_false],
            Self::Invoke { normal, unwind, .. } => smallvec![*normal, *unwind],
            Self::Switch { default, cases, .. } => {
                std::iter::once(*default).chain(cases.iter().map(|case| case.1)).collect()
            }
            Self::IndirectBr { targets, .. } => targets[..].into(),
            Self::CallBr { fallthrough, indirect, .. } => {
                std::iter::once(fallthrough).chain(indirect).copied().collect()
            }
            Self::CatchSwitch { handlers, unwind, .. } => handlers.iter().chain(unwind).copied().collect(),
            Self::CleanupRet { unwind, .. } => unwind.iter().copied().collect(),
            _ => smallvec![],
        }
    }

    /// Visits each block that the operation names, as a successor or in a phi.
    pub(crate) fn for_each_block_mut(&mut self, mut visit: impl FnMut(&mut BlockId)) {
        match self {
            Self::Phi { incoming } => incoming.iter_mut().for_each(|entry| visit(&mut entry.1)),
            Self::Br { target } | Self::CatchRet { target, .. } => visit(target),
            Self::CondBr { if_true: first, if_false: second, .. }
            | Self::Invoke { normal: first, unwind: second, .. } => {
                [first, second].into_iter().for_each(visit);
            }
            Self::Switch { default, cases, .. } => {
                cases.iter_mut().map(|case| &mut case.1).chain([default]).for_each(visit)
            }
            Self::IndirectBr { targets, .. } => targets.iter_mut().for_each(visit),
            Self::CallBr { fallthrough, indirect, .. } => {
                indirect.iter_mut().chain([fallthrough]).for_each(visit)
            }
            Self::CatchSwitch { handlers, unwind, .. } => handlers.iter_mut().chain(unwind).for_each(visit),
            Self::CleanupRet { unwind, .. } => unwind.iter_mut().for_each(visit),
            _ => {}
        }
    }

    /// Whether the operation ends a block.
    pub fn is_terminator(&self) -> bool {
        matches!(
            self,
            Self::Ret { .. }
                | Self::Br { .. }
                | Self::CondBr { .. }
                | Self::Switch { .. }
                | Self::IndirectBr { .. }
                | Self::Invoke { .. }
                | Self::CallBr { .. }
                | Self::Resume { .. }
                | Self::CatchSwitch { .. }
                | Self::CatchRet { .. }
                | Self::CleanupRet { .. }
                | Self::Unreachable
        )
    }

    /// The call that a `call`, `invoke` or `callbr` makes.
    pub fn as_call(&self) -> Option<&Call> {
        match self {
            Self::Call(call) | Self::Invoke { call, .. } | Self::CallBr { call, .. } => Some(call),
            _ => None,
        }
    }
}

/// What `call`, `invoke` and `callbr` have in common. The attributes are the call site's own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub callee: Operand,
    /// The type that the call gives the callee. Except for intrinsics, its own may differ.
    pub ty: FunctionType,
    pub args: Vec<Argument>,
    pub return_attributes: Attributes,
    pub attributes: Attributes,
    pub bundles: Vec<Bundle>,
    pub tail: Option<TailKind>,
    pub calling_convention: CallingConvention,
}

impl Call {
    /// The global that is called by name.
    pub fn direct_callee(&self) -> Option<GlobalId> {
        self.callee.as_constant()?.as_global()
    }

    /// The pad that its `"funclet"` bundle names.
    pub fn funclet(&self) -> Option<&Operand> {
        self.bundles.iter().find(|bundle| bundle.is_funclet())?.operands.first()
    }

    /// Whether it has a bundle that bears on what the callee does.
    pub fn has_bundles_for_callee(&self) -> bool {
        !self.bundles.iter().all(Bundle::is_funclet)
    }
}

/// One argument of a call.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Argument {
    pub value: Operand,
    pub attributes: Attributes,
    pub span: Span,
}

/// An operand bundle, `"tag"(operands)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bundle {
    pub tag: String,
    pub operands: Vec<Operand>,
    pub span: Span,
}

impl Bundle {
    /// Whether it only says in which funclet its call is made.
    pub fn is_funclet(&self) -> bool {
        self.tag == "funclet"
    }
}

/// A calling convention.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum CallingConvention {
    #[default]
    C,
    /// Any other, by its keyword such as `fastcc`, or as `ccN` if it has none.
    Other(Arc<str>),
}

/// How an instruction reaches memory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// In bytes; the data layout's default if none is written.
    pub align: u64,
    pub volatile: bool,
    /// Always present on `cmpxchg` and `atomicrmw`.
    pub atomic: Option<Atomic>,
}

/// How an atomic operation synchronises.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Atomic {
    pub ordering: Ordering,
    /// The `syncscope`, unless it is the whole system.
    pub scope: Option<Arc<str>>,
    pub elementwise: bool,
}

/// The `inrange` of a constant `getelementptr`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum InRange {
    /// `inrange(start, end)`: byte offsets from the result.
    Offsets { start: BigInt, end: BigInt },
    /// Before LLVM 19: the position in `indices` of the index that is marked.
    Index(usize),
}

/// A `catch` or `filter` clause of a `landingpad`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Clause {
    pub is_filter: bool,
    /// Always a constant.
    pub value: Operand,
}

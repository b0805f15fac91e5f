//! A function as a list of steps on numbered lanes, with every name, type and layout resolved.

use std::rc::Rc;

use refines_ir::{
    BinaryOp, Call, CastOp, Flags, FloatKind, FloatOp, FloatPredicate, FpClass, Function, IntPredicate,
    RmwOp, Span,
};

use super::contract::{Contract, Promises};
use super::metadata::Label;
use super::shape::Shape;
use crate::ordered::Order;
use crate::value::{Lane, Scalar};

/// The first lane of an operand: its place in the frame, or with [`CONSTANT`] among the constants.
pub(crate) type Slot = u32;

pub(crate) const CONSTANT: Slot = 1 << 31;

pub(crate) struct Code<'m> {
    pub steps: Vec<Step<'m>>,
    /// The first step of each block.
    pub starts: Vec<u32>,
    pub constants: Vec<Lane>,
    /// The lanes in a frame. The arguments come first.
    pub slots: usize,
}

pub(crate) struct Step<'m> {
    pub action: Action<'m>,
    /// The first lane of the result, and how many lanes it has.
    pub out: Slot,
    pub lanes: u32,
    pub span: Span,
}

pub(crate) enum Action<'m> {
    Binary {
        op: BinaryOp,
        flags: Flags,
        width: u32,
        lhs: Slot,
        rhs: Slot,
    },
    Divide {
        op: BinaryOp,
        flags: Flags,
        width: u32,
        lhs: Slot,
        rhs: Slot,
    },
    Compare {
        predicate: IntPredicate,
        flags: Flags,
        scalar: Scalar,
        lhs: Slot,
        rhs: Slot,
    },
    FloatBinary {
        op: FloatOp,
        kind: FloatKind,
        lhs: Slot,
        rhs: Slot,
    },
    FloatCompare {
        predicate: FloatPredicate,
        kind: FloatKind,
        lhs: Slot,
        rhs: Slot,
    },
    Negate {
        kind: FloatKind,
        value: Slot,
    },
    /// Applies fast-math flags to the result of the step before.
    FastMath(Box<FastMath>),
    Cast {
        op: CastOp,
        flags: Flags,
        from: Scalar,
        to: Scalar,
        value: Slot,
    },
    /// A `bitcast` from so many lanes of one width to another width.
    Regroup {
        value: Slot,
        count: u32,
        old: u32,
        new: u32,
    },
    /// An operation on integers, of which an operand or the result is held in limbs. A cast has its one operand twice.
    Wide {
        op: WideOp,
        flags: Flags,
        width: u32,
        operands: [Slot; 2],
    },
    /// Spreads the poison of any limb that the step before has loaded to all of them.
    JoinLimbs,
    Select {
        condition: Spread,
        if_true: Slot,
        if_false: Slot,
        shape: Rc<Shape>,
    },
    Freeze {
        value: Slot,
        shape: Rc<Shape>,
    },
    /// Each lane of the result is a copy of a fixed lane.
    Gather(Box<[Slot]>),
    Extract {
        vector: Slot,
        count: u32,
        index: Slot,
    },
    Insert {
        vector: Slot,
        element: Slot,
        index: Slot,
    },

    Alloca {
        stride: u64,
        count: Slot,
        align: u64,
        is_private: bool,
        starts_dead: bool,
    },
    Lifetime {
        pointer: Slot,
        size: Option<u64>,
        starts: bool,
    },
    Load {
        pointer: Slot,
        access: Box<Access>,
    },
    Store {
        pointer: Slot,
        value: Slot,
        access: Box<Access>,
    },
    Offset {
        base: Spread,
        indices: Box<[Index]>,
        flags: Flags,
    },
    Exchange {
        pointer: Slot,
        expected: Slot,
        new: Slot,
        is_weak: bool,
        access: Box<Access>,
    },
    Update {
        op: RmwOp,
        pointer: Slot,
        value: Slot,
        access: Box<Access>,
    },
    Fence(Order),
    /// An execution of `llvm.experimental.noalias.scope.decl`.
    DeclareScope,
    /// An operand bundle of `llvm.assume`.
    Assume {
        value: Slot,
        scalar: Scalar,
        promises: Box<Promises>,
    },

    Call(Box<Site<'m>>),
    VaArg {
        list: Slot,
        shape: Rc<Shape>,
    },
    /// The types that it catches. A null one catches all.
    LandingPad {
        catches: Box<[Slot]>,
        is_cleanup: bool,
    },
    Resume {
        value: Slot,
    },
    Return {
        value: Slot,
        count: u32,
    },
    Jump(Edge),
    Branch {
        condition: Slot,
        edges: Box<[Edge; 2]>,
    },
    /// The cases are in ascending order.
    Switch {
        value: Slot,
        width: u32,
        cases: Box<[(u128, Edge)]>,
        default: Box<Edge>,
    },
    Unreachable,

    Doubt(&'static str),
    Unsupported(String),
}

#[derive(Clone, Copy)]
pub(crate) enum WideOp {
    Binary(BinaryOp),
    Compare(IntPredicate),
    /// `trunc`, `zext` or `sext`, to that width.
    Cast(CastOp, u32),
}

/// An operand that is either a vector, or one lane that stands for all.
#[derive(Clone, Copy)]
pub(crate) struct Spread {
    pub slot: Slot,
    pub is_vector: bool,
}

impl Spread {
    #[inline]
    pub fn at(self, lane: u32) -> Slot {
        if self.is_vector { self.slot + lane } else { self.slot }
    }
}

/// One index of a `getelementptr`. A field is an index of its offset with a stride of 1.
pub(crate) struct Index {
    pub value: Spread,
    pub width: u32,
    pub stride: u64,
}

/// A jump, with the copies that the phis of its block make.
pub(crate) struct Edge {
    pub block: u32,
    /// The destination and source of each lane.
    pub moves: Box<[(Slot, Slot)]>,
}

pub(crate) struct Access {
    pub shape: Rc<Shape>,
    pub align: u64,
    pub label: Option<Label>,
    /// Present if it is volatile or atomic.
    pub order: Option<Order>,
    pub is_invariant: bool,
    pub promises: Option<Promises>,
}

pub(crate) struct FastMath {
    /// The floating-point operands, each with its number of lanes.
    pub operands: Vec<(Slot, u32, FloatKind)>,
    pub result: Option<FloatKind>,
    /// The classes that `nnan` and `ninf` rule out.
    pub forbidden: FpClass,
    /// Whether a forbidden operand surely makes the same lane of the result poison.
    pub is_lanewise: bool,
    /// Whether the result may be other than IEEE 754's.
    pub is_loose: bool,
}

/// How much of a value its uses can tell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Interest {
    IsZero,
    Sign,
    Bits,
}

/// A `call` or `invoke`.
pub(crate) struct Site<'m> {
    pub call: &'m Call,
    pub callee: Slot,
    /// With the callee's own promises, if it is called by name.
    pub contract: Contract,
    pub direct: Option<Callee<'m>>,
    pub args: Vec<(Slot, Rc<Shape>)>,
    pub result: Rc<Shape>,
    pub interest: Interest,
    pub label: Option<Label>,
    pub fields: Vec<(u64, u64, Label)>,
    /// Where an `invoke` goes on, and where it unwinds to.
    pub edges: Option<[Edge; 2]>,
}

#[derive(Clone, Copy)]
pub(crate) enum Callee<'m> {
    Body(&'m refines_ir::Module, &'m Function),
    Intrinsic(&'m str),
    Declared(&'m Function),
    /// A pointer that the environment provided.
    Foreign,
}

impl<'m> Callee<'m> {
    pub fn of((module, function): (&'m refines_ir::Module, &'m Function)) -> Self {
        match function.intrinsic_name() {
            Some(name) => Self::Intrinsic(name),
            None if function.body.is_some() || function.is_broken => Self::Body(module, function),
            None => Self::Declared(function),
        }
    }
}

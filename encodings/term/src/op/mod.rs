//! The operations that a term can be.

mod evaluate;

pub use self::evaluate::evaluate_op;
use crate::{FloatFormat, FloatOp};

/// An uninterpreted function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Func {
    pub(crate) index: u32,
    pub(crate) width: u32,
}

impl Func {
    /// A number that no other function of the same store has.
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// The width of the result, or of one cell.
    pub fn width(self) -> u32 {
        self.width
    }
}

/// What a term computes from its operands. Division and shifts are total, as in SMT-LIB.
///
/// The *n-ary* operations have two or more operands. All of them but `Concat` list the oldest
/// operand first and a constant last, so folding from the left shares common prefixes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// A constant; [`Terms::as_const`](crate::Terms::as_const) has the value.
    Const,
    /// A variable.
    Var,
    /// The function applied to the operands.
    Apply(Func),
    /// The function at consecutive values of the last operand, with the first cell lowest.
    /// The index wraps.
    Read {
        /// The function that gives one cell.
        func: Func,
        /// How many cells are read.
        cells: u32,
    },
    /// Bitwise complement.
    Not,
    /// Bitwise and, n-ary.
    And,
    /// Bitwise or, n-ary.
    Or,
    /// Bitwise exclusive or, n-ary.
    Xor,
    /// Negation.
    Neg,
    /// Sum, n-ary.
    Add,
    /// Product, n-ary. A left shift by a constant may appear as a product with a power of two.
    Mul,
    /// Unsigned quotient.
    Udiv,
    /// Unsigned remainder.
    Urem,
    /// Signed quotient.
    Sdiv,
    /// Signed remainder, with the sign of the dividend.
    Srem,
    /// Left shift.
    Shl,
    /// Logical right shift.
    Lshr,
    /// Arithmetic right shift.
    Ashr,
    /// Unsigned minimum, n-ary.
    Umin,
    /// Unsigned maximum, n-ary.
    Umax,
    /// Signed minimum, n-ary.
    Smin,
    /// Signed maximum, n-ary.
    Smax,
    /// Equality.
    Eq,
    /// Unsigned less-than.
    Ult,
    /// Signed less-than.
    Slt,
    /// The second operand if the first holds, else the third.
    Ite,
    /// Bit by bit, the second operand where the first is 1, else the third.
    Blend,
    /// As many bits as the term is wide.
    Extract {
        /// The lowest bit taken.
        low: u32,
    },
    /// Concatenation, n-ary, with operand 0 **lowest**. Zero extension is a concatenation.
    Concat,
    /// Sign extension to the term's width.
    SignExtend,
    /// Each bit repeated in place, equally often, to fill the term's width.
    Spread,
    /// The number of set bits.
    Popcount,
    /// The number of leading zeros; the width for zero.
    LeadingZeros,
    /// The number of trailing zeros; the width for zero.
    TrailingZeros,
    /// Whether the signed sum of two operands overflows.
    SaddOverflows,
    /// Whether the signed difference overflows.
    SsubOverflows,
    /// Whether the unsigned product of two operands overflows.
    UmulOverflows,
    /// Whether the signed product of two operands overflows.
    SmulOverflows,
    /// An IEEE 754 operation on bit patterns.
    Float(FloatOp, FloatFormat),
}

impl Op {
    /// How many of the first operands may be permuted, out of `count`.
    pub(crate) fn commuting_operands(self, count: usize) -> usize {
        use Op::*;
        match self {
            And | Or | Xor | Add | Mul | Umin | Umax | Smin | Smax | Eq => count,
            SaddOverflows | UmulOverflows | SmulOverflows => count,
            Float(FloatOp::Add | FloatOp::Mul | FloatOp::Fma, _) => 2,
            _ => 0,
        }
    }

    /// Whether the low bits of the result depend only on the low bits of the operands, a condition aside.
    pub(crate) fn commutes_with_truncation(self) -> bool {
        use Op::*;
        matches!(self, Not | And | Or | Xor | Neg | Add | Mul | Ite | Blend)
    }

    /// Whether the values of the operands decide the result.
    pub(crate) fn is_interpreted(self) -> bool {
        !matches!(self, Op::Const | Op::Var | Op::Apply(_) | Op::Read { .. })
    }
}

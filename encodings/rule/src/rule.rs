//! A rule as straight-line code.

use std::ops::Range;

use num_bigint::BigInt;
use refines_ir::{BinaryOp, IntPredicate};

use crate::types::{TypeId, Types};

/// A source that may be replaced by a target.
#[derive(Default)]
pub struct Rule {
    /// What follows `Name:`, or else the rule's position in its file, from 1.
    pub name: String,
    /// All its lines, in bytes of the file.
    pub span: Range<usize>,
    pub types: Types,
    pub parameters: Vec<Parameter>,
    /// It ends by assuming the precondition.
    pub source: Vec<Instruction>,
    /// It has its own copies of the source's instructions that it uses.
    pub target: Vec<Instruction>,
    /// The values that both sides define, the root first.
    pub outputs: Vec<Output>,
    /// Whether the precondition asks about a value that is no constant.
    pub analyses_values: bool,
}

/// An input, or a symbolic constant.
pub struct Parameter {
    pub name: String,
    pub ty: TypeId,
    /// A constant is neither poison nor undef.
    pub is_constant: bool,
}

/// A value of the target that must refine one of the source.
pub struct Output {
    /// The source's and the target's, each with the line that defines it.
    pub values: [(Operand, Range<usize>); 2],
}

/// One operation.
#[derive(Clone)]
pub struct Instruction {
    /// Empty for part of a constant expression.
    pub name: String,
    pub op: Op,
    pub flags: Vec<&'static str>,
    pub operands: Vec<Operand>,
    pub ty: TypeId,
    /// The line that it comes from.
    pub span: Range<usize>,
}

/// What an instruction does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Binary(BinaryOp),
    ICmp(IntPredicate),
    Select,
    ZExt,
    SExt,
    Trunc,
    /// `zext`, `trunc` or nothing, as the widths require.
    Resize,
    Assume,
    /// Any other conversion, by its name.
    Cast(&'static str),
    /// An instruction that is written as this text and its operands, with the type of the first alone.
    Uniform(String),
    /// An instruction that is written as this text, its operands with their types, and this text.
    Typed(&'static str, String),
    /// An intrinsic, without `llvm.`.
    Intrinsic(&'static str),
    /// A call of an unknown function: its name and the call's attributes.
    Call(String, String),
}

/// A use of a value.
#[derive(Clone)]
pub struct Operand {
    pub value: Value,
    pub ty: TypeId,
}

/// What an operand stands for.
#[derive(Clone)]
pub enum Value {
    Parameter(usize),
    /// The result of an earlier instruction of the same side.
    Result(usize),
    Int(BigInt),
    /// A number in hexadecimal, which for a floating-point type gives the bits.
    Bits(BigInt),
    /// A number with a fraction, as it is written.
    Decimal(String),
    /// The number of bits in a type.
    Width(TypeId),
    Undef,
    Poison,
    Aggregate(Vec<Operand>),
}

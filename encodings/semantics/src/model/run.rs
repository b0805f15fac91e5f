//! The record of an execution: its steps, its UB, and what a counterexample may tell of it.

use refines_ir::{BlockId, Flags, Function, Instruction, Span, Type};
use refines_term::Term;

use super::accesses::{CallAccess, MemoryAccess};
use crate::value::{Lane, Location, Value};

/// What one function does.
#[derive(Default)]
pub struct Run<'m> {
    /// Every instruction that may be executed, in an order that each execution follows.
    pub steps: Vec<Step<'m>>,
    pub undefined: Vec<Undefined>,
    pub poisons: Vec<PoisonCause>,
    pub effects: Vec<Effect>,
    pub accesses: Vec<MemoryAccess>,
    pub calls: Vec<CallAccess>,
    /// The bytes that `!tbaa.struct` lets a copy leave out: where they would come from, and go.
    pub padding: Vec<[MemoryAccess; 2]>,
    /// The writes that are made while some memory is invariant, each with that memory.
    pub invariant_writes: Vec<(MemoryAccess, Vec<MemoryAccess>)>,
    /// The memory that is left invariant for the caller.
    pub left_invariant: Vec<MemoryAccess>,
    pub grouped: Vec<GroupAccess>,
    /// The conditions under which the run goes past the bound on a loop.
    pub cut_offs: Vec<Term>,
    /// For each loop, its header's label and a condition under which it is entered.
    pub loops_entered: Vec<(Span, Term)>,
    /// When the function returns, and what.
    pub returns: Option<(Term, Value)>,
}

/// A load or a store with `!invariant.group`.
#[derive(Clone)]
pub struct GroupAccess {
    pub active: Term,
    pub pointer: Lane,
    pub ty: Type,
    /// What is loaded or stored.
    pub value: Value,
    pub step: Option<usize>,
}

/// One execution of an instruction.
pub struct Step<'m> {
    pub function: &'m Function,
    pub block: BlockId,
    pub instruction: &'m Instruction,
    /// Whether it is executed.
    pub active: Term,
    /// The iteration of the innermost loop around it, counting from 1, or 0 outside loops.
    pub iteration: u32,
    /// The values of [`Instruction::operands`], each with its own picks. Empty for a phi.
    pub operands: Vec<Value>,
    pub result: Value,
}

/// A way in which a run has undefined behaviour. Some choice of its picks must make `when` hold.
#[derive(Clone, Debug)]
pub struct Undefined {
    pub when: Term,
    /// A clause such as "the divisor is zero".
    pub why: &'static str,
    /// The instruction or attribute at fault.
    pub span: Span,
    pub step: Option<usize>,
    /// The bytes concerned, and how many they are.
    pub access: Option<(Location, Term)>,
}

/// A way in which an instruction makes poison from operands that are not.
#[derive(Clone, Debug)]
pub struct PoisonCause {
    pub when: Term,
    pub rule: PoisonRule,
    pub step: Option<usize>,
}

/// What makes a value poison.
#[derive(Clone, Copy, Debug)]
pub enum PoisonRule {
    /// One flag of the instruction.
    Flag(Flags),
    /// The attribute or metadata written there.
    Annotation(Span),
    /// The operation itself, with a clause such as "the shift amount is too large".
    Operation(&'static str),
}

/// Something that a step does if `when` holds.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub step: usize,
    pub when: Term,
    pub kind: EffectKind,
}

/// The sorts of [`Effect`]. Objects are given by their numbers.
#[derive(Clone, Copy, Debug)]
pub enum EffectKind {
    /// It reads so many bytes.
    Read(Location, Term),
    /// It writes so many bytes.
    Write(Location, Term),
    /// An unknown callee may write to the object, or else to all that are not local.
    Clobber(Option<Term>),
    /// It ends the life of the object.
    Free(Term),
    /// It advances the clock to that time, which ends each object whose [`Extent::death`] has come.
    Tick(Term),
    /// The environment answers an event, or a call that writes nothing.
    Answer {
        /// For an event, a number that grows along a run.
        event: Option<Term>,
        halts: Term,
        unwinds: Term,
    },
}

/// Where an object lies, and how long it lives.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub address: Term,
    pub size: Term,
    /// The time at which someone else frees it. The clock starts at 0.
    pub death: Term,
}

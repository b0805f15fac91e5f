//! What LangRef leaves open, and an implementation decides.

use refines_ir::{BlockId, Constant, Flags, GlobalId, Instruction, Type};
use refines_term::{FloatFormat, Func, Term};

use super::context::Context;
use super::observation::Observation;
use crate::model::{Assumption, CallSite, Event, FloatFunction, LoopOutline, ObjectKind, Result};
use crate::value::{Floats, Lane, ObjectId, Provenance, Value};

/// Executes one function on terms.
///
/// An answer may be a new variable, or any term that stands for a legal choice. That is where a search for
/// a proof comes in, and no rule can tell.
pub trait Machine<'m>: Context<'m> {
    /// Chooses bits as wide as `default`, once for this execution of the instruction. Every value must be
    /// legal. `about` are the terms that the choice concerns, and `default` must mention no pick.
    fn choose(&mut self, choice: Choice, about: &[Term], default: Term) -> Term;

    /// One member of the set that a value stands for, the same at every use. Poison stays poison.
    fn fix_undef(&mut self, value: &[Lane]) -> Value;

    /// An object that nothing points to yet, and when the allocation fails.
    fn allocate(&mut self, request: &Allocation<'m>) -> Result<(ObjectId, Term)>;

    /// The object of a global variable or function of the module.
    fn global(&mut self, id: GlobalId) -> Result<ObjectId>;

    /// The value of a constant: [`execute::constant_value`](crate::execute::constant_value).
    fn constant(&mut self, constant: &Constant) -> Result<Value>;

    /// The result of a call whose arguments are ready. Unless the machine has a meaning of its own for the
    /// callee, that is [`execute::run_callee`](crate::execute::run_callee).
    fn call(&mut self, site: &CallSite<'m>, operands: &CallOperands<'_>) -> Result<Value>;

    /// Lets the environment answer an event, and gives the result. It unwinds to `handler`.
    fn event(&mut self, event: Event, handler: Option<BlockId>) -> Result<Value>;

    /// Executes a loop for the edges that have reached its head.
    fn run_loop(&mut self, outline: &LoopOutline) -> Result<()>;

    /// Follows each instruction. It may put simpler terms in the place of the result, or give up.
    fn simplify(
        &mut self,
        instruction: &'m Instruction,
        operands: &[Value],
        result: &mut Value,
    ) -> Result<()>;

    /// The result of a floating-point operation: the one as written, or that of a rewriting which its
    /// fast-math flags allow.
    fn rewrite_float(&mut self, operation: &FloatOperation<'_>) -> Lane {
        operation.result
    }

    /// Whether the function may also behave as LLVM's passes take it to, where that goes beyond LangRef.
    fn admits_llvm_practice(&self) -> bool {
        false
    }

    /// Whether it may load from a freed object that LLVM takes to stay dereferenceable.
    fn may_speculate(&self) -> bool {
        false
    }

    /// The bytes that other threads write without synchronising with the current instruction, so that it reads
    /// them as poison: one bit for each object and address, under a condition.
    fn data_races(&mut self) -> Vec<(Term, Func)> {
        Vec::new()
    }

    /// Tells of something that has happened. No rule depends on what the machine makes of it.
    fn notice(&mut self, observation: Observation<'_, 'm>);

    /// The provenance that `inttoptr` gives a pointer with those bits: a wildcard, or an exposed object.
    fn provenance_of_integer(&mut self, _space: u32, _bits: Term) -> Provenance {
        Provenance::wildcard(self.terms())
    }

    /// An invariant group for a pointer that is laundered, which no other pointer of this execution is in.
    fn new_group(&mut self, _pointer: Lane) -> Term {
        self.terms().var(crate::value::GROUP_BITS)
    }

    /// Whether the current instruction follows the reading that `assumption` names, where there are two.
    fn may_assume(&self, _assumption: Assumption) -> bool {
        false
    }

    /// When the current instruction, if it stores an aggregate that was loaded, may carry poison over from
    /// its padding. LLVM turns such a load and store into a copy.
    fn copies_poison(&self) -> Term {
        Term::FALSE
    }

    /// A new unknown that stands for a solution of `formula`, whichever choices are made in that.
    fn skolem_constant(&mut self, width: u32, _formula: Term) -> Term {
        self.terms().var(width)
    }

    /// UB if the lane is poison or partly undef. Gives its one value otherwise.
    fn require_defined(&mut self, lane: Lane, if_poison: &'static str, if_undef: &'static str) -> Lane {
        let (t, plain) = (self.terms(), self.plain_lane(lane));
        self.undefined_when(t.or(lane.poison, plain.poison), if_poison);
        if plain != lane {
            self.undefined_when(lane.differs(t, plain), if_undef);
            self.notice(Observation::UndefIsUndefined(lane, if_undef));
        }
        Lane { poison: Term::FALSE, ..plain }
    }
}

/// What is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Choice {
    /// The value that one use of undef is frozen to.
    Undef,
    /// The value that poison is frozen to.
    Freeze,
    /// How loose the bound is that `llvm.objectsize` gives.
    ObjectSize,
    /// The result of `llvm.experimental.widenable.condition`.
    Widenable,
    /// The magnitude of the result of a function such as `memcmp`, of which C fixes only the sign.
    Comparison,
    /// The high bits of the quotient that `remquo` stores.
    Quotient,
    /// The result of `llvm.is.constant`.
    IsConstant,
    /// Whether an inexact fixed-point result is rounded up.
    RoundUp,
    /// Whether the sign of a zero is cleared, and whether it is then flipped, under `nsz`.
    ZeroSign,
    /// How a NaN result is made, in `width` bits. It is about the result, and then the operands that may
    /// give a payload. `is_identity` says that the operation changes no number.
    Nan { width: u32, is_identity: bool },
    /// Whether a subnormal result is flushed to zero.
    Flush,
    /// Whether `llvm.fmuladd` is fused. It is about the fused result, and then the other.
    Fuse(FloatFormat),
    /// Whether a signalling NaN gives a NaN where a quiet one would not.
    HeedSignal,
    /// Whether a lane of a reduction meets a signalling NaN first, and so is ignored.
    LostToSignal,
    /// An integer result that LangRef leaves unspecified, such as that of `llvm.lround` out of range.
    Unspecified,
    /// Whether a weak `cmpxchg` fails although it finds what it expects.
    SpuriousFailure,
    /// Whether an expression is rewritten as its fast-math flags allow.
    Rewrite,
}

/// The request of an `alloca` or of an allocator.
pub struct Allocation<'m> {
    pub instruction: &'m Instruction,
    /// [`ObjectKind::Stack`], which never fails, or [`ObjectKind::Heap`], which always may.
    pub kind: ObjectKind,
    pub size: Term,
    pub align: u64,
    /// When it must fail, because no object is that large.
    pub is_too_large: Term,
    /// Whether a failure gives null although the result is `nonnull`.
    pub failure_is_poison: bool,
    /// Present for an allocator.
    pub call: Option<AllocatorCall<'m>>,
}

/// What tells the call of an allocator or a deallocator from others of the same object.
#[derive(Clone, PartialEq)]
pub struct AllocatorCall<'m> {
    pub family: Family<'m>,
    /// Its further arguments, such as an arena or the size of a sized `delete`, with their positions.
    pub operands: Vec<(usize, Type, Value)>,
    /// The alignment that an argument asks for.
    pub align: Option<Term>,
    /// Whether it throws where others return null.
    pub throws: bool,
}

/// The functions that may free what one another allocate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family<'m> {
    Named(&'m str),
    /// That of the function with this name, which does not state one.
    Unstated(&'m str),
}

/// One lane of a floating-point operation that has been carried out as written.
pub struct FloatOperation<'a> {
    pub function: FloatFunction,
    pub flags: Flags,
    /// The formats of its operands and of its result.
    pub from: Floats<'a>,
    pub to: Floats<'a>,
    pub args: &'a [Lane],
    pub result: Lane,
}

/// What a call has beside its arguments.
#[derive(Clone, Copy)]
pub struct CallOperands<'a> {
    /// The pointer that is called. Inline assembly has none.
    pub callee: Option<Lane>,
    /// The operands of all its bundles, in order.
    pub bundled: &'a [Value],
    /// The block to which an `invoke` unwinds.
    pub handler: Option<BlockId>,
}

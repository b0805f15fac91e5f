//! A counterexample as plain data: the inputs, and the two runs on them. It holds no terms.
//!
//! The environment's part is in the runs: a load's result gives what memory held, a call's result and
//! effects give the callee's answer, and each use of undef has the value that it took.

mod dataflow;
mod lanes;

use std::collections::BTreeMap;

use refines_ir::{BlockId, Body, Function, Instruction, Span, Type};
use refines_relation::{Definition, Side};
pub use refines_relation::{ObjectKind, PoisonRule};
pub use refines_term::Bits;
use rustc_hash::FxHashMap;

pub use dataflow::{Feed, Origin, Point};
pub use lanes::{lane_types, members};

/// A run of the target that no run of the source matches, beside one run of the source.
pub struct Counterexample<'m> {
    pub arguments: Vec<Vec<Scalar>>,
    pub source: Run<'m>,
    pub target: Run<'m>,
    pub violation: Violation,
    /// The target's first UB.
    pub undefined: Option<Undefined>,
    /// The objects that either function names or allocates.
    pub objects: Vec<Object>,
    /// The extent of every object that is mentioned anywhere, by number.
    pub extents: FxHashMap<Bits, Extent>,
    /// The number of the object that holds `errno`.
    pub errno: Bits,
    /// The object whose reference count the target is wrong about.
    pub counted: Option<CountedObject>,
    /// The value of `vscale`, if it matters.
    pub vscale: Option<u32>,
    /// The rules in play that other releases of LLVM do not share.
    pub release_rules: Vec<&'static str>,
    pub has_address_spaces: bool,
    /// Whether the runs tell apart the values that the uses of an undef take.
    pub follows_undef: bool,
}

/// One side's run.
pub struct Run<'m> {
    pub definition: Definition<'m>,
    /// The instructions that are executed, in order. There is at least one.
    pub steps: Vec<Step<'m>>,
    /// The effects, each with its step, in order.
    pub effects: Vec<(usize, Effect)>,
    /// The attributes of parameters and of the result that make a value poison.
    pub poisoning_attributes: Vec<Span>,
    /// The values of a step under a [`Point::choice`], where they may differ from [`Step::values`].
    pub values_by_choice: FxHashMap<(usize, usize), Values>,
    /// The steps of each instruction, by where it is written.
    executions: FxHashMap<Span, Vec<usize>>,
}

/// One execution of an instruction.
pub struct Step<'m> {
    pub function: &'m Function,
    pub block: BlockId,
    pub instruction: &'m Instruction,
    /// The iteration of the innermost loop around it, counting from 1, or 0 outside loops.
    pub iteration: u32,
    pub values: Values,
}

/// What a step takes and gives.
pub struct Values {
    /// The values of [`Instruction::operands`]. Empty for a phi.
    pub operands: Vec<Vec<Scalar>>,
    pub result: Vec<Scalar>,
    /// The rules by which it makes poison, each with the lanes that are known to depend on it.
    pub poison_causes: Vec<(PoisonRule, Vec<usize>)>,
    /// By operand position, the [`Point::choice`] under which the definition gives what this use sees.
    pub choices: Vec<(usize, usize)>,
}

/// The value of one lane.
#[derive(Clone, Debug)]
pub struct Scalar {
    pub bits: Bits,
    pub is_poison: bool,
    /// Equal for two poison lanes if one is the other's poison, passed on unchanged.
    pub poison_id: usize,
    /// The number of the object that it points into; 0 for none.
    pub object: Option<Bits>,
    /// A pointer's address in the default address space.
    pub address: Option<Bits>,
    /// Whether it is a pointer that was made from an integer.
    pub is_wildcard: bool,
    pub undef: Undef,
}

/// How far a value depends on undef.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undef {
    No,
    Partly,
    Wholly,
}

/// One byte of memory.
#[derive(Clone)]
pub struct Location {
    pub object: Bits,
    pub address: Bits,
}

/// What a step does beyond giving a result. Objects are given by their numbers.
pub enum Effect {
    /// It reads so many bytes.
    Read(Location, Bits),
    /// It writes so many bytes.
    Write(Location, Bits),
    /// An unknown callee may write to the object, or else to all that are not local.
    Clobber(Option<Bits>),
    Free(Bits),
    /// It advances the clock to that time, which ends each object whose [`Extent::death`] has come.
    Tick(Bits),
    /// The environment answers a call. Matching events share a number, which grows along a run.
    Answer {
        event: Option<Bits>,
        halts: bool,
        unwinds: bool,
    },
}

/// Where the target fails to refine the source.
pub struct Violation {
    pub kind: Mismatch,
    pub source_step: Option<usize>,
    pub target_step: Option<usize>,
    /// The lanes that are compared: the source's, and the target's.
    pub lanes: Vec<[Scalar; 2]>,
    pub failing_lane: usize,
    /// Whether the source's failing lane depends on a choice, such as that of a `freeze`.
    pub source_chooses: bool,
}

/// What differs.
pub enum Mismatch {
    /// The target has UB.
    Undefined,
    /// The values returned, or thrown, differ.
    Result(Type),
    /// The operand at that position of an event differs.
    Argument(usize, Type),
    /// A byte differs. The bytes that were written with it are given by their offsets from it.
    Memory(Location, BTreeMap<i64, [Scalar; 2]>),
    /// The object is alive on one side only.
    Liveness(Bits),
    /// The source has an event, or ends, and the target does something else.
    Event,
    /// The target makes a call that writes nothing, and the source does not.
    ExtraCall,
    /// The target states something that the source gives no right to. The clause says what.
    Claim(String),
    /// The target is wrong about a reference count. The clause says what it does.
    Count(&'static str),
}

/// Undefined behaviour.
pub struct Undefined {
    /// A clause such as "the divisor is zero".
    pub why: &'static str,
    /// The instruction or attribute at fault.
    pub span: Span,
    /// Absent if an attribute of the function is at fault.
    pub step: Option<usize>,
    /// The bytes concerned, and how many they are.
    pub access: Option<(Location, Bits)>,
}

/// A global, a local or an allocation.
pub struct Object {
    /// With its sigil.
    pub name: String,
    pub kind: ObjectKind,
    pub number: Bits,
    pub address: Bits,
}

/// Where an object lies, and how long it lives.
pub struct Extent {
    pub address: Bits,
    pub size: Bits,
    /// The time at which other code frees it. The clock starts at 0.
    pub death: Bits,
}

/// The steps that name an object or change its reference count, each with the count before and after.
pub struct CountedObject {
    pub number: Bits,
    pub source: Vec<(usize, [u64; 2])>,
    pub target: Vec<(usize, [u64; 2])>,
}

impl<'m> Counterexample<'m> {
    pub fn run(&self, side: Side) -> &Run<'m> {
        match side {
            Side::Source => &self.source,
            Side::Target => &self.target,
        }
    }

    pub fn step(&self, side: Side, index: usize) -> &Step<'m> {
        &self.run(side).steps[index]
    }

    /// The values of a step, as one use of its result sees them.
    pub fn values(&self, point: &Point) -> &Values {
        let run = self.run(point.side);
        run.values_by_choice.get(&(point.step, point.choice)).unwrap_or(&run.steps[point.step].values)
    }

    pub fn kind_of(&self, object: &Bits) -> Option<ObjectKind> {
        self.objects.iter().find(|known| known.number == *object).map(|known| known.kind)
    }
}

impl<'m> Step<'m> {
    /// The body that its instruction lies in.
    pub fn body(&self) -> &'m Body {
        self.function.body.as_ref().expect("an executed function has a body")
    }
}

impl<'m> Run<'m> {
    pub fn new(
        definition: Definition<'m>,
        steps: Vec<Step<'m>>,
        effects: Vec<(usize, Effect)>,
        poisoning_attributes: Vec<Span>,
    ) -> Self {
        let mut executions: FxHashMap<Span, Vec<usize>> = FxHashMap::default();
        for (index, step) in steps.iter().enumerate() {
            executions.entry(step.instruction.span).or_default().push(index);
        }
        Self {
            definition,
            steps,
            effects,
            poisoning_attributes,
            values_by_choice: FxHashMap::default(),
            executions,
        }
    }

    pub fn body(&self) -> &'m Body {
        self.definition.function.body.as_ref().expect("the function has a body")
    }

    /// The step at which the run ends.
    pub fn last(&self) -> usize {
        self.steps.len() - 1
    }

    /// The effects of the steps up to and including `last`.
    pub fn effects_until(&self, last: usize) -> impl DoubleEndedIterator<Item = (usize, &Effect)> {
        self.effects[..self.effects.partition_point(|&(step, _)| step <= last)]
            .iter()
            .map(|(step, effect)| (*step, effect))
    }

    /// The effects of one step.
    pub fn effects_of(&self, step: usize) -> impl Iterator<Item = &Effect> {
        self.effects_until(step).rev().take_while(move |&(by, _)| by == step).map(|(_, kind)| kind)
    }

    /// The steps that execute an instruction.
    pub fn executions(&self, instruction: &Instruction) -> &[usize] {
        self.executions.get(&instruction.span).map_or(&[], Vec::as_slice)
    }

    /// Whether a step belongs to the function itself, and not to a callee.
    pub fn is_own(&self, step: usize) -> bool {
        self.steps[step].function.id == self.definition.function.id
    }

    /// The position of the parameter whose text holds `span`.
    pub fn parameter_at(&self, span: Span) -> Option<usize> {
        self.definition.function.params.iter().position(|parameter| encloses(parameter.span, span))
    }
}

/// Whether `inner` lies within `outer`.
pub fn encloses(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

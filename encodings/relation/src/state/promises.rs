//! What is known of a pair before it is encoded that bears on promises, and what the target has done against its own.

use std::cell::OnceCell;

use refines_ir::{
    Attributes, Body, Call, CastOp, Function, Instruction, Keyword, ModRef, Op, Operand, TypeAttribute,
    ValueId,
};
use refines_semantics::memory::Allocator;
use refines_semantics::model::{CallSite, Definition, memory_of};
use refines_semantics::value::{Lane, Value};
use refines_term::Term;
use rustc_hash::FxHashSet;

use crate::obligation::Obligation;
use crate::side::Side;

/// The state of the checks of a pair's promises.
pub struct Promised {
    /// Whether either function may let a callee reach its stack.
    pub shares_stack: bool,
    /// Whether either may have an object of its own on the heap.
    pub has_heap: bool,
    /// Whether either may leave a pointer where a callee can find it.
    pub copies_pointers: bool,
    /// Whether a block of the target makes the calls of the source's in another order.
    pub reorders_calls: bool,
    /// The arguments that both are called with.
    pub arguments: Vec<Value>,
    /// Whether a callee of the target may have captured an argument only by returning it, or only its address.
    pub gets_copies_back: bool,
    /// Whether one may have captured an argument in a way that lets no later callee write through it.
    pub lends_copies: bool,
    /// Obligations with a doubt on which no other depends. They come last, since each obligation assumes those
    /// before it, and a sure fault must not hide behind them.
    pub deferred: Vec<Obligation>,
    /// For each call of the target that initialises bytes through an argument: its step, the argument's position,
    /// and when the probe is among those bytes.
    pub initialized: Vec<(usize, usize, Term)>,
    /// The calls, on either side, of bodies that were run and that the source calls.
    pub body_calls: Vec<BodyCall>,
    /// The names of the definitions that the target may call, at any depth.
    pub kept_callees: OnceCell<FxHashSet<String>>,
}

/// A call whose callee has attributes that need not hold for all arguments.
pub struct BodyCall {
    pub side: Side,
    pub callee: String,
    pub active: Term,
    pub step: Option<usize>,
    pub arguments: Vec<Lane>,
    /// What the call site itself states.
    pub attributes: Attributes,
    pub must_tail: bool,
    /// The blocks of the callee that it runs to their end, by name, each with the condition.
    pub blocks: Vec<(String, Term)>,
    /// When the body is seen to break them.
    pub breaks: Term,
    /// Whether it has some that are not checked.
    pub is_unchecked: bool,
}

impl Promised {
    pub fn new(source: Definition<'_>, target: Definition<'_>) -> Self {
        // These matter only where the source restricts its callees.
        let attributes = &source.function.attributes;
        let is_free = attributes.memory().is_none() && !attributes.has(Keyword::NoFree);
        let either = |test: fn(Definition<'_>) -> bool| is_free || test(source) || test(target);
        Self {
            shares_stack: either(shares_stack),
            has_heap: either(|side| call_sites(side).any(|site| allocates(&site))),
            copies_pointers: either(copies_pointers),
            reorders_calls: reorders_calls(source, target),
            arguments: Vec::new(),
            gets_copies_back: false,
            lends_copies: false,
            deferred: Vec::new(),
            initialized: Vec::new(),
            body_calls: Vec::new(),
            kept_callees: OnceCell::new(),
        }
    }
}

/// The instructions of a function.
pub fn instructions(function: &Function) -> impl Iterator<Item = &Instruction> {
    function.body.iter().flat_map(Body::instructions)
}

/// The calls of a function. Their arguments have no values.
pub fn call_sites(Definition { module, function }: Definition<'_>) -> impl Iterator<Item = CallSite<'_>> {
    instructions(function).filter_map(move |instruction| {
        let call = instruction.op.as_call()?;
        let callee = call.direct_callee().and_then(|id| module.global(id).as_function());
        let callee = callee.filter(|callee| callee.is_intrinsic() || callee.ty == call.ty);
        Some(CallSite { instruction, call, callee, args: vec![Value::new(); call.args.len()] })
    })
}

/// The function, and the definitions that it calls by name, at any depth.
pub fn reached_functions(Definition { module, function }: Definition<'_>) -> Vec<&Function> {
    let (mut reached, mut seen, mut next) = (vec![function], FxHashSet::from_iter([function.id]), 0);
    while let Some(&function) = reached.get(next) {
        let callees = call_sites(Definition { module, function }).filter_map(|site| site.callee);
        reached.extend(callees.filter(|callee| callee.body.is_some() && seen.insert(callee.id)));
        next += 1;
    }
    reached
}

/// The position of the argument from which only `getelementptr`s lead to a pointer, if there is one.
pub fn base_argument(body: &Body, pointer: &Operand) -> Option<usize> {
    match body.values[base_of(body, pointer)?].definition {
        refines_ir::Definition::Argument(position) => Some(position),
        refines_ir::Definition::Instruction { .. } => None,
    }
}

fn base_of(body: &Body, pointer: &Operand) -> Option<ValueId> {
    let base = |value: &ValueId| match &body.instruction_of(*value)?.op {
        Op::GetElementPtr { base, .. } => base.as_local(),
        _ => None,
    };
    // In code that is never reached, they may form a cycle.
    std::iter::successors(pointer.as_local(), base).take(body.values.len()).last()
}

/// Whether a function makes pointers from integers. They are not known to be based on any argument.
pub fn rebuilds_pointers(function: &Function) -> bool {
    instructions(function).any(|instruction| matches!(instruction.op, Op::Cast { op: CastOp::IntToPtr, .. }))
}

/// Whether a call goes through a pointer.
pub fn is_indirect(call: &Call) -> bool {
    call.direct_callee().is_none() && !matches!(call.callee, Operand::InlineAsm(_))
}

fn shares_stack(Definition { module, function }: Definition<'_>) -> bool {
    let Some(body) = &function.body else { return false };
    let is_stack = |operand: &Operand| {
        let made_by = base_of(body, operand).and_then(|value| body.instruction_of(value));
        made_by.is_some_and(|it| matches!(it.op, Op::Alloca { .. }))
    };
    let is_lifetime_marker = |call: &Call| {
        call.direct_callee().is_some_and(|id| module.global(id).name.starts_with("llvm.lifetime."))
    };
    function.params.iter().any(|parameter| parameter.attributes.typed(TypeAttribute::ByVal).is_some())
        || body.instructions().any(|instruction| match &instruction.op {
            Op::Load { .. } | Op::GetElementPtr { .. } => false,
            Op::Store { value, .. } => is_stack(value),
            Op::Call(call) if is_lifetime_marker(call) => false,
            op => op.operands().into_iter().any(is_stack),
        })
}

/// A callee that is not known may allocate too, but that is no object of the encoding.
fn allocates(site: &CallSite<'_>) -> bool {
    site.call.ty.result.is_pointer()
        && (site.return_attributes().any(|attributes| attributes.has(Keyword::NoAlias))
            || site.name().is_some_and(refines_semantics::library::is_library_function)
            || Allocator::of(site).is_some())
}

fn copies_pointers(side: Definition<'_>) -> bool {
    let Some(body) = &side.function.body else { return false };
    let may_be_pointer = |operand: &Operand| {
        let ty = body.type_of(operand);
        ty.scalar().is_pointer() || ty.is_aggregate()
    };
    let may_write = memory_of(side.function).anywhere().contains(ModRef::WRITE);
    let is_only_call = body.blocks.len() == 1 && call_sites(side).count() == 1;
    body.instructions().any(|instruction| match &instruction.op {
        Op::Store { value, .. } | Op::AtomicRmw { value, .. } | Op::CmpXchg { new: value, .. } => {
            may_be_pointer(value)
        }
        Op::Cast { op, .. } => *op == CastOp::PtrToInt,
        op => op.as_call().is_some_and(|call| {
            may_write && !is_only_call && call.args.iter().any(|it| may_be_pointer(&it.value))
        }),
    })
}

fn reorders_calls(source: Definition<'_>, target: Definition<'_>) -> bool {
    let [ours, theirs] = [source, target].map(|Definition { module, function }| {
        let calls_of = |body: &Body, instructions: &[Instruction]| -> Vec<String> {
            let text = |operand: &Operand| match operand {
                Operand::Local(value) => body.values[*value].name.clone(),
                other => other.as_constant().map(|it| module.constant_key(it)).unwrap_or_default(),
            };
            let calls = instructions.iter().filter(|it| it.op.as_call().is_some());
            calls.map(|it| it.operands().into_iter().map(text).collect::<Vec<_>>().join(" ")).collect()
        };
        let may_commute = call_sites(Definition { module, function })
            .any(|site| site.intrinsic().is_none() && site.has(Keyword::NoSync));
        let bodies = function.body.iter().filter(|_| may_commute);
        bodies
            .flat_map(|body| body.blocks.values().map(move |block| calls_of(body, &block.instructions)))
            .collect::<Vec<_>>()
    });
    ours.into_iter().zip(theirs).any(|(mut ours, mut theirs)| {
        let differ = ours != theirs;
        ours.sort();
        theirs.sort();
        differ && ours == theirs
    })
}

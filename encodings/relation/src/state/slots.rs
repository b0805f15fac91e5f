//! Guesses where a callee of the target writes to the destination of a copy, and the source's to a temporary. A proof
//! trusts only that the source's argument is an `alloca` of that size and alignment.

use refines_ir::{Body, Instruction, Op, Operand, Span, ValueId};
use refines_semantics::model::Definition;
use refines_semantics::value::ObjectId;
use rustc_hash::FxHashMap;

/// One argument of a call on each side.
pub struct CallSlot {
    /// The source's call and the target's.
    pub calls: [Span; 2],
    pub position: usize,
    /// The size and the alignment of the source's temporary.
    pub size: u64,
    pub align: u64,
    /// The object that both callees are taken to be given, once there is one.
    pub buffer: Option<ObjectId>,
}

/// How an `alloca` is used, apart from lifetime markers.
#[derive(Clone, Copy, Default)]
struct Uses {
    as_argument: usize,
    reads: usize,
    others: usize,
}

pub fn call_slots(source: Definition<'_>, target: Definition<'_>) -> Vec<CallSlot> {
    let Some((ours, theirs)) = source.function.body.as_ref().zip(target.function.body.as_ref()) else {
        return Vec::new();
    };
    let our_slots = uses_of_allocas(source, ours);
    let is_temporary = |it: &Uses| (it.as_argument, it.reads, it.others) == (1, 1, 0);
    if !our_slots.values().any(is_temporary) {
        return Vec::new();
    }
    let their_slots = uses_of_allocas(target, theirs);
    let count_used = |slots: &FxHashMap<ValueId, Uses>| {
        slots.values().filter(|it| it.as_argument + it.reads + it.others > 0).count()
    };
    let has_fewer = count_used(&their_slots) < count_used(&our_slots);
    let has_leftover =
        their_slots.len() - count_used(&their_slots) > our_slots.len() - count_used(&our_slots);
    let (their_calls, mut slots) = (calls_by_callee(target, theirs), Vec::new());
    for (callee, calls) in calls_by_callee(source, ours) {
        let partners = their_calls.get(&callee).filter(|it| it.len() == calls.len());
        for (a, b) in calls.into_iter().zip(partners.into_iter().flatten()) {
            let (Op::Call(our_call), Op::Call(their_call)) = (&a.op, &b.op) else { continue };
            for (position, (x, y)) in our_call.args.iter().zip(&their_call.args).enumerate() {
                let Some(slot) = x.value.as_local().filter(|it| our_slots.get(it).is_some_and(is_temporary))
                else {
                    continue;
                };
                let is_another =
                    y.value.as_local().filter(|it| their_slots.contains_key(it)).is_none_or(|it| {
                        let [before, after] = [&ours.values[slot].name, &theirs.values[it].name];
                        has_leftover
                            || has_fewer && before.parse::<u64>().is_err() && !after.starts_with(before)
                    });
                if let Some((size, align)) = extent(source, ours, slot).filter(|_| is_another) {
                    slots.push(CallSlot { calls: [a.span, b.span], position, size, align, buffer: None });
                }
            }
        }
    }
    slots
}

fn uses_of_allocas(side: Definition<'_>, body: &Body) -> FxHashMap<ValueId, Uses> {
    let allocas = body.instructions().filter(|it| matches!(it.op, Op::Alloca { .. }));
    let mut all: FxHashMap<_, _> = allocas.filter_map(|it| Some((it.result?, Uses::default()))).collect();
    if all.is_empty() {
        return all;
    }
    for user in body.instructions() {
        for (index, operand) in user.operands().into_iter().enumerate() {
            let Some(uses) = operand.as_local().and_then(|it| all.get_mut(&it)) else { continue };
            match (&user.op, side.module.intrinsic_of(user)) {
                (_, Some("lifetime.start" | "lifetime.end")) => {}
                // The callee is the first operand, so this is what a copy reads.
                (_, Some("memcpy" | "memmove")) if index == 2 => uses.reads += 1,
                (Op::Load { .. }, _) => uses.reads += 1,
                (Op::Call(_), None) => uses.as_argument += 1,
                _ => uses.others += 1,
            }
        }
    }
    all
}

/// The calls in the order of the text, by the name of their callee, if it has one.
fn calls_by_callee<'m>(
    side: Definition<'m>,
    body: &'m Body,
) -> FxHashMap<Option<&'m str>, Vec<&'m Instruction>> {
    let mut calls: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (instruction, call) in body.instructions().filter_map(|it| Some((it, it.op.as_call()?))) {
        let callee = call.direct_callee().map(|id| side.module.global(id).name.as_str());
        calls.entry(callee).or_default().push(instruction);
    }
    calls
}

/// The size and the alignment of an `alloca`, if it has a fixed number of bytes.
fn extent(side: Definition<'_>, body: &Body, slot: ValueId) -> Option<(u64, u64)> {
    let Op::Alloca { allocated, count: Operand::Constant(count), align, .. } = &body.instruction_of(slot)?.op
    else {
        return None;
    };
    let each = (!allocated.is_scalable()).then(|| side.module.layout().alloc_size(allocated))?;
    each.checked_mul(count.as_u64()?).filter(|size| (1..1 << 31).contains(size)).map(|size| (size, *align))
}

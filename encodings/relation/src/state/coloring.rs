//! Finds the source's allocas that the target has merged into one slot.

use refines_ir::{BlockId, Body, Instruction, Op, Span, ValueId};
use refines_semantics::model::Definition;
use rustc_hash::{FxHashMap, FxHashSet};

/// An `alloca` of the entry block that has lifetime markers.
struct Slot {
    value: ValueId,
    span: Span,
    starts: usize,
    /// The callees that take it.
    callees: FxHashSet<String>,
}

/// For each of the source's allocas that shares a slot of the target with that slot's partner, the slot.
/// Those that share one are never alive at once, so LangRef lets them have one address.
pub fn shared_slots(
    source: Definition<'_>,
    target: Definition<'_>,
    partners: &FxHashMap<Span, Span>,
) -> FxHashMap<Span, Span> {
    let (mut shared, theirs) = (FxHashMap::default(), slots(target));
    if theirs.iter().all(|slot| slot.starts < 2) {
        return shared;
    }
    let ours = slots(source);
    let is_homeless = |slot: &Slot| theirs.iter().all(|other| partners.get(&slot.span) != Some(&other.span));
    for home in &theirs {
        let mut sharers: Vec<&Slot> =
            ours.iter().filter(|slot| partners.get(&slot.span) == Some(&home.span)).collect();
        if sharers.is_empty() {
            continue;
        }
        for slot in &ours {
            let starts = slot.starts + sharers.iter().map(|other| other.starts).sum::<usize>();
            let is_apart = |other: &&Slot| {
                !is_alive_at(source, slot.value, other.value) && !is_alive_at(source, other.value, slot.value)
            };
            if starts <= home.starts
                && !slot.callees.is_empty()
                && slot.callees.is_subset(&home.callees)
                && !shared.contains_key(&slot.span)
                && is_homeless(slot)
                && sharers.iter().all(is_apart)
            {
                shared.insert(slot.span, home.span);
                sharers.push(slot);
            }
        }
    }
    shared
}

/// The slots of a function; none if a marker takes anything but an `alloca`.
fn slots(definition: Definition<'_>) -> Vec<Slot> {
    let Some(body) = &definition.function.body else { return Vec::new() };
    let mut starts: FxHashMap<ValueId, usize> = FxHashMap::default();
    for (value, is_start) in body.instructions().filter_map(|instruction| marker(definition, instruction)) {
        if !body.instruction_of(value).is_some_and(is_alloca) {
            return Vec::new();
        }
        *starts.entry(value).or_default() += usize::from(is_start);
    }
    let mut callees: FxHashMap<ValueId, FxHashSet<String>> = FxHashMap::default();
    if !starts.is_empty() {
        for call in body.instructions().filter_map(|instruction| instruction.op.as_call()) {
            let callee = call.direct_callee().map_or("", |id| definition.module.global(id).name.as_str());
            let values = call.args.iter().filter_map(|argument| argument.value.as_local());
            for value in values.filter(|value| starts.contains_key(value) && !callee.starts_with("llvm.")) {
                callees.entry(value).or_default().insert(callee.to_owned());
            }
        }
    }
    let slot = |instruction: &Instruction| {
        let value = instruction.result?;
        let starts = starts.get(&value).copied().filter(|&starts| starts > 0)?;
        Some(Slot {
            value,
            span: instruction.span,
            starts,
            callees: callees.remove(&value).unwrap_or_default(),
        })
    };
    body.blocks[body.entry()].instructions.iter().filter_map(slot).collect()
}

fn is_alloca(instruction: &Instruction) -> bool {
    matches!(instruction.op, Op::Alloca { .. })
}

/// The object of a lifetime marker, and whether the marker starts its life.
fn marker(definition: Definition<'_>, instruction: &Instruction) -> Option<(ValueId, bool)> {
    let call = instruction.op.as_call()?;
    let name = definition.module.intrinsic_called(call)?;
    let kind = name.strip_prefix("lifetime.")?;
    Some((call.args.last()?.value.as_local()?, kind == "start"))
}

/// Whether one alloca may be alive where another is made or has a marker.
fn is_alive_at(definition: Definition<'_>, one: ValueId, other: ValueId) -> bool {
    let body: &Body = definition.function.body.as_ref().expect("the function has a body");
    let mut pending: Vec<(BlockId, bool)> = vec![(body.entry(), false)];
    let mut seen: FxHashSet<(BlockId, bool)> = pending.iter().copied().collect();
    while let Some((block, mut is_alive)) = pending.pop() {
        for instruction in &body.blocks[block].instructions {
            match marker(definition, instruction).or(instruction.result.map(|value| (value, false))) {
                Some((value, starts)) if value == one => is_alive = starts,
                Some((value, _)) if value == other && is_alive => return true,
                _ => {}
            }
        }
        let successors = body.blocks[block].terminator().successors();
        pending.extend(successors.into_iter().map(|next| (next, is_alive)).filter(|&next| seen.insert(next)));
    }
    false
}

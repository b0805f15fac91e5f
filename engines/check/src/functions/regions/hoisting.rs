//! Makes before a loop the loads that its first pass is sure to make, so that forwarding can remove those inside it.
//!
//! Nothing can be seen or written to the bytes in between, so the new load has the value and the UB of the old one.

use refines_ir::{BlockId, Draft, Function, Instruction, ModRef, Op, Operand, ValueId};
use refines_relation::{Definition, LoopOutline, loops_of};
use rustc_hash::{FxHashMap, FxHashSet};

use super::aliasing::Analysis;
use super::code::{Code, Kind, locals_of};
use super::matching::match_blocks;

/// How many floating instructions deep an address may be computed inside the loop.
const MAX_DEPTH: u32 = 6;

/// Both sides with such loads for each loop that has fewer in the target. Nothing if the source gets none.
pub(super) fn hoisted(codes: &[Code<'_>; 2]) -> Option<[Function; 2]> {
    let [ours, theirs] = codes
        .each_ref()
        .map(|it| loops_of(Definition { module: it.module, function: &it.function }, |_| None));
    let partners = (!ours.is_empty()).then(|| match_blocks(codes))?;
    let loads = |side: usize, it: &LoopOutline| {
        let instructions = it.blocks.iter().flat_map(|&it| &codes[side].body().blocks[it].instructions);
        instructions.filter(|it| matches!(it.op, Op::Load { .. })).count()
    };
    let pairs = ours
        .iter()
        .filter_map(|a| Some([a, theirs.iter().find(|b| partners.get(&a.header) == Some(&b.header))?]));
    let (mut drafts, mut has_any) = (None, false);
    for pair in pairs.filter(|[a, b]| loads(0, a) > loads(1, b)) {
        let drafts = drafts.get_or_insert_with(|| codes.each_ref().map(|it| Draft::new(&it.function)));
        let done = [0, 1].map(|side| hoist(&codes[side], &mut drafts[side], pair[side]));
        has_any |= done[0].is_some();
    }
    drafts.filter(|_| has_any).map(|it| it.map(Draft::finish))
}

fn hoist(code: &Code<'_>, draft: &mut Draft, outline: &LoopOutline) -> Option<()> {
    let header = outline.header;
    let entries = code.flow.predecessors(header).iter().filter(|&&it| !code.flow.dominates(header, it));
    let [&from] = Vec::from_iter(entries)[..] else { return None };
    let branch = code.body().blocks[from].terminator();
    matches!(branch.op, Op::Br { .. } | Op::CondBr { .. } | Op::Switch { .. }).then_some(())?;
    let (mut analysis, mut copies, mut instructions) =
        (Analysis::new(code), FxHashMap::default(), Vec::new());
    for &block in code.flow.reverse_postorder().iter().filter(|it| outline.blocks.contains(it)) {
        for (index, load) in code.body().blocks[block].instructions.iter().enumerate() {
            if matches!(load.op, Op::Load { .. })
                && locals_of(load).all(|it| is_invariant(code, header, it, MAX_DEPTH))
                && is_anticipated(code, &mut analysis, outline, block, index)
            {
                copy(code, draft, header, load, &mut copies, &mut instructions);
            }
        }
    }
    let span = instructions.first()?.span;
    draft.split_edge([from, header], instructions, span);
    Some(())
}

fn is_invariant(code: &Code<'_>, header: BlockId, value: ValueId, depth: u32) -> bool {
    code.is_available(value, header)
        || depth > 0
            && code
                .floating(value)
                .is_some_and(|it| locals_of(it).all(|it| is_invariant(code, header, it, depth - 1)))
}

/// Whether every path from the header gets to a load, without a cycle, a call or a write of its bytes.
fn is_anticipated(
    code: &Code<'_>,
    analysis: &mut Analysis<'_, '_>,
    outline: &LoopOutline,
    home: BlockId,
    index: usize,
) -> bool {
    let load = &code.body().blocks[home].instructions[index];
    let Some(range) = analysis.accessed(load) else { return false };
    let (mut reached, mut passed) = (FxHashSet::from_iter([outline.header]), FxHashSet::default());
    for &block in code.flow.reverse_postorder() {
        passed.insert(block);
        if !reached.contains(&block) {
            continue;
        }
        let own = &code.body().blocks[block];
        let before = own.instructions.iter().take(if block == home { index } else { usize::MAX });
        let is_barred = before.filter(|it| code.kind_of(it) == Kind::Pinned).any(|it| {
            it.op.as_call().is_some() && !code.is_arithmetic(it)
                || analysis.may_access(it, ModRef::WRITE, load, &range)
        });
        let successors = own.terminator().successors();
        let strays = successors.is_empty()
            || successors.iter().any(|it| passed.contains(it) || !outline.blocks.contains(it));
        if is_barred || block != home && strays {
            return false;
        }
        reached.extend(successors.into_iter().filter(|_| block != home));
    }
    reached.contains(&home)
}

/// Appends a copy of an instruction, after copies of what it is computed from inside the loop.
fn copy(
    code: &Code<'_>,
    draft: &mut Draft,
    header: BlockId,
    original: &Instruction,
    copies: &mut FxHashMap<ValueId, ValueId>,
    instructions: &mut Vec<Instruction>,
) {
    let mut instruction = original.clone();
    for operand in instruction.op.operands_mut() {
        let Some(value) = operand.as_local().filter(|&it| !code.is_available(it, header)) else { continue };
        if let Some(definition) = code.floating(value).filter(|_| !copies.contains_key(&value)) {
            copy(code, draft, header, definition, copies, instructions);
        }
        *operand = Operand::Local(copies[&value]);
    }
    instruction.result = Some(draft.add_value("0".to_owned(), original.ty.clone(), original.span));
    copies.extend(original.result.zip(instruction.result));
    instructions.push(instruction);
}

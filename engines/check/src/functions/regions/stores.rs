//! Gives the source the stores that the target has: drops dead ones and copies of undef, and repeats those that make up for a speculated one.

use refines_ir::{BlockId, Draft, Function, Instruction, ModRef, Op, Operand, ValueId};
use rustc_hash::FxHashSet;

use super::aliasing::{Analysis, Object, Range, origins};
use super::code::{Code, Kind, is_about_value};
use super::matching::{is_numbered, match_blocks};

/// How many blocks the search for the stores that overwrite one may visit.
const MAX_BLOCKS: usize = 128;

fn is_store(instruction: &Instruction) -> bool {
    matches!(instruction.op, Op::Store { .. })
}

/// The source without dead stores, as many in each block as its partner has fewer. That can only remove UB.
pub(super) fn without_dead(codes: &[Code<'_>; 2]) -> Option<Function> {
    let (source, mut draft) = (&codes[0], None);
    let count =
        |side: usize, block| codes[side].instructions(block, Kind::Pinned).filter(|it| is_store(it)).count();
    let mut analysis = Analysis::new(source);
    for (block, partner) in match_blocks(codes) {
        let (instructions, surplus) =
            (&source.body().blocks[block].instructions, count(0, block).saturating_sub(count(1, partner)));
        let dead = (0..instructions.len()).filter(|&at| is_dead(source, &mut analysis, block, at));
        for at in Vec::from_iter(dead.take(surplus)).into_iter().rev() {
            draft.get_or_insert_with(|| Draft::new(&source.function)).body.blocks[block]
                .instructions
                .remove(at);
        }
    }
    draft.map(Draft::finish)
}

/// Whether on every path the bytes of a store are overwritten or end their life before anything may look at them.
fn is_dead(code: &Code<'_>, analysis: &mut Analysis<'_, '_>, block: BlockId, index: usize) -> bool {
    let store = &code.body().blocks[block].instructions[index];
    let Some(range) = is_store(store).then(|| analysis.accessed(store)).flatten() else { return false };
    let slot = if let Object::Slot(slot) = range.object { Some(slot) } else { None };
    let (mut waiting, mut seen) = (vec![(block, index + 1)], FxHashSet::default());
    'paths: while let Some((at, start)) = waiting.pop() {
        let own = &code.body().blocks[at];
        for other in own.instructions[start..].iter().filter(|it| code.kind_of(it) == Kind::Pinned) {
            if slot.is_some() && code.lifetime_marker(other) == Some((slot, false)) {
                continue 'paths;
            }
            let may_leave = matches!(other.op, Op::Ret { .. } | Op::Resume { .. })
                || code.effects(other).is_some_and(|it| it.may_halt || it.may_unwind || !it.may_return);
            if may_leave && slot.is_none() || analysis.may_access(other, ModRef::READ, store, &range) {
                return false;
            }
            if analysis.written(other).is_some_and(|it| it.covers(&range)) {
                continue 'paths;
            }
        }
        // Past the block that defines the address, the same range means other bytes.
        let successors = own.terminator().successors();
        if successors.iter().any(|&it| analysis.floor(&range) == Some(it)) || seen.len() > MAX_BLOCKS {
            return false;
        }
        waiting.extend(successors.into_iter().filter(|&it| seen.insert(it)).map(|it| (it, 0)));
    }
    true
}

/// The source without its copies from the `alloca`s that nothing writes and the target lacks. That takes the liberty
/// to drop a store of undef.
pub(super) fn without_copies_of_undef([source, target]: &[Code<'_>; 2]) -> Option<Function> {
    let kept: FxHashSet<&str> = target.slots().map(|it| &*target.body().values[it].name).collect();
    let is_lost = |it: &ValueId| {
        let name = &*source.body().values[*it].name;
        is_numbered(name) || !kept.contains(name)
    };
    let lost: FxHashSet<ValueId> = source.slots().filter(is_lost).collect();
    (source.slots().count() > target.slots().count() && !lost.is_empty()).then_some(())?;
    let (origins, analysis) = (origins(source), Analysis::new(source));
    let slot_at = |it: &Instruction, position: usize| origins[it.operands().get(position)?.as_local()?];
    let copies_from = |it: &Instruction, slots: &FxHashSet<ValueId>| {
        source.is_transfer(it) && slot_at(it, 2).is_some_and(|it| slots.contains(&it))
    };
    let mut unwritten = lost;
    unwritten.retain(|&it| analysis.is_private(Object::Slot(it)));
    let users = Vec::from_iter(source.body().instructions().filter(|it| {
        source.kind_of(it) == Kind::Pinned
            && source.lifetime_marker(it).is_none()
            && !matches!(it.op, Op::Load { .. })
    }));
    loop {
        let known = unwritten.len();
        for user in &users {
            if !copies_from(user, &unwritten) {
                (0..user.operands().len())
                    .filter_map(|at| slot_at(user, at))
                    .for_each(|it| _ = unwritten.remove(&it));
            }
        }
        if unwritten.len() == known {
            break;
        }
    }
    let copies = |code: &Code<'_>| code.body().instructions().filter(|it| code.is_transfer(it)).count();
    let dropped = users.iter().filter(|it| copies_from(it, &unwritten)).count();
    (dropped > 0 && dropped + copies(target) <= copies(source)).then(|| {
        let mut draft = Draft::new(&source.function);
        draft
            .body
            .blocks
            .values_mut()
            .for_each(|block| block.instructions.retain(|it| !copies_from(it, &unwritten)));
        draft.finish()
    })
}

/// The source with the last store to some bytes made again on the edge that goes past a block which stores to them, if
/// the target lacks that block. Both ways then store, as the target does once. It changes no behaviour.
pub(super) fn with_repeated(codes: &[Code<'_>; 2]) -> Option<Function> {
    let (source, mut draft) = (&codes[0], None);
    let triangles = Vec::from_iter(source.body().blocks.keys().filter_map(|it| Triangle::at(source, it)));
    let partners = (!triangles.is_empty()).then(|| match_blocks(codes))?;
    let mut analysis = Analysis::new(source);
    for Triangle { head, side, join, store } in triangles {
        let stores = |side: usize, block| {
            codes[side].instructions(block, Kind::Pinned).filter(|it| is_store(it)).count()
        };
        let is_speculated = partners.get(&head).is_none_or(|&it| stores(1, it) > stores(0, head))
            && partners
                .get(&side)
                .is_none_or(|&it| codes[1].body().blocks[it].name != source.body().blocks[side].name);
        let range = analysis.accessed(store).filter(|_| is_speculated);
        let Some(last) = range.and_then(|it| last_store(source, &mut analysis, head, &it)) else { continue };
        let draft = draft.get_or_insert_with(|| Draft::new(&source.function));
        draft.split_edge([head, join], vec![last], store.span);
    }
    draft.map(Draft::finish)
}

/// A branch past a block that does nothing but store.
struct Triangle<'c> {
    head: BlockId,
    side: BlockId,
    join: BlockId,
    store: &'c Instruction,
}

impl<'c> Triangle<'c> {
    fn at(code: &'c Code<'_>, side: BlockId) -> Option<Self> {
        let mut pinned = code.instructions(side, Kind::Pinned);
        let (store, &Op::Br { target: join }) =
            (pinned.next().filter(|it| is_store(it))?, &pinned.next()?.op)
        else {
            return None;
        };
        let &[head] = code.flow.predecessors(side) else { return None };
        let branch = code.body().blocks[head].terminator();
        let is_plain = matches!(branch.op, Op::CondBr { .. }) && !code.flow.dominates(join, head);
        (is_plain && branch.successors().contains(&join)).then_some(Self { head, side, join, store })
    }
}

/// A copy of the store in a block whose value just those bytes still hold at its end. If that value has been loaded
/// since, the copy takes the result.
fn last_store(
    code: &Code<'_>,
    analysis: &mut Analysis<'_, '_>,
    block: BlockId,
    range: &Range,
) -> Option<Instruction> {
    let instructions = &code.body().blocks[block].instructions;
    let at = instructions.iter().rposition(|it| is_store(it) && analysis.accessed(it) == Some(*range))?;
    // A call may also begin a scope.
    let disturbs = |it: &Instruction| {
        it.op.as_call().is_some() && !code.is_arithmetic(it) || analysis.may_overwrite(it, range)
    };
    let (mut store, later) = (instructions[at].clone(), &instructions[at + 1..]);
    (!later.iter().any(disturbs)).then_some(())?;
    let Op::Store { value, .. } = &mut store.op else { return None };
    let ty = code.body().type_of(value);
    let gives_it = |it: &&Instruction| {
        it.ty == ty && analysis.accessed(it) == Some(*range) && !it.metadata.iter().any(is_about_value)
    };
    if let Some(loaded) = later.iter().rfind(gives_it).and_then(|it| it.result) {
        *value = Operand::Local(loaded);
    }
    Some(store)
}

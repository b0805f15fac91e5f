//! Replaces each load by the value that an earlier access of the same bytes has left or found.
//!
//! Done on both sides, this gives the same code whichever of those loads a pass has removed. It keeps the meaning of a
//! function: a load stays, unused, unless the accesses before it have all its UB. On the source alone, it also promotes
//! the `alloca`s that the target lacks, which can only remove poison and UB.

use refines_ir::{
    BlockId, Constant, ConstantKind, Draft, Function, Instruction, ModRef, Op, Operand, Type, ValueId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::aliasing::{Analysis, Object, Range, origins};
use super::code::{Code, Kind, has_meaning, is_about_value};

/// How many blocks the search for one load may visit, unless its `alloca` is being promoted.
const MAX_BLOCKS: usize = 48;

/// What the end of a block, or the part before a load, does to the bytes of that load.
enum Found<'c> {
    Nothing,
    Clobber,
    /// A value, with the access that gives it.
    Value(Operand, Option<&'c Instruction>),
}

struct Forwarder<'c, 'm> {
    code: &'c Code<'m>,
    analysis: Analysis<'c, 'm>,
    draft: Draft,
    promoted: &'c FxHashSet<ValueId>,
    /// The loads that have been looked at. The search passes over any other.
    visited: FxHashSet<ValueId>,
    removed: FxHashSet<ValueId>,
    /// For a promoted range, what it holds at the start of a block.
    held: FxHashMap<(Range, Type, BlockId), Operand>,
    phis: Vec<(BlockId, Instruction)>,
}

/// The function with its loads forwarded.
pub(super) fn forwarded(code: &Code<'_>) -> Function {
    let nothing = FxHashSet::default();
    let mut forwarder = Forwarder::new(code, &nothing);
    forwarder.forward(|_| true);
    forwarder.finish()
}

/// The `alloca`s whose addresses go only to plain accesses, to lifetime markers and to copies that write them.
pub(super) fn promotable(code: &Code<'_>) -> FxHashSet<ValueId> {
    let (origins, analysis) = (origins(code), Analysis::new(code));
    let mut slots: FxHashSet<ValueId> =
        code.slots().filter(|&it| analysis.is_private(Object::Slot(it))).collect();
    let is_simple = |it: &Instruction| {
        code.is_plain_access(it) || code.lifetime_marker(it).is_some_and(|it| it.0.is_some())
    };
    for other in code.body().instructions().filter(|it| code.kind_of(it) == Kind::Pinned && !is_simple(it)) {
        let read = other.operands().into_iter().skip(if code.is_transfer(other) { 2 } else { 0 });
        read.filter_map(|it| origins[it.as_local()?]).for_each(|it| _ = slots.remove(&it));
    }
    slots
}

/// The function without some of those. Nothing if a load takes its bytes from several stores.
pub(super) fn promoted(code: &Code<'_>, slots: &FxHashSet<ValueId>) -> Option<Function> {
    let (origins, mut forwarder) = (origins(code), Forwarder::new(code, slots));
    let is_promoted =
        |it: &Operand| it.as_local().and_then(|it| origins[it]).is_some_and(|it| slots.contains(&it));
    let touches =
        |it: &Instruction| code.kind_of(it) == Kind::Pinned && it.operands().into_iter().any(is_promoted);
    forwarder.forward(touches);
    let mut loads = code.body().instructions().filter(|it| touches(it)).filter_map(|it| it.result);
    loads.all(|it| forwarder.removed.contains(&it)).then_some(())?;
    forwarder.draft.body.blocks.values_mut().for_each(|block| block.instructions.retain(|it| !touches(it)));
    Some(forwarder.finish())
}

impl<'c, 'm> Forwarder<'c, 'm> {
    fn new(code: &'c Code<'m>, promoted: &'c FxHashSet<ValueId>) -> Self {
        let (visited, removed, held, phis) = Default::default();
        Self {
            code,
            analysis: Analysis::new(code),
            draft: Draft::new(&code.function),
            promoted,
            visited,
            removed,
            held,
            phis,
        }
    }

    fn forward(&mut self, is_wanted: impl Fn(&Instruction) -> bool) {
        let code = self.code;
        for &block in code.flow.reverse_postorder() {
            for (index, load) in code.body().blocks[block].instructions.iter().enumerate() {
                let is_scalar = load.ty.is_int() || load.ty.is_pointer() || load.ty.is_float();
                if let (Op::Load { .. }, Some(own), true) =
                    (&load.op, load.result, is_scalar && is_wanted(load))
                {
                    self.forward_load(load, own, block, index);
                    // No load of a promoted `alloca` is to be left, so none gives a value.
                    self.visited.extend(self.promoted.is_empty().then_some(own));
                }
            }
        }
    }

    fn forward_load(
        &mut self,
        load: &'c Instruction,
        own: ValueId,
        block: BlockId,
        index: usize,
    ) -> Option<()> {
        let (code, range) = (self.code, self.analysis.accessed(load)?);
        let is_promoted = !self.promoted.is_empty();
        if let Some(byte) = self.analysis.constant_byte(load, &range).filter(|_| !is_promoted) {
            self.analysis.replace(own, byte);
            return Some(());
        }
        // The values at the ends of the blocks that give one, and the blocks that the bytes pass through unchanged.
        let (mut given, mut passed, mut accesses) = (FxHashMap::default(), Vec::new(), Vec::new());
        let (mut waiting, mut seen, mut nearest) = (vec![(block, Some(index))], FxHashSet::default(), None);
        while let Some((at, end)) = waiting.pop() {
            let found = match self.search(load, &range, at, end) {
                Found::Nothing => match self.held.get(&(range, load.ty.clone(), at)) {
                    Some(known) => Found::Value(known.clone(), None),
                    None if at == code.body().entry() && is_promoted => Found::Value(undef(&load.ty), None),
                    None => Found::Nothing,
                },
                found => found,
            };
            match found {
                Found::Clobber => return None,
                Found::Value(value, access) => {
                    accesses.push(access);
                    match end {
                        Some(_) => nearest = Some(value),
                        None => _ = given.insert(at, value),
                    }
                }
                Found::Nothing => {
                    let is_top = at == code.body().entry() || self.analysis.floor(&range) == Some(at);
                    (!is_top && (is_promoted || passed.len() < MAX_BLOCKS)).then_some(())?;
                    passed.extend((end.is_some() || at != block).then_some(at));
                    let new = code.flow.predecessors(at).iter().filter(|&&it| seen.insert(it));
                    waiting.extend(new.map(|&it| (it, None)));
                }
            }
        }
        let is_subsumed = is_promoted
            || accesses
                .iter()
                .all(|it| it.is_some_and(|it| subsumes(it, load) && self.analysis.is_as_defined(it, load)));
        // Without `!noundef`, metadata may make the value poison.
        let changes_value = load.attachment("noundef").is_none() && load.metadata.iter().any(is_about_value);
        (is_subsumed || !changes_value).then_some(())?;
        let value = nearest.unwrap_or_else(|| self.merge(load, range, &given, &passed));
        self.analysis.replace(own, value);
        self.removed.extend(is_subsumed.then_some(own));
        Some(())
    }

    /// Looks back from a position in a block, or else from its end.
    fn search(&mut self, load: &Instruction, range: &Range, block: BlockId, end: Option<usize>) -> Found<'c> {
        let (code, instructions) = (self.code, &self.code.body().blocks[block].instructions);
        for other in instructions[..end.unwrap_or(instructions.len())].iter().rev() {
            let value = match (&other.op, other.result) {
                (Op::Load { .. }, Some(value)) => {
                    self.visited.contains(&value).then_some(Operand::Local(value))
                }
                (Op::Store { value, .. }, _) => Some(value.clone()),
                _ if code.kind_of(other) != Kind::Pinned => continue,
                _ => None,
            };
            let has_type = code.access(other).is_some_and(|it| it.1 == load.ty);
            if let Some(value) = value.filter(|_| has_type && self.analysis.accessed(other) == Some(*range)) {
                // Metadata may have made a loaded value poison, where a later load finds none.
                if other.ty.is_void() || other.attachment("noundef").is_some() || keeps_value(other, load) {
                    return Found::Value(self.analysis.resolve(&value), Some(other));
                }
            }
            if let Some((Some(slot), _)) = code.lifetime_marker(other).filter(|_| !self.promoted.is_empty()) {
                if range.object == Object::Slot(slot) {
                    return Found::Value(undef(&load.ty), None);
                }
            } else if !self.promoted.is_empty() && !code.is_plain_access(other) && !code.is_transfer(other) {
                continue;
            } else if self.analysis.may_access(other, ModRef::WRITE, load, range) {
                return Found::Clobber;
            }
        }
        Found::Nothing
    }

    /// The value at the start of the first of the blocks that the bytes pass through, with phis where paths meet.
    fn merge(
        &mut self,
        load: &Instruction,
        range: Range,
        given: &FxHashMap<BlockId, Operand>,
        passed: &[BlockId],
    ) -> Operand {
        let (flow, mut values) = (&self.code.flow, given.values());
        let only = values.next().filter(|first| values.all(|it| it == *first));
        let mut at_start: FxHashMap<BlockId, Operand> = FxHashMap::default();
        for &block in passed {
            if let Some(only) = only {
                at_start.insert(block, only.clone());
            } else if flow.predecessors(block).len() > 1 {
                let phi = self.draft.add_value("0".to_owned(), load.ty.clone(), load.span);
                self.analysis.new_phis.insert(phi, block);
                at_start.insert(block, Operand::Local(phi));
            }
        }
        let at_end = |block: BlockId| {
            let mut above = std::iter::successors(Some(block), |&it| flow.predecessors(it).first().copied());
            above
                .find_map(|it| given.get(&it).or(at_start.get(&it)))
                .expect("each path gives a value")
                .clone()
        };
        let start_of =
            |block| at_start.get(&block).cloned().unwrap_or_else(|| at_end(flow.predecessors(block)[0]));
        for &block in passed {
            if let Some(phi) = at_start.get(&block).and_then(Operand::as_local).filter(|_| only.is_none()) {
                let incoming = flow.predecessors(block).iter().map(|&it| (at_end(it), it)).collect();
                let instruction = Instruction::new(Op::Phi { incoming }, load.span);
                self.phis
                    .push((block, Instruction { result: Some(phi), ty: load.ty.clone(), ..instruction }));
            }
            if !self.promoted.is_empty() {
                self.held.insert((range, load.ty.clone(), block), start_of(block));
            }
        }
        start_of(passed[0])
    }

    fn finish(mut self) -> Function {
        for (block, phi) in self.phis {
            self.draft.body.blocks[block].instructions.insert(0, phi);
        }
        for block in self.draft.body.blocks.values_mut() {
            block.instructions.retain(|it| it.result.is_none_or(|it| !self.removed.contains(&it)));
        }
        self.draft.operands_mut().for_each(|it| *it = self.analysis.resolve(it));
        self.draft.finish()
    }
}

fn undef(ty: &Type) -> Operand {
    Operand::Constant(Constant::new(ty.clone(), ConstantKind::Undef))
}

/// Whether the first load is poison only where the second would be.
fn keeps_value(first: &Instruction, second: &Instruction) -> bool {
    let mut about_value = first.metadata.iter().filter(|it| is_about_value(it));
    about_value.all(|it| second.attachment(&it.kind).is_some_and(|own| own.node == it.node))
}

/// Whether an access of the same bytes has all the UB and poison of a later one. A scope may begin anew between them.
pub(super) fn subsumes(first: &Instruction, second: &Instruction) -> bool {
    let align = |it: &Instruction| match &it.op {
        Op::Load { access, .. } | Op::Store { access, .. } => access.align,
        _ => 1,
    };
    align(first) >= align(second)
        && second.metadata.iter().filter(|it| has_meaning(it)).all(|it| {
            matches!(&*it.kind, "tbaa" | "noundef" | "nonnull" | "range" | "align")
                && first.attachment(&it.kind).is_some_and(|own| own.node == it.node)
        })
}

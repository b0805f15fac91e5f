//! The cuts of one function, and the values that cross them.

use refines_ir::{
    BlockId, Body, CastOp, ControlFlow, Definition as Origin, Instruction, Op, Operand, Type, ValueId,
};
use refines_semantics::intrinsics::is_elementwise;
use refines_semantics::model::{Definition, LoopOutline, loops_of};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::side::Side;

/// Where a segment starts or ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Point {
    Entry,
    /// After the phis of a loop's header.
    Header(BlockId),
    /// The instruction at that index.
    Event(BlockId, usize),
}

/// How an instruction is executed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Phi,
    /// It gives a value from its operands, and may have UB.
    Computation,
    /// A load or a store of whole lanes, which no other thread may see.
    Access,
    /// A write of a loop that the target makes before it, or the target's call that does so.
    Moved,
    Jump,
    /// It is not executed, and both sides must have it.
    Event,
}

/// One function.
pub struct Code<'m> {
    pub definition: Definition<'m>,
    pub side: Side,
    pub body: &'m Body,
    pub flow: ControlFlow,
    pub loops: Vec<LoopOutline>,
    /// The place of each reachable block in the reverse postorder.
    pub rank: FxHashMap<BlockId, usize>,
    /// The headers of the loops whose writes have moved, in the same order on both sides, and those instructions.
    pub emptied: Vec<BlockId>,
    pub moved: FxHashSet<*const Instruction>,
    /// The header of the source's loop that the target has replaced by such calls.
    pub deleted: Option<BlockId>,
    /// The values that are used outside the innermost loop that defines them.
    leaving: FxHashSet<ValueId>,
    /// For each value, the blocks that use it, with the results of the instructions that do.
    uses: FxHashMap<ValueId, Vec<(BlockId, Option<ValueId>)>>,
}

impl<'m> Code<'m> {
    pub fn new(definition: Definition<'m>, side: Side) -> Self {
        let body = definition.function.body.as_ref().expect("the function has a body");
        let (flow, loops) = (ControlFlow::new(body), loops_of(definition, |_| None));
        let rank = flow.reverse_postorder().iter().enumerate().map(|(rank, &block)| (block, rank)).collect();
        let (emptied, moved, leaving, uses) = Default::default();
        let mut code =
            Self { definition, side, body, flow, loops, rank, emptied, moved, deleted: None, leaving, uses };
        for (block, instruction) in code.instructions().collect::<Vec<_>>() {
            let uses: Vec<(&Operand, BlockId)> = match &instruction.op {
                // A loop's first values are needed all through it, to tell the later ones by.
                Op::Phi { incoming } => (incoming.iter())
                    .map(|(value, from)| (value, if code.enters_loop(*from, block) { block } else { *from }))
                    .collect(),
                op => op.operands().into_iter().map(|value| (value, block)).collect(),
            };
            for (id, user) in uses.into_iter().filter_map(|(value, user)| Some((value.as_local()?, user))) {
                code.uses.entry(id).or_default().push((user, instruction.result));
                // The source's value need not outlive the edge to a phi.
                let user = if side == Side::Source { user } else { block };
                if code.loop_around(code.block_of(id)).is_some_and(|around| !around.blocks.contains(&user)) {
                    code.leaving.insert(id);
                }
            }
        }
        code
    }

    /// The reachable instructions, in the order of execution.
    pub fn instructions(&self) -> impl Iterator<Item = (BlockId, &'m Instruction)> {
        let (body, blocks) = (self.body, self.flow.reverse_postorder().iter());
        blocks.flat_map(move |&block| body.blocks[block].instructions.iter().map(move |it| (block, it)))
    }

    /// Those of one loop.
    pub fn instructions_in(&self, outline: &LoopOutline) -> impl Iterator<Item = &'m Instruction> {
        self.instructions().filter(|(block, _)| outline.blocks.contains(block)).map(|(_, it)| it)
    }

    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = (ValueId, &'m Instruction)> + use<'m> {
        let instructions = self.body.blocks[block].instructions.iter();
        instructions.take_while(|it| matches!(it.op, Op::Phi { .. })).filter_map(|it| Some((it.result?, it)))
    }

    pub fn block_of(&self, id: ValueId) -> BlockId {
        match self.body.values[id].definition {
            Origin::Argument(_) => self.body.entry(),
            Origin::Instruction { block, .. } => block,
        }
    }

    pub fn loop_at(&self, header: BlockId) -> Option<&LoopOutline> {
        self.loops.iter().find(|outline| outline.header == header)
    }

    /// The innermost loop that has the block.
    pub fn loop_around(&self, block: BlockId) -> Option<&LoopOutline> {
        self.loops.iter().rfind(|outline| outline.blocks.contains(&block))
    }

    fn enters_loop(&self, from: BlockId, to: BlockId) -> bool {
        self.loop_at(to).is_some_and(|outline| !outline.blocks.contains(&from))
    }

    /// Whether a pass of the loop is one segment.
    pub fn is_simple(&self, outline: &LoopOutline) -> bool {
        outline.blocks.iter().all(|&block| block == outline.header || self.loop_at(block).is_none())
            && self.instructions_in(outline).all(|it| self.kind_of(it) != Kind::Event)
    }

    /// Whether its only events are returns, so that no object is made or freed while it runs.
    pub fn only_returns(&self) -> bool {
        self.instructions().all(|(_, it)| self.kind_of(it) != Kind::Event || matches!(it.op, Op::Ret { .. }))
    }

    pub fn event_at(&self, point: Point) -> Option<&'m Instruction> {
        let Point::Event(block, index) = point else { return None };
        Some(&self.body.blocks[block].instructions[index])
    }

    pub fn block_at(&self, point: Point) -> BlockId {
        match point {
            Point::Entry => self.body.entry(),
            Point::Header(block) | Point::Event(block, _) => block,
        }
    }

    /// A key by which each cut follows those that lead to it, other than by a back edge.
    pub fn order_of(&self, point: Point) -> (usize, Point) {
        (self.rank[&self.block_at(point)], point)
    }

    /// Whether the value has been defined whenever a segment starts at that point.
    pub fn is_available(&self, id: ValueId, point: Point) -> bool {
        let Origin::Instruction { block, index } = self.body.values[id].definition else { return true };
        match point {
            Point::Entry => false,
            Point::Header(at) if at == block => {
                matches!(self.body.blocks[at].instructions[index].op, Op::Phi { .. })
            }
            Point::Event(at, last) if at == block => index <= last,
            Point::Header(at) | Point::Event(at, _) => self.flow.dominates(block, at),
        }
    }

    /// Whether it is an `llvm.assume` that speaks only of values.
    pub fn is_assumption(&self, instruction: &Instruction) -> bool {
        let Op::Call(call) = &instruction.op else { return false };
        self.definition.module.intrinsic_of(instruction) == Some("assume")
            && call.bundles.iter().all(|it| ["align", "nonnull", "noundef", "ignore"].contains(&&*it.tag))
    }

    pub fn kind_of(&self, instruction: &Instruction) -> Kind {
        let has_lanes = |ty: &Type| {
            let lane = ty.scalar();
            lane.is_float()
                || lane.is_pointer()
                || lane.int_width().is_some_and(|bits| bits % 8 == 0 || lane == ty)
        };
        let is_aligned =
            |call: &refines_ir::Call, pointer: usize| call.args[pointer].attributes.align().is_some();
        let access = |access: &refines_ir::Access, ty: &Type| {
            let is_plain = !access.volatile && access.atomic.is_none();
            if is_plain && has_lanes(ty) { Kind::Access } else { Kind::Event }
        };
        match &instruction.op {
            _ if self.moved.contains(&std::ptr::from_ref(instruction)) => Kind::Moved,
            Op::Phi { .. } => Kind::Phi,
            Op::Br { .. } | Op::CondBr { .. } | Op::Switch { .. } | Op::Unreachable => Kind::Jump,
            Op::Load { access: how, .. } => access(how, &instruction.ty),
            Op::Store { access: how, value, .. } => access(how, &self.body.type_of(value)),
            _ if self.is_assumption(instruction) => Kind::Computation,
            Op::Call(call) if call.bundles.is_empty() => {
                match self.definition.module.intrinsic_of(instruction) {
                    Some("masked.load" | "masked.gather") if has_lanes(&instruction.ty) => Kind::Access,
                    Some("masked.store" | "masked.scatter")
                        if call.ty.params.first().is_some_and(has_lanes) =>
                    {
                        Kind::Access
                    }
                    Some("vp.load" | "vp.gather") if has_lanes(&instruction.ty) && is_aligned(call, 0) => {
                        Kind::Access
                    }
                    Some("vp.store" | "vp.scatter")
                        if has_lanes(&call.ty.params[0]) && is_aligned(call, 1) =>
                    {
                        Kind::Access
                    }
                    Some(name) if only_computes(name) && !call.ty.params.iter().any(Type::is_pointer) => {
                        Kind::Computation
                    }
                    _ => Kind::Event,
                }
            }
            Op::Binary { .. } | Op::FloatBinary { .. } | Op::FNeg { .. } => Kind::Computation,
            Op::ICmp { .. } | Op::FCmp { .. } | Op::Cast { .. } | Op::Select { .. } => Kind::Computation,
            Op::Freeze { .. } | Op::GetElementPtr { .. } | Op::ShuffleVector { .. } => Kind::Computation,
            Op::ExtractElement { .. } | Op::InsertElement { .. } => Kind::Computation,
            Op::ExtractValue { .. } | Op::InsertValue { .. } => Kind::Computation,
            _ => Kind::Event,
        }
    }

    /// The instruction that gives a value from its operands alone, if one does.
    pub fn computation_of(&self, id: ValueId) -> Option<&'m Instruction> {
        self.body.instruction_of(id).filter(|it| self.kind_of(it) == Kind::Computation)
    }

    /// Whether a value is part of the state at a cut. Any other is computed anew from those that are: in SSA form,
    /// no operand changes between an instruction and a point that it dominates.
    pub fn is_root(&self, id: ValueId) -> bool {
        let Some(instruction) = self.computation_of(id) else { return true };
        let has_choice = match &instruction.op {
            Op::Freeze { .. } => true,
            Op::Cast { op: CastOp::BitCast, .. } => false,
            op => {
                instruction.ty.is_float() || op.operands().iter().any(|it| self.body.type_of(it).is_float())
            }
        };
        self.side == Side::Source && (has_choice || self.leaving.contains(&id))
    }

    pub fn is_used(&self, id: ValueId) -> bool {
        self.uses.contains_key(&id)
    }

    /// Whether two values have no use but each other.
    pub fn are_idle(&self, pair: [ValueId; 2]) -> bool {
        let mut uses = pair.iter().filter_map(|id| self.uses.get(id)).flatten();
        uses.all(|&(_, user)| user.is_some_and(|user| pair.contains(&user)))
    }

    /// Whether a value is defined or used after the loop whose header that is.
    pub fn outlives_pass(&self, id: ValueId, header: Point) -> bool {
        let outline = self.loops.iter().find(|it| Point::Header(it.header) == header);
        self.leaving.contains(&id) || outline.is_none_or(|it| !it.blocks.contains(&self.block_of(id)))
    }

    /// The integers and pointers among the roots outside a loop that some instructions depend on.
    pub fn inputs(
        &self,
        users: impl Iterator<Item = &'m Instruction>,
        is_outside: impl Fn(BlockId) -> bool,
    ) -> Vec<ValueId> {
        let mut pending: Vec<&Operand> = users.flat_map(Instruction::operands).collect();
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        while let Some(used) = pending.pop() {
            let is_outside = |&id: &ValueId| is_outside(self.block_of(id));
            let Some(id) = used.as_local().filter(is_outside).filter(|&id| seen.insert(id)) else { continue };
            let ty = &self.body.values[id].ty;
            match self.computation_of(id) {
                Some(instruction) => pending.extend(instruction.operands()),
                None => found.extend((ty.is_int() || ty.is_pointer()).then_some(id)),
            }
        }
        found
    }

    /// The blocks in which a root may still be needed.
    pub fn live_blocks(&self, root: ValueId) -> FxHashSet<BlockId> {
        let (mut values, mut seen, mut blocks) = (vec![root], FxHashSet::default(), Vec::new());
        while let Some(value) = values.pop() {
            for &(block, result) in self.uses.get(&value).into_iter().flatten() {
                blocks.push(block);
                values.extend(result.filter(|&id| !self.is_root(id) && seen.insert(id)));
            }
        }
        let mut live = FxHashSet::from_iter([self.block_of(root)]);
        while let Some(block) = blocks.pop() {
            if live.insert(block) {
                blocks.extend(self.flow.predecessors(block));
            }
        }
        live
    }
}

/// Whether the intrinsic of that name has no effect but UB.
fn only_computes(name: &str) -> bool {
    const NAMES: [&str; 7] = [
        "expect",
        "get.active.lane.mask",
        "stepvector",
        "vscale",
        "experimental.cttz.elts",
        "experimental.get.vector.length",
        "donothing",
    ];
    is_elementwise(name) || NAMES.contains(&name) || name.starts_with("vector.") || name.starts_with("dbg.")
}

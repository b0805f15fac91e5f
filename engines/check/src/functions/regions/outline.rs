//! Makes a function of each side of a region. It takes the values that come from outside, and returns the number of
//! the cut that it leaves for, with the values that must be related there.

use refines_ir::{
    AttributeKind, Attributes, BinaryOp, Block, BlockId, Body, CallingConvention, Constant, ConstantKind,
    Draft, Function, FunctionType, Instruction, IntRange, Keyword, Op, Operand, Parameter, Type, TypeKind,
    ValueId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::Operands;
use super::code::{Code, Kind, locals_of};
use super::facts::{Comparison, Facts};
use super::inputs::{Depth, Inputs};
use super::markers::Markers;
use super::partition::{Pair, Partition};
use super::restrictions::Wildcards;
use super::uninterpreted::Classes;

/// What a region gives.
struct Outputs {
    by_cut: Vec<(BlockId, Vec<Pair>)>,
    /// The number of the exit, the function's own result unless that is void, and then a field for each pair.
    ty: Type,
    fields: FxHashMap<ValueId, u32>,
}

/// One side's function while it is being made.
struct Builder<'p, 'a> {
    partition: &'p Partition<'a>,
    side: usize,
    code: &'a Code<'a>,
    root: BlockId,
    draft: Draft,
    values: FxHashMap<ValueId, Operand>,
    markers: &'p Markers,
    /// The last block before the root, where floating values from outside are computed again.
    prelude: BlockId,
    /// Whether the region's blocks are copied. If not, its own floating values are computed there too.
    has_blocks: bool,
}

/// The two functions, and the source's values that they take from outside.
pub(super) struct Outlined {
    pub functions: [Function; 2],
    pub inputs: Vec<ValueId>,
    /// Whether both are made from the source.
    pub is_claim: bool,
}

impl Outlined {
    /// How many values each side has.
    pub fn size(&self) -> [usize; 2] {
        self.functions.each_ref().map(|it| it.body.as_ref().map_or(0, |body| body.values.len()))
    }
}

/// What a region's accesses and calls mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Memory {
    Uninterpreted,
    Encoded,
}

/// Nothing if the region cannot be checked alone in that way.
pub(super) fn region(
    partition: &mut Partition<'_>,
    root: BlockId,
    depth: Depth,
    memory: Memory,
) -> Option<Outlined> {
    let classes = match memory {
        Memory::Uninterpreted => Some(Classes::new(partition, root)?),
        Memory::Encoded if partition.wildcards != Wildcards::None || may_break_promise(partition, root) => {
            return None;
        }
        Memory::Encoded => None,
    };
    let outputs = Outputs::new(partition, root);
    let needed = [0, 1].map(|side| needed_values(partition, side, root, &outputs));
    let foreign = [0, 1].map(|side| {
        let mut foreign =
            Vec::from_iter(needed[side].iter().copied().filter(|&it| !partition.is_inside(side, root, it)));
        foreign.sort_unstable();
        foreign
    });
    let (facts, inputs) = Inputs::new(partition, root, foreign, &FxHashMap::default(), depth);
    let markers = Markers::new(partition, root, memory);
    let functions = [0, 1].map(|side| {
        Builder::new(partition, side, root, (&facts, &inputs), &outputs.ty, &markers).finish(
            &needed[side],
            &outputs,
            classes.as_ref(),
        )
    });
    Some(Outlined { functions, inputs: inputs.of_source(partition, root), is_claim: false })
}

/// Functions that only compute the operands in which a region differs. Its pinned values are inputs too.
pub(super) fn operands(
    partition: &mut Partition<'_>,
    root: BlockId,
    change: &Operands,
    depth: Depth,
) -> Outlined {
    let used = [0, 1].map(|side| change.unlike.iter().filter_map(|it| it[side].as_local()).collect());
    let (facts, inputs) = Inputs::new(partition, root, used, &change.places, depth);
    let markers = Markers::new(partition, root, Memory::Uninterpreted);
    let types = change.unlike.iter().map(|it| partition.codes[0].body().type_of(&it[0]));
    let ty = Type::new(TypeKind::Struct {
        fields: [Type::int(32)].into_iter().chain(types).collect(),
        packed: false,
    });
    let functions = [0, 1].map(|side| {
        let mut builder = Builder::new(partition, side, root, (&facts, &inputs), &ty, &markers);
        builder.has_blocks = false;
        let fields = (1..).zip(change.unlike.iter().map(|it| builder.operand(&it[side]))).collect();
        builder.leave(builder.prelude, 0, fields);
        builder.draft.finish()
    });
    Outlined { functions, inputs: inputs.of_source(partition, root), is_claim: false }
}

/// Something that may be true of the source's values.
pub(super) enum Claim<'c> {
    /// A comparison is true. The other, if there is one, is known to be neither poison nor undef.
    Holds(Comparison, Option<Comparison>),
    /// A value is poison or lies in a range.
    Within(&'c Operand, &'c IntRange),
}

/// Two functions, of which the second refines the first if a claim is true on an edge of the source.
pub(super) fn claim(
    partition: &mut Partition<'_>,
    (from, to): (BlockId, BlockId),
    claim: &Claim<'_>,
) -> Outlined {
    let (used, result) = match claim {
        Claim::Holds(claim, tested) => {
            (Vec::from_iter([claim].into_iter().chain(tested).flat_map(Comparison::locals)), Type::int(1))
        }
        Claim::Within(value, range) => (Vec::from_iter(value.as_local()), Type::int(range.bits)),
    };
    let facts = Facts::at(partition, from, Some(to), &used, true);
    let (root, inputs) = (partition.entry(), Inputs::of_values(partition, &facts, used));
    let markers = Markers::new(partition, root, Memory::Uninterpreted);
    let [mut premise, mut conclusion] = [(); 2].map(|()| Builder {
        has_blocks: false,
        ..Builder::bare(partition, 0, root, &inputs, &result, &markers)
    });
    premise.know(&facts);
    let values = match claim {
        Claim::Holds(claim, tested) => {
            tested.iter().for_each(|it| premise.branch_on(it, false));
            [
                Operand::Constant(Constant::new(result, ConstantKind::Int(1u8.into()))),
                conclusion.compare(claim),
            ]
        }
        Claim::Within(value, range) => {
            let header = &mut conclusion.draft.header;
            header.return_attributes =
                Attributes::default().with(AttributeKind::Range((*range).clone()), header.header_span);
            [premise.operand(value), conclusion.operand(value)]
        }
    };
    let mut values = values.into_iter();
    let functions = [premise, conclusion].map(|mut builder| {
        builder.push(builder.prelude, Op::Ret { value: values.next() });
        builder.draft.finish()
    });
    Outlined { functions, inputs: Vec::new(), is_claim: true }
}

fn may_break_promise(partition: &Partition<'_>, root: BlockId) -> bool {
    let blocks = partition.blocks(1, root).iter().map(|&it| &partition.codes[1].body().blocks[it]);
    blocks.flat_map(|it| &it.instructions).any(|it| partition.doubtful.contains(&it.span.start))
}

fn member(side: usize, (ours, theirs): &Pair) -> Operand {
    if side == 0 { Operand::Local(*ours) } else { theirs.clone() }
}

/// The values that the region's pinned instructions and outputs depend on, as far as its edge.
fn needed_values(
    partition: &Partition<'_>,
    side: usize,
    root: BlockId,
    outputs: &Outputs,
) -> FxHashSet<ValueId> {
    let (code, blocks) = (&partition.codes[side], partition.blocks(side, root));
    let pinned = blocks.iter().flat_map(|&it| code.instructions(it, Kind::Pinned));
    let mut waiting: Vec<ValueId> = pinned.flat_map(locals_of).collect();
    for (cut, pairs) in outputs.by_cut.iter().filter(|it| partition.exits(side, root).contains(&it.0)) {
        for value in pairs.iter().filter_map(|pair| member(side, pair).as_local()) {
            match partition.entry_at(side, *cut, value).map(|it| &it.op) {
                Some(Op::Phi { incoming }) => waiting.extend(
                    incoming.iter().filter(|it| blocks.contains(&it.1)).filter_map(|it| it.0.as_local()),
                ),
                Some(_) => {}
                None => waiting.push(value),
            }
        }
    }
    let mut needed = FxHashSet::default();
    while let Some(value) = waiting.pop() {
        if needed.insert(value) && partition.is_inside(side, root, value) {
            waiting.extend(code.body().instruction_of(value).into_iter().flat_map(locals_of));
        }
    }
    needed
}

impl Outputs {
    fn new(partition: &Partition<'_>, root: BlockId) -> Self {
        let source = &partition.codes[0];
        let by_cut =
            Vec::from_iter(partition.exits(0, root).into_iter().map(|it| (it, partition.outputs(root, it))));
        let result = Some(source.function.ty.result.clone()).filter(|it| !it.is_void());
        let (mut types, mut fields) =
            (Vec::from_iter([Type::int(32)].into_iter().chain(result)), FxHashMap::default());
        for (value, _) in by_cut.iter().flat_map(|it| &it.1) {
            fields.entry(*value).or_insert_with(|| {
                types.push(source.body().values[*value].ty.clone());
                types.len() as u32 - 1
            });
        }
        Self { by_cut, ty: Type::new(TypeKind::Struct { fields: types, packed: false }), fields }
    }
}

/// Whether an attribute of a function says the same of each part of its body.
fn holds_for_parts(kind: &AttributeKind) -> bool {
    use Keyword::{MustProgress, NoUnwind, NullPointerIsValid, StrictFp};
    match kind {
        AttributeKind::Keyword(it) => matches!(it, MustProgress | NoUnwind | NullPointerIsValid | StrictFp),
        AttributeKind::String { key, .. } => !key.starts_with("alloc-"),
        _ => matches!(kind, AttributeKind::DenormalFpEnv(_) | AttributeKind::VScaleRange { .. }),
    }
}

impl<'p, 'a> Builder<'p, 'a> {
    fn new(
        partition: &'p Partition<'a>,
        side: usize,
        root: BlockId,
        (facts, inputs): (&Facts, &Inputs),
        result: &Type,
        markers: &'p Markers,
    ) -> Self {
        let mut builder = Self::bare(partition, side, root, inputs, result, markers);
        if side == 0 {
            builder.know(facts);
        }
        builder
    }

    /// A function that knows only its parameters' attributes.
    fn bare(
        partition: &'p Partition<'a>,
        side: usize,
        root: BlockId,
        inputs: &Inputs,
        result: &Type,
        markers: &'p Markers,
    ) -> Self {
        let (code, whole) = (&partition.codes[side], &partition.codes[side].function);
        let span = whole.header_span;
        let parameter = |(ty, known): &(Type, Option<Attributes>)| {
            let known = known.clone().filter(|it| side == 0 || it.has(Keyword::NoUndef));
            Parameter { ty: ty.clone(), attributes: known.unwrap_or_default(), span }
        };
        let header = Function {
            id: whole.id,
            name: whole.name.clone(),
            ty: FunctionType { result: result.clone(), params: Vec::new(), variadic: false },
            params: inputs.all.iter().map(parameter).chain([Markers::parameter(code)]).collect(),
            return_attributes: Attributes::default(),
            attributes: whole.attributes.iter().filter(|it| holds_for_parts(&it.kind)).cloned().collect(),
            calling_convention: CallingConvention::C,
            personality: whole.personality.clone(),
            prefix: None,
            prologue: None,
            gc: whole.gc.clone(),
            metadata: Vec::new(),
            body: None,
            is_broken: false,
            span: whole.span,
            header_span: span,
        };
        let mut draft = Draft { header, body: Body::default(), arguments: Vec::new(), order: Vec::new() };
        for position in 0..draft.header.params.len() {
            let argument =
                draft.add_value(format!("in.{position}"), draft.header.params[position].ty.clone(), span);
            draft.arguments.push(argument);
        }
        let given =
            inputs.positions[side].iter().map(|(&value, &at)| (value, Operand::Local(draft.arguments[at])));
        let values = given.chain(inputs.constants.clone().into_iter().filter(|_| side == 0)).collect();
        let mut builder =
            Self { partition, side, code, root, draft, values, markers, prelude: root, has_blocks: true };
        builder.prelude = builder.add_block("prelude".to_owned());
        builder
    }

    fn know(&mut self, facts: &Facts) {
        facts.guards.iter().for_each(|(guard, taken)| self.assume(guard, *taken));
        facts.invariants.iter().for_each(|it| self.branch_on(it, true));
    }

    fn compare(&mut self, comparison: &Comparison) -> Operand {
        let [lhs, rhs] = [&comparison.lhs, &comparison.rhs].map(|it| self.operand(it));
        let lhs = comparison.mask.iter().fold(lhs, |lhs, mask| {
            self.compute(
                Op::Binary { op: BinaryOp::And, lhs, rhs: mask.clone() },
                self.code.body().type_of(mask),
            )
        });
        self.compute(Op::ICmp { predicate: comparison.predicate, lhs, rhs }, Type::int(1))
    }

    fn compute(&mut self, op: Op, ty: Type) -> Operand {
        let (instruction, value) = self.draft.define("0".to_owned(), ty, op, self.draft.header.header_span);
        self.draft.body.blocks[self.prelude].instructions.push(instruction);
        value
    }

    /// Makes it UB that a comparison is poison or undef, and if `must_hold` that it is false.
    fn branch_on(&mut self, comparison: &Comparison, must_hold: bool) {
        let (condition, [next, never]) = (self.compare(comparison), self.add_outcomes());
        self.push(
            self.prelude,
            Op::CondBr { condition, if_true: next, if_false: if must_hold { never } else { next } },
        );
        self.prelude = next;
    }

    /// The block in which the prelude goes on, and one that it cannot reach.
    fn add_outcomes(&mut self) -> [BlockId; 2] {
        let [next, never] =
            ["known", "never"].map(|name| self.add_block(format!("{name}.{}", self.draft.order.len())));
        self.push(never, Op::Unreachable);
        [next, never]
    }

    fn add_block(&mut self, name: String) -> BlockId {
        let block = self.draft.body.blocks.push(Block {
            name,
            instructions: Vec::new(),
            span: self.draft.header.header_span,
        });
        self.draft.order.push(block);
        block
    }

    fn push(&mut self, block: BlockId, op: Op) {
        self.draft.body.blocks[block].instructions.push(Instruction::new(op, self.draft.header.header_span));
    }

    fn new_value(&mut self, like: ValueId) -> ValueId {
        let value = &self.code.body().values[like];
        self.draft.add_value(value.name.clone(), value.ty.clone(), value.span)
    }

    /// What stands for an operand of the whole function.
    fn operand(&mut self, operand: &Operand) -> Operand {
        let Some(value) = operand.as_local() else { return operand.clone() };
        if !self.values.contains_key(&value) {
            let copy = self.new_value(value);
            self.values.insert(value, Operand::Local(copy));
            if !(self.has_blocks && self.partition.is_inside(self.side, self.root, value)) {
                let instruction =
                    self.code.floating(value).expect("any other value from outside is an input");
                self.copy(instruction.clone(), Some(copy), self.prelude);
            }
        }
        self.values[&value].clone()
    }

    /// Appends an instruction of the whole function, whose blocks are already ours.
    fn copy(&mut self, mut instruction: Instruction, result: Option<ValueId>, block: BlockId) {
        let stand_in = self.markers.stand_in(self.side, self.code, &instruction);
        for operand in instruction.op.operands_mut() {
            *operand = self.operand(operand);
        }
        instruction.result = result;
        let instructions = stand_in.apply(&mut self.draft, instruction);
        self.draft.body.blocks[block].instructions.extend(instructions);
    }

    /// Makes it UB that a branch above the region does not go to `taken`, or that an `llvm.assume` fails.
    fn assume(&mut self, guard: &Instruction, taken: Option<BlockId>) {
        let mut guard = Instruction { metadata: Vec::new(), ..guard.clone() };
        let Some(taken) = taken else { return self.copy(guard, None, self.prelude) };
        let [next, never] = self.add_outcomes();
        guard.renumber(Some, |it| if it == taken { next } else { never });
        self.copy(guard, None, self.prelude);
        self.prelude = next;
    }

    fn finish(
        mut self,
        needed: &FxHashSet<ValueId>,
        outputs: &Outputs,
        classes: Option<&Classes>,
    ) -> Function {
        let (partition, side, body) = (self.partition, self.side, self.code.body());
        let blocks = partition.blocks(side, self.root);
        let copies: FxHashMap<BlockId, BlockId> =
            blocks.iter().map(|&it| (it, self.add_block(body.blocks[it].name.clone()))).collect();
        let exits = partition.exits(side, self.root).into_iter();
        let exits: FxHashMap<BlockId, BlockId> =
            exits.map(|cut| (cut, self.add_block(format!("to.{}", partition.name(cut))))).collect();
        for &block in blocks {
            for (position, instruction) in body.blocks[block].instructions.iter().enumerate() {
                let is_kept = match self.code.kind_of(instruction) {
                    Kind::Frame => false,
                    Kind::Entry if block == blocks[0] => false,
                    Kind::Pinned => true,
                    _ => {
                        matches!(instruction.op, Op::LandingPad { .. })
                            || instruction.result.is_some_and(|it| needed.contains(&it))
                    }
                };
                if let Op::Ret { value } = &instruction.op {
                    let value = value.as_ref().map(|it| (1, self.operand(it)));
                    self.leave(copies[&block], 0, value.into_iter().collect());
                } else if is_kept {
                    let mut copy = instruction.clone();
                    let cut = |it| partition.cut_at(side, it).filter(|_| instruction.op.is_terminator());
                    copy.renumber(Some, |it| cut(it).map_or_else(|| copies[&it], |cut| exits[&cut]));
                    let result =
                        instruction.result.and_then(|it| self.operand(&Operand::Local(it)).as_local());
                    let Some(member) = classes.and_then(|it| it.get(side, block, position)) else {
                        self.copy(copy, result, copies[&block]);
                        continue;
                    };
                    let Some(member) = member else { continue };
                    copy.op.operands_mut().into_iter().for_each(|it| *it = self.operand(it));
                    let call = member.apply(&self.draft, Instruction { result, ..copy });
                    self.draft.body.blocks[copies[&block]].instructions.push(call);
                }
            }
        }
        for (number, (cut, pairs)) in outputs.by_cut.iter().enumerate() {
            let Some(&exit) = exits.get(cut) else { continue };
            let mut entries = FxHashMap::default();
            for instruction in self.code.instructions(partition.block_at(side, *cut), Kind::Entry) {
                let (mut copy, result) =
                    (instruction.clone(), instruction.result.map(|it| self.new_value(it)));
                if let Op::Phi { incoming } = &mut copy.op {
                    incoming.retain(|it| copies.contains_key(&it.1));
                }
                copy.renumber(Some, |it| copies[&it]);
                self.copy(copy, result, exit);
                entries.extend(instruction.result.zip(result));
            }
            let mut field = |pair: &Pair| {
                let value = member(side, pair);
                let entry = value.as_local().and_then(|it| entries.get(&it));
                (
                    outputs.fields[&pair.0],
                    entry.map_or_else(|| self.operand(&value), |&it| Operand::Local(it)),
                )
            };
            let fields = pairs.iter().map(&mut field).collect();
            self.leave(exit, number + 1, fields);
        }
        self.push(self.prelude, Op::Br { target: copies[&blocks[0]] });
        self.draft.finish()
    }

    fn leave(&mut self, block: BlockId, number: usize, fields: Vec<(u32, Operand)>) {
        let (ty, span) = (self.draft.header.ty.result.clone(), self.draft.header.header_span);
        let number = Operand::Constant(Constant::new(Type::int(32), ConstantKind::Int(number.into())));
        let mut aggregate = Operand::Constant(Constant::new(ty.clone(), ConstantKind::Poison));
        for (index, element) in [(0, number)].into_iter().chain(fields) {
            let op = Op::InsertValue { aggregate, element, indices: vec![index] };
            let instruction;
            (instruction, aggregate) = self.draft.define("0".to_owned(), ty.clone(), op, span);
            self.draft.body.blocks[block].instructions.push(instruction);
        }
        self.push(block, Op::Ret { value: Some(aggregate) });
    }
}

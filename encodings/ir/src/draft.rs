//! A function while it is being rewritten.

use cranelift_entity::SecondaryMap;

use crate::{
    Block, BlockId, Body, Definition, Flags, Function, Instruction, Metadata, Op, Operand, Span, Type, Value,
    ValueId,
};

/// A function whose instructions, blocks and arguments may come and go. [`Draft::finish`] numbers them again, and
/// until then [`Value::definition`] is out of date.
pub struct Draft {
    /// Everything but the body.
    pub header: Function,
    pub body: Body,
    /// One for each of the header's parameters.
    pub arguments: Vec<ValueId>,
    /// The blocks in the order of a text, the entry first.
    pub order: Vec<BlockId>,
}

impl Instruction {
    /// An instruction without a result, flags or metadata.
    pub fn new(op: Op, span: Span) -> Self {
        Self {
            result: None,
            ty: Type::void(),
            op,
            flags: Flags::NONE,
            unknown_flags: Vec::new(),
            metadata: Vec::new(),
            span,
        }
    }

    /// Puts another value or block in the place of each that it defines or names.
    pub fn renumber(
        &mut self,
        value: impl Fn(ValueId) -> Option<ValueId>,
        block: impl Fn(BlockId) -> BlockId,
    ) {
        self.result = self.result.and_then(&value);
        self.op.for_each_block_mut(|id| *id = block(*id));
        for operand in self.op.operands_mut() {
            match operand {
                Operand::Local(id) => *id = value(*id).expect("a value that is used is defined"),
                Operand::Metadata(metadata) => {
                    if let Metadata::Local(id) = *metadata {
                        *metadata = value(id).map_or(Metadata::Null, Metadata::Local);
                    }
                }
                _ => {}
            }
        }
    }
}

impl Draft {
    /// Starts from a function that has a body.
    pub fn new(function: &Function) -> Self {
        let mut header = function.clone();
        let body = header.body.take().expect("the function has a body");
        let arguments = (0..header.params.len()).map(|position| body.argument(position)).collect();
        Self { order: body.blocks.keys().collect(), header, body, arguments }
    }

    /// A value that nothing defines yet.
    pub fn add_value(&mut self, name: String, ty: Type, span: Span) -> ValueId {
        self.body.values.push(Value { name, ty, definition: Definition::Argument(0), span })
    }

    /// An instruction that defines a new value and is in no block yet, and that value.
    pub fn define(&mut self, name: String, ty: Type, op: Op, span: Span) -> (Instruction, Operand) {
        let result = self.add_value(name, ty.clone(), span);
        (Instruction { result: Some(result), ty, ..Instruction::new(op, span) }, Operand::Local(result))
    }

    /// Moves the instructions of `block` from `index` on to a new block after it. `block` then needs a terminator.
    pub fn split(&mut self, block: BlockId, index: usize, name: String) -> BlockId {
        let instructions = self.body.blocks[block].instructions.split_off(index);
        let rest = self.body.blocks.push(Block { name, span: instructions[0].span, instructions });
        let place = self.order.iter().position(|&it| it == block).expect("the block is in the order");
        self.order.insert(place + 1, rest);
        for successor in self.body.blocks[rest].terminator().successors() {
            let entries = self.phis_mut(successor).flatten();
            entries.filter(|entry| entry.1 == block).for_each(|entry| entry.1 = rest);
        }
        rest
    }

    /// Puts a new block with `instructions` on the edges from one block to another.
    pub fn split_edge(&mut self, [from, to]: [BlockId; 2], mut instructions: Vec<Instruction>, span: Span) {
        instructions.push(Instruction::new(Op::Br { target: to }, span));
        let middle = self.body.blocks.push(Block { name: "0".to_owned(), instructions, span });
        self.order.push(middle);
        let terminator = self.body.blocks[from].instructions.last_mut().expect("a block has a terminator");
        terminator.renumber(Some, |it| if it == to { middle } else { it });
        self.phis_mut(to).flatten().filter(|it| it.1 == from).for_each(|it| it.1 = middle);
    }

    /// The entries of each phi of a block.
    pub fn phis_mut(&mut self, block: BlockId) -> impl Iterator<Item = &mut Vec<(Operand, BlockId)>> {
        self.body.blocks[block].instructions.iter_mut().map_while(|instruction| match &mut instruction.op {
            Op::Phi { incoming } => Some(incoming),
            _ => None,
        })
    }

    /// Every instruction, in no particular order.
    pub fn instructions_mut(&mut self) -> impl Iterator<Item = &mut Instruction> {
        self.body.blocks.values_mut().flat_map(|block| &mut block.instructions)
    }

    /// Every operand, in no particular order.
    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Operand> {
        self.instructions_mut().flat_map(|instruction| instruction.op.operands_mut())
    }

    /// Uses `new` wherever `value` is used.
    pub fn replace_uses(&mut self, value: ValueId, new: &Operand) {
        self.operands_mut().filter(|it| it.as_local() == Some(value)).for_each(|it| *it = new.clone());
    }

    /// The function, without the blocks that cannot be reached.
    pub fn finish(mut self) -> Function {
        let mut is_reached: SecondaryMap<BlockId, bool> = SecondaryMap::new();
        let mut waiting = vec![self.order[0]];
        while let Some(block) = waiting.pop() {
            if !std::mem::replace(&mut is_reached[block], true) {
                waiting.extend(self.body.blocks[block].terminator().successors());
            }
        }
        let mut body = Body::default();
        let mut values: SecondaryMap<ValueId, Option<ValueId>> = SecondaryMap::new();
        let mut blocks: SecondaryMap<BlockId, Option<BlockId>> = SecondaryMap::new();
        for (position, &old) in self.arguments.iter().enumerate() {
            let definition = Definition::Argument(position);
            values[old] = Some(body.values.push(Value { definition, ..self.body.values[old].clone() }));
        }
        for old in std::mem::take(&mut self.order).into_iter().filter(|&it| is_reached[it]) {
            self.phis_mut(old).for_each(|entries| entries.retain(|entry| is_reached[entry.1]));
            let instructions = std::mem::take(&mut self.body.blocks[old].instructions);
            let block = body.blocks.push(Block { instructions, ..self.body.blocks[old].clone() });
            blocks[old] = Some(block);
            for (index, instruction) in body.blocks[block].instructions.iter().enumerate() {
                let Some(old) = instruction.result else { continue };
                let definition = Definition::Instruction { block, index };
                values[old] = Some(body.values.push(Value { definition, ..self.body.values[old].clone() }));
            }
        }
        for instruction in body.blocks.values_mut().flat_map(|block| &mut block.instructions) {
            instruction.renumber(|old| values[old], |old| blocks[old].expect("a successor is reached"));
        }
        self.header.ty.params = self.header.params.iter().map(|parameter| parameter.ty.clone()).collect();
        Function { body: Some(body), ..self.header }
    }
}

//! Executes a function's blocks, and gives terminators their meaning.

use std::rc::Rc;
use std::time::Instant;

use cranelift_entity::SecondaryMap;
use refines_ir::{BlockId, Body, Constant, Function, Instruction, Op, ValueId};
use refines_term::{Bits, Term};

use super::flow::{Flow, Item};
use super::{Edge, State};
use crate::approximation::Approximation;
use crate::config::Side;
use crate::encoder::Encoder;
use crate::encoding::{Error, Result, Step};
use crate::memory::ObjectId;
use crate::value::{Lane, Value};

/// The most terms that one encoding may make.
const MAX_TERMS: usize = 6_000_000;

/// The most instructions that one side may execute.
const MAX_STEPS: usize = 2_000_000;

/// One execution of a function.
pub(crate) struct Frame<'m> {
    pub function: &'m Function,
    pub body: &'m Body,
    pub flow: Rc<Flow>,
    pub values: SecondaryMap<ValueId, Value>,
    pub allocas: Vec<ObjectId>,
    /// The functions that are being executed around this one.
    pub callers: Vec<&'m Function>,
    pub returns: Vec<Edge>,
    /// The edges on which an exception leaves the function.
    pub unwinds: Vec<Edge>,
    /// The edges that have reached each block since it was last executed.
    pub(super) pending: SecondaryMap<BlockId, Vec<Edge>>,
    pub block: BlockId,
    pub(super) iteration: u32,
}

impl<'m> Frame<'m> {
    /// `head_of` may name, for a loop's header, another block at which its passes start.
    pub fn new(
        t: &refines_term::Terms,
        module: &refines_ir::Module,
        function: &'m Function,
        head_of: impl Fn(BlockId) -> Option<BlockId>,
    ) -> Self {
        let body = function.body.as_ref().expect("the function has a body");
        Self {
            function,
            body,
            flow: Rc::new(Flow::new(t, module, function, head_of)),
            values: SecondaryMap::new(),
            allocas: Vec::new(),
            callers: Vec::new(),
            returns: Vec::new(),
            unwinds: Vec::new(),
            pending: SecondaryMap::new(),
            block: body.entry(),
            iteration: 0,
        }
    }
}

impl<'m> Encoder<'_, 'm> {
    /// Executes the frame's function from the current state, filling in its returns and unwinds.
    pub(crate) fn execute(&mut self, arguments: Vec<Value>) -> Result<()> {
        for (position, argument) in arguments.into_iter().enumerate() {
            self.frame.values[self.frame.body.argument(position)] = argument;
        }
        self.frame.pending[self.frame.body.entry()]
            .push(Edge { state: self.state.clone(), values: Vec::new() });
        let flow = self.frame.flow.clone();
        self.execute_items(&flow.items)
    }

    pub(super) fn execute_items(&mut self, items: &[Item]) -> Result<()> {
        for &item in items {
            match item {
                Item::Block(block) => {
                    if let Some(edge) = self.arrivals(block) {
                        self.execute_block(block, edge)?;
                    }
                }
                Item::Loop(index) => self.execute_loop(index)?,
            }
        }
        Ok(())
    }

    /// Takes the edges that have reached a block, as one.
    pub(super) fn arrivals(&mut self, block: BlockId) -> Option<Edge> {
        let edges = std::mem::take(&mut self.frame.pending[block]);
        self.join(edges)
    }

    pub(super) fn execute_block(&mut self, block: BlockId, edge: Edge) -> Result<()> {
        (self.state, self.frame.block) = (edge.state, block);
        for (&id, value) in self.frame.flow.carried[block].iter().zip(edge.values) {
            self.frame.values[id] = value;
        }
        self.sweep_state(block);
        for instruction in &self.frame.body.blocks[block].instructions {
            if self.active() == Term::FALSE {
                break;
            }
            self.check_budget()?;
            self.execute_instruction(instruction)?;
        }
        Ok(())
    }

    fn check_budget(&self) -> Result<()> {
        if self.t.len() > MAX_TERMS || self.run.steps.len() > MAX_STEPS {
            return Err(Error::TooLarge);
        }
        if Instant::now() > self.config.deadline { Err(Error::Timeout) } else { Ok(()) }
    }

    fn execute_instruction(&mut self, instruction: &'m Instruction) -> Result<()> {
        let index = self.run.steps.len();
        (self.span, self.step) = (instruction.span, Some(index));
        let Frame { function, block, iteration, .. } = self.frame;
        let active = self.active();
        self.run.steps.push(Step {
            function,
            block,
            instruction,
            active,
            iteration,
            operands: Vec::new(),
            result: Value::new(),
        });
        let mut operands = Vec::new();
        let mut result = match (&instruction.op, instruction.result) {
            (Op::Phi { .. }, Some(id)) => {
                self.apply_fast_math(instruction.flags, &instruction.ty, self.frame.values[id].clone())?
            }
            (op, _) => {
                operands = self.operands_of(op)?;
                self.note_pointer_uses(instruction, &operands);
                if op.is_terminator() {
                    self.terminator(instruction, &operands)?
                } else {
                    self.instruction(instruction, &operands)?
                }
            }
        };
        self.sweep_value(instruction, &operands, &mut result);
        if let Some(id) = instruction.result {
            self.frame.values[id] = result.clone();
        }
        (self.run.steps[index].operands, self.run.steps[index].result) = (operands, result);
        Ok(())
    }

    fn terminator(&mut self, instruction: &'m Instruction, operands: &[Value]) -> Result<Value> {
        let t = self.t;
        match &instruction.op {
            Op::Ret { .. } => self.frame.returns.push(Edge {
                state: self.state.clone(),
                values: vec![operands.first().cloned().unwrap_or_default()],
            }),
            Op::Br { target } => self.jump(*target, self.state.clone())?,
            Op::CondBr { if_true, if_false, .. } => {
                let condition = self
                    .require_defined(operands[0][0], "it branches on poison", "it branches on undef")
                    .bits;
                self.jump_to_one(vec![(condition, *if_true), (t.not(condition), *if_false)])?;
            }
            Op::Switch { default, cases, .. } => self.switch(operands[0][0], cases, *default)?,
            Op::IndirectBr { targets, .. } => self.indirect_branch(operands[0][0], targets)?,
            Op::Invoke { call, normal, unwind } => {
                let mut result = self.call(instruction, call, operands, Some(*unwind))?;
                self.apply_metadata(instruction, &mut result)?;
                if let Some(id) = instruction.result {
                    self.frame.values[id] = result.clone();
                }
                self.jump(*normal, self.state.clone())?;
                return Ok(result);
            }
            Op::Resume { .. } => self.unwind_when(Term::TRUE, operands[0].clone(), None)?,
            Op::Unreachable => self.undefined_when(Term::TRUE, "it reaches unreachable"),
            op => return self.unsupported(format!("the instruction {}", op.name())),
        }
        Ok(Value::new())
    }

    fn switch(&mut self, value: Lane, cases: &[(Constant, BlockId)], default: BlockId) -> Result<()> {
        let t = self.t;
        let arms_for = |bits: Term| {
            let is = |case: &Constant| {
                let case = Bits::from_biguint(t.width(bits), case.as_int().expect("a case is an integer"));
                t.eq(bits, t.constant(case))
            };
            let mut arms: Vec<(Term, BlockId)> =
                cases.iter().map(|(case, block)| (is(case), *block)).collect();
            arms.push((t.not(t.any(arms.iter().map(|&(condition, _)| condition))), default));
            arms
        };
        let plain = self.require_defined(value, "it switches on poison", "it switches on undef").bits;
        let arms = arms_for(plain);
        if self.side == Side::Target
            && plain != value.bits
            && cases.iter().any(|&(_, block)| block != default)
        {
            // SimplifyCFG makes a switch of comparisons, which a few undef bytes need not leave open.
            let same_case = arms.iter().zip(arms_for(value.bits)).map(|(&(a, _), (b, _))| t.eq(a, b));
            let excuse =
                t.and(t.all(same_case), t.not(self.world.undefs.varies_outside_memory(t, value.bits)));
            self.world.same_cases.insert(t.and(self.active(), t.ne(value.bits, plain)), excuse);
        }
        self.jump_to_one(arms)
    }

    fn indirect_branch(&mut self, address: Lane, targets: &[BlockId]) -> Result<()> {
        let (t, body) = (self.t, self.frame.body);
        let address = self.require_defined(address, "it branches to poison", "it branches to undef");
        let mut arms = Vec::new();
        for &target in targets {
            let (function, name) = (self.frame.function.id, &body.blocks[target].name);
            let is_there = t.not(self.block_address(function, name).differs(t, address));
            // No run can jump there, unless the address is taken in a part of the module that was cut away.
            if !self.module.has_block_address(function, name) {
                self.approximate_when(is_there, Approximation::UntakenBlockAddress);
            }
            arms.push((is_there, target));
        }
        self.undefined_when(
            t.not(t.any(arms.iter().map(|&(is, _)| is))),
            "the address is not among the destinations",
        );
        self.jump_to_one(arms)
    }

    /// Goes to the block whose condition holds. Unless execution has UB, exactly one does.
    fn jump_to_one(&mut self, arms: Vec<(Term, BlockId)>) -> Result<()> {
        let t = self.t;
        let mut by_block: Vec<(Term, BlockId)> = Vec::new();
        let mut positions = rustc_hash::FxHashMap::default();
        for (condition, block) in arms {
            let position = *positions.entry(block).or_insert(by_block.len());
            match by_block.get_mut(position) {
                Some((earlier, _)) => *earlier = t.or(*earlier, condition),
                None => by_block.push((condition, block)),
            }
        }
        // An arm that is UB at once need not narrow the path of the others, as an assume would not.
        let is_doomed =
            |block: BlockId| matches!(self.frame.body.blocks[block].instructions[0].op, Op::Unreachable);
        let (doomed, live): (Vec<_>, Vec<_>) = by_block.into_iter().partition(|&(_, block)| is_doomed(block));
        for (condition, block) in doomed {
            self.jump(block, self.state.and(t, condition))?;
        }
        let conditions: Vec<Term> = live.iter().map(|&(condition, _)| condition).collect();
        for (path, (_, block)) in self.state.path.fork(t, &conditions).into_iter().zip(live) {
            self.jump(block, State { path, ..self.state.clone() })?;
        }
        Ok(())
    }

    /// Sends a state from the current block to another.
    fn jump(&mut self, to: BlockId, state: State) -> Result<()> {
        if state.active(self.t) == Term::FALSE {
            return Ok(());
        }
        let (body, flow, from) = (self.frame.body, self.frame.flow.clone(), self.frame.block);
        let mut values = Vec::new();
        for (index, &id) in flow.carried[to].iter().enumerate() {
            values.push(match body.blocks[to].instructions.get(index).map(|instruction| &instruction.op) {
                Some(Op::Phi { incoming }) => self.operand(
                    &incoming
                        .iter()
                        .find(|&&(_, block)| block == from)
                        .expect("a phi lists each predecessor")
                        .0,
                )?,
                _ => self.frame.values[id].clone(),
            });
        }
        // Passes add and remove such blocks freely, and where edges are joined decides the terms. A
        // counterexample needs their steps, but induction gives none.
        let Some(&next) = flow.relays.get(&to).filter(|_| self.config.loops.cuts_any()) else {
            self.frame.pending[to].push(Edge { state, values });
            return Ok(());
        };
        flow.carried[to].iter().zip(values).for_each(|(&id, value)| self.frame.values[id] = value);
        self.frame.block = to;
        let jumped = self.jump(next, state);
        self.frame.block = from;
        jumped
    }

    /// Throws `exception` when `condition` holds: to the landing pad, or else out of the function.
    pub(crate) fn unwind_when(
        &mut self,
        condition: Term,
        exception: Value,
        handler: Option<BlockId>,
    ) -> Result<()> {
        let t = self.t;
        let [thrown, returned] = &self.state.path.fork(t, &[condition, t.not(condition)])[..] else {
            unreachable!("two arms")
        };
        let state = State { path: thrown.clone(), exception, ..self.state.clone() };
        match handler {
            Some(handler) => self.jump(handler, state)?,
            None => self.frame.unwinds.push(Edge { state, values: Vec::new() }),
        }
        if handler.is_none() && self.frame.callers.is_empty() {
            self.stop_when(condition);
        } else {
            self.state.path = returned.clone();
        }
        Ok(())
    }

    /// Ends the run when `condition` holds.
    pub(crate) fn stop_when(&mut self, condition: Term) {
        self.state.running = self.t.and(self.state.running, self.t.not(condition));
    }

    /// `landingpad`.
    pub(crate) fn landing_pad(&mut self, instruction: &Instruction) -> Result<Value> {
        if self.world.events.exception_type.as_ref() != Some(&instruction.ty) {
            return self.unsupported("landing pads of several types");
        }
        Ok(std::mem::take(&mut self.state.exception))
    }
}

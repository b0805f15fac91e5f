//! Executes a function's blocks, each after those that lead to it.

use refines_ir::{BlockId, Instruction, Op};
use refines_term::Term;

use super::funclet::check_place;
use super::instruction::{operands_of, result_of};
use super::terminator::terminator;
use crate::float;
use crate::machine::{Machine, Observation};
use crate::model::{Edge, Execution, Frame, Item, LoopOutline, Result, Step};
use crate::value::Value;

/// Executes the loop with that index, for the edges that have reached it.
fn execute_loop<'m>(m: &mut impl Machine<'m>, index: usize) -> Result<()> {
    let flow = m.frame().flow.clone();
    let outline = &flow.loops[index];
    let outer_iteration = std::mem::replace(&mut m.frame_mut().iteration, 1);
    // Edges into the middle of the loop first find their way to its head.
    execute_items(m, &outline.items)?;
    m.run_loop(outline)?;
    m.frame_mut().iteration = outer_iteration;
    Ok(())
}

/// Executes so many passes.
pub fn passes<'m>(m: &mut impl Machine<'m>, outline: &LoopOutline, count: u32) -> Result<()> {
    for _ in 0..count {
        let Some(edge) = take_arrivals(m, outline.head) else { break };
        pass(m, outline, edge)?;
    }
    Ok(())
}

/// Executes the loop once, from its head.
pub fn pass<'m>(m: &mut impl Machine<'m>, outline: &LoopOutline, edge: Edge) -> Result<()> {
    execute_block(m, outline.head, edge)?;
    execute_items(m, &outline.items)?;
    m.frame_mut().iteration += 1;
    Ok(())
}

/// The current state stays in the loop for ever.
pub fn spin<'m>(m: &mut impl Machine<'m>, outline: &LoopOutline) {
    let execution = m.execution_mut();
    (execution.span, execution.step) = (execution.frame.body.blocks[outline.header].span, None);
    if outline.must_progress {
        m.undefined_when(Term::TRUE, "the loop must make progress, and never ends");
    } else if m.active() != Term::FALSE {
        let state = m.state().clone();
        m.execution_mut().spinning.push(state);
    }
}

/// Executes the frame's function from the current state, filling in its returns and unwinds.
pub fn execute_body<'m>(m: &mut impl Machine<'m>, arguments: Vec<Value>) -> Result<()> {
    let Execution { frame, state, .. } = m.execution_mut();
    for (position, argument) in arguments.into_iter().enumerate() {
        frame.values[frame.body.argument(position)] = argument;
    }
    frame.pending[frame.body.entry()].push(Edge { state: state.clone(), values: Vec::new() });
    let flow = m.frame().flow.clone();
    execute_items(m, &flow.items)
}

pub fn execute_items<'m>(m: &mut impl Machine<'m>, items: &[Item]) -> Result<()> {
    for &item in items {
        match item {
            Item::Block(block) => {
                if let Some(edge) = take_arrivals(m, block) {
                    execute_block(m, block, edge)?;
                }
            }
            Item::Loop(index) => execute_loop(m, index)?,
        }
    }
    Ok(())
}

/// Takes the edges that have reached a block, as one.
pub fn take_arrivals<'m>(m: &mut impl Machine<'m>, block: BlockId) -> Option<Edge> {
    let edges = std::mem::take(&mut m.frame_mut().pending[block]);
    m.join(edges)
}

pub fn execute_block<'m>(m: &mut impl Machine<'m>, block: BlockId, edge: Edge) -> Result<()> {
    let Execution { state, frame, .. } = m.execution_mut();
    (*state, frame.block) = (edge.state, block);
    for (&id, value) in frame.flow.carried[block].iter().zip(edge.values) {
        frame.values[id] = value;
    }
    m.notice(Observation::Block(block));
    for instruction in &m.frame().body.blocks[block].instructions {
        if m.active() == Term::FALSE {
            break;
        }

        execute_instruction(m, instruction)?;
    }
    Ok(())
}

fn execute_instruction<'m>(m: &mut impl Machine<'m>, instruction: &'m Instruction) -> Result<()> {
    let index = m.execution().run.steps.len();
    (m.execution_mut().span, m.execution_mut().step) = (instruction.span, Some(index));
    let &Frame { function, block, iteration, .. } = m.frame();
    let active = m.active();
    m.execution_mut().run.steps.push(Step {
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
            float::apply_fast_math(m, instruction.flags, &instruction.ty, m.frame().values[id].clone())?
        }
        (op, _) => {
            check_place(m, instruction)?;
            operands = operands_of(m, op)?;
            m.notice(Observation::Operands(instruction, &operands));
            if op.is_terminator() {
                terminator(m, instruction, &operands)?
            } else {
                result_of(m, instruction, &operands)?
            }
        }
    };
    m.simplify(instruction, &operands, &mut result)?;
    if let Some(id) = instruction.result {
        m.frame_mut().values[id] = result.clone();
    }
    let step = &mut m.execution_mut().run.steps[index];
    (step.operands, step.result) = (operands, result);
    Ok(())
}

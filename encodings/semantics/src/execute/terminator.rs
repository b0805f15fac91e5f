//! The instructions that end a block, and `landingpad`.

use refines_ir::{BlockId, Call, Constant, Instruction, Op, Operand};
use refines_term::{Bits, Term, Terms};

use super::call::call_instruction;
use super::funclet::{catch_return, catch_switch, cleanup_return};
use crate::machine::{Machine, Observation};
use crate::model::{Approximation, Edge, Result};
use crate::value::{Lane, Value};
use crate::{attributes, control, memory};

pub fn terminator<'m>(
    m: &mut impl Machine<'m>,
    instruction: &'m Instruction,
    operands: &[Value],
) -> Result<Value> {
    let t = m.terms();
    match &instruction.op {
        Op::Ret { .. } => {
            let edge = Edge {
                state: m.state().clone(),
                values: vec![operands.first().cloned().unwrap_or_default()],
            };
            m.frame_mut().returns.push(edge);
        }
        Op::Br { target } => control::jump(m, *target, m.state().clone())?,
        Op::CondBr { if_true, if_false, .. } => {
            let condition =
                m.require_defined(operands[0][0], "it branches on poison", "it branches on undef").bits;
            control::jump_to_one(m, vec![(condition, *if_true), (t.not(condition), *if_false)])?;
        }
        Op::Switch { default, cases, .. } => switch_instruction(m, operands[0][0], cases, *default)?,
        Op::IndirectBr { targets, .. } => indirect_branch(m, operands[0][0], targets)?,
        Op::Invoke { call, normal, unwind } => {
            let mut result = call_instruction(m, instruction, call, operands, Some(*unwind))?;
            attributes::apply_metadata(m, instruction, &mut result)?;
            if let Some(id) = instruction.result {
                m.frame_mut().values[id] = result.clone();
            }
            control::jump(m, *normal, m.state().clone())?;
            return Ok(result);
        }
        Op::CallBr { call, fallthrough, indirect } => {
            return branching_call(
                m,
                instruction,
                call,
                operands,
                &[&indirect[..], &[*fallthrough]].concat(),
            );
        }
        Op::CatchSwitch { handlers, unwind, .. } => catch_switch(m, handlers, *unwind)?,
        Op::CatchRet { target, .. } => catch_return(m, *target)?,
        Op::CleanupRet { unwind, .. } => cleanup_return(m, *unwind)?,
        Op::Resume { .. } => control::unwind_when(m, Term::TRUE, operands[0].clone(), None)?,
        Op::Unreachable => m.undefined_when(Term::TRUE, "it reaches unreachable"),
        op => return m.unsupported(format!("the instruction {}", op.name())),
    }
    Ok(Value::new())
}

/// `callbr`. The assembly chooses one of the labels, and its outputs are there on every edge.
fn branching_call<'m>(
    m: &mut impl Machine<'m>,
    instruction: &'m Instruction,
    call: &'m Call,
    operands: &[Value],
    labels: &[BlockId],
) -> Result<Value> {
    if !matches!(call.callee, Operand::InlineAsm(_)) {
        return m.unsupported("a callbr of something other than inline assembly");
    }
    let mut result = call_instruction(m, instruction, call, operands, None)?;
    if m.active() == Term::FALSE {
        return Ok(result);
    }
    let label = result.pop().expect("the answer to a callbr ends in its label");
    attributes::apply_metadata(m, instruction, &mut result)?;
    if let Some(id) = instruction.result {
        m.frame_mut().values[id] = result.clone();
    }
    let label = m.plain(label.bits);
    control::jump_to_numbered(m, label, labels)?;
    Ok(result)
}

/// `switch`.
fn switch_instruction<'m>(
    m: &mut impl Machine<'m>,
    value: Lane,
    cases: &'m [(Constant, BlockId)],
    default: BlockId,
) -> Result<()> {
    let plain = m.require_defined(value, "it switches on poison", "it switches on undef").bits;
    let arms = switch_arms(m.terms(), plain, cases, default);
    m.notice(Observation::Switch { value, plain, cases, default });
    control::jump_to_one(m, arms)
}

/// When a `switch` on `bits` goes to each of its blocks.
pub fn switch_arms(
    t: &Terms,
    bits: Term,
    cases: &[(Constant, BlockId)],
    default: BlockId,
) -> Vec<(Term, BlockId)> {
    let is = |case: &Constant| {
        let case = Bits::from_biguint(t.width(bits), case.as_int().expect("a case is an integer"));
        t.eq(bits, t.constant(case))
    };
    let mut arms: Vec<(Term, BlockId)> = cases.iter().map(|(case, block)| (is(case), *block)).collect();
    arms.push((t.not(t.any(arms.iter().map(|&(condition, _)| condition))), default));
    arms
}

fn indirect_branch<'m>(m: &mut impl Machine<'m>, address: Lane, targets: &[BlockId]) -> Result<()> {
    let (t, body) = (m.terms(), m.frame().body);
    let address = m.require_defined(address, "it branches to poison", "it branches to undef");
    let mut arms = Vec::new();
    for &target in targets {
        let (function, name) = (m.frame().function.id, &body.blocks[target].name);
        let is_there = t.not(memory::block_address(m, function, name).differs(t, address));
        // No run can jump there, unless the address is taken in a part of the module that was cut away.
        if !m.module().has_block_address(function, name) {
            m.approximate_when(is_there, Approximation::UntakenBlockAddress);
        }
        arms.push((is_there, target));
    }
    m.undefined_when(
        t.not(t.any(arms.iter().map(|&(is, _)| is))),
        "the address is not among the destinations",
    );
    control::jump_to_one(m, arms)
}

/// `landingpad`.
pub fn landing_pad<'m>(m: &mut impl Machine<'m>, instruction: &Instruction) -> Result<Value> {
    if m.world().exception_type.as_ref() != Some(&instruction.ty) {
        return m.unsupported("landing pads of several types");
    }
    Ok(std::mem::take(&mut m.state_mut().exception))
}

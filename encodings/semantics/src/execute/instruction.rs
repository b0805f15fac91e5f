//! Sends each instruction, other than a phi or a terminator, to the rule that gives its meaning.

use refines_ir::{Instruction, Op};

use super::call::{call_instruction, computes_from_arguments};
use super::funclet::{catch_pad, cleanup_pad};
use super::terminator::landing_pad;
use crate::machine::Machine;
use crate::model::Result;
use crate::value::{Value, scalar};
use crate::{attributes, call, invariant_group, memory, operation, shape};

/// The result of an instruction whose operands have those values.
pub fn result_of<'m>(
    m: &mut impl Machine<'m>,
    instruction: &'m Instruction,
    operands: &[Value],
) -> Result<Value> {
    let mut result = match &instruction.op {
        Op::Alloca { .. } => scalar(memory::alloca(m, instruction, operands[0][0])?),
        Op::Load { access, .. } | Op::Store { access, .. } if memory::is_ordered(access) => {
            call::ordered_access(m, instruction, operands)?
        }
        Op::Load { access, .. } => memory::load_instruction(m, instruction, access, operands[0][0])?,
        Op::Store { value, access, .. } => {
            memory::store_instruction(
                m,
                instruction,
                access,
                &m.type_of(value),
                &operands[0],
                operands[1][0],
            )?;
            Value::new()
        }
        Op::Fence { .. } | Op::CmpXchg { .. } | Op::AtomicRmw { .. } | Op::VaArg { .. } => {
            call::ordered_access(m, instruction, operands)?
        }
        Op::Call(call) => call_instruction(m, instruction, call, operands, None)?,
        Op::LandingPad { .. } => landing_pad(m, instruction)?,
        Op::CatchPad { args, .. } => catch_pad(m, args, operands)?,
        Op::CleanupPad { args, .. } => cleanup_pad(m, args)?,
        op => operation::compute_operation(m, op, instruction.flags, &instruction.ty, operands)?,
    };
    invariant_group::join(m, instruction, operands, &mut result);
    attributes::apply_metadata(m, instruction, &mut result)?;
    memory::check_space_promises(m, instruction, operands, &result)?;

    Ok(result)
}

/// The values of an operation's operands. Each use of undef is a choice of its own.
pub fn operands_of<'m>(m: &mut impl Machine<'m>, op: &Op) -> Result<Vec<Value>> {
    let mut values =
        op.operands().into_iter().map(|operand| shape::value_of(m, operand)).collect::<Result<Vec<_>>>()?;
    match op {
        // Only one arm is used, so the two may share their picks.
        Op::Select { .. } if values[0].len() == 1 => {
            let lanes = values[1].len();
            let mut parts = [values[0].clone(), values[1].iter().chain(&values[2]).copied().collect()];
            m.separate(&mut parts);
            let [condition, arms] = parts;
            values = vec![condition, arms[..lanes].into(), arms[lanes..].into()];
        }
        // These look at each operand by itself.
        Op::Store { .. } | Op::Invoke { .. } | Op::CallBr { .. } => {}
        Op::Call(call) if !computes_from_arguments(m, call) => {}
        _ => m.separate(&mut values),
    }
    Ok(values)
}

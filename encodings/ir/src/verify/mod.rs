//! Checks the rules that the grammar does not: types, dominance, and where things may be put.

mod attribute;
mod call;
mod flow;
mod global;
mod intrinsic;
mod metadata;
mod operation;

pub(crate) use operation::{check_flags, check_operation};

use crate::{Body, Constant, Error, Function, GlobalId, Instruction, Module, Op, Span};

/// The outcome of a check whose caller knows the place.
type Check = Result<(), String>;

/// Fails with the formatted message unless the condition holds.
macro_rules! require {
    ($span:expr => $condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err($crate::Error::new($span, format!($($message)*)));
        }
    };
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(format!($($message)*));
        }
    };
}
use require;

/// Verifies `module`. A faulty body is dropped and its error returned; any other fault is fatal.
pub(crate) fn module(module: &mut Module, global_uses: &[(Constant, Span)]) -> Result<Vec<Error>, Error> {
    let mut faults: Vec<(GlobalId, Error)> = Vec::new();
    for error in global::check_uses(module, global_uses) {
        faults.push((body_holding(module, error.span()).ok_or_else(|| error.clone())?, error));
    }
    global::check_aliases(module)?;
    let mut metadata = metadata::Checker::new(module);
    for (id, global) in module.globals() {
        global::check(module, global)?;
        if let Some(function) = global.as_function()
            && let Some(body) = &function.body
        {
            faults.extend(check_body(module, &mut metadata, function, body).err().map(|error| (id, error)));
        }
    }
    let mut errors = Vec::new();
    for (id, error) in faults {
        if let Some(function) = module.globals[id].as_function_mut()
            && function.body.take().is_some()
        {
            function.is_broken = true;
            errors.push(error.in_function(&function.name));
        }
    }
    Ok(errors)
}

/// The function whose body holds `span`.
fn body_holding(module: &Module, span: Span) -> Option<GlobalId> {
    let globals = module.globals.values().as_slice();
    let written = &globals[..globals.partition_point(|global| !module.is_undeclared(global))];
    let before = written.partition_point(|global| global.span.start <= span.start);
    let function = written[..before].last()?.as_function()?;
    (function.header_span.end <= span.start && span.end <= function.span.end).then_some(function.id)
}

fn check_body(
    module: &Module,
    metadata: &mut metadata::Checker<'_>,
    function: &Function,
    body: &Body,
) -> Result<(), Error> {
    for instruction in body.instructions() {
        check_instruction(module, function, body, instruction)?;
        metadata.check(body, instruction)?;
    }
    flow::check(module, body)
}

fn check_instruction(
    module: &Module,
    function: &Function,
    body: &Body,
    instruction: &Instruction,
) -> Result<(), Error> {
    let Instruction { op, ty, span, .. } = instruction;
    check_flags(op, ty, instruction.flags)
        .map_err(|(flag, message)| Error::new(module.flag_span(instruction, flag), message))?;
    check_operation(module.layout(), body, op, ty).map_err(|message| Error::new(*span, message))?;
    if let Op::Ret { value } = op {
        let (returned, result) = (value.as_ref().map(|value| body.type_of(value)), &function.ty.result);
        let agrees = returned.as_ref().map_or(result.is_void(), |returned| returned == result);
        require!(*span => agrees, "this returns `{}` from a function whose result is `{result}`", returned.unwrap_or_else(crate::Type::void));
    }
    if flow::is_pad(op) || matches!(op, Op::Resume { .. }) {
        require!(*span => function.personality.is_some(), "`{}` needs a function with a `personality`", op.name());
    }
    op.as_call().map_or(Ok(()), |call| call::check(module, body, call, *span))
}

//! How a run ends: it returns, unwinds, or goes on for ever.

use refines_ir::{AttributeKind, Keyword, Parameter, TypeAttribute};
use refines_term::Term;

use crate::attributes::Lasting;
use crate::machine::Machine;
use crate::model::{Edge, Execution, ObjectKind, Result};
use crate::value::{Lane, Value};
use crate::{attributes, memory};

/// Takes the edges on which the function, once it has been executed, ends in each way.
pub fn take_exits<'m>(m: &mut impl Machine<'m>) -> [(Ending, Vec<Edge>); 3] {
    let Execution { frame, spinning, .. } = m.execution_mut();
    [
        (Ending::Return, std::mem::take(&mut frame.returns)),
        (Ending::Unwind, std::mem::take(&mut frame.unwinds)),
        (Ending::Never, spinning.drain(..).map(|state| Edge { state, values: Vec::new() }).collect()),
    ]
}

/// Ends the run on an edge, with the UB of doing so. Gives what is returned or thrown.
pub fn leave<'m>(m: &mut impl Machine<'m>, ending: Ending, edge: Edge) -> Result<Value> {
    let (t, function) = (m.terms(), m.frame().function);
    let mut value = edge.values.into_iter().next().unwrap_or_else(|| edge.state.exception.clone());
    let execution = m.execution_mut();
    (execution.state, execution.span, execution.step) = (edge.state, function.header_span, None);
    let (barred_by, why) = match ending {
        Ending::Return => (Keyword::NoReturn, "the function is noreturn, and returns"),
        Ending::Unwind => (Keyword::NoUnwind, "the function is nounwind, and unwinds"),
        Ending::Never => (Keyword::WillReturn, "the function is willreturn, and never ends"),
    };
    if let Some(span) = function.attributes.span_of(barred_by) {
        m.at(span, |m| m.undefined_when(Term::TRUE, why));
    }
    if ending == Ending::Never {
        return Ok(Value::new());
    }
    memory::record_exit(m);
    // The caller can read what was stored through a `noalias` argument.
    let exclusive = m.state().locals.keys().filter(|&&id| m.objects().get(id).kind == ObjectKind::Exclusive);
    for container in exclusive.map(|&id| m.objects().provenance(t, id)).collect::<Vec<_>>() {
        memory::escape_contents(m, container);
    }
    if ending == Ending::Return {
        let (attributes, ty) = ([&function.return_attributes], &function.ty.result);
        attributes::apply_attributes(m, attributes, ty, &mut value, Lasting::Elsewhere)?;
        m.execution_mut().run.returns = Some((m.active(), value.clone()));
    }
    for (position, parameter) in function.params.iter().enumerate() {
        if let Some(bytes) = dead_bytes_of(parameter, ending) {
            forget_dead_bytes(m, position, parameter, bytes);
        }
    }
    Ok(value)
}

/// Whether `dead_on_return` or `dead_on_unwind` says that no caller reads an argument's bytes, and how many if
/// not all.
pub fn dead_bytes_of(parameter: &Parameter, ending: Ending) -> Option<Option<u64>> {
    parameter.attributes.kinds().find_map(|kind| match kind {
        AttributeKind::DeadOnReturn(bytes) => Some(*bytes),
        AttributeKind::Keyword(Keyword::DeadOnUnwind) if ending == Ending::Unwind => Some(None),
        _ => None,
    })
}

/// Makes poison of those bytes.
pub fn forget_dead_bytes<'m>(
    m: &mut impl Machine<'m>,
    position: usize,
    parameter: &Parameter,
    bytes: Option<u64>,
) {
    let (t, space) = (m.terms(), parameter.ty.address_space().unwrap_or(0));
    let pointer = m.plain_lane(m.frame().values[m.frame().body.argument(position)][0]);
    let place = memory::locate(m, space, pointer);
    let (base, size) = memory::bounds_of(m, space, place.provenance);
    let of_type = parameter.attributes.typed(TypeAttribute::StructRet).map(|ty| m.layout().alloc_size(ty));
    let len =
        bytes.or(of_type).map_or_else(|| t.sub(t.add(base, size), place.address), |bytes| m.amount(bytes));
    memory::fill(m, place, len, Lane::new(t.zero(8), Term::TRUE));
}

/// How a run ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Return,
    Unwind,
    /// It goes on for ever without another event.
    Never,
}

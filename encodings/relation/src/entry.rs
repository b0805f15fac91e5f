//! The arguments that both sides share, and what the target's parameters add to the source's.

use refines_ir::{Function, Keyword};
use refines_semantics::execute;
use refines_semantics::execute::Inputs;
use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, Result};
use refines_semantics::value::{Lane, Origin, Value};
use refines_term::Term;

use crate::machine::PairMachine;
use crate::promises;
use crate::state::reached_functions;

/// Chooses the arguments. To be called on the target, before it is entered.
pub fn shared_inputs<'m>(m: &mut PairMachine<'_, 'm>) -> Result<Inputs<'m>> {
    if m.config.use_bodies {
        let mut functions = [m.pair.source, m.pair.target].into_iter().flat_map(reached_functions);
        m.world_mut().objects.null_is_valid =
            functions.any(|it| it.attributes.has(Keyword::NullPointerIsValid));
    }
    execute::choose_inputs(m, |m, position, value| {
        let [before, after] =
            [m.pair.source, m.pair.target].map(|side| &side.function.params[position].attributes);
        if after.has(Keyword::NoUndef) && !execute::is_surely_defined(before) {
            allow_partly_undef(m, position, value);
        }
        if let Some(Some(bits)) = m.config.fixed_arguments.get(position) {
            value[0] = Lane::defined(m.terms().constant(bits.clone()));
        }
    })
}

/// Enters the function, and executes its body.
pub fn run_function<'m>(m: &mut PairMachine<'_, 'm>, inputs: &Inputs<'m>) -> Result<()> {
    let (before, after) = (m.pair.source.function, m.pair.target.function);
    let is_described = |function: &Function| {
        function.attributes.alloc_kind().is_some()
            || function.params.iter().any(|parameter| parameter.attributes.has(Keyword::NoUndef))
    };
    if refines_semantics::library::is_library_function(&before.name)
        && is_described(after)
        && !is_described(before)
    {
        m.approximate_when(Term::TRUE, Approximation::LibraryAttributes);
    }
    let arguments = execute::enter(m, inputs)?;
    m.pair.promised.arguments.clone_from(&arguments);
    promises::forget_early_bytes(m, &arguments);
    execute::execute_body(m, arguments)
}

/// An argument to which the target adds `noundef` may be undef in some of its bits only, as
/// `or undef, 2` is. Other sets of values are not modelled, so such a target is never proved.
fn allow_partly_undef(m: &mut PairMachine<'_, '_>, position: usize, value: &mut Value) {
    let t = m.terms();
    for lane in value.iter_mut().filter(|_| m.config.undef_inputs) {
        let (plain, mask) = (t.var(t.width(lane.bits)), t.var(t.width(lane.bits)));
        lane.bits = m.undefs().masked(t, Origin::Input, plain, mask);
    }
    let name = &m.execution.frame.body.values[m.execution.frame.body.argument(position)].name;
    let reason = Approximation::AddedNoUndef(name.to_string());
    if m.config.undef_inputs {
        m.execution.world.leave_unchecked(reason);
    }
}

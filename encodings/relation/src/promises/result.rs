//! What the target promises its callers of its result, and of the bytes that they need not read.

use refines_ir::Keyword;
use refines_semantics::execute::Ending;
use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, ObjectKind};
use refines_semantics::value::Lane;
use refines_semantics::{execute, memory};

use crate::machine::PairMachine;
use crate::side::Side;

/// What the target promises of its result, to its callers, must be what the source promises.
pub fn check_result_promises(m: &mut PairMachine<'_, '_>, result: &[Lane]) {
    let (t, function, source) = (m.terms(), m.execution.frame.function, m.pair.source.function);
    let returned = function.params.iter().position(|parameter| parameter.attributes.has(Keyword::Returned));
    if let Some(position) =
        returned.filter(|&at| m.side == Side::Target && !source.params[at].attributes.has(Keyword::Returned))
    {
        let argument = m.execution.frame.values[m.execution.frame.body.argument(position)].clone();
        let differs = t.any(
            argument
                .iter()
                .zip(result)
                .map(|(&a, &b)| t.and(t.not(b.poison), t.or(a.poison, a.differs(t, b)))),
        );
        m.undefined_when(differs, "the function does not return its returned argument");
    }
    let Some(of) = result.first().and_then(|lane| lane.provenance).filter(|_| m.side == Side::Target) else {
        return;
    };
    let added = |keyword| {
        function.return_attributes.span_of(keyword).filter(|_| !source.return_attributes.has(keyword))
    };
    let is_object = t.and(t.not(result[0].poison), t.is_nonzero(of.object));
    if let Some(span) = added(Keyword::NoFreeObj) {
        let is_kept =
            t.or(m.execution.promises.protects(t, of), m.objects().is_kind(t, of, |kind| !kind.is_local()));
        m.at(span, |m| m.undefined_when(t.and(is_object, t.not(is_kept)), "the caller may free the object"));
    }
    if function.return_attributes.dereferenceable() > source.return_attributes.dereferenceable() {
        let is_gone = m.objects().is_kind(t, of, |kind| kind == ObjectKind::Stack);
        m.undefined_when(is_gone, "the dereferenceable result is a local, which is dead");
    }
    if let Some(span) = added(Keyword::NoAlias) {
        let fresh = memory::local_candidates(m, of).into_iter().map(|(id, is)| {
            t.all([
                is,
                t.bool(m.objects().get(id).kind != ObjectKind::Exclusive),
                t.not(m.execution.state.locals[&id].escaped),
            ])
        });
        let is_shared = t.and(is_object, t.not(t.any(fresh)));
        m.at(span, |m| m.undefined_when(is_shared, "other pointers reach the noalias result"));
    }
}

/// Bytes that only the target calls dead become poison whether it has written them or not.
pub fn doubt_dead_bytes(m: &mut PairMachine<'_, '_>, ending: Ending) {
    for (before, after) in m.pair.source.function.params.iter().zip(&m.pair.target.function.params) {
        let [before, after] = [before, after].map(|parameter| execute::dead_bytes_of(parameter, ending));
        m.approximate_when(
            m.terms().bool(m.side == Side::Target && after.is_some() && after != before),
            Approximation::DeadBytes,
        );
    }
}

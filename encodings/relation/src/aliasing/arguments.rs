//! `noalias` that the target adds to a parameter.

use refines_ir::Keyword;
use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, MemoryAccess, Run, Undefined};

use super::{calls_function, conflict};
use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};
use crate::side::Side;

/// The conflicts that come of a `noalias` that only the target's argument has.
pub fn added_noalias(m: &mut PairMachine<'_, '_>, target: &Run<'_>) -> Vec<Undefined> {
    let (t, accesses) = (m.terms(), &target.accesses);
    let has = |side, position: usize| {
        m.pair.definition(side).function.params[position].attributes.has(Keyword::NoAlias)
    };
    let added: Vec<usize> = (0..m.execution.frame.function.params.len())
        .filter(|&at| has(Side::Target, at) && !has(Side::Source, at))
        .collect();
    if !added.is_empty() && target.steps.iter().any(|step| calls_function(m.pair.target.module, step)) {
        m.world_mut()
            .leave_unchecked(Approximation::UncheckedPromise("adds noalias to a function with calls"));
    }
    let mut undefined = Vec::new();
    for position in added {
        for access in accesses {
            let through = |record: &MemoryAccess| record.place.provenance.is_based_on(t, position);
            let others = accesses.iter().filter(|other| other.writes || access.writes);
            let directly = t.any(others.map(|other| t.and(t.not(through(other)), access.overlaps(t, other))));
            let by_call = t.and(access.active, m.pair.events.any_reaches_memory(t, access.writes));
            let when = t.and(through(access), t.or(directly, by_call));
            undefined.push(conflict(
                access,
                when,
                "another pointer reaches the memory of a noalias argument",
            ));
            if m.pair.cuts.any() {
                let doubt = Some(Approximation::AddedNoAliasWithLoops);
                let claim = Mismatch::Claim("adds noalias".to_owned());
                m.require(Obligation {
                    doubt,
                    ..Obligation::never(claim, t.and(access.active, through(access)))
                });
            }
        }
    }
    undefined
}

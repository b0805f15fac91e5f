//! Compares the reference counts of the two sides, once both have been executed.

use refines_semantics::machine::Context;
use refines_semantics::model::{Assumption, Error, Result, Run};
use refines_term::Term;

use super::balance::require_balance;
use super::family::{doubt_static_or_aliased, families_of};
use super::lifetime::require_lifetimes;
use super::tally::account_of;
use crate::machine::PairMachine;
use crate::side::Side;
use crate::state::Traces;

/// What a proof rests on if the two sides differ in when they hold an object.
const CONVENTIONS: [Assumption; 4] = [
    Assumption::ArcBalancedCallees,
    Assumption::ArcIndependentPointers,
    Assumption::ArcImpreciseLifetime,
    Assumption::ArcResultNotInPool,
];

/// Requires the target to count references as the source does. Both have been executed. An error comes
/// with the side that it is about.
pub fn compare_counts<'m>(
    m: &mut PairMachine<'_, 'm>,
    target: &mut Run<'m>,
) -> std::result::Result<(), (Side, Error)> {
    let Some(traces) = m.pair.arc.take().filter(Traces::has_counts) else { return Ok(()) };
    m.assume(Assumption::ArcDeallocation);
    if traces.are_alike() {
        return Ok(());
    }
    CONVENTIONS.into_iter().for_each(|convention| m.assume(convention));
    if traces.is_covered(m.terms()) != Term::TRUE {
        m.assume(Assumption::ArcNoExceptions);
    }
    let families = families_of(m, &traces)?;
    let in_source = |error| (Side::Source, error);
    let accounts = families
        .iter()
        .map(|family| account_of(m, &traces, |lane| family.has(lane)))
        .collect::<Result<Vec<_>>>()
        .map_err(in_source)?;
    let imbalances = require_balance(m, &traces, &accounts).map_err(in_source)?;
    m.pair.counted = require_lifetimes(m, &traces, &families, &accounts, target);
    let t = m.terms();
    for (object, imbalance) in m.pair.counted.iter_mut().zip(imbalances) {
        object.is_at_fault = t.or(object.is_at_fault, imbalance);
    }
    doubt_static_or_aliased(m, &families);
    Ok(())
}

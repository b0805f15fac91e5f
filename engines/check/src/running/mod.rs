//! Refutes a pair by running both functions on many inputs, and confirms a solver's counterexample the same way.
//!
//! The interpreter decides what counts as a difference. This module only chooses inputs, within a number of steps,
//! so that the same pair always gives the same result.

mod confirm;
mod constants;
mod plan;
mod search;
mod shrink;
mod vary;

use std::time::Duration;

use refines_interpret::{Difference, Draw, InputObject, Provenance, Run};
use refines_relation::Definition;

pub(crate) use confirm::contradicts;
use constants::Constants;
use search::Search;

/// How hard to look.
#[derive(Clone, Copy)]
pub(crate) struct Fuel {
    /// The steps for all runs of ordinary length together.
    pub steps: u64,
    /// The steps for one run of a function that has no short ones.
    pub long_run: u64,
    /// The steps for one run that counts up to a large constant that only one side has.
    pub count_run: u64,
}

/// Two runs on the same inputs, of which the target's does not refine the source's. Pairs have the source first.
pub struct Execution<'m> {
    pub sides: [Definition<'m>; 2],
    pub runs: [Run<'m>; 2],
    pub difference: Difference,
    /// The arguments, and the first of the other inputs.
    pub draws: Vec<Draw>,
    pub objects: Vec<InputObject>,
    /// The provenance, name and address of each global.
    pub globals: Vec<(Provenance, &'m str, u64)>,
    pub vscale: u32,
}

/// A counterexample, if one is found before the fuel or the time runs out. It is shrunk if it `is_wanted`.
pub(crate) fn refute<'m>(
    sides: [Definition<'m>; 2],
    vscale: u32,
    fuel: Fuel,
    time_left: &dyn Fn() -> Duration,
    is_wanted: bool,
) -> Option<Execution<'m>> {
    let constants = Constants::of(sides);
    let mut search = Search::new(sides, vscale, &constants, time_left);
    let found = search.find(fuel)?;
    let found = if is_wanted { shrink::shrink(&mut search, found) } else { found };
    search.execution(&found)
}

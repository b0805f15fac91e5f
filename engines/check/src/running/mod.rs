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
use refines_ir::{Instruction, Op};
use refines_relation::Definition;

use crate::settings::Settings;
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

/// What answers for a difference.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Function,
    /// The call is the first that an outside program makes, and all that it leads to counts.
    Module,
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
    let mut search = Search::new(sides, Scope::Function, vscale, &constants, time_left);
    let found = search.find(fuel)?;
    let found = if is_wanted { shrink::shrink(&mut search, found) } else { found };
    search.execution(&found)
}

/// As [`refute`], for the first call that an outside program makes of two modules. It also gives the names of the
/// functions that have run on either side.
pub(crate) fn refute_from_start<'m>(
    sides: [Definition<'m>; 2],
    fuel: Fuel,
    time_left: &dyn Fn() -> Duration,
    is_wanted: bool,
) -> Option<(Execution<'m>, Vec<&'m str>)> {
    let constants = Constants::of(sides);
    let vscale = sides[0].function.attributes.vscale_range().map_or(1, |(least, _)| least.max(1));
    let mut search = Search::new(sides, Scope::Module, vscale, &constants, time_left);
    let found = search.find(fuel)?;
    let found = if is_wanted { shrink::shrink(&mut search, found) } else { found };
    // The programs are new, so that they remember no other trial.
    let mut last = Search::new(sides, Scope::Module, vscale, &constants, &|| Duration::MAX);
    let execution = last.execution(&found)?;
    let ran =
        last.programs.iter().flat_map(|it| it.module.functions().filter(|function| it.has_run(function)));
    Some((execution, ran.map(|function| function.name.as_str()).collect()))
}

/// Whether the settings leave the modules the meaning that the interpreter gives them.
pub(crate) fn has_usual_rules(sides: [Definition<'_>; 2], settings: &Settings) -> bool {
    let has = |is_wanted: fn(&Instruction) -> bool| {
        let functions = sides.into_iter().flat_map(|side| side.module.functions());
        functions.flat_map(|function| &function.body).flat_map(|body| body.instructions()).any(is_wanted)
    };
    let reorders_floats = settings.forced_vectorization && has(|it| it.ty.scalar().is_float());
    let has_undef_lanes = settings.llvm_version <= 16
        && has(|it| matches!(&it.op, Op::ShuffleVector { mask, .. } if mask.contains(&None)));
    !reorders_floats && !has_undef_lanes && !settings.source_loops_end
}

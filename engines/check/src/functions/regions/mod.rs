//! Proves a large pair by encoding only what has changed.
//!
//! Both functions are cut at the same blocks, into single-entry *regions*. If the two are entered with related values
//! and memory, and each region of the target refines its partner and leaves it for the same cut with related values,
//! then the target simulates the source. A region that is written alike needs no encoding. Any other is outlined on
//! both sides, and checked as a pair of small functions. One that fails is merged with its neighbours.
//!
//! This only proves: a region knows less than its function, so its counterexample means nothing.
//!
//! - `parameters` drops the promises of the target's header that are plainly kept.
//! - `forms` brings the two sides closer, by `normal`, `hoisting`, `forwarding`, `stores`, `redundant`, `narrowing`,
//!   `phis`, `selects`, `deletion`, `duplication` and `splitting`. `aliasing` tells them which bytes an instruction may
//!   touch.
//! - `code` sorts the values of the result.
//! - `matching` guesses which blocks and values are partners. Nothing trusts it.
//! - `alike` compares what is written, across two modules.
//! - `partition` chooses the cuts, and says which partners each region must establish.
//! - `changes` finds the regions that differ, and those among them that differ only in operands.
//! - `outline` makes a region a function, with `inputs`, `facts`, `invariants` and `ranges` of them, and `markers` for
//!   what it cannot see. `uninterpreted` takes memory out of it.
//! - `restrictions` finds the instructions that no region may change, since the function's attributes may bar them.
//! - `search` decides what to try next.

mod aliasing;
mod alike;
mod changes;
mod code;
mod deletion;
mod duplication;
mod facts;
mod forms;
mod forwarding;
mod hoisting;
mod inputs;
mod invariants;
mod markers;
mod matching;
mod narrowing;
mod normal;
mod outline;
mod parameters;
mod partition;
mod phis;
mod ranges;
mod redundant;
mod restrictions;
mod search;
mod selects;
mod splitting;
mod stores;
#[cfg(test)]
mod tests;
mod uninterpreted;

use std::time::Duration;

use refines_ir::{BlockId, Constant, ControlFlow, Function, Keyword, Op};
use refines_relation::{Assumption, Definition, adds_vectorization_hint, has_wide_loop, may_be_proved};
use refines_solve::meter::work;

use self::alike::Alike;
use self::code::Code;
use self::matching::Matching;
use self::partition::Partition;
use self::search::Search;
use super::pair::PairCheck;
use super::{liberties, loops};
use crate::discharge::Proof;
use crate::outcome::Outcome;
use crate::settings::{Liberties, Shortcut};

/// A function of fewer instructions is encoded as a whole just as quickly, unless a loop accesses memory.
const SMALL: usize = 30;

/// In a function of fewer instructions, a region with memory is no easier than the whole.
const LARGE: usize = 70;

/// Nor is one that takes up more of its function than this.
const LARGEST_WITH_MEMORY: f64 = 0.3;

/// The larger a function, the less likely its whole is to be proved in time. At this size regions get the most.
const HUGE: usize = 600;

/// The least and the most of the time that all regions may take.
const SHARES: [f64; 2] = [0.5, 0.65];

/// The most work that all regions may do, as a share of the budget.
const WORK: f64 = 0.38;

/// The work that induction gets on a small function before its regions are tried.
const GLANCE: Duration = Duration::from_millis(8);

/// The proof of a pair that is large or has a loop, if its regions give one.
pub(super) fn prove(pair: &mut PairCheck<'_, '_>) -> Option<Proof> {
    let size = |function: &Function| function.body.iter().flat_map(|body| body.instructions()).count();
    let size = size(pair.source.function).max(size(pair.target.function));
    let body = pair.source.function.body.as_ref().filter(|_| pair.settings.uses(Shortcut::Regions))?;
    let has = |is_wanted: fn(&Op) -> bool| body.instructions().any(|it| is_wanted(&it.op));
    let (stores, reads) = (
        has(|op| matches!(op, Op::Store { .. })),
        has(|op| matches!(op, Op::Load { .. }) || op.as_call().is_some()),
    );
    let has_loop = body.blocks.len() > 1 && {
        let flow = ControlFlow::new(body);
        body.blocks.keys().any(|it| flow.is_loop_header(it))
    };
    // Mere arithmetic has little to gain, and only as a whole is it tested for vacuity.
    let is_worthwhile = match size >= SMALL {
        true => stores || has_loop || body.blocks.len() > 1 && (reads || size >= 2 * LARGE),
        false => has_loop && (stores || reads) && pair.settings.uses(Shortcut::Induction),
    };
    // A proof by segments needs the branches and the arguments that lead to a wide loop.
    (is_worthwhile && !has_wide_loop(pair.source, pair.target)).then_some(())?;
    let share = (size as f64 / HUGE as f64).clamp(SHARES[0], SHARES[1]);
    let largest = if size >= LARGE { LARGEST_WITH_MEMORY } else { 0.0 };
    (size < SMALL)
        .then(|| at_a_glance(pair))
        .flatten()
        .or_else(|| pair.with_work(WORK, |pair| prove_in_parts(pair, share, largest)))
}

/// The proof of the whole pair if it is easy. That one has its invariants, and is tested for vacuity.
fn at_a_glance(pair: &mut PairCheck<'_, '_>) -> Option<Proof> {
    let config = pair.config.clone();
    let outcome =
        work::limited(GLANCE, || pair.without_counterexample(|it| liberties::decide(it, loops::prove)));
    pair.config = config;
    match outcome {
        Outcome::Proved(proof) if !pair.uses_vscale => Some(proof),
        _ => None,
    }
}

/// `largest` is the share of the function up to which a region may have its memory encoded.
pub(super) fn prove_in_parts(pair: &mut PairCheck<'_, '_>, share: f64, largest: f64) -> Option<Proof> {
    let (source, deadline) = (pair.source, pair.config_for(Default::default(), share).deadline);
    [source, pair.target].into_iter().all(can_be_cut).then_some(())?;
    let plainer = parameters::without_kept_promises(source.function, pair.target);
    let target = Definition { function: plainer.as_ref().unwrap_or(pair.target.function), ..pair.target };
    let mut alike = Alike::new(source.module, target.module);
    if !alike.headers(source.function, target.function)
        || adds_vectorization_hint(source, target)
        || !may_be_proved(source, target, &pair.config)
    {
        return None;
    }
    let mut codes = [source, target].map(|side| Code::new(side.module, normal::form(side)));
    let lighter = (pair.settings.liberties == Liberties::Granted)
        .then(|| stores::without_copies_of_undef(&codes))
        .flatten();
    let is_convergent = |code: &Code<'_>| {
        code.body().instructions().filter_map(|it| code.site(it)).any(|it| it.has(Keyword::Convergent))
    };
    let assumptions = [
        lighter.is_some().then_some(Assumption::BytesAsIntegers),
        codes.iter().any(is_convergent).then_some(Assumption::Convergence),
    ];
    if let Some(function) = lighter {
        codes[0] = Code::new(source.module, function);
    }
    let codes = forms::closest(codes);
    let matching = Matching::new(&codes);
    let partition = Partition::new(&codes, &matching, alike)?;
    let proof = Search::new(pair, partition, deadline, largest).run()?;
    pair.stats.settled_by = "regions";
    Some(assumptions.into_iter().flatten().fold(proof, Proof::assuming))
}

/// Whether all that one part of the function does to another goes through values and memory.
fn can_be_cut(side: Definition<'_>) -> bool {
    let Some(body) = side.function.body.as_ref() else { return false };
    let is_local = |(block, instruction): (BlockId, &refines_ir::Instruction)| {
        let is_parallel = |kind: &str| matches!(kind, "llvm.access.group" | "llvm.mem.parallel_loop_access");
        let spans_function = |name: &str| {
            ["invariant.", "objc.", "stack", "coro.", "local", "experimental.convergence"]
                .iter()
                .any(|start| name.starts_with(start))
        };
        let is_plain = match &instruction.op {
            Op::Alloca { count, inalloca, swifterror, .. } => {
                block == body.entry()
                    && count.as_constant().and_then(Constant::as_u64).is_some()
                    && !inalloca
                    && !swifterror
            }
            Op::IndirectBr { .. } | Op::CallBr { .. } => false,
            _ => !side.module.intrinsic_of(instruction).is_some_and(spans_function),
        };
        is_plain && !instruction.metadata.iter().any(|it| is_parallel(&it.kind))
    };
    !side.function.ty.variadic
        && !side.function.has_funclets()
        && !side.module.has_second_returns(side.function)
        && body.blocks.iter().all(|(id, block)| {
            !side.module.has_block_address(side.function.id, &block.name)
                && block.instructions.iter().all(|it| is_local((id, it)))
        })
}

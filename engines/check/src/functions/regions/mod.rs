//! Proves a large pair by encoding only what has changed.
//!
//! Both functions are cut at the same blocks, into single-entry *regions*. If the two are entered with related values
//! and memory, and each region of the target refines its partner and leaves it for the same cut with related values,
//! then the target simulates the source. A region that is written alike needs no encoding. Any other is outlined on
//! both sides, and checked as a pair of small functions. One that fails is merged with its neighbours.
//!
//! This only proves: a region knows less than its function, so its counterexample means nothing.
//!
//! - `forms` brings the two sides closer, by `normal`, `hoisting`, `forwarding`, `redundant`, `narrowing`, `duplication` and
//!   `splitting`. `aliasing` tells them which bytes an instruction may touch.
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
mod partition;
mod ranges;
mod redundant;
mod restrictions;
mod search;
mod splitting;
#[cfg(test)]
mod tests;
mod uninterpreted;

use refines_ir::{BlockId, Constant, Function, Op};
use refines_relation::{Definition, added_promise, adds_vectorization_hint, has_wide_loop};
use refines_semantics::execute::screen;

use self::alike::Alike;
use self::matching::Matching;
use self::partition::Partition;
use self::search::Search;
use super::pair::PairCheck;
use crate::discharge::Proof;
use crate::settings::Shortcut;

/// A function of fewer instructions is encoded as a whole just as quickly.
const SMALL: usize = 30;

/// In a function of fewer instructions, a region with memory is no easier than the whole.
const LARGE: usize = 70;

/// Nor is one that takes up more of its function than this.
const LARGEST_WITH_MEMORY: f64 = 0.3;

/// The larger a function, the less likely its whole is to be proved in time. At this size regions get the most.
const HUGE: usize = 600;

/// The least and the most of the time that all regions may take.
const SHARES: [f64; 2] = [0.5, 0.9];

/// The proof of a large pair, if its regions give one.
pub(super) fn prove(pair: &mut PairCheck<'_, '_>) -> Option<Proof> {
    let size = |function: &Function| function.body.iter().flat_map(|body| body.instructions()).count();
    let size = size(pair.source.function).max(size(pair.target.function));
    let share = (size as f64 / HUGE as f64).clamp(SHARES[0], SHARES[1]);
    // One block without stores has nothing to gain, and only as a whole is it tested for vacuity.
    let has_parts = pair.source.function.body.as_ref().is_some_and(|body| {
        body.blocks.len() > 1 || body.instructions().any(|it| matches!(it.op, Op::Store { .. }))
    });
    (size >= SMALL
        && has_parts
        && pair.settings.uses(Shortcut::Regions)
        // A proof by segments needs the branches and the arguments that lead to a wide loop.
        && !has_wide_loop(pair.source, pair.target))
    .then(|| prove_in_parts(pair, share, if size >= LARGE { LARGEST_WITH_MEMORY } else { 0.0 }))
    .flatten()
}

/// `largest` is the share of the function up to which a region may have its memory encoded.
pub(super) fn prove_in_parts(pair: &mut PairCheck<'_, '_>, share: f64, largest: f64) -> Option<Proof> {
    let deadline = pair.config_for(Default::default(), share).deadline;
    let mut alike = Alike::new(pair.source.module, pair.target.module);
    if ![pair.source, pair.target].into_iter().all(can_be_cut)
        || !alike.headers(pair.source.function, pair.target.function)
        || adds_vectorization_hint(pair.source, pair.target)
        || added_promise(pair.source, pair.target).is_some()
    {
        return None;
    }
    let codes = forms::closest(pair.source, pair.target);
    let matching = Matching::new(&codes);
    let partition = Partition::new(&codes, &matching, alike)?;
    let proof = Search::new(pair, partition, deadline, largest).run()?;
    pair.stats.settled_by = "regions";
    Some(proof)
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
    screen(side).is_ok()
        && !side.function.ty.variadic
        && !side.function.has_funclets()
        && !side.module.has_second_returns(side.function)
        && body.blocks.iter().all(|(id, block)| {
            !side.module.has_block_address(side.function.id, &block.name)
                && block.instructions.iter().all(|it| is_local((id, it)))
        })
}

//! Proves a large pair by encoding only what has changed.
//!
//! Both functions are cut at the same blocks, into single-entry *regions*. If the two are entered with related values
//! and memory, and each region of the target refines its partner and leaves it for the same cut with related values,
//! then the target simulates the source. A region that is written alike needs no encoding. Any other is outlined on
//! both sides, and checked as a pair of small functions. One that fails is merged with its neighbours.
//!
//! This only proves: a region knows less than its function, so its counterexample means nothing.
//!
//! - `normal` removes the differences that have no meaning, and `code` sorts the values of the result.
//! - `matching` guesses which blocks and values are partners. Nothing trusts it.
//! - `alike` compares what is written, across two modules.
//! - `partition` chooses the cuts, and says which partners each region must establish.
//! - `changes` finds the regions that differ, and those among them that differ only in operands.
//! - `outline` makes a region a function, with `inputs`, `facts` about them, and `markers` for what it cannot see.
//! - `restrictions` finds the instructions that no region may change, since the function's attributes may bar them.

mod alike;
mod changes;
mod code;
mod facts;
mod inputs;
mod markers;
mod matching;
mod normal;
mod outline;
mod partition;
mod restrictions;
#[cfg(test)]
mod tests;

use std::time::Instant;

use refines_ir::{BlockId, CastOp, Constant, ConstantKind, Function, Op, Operand};
use refines_relation::{Config, Definition, has_wide_loop};
use refines_semantics::execute::screen;
use rustc_hash::{FxHashMap, FxHashSet};

use self::alike::Alike;
use self::changes::{Comparer, Operands};
use self::code::Code;
use self::inputs::Depth;
use self::matching::Matching;
use self::outline::Outlined;
use self::partition::{Interface, Partition};
use super::pair::{PairCheck, add};
use super::{as_thoroughly_as_needed, liberties, loops};
use crate::discharge::Proof;
use crate::outcome::Outcome;
use crate::settings::{Settings, Shortcut};
use crate::trace::trace;

/// A function of fewer instructions is encoded as a whole just as quickly.
const LARGE: usize = 70;

/// The larger a function, the less likely its whole is to be proved in time. At this size regions get the most.
const HUGE: usize = 600;

/// The least and the most of the time that all regions may take, and the share of the rest that one attempt may.
const SHARES: [f64; 2] = [0.25, 0.9];
const SHARE_OF_ATTEMPT: f64 = 0.6;

/// The proof of a large pair, if its regions give one.
pub(super) fn prove(pair: &mut PairCheck<'_, '_>) -> Option<Proof> {
    let size = |function: &Function| function.body.iter().flat_map(|body| body.instructions()).count();
    let size = size(pair.source.function).max(size(pair.target.function));
    let share = (size as f64 / HUGE as f64).clamp(SHARES[0], SHARES[1]);
    let has_branches = pair.source.function.body.as_ref().is_some_and(|body| body.blocks.len() > 1);
    (size >= LARGE
        && has_branches
        && pair.settings.uses(Shortcut::Regions)
        // A proof by segments needs the branches and the arguments that lead to a wide loop.
        && !has_wide_loop(pair.source, pair.target))
    .then(|| prove_in_parts(pair, share, 2))
    .flatten()
}

/// Gives up when fewer than `least` regions are left.
fn prove_in_parts(pair: &mut PairCheck<'_, '_>, share: f64, least: usize) -> Option<Proof> {
    let deadline = pair.config_for(Default::default(), share).deadline;
    let mut alike = Alike::new(pair.source.module, pair.target.module);
    if ![pair.source, pair.target].into_iter().all(can_be_cut)
        || !alike.headers(pair.source.function, pair.target.function)
        || refines_relation::adds_vectorization_hint(pair.source, pair.target)
    {
        return None;
    }
    let codes = [pair.source, pair.target].map(|side| Code::new(side.module, normal::form(side)));
    let matching = Matching::new(&codes);
    let mut partition = Partition::new(&codes, &matching, alike)?;
    let mut proved: FxHashMap<(Interface, Vec<[Operand; 2]>), Proof> = FxHashMap::default();
    let (mut failures, has_wildcard) = (0, [pair.source, pair.target].into_iter().any(has_wildcard));
    'again: loop {
        partition.settle()?;
        let compared =
            partition.roots().into_iter().map(|root| (root, Comparer::new(&mut partition, root).operands()));
        let changes =
            Vec::from_iter(compared.filter(|it| it.1.as_ref().is_none_or(|it| !it.unlike.is_empty())));
        trace!("{} regions, of which {} have changed", partition.len(), changes.len());
        let is_whole = partition.len() < least && changes.iter().any(|it| it.1.is_none());
        if is_whole || has_wildcard && !changes.is_empty() {
            return None;
        }
        let mut proof = Proof::of_same_code();
        for (root, operands) in &changes {
            let unlike = operands.iter().flat_map(|it| it.unlike.clone()).collect();
            let interface = (partition.interface(*root), unlike);
            if !proved.contains_key(&interface) {
                match prove_region(pair, &mut partition, *root, operands.as_ref(), deadline) {
                    Ok(found) => _ = proved.insert(interface.clone(), found),
                    Err(Failure::Hopeless) => return None,
                    Err(_) => {
                        failures += 1;
                        partition.widen(*root, &Vec::from_iter(changes.iter().map(|it| it.0)), failures)?;
                        continue 'again;
                    }
                }
            }
            let part = proved[&interface].clone();
            proof = if *root == partition.entry() { part.given(proof) } else { proof.given(part) };
        }
        pair.stats.settled_by = "regions";
        return Some(proof);
    }
}

/// Why an attempt gave no proof.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Failure {
    /// It needs to know more.
    Refuted,
    Undecided,
    /// A wider region would do no better.
    Hopeless,
}

/// Tries the operands alone, if they are all that differs, and then the whole region.
fn prove_region(
    pair: &mut PairCheck<'_, '_>,
    partition: &mut Partition<'_>,
    root: BlockId,
    operands: Option<&Operands>,
    deadline: Instant,
) -> Result<Proof, Failure> {
    let mut failure = Failure::Undecided;
    for operands in operands.map(Some).into_iter().chain([None]) {
        let mut tried = None;
        for depth in [Depth::Deep, Depth::Shallow] {
            let outlined = match operands {
                Some(operands) => outline::operands(partition, root, operands, depth),
                None => outline::region(partition, root, depth),
            };
            let Outlined { functions, inputs } = outlined.ok_or(Failure::Hopeless)?;
            let size = functions.each_ref().map(|it| it.body.as_ref().map_or(0, |body| body.values.len()));
            if tried.replace(size) == Some(size) {
                break;
            }
            let what = if operands.is_some() { "the operands of" } else { "all of" };
            trace!("region: {what} {}, {depth:?}, with {size:?} values", partition.name(root));
            match attempt(pair, &functions, deadline) {
                Ok(proof) => {
                    partition.rely_on(inputs);
                    return Ok(proof);
                }
                Err(why) => failure = why,
            }
            // Knowing less of the inputs would not help.
            if failure == Failure::Refuted {
                break;
            }
        }
    }
    Err(failure)
}

fn attempt(
    pair: &mut PairCheck<'_, '_>,
    functions: &[Function; 2],
    deadline: Instant,
) -> Result<Proof, Failure> {
    let settings = Settings { timeout: pair.settings.timeout / 4, ..pair.settings.clone() };
    let left = settings.resources.time_left(deadline);
    if left.is_zero() {
        return Err(Failure::Hopeless);
    }
    let [source, target] = [(pair.source, &functions[0]), (pair.target, &functions[1])]
        .map(|(whole, function)| Definition { module: whole.module, function });
    let deadline = deadline - left.mul_f64(1.0 - SHARE_OF_ATTEMPT);
    let config =
        Config { is_region: true, undef_inputs: true, poison_inputs: true, deadline, ..pair.config.clone() };
    let mut part = PairCheck::new(source, target, &settings, config, false);
    let outcome = liberties::decide(&mut part, |part| as_thoroughly_as_needed(part, loops::prove));
    add(&mut pair.stats.time_by_stage, part.stats.time_by_stage);
    let failure = match &outcome {
        Outcome::Proved(proof) if !part.uses_vscale => return Ok(proof.clone()),
        Outcome::Proved(_) | Outcome::Unsupported { .. } => Failure::Hopeless,
        Outcome::Incorrect(_) => Failure::Refuted,
        open if open.timed_out() => Failure::Hopeless,
        _ => Failure::Undecided,
    };
    match outcome {
        Outcome::Unknown(reason) => trace!("region is open: {reason:?}"),
        Outcome::Unsupported { what, .. } => trace!("region is unsupported: {what}"),
        _ => trace!("region fails"),
    }
    Err(failure)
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

/// Whether the function may get a pointer that was made from an integer, which no input is taken to be.
fn has_wildcard(side: Definition<'_>) -> bool {
    let is_cast = |op: &Op| matches!(op, Op::Cast { op: CastOp::IntToPtr, .. });
    let instructions = || side.function.body.iter().flat_map(|body| body.instructions());
    let mut waiting =
        Vec::from_iter(instructions().flat_map(|it| it.operands()).filter_map(Operand::as_constant));
    let mut seen = FxHashSet::default();
    while let Some(constant) = waiting.pop() {
        match constant.kind() {
            ConstantKind::Expr { op, .. } if is_cast(op) => return true,
            ConstantKind::Expr { op, .. } => {
                waiting.extend(op.operands().into_iter().filter_map(Operand::as_constant))
            }
            ConstantKind::Aggregate(members) => waiting.extend(members),
            ConstantKind::Splat(lane) => waiting.push(lane),
            &ConstantKind::Global(id) if seen.insert(id) => {
                waiting.extend(side.module.global(id).as_variable().and_then(|it| it.initializer.as_ref()));
            }
            _ => {}
        }
    }
    instructions().any(|it| is_cast(&it.op))
}

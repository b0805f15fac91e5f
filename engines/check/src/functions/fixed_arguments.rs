//! Looks for faults that lie many iterations deep, by fixing the integer arguments.
//!
//! With those fixed, the tests of most loops fold to constants, so the encoder simply runs them.
//! Memory and the answers of calls stay unknown, and are left to the solver.

use refines_ir::{Operand, Type};
use refines_relation::{Config, Definition, LoopPlan};
use refines_term::Bits;

use super::pair::PairCheck;
use crate::outcome::Outcome;

/// Trip counts that are tried for every pair: just past where narrow counters wrap.
const COMMON_COUNTS: [u64; 3] = [37, 130, 300];

/// The largest trip count that is taken from a function's own constants.
const MAX_COUNT: u64 = 70_000;

/// How many of those constants are tried.
const MAX_CONSTANTS: usize = 6;

/// Values with bits set all over, for loops that go through the bits of a word.
const PATTERNS: [i64; 2] = [-1, 0x6b8b_4567_327b_23c6];

/// How many passes a loop over the bits of a word may need.
const WORD_PASSES: u32 = 130;

/// How many it takes to see an 8-bit counter come round.
const BYTE_PASSES: u32 = 520;

/// A refutation, or a proof if the loops' trip counts are constants, within `share` of the time.
pub(super) fn search<'m>(pair: &mut PairCheck<'_, 'm>, share: f64) -> Option<Outcome<'m>> {
    let deadline = pair.config_for(LoopPlan::default(), share).deadline;
    let widths: Vec<Option<u32>> = pair.source.function.ty.params.iter().map(Type::int_width).collect();
    let mut counts = constants(pair.source, pair.target);
    counts.extend(COMMON_COUNTS);
    counts.sort_unstable();
    counts.dedup();
    let longest = counts[counts.len() - 1] as u32;
    let mut runs: Vec<(Option<i64>, u32)> = Vec::new();
    if widths.iter().any(|width| width.is_some_and(|width| width > 1)) {
        let passes = if widths.contains(&Some(8)) { BYTE_PASSES } else { WORD_PASSES };
        runs.extend(PATTERNS.map(|pattern| (Some(pattern), passes)));
        runs.extend(counts.iter().map(|&count| (Some(count as i64), count as u32 + 2)));
    }
    runs.insert(
        runs.iter().position(|&(_, passes)| passes > 1100).unwrap_or(runs.len()),
        (None, longest + 2),
    );
    for (value, passes) in runs {
        let fixed_arguments = widths
            .iter()
            .map(|width| Some(Bits::from_i64(width.filter(|&width| width > 1)?, value?)))
            .collect();
        let config = Config {
            loops: LoopPlan::unrolling(0, passes),
            fixed_arguments,
            sweeps: false,
            undef_inputs: pair.config.undef_inputs && value.is_none(),
            narrows_inputs: value.is_some(),
            deadline,
            ..pair.config.clone()
        };
        let outcome = pair
            .decide(&config, |discharger| discharger.prove().map_or_else(Outcome::Unknown, Outcome::Proved));
        if matches!(outcome, Outcome::Incorrect(_) | Outcome::Proved(_)) {
            return Some(outcome);
        }
        if outcome.timed_out() {
            break;
        }
    }
    None
}

/// Counts just past the functions' own constants, those that only one of them has first.
fn constants(source: Definition<'_>, target: Definition<'_>) -> Vec<u64> {
    let [ours, theirs] = [source, target].map(|side| {
        let instructions = side.function.body.iter().flat_map(|body| body.instructions());
        let arithmetic = instructions.filter(|instruction| {
            matches!(instruction.op, refines_ir::Op::ICmp { .. } | refines_ir::Op::Binary { .. })
        });
        let operands =
            arithmetic.flat_map(|instruction| instruction.operands()).filter_map(Operand::as_constant);
        operands
            .filter_map(|constant| constant.as_u64())
            .filter(|value| (3..MAX_COUNT).contains(value))
            .collect::<std::collections::BTreeSet<u64>>()
    });
    ours.symmetric_difference(&theirs)
        .chain(ours.iter().rev().filter(|value| theirs.contains(value)))
        .take(MAX_CONSTANTS)
        .map(|value| value + 2)
        .collect()
}

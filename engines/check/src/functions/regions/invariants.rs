//! What holds of the source's phis, which a region after them may need.
//!
//! Ranges are guessed for several phis at once, and are kept if, given all of them, each holds on every edge.
//!
//! An invariant compares a phi of a loop's header with something that the loop leaves alone. It says what a branch on
//! that comparison would: it is true for each value that undef allows, and is not poison. It is proved on each edge into
//! the header, from the branches that lead there and from the invariants so far, itself among them.

use num_bigint::BigUint;
use refines_ir::{
    BinaryOp, BlockId, Constant, ConstantKind, Instruction, IntPredicate, Op, Operand, ValueId,
};
use rustc_hash::FxHashSet;

use super::code::{Code, Kind, incoming, locals_of};
use super::facts::{Comparison, cone};
use super::outline::{self, Claim, Outlined};
use super::partition::Partition;
use super::ranges;

/// The most variables that one failure makes worth a search, and the most bounds that each is tried with.
const MAX_VARIABLES: usize = 6;
const MAX_BOUNDS: usize = 3;

/// Adds the invariants of the variables that a region depends on, and says whether any is new. `holds` proves that the
/// second function refines the first.
pub(super) fn seek_bounds(
    partition: &mut Partition<'_>,
    root: BlockId,
    holds: &mut dyn FnMut(&Outlined) -> bool,
) -> bool {
    let (code, known) = (&partition.codes[0], partition.invariants.len());
    for (header, variable) in variables(partition, root) {
        let Some(phi) = code.body().instruction_of(variable).filter(|_| partition.searched.insert(variable))
        else {
            continue;
        };
        let mut families = candidates(code, header, phi, variable);
        // One invariant may need another.
        for _ in 0..2 {
            let before = families.len();
            families.retain(|family| !family.iter().any(|it| establish(partition, header, phi, it, holds)));
            if families.len() == before {
                break;
            }
        }
    }
    partition.invariants.len() > known
}

/// The same for the ranges of the phis that a region depends on.
pub(super) fn seek_ranges(
    partition: &mut Partition<'_>,
    root: BlockId,
    holds: &mut dyn FnMut(&Outlined) -> bool,
) -> bool {
    let code = &partition.codes[0];
    let mut guesses = ranges::guess(code, used_values(partition, root));
    guesses.retain(|it| !partition.ranges.contains_key(&it.0));
    partition.ranges.extend(guesses.iter().map(|(phi, range)| (*phi, Some(range.clone()))));
    let mut is_true = |partition: &mut Partition<'_>, (phi, range): &(ValueId, _)| {
        let (Some(Op::Phi { incoming }), Some(block)) =
            (code.body().instruction_of(*phi).map(|it| &it.op), code.block_of(*phi))
        else {
            return false;
        };
        incoming.iter().all(|(value, from)| {
            holds(&outline::claim(partition, (*from, block), &Claim::Within(value, range)))
        })
    };
    // The others may have been proved with the help of one that fails.
    while let Some(wrong) = guesses.iter().position(|it| !is_true(partition, it)) {
        partition.ranges.insert(guesses.remove(wrong).0, None);
    }
    !guesses.is_empty()
}

fn used_values(partition: &Partition<'_>, root: BlockId) -> Vec<ValueId> {
    let blocks = partition.blocks(0, root).iter().map(|&it| &partition.codes[0].body().blocks[it]);
    let mut used = Vec::from_iter(
        blocks
            .flat_map(|it| &it.instructions)
            .filter(|it| partition.codes[0].kind_of(it) != Kind::Entry)
            .flat_map(locals_of),
    );
    used.sort_unstable();
    used.dedup();
    used
}

/// The integer phis of the loops around or before a region that it depends on, outermost first.
fn variables(partition: &Partition<'_>, root: BlockId) -> Vec<(BlockId, ValueId)> {
    let code = &partition.codes[0];
    let (mut waiting, mut found) = (used_values(partition, root), Vec::new());
    let mut seen = FxHashSet::default();
    while !waiting.is_empty() && found.len() < MAX_VARIABLES {
        let mut values = Vec::from_iter(cone(code, std::mem::take(&mut waiting)));
        values.sort_unstable();
        for value in values.into_iter().filter(|&it| code.kind(it) == Kind::Entry && seen.insert(it)) {
            let (Some(phi), Some(header)) = (code.body().instruction_of(value), code.block_of(value)) else {
                continue;
            };
            let is_loop = code.flow.is_loop_header(header);
            if is_loop && phi.ty.int_width() > Some(1) && code.flow.dominates(header, root) {
                found.push((header, value));
                waiting.extend(locals_of(phi));
            }
        }
    }
    found.truncate(MAX_VARIABLES);
    found.sort_by_key(|it| code.flow.reverse_postorder().iter().position(|&block| block == it.0));
    found
}

/// Families of candidates, each from the strongest to the weakest.
fn candidates(
    code: &Code<'_>,
    header: BlockId,
    phi: &Instruction,
    variable: ValueId,
) -> Vec<Vec<Comparison>> {
    use IntPredicate::*;
    let (own, width) = (Operand::Local(variable), phi.ty.int_width().unwrap_or(1));
    let number = |value: BigUint| {
        let kind = ConstantKind::Int(value % (BigUint::from(1u8) << width));
        Operand::Constant(Constant::new(phi.ty.clone(), kind))
    };
    let latches = code.flow.predecessors(header).iter().filter(|&&it| code.flow.dominates(header, it));
    let next = Vec::from_iter(latches.filter_map(|&it| incoming(phi, it)));
    let step =
        next.iter().find_map(|it| distance(code, &own, it)).map(|it| it % (BigUint::from(1u8) << width));
    let step = step.as_ref();
    let rises = step.map(|it| !it.bit(u64::from(width) - 1));
    let mut bounds: Vec<(IntPredicate, Operand)> = Vec::new();
    for instruction in code.body().instructions() {
        let Op::ICmp { predicate, lhs, rhs } = &instruction.op else { continue };
        for (tested, bound) in [(lhs, rhs), (rhs, lhs)] {
            let is_fixed = bound.as_local().is_none_or(|it| code.is_available(it, header));
            if !is_fixed || *tested != own && !next.contains(&tested) {
                continue;
            }
            // A test of the variable at the foot of its loop lets it take one more step.
            let past = bound.as_constant().and_then(Constant::as_int).zip(step).filter(|_| *tested == own);
            let limits = [bound.clone()].into_iter().chain(past.map(|(bound, step)| number(bound + step)));
            bounds.extend(
                limits.map(|it| (*predicate, it)).filter(|it| !bounds.contains(it)).collect::<Vec<_>>(),
            );
        }
    }
    let compare = |predicate, bound: &Operand| Comparison {
        predicate,
        lhs: own.clone(),
        rhs: bound.clone(),
        mask: None,
    };
    let mut families = Vec::new();
    for (predicate, bound) in bounds.iter().take(MAX_BOUNDS) {
        let all = [
            (true, true, [Slt, Sle]),
            (true, false, [Sgt, Sge]),
            (false, true, [Ult, Ule]),
            (false, false, [Ugt, Uge]),
        ];
        for (is_signed, is_upper, orders) in all {
            let has_sign =
                matches!(predicate, Eq | Ne) || matches!(predicate, Slt | Sle | Sgt | Sge) == is_signed;
            if has_sign && rises.is_none_or(|it| it == is_upper) {
                families.push(orders.map(|it| compare(it, bound)).to_vec());
            }
        }
    }
    let shift = next.iter().find_map(|it| match &code.floating(it.as_local()?)?.op {
        Op::Binary { op: BinaryOp::Shl, rhs, .. } => {
            rhs.as_constant()?.as_u64().filter(|&it| it < width.into())
        }
        _ => None,
    });
    if let Some(zeros) = step.and_then(BigUint::trailing_zeros).or(shift).filter(|&it| it > 0) {
        let mask = number((BigUint::from(1u8) << zeros) - 1u8);
        families.push(vec![Comparison { mask: Some(mask), ..compare(Eq, &number(0u8.into())) }]);
    }
    families.push(vec![compare(Sge, &number(0u8.into()))]);
    families
}

/// What a chain of additions of constants adds to `start`.
fn distance<'c>(code: &'c Code<'_>, start: &Operand, mut end: &'c Operand) -> Option<BigUint> {
    let mut sum = BigUint::ZERO;
    while end != start {
        let Op::Binary { op: BinaryOp::Add, lhs, rhs } = &code.floating(end.as_local()?)?.op else {
            return None;
        };
        (sum, end) = (sum + rhs.as_constant()?.as_int()?, lhs);
    }
    Some(sum)
}

/// Adds a candidate to the invariants if it holds on every edge.
fn establish(
    partition: &mut Partition<'_>,
    header: BlockId,
    phi: &Instruction,
    candidate: &Comparison,
    holds: &mut dyn FnMut(&Outlined) -> bool,
) -> bool {
    let code = &partition.codes[0];
    partition.invariants.push((header, candidate.clone()));
    let mut edges = code.flow.predecessors(header).to_vec();
    edges.sort_unstable_by_key(|&it| (code.flow.dominates(header, it), it));
    edges.dedup();
    let is_invariant = edges.into_iter().all(|from| {
        let Some(value) = incoming(phi, from) else { return false };
        let arriving = |it: &Comparison| {
            let [lhs, rhs] =
                [&it.lhs, &it.rhs].map(|it| if *it == candidate.lhs { value } else { it }.clone());
            Comparison { lhs, rhs, ..it.clone() }
        };
        let tested = first_test(code, header, &candidate.lhs).map(|it| arriving(&it));
        holds(&outline::claim(partition, (from, header), &Claim::Holds(arriving(candidate), tested)))
    });
    if !is_invariant {
        partition.invariants.pop();
    }
    is_invariant
}

/// The comparison of a variable with something fixed on which its header is sure to branch, before anything can be
/// seen. It is neither poison nor undef.
fn first_test(code: &Code<'_>, header: BlockId, variable: &Operand) -> Option<Comparison> {
    let Op::CondBr { condition, .. } = &code.body().blocks[header].terminator().op else { return None };
    let Op::ICmp { predicate, lhs, rhs } = code.floating(condition.as_local()?)?.op.clone() else {
        return None;
    };
    let is_known =
        |it: &Operand| it == variable || it.as_local().is_none_or(|it| code.is_available(it, header));
    let is_silent =
        code.instructions(header, Kind::Pinned).all(|it| it.op.is_terminator() || code.is_plain_access(it));
    (is_silent && is_known(&lhs) && is_known(&rhs)).then_some(Comparison { predicate, lhs, rhs, mask: None })
}

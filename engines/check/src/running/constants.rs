//! The numbers that a pair's text suggests as inputs.

use std::collections::BTreeSet;

use refines_interpret::signed;
use refines_ir::{Constant, Op};
use refines_relation::Definition;

/// Counts up to here are reached by ordinary runs, and counts beyond the second by none.
const LARGE: std::ops::Range<i128> = 200..1 << 21;

pub(super) struct Constants {
    /// The integers that either side computes with or compares to, and the widths of its vectors.
    pub all: Vec<i128>,
    /// The large ones that only one side has, the smallest first.
    pub large_and_new: Vec<i128>,
}

impl Constants {
    pub fn of(sides: [Definition<'_>; 2]) -> Self {
        let [source, target] = sides.map(in_function);
        let large_and_new =
            source.symmetric_difference(&target).copied().filter(|it| LARGE.contains(it)).collect();
        Self { all: source.union(&target).copied().chain([0]).collect(), large_and_new }
    }
}

fn in_function(side: Definition<'_>) -> BTreeSet<i128> {
    let number = |constant: &Constant| {
        let lane =
            constant.member(0).filter(|_| constant.ty().is_vector()).unwrap_or_else(|| constant.clone());
        Some(signed(lane.as_int()?.try_into().ok()?, lane.ty().int_width().filter(|&width| width <= 128)?))
    };
    let mut found = BTreeSet::new();
    for instruction in side.function.body.iter().flat_map(|body| body.instructions()) {
        found.extend(instruction.ty.lanes().map(i128::from));
        match &instruction.op {
            Op::Switch { cases, .. } => found.extend(cases.iter().filter_map(|case| number(&case.0))),
            Op::GetElementPtr { .. } | Op::Alloca { .. } => {}
            op => found.extend(op.operands().into_iter().filter_map(|it| number(it.as_constant()?))),
        }
    }
    found
}

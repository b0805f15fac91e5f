//! The kinds of change. Each edits a draft, and gives up if the function has no place for it.

pub(crate) mod flow;
pub(crate) mod globals;
pub(crate) mod memory;
pub(crate) mod promises;
pub(crate) mod values;

use crate::draft::Draft;

pub(crate) type Change = fn(&mut Draft<'_>) -> Option<()>;

/// The changes that leave a function its type and touch nothing outside it, each with its weight.
pub(crate) const WITHIN_FUNCTION: &[(u32, Change)] = &[
    (10, values::flag),
    (10, values::kindred_operation),
    (10, values::constant),
    (3, values::constant_everywhere),
    (8, values::other_operand),
    (4, values::swapped_operands),
    (8, values::computed_operand),
    (2, values::extra_use),
    (1, values::assumption),
    (3, flow::removal),
    (5, flow::move_in_block),
    (3, flow::move_to_other_block),
    (1, flow::copy),
    (1, flow::swapped_successors),
    (1, flow::guard),
    (1, flow::repetition),
    (2, memory::alignment),
    (1, memory::volatility),
    (2, memory::ordering),
    (2, memory::narrower_access),
    (3, memory::forwarding),
    (3, memory::extra_access),
    (3, memory::reference_count),
    (2, memory::address_space),
    (4, promises::on_parameter),
    (1, promises::on_result),
    (2, promises::on_function),
    (4, promises::on_call),
    (4, promises::metadata),
    (3, promises::fewer),
];

/// The changes after which the function's callers no longer fit.
pub(crate) const OF_TYPES: &[(u32, Change)] = &[(4, values::other_width)];

/// The changes to what other functions see too.
pub(crate) const OF_MODULE: &[(u32, Change)] = &[
    (8, globals::initializer),
    (4, globals::keyword),
    (3, globals::other_callee),
    (6, promises::on_function),
];

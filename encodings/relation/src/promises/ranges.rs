//! `inrange`, which C++ compilers put on each pointer into a table of virtual functions.
//!
//! A target may keep it. It is not used to find UB in either side.

use refines_ir::{Constant, ConstantKind, Instruction, Op, Operand};
use refines_semantics::model::{Approximation, Definition, World};
use refines_term::Term;

use crate::state::reached_functions;

/// What one side's execution has left in [`World::ranges`].
pub type NotedRanges = Vec<(String, [Term; 2])>;

/// Requires each of the target's ranges to be one of the source's.
pub fn require_ranges_kept(
    world: &mut World<'_>,
    [source, target]: [Definition<'_>; 2],
    [ours, theirs]: [NotedRanges; 2],
) {
    let is_kept = |noted @ (name, range): &(String, [Term; 2])| {
        let has_others = ours.iter().any(|it| it.0 == *name && it.1 != *range);
        ours.contains(noted)
            && mentions(source, name).all(|(_, constant)| has_range(constant))
            // An offset could lead from one range into another.
            && (!has_others || is_only_stored(target, name))
    };
    if !theirs.iter().all(is_kept) {
        world.leave_unchecked(Approximation::UncheckedPromise("adds or changes inrange"));
    }
    if !ours.iter().all(|(name, _)| is_only_stored(source, name)) {
        world.approximate(Term::TRUE, Approximation::UnmodelledAttribute("inrange"));
    }
}

/// The constant operands that name a global, each with its instruction.
fn mentions<'m>(side: Definition<'m>, name: &str) -> impl Iterator<Item = (&'m Instruction, &'m Constant)> {
    let id = side.module.find_global(name);
    let bodies = reached_functions(side).into_iter().flat_map(|function| &function.body);
    bodies.flat_map(|body| body.instructions()).flat_map(move |instruction| {
        let constants = instruction.operands().into_iter().filter_map(Operand::as_constant);
        constants.map(move |it| (instruction, it)).filter(move |(_, constant)| {
            let mut is_named = false;
            constant.for_each_global(&mut |it| is_named |= Some(it) == id);
            is_named
        })
    })
}

fn has_range(constant: &Constant) -> bool {
    matches!(constant.kind(), ConstantKind::Expr { op, .. } if matches!(**op, Op::GetElementPtr { in_range: Some(_), .. }))
}

fn is_only_stored(side: Definition<'_>, name: &str) -> bool {
    mentions(side, name).all(|(instruction, constant)| {
        matches!(&instruction.op, Op::Store { pointer, .. } if pointer.as_constant() != Some(constant))
    })
}

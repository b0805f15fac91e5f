//! The invariant groups that the two sides make.

use refines_ir::Function;
use refines_semantics::model::Definition;
use refines_term::Term;

use super::cuts::Repetition;
use super::promises::call_sites;
use crate::config::Config;

/// The invariant groups of a pair.
pub struct Groups {
    /// Whether either side may put a pointer in another group.
    pub may_change: bool,
    /// How many pointers have been laundered.
    pub count: u64,
    /// Those of the target.
    pub laundered: Vec<Laundered>,
}

/// One execution of `llvm.launder.invariant.group` in the target.
pub struct Laundered {
    pub group: Term,
    pub address: Term,
    pub repetition: Repetition,
    /// When it is executed, and no execution in the source has taken its group yet.
    pub is_free: Term,
}

/// Whether a function is one of the intrinsics that put a pointer in another group.
pub fn changes_group(callee: &Function) -> bool {
    callee.intrinsic_name().is_some_and(|name| name.ends_with(".invariant.group"))
}

impl Groups {
    pub fn new(source: Definition<'_>, target: Definition<'_>, config: &Config) -> Self {
        let may_change = [source, target].into_iter().any(|side| {
            call_sites(side).any(|site| site.callee.is_some_and(changes_group))
                || config.use_bodies && side.module.declarations().any(changes_group)
        });
        Self { may_change, count: 0, laundered: Vec::new() }
    }
}

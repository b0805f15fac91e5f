//! Which functions each side calls.
//!
//! LLVM's rewritings of library calls rest on readings of C that do not all fit together. The calls
//! that come and go show which reading a pair needs.

use refines_ir::{Location, ModRef};
use rustc_hash::{FxHashMap, FxHashSet};

use super::is_library_function;
use crate::config::Definition;

/// The calls in the text of the two functions.
#[derive(Default)]
pub(super) struct Census {
    /// How often the source and the target call each library function or intrinsic.
    counts: FxHashMap<String, [usize; 2]>,
    /// The functions of which some call in the source may set `errno`.
    may_set_errno: FxHashSet<String>,
    /// Whether the source calls through a pointer.
    pub has_indirect_call: bool,
}

impl Census {
    pub fn new(source: Definition<'_>, target: Definition<'_>) -> Self {
        let mut census = Self::default();
        for (side, Definition { module, function }) in [source, target].into_iter().enumerate() {
            let instructions = function.body.iter().flat_map(|body| body.instructions());
            for call in instructions.filter_map(|instruction| instruction.op.as_call()) {
                let Some(callee) = call.direct_callee().and_then(|id| module.global(id).as_function()) else {
                    census.has_indirect_call |= side == 0;
                    continue;
                };
                let name = match callee.intrinsic_name() {
                    Some(name) => format!("llvm.{name}"),
                    None if is_library_function(&callee.name) => callee.name.clone(),
                    None => continue,
                };
                let mut limits =
                    [&call.attributes, &callee.attributes].into_iter().filter_map(|a| a.memory());
                if side == 0 && limits.all(|memory| memory.at(Location::Errno).contains(ModRef::WRITE)) {
                    census.may_set_errno.insert(name.clone());
                }
                census.counts.entry(name).or_default()[side] += 1;
            }
        }
        census
    }

    /// How many more calls of these functions the target has than the source.
    pub fn gain(&self, names: &[&str]) -> isize {
        let counts = names.iter().filter_map(|&name| self.counts.get(name));
        counts.map(|&[source, target]| target as isize - source as isize).sum()
    }

    /// Whether the two sides call anything a different number of times.
    pub fn has_changed(&self) -> bool {
        self.counts.values().any(|[source, target]| source != target)
    }

    /// Whether the source has no call of the function.
    pub fn is_new(&self, name: &str) -> bool {
        self.counts.get(name).is_none_or(|&[source, _]| source == 0)
    }

    /// Whether the source calls the function, and each time states that it leaves `errno` alone.
    pub fn spares_errno(&self, name: &str) -> bool {
        !self.is_new(name) && !self.may_set_errno.contains(name)
    }
}

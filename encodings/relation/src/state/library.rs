//! The library calls of both sides.
//!
//! LLVM's rewritings of library calls rest on readings of C that do not all fit together. The calls
//! that come and go show which reading a pair needs.

use refines_semantics::library;
use refines_semantics::model::{Definition, ScanSummary};
use refines_term::Term;
use rustc_hash::FxHashMap;

use crate::side::Side;

/// The calls in the text of the two functions.
#[derive(Default)]
pub struct CallCounts {
    /// How often the source and the target call each library function or intrinsic.
    counts: FxHashMap<String, [usize; 2]>,
    /// Whether the source calls through a pointer.
    pub has_indirect_call: bool,
}

impl CallCounts {
    pub fn new(source: Definition<'_>, target: Definition<'_>) -> Self {
        let mut calls = Self::default();
        for (side, Definition { module, function }) in [source, target].into_iter().enumerate() {
            let instructions = function.body.iter().flat_map(|body| body.instructions());
            for call in instructions.filter_map(|instruction| instruction.op.as_call()) {
                let Some(callee) = call.direct_callee().and_then(|id| module.global(id).as_function()) else {
                    calls.has_indirect_call |= side == 0;
                    continue;
                };
                let name = match callee.intrinsic_name() {
                    Some(name) => format!("llvm.{name}"),
                    None if library::is_library_function(&callee.name) => callee.name.clone(),
                    None => continue,
                };
                calls.counts.entry(name).or_default()[side] += 1;
            }
        }
        calls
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
}

/// What the two sides have done with the library.
pub struct LibraryCalls {
    pub counts: CallCounts,
    /// The scans through memory so far.
    pub scans: Vec<ScanSummary>,
    /// When a call of each side has a count that is poison or undef.
    pub undefined_counts: Vec<(Side, Term)>,
}

impl LibraryCalls {
    pub fn new(source: Definition<'_>, target: Definition<'_>) -> Self {
        Self { counts: CallCounts::new(source, target), scans: Vec::new(), undefined_counts: Vec::new() }
    }
}

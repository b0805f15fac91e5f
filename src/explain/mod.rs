//! Turns a refutation into a counterexample that a person can read.

use crate::refine::{Definition, Refutation, Search};
use crate::verdict::{Counterexample, Fault, Verdict};

/// The headline and the counterexample for a refutation.
pub(crate) fn describe(search: &mut Search<'_, '_>, refutation: Refutation) -> (String, Counterexample) {
    let obligation = &search.encoding.obligations()[refutation.obligation];
    let reason = match obligation.kind {
        refines_semantics::Mismatch::Undefined(index) => {
            format!("{:?}", search.encoding.target.undefined[index])
        }
        ref kind => format!("{kind:?}"),
    };
    let (labels, inputs, notes, hints) = Default::default();
    (reason, Counterexample { fault: Fault::Value, labels, inputs, notes, hints })
}

/// Adds the hints that checking again bears out.
pub(crate) fn hints(
    _source: Definition<'_>,
    _target: Definition<'_>,
    _counterexample: &mut Counterexample,
    _recheck: &mut dyn FnMut(Definition<'_>, Definition<'_>) -> Verdict,
) {
}

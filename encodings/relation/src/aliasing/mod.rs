//! What each side promises about aliasing and invariance. The source's promises are used, and each of the
//! target's must follow from them or hold.

mod accesses;
mod arguments;
mod calls;
mod invariance;
mod mirrors;
mod padding;
mod parallel;
mod speculation;
mod threads;

use refines_ir::Module;
use refines_semantics::intrinsics::is_known_intrinsic;
use refines_semantics::model::{MemoryAccess, Run, Step, Undefined};
use refines_term::Term;

use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};

pub use calls::has_annotated_call;
pub use speculation::{note_barred_read, poison_speculated_load};

/// Adds the UB and the obligations that concern whole runs. To be called on the source, at its end.
pub fn relate<'m>(m: &mut PairMachine<'_, 'm>, target: &mut Run<'m>) {
    calls::use_source_calls(m);
    invariance::doubt_earlier_reads(m);
    speculation::doubt_barred_reads(m);
    let mut undefined = parallel::relate_loops(m, target);
    undefined.extend(arguments::added_noalias(m, target));
    undefined.extend(accesses::check_accesses(m, target));
    undefined.extend(calls::check_calls(m, target));
    undefined.extend(invariance::check_ranges(m, target));
    padding::check_padding(m, target);
    threads::note_added_stores(m, target);
    threads::require_atomicity(m, target);
    target.undefined.extend(undefined.into_iter().filter(|it| it.when != Term::FALSE));
}

/// The UB of an access.
fn conflict(access: &MemoryAccess, when: Term, why: &'static str) -> Undefined {
    let bytes = Some((access.place.location(), access.len));
    Undefined { when, why, span: access.span, step: access.step, access: bytes }
}

/// The obligation that the target's step never states `what`, as it does when `when` holds.
fn claim(step: Option<usize>, what: &str, when: Term) -> Obligation {
    Obligation { target_step: step, ..Obligation::never(Mismatch::Claim(what.to_owned()), when) }
}

/// Whether a step calls something other than a known intrinsic.
fn calls_function(module: &Module, step: &Step<'_>) -> bool {
    step.instruction.op.as_call().is_some() && !is_known_intrinsic(module, step.instruction)
}

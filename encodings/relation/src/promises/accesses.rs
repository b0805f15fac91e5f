//! What the two sides promise of the memory that they touch.

use refines_ir::{Instruction, Keyword, Location, ModRef, Op};
use refines_semantics::execute::{Ending, dead_bytes_of};
use refines_semantics::machine::Context;
use refines_semantics::memory;
use refines_semantics::model::{Approximation, Permissions, Place, memory_of, restricted_arguments};
use refines_term::Term;

use crate::machine::PairMachine;
use crate::side::Side;

/// Follows the arguments whose uses either side restricts. A read where only writing is allowed gives poison,
/// which is not encoded: it counts as UB where the target alone bars it.
pub fn watch_arguments(m: &mut PairMachine<'_, '_>) {
    let (source, target, promises) =
        (m.pair.source.function, m.pair.target.function, &mut m.execution.promises);
    let is_narrowed = |&position: &usize| {
        let [before, after] = [source, target].map(|function| &function.params[position].attributes);
        source.params[position].ty.scalar().is_pointer()
            && (after.has(Keyword::NoAlias) && !before.has(Keyword::NoAlias)
                || before.captures() != after.captures()
                || before.initializes() != after.initializes()
                || dead_bytes_of(&source.params[position], Ending::Unwind)
                    != dead_bytes_of(&target.params[position], Ending::Unwind))
    };
    promises.watch(
        [source, target]
            .into_iter()
            .flat_map(restricted_arguments)
            .chain((0..source.params.len()).filter(is_narrowed)),
    );
    if m.side == Side::Target {
        promises.horizon = Some(m.pair.events.final_clock);
        promises.permissions = Permissions::by(target, |allowed| match (allowed(target), allowed(source)) {
            (ModRef::WRITE, ModRef::WRITE) => ModRef::READ_WRITE,
            (own, _) => own,
        });
        let [before, after] = [source, target].map(|function| memory_of(function).at(Location::Other));
        promises.permissions.trusts_copies = after.contains(before);
    }
}

/// From an invariant load of the source on, its bytes may not change.
pub fn use_invariant_load(m: &mut PairMachine<'_, '_>, place: Place, len: u64) {
    if m.side == Side::Source && !m.is_in_cut_loop() {
        // If the bytes have no encoding, the load itself says so.
        _ = memory::fix_bytes(m, m.terms().ones(64), place, len);
    }
}

/// What `!amdgpu.noclobber` promises may follow from facts about calls that are not encoded.
pub fn doubt_no_clobber(m: &mut PairMachine<'_, '_>, instruction: &Instruction) {
    if m.side == Side::Target
        && matches!(instruction.op, Op::Load { .. })
        && instruction.attachment("amdgpu.noclobber").is_some()
    {
        m.approximate_when(Term::TRUE, Approximation::NoClobber);
    }
}

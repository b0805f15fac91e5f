//! The bytes that `!tbaa.struct` lets a copy leave out.

use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, MemoryAccess, Run};
use refines_term::Term;

use super::claim;
use super::mirrors::unmirrored;
use crate::machine::PairMachine;
use crate::obligation::Obligation;

/// Requires each byte that the target calls padding to be padding in the source, where it is read or where it is
/// written.
pub fn check_padding(m: &mut PairMachine<'_, '_>, target: &Run<'_>) {
    let t = m.terms();
    let ours: Vec<MemoryAccess> = m.execution.run.padding.iter().flatten().copied().collect();
    for gap in &target.padding {
        let offset = t.var(m.objects().address_width);
        let when =
            t.all(gap.iter().map(|it| unmirrored(t, it, t.add(it.place.address, offset), ours.iter())));
        let is_new_local = |it: &MemoryAccess| {
            let of = it.place.provenance;
            of.is_local(t) == Term::TRUE
                && m.execution.run.accesses.iter().all(|ours| ours.place.provenance.object != of.object)
        };
        // Between two parts of split locals, the bytes have no place in the source.
        let doubt = gap.iter().any(is_new_local).then_some(Approximation::UnpairedLocal);
        m.require(Obligation {
            doubt,
            ..claim(gap[1].step, "calls bytes padding that the source copies", when)
        });
    }
}

//! A write as LLVM may make it when it copies bytes as an integer, or drops a store of undef.

use refines_term::Term;

use super::contents::{read_bytes, regions_of, write_exactly};
use crate::machine::Machine;
use crate::model::{Assumption, Data, Place};
use crate::value::Lane;

/// A longer write is looked at only at the byte at which memories are compared.
const MAX_BYTES: u64 = 256;

/// Writes `len` bytes, and makes poison of them if a copy has a poison byte, or if undef is written over poison.
pub(super) fn write_as_integer<'m>(m: &mut impl Machine<'m>, place: Place, len: Term, data: Data) {
    let t = m.terms();
    let (part, size) = match t.as_u64(len) {
        Some(size @ 1..=MAX_BYTES) => (place, size),
        _ => (Place { address: m.objects().probe.address, align: 1, ..place }, 1),
    };
    let old = m.when(Term::FALSE, |m| read_bytes(m, part, size as u32, false));
    write_exactly(m, place, len, data);
    let new = m.when(Term::FALSE, |m| read_bytes(m, part, size as u32, false));
    let (Ok(old), Ok(new)) = (old, new) else { return };

    let spreads = match data {
        Data::Copy { .. } if new.poison_flags.is_some() => new.lane.poison,
        Data::Undef => m.copies_poison(),
        _ => Term::FALSE,
    };
    let stays = t.and(old.lane.poison, m.may_vary(new.lane));
    let is_poison = m.plain(t.and(t.ult(t.sub(part.address, place.address), len), t.or(spreads, stays)));
    if is_poison == Term::FALSE {
        return;
    }
    m.assume(Assumption::BytesAsIntegers);
    let (exact, size) = (m.state().clone(), m.amount(size));
    m.when(is_poison, |m| write_exactly(m, part, size, Data::Fill(Lane::new(t.zero(8), Term::TRUE))));
    for region in regions_of(m, place.provenance) {
        let [poisoned, exact] =
            [m.state(), &exact].map(|state| state.memory_of(region).expect("the state has the region"));
        let either = m.world_mut().log.merge(is_poison, poisoned, exact);
        m.state_mut().set_memory(region, either);
    }
}

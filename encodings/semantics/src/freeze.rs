//! `freeze`.

use refines_term::Term;

use crate::machine::{Choice, Machine, Observation};
use crate::value::{Lane, Provenance, Value};

/// Fixes every use of undef in the value, and gives each poison lane arbitrary bits. A pointer that was
/// poison has no provenance.
pub fn freeze<'m>(m: &mut impl Machine<'m>, value: &[Lane]) -> Value {
    let (t, fixed) = (m.terms(), m.fix_undef(value));
    let freeze_lane = |(fixed, &lane): (Lane, &Lane)| {
        let mut result = Lane { poison: Term::FALSE, ..fixed };
        if fixed.poison != Term::FALSE {
            let default = m.plain(lane.bits);
            let bits = m.choose(Choice::Freeze, &[lane.bits, lane.poison], default);
            let any =
                Lane { bits, poison: Term::FALSE, provenance: lane.provenance.map(|_| Provenance::none(t)) };
            result = Lane::ite(t, fixed.poison, any, result);
        }
        m.notice(Observation::Frozen { lane, result });
        result
    };
    fixed.into_iter().zip(value).map(freeze_lane).collect()
}

//! Memory as it is compared: one arbitrary byte, the probe, stands for all.

use refines_semantics::model::Region;
use refines_semantics::value::Lane;
use refines_term::Term;

/// A region, read at the probe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProbedByte {
    pub region: Region,
    /// Whether the probe is on a byte that can be seen.
    pub when: Term,
    pub byte: Lane,
    pub alive: Term,
}

/// All that can be seen of memory at one point.
pub type View = Vec<ProbedByte>;

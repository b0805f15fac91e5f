//! Objective-C's automatic reference counting (ARC).
//!
//! Retains and releases are not events, so they may move and vanish. Each side only notes them in a
//! trace, with the uses of pointers and the events around them. Once both traces are known, the
//! counts are worked out from them, and the target must keep the source's balance and must not use
//! an object that it has let die. `docs/arc.md` gives the model in full.

mod balance;
mod call;
mod family;
mod lifetime;
mod runtime;
mod tally;
mod trace;

use refines_term::Term;

pub(crate) use call::ATTACHED_CALL;
pub(crate) use trace::Traces;

use crate::assumption::Assumption;
use crate::encoder::Encoder;
use crate::encoding::{Result, Run};

/// What a proof rests on if the two sides differ in when they hold an object.
const CONVENTIONS: [Assumption; 4] = [
    Assumption::ArcBalancedCallees,
    Assumption::ArcIndependentPointers,
    Assumption::ArcImpreciseLifetime,
    Assumption::ArcResultNotInPool,
];

/// An object that either side retains or releases.
#[derive(Clone, Debug)]
pub struct CountedObject {
    /// What the provenance of a pointer to it holds.
    pub number: Term,
    /// Whether the target is wrong about this object.
    pub is_at_fault: Term,
    pub source: Vec<CountAt>,
    pub target: Vec<CountAt>,
}

/// How many references an object has around one step. The numbers are signed.
#[derive(Clone, Copy, Debug)]
pub struct CountAt {
    pub step: usize,
    /// Whether the step is executed with a pointer to the object.
    pub mentions: Term,
    pub before: Term,
    pub after: Term,
}

impl<'m> Encoder<'_, 'm> {
    /// Requires the target to count references as the source does. Both have been executed.
    pub(crate) fn compare_counts(&mut self, target: &mut Run<'m>) -> Result<()> {
        let Some(traces) = self.world.arc.take().filter(Traces::has_counts) else { return Ok(()) };
        self.world.assume(Assumption::ArcDeallocation);
        if traces.are_alike() {
            return Ok(());
        }
        CONVENTIONS.into_iter().for_each(|convention| self.world.assume(convention));
        if traces.matters(self.t) != Term::TRUE {
            self.world.assume(Assumption::ArcNoExceptions);
        }
        let families = self.families(&traces)?;
        let accounts = families
            .iter()
            .map(|family| self.account(&traces, |lane| family.has(lane)))
            .collect::<Result<Vec<_>>>()?;
        let imbalances = self.require_balance(&traces, &accounts)?;
        self.world.counted = self.require_lifetimes(&traces, &families, &accounts, target);
        for (object, imbalance) in self.world.counted.iter_mut().zip(imbalances) {
            object.is_at_fault = self.t.or(object.is_at_fault, imbalance);
        }
        self.doubt_coincidences(&families);
        Ok(())
    }
}

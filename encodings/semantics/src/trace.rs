//! What instructions do beyond giving a result, kept so that a counterexample can tell of it.
//!
//! No obligation depends on anything here.

use refines_term::Term;

use crate::encoder::Encoder;
use crate::memory::Location;

/// Something that a step does if `when` holds.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub step: usize,
    pub when: Term,
    pub kind: EffectKind,
}

/// The sorts of [`Effect`]. Objects are given by their numbers.
#[derive(Clone, Copy, Debug)]
pub enum EffectKind {
    /// It reads so many bytes.
    Read(Location, Term),
    /// It writes so many bytes.
    Write(Location, Term),
    /// An unknown callee may write to the object, or else to all that are not local.
    Clobber(Option<Term>),
    /// It ends the life of the object.
    Free(Term),
    /// It advances the clock to that time, which ends each object whose [`Extent::death`] has come.
    Tick(Term),
    /// The environment answers an event, or a call that writes nothing.
    Answer {
        /// For an event, a number that grows along a run, and that matching events share.
        event: Option<Term>,
        halts: Term,
        unwinds: Term,
    },
}

/// Where an object lies, and how long it lives.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub address: Term,
    pub size: Term,
    /// The time at which someone else frees it. The clock starts at 0.
    pub death: Term,
}

impl Encoder<'_, '_> {
    /// Notes that the current instruction has an effect if `condition` holds.
    pub(crate) fn trace(&mut self, condition: Term, kind: EffectKind) {
        if let Some(step) = self.step {
            self.run.effects.push(Effect { step, when: self.t.and(self.active(), condition), kind });
        }
    }
}

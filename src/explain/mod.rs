//! Turns a refutation into a counterexample that a person can read.
//!
//! The model is first made small. Evaluating the encoding's terms in it then replays both functions, and
//! each module adds to the [`Story`] what it knows of those two runs. Nothing here can change a verdict.

mod counts;
mod events;
mod flow;
mod hints;
mod memory;
mod path;
mod poison;
mod replay;
mod shrink;
mod story;
mod text;
mod undefined;
mod values;

use refines_relation::{Mismatch, Obligation, Side};

pub(crate) use hints::{Suspect, hints};
use replay::Replay;
use story::Story;

use crate::refine::{Refutation, Search};
use crate::verdict::{Counterexample, Fault};

/// The headline and the counterexample for a refutation.
pub(crate) fn describe(search: &mut Search<'_, '_>, refutation: Refutation) -> (String, Counterexample) {
    let Refutation { obligation, model } = shrink::shrink(search, refutation);
    let replay = Replay::new(search, &model);
    let mut story = Story::new(&replay);
    let (fault, headline) = story.fault(&search.encoding.obligations()[obligation]);
    story.tell_counts();
    story.tell_undef();
    story.tell_parting();
    story.tell_paths();
    story.tell_values();
    story.tell_memory();
    story.tell_calls();
    story.tell_settings(search.config);
    (headline, story.finish(fault))
}

impl Story<'_, '_> {
    /// Tells of the first thing that goes wrong, and gives the headline.
    fn fault(&mut self, obligation: &Obligation) -> (Fault, String) {
        let replay = self.replay;
        let source_step = obligation.source_step.unwrap_or(replay.source.last());
        let target_step = match obligation.kind {
            Mismatch::Undefined(_) => None,
            Mismatch::MissingEvent | Mismatch::Ending(_) => {
                obligation.target_step.or_else(|| replay.next_target_event(obligation.source_step))
            }
            _ => obligation.target_step,
        };
        let (target_event, target_step) = (target_step, target_step.unwrap_or(replay.target.last()));
        if let Some((step, undefined)) = replay.first_undefined().filter(|&(step, _)| step <= target_step) {
            return (Fault::Undefined, self.undefined(step, undefined));
        }
        self.ends = [source_step, target_step];
        match &obligation.kind {
            Mismatch::Result(ty) => self.result(obligation, ty),
            Mismatch::Argument(position, ty) => self.argument(obligation, *position, ty),
            Mismatch::Memory(at) => (Fault::Memory, self.bytes(obligation, *at)),
            Mismatch::Liveness(object) => (Fault::Memory, self.liveness(obligation, *object)),
            Mismatch::MissingEvent | Mismatch::Ending(_) => {
                self.other_event(obligation.source_step, target_event)
            }
            Mismatch::ExtraCall => (Fault::Event, self.extra_call()),
            Mismatch::Count(clause) => (Fault::Memory, self.claim(obligation, clause)),
            Mismatch::Claim(claim) => (Fault::Event, self.claim(obligation, claim)),
            Mismatch::Undefined(_) | Mismatch::Induction(_) => (
                Fault::Value,
                self.claim(obligation, &format!("does not refine {}", replay.name(Side::Source))),
            ),
        }
    }
}

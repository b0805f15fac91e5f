//! Puts a counterexample, or the reason for another verdict, into words.
//!
//! Each module adds to the [`Story`] what it knows of the two runs. Nothing here can change a verdict.

mod counts;
mod events;
pub(crate) mod execution;
mod memory;
mod path;
mod poison;
pub(crate) mod reason;
mod replay;
mod story;
pub(crate) mod text;
mod undefined;
mod values;

use refines_check::counterexample::{Counterexample, Mismatch, Violation};
use refines_check::{Evidence, Side};

use replay::Replay;
use story::Story;

use crate::test_vector::TestVector;
use crate::verdict::{Explanation, Fault};

/// The headline and the explanation of a counterexample.
pub(crate) fn describe(evidence: &Evidence<'_>) -> (String, Explanation) {
    let (headline, explanation) = match evidence {
        Evidence::Model(counterexample) => describe_model(counterexample),
        Evidence::Execution(execution) => execution::describe(execution),
    };
    (headline, Explanation { vector: TestVector::of(evidence), ..explanation })
}

fn describe_model(counterexample: &Counterexample<'_>) -> (String, Explanation) {
    let replay = Replay(counterexample);
    let mut story = Story::new(&replay);
    let (fault, headline) = story.fault(&counterexample.violation);
    story.tell_counts();
    story.tell_undef();
    story.tell_parting();
    story.tell_paths();
    story.tell_values();
    story.tell_memory();
    story.tell_calls();
    story.tell_settings();
    (headline, story.finish(fault))
}

impl Story<'_, '_> {
    /// Tells of the first thing that goes wrong, and gives the headline.
    fn fault(&mut self, violation: &Violation) -> (Fault, String) {
        let replay = self.replay;
        let source_step = violation.source_step.unwrap_or(replay.source.last());
        let target_step = match violation.kind {
            Mismatch::Undefined => None,
            Mismatch::Event => {
                violation.target_step.or_else(|| replay.next_target_event(violation.source_step))
            }
            _ => violation.target_step,
        };
        let (target_event, target_step) = (target_step, target_step.unwrap_or(replay.target.last()));
        if let Some((step, undefined)) = replay.first_undefined().filter(|&(step, _)| step <= target_step) {
            return (Fault::Undefined, self.undefined(step, undefined));
        }
        self.ends = [source_step, target_step];
        match &violation.kind {
            Mismatch::Result(ty) => self.result(violation, ty),
            Mismatch::Argument(position, ty) => self.argument(violation, *position, ty),
            Mismatch::Memory(at, around) => (Fault::Memory, self.bytes(violation, at, around)),
            Mismatch::Liveness(object) => (Fault::Memory, self.liveness(violation, object)),
            Mismatch::Event => self.other_event(violation.source_step, target_event),
            Mismatch::ExtraCall => (Fault::Event, self.extra_call()),
            Mismatch::Count(clause) => (Fault::Memory, self.claim(violation, clause)),
            Mismatch::Claim(claim) => (Fault::Event, self.claim(violation, claim)),
            Mismatch::Undefined => (
                Fault::Value,
                self.claim(violation, &format!("does not refine {}", replay.name(Side::Source))),
            ),
        }
    }
}

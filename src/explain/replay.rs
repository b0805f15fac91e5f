//! The two runs of a counterexample, as the other modules put them into words.

use std::ops::Deref;

use refines_check::Side;
use refines_check::counterexample::{Counterexample, Undefined};

/// A counterexample, with the methods that word its parts.
pub(super) struct Replay<'a>(pub &'a Counterexample<'a>);

impl<'a> Deref for Replay<'a> {
    type Target = Counterexample<'a>;

    fn deref(&self) -> &Self::Target {
        self.0
    }
}

impl<'a> Replay<'a> {
    /// What a report calls one side.
    pub fn name(&self, side: Side) -> String {
        match side {
            _ if self.source.definition.function.name != self.target.definition.function.name => {
                format!("@{}", self.run(side).definition.function.name)
            }
            Side::Source => "the source".to_owned(),
            Side::Target => "the target".to_owned(),
        }
    }

    /// The first UB of the target, with the step at which it comes about.
    pub fn first_undefined(&self) -> Option<(usize, &'a Undefined)> {
        let undefined = self.0.undefined.as_ref()?;
        let is_on_entry = self.target.parameter_at(undefined.span).is_some();
        Some((undefined.step.unwrap_or(if is_on_entry { 0 } else { self.target.last() }), undefined))
    }
}

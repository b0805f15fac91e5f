//! The strategy for a rule: its instances from the smallest width on, and then all widths at once.

mod automaton;
mod polynomial;
mod refinement;
#[cfg(test)]
mod tests;
mod words;

use std::ops::Range;
use std::time::Instant;

use refines_relation::Definition;
use refines_rule::{Instance, Rule};
use refines_solve::Stop;
use refines_solve::meter::clock;

use crate::discharge::Proof;
use crate::functions;
use crate::outcome::Outcome;
use crate::reason::Reason;
use crate::settings::Settings;
pub use refinement::holds_at_all_widths;

/// The widest type variable that is checked by itself.
pub const MAX_WIDTH: u32 = 64;

/// How many widths are checked one by one before all are tried at once.
const FIRST_WIDTHS: u32 = 3;

/// What checking a rule finds.
pub enum RuleOutcome {
    /// It holds at every legal choice of widths.
    AllWidths(Proof),
    /// It holds where no type variable is wider than this. If that is below [`MAX_WIDTH`], with the reason.
    UpTo(u32, Proof, Option<Reason>),
    /// The narrowest instance that fails.
    Refuted(Instance),
    Unknown(Reason),
    /// What has no encoding, and the rule's line.
    Unsupported(String, Range<usize>),
    /// Why the rule is no valid IR, and its line.
    Invalid(String, Range<usize>),
    /// No choice of widths meets the constraints.
    Untypable,
}

/// Checks that a rule's target refines its source.
pub fn check(rule: &Rule, settings: &Settings, deadline: Instant) -> RuleOutcome {
    let (mut proof, mut widths, is_free) = (None::<Proof>, 0, rule.types.has_free_width());
    let stop = |proof: Option<Proof>, covered, reason| match proof.filter(|_| covered > 0) {
        Some(proof) => RuleOutcome::UpTo(covered, proof, Some(reason)),
        None => RuleOutcome::Unknown(reason),
    };
    let mut covered = 0;
    for width in 1..=if is_free { MAX_WIDTH } else { 1 } {
        let mut has_instances = false;
        for typing in rule.types.typings(width) {
            if clock::now() > deadline {
                return stop(proof, covered, Reason::Stopped(Stop::Timeout));
            }
            for output in rule.outputs.iter().filter(|_| typing.is_legal()) {
                let next = match check_instance(Instance::new(rule, &typing, output), settings, deadline) {
                    RuleOutcome::AllWidths(next) => next,
                    RuleOutcome::Unknown(reason) => return stop(proof, covered, reason),
                    other => return other,
                };
                (proof, has_instances) = (proof.into_iter().chain([next]).reduce(Proof::and), true);
            }
        }
        if has_instances {
            (covered, widths) = (width, widths + 1);
            let is_whole =
                !is_free || widths == FIRST_WIDTHS && holds_at_all_widths(rule, settings.undef_inputs);
            if let Some(proof) = proof.take_if(|_| is_whole) {
                return RuleOutcome::AllWidths(proof);
            }
        }
    }
    proof.map_or(RuleOutcome::Untypable, |proof| RuleOutcome::UpTo(MAX_WIDTH, proof, None))
}

/// Checks an instance, as a rule that has no type variable.
fn check_instance(instance: Instance, settings: &Settings, deadline: Instant) -> RuleOutcome {
    let origin = |line: usize| instance.origins[(line - 1).min(instance.origins.len() - 1)].clone();
    let module = match refines_ir::parse(instance.text.clone()) {
        Ok(module) => module,
        Err(error) => {
            let line = 1 + instance.text[..error.span().start as usize].matches('\n').count();
            return RuleOutcome::Invalid(error.to_string(), origin(line));
        }
    };
    let [source, target] = Instance::FUNCTIONS.map(|name| Definition {
        module: &module,
        function: module.find_function(name).expect("an instance has both"),
    });
    match functions::decide(source, target, settings, deadline) {
        Outcome::Proved(proof) => RuleOutcome::AllWidths(proof),
        Outcome::Incorrect(_) => RuleOutcome::Refuted(instance),
        Outcome::Unknown(reason) => RuleOutcome::Unknown(reason),
        Outcome::Unsupported { what, line, .. } => RuleOutcome::Unsupported(what, origin(line)),
        Outcome::Bounded(_) => unreachable!("a rule has no loop and no scalable vector"),
    }
}

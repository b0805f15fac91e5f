//! How far a pipeline has come. It goes over the module's functions in several rounds.

use std::sync::{Arc, Mutex};

use indicatif::{ProgressBar, ProgressStyle};
use rustc_hash::FxHashSet;

const TEMPLATE: &str =
    "{spinner} round {prefix} {bar:30} {pos}/{len} functions, {eta} left; {msg} checked, {elapsed}";

/// Written by whoever reads a pipeline's steps, and shown by the report.
#[derive(Clone, Default)]
pub(crate) struct Rounds(Arc<Mutex<Round>>);

#[derive(Default)]
struct Round {
    /// What the pipeline calls it, and its place among the rounds that have had a step.
    id: Option<usize>,
    number: usize,
    /// The functions that have had a step in this round.
    reached: FxHashSet<String>,
    functions: usize,
}

impl Rounds {
    pub fn start(&self, functions: usize) {
        self.with(|round| round.functions = functions);
    }

    pub fn reach(&self, id: usize, function: &str) {
        self.with(|round| {
            if round.id.replace(id) != Some(id) {
                round.number += 1;
                round.reached.clear();
            }
            round.reached.insert(function.to_owned());
        });
    }

    /// Shows the functions done and the time left in this round, once a round has begun.
    pub(super) fn show(&self, bar: &ProgressBar, steps: usize) -> bool {
        let (number, reached, functions) = self.with(|it| (it.number, it.reached.len(), it.functions));
        if number == 0 {
            return false;
        }
        let is_new = bar.prefix() != number.to_string();
        bar.set_length(functions.max(reached) as u64);
        // The last one reached is still under way.
        bar.set_position(reached as u64 - 1);
        bar.set_message(steps.to_string());
        if is_new {
            bar.set_prefix(number.to_string());
            bar.set_style(ProgressStyle::with_template(TEMPLATE).expect("the template is valid"));
            bar.reset_eta();
        }
        true
    }

    fn with<T>(&self, work: impl FnOnce(&mut Round) -> T) -> T {
        work(&mut self.0.lock().expect("nothing panics under this lock"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_round_counts_its_own_functions() {
        let (rounds, bar) = (Rounds::default(), ProgressBar::hidden());
        rounds.start(5);
        assert!(!rounds.show(&bar, 0));
        let shown = [(3, "f"), (3, "f"), (3, "g"), (7, "f")].map(|(round, function)| {
            rounds.reach(round, function);
            rounds.show(&bar, 0);
            format!("{} {}/{}", bar.prefix(), bar.position(), bar.length().unwrap())
        });
        assert_eq!(shown, ["1 0/5", "1 0/5", "1 1/5", "2 0/5"]);
    }
}

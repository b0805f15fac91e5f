//! The choices that the target has made, and the witnesses of the source's.

use refines_semantics::machine::Choice;
use refines_semantics::value::SetId;
use refines_term::{Substitution, Term, Terms};
use rustc_hash::FxHashMap;

use crate::marks::SOURCE_COMMITMENT;

/// What is chosen, and the terms that the choice is about.
type Situation = (Choice, Vec<Term>);

/// The commitments of one pair.
pub struct Commitments {
    /// The target's variables, each with the condition under which it is chosen.
    pub of_target: FxHashMap<Situation, Vec<(Term, Term)>>,
    /// How often the source has been in each situation.
    pub visits: FxHashMap<Situation, usize>,
    /// What the target froze a pick from each set to.
    pub frozen_picks: FxHashMap<SetId, Term>,
    /// From the plain bits of each lane that the target freezes to the result.
    pub frozen_lanes: Substitution,
    pub guesses: Substitution,
    /// The variables by which the environment ends a run at an event, and what makes them all false.
    pub stops: Vec<Term>,
    pub unstopped: Substitution,
    pub open: Vec<Commitment>,
    /// When the source makes a choice that was replaced by its witness.
    pub guessed: Vec<Term>,
}

impl Default for Commitments {
    fn default() -> Self {
        Self {
            of_target: FxHashMap::default(),
            visits: FxHashMap::default(),
            frozen_picks: FxHashMap::default(),
            frozen_lanes: Substitution::anywhere(),
            guesses: Substitution::new(SOURCE_COMMITMENT),
            stops: Vec::new(),
            unstopped: Substitution::anywhere(),
            open: Vec::new(),
            guessed: Vec::new(),
        }
    }
}

impl Commitments {
    /// The term with each open choice of the source replaced by its obvious witness.
    pub fn as_guessed(&mut self, t: &Terms, term: Term) -> Term {
        self.guesses.apply(t, term)
    }

    /// Notes a variable that may end the run at an event. No commitment may depend on it: the source could
    /// match an event where the run ends there, and choose later UB in place of a match where it goes on.
    pub fn note_stop(&mut self, stop: Term) {
        if stop != Term::FALSE {
            self.stops.push(stop);
            self.unstopped.insert(stop, Term::FALSE);
        }
    }

    /// The target's choice in the same situation: the one made on the same path, if that is clear.
    pub fn counterpart(&mut self, t: &Terms, situation: Situation, active: Term) -> Option<Term> {
        let choices = self.of_target.get(&situation)?;
        let visit = self.visits.entry(situation).or_default();
        let (when, in_turn) = choices[(*visit).min(choices.len() - 1)];
        *visit += 1;
        if when == active {
            return Some(in_turn);
        }
        let others = choices.iter().rev().fold(in_turn, |rest, &(when, choice)| t.ite(when, choice, rest));
        Some(self.unstopped.apply(t, t.ite(when, in_turn, others)))
    }
}

/// A choice that the source makes, left open.
#[derive(Clone, Copy, Debug)]
pub struct Commitment {
    pub variable: Term,
    /// The obvious witness.
    pub guess: Term,
    /// Whether every value is a legal choice. If not, only the guess may be used in a proof.
    pub is_free: bool,
}

//! Commitments: choices that are made once for each execution of an instruction.
//!
//! The target's are variables. The source's have an obvious witness, the target's choice in the
//! same situation, which either takes their place at once or is kept as the first to try.

use refines_term::{Substitution, Term, Terms};
use rustc_hash::FxHashMap;

use crate::approximation::Approximation;
use crate::config::Side;
use crate::encoder::Encoder;
use crate::encoding::Commitment;
use crate::marks::{PICK, SOURCE_COMMITMENT, TARGET_COMMITMENT};
use crate::undef::SetId;
use crate::value::{Lane, Value};

/// What is chosen, and the terms that the choice is about.
type Situation = (&'static str, Vec<Term>);

/// The commitments of one pair.
pub(crate) struct Commitments {
    /// The target's variables, each with the condition under which it is chosen.
    of_target: FxHashMap<Situation, Vec<(Term, Term)>>,
    /// How often the source has been in each situation.
    visits: FxHashMap<Situation, usize>,
    /// What the target froze a pick from each set to.
    frozen_picks: FxHashMap<SetId, Term>,
    /// From the plain bits of each lane that the target freezes to the result.
    frozen_lanes: Substitution,
    guesses: Substitution,
    /// The variables by which the environment ends a run at an event, and what makes them all false.
    pub stops: Vec<Term>,
    unstopped: Substitution,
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
    fn counterpart(&mut self, t: &Terms, situation: Situation, active: Term) -> Option<Term> {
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

impl Encoder<'_, '_> {
    /// Chooses bits as wide as `fallback`, every value of which must be legal.
    ///
    /// The source's witness is the target's choice of the same `kind` about the same terms, or else
    /// `fallback`, which must mention no pick.
    pub(crate) fn commit(&mut self, kind: &'static str, about: &[Term], fallback: Term) -> Term {
        let (t, active) = (self.t, self.active());
        let commitments = &mut self.world.commitments;
        if self.side == Side::Target {
            let variable = t.marked_var(t.width(fallback), TARGET_COMMITMENT);
            commitments.of_target.entry((kind, about.to_vec())).or_default().push((active, variable));
            return variable;
        }
        let about = about.iter().map(|&term| commitments.guesses.apply(t, term)).collect();
        let active = commitments.guesses.apply(t, active);
        let counterpart = commitments.counterpart(t, (kind, about), active);
        let guess = counterpart.filter(|&choice| !self.world.cuts.lies_ahead(t, choice)).unwrap_or(fallback);
        self.commit_source(guess, true)
    }

    /// A choice of the source whose witness is `guess`. Unless `is_free`, other values may be illegal.
    pub(crate) fn commit_source(&mut self, guess: Term, is_free: bool) -> Term {
        let (t, active) = (self.t, self.active());
        if self.world.cuts.lies_ahead(t, guess) {
            self.world.leave_unchecked(Approximation::ChoiceDependsOnLoop);
        }
        let commitments = &mut self.world.commitments;
        if !self.config.open_commitments {
            commitments.guessed.push(active);
            return guess;
        }
        let guess = commitments.guesses.apply(t, guess);
        let variable = t.marked_var(t.width(guess), SOURCE_COMMITMENT);
        commitments.guesses.insert(variable, guess);
        commitments.open.push(Commitment { variable, guess, is_free });
        variable
    }

    /// `freeze`: fixes every pick, and gives each poison lane some value.
    pub(crate) fn freeze(&mut self, value: &[Lane]) -> Value {
        let t = self.t;
        let terms: Vec<Term> = value.iter().flat_map(|lane| lane.terms()).collect();
        let mut fixed = Substitution::new(PICK);
        for pick in t.variables(&terms, PICK) {
            fixed.insert(pick, self.freeze_pick(pick, &terms));
        }
        value.iter().map(|&lane| self.freeze_poison(lane, lane.map(|term| fixed.apply(t, term)))).collect()
    }

    fn freeze_pick(&mut self, pick: Term, within: &[Term]) -> Term {
        let id = self.world.undefs.owner(pick).0;
        let set = self.world.undefs.set(id);
        let (plain, origin) = (set.plain, set.origin);
        let fallback = self.world.commitments.frozen_picks.get(&id).copied().unwrap_or(plain);
        let first_open = self.world.commitments.open.len();
        let choice = self.commit("pick", &[within, &[pick]].concat(), fallback);
        if self.side == Side::Target {
            self.world.commitments.frozen_picks.entry(id).or_insert(choice);
        }
        for commitment in &mut self.world.commitments.open[first_open..] {
            commitment.is_free = origin.allows_any();
        }
        choice
    }

    /// `fixed` is `lane` with its picks fixed.
    fn freeze_poison(&mut self, lane: Lane, fixed: Lane) -> Lane {
        let t = self.t;
        let plain = self.world.undefs.plain(t, lane.bits);
        let mut result = fixed;
        if fixed.poison != Term::FALSE {
            // Where the target has pushed the freeze into the operands, this is what it computes.
            let fallback = match self.side {
                Side::Source => self.world.commitments.frozen_lanes.apply(t, plain),
                Side::Target => plain,
            };
            let bits = self.commit("freeze", &[lane.bits, lane.poison], fallback);
            let provenance = lane.provenance.map(|_| crate::memory::Provenance::none(t));
            let chosen = Lane { bits, poison: Term::FALSE, provenance };
            result = Lane::ite(t, fixed.poison, chosen, Lane { poison: Term::FALSE, ..fixed });
        }
        if self.side == Side::Target && t.as_const(plain).is_none() {
            self.world.commitments.frozen_lanes.insert(plain, result.bits);
        }
        result
    }
}

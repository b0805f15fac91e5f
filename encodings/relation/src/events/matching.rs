//! Finds which of the target's events the source's may be.
//!
//! An event of the source matches the one that the target has after the same event as before.

use std::cmp::Reverse;

use refines_semantics::machine::Context;
use refines_semantics::model::Position;
use refines_term::{Term, Terms};

use crate::machine::PairMachine;

/// How many of the likeliest events the prover is asked to confirm.
const MAX_GUESSES: usize = 2;

/// Of events given by when they happen and what came before, those that the current one may
/// match: the index of each, and the condition under which it does.
pub fn narrow_matches(
    m: &mut PairMachine<'_, '_>,
    events: &[(Term, &Position)],
    likeness: impl Fn(usize) -> u32,
) -> Vec<(usize, Term)> {
    let (t, active, last) = (m.terms(), m.active(), m.execution.state.last_event.clone());
    if let Some(index) = events.iter().position(|&(when, previous)| when == active && *previous == last) {
        return vec![(index, Term::TRUE)];
    }
    let may_follow = |previous: &Position| {
        previous.possible().iter().any(|event| last.possible().binary_search(event).is_ok())
    };
    let conditions = events.iter().enumerate().filter(|(_, (_, previous))| may_follow(previous));
    let mut matches: Vec<(usize, Term)> = conditions
        .map(|(index, &(when, previous))| (index, t.and(when, t.eq(previous.number, last.number))))
        .collect();
    matches.retain(|&(_, is)| t.and(active, is) != Term::FALSE);
    if matches.len() > 1 {
        matches.sort_by_key(|&(index, _)| Reverse(likeness(index)));
        if let Some(&(index, _)) =
            matches.iter().take(MAX_GUESSES).find(|&&(_, is)| m.is_impossible(t.and(active, t.not(is))))
        {
            return vec![(index, Term::TRUE)];
        }
        matches.retain(|&(_, is)| !m.is_impossible(t.and(active, is)));
    }
    matches
}

/// The conditions of the matches, the last made to cover the case that none holds. That case is a
/// failure in any event, so what follows it does not matter.
pub fn exhaustive(t: &Terms, matches: &[(usize, Term)]) -> Vec<Term> {
    let Some((_, others)) = matches.split_last() else { return Vec::new() };
    let others: Vec<Term> = others.iter().map(|&(_, is)| is).collect();
    [&others[..], &[t.not(t.any(others.iter().copied()))]].concat()
}

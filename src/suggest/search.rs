//! Checks changed pairs within one budget, and finds the largest and smallest sets of changes that are proved.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use refines_check::{Outcome, Settings, functions};
use refines_solve::meter::clock;

use super::change::{Change, Sides, apply};
use crate::input::pair::Version;
use crate::report::record::Answer;
use crate::report::suggestion::{Rewritten, Suggestion, SuggestionKind};
use crate::verdict::Verdict;

/// Into how many trials the budget is divided, so that one slow trial leaves time for the others.
const SLOW_TRIALS: u32 = 4;

/// The most sets that one search gives.
const MAX_SETS: usize = 3;

pub(super) struct Search<'a> {
    pub sides: Sides<'a>,
    pub settings: &'a Settings,
    pub deadline: Instant,
    /// Whether some trial was left undecided.
    pub is_incomplete: bool,
    for_one_trial: Duration,
    /// The assumptions that a proof may rest on, if not any.
    assumptions: Option<&'a [String]>,
    verdicts: HashMap<Vec<Change>, Verdict>,
}

impl<'a> Search<'a> {
    pub fn until(sides: Sides<'a>, settings: &'a Settings, deadline: Instant) -> Self {
        let (for_one_trial, verdicts) = (settings.timeout, HashMap::new());
        Self { sides, settings, deadline, is_incomplete: false, for_one_trial, assumptions: None, verdicts }
    }

    pub fn within_budget(sides: Sides<'a>, settings: &'a Settings) -> Self {
        let search = Self::until(sides, settings, clock::now() + settings.timeout);
        Self { for_one_trial: settings.timeout / SLOW_TRIALS, ..search }
    }

    /// Counts no proof that rests on other assumptions than these.
    pub fn assume_only(&mut self, assumptions: &'a [String]) {
        self.assumptions = Some(assumptions);
    }

    /// The verdict for the pair with some changes. A proof that any target would have is none.
    pub fn verdict(&mut self, changes: &[Change]) -> Verdict {
        if let Some(&verdict) = self.verdicts.get(changes) {
            return verdict;
        }
        let has_time = clock::now() < self.deadline;
        let changed = has_time.then(|| apply(self.sides, changes)).flatten();
        self.is_incomplete |= !has_time;
        let verdict = changed.map_or(Verdict::Unknown, |[source, target]| {
            let deadline = self.deadline.min(clock::now() + self.for_one_trial);
            self.judge(&functions::decide(source.definition(), target.definition(), self.settings, deadline))
        });
        self.verdicts.insert(changes.to_vec(), verdict);
        verdict
    }

    fn judge(&mut self, outcome: &Outcome<'_>) -> Verdict {
        let answer = Answer::from_outcome(outcome);
        self.is_incomplete |= answer.timed_out;
        let assumes_more =
            self.assumptions.is_some_and(|old| answer.assumptions.iter().any(|it| !old.contains(it)));
        if answer.vacuous || assumes_more { Verdict::Unknown } else { answer.verdict }
    }

    pub fn proves(&mut self, changes: &[Change]) -> bool {
        self.verdict(changes) == Verdict::Proved
    }

    /// Sets of the changes with which the pair is proved and to which no other can be added, the largest first.
    pub fn largest_sets(&mut self, pool: &[Change]) -> Vec<Vec<Change>> {
        let chosen = |members: &[bool]| select(pool, members, true);
        let sets = maximal_sets(pool.len(), &mut |members| self.proves(&chosen(members)));
        sets.iter().map(|members| chosen(members)).filter(|set| !set.is_empty()).collect()
    }

    /// Sets of the changes with which the pair is proved and from which none can be left out, the smallest first.
    /// There is none unless it is proved with all.
    pub fn smallest_sets(&mut self, pool: &[Change]) -> Vec<Vec<Change>> {
        if pool.is_empty() || !self.proves(pool) {
            return Vec::new();
        }
        let chosen = |spared: &[bool]| select(pool, spared, false);
        // The pair as it stands is known to be incorrect.
        let mut holds = |spared: &[bool]| spared.contains(&false) && self.proves(&chosen(spared));
        maximal_sets(pool.len(), &mut holds).iter().map(|spared| chosen(spared)).collect()
    }

    /// Some changes that are proved, as a report shows them.
    pub fn suggestion(&self, kind: SuggestionKind, summary: String, changes: &[Change]) -> Suggestion {
        let changed = apply(self.sides, changes).expect("the changes have been checked");
        let rewritten = |old: &Version, new: &Version| Rewritten::between(old.text(), new.text());
        let [source, target] = [0, 1].map(|side| rewritten(self.sides[side], &changed[side]));
        Suggestion { kind, summary, source, target, precondition: None }
    }
}

fn select(pool: &[Change], marks: &[bool], wanted: bool) -> Vec<Change> {
    pool.iter().zip(marks).filter(|&(_, &mark)| mark == wanted).map(|(change, _)| change.clone()).collect()
}

/// Maximal subsets of so many items that `holds`, the largest first. It must hold of the empty set, and should hold
/// of any part of a set that it holds of. Each subset has an item that no earlier one has.
fn maximal_sets(count: usize, holds: &mut dyn FnMut(&[bool]) -> bool) -> Vec<Vec<bool>> {
    let all: Vec<usize> = (0..count).collect();
    let mut first = vec![false; count];
    grow(&mut first, &all, holds);
    let mut sets = vec![first];
    for item in all.iter().copied() {
        let mut members: Vec<bool> = all.iter().map(|&it| it == item).collect();
        if sets.len() < MAX_SETS && sets.iter().all(|set| !set[item]) && holds(&members) {
            let others: Vec<usize> = all.iter().copied().filter(|&it| it != item).collect();
            grow(&mut members, &others, holds);
            sets.push(members);
        }
    }
    sets.sort_by_key(|set| set.iter().filter(|&&is_member| !is_member).count());
    sets
}

/// Adds all the items if that holds, and else what it can of each half.
fn grow(members: &mut [bool], items: &[usize], holds: &mut dyn FnMut(&[bool]) -> bool) {
    items.iter().for_each(|&item| members[item] = true);
    if items.is_empty() || holds(members) {
        return;
    }
    items.iter().for_each(|&item| members[item] = false);
    if items.len() > 1 {
        items.chunks(items.len().div_ceil(2)).for_each(|half| grow(members, half, holds));
    }
}

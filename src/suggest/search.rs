//! Checks changed pairs within one budget, and finds the largest and smallest sets of changes that are proved.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use refines_check::{Settings, functions};
use refines_solve::meter::clock;

use super::change::{Change, Sides, apply};
use crate::input::pair::Version;
use crate::report::record::Answer;
use crate::report::suggestion::{Rewritten, Suggestion, SuggestionKind};
use crate::verdict::Verdict;

/// Into how many trials the budget is divided in each pass. Most trials are quick, and one that cannot be decided takes
/// all that it is given.
const TRIALS_BY_PASS: [u32; 3] = [128, 24, 4];

/// The most sets that one search gives.
const MAX_SETS: usize = 3;

pub(super) struct Search<'a> {
    pub sides: Sides<'a>,
    pub settings: &'a Settings,
    pub deadline: Instant,
    timed_out: Vec<Vec<Change>>,
    for_one_trial: Duration,
    /// The assumptions that a proof may rest on, if not any.
    assumptions: Option<&'a [String]>,
    verdicts: HashMap<Vec<Change>, Verdict>,
}

impl<'a> Search<'a> {
    pub fn until(sides: Sides<'a>, settings: &'a Settings, deadline: Instant) -> Self {
        let (for_one_trial, verdicts) = (settings.timeout, HashMap::new());
        Self { sides, settings, deadline, timed_out: Vec::new(), for_one_trial, assumptions: None, verdicts }
    }

    /// What `find` gives in the last pass that ends in time. A further pass is made while some trial has timed out.
    /// The pair as it stands took `usual`.
    pub fn in_passes<T>(&mut self, usual: Duration, find: impl Fn(&mut Self) -> T) -> T {
        let mut found = None;
        for trials in TRIALS_BY_PASS {
            self.for_one_trial = (self.settings.timeout / trials).max(2 * usual);
            self.timed_out.drain(..).for_each(|changes| _ = self.verdicts.remove(&changes));
            let next = find(self);
            found = found.filter(|_| clock::now() >= self.deadline).or(Some(next));
            if self.timed_out.is_empty() {
                break;
            }
        }
        self.for_one_trial = self.settings.timeout;
        found.expect("there is a pass")
    }

    /// Whether some trial was left undecided for want of time.
    pub fn is_incomplete(&self) -> bool {
        !self.timed_out.is_empty()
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
        let answer = has_time.then(|| apply(self.sides, changes)).flatten().map(|[source, target]| {
            let timeout = self.for_one_trial.min(self.deadline.saturating_duration_since(clock::now()));
            let settings = Settings { timeout, ..self.settings.clone() };
            Answer::from_outcome(&functions::decide(
                source.definition(),
                target.definition(),
                &settings,
                clock::now() + timeout,
            ))
        });
        if !has_time || answer.as_ref().is_some_and(|it| it.timed_out || it.verdict == Verdict::Bounded) {
            self.timed_out.push(changes.to_vec());
        }
        let assumes_more = |answer: &Answer| {
            self.assumptions.is_some_and(|old| answer.assumptions.iter().any(|it| !old.contains(it)))
        };
        let verdict =
            answer.filter(|it| !it.vacuous && !assumes_more(it)).map_or(Verdict::Unknown, |it| it.verdict);
        self.verdicts.insert(changes.to_vec(), verdict);
        verdict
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

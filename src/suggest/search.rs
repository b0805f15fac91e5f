//! Checks changed pairs within one budget, and finds the largest and smallest sets of changes that are proved.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use refines_check::{Liberties, Settings, functions};
use refines_solve::meter::clock;

use super::change::{Change, Sides, apply};
use crate::input::pair::Version;
use crate::report::record::Answer;
use crate::report::suggestion::{Rewritten, Suggestion, SuggestionKind};
use crate::verdict::Verdict;

/// Into how many trials the budget is divided in each pass. Most trials are quick, and one that cannot be decided takes
/// all that it is given.
const TRIALS_BY_PASS: [u32; 3] = [128, 24, 4];

/// The part of the time that is left which each pass of a cumulative search may take, so that the last is reached.
const SHARE_BY_PASS: [f32; 3] = [0.2, 0.35, 1.0];

/// The most sets that one search gives.
const MAX_SETS: usize = 3;

pub(super) struct Search<'a> {
    pub sides: Sides<'a>,
    pub settings: &'a Settings,
    pub deadline: Instant,
    timed_out: Vec<Vec<Change>>,
    for_one_trial: Duration,
    /// The end of the pass, after which no trial starts.
    last_start: Option<Instant>,
    /// The assumptions that a proof may rest on, if not any.
    assumptions: Option<&'a [String]>,
    verdicts: HashMap<Vec<Change>, Verdict>,
}

impl<'a> Search<'a> {
    pub fn until(sides: Sides<'a>, settings: &'a Settings, deadline: Instant) -> Self {
        let (for_one_trial, verdicts) = (settings.timeout, HashMap::new());
        Self {
            sides,
            settings,
            deadline,
            timed_out: Vec::new(),
            last_start: None,
            for_one_trial,
            assumptions: None,
            verdicts,
        }
    }

    /// What `find` gives in the last pass that ends in time. A further pass is made while some trial has timed out.
    pub fn in_passes<T>(&mut self, find: impl Fn(&mut Self) -> T) -> T {
        let mut found = None;
        for trials in TRIALS_BY_PASS {
            let next = self.pass(self.settings.timeout / trials, None, &find);
            found = found.filter(|_| clock::now() >= self.deadline).or(Some(next));
            if self.timed_out.is_empty() {
                break;
            }
        }
        found.expect("there is a pass")
    }

    /// The same within `share` of the time that is left, for a search that goes on from what it has proved, and so may be
    /// cut short. The pair as it stands took `usual`.
    pub fn cumulatively<T>(&mut self, share: f32, usual: Duration, find: impl Fn(&mut Self) -> T) -> T {
        let after =
            |end: Instant, share| clock::now() + end.saturating_duration_since(clock::now()).mul_f32(share);
        let (end, earlier, mut found) =
            (after(self.deadline, share), std::mem::take(&mut self.timed_out), None);
        let budgets = TRIALS_BY_PASS.map(|trials| (self.settings.timeout / trials).max(2 * usual));
        for (pass, (budget, share)) in budgets.into_iter().zip(SHARE_BY_PASS).enumerate() {
            // A trial that has timed out is worth repeating only with much more time.
            if budgets.get(pass + 1).is_some_and(|&next| next < 2 * budget) {
                continue;
            }
            found = Some(self.pass(budget, Some(after(end, share)), &find));
            if self.timed_out.is_empty() {
                break;
            }
        }
        self.timed_out.extend(earlier);
        found.expect("there is a pass")
    }

    /// Runs `find`, and tries again what has timed out.
    fn pass<T>(
        &mut self,
        for_one_trial: Duration,
        last_start: Option<Instant>,
        find: impl Fn(&mut Self) -> T,
    ) -> T {
        self.timed_out.drain(..).for_each(|changes| _ = self.verdicts.remove(&changes));
        (self.for_one_trial, self.last_start) = (for_one_trial, last_start);
        let found = find(self);
        (self.for_one_trial, self.last_start) = (self.settings.timeout, None);
        found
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
        let has_time = clock::now() < self.last_start.unwrap_or(self.deadline).min(self.deadline);
        let assumes_more = |answer: &Answer| {
            self.assumptions.is_some_and(|old| answer.assumptions.iter().any(|it| !old.contains(it)))
        };
        let answer = has_time.then(|| apply(self.sides, changes)).flatten().map(|pair| {
            let answer = self.trial(&pair, self.settings.liberties);
            // A trial is too short to find out that its proof could do without a liberty.
            let is_in_doubt = answer.verdict == Verdict::Proved && assumes_more(&answer);
            if is_in_doubt { self.trial(&pair, Liberties::Refused) } else { answer }
        });
        let is_cut_short = answer.as_ref().is_some_and(|it| it.timed_out || it.verdict == Verdict::Bounded);
        let verdict =
            answer.filter(|it| !it.vacuous && !assumes_more(it)).map_or(Verdict::Unknown, |it| it.verdict);
        self.timed_out.extend((!has_time || is_cut_short).then(|| changes.to_vec()));
        self.verdicts.insert(changes.to_vec(), verdict);
        verdict
    }

    fn trial(&self, [source, target]: &[Version; 2], liberties: Liberties) -> Answer {
        let timeout = self.for_one_trial.min(self.deadline.saturating_duration_since(clock::now()));
        let settings = Settings { timeout, liberties, ..self.settings.clone() };
        let deadline = clock::now() + timeout;
        Answer::from_outcome(&functions::decide(
            source.definition(),
            target.definition(),
            &settings,
            deadline,
        ))
    }

    /// The sets of changes that have had that verdict, and that are part of `pool`.
    fn tried<'s>(&'s self, verdict: Verdict, pool: &'s [Change]) -> impl Iterator<Item = &'s Vec<Change>> {
        let sets = self.verdicts.iter().filter(move |&(_, &found)| found == verdict).map(|(set, _)| set);
        sets.filter(|set| set.iter().all(|change| pool.contains(change)))
    }

    /// Whether the pair has been refuted with some of the changes, each of which can only make it harder to hold.
    fn is_refuted(&self, changes: &[Change]) -> bool {
        self.tried(Verdict::Incorrect, changes).next().is_some()
    }

    pub fn proves(&mut self, changes: &[Change]) -> bool {
        self.verdict(changes) == Verdict::Proved
    }

    /// Sets of the changes with which the pair is proved and to which no other can be added, the largest first. The
    /// changes come in tiers, the likeliest first, and the search goes on from the largest set of an earlier pass.
    pub fn largest_sets<T: Ord>(&mut self, pool: &[Change], tier: impl Fn(&Change) -> T) -> Vec<Vec<Change>> {
        let chosen = |members: &[bool]| select(pool, members, true);
        let members = |set: &Vec<Change>| Vec::from_iter(pool.iter().map(|change| set.contains(change)));
        let best = self.tried(Verdict::Proved, pool).map(|set| (set.len(), members(set))).max();
        let mut first = best.map_or(vec![false; pool.len()], |(_, members)| members);
        let mut open: Vec<usize> = (0..pool.len()).filter(|&item| !first[item]).collect();
        open.sort_by_key(|&item| tier(&pool[item]));
        let mut holds =
            |members: &[bool]| !self.is_refuted(&chosen(members)) && self.proves(&chosen(members));
        for items in open.chunk_by(|&a, &b| tier(&pool[a]) == tier(&pool[b])) {
            grow(&mut first, items, &mut holds);
        }
        // A change that was only left undecided is no reason to look for another set.
        open.retain(|&item| self.is_refuted(&[&chosen(&first)[..], &pool[item..=item]].concat()));
        let mut holds =
            |members: &[bool]| !self.is_refuted(&chosen(members)) && self.proves(&chosen(members));
        let sets = with_alternatives(first, &open, &mut holds);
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
        let (mut first, all) = (vec![false; pool.len()], Vec::from_iter(0..pool.len()));
        grow(&mut first, &all, &mut holds);
        with_alternatives(first, &all, &mut holds).iter().map(|spared| chosen(spared)).collect()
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

/// A maximal subset that `holds`, and others, the largest first. Each of those has one of the `seeds` that no earlier
/// one has. Any part of a set that holds should hold too.
fn with_alternatives(
    first: Vec<bool>,
    seeds: &[usize],
    holds: &mut dyn FnMut(&[bool]) -> bool,
) -> Vec<Vec<bool>> {
    let all: Vec<usize> = (0..first.len()).collect();
    let mut sets = vec![first];
    for &item in seeds {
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

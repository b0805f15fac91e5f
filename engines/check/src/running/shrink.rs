//! Makes the inputs of a wrong trial simpler for as long as it stays wrong.

use refines_interpret::{Choice, Draw, Place, Scalar, signed};

use super::plan::{Plan, Values};
use super::search::{Search, Trial};

/// The steps that shrinking may take.
const FUEL: u64 = 600_000;

/// How many inputs are shrunk one by one.
const MOST_PLACES: usize = 40;

struct Shrinker<'s, 'a, 'm> {
    search: &'s mut Search<'a, 'm>,
    best: Trial<'a>,
    until: u64,
}

pub(super) fn shrink<'a>(search: &mut Search<'a, '_>, found: Trial<'a>) -> Trial<'a> {
    let mut shrinker = Shrinker { until: search.spent + FUEL, search, best: found };
    shrinker.try_with(|plan| plan.conduct.pries = false);
    shrinker.try_with(|plan| plan.conduct.exit = None);
    shrinker.try_with(|plan| plan.callees_write = false);
    shrinker.try_with(|plan| plan.keeps_initializers = true);
    shrinker.try_with(|plan| (plan.overlaps, plan.nulls) = (0, 0));
    shrinker.each_place(|draw| matches!(draw.place, Place::Argument { .. }));
    let is_simple = [Values::All(0), Values::All(1)].into_iter().any(|data| {
        shrinker.try_with(|plan| {
            plan.data = data;
            plan.exceptions.retain(|place, _| matches!(place, Place::Argument { .. }));
        })
    });
    if !is_simple {
        shrinker.try_with(|plan| plan.data = Values::Below(4));
    }
    shrinker.each_place(|draw| !is_simple || matches!(draw.place, Place::Argument { .. }));
    shrinker.best
}

impl<'a> Shrinker<'_, 'a, '_> {
    /// Keeps a change if the pair is still wrong with it.
    fn try_with(&mut self, change: impl FnOnce(&mut Plan<'a>)) -> bool {
        if self.search.spent > self.until || !self.search.has_time() {
            return false;
        }
        let mut plan = self.best.plan.clone();
        change(&mut plan);
        let trial = self.search.attempt(plan, self.best.limit);
        let is_wrong = trial.is_wrong;
        if is_wrong {
            self.best = trial;
        }
        is_wrong
    }

    fn each_place(&mut self, is_wanted: impl Fn(&Draw) -> bool) {
        let draws: Vec<Draw> = self.best.draws.iter().copied().filter(is_wanted).take(MOST_PLACES).collect();
        for Draw { place, scalar, lane, .. } in draws {
            let mut set = |choice| self.try_with(|plan| _ = plan.exceptions.insert(place, choice));
            match scalar {
                Scalar::Pointer(_) => _ = lane.bits != 0 && set(Choice::Fresh),
                _ if lane.bits == 0 || set(Choice::Bits(0)) => {}
                Scalar::Float(_) => {}
                Scalar::Int(width) => {
                    // Bisects between a value that is right and one that is wrong.
                    let (mut right, mut wrong) = (0, signed(lane.bits, width));
                    while wrong.abs_diff(right) > 1 {
                        let middle = if right == 0 { wrong.signum() } else { right + (wrong - right) / 2 };
                        if set(Choice::Bits(middle as u128)) { wrong = middle } else { right = middle }
                    }
                }
            }
        }
    }
}

//! Shows that each value of one term is in the image of another, by listing both for all values of what they share.
//!
//! That takes a step for each value of the bound variables and one for each value of the first term's own, where trying
//! every input would take their product.

use refines_term::{Op, Substitution, Term, Terms};

use super::Solver;
use crate::columns::{Columns, bits};
use crate::meter::Deadline;
use crate::{Budget, Stop, check_clock, transcript};

/// The most unknown bits on either side of one case.
const MAX_BITS: u32 = 28;

/// The widest values that are listed.
const MAX_WIDTH: u32 = 20;

/// The most terms in a query, and the most Boolean variables that it is split on.
const MAX_TERMS: usize = 200;
const MAX_SPLITS: usize = 10;

/// How many batches go between two looks at the clock.
const BATCHES_PER_LOOK: u64 = 256;

/// The claim that some values of the `bound` variables make `is_any` hold, or else `image` equal to a `value` that
/// `is_none` does not disown. Only `image` and `is_any` may have bound variables.
#[derive(Clone, Debug)]
pub struct Inclusion {
    pub bound: Vec<Term>,
    pub image: Term,
    pub is_any: Term,
    pub value: Term,
    pub is_none: Term,
}

/// An inclusion that is small enough to list, in a case for each value of its Boolean variables.
pub struct Listing {
    claim: Inclusion,
    premises: Term,
    cases: Vec<(Inclusion, Term)>,
}

/// The variables of one case.
struct Variables {
    /// The free ones that the image depends on.
    shared: Vec<Term>,
    bound: Vec<Term>,
    /// Those that only the value and the premises have.
    own: Vec<Term>,
}

fn variables(t: &Terms, roots: &[Term]) -> Vec<Term> {
    t.cone(roots).into_iter().filter(|&it| t.op(it) == Op::Var).collect()
}

impl Inclusion {
    /// The claim where the `premises` hold, if that can be listed. Those that speak of other variables are left out.
    pub fn listing(self, t: &Terms, premises: &[Term]) -> Option<Listing> {
        let cone = t.cone(&self.terms());
        let is_listable = cone.iter().all(|&it| Columns::can_hold(t, it));
        if !is_listable || cone.len() > MAX_TERMS || t.width(self.value) > MAX_WIDTH {
            return None;
        }
        let fits = |it: &Term| Columns::can_hold(t, *it) && (t.op(*it) != Op::Var || cone.contains(it));
        let premises = t.all(premises.iter().copied().filter(|&it| t.cone(&[it]).iter().all(fits)));
        let mut flags = variables(t, &self.terms());
        flags.retain(|it| t.width(*it) == 1 && !self.bound.contains(it));
        let mut cases = vec![(self.clone(), premises)];
        for &flag in (flags.len() <= MAX_SPLITS).then_some(&flags)? {
            let split = cases.iter().flat_map(|(claim, premises)| {
                [Term::FALSE, Term::TRUE].map(|truth| claim.given(t, *premises, flag, truth))
            });
            cases = split
                .filter(|(claim, premises)| *premises != Term::FALSE && claim.is_any != Term::TRUE)
                .collect();
        }
        let is_small = |(claim, premises): &(Self, Term)| {
            let Variables { shared, bound, own } = claim.variables(t, *premises);
            bits(t, &shared) + bits(t, &bound).max(bits(t, &own)) <= MAX_BITS
                && t.cone(&[&claim.terms()[..], &[*premises]].concat())
                    .iter()
                    .all(|&it| Columns::can_hold(t, it))
        };
        cases.iter().all(is_small).then_some(Listing { claim: self, premises, cases })
    }

    fn terms(&self) -> [Term; 4] {
        [self.image, self.is_any, self.value, self.is_none]
    }

    fn given(&self, t: &Terms, premises: Term, flag: Term, truth: Term) -> (Self, Term) {
        let mut case = Substitution::anywhere();
        case.insert(flag, truth);
        let [image, is_any, value, is_none] = self.terms().map(|it| case.apply(t, it));
        (Self { bound: self.bound.clone(), image, is_any, value, is_none }, case.apply(t, premises))
    }

    fn variables(&self, t: &Terms, premises: Term) -> Variables {
        let (bound, shared): (Vec<_>, Vec<_>) =
            variables(t, &[self.image, self.is_any]).into_iter().partition(|it| self.bound.contains(it));
        let mut own = variables(t, &[self.value, self.is_none, premises]);
        own.retain(|it| !shared.contains(it));
        Variables { shared, bound, own }
    }

    fn holds(&self, t: &Terms, premises: Term, deadline: Deadline<'_>) -> Result<bool, Stop> {
        let Variables { shared, bound, own } = self.variables(t, premises);
        let mut images = Columns::new(t, &[self.image, self.is_any], &shared, &bound);
        let mut values = Columns::new(t, &[self.value, self.is_none, premises], &shared, &own);
        // For each value, the last number whose image had it.
        let mut seen_at = vec![u64::MAX; 1 << t.width(self.value)];
        let mut batches = 0;
        let mut count_batch = || {
            batches += 1;
            if batches % BATCHES_PER_LOOK == 0 { check_clock(deadline) } else { Ok(()) }
        };
        'numbers: for number in 0..1 << bits(t, &shared) {
            let mut missing = seen_at.len();
            images.fix(number);
            for batch in 0..images.batches {
                count_batch()?;
                images.vary(batch);
                for &value in images.column(self.image) {
                    missing -= usize::from(std::mem::replace(&mut seen_at[value as usize], number) != number);
                }
                if images.column(self.is_any).contains(&1) || missing == 0 && self.is_none == Term::FALSE {
                    continue 'numbers;
                }
            }
            values.fix(number);
            for batch in 0..values.batches {
                count_batch()?;
                values.vary(batch);
                let rows = values.column(self.value).iter().zip(values.column(self.is_none));
                let is_missed = |((&value, &is_none), &counts): ((&u64, &u64), &u64)| {
                    counts == 1 && (is_none == 1 || seen_at[value as usize] != number)
                };
                if rows.zip(values.column(premises)).any(is_missed) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

impl Solver<'_> {
    /// Whether the inclusion is shown to hold within the budget.
    pub fn shows_inclusion(&mut self, Listing { claim, premises, cases }: &Listing, budget: Budget) -> bool {
        let (t, deadline) = (self.terms, self.meter.until(budget.deadline));
        let holds = self.stage("images", |_| {
            cases.iter().all(|(case, premises)| matches!(case.holds(t, *premises, deadline), Ok(true)))
        });
        if holds {
            let is_met = t.or(claim.is_any, t.and(t.not(claim.is_none), t.eq(claim.image, claim.value)));
            transcript::note_unsat(t, [&[*premises], &[]], Some((&claim.bound, t.not(is_met))));
        }
        holds
    }
}

//! Linear constraints over bounded integers, decided by simplex with branching. Knows nothing of terms.

mod form;
mod ratio;
mod simplex;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

pub use form::Form;
pub use ratio::Overflow;
use ratio::{gcd, product};
pub use simplex::{Failure, Limit};
use simplex::{Reason, Simplex, Var};

/// The failed branches that one check may have, beyond one for each constraint.
const SPARE_FAILURES: usize = 100;
/// A variable with steps this large is pinned, since moving it a little is never of use.
const PINNED_STEP: i128 = 256;
const DEEPEST_BRANCH: usize = 1000;
/// The simplex work that one check may do, which keeps it short of the slack in a deadline.
const WORK_PER_CHECK: u64 = 200_000;

/// What can be demanded of the variables.
#[derive(Clone, Copy, Debug)]
pub enum Constraint {
    Both([Limit; 2]),
    Either([Limit; 2]),
}

impl Constraint {
    pub fn only(limit: Limit) -> Constraint {
        Constraint::Both([limit; 2])
    }
}

/// The result of a check, which names constraints by their positions.
pub enum Feasibility {
    Feasible,
    /// These constraints contradict each other.
    Conflict(BTreeSet<usize>),
    /// Branching over these constraints went on too long.
    Undecided(BTreeSet<usize>),
}

/// Integer variables, and the constraints on them that always hold.
pub struct System {
    simplex: Simplex,
    /// The variables, each with the number of which it must be a multiple.
    integers: Vec<(Var, i128)>,
    /// For each variable and each sum, a number of which it is always a multiple.
    steps: FxHashMap<Var, i128>,
    sums: FxHashMap<Vec<(Var, i128)>, Var>,
    alternatives: Vec<[Limit; 2]>,
    /// A variable that is zero, which stands in for the sum of nothing.
    zero: Var,
}

impl System {
    pub fn new() -> Self {
        let mut simplex = Simplex::default();
        let zero = simplex.variable((0, 0), 0, 0);
        let (integers, steps, sums, alternatives) = Default::default();
        System { simplex, integers, steps, sums, alternatives, zero }
    }

    /// A multiple of `step` within `range`, whose ends are such multiples. It starts near `value`, and
    /// the more `inertia` it has, the less readily it is moved.
    pub fn variable(&mut self, range: (i128, i128), step: i128, value: i128, inertia: u8) -> Form {
        let var = self.simplex.variable(range, value, inertia);
        self.integers.push((var, step));
        self.steps.insert(var, step);
        Form { sum: vec![(var, 1)], constant: 0, range }
    }

    /// The value of a form, rounded down.
    pub fn value(&self, form: &Form) -> Result<i128, Overflow> {
        Ok(self.simplex.evaluate(&form.sum)?.floor() + form.constant)
    }

    pub fn at_most(&mut self, form: &Form, value: i128) -> Result<Limit, Overflow> {
        self.limit(form, true, value)
    }

    pub fn at_least(&mut self, form: &Form, value: i128) -> Result<Limit, Overflow> {
        self.limit(form, false, value)
    }

    pub fn within(&mut self, form: &Form, (low, high): (i128, i128)) -> Result<Constraint, Overflow> {
        Ok(Constraint::Both([self.at_least(form, low)?, self.at_most(form, high)?]))
    }

    pub fn outside(&mut self, form: &Form, (low, high): (i128, i128)) -> Result<Constraint, Overflow> {
        Ok(Constraint::Either([self.at_least(form, high + 1)?, self.at_most(form, low - 1)?]))
    }

    /// Adds a constraint for good. It must leave a solution.
    pub fn require(&mut self, constraint: Constraint) -> Result<(), Overflow> {
        match constraint {
            Constraint::Both(limits) => limits
                .into_iter()
                .try_for_each(|limit| self.simplex.assert(limit, None))
                .map_err(|_| Overflow),
            Constraint::Either(limits) => {
                self.alternatives.push(limits);
                Ok(())
            }
        }
    }

    /// The same form with a single variable, so that forms built on it stay short.
    pub fn shorten(&mut self, form: Form) -> Result<Form, Overflow> {
        let (var, factor) = self.name(&form)?;
        Ok(Form { sum: vec![(var, factor)], ..form })
    }

    /// A measure of the work done so far that does not depend on the clock.
    pub fn work(&self) -> u64 {
        self.simplex.work
    }

    /// Moves the variables to where `constraints` hold, if it can. After an error the system is of no use.
    pub fn check(&mut self, constraints: &[Constraint]) -> Result<Feasibility, Overflow> {
        let mark = self.simplex.mark();
        let mut branching = Branching {
            alternatives: self.alternatives.iter().map(|&limits| (limits, None)).collect(),
            failures_left: SPARE_FAILURES + constraints.len(),
            most_work: self.simplex.work + WORK_PER_CHECK,
            involved: BTreeSet::new(),
            first_branch: constraints.len(),
            system: self,
        };
        let result = branching.start(constraints);
        let mut involved = branching.involved;
        self.simplex.retract(mark);
        self.simplex.work += constraints.len() as u64;
        involved.retain(|&reason| reason < constraints.len());
        match result {
            Ok(()) => Ok(Feasibility::Feasible),
            Err(Failure::Conflict(core)) => Ok(Feasibility::Conflict(core)),
            Err(Failure::Spent) => Ok(Feasibility::Undecided(involved)),
            Err(Failure::Overflow) => Err(Overflow),
        }
    }

    /// A bound on the variable for the form's sum, rounded inward to a value that it can take.
    fn limit(&mut self, form: &Form, upper: bool, value: i128) -> Result<Limit, Overflow> {
        let (var, factor) = self.name(form)?;
        let step = self.steps.get(&var).copied().unwrap_or(1);
        let (unit, slack) = (product(factor.abs(), step)?, value - form.constant);
        let units = if upper { slack.div_euclid(unit) } else { -(-slack).div_euclid(unit) };
        Ok(Limit { var, upper: upper == (factor > 0), value: units * step * factor.signum() })
    }

    /// Writes the form's sum as a multiple of one variable, the same for all multiples of that sum.
    fn name(&mut self, form: &Form) -> Result<(Var, i128), Overflow> {
        let first = match form.sum[..] {
            [] => return Ok((self.zero, 1)),
            [only] => return Ok(only),
            [(_, first), ..] => first,
        };
        let factor =
            form.sum.iter().fold(0, |common, (_, factor)| gcd(common, factor.abs())) * first.signum();
        let sum: Vec<(Var, i128)> =
            form.sum.iter().map(|&(var, multiple)| (var, multiple / factor)).collect();
        if let Some(&var) = self.sums.get(&sum) {
            return Ok((var, factor));
        }
        let step = |common, &(var, multiple): &(Var, i128)| {
            Ok(gcd(common, product(multiple.abs(), self.steps[&var])?))
        };
        let step = sum.iter().try_fold(0, step)?;
        let var = self.simplex.define(&sum)?;
        self.steps.insert(var, step);
        self.sums.insert(sum, var);
        Ok((var, factor))
    }
}

/// A depth-first search for an integer solution that also meets one side of each alternative.
struct Branching<'s> {
    system: &'s mut System,
    alternatives: Vec<([Limit; 2], Reason)>,

    failures_left: usize,
    most_work: u64,
    /// The reasons of all conflicts.
    involved: BTreeSet<usize>,
    /// The reason of the outermost branch. Lower ones are those of constraints.
    first_branch: usize,
}

impl Branching<'_> {
    fn start(&mut self, constraints: &[Constraint]) -> Result<(), Failure> {
        let System { simplex, integers, .. } = &mut *self.system;
        for &(var, step) in integers.iter().filter(|(_, step)| *step >= PINNED_STEP) {
            let value = simplex.value(var);
            simplex.pin(var, if value.is_multiple_of(step) { value.floor() } else { 0 })?;
        }
        for (reason, constraint) in constraints.iter().enumerate() {
            match *constraint {
                Constraint::Both(limits) => {
                    limits
                        .into_iter()
                        .try_for_each(|limit| self.system.simplex.assert(limit, Some(reason)))?;
                }
                Constraint::Either(limits) => self.alternatives.push((limits, Some(reason))),
            }
        }
        self.search(0)
    }

    fn search(&mut self, depth: usize) -> Result<(), Failure> {
        self.system.simplex.check(self.most_work)?;
        let Some((sides, reason)) = self.next_split()? else { return Ok(()) };
        let branch = self.first_branch + depth;
        let mut core: BTreeSet<usize> = reason.into_iter().collect();
        for side in sides {
            let mark = self.system.simplex.mark();
            let result = self.enter(side, branch, reason).and_then(|()| match depth {
                DEEPEST_BRANCH => Err(Failure::Spent),
                _ => self.search(depth + 1),
            });
            let Err(Failure::Conflict(mut reasons)) = result else { return result };
            self.system.simplex.retract(mark);
            if !reasons.remove(&branch) {
                return Err(Failure::Conflict(reasons));
            }
            self.failures_left = self.failures_left.checked_sub(1).ok_or(Failure::Spent)?;
            self.involved.extend(reasons.iter().chain(&reason));
            core.extend(reasons);
        }
        Err(Failure::Conflict(core))
    }

    fn enter(&mut self, side: Limit, branch: usize, reason: Reason) -> Result<(), Failure> {
        self.system.simplex.assert(side, Some(branch))?;
        if reason.is_none() && self.system.steps.get(&side.var) >= Some(&PINNED_STEP) {
            self.system.simplex.pin(side.var, side.value)?;
        }
        Ok(())
    }

    /// Two limits, of which every solution meets one and the current values meet neither.
    fn next_split(&mut self) -> Result<Option<([Limit; 2], Reason)>, Failure> {
        let System { simplex, integers, .. } = &mut *self.system;
        simplex.work += (integers.len() + self.alternatives.len()) as u64 / 16;
        let fractional = integers.iter().filter(|&&(var, step)| !simplex.value(var).is_multiple_of(step));
        if let Some(&(var, step)) = fractional.max_by_key(|&&(var, step)| (step, std::cmp::Reverse(var))) {
            let below = simplex.value(var).floor().div_euclid(step) * step;
            let sides =
                [Limit { var, upper: true, value: below }, Limit { var, upper: false, value: below + step }];
            return Ok(Some((if below < 0 { [sides[1], sides[0]] } else { sides }, None)));
        }
        let unmet =
            |(limits, _): &&([Limit; 2], Reason)| !limits.iter().any(|&limit| simplex.satisfies(limit));
        Ok(self.alternatives.iter().find(unmet).copied())
    }
}

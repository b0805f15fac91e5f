//! Feasibility of bounds on linear forms over the rationals, by the general simplex method.
//!
//! Rows define variables by others and are never removed. Bounds come and go, and each carries a
//! reason, so that a contradiction can name the bounds that cause it.

use std::collections::BTreeSet;

use super::ratio::{Overflow, Ratio};

/// After this many pivots in one check, entering variables are chosen so that the method must end.
const PIVOTS_BEFORE_BLAND: usize = 200;

/// A variable of a [`Simplex`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(usize);

/// `var <= value` or `var >= value`.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub var: Var,
    pub upper: bool,
    pub value: i128,
}

/// The caller's number for the source of a bound; `None` if the bound always holds.
pub type Reason = Option<usize>;

#[derive(Debug)]
pub enum Failure {
    /// The bounds with these reasons cannot all hold.
    Conflict(BTreeSet<usize>),
    /// The work that was allowed is spent.
    Spent,
    /// The simplex must not be used again.
    Overflow,
}

impl From<Overflow> for Failure {
    fn from(_: Overflow) -> Self {
        Failure::Overflow
    }
}

#[derive(Clone, Copy)]
struct Bound {
    value: i128,
    reason: Reason,
}

struct Variable {
    value: Ratio,
    /// The lower bound, then the upper.
    bounds: [Bound; 2],
    /// If the variable is basic: its definition, sorted, over variables that are not.
    row: Option<Vec<(Var, Ratio)>>,
    /// The variables whose rows may mention this one.
    users: Vec<Var>,
    /// Of two variables that could move, the one with less inertia does.
    inertia: u8,
    /// A value within the bounds that the variable keeps until a conflict calls for another.
    pin: Option<i128>,
}

impl Variable {
    /// The bound in force on one side.
    #[inline]
    fn limit(&self, upper: bool) -> i128 {
        self.pin.unwrap_or(self.bounds[usize::from(upper)].value)
    }

    #[inline]
    fn violates(&self, upper: bool) -> bool {
        if upper { self.value.ceiling() > self.limit(true) } else { self.value.floor() < self.limit(false) }
    }

    #[inline]
    fn can_move(&self, up: bool) -> bool {
        if up { self.value.floor() < self.limit(true) } else { self.value.ceiling() > self.limit(false) }
    }

    /// Whether only the pin stands in the way of moving.
    fn is_held(&self, up: bool) -> bool {
        self.pin.is_some_and(|pin| pin != self.bounds[usize::from(up)].value)
    }
}

#[derive(Default)]
pub struct Simplex {
    variables: Vec<Variable>,
    /// The bounds that have been replaced, oldest first.
    trail: Vec<(Var, bool, Bound)>,
    /// Every basic variable that is out of bounds is among these.
    suspects: BTreeSet<Var>,
    /// How many entries of rows have been computed.
    pub work: u64,
}

impl Simplex {
    /// A variable that is always within `low..=high`, and starts as near to `value` as that allows.
    pub fn variable(&mut self, (low, high): (i128, i128), value: i128, inertia: u8) -> Var {
        let bounds = [low, high].map(|value| Bound { value, reason: None });
        let value = value.clamp(low, high).into();
        self.variables.push(Variable { value, bounds, row: None, users: Vec::new(), inertia, pin: None });
        Var(self.variables.len() - 1)
    }

    /// A variable that equals a sum of multiples of others.
    pub fn define(&mut self, sum: &[(Var, i128)]) -> Result<Var, Overflow> {
        let defined = self.variable((-1 << 125, 1 << 125), 0, 0);
        let mut row = Vec::new();
        for &(var, factor) in sum {
            let alone = [(var, Ratio::from(1))];
            row = add_multiple(
                &row,
                factor.into(),
                self.variables[var.0].row.as_deref().unwrap_or(&alone),
                |_| {},
            )?;
        }
        for (var, _) in &row {
            self.variables[var.0].users.push(defined);
        }
        self.variables[defined.0].value = self.evaluate(sum)?;
        self.variables[defined.0].row = Some(row);
        Ok(defined)
    }

    pub fn value(&self, var: Var) -> Ratio {
        self.variables[var.0].value
    }

    pub fn evaluate(&self, sum: &[(Var, i128)]) -> Result<Ratio, Overflow> {
        sum.iter().try_fold(Ratio::from(0), |total, &(var, factor)| {
            total.plus(Ratio::from(factor).times(self.value(var))?)
        })
    }

    pub fn satisfies(&self, limit: Limit) -> bool {
        let value = self.value(limit.var);
        if limit.upper { value.ceiling() <= limit.value } else { value.floor() >= limit.value }
    }

    /// Adds a bound, until [`Self::retract`] removes it.
    pub fn assert(&mut self, Limit { var, upper, value }: Limit, reason: Reason) -> Result<(), Failure> {
        let variable = &mut self.variables[var.0];
        let (same, opposite) = (variable.bounds[usize::from(upper)], variable.bounds[usize::from(!upper)]);
        let tighter = |than: Bound| if upper { value < than.value } else { value > than.value };
        if !tighter(same) {
            return Ok(());
        }
        if tighter(opposite) {
            return Err(Failure::Conflict(reason.into_iter().chain(opposite.reason).collect()));
        }
        self.trail.push((var, upper, same));
        variable.bounds[usize::from(upper)] = Bound { value, reason };
        variable.pin = variable.pin.map(|pin| if upper { pin.min(value) } else { pin.max(value) });
        Ok(self.enforce(var)?)
    }

    /// Holds a variable at `value`, or as near as its bounds allow, for as long as that causes no conflict.
    pub fn pin(&mut self, var: Var, value: i128) -> Result<(), Overflow> {
        let variable = &mut self.variables[var.0];
        variable.pin = Some(value.clamp(variable.bounds[0].value, variable.bounds[1].value));
        self.enforce(var)
    }

    /// Moves a variable within its limits, or leaves that to the next check if it is basic.
    fn enforce(&mut self, var: Var) -> Result<(), Overflow> {
        let variable = &self.variables[var.0];
        match [false, true].into_iter().find(|&upper| variable.violates(upper)) {
            Some(_) if variable.row.is_some() => _ = self.suspects.insert(var),
            Some(upper) => {
                self.shift(var, Ratio::from(variable.limit(upper)).plus(variable.value.negated())?)?
            }
            None => {}
        }
        Ok(())
    }

    /// A point to which [`Self::retract`] can return.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    /// Removes the bounds added since `mark`. Values stay as they are.
    pub fn retract(&mut self, mark: usize) {
        for (var, upper, bound) in self.trail.drain(mark..).rev() {
            self.variables[var.0].bounds[usize::from(upper)] = bound;
        }
    }

    /// Brings every variable within its bounds, unless [`Self::work`] would pass `most_work`.
    pub fn check(&mut self, most_work: u64) -> Result<(), Failure> {
        let mut pivots = 0;
        while let Some(&basic) = self.suspects.first() {
            let variable = &self.variables[basic.0];
            let Some(too_high) = [false, true].into_iter().find(|&upper| variable.violates(upper)) else {
                self.suspects.pop_first();
                continue;
            };
            if self.work > most_work {
                return Err(Failure::Spent);
            }
            let (row, target) = (variable.row.as_deref().unwrap_or_default(), variable.limit(too_high));
            let must_rise = |factor: Ratio| factor.is_positive() != too_high;
            let mut movable =
                row.iter().filter(|&&(var, factor)| self.variables[var.0].can_move(must_rise(factor)));
            let entering = if pivots < PIVOTS_BEFORE_BLAND {
                movable
                    .min_by_key(|(var, _)| (self.variables[var.0].inertia, self.variables[var.0].users.len()))
            } else {
                movable.next()
            };
            let Some(&(entering, factor)) = entering else {
                let blockers =
                    row.iter().map(|&(var, factor)| (var, must_rise(factor))).chain([(basic, too_high)]);
                if let Some((held, _)) =
                    blockers.clone().rfind(|&(var, up)| self.variables[var.0].is_held(up))
                {
                    self.variables[held.0].pin = None;
                    continue;
                }
                let reason = |(var, up): (Var, bool)| self.variables[var.0].bounds[usize::from(up)].reason;
                return Err(Failure::Conflict(blockers.filter_map(reason).collect()));
            };
            self.shift(
                entering,
                Ratio::from(target).plus(variable.value.negated())?.times(factor.inverse())?,
            )?;
            self.pivot(basic, entering, factor)?;
            pivots += 1;
        }
        Ok(())
    }

    fn factor(&self, user: Var, var: Var) -> Option<(usize, Ratio)> {
        let row = self.variables[user.0].row.as_ref()?;
        row.binary_search_by_key(&var, |entry| entry.0).ok().map(|position| (position, row[position].1))
    }

    /// Moves a variable that is not basic, and those defined by it.
    fn shift(&mut self, var: Var, distance: Ratio) -> Result<(), Overflow> {
        self.variables[var.0].value = self.value(var).plus(distance)?;
        let mut users = std::mem::take(&mut self.variables[var.0].users);
        users.sort_unstable();
        users.dedup();
        self.work += users.len() as u64;
        for user in users {
            let Some((_, factor)) = self.factor(user, var) else { continue };
            self.variables[var.0].users.push(user);
            let variable = &mut self.variables[user.0];
            variable.value = variable.value.plus(factor.times(distance)?)?;
            if variable.violates(false) || variable.violates(true) {
                self.suspects.insert(user);
            }
        }
        Ok(())
    }

    /// Solves the row of `leaving` for `entering`, which has `factor` there, and substitutes that everywhere.
    fn pivot(&mut self, leaving: Var, entering: Var, factor: Ratio) -> Result<(), Overflow> {
        let mut others = self.variables[leaving.0].row.take().expect("only a basic variable leaves");
        others.retain(|&(var, _)| var != entering);
        let definition =
            add_multiple(&[(leaving, factor.inverse())], factor.inverse().negated(), &others, |_| {})?;
        for user in std::mem::take(&mut self.variables[entering.0].users) {
            let Some((position, factor)) = self.factor(user, entering) else { continue };
            let mut row = self.variables[user.0].row.take().expect("a user has a row");
            row.remove(position);
            let row = add_multiple(&row, factor, &definition, |var| self.variables[var.0].users.push(user))?;
            self.work += row.len() as u64;
            self.variables[user.0].row = Some(row);
        }
        for (var, _) in &definition {
            self.variables[var.0].users.push(entering);
        }
        self.work += definition.len() as u64;
        self.variables[entering.0].row = Some(definition);
        self.suspects.insert(entering);
        Ok(())
    }
}

/// `row + factor * other`, telling `added` of each variable that is new to the row.
fn add_multiple(
    row: &[(Var, Ratio)],
    factor: Ratio,
    other: &[(Var, Ratio)],
    mut added: impl FnMut(Var),
) -> Result<Vec<(Var, Ratio)>, Overflow> {
    let mut sum = Vec::with_capacity(row.len() + other.len());
    let mut rest = row;
    for &(var, value) in other {
        while let Some((&entry, later)) = rest.split_first().filter(|(entry, _)| entry.0 < var) {
            sum.push(entry);
            rest = later;
        }
        let mut value = factor.times(value)?;
        match rest.split_first().filter(|(entry, _)| entry.0 == var) {
            Some((entry, later)) => (value, rest) = (value.plus(entry.1)?, later),
            None => added(var),
        }
        if !value.is_zero() {
            sum.push((var, value));
        }
    }
    sum.extend(rest);
    Ok(sum)
}

//! A small incremental clause-learning SAT solver.
//!
//! Nearly all of our problems need few conflicts, so what counts is the cost of starting and of adding
//! a clause. Problems that need many go to CaDiCaL.

use super::order::Order;
use super::watches::{Watch, Watches};
use super::{Lit, SatResult};
use crate::meter::Deadline;

/// Learnt clauses over at most this many decision levels are never forgotten.
const KEPT_GLUE: u32 = 4;
const CONFLICTS_BETWEEN_REDUCTIONS: u64 = 1500;
const PROPAGATIONS_BETWEEN_CLOCK_READS: u64 = 20_000;
const MINIMISE_DEPTH: u32 = 24;

/// Why a literal is true, or which clause is false.
#[derive(Clone, Copy)]
enum Reason {
    Decision,
    /// A clause of two literals, of which this is the other.
    Binary(Lit),
    /// A stored clause, whose first literal is the implied one.
    Clause(u32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    None,
    /// In the clause being learnt, or implied by it.
    Seen,
    NotImplied,
}

#[derive(Clone, Copy)]
struct Variable {
    reason: Reason,
    level: u32,
    /// The value it last had, which a decision gives it again.
    phase: bool,
    mark: Mark,
}

pub(super) struct Cdcl {
    /// For each literal: 1 if true, -1 if false, 0 if it has no value.
    values: Vec<i8>,
    variables: Vec<Variable>,
    /// Each clause of three or more literals: its length (zero once forgotten), then the literals.
    clauses: Vec<u32>,
    /// The learnt clauses that may be forgotten, after their glue.
    forgettable: Vec<(u32, u32)>,
    watches: Watches,
    order: Order,
    trail: Vec<Lit>,
    /// The length of the trail before each decision.
    decisions: Vec<usize>,
    propagated: usize,
    contradictory: bool,
    marked: Vec<usize>,
    learnt: Vec<Lit>,
    /// Fast and slow moving averages of the glue of learnt clauses.
    glue: (f32, f32),
    pub conflicts: u64,
    pub propagations: u64,
}

impl Cdcl {
    pub fn new() -> Self {
        Cdcl {
            values: Vec::new(),
            variables: Vec::new(),
            clauses: Vec::new(),
            forgettable: Vec::new(),
            watches: Watches::default(),
            order: Order::new(),
            trail: Vec::new(),
            decisions: Vec::new(),
            propagated: 0,
            contradictory: false,
            marked: Vec::new(),
            learnt: Vec::new(),
            glue: (0.0, 0.0),
            conflicts: 0,
            propagations: 0,
        }
    }

    /// Looks for an assignment that satisfies the clauses and `assumptions`; [`Self::phase`] gives it.
    pub fn solve(&mut self, assumptions: &[Lit], conflicts: u64, deadline: Deadline<'_>) -> SatResult {
        let outcome = self.search(assumptions, self.conflicts + conflicts, deadline);
        self.backtrack(0);
        outcome
    }

    /// Makes room for the variables below `count`.
    pub fn grow(&mut self, count: usize) {
        self.values.resize(2 * count, 0);
        let fresh = Variable { reason: Reason::Decision, level: 0, phase: false, mark: Mark::None };
        self.variables.resize(count, fresh);
        self.watches.grow(count);
        self.order.grow(count);
    }

    /// Makes `variable` the next decision. Every variable of a clause must have been named here once.
    #[inline]
    pub fn prioritise(&mut self, variable: usize) {
        self.order.bump(variable, self.value(Lit::of(variable)) != 0);
    }

    /// The value that `lit` last had.
    #[inline]
    pub fn phase(&self, lit: Lit) -> bool {
        self.variables[lit.node()].phase != lit.is_negated()
    }

    /// Whether the clauses are known to imply `lit`.
    pub fn implies(&self, lit: Lit) -> bool {
        self.value(lit) > 0
    }

    /// Sets the value to try first.
    #[inline]
    pub fn set_phase(&mut self, variable: usize, phase: bool) {
        if self.value(Lit::of(variable)) == 0 {
            self.variables[variable].phase = phase;
        }
    }

    /// Adds a clause whose literals are of distinct variables.
    #[inline]
    pub fn add_clause(&mut self, clause: &[Lit]) {
        if clause.iter().all(|&lit| self.value(lit) == 0) && clause.len() > 1 {
            self.attach(clause);
        } else if clause.iter().all(|&lit| self.value(lit) <= 0) {
            let open: smallvec::SmallVec<[Lit; 4]> =
                clause.iter().copied().filter(|&lit| self.value(lit) == 0).collect();
            match *open {
                [] => self.contradictory = true,
                [unit] => self.assign(unit, Reason::Decision),
                _ => _ = self.attach(&open),
            }
        }
    }

    fn search(&mut self, assumptions: &[Lit], conflict_limit: u64, deadline: Deadline<'_>) -> SatResult {
        let mut next_clock_read = self.propagations + PROPAGATIONS_BETWEEN_CLOCK_READS;
        let mut next_restart = self.conflicts + 16;
        while !self.contradictory {
            if let Some((lit, reason)) = self.propagate() {
                if self.decisions.is_empty() {
                    self.contradictory = true;
                } else {
                    self.learn(lit, reason);
                }
                continue;
            }
            if self.conflicts > conflict_limit {
                return SatResult::Unknown;
            }
            if self.propagations > next_clock_read {
                if deadline.has_passed() {
                    return SatResult::Unknown;
                }
                next_clock_read = self.propagations + PROPAGATIONS_BETWEEN_CLOCK_READS;
            }
            if self.conflicts >= next_restart && self.glue.0 > 1.1 * self.glue.1 {
                next_restart = self.conflicts + 8;
                self.restart(assumptions.len());
            }
            let decision = match assumptions.get(self.decisions.len()) {
                Some(&assumption) if self.value(assumption) < 0 => return SatResult::Unsat,
                Some(&assumption) => assumption,
                None => match self.next_variable() {
                    Some(variable) => Lit::of(variable) ^ !self.variables[variable].phase,
                    None => return SatResult::Sat,
                },
            };
            self.decisions.push(self.trail.len());
            if self.value(decision) == 0 {
                self.assign(decision, Reason::Decision);
            }
        }
        SatResult::Unsat
    }

    #[inline]
    fn value(&self, lit: Lit) -> i8 {
        self.values[lit.index()]
    }

    #[inline]
    fn next_variable(&mut self) -> Option<usize> {
        self.order.next(|variable| self.values[2 * variable] != 0)
    }

    #[inline]
    fn assign(&mut self, lit: Lit, reason: Reason) {
        self.values[lit.index()] = 1;
        self.values[(!lit).index()] = -1;
        let level = self.decisions.len() as u32;
        self.variables[lit.node()] = Variable { reason, level, phase: !lit.is_negated(), mark: Mark::None };
        self.trail.push(lit);
    }

    /// Watches the first two literals, and returns the clause as a reason for the first.
    #[inline]
    fn attach(&mut self, lits: &[Lit]) -> Reason {
        let (clause, reason) = if lits.len() == 2 {
            (Watch::BINARY, Reason::Binary(lits[1]))
        } else {
            let clause = self.clauses.len() as u32;
            self.clauses.push(lits.len() as u32);
            self.clauses.extend(lits.iter().map(|lit| lit.0));
            (clause, Reason::Clause(clause))
        };
        self.watches.push(lits[0], Watch { blocker: lits[1], clause });
        self.watches.push(lits[1], Watch { blocker: lits[0], clause });
        reason
    }

    /// Assigns all implied literals. A conflict is a false literal and the reason it should be true.
    fn propagate(&mut self) -> Option<(Lit, Reason)> {
        let mut conflict = None;
        while conflict.is_none() && self.propagated < self.trail.len() {
            let falsified = !self.trail[self.propagated];
            self.propagated += 1;
            self.propagations += 1;
            let slots = self.watches.range(falsified);
            let mut kept = slots.start;
            for slot in slots {
                let mut watch = self.watches.slots[slot];
                if self.value(watch.blocker) <= 0 && conflict.is_none() {
                    let reason = if watch.clause == Watch::BINARY {
                        Reason::Binary(falsified)
                    } else if let Some(first) = self.rewatch(watch.clause, falsified) {
                        watch.blocker = first;
                        Reason::Clause(watch.clause)
                    } else {
                        continue;
                    };
                    match self.value(watch.blocker) {
                        0 => self.assign(watch.blocker, reason),
                        -1 => conflict = Some((watch.blocker, reason)),
                        _ => {}
                    }
                }
                self.watches.slots[kept] = watch;
                kept += 1;
            }
            self.watches.truncate(falsified, kept);
        }
        conflict
    }

    /// Tries to move a watch off `falsified`. If it must stay, returns the other watched literal.
    #[inline]
    fn rewatch(&mut self, clause: u32, falsified: Lit) -> Option<Lit> {
        let start = clause as usize + 1;
        let length = self.clauses[start - 1] as usize;
        let [first, second, rest @ ..] = &mut self.clauses[start..start + length] else { return None };
        let other = Lit(*first ^ *second ^ falsified.0);
        (*first, *second) = (other.0, falsified.0);
        if self.values[other.index()] <= 0
            && let Some(open) = rest.iter_mut().find(|lit| self.values[**lit as usize] >= 0)
        {
            std::mem::swap(second, open);
            self.watches.push(Lit(*second), Watch { blocker: other, clause });
            return None;
        }
        Some(other)
    }

    /// The `position`th of the false literals in `reason`.
    #[inline]
    fn antecedent(&self, reason: Reason, position: usize) -> Option<Lit> {
        match reason {
            Reason::Binary(lit) if position == 0 => Some(lit),
            Reason::Clause(clause) if position + 1 < self.clauses[clause as usize] as usize => {
                Some(Lit(self.clauses[clause as usize + 2 + position]))
            }
            _ => None,
        }
    }

    /// Learns a clause from a conflict, and backtracks to where that clause implies a literal.
    fn learn(&mut self, conflicting: Lit, reason: Reason) {
        self.conflicts += 1;
        self.resolve_to_first_cut(conflicting, reason);
        self.marked.sort_unstable_by_key(|&variable| self.order.stamp(variable));
        for &variable in &self.marked {
            self.order.bump(variable, true);
        }
        let mut clause = std::mem::take(&mut self.learnt);
        let asserted = clause[0];
        clause.retain(|&lit| lit == asserted || !self.follows_from_marked(lit.node(), 0));
        for variable in self.marked.drain(..) {
            self.variables[variable].mark = Mark::None;
        }

        let level = |lit: &Lit| self.variables[lit.node()].level;
        clause.sort_unstable_by_key(|lit| std::cmp::Reverse(level(lit)));
        let glue = clause.chunk_by(|a, b| level(a) == level(b)).count() as u32;
        self.backtrack(clause.get(1).map_or(0, level) as usize);
        let reason = if clause.len() == 1 { Reason::Decision } else { self.attach(&clause) };
        self.assign(asserted, reason);
        self.learnt = clause;

        let slowness = self.conflicts.min(1024) as f32;
        self.glue.0 += (glue as f32 - self.glue.0) / slowness.min(16.0);
        self.glue.1 += (glue as f32 - self.glue.1) / slowness;
        if let (Reason::Clause(clause), true) = (reason, glue > KEPT_GLUE) {
            self.forgettable.push((glue, clause));
        }
        if self.conflicts.is_multiple_of(CONFLICTS_BETWEEN_REDUCTIONS) {
            self.forget();
        }
    }

    /// Leaves in `learnt` a false clause whose first literal is its only one of the current level.
    fn resolve_to_first_cut(&mut self, conflicting: Lit, mut reason: Reason) {
        self.learnt.clear();
        self.learnt.push(Lit::FALSE);
        let mut unresolved = usize::from(self.note_antecedent(conflicting));
        let mut position = self.trail.len();
        loop {
            let mut next = 0;
            while let Some(lit) = self.antecedent(reason, next) {
                unresolved += usize::from(self.note_antecedent(lit));
                next += 1;
            }
            position -= 1;
            while self.variables[self.trail[position].node()].mark != Mark::Seen {
                position -= 1;
            }
            unresolved -= 1;
            if unresolved == 0 {
                self.learnt[0] = !self.trail[position];
                return;
            }
            reason = self.variables[self.trail[position].node()].reason;
        }
    }

    /// Marks a false literal, and tells whether it is a new one of the current level.
    #[inline]
    fn note_antecedent(&mut self, lit: Lit) -> bool {
        let variable = &mut self.variables[lit.node()];
        if variable.mark == Mark::Seen || variable.level == 0 {
            return false;
        }
        variable.mark = Mark::Seen;
        self.marked.push(lit.node());
        let current = variable.level as usize == self.decisions.len();
        if !current {
            self.learnt.push(lit);
        }
        current
    }

    /// Whether the value of `variable` is implied by other literals of the clause being learnt.
    fn follows_from_marked(&mut self, variable: usize, depth: u32) -> bool {
        let Variable { reason, level, mark, .. } = self.variables[variable];
        if level == 0 || (depth > 0 && mark == Mark::Seen) {
            return true;
        }
        if mark == Mark::NotImplied || depth > MINIMISE_DEPTH || matches!(reason, Reason::Decision) {
            return false;
        }
        let (mut follows, mut next) = (true, 0);
        while follows && let Some(lit) = self.antecedent(reason, next) {
            follows = self.follows_from_marked(lit.node(), depth + 1);
            next += 1;
        }
        if depth > 0 {
            self.variables[variable].mark = if follows { Mark::Seen } else { Mark::NotImplied };
            self.marked.push(variable);
        }
        follows
    }

    /// Backtracks past the decisions that would not simply be made again.
    fn restart(&mut self, assumptions: usize) {
        let Some(next) = self.next_variable() else { return };
        let stale = |&level: &usize| {
            self.order.stamp(self.trail[self.decisions[level]].node()) < self.order.stamp(next)
        };
        if let Some(level) = (assumptions..self.decisions.len()).find(stale) {
            self.backtrack(level);
        }
    }

    fn backtrack(&mut self, level: usize) {
        let Some(&length) = self.decisions.get(level) else { return };
        for lit in self.trail.drain(length..) {
            self.values[lit.index()] = 0;
            self.values[(!lit).index()] = 0;
            self.order.release(lit.node());
        }
        self.decisions.truncate(level);
        self.propagated = length;
    }

    /// Drops the worse half of the learnt clauses. Propagation removes their watches as it meets them.
    fn forget(&mut self) {
        self.backtrack(0);
        self.forgettable.sort_unstable_by_key(|&(glue, clause)| (glue, std::cmp::Reverse(clause)));
        for (_, clause) in self.forgettable.drain(self.forgettable.len() / 2..) {
            self.clauses[clause as usize] = 0;
        }
    }
}

//! A conjunction to decide, in the shape that the stages work on.

use refines_term::{Bits, Evaluator, Op, Term, Terms};
use rustc_hash::FxHashSet;

const MOST_TERMS_IF_SMALL: usize = 400;

const WIDEST_FOCUS: usize = 4;

/// A conjunction in two parts: what is likely to matter, and what mostly does not.
pub struct Query {
    pub goals: Vec<Term>,
    pub context: Vec<Term>,
    /// How many of the first goals state the property in question, as against its path condition.
    pub focus: usize,
    /// Whether there is so little that all of it is best taken at once.
    pub is_small: bool,
}

impl Query {
    /// Splits conjunctions and drops what is true or repeated. `None` if the query is plainly false.
    pub fn new(terms: &Terms, goals: &[Term], context: &[Term]) -> Option<Query> {
        let mut seen = FxHashSet::from_iter([Term::TRUE]);
        let [mut goals, context] =
            [goals, context].map(|conditions| split(terms, conditions, true, &mut seen));
        let is_denied =
            |&term: &Term| term == Term::FALSE || negated(terms, term).is_some_and(|t| seen.contains(&t));
        if goals.iter().chain(&context).any(is_denied) {
            return None;
        }
        let is_small = is_small(terms, [&goals[..], &context].concat());
        if is_small {
            return Some(Query { focus: goals.len(), goals, context, is_small });
        }
        // Path conditions go last. They are built before the property itself, and guard facts of the context.
        let guards = connectives_under(terms, context.clone());
        let atom = |goal| negated(terms, goal).unwrap_or(goal);
        goals.sort_unstable_by_key(|&goal| (guards.contains(&atom(goal)), std::cmp::Reverse(atom(goal))));
        let focus = goals.iter().take(WIDEST_FOCUS).filter(|&&goal| !guards.contains(&atom(goal))).count();
        Some(Query { goals, context, focus, is_small })
    }

    pub fn conjuncts(&self) -> impl Iterator<Item = Term> {
        self.goals.iter().chain(&self.context).copied()
    }

    /// The goal that has the most alternatives, and those, if any has several.
    pub fn widest_disjunction(&self, terms: &Terms) -> Option<(Term, Vec<Term>)> {
        let all =
            self.goals.iter().map(|&goal| (goal, split(terms, &[goal], false, &mut FxHashSet::default())));
        all.max_by_key(|(_, alternatives)| alternatives.len())
            .filter(|(_, alternatives)| alternatives.len() > 1)
    }

    pub fn holds(&self, evaluator: &mut Evaluator<'_>) -> bool {
        self.conjuncts().all(|conjunct| evaluator.holds(conjunct))
    }
}

fn is_small(terms: &Terms, mut pending: Vec<Term>) -> bool {
    let mut seen = FxHashSet::default();
    while let Some(term) = pending.pop().filter(|_| seen.len() < MOST_TERMS_IF_SMALL) {
        if seen.insert(term) {
            pending.extend(terms.operands(term));
        }
    }
    seen.len() < MOST_TERMS_IF_SMALL
}

/// The conditions, and all that they are Boolean combinations of.
fn connectives_under(terms: &Terms, mut pending: Vec<Term>) -> FxHashSet<Term> {
    let mut seen = FxHashSet::default();
    while let Some(term) = pending.pop() {
        if seen.insert(term) && matches!(terms.op(term), Op::Not | Op::And | Op::Or) {
            pending.extend(terms.operands(term));
        }
    }
    seen
}

/// What the term is the negation of.
pub fn negated(terms: &Terms, term: Term) -> Option<Term> {
    (terms.op(term) == Op::Not).then(|| terms.operands(term)[0])
}

/// The conjuncts of `conditions`, or else their disjuncts, leaving out those already `seen`.
fn split(terms: &Terms, conditions: &[Term], conjuncts: bool, seen: &mut FxHashSet<Term>) -> Vec<Term> {
    let (joined, dual) = if conjuncts { (Op::And, Op::Or) } else { (Op::Or, Op::And) };
    let mut pending: Vec<Term> = conditions.iter().rev().copied().collect();
    let mut parts = Vec::new();
    while let Some(condition) = pending.pop() {
        assert_eq!(terms.width(condition), 1, "a condition has one bit");
        match negated(terms, condition) {
            _ if !seen.insert(condition) => {}
            Some(inner) if terms.op(inner) == dual => {
                pending.extend(terms.operands(inner).iter().rev().map(|&operand| terms.not(operand)));
            }
            None if terms.op(condition) == joined => pending.extend(terms.operands(condition).iter().rev()),
            _ => parts.push(condition),
        }
    }
    parts
}

/// The arguments of each of `count` consecutive cells, given those of the first.
pub fn cell_arguments<A: Clone + std::ops::DerefMut<Target = [Bits]>>(
    first: A,
    count: u32,
) -> impl Iterator<Item = A> {
    (0..count).map(move |position| {
        let mut arguments = first.clone();
        if let Some(index) = arguments.last_mut() {
            *index = index.add(&Bits::new(index.width(), position.into()));
        }
        arguments
    })
}

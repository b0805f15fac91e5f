//! Fixes all of a term at a model's values, but for the variables with certain marks.

use refines_term::{Evaluator, Model, Op, Term, Terms};
use rustc_hash::FxHashMap;

/// Turns terms into terms over the marked variables alone.
///
/// An uninterpreted function whose arguments depend on those variables stays uninterpreted, so the
/// result can take every value that the term can, and perhaps more.
pub(super) struct Specialiser<'a> {
    terms: &'a Terms,
    evaluator: Evaluator<'a>,
    marks: u8,
    done: FxHashMap<Term, Term>,
}

impl<'a> Specialiser<'a> {
    pub fn new(terms: &'a Terms, model: &'a Model, marks: u8) -> Self {
        Self { terms, evaluator: Evaluator::new(terms, model), marks, done: FxHashMap::default() }
    }

    pub fn apply(&mut self, term: Term) -> Term {
        let t = self.terms;
        if t.marks(term) & self.marks == 0 {
            return t.constant(self.evaluator.value(term));
        }
        if let Some(&done) = self.done.get(&term) {
            return done;
        }
        let taken = t
            .as_ite(term)
            .and_then(|(condition, a, b)| Some(if t.as_bool(self.apply(condition))? { a } else { b }));
        let done = match taken {
            Some(arm) => self.apply(arm),
            None if t.op(term) == Op::Var => term,
            None => {
                let operands: Vec<Term> =
                    t.operands(term).into_iter().map(|operand| self.apply(operand)).collect();
                let rebuilt = t.rebuild(term, &operands);
                if t.marks(rebuilt) & self.marks == 0 {
                    t.constant(self.evaluator.value(rebuilt))
                } else {
                    rebuilt
                }
            }
        };
        self.done.insert(term, done);
        done
    }
}

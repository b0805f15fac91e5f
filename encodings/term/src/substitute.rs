//! Simultaneous replacement of subterms.

use rustc_hash::FxHashMap;

use crate::{Operands, Term, Terms};

/// A set of replacements, made all at once: what is put in is not searched again.
#[derive(Clone, Debug)]
pub struct Substitution {
    /// Only terms with one of these marks are visited; `None` visits all.
    marks: Option<u8>,
    replacements: FxHashMap<Term, Term>,
    rebuilt: FxHashMap<Term, Term>,
}

impl Substitution {
    /// A substitution that visits only subterms with one of the marks.
    pub fn new(marks: u8) -> Self {
        Self { marks: Some(marks), ..Self::anywhere() }
    }

    /// A substitution that visits every subterm.
    pub fn anywhere() -> Self {
        Self { marks: None, replacements: FxHashMap::default(), rebuilt: FxHashMap::default() }
    }

    /// Replaces `from` by `to` from now on. This forgets the results of earlier applications.
    pub fn insert(&mut self, from: Term, to: Term) {
        self.replacements.insert(from, to);
        self.rebuilt = FxHashMap::default();
    }

    /// The term with the replacements made, rebuilt through the rewriter.
    pub fn apply(&mut self, terms: &Terms, term: Term) -> Term {
        let mut pending = Vec::new();
        loop {
            let next = pending.pop().unwrap_or(term);
            match self.result(terms, next) {
                Some(result) if next == term => return result,
                Some(_) => {}
                None => self.visit(terms, next, &mut pending),
            }
        }
    }

    /// Rebuilds the term if its operands are done, and otherwise queues them ahead of it.
    fn visit(&mut self, terms: &Terms, term: Term, pending: &mut Vec<Term>) {
        let operands = terms.operands(term);
        let results: Option<Operands> = operands.iter().map(|&operand| self.result(terms, operand)).collect();
        match results {
            Some(results) => {
                self.rebuilt.insert(term, terms.rebuild(term, &results));
            }
            None => {
                pending.push(term);
                pending.extend(operands.into_iter().rev());
            }
        }
    }

    fn result(&self, terms: &Terms, term: Term) -> Option<Term> {
        if self.marks.is_some_and(|marks| terms.marks(term) & marks == 0) {
            return Some(term);
        }
        self.replacements.get(&term).or_else(|| self.rebuilt.get(&term)).copied()
    }
}

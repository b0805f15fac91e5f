//! Traversals of the terms below some roots.

use rustc_hash::FxHashSet;

use crate::{Op, Term, Terms};

impl Terms {
    /// The roots and every term below them, operands first.
    pub fn cone(&self, roots: &[Term]) -> Vec<Term> {
        self.reachable(roots, |_| true)
    }

    /// The variables below the roots that have any of the marks, oldest first.
    pub fn variables(&self, roots: &[Term], marks: u8) -> Vec<Term> {
        let mut marked = self.reachable(roots, |term| self.marks(term) & marks != 0);
        marked.retain(|&term| self.op(term) == Op::Var);
        marked
    }

    fn reachable(&self, roots: &[Term], enter: impl Fn(Term) -> bool) -> Vec<Term> {
        let mut seen = FxHashSet::default();
        let mut pending = roots.to_vec();
        while let Some(term) = pending.pop() {
            if enter(term) && seen.insert(term) {
                pending.extend(self.operands(term));
            }
        }
        let mut found: Vec<Term> = seen.into_iter().collect();
        found.sort_unstable();
        found
    }

    /// The term as text for debugging: a line for each operation in it, the term itself last.
    pub fn display(&self, term: Term) -> String {
        if self.operands(term).is_empty() {
            return self.name(term);
        }
        let lines = self.cone(&[term]).into_iter().filter_map(|term| {
            let operands: Vec<String> =
                self.operands(term).iter().map(|&operand| self.name(operand)).collect();
            (!operands.is_empty())
                .then(|| format!("{} = {:?} {}", self.name(term), self.op(term), operands.join(" ")))
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    fn name(&self, term: Term) -> String {
        if let Some(value) = self.as_const(term) {
            return format!("{value:?}");
        }
        let kind = if self.op(term) == Op::Var { 'v' } else { 't' };
        format!("{kind}{}:{}", term.index(), self.width(term))
    }
}

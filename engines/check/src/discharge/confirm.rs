//! Tells whether a model that was changed by shrinking is still a counterexample.

use refines_term::{Model, Term};

use refines_solve::Effort;

use super::{Discharger, Refutation};

impl Discharger<'_, '_> {
    /// A condition that holds in every counterexample to an obligation. It is far cheaper to evaluate than
    /// [`Self::confirm`] is to call.
    pub(super) fn counterexample_condition(&mut self, index: usize) -> Term {
        let (t, fails, encoding) = (self.terms, self.fails(index), &self.encoding);
        let inexact = (encoding.approximations().iter().map(|approximation| approximation.when))
            .chain(encoding.guessed_commitments().iter().copied())
            .chain([encoding.obligations()[index].mispaired(t)]);
        let known = self.context.iter().copied().chain(self.premises(index));
        self.instance.apply(t, t.all(known.chain([fails, t.not(t.any(inexact))])))
    }

    /// The refutation that a model of [`Self::counterexample_condition`] is, unless some choice of the
    /// source rules it out.
    pub(super) fn confirm(&mut self, obligation: usize, model: Model) -> Option<Refutation> {
        let (model, settled_by) = (self.with_commitments(model), self.settled_by);
        let stands = matches!(self.rule_out(obligation, &model, self.budget(Effort::Quick)), Ok(false))
            && matches!(self.better_commitments(std::slice::from_ref(&model)), Ok(None));
        self.settled_by = settled_by;
        stands.then_some(Refutation { obligation, model })
    }
}

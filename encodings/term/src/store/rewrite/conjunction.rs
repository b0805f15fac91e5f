//! The normal form of `and` and `or`, which are both treated as conjunctions of literals.
//!
//! By De Morgan's laws each has two forms. The one with fewer negated operands is stored,
//! and `And` wins a tie, so a formula and its negation always differ by one `Not`.

use smallvec::{SmallVec, smallvec};

use crate::{Bits, Op, Operands, Term, Terms};

/// A longer operation is not merged into its users, so that a chain takes linear time.
pub(super) const MAX_MEMBERS: usize = 32;

/// A term or its complement.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Literal {
    pub term: Term,
    pub negated: bool,
}

impl Literal {
    pub fn negated_if(self, negate: bool) -> Self {
        Self { negated: self.negated != negate, ..self }
    }

    pub fn with_term(self, term: Term) -> Self {
        Self { term, ..self }
    }

    pub fn negation(self) -> Self {
        self.negated_if(true)
    }
}

pub(super) type Literals = SmallVec<[Literal; 8]>;

fn sorted(mut literals: Literals) -> Literals {
    literals.sort_unstable();
    literals.dedup();
    literals
}

impl Terms {
    pub(super) fn literal(&self, term: Term) -> Literal {
        match self.matching(Op::Not, term) {
            Some([term]) => Literal { term, negated: true },
            None => Literal { term, negated: false },
        }
    }

    pub(super) fn literal_term(&self, literal: Literal) -> Term {
        if literal.negated { self.not(literal.term) } else { literal.term }
    }

    /// The conjunction of at least one literal.
    pub(super) fn conjunction(&self, given: Literals) -> Literal {
        let width = self.width(given[0].term);
        let mut literals = sorted(given.iter().flat_map(|&literal| self.conjuncts(literal)).collect());
        if literals.len() > MAX_MEMBERS {
            literals = self.hit("long-conjunction", sorted(given.clone()));
        }
        let mut constant = Bits::ones(width);
        literals.retain(|literal| {
            let value = self.as_const(literal.term);
            value
                .map(|value| constant = constant.and(&if literal.negated { value.not() } else { value }))
                .is_none()
        });
        if literals.windows(2).any(|pair| pair[0].term == pair[1].term) {
            constant = self.hit("complement", Bits::zero(width));
        }
        if constant.is_zero() || literals.is_empty() {
            return self.literal(self.constant(constant));
        }
        let mask = (!constant.is_ones()).then(|| self.literal(self.constant(constant)));
        let simpler = self.descend(|| self.simplify_conjuncts(&literals, &sorted(given)));
        match simpler {
            Some(simpler) => self.conjoin(width, simpler.into_iter().chain(mask)),
            None => self.store_conjunction(&literals, mask),
        }
    }

    /// The conjunction of any literals, through all the rules.
    fn conjoin(&self, width: u32, literals: impl IntoIterator<Item = Literal>) -> Literal {
        let operands: Operands = literals.into_iter().map(|literal| self.literal_term(literal)).collect();
        self.literal(self.combine(Op::And, &operands).unwrap_or_else(|| self.ones(width)))
    }

    fn store_conjunction(&self, literals: &[Literal], mask: Option<Literal>) -> Literal {
        if let (&[only], None) = (literals, mask) {
            return only;
        }
        let flip = 2 * literals.iter().filter(|literal| literal.negated).count() > literals.len();
        let operands: Operands =
            literals.iter().chain(&mask).map(|literal| self.literal_term(literal.negated_if(flip))).collect();
        self.literal(self.intern_all(if flip { Op::Or } else { Op::And }, &operands)).negated_if(flip)
    }

    /// Whether the literal is visibly a conjunction.
    fn is_conjunction(&self, literal: Literal) -> bool {
        matches!((self.op(literal.term), literal.negated), (Op::And, false) | (Op::Or, true))
    }

    /// The literals whose conjunction this is: itself, unless it is a short conjunction.
    fn conjuncts(&self, literal: Literal) -> Literals {
        if !self.is_conjunction(literal) || self.operand_count(literal.term) > MAX_MEMBERS {
            return smallvec![literal];
        }
        self.operands(literal.term)
            .iter()
            .map(|&operand| self.literal(operand).negated_if(literal.negated))
            .collect()
    }

    /// Simpler literals with the same conjunction. `given` are those they were flattened from.
    fn simplify_conjuncts(&self, literals: &[Literal], given: &[Literal]) -> Option<Literals> {
        if literals.len() < 2 {
            return None;
        }
        self.propagate(literals, given)
            .or_else(|| self.merge_comparisons(literals))
            .or_else(|| self.factor(literals))
            .or_else(|| self.as_exclusive_or(literals))
    }

    /// Simplifies each disjunction on the assumption that the other literals hold.
    fn propagate(&self, literals: &[Literal], given: &[Literal]) -> Option<Literals> {
        let holds = |literal: Literal| {
            literals.binary_search(&literal).is_ok() || given.binary_search(&literal).is_ok()
        };
        let mut result = Literals::new();
        for &literal in literals {
            // The literal says that these do not all hold.
            let excluded = self.conjuncts(literal.negation());
            if excluded.len() == 1 {
                result.push(literal);
            } else if excluded.iter().any(|member| holds(member.negation())) {
                self.hit("absorption", ());
            } else if excluded.iter().any(|&member| holds(member)) {
                let open = excluded.into_iter().filter(|&member| !holds(member));
                result.push(self.hit("resolution", self.conjoin(self.width(literal.term), open).negation()));
            } else {
                result.push(literal);
            }
        }
        (result[..] != *literals).then_some(result)
    }

    /// `(g | a) & (g | b)` is `g | (a & b)`. This is what rejoins the paths of a branch.
    fn factor(&self, literals: &[Literal]) -> Option<Literals> {
        let mut common = self.conjuncts(literals[0].negation());
        for literal in &literals[1..] {
            let members = self.conjuncts(literal.negation());
            common.retain(|member| members.contains(member));
            common.first()?;
        }
        let width = self.width(literals[0].term);
        let rests = literals.iter().map(|literal| {
            let own =
                self.conjuncts(literal.negation()).into_iter().filter(|member| !common.contains(member));
            self.conjoin(width, own).negation()
        });
        let rest = self.conjoin(width, rests).negation();
        Some(self.hit("factor", smallvec![self.conjoin(width, common.into_iter().chain([rest])).negation()]))
    }

    /// `(a | b) & (!a | !b)` is `a ^ b`.
    fn as_exclusive_or(&self, literals: &[Literal]) -> Option<Literals> {
        let &[first, second] = literals else { return None };
        let &[a, b] = &self.conjuncts(first.negation())[..] else { return None };
        let opposite =
            sorted(self.conjuncts(second.negation())) == sorted(smallvec![a.negation(), b.negation()]);
        let differ = opposite.then(|| self.xor(self.literal_term(a), self.literal_term(b)))?;
        Some(self.hit("and-as-xor", smallvec![self.literal(differ)]))
    }
}

//! Ring normal forms. Two words with one polynomial are equal at every width.

use std::collections::BTreeMap;

use super::automaton::Signal;

/// The most terms in a polynomial, and the most factors in a term.
const MAX_SIZE: usize = 32;

/// From each product of words, in order, to its coefficient, which is not 0.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Polynomial(BTreeMap<Vec<Signal>, i64>);

impl Polynomial {
    pub fn constant(number: i64) -> Self {
        Self((number != 0).then_some((Vec::new(), number)).into_iter().collect())
    }

    pub fn word(bits: Signal) -> Self {
        Self(BTreeMap::from([(vec![bits], 1)]))
    }

    /// `self + factor * other`, unless that is too large.
    pub fn plus(&self, factor: i64, other: &Self) -> Option<Self> {
        other
            .0
            .iter()
            .try_fold(self.clone(), |sum, (words, count)| sum.with(words.clone(), count.checked_mul(factor)?))
    }

    /// The product, unless that is too large.
    pub fn times(&self, other: &Self) -> Option<Self> {
        let mut pairs = self.0.iter().flat_map(|a| other.0.iter().map(move |b| (a, b)));
        pairs.try_fold(Self::default(), |sum, ((a, m), (b, n))| {
            sum.with([&a[..], b].concat(), m.checked_mul(*n)?)
        })
    }

    fn with(mut self, mut words: Vec<Signal>, count: i64) -> Option<Self> {
        words.sort_unstable();
        let (total, degree) = (self.0.remove(&words).unwrap_or(0).checked_add(count)?, words.len());
        self.0.extend((total != 0).then_some((words, total)));
        (self.0.len().max(degree) <= MAX_SIZE).then_some(self)
    }
}

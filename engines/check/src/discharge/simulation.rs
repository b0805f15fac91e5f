//! Tells most unequal terms apart by evaluating them on a few fixed random inputs.

use std::hash::{Hash, Hasher};

use refines_term::{Bits, Evaluator, Input, Model, Term, Terms};

/// The most bits that are set at random in each input, round by round. They are few, because code
/// that a pass has rewritten is often equal only where nothing overflows.
const RANDOM_BITS: [u32; 4] = [1, 3, 5, 6];

/// The values of terms in each round.
pub(crate) struct Simulation<'a> {
    terms: &'a Terms,
    nothing: &'a Model,
    rounds: Vec<Evaluator<'a>>,
}

impl<'a> Simulation<'a> {
    /// `nothing` is an empty model.
    pub fn new(terms: &'a Terms, nothing: &'a Model) -> Self {
        Self { terms, nothing, rounds: Vec::new() }
    }

    /// Whether the two terms are equal in every round.
    pub fn agrees(&mut self, a: Term, b: Term) -> bool {
        if self.rounds.is_empty() {
            let round = |bits| {
                Evaluator::with_defaults(self.terms, self.nothing, move |input, width| {
                    random(input, width, bits)
                })
            };
            self.rounds = RANDOM_BITS.into_iter().map(round).collect();
        }
        self.rounds.iter_mut().all(|round| round.value(a) == round.value(b))
    }
}

fn random(input: Input<'_>, width: u32, bits: u32) -> Bits {
    let mut hasher = std::hash::DefaultHasher::new();
    match input {
        Input::Var(variable) => (bits, variable).hash(&mut hasher),
        Input::Entry(func, arguments) => (bits, func, arguments).hash(&mut hasher),
    }
    Bits::new(width, u128::from(hasher.finish() % (1 << bits)))
}

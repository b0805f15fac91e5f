//! Looks for a model by evaluation: on earlier models, corner values, the query's own constants and
//! seeded random values.

use fastrand::Rng;
use refines_term::{Bits, Evaluator, FloatFormat, Model, Op, Term, Terms};

use super::Query;
use super::float::bias;
use crate::meter::Deadline;

const MOST_RUNS: usize = 64;
/// The number of terms to evaluate in all runs together.
const WORK: usize = 20_000;

/// A model of `query`, if one turns up in a few runs.
pub(super) fn find_model(
    terms: &Terms,
    query: &Query,
    earlier: &[Model],
    deadline: Deadline<'_>,
) -> Option<Model> {
    if let Some(model) = earlier.iter().find(|model| query.holds(&mut Evaluator::new(terms, model))) {
        return Some(model.clone());
    }
    if !query.is_small {
        return None;
    }
    let cone = terms.cone(&query.conjuncts().collect::<Vec<_>>());
    let mut sampler = Sampler::for_terms(terms, cone.iter().copied());
    let nothing = Model::default();
    (0..MOST_RUNS.min(WORK / cone.len().max(1))).take_while(|_| !deadline.has_passed()).find_map(|_| {
        let mut evaluator = Evaluator::with_defaults(terms, &nothing, |_, width| sampler.value(width));
        query.holds(&mut evaluator).then(|| evaluator.into_model())
    })
}

/// A source of the values at which operations tend to go wrong.
pub(super) struct Sampler {
    pub random: Rng,
    pub constants: Vec<Bits>,
    pub formats: Vec<FloatFormat>,
}

impl Sampler {
    pub fn new(seed: u64) -> Self {
        Sampler { random: Rng::with_seed(seed), constants: Vec::new(), formats: Vec::new() }
    }

    /// A sampler that knows the constants and floating-point formats among `cone`.
    pub fn for_terms(terms: &Terms, cone: impl Iterator<Item = Term>) -> Self {
        let mut sampler = Sampler::new(1);
        for term in cone {
            sampler.constants.extend(terms.as_const(term).filter(|value| value.width() > 1));
            match terms.op(term) {
                Op::Float(_, format) if !sampler.formats.contains(&format) => sampler.formats.push(format),
                _ => {}
            }
        }
        sampler
    }

    pub fn value(&mut self, width: u32) -> Bits {
        // A single bit mostly says that something is poison or undef, which excuses the source.
        if width == 1 {
            return Bits::from_bool(self.random.usize(..4) == 0);
        }
        if let Some(&format) = self.formats.iter().find(|format| format.width() == width)
            && self.random.usize(..4) > 0
        {
            return self.float(format);
        }
        let base = match self.random.usize(..8) {
            0 => Bits::zero(width),
            1 => Bits::signed_min(width),
            2 => Bits::one(width).shl_by(self.random.u32(..width)),
            3 | 4 if !self.constants.is_empty() => {
                self.random.choice(&self.constants).expect("there are choices").resize(width)
            }
            5 => return Bits::from_i64(width, self.random.usize(..33) as i64 - 16),
            6 => self.uniform(width).lshr_by(self.random.u32(..width)),
            _ => return self.uniform(width),
        };
        base.add(&Bits::from_i64(width, *self.random.choice(&[0, 0, 1, -1]).expect("there are choices")))
    }

    fn uniform(&mut self, width: u32) -> Bits {
        let words: Vec<Bits> =
            (0..width.div_ceil(64)).map(|_| Bits::new(64, self.random.u64(..).into())).collect();
        Bits::concat_all(&words).trunc(width)
    }

    /// A number near 1, or near an end of the range.
    fn float(&mut self, format: FloatFormat) -> Bits {
        let near_one = bias(format) + self.random.usize(..16) as i64 - 4;
        let exponent = *self
            .random
            .choice(&[0, 1, -2, -1, bias(format), near_one, near_one, near_one])
            .expect("there are choices");
        let width = format.precision() - 1;
        let fraction = match self.random.usize(..4) {
            0 => Bits::zero(width),
            1 => self.uniform(width).shl_by(self.random.u32(..width)),
            _ => self.value(width),
        };
        let significand = Bits::from_bool(exponent != 0).concat(&fraction).trunc(format.significand_bits());
        Bits::concat_all(&[significand, Bits::from_i64(format.exponent_bits(), exponent), self.uniform(1)])
    }
}

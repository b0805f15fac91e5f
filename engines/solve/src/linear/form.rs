//! Linear forms, with the range of their values.

use super::ratio::{Overflow, fit, product};
use super::simplex::Var;

/// A constant plus multiples of variables.
#[derive(Clone, Debug)]
pub struct Form {
    /// Sorted, and without zero multiples.
    pub(super) sum: Vec<(Var, i128)>,
    pub(super) constant: i128,
    /// The least and greatest value, which may be tighter than those of the variables imply.
    pub range: (i128, i128),
}

impl Form {
    pub fn constant(value: i128) -> Form {
        Form { sum: Vec::new(), constant: value, range: (value, value) }
    }

    /// The number of variables.
    pub fn size(&self) -> usize {
        self.sum.len()
    }

    /// `self + factor * other`.
    pub fn plus(&self, factor: i128, other: &Form) -> Result<Form, Overflow> {
        let add = |base: i128, value: i128| fit(Some(base + product(factor, value)?));
        let mut sum = self.sum.clone();
        for &(var, multiple) in &other.sum {
            match sum.binary_search_by_key(&var, |entry| entry.0) {
                Ok(position) => sum[position].1 = add(sum[position].1, multiple)?,
                Err(position) => sum.insert(position, (var, add(0, multiple)?)),
            }
        }
        sum.retain(|&(_, multiple)| multiple != 0);
        let (low, high) = if factor < 0 { (other.range.1, other.range.0) } else { other.range };
        let range = (add(self.range.0, low)?, add(self.range.1, high)?);
        Ok(Form { sum, constant: add(self.constant, other.constant)?, range })
    }

    pub fn minus(&self, other: &Form) -> Result<Form, Overflow> {
        self.plus(-1, other)
    }
}

//! Polynomials modulo a power of two, over terms that are treated as opaque.

use smallvec::{SmallVec, smallvec};

use crate::{Bits, Operands, Term};

/// A coefficient times a sorted, non-empty product of terms.
#[derive(Clone, PartialEq)]
pub(super) struct Monomial {
    pub factors: Operands,
    pub coefficient: Bits,
}

impl Monomial {
    /// Whether the monomial reads better as subtracted. Never true of both it and its negation.
    pub fn is_subtracted(&self) -> bool {
        self.coefficient.is_negative() && !self.coefficient.neg().is_negative()
    }
}

/// A sum of monomials, sorted by their distinct factors and with no zero coefficient, and a constant.
#[derive(Clone)]
pub(super) struct Polynomial {
    pub monomials: SmallVec<[Monomial; 2]>,
    pub constant: Bits,
}

impl Polynomial {
    pub fn constant(constant: Bits) -> Self {
        Self { monomials: SmallVec::new(), constant }
    }

    pub fn atom(term: Term, width: u32) -> Self {
        let mut atom = Self::constant(Bits::zero(width));
        atom.add_monomial(smallvec![term], Bits::one(width));
        atom
    }

    pub fn width(&self) -> u32 {
        self.constant.width()
    }

    /// The largest number of factors in a monomial.
    pub fn degree(&self) -> usize {
        self.monomials.iter().map(|monomial| monomial.factors.len()).max().unwrap_or(0)
    }

    /// The number of summands, counting a non-zero constant.
    pub fn size(&self) -> usize {
        self.monomials.len() + usize::from(!self.constant.is_zero())
    }

    /// The exponent of the largest power of two that divides every coefficient.
    pub fn common_shift(&self) -> u32 {
        let shifts = self.monomials.iter().map(|monomial| monomial.coefficient.trailing_zeros());
        shifts.min().unwrap_or(0)
    }

    pub fn add_monomial(&mut self, factors: Operands, coefficient: Bits) {
        match self.monomials.binary_search_by(|monomial| monomial.factors.cmp(&factors)) {
            Ok(index) => {
                let sum = self.monomials[index].coefficient.add(&coefficient);
                if sum.is_zero() {
                    self.monomials.remove(index);
                } else {
                    self.monomials[index].coefficient = sum;
                }
            }
            Err(_) if coefficient.is_zero() => {}
            Err(index) => self.monomials.insert(index, Monomial { factors, coefficient }),
        }
    }

    pub fn add_constant(&mut self, constant: &Bits) {
        self.constant = self.constant.add(constant);
    }

    /// Adds `scale` times another polynomial.
    pub fn add_scaled(&mut self, other: &Self, scale: &Bits) {
        self.add_constant(&other.constant.mul(scale));
        for monomial in &other.monomials {
            self.add_monomial(monomial.factors.clone(), monomial.coefficient.mul(scale));
        }
    }

    /// Applies a function to the constant and to every coefficient.
    pub fn map(&self, change: impl Fn(&Bits) -> Bits) -> Self {
        let mut result = Self::constant(change(&self.constant));
        for monomial in &self.monomials {
            result.add_monomial(monomial.factors.clone(), change(&monomial.coefficient));
        }
        result
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut product = other.map(|value| value.mul(&self.constant));
        for a in &self.monomials {
            product.add_monomial(a.factors.clone(), a.coefficient.mul(&other.constant));
            for b in &other.monomials {
                let mut factors: Operands = a.factors.iter().chain(&b.factors).copied().collect();
                factors.sort_unstable();
                product.add_monomial(factors, a.coefficient.mul(&b.coefficient));
            }
        }
        product
    }

    /// The monomials that pass a test, without the constant.
    pub fn select(&self, keep: impl Fn(&Monomial) -> bool) -> Self {
        let monomials = self.monomials.iter().filter(|monomial| keep(monomial)).cloned().collect();
        Self { monomials, constant: Bits::zero(self.width()) }
    }
}

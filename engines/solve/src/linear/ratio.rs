//! Exact fractions, whose operations fail rather than overflow.

/// A number did not fit in 128 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overflow;

/// A fraction in lowest terms, with a positive denominator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ratio {
    numerator: i128,
    denominator: i128,
}

/// The greatest common divisor of two numbers that are not negative.
pub fn gcd(mut a: i128, mut b: i128) -> i128 {
    while b > 1 {
        (a, b) = (b, a % b);
    }
    if b == 1 { 1 } else { a }
}

/// Keeps numbers far enough from the ends of `i128` that a few can be added or negated unchecked.
#[inline]
pub fn fit(value: Option<i128>) -> Result<i128, Overflow> {
    value.filter(|value| value.unsigned_abs() < 1 << 124).ok_or(Overflow)
}

#[inline]
pub fn product(a: i128, b: i128) -> Result<i128, Overflow> {
    match a {
        1 => Ok(b),
        -1 => Ok(-b),
        _ => fit(a.checked_mul(b)),
    }
}

impl From<i128> for Ratio {
    #[inline]
    fn from(numerator: i128) -> Ratio {
        Ratio { numerator, denominator: 1 }
    }
}

impl Ratio {
    #[inline]
    fn new(numerator: i128, denominator: i128) -> Ratio {
        match gcd(numerator.abs(), denominator) {
            1 => Ratio { numerator, denominator },
            common => Ratio { numerator: numerator / common, denominator: denominator / common },
        }
    }

    #[inline]
    pub fn plus(self, other: Ratio) -> Result<Ratio, Overflow> {
        if self.denominator == other.denominator {
            return Ok(Ratio::new(fit(Some(self.numerator + other.numerator))?, self.denominator));
        }
        let common = gcd(self.denominator, other.denominator);
        let (left, right) = (other.denominator / common, self.denominator / common);
        let numerator = product(left, self.numerator)? + product(right, other.numerator)?;
        Ok(Ratio::new(fit(Some(numerator))?, product(left, self.denominator)?))
    }

    #[inline]
    pub fn times(self, other: Ratio) -> Result<Ratio, Overflow> {
        if self.denominator == 1 && other.denominator == 1 {
            return product(self.numerator, other.numerator).map(Ratio::from);
        }
        let (a, b) =
            (Ratio::new(self.numerator, other.denominator), Ratio::new(other.numerator, self.denominator));
        Ok(Ratio {
            numerator: product(a.numerator, b.numerator)?,
            denominator: product(a.denominator, b.denominator)?,
        })
    }

    #[inline]
    pub fn negated(self) -> Ratio {
        Ratio { numerator: -self.numerator, ..self }
    }

    /// One over a number that is not zero.
    pub fn inverse(self) -> Ratio {
        Ratio { numerator: self.denominator * self.numerator.signum(), denominator: self.numerator.abs() }
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.numerator == 0
    }

    #[inline]
    pub fn is_positive(self) -> bool {
        self.numerator > 0
    }

    #[inline]
    pub fn floor(self) -> i128 {
        if self.denominator == 1 { self.numerator } else { self.numerator.div_euclid(self.denominator) }
    }

    #[inline]
    pub fn ceiling(self) -> i128 {
        -self.negated().floor()
    }

    #[inline]
    pub fn is_multiple_of(self, step: i128) -> bool {
        self.denominator == 1 && (step == 1 || self.numerator == 0 || self.numerator % step == 0)
    }
}

//! Circuits for arithmetic on words. A word is a slice of bits, least significant first.

use super::{Circuit, Lit};

/// The direction of a shift, and what it fills with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shift {
    Left,
    LogicalRight,
    ArithmeticRight,
}

/// Flips every bit.
pub fn invert(word: &[Lit]) -> Vec<Lit> {
    word.iter().map(|&bit| !bit).collect()
}

/// Widens `word` to `width` bits with copies of `fill`.
pub fn extend(word: &[Lit], width: usize, fill: Lit) -> Vec<Lit> {
    let mut wide = word.to_vec();
    wide.resize(width, fill);
    wide
}

/// The most significant bit.
pub fn sign(word: &[Lit]) -> Lit {
    word[word.len() - 1]
}

impl Circuit {
    /// Applies a gate to each pair of bits.
    pub fn bitwise(&mut self, a: &[Lit], b: &[Lit], gate: impl Fn(&mut Self, Lit, Lit) -> Lit) -> Vec<Lit> {
        a.iter().zip(b).map(|(&a, &b)| gate(self, a, b)).collect()
    }

    pub fn select(&mut self, condition: Lit, then: &[Lit], otherwise: &[Lit]) -> Vec<Lit> {
        self.bitwise(then, otherwise, |circuit, then, otherwise| circuit.mux(condition, then, otherwise))
    }

    pub fn any(&mut self, bits: &[Lit]) -> Lit {
        match bits {
            [] => Lit::FALSE,
            [bit] => *bit,
            _ => {
                let (low, high) = bits.split_at(bits.len().next_power_of_two() / 2);
                let (low, high) = (self.any(low), self.any(high));
                self.or(low, high)
            }
        }
    }

    pub fn equal(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        let differences = self.bitwise(a, b, Self::xor);
        !self.any(&differences)
    }

    /// Shares its gates with the borrow chain of `a - b`.
    pub fn unsigned_less(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        !a.iter().zip(b).fold(Lit::TRUE, |carry, (&a, &b)| self.majority(a, !b, carry))
    }

    pub fn signed_less(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        let top = a.len() - 1;
        let below = self.unsigned_less(&a[..top], &b[..top]);
        self.majority(a[top], !b[top], below)
    }

    /// The sum and the carry out of it.
    pub fn add(&mut self, a: &[Lit], b: &[Lit], mut carry: Lit) -> (Vec<Lit>, Lit) {
        let mut sum = Vec::with_capacity(a.len());
        for (&a, &b) in a.iter().zip(b) {
            let half = self.xor(a, b);
            sum.push(self.xor(half, carry));
            carry = self.majority(a, b, carry);
        }
        (sum, carry)
    }

    /// Whether `a + b + carry` leaves the signed range.
    pub fn add_overflows_signed(&mut self, a: &[Lit], b: &[Lit], carry: Lit) -> Lit {
        let (sum, _) = self.add(a, b, carry);
        let (from_a, from_b) = (self.xor(sign(a), sign(&sum)), self.xor(sign(b), sign(&sum)));
        self.and(from_a, from_b)
    }

    /// `-word` if `condition` holds, else `word`.
    pub fn negate_if(&mut self, condition: Lit, word: &[Lit]) -> Vec<Lit> {
        let mut any_below = Lit::FALSE;
        let mut result = Vec::with_capacity(word.len());
        for &bit in word {
            let flip = self.and(condition, any_below);
            result.push(self.xor(bit, flip));
            any_below = self.or(any_below, bit);
        }
        result
    }

    pub fn multiply(&mut self, a: &[Lit], b: &[Lit]) -> Vec<Lit> {
        // A canonical order of the operands gives `a * b` and `b * a` the same gates.
        let unknown = |word: &[Lit]| word.iter().filter(|bit| !bit.is_constant()).count();
        let (factor, word) = if (unknown(a), a) <= (unknown(b), b) { (a, b) } else { (b, a) };
        if unknown(factor) == 0 {
            return self.multiply_by_constant(word, factor);
        }
        let mut product = vec![Lit::FALSE; word.len()];
        for (position, &bit) in factor.iter().enumerate().filter(|(_, bit)| **bit != Lit::FALSE) {
            let row: Vec<Lit> = word[..word.len() - position].iter().map(|&x| self.and(x, bit)).collect();
            self.accumulate(&mut product[position..], &row, Lit::FALSE);
        }
        product
    }

    /// A run of three or more ones in `factor` costs one subtraction and one addition.
    fn multiply_by_constant(&mut self, word: &[Lit], factor: &[Lit]) -> Vec<Lit> {
        let mut product = vec![Lit::FALSE; word.len()];
        let mut position = 0;
        while position < factor.len() {
            let run = factor[position..].iter().take_while(|&&bit| bit == Lit::TRUE).count();
            if run >= 3 {
                self.accumulate(&mut product[position..], &invert(word), Lit::TRUE);
                position += run;
            }
            if run > 0 {
                self.accumulate(&mut product[position..], word, Lit::FALSE);
            }
            position += 1;
        }
        product
    }

    fn accumulate(&mut self, total: &mut [Lit], addend: &[Lit], carry: Lit) {
        let (sum, _) = self.add(total, addend, carry);
        total.copy_from_slice(&sum);
    }

    /// Either the leading ones are too high together, or one more bit of the product tells.
    pub fn multiply_overflows_unsigned(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        let (a, b) = (a.min(b), a.max(b));
        let width = a.len() + 1;
        let product = self.multiply(&extend(a, width, Lit::FALSE), &extend(b, width, Lit::FALSE));
        let too_high = self.leading_ones_overflow(a, b);
        self.or(too_high, sign(&product))
    }

    pub fn multiply_overflows_signed(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        let (a, b) = (a.min(b), a.max(b));
        let width = a.len();
        let product = self.multiply(&extend(a, width + 1, sign(a)), &extend(b, width + 1, sign(b)));
        let [a, b] = [a, b].map(|word| self.bitwise(word, &vec![sign(word); width - 1], Self::xor));
        let too_high = self.leading_ones_overflow(&a, &b);
        let wrapped = self.xor(product[width], product[width - 1]);
        self.or(too_high, wrapped)
    }

    /// Whether `a[i]` and `b[j]` are both set for some `i + j` of at least the width.
    fn leading_ones_overflow(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        let (mut high_in_a, mut overflow) = (Lit::FALSE, Lit::FALSE);
        for (&a, &b) in a.iter().rev().zip(b.iter().skip(1)) {
            high_in_a = self.or(high_in_a, a);
            let both = self.and(high_in_a, b);
            overflow = self.or(overflow, both);
        }
        overflow
    }

    /// The quotient and remainder. Dividing by zero gives all ones and the dividend.
    pub fn divide_unsigned(&mut self, dividend: &[Lit], divisor: &[Lit]) -> (Vec<Lit>, Vec<Lit>) {
        let width = dividend.len();
        let mut any_from = vec![Lit::FALSE; width + 1];
        for position in (0..width).rev() {
            any_from[position] = self.or(any_from[position + 1], divisor[position]);
        }
        // A remainder is no longer than a divisor that cannot be zero.
        let significant = any_from.iter().take_while(|&&bit| bit != Lit::FALSE).count();
        let longest = if any_from[0] == Lit::TRUE { significant } else { width };
        let mut quotient = vec![Lit::FALSE; width];
        let mut remainder = Vec::new();
        for position in (0..width).rev() {
            remainder.insert(0, dividend[position]);
            let length = remainder.len();
            let (difference, fits) = self.add(&remainder, &invert(&divisor[..length]), Lit::TRUE);
            quotient[position] = self.and(fits, !any_from[length]);
            remainder = self.select(quotient[position], &difference, &remainder);
            remainder.truncate(longest);
        }
        (quotient, extend(&remainder, width, Lit::FALSE))
    }

    /// The quotient, rounded toward zero, and the remainder, which has the dividend's sign.
    pub fn divide_signed(&mut self, dividend: &[Lit], divisor: &[Lit]) -> (Vec<Lit>, Vec<Lit>) {
        let [a, b] = [dividend, divisor].map(|word| self.negate_if(sign(word), word));
        let (quotient, remainder) = self.divide_unsigned(&a, &b);
        let signs_differ = self.xor(sign(dividend), sign(divisor));
        (self.negate_if(signs_differ, &quotient), self.negate_if(sign(dividend), &remainder))
    }

    /// An amount of the width or more shifts every bit out.
    pub fn shift(&mut self, kind: Shift, word: &[Lit], amount: &[Lit]) -> Vec<Lit> {
        let width = word.len();
        let fill = if kind == Shift::ArithmeticRight { sign(word) } else { Lit::FALSE };
        let (steps, excess) = amount.split_at(width.next_power_of_two().ilog2() as usize);
        let mut result = word.to_vec();
        for (step, &enabled) in steps.iter().enumerate() {
            let distance = 1 << step;
            let shifted = match kind {
                Shift::Left => [&vec![fill; distance], &result[..width - distance]].concat(),
                _ => extend(&result[distance..], width, fill),
            };
            result = self.select(enabled, &shifted, &result);
        }
        let too_far = self.any(excess);
        self.select(too_far, &vec![fill; width], &result)
    }

    /// The number of set bits, in a word as wide as `word`.
    pub fn count_ones(&mut self, word: &[Lit]) -> Vec<Lit> {
        if word.len() == 1 {
            return word.to_vec();
        }
        let (low, high) = word.split_at(word.len() / 2);
        let digits = word.len().ilog2() as usize + 1;
        let [low, high] = [low, high].map(|half| extend(&self.count_ones(half), digits, Lit::FALSE));
        extend(&self.add(&low, &high, Lit::FALSE).0, word.len(), Lit::FALSE)
    }

    /// The number of zeros below the lowest one, in a word as wide as `word`.
    pub fn count_trailing_zeros(&mut self, word: &[Lit]) -> Vec<Lit> {
        let digits = word.len().ilog2() as usize + 1;
        let number = |n: usize| (0..digits).map(|bit| Lit::constant(n >> bit & 1 == 1)).collect::<Vec<_>>();
        let mut count = number(word.len());
        for (position, &bit) in word.iter().enumerate().rev() {
            count = self.select(bit, &number(position), &count);
        }
        extend(&count, word.len(), Lit::FALSE)
    }
}

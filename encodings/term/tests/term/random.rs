//! Seeded random choices that favour corner values.

use refines_term::Bits;

pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The high half of a linear congruential generator, scrambled once.
    pub fn next(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(0x1405_7b7e_f767_814f);
        ((self.0 ^ self.0 >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.next() as usize % bound
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn uniform(&mut self, width: u32) -> Bits {
        let words: Vec<Bits> = (0..width.div_ceil(32)).map(|_| Bits::new(32, self.next().into())).collect();
        Bits::concat_all(&words).trunc(width)
    }

    pub fn value(&mut self, width: u32) -> Bits {
        let shift = self.next() % width;
        let small = Bits::from_i64(width, i64::from(self.next() % 5) - 2);
        match self.below(10) {
            0 | 1 => small,
            2 => Bits::signed_min(width).add(&small),
            3 => Bits::one(width).shl_by(shift),
            4 => Bits::ones(width).lshr_by(shift).shl_by(self.next() % width),
            5 => Bits::new(width, shift.into()),
            6 => self.uniform(width).lshr_by(shift),
            7 => self.uniform(width).shl_by(shift),
            _ => self.uniform(width),
        }
    }
}

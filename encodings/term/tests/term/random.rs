//! Seeded random choices that favour corner values.

use fastrand::Rng;
use refines_term::Bits;

pub trait RngExt {
    fn one_in(&mut self, count: usize) -> bool;
    fn pick<T: Copy>(&mut self, items: &[T]) -> T;
    fn uniform(&mut self, width: u32) -> Bits;
    /// A value that is often a corner case.
    fn value(&mut self, width: u32) -> Bits;
}

impl RngExt for Rng {
    fn one_in(&mut self, count: usize) -> bool {
        self.usize(..count) == 0
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.usize(..items.len())]
    }

    fn uniform(&mut self, width: u32) -> Bits {
        let words: Vec<Bits> = (0..width.div_ceil(32)).map(|_| Bits::new(32, self.u32(..).into())).collect();
        Bits::concat_all(&words).trunc(width)
    }

    fn value(&mut self, width: u32) -> Bits {
        let shift = self.u32(..width);
        let small = Bits::from_i64(width, i64::from(self.u32(..5)) - 2);
        match self.usize(..10) {
            0 | 1 => small,
            2 => Bits::signed_min(width).add(&small),
            3 => Bits::one(width).shl_by(shift),
            4 => Bits::ones(width).lshr_by(shift).shl_by(self.u32(..width)),
            5 => Bits::new(width, shift.into()),
            6 => self.uniform(width).lshr_by(shift),
            7 => self.uniform(width).shl_by(shift),
            _ => self.uniform(width),
        }
    }
}

//! Shorthands for random choices.

use fastrand::Rng;

pub trait RngExt {
    fn percent(&mut self, chance: usize) -> bool;
    fn pick<T: Clone>(&mut self, items: &[T]) -> T;
}

impl RngExt for Rng {
    fn percent(&mut self, chance: usize) -> bool {
        self.usize(..100) < chance
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.usize(..items.len())].clone()
    }
}

//! Seeded choices.

use xxhash_rust::xxh3::xxh3_64_with_seed;

pub struct Random {
    seed: u64,
    draws: u64,
}

impl Random {
    pub fn new(seed: u64, stream: u64) -> Self {
        Self { seed, draws: stream << 32 }
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.draws += 1;
        (xxh3_64_with_seed(&self.draws.to_le_bytes(), self.seed) % limit as u64) as usize
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}

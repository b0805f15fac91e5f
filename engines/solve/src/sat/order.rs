//! The order of decisions: the variable that was last in a conflict comes first.

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Link {
    older: u32,
    newer: u32,
    /// When the variable last moved to the front; zero if it is not in the queue.
    stamp: u64,
}

/// A move-to-front queue of variables.
pub(super) struct Order {
    links: Vec<Link>,
    newest: u32,
    /// Every variable that is newer than this one has a value.
    cursor: u32,
    clock: u64,
}

impl Order {
    pub fn new() -> Self {
        Order { links: Vec::new(), newest: NONE, cursor: NONE, clock: 0 }
    }

    pub fn grow(&mut self, variables: usize) {
        self.links.resize(variables, Link { older: NONE, newer: NONE, stamp: 0 });
    }

    #[inline]
    pub fn stamp(&self, variable: usize) -> u64 {
        self.links[variable].stamp
    }

    /// Moves `variable` to the front, adding it if it is new.
    #[inline]
    pub fn bump(&mut self, variable: usize, assigned: bool) {
        let Link { older, newer, .. } = self.links[variable];
        if self.newest != variable as u32 {
            if older != NONE {
                self.links[older as usize].newer = newer;
            }
            if newer != NONE {
                self.links[newer as usize].older = older;
            }
            if self.newest != NONE {
                self.links[self.newest as usize].newer = variable as u32;
            }
            self.clock += 1;
            self.links[variable] = Link { older: self.newest, newer: NONE, stamp: self.clock };
            self.newest = variable as u32;
        }
        if !assigned {
            self.cursor = self.newest;
        }
    }

    /// Notes that `variable` has lost its value.
    #[inline]
    pub fn release(&mut self, variable: usize) {
        if self.cursor == NONE || self.stamp(variable) > self.stamp(self.cursor as usize) {
            self.cursor = variable as u32;
        }
    }

    /// The newest variable that has no value.
    #[inline]
    pub fn next(&mut self, assigned: impl Fn(usize) -> bool) -> Option<usize> {
        while self.cursor != NONE && assigned(self.cursor as usize) {
            self.cursor = self.links[self.cursor as usize].older;
        }
        (self.cursor != NONE).then_some(self.cursor as usize)
    }
}

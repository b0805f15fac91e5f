//! The watch lists of all literals, kept in one allocation.

use std::ops::Range;

use super::Lit;

/// A clause that must be visited when a literal becomes false.
#[derive(Clone, Copy)]
pub(super) struct Watch {
    /// Another literal of the clause. While it is true, the visit can be skipped.
    pub blocker: Lit,
    /// Where the clause is stored, or [`Watch::BINARY`] if the blocker is all the rest of it.
    pub clause: u32,
}

impl Watch {
    pub const BINARY: u32 = u32::MAX;
}

#[derive(Clone, Copy, Default)]
struct List {
    start: u32,
    length: u32,
    capacity: u32,
}

#[derive(Default)]
pub(super) struct Watches {
    lists: Vec<List>,
    pub slots: Vec<Watch>,
}

impl Watches {
    pub fn grow(&mut self, variables: usize) {
        self.lists.resize(2 * variables, List::default());
    }

    /// The slots of `lit`'s list, which stay put while other lists grow.
    #[inline]
    pub fn range(&self, lit: Lit) -> Range<usize> {
        let list = self.lists[lit.index()];
        list.start as usize..(list.start + list.length) as usize
    }

    /// Shortens `lit`'s list so that it ends before the slot `end`.
    #[inline]
    pub fn truncate(&mut self, lit: Lit, end: usize) {
        let list = &mut self.lists[lit.index()];
        list.length = end as u32 - list.start;
    }

    #[inline]
    pub fn push(&mut self, lit: Lit, watch: Watch) {
        let list = &mut self.lists[lit.index()];
        if list.length == list.capacity {
            let start = self.slots.len();
            self.slots.extend_from_within(list.start as usize..(list.start + list.length) as usize);
            list.start = start as u32;
            list.capacity = (2 * list.capacity).max(4);
            self.slots.resize(start + list.capacity as usize, watch);
        }
        self.slots[(list.start + list.length) as usize] = watch;
        list.length += 1;
    }
}

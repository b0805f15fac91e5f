//! What has kept a thread's work from running its course.
//!
//! A strategy that is cut short is followed by another, so the last outcome alone does not tell whether
//! a larger budget, or another try, might do better.

use std::cell::RefCell;

use crate::Stop;

#[derive(Clone, Debug, Default)]
pub struct Setbacks {
    /// Whether some part of the time budget ran out.
    pub timed_out: bool,
    /// The first lack of memory or failure of Z3.
    pub fault: Option<Stop>,
}

thread_local! {
    static NOTED: RefCell<Setbacks> = const { RefCell::new(Setbacks { timed_out: false, fault: None }) };
}

/// Does `work`, and tells what it ran into.
pub fn during<T>(work: impl FnOnce() -> T) -> (T, Setbacks) {
    let outer = NOTED.take();
    let result = work();
    (result, NOTED.replace(outer))
}

pub(crate) fn note_timeout() {
    NOTED.with_borrow_mut(|noted| noted.timed_out = true);
}

pub(crate) fn note_fault(fault: Stop) -> Stop {
    NOTED.with_borrow_mut(|noted| _ = noted.fault.get_or_insert_with(|| fault.clone()));
    fault
}

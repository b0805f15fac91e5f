//! What has kept a thread's work from running its course.
//!
//! A strategy that is cut short is followed by another, so the last outcome alone does not tell whether
//! a larger budget, or another try, might do better.

use std::cell::RefCell;

use refines_z3::Error;

#[derive(Clone, Debug, Default)]
pub struct Setbacks {
    /// Whether some part of the time budget ran out.
    pub timed_out: bool,
    pub lacked_memory: bool,
    /// The first failure of Z3.
    pub z3: Option<Error>,
}

thread_local! {
    static NOTED: RefCell<Setbacks> = RefCell::default();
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

pub(crate) fn note_lack_of_memory() {
    NOTED.with_borrow_mut(|noted| noted.lacked_memory = true);
}

pub(crate) fn note_z3(error: &Error) {
    match error {
        Error::Timeout => note_timeout(),
        Error::Memory => note_lack_of_memory(),
        _ => NOTED.with_borrow_mut(|noted| _ = noted.z3.get_or_insert_with(|| error.clone())),
    }
}

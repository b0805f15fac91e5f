//! A log of the checker's steps on standard error, for finding out why a pair stays open.

/// Writes a line if `REFINES_TRACE` is set.
macro_rules! trace {
    ($($format:tt)*) => {
        if std::env::var_os("REFINES_TRACE").is_some() {
            eprintln!($($format)*);
        }
    };
}

pub(crate) use trace;

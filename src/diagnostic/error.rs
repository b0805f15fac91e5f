//! Why a run, or part of one, could not be checked at all.

use std::fmt::{self, Display};
use std::panic::{self, AssertUnwindSafe};

use serde::{Deserialize, Serialize};

use crate::diagnostic::excerpt::Excerpt;

/// Bad input or usage. It displays as `file:line:column: message` where it has a place.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Error {
    pub(crate) message: String,
    pub(crate) excerpt: Option<Excerpt>,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), excerpt: None }
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(excerpt) = &self.excerpt
            && let Some(place) = excerpt.labels.first()
        {
            write!(out, "{}:{}:{}: ", excerpt.file, place.line, place.column)?;
        }
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Does `work`, and turns a panic in it into an error.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Error::new(format!("internal error: {}", text.replace('\n', " ")))
    })
}

/// Turns another library's error into ours.
pub(crate) trait Context<T> {
    /// Says what could not be done to what, as in `cannot read a.ll: No such file`.
    fn cannot(self, verb: &str, object: impl Display) -> Result<T>;
}

impl<T, E: Display> Context<T> for std::result::Result<T, E> {
    fn cannot(self, verb: &str, object: impl Display) -> Result<T> {
        self.map_err(|cause| Error::new(format!("cannot {verb} {object}: {cause}")))
    }
}

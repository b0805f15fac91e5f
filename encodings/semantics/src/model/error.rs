//! Why a function has no encoding.

use refines_ir::Span;

/// A failure to encode. UB is no such failure.
#[derive(Clone, Debug)]
pub enum Error {
    /// Valid IR whose meaning is not known.
    Unsupported {
        what: String,
        span: Span,
    },
    /// The machine cannot do what the function asks of it, for this reason.
    Declined(&'static str),
    TooLarge,
    Timeout,
}

/// The result of a rule that may have no encoding.
pub type Result<T> = std::result::Result<T, Error>;

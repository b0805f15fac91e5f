//! The ways in which a run ends.

use refines_ir::Span;

use crate::value::{Lane, State, Value};

/// The result of a step that may end the run.
pub(crate) type Flow<T> = Result<T, Box<Stop>>;

/// Why a run ended.
#[derive(Clone, Debug)]
pub enum Stop {
    Returned(Value),
    /// The program called `exit` with this status.
    Exited(Lane),
    /// It called `abort` or `llvm.trap`.
    Aborted,
    /// An exception left the function.
    Unwound,
    /// An unknown callee did not return.
    Halted,
    /// It is sure to stay in a loop for ever.
    Endless,
    Undefined(Undefined),
    Unsupported(String),
    Limit(Limit),
    /// The run came to something that keeps it from speaking for every run, so it is not to be compared.
    Doubt(&'static str),
}

/// A resource that ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Steps,
    Depth,
    Memory,
}

/// Undefined behaviour, at the place where the run stopped.
#[derive(Clone, Debug)]
pub struct Undefined {
    /// A clause such as "the divisor is zero".
    pub why: String,
    /// The earlier steps and the attributes that led to it.
    pub history: Vec<Remark>,
}

/// Words about a piece of the module's text. An empty span stands for the instruction that starts there.
#[derive(Clone, Debug)]
pub struct Remark {
    pub span: Span,
    pub text: &'static str,
}

impl Remark {
    /// Where a lane's poison or undef came from, if that is known.
    pub fn origin_of(lane: Lane) -> Option<Self> {
        let text =
            if lane.state == State::Poison { "the poison arises here" } else { "the undef arises here" };
        (lane.origin != 0).then_some(Self { span: Span { start: lane.origin, end: lane.origin }, text })
    }
}

#[cold]
pub(crate) fn undefined<T>(why: impl Into<String>, history: impl IntoIterator<Item = Remark>) -> Flow<T> {
    let history = history.into_iter().filter(|remark| remark.span != Span::default()).collect();
    Err(Box::new(Stop::Undefined(Undefined { why: why.into(), history })))
}

#[cold]
pub(crate) fn unsupported<T>(what: impl Into<String>) -> Flow<T> {
    Err(Box::new(Stop::Unsupported(what.into())))
}

#[cold]
pub(crate) fn stop<T>(stop: Stop) -> Flow<T> {
    Err(Box::new(stop))
}

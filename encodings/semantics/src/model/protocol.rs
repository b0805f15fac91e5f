//! What a callee, or the unwinder, can tell of a call without its being an operand.

use std::collections::BTreeSet;

use refines_ir::{AttributeKind, Attributes};

use super::funclets::Funclet;

/// How a call is made. It names globals by name, so it means the same in any module.
#[derive(Clone)]
pub struct Protocol {
    /// The attributes that decide how the result is passed, and then each argument.
    pub passing: Vec<Vec<AttributeKind>>,
    /// The number of fixed parameters, if the call is variadic.
    pub fixed_parameters: Option<usize>,
    /// The call site's own attributes: for the function, for the result, and then for each argument.
    pub attributes: Vec<Attributes>,
    /// Whether it is a `musttail` call of the outermost function.
    pub must_tail: bool,
    pub unwinding: Unwinding,
    /// The funclets in which it is made, whose exceptions the callee can ask about or throw again.
    pub funclets: Vec<Funclet>,
}

/// What an exception finds as it leaves a call.
#[derive(Clone)]
pub struct Unwinding {
    pub handler: Option<Handler>,
    /// Whether it is UB for the exception to pass that handler by.
    pub is_under_nounwind: bool,
}

impl Unwinding {
    /// Whether the exception may leave the outermost function without entering the landing pad.
    pub fn may_skip_pad(&self) -> bool {
        !self.is_under_nounwind && self.handler.as_ref().is_some_and(Handler::may_be_skipped)
    }
}

/// What the unwinder is told of a landing pad. Clauses that can have no effect are left out.
#[derive(Clone, PartialEq, Eq)]
pub struct Handler {
    pub personality: String,
    pub is_cleanup: bool,
    /// Whether its last clause takes every exception.
    pub takes_all: bool,
    pub clauses: Vec<Clause>,
}

impl Handler {
    /// Whether the unwinder passes it by for an exception that no clause names.
    pub fn may_be_skipped(&self) -> bool {
        !self.is_cleanup && !self.takes_all && !self.clauses.contains(&Clause::Catch(None))
    }
}

/// A clause of a landing pad. A type is given by its name, or is null.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clause {
    Catch(Option<String>),
    Filter(BTreeSet<Option<String>>),
    /// The arguments of a `catchpad`, as far as they are constants.
    Pad(Vec<Option<String>>),
}

//! From what the user gives (modules, or the dumps of a pipeline) to the pairs of functions to check.

pub(crate) mod document;
pub(crate) mod modules;
pub(crate) mod pair;
pub(crate) mod passes;
pub(crate) mod rules;
pub(crate) mod widths;

use std::sync::Arc;

use self::modules::Modules;
use self::pair::Pair;
use crate::report::record::Record;

/// One unit of work for a checker.
pub(crate) enum Job {
    Check(Pair),
    /// What two modules say apart from their changed functions.
    Rest(Arc<Modules>),
    /// A finding that needs no checker, such as a pass that crashed.
    Settled(Box<Record>),
}

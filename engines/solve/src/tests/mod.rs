//! Compares every part of the solver with evaluation, and whole answers with enumeration and with Z3.

mod arithmetic;
mod identities;
mod images;
mod operations;
mod queries;

use std::time::Duration;

use super::{Budget, Effort};

fn budget(effort: Effort) -> Budget {
    Budget { deadline: crate::meter::clock::now() + Duration::from_secs(600), effort }
}

//! Runs Z3 in a worker process, where a crash, a hang or a blow-up costs only one query.
//!
//! The worker program is linked into every executable that uses this crate, and takes over before `main`
//! when the executable is started as a worker. So there is no second file to install, and only workers load Z3.

mod client;
mod library;
mod protocol;
mod worker;

pub use client::{IsLate, Worker};
pub use protocol::{Answer, Error, Query};

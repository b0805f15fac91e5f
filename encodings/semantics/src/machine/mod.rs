//! The services that rules call.
//!
//! [`Context`] has those that are the same for every user of the semantics, such as UB and poison.
//! [`Machine`] has those whose answer LangRef leaves open: its implementation makes the choices.

mod context;
mod observation;
mod services;

pub use context::Context;
pub use observation::Observation;
pub use services::{Allocation, AllocatorCall, CallOperands, Choice, Family, FloatOperation, Machine};

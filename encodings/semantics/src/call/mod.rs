//! Unknown callees, and the other events that the environment takes part in.

mod ordered;
mod protocol;
mod response;
mod unknown;

pub use ordered::{is_as_strong, ordered_access, orders, volatile_transfer};
pub use protocol::{catch_clause, handler_of, unwinding_of};
pub use response::{apply_response, begin_initializing, finds, let_capture, objects_of, respond};
pub use unknown::{call_event, stated_effects, unknown_call};

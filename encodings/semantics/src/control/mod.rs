//! Control flow: a function's blocks unfolded into a graph without cycles.
//!
//! A loop is either unrolled up to a bound, or cut: its state is replaced by unknowns, its body is
//! executed once, and what reaches its head again must be related as the state at its entry was.

mod cut;
mod flow;
mod head;
mod invariants;
mod path;
mod plan;
mod state;
mod strided;
mod summary;
mod unroll;
mod variables;
mod walk;

pub(crate) use cut::{Cuts, OpenCut};
pub use flow::{LoopOutline, loops_of};
pub use invariants::{Candidate, Induction};
pub use plan::{Cut, Link, LinkKind, LoopPlan};
pub(crate) use state::{Edge, Ghost, Local, Position, State};
pub(crate) use summary::LoopWrites;
pub(crate) use walk::Frame;

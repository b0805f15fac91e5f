//! What the target's execution leaves for the source's, topic by topic.

mod algebra;
mod aliasing;
mod allocations;
mod byte_moves;
mod coloring;
mod commitments;
mod cuts;
mod events;
mod groups;
mod induction;
mod library;
mod pair;
mod pairing;
mod promises;
mod slots;
mod sweep;
mod threads;
mod traces;
mod view;

pub use algebra::{Computations, NanRule, Node, Nodes, PoisonOrigin, WitnessUse};
pub use allocations::Free;
pub use commitments::Commitment;
pub use cuts::{Arrival, Head, OpenCut, Repetition, TargetCut};
pub use events::{Happened, PureCall};
pub use groups::{Laundered, changes_group};
pub use induction::{Binding, Induction, Meaning, Unknown};
pub use pair::Pair;
pub use promises::{
    BodyCall, base_argument, call_sites, instructions, is_indirect, reached_functions, rebuilds_pointers,
};
pub use traces::{Action, CountAt, CountedObject, Reached, TraceEntry, Traces};
pub use view::{ProbedByte, View};

//! Turns a source and a target function into the [`Obligation`]s under which the target refines the source.
//!
//! [`encode`] executes the target and then the source by the rules of `refines_semantics`. It gives the target's
//! choices variables, and the source's the witnesses that make it most like the target: the answer of the
//! matching call, the paired local, the state of the partner loop. The crate asks a [`Prover`] small questions,
//! and knows nothing of how they are answered.

mod algebra;
mod aliasing;
mod arc;
mod comparable;
mod config;
mod encode;
mod encoding;
mod ending;
mod entry;
mod events;
mod gate;
mod invariants;
mod library;
mod loops;
mod machine;
pub mod marks;
mod objc;
mod objects;
mod obligation;
mod plan;
mod promises;
mod scalable;
mod segments;
mod services;
mod side;
mod spaces;
mod state;
mod sweep;
mod witness;

pub use config::{Config, Prover};
pub use encode::encode;
pub use encoding::{Encoding, Error};
pub use gate::may_be_proved;
pub use invariants::{Candidate, Templates};
pub use obligation::{Convention, Mismatch, Obligation};
pub use plan::{Cut, Link, LinkKind, LoopPlan};
pub use promises::adds_vectorization_hint;
pub use refines_semantics::execute::Ending;
pub use refines_semantics::model::{
    Approximated, Approximation, Assumption, Definition, Direction, Effect, EffectKind, Extent, LoopOutline,
    Object, ObjectKind, PoisonCause, PoisonRule, Run, Step, Undefined, loops_of,
};
pub use refines_semantics::value::{Lane, Location, Origin, Provenance, Set, SetId, Undefs, Value};
pub use scalable::is_lanewise;
pub use segments::{encode_segments, has_hoisted_writes, has_slices, has_wide_loop};
pub use side::Side;
pub use state::{Commitment, CountAt, CountedObject, Induction};

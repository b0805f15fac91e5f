//! The meaning of LLVM IR, as bit-vector terms.
//!
//! [`encode`] turns a source and a target function into the [`Obligation`]s under which the target
//! refines the source. There is a module for each topic of LangRef. The crate knows no solver and
//! prints nothing. UB is a formula that it produces; an [`Error`] means that encoding failed.

mod annotations;
mod approximation;
mod arc;
mod assumption;
mod call;
mod commitment;
mod config;
mod constant;
mod control;
mod encoder;
mod encoding;
mod ending;
mod float;
mod inputs;
mod instruction;
mod integer;
mod intrinsics;
mod library;
pub mod marks;
mod memory;
mod obligation;
mod pair;
mod scalable;
mod screen;
mod shape;
mod sweep;
mod trace;
mod undef;
mod value;
mod vector;
mod world;

pub use approximation::{Approximation, Direction};
pub use arc::{CountAt, CountedObject};
pub use assumption::Assumption;
pub use config::{Config, Definition, Prover, Side};
pub use control::{Candidate, Cut, Induction, Link, LinkKind, LoopOutline, LoopPlan, loops_of};
pub use encoding::{
    Approximated, Commitment, Encoding, Error, PoisonCause, PoisonRule, Run, Step, Undefined,
};
pub use memory::{Location, Object, ObjectKind, Provenance};
pub use obligation::{Convention, Ending, Mismatch, Obligation};
pub use pair::encode;
pub use scalable::is_lanewise;
pub use trace::{Effect, EffectKind, Extent};
pub use undef::{Origin, Set, SetId, Undefs};
pub use value::{Lane, Value};

//! The state that rules act on: a [`World`] of objects and memory, and an [`Execution`] of a function in it.
//!
//! The contents of memory are a log of writes, against which each read is resolved while encoding.

mod accesses;
mod aliasing;
mod approximation;
mod assumption;
mod bytes;
mod effects;
mod error;
mod event;
mod execution;
mod float_function;
mod floats;
mod flow;
mod footprint;
mod frame;
mod funclets;
mod lazy_facts;
mod library;
mod log;
mod objects;
mod options;
mod path;
mod place;
mod promises;
mod protocol;
mod read;
mod run;
mod site;
mod spaces;
mod state;
mod targets;
mod world;

pub use accesses::{CallAccess, MemoryAccess};
pub use aliasing::{
    AliasId, AliasNodes, Aliasing, Ancestry, Info, Invocation, ParameterScope, Scope, TbaaType, types_differ,
};
pub use approximation::{Approximation, Direction};
pub use assumption::Assumption;
pub use bytes::Bytes;
pub use effects::{Effects, Use};
pub use error::{Error, Result};
pub use event::{Event, OrderedAccess, Response};
pub use execution::Execution;
pub use float_function::{Elementary, FloatFunction, OnNan};
pub use floats::Unwrapped;
pub use flow::{Item, LoopOutline, loops_of};
pub use footprint::{Footprint, MayWrite};
pub use frame::Frame;
pub use funclets::{Funclet, Funclets, pad_in};
pub use lazy_facts::Placement;
pub use library::ScanSummary;
pub use log::{Contents, Data, Havoc, Log, MemoryId, Write, split_address};
pub use objects::{CLOCK_BITS, Object, ObjectKind, Objects, clock};
pub use options::{Definition, Options};
pub use place::Place;
pub use promises::{Invariant, Permissions, access_through, memory_of, restricted_arguments};
pub use protocol::{Clause, Handler, Protocol, Unwinding};
pub use read::Query;
pub use run::{Effect, EffectKind, Extent, GroupAccess, PoisonCause, PoisonRule, Run, Step, Undefined};
pub use site::CallSite;
pub use spaces::{HomeRange, SpaceUnknown};
pub use state::{Edge, Ghost, Holder, Local, Position, Region, State, changed_keys};
pub use targets::{ATOMIC_METADATA, Intrinsic, LAUNCH_BOUNDS, Mapping, Target};
pub use world::{Approximated, World};

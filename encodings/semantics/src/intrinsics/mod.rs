//! The `llvm.*` functions.

mod assume;
mod dispatch;
mod fixed_point;
mod float;
mod gpu;
mod integer;
mod masked;
mod memory;
mod predicated;
mod reduce;
mod value;
mod vector;

pub use dispatch::{call_intrinsic, effects_of};
pub use value::is_elementwise;

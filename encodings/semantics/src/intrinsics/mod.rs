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
mod targets;
mod value;
mod vector;

pub use dispatch::{call_intrinsic, effects_of, is_known_intrinsic};
pub use predicated::vector_length;
pub use targets::{Form, Parameter, forms as target_forms};
pub use value::is_elementwise;

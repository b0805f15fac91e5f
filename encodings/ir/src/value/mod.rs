//! Instructions, constants and metadata. They nest in each other: an operand may be a constant or
//! metadata, a constant expression holds an operation, and metadata may hold a constant.

mod constant;
mod instruction;
mod metadata;
mod rewrite;

pub use constant::*;
pub use instruction::*;
pub use metadata::*;

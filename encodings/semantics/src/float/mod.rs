//! Floating-point instructions: the IEEE 754 result, and around it the fast-math flags, the denormal modes,
//! and the choice of a NaN or of a zero's sign. `docs/floating-point.md` describes the model.

mod choice;
mod directed;
mod elementary;
mod function;
mod instruction;
mod operation;

pub use choice::{either_zero, unwrap_choices, without_choices};
pub use directed::{is_direction, rounding_direction};
pub use instruction::{
    apply_fast_math, binary_function, float_cast, float_format, float_lanes, float_operation,
    in_float_classes, note_select_arms,
};
pub use operation::{
    Mode, Quieting, binary_exponent, excluded_by, float_builder, float_compare, float_function, round_to_int,
    saturate_to_int,
};

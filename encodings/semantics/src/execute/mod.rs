//! Executes instructions, blocks and whole functions, by the rules of the other modules.

mod call;
mod constant;
mod entry;
mod exit;
mod funclet;
mod inline;
mod instruction;
mod screen;
mod terminator;
mod walk;

pub use call::{call_by_attributes, known_effects, run_callee};
pub use constant::constant_value;
pub use entry::{FLOAT_LICENCES, Inputs, choose_inputs, enter, is_surely_defined};
pub use exit::{Ending, dead_bytes_of, leave, take_exits};
pub use funclet::has_sound_funclets;
pub use instruction::result_of;
pub use screen::screen;
pub use terminator::switch_arms;
pub use walk::{execute_body, pass, passes, spin, take_arrivals};

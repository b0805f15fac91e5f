//! What the user of the semantics decides.

use refines_ir::{Function, Module};

/// A function with a body, and the module that gives meaning to the names in it.
#[derive(Clone, Copy)]
pub struct Definition<'m> {
    pub module: &'m Module,
    pub function: &'m Function,
}

/// Which rules apply, and how closely they are followed.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The release whose rules apply where releases differ.
    pub llvm_version: u32,
    pub undef_inputs: bool,
    pub poison_inputs: bool,
    /// Whether the function is a part of another, so that an input or a byte may be any set of values.
    pub is_region: bool,
    /// The value of `vscale`.
    pub vscale: u32,
    /// Whether a call of an exact definition runs its body, or is an unknown call.
    pub use_bodies: bool,
    /// Whether uses of undef and copies of bytes are followed much further before they are approximated,
    /// and data races are modelled.
    pub is_thorough: bool,
    /// Whether only those runs are covered in which unknown pointers of different origins name different
    /// objects.
    pub keeps_apart: bool,
    /// Whether a block that only hands its phis on is passed over, so that it has no steps in the run.
    pub skips_forwarding_blocks: bool,
    /// Whether an argument counts as captured as soon as it is stored, even in a local.
    pub stores_capture_arguments: bool,
}

//! Decides whether one function refines another.

use std::time::Duration;

use refines_ir::{Function, Module};

use crate::verdict::{Outcome, Verdict};

/// The stack that a thread needs to run [`check`].
pub(crate) const STACK_BYTES: usize = 512 << 20;

/// The newest LLVM release whose semantics are known.
pub(crate) const NEWEST_LLVM: u32 = 24;

/// A function with a body, and the module that gives meaning to the names in it.
#[derive(Clone, Copy)]
pub(crate) struct Definition<'m> {
    pub module: &'m Module,
    pub function: &'m Function,
}

/// Everything but the two functions that can change a verdict.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    /// The budget for all stages together.
    pub timeout: Duration,
    /// The least depth to unroll before settling for `bounded`.
    pub unroll: Option<u32>,
    pub llvm_version: u32,
    pub undef_inputs: bool,
    pub poison_inputs: bool,
    /// The bytes that one pair may use.
    pub max_memory: Option<u64>,
}

/// Checks that `target` refines `source`.
pub(crate) fn check(_source: Definition<'_>, _target: Definition<'_>, _settings: &Settings) -> Outcome {
    Outcome::new(Verdict::Unsupported, "no instruction has an encoding")
}

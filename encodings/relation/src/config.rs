//! What the caller decides about an encoding.

use std::time::Instant;

use refines_semantics::model::{Approximation, Assumption, Options};
use refines_term::{Bits, Term};

use crate::plan::LoopPlan;

/// How to encode a pair.
#[derive(Clone, Debug)]
pub struct Config {
    /// The release whose rules apply where releases differ.
    pub llvm_version: u32,
    pub undef_inputs: bool,
    pub poison_inputs: bool,
    /// Whether undef or poison inputs are left out only to make a search cheaper, and not because the user
    /// asked. That can refute, and cannot prove.
    pub narrows_inputs: bool,
    /// Whether the pass was told to vectorise, which lets it reorder floating-point reductions.
    pub forced_vectorization: bool,
    /// Whether the functions are parts of others, so that an input or a byte may be any set of values.
    pub is_region: bool,
    /// The value of `vscale`.
    pub vscale: u32,
    /// Whether the source's commitments stay variables. Otherwise each is replaced by the obvious
    /// witness, which can prove but not refute.
    pub open_commitments: bool,
    /// Whether a call of an exact definition runs its body, or is an unknown call.
    pub use_bodies: bool,
    /// Whether the source takes the target's terms for values that the prover finds equal.
    pub sweeps: bool,
    /// Whether the rewrites are allowed that [`Assumption::is_liberty`] names.
    pub takes_liberties: bool,
    /// Whether every loop of the source counts as `mustprogress`.
    pub source_loops_end: bool,
    /// Whether uses of undef and copies of bytes are followed much further before they are approximated.
    pub is_thorough: bool,
    /// Whether only those runs are covered in which unknown pointers of different origins name different
    /// objects. That can refute, and cannot prove.
    pub keeps_apart: bool,
    /// The bits of those integer arguments that are not to be unknown.
    pub fixed_arguments: Vec<Option<Bits>>,
    pub loops: LoopPlan,
    /// On the clock that [`Prover::has_passed`] reads.
    pub deadline: Instant,
}

impl Config {
    /// What any proof under these settings rests on.
    pub fn assumptions(&self) -> impl Iterator<Item = Assumption> {
        [
            (!self.undef_inputs).then_some(Assumption::NoUndefInputs),
            (!self.poison_inputs).then_some(Assumption::NoPoisonInputs),
        ]
        .into_iter()
        .flatten()
    }

    /// The settings that leave runs out.
    pub fn approximations(&self) -> impl Iterator<Item = Approximation> {
        [
            self.narrows_inputs.then_some(Approximation::NarrowedInputs),
            self.loops.seeks_spins.then_some(Approximation::SpinSearch),
            self.keeps_apart.then_some(Approximation::PointersKeptApart),
            self.fixed_arguments.iter().any(Option::is_some).then_some(Approximation::FixedArguments),
        ]
        .into_iter()
        .flatten()
    }

    /// What the rules are to know of these settings.
    pub(crate) fn options(&self) -> Options {
        let Self {
            llvm_version,
            undef_inputs,
            poison_inputs,
            vscale,
            use_bodies,
            is_thorough,
            keeps_apart,
            is_region,
            ..
        } = *self;
        // Induction gives no counterexample, which would need every step. Memory at a cut does not remember which
        // argument a pointer is based on.
        let (skips_forwarding_blocks, stores_capture_arguments) =
            (self.loops.cuts_any(), self.loops.cuts_any());
        Options {
            llvm_version,
            undef_inputs,
            poison_inputs,
            vscale,
            use_bodies,
            is_thorough,
            keeps_apart,
            is_region,
            skips_forwarding_blocks,
            stores_capture_arguments,
        }
    }
}

/// Answers small questions during encoding, such as which of the target's calls a call matches.
pub trait Prover {
    /// Whether `goal` is surely false wherever all of `context` holds. `false` is always safe.
    fn refutes(&mut self, goal: Term, context: &[Term]) -> bool;

    /// Whether two terms look equal, so that it is worth asking if they are.
    fn may_equal(&mut self, a: Term, b: Term) -> bool;

    /// Whether the encoder must give up. A prover that keeps no clock never says so.
    fn has_passed(&self, _deadline: Instant) -> bool {
        false
    }
}

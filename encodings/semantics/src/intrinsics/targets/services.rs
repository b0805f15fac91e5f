//! The few services of a machine that rows need, without its type, so that rules can stand in a table.

use refines_ir::{Flags, FloatPredicate};
use refines_term::{FloatFormat, Term};

use crate::float::{self, Mode};
use crate::machine::Machine;
use crate::model::{Approximation, Assumption, FloatFunction, PoisonRule};
use crate::value::Lane;

pub trait Services {
    fn float(&mut self, function: FloatFunction, mode: Mode, format: FloatFormat, args: &[Lane]) -> Lane;

    fn compare(&mut self, predicate: FloatPredicate, format: FloatFormat, args: [Lane; 2]) -> Lane;

    /// The direction of rounding that constrained intrinsics know by that name.
    fn direction(&mut self, name: &str) -> Option<Term>;

    /// A function of one lane that is up to the processor or the back end, and so is the ground of no counterexample.
    fn unknown(&mut self, name: &str, lane: Lane) -> Lane;

    fn undef(&mut self, width: u32) -> Term;

    /// A lane that the manual leaves undefined, and that LLVM takes for poison.
    fn unspecified(&mut self, width: u32) -> Lane;

    /// Makes the uses of undef in each lane independent of those in the others.
    fn separate_uses(&mut self, lanes: &mut [Lane]);

    /// The size of a scalable vector, in units of 128 bits.
    fn vscale(&mut self) -> usize;
}

impl<'m, M: Machine<'m>> Services for OfMachine<'_, 'm, M> {
    fn float(&mut self, function: FloatFunction, mode: Mode, format: FloatFormat, args: &[Lane]) -> Lane {
        float::float_function(self.0, function, mode, format, args)
    }

    fn compare(&mut self, predicate: FloatPredicate, format: FloatFormat, args: [Lane; 2]) -> Lane {
        float::float_compare(self.0, predicate, Flags::NONE, format, args)
    }

    fn direction(&mut self, name: &str) -> Option<Term> {
        float::rounding_direction(self.0, name)
    }

    fn unknown(&mut self, name: &str, lane: Lane) -> Lane {
        let t = self.0.terms();
        self.0.approximate_when(Term::TRUE, Approximation::IntrinsicResult(name.to_owned()));
        Lane::new(self.0.world_mut().floats.unknown(t, name, t.width(lane.bits), &[lane.bits]), lane.poison)
    }

    fn undef(&mut self, width: u32) -> Term {
        self.0.undef_bits(width)
    }

    fn unspecified(&mut self, width: u32) -> Lane {
        self.0.assume(Assumption::UnspecifiedLanes);
        let rule = PoisonRule::Operation("the instruction leaves the lane undefined");
        Lane::new(self.0.terms().zero(width), self.0.poison_when(Term::TRUE, rule))
    }

    fn separate_uses(&mut self, lanes: &mut [Lane]) {
        self.0.separate_lanes(lanes);
    }

    fn vscale(&mut self) -> usize {
        self.0.world_mut().uses_vscale = true;
        self.0.options().vscale as usize
    }
}

/// The services of that machine.
pub struct OfMachine<'a, 'm, M>(pub &'a mut M, pub std::marker::PhantomData<&'m ()>);

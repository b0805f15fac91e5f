//! Rounding in a direction other than to nearest even, as constrained intrinsics may ask for.
//!
//! The result is exact where no rounding happens, and an unknown function of the operands elsewhere.

use refines_term::{FloatOp, Rounding, Term};

use super::{Floats, Function};
use crate::approximation::Approximation;
use crate::encoder::Encoder;

/// The directions, as `llvm.get.rounding` numbers them, with their names in metadata.
const DIRECTIONS: [(&str, Rounding); 5] = [
    ("round.towardzero", Rounding::TowardZero),
    ("round.tonearest", Rounding::NearestEven),
    ("round.upward", Rounding::Up),
    ("round.downward", Rounding::Down),
    ("round.tonearestaway", Rounding::NearestAway),
];

impl Encoder<'_, '_> {
    /// The direction that a metadata string names.
    pub(crate) fn rounding_direction(&mut self, name: &str) -> Option<Term> {
        let t = self.t;
        if name != "round.dynamic" {
            return DIRECTIONS
                .iter()
                .position(|&(known, _)| known == name)
                .map(|number| t.int(3, number as u64));
        }
        // Any call may change the mode.
        let events = self.state.last_event.number;
        Some(t.umin(self.world.floats.unknown(t, "rounding mode", 3, &[events]), t.int(3, 4)))
    }

    /// Whether `direction` is that one.
    pub(crate) fn is_direction(&self, direction: Term, wanted: Rounding) -> Term {
        let number = DIRECTIONS.iter().position(|&(_, known)| known == wanted).expect("all are listed");
        self.t.eq(direction, self.t.int(3, number as u64))
    }

    /// The result in that direction, given the result of rounding to nearest.
    pub(super) fn directed(
        &mut self,
        function: Function,
        direction: Term,
        [from, to]: [Floats<'_>; 2],
        x: &[Term],
        nearest: Term,
    ) -> Term {
        let t = self.t;
        let floats = &x[..function.arity().0];
        let some_zero = t.any(floats.iter().map(|&a| from.is_zero(a)));
        let (is_exact, exact) = match function {
            Function::Rem | Function::Min(_) | Function::Max(_) => return nearest,
            Function::Round(_) => {
                let rounded = DIRECTIONS.map(|(_, way)| (way, from.core(FloatOp::RoundToIntegral(way), x)));
                return rounded
                    .iter()
                    .fold(nearest, |rest, &(way, a)| t.ite(self.is_direction(direction, way), a, rest));
            }
            Function::Add | Function::Sub => {
                // Rounding down, a sum that is zero is +0 only if both terms are.
                let negative =
                    t.or(from.sign(x[0]), t.xor(from.sign(x[1]), t.bool(function == Function::Sub)));
                let cancels = t.and(to.is_zero(nearest), self.is_direction(direction, Rounding::Down));
                (t.or(some_zero, to.is_zero(nearest)), t.ite(cancels, to.zero(negative), nearest))
            }
            Function::Mul | Function::Div | Function::Sqrt | Function::Scale => (some_zero, nearest),
            Function::Convert(_) => {
                (t.eq(to.core(FloatOp::Convert { to: from.format }, &[nearest]), x[0]), nearest)
            }
            Function::FromInt { .. } => {
                (t.or(t.bool(t.width(x[0]) <= to.format.precision()), t.is_zero(x[0])), nearest)
            }
            _ => (Term::FALSE, nearest),
        };
        let is_special = match function {
            Function::Elementary(_) => Term::FALSE,
            _ => t.any(floats.iter().map(|&a| from.is_infinite(a))),
        };
        let is_known = t.any([
            is_exact,
            is_special,
            to.is_nan(nearest),
            self.is_direction(direction, Rounding::NearestEven),
        ]);
        self.approximate_when(t.not(is_known), Approximation::DirectedRounding);
        let mut operands = x.to_vec();
        if matches!(function, Function::Add | Function::Mul) {
            operands.sort_unstable();
        }
        operands.push(direction);
        let name = format!("{function:?} on {:?}", from.format);
        t.ite(is_known, exact, self.world.floats.unknown(t, &name, to.format.width(), &operands))
    }
}

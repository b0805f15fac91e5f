//! Rounding in a direction other than to nearest even, as constrained intrinsics may ask for.
//!
//! The result is exact where no rounding happens, and an unknown function of the operands elsewhere.

use refines_term::{FloatOp, Rounding, Term};

use crate::machine::Machine;
use crate::model::{Approximation, FloatFunction};
use crate::value::Floats;

/// The directions, as `llvm.get.rounding` numbers them, with their names in metadata.
const DIRECTIONS: [(&str, Rounding); 5] = [
    ("round.towardzero", Rounding::TowardZero),
    ("round.tonearest", Rounding::NearestEven),
    ("round.upward", Rounding::Up),
    ("round.downward", Rounding::Down),
    ("round.tonearestaway", Rounding::NearestAway),
];

/// The direction that a metadata string names.
pub fn rounding_direction<'m>(m: &mut impl Machine<'m>, name: &str) -> Option<Term> {
    let t = m.terms();
    if name != "round.dynamic" {
        return DIRECTIONS.iter().position(|&(known, _)| known == name).map(|number| t.int(3, number as u64));
    }
    // Any call may change the mode.
    let events = m.state().last_event.number;
    Some(t.umin(m.world_mut().floats.unknown(t, "rounding mode", 3, &[events]), t.int(3, 4)))
}

/// Whether `direction` is that one.
pub fn is_direction<'m>(m: &impl Machine<'m>, direction: Term, wanted: Rounding) -> Term {
    let number = DIRECTIONS.iter().position(|&(_, known)| known == wanted).expect("all are listed");
    m.terms().eq(direction, m.terms().int(3, number as u64))
}

/// The result in that direction, given the result of rounding to nearest.
pub fn directed<'m>(
    m: &mut impl Machine<'m>,
    function: FloatFunction,
    direction: Term,
    [from, to]: [Floats<'_>; 2],
    x: &[Term],
    nearest: Term,
) -> Term {
    let t = m.terms();
    let floats = &x[..function.arity().0];
    let some_zero = t.any(floats.iter().map(|&a| from.is_zero(a)));
    let (is_exact, exact) = match function {
        FloatFunction::Rem | FloatFunction::Min(_) | FloatFunction::Max(_) => return nearest,
        FloatFunction::Round(_) => {
            let rounded = DIRECTIONS.map(|(_, way)| (way, from.core(FloatOp::RoundToIntegral(way), x)));
            return rounded
                .iter()
                .fold(nearest, |rest, &(way, a)| t.ite(is_direction(m, direction, way), a, rest));
        }
        FloatFunction::Add | FloatFunction::Sub => {
            // Rounding down, a sum that is zero is +0 only if both terms are.
            let negative =
                t.or(from.sign(x[0]), t.xor(from.sign(x[1]), t.bool(function == FloatFunction::Sub)));
            let cancels = t.and(to.is_zero(nearest), is_direction(m, direction, Rounding::Down));
            (t.or(some_zero, to.is_zero(nearest)), t.ite(cancels, to.zero(negative), nearest))
        }
        FloatFunction::Mul | FloatFunction::Div | FloatFunction::Sqrt | FloatFunction::Scale => {
            (some_zero, nearest)
        }
        FloatFunction::Convert(_) => {
            (t.eq(to.core(FloatOp::Convert { to: from.format }, &[nearest]), x[0]), nearest)
        }
        FloatFunction::FromInt { .. } => {
            (t.or(t.bool(t.width(x[0]) <= to.format.precision()), t.is_zero(x[0])), nearest)
        }
        _ => (Term::FALSE, nearest),
    };
    let is_special = match function {
        FloatFunction::Elementary(_) => Term::FALSE,
        _ => t.any(floats.iter().map(|&a| from.is_infinite(a))),
    };
    let is_known =
        t.any([is_exact, is_special, to.is_nan(nearest), is_direction(m, direction, Rounding::NearestEven)]);
    m.approximate_when(t.not(is_known), Approximation::DirectedRounding);
    let mut operands = x.to_vec();
    if matches!(function, FloatFunction::Add | FloatFunction::Mul) {
        operands.sort_unstable();
    }
    operands.push(direction);
    let name = format!("{function:?} on {:?}", from.format);
    t.ite(is_known, exact, m.world_mut().floats.unknown(t, &name, to.format.width(), &operands))
}

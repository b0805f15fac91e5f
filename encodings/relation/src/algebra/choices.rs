//! The source's witnesses for the choice of a NaN, and for whether `llvm.fmuladd` is fused.

use refines_semantics::float;
use refines_semantics::machine::{Choice, Context};
use refines_term::{FloatFormat, Term};

use super::rewriting::target_computes;
use crate::machine::PairMachine;
use crate::marks::TARGET_COMMITMENT;
use crate::side::Side;
use crate::state::{NanRule, WitnessUse};
use crate::witness;

/// Chooses how an operation with that `result` makes a NaN. `donors` are the operands that may give a payload.
///
/// The source's witness is the target's rule for the same result. Where the target has no such
/// result, it has probably moved the operation, so the witness is its next rule without a partner.
pub fn choose_nan(
    m: &mut PairMachine<'_, '_>,
    result: Term,
    donors: &[Term],
    is_identity: bool,
    default: Term,
) -> Term {
    let (t, width) = (m.terms(), m.terms().width(default));
    // The two sides' choices match whether or not the operation is an identity.
    let choice = Choice::Nan { width, is_identity: false };
    if m.side == Side::Target {
        let variable = witness::commit(m, choice, &[result], default);
        m.pair.algebra.nan_rules.push(NanRule { result, variable, used: WitnessUse::Unused });
        return variable;
    }
    let result = m.pair.commitments.as_guessed(t, result);
    let donors: Vec<Term> = donors.iter().map(|&donor| m.pair.commitments.as_guessed(t, donor)).collect();
    let rules = &mut m.pair.algebra.nan_rules;
    let guess = match rules.iter_mut().find(|rule| rule.result == result && t.width(rule.variable) == width) {
        // To apply a rule again would undo its flip of the sign.
        Some(rule)
            if rule.used == WitnessUse::OtherResult
                && t.variables(&donors, TARGET_COMMITMENT).contains(&rule.variable) =>
        {
            default
        }
        Some(rule) => {
            rule.used = WitnessUse::SameResult;
            return witness::commit(m, choice, &[result], default);
        }
        None if is_identity || t.as_const(result).is_some() => default,
        None => {
            let spare = rules
                .iter_mut()
                .find(|rule| rule.used == WitnessUse::Unused && t.width(rule.variable) == width);
            spare.map_or(default, |rule| {
                rule.used = WitnessUse::OtherResult;
                rule.variable
            })
        }
    };
    witness::commit(m, choice, &[], guess)
}

/// Chooses whether `llvm.fmuladd` is fused. Where the target has no such choice, the source's witness is
/// to fuse, unless the target computes the unfused result.
pub fn choose_fusion(m: &mut PairMachine<'_, '_>, format: FloatFormat, fused: Term, unfused: Term) -> Term {
    let f = float::float_builder(m, format);
    let default = f.t.bool(!target_computes(m, f, unfused));
    witness::commit(m, Choice::Fuse(format), &[fused], default)
}

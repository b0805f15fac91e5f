//! Blasts a goal with few unknown bits whole, so that all its inputs can be tried.

use refines_term::{Bits, Evaluator, Model, Op, Term, Terms};
use rustc_hash::FxHashMap;

use super::blast::{blast, constant, cost};
use super::query::Query;
use super::sat::{Lit, Problem, SatResult};
use super::{Decision, Stop};
use crate::meter::Deadline;

/// The most unknown bits, and the most gates, for which trying every input is within reach.
const MAX_BITS: u32 = 26;
const MAX_GATES: u64 = 50_000;

/// Decides the query if its goals are small enough, and the context has no say.
pub(super) fn decide(terms: &Terms, query: &Query, deadline: Deadline<'_>) -> Decision {
    let cone = terms.cone(&query.goals);
    let variables: Vec<Term> = cone.iter().copied().filter(|&term| terms.op(term) == Op::Var).collect();
    let is_plain =
        cone.iter().all(|&term| !matches!(terms.op(term), Op::Apply(_) | Op::Read { .. } | Op::Float(..)));
    let unknown_bits: u64 = variables.iter().map(|&variable| u64::from(terms.width(variable))).sum();
    if !is_plain
        || unknown_bits > MAX_BITS.into()
        || cone.iter().fold(0u64, |gates, &term| gates.saturating_add(cost(terms, term))) > MAX_GATES
    {
        return Err(Stop::Effort);
    }
    let (mut problem, mut words) = (Problem::new(), FxHashMap::<Term, Vec<Lit>>::default());
    for term in cone {
        let word = match (terms.op(term), terms.as_const(term)) {
            (_, Some(value)) => constant(&value),
            (Op::Var, _) => (0..terms.width(term)).map(|_| problem.input(false)).collect(),
            (op, _) => {
                let operands: Vec<&[Lit]> =
                    terms.operands(term).iter().map(|operand| &words[operand][..]).collect();
                blast(&mut problem.circuit, op, terms.width(term), &operands)
            }
        };
        words.insert(term, word);
    }
    query.goals.iter().for_each(|goal| problem.require(words[goal][0]));
    match problem.solve_hard(u64::MAX, deadline) {
        SatResult::Unsat => return Ok(None),
        SatResult::Unknown => return Err(Stop::Effort),
        SatResult::Sat => {}
    }
    let (assignment, mut model) = (problem.assignment(), Model::default());
    for variable in variables {
        let bits: Vec<Bits> =
            words[&variable].iter().map(|&lit| Bits::from_bool(assignment.value(lit))).collect();
        model.set(variable, Bits::concat_all(&bits));
    }
    if query.holds(&mut Evaluator::new(terms, &model)) { Ok(Some(model)) } else { Err(Stop::Effort) }
}

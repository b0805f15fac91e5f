//! Puts a query to Z3, and reads its answer.

mod script;

use std::cell::RefCell;

use refines_term::{Bits, Model, Op, Term, Terms, evaluate_op};
use refines_z3::{Answer, Error, Worker};
use rustc_hash::FxHashMap;

use self::script::Dialect;
use crate::meter::{DEFAULT_MEMORY, Deadline, clock, setbacks, work};
use crate::{Decision, Query, Stop, cell_arguments, check_clock};

/// What a query counts as in a thread's work, since Z3's own steps are not seen.
const STEPS_PER_QUERY: u64 = 500_000;

thread_local! {
    /// This thread's worker between queries, and its memory limit. Keeping it spares loading Z3 again.
    static IDLE_WORKER: RefCell<Option<(Worker, u64)>> = const { RefCell::new(None) };
}

/// The version of the Z3 that would be used.
pub fn version() -> Result<String, Error> {
    Worker::start(DEFAULT_MEMORY, &|_| false).map(|worker| worker.version().to_owned())
}

/// Decides `query`, together with a body that must hold for all values of some variables.
pub(super) fn decide(
    terms: &Terms,
    query: &Query,
    forall: Option<(&[Term], Term)>,
    deadline: Deadline<'_>,
) -> Decision {
    check_clock(deadline)?;
    let (question, inputs) =
        script::write(terms, &query.conjuncts().collect::<Vec<_>>(), forall, Dialect::Z3);
    let answer = ask(&question, deadline).inspect_err(setbacks::note_z3);
    work::count(STEPS_PER_QUERY);
    match answer {
        Ok(Answer::Unsat) => Ok(None),
        Ok(Answer::Sat(literals)) => {
            let value =
                |(position, &input)| read_literal(literals.get::<usize>(position)?, terms.width(input));
            let values: Option<Vec<Bits>> = inputs.iter().enumerate().map(value).collect();
            Ok(Some(model(terms, &inputs, values.ok_or(Stop::Z3(Error::UnreadableModel))?)))
        }
        Err(Error::Timeout) => Err(Stop::Timeout),
        Err(Error::Memory) => Err(Stop::Memory),
        Err(error) => Err(Stop::Z3(error)),
    }
}

/// A script that any solver can read, which states that the query is unsatisfiable.
pub(super) fn standard_script(terms: &Terms, assertions: &[Term], forall: Option<(&[Term], Term)>) -> String {
    let (refines_z3::Query { logic, script, .. }, _) =
        script::write(terms, assertions, forall, Dialect::Standard);
    format!("(set-logic {logic})\n(set-info :status unsat)\n{script}\n(check-sat)\n")
}

fn ask(question: &refines_z3::Query, deadline: Deadline<'_>) -> Result<Answer, Error> {
    let max_memory = deadline.meter.max_memory();
    let is_late = &|spent: std::time::Duration| {
        clock::charge(spent);
        deadline.has_passed()
    };
    let mut worker = match IDLE_WORKER.take() {
        Some((worker, limit)) if limit == max_memory => worker,
        _ => Worker::start(max_memory, is_late)?,
    };
    let answer = worker.solve(question, is_late)?;
    IDLE_WORKER.set(Some((worker, max_memory)));
    Ok(answer)
}

/// Reads `#b…` or `#x…`, if it has `width` bits.
fn read_literal(literal: &str, width: u32) -> Option<Bits> {
    let (base, digits) = literal.strip_prefix('#')?.split_at_checked(1)?;
    let each = if base == "x" { 4 } else { 1 };
    let digit = |digit: char| Some(Bits::new(each, digit.to_digit(1 << each)?.into()));
    let digits: Vec<Bits> = digits.chars().rev().map(digit).collect::<Option<_>>()?;
    (digits.len() as u32 * each == width).then(|| Bits::concat_all(&digits))
}

/// Turns the values of variables, applications and reads into a model.
fn model(terms: &Terms, inputs: &[Term], values: Vec<Bits>) -> Model {
    let mut model = Model::default();
    let mut known: FxHashMap<Term, Bits> = inputs.iter().copied().zip(values).collect();
    for term in terms.cone(inputs) {
        let operands: Vec<Bits> = terms.operands(term).iter().map(|operand| known[operand].clone()).collect();
        match terms.op(term) {
            Op::Const => known.extend(terms.as_const(term).map(|value| (term, value))),
            Op::Var => model.set(term, known[&term].clone()),
            Op::Apply(func) => model.set_entry(func, operands, known[&term].clone()),
            Op::Read { func, cells } => {
                for (cell, arguments) in (0..).zip(cell_arguments(operands, cells)) {
                    model.set_entry(func, arguments, known[&term].extract(cell * func.width(), func.width()));
                }
            }
            op => _ = known.insert(term, evaluate_op(op, terms.width(term), &operands)),
        }
    }
    model
}

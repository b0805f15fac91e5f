//! Puts a query to Z3, and reads its answer.

mod library;
mod script;
mod server;

use std::time::Instant;

use refines_term::{Bits, Model, Op, Term, Terms, evaluate_op};
use rustc_hash::FxHashMap;

pub use server::serve_if_child;

use super::{Decision, Query, Stop, cell_arguments, check_clock};

/// The version of the Z3 that would be used, or what to install.
pub fn version() -> Result<String, String> {
    library::Library::get().map(library::Library::version)
}

/// Decides `query`, together with a body that must hold for all values of some variables.
pub(super) fn decide(
    terms: &Terms,
    query: &Query,
    forall: Option<(&[Term], Term)>,
    max_memory: u64,
    deadline: Instant,
) -> Decision {
    check_clock(deadline)?;
    let (script, inputs) = script::write(terms, &query.conjuncts().collect::<Vec<_>>(), forall, deadline);
    let output = server::run(&script, max_memory, deadline)?;
    // An error before the verdict would come first, and so is never mistaken for one.
    let (verdict, rest) = output.split_once('\n').unwrap_or((&output, ""));
    match verdict {
        "unsat" => Ok(None),
        "sat" => match read_values(terms, &inputs, rest) {
            Some(values) => Ok(Some(model(terms, &inputs, values))),
            None => Err(Stop::Failed("Z3 gave an unreadable model".to_owned())),
        },
        "unknown" => check_clock(deadline).and(Err(Stop::Failed("Z3 gave up".to_owned()))),
        message => Err(Stop::Failed(message.to_owned())),
    }
}

/// Reads the literals `#b…` and `#x…` that Z3 printed for `inputs`.
fn read_values(terms: &Terms, inputs: &[Term], output: &str) -> Option<Vec<Bits>> {
    let mut literals = output.split('#').skip(1);
    let mut read = |&input: &Term| {
        let (base, digits) = literals.next()?.split(')').next()?.split_at_checked(1)?;
        let width = if base == "x" { 4 } else { 1 };
        let digit = |digit: char| Some(Bits::new(width, digit.to_digit(1 << width)?.into()));
        let digits: Vec<Bits> = digits.trim().chars().rev().map(digit).collect::<Option<_>>()?;
        (digits.len() as u32 * width == terms.width(input)).then(|| Bits::concat_all(&digits))
    };
    inputs.iter().map(&mut read).collect()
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

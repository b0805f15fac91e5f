//! The circuit, the lemmas and the SMT-LIB text of each operation.

use refines_term::{Bits, Evaluator, FloatFormat, FloatOp, Model, Op, Rounding, Term, Terms};

use crate::blast::blast;
use crate::float::Definition;
use crate::lazy::lemmas;
use crate::meter::Deadline;
use crate::probe::Sampler;
use crate::sat::{Lit, Problem};
use crate::{Query, z3};

/// Every integer operation on `a` and `b`, which are equally wide.
pub fn integer_operations(t: &Terms, a: Term, b: Term) -> Vec<Term> {
    let binary = [
        Terms::and,
        Terms::or,
        Terms::xor,
        Terms::add,
        Terms::mul,
        Terms::udiv,
        Terms::urem,
        Terms::sdiv,
        Terms::srem,
        Terms::shl,
        Terms::lshr,
        Terms::ashr,
        Terms::umin,
        Terms::umax,
        Terms::smin,
        Terms::smax,
        Terms::eq,
        Terms::ult,
        Terms::slt,
        Terms::concat,
        Terms::sadd_overflows,
        Terms::ssub_overflows,
        Terms::umul_overflows,
        Terms::smul_overflows,
    ];
    let unary = [Terms::not, Terms::neg, Terms::popcount, Terms::leading_zeros, Terms::trailing_zeros];
    let width = t.width(a);
    let others = [
        t.ite(t.bit(a, 0), a, b),
        t.blend(t.neg(a), a, b),
        t.extract(a, width / 2, width.div_ceil(2)),
        t.sext(a, width + 2),
        t.spread(a, 2),
    ];
    binary.iter().map(|op| op(t, a, b)).chain(unary.iter().map(|op| op(t, a))).chain(others).collect()
}

fn float_operations(t: &Terms, format: FloatFormat) -> Vec<Term> {
    use {FloatFormat as F, Rounding as R};
    let [a, b, c] = [(); 3].map(|()| t.var(format.width()));
    let mut unary = vec![FloatOp::Sqrt];
    unary.extend(
        [R::NearestEven, R::NearestAway, R::Up, R::Down, R::TowardZero].map(FloatOp::RoundToIntegral),
    );
    unary.extend(
        [F::Half, F::BFloat, F::Single, F::Double, F::X87, F::Quad].map(|to| FloatOp::Convert { to }),
    );
    let mut all =
        vec![t.float(FloatOp::Fma, format, &[a, b, c]), t.float(FloatOp::Scale, format, &[a, t.var(32)])];
    for (signed, width) in [false, true].into_iter().flat_map(|signed| [1, 8, 32, 130].map(|w| (signed, w))) {
        unary.push(FloatOp::ToInt { signed, width });
        all.push(t.float(FloatOp::FromInt { signed }, format, &[t.var(width)]));
    }
    all.extend(unary.into_iter().map(|op| t.float(op, format, &[a])));
    all.extend(
        [FloatOp::Add, FloatOp::Mul, FloatOp::Div, FloatOp::Rem].map(|op| t.float(op, format, &[a, b])),
    );
    all
}

fn model_of(variables: &[Term], values: impl IntoIterator<Item = Bits>) -> Model {
    let mut model = Model::default();
    variables.iter().zip(values).for_each(|(&variable, value)| model.set(variable, value));
    model
}

/// Blasts the top operation of `term`, on inputs or on constants, and compares it with evaluation.
fn check_circuit(t: &Terms, term: Term, model: &Model, constant_operand: Option<usize>) {
    let mut evaluator = Evaluator::new(t, model);
    let mut problem = Problem::new();
    let mut word = |(position, &operand): (usize, &Term)| {
        let value = evaluator.value(operand);
        let constant = constant_operand == Some(position);
        let bit = |n| if constant { Lit::constant(value.bit(n)) } else { problem.input(value.bit(n)) };
        (0..value.width()).map(bit).collect::<Vec<_>>()
    };
    let words: Vec<Vec<Lit>> = t.operands(term).iter().enumerate().map(&mut word).collect();
    let operands: Vec<&[Lit]> = words.iter().map(Vec::as_slice).collect();
    let bits = blast(&mut problem.circuit, t.op(term), t.width(term), &operands);
    let assignment = problem.assignment();
    let bits: Vec<Bits> = bits.iter().map(|&bit| Bits::from_bool(assignment.value(bit))).collect();
    assert_eq!(Bits::concat_all(&bits), evaluator.value(term), "{:?} in {model:?}", t.op(term));
}

fn check_lemmas(t: &Terms, term: Term, lemmas: &[Term], model: &Model) {
    let mut evaluator = Evaluator::new(t, model);
    let broken = lemmas.iter().position(|&lemma| !evaluator.holds(lemma));
    assert_eq!(broken, None, "a lemma of {:?} is false in {model:?}", t.op(term));
}

#[test]
fn integer_circuits_and_lemmas_agree_with_evaluation() {
    let mut sampler = Sampler::new(1);
    for width in [1, 2, 3, 4, 5, 8, 13, 33] {
        let t = &Terms::without_rewriting();
        let variables = [t.var(width), t.var(width)];
        let pairs: Vec<[Bits; 2]> = match width {
            ..=5 => (0..1 << (2 * width)).map(|n| [n, n >> width].map(|n| Bits::new(width, n))).collect(),
            _ => (0..60).map(|_| [(); 2].map(|()| sampler.value(width))).collect(),
        };
        for term in integer_operations(t, variables[0], variables[1]) {
            let lemmas = lemmas::about(t, term);
            for values in pairs.iter().filter(|_| t.op(term) != Op::Var) {
                let model = model_of(&variables, values.clone());
                check_lemmas(t, term, &lemmas, &model);
                check_circuit(t, term, &model, None);
                check_circuit(t, term, &model, Some(1));
            }
        }
    }
}

#[test]
fn float_definitions_and_lemmas_agree_with_evaluation() {
    use FloatFormat::{BFloat, Double, Half, Quad, Single, X87};
    for (format, runs) in [(Half, 1500), (BFloat, 500), (Single, 300), (Double, 100), (X87, 200), (Quad, 50)]
    {
        let t = &Terms::without_rewriting();
        let mut sampler = Sampler { formats: vec![format], ..Sampler::new(2) };
        for term in float_operations(t, format) {
            let Op::Float(op, _) = t.op(term) else { continue };
            let (operands, lemmas) = (t.operands(term), lemmas::about(t, term));
            let definition = Definition::new(op, format, operands.iter().map(|&operand| t.width(operand)));
            for run in 0..runs {
                let values: Vec<Bits> =
                    operands.iter().map(|&operand| sampler.value(t.width(operand))).collect();
                let (model, inner) =
                    (model_of(&operands, values.clone()), model_of(&definition.parameters, values));
                let defined = Evaluator::new(&definition.terms, &inner).value(definition.body);
                assert_eq!(defined, Evaluator::new(t, &model).value(term), "{op:?} {format:?} in {model:?}");
                check_lemmas(t, term, &lemmas, &model);
                if format == Half && run < 10 {
                    check_circuit(t, term, &model, None);
                }
            }
        }
    }
}

#[test]
fn z3_gives_each_operation_the_value_that_evaluation_does() {
    let mut sampler = Sampler { formats: vec![FloatFormat::Half], ..Sampler::new(3) };
    for width in [1, 3, 8].repeat(4) {
        let t = &Terms::without_rewriting();
        let mut operations = integer_operations(t, t.var(width), t.var(width));
        operations.extend(if width == 1 { float_operations(t, FloatFormat::Half) } else { Vec::new() });
        let nothing = Model::default();
        let mut evaluator = Evaluator::with_defaults(t, &nothing, |_, width| sampler.value(width));
        let all_right = t.all(operations.iter().map(|&term| t.eq(term, t.constant(evaluator.value(term)))));
        let model = evaluator.into_model();
        let mut goals: Vec<Term> =
            model.vars().map(|(var, value)| t.eq(var, t.constant(value.clone()))).collect();
        goals.push(t.not(all_right));
        let query = Query { focus: 0, goals, context: Vec::new(), is_small: true };
        assert_eq!(z3::decide(t, &query, None, Deadline::after(600)), Ok(None));
    }
}

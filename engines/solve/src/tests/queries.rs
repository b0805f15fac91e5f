//! Whole queries.

use refines_term::{Bits, Evaluator, FloatFormat, FloatOp, Model, Op, Term, Terms};

use super::budget;
use super::operations::integer_operations;
use crate::lazy::{LazySolver, Limits};
use crate::local::LocalSearch;
use crate::meter::{Deadline, Meter};
use crate::probe::Sampler;
use crate::{Answer, Budget, Effort, Query, Solver, Stop, cases, lanes, z3};

fn is_sat(answer: Answer) -> bool {
    match answer {
        Answer::Sat(_) => true,
        Answer::Unsat => false,
        Answer::Unknown(stop) => panic!("the query was left open: {stop}"),
    }
}

/// Comparisons among random terms over `leaves`, and over functions and memory if `functions` is set.
fn random_conditions(t: &Terms, sampler: &mut Sampler, leaves: &[Term], functions: bool) -> Vec<Term> {
    let width = t.width(leaves[0]);
    let (function, memory) = (t.func(width), t.func(width / 2));
    let mut words = [leaves, &[t.constant(sampler.value(width))]].concat();
    let random = &mut sampler.random;
    for _ in 0..12 {
        let [a, b] = [(); 2].map(|()| *random.choice(&words).unwrap());
        let word = match random.usize(..if functions { 4 } else { 1 }) {
            2 => t.apply(function, &[t.trunc(a, 2)]),
            3 => t.read(memory, &[t.bit(b, 0)], t.trunc(a, 2), 1 + random.usize(..3) as u32),
            _ => *random.choice(&integer_operations(t, a, b)).unwrap(),
        };
        words.push(t.resize(word, width));
    }
    let mut atom = || {
        let [a, b] = [(); 2].map(|()| *random.choice(&words).unwrap());
        random.choice(&[Terms::eq, Terms::ne, Terms::ult, Terms::sle]).unwrap()(t, a, b)
    };
    (0..12).map(|n| if n == 0 { atom() } else { t.or(atom(), atom()) }).collect()
}

#[test]
fn answers_agree_with_enumeration() {
    let mut counts = [0, 0];
    for seed in 0..150 {
        let t = &if seed % 2 == 0 { Terms::new() } else { Terms::without_rewriting() };
        let (x, y) = (t.var(4), t.var(4));
        // Widening makes the operations heavy, while the inputs stay few.
        let width = [4, 20][seed as usize / 2 % 2];
        let conditions =
            random_conditions(t, &mut Sampler::new(seed), &[t.sext(x, width), t.zext(y, width)], false);
        let expected = (0..256).any(|n| {
            let mut model = Model::default();
            model.set(x, Bits::new(4, n));
            model.set(y, Bits::new(4, n >> 4));
            let mut evaluator = Evaluator::new(t, &model);
            conditions.iter().all(|&condition| evaluator.holds(condition))
        });
        let mut solver = Solver::new(t, Deadline::after(600).meter);
        let focused = solver.check_focused(conditions[0], &conditions[1..], budget(Effort::Full));
        assert_eq!(is_sat(focused), expected, "seed {seed}");
        assert_eq!(is_sat(solver.check(&conditions, budget(Effort::Full))), expected, "seed {seed}");
        assert!(solver.time_by_stage().iter().all(|(stage, _)| *stage != "z3"), "seed {seed}");
        counts[usize::from(expected)] += 1;
    }
    assert!(counts.iter().all(|&count| count > 20), "both answers are common: {counts:?}");
}

#[test]
fn answers_about_functions_and_memory_agree_with_z3() {
    let mut counts = [0, 0];
    for seed in 0..150 {
        let t = &if seed % 2 == 0 { Terms::new() } else { Terms::without_rewriting() };
        let goals = random_conditions(t, &mut Sampler::new(seed), &[t.var(4), t.var(4)], true);
        let mut solver = Solver::new(t, Deadline::after(600).meter);
        let answer = is_sat(solver.check_focused(goals[0], &goals[1..], budget(Effort::Quick)));
        let query = Query { focus: 0, goals, context: Vec::new(), is_small: true };
        let model = z3::decide(t, &query, None, Deadline::after(600)).expect("Z3 decides");
        assert_eq!(model.is_some(), answer, "seed {seed}");
        assert!(model.is_none_or(|model| query.holds(&mut Evaluator::new(t, &model))), "seed {seed}");
        counts[usize::from(answer)] += 1;
    }
    assert!(counts.iter().all(|&count| count > 20), "both answers are common: {counts:?}");
}

#[test]
fn equal_operands_give_equal_results_without_blasting() {
    let t = &Terms::without_rewriting();
    let [a, b, c] = [(); 3].map(|()| t.var(64));
    let (sum, same_sum) = (t.add(a, b), t.add(t.and(a, b), t.or(a, b)));
    let divide = |x| t.float(FloatOp::Div, FloatFormat::Double, &[t.mul(x, c), c]);
    let meter = Meter::lasting(Some(10 << 20));
    let mut solver = Solver::new(t, &meter);
    assert!(!is_sat(solver.check(&[t.ne(divide(sum), divide(same_sum))], budget(Effort::Full))));
}

#[test]
fn a_local_goal_ignores_a_context_that_would_not_fit() {
    let t = &Terms::new();
    let mut values = vec![t.var(64)];
    let mut context = Vec::new();
    for step in 0..2000 {
        values.push(t.xor(t.mul(values[step], t.var(64)), t.var(64)));
        context.push(t.ult(values[step + 1], values[step]));
    }
    let meter = Meter::lasting(Some(100 << 20));
    let mut solver = Solver::new(t, &meter);
    assert!(!is_sat(solver.check_focused(t.ule(values[1000], values[1002]), &context, budget(Effort::Full))));
}

#[test]
fn quantifiers_range_over_the_bound_variables_only() {
    let t = &Terms::new();
    let (x, y) = (t.var(8), t.var(8));
    let mut solver = Solver::new(t, Deadline::after(600).meter);
    let Answer::Sat(model) = solver.check_forall(&[], &[y], t.ule(y, x), budget(Effort::Full)) else {
        panic!("there is a largest value");
    };
    assert_eq!(model.get(x), Some(&Bits::ones(8)));
    assert!(!is_sat(solver.check_forall(&[t.not(t.bit(x, 3))], &[y], t.ule(y, x), budget(Effort::Full))));
    assert_eq!(solver.last_stage(), "z3-forall");
}

#[test]
fn each_limit_is_named_when_it_is_reached() {
    let stop = |width, budget| {
        let t = &Terms::without_rewriting();
        let [a, b, c] = [(); 3].map(|()| t.var(width));
        let distributes = t.eq(t.mul(a, t.add(b, c)), t.add(t.mul(a, b), t.mul(a, c)));
        match Solver::new(t, &Meter::lasting(Some(64 << 20))).check(&[t.not(distributes)], budget) {
            Answer::Unknown(stop) => stop,
            answer => panic!("{answer:?}"),
        }
    };
    assert_eq!(stop(32, budget(Effort::Quick)), Stop::Effort);
    assert_eq!(
        stop(32, Budget { deadline: crate::meter::clock::now(), effort: Effort::Full }),
        Stop::Timeout
    );
    assert_eq!(stop(1 << 17, budget(Effort::Full)), Stop::Memory);
}

#[test]
fn lanes_that_differ_only_in_their_variables_are_solved_once() {
    let t = &Terms::new();
    let lanes: Vec<[Term; 2]> = (0..4).map(|_| [t.var(8), t.var(8)]).collect();
    let goal = t.any(lanes.iter().map(|&[x, y]| t.ult(t.add(x, y), x)));
    let small =
        |lanes: &[[Term; 2]]| Vec::from_iter(lanes.concat().into_iter().map(|x| t.ult(x, t.int(8, 100))));
    let variables_left = |context: &[Term]| {
        let reduced = lanes::without_symmetric_cases(t, &Query::new(t, &[goal], context).expect("open"))
            .expect("twins");
        t.cone(&reduced.goals).into_iter().filter(|&term| t.op(term) == Op::Var).count()
    };
    assert_eq!(variables_left(&small(&lanes)), 2);
    assert_eq!(variables_left(&small(&lanes[..3])), 4);

    let mut solver = Solver::new(t, Deadline::after(600).meter);
    assert!(!is_sat(solver.check_focused(goal, &small(&lanes), budget(Effort::Quick))));
    assert!(is_sat(solver.check_focused(goal, &small(&lanes[..3]), budget(Effort::Quick))));
}

#[test]
fn a_shift_amount_gets_a_case_for_each_value_and_one_for_the_rest() {
    let t = &Terms::new();
    let (x, amount) = (t.var(64), t.var(64));
    let low_bits = t.and(x, t.lshr(t.ones(64), amount));
    let masking_matters = t.ne(t.shl(low_bits, amount), t.shl(x, amount));
    let by_cases = |goal| {
        let query = Query::new(t, &[goal], &[]).expect("open");
        let seed = Model::default();
        let deadline = Deadline::after(600);
        cases::decide(t, &query, 100, &mut |case| {
            LazySolver::new(t, case, &seed, 10_000, false).run(Limits::BRIEF, deadline)
        })
    };
    assert_eq!(by_cases(masking_matters), Ok(None));
    for value in [0, 64, 65] {
        let goal = t.or(masking_matters, t.eq(amount, t.int(64, value)));
        let model = by_cases(goal).expect("decided").expect("satisfiable");
        assert_eq!(model.get(amount), Some(&Bits::new(64, value.into())));
    }
}

#[test]
fn local_search_walks_a_long_chain_of_pointers() {
    let t = &Terms::new();
    let (memory, size) = (t.func(8), t.func(64));
    let mut pointer = t.var(64);
    let mut conditions = Vec::new();
    for step in 0..100 {
        let field = t.read(memory, &[], t.add(pointer, t.int(64, 8)), 4);
        conditions.extend([
            t.is_nonzero(pointer),
            t.is_zero(t.trunc(pointer, 3)),
            t.ule(t.int(64, 16), t.apply(size, &[pointer])),
            t.eq(t.add(field, t.int(32, 7)), t.int(32, step)),
        ]);
        pointer = t.read(memory, &[], pointer, 8);
    }
    let (query, seed) = (Query::new(t, &conditions, &[]).expect("open"), Model::default());
    let model = LocalSearch::new(t, &query, &seed).run(200, Deadline::after(600)).expect("a model");
    assert!(query.holds(&mut Evaluator::new(t, &model)));
}

#[test]
fn a_remainder_equals_its_expansion_over_equal_operands() {
    let t = &Terms::without_rewriting();
    let [a, b, c] = [(); 3].map(|()| t.var(32));
    let expanded = t.sub(a, t.mul(t.sdiv(a, c), b));
    let goal = [t.eq(b, c), t.ne(t.srem(a, c), expanded)];
    assert!(!is_sat(Solver::new(t, Deadline::after(600).meter).check(&goal, budget(Effort::Full))));
}

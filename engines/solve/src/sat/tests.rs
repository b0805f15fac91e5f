//! Compares each way of solving a circuit with the others, on seeded random circuits.

use fastrand::Rng;

use super::hard::CircuitSolver;
use super::sweep::sweep;
use super::{Circuit, Lit, Problem, SatResult};
use crate::meter::Deadline;

fn far_away() -> Deadline<'static> {
    Deadline::after(600)
}

fn word(circuit: &mut Circuit, width: usize) -> Vec<Lit> {
    (0..width).map(|_| circuit.input()).collect()
}

fn any_of(random: &mut Rng, lits: &[Lit]) -> Lit {
    *random.choice(lits).unwrap() ^ (random.bool())
}

fn add_random_gates(random: &mut Rng, circuit: &mut Circuit, lits: &mut Vec<Lit>, count: usize) {
    for _ in 0..count {
        let [a, b, c] = [(); 3].map(|()| any_of(random, lits));
        lits.push(match random.usize(..4) {
            0 => circuit.and(a, b),
            1 => circuit.xor(a, b),
            2 => circuit.mux(a, b, c),
            _ => circuit.majority(a, b, c),
        });
    }
}

#[test]
fn simplified_gates_keep_their_truth_tables() {
    let mut circuit = Circuit::default();
    let inputs = word(&mut circuit, 2);
    let (and, xor) = (circuit.and(inputs[0], !inputs[1]), circuit.xor(inputs[0], inputs[1]));
    let lits: Vec<Lit> = [Lit::FALSE, inputs[0], inputs[1], and, xor].iter().flat_map(|&l| [l, !l]).collect();
    for n in 0..1000 {
        let [a, b, c] = [n % 10, n / 10 % 10, n / 100].map(|index| lits[index]);
        let gates = [circuit.and(a, b), circuit.xor(a, b), circuit.mux(a, b, c), circuit.majority(a, b, c)];
        let mut values = vec![0; circuit.size()];
        (values[inputs[0].node()], values[inputs[1].node()]) = (0b1010, 0b1100);
        circuit.simulate(&(0..circuit.size()).collect::<Vec<_>>(), &mut values);
        let [a, b, c] = [a, b, c].map(|lit| lit.sample(&values));
        let expected = [a & b, a ^ b, a & b | !a & c, a & b | a & c | b & c];
        assert_eq!(gates.map(|lit| lit.sample(&values)), expected);
    }
}

#[test]
fn every_method_agrees_with_enumeration_as_a_problem_grows() {
    let mut counts = [0, 0];
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let mut problem = Problem::new();
        let mut lits = word(&mut problem.circuit, 10);
        add_random_gates(random, &mut problem.circuit, &mut lits, 40);
        let definition = any_of(random, &lits);
        let placeholder = problem.input(true);
        lits.push(placeholder);
        for step in 0..7 {
            add_random_gates(random, &mut problem.circuit, &mut lits, 30);
            problem.require(any_of(random, &lits[lits.len() - 20..]));
            if step == 2 {
                problem.define(placeholder, definition);
            }
            let search = CircuitSolver::new(&problem.circuit, &problem.required, far_away());
            let satisfiable = search.enumerate().is_ok();
            assert_eq!(search.with_cadical(u64::MAX).is_ok(), satisfiable, "seed {seed}");
            let (swept, image) =
                sweep(&problem.circuit, &search.cone, 1000, far_away()).expect("there is time");
            let merged: Vec<Lit> = problem.required.iter().map(|lit| lit.under(&image)).collect();
            assert_eq!(
                CircuitSolver::new(&swept, &merged, far_away()).enumerate().is_ok(),
                satisfiable,
                "seed {seed}"
            );
            counts[usize::from(satisfiable)] += 1;
            for method in [Problem::solve_hard, Problem::solve] {
                let expected = if satisfiable { SatResult::Sat } else { SatResult::Unsat };
                assert_eq!(method(&mut problem, 1 << 30, far_away()), expected, "seed {seed}");
                let assignment = problem.assignment();
                assert!(!satisfiable || problem.required.iter().all(|&lit| assignment.value(lit)));
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 200), "both answers are common: {counts:?}");
}

/// Requires that `a * (b + c)` differ from `a * b + a * c`.
fn distributivity_miter(width: usize) -> Problem {
    let mut problem = Problem::new();
    let circuit = &mut problem.circuit;
    let [a, b, c] = [(); 3].map(|()| word(circuit, width));
    let (sum, _) = circuit.add(&b, &c, Lit::FALSE);
    let [whole, left, right] = [&sum, &b, &c].map(|factor| circuit.multiply(&a, factor));
    let (parts, _) = circuit.add(&left, &right, Lit::FALSE);
    let equal = circuit.equal(&whole, &parts);
    problem.require(!equal);
    problem
}

#[test]
fn a_long_search_stops_at_its_limits_and_can_resume() {
    let mut problem = distributivity_miter(5);
    assert_eq!(problem.solve(10, far_away()), SatResult::Unknown);
    assert_eq!(problem.solve(1 << 30, far_away()), SatResult::Unsat);
    assert!(problem.solver.conflicts > 3000, "the search forgot some clauses on the way");

    let mut problem = distributivity_miter(32);
    assert_eq!(problem.solve(1 << 30, Deadline::after(0)), SatResult::Unknown);
    assert_eq!(problem.solve_hard(1 << 30, Deadline::after(0)), SatResult::Unknown);
}

#[test]
fn sweeping_cancels_multipliers_whose_operands_are_equal() {
    let mut problem = Problem::new();
    let circuit = &mut problem.circuit;
    let [a, b, c] = [(); 3].map(|()| word(circuit, 32));
    let (sum, _) = circuit.add(&a, &b, Lit::FALSE);
    let (both, either) = (circuit.bitwise(&a, &b, Circuit::and), circuit.bitwise(&a, &b, Circuit::or));
    let (same_sum, _) = circuit.add(&both, &either, Lit::FALSE);
    let [left, right] = [sum, same_sum].map(|factor| circuit.multiply(&factor, &c));
    let equal = circuit.equal(&left, &right);
    problem.require(!equal);
    assert_eq!(problem.solve_hard(10_000, far_away()), SatResult::Unsat);
}

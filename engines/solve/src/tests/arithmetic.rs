//! The integer reading of terms.

use refines_term::{Bits, Evaluator, Model, Term, Terms};

use super::budget;
use super::operations::integer_operations;
use crate::lazy::integers::{Integers, is_comparison};
use crate::linear::Feasibility;
use crate::meter::Deadline;
use crate::probe::Sampler;
use crate::{Answer, Effort, Solver};

/// Comparisons of terms that are mostly linear.
fn random_comparisons(t: &Terms, sampler: &mut Sampler, width: u32) -> Vec<Term> {
    let mut words = vec![t.var(width), t.var(width), t.zext(t.var(1), width), t.sext(t.var(5), width)];
    let mut comparisons = Vec::new();
    for _ in 0..8 {
        let a = *sampler.random.choice(&words).unwrap();
        let constant = t.constant(sampler.value(width));
        let b = if sampler.random.bool() { constant } else { *sampler.random.choice(&words).unwrap() };
        let (conditions, results): (Vec<Term>, _) =
            integer_operations(t, a, b).into_iter().partition(|&term| t.width(term) == 1);
        comparisons.extend([*sampler.random.choice(&conditions).unwrap(), t.bit(a, width - 1)]);
        let resize = sampler.random.choice(&[Terms::resize, Terms::sresize]).unwrap();
        words.push(resize(t, *sampler.random.choice(&results).unwrap(), width));
    }
    comparisons.retain(|&term| is_comparison(t, term));
    comparisons
}

/// With the leaves at their values in a model, each comparison can be what it is there and nothing else.
#[test]
fn constraints_agree_with_evaluation() {
    let mut refuted = 0;
    for seed in 0..1500 {
        let t = &if seed % 2 == 0 { Terms::new() } else { Terms::without_rewriting() };
        let mut sampler = Sampler::new(seed);
        let comparisons = random_comparisons(t, &mut sampler, [9, 16, 32, 64][seed as usize / 2 % 4]);
        let nothing = Model::default();
        let mut evaluator = Evaluator::with_defaults(t, &nothing, |_, width| sampler.value(width));
        let mut integers = Integers::new(t);
        let no_hint = &|_| None::<Bits>;
        let mut outcome = || {
            let constraints: Vec<_> =
                comparisons.iter().map(|&c| integers.comparison(c, no_hint)).collect::<Result<_, _>>()?;
            for leaf in Vec::from_iter(integers.leaves.keys().copied()) {
                integers.refine(leaf, no_hint)?;
            }
            let mut facts = Vec::new();
            for leaf in Vec::from_iter(integers.leaves.keys().copied()) {
                facts.push(integers.fix(leaf, &evaluator.value(leaf))?);
                let choice = integers.leaves[&leaf].choice;
                facts.extend(choice.map(|(condition, arms)| arms[usize::from(evaluator.holds(condition))]));
            }
            for (&comparison, constraints) in comparisons.iter().zip(constraints) {
                for claimed in [false, true] {
                    let all = [&facts[..], &[constraints[usize::from(claimed)]]].concat();
                    let is_true = claimed == evaluator.holds(comparison);
                    match integers.system.check(&all)? {
                        Feasibility::Feasible => assert!(is_true, "seed {seed}:\n{}", t.display(comparison)),
                        Feasibility::Conflict(_) => {
                            assert!(!is_true, "seed {seed}:\n{}", t.display(comparison))
                        }
                        Feasibility::Undecided(_) => continue,
                    }
                    refuted += usize::from(!is_true);
                }
            }
            Ok::<(), crate::linear::Overflow>(())
        };
        assert!(outcome().is_ok() || seed / 2 % 4 > 1, "seed {seed}: only wide terms overflow");
    }
    assert!(refuted > 10_000, "{refuted}");
}

#[test]
fn arithmetic_settles_what_is_out_of_reach_for_circuits() {
    let t = &Terms::without_rewriting();
    let [offset, size, x] = [(); 3].map(|()| t.var(64));
    let number = |value| t.int(64, value);
    let fits = |offset, length| t.and(t.ule(offset, size), t.ule(number(length), t.sub(size, offset)));
    let inner_access_leaves = t.and(fits(offset, 8), t.not(fits(t.add(offset, number(4)), 4)));
    let divisions_differ = t.ne(t.sdiv(t.sdiv(x, number(7)), number(11)), t.sdiv(x, number(77)));
    for goal in [inner_access_leaves, divisions_differ] {
        assert!(matches!(
            Solver::new(t, Deadline::after(600).meter).check(&[goal], budget(Effort::Quick)),
            Answer::Unsat
        ));
    }
}

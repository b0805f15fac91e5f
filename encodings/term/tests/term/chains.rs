//! Very long terms neither overflow the stack nor grow the store faster than linearly.

use std::collections::BTreeSet;

use fastrand::Rng;
use refines_term::{Bits, Evaluator, Model, Substitution, Term, Terms};

use crate::random::RngExt;
use crate::rules::LENGTH_RULES;

const LENGTH: usize = 3000;
const MAX_TERMS_PER_STEP: usize = 100;

/// The next link of a chain, from the last link and a fresh variable.
type Step = fn(&Terms, Term, Term) -> Term;

const STEPS: &[Step] = &[
    Terms::add,
    Terms::mul,
    Terms::xor,
    Terms::or,
    Terms::smin,
    Terms::udiv,
    |t, last, x| t.sub(x, t.mul(last, t.int(32, 31))),
    |t, last, x| t.add(t.mul(last, last), x),
    |t, last, x| t.ite(t.ult(x, t.int(32, 1 << 30)), x, last),
    |t, last, x| t.ite(t.is_negative(x), t.add(last, t.int(32, 1)), last),
    |t, last, x| t.or(t.and(last, x), t.lshr(x, t.int(32, 7))),
    |t, last, x| t.add(t.xor(last, t.lshr(last, t.int(32, 3))), t.shl(t.xor(last, x), t.int(32, 5))),
    |t, last, x| t.xor(t.lshr(last, t.int(32, 1)), t.and(t.neg(t.and(last, t.int(32, 1))), x)),
    |t, last, x| {
        let rotated = |by| t.or(t.lshr(last, t.int(32, by)), t.shl(last, t.int(32, 32 - by)));
        t.add(t.xor(rotated(6), rotated(11)), t.and(last, x))
    },
    |t, last, x| t.add(t.add(last, x), t.lshr(t.shl(last, t.int(32, 3)), t.int(32, 9))),
    |t, last, x| t.blend(x, t.not(last), t.neg(last)),
];

#[test]
fn chains_stay_linear_and_keep_meaning() {
    let mut fired = BTreeSet::new();
    for (index, &step) in STEPS.iter().enumerate() {
        let (plain, rewriting) = (Terms::without_rewriting(), Terms::new());
        assert_eq!(value_of_chain(&rewriting, step), value_of_chain(&plain, step), "chain {index}");
        assert!(
            rewriting.len() < MAX_TERMS_PER_STEP * LENGTH,
            "chain {index} made {} terms",
            rewriting.len()
        );
        fired.extend(rewriting.rewrite_hits().into_iter().map(|(rule, _)| rule));
    }
    assert!(LENGTH_RULES.iter().all(|rule| fired.contains(rule)), "{fired:?}");
}

/// Builds a chain, replaces its start, and evaluates a concatenation of low bytes along it.
fn value_of_chain(t: &Terms, step: Step) -> Bits {
    let (mut model, mut random) = (Model::default(), Rng::with_seed(1));
    let mut fresh = |marks| {
        let var = t.marked_var(32, marks);
        model.set(var, random.uniform(32));
        var
    };
    let mut links = vec![fresh(1)];
    for index in 0..LENGTH {
        links.push(step(t, links[index], fresh(0)));
    }
    let bytes: Vec<Term> = links.iter().rev().step_by(30).map(|&link| t.trunc(link, 8)).collect();
    let mut substitution = Substitution::new(1);
    substitution.insert(links[0], fresh(0));
    Evaluator::new(t, &model).value(substitution.apply(t, t.concat(links[LENGTH], t.concat_all(&bytes))))
}

#[test]
fn a_long_sum_keeps_one_base_for_every_offset() {
    let t = Terms::new();
    let mut sum = t.int(64, 8);
    for _ in 0..100 {
        sum = t.add(sum, t.mul(t.sext(t.var(32), 64), t.int(64, 4)));
        let (base, offset) = t.split_offset(sum);
        assert_eq!(offset, Bits::new(64, 8));
        for moved in [-9, -8, -1, 1, 2, 100] {
            assert_eq!(
                t.split_offset(t.add(sum, t.signed(64, moved))),
                (base, Bits::from_i64(64, 8 + moved))
            );
        }
    }
}

//! Columns against evaluation, and inclusions against a search for each value.

use refines_term::{Bits, Evaluator, Model, Term, Terms};

use super::budget;
use super::operations::integer_operations;
use crate::columns::Columns;
use crate::meter::Deadline;
use crate::{Effort, Inclusion, Solver};

fn model(t: &Terms, values: &[(Term, u64)]) -> Model {
    let mut model = Model::default();
    values
        .iter()
        .for_each(|&(variable, value)| model.set(variable, Bits::new(t.width(variable), value.into())));
    model
}

#[test]
fn columns_have_each_value_once_and_agree_with_evaluation() {
    for width in [9, 31, 64] {
        let t = Terms::new();
        let (x, y) = (t.var(2), t.var(9));
        let mut roots = integer_operations(&t, t.sresize(x, width), t.sresize(y, width));
        roots.extend(integer_operations(&t, t.sresize(y, width), t.sresize(x, width)));
        roots.retain(|&it| t.cone(&[it]).iter().all(|&it| Columns::can_hold(&t, it)));
        let mut columns = Columns::new(&t, &roots, &[x], &[y]);
        for number in 0..4 {
            let mut seen = Vec::new();
            columns.fix(number);
            for batch in 0..columns.batches {
                columns.vary(batch);
                seen.extend_from_slice(columns.column(y));
                for (row, &value) in columns.column(y).iter().enumerate() {
                    let model = model(&t, &[(x, number), (y, value)]);
                    let mut evaluator = Evaluator::new(&t, &model);
                    for &root in &roots {
                        let expected = evaluator.value(root).to_u64();
                        assert_eq!(Some(columns.column(root)[row]), expected, "{}", t.display(root));
                    }
                }
            }
            seen.sort_unstable();
            assert_eq!(seen, Vec::from_iter(0..512));
        }
    }
}

#[test]
fn an_inclusion_is_shown_just_where_a_search_finds_each_value() {
    let (t, mut random) = (Terms::new(), fastrand::Rng::with_seed(1));
    let (flag, shared, bound, own) = (t.var(1), t.var(2), t.var(2), t.var(2));
    let operations = |other, width| {
        let all = [integer_operations(&t, shared, other), integer_operations(&t, other, shared)].concat();
        all.into_iter().filter(|&it| t.width(it) == width).collect::<Vec<_>>()
    };
    let mut counts = [0; 2];
    for _ in 0..1000 {
        let mut any = |other, width| {
            let [a, b] = [(); 2].map(|()| random.choice(operations(other, width)).unwrap());
            if width == 1 && random.bool() { Term::FALSE } else { t.ite(flag, a, b) }
        };
        let (image, is_any, value, is_none) = (any(bound, 2), any(bound, 1), any(own, 2), any(own, 1));
        let premise = t.not(any(own, 1));
        let is_met = t.implies(premise, t.or(is_any, t.and(t.not(is_none), t.eq(image, value))));
        let expected = (0..32).all(|free| {
            (0..4).any(|choice| {
                let values = [(flag, free >> 4), (shared, (free >> 2) & 3), (own, free & 3), (bound, choice)];
                Evaluator::new(&t, &model(&t, &values)).holds(is_met)
            })
        });
        let claim = Inclusion { bound: vec![bound], image, is_any, value, is_none };
        let listing = claim.listing(&t, &[premise]).unwrap();
        let shown =
            Solver::new(&t, Deadline::after(600).meter).shows_inclusion(&listing, budget(Effort::Full));
        let has_all =
            [flag, shared, own].iter().all(|it| t.cone(&[image, is_any, value, is_none]).contains(it));
        assert!(if has_all { shown == expected } else { expected || !shown }, "{}", t.display(is_met));
        counts[usize::from(shown)] += 1;
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

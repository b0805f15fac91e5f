//! The laws that relate several operations, against evaluation.

use refines_term::{Bits, Evaluator, FloatFormat, FloatOp, Model, Term, Terms};

use crate::identities::about;
use crate::probe::Sampler;

/// Checks that there are laws about each group of terms, and that they hold of each set of values.
fn check(t: &Terms, variables: &[Term], groups: &[Vec<Term>], values: impl Iterator<Item = Vec<Bits>>) {
    let laws: Vec<Vec<Term>> = groups.iter().map(|group| about(t, &t.cone(group))).collect();
    assert_eq!(laws.iter().position(Vec::is_empty), None);
    for values in values {
        let mut model = Model::default();
        variables.iter().zip(values).for_each(|(&variable, value)| model.set(variable, value));
        let mut evaluator = Evaluator::new(t, &model);
        let broken = laws.iter().position(|laws| laws.iter().any(|&law| !evaluator.holds(law)));
        assert_eq!(broken, None, "in {model:?}");
    }
}

#[test]
fn laws_of_products_and_divisions_hold_of_every_value() {
    type Binary = fn(&Terms, Term, Term) -> Term;
    let readings: [[Binary; 3]; 2] = [
        [Terms::umul_overflows, Terms::udiv, Terms::urem],
        [Terms::smul_overflows, Terms::sdiv, Terms::srem],
    ];
    for (width, [overflows, div, rem]) in (2..=4).flat_map(|width| readings.map(|reading| (width, reading))) {
        let t = &Terms::new();
        let variables @ [x, y, z] = [(); 3].map(|()| t.var(width));
        let (xy, xz, yz) = (t.mul(x, y), t.mul(x, z), t.mul(y, z));
        let groups = [
            vec![t.umul_overflows(y, z), t.udiv(x, y), t.udiv(x, t.shl(y, z))],
            vec![
                overflows(t, x, y),
                overflows(t, x, z),
                overflows(t, x, t.add(y, z)),
                overflows(t, x, t.sub(y, z)),
            ],
            vec![overflows(t, x, y), overflows(t, xy, z), overflows(t, x, yz)],
            vec![div(t, div(t, x, y), z), div(t, div(t, x, z), y)],
            vec![rem(t, rem(t, x, yz), y)],
            vec![rem(t, rem(t, x, y), z), rem(t, y, z)],
            vec![overflows(t, x, y), div(t, xy, y), div(t, xy, xz)],
            vec![overflows(t, x, y), div(t, xy, z), rem(t, y, z), rem(t, z, y)],
        ];
        let values =
            (0..1 << (3 * width)).map(|n| [0, 1, 2].map(|at| Bits::new(width, n >> (at * width))).into());
        check(t, &variables, &groups, values);
    }
}

#[test]
fn the_law_of_converted_operands_holds_where_numbers_start_to_round() {
    for width in [4, 8, 9, 10, 12, 13, 20] {
        let (t, mut sampler) = (&Terms::new(), Sampler::new(4));
        let variables = [t.var(width), t.var(width)];
        let sum = |format, signed| {
            let converted = variables.map(|n| t.float(FloatOp::FromInt { signed }, format, &[n]));
            [FloatOp::Add, FloatOp::Mul].map(|op| t.float(op, format, &converted)).to_vec()
        };
        let groups =
            [FloatFormat::BFloat, FloatFormat::Half].map(|format| [sum(format, false), sum(format, true)]);
        let values = (0..1000).map(|_| vec![sampler.value(width), sampler.value(width)]);
        check(t, &variables, groups.as_flattened(), values);
    }
}

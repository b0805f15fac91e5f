//! Drops the cases of a goal that are other cases with the variables renamed, as vector lanes are.
//!
//! A case is compared together with all the conjuncts that it is connected to by shared inputs. If
//! one such group has no model, then neither has its renaming; and the other conjuncts bear on neither.

use refines_term::{Func, Op, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Query;

/// Larger queries come from whole functions, where looking costs more than it saves.
const MOST_CONJUNCTS: usize = 256;
/// The terms that may be visited in all.
const WORK: usize = 10_000;

/// A query that has a model if `query` has, and whose models are models of `query`.
pub(super) fn without_symmetric_cases(terms: &Terms, query: &Query) -> Option<Query> {
    if query.goals.len() + query.context.len() > MOST_CONJUNCTS {
        return None;
    }
    let (goal, cases) = query.widest_disjunction(terms)?;

    let mut work = WORK;
    let mut alone = FxHashSet::default();
    for &case in &cases {
        alone.insert(Shape::of(terms, &[case], &mut work)?.nodes);
    }
    if alone.len() == cases.len() {
        return None;
    }
    let others = query.conjuncts().filter(|&conjunct| conjunct != goal);
    let others: Vec<_> =
        others.map(|other| Some((other, Shape::of(terms, &[other], &mut work)?))).collect::<Option<_>>()?;
    let (mut groups, mut kept, mut near) = (FxHashSet::default(), Vec::new(), Vec::new());
    for &case in &cases {
        let group = connected(case, Shape::of(terms, &[case], &mut work)?.inputs, &others);
        if groups.insert(Shape::of(terms, &group, &mut work)?.nodes) {
            kept.push(case);
            near.extend(group.into_iter().skip(1));
        }
    }
    near.retain(|conjunct| query.goals.contains(conjunct));

    near.push(terms.any(kept));
    let rest: Vec<Term> = others.into_iter().map(|(other, _)| other).collect();
    Query::new(terms, &near, &rest).filter(|_| groups.len() < cases.len())
}

/// `case`, and the conjuncts that share inputs with it or with each other.
fn connected(case: Term, mut inputs: FxHashSet<Input>, conjuncts: &[(Term, Shape)]) -> Vec<Term> {
    let mut group = vec![case];
    let mut apart: Vec<_> = conjuncts.iter().collect();
    while let Some(position) = apart.iter().position(|(_, shape)| !shape.inputs.is_disjoint(&inputs)) {
        let (conjunct, shape) = apart.remove(position);
        inputs.extend(&shape.inputs);
        group.push(*conjunct);
    }
    group
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Input {
    Variable(Term),
    Function(Func),
}

#[derive(PartialEq, Eq, Hash)]
enum Node {
    Constant(Term),
    /// An operation, its width and how many operands follow.
    Operation(Op, u32, usize),
    /// The term that was met at that position.
    Repeat(usize),
}

/// Some terms written out in prefix order, with the names of their variables left out.
struct Shape {
    nodes: Vec<Node>,
    inputs: FxHashSet<Input>,
}

impl Shape {
    fn of(terms: &Terms, roots: &[Term], work: &mut usize) -> Option<Shape> {
        let mut shape = Shape { nodes: Vec::new(), inputs: FxHashSet::default() };
        let mut positions = FxHashMap::default();
        let mut pending = roots.to_vec();
        while let Some(term) = pending.pop() {
            *work = work.checked_sub(1)?;
            let position = *positions.entry(term).or_insert(shape.nodes.len());
            let (op, operands) = (terms.op(term), terms.operands(term));
            shape.nodes.push(match op {
                Op::Const => Node::Constant(term),
                _ if position < shape.nodes.len() => Node::Repeat(position),
                _ => {
                    pending.extend(&operands);
                    Node::Operation(op, terms.width(term), operands.len())
                }
            });
            shape.inputs.extend(match op {
                Op::Var => Some(Input::Variable(term)),
                Op::Apply(func) | Op::Read { func, .. } => Some(Input::Function(func)),
                _ => None,
            });
        }
        Some(shape)
    }
}

//! Learns a formula that holds of no bad example, and of as many good ones as it can.
//!
//! Each atom is the set of the examples that it holds of. A beam search finds a short conjunction, and further
//! conjunctions take the good examples that are left.

use refines_check::counterexample::Bits;
use refines_ir::BinaryOp::{Add, And, LShr, Mul, Or, SRem, Shl, Sub, URem, Xor};
use refines_ir::IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
use rustc_hash::{FxHashMap, FxHashSet};

use super::formula::{Atom, Formula, Language, Number, Test};

const MAX_ATOMS: usize = 4;
const MAX_CONJUNCTIONS: usize = 3;

/// How many conjunctions of each length are extended.
const BEAM: usize = 16;

/// Values of the constants, and whether the rewrite is right for them.
#[derive(Clone)]
pub(super) struct Example {
    pub constants: Vec<Bits>,
    pub is_good: bool,
}

/// What a formula may speak of.
pub(super) struct Vocabulary {
    pub language: Language,
    /// The positions of the constants, by type.
    pub groups: Vec<Vec<usize>>,
    /// Whether it may say that a predicate fails. That an analysis of a value fails says nothing.
    pub negates: bool,
}

/// A set of examples, one to a bit.
type Set = Vec<u64>;

struct Candidate {
    atom: Atom,
    holds: Set,
    size: usize,
    /// Whether it has a value for every example. Any other would spoil the other cases of a disjunction.
    is_total: bool,
}

#[derive(Clone)]
struct Conjunction {
    members: Vec<usize>,
    holds: Set,
    size: usize,
}

/// The atoms of a vocabulary, with their values for the examples so far.
pub(super) struct Learner {
    language: Language,
    candidates: Vec<Candidate>,
    /// Each different operand with a constant of its type, and for each candidate its first and last among them.
    numbers: Vec<(Number, usize)>,
    operands: Vec<[usize; 2]>,
    good: Set,
    bad: Set,
    pub examples: Vec<Example>,
}

impl Learner {
    pub fn new(vocabulary: &Vocabulary) -> Self {
        let size = |atom: &Atom| {
            let is_comparison = matches!(atom.test, Test::Compare(..));
            let operands = atom.test.operands().into_iter().map(Number::size);
            operands.sum::<usize>() + usize::from(!is_comparison) + usize::from(atom.is_negated)
        };
        let atoms = vocabulary.groups.iter().flat_map(|group| atoms(group, vocabulary.negates));
        let mut candidates: Vec<Candidate> = atoms
            .map(|atom| Candidate { size: size(&atom), atom, holds: Set::new(), is_total: true })
            .collect();
        candidates.sort_by_key(|candidate| candidate.size);
        let (mut numbers, mut positions) = (Vec::new(), FxHashMap::default());
        let mut position = |number: &Number, typed_as| {
            *positions.entry((number.clone(), typed_as)).or_insert_with(|| {
                numbers.push((number.clone(), typed_as));
                numbers.len() - 1
            })
        };
        let ends = |Candidate { atom, .. }: &Candidate| {
            let operands = atom.test.operands();
            [operands[0], operands[operands.len() - 1]].map(|number| position(number, atom.typed_as))
        };
        let operands = candidates.iter().map(ends).collect();
        let (good, bad, examples) = Default::default();
        Self { language: vocabulary.language, candidates, numbers, operands, good, bad, examples }
    }

    pub fn add(&mut self, example: Example) {
        let (index, constants) = (self.examples.len(), &example.constants);
        let value = |(number, typed_as): &(Number, usize)| {
            number.value(self.language, constants, constants[*typed_as].width())
        };
        let values: Vec<Option<Bits>> = self.numbers.iter().map(value).collect();
        for (candidate, &[a, b]) in self.candidates.iter_mut().zip(&self.operands) {
            let both = values[a].as_ref().zip(values[b].as_ref());
            let holds = both.map(|(a, b)| candidate.atom.test.holds(a, b) != candidate.atom.is_negated);
            candidate.is_total &= holds.is_some();
            push(&mut candidate.holds, index, holds == Some(true));
        }
        push(&mut self.good, index, example.is_good);
        push(&mut self.bad, index, !example.is_good);
        self.examples.push(example);
    }

    /// A formula of at most so many conjunctions, and the good examples that it excludes.
    pub fn formula(&self, has_cases: bool) -> Option<(Formula, Vec<&Example>)> {
        let mut seen = FxHashSet::default();
        let useful = (0..self.candidates.len()).filter(|&at| {
            let Candidate { holds, is_total, .. } = &self.candidates[at];
            common(holds, &self.good) > 0
                && common(holds, &self.bad) < common(&self.bad, &self.bad)
                && seen.insert((holds, is_total))
        });
        let useful: Vec<usize> = useful.collect();
        let total: Vec<usize> = useful.iter().copied().filter(|&at| self.candidates[at].is_total).collect();
        let mut cases = vec![self.best_conjunction(&useful, &self.good)?];
        let without = |left: &Set, case: &Conjunction| {
            left.iter().zip(&case.holds).map(|(a, b)| a & !b).collect::<Set>()
        };
        let mut left = without(&self.good, &cases[0]);
        let may_grow = has_cases && cases[0].members.iter().all(|at| total.contains(at));
        while may_grow
            && cases.len() < MAX_CONJUNCTIONS
            && let Some(case) = self.best_conjunction(&total, &left)
        {
            left = without(&left, &case);
            cases.push(case);
        }
        let atoms =
            |case: &Conjunction| case.members.iter().map(|&at| self.candidates[at].atom.clone()).collect();
        let excluded = self.examples.iter().enumerate().filter(|(at, _)| left[at / 64] >> (at % 64) & 1 == 1);
        Some((cases.iter().map(atoms).collect(), excluded.map(|(_, example)| example).collect()))
    }

    /// The conjunction of some of the candidates that holds of no bad example and of most of those `wanted`.
    fn best_conjunction(&self, pool: &[usize], wanted: &Set) -> Option<Conjunction> {
        let all = wanted.iter().zip(&self.bad).map(|(a, b)| a | b).collect();
        let mut beam = vec![Conjunction { members: Vec::new(), holds: all, size: 0 }];
        let mut best: Option<(u32, Conjunction)> = None;
        for _ in 0..MAX_ATOMS {
            let mut open = Vec::new();
            for (parent, conjunction) in beam.iter().enumerate() {
                let [good, bad] = [wanted, &self.bad].map(|set| intersection(set, &conjunction.holds));
                let bad_before = common(&bad, &bad);
                for &at in pool {
                    let Candidate { holds, size, .. } = &self.candidates[at];
                    let (covered, size) = (common(holds, &good), conjunction.size + size);
                    let is_better =
                        |(most, other): &(u32, Conjunction)| (covered, other.size) > (*most, size);
                    if covered == 0 || !best.as_ref().is_none_or(is_better) {
                        continue;
                    }
                    match common(holds, &bad) {
                        0 => best = Some((covered, self.extended(conjunction, at))),
                        wrong if wrong < bad_before => open.push((covered, wrong, size, parent, at)),
                        _ => {}
                    }
                }
            }
            // Half of the beam loses fewest good examples, and half has the best balance of good and bad ones.
            let balance = |good: u32, bad: u32| f64::from(good) * f64::from(good) / f64::from(good + bad);
            open.sort_by_key(|&(good, bad, size, ..)| (std::cmp::Reverse(good), bad, size));
            let mut chosen: Vec<_> = open.drain(..open.len().min(BEAM / 2)).collect();
            open.sort_by(|a, b| balance(b.0, b.1).total_cmp(&balance(a.0, a.1)));
            chosen.extend(open.into_iter().take(BEAM / 2));
            beam = chosen.into_iter().map(|(.., parent, at)| self.extended(&beam[parent], at)).collect();
        }
        best.map(|(_, conjunction)| conjunction)
    }

    fn extended(&self, conjunction: &Conjunction, at: usize) -> Conjunction {
        let Candidate { holds, size, .. } = &self.candidates[at];
        let members = [&conjunction.members[..], &[at]].concat();
        Conjunction { members, holds: intersection(&conjunction.holds, holds), size: conjunction.size + size }
    }
}

fn push(set: &mut Set, index: usize, is_member: bool) {
    set.resize(index / 64 + 1, 0);
    set[index / 64] |= u64::from(is_member) << (index % 64);
}

fn intersection(a: &Set, b: &Set) -> Set {
    a.iter().zip(b).map(|(a, b)| a & b).collect()
}

/// How many examples are in both.
fn common(a: &Set, b: &Set) -> u32 {
    a.iter().zip(b).map(|(a, b)| (a & b).count_ones()).sum()
}

/// The atoms about constants of one type.
fn atoms(group: &[usize], negates: bool) -> Vec<Atom> {
    let constants: Vec<Number> = group.iter().map(|&position| Number::Constant(position)).collect();
    let [zero, one, ones] = [0, 1, -1].map(Number::Literal);
    let (mut near, mut mixed, mut tests) = (Vec::new(), Vec::new(), Vec::new());
    for (index, a) in constants.iter().enumerate() {
        let masks = [(Shl, &one, a), (Shl, &ones, a), (LShr, &ones, a)];
        let neighbours = [(Add, a, &one), (Sub, a, &one), (Sub, &zero, a), (Xor, a, &ones)];
        near.extend(neighbours.into_iter().chain(masks).map(|(op, a, b)| Number::binary(op, a, b)));
        for (other, b) in constants.iter().enumerate().filter(|&(other, _)| other != index) {
            let ordered = [Sub, URem, SRem, Shl, LShr];
            let ops = ordered.into_iter().chain([Add, And, Or, Xor].into_iter().filter(|_| index < other));
            mixed.extend(ops.map(|op| Number::binary(op, a, b)));
            mixed.extend(masks.map(|(op, x, y)| Number::binary(And, b, &Number::binary(op, x, y))));
            mixed.extend([URem, SRem].map(|op| Number::binary(op, b, &Number::binary(Shl, &one, a))));
            mixed.extend([URem, SRem].map(|op| Number::binary(op, &Number::binary(Shl, &one, a), b)));
            let overflows = [Add, Mul].into_iter().filter(|_| index < other).chain([Sub]);
            for (op, signed) in overflows.flat_map(|op| [(op, true), (op, false)]) {
                tests.push(Test::NoOverflow { signed, op, operands: [a.clone(), b.clone()] });
            }
        }
    }
    for number in constants.iter().chain(&near).chain(&mixed) {
        tests.extend([Test::IsPowerOf2(number.clone()), Test::IsPowerOf2OrZero(number.clone())]);
    }
    let negations = tests.iter().filter(|_| negates).map(|test| (test.clone(), true));
    let mut all: Vec<(Test, bool)> =
        tests.iter().map(|test| (test.clone(), false)).chain(negations).collect();
    let mut compare = |a: &Number, b: &Number, predicates: &[refines_ir::IntPredicate]| {
        let allowed =
            predicates.iter().filter(|&&it| a != b && (negates || it != Ne || *b != Number::SignBit));
        all.extend(allowed.map(|&predicate| (Test::Compare(predicate, a.clone(), b.clone()), false)));
    };
    let orders = [Eq, Ne, Ult, Ule, Slt, Sle, Ugt, Uge, Sgt, Sge];
    for a in constants.iter().chain(&near).chain(&mixed) {
        compare(a, &zero, &[Eq, Ne, Slt, Sge, Sgt, Sle]);
        [&ones, &one, &Number::SignBit, &Number::Width(1)].into_iter().for_each(|b| compare(a, b, &[Eq, Ne]));
        compare(a, &Number::Width(0), &[Ult, Uge]);
        constants.iter().for_each(|b| compare(a, b, &orders));
    }
    mixed.iter().for_each(|a| near.iter().for_each(|b| compare(a, b, &[Eq])));
    all.into_iter().map(|(test, is_negated)| Atom { test, is_negated, typed_as: group[0] }).collect()
}

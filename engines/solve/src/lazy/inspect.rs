//! Reads a solution of the circuit as a model of the terms, and finds where it is not one.
//!
//! Only what justifies a value is looked at: one arm of an if-then-else, one false operand of a
//! conjunction. The rest may be wrong without harm.

use std::collections::hash_map::Entry;

use refines_term::{Bits, Func, Model, Op, Operands, Term, Terms, evaluate_op};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::encoding::{Encoding, is_heavy, is_input};
use super::lemmas::{Cell, commutes};
use super::theory::Theory;
use crate::cell_arguments;
use crate::sat::Assignment;

type Arguments = SmallVec<[Bits; 2]>;

/// Which value an open term takes when the solution and its operands disagree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValuesFrom {
    /// The solution's, so that each fault is found where it arises.
    Solution,
    /// The operands', which gives a true model whether or not it satisfies the query.
    Operands,
}

/// How far a value is from what has been encoded. What is nearest is likeliest to matter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Remoteness {
    /// Whether it rests on no encoded word at all.
    detached: bool,
    /// Roughly how many terms that are not encoded it rests on.
    unencoded: u32,
}

impl Remoteness {
    const NOTHING: Remoteness = Remoteness { detached: true, unencoded: 0 };

    fn and(self, other: Remoteness) -> Remoteness {
        let unencoded = self.unencoded.saturating_add(other.unencoded);
        Remoteness { detached: self.detached && other.detached, unencoded }
    }
}

/// What was found out about a term.
pub struct Inspected {
    pub value: Bits,
    pub remoteness: Remoteness,
    /// Whether it rests on a wrong term that is not heavy.
    pub unsettled: bool,
}

/// Two cells that have equal arguments and different values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CongruenceViolation {
    pub cells: [Cell; 2],
    /// Whether the first two arguments are equal crosswise.
    pub swapped: bool,
}

/// A solution of the circuit, with what gives values to terms that have no bits.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub encoding: &'a Encoding<'a>,
    pub solution: &'a Assignment,
    pub theory: Option<&'a Theory<'a>>,
    /// Gives the remaining inputs.
    pub seed: &'a Model,
}

impl Candidate<'_> {
    /// The value that a term has been given without regard to its operands.
    fn claim(&self, term: Term) -> Option<Bits> {
        self.encoding.value(term, self.solution).or_else(|| self.theory?.value(term))
    }
}

pub struct Inspection<'a> {
    terms: &'a Terms,
    candidate: Candidate<'a>,
    believe: ValuesFrom,
    /// Whether conditions that have a bit are taken at their word, and not looked into.
    pub is_shallow: bool,
    entries: FxHashMap<(Func, Arguments), (Cell, Bits)>,
    heavy_results: FxHashMap<(Op, Arguments), (Term, bool, Bits)>,
    pub report: Report,
}

/// The values of the terms that were visited, and the faults among them.
#[derive(Default)]
pub struct Report {
    pub inspected: FxHashMap<Term, Inspected>,
    /// Open terms whose operands give them another value, each with the remoteness of those.
    pub wrong: Vec<(Remoteness, Term)>,
    pub clashes: Vec<CongruenceViolation>,
    /// Facts of the context that are false and not yet required, the most relevant first.
    pub violated: Vec<Term>,
    /// How many of the first wrong terms, and of the first clashes, are under the roots of the search.
    pub near: (usize, usize),
}

impl Report {
    /// The value of a term that was visited.
    pub fn value(&self, term: Term) -> Option<Bits> {
        self.inspected.get(&term).map(|finding| finding.value.clone())
    }
}

impl<'a> Inspection<'a> {
    pub fn new(terms: &'a Terms, candidate: Candidate<'a>, believe: ValuesFrom) -> Self {
        let (entries, heavy_results, report) = Default::default();
        Inspection { terms, candidate, believe, is_shallow: false, entries, heavy_results, report }
    }

    /// Whether a condition is true, noting every fault on which that rests.
    pub fn holds(&mut self, condition: Term) -> bool {
        let mut pending: SmallVec<[Term; 32]> = smallvec![condition];
        while let Some(&term) = pending.last() {
            let waiting = pending.len();
            if !self.report.inspected.contains_key(&term) {
                if let Some(finding) = self.taken_on_trust(term) {
                    self.report.inspected.insert(term, finding);
                    continue;
                }
                let needed = self.needed_operands(term);
                pending.extend(needed.iter().copied().filter(|t| !self.report.inspected.contains_key(t)));
                if pending.len() > waiting {
                    continue;
                }
                let finding = self.examine(term, &needed);
                self.report.inspected.insert(term, finding);
            }
            pending.pop();
        }
        self.report.inspected[&condition].value.is_one()
    }

    /// The values of all inputs that were visited.
    pub fn into_model(self) -> Model {
        let mut model = Model::default();
        for (term, finding) in self.report.inspected {
            if self.terms.op(term) == Op::Var {
                model.set(term, finding.value);
            }
        }
        for ((func, arguments), (_, value)) in self.entries {
            model.set_entry(func, arguments.into_vec(), value);
        }
        model
    }

    fn taken_on_trust(&self, term: Term) -> Option<Inspected> {
        let is_trusted = self.is_shallow && self.terms.width(term) == 1;
        let value = is_trusted.then(|| self.candidate.encoding.value(term, self.candidate.solution))??;
        Some(Inspected { value, remoteness: Remoteness::NOTHING, unsettled: false })
    }

    /// The operands that justify the term, or, while that is not known, the next one to look at.
    fn needed_operands(&self, term: Term) -> Operands {
        let operands = self.terms.operands(term);
        let visited = |term: &Term| self.report.inspected.get(term).map(|finding| finding.value.is_one());
        match self.terms.op(term) {
            Op::Ite => match visited(&operands[0]) {
                Some(holds) => smallvec![operands[0], operands[if holds { 1 } else { 2 }]],
                None => smallvec![operands[0]],
            },
            op @ (Op::And | Op::Or) if self.terms.width(term) == 1 => {
                let decisive = Some(op == Op::Or);
                if let Some(&reason) = operands.iter().find(|operand| visited(operand) == decisive) {
                    return smallvec![reason];
                }
                let solved = |term: Term| {
                    self.candidate.encoding.word(term).map(|word| self.candidate.solution.value(word.bits[0]))
                };
                let mut unvisited = operands.iter().copied().filter(|operand| visited(operand).is_none());
                let promising = unvisited.clone().find(|&operand| solved(operand) == decisive);
                // A long list is visited all at once, lest it be scanned once for each operand.
                let next = promising.or_else(|| unvisited.next().filter(|_| operands.len() <= 8));
                next.map_or(operands.clone(), |next| smallvec![next])
            }
            _ => operands,
        }
    }

    fn examine(&mut self, term: Term, needed: &[Term]) -> Inspected {
        let (op, width, word) =
            (self.terms.op(term), self.terms.width(term), self.candidate.encoding.word(term));
        let (mut values, mut below, mut unsettled) =
            (SmallVec::<[Bits; 3]>::new(), Remoteness::NOTHING, false);
        for finding in needed.iter().map(|operand| &self.report.inspected[operand]) {
            values.push(finding.value.clone());
            below = below.and(finding.remoteness);
            unsettled |= finding.unsettled;
        }
        let mut value = match op {
            Op::Const => self.terms.as_const(term).expect("a constant has a value"),
            Op::Var => self
                .candidate
                .claim(term)
                .or_else(|| self.candidate.seed.get(term).cloned())
                .unwrap_or(Bits::zero(width)),
            Op::Apply(func) => self.read(term, func, values.into_iter().collect(), 1),
            Op::Read { func, cells } => self.read(term, func, values.into_iter().collect(), cells),
            Op::Ite | Op::And | Op::Or if op == Op::Ite || values.len() == 1 => {
                values.swap_remove(values.len() - 1)
            }
            _ => evaluate_op(op, width, &values),
        };
        if self.believe == ValuesFrom::Solution
            && word.map_or(!is_input(op), |word| word.open)
            && let Some(solved) = self.candidate.claim(term)
        {
            let heavy = is_heavy(self.terms, term);
            if heavy {
                self.compare_heavy(term, needed, &solved);
            }
            if solved != value {
                self.report.wrong.push((below, term));
                (value, unsettled) = (solved, unsettled || !heavy);
            }
        }
        let encoded = word.is_some() || self.candidate.theory.is_some_and(|theory| theory.knows(term));
        let remoteness = match op {
            Op::Const => Remoteness::NOTHING,
            _ if encoded => Remoteness {
                detached: width == 1 && !self.candidate.theory.is_some_and(|theory| theory.reached(term)),
                unencoded: 0,
            },
            _ => below.and(Remoteness { detached: true, unencoded: 1 }),
        };
        Inspected { value, remoteness, unsettled }
    }

    /// The first term to reach an entry of a function sets it. A later one may clash with that.
    fn read(&mut self, term: Term, func: Func, arguments: Arguments, cells: u32) -> Bits {
        let solved = self.candidate.claim(term);
        let mut values = SmallVec::<[Bits; 8]>::new();
        for (position, arguments) in (0..).zip(cell_arguments(arguments, cells)) {
            let cell = Cell { term, position };
            let claim = solved.as_ref().map(|bits| bits.extract(position * func.width(), func.width()));
            let (owner, value) =
                self.entries.entry((func, arguments)).or_insert_with_key(|(_, arguments)| {
                    let value = claim.as_ref().or_else(|| self.candidate.seed.entry(func, arguments));
                    (cell, value.cloned().unwrap_or_else(|| Bits::zero(func.width())))
                });
            match claim {
                Some(claim) if claim != *value && self.believe == ValuesFrom::Solution => {
                    self.report
                        .clashes
                        .push(CongruenceViolation { cells: Cell::aligned(*owner, cell), swapped: false });
                    values.push(claim);
                }
                _ => values.push(value.clone()),
            }
        }
        Bits::concat_all(&values)
    }

    /// Treats a heavy operation as a function, which must give equal operands equal results.
    fn compare_heavy(&mut self, term: Term, operands: &[Term], solved: &Bits) {
        let op = self.terms.op(term);
        let mut values: Arguments = operands.iter().map(|t| self.report.inspected[t].value.clone()).collect();
        let swapped = commutes(op) && values[0] > values[1];
        if swapped {
            values.swap(0, 1);
        }
        match self.heavy_results.entry((op, values)) {
            Entry::Vacant(entry) => _ = entry.insert((term, swapped, solved.clone())),
            Entry::Occupied(entry) => {
                let (other, other_swapped, result) = entry.get();
                if result != solved {
                    let cells = [*other, term].map(|term| Cell { term, position: 0 });
                    self.report
                        .clashes
                        .push(CongruenceViolation { cells, swapped: swapped != *other_swapped });
                }
            }
        }
    }
}

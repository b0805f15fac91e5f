//! The value of a term under a model.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::{Bits, Func, Input, Model, Op, Operands, Term, Terms, evaluate_op};

type Defaults<'a> = Box<dyn FnMut(Input<'_>, u32) -> Bits + 'a>;

/// Evaluates terms under one model. Each subterm is evaluated once, and the arm that an
/// if-then-else does not take is skipped.
pub struct Evaluator<'a> {
    terms: &'a Terms,
    model: &'a Model,
    defaults: Defaults<'a>,
    consulted: Model,
    values: FxHashMap<Term, Bits>,
}

impl<'a> Evaluator<'a> {
    /// An evaluator for which everything unset is zero.
    pub fn new(terms: &'a Terms, model: &'a Model) -> Self {
        Self::with_defaults(terms, model, |_, width| Bits::zero(width))
    }

    /// An evaluator that asks `defaults` for a value of the given width, once for each unset input.
    pub fn with_defaults(
        terms: &'a Terms,
        model: &'a Model,
        defaults: impl FnMut(Input<'_>, u32) -> Bits + 'a,
    ) -> Self {
        Self {
            terms,
            model,
            defaults: Box::new(defaults),
            consulted: Model::default(),
            values: FxHashMap::default(),
        }
    }

    /// The value of a term.
    pub fn value(&mut self, term: Term) -> Bits {
        let mut pending: SmallVec<[Term; 16]> = smallvec![term];
        while let Some(&next) = pending.last() {
            if self.values.contains_key(&next) {
                pending.pop();
                continue;
            }
            let needed = self.needed_operands(next);
            let waiting = pending.len();
            pending.extend(needed.iter().copied().filter(|operand| !self.values.contains_key(operand)));
            if pending.len() == waiting {
                let value = self.compute(next, &needed);
                self.values.insert(next, value);
                pending.pop();
            }
        }
        self.values[&term].clone()
    }

    /// Whether a condition is true.
    pub fn holds(&mut self, condition: Term) -> bool {
        !self.value(condition).is_zero()
    }

    /// The variables and entries that the values so far depend on, set or not, with their values.
    pub fn consulted(&self) -> &Model {
        &self.consulted
    }

    /// The given model, completed with the defaults that were used.
    pub fn into_model(self) -> Model {
        let mut model = self.model.clone();
        model.extend(self.consulted);
        model
    }

    /// All operands, except that an if-then-else needs its condition and after that one arm.
    fn needed_operands(&self, term: Term) -> Operands {
        let Some((condition, a, b)) = self.terms.as_ite(term) else {
            return self.terms.operands(term);
        };
        smallvec![self.values.get(&condition).map_or(condition, |value| if value.is_zero() { b } else { a })]
    }

    fn compute(&mut self, term: Term, needed: &[Term]) -> Bits {
        if let Some(value) = self.terms.as_const(term) {
            return value;
        }
        let width = self.terms.width(term);
        let mut operands: SmallVec<[Bits; 3]> =
            needed.iter().map(|operand| self.values[operand].clone()).collect();
        match self.terms.op(term) {
            Op::Var => self.consult(Input::Var(term), width),
            Op::Apply(func) => self.consult(Input::Entry(func, &operands), width),
            Op::Read { func, cells } => self.read(func, &mut operands, cells),
            Op::Ite => operands.swap_remove(0),
            op => evaluate_op(op, width, &operands),
        }
    }

    fn read(&mut self, func: Func, arguments: &mut [Bits], cells: u32) -> Bits {
        let mut values = Vec::with_capacity(cells as usize);
        for _ in 0..cells {
            values.push(self.consult(Input::Entry(func, arguments), func.width()));
            let index = arguments.last_mut().expect("a read has an index");
            *index = index.add(&Bits::one(index.width()));
        }
        Bits::concat_all(&values)
    }

    fn consult(&mut self, input: Input<'_>, width: u32) -> Bits {
        if let Some(value) = self.consulted.lookup(input) {
            return value.clone();
        }
        let value = self.model.lookup(input).cloned().unwrap_or_else(|| (self.defaults)(input, width));
        assert_eq!(value.width(), width, "the value of {input:?} has its width");
        self.consulted.assign(input, value.clone());
        value
    }
}

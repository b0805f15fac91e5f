//! The operands of a call, and the ways in which rows make lanes of them. These decide how poison and undef spread:
//! a lane of the result is poison if a lane that it is computed from is, and a lane that is not chosen plays no part.

use std::cell::{RefCell, RefMut};

use refines_ir::{Flags, FloatPredicate};
use refines_term::{FloatFormat, Term, Terms};

use super::services::Services;
use crate::model::FloatFunction;
use crate::value::{Lane, Value};

/// A call whose types fit its row.
pub struct Lanes<'a> {
    pub t: &'a Terms,
    pub name: &'a str,
    pub args: Vec<Value>,
    /// How many lanes the result has, and how wide the first is.
    pub count: usize,
    pub width: u32,
    pub flags: Flags,
    /// The format of the first floating-point operand.
    pub format: Option<FloatFormat>,
    pub machine: RefCell<&'a mut dyn Services>,
}

impl<'a> Lanes<'a> {
    pub fn machine(&self) -> RefMut<'_, &'a mut dyn Services> {
        self.machine.borrow_mut()
    }

    /// The immediate at that position.
    pub fn immediate(&self, position: usize) -> usize {
        self.t.as_u64(self.args[position][0].bits).expect("the table checks immediates") as usize
    }

    /// The lanes at `index` of the operands from `first` on. A scalar serves every index.
    pub fn at<const N: usize>(&self, first: usize, index: usize) -> [Lane; N] {
        std::array::from_fn(|offset| self.args[first + offset][index % self.args[first + offset].len()])
    }

    pub fn zero(&self) -> Lane {
        Lane::defined(self.t.zero(self.width))
    }

    /// The result, lane by lane.
    pub fn each(&self, lane: impl FnMut(usize) -> Lane) -> Value {
        (0..self.count).map(lane).collect()
    }

    /// The same, where a lane of an operand may be used for several of the result. Each is a use of its own, as in
    /// a `shufflevector`.
    pub fn spread(&self, lane: impl FnMut(usize) -> Lane) -> Value {
        let mut result = self.each(lane);
        self.machine().separate_uses(&mut result);
        result
    }

    /// A function of some lanes, which is poison if any of them is.
    pub fn strict<const N: usize>(
        &self,
        lanes: [Lane; N],
        rule: impl FnOnce(&Terms, [Term; N]) -> Term,
    ) -> Lane {
        Lane::new(rule(self.t, lanes.map(|lane| lane.bits)), self.t.any(lanes.map(|lane| lane.poison)))
    }

    /// A function of the lanes at each index of the first operands.
    pub fn map<const N: usize>(&self, rule: impl Fn(&Terms, [Term; N]) -> Term) -> Value {
        self.each(|index| self.strict(self.at(0, index), &rule))
    }

    /// The same for two operands.
    pub fn zip(&self, rule: impl Fn(&Terms, Term, Term) -> Term) -> Value {
        self.map(|t, [a, b]| rule(t, a, b))
    }

    /// Some lanes combined from the first on.
    pub fn fold(
        &self,
        lanes: impl IntoIterator<Item = Lane>,
        rule: impl Fn(&Terms, Term, Term) -> Term,
    ) -> Lane {
        let step = |a, b| self.strict([a, b], |t, [a, b]| rule(t, a, b));
        lanes.into_iter().reduce(step).expect("a vector has a lane")
    }

    /// Some lanes as one integer, with the first at its low end.
    pub fn join(&self, lanes: &[Lane]) -> Lane {
        let bits: Vec<Term> = lanes.iter().map(|lane| lane.bits).collect();
        Lane::new(self.t.concat_all(&bits), self.t.any(lanes.iter().map(|lane| lane.poison)))
    }

    /// One bit of a lane.
    pub fn bit(&self, lane: Lane, index: u32) -> Lane {
        self.strict([lane], |t, [bits]| t.bit(bits, index))
    }

    /// The highest bit of a lane.
    pub fn sign(&self, lane: Lane) -> Lane {
        self.strict([lane], |t, [bits]| t.is_negative(bits))
    }

    /// `select`.
    pub fn select(&self, condition: Lane, a: Lane, b: Lane) -> Lane {
        Lane::ite(self.t, condition.bits, a, b).or_poison(self.t, condition.poison)
    }

    /// The lane at an unsigned `index`, or `beyond` if the table has none.
    pub fn look_up(&self, table: &[Lane], index: Lane, beyond: Lane) -> Lane {
        let (t, width) = (self.t, self.t.width(index.bits));
        let reached = table.iter().enumerate().take(1 << width.min(16));
        let choose = |rest, (at, &lane)| Lane::ite(t, t.eq(index.bits, t.int(width, at as u64)), lane, rest);
        reached.fold(beyond, choose).or_poison(t, index.poison)
    }

    /// The lane that the low bits of `index` name, in a table whose length is a power of two.
    pub fn look_up_modulo(&self, table: &[Lane], index: Lane) -> Lane {
        let low = self.strict([index], |t, [bits]| t.trunc(bits, table.len().ilog2()));
        self.look_up(table, low, table[0])
    }

    /// The sums of the groups of adjacent products of the two operands from `first` on, for each lane of the result.
    /// `product` makes each as wide as the sum.
    pub fn dot(&self, first: usize, index: usize, product: impl Fn(&Terms, Term, Term) -> Term) -> Lane {
        let size = self.args[first].len() / self.count;
        let term = |at| self.strict(self.at(first, at), |t, [a, b]| product(t, a, b));
        self.fold((index * size..(index + 1) * size).map(term), Terms::add)
    }

    /// Combines adjacent lanes of the two operands, those of the first and then those of the second, within
    /// each block of `size` lanes.
    pub fn pairwise(&self, size: usize, rule: impl Fn([Lane; 2]) -> Lane) -> Value {
        self.each(|index| {
            let (block, at) = (index - index % size, 2 * (index % size));
            let operand = &self.args[at / size][block + at % size..];
            rule([operand[0], operand[1]])
        })
    }

    pub fn float_format(&self) -> FloatFormat {
        self.format.expect("the row has a floating-point operand")
    }

    /// A floating-point operation in the default environment, under the flags of the call.
    pub fn float(&self, function: FloatFunction, args: &[Lane]) -> Lane {
        self.machine().float(function, self.flags.into(), self.float_format(), args)
    }

    /// `fcmp`.
    pub fn compare(&self, predicate: FloatPredicate, args: [Lane; 2]) -> Lane {
        self.machine().compare(predicate, self.float_format(), args)
    }
}

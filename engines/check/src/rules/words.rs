//! Integer instructions on words of any width, one bit in each step of an automaton.
//!
//! A fact about a whole word, such as a comparison or whether it is poison, is known only at the end of a run.
//! Where bits depend on one, it is guessed at the start and checked at the end. An operation that needs
//! unbounded memory, such as a product, is an unknown function of its operands.

use refines_ir::{BinaryOp, IntPredicate};
use refines_rule::TypeId;
use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Signal};
use super::polynomial::Polynomial;

/// An integer value.
#[derive(Clone)]
pub struct Word {
    /// Its type's representative; nothing for `i1`.
    pub ty: Option<TypeId>,
    /// The bit of the current step, while the type has bits left. For `i1`, the value at the end.
    pub bits: Signal,
    /// At the end.
    pub poison: Signal,
    polynomial: Polynomial,
}

/// Where a step is within the words of one type.
#[derive(Clone, Copy)]
struct Extent {
    is_within: Signal,
    is_last: Signal,
}

/// An automaton, and what has been built in it.
pub struct Words {
    pub circuit: Automaton,
    /// At the end: that every guess was right, and that the widths are legal.
    pub is_valid: Signal,
    extents: FxHashMap<TypeId, Extent>,
    /// For each position, whether the current step is at it.
    positions: Vec<Signal>,
    by_polynomial: FxHashMap<(TypeId, Polynomial), Signal>,
    /// The results of functions, by name, type and operands.
    results: FxHashMap<(&'static str, Option<TypeId>, Vec<Signal>), Signal>,
}

impl Word {
    pub fn new(ty: Option<TypeId>, bits: Signal, poison: Signal) -> Self {
        Self { ty, bits, poison, polynomial: Polynomial::word(bits) }
    }

    pub fn with_poison(self, poison: Signal) -> Self {
        Self { poison, ..self }
    }
}

impl Words {
    /// For those types, each with its width if that is fixed.
    pub fn new(types: &[(TypeId, Option<u32>)]) -> Self {
        let mut circuit = Automaton::new();
        let positions = vec![circuit.latch(Some(true), |_, _| Signal::FALSE)];
        let (extents, by_polynomial, results) = Default::default();
        let mut words = Self { circuit, is_valid: Signal::TRUE, extents, positions, by_polynomial, results };
        for &(ty, width) in types {
            let is_last = match width {
                Some(width) => words.position(width - 1),
                None => words.circuit.input(),
            };
            let is_within = words.circuit.latch(Some(true), |circuit, within| circuit.and(within, !is_last));
            words.extents.insert(ty, Extent { is_within, is_last });
        }
        words
    }

    /// Whether the words of all types have been read.
    pub fn ended(&mut self) -> Signal {
        self.extents.values().fold(Signal::TRUE, |all, extent| self.circuit.and(all, !extent.is_within))
    }

    pub fn require(&mut self, condition: Signal) {
        self.is_valid = self.circuit.and(self.is_valid, condition);
    }

    pub fn require_narrower(&mut self, narrow: TypeId, wide: TypeId) {
        let is_longer = self.any(wide, !self.extents[&narrow].is_within);
        self.require(is_longer);
    }

    pub fn require_width(&mut self, ty: TypeId, least: u32) {
        let last = self.position(least - 1);
        let reaches = self.any(ty, last);
        self.require(reaches);
    }

    fn position(&mut self, position: u32) -> Signal {
        while self.positions.len() <= position as usize {
            let before = self.positions[self.positions.len() - 1];
            self.positions.push(self.circuit.latch(Some(false), |_, _| before));
        }
        self.positions[position as usize]
    }

    /// The result of the function `name`, which `build` makes the first time that it is asked for.
    fn once(
        &mut self,
        name: &'static str,
        ty: Option<TypeId>,
        operands: &[Signal],
        build: impl FnOnce(&mut Automaton) -> Signal,
    ) -> Signal {
        *self.results.entry((name, ty, operands.to_vec())).or_insert_with(|| build(&mut self.circuit))
    }

    /// The result of an unknown function: a word, or a fact at the end.
    pub fn unknown(&mut self, name: &'static str, ty: TypeId, operands: &[Signal]) -> Signal {
        self.once(name, Some(ty), operands, Automaton::input)
    }

    /// At the end, whether any bit is set.
    pub fn any(&mut self, ty: TypeId, bits: Signal) -> Signal {
        let set = self.circuit.and(self.extents[&ty].is_within, bits);
        if set == Signal::FALSE {
            return set;
        }
        self.once("any", Some(ty), &[bits], |circuit| {
            circuit.latch(Some(false), |circuit, any| circuit.or(any, set))
        })
    }

    /// At the end, the highest bit. Past the type's last step it holds that bit too.
    fn top(&mut self, ty: TypeId, bits: Signal) -> Signal {
        let is_last = self.extents[&ty].is_last;
        let top = self.circuit.and(is_last, bits);
        self.any(ty, top)
    }

    /// A fact at the end, in every step.
    fn foresee(&mut self, fact: Signal) -> Signal {
        if fact.min(!fact) == Signal::FALSE {
            return fact;
        }
        let guess = self.once("guess", None, &[fact], |circuit| circuit.latch(None, |_, guess| guess));
        let is_wrong = self.circuit.xor(guess, fact);
        self.require(!is_wrong);
        guess
    }

    /// The carries into and out of each bit of `a + b`, or of `a + b + 1`.
    fn carries(&mut self, ty: TypeId, a: Signal, b: Signal, adds_one: bool) -> (Signal, Signal) {
        let (differ, is_within) = (self.circuit.xor(a, b), self.extents[&ty].is_within);
        let next = |circuit: &mut Automaton, carry| {
            let out = circuit.ite(differ, carry, a);
            circuit.and(is_within, out)
        };
        let name = if adds_one { "carry from one" } else { "carry" };
        let carry =
            self.once(name, Some(ty), &[a.min(b), a.max(b)], |circuit| circuit.latch(Some(adds_one), next));
        (carry, self.circuit.ite(differ, carry, a))
    }

    /// The word with that polynomial, if there is one already, and else that with `bits`.
    fn normalised(&mut self, ty: TypeId, polynomial: Option<Polynomial>, bits: Signal) -> Word {
        let Some(polynomial) = polynomial else { return Word::new(Some(ty), bits, Signal::FALSE) };
        let bits = *self.by_polynomial.entry((ty, polynomial.clone())).or_insert(bits);
        Word { ty: Some(ty), bits, poison: Signal::FALSE, polynomial }
    }

    pub fn constant(&mut self, ty: TypeId, number: i16) -> Word {
        let (mut bits, magnitude) = (Signal::FALSE, if number < 0 { !number } else { number });
        for position in (0..15).filter(|position| magnitude >> position & 1 == 1) {
            let is_there = self.position(position);
            bits = self.circuit.or(bits, is_there);
        }
        self.normalised(ty, Some(Polynomial::constant(number.into())), if number < 0 { !bits } else { bits })
    }

    /// The number of bits in its own type, which always fits.
    pub fn width(&mut self, ty: TypeId) -> Word {
        Word::new(Some(ty), self.unknown("width", ty, &[]), Signal::FALSE)
    }

    /// Whether a word is plainly its type's width, less so much.
    fn is_width_less(&mut self, ty: TypeId, word: &Word, less: i64) -> bool {
        word.polynomial.plus(less, &Polynomial::constant(1)) == Some(self.width(ty).polynomial)
    }

    /// Whether a shift amount is below the width.
    fn fits(&mut self, ty: TypeId, amount: &Word) -> Signal {
        if self.is_width_less(ty, amount, 1) {
            Signal::TRUE
        } else {
            self.unknown("fits", ty, &[amount.bits])
        }
    }

    /// A binary operation, poison only by its own rules. Nothing if a flag is not known.
    pub fn binary(
        &mut self,
        op: BinaryOp,
        flags: &[&'static str],
        ty: TypeId,
        a: &Word,
        b: &Word,
    ) -> Option<Word> {
        let (x, y) = (a.bits, b.bits);
        let operands = if op == BinaryOp::Mul { [x.min(y), x.max(y)] } else { [x, y] };
        let plain = |bits| Word::new(Some(ty), bits, Signal::FALSE);
        let mut word = match op {
            BinaryOp::And => plain(self.circuit.and(x, y)),
            BinaryOp::Or => plain(self.circuit.or(x, y)),
            BinaryOp::Xor if x.min(y) == Signal::TRUE => {
                let other = if x == Signal::TRUE { b } else { a };
                self.normalised(ty, Polynomial::constant(-1).plus(-1, &other.polynomial), !other.bits)
            }
            BinaryOp::Xor => plain(self.circuit.xor(x, y)),
            BinaryOp::Add | BinaryOp::Sub => {
                let (y, sign) = if op == BinaryOp::Add { (y, 1) } else { (!y, -1) };
                let ((carry, _), differ) = (self.carries(ty, x, y, sign < 0), self.circuit.xor(x, y));
                let bits = self.circuit.xor(differ, carry);
                self.normalised(ty, a.polynomial.plus(sign, &b.polynomial), bits)
            }
            BinaryOp::Mul => {
                self.register(ty, [a, b]);
                let bits = self.unknown("mul", ty, &operands);
                self.normalised(ty, a.polynomial.times(&b.polynomial), bits)
            }
            BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => self.shift(op, ty, a, b),
            _ => plain(self.unknown(op.name(), ty, &operands)),
        };
        for &flag in flags {
            let broken = match (op, flag) {
                (BinaryOp::Add | BinaryOp::Sub, "nuw" | "nsw") => {
                    let subtracts = op == BinaryOp::Sub;
                    let (into, out) = self.carries(ty, x, if subtracts { !y } else { y }, subtracts);
                    let unsigned = if subtracts { !out } else { out };
                    let wraps = if flag == "nsw" { self.circuit.xor(into, out) } else { unsigned };
                    self.top(ty, wraps)
                }
                (BinaryOp::Or, "disjoint") => {
                    let both = self.circuit.and(x, y);
                    self.any(ty, both)
                }
                (BinaryOp::Add | BinaryOp::Sub | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, _) => {
                    return None;
                }
                _ => {
                    let operation = self.unknown(op.name(), ty, &operands);
                    self.unknown(flag, ty, &[operation])
                }
            };
            word.poison = self.circuit.or(word.poison, broken);
        }
        Some(word)
    }

    /// Lets a product that comes to one of these words be that word.
    fn register(&mut self, ty: TypeId, words: [&Word; 2]) {
        words.into_iter().for_each(|word| _ = self.normalised(ty, Some(word.polynomial.clone()), word.bits));
    }

    fn shift(&mut self, op: BinaryOp, ty: TypeId, a: &Word, amount: &Word) -> Word {
        let (is_to_top, unknown) =
            (self.is_width_less(ty, amount, 1), self.unknown(op.name(), ty, &[a.bits, amount.bits]));
        let word = match op {
            BinaryOp::Shl => {
                let power = match is_to_top {
                    true => self.extents[&ty].is_last,
                    false => self.unknown("power of two", ty, &[amount.bits]),
                };
                self.register(ty, [a, &Word::new(Some(ty), power, Signal::FALSE)]);
                self.normalised(ty, a.polynomial.times(&Polynomial::word(power)), unknown)
            }
            _ if is_to_top => {
                let sign = self.top(ty, a.bits);
                self.extend(ty, &Word::new(None, sign, Signal::FALSE), op == BinaryOp::AShr)
            }
            _ => Word::new(Some(ty), unknown, Signal::FALSE),
        };
        word.with_poison(!self.fits(ty, amount))
    }

    /// At the end, whether the words stand in the relation.
    pub fn compare(&mut self, predicate: IntPredicate, ty: TypeId, a: &Word, b: &Word) -> Signal {
        use IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
        match predicate {
            Ne => {
                let differ = self.circuit.xor(a.bits, b.bits);
                self.any(ty, differ)
            }
            Ult if self.is_width_less(ty, b, 0) => self.fits(ty, a),
            Ult | Slt => {
                let (_, out) = self.carries(ty, a.bits, !b.bits, true);
                let signs_differ =
                    if predicate == Slt { self.circuit.xor(a.bits, b.bits) } else { Signal::FALSE };
                let is_less = self.circuit.xor(!out, signs_differ);
                self.top(ty, is_less)
            }
            Eq => !self.compare(Ne, ty, a, b),
            Ugt => self.compare(Ult, ty, b, a),
            Sgt => self.compare(Slt, ty, b, a),
            Uge => !self.compare(Ult, ty, a, b),
            Sge => !self.compare(Slt, ty, a, b),
            Ule => !self.compare(Ult, ty, b, a),
            Sle => !self.compare(Slt, ty, b, a),
        }
    }

    /// The bits of `a` if `condition`, which is a fact at the end, and else those of `b`.
    pub fn select(&mut self, condition: Signal, a: &Word, b: &Word) -> Word {
        match condition {
            Signal::TRUE => a.clone(),
            Signal::FALSE => b.clone(),
            _ => {
                let now =
                    if a.ty.is_some() && a.bits != b.bits { self.foresee(condition) } else { condition };
                Word::new(a.ty, self.circuit.ite(now, a.bits, b.bits), Signal::FALSE)
            }
        }
    }

    /// The word at another type: cut short, or filled with zeros or with its sign.
    pub fn extend(&mut self, ty: TypeId, word: &Word, is_signed: bool) -> Word {
        let (is_within, bits, sign) = match word.ty {
            Some(from) => (self.extents[&from].is_within, word.bits, self.top(from, word.bits)),
            None => (self.position(0), self.foresee(word.bits), self.foresee(word.bits)),
        };
        let bits = self.circuit.ite(is_within, bits, if is_signed { sign } else { Signal::FALSE });
        Word::new(Some(ty), bits, word.poison)
    }

    /// At the end, the lowest bit.
    pub fn lowest(&mut self, ty: TypeId, word: &Word) -> Signal {
        let first = self.position(0);
        let bit = self.circuit.and(first, word.bits);
        self.any(ty, bit)
    }
}

//! What a world records about floating point.

use refines_term::{FloatFormat, Func, Term, Terms};
use rustc_hash::FxHashMap;

/// The floating-point choices and unknown functions of a world.
#[derive(Default)]
pub struct FloatWorld {
    /// For the bits of a number, the same number without the choices of a NaN or of a zero in it.
    pub unwrapped: FxHashMap<(FloatFormat, Term), Unwrapped>,
    /// For each choice of a NaN or of a zero, when it matters.
    pub choices: Vec<Term>,
    /// The unknown functions, by name and by the widths of their operands and result.
    functions: FxHashMap<(String, Vec<u32>), Func>,
}

impl FloatWorld {
    /// The result of an unknown function that is the same in every execution.
    pub fn unknown(&mut self, t: &Terms, name: &str, width: u32, operands: &[Term]) -> Term {
        let widths = operands.iter().map(|&operand| t.width(operand)).chain([width]).collect();
        t.apply(*self.functions.entry((name.to_owned(), widths)).or_insert_with(|| t.func(width)), operands)
    }
}

/// A value without the choices that made it.
#[derive(Clone, Copy)]
pub struct Unwrapped {
    /// The same, except that a NaN may be another NaN.
    pub number: Term,
    /// The same as `number`, except that a zero may be the other zero.
    pub bare: Term,
}

impl Unwrapped {
    pub fn map(self, change: impl Fn(Term) -> Term) -> Self {
        Self { number: change(self.number), bare: change(self.bare) }
    }
}

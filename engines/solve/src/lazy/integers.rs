//! Reads bit-vector terms as linear forms over the integers.
//!
//! A term has a signed and an unsigned reading. Where an operation may wrap, a multiple of `2^width`
//! is subtracted, which is a variable of its own. A term that is not linear is a *leaf*: a variable
//! that may take any value of the term's width.

use refines_term::{Bits, Op, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::encoding::is_input;
use crate::linear::{Constraint, Form, Overflow, System};

/// Narrower comparisons are cheaper as circuits, and wider ones would overflow our numbers.
const WIDTHS: std::ops::RangeInclusive<u32> = 9..=80;
/// A term this far below a comparison is a leaf until that proves too coarse.
const DEEPEST: u32 = 12;
const LARGEST_FACTOR: u128 = 1 << 34;
const LONGEST_FORM: usize = 10;

/// The inertia of each kind of variable: moving an input costs nothing, and wrapping is a last resort.
const INPUT: u8 = 0;
const COMPUTED: u8 = 1;
const WRAP: u8 = 2;

/// A condition, and what holds when it is false and when it is true.
pub type Choice = (Term, [Constraint; 2]);

/// A variable that stands for a term.
pub struct Leaf {
    form: Form,
    signed: bool,
    /// Whether [`Integers::refine`] has said all that it can of the term.
    pub refined: bool,
    pub choice: Option<Choice>,
}

/// The value that a new leaf should start with.
pub type Hint<'a> = &'a dyn Fn(Term) -> Option<Bits>;

pub struct Integers<'t> {
    terms: &'t Terms,
    pub system: System,
    /// The reading of each term, by whether it is signed.
    forms: FxHashMap<(Term, bool), Form>,
    /// A reading divided by a positive number, rounded down.
    quotients: FxHashMap<(Term, bool, i128), Form>,
    pub leaves: FxHashMap<Term, Leaf>,
    /// The terms that are part of a form and have no reading of their own.
    interior: FxHashSet<Term>,
}

/// Whether a condition is a linear constraint on the readings of its operands.
pub fn is_comparison(terms: &Terms, term: Term) -> bool {
    let compares = match terms.op(term) {
        Op::Eq | Op::Ult | Op::Slt | Op::SaddOverflows | Op::SsubOverflows => true,
        Op::UmulOverflows | Op::SmulOverflows => {
            factor(terms, terms.operands(term)[1], terms.op(term) == Op::SmulOverflows).is_some()
        }
        Op::Extract { low } => low + 1 == terms.width(terms.operands(term)[0]),
        _ => false,
    };
    compares && WIDTHS.contains(&terms.width(terms.operands(term)[0]))
}

fn range(width: u32, signed: bool) -> (i128, i128) {
    let low = if signed { -1 << (width - 1) } else { 0 };
    (low, low + (1 << width) - 1)
}

fn number(value: &Bits, signed: bool) -> i128 {
    let unsigned = value.to_u128().expect("only narrow terms are read").cast_signed();
    unsigned - (i128::from(signed && value.is_negative()) << value.width())
}

/// The reading of a constant that is small enough to multiply by.
fn factor(terms: &Terms, term: Term, signed: bool) -> Option<i128> {
    let value = terms.as_const(term).filter(|value| value.width() <= *WIDTHS.end())?;
    Some(number(&value, signed)).filter(|factor| factor.unsigned_abs() <= LARGEST_FACTOR)
}

impl<'t> Integers<'t> {
    pub fn new(terms: &'t Terms) -> Self {
        let (forms, quotients, leaves, interior) = Default::default();
        Integers { terms, system: System::new(), forms, quotients, leaves, interior }
    }

    /// Whether the term is part of a form.
    pub fn knows(&self, term: Term) -> bool {
        self.interior.contains(&term)
            || self.forms.contains_key(&(term, false))
            || self.forms.contains_key(&(term, true))
    }

    /// The current value of a leaf.
    pub fn value(&self, term: Term) -> Option<Bits> {
        let value = self.system.value(&self.leaves.get(&term)?.form).ok()?;
        Some(Bits::new(self.terms.width(term), value.cast_unsigned()))
    }

    /// The constraint that a leaf has this value.
    pub fn fix(&mut self, term: Term, value: &Bits) -> Result<Constraint, Overflow> {
        let leaf = &self.leaves[&term];
        let value = number(value, leaf.signed);
        self.system.within(&leaf.form, (value, value))
    }

    /// What holds when a comparison is false, and when it is true.
    pub fn comparison(&mut self, term: Term, hint: Hint<'_>) -> Result<[Constraint; 2], Overflow> {
        let (op, operands) = (self.terms.op(term), self.terms.operands(term));
        if op == Op::Eq {
            return self.equation(operands[0], operands[1], hint);
        }
        let signed = !matches!(op, Op::Ult | Op::UmulOverflows);
        let a = self.read(operands[0], signed, 0, hint)?;
        let b = operands.get(1).map_or(Ok(Form::constant(0)), |&b| self.read(b, signed, 0, hint))?;
        let system = &mut self.system;
        let exact = match op {
            Op::SaddOverflows => a.plus(1, &b)?,
            Op::UmulOverflows | Op::SmulOverflows => Form::constant(0).plus(b.range.0, &a)?,
            _ => a.minus(&b)?,
        };
        Ok(match op {
            Op::Ult | Op::Slt | Op::Extract { .. } => {
                [system.at_least(&exact, 0)?, system.at_most(&exact, -1)?].map(Constraint::only)
            }
            _ => {
                let fits = range(self.terms.width(operands[0]), signed);
                [system.within(&exact, fits)?, system.outside(&exact, fits)?]
            }
        })
    }

    fn equation(&mut self, a: Term, b: Term, hint: Hint<'_>) -> Result<[Constraint; 2], Overflow> {
        let read_as = |signed| [a, b].iter().filter(|&&t| self.forms.contains_key(&(t, signed))).count();
        let (signed, width) = (read_as(true) > read_as(false), self.terms.width(a));
        let mut difference = self.residue(a, signed, 0, hint)?.minus(&self.residue(b, signed, 0, hint)?)?;
        if difference.range.1.max(-difference.range.0) >= 1 << width {
            difference = self.wrap(&difference, width, true)?;
        }
        Ok([self.system.outside(&difference, (0, 0))?, self.system.within(&difference, (0, 0))?])
    }

    /// Relates a leaf to its operands as far as linear constraints can. Tells whether there were any.
    pub fn refine(&mut self, term: Term, hint: Hint<'_>) -> Result<bool, Overflow> {
        let leaf = self.leaves.get_mut(&term).expect("only a leaf is refined");
        leaf.refined = true;
        let (form, signed) = (leaf.form.clone(), leaf.signed);
        let (condition, arms) = match self.terms.as_ite(term) {
            _ if self.terms.width(term) == 1 => (term, [Term::FALSE, Term::TRUE]),
            Some((condition, then, otherwise)) => (condition, [otherwise, then]),
            None => return self.bound(term, &form, signed, hint),
        };
        let mut equals = |arm| {
            let difference = form.minus(&self.read(arm, signed, 0, hint)?)?;
            self.system.within(&difference, (0, 0))
        };
        let choice = (condition, [equals(arms[0])?, equals(arms[1])?]);
        self.leaves.entry(term).and_modify(|leaf| leaf.choice = Some(choice));
        Ok(true)
    }

    /// Requires what always holds between a leaf and its operands.
    fn bound(&mut self, term: Term, form: &Form, signed: bool, hint: Hint<'_>) -> Result<bool, Overflow> {
        if let Some(definition) = self.define(term, signed, 0, hint)? {
            self.require_within(&form.minus(&definition)?, (0, 0))?;
            return Ok(true);
        }
        let (op, operands) = (self.terms.op(term), self.terms.operands(term));
        let (limits, is_below) = match op {
            Op::And | Op::Umin | Op::Smin => (&operands[..], true),
            Op::Lshr | Op::Urem => (&operands[..1], true),
            Op::Or | Op::Umax | Op::Smax => (&operands[..], false),
            _ => return Ok(false),
        };
        let signed = matches!(op, Op::Smin | Op::Smax);
        let result = self.read(term, signed, 0, hint)?;
        let mut reaches = Vec::new();
        for &operand in limits {
            let operand = self.read(operand, signed, 0, hint)?;
            let gap = if is_below { operand.minus(&result)? } else { result.minus(&operand)? };
            self.require_within(&gap, (0, gap.range.1))?;
            reaches.push(self.system.at_most(&gap, 0)?);
        }
        if let (Op::Umin | Op::Umax | Op::Smin | Op::Smax, &[a, b]) = (op, &reaches[..]) {
            self.system.require(Constraint::Either([a, b]))?;
        }
        Ok(true)
    }

    fn read(&mut self, term: Term, signed: bool, depth: u32, hint: Hint<'_>) -> Result<Form, Overflow> {
        if let Some(value) = self.terms.as_const(term) {
            return Ok(Form::constant(number(&value, signed)));
        }
        if let Some(form) = self.forms.get(&(term, signed)) {
            return Ok(form.clone());
        }
        let width = self.terms.width(term);
        let other = self.forms.get(&(term, !signed)).cloned();
        let is_leaf = depth >= DEEPEST || self.leaves.contains_key(&term);
        let defined = if is_leaf { None } else { self.define(term, signed, depth + 1, hint)? };
        let form = match (defined, other) {
            (None, None) => self.leaf(term, signed, hint),
            (None, Some(other)) => self.wrap(&other, width, signed)?,
            (Some(form), None) => form,
            (Some(form), Some(other)) => {
                // The two readings agree anyway, but finding that out could take much branching.
                let same = self.wrap(&other, width, signed)?;
                self.require_within(&form.minus(&same)?, (0, 0))?;
                form
            }
        };
        let form = if form.size() > LONGEST_FORM { self.system.shorten(form)? } else { form };
        self.forms.insert((term, signed), form.clone());
        Ok(form)
    }

    fn leaf(&mut self, term: Term, signed: bool, hint: Hint<'_>) -> Form {
        let known = self.terms.known_bits(term);
        let (least, most) = (known.ones, known.zeros.not());
        let range = if signed && least.is_negative() != most.is_negative() {
            range(least.width(), true)
        } else {
            (number(&least, signed), number(&most, signed))
        };
        let inertia = if is_input(self.terms.op(term)) { INPUT } else { COMPUTED };
        let value = hint(term).map_or(0, |value| number(&value, signed));
        let form = self.system.variable(range, 1, value, inertia);
        self.leaves.insert(term, Leaf { form: form.clone(), signed, refined: false, choice: None });
        form
    }

    /// A form that equals the term modulo `2^width`, with as few new variables as may be.
    fn residue(&mut self, term: Term, signed: bool, depth: u32, hint: Hint<'_>) -> Result<Form, Overflow> {
        if let Some(form) = self.forms.get(&(term, signed)).or_else(|| self.forms.get(&(term, !signed))) {
            return Ok(form.clone());
        }
        let form = if depth < DEEPEST { self.unwrapped(term, signed, depth + 1, hint)? } else { None };
        self.interior.extend(form.is_some().then_some(term));
        form.map_or_else(|| self.read(term, signed, depth, hint), Ok)
    }

    /// The reading of a linear operation, from those of its operands.
    fn define(
        &mut self,
        term: Term,
        signed: bool,
        depth: u32,
        hint: Hint<'_>,
    ) -> Result<Option<Form>, Overflow> {
        let form = self.unwrapped(term, signed, depth, hint)?;
        form.map(|form| self.wrap(&form, self.terms.width(term), signed)).transpose()
    }

    /// What a linear operation gives before it wraps.
    fn unwrapped(
        &mut self,
        term: Term,
        signed: bool,
        depth: u32,
        hint: Hint<'_>,
    ) -> Result<Option<Form>, Overflow> {
        let t = self.terms;
        let (op, operands) = (t.op(term), t.operands(term));
        if t.width(term) == 1 || operands.iter().any(|&operand| t.width(operand) > *WIDTHS.end()) {
            return Ok(None);
        }
        let constant = operands.get(1).and_then(|&b| factor(t, b, !matches!(op, Op::Udiv | Op::Urem)));
        let zero = Form::constant(0);
        let mut residue = |term| self.residue(term, signed, depth, hint);
        Ok(Some(match (op, &operands[..], constant) {
            (Op::Add, ..) => operands.iter().try_fold(zero, |sum, &next| sum.plus(1, &residue(next)?))?,
            (Op::Neg, &[a], _) => zero.minus(&residue(a)?)?,
            (Op::Not, &[a], _) => Form::constant(-1).minus(&residue(a)?)?,
            (Op::Mul, &[a, _], Some(factor)) => zero.plus(factor, &residue(a)?)?,
            (Op::Extract { low: 0 }, &[a], _) => residue(a)?,
            (Op::SignExtend, &[a], _) => self.read(a, true, depth, hint)?,
            (Op::Concat, [lower @ .., top], _) => {
                lower.iter().rev().try_fold(residue(*top)?, |high, &low| {
                    self.read(low, false, depth, hint)?.plus(1 << t.width(low), &high)
                })?
            }
            (Op::Extract { low }, &[a], _) => self.divide(a, signed, 1 << low, depth, hint)?.0,
            (Op::Udiv, &[a, _], Some(divisor @ 1..)) => self.divide(a, false, divisor, depth, hint)?.0,
            (Op::Urem, &[a, _], Some(divisor @ 1..)) => self.divide(a, false, divisor, depth, hint)?.1,
            (Op::Sdiv | Op::Srem, &[a, _], Some(divisor)) if divisor != 0 => {
                let (quotient, remainder) = self.divide_toward_zero(a, divisor.abs(), depth, hint)?;
                if op == Op::Sdiv { zero.plus(divisor.signum(), &quotient)? } else { remainder }
            }
            _ => return Ok(None),
        }))
    }

    /// The number in the range of a reading that differs from `form` by a multiple of `2^width`.
    fn wrap(&mut self, form: &Form, width: u32, signed: bool) -> Result<Form, Overflow> {
        let (range, period) = (range(width, signed), 1 << width);
        let excess = |value: i128| (value - range.0).div_euclid(period) * period;
        let (least, most) = (excess(form.range.0), excess(form.range.1));
        if least == most {
            return form.minus(&Form::constant(least));
        }
        let now = excess(self.system.value(form)?);
        let mut wrapped = form.minus(&self.system.variable((least, most), period, now, WRAP))?;
        wrapped.range = range;
        self.require_within(&wrapped, range)?;
        Ok(wrapped)
    }

    /// The quotient of a reading, rounded down, and what remains.
    fn divide(
        &mut self,
        term: Term,
        signed: bool,
        divisor: i128,
        depth: u32,
        hint: Hint<'_>,
    ) -> Result<(Form, Form), Overflow> {
        let dividend = self.read(term, signed, depth, hint)?;
        if divisor == 1 {
            return Ok((dividend, Form::constant(0)));
        }
        let now = self.system.value(&dividend)?.div_euclid(divisor);
        let range = (dividend.range.0.div_euclid(divisor), dividend.range.1.div_euclid(divisor));
        let entry = self.quotients.entry((term, signed, divisor));
        let quotient = entry.or_insert_with(|| self.system.variable(range, 1, now, COMPUTED)).clone();
        let mut remainder = dividend.plus(-divisor, &quotient)?;
        remainder.range = (0, divisor - 1);
        self.require_within(&remainder, remainder.range)?;
        Ok((quotient, remainder))
    }

    /// The quotient of the signed reading, rounded toward zero, and what remains.
    fn divide_toward_zero(
        &mut self,
        term: Term,
        divisor: i128,
        depth: u32,
        hint: Hint<'_>,
    ) -> Result<(Form, Form), Overflow> {
        let dividend = self.read(term, true, depth, hint)?;
        let now = self.system.value(&dividend)? / divisor;
        let range = (dividend.range.0 / divisor, dividend.range.1 / divisor);
        let entry = self.quotients.entry((term, true, -divisor));
        let quotient = entry.or_insert_with(|| self.system.variable(range, 1, now, COMPUTED)).clone();
        let mut remainder = dividend.plus(-divisor, &quotient)?;
        remainder.range = (1 - divisor, divisor - 1);
        self.require_within(&remainder, remainder.range)?;
        for upper in [false, true] {
            let system = &mut self.system;
            let sides = if upper {
                [system.at_most(&remainder, 0)?, system.at_least(&dividend, 1)?]
            } else {
                [system.at_least(&remainder, 0)?, system.at_most(&dividend, -1)?]
            };
            system.require(Constraint::Either(sides))?;
        }
        Ok((quotient, remainder))
    }

    fn require_within(&mut self, form: &Form, range: (i128, i128)) -> Result<(), Overflow> {
        let constraint = self.system.within(form, range)?;
        self.system.require(constraint)
    }
}

//! Evaluates terms of up to 64 bits for many values of their variables at once, one operation at a time.

use refines_term::{Bits, Op, Term, Terms, evaluate_op};

/// The most rows in a batch.
const ROWS: u64 = 256;

/// An odd number, so that multiplying by it puts the values of some bits in another order and loses none.
const SCRAMBLER: u64 = 0x9E37_79B9_7F4A_7C15;

/// A column for each term below some roots. The *fixed* variables have one value in all the rows, and the *varied* ones
/// go through all their values in the course of the batches.
pub(crate) struct Columns {
    terms: Vec<Term>,
    steps: Vec<Step>,
    values: Vec<Vec<u64>>,
    rows: u64,
    /// How many batches it takes to vary the variables.
    pub batches: u64,
}

struct Step {
    op: Op,
    width: u32,
    /// The column and the width of each operand.
    operands: Vec<(usize, u32)>,
    /// For a variable, its lowest bit in the number that holds all the fixed or all the varied ones.
    offset: u32,
    is_varied: bool,
}

/// The sum of the widths.
pub(crate) fn bits(t: &Terms, variables: &[Term]) -> u32 {
    variables.iter().map(|&it| t.width(it)).sum()
}

impl Columns {
    /// Whether a column can hold the term, and its operands decide its value.
    pub fn can_hold(t: &Terms, term: Term) -> bool {
        t.width(term) <= u64::BITS && !matches!(t.op(term), Op::Apply(_) | Op::Read { .. })
    }

    /// Each variable must be fixed or varied, and neither sort may have 64 bits in all.
    pub fn new(t: &Terms, roots: &[Term], fixed: &[Term], varied: &[Term]) -> Self {
        let (terms, count) = (t.cone(roots), 1 << bits(t, varied));
        let (rows, mut steps, mut values) = (ROWS.min(count), Vec::<Step>::new(), Vec::new());
        for &term in &terms {
            let column = |it: &Term| (terms.binary_search(it).expect("it is in the cone"), t.width(*it));
            let operands: Vec<_> = t.operands(term).iter().map(column).collect();
            let is_varied = varied.contains(&term) || operands.iter().any(|&(at, _)| steps[at].is_varied);
            let sort = if is_varied { varied } else { fixed };
            let offset = sort.iter().position(|&it| it == term).map(|at| bits(t, &sort[..at]));
            assert_eq!(offset.is_some(), t.op(term) == Op::Var, "each variable is fixed or varied");
            let offset = offset.unwrap_or(0);
            steps.push(Step { op: t.op(term), width: t.width(term), operands, offset, is_varied });
            values.push(vec![t.as_const(term).and_then(|it| it.to_u64()).unwrap_or(0); rows as usize]);
        }
        Self { terms, steps, values, rows, batches: count / rows }
    }

    /// Gives the fixed variables the bits of `number`, the first of them the lowest.
    pub fn fix(&mut self, number: u64) {
        self.compute(false, |_| number);
    }

    /// Gives the varied variables the values of one batch, which are spread over their range.
    pub fn vary(&mut self, batch: u64) {
        let first = batch * self.rows;
        self.compute(true, |row| (first + row).wrapping_mul(SCRAMBLER));
    }

    /// The values of a term in the current batch.
    pub fn column(&self, term: Term) -> &[u64] {
        &self.values[self.terms.binary_search(&term).expect("it is in the cone")]
    }

    fn compute(&mut self, is_varied: bool, number: impl Fn(u64) -> u64) {
        for (at, step) in self.steps.iter().enumerate().filter(|(_, step)| step.is_varied == is_varied) {
            let (earlier, rest) = self.values.split_at_mut(at);
            let (result, mask) = (&mut rest[0][..], u64::MAX >> (u64::BITS - step.width));
            match step.op {
                Op::Const => {}
                Op::Var => (0..).zip(result).for_each(|(row, it)| *it = (number(row) >> step.offset) & mask),
                _ => step.apply(earlier, result, mask),
            }
        }
    }
}

impl Step {
    /// The common operations have loops of their own, which the compiler can vectorise.
    fn apply(&self, columns: &[Vec<u64>], result: &mut [u64], mask: u64) {
        let operand = |position: usize| &columns[self.operands[position].0][..];
        let rest = || (1..self.operands.len()).map(operand);
        result.copy_from_slice(operand(0));
        match self.op {
            Op::Not => result.iter_mut().for_each(|a| *a ^= mask),
            Op::Neg => result.iter_mut().for_each(|a| *a = a.wrapping_neg() & mask),
            Op::Extract { low } => result.iter_mut().for_each(|a| *a = (*a >> low) & mask),
            Op::And => fold(result, rest(), |a, b| a & b),
            Op::Or => fold(result, rest(), |a, b| a | b),
            Op::Xor => fold(result, rest(), |a, b| a ^ b),
            Op::Add => fold(result, rest(), |a, b| a.wrapping_add(b) & mask),
            Op::Mul => fold(result, rest(), |a, b| a.wrapping_mul(b) & mask),
            Op::Udiv => fold(result, rest(), |a, b| a.checked_div(b).unwrap_or(mask)),
            Op::Urem => fold(result, rest(), |a, b| a.checked_rem(b).unwrap_or(a)),
            Op::Eq => fold(result, rest(), |a, b| (a == b).into()),
            Op::Ult => fold(result, rest(), |a, b| (a < b).into()),
            Op::Concat => {
                let mut low = 0;
                for (part, &(_, below)) in rest().zip(&self.operands) {
                    low += below;
                    fold(result, [part].into_iter(), |a, b| a | b << low);
                }
            }
            Op::SignExtend => {
                let sign = 1 << (self.operands[0].1 - 1);
                result.iter_mut().for_each(|a| *a = (*a ^ sign).wrapping_sub(sign) & mask);
            }
            op => {
                let mut operands = Vec::new();
                for (row, it) in result.iter_mut().enumerate() {
                    operands.clear();
                    operands.extend(
                        self.operands.iter().map(|&(at, width)| Bits::new(width, columns[at][row].into())),
                    );
                    *it = evaluate_op(op, self.width, &operands).to_u64().expect("a column has 64 bits");
                }
            }
        }
    }
}

fn fold<'c>(result: &mut [u64], others: impl Iterator<Item = &'c [u64]>, step: impl Fn(u64, u64) -> u64) {
    for other in others {
        result.iter_mut().zip(other).for_each(|(a, &b)| *a = step(*a, b));
    }
}

//! Proves a rule at all widths at once, as the safety of an automaton.
//!
//! An input may be undef, so each of its uses in the target is a word of its own. Each use in the source takes
//! one of those as its witness. Where the input is defined they are all equal, which is one of the cases.

use refines_ir::{BinaryOp, IntPredicate};
use refines_rule::{Constraint, Instruction, Op, Operand, Output, Rule, Shape, TypeId, Value};

use super::automaton::Signal;
use super::words::{Word, Words};

/// How many gates and latches may be evaluated for one rule.
const MAX_WORK: usize = 60_000_000;

/// How many choices of the witnesses are tried.
const MAX_WITNESSES: usize = 16;

/// The most operations of one side, where a value that is used twice counts twice.
const MAX_OPERATIONS: usize = 400;

/// The widest fixed type beside the variables.
const MAX_FIXED_WIDTH: u32 = 64;

/// Whether the rule surely holds at every legal choice of widths. False is always safe.
pub fn holds_at_all_widths(rule: &Rule, undef_inputs: bool) -> bool {
    let mut work = MAX_WORK;
    rule.outputs.iter().all(|output| {
        let mut attempts = (0..MAX_WITNESSES)
            .map_while(|witnesses| refines(rule, output, undef_inputs, witnesses, &mut work));
        attempts.any(|holds| holds)
    })
}

/// Whether one output is refined with the witnesses of that number. Nothing if there are no such witnesses, or
/// the rule is no automaton.
fn refines(
    rule: &Rule,
    output: &Output,
    undef_inputs: bool,
    witnesses: usize,
    work: &mut usize,
) -> Option<bool> {
    let mut translation = Translation {
        rule,
        words: words_of(rule)?,
        uses: vec![Vec::new(); rule.parameters.len()],
        undef_inputs,
        witnesses: None,
        undefined: Signal::FALSE,
        operations: 0,
        is_reached: Vec::new(),
    };
    let (target, target_undefined) = translation.side(&rule.target, &output.values[1].0)?;
    translation.witnesses = Some(witnesses);
    let (source, source_undefined) = translation.side(&rule.source, &output.values[0].0)?;
    let Translation { mut words, witnesses: Some(0), .. } = translation else { return None };

    let differs = match source.ty {
        Some(ty) => words.compare(IntPredicate::Ne, ty, &source, &target),
        None => words.circuit.xor(source.bits, target.bits),
    };
    let (ended, circuit) = (words.ended(), &mut words.circuit);
    let is_wrong = circuit.or(target.poison, differs);
    let is_wrong = circuit.and(!source.poison, is_wrong);
    let (fails, counts) =
        (circuit.or(target_undefined, is_wrong), circuit.and(words.is_valid, !source_undefined));
    let bad = circuit.and(counts, fails);
    Some(bad == Signal::FALSE || circuit.is_safe(ended, bad, work))
}

/// The automaton of the rule's types, if they are all integers.
fn words_of(rule: &Rule) -> Option<Words> {
    let (types, variables) = (&rule.types, rule.types.variables());
    let instructions = rule.source.iter().chain(&rule.target);
    let operands =
        instructions.clone().flat_map(|it| &it.operands).chain(rule.outputs.iter().map(|it| &it.values[0].0));
    let mut widths = Vec::new();
    for ty in operands.map(|it| it.ty).chain(instructions.map(|it| it.ty)).map(|ty| types.representative(ty))
    {
        let entry = match *types.shape(ty) {
            Shape::Int(1) => continue,
            Shape::Int(width @ ..=MAX_FIXED_WIDTH) => (ty, Some(width)),
            Shape::Unknown | Shape::AnyInt if variables.contains(&ty) => (ty, None),
            _ => return None,
        };
        widths.extend((!widths.contains(&entry)).then_some(entry));
    }
    let mut words = Words::new(&widths);
    let width_of = |ty| widths.iter().copied().find(|&(known, _)| known == types.representative(ty));
    // To leave a constraint out is only to check more widths.
    for constraint in &types.constraints {
        match *constraint {
            Constraint::Narrower(a, b) => match (width_of(a), width_of(b)) {
                (Some((a, _)), Some((b, _))) => words.require_narrower(a, b),
                (None, Some((b, _))) if *types.shape(a) == Shape::Int(1) => words.require_width(b, 2),
                _ => {}
            },
            Constraint::Holds(ty, bits @ 2..=16) => {
                if let Some((ty, None)) = width_of(ty) {
                    words.require_width(ty, bits);
                }
            }
            _ => {}
        }
    }
    Some(words)
}

/// The translation of the target, and then of the source.
struct Translation<'r> {
    rule: &'r Rule,
    words: Words,
    /// The target's uses of each parameter.
    uses: Vec<Vec<Word>>,
    undef_inputs: bool,
    /// For the source, a number whose digits choose the witnesses of the uses that are still to come.
    witnesses: Option<usize>,
    /// When the current side has UB.
    undefined: Signal,
    operations: usize,
    is_reached: Vec<bool>,
}

impl Translation<'_> {
    /// The result of one side, and when it has UB.
    fn side(&mut self, code: &[Instruction], result: &Operand) -> Option<(Word, Signal)> {
        (self.undefined, self.operations, self.is_reached) = (Signal::FALSE, 0, vec![false; code.len()]);
        let result = self.operand(code, result)?;
        for (index, instruction) in code.iter().enumerate().rev() {
            let is_harmless = match instruction.op {
                Op::Binary(op) => !divides(op),
                Op::ICmp(_) | Op::Select | Op::ZExt | Op::SExt | Op::Trunc | Op::Resize => true,
                _ => false,
            };
            if !self.is_reached[index] && !is_harmless {
                self.instruction(code, index)?;
            }
        }
        Some((result, self.undefined))
    }

    fn type_of(&self, ty: TypeId) -> Option<TypeId> {
        (*self.rule.types.shape(ty) != Shape::Int(1)).then(|| self.rule.types.representative(ty))
    }

    fn operand(&mut self, code: &[Instruction], operand: &Operand) -> Option<Word> {
        match (&operand.value, self.type_of(operand.ty)) {
            (Value::Result(index), _) => self.instruction(code, *index),
            (Value::Parameter(position), ty) => Some(self.parameter(*position, ty)),
            (Value::Int(number) | Value::Bits(number), Some(ty)) => {
                Some(self.words.constant(ty, number.try_into().ok()?))
            }
            (Value::Int(number), None) => {
                Some(Word::new(None, if number.bit(0) { Signal::TRUE } else { Signal::FALSE }, Signal::FALSE))
            }
            (Value::Width(of), Some(ty)) if self.type_of(*of) == Some(ty) => Some(self.words.width(ty)),
            (Value::Poison, ty) => Some(Word::new(ty, Signal::FALSE, Signal::TRUE)),
            _ => None,
        }
    }

    fn parameter(&mut self, position: usize, ty: Option<TypeId>) -> Word {
        let (uses, is_constant) = (&mut self.uses[position], self.rule.parameters[position].is_constant);
        if uses.is_empty() || self.witnesses.is_none() && self.undef_inputs && !is_constant {
            let circuit = &mut self.words.circuit;
            let poison = uses
                .first()
                .map_or_else(|| if is_constant { Signal::FALSE } else { circuit.input() }, |it| it.poison);
            uses.push(Word::new(ty, circuit.input(), poison));
        }
        let Some(digits) = &mut self.witnesses else { return uses[uses.len() - 1].clone() };
        let chosen = uses[*digits % uses.len()].clone();
        *digits /= uses.len();
        chosen
    }

    fn instruction(&mut self, code: &[Instruction], index: usize) -> Option<Word> {
        self.operations += 1;
        self.is_reached[index] = true;
        if self.operations > MAX_OPERATIONS {
            return None;
        }
        let Instruction { op, flags, operands, ty, .. } = &code[index];
        let operands = operands.iter().map(|it| self.operand(code, it)).collect::<Option<Vec<Word>>>()?;
        let (ty, words) = (self.type_of(*ty), &mut self.words);
        let inherited = operands.iter().fold(Signal::FALSE, |any, it| words.circuit.or(any, it.poison));
        let truth = |bits| Word::new(None, bits, Signal::FALSE);
        let result = match (op, &operands[..], operands.first()?.ty) {
            (&Op::Binary(op), [a, b], Some(ty)) => {
                if divides(op) {
                    // A quotient and a remainder have the same UB.
                    let name = if matches!(op, BinaryOp::SDiv | BinaryOp::SRem) {
                        "signed UB"
                    } else {
                        "unsigned UB"
                    };
                    let undefined = words.unknown(name, ty, &[a.bits, a.poison, b.bits, b.poison]);
                    self.undefined = words.circuit.or(self.undefined, undefined);
                }
                words.binary(op, flags, ty, a, b)?
            }
            _ if !flags.is_empty() => return None,
            (Op::Binary(BinaryOp::And | BinaryOp::Mul), [a, b], None) => {
                truth(words.circuit.and(a.bits, b.bits))
            }
            (Op::Binary(BinaryOp::Or), [a, b], None) => truth(words.circuit.or(a.bits, b.bits)),
            (
                Op::Binary(BinaryOp::Xor | BinaryOp::Add | BinaryOp::Sub) | Op::ICmp(IntPredicate::Ne),
                [a, b],
                None,
            ) => truth(words.circuit.xor(a.bits, b.bits)),
            (Op::ICmp(IntPredicate::Eq), [a, b], None) => truth(!words.circuit.xor(a.bits, b.bits)),
            (&Op::ICmp(predicate), [a, b], Some(ty)) => truth(words.compare(predicate, ty, a, b)),
            (Op::Select, [condition, a, b], None) => {
                let of_arm = words.circuit.ite(condition.bits, a.poison, b.poison);
                return Some(
                    words
                        .select(condition.bits, a, b)
                        .with_poison(words.circuit.or(condition.poison, of_arm)),
                );
            }
            (Op::ZExt | Op::SExt | Op::Trunc | Op::Resize, [a], from) => match (ty, from) {
                _ if ty == from => a.clone(),
                (Some(ty), _) => words.extend(ty, a, *op == Op::SExt),
                (None, from) => truth(words.lowest(from?, a)),
            },
            (Op::Assume, [holds], None) => {
                let fails = words.circuit.or(holds.poison, !holds.bits);
                self.undefined = words.circuit.or(self.undefined, fails);
                holds.clone()
            }
            _ => return None,
        };
        let poison = words.circuit.or(inherited, result.poison);
        Some(result.with_poison(poison))
    }
}

fn divides(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem)
}

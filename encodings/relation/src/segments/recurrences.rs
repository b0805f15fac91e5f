//! How each phi of a loop's header changes from pass to pass, as far as its text tells.

use refines_ir::{BinaryOp, CastOp, Instruction, IntPredicate, Op, Operand, ValueId};
use refines_semantics::machine::Context;
use refines_semantics::model::{LoopOutline, Result};
use refines_semantics::value::{Lane, Value};
use refines_term::{Term, Terms};
use rustc_hash::FxHashSet;

use super::code::Code;
use super::folds::Operator;
use super::machine::SegmentMachine;
use super::values::{Env, Operation, compute, operand, unknown};
use crate::side::Side;

/// The widest induction variable that is followed, and the width of a count of passes.
pub const COUNT_BITS: u32 = 64;

/// How deep an expression is followed.
const MAX_DEPTH: usize = 40;

/// A phi of a header that has one way back.
#[derive(Clone)]
pub struct Recurrence<'m> {
    pub phi: ValueId,
    /// Nothing if it depends on the way in, which only the source's may.
    pub first: Option<&'m Operand>,
    pub next: &'m Operand,
    pub change: Change<'m>,
}

/// What a pass does to a phi.
#[derive(Clone)]
pub enum Change<'m> {
    /// It adds the same in each pass: by these instructions, each applied to that operand.
    Affine(Vec<(&'m Instruction, ValueId)>),
    /// It shifts it by one bit, by that operation.
    Shift(Operation),
    /// It is likely to accumulate.
    Fold(Operator),
    /// It is likely to be the mask of the lanes below that bound.
    Mask(&'m Operand),
    Other,
}

/// A comparison in the loop of something that changes with something that does not.
#[derive(Clone, Copy)]
pub struct Test<'m> {
    pub value: ValueId,
    /// The value, or the one whose low bits it is.
    pub whole: ValueId,
    pub limit: &'m Operand,
    pub predicate: IntPredicate,
}

/// The phis of a loop's header, unless it has several ways back, or is the target's and has several in.
pub fn recurrences<'m>(code: &Code<'m>, outline: &LoopOutline) -> Option<Vec<Recurrence<'m>>> {
    let recurrence = |(phi, instruction): (ValueId, &'m Instruction)| {
        let Op::Phi { incoming } = &instruction.op else { return None };
        let (back, ways_in): (Vec<_>, Vec<_>) =
            incoming.iter().partition(|entry| outline.blocks.contains(&entry.1));
        let [(next, _)] = back[..] else { return None };
        let first = Some(&ways_in.first()?.0).filter(|&first| ways_in.iter().all(|entry| entry.0 == *first));
        if first.is_none() && code.side == Side::Target {
            return None;
        }
        let mask_bound = |value: &Operand| {
            let call = code.body.instruction_of(value.as_local()?)?;
            (code.definition.module.intrinsic_of(call) == Some("get.active.lane.mask"))
                .then(|| call.operands()[2])
        };
        let change = (increments(code, outline, phi, next).map(Change::Affine))
            .or_else(|| mask_bound(next).and(mask_bound(first?)).map(Change::Mask))
            .or_else(|| shift_of(code, phi, next).map(Change::Shift))
            .or_else(|| operator_to(code, outline, phi, next, &mut FxHashSet::default())?.map(Change::Fold));
        Some(Recurrence { phi, first, next, change: change.unwrap_or(Change::Other) })
    };
    code.phis(outline.header).map(recurrence).collect()
}

/// Whether an instruction asks for an explicit vector length.
pub fn gives_length(code: &Code<'_>, instruction: &Instruction) -> bool {
    code.definition.module.intrinsic_of(instruction) == Some("experimental.get.vector.length")
}

/// Whether each pass finds the same in an operand. Of the target, that is only a guess.
pub fn is_invariant(code: &Code<'_>, outline: &LoopOutline, value: &Operand) -> bool {
    let mut pending = vec![value];
    for _ in 0..MAX_DEPTH {
        let Some(value) = pending.pop() else { return true };
        let Some(id) = value.as_local().filter(|&id| outline.blocks.contains(&code.block_of(id))) else {
            continue;
        };
        // What a scalable loop adds in each pass is told for a length of one.
        if code.side == Side::Target && code.body.instruction_of(id).is_some_and(|it| gives_length(code, it))
        {
            continue;
        }
        let has_no_choice =
            |it: &&Instruction| !matches!(it.op, Op::Freeze { .. }) && !it.ty.scalar().is_float();
        let Some(instruction) = code.computation_of(id).filter(has_no_choice) else { return false };
        pending.extend(instruction.operands());
    }
    false
}

fn increments<'m>(
    code: &Code<'m>,
    outline: &LoopOutline,
    phi: ValueId,
    next: &Operand,
) -> Option<Vec<(&'m Instruction, ValueId)>> {
    let (layout, ty) = (code.definition.module.layout(), &code.body.values[phi].ty);
    let address_bits =
        |space| Some(layout.index_bits(space)).filter(|&bits| bits == layout.pointer_bits(space));
    ty.scalar()
        .int_width()
        .or_else(|| address_bits(ty.address_space()?))
        .filter(|&bits| bits <= COUNT_BITS)?;
    let (mut value, mut found) = (next.as_local()?, Vec::new());
    while value != phi && outline.blocks.contains(&code.block_of(value)) {
        let instruction = code.body.instruction_of(value)?;
        let is_fixed = |value| is_invariant(code, outline, value);
        value = match &instruction.op {
            Op::Binary { op: BinaryOp::Add | BinaryOp::Sub, lhs, rhs } if is_fixed(rhs) => lhs.as_local()?,
            Op::Binary { op: BinaryOp::Add, lhs, rhs } if is_fixed(lhs) => rhs.as_local()?,
            Op::GetElementPtr { base, indices, .. } if indices.iter().all(is_fixed) => base.as_local()?,
            _ => return None,
        };
        found.push((instruction, value));
    }
    (value == phi).then_some(found)
}

fn shift_of(code: &Code<'_>, phi: ValueId, next: &Operand) -> Option<Operation> {
    let Op::Binary { op, lhs, rhs } = &code.body.instruction_of(next.as_local()?)?.op else { return None };
    match op {
        _ if lhs.as_local() != Some(phi) || rhs.as_constant()?.as_u64() != Some(1) => None,
        BinaryOp::Shl => Some(Terms::shl),
        BinaryOp::LShr => Some(Terms::lshr),
        BinaryOp::AShr => Some(Terms::ashr),
        _ => None,
    }
}

/// Whether a value is folded from the phi, and by which operation unless it only hands it on.
fn operator_to(
    code: &Code<'_>,
    outline: &LoopOutline,
    phi: ValueId,
    value: &Operand,
    seen: &mut FxHashSet<ValueId>,
) -> Option<Option<Operator>> {
    let id = value.as_local().filter(|&id| outline.blocks.contains(&code.block_of(id)))?;
    if id == phi {
        return Some(None);
    }
    let instruction = code.body.instruction_of(id).filter(|_| seen.insert(id))?;
    let operator = Operator::of(code, instruction);
    let chooses = match instruction.op {
        Op::Phi { .. } => code.block_of(id) != outline.header,
        _ => matches!(instruction.op, Op::Select { .. }),
    };
    let operands = instruction.operands().into_iter().filter(|_| chooses || operator.is_some());
    let found = operands.filter_map(|value| operator_to(code, outline, phi, value, seen));
    found.reduce(Option::or).map(|inner| operator.or(inner))
}

/// The predicate that says the same of the operands in the other order.
fn mirrored(predicate: IntPredicate) -> IntPredicate {
    use IntPredicate::{Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    let mut pairs =
        [[Ult, Ugt], [Ule, Uge], [Slt, Sgt], [Sle, Sge]].into_iter().flat_map(|[a, b]| [[a, b], [b, a]]);
    pairs.find(|pair| pair[0] == predicate).map_or(predicate, |pair| pair[1])
}

/// The comparisons of a loop that may bound it, the last first.
pub fn tests<'m>(code: &Code<'m>, outline: &LoopOutline) -> Vec<Test<'m>> {
    let test = |instruction: &'m Instruction| {
        let Op::ICmp { predicate, lhs, rhs } = &instruction.op else { return None };
        let (value, limit, predicate) = if is_invariant(code, outline, rhs) {
            (lhs, rhs, *predicate)
        } else {
            (rhs, lhs, mirrored(*predicate))
        };
        let is_test = !instruction.ty.is_vector()
            && code.is_used(instruction.result?)
            && is_invariant(code, outline, limit);
        let value = value.as_local()?;
        let whole = match code.body.instruction_of(value).map(|it| &it.op) {
            Some(Op::Cast { op: CastOp::Trunc, value: whole, .. }) => whole.as_local()?,
            _ => value,
        };
        is_test.then_some(Test { value, whole, limit, predicate })
    };
    let mut found: Vec<Test<'m>> = code.instructions_in(outline).filter_map(test).collect();
    found.reverse();
    found
}

impl<'m> Recurrence<'m> {
    pub fn is_affine(&self) -> bool {
        matches!(self.change, Change::Affine(_))
    }

    /// Its value in the first pass, as far as that is known.
    pub fn first_value(&self, m: &mut SegmentMachine<'_, 'm>, env: &Env) -> Result<Value> {
        match self.first {
            Some(first) => operand(m, env, first),
            None => unknown(m, &m.code().body.values[self.phi].ty),
        }
    }

    /// What a pass adds to each lane, where each use of undef takes the plain member.
    pub fn step(&self, m: &mut SegmentMachine<'_, 'm>, env: &Env) -> Result<Value> {
        let t = m.terms();
        let zero = |lane: Lane| Lane { bits: t.zero(t.width(lane.bits)), poison: Term::FALSE, ..lane };
        let mut total: Value = self.first_value(m, env)?.into_iter().map(zero).collect();
        let Change::Affine(increments) = &self.change else { return Ok(total) };
        for &(instruction, from) in increments {
            let with_zero = env.update(from, total.iter().copied().map(zero).collect());
            let (added, _) = m.aside(|m| compute(m, &with_zero, instruction))?;
            let mut poison = vec![Term::FALSE; total.len()];
            for used in instruction.operands().into_iter().filter(|used| used.as_local() != Some(from)) {
                let lanes = operand(m, env, used)?;
                poison
                    .iter_mut()
                    .zip(lanes.iter().cycle())
                    .for_each(|(any, lane)| *any = t.or(*any, lane.poison));
            }
            for ((lane, added), poison) in total.iter_mut().zip(added).zip(poison) {
                (lane.bits, lane.poison) =
                    (t.add(lane.bits, m.plain(added.bits)), t.or(lane.poison, m.plain(poison)));
            }
        }
        Ok(total)
    }

    /// The value of an affine phi so many passes after it was `from`. No wrapping makes it poison.
    pub fn after(
        &self,
        m: &mut SegmentMachine<'_, 'm>,
        env: &Env,
        from: &[Lane],
        passes: Term,
    ) -> Result<Value> {
        Ok(moved(m.terms(), from, &self.step(m, env)?, passes))
    }

    /// Its value in the pass with that number, counting from 0.
    pub fn in_pass(&self, m: &mut SegmentMachine<'_, 'm>, env: &Env, pass: Term) -> Result<Value> {
        let first = self.first_value(m, env)?;
        self.after(m, env, &first, pass)
    }
}

/// The lanes after so many steps.
pub fn moved(t: &Terms, from: &[Lane], step: &[Lane], times: Term) -> Value {
    let moved = |(lane, step): (&Lane, &Lane)| {
        let bits = t.add(lane.bits, t.mul(t.resize(times, t.width(lane.bits)), step.bits));
        Lane { bits, ..*lane }.or_poison(t, t.and(t.is_nonzero(times), step.poison))
    };
    from.iter().zip(step).map(moved).collect()
}

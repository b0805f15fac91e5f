//! Follows a value back to what it was computed from: through operands, phis, memory and callees.

use std::collections::VecDeque;

use refines_ir::{Definition, Op, Operand, Type};
use refines_relation::Side;
use rustc_hash::FxHashSet;

use super::{Bits, Counterexample, Effect, ObjectKind, Scalar};

/// How many of the steps that lead to a fault are looked at.
const MAX_SLICE: usize = 64;

/// A step, as one use of its result sees it. Two uses of a value that depends on undef may see two values.
#[derive(Clone)]
pub struct Point {
    pub side: Side,
    pub step: usize,
    /// Which values the uses of undef take. Under 0, they are those of [`super::Step::values`].
    pub choice: usize,
}

/// A value that goes into a step.
pub struct Feed<'a> {
    /// Its position among the instruction's operands.
    pub position: usize,
    pub operand: &'a Operand,
    pub ty: Type,
    pub lanes: &'a [Scalar],
    pub origin: Origin,
}

/// Where a value comes from.
pub enum Origin {
    Constant,
    /// The argument at that position.
    Argument(usize),
    Step(Point),
}

impl Point {
    pub fn new(side: Side, step: usize) -> Self {
        Self { side, step, choice: 0 }
    }

    pub(crate) fn at(&self, step: usize) -> Self {
        Self { step, ..self.clone() }
    }
}

impl<'m> Counterexample<'m> {
    /// What a step gives, returns or stores.
    pub fn output(&self, point: &Point) -> &[Scalar] {
        let values = self.values(point);
        match (&self.step(point.side, point.step).instruction.op, values.operands.first()) {
            (Op::Store { .. } | Op::Ret { .. }, Some(value)) => value,
            _ => &values.result,
        }
    }

    /// The operands that a step uses. A phi uses one, and a `select` its condition and one arm.
    pub fn feeds(&self, point: &Point) -> Vec<Feed<'_>> {
        let (step, values) = (self.step(point.side, point.step), self.values(point));
        let skipped = match &step.instruction.op {
            Op::Select { .. } if values.operands[0].len() == 1 => {
                Some(if values.operands[0][0].bits.is_zero() { 1 } else { 2 })
            }
            op => op.as_call().and_then(|call| call.direct_callee()).map(|_| 0),
        };
        let is_phi = matches!(step.instruction.op, Op::Phi { .. });
        let feed = |(position, operand, user): (usize, &'m Operand, usize)| {
            let lanes = if is_phi { &values.result } else { values.operands.get(position)? };
            let choice = values.choices.iter().find(|it| it.0 == position).map_or(point.choice, |it| it.1);
            (Some(position) != skipped && !lanes.is_empty()).then(|| Feed {
                position,
                operand,
                ty: step.body().type_of(operand),
                lanes,
                origin: self.origin(&point.at(user), operand, choice),
            })
        };
        self.uses(point.side, point.step).into_iter().filter_map(feed).collect()
    }

    /// The position of each operand that a step reads, the operand, and the step before which it is read.
    /// All the phis of a block read on entering it.
    pub(crate) fn uses(&self, side: Side, index: usize) -> Vec<(usize, &'m Operand, usize)> {
        let step = self.step(side, index);
        let Op::Phi { incoming } = &step.instruction.op else {
            let operands = step.instruction.operands().into_iter().enumerate();
            return operands.map(|(position, operand)| (position, operand, index)).collect();
        };
        let jump = self.run(side).steps[..index]
            .iter()
            .rposition(|other| other.function.id == step.function.id && other.instruction.op.is_terminator());
        Vec::from_iter(jump.and_then(|jump| {
            let position = incoming.iter().position(|&(_, block)| block == self.step(side, jump).block)?;
            Some((position, &incoming[position].0, jump + 1))
        }))
    }

    /// The last step before `user` that defines its operand.
    pub(crate) fn definition(&self, side: Side, user: usize, operand: &Operand) -> Option<usize> {
        let executions =
            self.run(side).executions(self.step(side, user).body().instruction_of(operand.as_local()?)?);
        executions[..executions.partition_point(|&index| index < user)].last().copied()
    }

    /// The call whose callee a step belongs to.
    pub(crate) fn caller(&self, point: &Point) -> Option<Point> {
        let (run, callee) = (self.run(point.side), self.step(point.side, point.step).function.id);
        if run.is_own(point.step) {
            return None;
        }
        let mut calls = run.steps[..point.step].iter().map(|step| step.instruction.op.as_call());
        calls
            .rposition(|call| call.is_some_and(|call| call.direct_callee() == Some(callee)))
            .map(|call| point.at(call))
    }

    fn origin(&self, user: &Point, operand: &Operand, choice: usize) -> Origin {
        let Some(value) = operand.as_local() else { return Origin::Constant };
        let Definition::Argument(position) = self.step(user.side, user.step).body().values[value].definition
        else {
            let step = self.definition(user.side, user.step, operand);
            return step
                .map_or(Origin::Constant, |step| Origin::Step(Point { side: user.side, step, choice }));
        };
        if self.run(user.side).is_own(user.step) {
            return Origin::Argument(position);
        }
        let feeds = self.caller(user).map(|call| self.feeds(&call));
        let passed = feeds.into_iter().flatten().find(|feed| feed.position == position + 1);
        passed.map_or(Origin::Constant, |feed| feed.origin)
    }

    /// The latest step, up to `last`, that may write one of `len` bytes.
    pub fn last_write(
        &self,
        side: Side,
        last: usize,
        object: &Bits,
        address: &Bits,
        len: u64,
    ) -> Option<usize> {
        let is_shared = || matches!(self.kind_of(object), None | Some(ObjectKind::Global));
        let writes = |&(_, effect): &(usize, &Effect)| match effect {
            Effect::Write(at, written) if at.object == *object => {
                let start = &at.address;
                let starts_within = start.sub(address).to_u64().is_some_and(|offset| offset < len);
                address.sub(start).ult(written) || starts_within && !written.is_zero()
            }
            Effect::Clobber(Some(changed)) => changed == object,
            Effect::Clobber(None) => is_shared(),
            _ => false,
        };
        self.run(side).effects_until(last).rfind(writes).map(|(step, _)| step)
    }

    /// The step that hands a step its result: the last write of what it reads, or its callee's `ret`.
    pub fn supplier(&self, point: &Point) -> Option<Point> {
        let (trace, step) = (self.run(point.side), self.step(point.side, point.step));
        if let Some((object, address, len)) = self.bytes_read(point.side, point.step) {
            let writer = self.last_write(point.side, point.step.checked_sub(1)?, &object, &address, len);
            return writer.map(|writer| point.at(writer));
        }
        let later = point.step + 1..trace.steps.len();
        let in_callee =
            later.take_while(|&index| self.step(point.side, index).function.id != step.function.id);
        let last = step.instruction.op.as_call().and(in_callee.last())?;
        (!self.output(&point.at(last)).is_empty()).then(|| point.at(last))
    }

    /// The object, address and length of what a load reads.
    pub fn bytes_read(&self, side: Side, step: usize) -> Option<(Bits, Bits, u64)> {
        let is_load = matches!(self.step(side, step).instruction.op, Op::Load { .. });
        // Each lane is read on its own.
        let reads = || {
            self.run(side).effects_of(step).filter_map(|effect| match effect {
                Effect::Read(at, len) if is_load => Some((at, len)),
                _ => None,
            })
        };
        let (first, _) = reads().min_by_key(|(at, _)| at.address.to_u128())?;
        let ends =
            reads().map(|(at, len)| at.address.sub(&first.address).to_u64()?.checked_add(len.to_u64()?));
        Some((first.object.clone(), first.address.clone(), ends.max()??))
    }

    /// The steps that the seeds' values were computed from, the nearest first, each instruction once.
    pub fn slice(&self, seeds: impl IntoIterator<Item = Point>) -> Vec<Point> {
        let (mut pending, mut seen, mut slice) =
            (VecDeque::from_iter(seeds), FxHashSet::default(), Vec::new());
        while let Some(point) = pending.pop_front().filter(|_| slice.len() < MAX_SLICE) {
            if seen.insert((self.step(point.side, point.step).instruction.span, point.choice)) {
                pending.extend(self.feeds(&point).into_iter().filter_map(|feed| match feed.origin {
                    Origin::Step(earlier) => Some(earlier),
                    _ => None,
                }));
                pending.extend(self.supplier(&point));
                slice.push(point);
            }
        }
        slice
    }
}

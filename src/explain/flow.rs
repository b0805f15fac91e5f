//! Follows a value back to what it was computed from: through operands, phis, memory and callees.

use std::collections::VecDeque;

use refines_ir::{Definition, Op, Operand, Type};
use refines_relation::{EffectKind, Lane, Side};
use refines_term::{Bits, Term};
use rustc_hash::FxHashSet;

use super::replay::{Picks, Replay, body_of, output};

/// How many of the steps that lead to a fault are looked at.
const MAX_SLICE: usize = 64;

/// A step, as one use of its result sees it. Two uses of a value that depends on undef may see two values.
#[derive(Clone)]
pub(super) struct Point {
    pub side: Side,
    pub step: usize,
    pub picks: Picks,
}

/// A value that goes into a step.
pub(super) struct Feed<'a> {
    /// Its position among the instruction's operands.
    pub position: usize,
    pub operand: &'a Operand,
    pub ty: Type,
    pub lanes: &'a [Lane],
    pub origin: Origin,
}

/// Where a value comes from.
pub(super) enum Origin {
    Constant,
    /// The argument at that position.
    Argument(usize),
    Step(Point),
}

impl Point {
    pub fn new(side: Side, step: usize) -> Self {
        Self { side, step, picks: Picks::new() }
    }

    fn at(&self, step: usize) -> Self {
        Self { step, ..self.clone() }
    }
}

impl<'a> Replay<'a> {
    /// The operands that a step uses. A phi uses one, and a `select` its condition and one arm.
    pub fn feeds(&self, point: &Point) -> Vec<Feed<'a>> {
        let step = self.step(point.side, point.step);
        let feed = |user: &Point, position, operand, lanes| Feed {
            position,
            operand,
            ty: body_of(step).type_of(operand),
            lanes,
            origin: self.origin(user, operand, lanes),
        };
        let skipped = match &step.instruction.op {
            Op::Phi { incoming } => {
                let mut earlier = self.trace(point.side).before(point.step);
                let jump = earlier.find(|&index| {
                    let other = self.step(point.side, index);
                    other.function.id == step.function.id && other.instruction.op.is_terminator()
                });
                let taken = jump.and_then(|jump| {
                    let from = self.step(point.side, jump).block;
                    let position = incoming.iter().position(|&(_, block)| block == from)?;
                    Some(feed(&point.at(jump + 1), position, &incoming[position].0, &step.result[..]))
                });
                return Vec::from_iter(taken);
            }
            Op::Select { .. } if step.operands[0].len() == 1 => {
                Some(if self.holds_with(step.operands[0][0].bits, &point.picks) { 2 } else { 1 })
            }
            op => op.as_call().and_then(|call| call.direct_callee()).map(|_| 0),
        };
        let operands = step.instruction.operands().into_iter().zip(&step.operands).enumerate();
        operands
            .filter(|&(position, (_, lanes))| Some(position) != skipped && !lanes.is_empty())
            .map(|(position, (operand, lanes))| feed(point, position, operand, &lanes[..]))
            .collect()
    }

    /// Where an operand of the function of the step before or at `user` got its value.
    fn origin(&self, user: &Point, operand: &Operand, lanes: &[Lane]) -> Origin {
        let trace = self.trace(user.side);
        let Some(value) = operand.as_local() else { return Origin::Constant };
        let step = self.step(user.side, user.step);
        if let Definition::Argument(position) = body_of(step).values[value].definition {
            let calls_it = |&index: &usize| {
                let call = self.step(user.side, index).instruction.op.as_call();
                call.is_some_and(|call| call.direct_callee() == Some(step.function.id))
            };
            if trace.is_own(user.step) {
                return Origin::Argument(position);
            }
            let feeds = trace.before(user.step).find(calls_it).map(|call| self.feeds(&user.at(call)));
            let passed = feeds.into_iter().flatten().find(|feed| feed.position == position + 1);
            return passed.map_or(Origin::Constant, |feed| feed.origin);
        }
        let executions = body_of(step).instruction_of(value).map_or(&[][..], |it| trace.executions(it));
        match executions[..executions.partition_point(|&index| index < user.step)].last() {
            Some(&step) => {
                let picks = self.renumbered(&user.picks, lanes, &self.step(user.side, step).result);
                Origin::Step(Point { side: user.side, step, picks })
            }
            None => Origin::Constant,
        }
    }

    /// An operand is its definition with the picks renumbered, in the same order. This gives the picks of
    /// the definition the values that this use of it has.
    fn renumbered(&self, picks: &Picks, used: &[Lane], defined: &[Lane]) -> Picks {
        if used == defined {
            return picks.clone();
        }
        let picks_of = |lanes: &[Lane]| {
            self.open_picks(&lanes.iter().flat_map(|lane| lane.terms()).collect::<Vec<Term>>())
        };
        let (used, defined) = (picks_of(used), picks_of(defined));
        let set = |pick: &Term| self.encoding.undefs().owner(*pick).0;
        if !used.iter().map(set).eq(defined.iter().map(set)) {
            return picks.clone();
        }
        defined.into_iter().zip(used).map(|(own, used)| (own, self.value_with(used, picks))).collect()
    }

    /// The step that hands a step its result: the last write of what it reads, or its callee's `ret`.
    pub fn supplier(&self, point: &Point) -> Option<Point> {
        let (trace, step) = (self.trace(point.side), self.step(point.side, point.step));
        if let Some((object, address, len)) = self.bytes_read(point.side, point.step) {
            let writer = self.last_write(point.side, point.step.checked_sub(1)?, &object, &address, len);
            return writer.map(|writer| point.at(writer));
        }
        let later = trace.executed[trace.until(point.step).len()..].iter();
        let in_callee =
            later.take_while(|&&index| self.step(point.side, index).function.id != step.function.id);
        let last = *step.instruction.op.as_call().and(in_callee.last())?;
        (!output(self.step(point.side, last)).is_empty()).then(|| point.at(last))
    }

    /// The object, address and length of what a load reads.
    pub fn bytes_read(&self, side: Side, step: usize) -> Option<(Bits, Bits, u64)> {
        let is_load = matches!(self.step(side, step).instruction.op, Op::Load { .. });
        self.trace(side).effects_of(step).find_map(|effect| match effect {
            EffectKind::Read(at, len) if is_load => {
                Some((self.value(at.object), self.value(at.address), self.value(len).to_u64()?))
            }
            _ => None,
        })
    }

    /// The steps that the seeds' values were computed from, the nearest first, each instruction once.
    pub fn slice(&self, seeds: impl IntoIterator<Item = Point>) -> Vec<Point> {
        let (mut pending, mut seen, mut slice) =
            (VecDeque::from_iter(seeds), FxHashSet::default(), Vec::new());
        while let Some(point) = pending.pop_front().filter(|_| slice.len() < MAX_SLICE) {
            if seen.insert((self.step(point.side, point.step).instruction.span, point.picks.clone())) {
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

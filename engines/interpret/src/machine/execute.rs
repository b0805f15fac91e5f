//! The loop that executes a function's steps.

use refines_ir::{BinaryOp, CastOp, Flags};
use smallvec::SmallVec;

use super::access::PARTLY_POISON;
use super::{COUNTERS, Machine, Role};
use crate::operations::wide::{self, Wide};
use crate::operations::{self, cast, float, integer};
use crate::ordered::Operation;
use crate::program::code::{Action, CONSTANT, Code, Edge, FastMath, Slot, Step, WideOp};
use crate::stop::{Flow, Remark, Stop, undefined, unsupported};
use crate::value::{Lane, Scalar, State, Value, mask};

/// A running function's code, and where its lanes start among the registers.
#[derive(Clone, Copy)]
pub(super) struct Context<'c, 'm> {
    pub code: &'c Code<'m>,
    pub base: usize,
}

impl<'m> Machine<'_, '_, 'm, '_> {
    #[inline(always)]
    pub(super) fn get(&self, cx: Context<'_, 'm>, slot: Slot) -> Lane {
        if slot & CONSTANT == 0 {
            self.registers[cx.base + slot as usize]
        } else {
            cx.code.constants[(slot ^ CONSTANT) as usize]
        }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, cx: Context<'_, 'm>, slot: Slot, lane: Lane) {
        self.registers[cx.base + slot as usize] = lane;
    }

    pub(super) fn value(&self, cx: Context<'_, 'm>, slot: Slot, count: usize) -> Value {
        (0..count as u32).map(|lane| self.get(cx, slot + lane)).collect()
    }

    fn set_value(&mut self, cx: Context<'_, 'm>, step: &Step<'m>, value: &[Lane]) -> Flow<()> {
        if value.len() != step.lanes as usize {
            return unsupported("a result of this type");
        }
        self.registers[cx.base + step.out as usize..][..value.len()].copy_from_slice(value);
        Ok(())
    }

    /// Runs a function from its entry until it returns. Only control flow and calls are in this function, whose
    /// frame is on the thread's stack once for each nested call.
    pub(super) fn execute(&mut self, cx: Context<'_, 'm>) -> Flow<Value> {
        let mut next = 0;
        loop {
            let step = &cx.code.steps[next];
            next += 1;
            self.run.at = step.span;
            self.spend(1 + u64::from(step.lanes / 2))?;
            let edge = match &step.action {
                Action::Jump(edge) => edge,
                Action::Branch { condition, edges } => {
                    &edges[self.require(self.get(cx, *condition), "the condition")? as usize & 1]
                }
                Action::Switch { value, width, cases, default } => {
                    let lane = self.get(cx, *value);
                    if self.role == Role::Source {
                        cases.iter().take(64).for_each(|case| self.note_comparison([lane.bits, case.0]));
                    }
                    // LLVM lets a partly undef value pass if its case is certain.
                    let is_partly_undef = lane.state == State::Undef && lane.open != mask(*width);
                    let bits =
                        self.require(if is_partly_undef { lane.doubtful() } else { lane }, "the condition")?;
                    cases
                        .binary_search_by_key(&bits, |case| case.0)
                        .map_or(&**default, |found| &cases[found].1)
                }
                Action::Return { value, count } => return Ok(self.value(cx, *value, *count as usize)),
                Action::Call(site) => match (self.call_site(cx, site), &site.edges) {
                    (Ok(value), edges) => {
                        self.set_value(cx, step, &value)?;
                        let Some([normal, _]) = edges else { continue };
                        normal
                    }
                    (Err(stop), Some([_, unwind])) if matches!(*stop, Stop::Unwound) => unwind,
                    (Err(stop), _) => return Err(stop),
                },
                _ => {
                    self.compute(cx, step)?;
                    continue;
                }
            };
            next = self.follow(cx, step, edge);
            if self.run.steps >= self.next_probe {
                self.probe(cx, edge.block)?;
            }
        }
    }

    #[inline]
    pub(super) fn follow(&mut self, cx: Context<'_, 'm>, step: &Step<'m>, edge: &Edge) -> usize {
        let counter = (step.span.start ^ edge.block << 20).wrapping_mul(0x9e37_79b1) as usize >> 16;
        let count = &mut self.run.coverage[counter % COUNTERS];
        *count = count.saturating_add(1);
        // The phis of a block all read before any of them writes.
        let top = self.registers.len();
        for &(_, from) in &edge.moves {
            self.registers.push(self.get(cx, from));
        }
        for (index, &(into, _)) in edge.moves.iter().enumerate() {
            self.set(cx, into, self.registers[top + index]);
        }
        self.registers.truncate(top);
        cx.code.starts[edge.block as usize] as usize
    }

    #[inline(never)]
    pub(super) fn compute(&mut self, cx: Context<'_, 'm>, step: &Step<'m>) -> Flow<()> {
        let at = step.span.start;
        macro_rules! lanewise {
            (|$lane:ident| $result:expr) => {{
                let mut $lane = 0;
                while $lane < step.lanes {
                    let result = $result;
                    self.set(cx, step.out + $lane, result);
                    $lane += 1;
                }
            }};
        }
        match step.action {
            Action::Binary { op, flags, width, lhs, rhs } => {
                lanewise!(|i| integer::binary(
                    op,
                    flags,
                    width,
                    self.get(cx, lhs + i),
                    self.get(cx, rhs + i),
                    at
                ))
            }
            Action::Divide { op, flags, width, lhs, rhs } => {
                lanewise!(|i| self.divide(op, flags, width, self.get(cx, lhs + i), self.get(cx, rhs + i))?)
            }
            Action::Compare { predicate, flags, scalar, lhs, rhs } => lanewise!(|i| {
                let (a, b) = (self.get(cx, lhs + i), self.get(cx, rhs + i));
                self.note_comparison([a.bits, b.bits]);
                let lane = integer::compare(predicate, flags, scalar.width(), a, b, at);
                if scalar.is_pointer() {
                    self.compare_pointers(predicate, flags, [a, b], lane)?
                } else {
                    lane
                }
            }),
            Action::FloatBinary { op, kind, lhs, rhs } => {
                lanewise!(|i| float::binary(op, kind, self.get(cx, lhs + i), self.get(cx, rhs + i)))
            }
            Action::FloatCompare { predicate, kind, lhs, rhs } => {
                lanewise!(|i| float::compare(predicate, kind, self.get(cx, lhs + i), self.get(cx, rhs + i)))
            }
            Action::Negate { kind, value } => lanewise!(|i| float::negate(kind, self.get(cx, value + i))),
            Action::FastMath(ref rules) => lanewise!(|i| self.fast_math(cx, step, rules, i)),
            Action::Cast { op: op @ (CastOp::PtrToInt | CastOp::PtrToAddr), from, to, value, .. } => {
                lanewise!(|i| {
                    let address = match op {
                        CastOp::PtrToInt => self.expose(self.get(cx, value + i), from.width())?,
                        _ => self.address_as_integer(self.get(cx, value + i), from.width())?,
                    };
                    if from.width() == to.width() {
                        address
                    } else {
                        cast::cast(op, Flags::NONE, from, to, address, at)
                    }
                })
            }
            Action::Cast { op: op @ CastOp::IntToPtr, flags, from, to, value } => lanewise!(|i| {
                let address = self.get(cx, value + i);
                let known = (from == Scalar::Int(to.width())).then(|| self.pointer_from(address));
                known.flatten().unwrap_or_else(|| cast::cast(op, flags, from, to, address, at))
            }),
            Action::Cast { op, flags, from, to, value } => {
                lanewise!(|i| cast::cast(op, flags, from, to, self.get(cx, value + i), at))
            }
            Action::Regroup { value, count, old, new } => {
                let lanes = cast::regroup(
                    &self.value(cx, value, count as usize),
                    old,
                    new,
                    self.program.is_big_endian,
                );
                self.set_value(cx, step, &lanes)?;
            }
            Action::Wide { op, flags, width, operands } => self.wide(cx, step, op, flags, width, operands)?,
            Action::JoinLimbs => self.join_limbs(cx, step)?,
            Action::Select { condition, if_true, if_false, ref shape } => lanewise!(|i| {
                let width = shape.lanes[i as usize].1.width();
                operations::select(
                    self.get(cx, condition.at(i)),
                    self.get(cx, if_true + i),
                    self.get(cx, if_false + i),
                    width,
                )
            }),
            Action::Freeze { value, ref shape } => {
                lanewise!(|i| operations::freeze(self.get(cx, value + i), shape.lanes[i as usize].1.width()))
            }
            Action::Gather(ref sources) => lanewise!(|i| self.get(cx, sources[i as usize])),
            Action::Extract { vector, count, index } => {
                let index = self.get(cx, index);
                lanewise!(|_i| by_index(index, count, at, |position| self.get(cx, vector + position)))
            }
            Action::Insert { vector, element, index } => {
                let index = self.get(cx, index);
                lanewise!(|i| by_index(index, step.lanes, at, |position| self
                    .get(cx, if position == i { element } else { vector + i })))
            }

            Action::Alloca { stride, count, align, is_private, starts_dead } => {
                let size = u128::from(stride).saturating_mul(self.require(self.get(cx, count), "the count")?);
                let pointer = self.alloca(size.try_into().unwrap_or(u64::MAX), align, is_private)?;
                self.memory.object_mut(pointer.provenance).is_dormant = starts_dead;
                self.set(cx, step.out, pointer);
            }
            Action::Lifetime { pointer, size, starts } => {
                self.lifetime(self.get(cx, pointer), size, starts)?
            }
            Action::Load { pointer, ref access } => {
                let place = self.place(self.get(cx, pointer), access, Operation::Load)?;
                lanewise!(|i| self.load_member(place, access, i as usize)?)
            }
            Action::Store { pointer, value, ref access } => {
                let place = self.place(self.get(cx, pointer), access, Operation::Store)?;
                self.clear_padding(place, &access.shape)?;
                for (&(offset, scalar), slot) in access.shape.lanes.iter().zip(value..) {
                    self.write_lane(place.plus(offset), scalar, self.get(cx, slot))?;
                }
                if let (Some(order), [(_, scalar), ..]) = (access.order, &access.shape.lanes[..]) {
                    self.publish(order, place, *scalar, self.get(cx, value))?;
                }
            }
            Action::Offset { base, ref indices, flags } => {
                lanewise!(|i| self.offset(cx, self.get(cx, base.at(i)), indices, flags, i)?)
            }
            Action::Exchange { pointer, expected, new, is_weak, ref access } => {
                let result =
                    self.exchange([pointer, expected, new].map(|slot| self.get(cx, slot)), is_weak, access)?;
                self.set_value(cx, step, &result)?;
            }
            Action::Update { op, pointer, value, ref access } => {
                lanewise!(|_i| self.update(op, self.get(cx, pointer), self.get(cx, value), access)?)
            }
            Action::Fence(order) => self.order(Operation::Fence, order, None, 0)?,
            Action::DeclareScope => self.declare_scope(),
            Action::Assume { value, scalar, ref promises } => {
                _ = self.keep(self.get(cx, value), scalar, promises, "the operand")?
            }

            Action::VaArg { list, ref shape } => {
                lanewise!(|_i| self.next_variadic(self.get(cx, list), shape)?)
            }
            Action::LandingPad { ref catches, is_cleanup } => {
                let catches: SmallVec<[Lane; 4]> = catches.iter().map(|&slot| self.get(cx, slot)).collect();
                let caught = self.landing_pad(&catches, is_cleanup)?;
                self.set_value(cx, step, &caught)?;
            }
            Action::Resume { value } => return self.throw(self.get(cx, value)),
            Action::Unreachable => return undefined("`unreachable` is reached", None),
            Action::Doubt(why) => self.doubt(why)?,
            Action::Unsupported(ref what) => return unsupported(what),
            Action::Jump(_)
            | Action::Branch { .. }
            | Action::Switch { .. }
            | Action::Return { .. }
            | Action::Call(_) => {
                unreachable!("control flow is not computed")
            }
        }
        Ok(())
    }

    fn divide(&mut self, op: BinaryOp, flags: Flags, width: u32, a: Lane, b: Lane) -> Flow<Lane> {
        if b.state == State::Undef && b.bits == 0 {
            return undefined("the divisor is undef, and may be zero", Remark::origin_of(b));
        }
        if self.require(if b.state == State::Undef { b.doubtful() } else { b }, "the divisor")? == 0 {
            return undefined("the divisor is zero", None);
        }
        if matches!(op, BinaryOp::SDiv | BinaryOp::SRem) && b.bits == mask(width) {
            if !a.is_defined() {
                self.choose("the dividend may be the least integer")?;
            } else if a.bits == 1 << (width - 1) {
                return undefined("the least integer is divided by -1", None);
            }
        }
        Ok(integer::binary(op, flags, width, a, b, self.run.at.start))
    }

    #[inline(never)]
    fn wide(
        &mut self,
        cx: Context<'_, 'm>,
        step: &Step<'m>,
        op: WideOp,
        flags: Flags,
        width: u32,
        operands: [Slot; 2],
    ) -> Flow<()> {
        let (count, at) = (wide::limb_widths(width).count(), step.span.start);
        self.spend(8 * count as u64)?;
        let [a, b] = operands.map(|slot| Wide::of(&self.value(cx, slot, count), width));
        let result = match op {
            WideOp::Binary(op) => wide::binary(op, flags, &a, &b, at),
            WideOp::Compare(predicate) => wide::compare(predicate, flags, &a, &b, at),
            WideOp::Cast(op, to) => wide::cast(op, flags, &a, to, at),
        };
        self.set_value(cx, step, &result.limbs())
    }

    #[inline(never)]
    fn join_limbs(&mut self, cx: Context<'_, 'm>, step: &Step<'m>) -> Flow<()> {
        let limbs = self.value(cx, step.out, step.lanes as usize);
        match limbs.iter().find(|limb| limb.is_poison()) {
            Some(&poison) if !limbs.iter().all(|limb| limb.is_poison()) => {
                self.doubt(PARTLY_POISON)?;
                self.set_value(cx, step, &vec![poison; limbs.len()])
            }
            _ => Ok(()),
        }
    }

    fn fast_math(&self, cx: Context<'_, 'm>, step: &Step<'m>, rules: &FastMath, lane: u32) -> Lane {
        let result = self.get(cx, step.out + lane);
        let mut is_sure = !rules.is_loose;
        for &(slot, count, kind) in &rules.operands {
            for index in if count == step.lanes { lane..lane + 1 } else { 0..count } {
                match float::is_in(rules.forbidden, kind, self.get(cx, slot + index)) {
                    Some(true) if rules.is_lanewise => return Lane::poison(step.span.start),
                    found => is_sure &= found == Some(false),
                }
            }
        }
        match rules.result.map_or(Some(false), |kind| float::is_in(rules.forbidden, kind, result)) {
            Some(true) if is_sure => Lane::poison(step.span.start),
            Some(false) if is_sure => result,
            _ => result.doubtful(),
        }
    }
}

/// The lane that `pick` gives for an index into a vector of `count` lanes.
fn by_index(index: Lane, count: u32, at: u32, pick: impl Fn(u32) -> Lane) -> Lane {
    let picked = (index.bits < count.into()).then(|| pick(index.bits as u32));
    match index.state {
        State::Defined => picked.unwrap_or(Lane::poison(at)),
        State::Poison => index,
        _ => Lane { state: State::Defined, ..picked.unwrap_or(Lane::ZERO) }.doubtful(),
    }
}

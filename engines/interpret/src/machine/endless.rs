//! Finds out that a run never ends, by a set of states that each pass of a loop leads back into.
//!
//! The set is one state with open bits. It starts as the run's own state, and is widened by whatever a pass changes.

use refines_ir::{BlockId, Body, ControlFlow, Location, ModRef, Span};

use super::execute::Context;
use super::library_names::has_meaning;
use super::{Machine, Role};
use crate::program::code::{Action, Callee, Site, Step};
use crate::program::metadata::progress_promise;
use crate::stop::{Flow, Stop, stop};
use crate::value::{Lane, Provenance, State, mask};

/// The steps before the first attempt. Each later one comes after four times as many.
pub(super) const FIRST_PROBE: u64 = 200;

const LONGEST_PASS: usize = 100;
const MOST_PASSES: usize = 6;

/// A function with more lanes is not worth the copies.
const MOST_SLOTS: usize = 1 << 12;

/// The blocks of a pass, and whether it interacts with the world.
#[derive(Default)]
struct Cycle {
    blocks: Vec<u32>,
    has_effects: bool,
}

impl<'m> Machine<'_, '_, 'm, '_> {
    /// Ends the run if it is sure to come back to the start of `block` for ever.
    #[cold]
    pub(super) fn probe(&mut self, cx: Context<'_, 'm>, block: u32) -> Flow<()> {
        self.next_probe = self.run.steps.saturating_mul(4);
        if cx.code.slots > MOST_SLOTS {
            return Ok(());
        }
        let registers = self.registers[cx.base..].to_vec();
        let (at, ordered, compared) = (self.run.at, self.run.ordered.len(), self.run.compared.clone());
        let cycle = self.recurrent_set(cx, block, registers.clone());
        self.registers[cx.base..].copy_from_slice(&registers);
        self.run.ordered.truncate(ordered);
        (self.run.at, self.run.compared) = (at, compared);
        cycle.map_or(Ok(()), |cycle| self.spin(&cycle))
    }

    fn recurrent_set(&mut self, cx: Context<'_, 'm>, block: u32, mut set: Vec<Lane>) -> Option<Cycle> {
        for _ in 0..MOST_PASSES {
            self.registers[cx.base..].copy_from_slice(&set);
            let cycle = self.pass(cx, block)?;
            let mut has_grown = false;
            for (known, &next) in set.iter_mut().zip(&self.registers[cx.base..]) {
                let wider = widen(*known, next);
                has_grown |= wider != *known;
                *known = wider;
            }
            if !has_grown {
                return Some(cycle);
            }
        }
        None
    }

    /// One pass that changes no memory, and in which no open bit decides a branch, an address or UB.
    fn pass(&mut self, cx: Context<'_, 'm>, head: u32) -> Option<Cycle> {
        let (mut cycle, mut next) = (Cycle::default(), cx.code.starts[head as usize] as usize);
        for _ in 0..LONGEST_PASS {
            let step = &cx.code.steps[next];
            (self.run.at, next) = (step.span, next + 1);
            let edge = match &step.action {
                Action::Jump(edge) => edge,
                Action::Branch { condition, edges } => {
                    &edges[Some(self.get(cx, *condition)).filter(|it| it.is_defined())?.bits as usize & 1]
                }
                Action::Switch { value, cases, default, .. } => {
                    let bits = Some(self.get(cx, *value)).filter(|it| it.is_defined())?.bits;
                    cases.iter().find(|case| case.0 == bits).map_or(&**default, |case| &case.1)
                }
                Action::Call(site) => {
                    cycle.has_effects |= self.idle_call(cx, step, site)?;
                    continue;
                }
                // Whether an atomic load is progress depends on who else can reach its object.
                Action::Load { access, .. } if access.order.is_none_or(|order| order.is_volatile) => {
                    cycle.has_effects |= access.order.is_some();
                    self.compute(cx, step).ok()?;
                    continue;
                }
                Action::Binary { .. }
                | Action::Divide { .. }
                | Action::Compare { .. }
                | Action::FloatBinary { .. }
                | Action::FloatCompare { .. }
                | Action::Cast { .. }
                | Action::Select { .. }
                | Action::Freeze { .. }
                | Action::Gather(_)
                | Action::Offset { .. } => {
                    self.compute(cx, step).ok()?;
                    continue;
                }
                _ => return None,
            };
            next = self.follow(cx, step, edge);
            cycle.blocks.push(edge.block);
            if edge.block == head {
                return Some(cycle);
            }
        }
        None
    }

    /// Whether it is an event, for a call of an unknown function that is sure to do no more than return.
    fn idle_call(&mut self, cx: Context<'_, 'm>, step: &Step<'m>, site: &Site<'m>) -> Option<bool> {
        let Some(Callee::Declared(callee)) = site.direct else { return None };
        let (contract, outline) = (&site.contract, &self.script().outline);
        let is_idle = !outline.pries && outline.halt_at.is_none() && outline.unwind_at.is_none();
        let takes_numbers = site.args.iter().zip(&contract.params).all(|((slot, shape), promises)| {
            let mut lanes = shape.lanes.iter().zip(*slot..);
            !promises.may_poison()
                && lanes.all(|(lane, slot)| !lane.1.is_pointer() && self.get(cx, slot).state <= State::Chosen)
        });
        let is_plain = contract.noreturn.is_none() && contract.doubt.is_none() && site.edges.is_none();
        if !is_idle || !takes_numbers || !is_plain || step.lanes > 0 || has_meaning(callee) {
            return None;
        }
        let is_event = contract.allows(Location::Inaccessible, ModRef::READ_WRITE)
            && self.bar_on_world(ModRef::READ_WRITE).is_none();
        Some(is_event)
    }

    /// Ends a run that goes round this cycle for ever, unless it has promised not to.
    fn spin(&mut self, cycle: &Cycle) -> Flow<()> {
        if let Some(span) = self.promised.will_return {
            self.breach("this loop never ends, under `willreturn`", span)?;
        }
        let (frame, outer) = self.frames.split_last().expect("a function is running");
        let body = frame.function.body.as_ref().expect("the function is running");
        let module = self.program.module_of(frame.function);
        let is_on_cycle = |block: BlockId| cycle.blocks.contains(&block.as_u32());
        let promise = |block: BlockId| progress_promise(module, body.blocks[block].terminator());
        let loops = loops_that_promise(body, promise);
        let by_loop = loops.iter().find(|(latch, head, _)| is_on_cycle(*latch) && is_on_cycle(*head));
        if !cycle.has_effects {
            if let Some(span) = self.promised.must_progress.or(by_loop.map(|it| it.2)) {
                self.breach("this loop must make progress, but never ends and has no effect", span)?;
            }
            // The promise of a loop around this one, or of only some latches, may count too.
            let is_marked = |frame: &super::Frame<'m>| {
                let (module, bodies) = (self.program.module_of(frame.function), &frame.function.body);
                let mut blocks = bodies.iter().flat_map(|body| body.blocks.values());
                blocks.any(|block| progress_promise(module, block.terminator()).is_some())
            };
            let is_near = body.blocks.keys().any(|block| is_on_cycle(block) && promise(block).is_some());
            if self.role == Role::Source && (is_near || !loops.is_empty() || outer.iter().any(is_marked)) {
                self.doubt("a loop that never ends, near one that must make progress")?;
            }
        }
        self.run.omits_effects = cycle.has_effects;
        stop(Stop::Endless)
    }
}

/// Each latch and head of the loops whose latches all have a promise, with that promise.
fn loops_that_promise(
    body: &Body,
    promise: impl Fn(BlockId) -> Option<Span>,
) -> Vec<(BlockId, BlockId, Span)> {
    let (flow, mut found) = (ControlFlow::new(body), Vec::new());
    for &head in flow.reverse_postorder() {
        let latches =
            flow.predecessors(head).iter().filter(|&&it| flow.is_reachable(it) && flow.dominates(head, it));
        let promised: Option<Vec<_>> = latches.map(|&latch| Some((latch, head, promise(latch)?))).collect();
        found.extend(promised.into_iter().flatten());
    }
    found
}

/// A lane that stands for all that either does. A sum leaves only low bits alone, so all above a change are opened.
fn widen(known: Lane, next: Lane) -> Lane {
    if known == next {
        return known;
    }
    if known.state.max(next.state) > State::Chosen
        || known.provenance.max(next.provenance) != Provenance::NONE
    {
        return Lane::ZERO.doubtful();
    }
    let changed = (known.bits ^ next.bits | next.open) & !known.open;
    if changed == 0 {
        return known;
    }
    // Open bits beyond the lane's width can only lose precision.
    let open = known.open | mask(128) << changed.trailing_zeros();
    Lane { open, state: State::Chosen, ..known }
}

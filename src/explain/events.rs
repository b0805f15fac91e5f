//! Tells of calls and other events, and of how runs end.

use refines_ir::{Op, Operand};
use refines_semantics::{EffectKind, Obligation, Side};

use super::flow::Point;
use super::replay::{Picks, Replay, body_of};
use super::story::Story;
use crate::verdict::Fault;

/// How many answers of unknown callees are listed.
const MAX_ANSWERS: usize = 3;

impl Story<'_, '_> {
    /// Marks the two different things that the sides do next, and gives the headline.
    pub fn other_event(&mut self) -> (Fault, String) {
        let replay = self.replay;
        let [target, source] = [Side::Target, Side::Source].map(|side| {
            let end = self.end(side);
            self.label_step(side, end, replay.action(side, end));
            self.seeds.push(Point::new(side, end));
            (replay.name(side), replay.action(side, end), replay.event_number(side, end).is_some())
        });
        let fault = if source.2 || target.2 { Fault::Event } else { Fault::Ending };
        let how = if source.1 == target.1 { " in another way than" } else { " where" };
        let rest = if source.1 == target.1 { "does" } else { &source.1 };
        (fault, format!("{} {}{how} {} {rest}", target.0, target.1, source.0))
    }

    /// Marks a call that only the target makes, and gives the headline.
    pub fn extra_call(&mut self) -> String {
        let (replay, point) = (self.replay, Point::new(Side::Target, self.end(Side::Target)));
        let source = replay.name(Side::Source);
        let text = format!("{source} makes no such call, and the callee is not speculatable");
        let operands = replay.operands_text(&point, None);
        self.label_step(point.side, point.step, operands.map_or(text.clone(), |it| format!("{it}: {text}")));
        let receiver = replay.receiver(point.side, point.step);
        self.seeds.push(point);
        format!("{} makes a call of {receiver} that {source} does not make", replay.name(Side::Target))
    }

    /// Marks where the target states more than the source, and gives the headline.
    pub fn claim(&mut self, obligation: &Obligation, claim: &str) -> String {
        let (replay, text) = (self.replay, claim.to_owned());
        match obligation.target_step {
            Some(step) => self.label_step(Side::Target, step, text),
            None => self.label(Side::Target, replay.target.definition.function.header_span, text),
        }
        if let Some(step) = obligation.source_step {
            self.label_step(Side::Source, step, format!("what {} has", replay.name(Side::Source)));
        }
        format!("{} {claim}", replay.name(Side::Target))
    }

    /// Says what unknown callees do, where that leads to the fault.
    pub fn tell_calls(&mut self) {
        let (replay, mut answers) = (self.replay, Vec::new());
        for side in [Side::Target, Side::Source] {
            let causes = self.causes(side);
            for (index, effect) in replay.trace(side).effects_until(self.end(side)) {
                let EffectKind::Answer { halts, unwinds, .. } = effect else { continue };
                let step = replay.step(side, index);
                let is_used = index != self.end(side) && causes.iter().any(|point| point.step == index);
                let is_compared = index == self.end(side) && replay.event_number(side, index).is_some();
                let answer = if is_compared && replay.first_undefined().is_none() {
                    continue;
                } else if replay.holds(halts) {
                    "never returns".to_owned()
                } else if replay.holds(unwinds) {
                    "unwinds".to_owned()
                } else if is_used && !step.result.is_empty() {
                    format!(
                        "returns {}",
                        replay.value_text("", &step.instruction.ty, &step.result, &Picks::new())
                    )
                } else {
                    continue;
                };
                let answer = format!("{} {answer}", replay.receiver(side, index));
                if !answers.contains(&answer) {
                    answers.push(answer);
                }
            }
        }
        if !answers.is_empty() {
            self.note("calls", answers[answers.len().saturating_sub(MAX_ANSWERS)..].join(", "));
        }
    }
}

impl Replay<'_> {
    /// The number of the event that a step is, if it is one.
    pub fn event_number(&self, side: Side, step: usize) -> Option<u64> {
        self.trace(side).effects_of(step).find_map(|effect| match effect {
            EffectKind::Answer { event, .. } => self.value(event?).to_u64(),
            _ => None,
        })
    }

    /// The target's first event after those that the source has before a step, or before its end.
    pub fn next_target_event(&self, source_step: Option<usize>) -> Option<usize> {
        let mut earlier = self.source.before(source_step.unwrap_or(usize::MAX));
        let last = earlier.find_map(|step| self.event_number(Side::Source, step)).unwrap_or(0);
        let mut steps = self.target.effects.iter().map(|&(step, _)| step);
        steps.find(|&step| self.event_number(Side::Target, step).is_some_and(|number| number > last))
    }

    /// What an event hands its operands to, such as `@f` or `a volatile store`.
    pub fn receiver(&self, side: Side, index: usize) -> String {
        let step = self.step(side, index);
        let op = &step.instruction.op;
        match (op.as_call().map(|call| (call.direct_callee(), &call.callee)), op) {
            (Some((Some(callee), _)), _) => {
                format!("@{}", self.trace(side).definition.module.global(callee).name)
            }
            (Some((_, Operand::Local(pointer))), _) => format!("%{}", body_of(step).values[*pointer].name),
            (Some((_, Operand::InlineAsm(_))), _) => "inline assembly".to_owned(),
            (Some(_), _) => "a constant address".to_owned(),
            (_, Op::Load { access, .. } | Op::Store { access, .. }) => {
                format!("{} {}", if access.volatile { "a volatile" } else { "an atomic" }, op.name())
            }
            (_, Op::AtomicRmw { .. }) => "an atomicrmw".to_owned(),
            _ => format!("a {}", op.name()),
        }
    }

    /// What a side does at a step that is an event or its last, such as `calls @f` or `returns 1`.
    pub fn action(&self, side: Side, index: usize) -> String {
        let step = self.step(side, index);
        match &step.instruction.op {
            Op::Ret { value: Some(value) } => {
                let ty = body_of(step).type_of(value);
                format!("returns {}", self.value_text("", &ty, &step.operands[0], &Picks::new()))
            }
            Op::Ret { value: None } => "returns".to_owned(),
            Op::Resume { .. } => "unwinds".to_owned(),
            Op::Unreachable => "reaches unreachable".to_owned(),
            op if op.as_call().is_some() => format!("calls {}", self.receiver(side, index)),
            op if op.is_terminator() => "loops for ever".to_owned(),
            _ => format!("makes {}", self.receiver(side, index)),
        }
    }
}

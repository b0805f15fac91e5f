//! Tells of calls and other events, and of how runs end.

use refines_check::Side;
use refines_check::counterexample::{Effect, Point, Violation};
use refines_ir::{Op, Operand};

use super::replay::Replay;
use super::story::Story;
use super::text::result_name;
use crate::verdict::Fault;

/// How many answers of unknown callees are listed.
const MAX_ANSWERS: usize = 3;

impl Story<'_, '_> {
    /// Marks the two different things that the sides do next, and gives the headline. A side has an event
    /// at the given step, or else ends.
    pub fn other_event(&mut self, in_source: Option<usize>, in_target: Option<usize>) -> (Fault, String) {
        let replay = self.replay;
        let [target, source] = [(Side::Target, in_target), (Side::Source, in_source)].map(|(side, event)| {
            let end = self.end(side);
            let action = if event.is_some() { replay.action(side, end) } else { replay.ending(side) };
            self.label_step(side, end, action.clone());
            self.seeds.push(Point::new(side, end));
            action
        });
        in_source.into_iter().for_each(|step| self.mark_quiet_call(step));
        let fault = if in_source.or(in_target).is_some() { Fault::Event } else { Fault::Ending };
        let [ours, theirs] = [Side::Source, Side::Target].map(|side| replay.name(side));
        if source == target {
            return (fault, format!("{theirs} {target} in another way than {ours} does"));
        }
        (fault, format!("{theirs} {target} where {ours} {source}"))
    }

    /// Marks a call that looks like the source's event, but that the target's attributes make none.
    fn mark_quiet_call(&mut self, source_step: usize) {
        let (replay, side) = (self.replay, Side::Target);
        let callee = replay.receiver(Side::Source, source_step);
        let quiet = replay.target.effects_until(self.end(side)).rfind(|&(step, effect)| {
            matches!(effect, Effect::Answer { event: None, .. }) && replay.receiver(side, step) == callee
        });
        if let Some((step, _)) = quiet {
            self.label_step(
                side,
                step,
                "is stated to write nothing, so it stands for no call that may".to_owned(),
            );
        }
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
    pub fn claim(&mut self, violation: &Violation, claim: &str) -> String {
        let (replay, text) = (self.replay, claim.to_owned());
        match violation.target_step {
            Some(step) => self.label_step(Side::Target, step, text),
            None => self.label(Side::Target, replay.target.definition.function.header_span, text),
        }
        if let Some(step) = violation.source_step {
            self.label_step(Side::Source, step, format!("what {} has", replay.name(Side::Source)));
        }
        format!("{} {claim}", replay.name(Side::Target))
    }

    /// Says what unknown callees do, where that leads to the fault.
    pub fn tell_calls(&mut self) {
        let (replay, mut answers) = (self.replay, Vec::new());
        for side in [Side::Target, Side::Source] {
            let causes = self.causes(side);
            for (index, effect) in replay.run(side).effects_until(self.end(side)) {
                let Effect::Answer { halts, unwinds, .. } = effect else { continue };
                let step = replay.step(side, index);
                let is_used = index != self.end(side) && causes.iter().any(|point| point.step == index);
                let answer = if index == self.end(side) && replay.first_undefined().is_none() {
                    continue;
                } else if *halts {
                    "never returns".to_owned()
                } else if *unwinds {
                    "unwinds".to_owned()
                } else if let Some(name) = result_name(step).filter(|_| is_used) {
                    let value = replay.value_text(&name, &step.instruction.ty, &step.values.result);
                    format!("returns {value}")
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
        self.run(side).effects_of(step).find_map(|effect| match effect {
            Effect::Answer { event, .. } => event.as_ref()?.to_u64(),
            _ => None,
        })
    }

    /// The target's first event after those that the source has before a step, or before its end.
    pub fn next_target_event(&self, source_step: Option<usize>) -> Option<usize> {
        let mut earlier = (0..source_step.unwrap_or(self.source.steps.len())).rev();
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
                format!("@{}", self.run(side).definition.module.global(callee).name)
            }
            (Some((_, Operand::Local(pointer))), _) => format!("%{}", step.body().values[*pointer].name),
            (Some((_, Operand::InlineAsm(_))), _) => "inline assembly".to_owned(),
            (Some(_), _) => "a constant address".to_owned(),
            (_, Op::Load { access, .. } | Op::Store { access, .. }) => {
                format!("{} {}", if access.volatile { "a volatile" } else { "an atomic" }, op.name())
            }
            (_, Op::AtomicRmw { .. }) => "an atomicrmw".to_owned(),
            _ => format!("a {}", op.name()),
        }
    }

    /// How a side's run ends.
    fn ending(&self, side: Side) -> String {
        let last = self.run(side).last();
        let in_call = self.run(side).effects_of(last).find_map(|effect| match effect {
            Effect::Answer { halts, .. } if *halts => Some("never returns from"),
            Effect::Answer { unwinds, .. } if *unwinds => Some("unwinds out of"),
            _ => None,
        });
        in_call.map_or_else(|| self.action(side, last), |how| format!("{how} {}", self.receiver(side, last)))
    }

    /// What a side does at a step that is an event or its last, such as `calls @f` or `returns 1`.
    pub fn action(&self, side: Side, index: usize) -> String {
        let step = self.step(side, index);
        match &step.instruction.op {
            Op::Ret { value: Some(value) } => {
                let ty = step.body().type_of(value);
                format!("returns {}", self.value_text("", &ty, &step.values.operands[0]))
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

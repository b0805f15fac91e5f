//! Tells of undefined behaviour in the target.

use refines_check::Side;
use refines_check::counterexample::{Point, Undefined, encloses};
use refines_ir::Op;

use super::story::Story;
use crate::verdict::Suspect;

impl Story<'_, '_> {
    /// Marks UB that comes about at a step, and gives the headline.
    pub fn undefined(&mut self, step: usize, undefined: &Undefined) -> String {
        let (replay, side, why) = (self.replay, Side::Target, undefined.why);
        let (point, instruction) = (Point::new(side, step), replay.step(side, step).instruction);
        let access = undefined.access.as_ref().map(|(at, len)| self.access_text(at, len, why));
        self.ends[1] = step;
        self.suspects.push(Suspect::Annotation(undefined.span));
        if let Some(position) =
            replay.target.parameter_at(undefined.span).filter(|_| undefined.step.is_none())
        {
            self.label(side, undefined.span, access.map_or(why.to_owned(), |it| format!("{it}: {why}")));
            self.mark_parameter(side, position);
        } else {
            let circumstances = access.or_else(|| replay.operands_text(&point, None));
            let text = circumstances.as_ref().map_or(why.to_owned(), |it| format!("{it}: {why}"));
            if encloses(instruction.span, undefined.span) {
                self.label_within(side, step, undefined.span, text);
            } else {
                self.label(side, undefined.span, why.to_owned());
                self.label_step(side, step, circumstances.unwrap_or_else(|| replay.action(side, step)));
            }
            if why.contains("poison") {
                self.trace_fatal_poison(&point, undefined);
            }
            self.seeds.push(point);
        }
        if why.contains("dead") {
            self.mark_use_after_free(step, undefined);
        }
        let [source, target] = [Side::Source, side].map(|side| replay.name(side));
        format!("{target} has undefined behaviour where {source} has none: {why}")
    }

    /// Marks the origin of the poison that the UB is about.
    fn trace_fatal_poison(&mut self, point: &Point, undefined: &Undefined) {
        let op = &self.replay.step(point.side, point.step).instruction.op;
        let arguments = op.as_call().map_or(&[][..], |call| &call.args);
        let argument = arguments.iter().position(|argument| encloses(argument.span, undefined.span));
        // The operand that must not be poison is the last: a divisor, or the pointer of a store.
        let feeds = self.replay.feeds(point);
        let poisoned = feeds.iter().rfind(|feed| self.poison_lane(feed.lanes, 0).is_some());
        match argument.map(|position| position + 1).or(poisoned.map(|feed| feed.position)) {
            Some(position) => self.trace_poison_operand(point, position, 0),
            None if matches!(op, Op::Ret { .. }) => _ = self.mark_result(point),
            None => self.trace_poison(point.clone(), 0),
        }
    }

    fn mark_use_after_free(&mut self, step: usize, undefined: &Undefined) {
        let operands = self.replay.step(Side::Target, step).values.operands.iter().flatten();
        let pointed_to = operands.filter_map(|lane| lane.object.as_ref());
        for object in undefined.access.as_ref().map(|(at, _)| &at.object).into_iter().chain(pointed_to) {
            if self.mark_death(Side::Target, step.saturating_sub(1), object) {
                return;
            }
        }
    }
}

//! Follows poison back to where it arose.

use refines_check::Side;
use refines_check::counterexample::{Feed, Origin, Point, PoisonRule, Scalar, encloses};
use refines_ir::{Flags, Op};

use super::story::Story;
use super::text::{operand_name, result_name};
use crate::verdict::Suspect;

/// What the search for poison's origin does next.
enum Next {
    /// It goes on with that lane of that step.
    Follow(Point, usize),
    Done,
}

impl Story<'_, '_> {
    /// Marks the origin of the poison in one lane of what a step gives, stores or returns.
    pub fn trace_poison(&mut self, point: Point, lane: usize) {
        self.follow(Next::Follow(point, lane));
    }

    /// The same for a lane of the operand at `position`, which an attribute may have made poison.
    pub fn trace_poison_operand(&mut self, point: &Point, position: usize, lane: usize) {
        let feed = self.replay.feeds(point).into_iter().find(|feed| feed.position == position);
        match feed.filter(|feed| self.poison_lane(feed.lanes, lane).is_some()) {
            Some(feed) => {
                let next = self.enter(point, feed, lane);
                self.follow(next);
            }
            None => _ = self.mark_cause(point, lane),
        }
    }

    fn follow(&mut self, mut next: Next) {
        while let Next::Follow(point, lane) = next {
            next = self.step_back(point, lane);
        }
    }

    /// A lane that is poison, `preferred` if possible.
    pub fn poison_lane(&self, lanes: &[Scalar], preferred: usize) -> Option<usize> {
        let mut candidates = (preferred..lanes.len()).chain(0..lanes.len());
        candidates.find(|&lane| lanes[lane].is_poison)
    }

    fn step_back(&mut self, point: Point, lane: usize) -> Next {
        let (replay, step) = (self.replay, self.replay.step(point.side, point.step));
        let supplier = replay.supplier(&point);
        if let Some(from) = supplier.clone()
            && let Some(lane) = self.poison_lane(replay.output(&from), lane)
        {
            if matches!(replay.step(from.side, from.step).instruction.op, Op::Store { .. }) {
                self.label_step(from.side, from.step, "stores poison".to_owned());
            }
            return Next::Follow(from, lane);
        }
        let mut feeds = replay.feeds(&point);
        let own = replay.output(&point).get(lane).map(|lane| lane.poison_id);
        let is_poison = |lane: &Scalar| lane.is_poison;
        // A lane that was only moved keeps its very condition. Any other comes from the same lane, or all.
        let moved = feeds.iter().enumerate().find_map(|(index, feed)| {
            Some((index, feed.lanes.iter().position(|lane| Some(lane.poison_id) == own && is_poison(lane))?))
        });
        let in_line = || {
            let lane_of = |feed: &Feed<'_>| if feed.lanes.len() == 1 { 0 } else { lane };
            let index = feeds.iter().position(|feed| feed.lanes.get(lane_of(feed)).is_some_and(is_poison))?;
            Some((index, lane_of(&feeds[index])))
        };
        let found = moved.or_else(in_line);
        if found.is_none() && self.mark_cause(&point, lane) {
            return Next::Done;
        }
        let anywhere =
            || feeds.iter().position(|feed| feed.lanes.iter().any(is_poison)).map(|index| (index, 0));
        if let Some((index, lane)) = found.or_else(anywhere) {
            return self.enter(&point, feeds.swap_remove(index), lane);
        }
        let text = match (&step.instruction.op, &supplier) {
            (Op::Load { .. }, _) => "loads poison",
            (op, None) if op.as_call().is_some() => "the callee returns poison",
            _ => "gives poison",
        };
        self.label_step(point.side, point.step, text.to_owned());
        Next::Done
    }

    /// Goes from a step to the origin of one of its operands, which has poison.
    fn enter(&mut self, user: &Point, feed: Feed<'_>, lane: usize) -> Next {
        let lane = self.poison_lane(feed.lanes, lane).unwrap_or(lane);
        let name = operand_name(self.replay.step(user.side, user.step), &feed);
        match feed.origin {
            Origin::Step(point) => return Next::Follow(point, lane),
            Origin::Argument(position) if self.mark_parameter(user.side, position) => {}
            _ if user.step == self.end(user.side) || self.is_labelled(user.side, user.step) => {}
            _ => {
                let name = name.unwrap_or_else(|| "a constant operand".to_owned());
                self.label_step(user.side, user.step, format!("poison comes in through {name}"));
            }
        }
        Next::Done
    }

    /// Marks the attribute that makes an argument poison, if one does.
    pub fn mark_parameter(&mut self, side: Side, position: usize) -> bool {
        let (replay, trace) = (self.replay, self.replay.run(side));
        let (lanes, body) = (&replay.arguments[position], trace.body());
        let argument = &body.values[body.argument(position)];
        let name = format!("%{}", argument.name);
        let value = replay.value_text(&name, &argument.ty, lanes);
        value != "poison" && self.mark_attribute(side, Some(position), &format!("{name} is {value}"), &name)
    }

    /// Marks the attribute of the function's result that makes poison of what a `ret` returns, if one does.
    pub fn mark_result(&mut self, point: &Point) -> bool {
        let Some(feed) = self.replay.feeds(point).pop() else { return false };
        let value = self.replay.value_text("", &feed.ty, feed.lanes);
        !value.contains("poison")
            && self.mark_attribute(point.side, None, &format!("the result is {value}"), "it")
    }

    fn mark_attribute(&mut self, side: Side, parameter: Option<usize>, because: &str, victim: &str) -> bool {
        let trace = self.replay.run(side);
        let found =
            trace.poisoning_attributes.iter().copied().find(|&span| trace.parameter_at(span) == parameter);
        let Some(span) = found else { return false };
        let attribute = trace.definition.module.slice(span);
        self.label(side, span, format!("{because}, so {attribute} makes {victim} poison"));
        self.suspects.push(Suspect::Annotation(span));
        true
    }

    /// Marks the flag, attribute or rule by which a step makes poison, if there is one.
    pub fn mark_cause(&mut self, point: &Point, lane: usize) -> bool {
        let (replay, side) = (self.replay, point.side);
        let (trace, step) = (replay.run(side), replay.step(side, point.step));
        let causes = &replay.values(point).poison_causes;
        let Some(&(rule, _)) = causes.iter().find(|(_, lanes)| lanes.contains(&lane)).or(causes.first())
        else {
            return false;
        };
        let (module, instruction) = (trace.definition.module, step.instruction);
        let mut victim = result_name(step).unwrap_or_else(|| "the argument".to_owned());
        let operands = replay.operands_text(point, Some(lane));
        let (span, link, outcome) = match rule {
            PoisonRule::Flag(flag) => {
                if flag == Flags::INBOUNDS {
                    let bases = &step.values.operands[0];
                    self.objects.extend(bases[lane % bases.len()].object.clone());
                }
                self.suspects.push(Suspect::Flag(instruction.span, flag));
                (module.flag_span(instruction, flag), ", so ", format!("{flag} makes {victim} poison"))
            }
            PoisonRule::Annotation(span) => {
                let arguments = instruction.op.as_call().map_or(&[][..], |call| &call.args);
                if arguments.iter().any(|argument| encloses(argument.span, span)) {
                    victim = "the argument".to_owned();
                }
                self.suspects.push(Suspect::Annotation(span));
                (span, ": ", format!("{} does not hold, so {victim} is poison", module.slice(span)))
            }
            PoisonRule::Operation(why) => (instruction.span, ": ", format!("{why}, so {victim} is poison")),
        };
        let text = operands.map_or(String::new(), |operands| operands + link) + &outcome;
        self.label_within(side, point.step, span, text);
        self.seeds.push(point.clone());
        true
    }
}

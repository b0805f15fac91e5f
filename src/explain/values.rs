//! Tells of values: those that differ, those that lead there, and those that uses of undef take.

use refines_check::Side;
use refines_check::counterexample::{Origin, Point, Scalar, Undef, Violation, lane_types};
use refines_ir::{Op, Type};

use super::story::Story;
use super::text::{Real, hexadecimal, listing, operand_name, result_name};
use crate::verdict::Fault;

/// How many of the values that lead to a fault are listed for each side.
const MAX_VALUES: usize = 8;

/// How many instructions are marked for their uses of undef.
const MAX_UNDEF_USES: usize = 4;

/// The first lane in which the target's value does not refine the source's.
struct Difference {
    fault: Fault,
    lane: usize,
    /// The two lanes. The target's says which lane it is, if there are several.
    source: String,
    target: String,
}

impl Story<'_, '_> {
    /// Marks the two results, and gives the headline.
    pub fn result(&mut self, violation: &Violation, ty: &Type) -> (Fault, String) {
        let (replay, point) = (self.replay, Point::new(Side::Target, self.end(Side::Target)));
        let is_return = matches!(replay.step(point.side, point.step).instruction.op, Op::Ret { .. });
        let (verb, difference) = (if is_return { "return" } else { "throw" }, self.difference(violation, ty));
        if difference.fault == Fault::Poison && !self.mark_result(&point) {
            self.trace_poison(point, difference.lane);
        }
        self.mark_values(violation, ty, &format!("{verb}s"), None);
        let Difference { fault, source, target, .. } = difference;
        let [ours, theirs] = [Side::Source, Side::Target].map(|side| replay.name(side));
        let does = if fault == Fault::Undef { format!("may {verb}") } else { format!("{verb}s") };
        (fault, format!("{theirs} {does} {target} where {ours} {verb}s {source}"))
    }

    /// Marks the operand at `position` of two events, and gives the headline.
    pub fn argument(&mut self, violation: &Violation, position: usize, ty: &Type) -> (Fault, String) {
        let (replay, point) = (self.replay, Point::new(Side::Target, self.end(Side::Target)));
        let call = replay.step(point.side, point.step).instruction.op.as_call();
        let Difference { fault, lane, source, target } = self.difference(violation, ty);
        match call {
            Some(_) if fault == Fault::Poison => self.trace_poison_operand(&point, position + 1, lane),
            None if fault == Fault::Poison => self.trace_poison(point.clone(), lane),
            _ => {}
        }
        self.mark_values(violation, ty, "passes", Some(position));
        let [ours, theirs] = [Side::Source, Side::Target].map(|side| replay.name(side));
        let (does, receiver) = (
            if fault == Fault::Undef { "may pass" } else { "passes" },
            replay.receiver(point.side, point.step),
        );
        (Fault::Event, format!("{theirs} {does} {target} to {receiver} where {ours} passes {source}"))
    }

    /// Marks what each side's last step hands over: the argument at a position, or else its result.
    fn mark_values(&mut self, violation: &Violation, ty: &Type, verb: &str, argument: Option<usize>) {
        let (source, target): (Vec<_>, Vec<_>) =
            violation.lanes.iter().map(|[a, b]| (a.clone(), b.clone())).unzip();
        for (side, lanes) in [(Side::Target, target), (Side::Source, source)] {
            let (end, replay) = (self.end(side), self.replay);
            let instruction = replay.step(side, end).instruction;
            let argument = argument.and_then(|position| instruction.op.as_call()?.args.get(position));
            let text = format!("{verb} {}", replay.value_text("", ty, &lanes));
            self.label_within(side, end, argument.map_or(instruction.span, |it| it.span), text);
            self.seeds.push(Point::new(side, end));
        }
    }

    fn difference(&mut self, violation: &Violation, ty: &Type) -> Difference {
        let (replay, lanes) = (self.replay, &violation.lanes);
        let lane = violation.failing_lane;
        let [source, target] = &lanes[lane];
        let fault = match target.undef {
            _ if target.is_poison => Fault::Poison,
            Undef::No => Fault::Value,
            Undef::Partly | Undef::Wholly => Fault::Undef,
        };
        let scalar_type = lane_types(ty, lanes.len())[lane];
        if !target.is_poison {
            self.tell_nuance(scalar_type, source, target);
        }
        if source.undef == Undef::Partly || violation.source_chooses {
            let name = replay.name(Side::Source);
            self.note("choice", format!("one run of {name} is shown, and no other matches either"));
        }
        let is_any = source.undef == Undef::Wholly && target.is_poison;
        let mut target = replay.scalar_text("", scalar_type, target);
        let source = if is_any { "undef".to_owned() } else { replay.scalar_text("", scalar_type, source) };
        if lanes.len() > 1 {
            target += &format!(" in {} {lane}", if ty.is_vector() { "lane" } else { "element" });
        }
        Difference { fault, lane, source, target }
    }

    /// Says what tells apart two lanes that may look alike.
    fn tell_nuance(&mut self, ty: &Type, source: &Scalar, target: &Scalar) {
        let [ours, theirs] = [Side::Source, Side::Target].map(|side| self.replay.name(side));
        let [from, to] = [source, target].map(|scalar| hexadecimal(&scalar.bits));
        let nuance = match ty.float_kind().map(|kind| [source, target].map(|it| Real::new(kind, &it.bits))) {
            Some([a, b]) if a.is_zero && b.is_zero => "only the sign of a zero differs".to_owned(),
            Some([a, b]) if a.is_nan && b.is_nan => {
                let changed = source.bits.xor(&target.bits);
                let part = if changed.popcount() == 1 && changed.is_negative() { "sign" } else { "payload" };
                format!("only the {part} of a NaN differs")
            }
            _ if !ty.is_pointer() => return,
            _ if from != to => format!("the address is {from} in {ours} and {to} in {theirs}"),
            _ if source.object != target.object => {
                format!("both addresses are {from}, but the pointers may not access the same object")
            }
            _ => format!("both addresses are {from}, but the pointers are based on different arguments"),
        };
        self.note("difference", nuance);
    }

    /// Lists the values that lead to the fault.
    pub fn tell_values(&mut self) {
        for (side, heading) in [(Side::Source, "source"), (Side::Target, "target")] {
            let mut values = Vec::new();
            for point in self.causes(side) {
                let step = self.replay.step(side, point.step);
                let is_shown = point.step != self.end(side)
                    && !step.values.result.is_empty()
                    && !matches!(step.instruction.op, Op::Alloca { .. });
                let Some(name) = result_name(step).filter(|_| is_shown && values.len() < MAX_VALUES) else {
                    continue;
                };
                let value =
                    self.replay.value_text(&name, &step.instruction.ty, &self.replay.values(&point).result);
                values.push((point.step, format!("{name} = {value}")));
            }
            values.sort();
            values.dedup_by(|later, earlier| later.1 == earlier.1);
            // The remarks already say all about one instruction and a `ret`.
            if !values.is_empty() && self.replay.run(side).steps.len() > 2 {
                self.note(heading, values.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join(", "));
            }
        }
    }

    /// Marks the value that each use of an undef input takes in the target.
    pub fn tell_undef(&mut self) {
        let (replay, mut marked) = (self.replay, 0);
        for point in if replay.follows_undef { self.causes(Side::Target) } else { Vec::new() } {
            let step = replay.step(point.side, point.step);
            let mut uses = Vec::new();
            for feed in replay.feeds(&point).iter().filter(|feed| !matches!(feed.origin, Origin::Step(_))) {
                let value = replay.value_text("", &feed.ty, feed.lanes);
                if value.contains(" from undef") {
                    let name = operand_name(step, feed).unwrap_or_else(|| "the constant".to_owned());
                    uses.push(format!("{name} as {}", value.replace(" from undef", "")));
                }
            }
            if uses.is_empty() || marked == MAX_UNDEF_USES || point.step == self.end(Side::Target) {
                continue;
            }
            let text = match (&step.instruction.op, step.values.result.is_empty()) {
                (Op::Freeze { .. }, false) => {
                    format!(
                        "chooses {}",
                        replay.value_text("", &step.instruction.ty, &replay.values(&point).result)
                    )
                }
                _ => format!("takes {}", listing(&uses)),
            };
            self.label_step(point.side, point.step, text);
            marked += 1;
        }
    }
}

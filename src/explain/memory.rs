//! Tells of memory: the bytes that differ, what it holds beforehand, and the sizes and deaths of objects.

use std::collections::BTreeMap;
use std::ops::Range;

use refines_check::Side;
use refines_check::counterexample::{Bits, Effect, Location, ObjectKind, Point, Scalar, Undef, Violation};
use refines_ir::Op;

use super::replay::Replay;
use super::story::Story;
use super::text::{bytes_text, hexadecimal, result_name};

/// How many bytes around a difference are shown.
const MAX_BYTES: u64 = 16;

/// How many values of memory that the functions did not write are listed.
const MAX_CONTENTS: usize = 4;

impl Story<'_, '_> {
    /// Marks the last writes of a byte that differs, and gives the headline.
    pub fn bytes(
        &mut self,
        violation: &Violation,
        at: &Location,
        neighbours: &BTreeMap<i64, [Scalar; 2]>,
    ) -> String {
        let (replay, Location { object, address }, [source, target]) = (self.replay, at, &violation.lanes[0]);
        let (place, mut around) = (replay.place_text(object, address), 0..1);
        for side in [Side::Target, Side::Source] {
            let before = self.end(side).saturating_sub(usize::from(violation.source_step.is_some()));
            let byte = if side == Side::Source { source } else { target };
            if (byte.is_poison || byte.undef == Undef::Wholly)
                && let Some(origin) = replay.place_on_entry(side, before, at)
            {
                self.note("memory", format!("on entry, {origin} holds i8 {}", byte_text(byte, "")));
            }
            let Some(step) = replay.last_write(side, before, object, address, 1) else {
                self.label_step(side, self.end(side), format!("{place} has not been written"));
                continue;
            };
            if side == Side::Target && target.is_poison && !replay.output(&Point::new(side, step)).is_empty()
            {
                self.trace_poison(Point::new(side, step), 0);
            }
            self.label_step(side, step, replay.write_text(side, step, &place));
            self.seeds.push(Point::new(side, step));
            let written = replay.written_around(side, step, address);
            around = around.start.min(written.start)..around.end.max(written.end);
        }
        self.tell_bytes(at, neighbours, around);
        self.tell_addresses();
        let [ours, theirs] = [Side::Source, Side::Target].map(|side| replay.name(side));
        if source.bits == target.bits && !target.is_poison {
            self.note("difference", "the bits are equal, but are not part of the same pointer".to_owned());
        }
        let [source, target] = [source, target].map(|byte| byte_text(byte, "0x"));
        format!("{theirs} leaves {target} at {place} where {ours} leaves {source}{}", self.moment(violation))
    }

    /// Marks where one side frees an object that the other keeps, and gives the headline.
    pub fn liveness(&mut self, violation: &Violation, object: &Bits) -> String {
        let replay = self.replay;
        let target_frees = self.mark_death(Side::Target, self.end(Side::Target), object);
        let [frees, keeps] =
            if target_frees { [Side::Target, Side::Source] } else { [Side::Source, Side::Target] };
        let name = replay.object_text(object);
        self.mark_death(frees, self.end(frees), object);
        self.label_step(keeps, self.end(keeps), format!("{name} is still alive"));
        format!(
            "{} has freed {name} and {} has not{}",
            replay.name(frees),
            replay.name(keeps),
            self.moment(violation)
        )
    }

    /// When the two memories are compared, unless that is at the return.
    fn moment(&mut self, violation: &Violation) -> String {
        let (replay, end) = (self.replay, self.end(Side::Target));
        if violation.source_step.is_some() {
            self.label_step(Side::Target, end, "memory is compared here".to_owned());
            return format!(", as seen by {}", replay.receiver(Side::Target, end));
        }
        let returns = matches!(replay.step(Side::Target, end).instruction.op, Op::Ret { .. });
        if returns { String::new() } else { ", on unwinding".to_owned() }
    }

    /// Shows where each side last writes, if the two differ. Pointers into different address spaces
    /// do not show that by their bits.
    fn tell_addresses(&mut self) {
        let replay = self.replay;
        let [source, target] = [Side::Source, Side::Target].map(|side| {
            let mut writes =
                replay.run(side).effects_until(self.end(side)).filter_map(|(_, effect)| match effect {
                    Effect::Write(at, _) => Some(&at.address),
                    _ => None,
                });
            writes.next_back().map(hexadecimal)
        });
        if let (true, Some(source), Some(target)) = (replay.has_address_spaces, source, target)
            && source != target
        {
            let [ours, theirs] = [Side::Source, Side::Target].map(|side| replay.name(side));
            self.note(
                "addresses",
                format!("in the default space, {ours} last writes at {source} and {theirs} at {target}"),
            );
        }
    }

    /// Shows the bytes of both memories at those offsets from the one that differs.
    fn tell_bytes(&mut self, at: &Location, bytes: &BTreeMap<i64, [Scalar; 2]>, offsets: Range<i64>) {
        let replay = self.replay;
        if offsets.end - offsets.start < 2 {
            return;
        }
        let rows = [0, 1].map(|side| {
            bytes.range(offsets.clone()).map(|(_, pair)| byte_text(&pair[side], "")).collect::<Vec<_>>()
        });
        let place = replay
            .place_text(&at.object, &at.address.add(&Bits::from_i64(at.address.width(), offsets.start)));
        let ([source, target], [ours, theirs]) =
            (rows.map(|row| row.join(" ")), [Side::Source, Side::Target].map(|side| replay.name(side)));
        self.note("bytes", format!("from {place} on, [{source}] in {ours} and [{target}] in {theirs}"));
    }

    /// Describes the bytes of an access, with what matters to the reason for its UB.
    pub fn access_text(&mut self, at: &Location, len: &Bits, why: &str) -> String {
        let (replay, Location { object, address }) = (self.replay, at);
        let text = format!("{} at {}", bytes_text(len), replay.place_text(object, address));
        if object.is_zero() {
            return text + ", through a pointer into no object";
        }
        if why.contains("misaligned") {
            let align = Bits::one(address.width()).shl_by(address.trailing_zeros()).to_biguint();
            return format!("{text}, whose address {} has alignment {align}", hexadecimal(address));
        }
        self.objects.extend(why.contains("outside").then(|| object.clone()));
        text
    }

    /// Marks the step, up to `last`, at which an object dies. Says whether it is dead by then.
    pub fn mark_death(&mut self, side: Side, last: usize, object: &Bits) -> bool {
        let replay = self.replay;
        let death = &replay.extents[object].death;
        let name = replay.object_text(object);
        if death.is_zero() {
            self.note("memory", format!("{name} was freed before the function was called"));
            return true;
        }
        let mut effects = replay.run(side).effects_until(last);
        let killer = effects.find(|&(_, effect)| match effect {
            Effect::Free(freed) => freed == object,
            Effect::Tick(time) => death.ule(time),
            _ => false,
        });
        let Some((step, _)) = killer else { return false };
        let text = match replay.step(side, step).instruction.op.as_call() {
            Some(_) if replay.kind_of(object) == Some(ObjectKind::Stack) => {
                format!("the life of {name} ends here")
            }
            Some(_) => format!("this call frees {name}"),
            None => format!("another thread frees {name} by here"),
        };
        self.label_step(side, step, text);
        true
    }

    /// Gives the sizes of the objects that matter, and what the loads that matter find in memory.
    pub fn tell_memory(&mut self) {
        let replay = self.replay;
        for object in std::mem::take(&mut self.objects) {
            let Some((name, address)) = replay.anchor(&object) else { continue };
            let extent = &replay.extents[&object];
            let (start, size) = (&extent.address, bytes_text(&extent.size));
            let place = match address.resize(start.width()).sub(start) {
                offset if offset.is_zero() => "the start".to_owned(),
                offset => format!("offset {}", offset.to_bigint()),
            };
            self.note("memory", format!("{name} points to {place} of an object of {size}"));
        }
        let causes = [Side::Target, Side::Source].into_iter().flat_map(|side| self.causes(side));
        let contents: Vec<String> = causes.filter_map(|point| replay.content_text(&point)).collect();
        contents.into_iter().take(MAX_CONTENTS).for_each(|content| self.note("memory", content));
    }
}

impl Replay<'_> {
    /// The offsets from `address` of the bytes near it that a step writes.
    fn written_around(&self, side: Side, step: usize, address: &Bits) -> Range<i64> {
        let range = self.run(side).effects_of(step).find_map(|effect| {
            let Effect::Write(at, len) = effect else { return None };
            let (before, len) = (address.sub(&at.address).to_u64()?, len.to_u64()?);
            let (shown, after) = (before % MAX_BYTES, len.checked_sub(before)?);
            Some(-(shown as i64)..after.min(MAX_BYTES - shown) as i64)
        });
        range.unwrap_or(0..1)
    }

    /// Where the byte that is at `at` after step `last` was on entry, if it has at most been copied since.
    fn place_on_entry(&self, side: Side, last: usize, at: &Location) -> Option<String> {
        let (mut at, mut last) = (at.clone(), Some(last));
        while let Some(step) = last.and_then(|last| self.last_write(side, last, &at.object, &at.address, 1)) {
            let call = self.step(side, step).instruction.op.as_call()?;
            let callee = self.run(side).definition.module.global(call.direct_callee()?).as_function()?;
            let (Some("memcpy" | "memmove"), [_, to, from, ..]) =
                (callee.intrinsic_name(), &self.step(side, step).values.operands[..])
            else {
                return None;
            };
            let offset = at.address.sub(to[0].address.as_ref()?);
            at =
                Location { object: from[0].object.clone()?, address: from[0].address.as_ref()?.add(&offset) };
            last = step.checked_sub(1);
        }
        self.is_given(&at.object).then(|| self.place_text(&at.object, &at.address))
    }

    /// Whether the environment fills an object before the function starts.
    fn is_given(&self, object: &Bits) -> bool {
        matches!(self.kind_of(object), None | Some(ObjectKind::Global | ObjectKind::Exclusive))
    }

    /// Where the poison that a load finds was on entry, if its bytes have been copied or written in part since.
    fn poison_on_entry(&self, point: &Point) -> Option<String> {
        let (side, last) = (point.side, point.step.checked_sub(1)?);
        let (object, address, len) =
            self.bytes_read(side, point.step).filter(|&(.., len)| len <= MAX_BYTES)?;
        let mut places = Vec::new();
        for offset in 0..len {
            let at = Location {
                object: object.clone(),
                address: address.add(&Bits::from_i64(address.width(), offset as i64)),
            };
            let is_clean = |step| {
                matches!(self.step(side, step).instruction.op, Op::Store { .. })
                    && self.output(&Point::new(side, step)).iter().all(|lane| !lane.is_poison)
            };
            if !self.last_write(side, last, &object, &at.address, 1).is_some_and(is_clean) {
                places.push(self.place_on_entry(side, last, &at)?);
            }
        }
        let (first, last) = places.first().zip(places.last())?;
        let place = if places.len() == 1 { first.clone() } else { format!("a byte from {first} to {last}") };
        self.values(point)
            .result
            .iter()
            .any(|lane| lane.is_poison)
            .then(|| format!("on entry, {place} holds poison"))
    }

    /// What a step that writes to `place` does.
    fn write_text(&self, side: Side, index: usize, place: &str) -> String {
        let step = self.step(side, index);
        let Op::Store { value, pointer, .. } = &step.instruction.op else {
            return format!("writes to {place}");
        };
        let [value, pointer] = [(value, 0), (pointer, 1)].map(|(operand, position)| {
            self.value_text("", &step.body().type_of(operand), &step.values.operands[position])
        });
        format!("stores {value} at {pointer}")
    }

    /// What a load finds, if the environment put it there.
    fn content_text(&self, point: &Point) -> Option<String> {
        let (side, step) = (point.side, self.step(point.side, point.step));
        let (object, address, _) = self.bytes_read(side, point.step)?;
        let is_unknown = |writer: &Point| {
            self.run(side).effects_of(writer.step).any(|effect| matches!(effect, Effect::Clobber(_)))
        };
        let since = match self.supplier(point) {
            // Poison that the load's own metadata makes was never in memory.
            _ if object.is_zero()
                || !self.values(point).poison_causes.is_empty()
                || self.first_undefined().is_some_and(|it| (side, it.0) == (Side::Target, point.step)) =>
            {
                return None;
            }
            Some(writer) if is_unknown(&writer) => {
                let is_call = self.step(side, writer.step).instruction.op.as_call().is_some();
                format!(
                    "after {}{}",
                    if is_call { "the call of " } else { "" },
                    self.receiver(side, writer.step)
                )
            }
            None if self.is_given(&object) => "on entry".to_owned(),
            _ => return self.poison_on_entry(point),
        };
        let (ty, name) = (&step.instruction.ty, result_name(step)?);
        let value = self.value_text(&name, ty, &self.values(point).result);
        Some(format!("{since}, {} holds {ty} {value}", self.place_text(&object, &address)))
    }

    /// What a report calls an object.
    pub fn object_text(&self, object: &Bits) -> String {
        match (self.anchor(object), self.kind_of(object)) {
            (Some((name, _)), None | Some(ObjectKind::Exclusive)) => format!("the object of {name}"),
            (Some((name, _)), _) => name,
            (None, _) => "the object".to_owned(),
        }
    }
}

fn byte_text(byte: &Scalar, prefix: &str) -> String {
    match byte.undef {
        _ if byte.is_poison => "poison".to_owned(),
        Undef::Wholly => "undef".to_owned(),
        _ => format!("{prefix}{:02X}", byte.bits.to_biguint()),
    }
}

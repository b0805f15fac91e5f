//! Intrinsics that move lanes, or make them from their positions.

use refines_term::Term;

use super::Application;
use crate::encoder::Encoder;
use crate::encoding::{PoisonRule, Result};
use crate::value::{Lane, Value, scalar};

impl Encoder<'_, '_> {
    pub(super) fn vector_intrinsic(&mut self, call: &Application<'_>) -> Result<Option<Value>> {
        let (t, args) = (self.t, &call.args);
        let factor =
            |prefix| call.name.strip_prefix(prefix)?.parse::<usize>().ok().filter(|&factor| factor > 1);
        if let Some(factor) = factor("vector.interleave") {
            self.expect_signature(call, call.takes(factor, factor))?;
            return Ok(Some((0..args[0].len()).flat_map(|index| call.lanes(index)).collect()));
        }
        if let Some(factor) = factor("vector.deinterleave") {
            self.expect_signature(call, call.takes(1, 1) && factor <= args[0].len())?;
            return Ok(Some(
                (0..factor).flat_map(|first| args[0][first..].iter().copied().step_by(factor)).collect(),
            ));
        }
        Ok(Some(match call.name {
            "stepvector" => {
                let mut next = 0..;
                self.uniform(call.ty, Term::FALSE, |_, width| t.int(width, next.next().unwrap_or_default()))?
            }
            "get.active.lane.mask" => self.active_lanes(call)?,
            "vector.reverse" if call.takes(1, 1) => args[0].iter().rev().copied().collect(),
            "vector.extract" | "vector.insert" => self.subvector(call)?,
            "vector.splice" | "vector.splice.left" | "vector.splice.right" if call.takes(3, 2) => {
                self.splice(call)?
            }
            "vector.compress" if call.takes(3, 1) => self.compress(call)?,
            "vector.extract.last.active" if call.takes(3, 1) => {
                self.expect_mask(call, 1, 0)?;
                self.expect_signature(call, *call.types[0].scalar() == call.types[2])?;
                let choose = |rest, (&lane, &mask): (&Lane, &Lane)| self.select(&[mask], &[lane], &[rest])[0];
                scalar(args[0].iter().zip(&args[1]).fold(args[2][0], choose))
            }
            "vector.match" if call.takes(3, 1) => self.matching_lanes(call)?,
            _ => return Ok(None),
        }))
    }

    /// Checks that one argument has an `i1` for each lane of another.
    pub(super) fn expect_mask(&self, call: &Application<'_>, mask: usize, of: usize) -> Result<()> {
        let is_mask = call.types[mask].scalar().int_width() == Some(1);
        self.expect_signature(call, is_mask && call.args[mask].len() == call.args[of].len())
    }

    fn active_lanes(&mut self, call: &Application<'_>) -> Result<Value> {
        let (t, base, bound) = (self.t, call.args[0][0], call.args[1][0]);
        let (width, poison) = (t.width(base.bits).max(32) + 1, t.or(base.poison, bound.poison));
        let (base, bound) = (t.zext(base.bits, width), t.zext(bound.bits, width));
        let lane = |index: usize| Lane::new(t.ult(t.add(base, t.int(width, index as u64)), bound), poison);
        Ok((0..self.lane_types(call.ty)?.len()).map(lane).collect())
    }

    /// `vector.extract` and `vector.insert`.
    fn subvector(&mut self, call: &Application<'_>) -> Result<Value> {
        let inserts = call.name == "vector.insert";
        let position = if inserts { 2 } else { 1 };
        self.expect_signature(call, call.takes(position + 1, 1))?;
        let (whole, part) = (&call.args[0], if inserts { &call.types[1] } else { call.ty });
        let first = self.scaled(part, self.immediate(call, position)?.cast_unsigned());
        let end = first.saturating_add(self.member_count(part));
        if end > whole.len() as u64 {
            return self.poison_result(call, "the part ends past the last lane");
        }
        let range = first as usize..end as usize;
        if !inserts {
            return Ok(whole[range].into());
        }
        Ok(whole[..range.start].iter().chain(&call.args[1]).chain(&whole[range.end..]).copied().collect())
    }

    fn splice(&mut self, call: &Application<'_>) -> Result<Value> {
        let (offset, length) = (self.immediate(call, 2)?, call.args[0].len() as i64);
        let first = match call.name {
            "vector.splice.right" => length - offset,
            "vector.splice" if offset < 0 => length + offset,
            _ => offset,
        };
        if !(0..=length).contains(&first) {
            return self.poison_result(call, "the offset is past the last lane");
        }
        Ok(call.args[0]
            .iter()
            .chain(&call.args[1])
            .skip(first as usize)
            .take(length as usize)
            .copied()
            .collect())
    }

    fn poison_result(&mut self, call: &Application<'_>, why: &'static str) -> Result<Value> {
        self.poison_when(Term::TRUE, PoisonRule::Operation(why));
        self.poison(call.ty)
    }

    /// From the last lane to the first, each one that is selected pushes those after it up by one.
    fn compress(&mut self, call: &Application<'_>) -> Result<Value> {
        self.expect_mask(call, 1, 0)?;
        self.expect_signature(call, call.types[0] == call.types[2])?;
        let (t, mask) = (self.t, &call.args[1]);
        let (mut packed, mut count) = (call.args[0].clone(), t.zero(32));
        for (&lane, selected) in call.args[0].iter().zip(mask).rev() {
            let pushed: Value = [lane].into_iter().chain(packed.iter().copied()).collect();
            packed = crate::value::ite(t, selected.bits, &pushed, &packed);
            count = t.add(count, t.zext(selected.bits, 32));
        }
        let poison = t.any(mask.iter().map(|lane| lane.poison));
        let lane = |(index, (&chosen, &filler)): (usize, (&Lane, &Lane))| {
            Lane::ite(t, t.ult(t.int(32, index as u64), count), chosen, filler).or_poison(t, poison)
        };
        Ok(packed.iter().zip(&call.args[2]).enumerate().map(lane).collect())
    }

    fn matching_lanes(&mut self, call: &Application<'_>) -> Result<Value> {
        self.expect_mask(call, 2, 0)?;
        self.expect_signature(call, call.types[0].scalar() == call.types[1].scalar())?;
        let (t, wanted) = (self.t, &call.args[1]);
        let poison = t.any(wanted.iter().map(|lane| lane.poison));
        let is_wanted = |lane: &Lane| {
            Lane::new(
                t.any(wanted.iter().map(|other| t.eq(lane.bits, other.bits))),
                t.or(lane.poison, poison),
            )
        };
        let found: Value = call.args[0].iter().map(is_wanted).collect();
        Ok(self.select(&call.args[2], &found, &vec![Lane::defined(Term::FALSE); found.len()]))
    }
}

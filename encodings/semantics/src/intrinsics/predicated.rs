//! The `llvm.vp` intrinsics that touch no memory: operations under a mask and an explicit length.

use refines_ir::{BinaryOp, CastOp, IntPredicate};
use refines_term::Term;

use super::Application;
use super::reduce::Combine;
use crate::encoder::Encoder;
use crate::encoding::{PoisonRule, Result};
use crate::value::{Lane, Value, scalar};

impl Encoder<'_, '_> {
    pub(super) fn predicated_intrinsic(&mut self, call: &Application<'_>) -> Result<Option<Value>> {
        let Some(name) = call.name.strip_prefix("vp.") else { return Ok(None) };
        let count = call.args.len();
        let is_memory = ["load", "gather", "strided"].iter().any(|word| name.starts_with(word));
        if is_memory || count < 3 || call.types[count - 1].int_width() != Some(32) {
            return Ok(None);
        }
        match name {
            "select" | "merge" => return self.predicated_select(call).map(Some),
            "splice" => return self.predicated_splice(call).map(Some),
            _ => {}
        }
        let mut plain = Application { name, ..call.clone() };
        plain.args.truncate(count - 2);
        plain.types.truncate(count - 2);
        let (mask, length) = (&call.args[count - 2], call.args[count - 1][0]);
        self.expect_mask(call, count - 2, count - 2)?;
        self.expect_signature(
            call,
            plain.args.iter().all(|value| value.len() == 1 || value.len() == mask.len()),
        )?;
        let enabled = self.enabled_lanes(mask, length);
        if let Some(combine) = name.strip_prefix("reduce.").and_then(Combine::named) {
            return self.predicated_reduction(combine, &plain, &enabled).map(Some);
        }
        if name == "cttz.elts" {
            self.expect_signature(call, plain.takes(2, 1))?;
            let lanes = self.or_number(&enabled, &plain.args[0], 0);
            return Ok(Some(scalar(self.first_set_lane(&plain, &lanes, length.bits))));
        }
        let Some(result) = self.unpredicated(&plain, &enabled, length)? else { return Ok(None) };
        self.expect_signature(call, result.len() == enabled.len())?;
        Ok(Some(self.only_enabled(&enabled, &result)))
    }

    /// The mask, with the lanes from `length` on turned off. A length past the last lane is UB.
    pub(crate) fn enabled_lanes(&mut self, mask: &[Lane], length: Lane) -> Value {
        let t = self.t;
        let too_long = t.or(length.poison, t.ugt(length.bits, t.int(32, mask.len() as u64)));
        self.undefined_when(too_long, "the explicit vector length may be past the last lane");
        self.before(mask, Lane::defined(length.bits))
    }

    /// The mask, with the lanes from `length` on turned off.
    fn before(&self, mask: &[Lane], length: Lane) -> Value {
        let t = self.t;
        let lane = |(index, lane): (usize, &Lane)| {
            let within = t.ult(t.int(32, index as u64), length.bits);
            Lane::new(t.and(within, lane.bits), t.or(length.poison, t.and(within, lane.poison)))
        };
        mask.iter().enumerate().map(lane).collect()
    }

    fn only_enabled(&mut self, enabled: &[Lane], value: &[Lane]) -> Value {
        let t = self.t;
        let lane = |(enabled, lane): (&Lane, &Lane)| {
            let disabled =
                self.poison_when(t.not(enabled.bits), PoisonRule::Operation("the lane is disabled"));
            lane.or_poison(t, t.or(enabled.poison, disabled))
        };
        enabled.iter().zip(value).map(lane).collect()
    }

    /// The value, with `number` in the disabled lanes.
    fn or_number(&self, enabled: &[Lane], value: &[Lane], number: u64) -> Value {
        let filler = Lane::defined(self.t.int(self.t.width(value[0].bits), number));
        self.select(enabled, value, &vec![filler; value.len()])
    }

    /// The result in every lane. Only the enabled ones can have UB.
    fn unpredicated(
        &mut self,
        call: &Application<'_>,
        enabled: &[Lane],
        length: Lane,
    ) -> Result<Option<Value>> {
        let (t, first) = (self.t, &call.args[0]);
        if let Some(op) = BinaryOp::from_name(call.name) {
            self.expect_signature(call, call.takes(2, 2))?;
            // A disabled lane divides 0 by 1.
            let divides = matches!(op, BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem);
            let [lhs, rhs] = [0, 1].map(|position| match divides {
                true => self.or_number(enabled, &call.args[position], position as u64),
                false => call.args[position].clone(),
            });
            return Ok(Some(
                lhs.into_iter().zip(rhs).map(|(a, b)| self.binary(op, call.flags, a, b)).collect(),
            ));
        }
        Ok(Some(match (call.name, CastOp::from_name(call.name)) {
            ("trunc" | "zext" | "sext" | "ptrtoint" | "inttoptr", Some(op)) => {
                let (from, to) = (self.lane_width(call.types[0].scalar()), self.lane_width(call.ty.scalar()));
                let is_resized = matches!(op, CastOp::Trunc | CastOp::ZExt | CastOp::SExt);
                self.expect_signature(call, !is_resized || (op == CastOp::Trunc) == (to < from))?;
                self.cast(op, call.flags, &call.types[0], call.ty, first)?
            }
            ("icmp", _) if call.takes(2, 2) && call.types[0].scalar().is_int() => {
                let Some(predicate) = call.words.first().and_then(|word| IntPredicate::from_name(word))
                else {
                    return Ok(None);
                };
                first
                    .iter()
                    .zip(&call.args[1])
                    .map(|(&a, &b)| self.compare(predicate, call.flags, a, b))
                    .collect()
            }
            ("splat", _) => enabled.iter().map(|_| first[0]).collect(),
            ("reverse", _) => {
                let from = |index: usize| Lane::defined(t.sub(length.bits, t.int(32, index as u64 + 1)));
                (0..first.len()).map(|index| self.extract_element(first, from(index))).collect()
            }
            _ => {
                return self
                    .integer_intrinsic(call)?
                    .map_or_else(|| self.mirrored_float(call), |value| Ok(Some(value)));
            }
        }))
    }

    fn predicated_select(&mut self, call: &Application<'_>) -> Result<Value> {
        self.expect_signature(call, call.takes(4, 1) && call.types[1] == call.types[2])?;
        self.expect_mask(call, 0, 1)?;
        let [condition, if_true, if_false, length] = [0, 1, 2, 3].map(|position| &call.args[position]);
        let chosen = if call.name == "vp.merge" {
            self.select(&self.before(condition, length[0]), if_true, if_false)
        } else {
            let enabled = self.enabled_lanes(&vec![Lane::defined(Term::TRUE); condition.len()], length[0]);
            self.only_enabled(&enabled, &self.select(condition, if_true, if_false))
        };
        self.apply_fast_math(call.flags, call.ty, chosen)
    }

    fn predicated_reduction(
        &mut self,
        combine: Combine,
        call: &Application<'_>,
        enabled: &[Lane],
    ) -> Result<Value> {
        self.expect_signature(call, call.takes(2, 1) && call.types.iter().all(|ty| ty.scalar() == call.ty))?;
        let mut lanes: Vec<Lane> = call.args.iter().flatten().copied().collect();
        let is_enabled = |index: usize| index.checked_sub(1).map_or(Term::TRUE, |lane| enabled[lane].bits);
        self.in_any_order(combine, call, &mut lanes, is_enabled)?;
        let mut total = lanes[0];
        for (&lane, &enabled) in lanes[1..].iter().zip(enabled) {
            let next = self.combine_lanes(combine, call.flags, call.ty, total, lane)?;
            total = self.select(&[enabled], &[next], &[total])[0];
        }
        Ok(scalar(total))
    }

    fn predicated_splice(&mut self, call: &Application<'_>) -> Result<Value> {
        self.expect_signature(call, call.takes(6, 2) && call.types[4] == call.types[5])?;
        self.expect_mask(call, 3, 0)?;
        let (t, offset, mask) = (self.t, self.immediate(call, 2)?, &call.args[3]);
        let (split, shift) = (call.args[4][0], t.signed(32, offset));
        self.enabled_lanes(mask, split);
        let enabled = self.enabled_lanes(mask, call.args[5][0]);
        let first = if offset < 0 { t.add(split.bits, shift) } else { shift };
        self.undefined_when(t.uge(first, split.bits), "the offset is past the first vector's length");
        let mut result = Value::new();
        for index in 0..mask.len() {
            let at = t.add(first, t.int(32, index as u64));
            let early = self.extract_element(&call.args[0], Lane::defined(at));
            let late = self.extract_element(&call.args[1], Lane::defined(t.sub(at, split.bits)));
            result.push(Lane::ite(t, t.ult(at, split.bits), early, late));
        }
        Ok(self.only_enabled(&enabled, &result))
    }
}

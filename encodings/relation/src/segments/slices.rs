//! Scalable vectors for every `vscale` at once, by following one slice of each.
//!
//! `vscale` is an unknown power of two within its range. Each scalable vector is divided into the same unknown number of
//! slices, of a few lanes each, and a value here is the slice with one unknown index. What is proved of that slice
//! holds of them all, as long as no other slice goes into it:
//!
//! - An operation that works lane by lane, or that interleaves, makes a slice from the same slice of its operands.
//!   A splat, `stepvector`, `insertelement` and a mask of active lanes are told by the index. Any other is refused.
//! - No scalar depends on the index. One that is taken out of a vector is unknown.
//! - The source never takes a choice that the target makes for each slice as one that it makes only once.
//! - Where the two sides order the accesses of two slices differently, those must not overlap
//!   ([`order`](super::order)).
//! - A rule that asks for the size of a scalable type leaves a mark in the world, which voids the proof.

use refines_ir::{BinaryOp, Instruction, Op, Operand, Type, TypeKind};
use refines_semantics::intrinsics::{is_elementwise, vector_length};
use refines_semantics::machine::Context;
use refines_semantics::model::{Assumption, Definition, Error, Result, World};
use refines_semantics::value::{Lane, Value, scalar};
use refines_semantics::{execute, shape};
use refines_term::{Op as TermOp, Substitution, Term, Terms};

use super::code::Code;
use super::machine::SegmentMachine;
use super::values::{Env, has_picks, interleaves, operand, unknown};
use crate::side::Side;

/// The width of a position in a vector. No vector that is followed has as many lanes as fit in 31 bits.
pub const POSITION_BITS: u32 = 32;

/// The largest `vscale` of a range that is followed, and the most lanes for each unit of it.
const MAX_VSCALE: u32 = 1 << 16;
const MAX_LANES: u32 = 1 << 10;

/// The largest `vscale` that each architecture allows: vectors of 2048 bits in SVE, and of 65536 in RISC-V's V extension.
const ARCHITECTURES: [(&str, u32); 3] = [("aarch64", 16), ("arm64", 16), ("riscv", 1024)];

/// The unknowns that say which slice is followed.
#[derive(Clone, Copy)]
pub struct Slices {
    /// How many there are for each unit of `vscale`.
    pub per_unit: u32,
    /// The variable that is the logarithm of `vscale`, and `vscale`.
    pub exponent: Term,
    pub vscale: Term,
    /// The index of the slice, and the narrow variable that it is made from.
    pub index: Term,
    pub variable: Term,
    /// That `vscale` is in its range.
    in_range: Term,
}

/// Whether the pair has scalable vectors, and a largest `vscale`.
pub fn has_slices(source: Definition<'_>, target: Definition<'_>) -> bool {
    largest_vscale(source).is_some() && !lengths([source, target]).is_empty()
}

/// The largest `vscale` of a function, and whether only its architecture says so.
fn largest_vscale(side: Definition<'_>) -> Option<(u32, bool)> {
    let stated = side.function.attributes.vscale_range().and_then(|(_, most)| most);
    let known =
        || ARCHITECTURES.iter().find(|(name, _)| side.module.triple().is_some_and(|it| it.starts_with(name)));
    let largest = stated.map(|most| (most, false)).or_else(|| Some((known()?.1, true)));
    largest.filter(|&(most, _)| most <= MAX_VSCALE)
}

/// The lanes that the scalable vectors of two functions have for each unit of `vscale`.
fn lengths(sides: [Definition<'_>; 2]) -> Vec<u32> {
    fn collect(ty: &Type, lengths: &mut Vec<u32>) {
        match ty.kind() {
            _ if !ty.is_scalable() => {}
            TypeKind::Vector { lanes, .. } => lengths.push(*lanes),
            TypeKind::Struct { fields, .. } => fields.iter().for_each(|field| collect(field, lengths)),
            _ => lengths.push(u32::MAX),
        }
    }
    let mut found = Vec::new();
    for body in sides.iter().flat_map(|side| &side.function.body) {
        body.values.values().for_each(|value| collect(&value.ty, &mut found));
        body.instructions()
            .flat_map(Instruction::operands)
            .for_each(|it| collect(&body.type_of(it), &mut found));
    }
    found
}

/// Whether an instruction takes or gives a scalable vector.
pub fn is_scalable(code: &Code<'_>, instruction: &Instruction) -> bool {
    instruction.ty.is_scalable()
        || instruction.operands().iter().any(|it| code.body.type_of(it).is_scalable())
}

impl Slices {
    /// Makes the world's values slices. Gives the unknowns, and what holds of them.
    pub fn new(t: &Terms, world: &mut World<'_>, sides: [Definition<'_>; 2]) -> Result<(Self, [Term; 2])> {
        let lengths = lengths(sides);
        let ty = &sides[0].function.ty;
        if ty.params.iter().chain([&ty.result]).any(Type::is_scalable)
            || lengths.iter().any(|&it| it > MAX_LANES)
        {
            return Err(Error::Declined("a scalable value has no slices"));
        }
        let (most, is_assumed) = largest_vscale(sides[0]).ok_or(Error::Declined("vscale has no limit"))?;
        let least = sides[0].function.attributes.vscale_range().map_or(1, |(least, _)| least.max(1));
        if least > most {
            return Err(Error::Declined("no vscale is in the range"));
        }
        if is_assumed {
            world.assume(Assumption::ArchitecturalVscale);
        }
        let per_unit =
            1 << lengths.iter().map(|it| it.trailing_zeros()).min().unwrap_or(0).min(MAX_LANES.ilog2());
        world.slices = Some(per_unit);
        let (exponent, bits) = (t.var(5), most.ilog2() + 1);
        let powers = (0..bits).rev().map(|power| t.eq(exponent, t.int(5, power.into())));
        let vscale =
            t.zext(powers.reduce(|high, low| t.concat(high, low)).unwrap_or(Term::TRUE), POSITION_BITS);
        let [least, most] = [least, most].map(|it| t.int(5, it.ilog2().into()));
        let in_range = t.and(t.ule(least, exponent), t.ule(exponent, most));
        let variable = t.var(bits + per_unit.ilog2());
        let index = t.zext(variable, POSITION_BITS);
        let slices = Self { per_unit, exponent, vscale, index, variable, in_range };
        Ok((slices, [in_range, t.ult(index, slices.count(t))]))
    }

    /// So many for each unit of `vscale`.
    pub fn scaled(self, t: &Terms, amount: u32) -> Term {
        t.mul(self.vscale, t.int(POSITION_BITS, amount.into()))
    }

    /// How many slices a vector has.
    pub fn count(self, t: &Terms) -> Term {
        self.scaled(t, self.per_unit)
    }

    /// Where in its vector a lane lies of a slice that has so many.
    pub fn position(self, t: &Terms, lanes: usize, lane: usize) -> Term {
        let [lanes, lane] = [lanes, lane].map(|it| t.int(POSITION_BITS, it as u64));
        t.add(t.mul(self.index, lanes), lane)
    }

    /// A term where `vscale` is 1.
    pub fn at_unit(self, t: &Terms, term: Term) -> Term {
        let mut unit = Substitution::anywhere();
        unit.insert(self.exponent, t.zero(t.width(self.exponent)));
        unit.apply(t, term)
    }
}

/// Where a lane lies in a value of that type, which has so many here, and how many it has in all.
pub fn place_of(m: &SegmentMachine<'_, '_>, ty: &Type, lanes: usize, lane: usize) -> [Term; 2] {
    let t = m.terms();
    match m.slices.filter(|_| ty.is_scalable()) {
        Some(slices) => [slices.position(t, lanes, lane), slices.scaled(t, slices.per_unit * lanes as u32)],
        None => [lane, lanes].map(|it| t.int(POSITION_BITS, it as u64)),
    }
}

/// The remainder of a division. It needs no divider if the divisor is a power of two for every `vscale`.
pub fn remainder(m: &mut SegmentMachine<'_, '_>, dividend: Term, divisor: Term) -> Term {
    let t = m.terms();
    let low_bits = t.sub(divisor, t.int(t.width(divisor), 1));
    let is_power = m.slices.is_some_and(|slices| {
        let unknowns = t.cone(&[divisor]).into_iter().filter(|&it| t.op(it) == TermOp::Var);
        let is_other = t.or(t.is_zero(divisor), t.is_nonzero(t.and(divisor, low_bits)));
        unknowns.eq([slices.exponent]) && m.prover.refutes(is_other, &[slices.in_range])
    });
    if is_power { t.and(dividend, low_bits) } else { t.urem(dividend, divisor) }
}

/// The slice of a result for which the rules would need more than the slices of its operands.
pub fn compute<'m>(
    m: &mut SegmentMachine<'_, 'm>,
    env: &Env,
    instruction: &'m Instruction,
    operands: &[Value],
) -> Result<Option<Value>> {
    let (t, code, Some(slices)) = (m.terms(), m.code(), m.slices) else { return Ok(None) };
    let (ty, name) = (&instruction.ty, code.definition.module.intrinsic_of(instruction));
    if let (Op::Binary { op: BinaryOp::URem, .. }, true) = (&instruction.op, ty.is_int())
        && !has_picks(m, operands[1][0])
    {
        let lane = execute::result_of(m, instruction, operands)?[0];
        return Ok(Some(scalar(Lane {
            bits: remainder(m, operands[0][0].bits, operands[1][0].bits),
            ..lane
        })));
    }
    if !is_scalable(code, instruction) && !matches!(name, Some("vscale" | "experimental.get.vector.length")) {
        return Ok(None);
    }
    let mut shared =
        instruction.operands().into_iter().zip(operands).enumerate().filter(|(position, (it, _))| {
            !code.body.type_of(it).is_scalable()
                && (*position != 1 || !matches!(instruction.op, Op::InsertElement { .. }))
        });
    if m.side == Side::Source
        && ty.is_scalable()
        && shared.any(|(_, (_, it))| it.iter().any(|&it| has_picks(m, it)))
    {
        return Err(Error::Declined("the lanes of a vector of the source share a use of undef"));
    }
    let count = shape::lane_types(m, ty)?.len();
    let positions = (0..count).map(|lane| slices.position(t, count, lane));
    Ok(Some(match (&instruction.op, name) {
        (Op::ShuffleVector { lhs, mask, .. }, _) => {
            match lhs.as_local().and_then(|id| code.body.instruction_of(id)).map(|it| &it.op) {
                Some(Op::InsertElement { element, index, .. })
                    if is_zero(index) && mask.iter().all(|it| *it == Some(0)) =>
                {
                    Value::from_elem(operand(m, env, element)?[0], count)
                }
                _ => unknown(m, ty)?,
            }
        }
        (Op::InsertElement { .. }, _) => {
            let (index, width) = (operands[2][0], t.width(operands[2][0].bits).max(POSITION_BITS));
            if has_picks(m, index) {
                return Err(Error::Declined("the index of a lane may be undef"));
            }
            let (at, all) = (t.zext(index.bits, width), t.zext(place_of(m, ty, count, 0)[1], width));
            let lanes = positions.zip(&operands[0]).map(|(position, &old)| {
                Lane::ite(t, t.eq(at, t.zext(position, width)), operands[1][0], old)
                    .or_poison(t, t.or(index.poison, t.uge(at, all)))
            });
            lanes.collect()
        }
        (Op::ExtractElement { vector, index }, _) => {
            let is_mask =
                |it: &&Instruction| code.definition.module.intrinsic_of(it) == Some("get.active.lane.mask");
            match vector
                .as_local()
                .and_then(|id| code.body.instruction_of(id))
                .filter(is_mask)
                .filter(|it| is_zero(index) && is_bare(it))
            {
                Some(mask) => {
                    let bounds =
                        [operand(m, env, mask.operands()[1])?[0], operand(m, env, mask.operands()[2])?[0]];
                    scalar(active_lane(m, bounds, t.zero(POSITION_BITS)))
                }
                None => unknown(m, ty)?,
            }
        }
        (Op::Call(_), Some(name)) if is_elementwise(name) || interleaves(name) => return Ok(None),
        (Op::Call(_), _) if !is_bare(instruction) => {
            return Err(Error::Declined("a call for all slices has attributes"));
        }
        (_, Some("vscale")) => {
            let bits = t.resize(slices.vscale, shape::lane_width(m, ty));
            scalar(Lane::new(bits, t.is_zero(bits)))
        }
        (_, Some("experimental.get.vector.length")) => {
            let most = t.as_u64(operands[2][0].bits).filter(|it| (1..=MAX_LANES.into()).contains(it));
            let (Some(most), Term::TRUE) = (most, operands[3][0].bits) else { return Ok(None) };
            scalar(vector_length(m, operands[1][0], slices.scaled(t, most as u32))?)
        }
        (_, Some("stepvector")) => {
            let width = shape::lane_width(m, ty.scalar());
            positions.map(|position| Lane::defined(t.resize(position, width))).collect()
        }
        (_, Some("get.active.lane.mask")) => {
            positions.map(|position| active_lane(m, [operands[1][0], operands[2][0]], position)).collect()
        }
        (Op::Call(_), _) => return Err(Error::Declined("an operation goes across the slices of a vector")),
        _ => return Ok(None),
    }))
}

fn is_zero(index: &Operand) -> bool {
    index.as_constant().and_then(|it| it.as_u64()) == Some(0)
}

/// Whether a call states nothing of its operands or its result.
fn is_bare(instruction: &Instruction) -> bool {
    instruction.attachment("range").is_none()
        && instruction.op.as_call().is_some_and(|call| {
            call.return_attributes.is_empty() && call.args.iter().all(|it| it.attributes.is_empty())
        })
}

/// The lane at that position of `llvm.get.active.lane.mask`.
fn active_lane(m: &mut SegmentMachine<'_, '_>, mut operands: [Lane; 2], position: Term) -> Lane {
    m.separate_lanes(&mut operands);
    let (t, [base, bound]) = (m.terms(), operands);
    let width = t.width(base.bits).max(POSITION_BITS);
    let [from, to, position] = [base.bits, bound.bits, position].map(|it| t.zext(it, width));
    Lane::new(t.and(t.ult(from, to), t.ult(position, t.sub(to, from))), t.or(base.poison, bound.poison))
}

//! The values in a segment: those that it starts from, and those that it computes.
//!
//! Each lane of a vector is a set of its own, and its picks of undef are numbered as if it were a scalar. So a lane
//! of the target has the very terms of the source's value in the pass that it stands for.

use refines_ir::{BinaryOp, CastOp, Flags, Instruction, IntPredicate, Op, Operand, Type, ValueId};
use refines_semantics::intrinsics::is_elementwise;
use refines_semantics::machine::{Context, Machine};
use refines_semantics::model::{Error, Result};
use refines_semantics::value::{Lane, Provenance, Reach, Value, scalar};
use refines_semantics::{execute, shape};
use refines_term::{Term, Terms};

use super::accesses::steps_inside;
use super::machine::SegmentMachine;
use super::{extremes, folds, slices};
use crate::marks::PICK;
use crate::side::Side;

/// The values that have been defined since the segment began.
pub type Env = imbl::OrdMap<ValueId, Value>;

/// An operation on two terms.
pub type Operation = fn(&Terms, Term, Term) -> Term;

/// The value of an operand.
pub fn operand(m: &mut SegmentMachine<'_, '_>, env: &Env, operand: &Operand) -> Result<Value> {
    match operand {
        Operand::Local(id) => value(m, env, *id),
        Operand::Constant(constant) => m.constant(constant),
        Operand::Metadata(_) | Operand::InlineAsm(_) => Ok(Value::new()),
    }
}

/// What a value is. One that is not defined yet is what it would be now.
pub fn value(m: &mut SegmentMachine<'_, '_>, env: &Env, id: ValueId) -> Result<Value> {
    let (code, at) = (m.code(), m.half());
    if let Some(value) = env.get(&id).or(m.segment.outer[at].get(&id)) {
        return Ok(value.clone());
    }
    let recompute = |m: &mut SegmentMachine<'_, '_>, env: &Env| match m.code().computation_of(id) {
        Some(instruction) => m.aside(|m| compute(m, env, instruction)).map(|(value, _)| value),
        None => unknown(m, &m.code().body.values[id].ty),
    };
    if !code.is_available(id, m.segment.start[at]) {
        return recompute(m, env);
    }
    let found = match (code.body.values[id].definition, m.side) {
        (refines_ir::Definition::Argument(position), Side::Source) => {
            m.on(Side::Target, |m| value(m, &Env::new(), m.code().body.argument(position)))?
        }
        (_, _) if !code.is_root(id) => recompute(m, &Env::new())?,
        (_, Side::Source) => match m.segment.partners.get(&id) {
            Some(&partner) => m.on(Side::Target, |m| value(m, &Env::new(), partner))?,
            None => unknown(m, &code.body.values[id].ty)?,
        },
        (_, Side::Target) => root(m, id)?,
    };
    m.segment.outer[at].insert(id, found.clone());
    Ok(found)
}

/// A root of the target, of which nothing is claimed.
pub fn root(m: &mut SegmentMachine<'_, '_>, id: ValueId) -> Result<Value> {
    let defined = &m.codes[1].body.values[id];
    if let refines_ir::Definition::Argument(position) = defined.definition {
        return Ok(m.arguments[position].clone());
    }
    if !m.unknowns.contains_key(&id) {
        let value = unknown(m, &defined.ty)?;
        m.unknowns.insert(id, value);
    }
    Ok(m.unknowns[&id].clone())
}

/// Any set of values in each lane.
pub fn unknown(m: &mut SegmentMachine<'_, '_>, ty: &Type) -> Result<Value> {
    let (t, types) = (m.terms(), shape::lane_types(m, ty)?);
    let lane = |ty: &Type| {
        let anywhere = || Provenance::none(t).anywhere_in(t, Reach::ANY.without(Reach::WILDCARD), true);
        let provenance = ty.is_pointer().then(anywhere);
        let plain = Lane { bits: t.var(shape::lane_width(m, ty)), poison: t.var(1), provenance };
        m.undefs().opaque(t, plain, t.var(1))
    };
    Ok(types.iter().map(lane).collect())
}

pub fn has_picks(m: &SegmentMachine<'_, '_>, lane: Lane) -> bool {
    lane.terms().any(|term| m.terms().marks(term) & PICK != 0)
}

/// The result of an instruction that only computes.
pub fn compute<'m>(m: &mut SegmentMachine<'_, 'm>, env: &Env, instruction: &'m Instruction) -> Result<Value> {
    let is_call = instruction.op.as_call().is_some();
    let mut operands = Vec::new();
    for (position, used) in instruction.operands().into_iter().enumerate() {
        operands.push(if is_call && position == 0 { Value::new() } else { operand(m, env, used)? });
    }
    m.execution.span = instruction.span;
    let sliced = slices::compute(m, env, instruction, &operands)?;
    let extreme = extremes::narrowed(m, instruction, &operands);
    let mut result = match &instruction.op {
        _ if sliced.is_some() || extreme.is_some() => sliced.or(extreme).unwrap_or_default(),
        Op::ShuffleVector { mask, .. } => {
            let open = if m.options().llvm_version >= 17 { shape::poison_value } else { shape::undef_value };
            let (mut lanes, all) = (open(m, &instruction.ty)?, all_lanes(&operands));
            for (lane, index) in lanes.iter_mut().zip(mask.iter().cycle()) {
                *lane = index.map_or(*lane, |index| all[index as usize]);
            }
            lanes
        }
        _ => {
            let apart = separated(m, instruction, operands.clone())?;
            let mut result = execute::result_of(m, instruction, &apart)?;
            // Unless it is poison, it is the sum that the other side may have in its place.
            if matches!(instruction.op, Op::Binary { op: BinaryOp::Or, .. })
                && instruction.flags.contains(Flags::DISJOINT)
            {
                for (index, lane) in result.iter_mut().enumerate() {
                    lane.bits = m.terms().add(apart[0][index].bits, apart[1][index].bits);
                }
            }
            if m.side == Side::Source && spreads_undef(m, instruction, &operands, &result) {
                return Err(Error::Declined("the lanes of a vector of the source share a use of undef"));
            }
            result
        }
    };
    if let ([lane], Side::Target, Op::GetElementPtr { .. }) = (&mut result[..], m.side, &instruction.op)
        && !has_picks(m, *lane)
        && steps_inside(m, instruction, operands[0][0], *lane)
    {
        lane.poison = operands[0][0].poison;
    }
    for lane in &mut result {
        let t = m.terms();
        *lane = m.undefs().limit(t, *lane, false).map_or(*lane, |(opaque, _)| opaque);
        // The source would have UB if such a condition were not one value. When it branches may depend on the slice,
        // as no scalar that a segment starts from may.
        let may_depend = m.side == Side::Target && (m.slices.is_none() || !m.segment.is_aside);
        if let Some(&guard) = m.segment.branches.get(lane).filter(|_| may_depend) {
            *lane = Lane::ite(t, guard, Lane::defined(m.plain(lane.bits)), *lane);
        }
    }
    if !m.segment.is_aside {
        take_pass_guards(m, instruction, &mut result);
        folds::follow(m, instruction, &operands, &mut result);
    }
    Ok(result)
}

/// Gives the lanes of a mask that folds a tail the terms that say when the source makes its passes, where they are equal.
fn take_pass_guards(m: &mut SegmentMachine<'_, '_>, instruction: &Instruction, mask: &mut Value) {
    let (t, name) = (m.terms(), m.code().definition.module.intrinsic_of(instruction));
    let may_be_mask = matches!(instruction.op, Op::ICmp { predicate: IntPredicate::Ule, .. })
        || name == Some("get.active.lane.mask");
    if m.side == Side::Source
        || !may_be_mask
        || !instruction.ty.is_vector()
        || mask.len() > m.segment.unmasked.len()
    {
        return;
    }
    for lane in mask {
        let guard = m.segment.unmasked[0];
        if has_picks(m, *lane) || !m.never_by_exits(t.or(lane.poison, t.ne(lane.bits, guard))) {
            return;
        }
        *lane = Lane::defined(guard);
        m.segment.unmasked.pop_front();
        m.segment.is_masked = true;
    }
}

/// Whether one use of undef may go into several lanes of a vector. Taking those for sets of their own would give the
/// source more behaviours than it has.
fn spreads_undef(
    m: &SegmentMachine<'_, '_>,
    instruction: &Instruction,
    operands: &[Value],
    result: &[Lane],
) -> bool {
    let shared = match &instruction.op {
        Op::InsertElement { .. } => &operands[2..],
        _ if m.code().definition.module.intrinsic_of(instruction).is_some_and(interleaves) => &[],
        _ => operands,
    };
    let is_cast = matches!(instruction.op, Op::Cast { .. });
    let mut narrow =
        shared.iter().filter(|it| it.len() < result.len() || is_cast && it.len() > result.len()).flatten();
    (instruction.ty.is_vector() || matches!(instruction.op, Op::Select { .. } | Op::Call(_)))
        && narrow.any(|&lane| has_picks(m, lane))
}

/// Whether the intrinsic of that name interleaves vectors, or undoes that.
pub fn interleaves(name: &str) -> bool {
    name.starts_with("vector.interleave") || name.starts_with("vector.deinterleave")
}

fn all_lanes(values: &[Value]) -> Vec<Lane> {
    values.iter().flatten().copied().collect()
}

/// The operands, with picks of their own wherever two lanes may go into one.
fn separated(
    m: &mut SegmentMachine<'_, '_>,
    instruction: &Instruction,
    mut operands: Vec<Value>,
) -> Result<Vec<Value>> {
    if operands.iter().flatten().filter(|&&lane| has_picks(m, lane)).nth(1).is_none() {
        return Ok(operands);
    }
    let name = m.code().definition.module.intrinsic_of(instruction);
    let only_moves = match &instruction.op {
        Op::ExtractElement { index, .. } | Op::InsertElement { index, .. } => index.as_constant().is_some(),
        Op::ExtractValue { .. } => true,
        _ if name.is_some_and(interleaves) => true,
        _ => {
            name.is_some_and(|name| {
                ["vector.reverse", "vector.splice"].iter().any(|moves| name.starts_with(moves))
            }) && operands[1..].iter().all(|value| value.len() > 1 || !has_picks(m, value[0]))
        }
    };
    let count = operands.iter().map(|value| value.len()).max().unwrap_or(0);
    let is_lanewise = match &instruction.op {
        Op::Cast { op: CastOp::BitCast, .. } => shape::lane_types(m, &instruction.ty)?.len() == count,
        Op::ExtractElement { .. } | Op::InsertElement { .. } | Op::InsertValue { .. } => false,
        Op::Call(_) => name.is_some_and(is_elementwise),
        _ => true,
    };
    if only_moves {
        return Ok(operands);
    }
    if !is_lanewise {
        let mut all = all_lanes(&operands);
        m.separate_lanes(&mut all);
        operands.iter_mut().flatten().zip(all).for_each(|(lane, apart)| *lane = apart);
        return Ok(operands);
    }
    for value in &mut operands {
        if value.len() == 1 && has_picks(m, value[0]) {
            *value = Value::from_elem(value[0], count);
        }
    }
    for index in 0..count {
        let mut lanes: Vec<&mut Lane> =
            operands.iter_mut().filter_map(|value| value.get_mut(index)).collect();
        let mut apart: Vec<Lane> = lanes.iter().map(|lane| **lane).collect();
        match (&instruction.op, &mut apart[..]) {
            (Op::Select { .. }, [condition, a, b]) => {
                [*condition, *a, *b] = separated_select(m, [*condition, *a, *b])
            }
            (Op::Select { .. }, _) => {}
            _ => m.separate_lanes(&mut apart),
        }
        lanes.iter_mut().zip(apart).for_each(|(lane, apart)| **lane = apart);
    }
    Ok(operands)
}

/// Only one arm is used, so the two may share their picks.
pub fn separated_select(m: &mut SegmentMachine<'_, '_>, [condition, a, b]: [Lane; 3]) -> [Lane; 3] {
    let mut parts = [scalar(condition), Value::from_slice(&[a, b])];
    m.separate(&mut parts);
    [parts[0][0], parts[1][0], parts[1][1]]
}

/// When a lane is poison or has several values.
pub fn is_undefined(m: &mut SegmentMachine<'_, '_>, lane: Lane) -> Term {
    let (t, plain) = (m.terms(), m.plain_lane(lane));
    t.any([lane.poison, plain.poison, lane.differs(t, plain)])
}

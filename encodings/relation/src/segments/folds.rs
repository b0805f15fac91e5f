//! Reductions, as multisets: an associative and commutative operation gives the same in any order.
//!
//! Each lane that is computed from an accumulator is noted with the parts that have gone into it. The source's lane
//! is at most as defined as the fold of its parts, and the target's is that fold. Two folds are compared part by part.

use std::rc::Rc;

use refines_ir::{BinaryOp, Flags, FloatOp, Instruction, Op, Type};
use refines_semantics::machine::Context;
use refines_semantics::model::{Assumption, Result};
use refines_semantics::value::{Lane, Value};
use refines_term::{Bits, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::Code;
use super::machine::SegmentMachine;
use super::values::{has_picks, separated_select, unknown};
use crate::side::Side;

/// How many of the source's folds one of the target's is compared with.
const MAX_CANDIDATES: usize = 3;

/// An operation whose operands may be regrouped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Mul,
    And,
    Or,
    Xor,
    SMin,
    SMax,
    UMin,
    UMax,
    /// With `reassoc` among those flags.
    FAdd(Flags),
    /// The same, and the bits of 1.0.
    FMul(Flags, u64),
}

/// One operand of a fold, which is the identity unless its guard holds.
#[derive(Clone, Copy)]
struct Part {
    guard: Term,
    lane: Lane,
    /// What the same part is likely to have on the other side.
    key: Term,
}

struct Fold {
    operator: Operator,
    parts: Vec<Part>,
}

/// The folds of a segment.
#[derive(Default)]
pub struct Folds {
    of: [FxHashMap<Lane, Rc<Fold>>; 2],
    /// The source's, in the order in which they were made.
    made: Vec<Lane>,
    /// The lanes of the target's accumulators at the start.
    seeds: FxHashSet<Lane>,
}

impl Operator {
    /// The operation of an instruction, or of the reduction that it calls. A difference is a sum.
    pub fn of(code: &Code<'_>, instruction: &Instruction) -> Option<Self> {
        let name = match &instruction.op {
            Op::Binary { op: BinaryOp::Sub, .. } => "add",
            Op::FloatBinary { op: FloatOp::FSub, .. } => "fadd",
            Op::Binary { .. } | Op::FloatBinary { .. } => instruction.op.name(),
            _ => code
                .definition
                .module
                .intrinsic_of(instruction)
                .map(|name| name.strip_prefix("vector.reduce.").unwrap_or(name))?,
        };
        let may_regroup = instruction.flags.contains(Flags::REASSOC);
        Some(match (name, instruction.ty.scalar().to_string().as_str()) {
            ("add", _) => Self::Add,
            ("mul", _) => Self::Mul,
            ("and", _) => Self::And,
            ("or", _) => Self::Or,
            ("xor", _) => Self::Xor,
            ("smin", _) => Self::SMin,
            ("smax", _) => Self::SMax,
            ("umin", _) => Self::UMin,
            ("umax", _) => Self::UMax,
            ("fadd", "half" | "float" | "double") if may_regroup => Self::FAdd(instruction.flags),
            ("fmul", "float") if may_regroup => Self::FMul(instruction.flags, 1f32.to_bits().into()),
            ("fmul", "double") if may_regroup => Self::FMul(instruction.flags, 1f64.to_bits()),
            _ => return None,
        })
    }

    fn identity(self, t: &Terms, width: u32) -> Term {
        match self {
            Self::Add | Self::Or | Self::Xor | Self::UMax => t.zero(width),
            Self::Mul => t.int(width, 1),
            Self::And | Self::UMin => t.ones(width),
            Self::SMin => t.constant(Bits::signed_max(width)),
            Self::SMax | Self::FAdd(_) => t.constant(Bits::signed_min(width)),
            Self::FMul(_, one) => t.int(width, one),
        }
    }

    fn is_identity(self, t: &Terms, bits: Term) -> bool {
        let ignores_sign = matches!(self, Self::FAdd(flags) if flags.contains(Flags::NSZ));
        bits == self.identity(t, t.width(bits)) || ignores_sign && bits == t.zero(t.width(bits))
    }

    /// The operation on terms, unless it is one of floating point.
    fn function(self) -> Option<fn(&Terms, Term, Term) -> Term> {
        Some(match self {
            Self::Add => Terms::add,
            Self::Mul => Terms::mul,
            Self::And => Terms::and,
            Self::Or => Terms::or,
            Self::Xor => Terms::xor,
            Self::SMin => Terms::smin,
            Self::SMax => Terms::smax,
            Self::UMin => Terms::umin,
            Self::UMax => Terms::umax,
            Self::FAdd(_) | Self::FMul(..) => return None,
        })
    }

    /// The fast-math flags that any instruction of the fold may have.
    fn flags(self) -> Flags {
        if let Self::FAdd(flags) | Self::FMul(flags, _) = self { flags } else { Flags::default() }
    }
}

impl Part {
    fn value(self, t: &Terms, operator: Operator) -> Lane {
        Lane::ite(t, self.guard, self.lane, Lane::defined(operator.identity(t, t.width(self.lane.bits))))
    }
}

fn fold_of(m: &SegmentMachine<'_, '_>, lane: Lane) -> Option<Rc<Fold>> {
    m.segment.folds.of[m.half()].get(&lane).cloned()
}

fn note(m: &mut SegmentMachine<'_, '_>, lane: Lane, operator: Operator, parts: Vec<Part>) {
    if fold_of(m, lane).is_none() && m.terms().as_const(lane.bits).is_none() {
        let at = m.half();
        m.segment.folds.of[at].insert(lane, Rc::new(Fold { operator, parts }));
        m.segment.folds.made.extend((m.side == Side::Source).then_some(lane));
    }
}

/// The parts of the fold of some lanes.
fn parts_of(m: &mut SegmentMachine<'_, '_>, operator: Operator, lanes: &[Lane]) -> Vec<Part> {
    let (t, mut parts) = (m.terms(), Vec::new());
    for &lane in lanes {
        match fold_of(m, lane).filter(|fold| fold.operator == operator) {
            Some(fold) => parts.extend(&fold.parts),
            None if lane.poison == Term::FALSE && operator.is_identity(t, lane.bits) => {}
            None => {
                let plain = m.plain(lane.bits);
                let masked = t
                    .as_ite(plain)
                    .filter(|&(_, it, other)| operator.is_identity(t, other) && t.as_const(it).is_none());
                parts.push(Part { guard: Term::TRUE, lane, key: masked.map_or(plain, |(_, it, _)| it) });
            }
        }
    }
    // The least or the greatest of two members of a set is a member.
    if matches!(operator, Operator::SMin | Operator::SMax | Operator::UMin | Operator::UMax) {
        let mut seen = FxHashSet::default();
        parts.retain(|part| seen.insert((part.guard, part.lane)));
    }
    parts
}

/// The value of a fold, if there is a term for it.
fn total(m: &mut SegmentMachine<'_, '_>, operator: Operator, width: u32, parts: &[Part]) -> Option<Lane> {
    let t = m.terms();
    let mut lanes: Vec<Lane> = parts.iter().map(|part| part.value(t, operator)).collect();
    m.separate_lanes(&mut lanes);
    let Some((first, rest)) = lanes.split_first() else {
        return Some(Lane::defined(operator.identity(t, width)));
    };
    let bits =
        rest.iter().try_fold(first.bits, |bits, lane| Some(operator.function()?(t, bits, lane.bits)))?;
    Some(Lane::new(bits, t.any(lanes.iter().map(|lane| lane.poison))))
}

/// The source's accumulator at the start of a segment: the fold of the target's lanes.
pub fn seed(m: &mut SegmentMachine<'_, '_>, operator: Operator, ty: &Type, lanes: &[Lane]) -> Result<Lane> {
    let parts = m.on(Side::Target, |m| parts_of(m, operator, lanes));
    for &part in &parts {
        m.segment.folds.seeds.insert(part.lane);
        m.on(Side::Target, |m| note(m, part.lane, operator, vec![part]));
    }
    let lane = match total(m, operator, m.terms().width(lanes[0].bits), &parts) {
        Some(lane) => lane,
        None => unknown(m, ty)?[0],
    };
    m.on(Side::Source, |m| note(m, lane, operator, parts));
    Ok(lane)
}

/// Notes the folds among the lanes of a result. Where one of the target's is the source's, it takes that lane.
pub fn follow(
    m: &mut SegmentMachine<'_, '_>,
    instruction: &Instruction,
    operands: &[Value],
    result: &mut Value,
) {
    let (t, code) = (m.terms(), m.code());
    if m.segment.folds.seeds.is_empty() {
        return;
    }
    if let (Op::Select { .. }, [conditions, a, b]) = (&instruction.op, operands) {
        for (index, &lane) in result.iter().enumerate() {
            follow_choice(
                m,
                instruction.flags,
                [conditions[index % conditions.len()], a[index], b[index]],
                lane,
            );
        }
        return;
    }
    let Some(operator) = Operator::of(code, instruction) else { return };
    let has_attributes = instruction.op.as_call().is_some_and(|call| {
        !call.return_attributes.is_empty() || call.args.iter().any(|it| !it.attributes.is_empty())
    });
    let adds_poison =
        instruction.flags != operator.flags() || has_attributes || instruction.attachment("range").is_some();
    if m.side == Side::Target && adds_poison {
        return;
    }
    let reduces = code
        .definition
        .module
        .intrinsic_of(instruction)
        .is_some_and(|name| name.starts_with("vector.reduce."));
    for (index, &lane) in result.iter().enumerate() {
        let mut lanes: Vec<Lane> = match reduces {
            true => operands.iter().flatten().copied().collect(),
            false => operands.iter().filter_map(|value| value.get(index).copied()).collect(),
        };
        match instruction.op {
            Op::Binary { op: BinaryOp::Sub, .. } => lanes[1].bits = t.neg(lanes[1].bits),
            Op::FloatBinary { op: FloatOp::FSub, .. } => {
                lanes[1].bits = t.xor(lanes[1].bits, t.constant(Bits::signed_min(t.width(lane.bits))))
            }
            _ => {}
        }
        if reduces || lanes.iter().any(|&lane| fold_of(m, lane).is_some_and(|it| it.operator == operator)) {
            let parts = parts_of(m, operator, &lanes);
            note(m, lane, operator, parts);
        }
    }
    let is_final = instruction.result.is_some_and(|id| code.outlives_pass(id, m.segment.start[1]));
    if let ([lane], Side::Target, true) = (&mut result[..], m.side, is_final) {
        *lane = source_lane_for(m, *lane).unwrap_or(*lane);
    }
}

/// Notes the fold of a choice between two folds, which a `select` or a phi makes.
pub fn follow_choice(
    m: &mut SegmentMachine<'_, '_>,
    flags: Flags,
    [condition, a, b]: [Lane; 3],
    result: Lane,
) {
    let t = m.terms();
    let Some(operator) = fold_of(m, a).or_else(|| fold_of(m, b)).map(|fold| fold.operator) else { return };
    if a == b || !operator.flags().contains(flags) {
        return;
    }
    let (mut only_a, mut only_b, mut both) = (Vec::new(), parts_of(m, operator, &[b]), Vec::new());
    for part in parts_of(m, operator, &[a]) {
        match only_b.iter().position(|other| other.lane == part.lane) {
            Some(at) => both.push((part, only_b.remove(at).guard)),
            None => only_a.push(part),
        }
    }
    let width = t.width(result.bits);
    let common =
        both.iter().map(|&(part, other)| Part { guard: t.ite(condition.bits, part.guard, other), ..part });
    let mut parts: Vec<Part> = common.collect();
    if has_picks(m, condition) {
        // Each part has picks of its own, so one pick can decide only about one part.
        let arms = total(m, operator, width, &only_a).zip(total(m, operator, width, &only_b));
        let Some((a, b)) = arms.filter(|_| both.iter().all(|(part, other)| part.guard == *other)) else {
            return;
        };
        let [condition, a, b] = separated_select(m, [condition, a, b]);
        let lane = Lane::ite(t, condition.bits, a, b).or_poison(t, condition.poison);
        parts.push(Part { guard: Term::TRUE, lane, key: m.plain(lane.bits) });
    } else {
        let when = |condition| move |part: Part| Part { guard: t.and(condition, part.guard), ..part };
        parts.extend(only_a.into_iter().map(when(condition.bits)));
        parts.extend(only_b.into_iter().map(when(t.not(condition.bits))));
        if !m.never(condition.poison, &[]) {
            let lane = Lane::new(operator.identity(t, width), condition.poison);
            parts.push(Part { guard: Term::TRUE, lane, key: condition.bits });
        }
    }
    note(m, result, operator, parts);
}

/// The lane of the source that a fold of the target refines here, if it has all of an accumulator.
fn source_lane_for(m: &mut SegmentMachine<'_, '_>, lane: Lane) -> Option<Lane> {
    let (theirs, folds) = (fold_of(m, lane)?, &m.segment.folds);
    let seeds = |fold: &Fold| -> FxHashSet<Lane> {
        fold.parts.iter().map(|part| part.lane).filter(|lane| folds.seeds.contains(lane)).collect()
    };
    let wanted = seeds(&theirs);
    let is_alike = |ours: &Lane| {
        let ours = &folds.of[0][ours];
        (ours.operator, ours.parts.len()) == (theirs.operator, theirs.parts.len()) && seeds(ours) == wanted
    };
    let candidates: Vec<Lane> =
        folds.made.iter().rev().copied().filter(is_alike).take(MAX_CANDIDATES).collect();
    let guard = m.segment.guard;
    let ours = candidates.into_iter().find(|&ours| is_refined(m, guard, ours, theirs.operator, &[lane]))?;
    Some(ours)
}

/// Whether the fold of the target's lanes refines the source's lane when the guard holds.
pub fn is_refined(
    m: &mut SegmentMachine<'_, '_>,
    guard: Term,
    ours: Lane,
    operator: Operator,
    lanes: &[Lane],
) -> bool {
    let (t, width) = (m.terms(), m.terms().width(ours.bits));
    let others =
        |lane: &Lane| *lane != ours && (lane.poison != Term::FALSE || !operator.is_identity(t, lane.bits));
    let may_repeat = matches!(operator, Operator::SMin | Operator::SMax | Operator::UMin | Operator::UMax);
    let copies = lanes.iter().filter(|&&lane| lane == ours).count();
    if operator.function().is_none() {
        m.assume(Assumption::Reassoc);
    }
    if !lanes.iter().any(others) && (copies == 1 || copies > 1 && may_repeat) {
        return true;
    }
    let mut of_source = m.on(Side::Source, |m| parts_of(m, operator, &[ours]));
    let (mut pairs, mut left) = (Vec::new(), Vec::new());
    for part in m.on(Side::Target, |m| parts_of(m, operator, lanes)) {
        let found = of_source.iter().position(|other| other.key == part.key);
        match found.or_else(|| of_source.iter().position(|other| m.prover.may_equal(other.key, part.key))) {
            Some(at) => pairs.push((of_source.remove(at).value(t, operator), part.value(t, operator))),
            None => left.push(part),
        }
    }
    let Some(rest) = total(m, operator, width, &of_source).zip(total(m, operator, width, &left)) else {
        return false;
    };
    pairs.into_iter().chain([rest]).all(|(ours, theirs)| {
        let differs = t.and(guard, m.mismatch(ours, theirs));
        m.never_by_exits(differs) || m.never_at_all(differs, &[])
    })
}

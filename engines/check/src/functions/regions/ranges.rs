//! Guesses the signed range of each integer phi of the source, by abstract interpretation. Nothing trusts it.

use refines_ir::{
    BinaryOp, BlockId, CastOp, Flags, Instruction, IntPredicate, IntRange, Op, Operand, ValueId,
};
use rustc_hash::FxHashMap;

use super::code::{Code, Kind, locals_of};

/// The most phis that one guess takes in, and how far back it follows other values.
const MAX_PHIS: usize = 40;
const MAX_DEPTH: u32 = 6;

/// After so many rounds a bound that still moves is given up. Two more rounds then try to get it back.
const ROUNDS_BEFORE_WIDENING: usize = 3;
const MAX_ROUNDS: usize = 12;

/// The least and the greatest value.
type Interval = (i128, i128);

type Edge = (BlockId, BlockId);

struct Guesser<'c, 'm> {
    code: &'c Code<'m>,
    /// Nothing for a phi that no value has reached yet.
    phis: FxHashMap<ValueId, Option<Interval>>,
    /// For each value, how it compares with others on some edges.
    tests: FxHashMap<ValueId, Vec<(Edge, IntPredicate, &'c Operand)>>,
}

/// The ranges of the phis that some values depend on, where there is something to say.
pub(super) fn guess(code: &Code<'_>, mut values: Vec<ValueId>) -> Vec<(ValueId, IntRange)> {
    let mut guesser = Guesser { code, phis: FxHashMap::default(), tests: FxHashMap::default() };
    let (mut next, mut phis) = (0, Vec::new());
    while let Some(&value) = values.get(next).filter(|_| phis.len() < MAX_PHIS) {
        next += 1;
        let Some(instruction) = code.body().instruction_of(value).filter(|it| width_of(it).is_some()) else {
            continue;
        };
        if matches!(instruction.op, Op::Phi { .. }) && width_of(instruction) > Some(1) {
            phis.push(value);
        }
        let new = locals_of(instruction)
            .filter(|it| code.kind_of(instruction) != Kind::Pinned && !values.contains(it));
        values.extend(new.collect::<Vec<_>>());
    }
    phis.sort_unstable();
    guesser.phis.extend(phis.iter().map(|&it| (it, None)));
    for (from, block) in &code.body().blocks {
        if let Op::CondBr { condition, if_true, if_false } = &block.terminator().op {
            guesser.note_test(condition, true, (from, *if_true));
            guesser.note_test(condition, false, (from, *if_false));
        }
    }
    let rounds =
        (0..MAX_ROUNDS).take_while(|&round| guesser.update(&phis, Some(round >= ROUNDS_BEFORE_WIDENING)));
    if rounds.count() == MAX_ROUNDS {
        return Vec::new();
    }
    (0..2).for_each(|_| _ = guesser.update(&phis, None));
    let range = |phi: ValueId| {
        let bits = code.body().values[phi].ty.int_width()?;
        let (low, high) = guesser.phis[&phi].filter(|&it| it != whole(bits))?;
        let [start, end] = [low, high + 1].map(|it| (it.rem_euclid(1 << bits) as u128).into());
        Some((phi, IntRange { bits, start, end }))
    };
    phis.iter().copied().filter_map(range).collect()
}

fn width_of(instruction: &Instruction) -> Option<u32> {
    instruction.ty.int_width().filter(|&it| it <= 64)
}

fn whole(width: u32) -> Interval {
    (-(1 << (width - 1)), (1 << (width - 1)) - 1)
}

fn join(a: Interval, b: Interval) -> Interval {
    (a.0.min(b.0), a.1.max(b.1))
}

impl<'c> Guesser<'c, '_> {
    fn note_test(&mut self, condition: &'c Operand, holds: bool, edge: Edge) {
        use IntPredicate::*;
        let is_constant =
            |it: &Operand, value: bool| it.as_constant().and_then(|it| it.as_u64()) == Some(value.into());
        let parts = match condition.as_local().and_then(|it| self.code.floating(it)).map(|it| &it.op) {
            Some(Op::ICmp { predicate, lhs, rhs }) => {
                // Each with its negation, and the two with their operands swapped.
                let all = [
                    [Eq, Ne, Eq, Ne],
                    [Ult, Uge, Ugt, Ule],
                    [Ugt, Ule, Ult, Uge],
                    [Slt, Sge, Sgt, Sle],
                    [Sgt, Sle, Slt, Sge],
                ];
                let found =
                    all.iter().find_map(|row| Some((row, row[..2].iter().position(|it| it == predicate)?)));
                let Some((row, at)) = found.map(|(row, at)| (row, at ^ usize::from(!holds))) else { return };
                for (value, predicate, other) in [(lhs, row[at], rhs), (rhs, row[at + 2], lhs)] {
                    value
                        .as_local()
                        .into_iter()
                        .for_each(|it| self.tests.entry(it).or_default().push((edge, predicate, other)));
                }
                return;
            }
            Some(Op::Binary { op: BinaryOp::And, lhs, rhs }) if holds => [lhs, rhs],
            Some(Op::Binary { op: BinaryOp::Or, lhs, rhs }) if !holds => [lhs, rhs],
            Some(Op::Select { condition, if_true, if_false }) if holds && is_constant(if_false, false) => {
                [condition, if_true]
            }
            Some(Op::Select { condition, if_true, if_false }) if !holds && is_constant(if_true, true) => {
                [condition, if_false]
            }
            _ => return,
        };
        let is_test = |it: &&Operand| {
            it.as_local()
                .and_then(|it| self.code.floating(it))
                .is_some_and(|it| matches!(it.op, Op::ICmp { .. }))
        };
        for part in parts.into_iter().filter(is_test).collect::<Vec<_>>() {
            self.note_test(part, holds, edge);
        }
    }

    /// Computes each phi again, and says whether any has changed. Without `widens`, a range may shrink.
    fn update(&mut self, phis: &[ValueId], widens: Option<bool>) -> bool {
        let mut has_changed = false;
        for &value in phis {
            let (Some(phi), Some(block)) =
                (self.code.body().instruction_of(value), self.code.block_of(value))
            else {
                continue;
            };
            let (Op::Phi { incoming }, Some(all)) = (&phi.op, width_of(phi).map(whole)) else { continue };
            let new = incoming.iter().filter_map(|it| self.on_edge(&it.0, (it.1, block), 0)).reduce(join);
            let new = match (self.phis[&value], new, widens) {
                (Some(old), Some(new), Some(false)) => Some(join(old, new)),
                (Some(old), Some(new), Some(true)) => {
                    let low = if new.0 >= old.0 {
                        old.0
                    } else {
                        [0, -1, all.0].into_iter().find(|&it| it <= new.0).unwrap_or(all.0)
                    };
                    Some((low, if new.1 > old.1 { all.1 } else { old.1 }))
                }
                (old, new, _) => new.or(old),
            };
            has_changed |= self.phis.insert(value, new) != Some(new);
        }
        has_changed
    }

    /// Nothing if no value gets there.
    fn on_edge(&self, operand: &Operand, edge: Edge, depth: u32) -> Option<Interval> {
        use IntPredicate::*;
        let (flow, width) =
            (&self.code.flow, self.code.body().type_of(operand).int_width().unwrap_or(64).min(64));
        let Some(value) = operand.as_local() else {
            let bits =
                operand.as_constant().filter(|it| it.ty().int_width() <= Some(64)).and_then(|it| it.as_u64());
            return Some(
                bits.map_or(whole(width), |it| [i128::from(it) << (128 - width) >> (128 - width); 2].into()),
            );
        };
        let (mut low, mut high) = match (self.phis.get(&value), self.code.body().instruction_of(value)) {
            (Some(known), _) => (*known)?,
            (_, Some(instruction)) if depth < MAX_DEPTH && width_of(instruction).is_some() => {
                self.result(instruction, edge, depth + 1)?
            }
            _ => whole(width),
        };
        for &((from, to), predicate, other) in
            self.tests.get(&value).into_iter().flatten().filter(|_| depth < MAX_DEPTH)
        {
            if (from, to) != edge && !(flow.predecessors(to) == [from] && flow.dominates(to, edge.0)) {
                continue;
            }
            let Some((least, most)) = self.on_edge(other, edge, (depth + 1).max(MAX_DEPTH - 2)) else {
                continue;
            };
            let step = i128::from(matches!(predicate, Slt | Ult | Sgt | Ugt));
            match predicate {
                Eq => (low, high) = (low.max(least), high.min(most)),
                Ne if least == most => {
                    (low, high) = (low + i128::from(low == least), high - i128::from(high == most))
                }
                Slt | Sle => high = high.min(most - step),
                Sgt | Sge => low = low.max(least + step),
                Ult | Ule if least >= 0 => (low, high) = (low.max(0), high.min(most - step)),
                Ugt | Uge if low >= 0 && least >= 0 => low = low.max(least + step),
                _ => {}
            }
        }
        (low <= high).then_some((low, high))
    }

    fn result(&self, instruction: &Instruction, edge: Edge, depth: u32) -> Option<Interval> {
        let (width, of) = (width_of(instruction)?, |it| self.on_edge(it, edge, depth));
        let (all, bits) =
            (whole(width), |it: &Operand| self.code.body().type_of(it).int_width().filter(|&it| it <= 64));
        let (low, high) = match &instruction.op {
            Op::Cast { op: CastOp::SExt | CastOp::Trunc, value } if bits(value).is_some() => of(value)?,
            Op::Cast { op: CastOp::ZExt, value } => match of(value)? {
                (low, high) if low >= 0 || instruction.flags.contains(Flags::NNEG) => {
                    (low.max(0), high.max(0))
                }
                _ => (0, (1 << bits(value)?) - 1),
            },
            Op::Select { if_true, if_false, .. } => {
                [of(if_true), of(if_false)].into_iter().flatten().reduce(join)?
            }
            Op::Binary { op, lhs, rhs } => {
                let (a, b) = (of(lhs)?, of(rhs)?);
                let (are_natural, unsigned) =
                    (a.0 >= 0 && b.0 >= 0, if a.0 >= 0 { a } else { (0, (1 << width) - 1) });
                match op {
                    BinaryOp::Add => (a.0 + b.0, a.1 + b.1),
                    BinaryOp::Sub => (a.0 - b.1, a.1 - b.0),
                    BinaryOp::Mul if are_natural => (a.0 * b.0, a.1 * b.1),
                    BinaryOp::Shl if are_natural && b.1 < 64 => (a.0 << b.0, a.1 << b.1),
                    BinaryOp::LShr if (0..64).contains(&b.0) => {
                        (if b.0 == b.1 { unsigned.0 >> b.0 } else { 0 }, unsigned.1 >> b.0)
                    }
                    BinaryOp::UDiv if b.0 > 0 => (unsigned.0 / b.1, unsigned.1 / b.0),
                    BinaryOp::URem if b.0 >= 0 => (0, b.1),
                    BinaryOp::And => {
                        [a, b].into_iter().filter(|it| it.0 >= 0).map(|it| (0, it.1)).min().unwrap_or(all)
                    }
                    BinaryOp::Or | BinaryOp::Xor if are_natural => {
                        (0, ((a.1.max(b.1) + 1) as u128).next_power_of_two() as i128 - 1)
                    }
                    _ => all,
                }
            }
            _ => all,
        };
        let saturates = instruction.flags.contains(Flags::NSW) && low <= all.1 && high >= all.0;
        Some(if saturates || all.0 <= low && high <= all.1 { (low.max(all.0), high.min(all.1)) } else { all })
    }
}

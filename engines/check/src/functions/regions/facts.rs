//! What is true of the source's values whenever it enters a region without UB.

use refines_ir::{
    AttributeKind, Attributes, BlockId, Definition, Flags, Instruction, IntPredicate, IntRange, Keyword,
    Metadata, Op, Operand, ValueId,
};
use rustc_hash::FxHashSet;

use super::code::{Code, Kind, locals_of};
use super::partition::Partition;

/// How many dominators are looked at, and how many of their conditions are kept.
const MAX_DOMINATORS: usize = 48;
const MAX_GUARDS: usize = 10;

/// A condition is kept if it shares a value with the region within so many floating instructions.
const REACH: u32 = 5;

const NO_UNDEF: AttributeKind = AttributeKind::Keyword(Keyword::NoUndef);
const NON_NULL: AttributeKind = AttributeKind::Keyword(Keyword::NonNull);

/// An `icmp` that the source need not contain.
#[derive(Clone)]
pub(super) struct Comparison {
    pub predicate: IntPredicate,
    pub lhs: Operand,
    pub rhs: Operand,
    /// What `lhs` is first masked with.
    pub mask: Option<Operand>,
}

impl Comparison {
    pub fn locals(&self) -> impl Iterator<Item = ValueId> {
        [&self.lhs, &self.rhs].into_iter().filter_map(Operand::as_local)
    }
}

/// What the instructions that dominate a region show.
#[derive(Default)]
pub(super) struct Facts {
    /// Branches with the block that they have gone to, and calls of `llvm.assume`.
    pub guards: Vec<(Instruction, Option<BlockId>)>,
    /// The invariants of the loops that have been entered.
    pub invariants: Vec<Comparison>,
    /// The values that have been used in a way that undef and poison forbid.
    defined: FxHashSet<ValueId>,
    /// The pointers that have been accessed.
    accessed: FxHashSet<ValueId>,
}

impl Facts {
    /// `used` are the values that the region takes from outside.
    pub fn new(partition: &Partition<'_>, root: BlockId, used: &[ValueId], wants_guards: bool) -> Self {
        Self::at(partition, root, None, used, wants_guards)
    }

    /// What is true at the start of a block, or else on its edge to `successor`.
    pub fn at(
        partition: &Partition<'_>,
        last: BlockId,
        successor: Option<BlockId>,
        used: &[ValueId],
        wants_guards: bool,
    ) -> Self {
        let (code, mut facts) = (&partition.codes[0], Self::default());
        let mut relevant = cone(code, used.to_vec());
        for (header, invariant) in partition.invariants.iter().rev().filter(|_| wants_guards) {
            if code.flow.dominates(*header, last)
                && invariant.lhs.as_local().is_some_and(|it| relevant.contains(&it))
            {
                relevant.extend(cone(code, invariant.locals().collect()));
                facts.invariants.push(invariant.clone());
            }
        }
        let dominators = std::iter::successors(Some(last), |&it| code.flow.immediate_dominator(it));
        let steps = dominators.clone().zip(dominators.skip(1)).map(|(below, block)| {
            (below, block, code.flow.predecessors(below).iter().all(|&it| it == block))
        });
        for (below, block, is_only_way) in
            successor.map(|it| (it, last, true)).into_iter().chain(steps).take(MAX_DOMINATORS)
        {
            for instruction in code.instructions(block, Kind::Pinned) {
                facts.note_uses(code, instruction);
                let taken = match &instruction.op {
                    Op::CondBr { .. } | Op::Switch { .. } if is_only_way => Some(below),
                    Op::Call(_) if code.module.intrinsic_of(instruction) == Some("assume") => None,
                    _ => continue,
                };
                let has_bundles = instruction.op.as_call().is_some_and(|it| !it.bundles.is_empty());
                if wants_guards && !has_bundles && facts.guards.len() < MAX_GUARDS {
                    let tested = cone(code, locals_of(instruction).collect());
                    if !tested.is_disjoint(&relevant) {
                        relevant.extend(tested);
                        facts.guards.push((instruction.clone(), taken));
                    }
                }
            }
        }
        facts
    }

    fn note_uses(&mut self, code: &Code<'_>, instruction: &Instruction) {
        match &instruction.op {
            Op::Load { pointer, .. } | Op::Store { pointer, .. } if code.is_plain_access(instruction) => {
                // An offset that is `inbounds` starts in the same object.
                let base = |&it: &ValueId| match code
                    .floating(it)
                    .filter(|it| it.flags.contains(Flags::INBOUNDS))?
                    .op
                {
                    Op::GetElementPtr { ref base, .. } => base.as_local(),
                    _ => None,
                };
                self.accessed.extend(std::iter::successors(pointer.as_local(), base).take(REACH as usize));
            }
            Op::CondBr { condition: value, .. } | Op::Switch { value, .. } => {
                self.defined.extend(value.as_local())
            }
            op => {
                let arguments = op.as_call().into_iter().flat_map(|call| &call.args);
                let defined = arguments.filter(|it| it.attributes.has(Keyword::NoUndef));
                self.defined.extend(defined.filter_map(|it| it.value.as_local()));
            }
        }
    }

    /// The values that the guards test.
    pub fn subjects(&self) -> impl Iterator<Item = ValueId> {
        let of_invariants = self.invariants.iter().flat_map(Comparison::locals);
        self.guards.iter().flat_map(|it| locals_of(&it.0)).chain(of_invariants)
    }

    /// What is known of a value, as the attributes of a parameter.
    pub fn about(&self, partition: &Partition<'_>, value: ValueId) -> Attributes {
        let code = &partition.codes[0];
        let value_of = &code.body().values[value];
        let mut kinds = match (value_of.definition, code.body().instruction_of(value)) {
            (Definition::Argument(position), _) => {
                code.function.params[position].attributes.kinds().cloned().collect()
            }
            (_, instruction) => instruction.map_or_else(Vec::new, |it| promised_by(code, it)),
        };
        kinds.extend(partition.ranges.get(&value).cloned().flatten().map(AttributeKind::Range));
        let partner = partition.partner(value).and_then(Operand::as_local);
        let slot = partner.and_then(|it| partition.codes[1].slot(it));
        kinds.retain(|_| slot.is_none());
        let has_object = slot.is_some()
            || self.accessed.contains(&value)
            || kinds.iter().any(|it| matches!(it, AttributeKind::Dereferenceable(1..)));
        kinds.retain(|kind| {
            matches!(kind, AttributeKind::Range(_) | AttributeKind::Align(_) | AttributeKind::NoFpClass(_))
                || [NO_UNDEF, NON_NULL].contains(kind)
        });
        kinds.extend((has_object || self.defined.contains(&value)).then_some(NO_UNDEF));
        kinds.extend((has_object && code.is_null_invalid(&value_of.ty)).then_some(NON_NULL));
        if let Some((size, align)) = slot {
            // One that has a lifetime may be dead.
            let is_marked =
                |it: &Instruction| partition.codes[1].lifetime_marker(it).is_some_and(|it| it.0 == partner);
            let is_alive = !partition.codes[1].body().instructions().any(is_marked);
            kinds.push(AttributeKind::Align(align));
            kinds.extend((size > 0 && is_alive).then_some(AttributeKind::Dereferenceable(size)));
        }
        let add = |all: Attributes, kind: AttributeKind| {
            let is_there = all.kinds().any(|it| it.name() == kind.name());
            if is_there { all } else { all.with(kind, value_of.span) }
        };
        kinds.into_iter().fold(Attributes::default(), add)
    }
}

/// The values, and those that they are computed from.
pub(super) fn cone(code: &Code<'_>, mut values: Vec<ValueId>) -> FxHashSet<ValueId> {
    let mut found = FxHashSet::default();
    for _ in 0..=REACH {
        values.retain(|&it| found.insert(it));
        values = values.into_iter().filter_map(|it| code.floating(it)).flat_map(locals_of).collect();
    }
    found
}

/// What an instruction promises of its result.
pub(super) fn promised_by(code: &Code<'_>, instruction: &Instruction) -> Vec<AttributeKind> {
    let call = instruction.op.as_call();
    let callee = call.and_then(|call| {
        code.module.global(call.direct_callee()?).as_function().filter(|callee| callee.ty == call.ty)
    });
    let stated =
        call.map(|it| &it.return_attributes).into_iter().chain(callee.map(|it| &it.return_attributes));
    let attached = instruction.metadata.iter().filter_map(|attachment| {
        let numbers = code.module.node(attachment.node).operands().iter().filter_map(Metadata::as_constant);
        Some(match (&*attachment.kind, &numbers.collect::<Vec<_>>()[..]) {
            ("noundef", _) => NO_UNDEF,
            ("nonnull", _) => NON_NULL,
            ("align", [bytes]) => AttributeKind::Align(bytes.as_u64()?),
            ("range", [start, end]) => AttributeKind::Range(IntRange {
                bits: start.ty().int_width()?,
                start: start.as_int()?.clone(),
                end: end.as_int()?.clone(),
            }),
            _ => return None,
        })
    });
    let is_frozen = matches!(instruction.op, Op::Freeze { .. });
    stated.flat_map(Attributes::kinds).cloned().chain(attached).chain(is_frozen.then_some(NO_UNDEF)).collect()
}

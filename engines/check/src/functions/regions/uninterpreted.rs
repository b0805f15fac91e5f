//! Regions without memory: each access and each call becomes a call of an uninterpreted function.
//!
//! Instructions that do the same, given their operands, form a *class*, and call the same function. A load is a
//! function of its address and of the writes so far, and the target may make it only if the source does. Anything else
//! must happen in the source's order. If the target then refines the source whatever these functions do, it does so for
//! what they really do. That proves what leaves the accesses as they are, and the solver never sees a byte.

use refines_ir::{
    AttributeKind, Attributes, BlockId, Call, CastOp, Draft, Instruction, Keyword, Location, MemoryEffects,
    Metadata, ModRef, Op, Operand,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::alike::are_identical;
use super::code::{Code, Kind};
use super::facts::promised_by;
use super::markers::{keywords, marker};
use super::normal::scopes_in;
use super::partition::{Partition, scope_name};
use super::restrictions::Wildcards;

/// The numbers of classes start past those of other markers.
const FIRST_CLASS: usize = 1 << 20;

/// The call that stands for each access and call of a region, by side, block and position. Nothing for one
/// that is left out.
pub(super) struct Classes([FxHashMap<(BlockId, usize), Option<Member>>; 2]);

/// One instruction as a member of its class.
pub(super) struct Member {
    class: usize,
    effect: Effect,
    /// What the instruction requires of each operand, or nothing for one that is a part of the class.
    operands: Vec<Option<Attributes>>,
    result: Attributes,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Reads,
    Writes,
    MayNotReturn,
    NeverReturns,
}

impl Classes {
    /// Each instruction of the source joins a class of the target that promises no more than it does, if there is one.
    pub fn new(partition: &mut Partition<'_>, root: BlockId) -> Option<Self> {
        let (mut members, mut theirs): ([FxHashMap<_, Option<Member>>; 2], Vec<Instruction>) =
            Default::default();
        for side in [1, 0] {
            let code = &partition.codes[side];
            for block in partition.blocks(side, root).to_vec() {
                let instructions = code.body().blocks[block].instructions.iter().enumerate();
                for (position, instruction) in instructions {
                    if is_interpreted(code, instruction, partition.wildcards == Wildcards::Computed) {
                        continue;
                    }
                    if side == 0 && is_needless_declaration(partition, instruction) {
                        members[0].insert((block, position), None);
                        continue;
                    }
                    let (core, member) = take_apart(code, instruction)?;
                    let class = if side == 1 {
                        theirs
                            .iter()
                            .position(|it| {
                                are_identical(it, &core) && fixed_operands(it).eq(fixed_operands(&core))
                            })
                            .unwrap_or_else(|| {
                                theirs.push(core);
                                theirs.len() - 1
                            })
                    } else {
                        let allowed =
                            (0..theirs.len()).rev().filter(|&it| allows(partition, &core, &theirs[it]));
                        let allowed = Vec::from_iter(allowed).into_iter();
                        let strongest = allowed.max_by_key(|&it| {
                            let tags = core.attachment("tbaa").zip(theirs[it].attachment("tbaa"));
                            (
                                tags.is_some_and(|(a, b)| partition.alike.nodes(a.node, b.node)),
                                promises(&theirs[it]),
                            )
                        });
                        strongest.unwrap_or(theirs.len() + members[0].len())
                    };
                    members[side]
                        .insert((block, position), Some(Member { class: FIRST_CLASS + class, ..member }));
                }
            }
        }
        // An instruction of the target may be taken to promise more than it does.
        let used: FxHashSet<usize> = members[0].values().flatten().map(|it| it.class - FIRST_CLASS).collect();
        for member in members[1].values_mut().flatten().filter(|it| !used.contains(&(it.class - FIRST_CLASS)))
        {
            let own = &theirs[member.class - FIRST_CLASS];
            let stronger =
                (0..theirs.len()).find(|it| used.contains(it) && lacks_only_metadata(own, &theirs[*it]));
            member.class = stronger.map_or(member.class, |it| FIRST_CLASS + it);
        }
        Some(Self(members))
    }

    pub fn get(&self, side: usize, block: BlockId, position: usize) -> Option<&Option<Member>> {
        self.0[side].get(&(block, position))
    }
}

impl Member {
    /// The call for an instruction whose operands are the draft's.
    pub fn apply(&self, draft: &Draft, instruction: Instruction) -> Instruction {
        let (access, mut promises) = match self.effect {
            Effect::Reads => (ModRef::READ, vec![Keyword::WillReturn]),
            Effect::Writes => (ModRef::READ_WRITE, vec![Keyword::WillReturn]),
            Effect::MayNotReturn => (ModRef::READ_WRITE, Vec::new()),
            Effect::NeverReturns => (ModRef::READ_WRITE, vec![Keyword::NoReturn]),
        };
        // To a region, unwinding out of the function is one more way not to return.
        promises.extend((!instruction.op.is_terminator()).then_some(Keyword::NoUnwind));
        let memory = MemoryEffects::everywhere(ModRef::NONE).with(Location::Inaccessible, access);
        let attributes = keywords(&promises).with(AttributeKind::Memory(memory), instruction.span);
        let passed = instruction.operands().into_iter().zip(&self.operands);
        let (operands, required): (Vec<Operand>, Vec<Attributes>) =
            passed.filter_map(|(operand, required)| Some((operand.clone(), required.clone()?))).unzip();
        let mut call = marker(draft, self.class, &operands, instruction.ty.clone(), attributes);
        call.args[1..].iter_mut().zip(required).for_each(|(argument, it)| argument.attributes = it);
        call.return_attributes = self.result.clone();
        let op = match instruction.op {
            Op::Invoke { normal, unwind, .. } => Op::Invoke { call, normal, unwind },
            _ => Op::Call(call),
        };
        Instruction {
            result: instruction.result,
            ty: instruction.ty,
            ..Instruction::new(op, instruction.span)
        }
    }
}

/// Whether an instruction has nothing to do with memory, and so stays as it is.
fn is_interpreted(code: &Code<'_>, instruction: &Instruction, orders_casts: bool) -> bool {
    match &instruction.op {
        _ if code.kind_of(instruction) != Kind::Pinned => true,
        // What a pointer that is made from an integer may reach depends on the casts before it.
        Op::Cast { op: CastOp::PtrToInt | CastOp::IntToPtr, .. } => !orders_casts,
        Op::Load { .. } | Op::Store { .. } | Op::Invoke { .. } | Op::CallBr { .. } | Op::VaArg { .. } => {
            false
        }
        Op::Fence { .. } | Op::CmpXchg { .. } | Op::AtomicRmw { .. } => false,
        Op::Call(_) => code.is_arithmetic(instruction),
        _ => true,
    }
}

/// Whether the source declares scopes of which no namesake says anything in the target. No use is made of the source's.
fn is_needless_declaration(partition: &Partition<'_>, instruction: &Instruction) -> bool {
    let module = partition.codes[0].module;
    module.intrinsic_of(instruction) == Some("experimental.noalias.scope.decl")
        && instruction.operands()[1..].iter().all(|it| match it {
            Operand::Metadata(Metadata::Node(list)) => {
                scopes_in(module, *list).all(|it| !partition.scope_names.contains(scope_name(module, it)))
            }
            _ => false,
        })
}

/// An instruction without what it requires of its operands' values, and the rest. Nothing for a convergent call,
/// which means more than its operands and the writes so far.
fn take_apart(code: &Code<'_>, instruction: &Instruction) -> Option<(Instruction, Member)> {
    let (mut core, span) = (instruction.clone(), instruction.span);
    let mut operands = vec![Vec::new(); instruction.operands().len()];
    let accessed = |pointer: &Operand| {
        let is_null_invalid = code.is_null_invalid(&code.body().type_of(pointer));
        let all = [Keyword::NoUndef].into_iter().chain(is_null_invalid.then_some(Keyword::NonNull));
        Vec::from_iter(all.map(AttributeKind::Keyword))
    };
    let mut effect = Effect::MayNotReturn;
    match &mut core.op {
        Op::Load { pointer, access } | Op::Store { pointer, access, .. }
            if code.is_plain_access(instruction) =>
        {
            let align = AttributeKind::Align(std::mem::replace(&mut access.align, 1));
            *operands.last_mut()? = [accessed(pointer), vec![align]].concat();
            effect = if instruction.ty.is_void() { Effect::Writes } else { Effect::Reads };
        }
        Op::Cast { .. } => effect = Effect::Writes,
        Op::Call(call) | Op::Invoke { call, .. } => {
            let (site, effects) = (code.site(instruction)?, code.effects(instruction)?);
            (!site.has(Keyword::Convergent)).then_some(())?;
            let length = code.transfer_length(instruction).filter(|&it| it > 0);
            for (position, argument) in call.args.iter_mut().enumerate() {
                let length = length.filter(|_| code.body().type_of(&argument.value).is_pointer());
                let is_about_value = |kind: &AttributeKind| match kind {
                    AttributeKind::Keyword(Keyword::NoUndef | Keyword::NonNull) | AttributeKind::Range(_) => {
                        true
                    }
                    AttributeKind::Align(_) => length.is_some(),
                    _ => false,
                };
                let is_implied = |kind: &AttributeKind| matches!(kind, &AttributeKind::Dereferenceable(bytes) if Some(bytes) <= length);
                let required = &mut operands[position + 1];
                required.extend(site.argument_kinds(position).filter(|it| is_about_value(it)).cloned());
                required.extend(length.map(|_| accessed(&argument.value)).unwrap_or_default());
                let kept = argument
                    .attributes
                    .iter()
                    .filter(|it| !is_about_value(&it.kind) && !is_implied(&it.kind));
                argument.attributes = kept.cloned().collect();
            }
            effect = match () {
                () if !effects.may_return => Effect::NeverReturns,
                () if effects.may_halt || effects.may_unwind || instruction.op.is_terminator() => effect,
                () if effects.writes() || effects.has_fresh_result || site.intrinsic().is_some() => {
                    Effect::Writes
                }
                () => Effect::Reads,
            };
        }
        _ => {}
    }
    let list = |kinds: Vec<AttributeKind>| {
        let add = |all: Attributes, kind| {
            if all.kinds().any(|it| *it == kind) { all } else { all.with(kind, span) }
        };
        kinds.into_iter().fold(Attributes::default(), add)
    };
    let is_passed = |position: usize| !fixed_operands(instruction).any(|it| it.0 == position);
    let operands =
        operands.into_iter().enumerate().map(|(at, kinds)| is_passed(at).then(|| list(kinds))).collect();
    let mut result = promised_by(code, instruction);
    result.retain(|kind| {
        use AttributeKind::{Align, Keyword as Word, Range};
        matches!(kind, Word(Keyword::NoUndef | Keyword::NonNull) | Range(_) | Align(_))
    });
    Some((core, Member { class: 0, effect, operands, result: list(result) }))
}

/// The operands that are more than values, with their positions: a callee that is named, and metadata.
fn fixed_operands(instruction: &Instruction) -> impl Iterator<Item = (usize, &Operand)> {
    let is_named = instruction.op.as_call().is_some_and(|call: &Call| call.callee.as_local().is_none());
    let operands = instruction.operands().into_iter().enumerate();
    operands.filter(move |&(at, operand)| at == 0 && is_named || matches!(operand, Operand::Metadata(_)))
}

/// Whether the target's instruction refines the source's, given the same operands.
fn allows(partition: &mut Partition<'_>, ours: &Instruction, theirs: &Instruction) -> bool {
    let callee = |side: usize, it: &Instruction| {
        Some(&partition.codes[side].module.global(it.op.as_call()?.direct_callee()?).name)
    };
    let [a, b] = [ours, theirs].map(|it| Vec::from_iter(fixed_operands(it)));
    ours.op.name() == theirs.op.name()
        && callee(0, ours) == callee(1, theirs)
        && a.len() == b.len()
        && partition.alike.instructions(ours, theirs, partition.has_stack)
        && a.iter().zip(&b).all(|(a, b)| a.0 == b.0 && partition.alike.operands(a.1, b.1))
}

/// Whether an instruction is another of its module, but for some of the other's metadata.
fn lacks_only_metadata(weaker: &Instruction, stronger: &Instruction) -> bool {
    let mut stripped = stronger.clone();
    stripped.metadata.retain(|it| weaker.attachment(&it.kind).is_some());
    are_identical(weaker, &stripped) && fixed_operands(weaker).eq(fixed_operands(stronger))
}

fn promises(instruction: &Instruction) -> usize {
    instruction.metadata.len() + usize::from(instruction.op.as_call().is_some_and(|it| it.tail.is_some()))
}

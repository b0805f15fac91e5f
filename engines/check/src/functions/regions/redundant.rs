//! Removes what plainly makes no difference to a function: copies of values, idle `tail` markers and implied flags.

use cranelift_entity::SecondaryMap;
use refines_ir::{
    AttributeKind, BlockId, CastOp, Draft, Flags, Function, Instruction, Keyword, Location, ModRef, Op,
    Operand, TailKind, Type, TypeKind, ValueId,
};
use rustc_hash::FxHashMap;

use super::aliasing::{escapes, is_on_stack, origins};
use super::code::Code;

/// The function without `tail` on the calls that cannot reach its stack. Nothing if it has no such marker.
pub(super) fn without_idle_tails(code: &Code<'_>) -> Option<Function> {
    let is_marked = |it: &Instruction| matches!(&it.op, Op::Call(call) if call.tail == Some(TailKind::Tail));
    code.body().instructions().any(is_marked).then_some(())?;
    // For each block, the position from which a pointer to the stack may be anywhere.
    let mut escaped_from = SecondaryMap::<BlockId, usize>::with_default(usize::MAX);
    let mut waiting =
        Vec::from_iter(escapes(code).into_iter().filter(|it| is_on_stack(code, it.0)).map(|it| (it.1, it.2)));
    while let Some((block, index)) = waiting.pop() {
        if index < escaped_from[block] {
            escaped_from[block] = index;
            waiting.extend(code.body().blocks[block].terminator().successors().into_iter().map(|it| (it, 0)));
        }
    }
    let (origins, mut draft) = (origins(code), Draft::new(&code.function));
    for (block, own) in draft.body.blocks.iter_mut() {
        for (index, instruction) in own.instructions.iter_mut().enumerate().filter(|it| is_marked(it.1)) {
            let operands = instruction.operands();
            let is_given =
                operands.iter().filter_map(|it| origins[it.as_local()?]).any(|it| is_on_stack(code, it));
            let stays_away = code.effects(instruction).is_some_and(|it| {
                it.memory
                    .with(Location::Inaccessible, ModRef::NONE)
                    .with(Location::Argument, ModRef::NONE)
                    .anywhere()
                    .is_empty()
            }) && operands[1..]
                .iter()
                .map(|it| code.body().type_of(it))
                .all(|it| it.is_int() || it.is_float());
            drop(operands);
            if !is_given && (index < escaped_from[block] || stays_away) {
                instruction.op.as_call_mut().into_iter().for_each(|call| call.tail = None);
            }
        }
    }
    Some(draft.finish())
}

/// The function with the operand of each `llvm.ssa.copy` in the place of its result, which can only remove poison.
/// A call stays for as much as it requires of the value. Nothing if there is none.
pub(super) fn without_copies(code: &Code<'_>) -> Option<Function> {
    let is_copy =
        |it: &Instruction| matches!(it.op, Op::Call(_)) && code.module.intrinsic_of(it) == Some("ssa.copy");
    let copies = code.body().instructions().filter(|it| is_copy(it));
    let operands: FxHashMap<ValueId, &Operand> =
        copies.filter_map(|it| Some((it.result?, &it.op.as_call()?.args.first()?.value))).collect();
    let mut draft = (!operands.is_empty()).then(|| Draft::new(&code.function))?;
    for operand in draft.operands_mut() {
        while let Some(&original) = operand.as_local().and_then(|it| operands.get(&it)) {
            operand.clone_from(original);
        }
    }
    let is_about_object = |it: &AttributeKind| {
        matches!(it, AttributeKind::Dereferenceable(_) | AttributeKind::DereferenceableOrNull(_))
    };
    for block in draft.body.blocks.values_mut() {
        block.instructions.retain_mut(|instruction| {
            let is_copy = is_copy(instruction);
            let Some(call) = instruction.op.as_call_mut().filter(|_| is_copy) else { return true };
            let attributes = &mut call.args[0].attributes;
            *attributes = attributes.iter().filter(|it| !is_about_object(&it.kind)).cloned().collect();
            attributes.has(Keyword::NoUndef)
        });
    }
    Some(draft.finish())
}

/// The function without `nuw` on each `getelementptr` that is `inbounds` and has no negative index, which implies it.
/// Nothing if there is none.
pub(super) fn without_implied_flags(code: &Code<'_>) -> Option<Function> {
    let is_natural = |index: &Operand| match index.as_constant() {
        Some(constant) => constant
            .as_int()
            .zip(constant.ty().int_width())
            .is_some_and(|(it, width)| it.bits() < width.into()),
        None => index
            .as_local()
            .and_then(|it| code.floating(it))
            .is_some_and(|it| matches!(it.op, Op::Cast { op: CastOp::ZExt, .. })),
    };
    let is_implied = |it: &Instruction| {
        it.flags.contains(Flags::INBOUNDS | Flags::NUW)
            && matches!(&it.op, Op::GetElementPtr { source, indices, .. }
                if indices.iter().all(is_natural) && has_natural_sizes(code, &it.ty, source, indices))
    };
    let mut function = code.body().instructions().any(is_implied).then(|| code.function.clone())?;
    for block in function.body.as_mut()?.blocks.values_mut() {
        for instruction in block.instructions.iter_mut().filter(|it| is_implied(it)) {
            instruction.flags = instruction.flags.without(Flags::NUW);
        }
    }
    Some(function)
}

/// Whether no type that the indices step through is so large that its size is negative as an offset.
fn has_natural_sizes(code: &Code<'_>, result: &Type, source: &Type, indices: &[Operand]) -> bool {
    let (layout, Some(space)) = (code.module.layout(), result.scalar().address_space()) else { return false };
    let is_small = |ty: &Type| {
        !ty.is_scalable() && u64::BITS - layout.alloc_size(ty).leading_zeros() < layout.index_bits(space)
    };
    let innermost = indices.iter().skip(1).try_fold(source, |outer, index| match outer.kind() {
        _ if !is_small(outer) => None,
        TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => Some(element),
        _ => outer.member(index.as_constant()?.as_u64()?),
    });
    innermost.is_some_and(is_small)
}

//! Brings the source's calls and signatures into the shape that the target gives them, where all callers are known.
//!
//! Each rewrite gives a module that refines the source. The target only says which to try.

use refines_ir::{
    AttributeKind, Attributes, Constant, ConstantKind, Function, GlobalId, Keyword, Location, Op, Operand,
    Type, TypeAttribute, TypeKind, ValueId,
};
use rustc_hash::FxHashSet;

use super::build::{is_undefined, may_be_poison, only, poison, widen_memory};
use super::program::{Globals, Program, Programs, body_of, calls_in, sorted};
use super::promises::is_value_fact;
use super::promotion::promote;

/// A parameter of a function by its position, or else its result.
type Slot = (GlobalId, Option<usize>);

pub(super) fn reshape(programs: &mut Programs, changed: &Globals, notes: &mut Vec<String>) {
    let functions = sorted(changed.iter().copied().filter(|&id| programs.pair(id).is_some()));
    // A constant that one function is given may be what it gives the next.
    for _ in 0..functions.len() {
        for &id in &functions {
            pass_constants(programs, id, notes);
            forget_result(programs, id, notes);
        }
        if !programs.source.refresh() {
            break;
        }
    }
    for &id in &functions {
        take_convention(programs, id);
        promote(programs, id, true, notes);
    }
    for id in programs.source.ids() {
        if programs.source.referrers(id).iter().any(|it| changed.contains(it)) {
            pass_poison(programs, id);
        }
    }
    drop_dead_slots(programs, &functions, notes);
    for &id in &functions {
        promote(programs, id, false, notes);
    }
    programs.source.refresh();
}

fn take_convention(programs: &mut Programs, id: GlobalId) {
    let Some((before, after)) = programs.pair(id) else { return };
    let convention = after.calling_convention.clone();
    let source = &programs.source;
    if before.calling_convention != convention
        && source.global(id).linkage.is_local()
        && !source.is_addressed(id)
    {
        // Conventions are compared apart from the text, so this does not count as an edit.
        let source = &mut programs.source;
        let edited = std::mem::take(&mut source.edited);
        source.edit_calls(id, |call| call.calling_convention = convention.clone());
        source.function_mut(id).calling_convention = convention;
        source.edited = edited;
    }
}

fn is_used(function: &Function, value: ValueId) -> bool {
    body_of(function).instructions().any(|it| it.operands().contains(&&Operand::Local(value)))
}

pub(super) fn is_argument_used(function: &Function, position: usize) -> bool {
    is_used(function, body_of(function).argument(position))
}

/// The constant that every call of a closed function passes at a position. `is_refined` says whether it may stand
/// for undef and poison.
pub(super) fn constant_argument(
    program: &Program,
    id: GlobalId,
    position: usize,
    is_refined: bool,
) -> Option<Constant> {
    let own = Operand::Local(body_of(program.function(id)).argument(position));
    let passed = program.calls_of(id).map(|(caller, call)| (caller.id, &call.args[position].value));
    let passed =
        passed.filter(|&(caller, value)| caller != id || *value != own).map(|(_, value)| value.as_constant());
    the_one(program, passed.collect::<Option<Vec<_>>>()?, is_refined)
}

/// The constant that a function returns, if each `ret` has it or the result of a recursive call.
pub(super) fn constant_result(program: &Program, id: GlobalId, is_refined: bool) -> Option<Constant> {
    let body = body_of(program.function(id));
    let mut waiting: Vec<&Operand> = returned(program.function(id)).collect();
    let (mut seen, mut constants) = (FxHashSet::default(), Vec::new());
    while let Some(operand) = waiting.pop() {
        match operand {
            Operand::Local(value) if seen.insert(*value) => match &body.instruction_of(*value)?.op {
                op @ Op::Phi { .. } => waiting.extend(op.operands()),
                op => _ = op.as_call()?.direct_callee().filter(|&callee| callee == id)?,
            },
            Operand::Local(_) => {}
            other => constants.push(other.as_constant()?),
        }
    }
    the_one(program, constants, is_refined)
}

/// The fields of a function's result that are one integer at every return, with their positions.
pub(super) fn constant_fields(function: &Function) -> Vec<(u32, Constant)> {
    let TypeKind::Struct { fields, .. } = function.ty.result.kind() else { return Vec::new() };
    let field = |position: u32| {
        let (mut waiting, mut seen, mut found) =
            (Vec::from_iter(returned(function)), FxHashSet::default(), None);
        while let Some(operand) = waiting.pop() {
            let constant = match operand.as_local() {
                Some(value) if !seen.insert(value) => continue,
                Some(value) => {
                    match &body_of(function).instruction_of(value).filter(|it| it.flags.is_empty())?.op {
                        Op::InsertValue { element, indices, .. } if indices[0] == position => {
                            element.as_constant()?
                        }
                        Op::InsertValue { aggregate, .. } => {
                            waiting.push(aggregate);
                            continue;
                        }
                        op @ Op::Phi { .. } => {
                            waiting.extend(op.operands());
                            continue;
                        }
                        _ => return None,
                    }
                }
                None => match operand.as_constant()?.kind() {
                    ConstantKind::Aggregate(members) => &members[position as usize],
                    _ => return None,
                },
            };
            (constant.as_int().is_some() && *found.get_or_insert(constant) == constant).then_some(())?;
        }
        Some((position, found?.clone()))
    };
    (0..fields.len() as u32).filter(|&it| fields[it as usize].is_int()).filter_map(field).collect()
}

fn returned(function: &Function) -> impl Iterator<Item = &Operand> {
    body_of(function).instructions().filter_map(|it| match &it.op {
        Op::Ret { value } => value.as_ref(),
        _ => None,
    })
}

/// The constant that can stand for all of these, in any thread. `is_refined` says whether it may for undef and poison.
pub(super) fn the_one(
    program: &Program,
    mut constants: Vec<&Constant>,
    is_refined: bool,
) -> Option<Constant> {
    let has_undef = constants.iter().any(|it| *it.kind() == ConstantKind::Undef);
    constants.retain(|it| !(is_refined && is_undefined(it)));
    let first = *constants.first()?;
    let varies =
        is_undefined(first) || has_undef && may_be_poison(first) || program.names_thread_local(first);
    (!varies && constants.iter().all(|&it| it == first)).then(|| first.clone())
}

/// Uses a constant in the place of a parameter that is always given it, and that the target does not use.
fn pass_constants(programs: &mut Programs, id: GlobalId, notes: &mut Vec<String>) {
    for position in 0..programs.source.function(id).params.len() {
        let Some((before, after)) = programs.pair(id).filter(|_| programs.source.is_closed(id)) else {
            return;
        };
        let is_copied =
            before.params[position].attributes.kinds().any(|it| matches!(it, AttributeKind::Typed(..)));
        if before.ty != after.ty
            || is_copied
            || !is_argument_used(before, position)
            || is_argument_used(after, position)
        {
            continue;
        }
        let Some(constant) = constant_argument(&programs.source, id, position, true) else { continue };
        let argument = body_of(before).argument(position);
        notes.push(format!(
            "every call gives %{} of @{} one constant",
            body_of(before).values[argument].name,
            before.name
        ));
        if constant.ty().scalar().is_pointer() {
            programs.source.edit_calls(id, |call| {
                widen_memory(&mut call.attributes, Location::Argument, Location::Other)
            });
            widen_memory(
                &mut programs.source.function_mut(id).attributes,
                Location::Argument,
                Location::Other,
            );
            // Accesses through the constant are no longer based on the argument.
            let is_kept = |kind: &AttributeKind| {
                !matches!(kind, AttributeKind::Keyword(Keyword::NoAlias) | AttributeKind::Initializes(_))
            };
            let attributes = &mut programs.source.function_mut(id).params[position].attributes;
            *attributes = only(attributes, is_kept);
            programs.source.edit_calls(id, |call| {
                call.args[position].attributes = only(&call.args[position].attributes, is_kept)
            });
        }
        programs.source.edit(id, |draft| draft.replace_uses(argument, &Operand::Constant(constant)));
    }
}

/// Returns poison where the target does, once the callers use a constant in the place of the result.
fn forget_result(programs: &mut Programs, id: GlobalId, notes: &mut Vec<String>) {
    let Some((before, after)) = programs.pair(id).filter(|_| programs.source.is_closed(id)) else { return };
    let is_void = |function| returned(function).all(|it| it.as_constant().is_some_and(is_undefined));
    if before.ty != after.ty || is_void(before) || !is_void(after) {
        return;
    }
    let results = |function: &Function| -> Vec<ValueId> {
        let is_call = |op: &Op| op.as_call().is_some_and(|call| call.direct_callee() == Some(id));
        body_of(function).instructions().filter(|it| is_call(&it.op)).filter_map(|it| it.result).collect()
    };
    let source = &programs.source;
    let users: Vec<(GlobalId, Vec<ValueId>)> =
        source.callers(id).into_iter().map(|caller| (caller, results(source.function(caller)))).collect();
    let constant = constant_result(source, id, true).map(Operand::Constant);
    if constant.is_none()
        && users.iter().any(|(caller, values)| values.iter().any(|&it| is_used(source.function(*caller), it)))
    {
        return;
    }
    notes.push(format!("the callers of @{} need no result", before.name));
    let (nothing, source) = (poison(&before.ty.result), &mut programs.source);
    for (caller, values) in users {
        let Some(constant) = &constant else { break };
        source.edit(caller, |draft| values.iter().for_each(|&value| draft.replace_uses(value, constant)));
    }
    drop_result_attributes(source, id);
    source.edit(id, |draft| {
        for instruction in draft.instructions_mut() {
            if let Op::Ret { value: Some(value) } = &mut instruction.op {
                *value = nothing.clone();
            }
        }
    });
}

/// Drops all that is said of a function's result, but how it is passed.
fn drop_result_attributes(program: &mut Program, id: GlobalId) {
    let drop = |attributes: &mut Attributes| {
        *attributes = only(attributes, |kind| {
            !is_value_fact(kind) && *kind != AttributeKind::Keyword(Keyword::NoAlias)
        });
    };
    let unlink = |attributes: &mut Attributes| {
        *attributes = only(attributes, |kind| {
            !matches!(
                kind,
                AttributeKind::Keyword(Keyword::Returned)
                    | AttributeKind::AllocSize { .. }
                    | AttributeKind::AllocKind(_)
            )
        });
    };
    for caller in program.callers(id) {
        program.edit(caller, |draft| {
            for instruction in draft.instructions_mut() {
                let Some(call) = instruction.op.as_call_mut().filter(|it| it.direct_callee() == Some(id))
                else {
                    continue;
                };
                drop(&mut call.return_attributes);
                call.args
                    .iter_mut()
                    .map(|it| &mut it.attributes)
                    .chain([&mut call.attributes])
                    .for_each(unlink);
                instruction
                    .metadata
                    .retain(|it| matches!(&*it.kind, "dbg" | "noalias" | "alias.scope" | "tbaa"));
            }
        });
    }
    let function = program.function_mut(id);
    drop(&mut function.return_attributes);
    function
        .params
        .iter_mut()
        .map(|it| &mut it.attributes)
        .chain([&mut function.attributes])
        .for_each(unlink);
}

/// Passes poison where the target does, for a parameter that the one definition of a function ignores.
fn pass_poison(programs: &mut Programs, id: GlobalId) {
    for position in 0..programs.source.defined(id).map_or(0, |it| it.params.len()) {
        let Some((before, after)) = programs.pair(id).filter(|(a, b)| a.ty == b.ty) else { return };
        let is_poison = |call: &refines_ir::Call| {
            call.args.get(position).and_then(|it| it.value.as_constant()).is_some_and(is_undefined)
        };
        let attributes = &before.params[position].attributes;
        if !programs.target.calls_of(after.id).any(|(_, call)| is_poison(call))
            || programs.source.calls_of(id).all(|(_, call)| is_poison(call))
            || programs.source.calls_of(id).any(|(_, call)| call.ty != before.ty)
            || !programs.source.global(id).has_exact_definition()
            || before.attributes.has(Keyword::Naked)
            || before.attributes.alloc_size().is_some()
            || attributes.typed(TypeAttribute::ByVal).is_some()
            || attributes.has(Keyword::Returned)
            || is_argument_used(before, position)
        {
            continue;
        }
        // What would make poison UB goes. The rest only makes poison.
        let is_kept = |kind: &AttributeKind| {
            use AttributeKind::{Dereferenceable, DereferenceableOrNull, Initializes};
            !matches!(
                kind,
                Dereferenceable(_)
                    | DereferenceableOrNull(_)
                    | Initializes(_)
                    | AttributeKind::Keyword(Keyword::NoUndef | Keyword::Writable | Keyword::Returned)
            )
        };
        let (nothing, kept) = (poison(&before.params[position].ty), only(attributes, is_kept));
        programs.source.function_mut(id).params[position].attributes = kept;
        programs.source.edit_calls(id, |call| {
            let argument = &mut call.args[position];
            (argument.value, argument.attributes) = (nothing.clone(), only(&argument.attributes, is_kept));
        });
    }
}

/// Removes the parameters, results and variadic parts that only lead to one another, from each function that then
/// has the target's type.
fn drop_dead_slots(programs: &mut Programs, functions: &[GlobalId], notes: &mut Vec<String>) {
    let is_reshaped = |&id: &GlobalId| {
        let source = &programs.source;
        programs.pair(id).is_some_and(|(before, after)| {
            let reads_variadic_part =
                calls_in(before).any(|it| source.module.intrinsic_called(it) == Some("va_start"));
            before.ty != after.ty
                && (before.ty.variadic == after.ty.variadic || before.ty.variadic && !reads_variadic_part)
                && !before.attributes.has(Keyword::Naked)
        }) && source.global(id).linkage.is_local()
            && !source.is_addressed(id)
    };
    let mut functions: Vec<GlobalId> = functions.iter().copied().filter(is_reshaped).collect();
    let dead = loop {
        let (dead, count) = (dead_slots(programs, &functions), functions.len());
        functions.retain(|&id| {
            programs.pair(id).is_some_and(|(before, after)| {
                let kept =
                    before.ty.params.iter().enumerate().filter(|(at, _)| !dead.contains(&(id, Some(*at))));
                kept.map(|(_, ty)| ty).eq(&after.ty.params)
                    && (dead.contains(&(id, None)) || before.ty.result == after.ty.result)
            })
        });
        if functions.len() == count {
            break dead;
        }
    };
    let types: Vec<_> =
        functions.iter().filter_map(|&id| Some((id, programs.pair(id)?.1.ty.clone()))).collect();
    let source = &mut programs.source;
    for &id in &functions {
        notes.push(format!("@{} makes no use of what its signature loses", source.function(id).name));
        if dead.contains(&(id, None)) || source.function(id).attributes.alloc_size().is_some() {
            drop_result_attributes(source, id);
        }
    }
    let type_of = |id| types.iter().find(|it| it.0 == id).map(|it| &it.1);
    for id in sorted(functions.iter().flat_map(|&id| source.callers(id)).chain(functions.iter().copied())) {
        source.edit(id, |draft| {
            for instruction in draft.instructions_mut() {
                if let Op::Ret { value } = &mut instruction.op {
                    value.take_if(|_| dead.contains(&(id, None)));
                }
                let Some(call) = instruction.op.as_call_mut() else { continue };
                let Some((callee, ty)) = call.direct_callee().and_then(|it| Some((it, type_of(it)?))) else {
                    continue;
                };
                if !ty.variadic {
                    call.args.truncate(call.ty.params.len());
                }
                drop_dead(&mut call.args, callee, &dead);
                call.ty = ty.clone();
                if dead.contains(&(callee, None)) {
                    call.return_attributes = Attributes::default();
                    (instruction.result, instruction.ty, instruction.flags) =
                        (None, Type::void(), refines_ir::Flags::NONE);
                }
            }
            let Some(ty) = type_of(id) else { return };
            drop_dead(&mut draft.arguments, id, &dead);
            drop_dead(&mut draft.header.params, id, &dead);
            draft.header.ty = ty.clone();
            if ty.result.is_void() {
                draft.header.return_attributes = Attributes::default();
            }
        });
    }
}

fn drop_dead<T>(items: &mut Vec<T>, function: GlobalId, dead: &FxHashSet<Slot>) {
    let mut positions = 0..;
    items.retain(|_| !dead.contains(&(function, positions.next())));
}

/// The largest set of slots of `functions` whose values go nowhere but to others of the set.
fn dead_slots(programs: &Programs, functions: &[GlobalId]) -> FxHashSet<Slot> {
    let source = &programs.source;
    let mut dead = FxHashSet::default();
    for (before, after) in functions.iter().filter_map(|&id| programs.pair(id)) {
        let positions = (0..before.params.len()).filter(|_| after.params.len() < before.params.len());
        dead.extend(positions.map(|position| (before.id, Some(position))));
        dead.extend((after.ty.result.is_void() && !before.ty.result.is_void()).then_some((before.id, None)));
    }
    // Each value that comes from a slot, with the slot that it goes to, if it goes to one.
    let mut flows: Vec<(Slot, Option<Slot>)> = Vec::new();
    for id in sorted(functions.iter().flat_map(|&id| source.callers(id)).chain(functions.iter().copied())) {
        let body = body_of(source.function(id));
        for instruction in body.instructions() {
            for (place, operand) in instruction.operands().into_iter().enumerate() {
                let Some(value) = operand.as_local() else { continue };
                let from = match body.values[value].definition {
                    refines_ir::Definition::Argument(position) => Some((id, Some(position))),
                    _ => body
                        .instruction_of(value)
                        .and_then(|it| Some((it.op.as_call()?.direct_callee()?, None))),
                };
                let to = match (&instruction.op, instruction.op.as_call()) {
                    (Op::Ret { .. }, _) => Some((id, None)),
                    (_, Some(call)) if (1..=call.args.len()).contains(&place) => {
                        call.direct_callee().map(|callee| (callee, Some(place - 1)))
                    }
                    _ => None,
                };
                flows.extend(from.filter(|it| dead.contains(it)).map(|from| (from, to)));
            }
        }
    }
    while let Some((live, _)) =
        flows.iter().find(|(from, to)| dead.contains(from) && !to.is_some_and(|to| dead.contains(&to)))
    {
        dead.remove(live);
    }
    dead
}

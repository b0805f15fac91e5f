//! Moves the loads of a pointer argument to the callers in the source, where the target passes the values.

use std::collections::BTreeMap;

use refines_ir::{
    Access, Argument, Attribute, AttributeKind, Attributes, BlockId, Call, Definition, Draft, Function,
    GlobalId, Instruction, Keyword, Location, ModRef, Module, Op, Operand, Parameter, Type,
};
use rustc_hash::FxHashSet;

use super::build::{integer, poison, restricted, widen_memory};
use super::pointers::{Offset, Role, Use, uses_in};
use super::program::{Globals, Program, Programs, body_of, callee_of, calls_in};

/// What is loaded at one offset from an argument.
struct Part {
    /// The load that the callers make, with no more alignment or metadata than is sure to hold.
    load: Instruction,
    uses: Vec<Use>,
}

/// The parts of an argument by their offsets.
type Parts = BTreeMap<i64, Part>;

/// An argument that is to be replaced by its parts.
struct Promoted {
    parts: Parts,
    /// Whether each recursive call passes it on, and so can pass on the parts.
    is_passed_on: bool,
}

/// Rewrites the source into a module that refines it, if the function then has the target's type.
/// Unless `must_load`, it may do no more than drop pointers that are not used.
pub(super) fn promote(programs: &mut Programs, id: GlobalId, must_load: bool, notes: &mut Vec<String>) {
    let is_worthwhile =
        |plan: &Vec<Option<Promoted>>| plan.iter().flatten().any(|it| !must_load || !it.parts.is_empty());
    let Some(plan) = plan(programs, id).filter(is_worthwhile) else { return };
    let source = &mut programs.source;
    notes.push(format!("the callers of @{} load its arguments", source.function(id).name));
    let mut draft = Draft::new(source.function(id));
    take_values(source.module_mut(), &mut draft, &plan);
    *source.function_mut(id) = draft.finish();
    let ty = source.function(id).ty.clone();
    for caller in source.callers(id) {
        source.edit(caller, |draft| {
            for block in draft.order.clone() {
                for index in (0..draft.body.blocks[block].instructions.len()).rev() {
                    let mut instruction = draft.body.blocks[block].instructions[index].clone();
                    let Some(call) = instruction.op.as_call_mut().filter(|it| it.direct_callee() == Some(id))
                    else {
                        continue;
                    };
                    let mut code = Vec::new();
                    for (argument, promoted) in std::mem::take(&mut call.args).into_iter().zip(&plan) {
                        match promoted {
                            Some(Promoted { parts, is_passed_on: true }) if caller == id => {
                                let own = draft.arguments[call.args.len()..].iter().take(parts.len());
                                let (attributes, span) = (Attributes::default(), argument.span);
                                let pass = |&it| Argument {
                                    value: Operand::Local(it),
                                    attributes: attributes.clone(),
                                    span,
                                };
                                call.args.extend(own.map(pass));
                            }
                            Some(Promoted { parts, .. }) => call.args.extend(
                                parts.iter().map(|(&at, part)| load(draft, &argument, at, part, &mut code)),
                            ),
                            None => call.args.push(argument),
                        }
                    }
                    call.ty = ty.clone();
                    renumber(&mut call.attributes, &plan);
                    widen_memory(&mut call.attributes, Location::Other, Location::Argument);
                    code.push(instruction);
                    draft.body.blocks[block].instructions.splice(index..=index, code);
                }
            }
        });
    }
}

/// Has `allocsize` name the parameters by their new positions.
fn renumber(attributes: &mut Attributes, plan: &[Option<Promoted>]) {
    let moved = |old: u32| {
        plan.iter().take(old as usize).map(|it| it.as_ref().map_or(1, |it| it.parts.len() as u32)).sum()
    };
    let renumbered = attributes.iter().cloned().map(|mut attribute| {
        if let AttributeKind::AllocSize { size, count } = &mut attribute.kind {
            (*size, *count) = (moved(*size), count.map(moved));
        }
        attribute
    });
    *attributes = renumbered.collect();
}

/// What becomes of each parameter.
fn plan(programs: &Programs, id: GlobalId) -> Option<Vec<Option<Promoted>>> {
    let (before, after) = programs.pair(id).filter(|_| programs.source.is_closed(id))?;
    if before.ty.variadic || before.ty.result != after.ty.result {
        return None;
    }
    let (mut plan, mut types, theirs) = (Vec::new(), Vec::new(), body_of(after));
    for (position, parameter) in before.params.iter().enumerate() {
        let is_kept = after.params.get(types.len()).is_some_and(|it| {
            let is_value = theirs.values[theirs.argument(types.len())].name.ends_with(".val");
            let is_bare = it.attributes.is_empty() && !parameter.attributes.is_empty();
            it.ty == parameter.ty && !(it.ty.is_pointer() && (is_value || is_bare))
        });
        let parts = if is_kept { None } else { Some(parts_of(&programs.source, before, position)?) };
        match &parts {
            Some(Promoted { parts, .. }) => types.extend(parts.values().map(|it| it.load.ty.clone())),
            None => types.push(parameter.ty.clone()),
        }
        plan.push(parts);
    }
    (types == after.ty.params).then_some(plan)
}

/// The parts of an argument that is only loaded from, if the callers can safely load them and get the same values.
fn parts_of(program: &Program, function: &Function, position: usize) -> Option<Promoted> {
    let (module, body, parameter) = (&*program.module, body_of(function), &function.params[position]);
    if !parameter.ty.is_pointer()
        || parameter.attributes.kinds().any(|it| matches!(it, AttributeKind::Typed(..)))
    {
        return None;
    }
    let entry = &body.blocks[body.entry()].instructions;
    let certain = entry.iter().take_while(|it| goes_on(module, it)).count();
    let (mut parts, own) = (Parts::new(), Operand::Local(body.argument(position)));
    let is_recursive = |call: &Call| call.direct_callee() == Some(function.id);
    let (passings, uses): (Vec<Use>, Vec<Use>) =
        uses_in(module, function, &own).into_iter().partition(|it| {
            it.role == Role::Passed(position) && it.instruction(module).op.as_call().is_some_and(is_recursive)
        });
    let is_passed_on = !passings.is_empty();
    if is_passed_on
        && (calls_in(function).any(|call| is_recursive(call) && call.args[position].value != own)
            || passings.iter().any(|it| may_write_before(module, function, it.block, it.index)))
    {
        return None;
    }
    for it in uses {
        let (Offset::Fixed(offset @ 0..), Role::Loaded, Some(ty)) =
            (it.offset, it.role, it.plain_type(module))
        else {
            return None;
        };
        // Under `noalias`, a write to what the callee reads would be UB.
        if !parameter.attributes.has(Keyword::NoAlias)
            && may_write_before(module, function, it.block, it.index)
        {
            return None;
        }
        let mut load = it.instruction(module).clone();
        if !parts.contains_key(&offset) && (it.block != body.entry() || it.index >= certain) {
            let end = offset as u64 + module.layout().store_size(&ty);
            let declared = readable(&parameter.attributes).filter(|it| it.0 >= end);
            let (size, align) =
                declared.or_else(|| readable_in_callers(program, function.id, position, is_passed_on))?;
            if size < end || !callers_may_read(program, function.id, position) {
                return None;
            }
            let align = align.min(1 << offset.trailing_zeros().min(32));
            load.op = Op::Load {
                pointer: poison(&parameter.ty),
                access: Access { align, volatile: false, atomic: None },
            };
            load.metadata.clear();
        }
        load.metadata.retain(|it| !["noalias", "alias.scope", "invariant.load"].contains(&&*it.kind));
        let part = parts.entry(offset).or_insert(Part { load, uses: Vec::new() });
        if part.load.ty != ty {
            return None;
        }
        part.uses.push(it);
    }
    Some(Promoted { parts, is_passed_on })
}

/// How many bytes a pointer with these attributes surely leads to, and their alignment.
fn readable(attributes: &Attributes) -> Option<(u64, u64)> {
    Some((attributes.dereferenceable()?, attributes.align().unwrap_or(1)))
}

/// As [`readable`], where each caller passes a parameter of its own, before anything can have freed the object.
fn readable_in_callers(
    program: &Program,
    id: GlobalId,
    position: usize,
    is_passed_on: bool,
) -> Option<(u64, u64)> {
    let mut least = (u64::MAX, u64::MAX);
    for caller in program.callers(id).into_iter().filter(|&it| it != id || !is_passed_on) {
        let caller = program.function(caller);
        let body = body_of(caller);
        for (block, contents) in body.blocks.iter() {
            for (index, instruction) in contents.instructions.iter().enumerate() {
                let Some(call) = instruction.op.as_call().filter(|it| it.direct_callee() == Some(id)) else {
                    continue;
                };
                let mut pointer = call.args[position].value.as_local()?;
                if let Some(Op::GetElementPtr { base, indices, .. }) =
                    body.instruction_of(pointer).map(|it| &it.op)
                    && indices.iter().all(|it| it.as_constant().and_then(|it| it.as_u64()) == Some(0))
                {
                    pointer = base.as_local()?;
                }
                let Definition::Argument(own) = body.values[pointer].definition else { return None };
                let (size, align) = readable(&caller.params[own].attributes)
                    .filter(|_| !may_write_before(&program.module, caller, block, index))?;
                least = (least.0.min(size), least.1.min(align));
            }
        }
    }
    Some(least)
}

/// Whether execution surely goes on after an instruction, unless it has UB.
fn goes_on(module: &Module, instruction: &Instruction) -> bool {
    match &instruction.op {
        Op::Load { access, .. } | Op::Store { access, .. } => !access.volatile && access.atomic.is_none(),
        Op::Call(call) => callee_of(module, call)
            .and_then(Function::intrinsic_name)
            .is_some_and(|name| name.starts_with("dbg.")),
        Op::Fence { .. } | Op::CmpXchg { .. } | Op::AtomicRmw { .. } | Op::VaArg { .. } => false,
        op => !op.is_terminator(),
    }
}

/// Whether an instruction may change memory. `seen` has the callees whose bodies are looked at elsewhere.
fn may_write(module: &Module, instruction: &Instruction, seen: &mut Globals) -> bool {
    match (&instruction.op, instruction.op.as_call()) {
        (_, Some(call)) => {
            let callee = callee_of(module, call).filter(|it| it.ty == call.ty);
            let mut stated =
                callee.and_then(|it| it.attributes.memory()).into_iter().chain(call.attributes.memory());
            let known = callee.filter(|it| it.body.is_some() && module.global(it.id).has_exact_definition());
            !stated.any(|it| !it.anywhere().contains(ModRef::WRITE))
                && known.filter(|_| call.bundles.is_empty()).is_none_or(|callee| {
                    seen.insert(callee.id)
                        && body_of(callee).instructions().any(|it| may_write(module, it, seen))
                })
        }
        (Op::Store { .. }, _) => true,
        (op, _) => !op.is_terminator() && !goes_on(module, instruction),
    }
}

/// Whether some path to an instruction has one that may change the caller's memory.
fn may_write_before(module: &Module, function: &Function, block: BlockId, index: usize) -> bool {
    let (body, mut callees) = (body_of(function), Globals::default());
    let flow = refines_ir::ControlFlow::new(body);
    let (mut seen, mut waiting) = (FxHashSet::<BlockId>::default(), flow.predecessors(block).to_vec());
    while let Some(block) = waiting.pop() {
        if seen.insert(block) {
            waiting.extend(flow.predecessors(block));
        }
    }
    let earlier = seen.into_iter().flat_map(|block| &body.blocks[block].instructions);
    earlier.chain(&body.blocks[block].instructions[..index]).any(|it| may_write(module, it, &mut callees))
}

/// Whether no caller's attributes bar a read through the argument, which the callee might not have made.
fn callers_may_read(program: &Program, id: GlobalId, position: usize) -> bool {
    program.calls_of(id).all(|(caller, call)| {
        let (body, pointer) = (body_of(caller), &call.args[position].value);
        let is_local = pointer
            .as_local()
            .and_then(|it| body.instruction_of(it))
            .is_some_and(|it| matches!(it.op, Op::Alloca { .. }));
        let is_argument = (0..caller.params.len()).any(|at| *pointer == Operand::Local(body.argument(at)));
        let reads = |part| caller.attributes.memory().is_none_or(|it| it.at(part).contains(ModRef::READ));
        let is_barred = |it: &Parameter| {
            [Keyword::ReadNone, Keyword::WriteOnly].into_iter().any(|keyword| it.attributes.has(keyword))
                || it.attributes.initializes().is_some()
        };
        is_local
            || reads(Location::Argument)
                && (is_argument || reads(Location::Other))
                && !caller.params.iter().any(is_barred)
    })
}

/// Replaces the promoted parameters by the values that were loaded through them.
fn take_values(module: &mut Module, draft: &mut Draft, plan: &[Option<Promoted>]) {
    let olds = std::mem::take(&mut draft.arguments).into_iter().zip(std::mem::take(&mut draft.header.params));
    let mut loaded = Vec::new();
    for ((argument, parameter), parts) in olds.zip(plan) {
        let Some(Promoted { parts, .. }) = parts else {
            draft.arguments.push(argument);
            draft.header.params.push(parameter);
            continue;
        };
        for (offset, part) in parts {
            let name = format!("{}.{offset}.val", draft.body.values[argument].name);
            let value = draft.add_value(name, part.load.ty.clone(), parameter.span);
            draft.arguments.push(value);
            draft.header.params.push(Parameter {
                ty: part.load.ty.clone(),
                attributes: Attributes::default(),
                span: parameter.span,
            });
            let results =
                part.uses.iter().filter_map(|it| draft.body.blocks[it.block].instructions[it.index].result);
            loaded.extend(results.map(|result| (result, value)));
        }
        // Only the addresses of the loads are left to use it.
        draft.replace_uses(argument, &poison(&parameter.ty));
    }
    for (result, value) in loaded {
        let load = draft.instructions_mut().find(|it| it.result == Some(result)).expect("the load is there");
        // A caller may not have been able to say this of its load.
        if ["nonnull", "noundef"].iter().all(|kind| load.attachment(kind).is_some()) {
            let facts = [Keyword::NonNull, Keyword::NoUndef]
                .map(|it| Attribute { kind: AttributeKind::Keyword(it), span: load.span });
            load.op =
                restricted(module, Operand::Local(value), &load.ty, facts.into_iter().collect(), load.span);
            load.metadata.clear();
            continue;
        }
        draft.replace_uses(result, &Operand::Local(value));
        draft
            .body
            .blocks
            .values_mut()
            .for_each(|block| block.instructions.retain(|it| it.result != Some(result)));
    }
    renumber(&mut draft.header.attributes, plan);
    // A pointer that was loaded is now an argument, so what it points to becomes argument memory.
    widen_memory(&mut draft.header.attributes, Location::Other, Location::Argument);
}

/// Adds a caller's load of one part to `code`, and gives the argument that passes it.
fn load(
    draft: &mut Draft,
    whole: &Argument,
    offset: i64,
    part: &Part,
    code: &mut Vec<Instruction>,
) -> Argument {
    let (mut pointer, span) = (whole.value.clone(), whole.span);
    if offset != 0 {
        let (ty, indices) =
            (draft.body.type_of(&pointer), vec![Operand::Constant(integer(64, offset as u64))]);
        let step = Op::GetElementPtr { source: Type::int(8), base: pointer, indices, in_range: None };
        let (step, address) = draft.define("part".to_owned(), ty, step, span);
        code.push(step);
        pointer = address;
    }
    let mut op = part.load.op.clone();
    *op.operands_mut()[0] = pointer;
    let (load, value) = draft.define("val".to_owned(), part.load.ty.clone(), op, span);
    code.push(Instruction { metadata: part.load.metadata.clone(), ..load });
    Argument { value, attributes: Attributes::default(), span }
}

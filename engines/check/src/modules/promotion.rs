//! Moves the loads of a pointer argument to the callers in the source, where the target passes the values.

use std::collections::BTreeMap;

use refines_ir::{
    Access, Argument, AttributeKind, Attributes, BlockId, Draft, Function, GlobalId, Instruction, Keyword,
    Location, ModRef, Module, Op, Operand, Parameter, Type,
};
use rustc_hash::FxHashSet;

use super::build::{integer, poison, widen_memory};
use super::pointers::{Offset, Role, Use, uses_in};
use super::program::{Program, Programs, body_of, callee_of};

/// What is loaded at one offset from an argument.
struct Part {
    /// The load that the callers make, with no more alignment or metadata than is sure to hold.
    load: Instruction,
    uses: Vec<Use>,
}

/// The parts of an argument by their offsets.
type Parts = BTreeMap<i64, Part>;

/// Rewrites the source into a module that refines it, if the function then has the target's type.
pub(super) fn promote(programs: &mut Programs, id: GlobalId, notes: &mut Vec<String>) {
    let Some(plan) = plan(programs, id) else { return };
    let source = &mut programs.source;
    notes.push(format!("the callers of @{} load its arguments", source.function(id).name));
    source.edit(id, |draft| take_values(draft, &plan));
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
                    for (argument, parts) in std::mem::take(&mut call.args).into_iter().zip(&plan) {
                        match parts {
                            Some(parts) => call.args.extend(
                                parts.iter().map(|(&at, part)| load(draft, &argument, at, part, &mut code)),
                            ),
                            None => call.args.push(argument),
                        }
                    }
                    call.ty = ty.clone();
                    widen_memory(&mut call.attributes, Location::Other, Location::Argument);
                    code.push(instruction);
                    draft.body.blocks[block].instructions.splice(index..=index, code);
                }
            }
        });
    }
}

/// The parts of each parameter that is to be promoted.
fn plan(programs: &Programs, id: GlobalId) -> Option<Vec<Option<Parts>>> {
    let (before, after) = programs.pair(id).filter(|_| programs.source.is_closed(id))?;
    if before.ty.variadic || before.ty.result != after.ty.result || before.attributes.alloc_size().is_some() {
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
            Some(parts) => types.extend(parts.values().map(|it| it.load.ty.clone())),
            None => types.push(parameter.ty.clone()),
        }
        plan.push(parts);
    }
    (types == after.ty.params && plan.iter().flatten().any(|parts| !parts.is_empty())).then_some(plan)
}

/// The parts of an argument that is only loaded from, if the callers can safely load them and get the same values.
fn parts_of(program: &Program, function: &Function, position: usize) -> Option<Parts> {
    let (module, body, parameter) = (&*program.module, body_of(function), &function.params[position]);
    if !parameter.ty.is_pointer()
        || parameter.attributes.kinds().any(|it| matches!(it, AttributeKind::Typed(..)))
    {
        return None;
    }
    let entry = &body.blocks[body.entry()].instructions;
    let certain = entry.iter().take_while(|it| goes_on(module, it)).count();
    let mut parts = Parts::new();
    for it in uses_in(module, function, &Operand::Local(body.argument(position))) {
        let (Offset::Fixed(offset @ 0..), Role::Loaded, Some(ty)) =
            (it.offset, it.role, it.plain_type(module))
        else {
            return None;
        };
        // Under `noalias`, a write to what the callee reads would be UB.
        if !parameter.attributes.has(Keyword::NoAlias) && may_write_before(module, function, &it) {
            return None;
        }
        let mut load = it.instruction(module).clone();
        if !parts.contains_key(&offset) && (it.block != body.entry() || it.index >= certain) {
            let end = offset as u64 + module.layout().store_size(&ty);
            if parameter.attributes.dereferenceable()? < end
                || !callers_may_read(program, function.id, position)
            {
                return None;
            }
            let align = parameter.attributes.align().unwrap_or(1).min(1 << offset.trailing_zeros().min(32));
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
    Some(parts)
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

/// Whether some path to a use has an instruction that may change the caller's memory.
fn may_write_before(module: &Module, function: &Function, it: &Use) -> bool {
    let body = body_of(function);
    let may_write = |instruction: &Instruction| match (&instruction.op, instruction.op.as_call()) {
        (_, Some(call)) => {
            let declared =
                callee_of(module, call).filter(|it| it.ty == call.ty).and_then(|it| it.attributes.memory());
            let mut stated = declared.into_iter().chain(call.attributes.memory());
            !stated.any(|it| !it.anywhere().contains(ModRef::WRITE))
        }
        (Op::Store { .. }, _) => true,
        (op, _) => !op.is_terminator() && !goes_on(module, instruction),
    };
    let flow = refines_ir::ControlFlow::new(body);
    let (mut seen, mut waiting) = (FxHashSet::<BlockId>::default(), flow.predecessors(it.block).to_vec());
    while let Some(block) = waiting.pop() {
        if seen.insert(block) {
            waiting.extend(flow.predecessors(block));
        }
    }
    let earlier = seen.into_iter().flat_map(|block| &body.blocks[block].instructions);
    earlier.chain(&body.blocks[it.block].instructions[..it.index]).any(may_write)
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
fn take_values(draft: &mut Draft, plan: &[Option<Parts>]) {
    let olds = std::mem::take(&mut draft.arguments).into_iter().zip(std::mem::take(&mut draft.header.params));
    let mut loaded = Vec::new();
    for ((argument, parameter), parts) in olds.zip(plan) {
        let Some(parts) = parts else {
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
        draft.replace_uses(result, &Operand::Local(value));
        draft
            .body
            .blocks
            .values_mut()
            .for_each(|block| block.instructions.retain(|it| it.result != Some(result)));
    }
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

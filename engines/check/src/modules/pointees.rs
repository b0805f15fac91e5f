//! Rewrites the source's internal pointer variables that hold null or the address of one object.
//!
//! An access through null is UB, so a pointer that is loaded only to be accessed may be taken for that address.

use std::ops::Range;

use refines_ir::{
    Access, AllocKind, BlockId, Constant, ConstantKind, ControlFlow, Global, GlobalId, GlobalKind,
    Instruction, IntPredicate, Keyword, Module, Op, Operand, Type, TypeKind, Variable,
};
use rustc_hash::FxHashSet;

use super::build::{self, integer};
use super::pointers::{Offset, Role, Use, uses_in};
use super::program::{Program, Programs, body_of, callee_of, sorted};
use super::variables::{Confined, rewrite_uses};

/// Uses the one address that is ever stored in the place of the loads that the target has not.
pub(super) fn name(programs: &mut Programs, variable: &Confined) -> Option<&'static str> {
    let source = &programs.source;
    let mut values = variable.stored(source).filter(|_| starts_null(source, variable))?;
    values.retain(|it| !is_null(it));
    let [address] = &values[..] else { return None };
    address.as_global().filter(|&it| !source.global(it).thread_local)?;
    let theirs = match programs.partner(variable.id) {
        Some(partner) => Confined::new(&programs.target, partner)?.reads,
        None => Vec::new(),
    };
    let is_needless = |read: &&Use| {
        theirs.iter().all(|it| Some(it.function) != programs.partner(read.function))
            && uses_of_result(source, read).iter().all(|it| is_access(source, it))
    };
    let reads: Vec<&Use> = variable.reads.iter().filter(is_needless).collect();
    let what = (!reads.is_empty()).then_some("points to one object wherever it is followed");
    rewrite_uses(&mut programs.source, reads.into_iter(), |draft, it| {
        let load = draft.body.blocks[it.block].instructions.remove(it.index);
        load.result.into_iter().for_each(|it| draft.replace_uses(it, &Operand::Constant(address.clone())));
    });
    what
}

/// Serves the one allocation that is ever stored from a new variable, and keeps a bit for whether it is stored.
/// Both are named as GlobalOpt names them.
pub(super) fn allocate(programs: &mut Programs, variable: &Confined) -> Option<&'static str> {
    let source = &programs.source;
    let module = &*source.module;
    if programs.partner(variable.id).is_some() || !starts_null(source, variable) {
        return None;
    }
    let stores_null = |it: &Use| it.instruction(module).operands()[0].as_constant().is_some_and(is_null);
    let [store] = variable.writes.iter().filter(|it| !stores_null(it)).collect::<Vec<_>>()[..] else {
        return None;
    };
    // Nothing comes between the allocation and the store, so the old object and the new are never both in reach.
    let allocation = Use { index: store.index.checked_sub(1)?, ..store.clone() };
    let size = size_of(module, allocation.instruction(module))?;
    if allocation.instruction(module).result? != store.instruction(module).operands()[0].as_local()? {
        return None;
    }
    let (mut align, mut tests, mut may_hold_poison) = (1, Vec::new(), false);
    let mut typed = Vec::new();
    for origin in variable.reads.iter().chain([&allocation]) {
        let is_fresh = std::ptr::eq(origin, &allocation);
        for it in uses_of_result(source, origin) {
            let instruction = it.instruction(module);
            match &instruction.op {
                _ if is_fresh && (it.block, it.index) == (store.block, store.index) => {}
                // What it says of two objects may be false of one.
                _ if instruction.metadata.iter().any(|it| !matches!(&*it.kind, "dbg" | "tbaa")) => {
                    return None;
                }
                // `memory` may allow a function to read what it has allocated, and nothing else.
                Op::Load { .. } if is_fresh => return None,
                Op::Load { access, .. } | Op::Store { access, .. }
                    if is_access(source, &it) && !may_allocate_between(source, origin, &it) =>
                {
                    align = align.max(access.align);
                    typed.extend(instruction.attachment("tbaa").map(|tag| (tag.node, bytes_of(module, &it))));
                    may_hold_poison |= it.role == Role::Stored
                        && instruction.operands()[0].as_constant().is_none_or(build::may_be_poison);
                }
                Op::ICmp { predicate: IntPredicate::Eq | IntPredicate::Ne, lhs, rhs }
                    if !is_fresh
                        && lhs.as_local() == origin.instruction(module).result
                        && rhs.as_constant().is_some_and(is_null) =>
                {
                    tests.push((it.function, instruction.result));
                }
                _ => return None,
            }
        }
    }
    // Each object may have its own type, and one variable cannot.
    let clash =
        |(a, x): &(_, Range<i64>), (b, y): &(_, Range<i64>)| a != b && x.start < y.end && y.start < x.end;
    if typed.iter().any(|one| typed.iter().any(|other| clash(one, other))) {
        return None;
    }

    let bytes = Type::new(TypeKind::Array { element: Type::int(8), len: size });
    let undef = Constant::new(bytes, ConstantKind::Undef);
    let contents = [("body", undef.clone(), align), ("init", integer(1, 0), 1)];
    let [body, flag] =
        contents.map(|(suffix, initializer, align)| beside(module, variable.id, suffix, initializer, align));
    let is_null_store: Vec<bool> = variable.writes.iter().map(stores_null).collect();
    let [body, flag] = [body?, flag?].map(|global| {
        let id = programs.source.module_mut().add_global(global);
        programs.source.edited.insert(id);
        Operand::Constant(programs.source.module.address_of(id))
    });
    let uses = variable.reads.iter().chain(&variable.writes).chain([&allocation]);
    rewrite_uses(&mut programs.source, uses, |draft, it| {
        let old = draft.body.blocks[it.block].instructions.remove(it.index);
        let mut new = None;
        if let Some(place) = variable.writes.iter().position(|write| std::ptr::eq(write, it)) {
            let value = Operand::Constant(integer(1, u64::from(!is_null_store[place])));
            new = Some(Instruction::new(build::store(value, flag.clone()), old.span));
        } else if std::ptr::eq(it, &allocation) {
            let reset = build::store(Operand::Constant(undef.clone()), body.clone());
            new = may_hold_poison.then(|| Instruction::new(reset, old.span));
        } else if tests.iter().any(|test| test.0 == it.function) {
            let load = Op::Load {
                pointer: flag.clone(),
                access: Access { align: 1, volatile: false, atomic: None },
            };
            let (load, bit) = draft.define("init".to_owned(), Type::int(1), load, old.span);
            for test in draft.instructions_mut().filter(|test| tests.contains(&(it.function, test.result))) {
                if let Op::ICmp { lhs, rhs, .. } = &mut test.op
                    && lhs.as_local() == old.result
                {
                    (*lhs, *rhs, test.flags) =
                        (bit.clone(), Operand::Constant(integer(1, 0)), refines_ir::Flags::NONE);
                }
            }
            new = Some(load);
        }
        old.result.into_iter().for_each(|result| draft.replace_uses(result, &body));
        draft.body.blocks[it.block].instructions.splice(it.index..it.index, new);
    });
    Some("points to one allocation, which a variable can stand for")
}

fn is_null(constant: &Constant) -> bool {
    *constant.kind() == ConstantKind::Null
}

/// Whether it is a pointer that starts as null, and is loaded and stored as a whole where null leads nowhere.
fn starts_null(program: &Program, variable: &Confined) -> bool {
    let users = sorted(
        variable.reads.iter().filter(|it| !uses_of_result(program, it).is_empty()).map(|it| it.function),
    );
    is_null(&variable.initializer)
        && variable.initializer.ty().address_space() == Some(0)
        && variable.is_scalar(program)
        && users.iter().all(|&it| !program.function(it).attributes.has(Keyword::NullPointerIsValid))
}

fn uses_of_result(program: &Program, of: &Use) -> Vec<Use> {
    let result = of.instruction(&program.module).result.map(Operand::Local);
    result.map_or(Vec::new(), |it| uses_in(&program.module, program.function(of.function), &it))
}

/// Whether it is a plain load or store of some bytes, through a pointer that is surely based on the one followed.
fn is_access(program: &Program, it: &Use) -> bool {
    let ty = it.plain_type(&program.module);
    it.offset != Offset::Perhaps && ty.is_some_and(|ty| program.module.layout().store_size(&ty) > 0)
}

/// The offsets that an access may touch.
fn bytes_of(module: &Module, access: &Use) -> Range<i64> {
    match (access.offset, access.plain_type(module)) {
        (Offset::Fixed(start), Some(ty)) => {
            start..start.saturating_add_unsigned(module.layout().store_size(&ty))
        }
        _ => i64::MIN..i64::MAX,
    }
}

/// The constant number of uninitialised bytes that a call of an allocator asks for.
fn size_of(module: &Module, instruction: &Instruction) -> Option<u64> {
    let Op::Call(call) = &instruction.op else { return None };
    let callee =
        callee_of(module, call).filter(|it| it.ty == call.ty && it.body.is_none() && !it.is_broken)?;
    let is_plain = callee.attributes.alloc_kind() == Some(AllocKind::ALLOC | AllocKind::UNINITIALIZED)
        && call.bundles.is_empty()
        && call.attributes.alloc_kind().is_none_or(|it| Some(it) == callee.attributes.alloc_kind())
        && call.attributes.alloc_size().is_none_or(|it| Some(it) == callee.attributes.alloc_size())
        && [&call.attributes, &callee.attributes].iter().all(|it| !it.has(Keyword::NoBuiltin));
    let (position, None) = callee.attributes.alloc_size().filter(|_| is_plain)? else { return None };
    call.args[position as usize].value.as_constant()?.as_u64().filter(|size| (1..=MAX_BYTES).contains(size))
}

/// The largest allocation that is made a variable.
const MAX_BYTES: u64 = 1 << 16;

/// Whether the module may allocate again, in this thread or another, between a pointer's definition and a use.
fn may_allocate_between(program: &Program, origin: &Use, last: &Use) -> bool {
    let body = body_of(program.function(origin.function));
    let may_allocate = |it: &Instruction| match (&it.op, it.op.as_call()) {
        (_, Some(call)) => !program
            .module
            .intrinsic_called(call)
            .is_some_and(|it| it.starts_with("dbg.") || it.starts_with("lifetime.")),
        (Op::Load { access, .. } | Op::Store { access, .. }, _) => access.volatile || access.atomic.is_some(),
        (op, _) => {
            matches!(op, Op::Fence { .. } | Op::CmpXchg { .. } | Op::AtomicRmw { .. } | Op::CatchRet { .. })
        }
    };
    let flow = ControlFlow::new(body);
    let (mut seen, mut waiting) = (FxHashSet::<BlockId>::default(), vec![(last.block, last.index)]);
    while let Some((block, end)) = waiting.pop() {
        let is_first = block == origin.block && origin.index < end;
        let start = if is_first { origin.index + 1 } else { 0 };
        if body.blocks[block].instructions[start..end].iter().any(may_allocate) {
            return true;
        }
        let earlier = flow.predecessors(block).iter().filter(|&&it| !is_first && seen.insert(it));
        waiting.extend(earlier.map(|&it| (it, body.blocks[it].instructions.len())));
    }
    false
}

/// A new variable that is like another but for its contents, and whose name has a suffix.
fn beside(module: &Module, id: GlobalId, suffix: &str, initializer: Constant, align: u64) -> Option<Global> {
    let mut global = Global::clone(module.global(id));
    let variable = Variable {
        ty: initializer.ty().clone(),
        initializer: Some(initializer),
        ..global.as_variable()?.clone()
    };
    (global.name, global.kind, global.align) =
        (format!("{}.{suffix}", global.name), GlobalKind::Variable(variable), Some(align));
    (global.address_space == 0 && module.find_global(&global.name).is_none()).then_some(global)
}

//! Brings the source's internal variables into the shape that the target gives them.
//!
//! Each rewrite rests on all the uses of a variable whose address goes nowhere, so it holds whatever outside code
//! does, re-entry included. The target only says which rewrite to try.

use std::collections::BTreeMap;

use refines_ir::{
    Constant, ConstantKind, ControlFlow, DataLayout, Draft, Function, Global, GlobalId, GlobalKind, Keyword,
    Op, Operand, Ordering, Type, TypeKind, Variable,
};

use super::build::{alloca, integer, is_undefined};
use super::pointees;
use super::pointers::{Offset, Role, Use, uses_of_global};
use super::program::{Globals, Program, Programs, body_of, sorted};
use super::signatures::the_one;
use super::symbols::alignment;

/// How often the rewrites are tried, since one may make way for another.
const ROUNDS: usize = 4;

/// An internal variable that is only loaded, stored, copied and compared, never in a volatile or atomic way.
pub(super) struct Confined {
    pub id: GlobalId,
    pub initializer: Constant,
    pub reads: Vec<Use>,
    pub writes: Vec<Use>,
}

impl Confined {
    pub fn new(program: &Program, id: GlobalId) -> Option<Self> {
        let variable = program
            .global(id)
            .as_variable()
            .filter(|it| program.is_state(id) && !it.externally_initialized)?;
        let mut found =
            Self { id, initializer: variable.initializer.clone()?, reads: Vec::new(), writes: Vec::new() };
        for it in uses_of_global(program, id)? {
            let is_write = match it.role {
                Role::Loaded | Role::Stored => {
                    it.plain_type(&program.module).map(|_| it.role == Role::Stored)?
                }
                Role::Compared => false,
                _ => it.is_bulk_write(&program.module)?,
            };
            if is_write { &mut found.writes } else { &mut found.reads }.push(it);
        }
        Some(found)
    }

    fn uses(&self) -> impl Iterator<Item = &Use> {
        self.reads.iter().chain(&self.writes)
    }

    fn is_never_read(&self) -> bool {
        self.reads.iter().all(|it| it.role == Role::Compared)
    }

    /// Whether each use loads or stores the whole variable, with its own type.
    pub fn is_scalar(&self, program: &Program) -> bool {
        let is_whole = |it: &Use| it.plain_type(&program.module).as_ref() == Some(self.initializer.ty());
        self.uses().all(|it| it.offset == Offset::Fixed(0) && is_whole(it))
    }

    /// The constants that are stored, if nothing else is.
    pub fn stored(&self, program: &Program) -> Option<Vec<Constant>> {
        let mut values = Vec::new();
        for it in &self.writes {
            let Op::Store { value: Operand::Constant(value), .. } = &it.instruction(&program.module).op
            else {
                return None;
            };
            if it.offset != Offset::Fixed(0) || value.ty() != self.initializer.ty() {
                return None;
            }
            values.extend((!values.contains(value)).then(|| value.clone()));
        }
        Some(values)
    }

    /// Whether the function of a read has surely stored to the variable before.
    fn follows_store(&self, program: &Program, read: &Use) -> bool {
        let flow = ControlFlow::new(body_of(program.function(read.function)));
        self.writes.iter().filter(|it| it.function == read.function).any(|it| {
            if it.block == read.block { it.index < read.index } else { flow.dominates(it.block, read.block) }
        })
    }
}

/// Makes constants of the variables that nothing writes, on both sides. This changes no behaviour.
pub(super) fn mark_constants(programs: &mut Programs, changed: &Globals, notes: &mut Vec<String>) {
    for id in concerned(programs, changed) {
        let is_unwritten =
            |side: &Program, id| Confined::new(side, id).is_some_and(|it| it.writes.is_empty());
        let partner = programs.partner(id).filter(|&it| programs.target.is_state(it));
        if !is_unwritten(&programs.source, id)
            || partner.is_some_and(|it| !is_unwritten(&programs.target, it))
        {
            continue;
        }
        // `memory` lets any function read a constant, so the target's own claims must be checked on the variable.
        let claims_less = |user: GlobalId| {
            let memory = |it: Option<&refines_ir::Function>| it.and_then(|it| it.attributes.memory());
            memory(programs.target.defined(user))
                != memory(programs.origin(user).and_then(|it| programs.source.defined(it)))
        };
        if programs.target.reaching(partner).into_iter().any(claims_less) {
            continue;
        }
        notes.push(format!("@{} keeps its initial value", programs.source.global(id).name));
        variable_mut(&mut programs.source, id).is_constant = true;
        partner.into_iter().for_each(|it| variable_mut(&mut programs.target, it).is_constant = true);
    }
    programs.source.refresh();
    programs.target.refresh();
}

/// Rewrites the source into a module that refines it.
pub(super) fn reshape(programs: &mut Programs, changed: &Globals, notes: &mut Vec<String>) {
    for _ in 0..ROUNDS {
        let mut has_changed = false;
        for id in concerned(programs, changed) {
            drop_ordering(programs, id);
            let Some(variable) = Confined::new(&programs.source, id) else { continue };
            let rewrites = [
                drop_stores,
                drop_unread_stores,
                shrink,
                forward,
                pointees::name,
                pointees::allocate,
                localise,
                split,
            ];
            if let Some(what) = rewrites.iter().find_map(|rewrite| rewrite(programs, &variable)) {
                notes.push(format!("@{} {what}", programs.source.global(id).name));
                has_changed |= programs.source.refresh();
            }
        }
        if !(programs.source.refresh() || has_changed) {
            return;
        }
        mark_constants(programs, changed, notes);
    }
}

/// The source's variables that have changed, or that a changed function uses.
fn concerned(programs: &Programs, changed: &Globals) -> Vec<GlobalId> {
    let source = &programs.source;
    let is_changed = |id: &GlobalId| changed.contains(id) || source.edited.contains(id);
    let is_concerned = |id: &GlobalId| is_changed(id) || source.referrers(*id).iter().any(is_changed);
    source.ids().into_iter().filter(|id| source.is_state(*id) && is_concerned(id)).collect()
}

fn variable_mut(program: &mut Program, id: GlobalId) -> &mut Variable {
    program.global_mut(id).as_variable_mut().expect("the global is a variable")
}

/// Visits uses from the last to the first, so that `change` may remove or add instructions at each.
pub(super) fn rewrite_uses<'u>(
    program: &mut Program,
    uses: impl Iterator<Item = &'u Use>,
    mut change: impl FnMut(&mut Draft, &Use),
) {
    let mut uses: Vec<&Use> = uses.collect();
    uses.sort_by_key(|it| (it.function, it.block, std::cmp::Reverse(it.index)));
    for group in uses.chunk_by(|a, b| a.function == b.function) {
        program.edit(group[0].function, |draft| group.iter().for_each(|it| change(draft, it)));
    }
}

/// Removes the stores that the target has not, if nothing reads them or they change nothing.
fn drop_stores(programs: &mut Programs, variable: &Confined) -> Option<&'static str> {
    let partner = programs.partner(variable.id).filter(|&it| programs.target.is_state(it));
    let is_written = |id| Confined::new(&programs.target, id).is_none_or(|it| !it.writes.is_empty());
    let module = &programs.source.module;
    let can_go = |it: &Use| it.offset != Offset::Perhaps && !it.instruction(module).op.is_terminator();
    if variable.writes.is_empty() || partner.is_some_and(is_written) || !variable.writes.iter().all(can_go) {
        return None;
    }
    let what = if variable.is_never_read() {
        "is never read"
    } else {
        let mut values = variable.stored(&programs.source)?;
        values.push(variable.initializer.clone());
        let value = the_one(&programs.source, values.iter().collect(), true)?;
        variable_mut(&mut programs.source, variable.id).initializer = Some(value);
        "is only ever given one value"
    };
    rewrite_uses(&mut programs.source, variable.writes.iter(), |draft, it| {
        draft.body.blocks[it.block].instructions.remove(it.index);
    });
    Some(what)
}

/// Removes the stores to a variable that nothing reads, from the functions whose partners have none.
fn drop_unread_stores(programs: &mut Programs, variable: &Confined) -> Option<&'static str> {
    let theirs = Confined::new(&programs.target, programs.partner(variable.id)?)?.writes;
    let is_gone = |it: &&Use| {
        it.offset != Offset::Perhaps
            && !it.instruction(&programs.source.module).op.is_terminator()
            && theirs.iter().all(|kept| Some(kept.function) != programs.partner(it.function))
    };
    let gone: Vec<&Use> =
        variable.writes.iter().filter(|_| variable.is_never_read()).filter(is_gone).collect();
    let what = (!gone.is_empty()).then_some("is never read");
    rewrite_uses(&mut programs.source, gone.into_iter(), |draft, it| {
        draft.body.blocks[it.block].instructions.remove(it.index);
    });
    what
}

/// Makes plain loads of the atomic ones of a variable that the target lacks, if there is no store to synchronise with.
fn drop_ordering(programs: &mut Programs, id: GlobalId) {
    let source = &programs.source;
    let is_own = source.global(id).as_variable().is_some_and(|it| !it.externally_initialized);
    let Some(uses) = uses_of_global(source, id).filter(|_| is_own && programs.partner(id).is_none()) else {
        return;
    };
    let is_load = |it: &Use| match &it.instruction(&source.module).op {
        Op::Load { access, .. } if it.offset != Offset::Perhaps => {
            !access.volatile && access.atomic.as_ref().is_none_or(|it| it.ordering != Ordering::SeqCst)
        }
        _ => false,
    };
    if uses.iter().all(is_load) && uses.iter().any(|it| it.plain_type(&source.module).is_none()) {
        rewrite_uses(&mut programs.source, uses.iter(), |draft, it| {
            if let Op::Load { access, .. } = &mut draft.body.blocks[it.block].instructions[it.index].op {
                access.atomic = None;
            }
        });
    }
}

/// Keeps one bit, which says whether the variable has the one other value that it can have.
fn shrink(programs: &mut Programs, variable: &Confined) -> Option<&'static str> {
    let (bit, first) = (Type::int(1), &variable.initializer);
    let partner = programs.target.global(programs.partner(variable.id)?);
    if partner.as_variable()?.ty != bit || *first.ty() == bit || !variable.is_scalar(&programs.source) {
        return None;
    }
    let others: Vec<Constant> =
        variable.stored(&programs.source)?.into_iter().filter(|it| it != first).collect();
    let other = &the_one(&programs.source, others.iter().collect(), false)?;
    let address = Operand::Constant(programs.source.module.address_of(variable.id));
    programs.source.global_mut(variable.id).align = Some(1);
    let shrunk = variable_mut(&mut programs.source, variable.id);
    (shrunk.ty, shrunk.initializer) = (bit.clone(), Some(integer(1, 0)));
    rewrite_uses(&mut programs.source, variable.uses(), |draft, it| {
        let mut old = draft.body.blocks[it.block].instructions.remove(it.index);
        old.metadata.clear();
        let mut new = Vec::new();
        match &mut old.op {
            Op::Store { value, pointer, access } => {
                *value = Operand::Constant(integer(1, u64::from(value.as_constant() == Some(other))));
                (*pointer, access.align) = (address.clone(), 1);
            }
            Op::Load { access, .. } => {
                let access = refines_ir::Access { align: 1, ..access.clone() };
                let load = Op::Load { pointer: address.clone(), access };
                let (load, condition) = draft.define("bit".to_owned(), bit.clone(), load, old.span);
                let [if_true, if_false] = [other, first].map(|it| Operand::Constant(it.clone()));
                old.op = Op::Select { condition, if_true, if_false };
                new.push(load);
            }
            _ => unreachable!("a scalar is only loaded and stored"),
        }
        draft.body.blocks[it.block].instructions.splice(it.index..it.index, new.into_iter().chain([old]));
    });
    Some("has one of two values")
}

/// If all stores store one constant, a load after any of them gives it.
fn forward(programs: &mut Programs, variable: &Confined) -> Option<&'static str> {
    let source = &programs.source;
    let [value] = &variable.stored(source).filter(|_| variable.is_scalar(source))?[..] else { return None };
    let theirs = match programs.partner(variable.id) {
        Some(partner) => Confined::new(&programs.target, partner)?.reads,
        None => Vec::new(),
    };
    let is_still_read = |function| theirs.iter().any(|it| Some(it.function) == programs.partner(function));
    let known =
        variable.reads.iter().filter(|it| !is_still_read(it.function) && variable.follows_store(source, it));
    let known: Vec<&Use> = known.collect();
    let what = (!known.is_empty()).then_some("keeps the one value that is ever stored");
    rewrite_uses(&mut programs.source, known.into_iter(), |draft, it| {
        let load = draft.body.blocks[it.block].instructions.remove(it.index);
        load.result
            .into_iter()
            .for_each(|result| draft.replace_uses(result, &Operand::Constant(value.clone())));
    });
    what
}

/// Makes a local of a variable whose one user does not recurse, and writes it before reading it.
fn localise(programs: &mut Programs, variable: &Confined) -> Option<&'static str> {
    let source = &programs.source;
    let [user] = sorted(variable.uses().map(|it| it.function))[..] else { return None };
    if programs.partner(variable.id).is_some()
        || !source.function(user).attributes.has(Keyword::NoRecurse)
        || synchronizes(source.function(user))
        || !variable.is_scalar(source)
        || !variable.reads.iter().all(|it| variable.follows_store(source, it))
    {
        return None;
    }
    let module = source.module.clone();
    let mut draft = Draft::new(source.function(user));
    make_local(&module, &mut draft, variable.id)?;
    *programs.source.function_mut(user) = draft.finish();
    Some("is local to one function")
}

/// Whether a function has an atomic operation, by which two threads may take turns in it.
fn synchronizes(function: &Function) -> bool {
    body_of(function).instructions().any(|it| match &it.op {
        Op::Load { access, .. } | Op::Store { access, .. } => access.atomic.is_some(),
        op => matches!(op, Op::Fence { .. } | Op::CmpXchg { .. } | Op::AtomicRmw { .. }),
    })
}

/// Replaces a confined variable by an `alloca` at the start of a function, and gives that.
pub(super) fn make_local(module: &refines_ir::Module, draft: &mut Draft, id: GlobalId) -> Option<Operand> {
    let (global, space) = (module.global(id), module.layout().alloca_address_space());
    let variable = global.as_variable().filter(|_| global.address_space == space)?;
    let op = alloca(variable.ty.clone(), alignment(module, global));
    let (slot, pointer) = draft.define(global.name.clone(), Type::pointer(space), op, global.span);
    let (mut prelude, mut images) = (vec![slot], vec![(module.address_of(id), pointer.clone())]);
    let named: Vec<Constant> = draft.operands_mut().filter_map(|it| it.as_constant().cloned()).collect();
    for constant in &named {
        image_of(constant, draft, &mut images, &mut prelude);
    }
    for operand in draft.operands_mut() {
        if let Some((_, image)) = images.iter().find(|(old, _)| operand.as_constant() == Some(old)) {
            *operand = image.clone();
        }
    }
    draft.body.blocks[draft.order[0]].instructions.splice(0..0, prelude);
    Some(pointer)
}

/// The instruction that computes a constant `getelementptr` of one of `images`, which is added to them.
fn image_of(
    constant: &Constant,
    draft: &mut Draft,
    images: &mut Vec<(Constant, Operand)>,
    prelude: &mut Vec<refines_ir::Instruction>,
) -> Option<Operand> {
    if let Some((_, image)) = images.iter().find(|(old, _)| old == constant) {
        return Some(image.clone());
    }
    let ConstantKind::Expr { op, flags } = constant.kind() else { return None };
    let Op::GetElementPtr { source, base, indices, .. } = &**op else { return None };
    let base = image_of(base.as_constant()?, draft, images, prelude)?;
    let op = Op::GetElementPtr { source: source.clone(), base, indices: indices.clone(), in_range: None };
    let (instruction, image) = draft.define("part".to_owned(), constant.ty().clone(), op, prelude[0].span);
    prelude.push(refines_ir::Instruction { flags: *flags, ..instruction });
    images.push((constant.clone(), image.clone()));
    Some(image)
}

/// Gives each part of a variable that is loaded or stored a variable of its own, named as GlobalOpt names it.
fn split(programs: &mut Programs, variable: &Confined) -> Option<&'static str> {
    let (module, id) = (programs.source.module.clone(), variable.id);
    if programs.partner(id).is_some() || variable.is_scalar(&programs.source) {
        return None;
    }
    let mut parts: BTreeMap<u64, Type> = BTreeMap::new();
    for it in variable.uses() {
        let (Offset::Fixed(offset), ty) = (it.offset, it.plain_type(&module)?) else { return None };
        if *parts.entry(offset.try_into().ok()?).or_insert_with(|| ty.clone()) != ty {
            return None;
        }
    }
    let (whole, layout, mut end, mut pieces) = (module.global(id), module.layout(), 0, Vec::new());
    for (number, (&offset, ty)) in parts.iter().enumerate() {
        let name = format!("{}.{number}", whole.name);
        if offset < end || module.find_global(&name).is_some() {
            return None;
        }
        end = offset + layout.store_size(ty);
        let initializer = Some(part_of(layout, &variable.initializer, offset, ty)?);
        let kind =
            GlobalKind::Variable(Variable { ty: ty.clone(), initializer, ..whole.as_variable()?.clone() });
        let align = alignment(&module, whole).min(1 << offset.trailing_zeros().min(32));
        let mut piece = Global::clone(whole);
        (piece.name, piece.kind, piece.align) = (name, kind, Some(align));
        pieces.push((offset as i64, piece));
    }
    let mut addresses = BTreeMap::new();
    for (offset, piece) in pieces {
        let piece = programs.source.module_mut().add_global(piece);
        programs.source.edited.insert(piece);
        addresses.insert(offset, programs.source.module.address_of(piece));
    }
    rewrite_uses(&mut programs.source, variable.uses(), |draft, it| {
        let op = &mut draft.body.blocks[it.block].instructions[it.index].op;
        if let (Op::Load { pointer, .. } | Op::Store { pointer, .. }, Offset::Fixed(offset)) = (op, it.offset)
        {
            *pointer = Operand::Constant(addresses[&offset].clone());
        }
    });
    Some("is split into its parts")
}

/// The member of a constant that has that offset and type.
fn part_of(layout: &DataLayout, whole: &Constant, offset: u64, ty: &Type) -> Option<Constant> {
    if offset + layout.store_size(ty) > layout.store_size(whole.ty()) {
        return None;
    }
    let (index, start) = match (whole.kind(), whole.ty().kind()) {
        _ if offset == 0 && whole.ty() == ty => return Some(whole.clone()),
        (ConstantKind::Zero, _) => return Some(Constant::zero(ty.clone())),
        _ if is_undefined(whole) => return Some(Constant::new(ty.clone(), whole.kind().clone())),
        (_, TypeKind::Struct { .. }) => {
            let offsets = &layout.struct_layout(whole.ty()).offsets;
            let index = offsets.iter().rposition(|&start| start <= offset)?;
            (index as u64, offsets[index])
        }
        (_, TypeKind::Array { element, .. }) => {
            let index = offset.checked_div(layout.alloc_size(element))?;
            (index, index * layout.alloc_size(element))
        }
        _ => return None,
    };
    part_of(layout, &whole.member(index)?, offset - start, ty)
}

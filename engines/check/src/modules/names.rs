//! Gives the source's local globals the names of their partners: those that were renamed, merged or deleted.

use refines_ir::{
    Attribute, Attributes, Constant, Function, GlobalId, GlobalKind, Op, Operand, Span, UnnamedAddr,
};

use super::program::{Globals, Program, Programs, body_of, is_discardable, sorted};
use super::symbols::{alignment, refines};

/// Pairs the local globals that lack a partner, or have only a number. Any choice is sound, since partners are
/// compared afterwards. Gives those that neither a name nor their order pairs, which have no record of their own.
pub(super) fn rename(programs: &mut Programs) -> Globals {
    let unsettled = |own: &Program, other: &Program| {
        let is_unsettled = |&id: &GlobalId| {
            let global = own.global(id);
            global.is_numbered
                || global.linkage.is_local() && other.module.find_global(&global.name).is_none()
        };
        own.ids().into_iter().filter(is_unsettled).collect::<Vec<_>>()
    };
    let olds = unsettled(&programs.source, &programs.target);
    let mut news = unsettled(&programs.target, &programs.source);
    let numbered_functions = |side: &Program, ids: &[GlobalId]| {
        ids.iter().filter(|&&id| side.global(id).is_numbered && side.defined(id).is_some()).count()
    };
    let in_order = numbered_functions(&programs.source, &olds) == numbered_functions(&programs.target, &news);
    let as_many = olds.len() == news.len();
    let mut names = Vec::new();
    let guessed =
        olds.iter().copied().filter(|&id| !(in_order && programs.source.global(id).is_numbered)).collect();
    for old in olds {
        let before = programs.source.global(old);
        let is_alike = |&new: &GlobalId| {
            let after = programs.target.global(new);
            let are_numbered = before.is_numbered && after.is_numbered;
            match (&before.kind, &after.kind) {
                (GlobalKind::Variable(a), GlobalKind::Variable(b)) => {
                    let holds = a
                        .initializer
                        .as_ref()
                        .zip(b.initializer.as_ref())
                        .map(|(a, b)| refines(programs, a, b));
                    a.ty == b.ty && (holds == Some(Some(true)) || are_numbered && as_many)
                }
                (GlobalKind::Function(a), GlobalKind::Function(b))
                    if a.body.is_some() && b.body.is_some() =>
                {
                    let opcodes = |function| body_of(function).instructions().map(|it| it.op.name());
                    are_numbered && in_order || a.ty == b.ty && opcodes(a).eq(opcodes(b)) && as_many
                }
                (a, b) => are_numbered && as_many && std::mem::discriminant(a) == std::mem::discriminant(b),
            }
        };
        let name = match news.iter().position(is_alike) {
            Some(place) => programs.target.global(news.remove(place)).name.clone(),
            None if before.is_numbered && before.linkage.is_local() => {
                format!("{} of the source", before.name)
            }
            None => continue,
        };
        names.extend((name != before.name).then_some((old, name)));
    }
    // A number that one global takes, another must give up.
    let kept = |name: &str| {
        programs.source.module.find_global(name).is_some_and(|id| names.iter().all(|it| it.0 != id))
    };
    if names.iter().any(|(_, name)| kept(name)) {
        return guessed;
    }
    for (id, name) in names {
        let source = &mut programs.source;
        source.module_mut().rename(id, &name);
        let referrers = source.referrers(id).to_vec();
        source.edited.extend(referrers);
    }
    guessed
}

/// Empties the source's definitions that the target lacks and nothing leads to, so that what they do counts for nothing.
pub(super) fn drop_dead(programs: &mut Programs) {
    let ids = programs.source.ids();
    let stays =
        |&id: &GlobalId| !is_discardable(programs.source.global(id)) || programs.partner(id).is_some();
    let kept = programs.source.reach(ids.iter().copied().filter(stays));
    for id in ids.into_iter().filter(|id| !kept.contains(id)) {
        let global = programs.source.global_mut(id);
        global.as_function_mut().into_iter().for_each(|function| function.body = None);
        match &mut global.kind {
            GlobalKind::Variable(variable) => variable.initializer = None,
            GlobalKind::Alias { aliasee: it, .. } | GlobalKind::IFunc { resolver: it, .. } => {
                *it = Constant::zero(it.ty().clone())
            }
            GlobalKind::Function(_) => {}
        }
    }
    programs.source.refresh();
}

/// Replaces each constant or function that the target lacks by an equal one that it has, where no program can
/// count on their addresses being different. Says whether there was only ever one to choose.
pub(super) fn merge(programs: &mut Programs, notes: &mut Vec<String>) -> bool {
    let (mut significant, mut is_forced) = (Globals::default(), true);
    for old in programs.source.ids() {
        let (source, before) = (&programs.source, programs.source.global(old));
        if !before.linkage.is_local() || before.is_declaration() || programs.partner(old).is_some() {
            continue;
        }
        let is_unnamed = |id| {
            source.global(id).unnamed_addr == Some(UnnamedAddr::Global) && !significant.contains(&id)
                || source.global(id).linkage.is_local() && !source.is_addressed(id)
        };
        // What the target uses in the places where the source uses the lost global.
        let users = source.referrers(old).iter().filter_map(|&it| programs.partner(it));
        let candidates =
            users.flat_map(|it| programs.target.references(it)).filter_map(|&it| programs.origin(it));
        let mut equal = sorted(candidates);
        equal.retain(|&new| are_equal(source, old, new));
        is_forced &= equal.len() < 2;
        equal.retain(|&new| is_unnamed(old) || is_unnamed(new));
        let in_its_place = replacement(programs, old).filter(|it| equal.contains(it));
        let Some(new) = in_its_place.or(equal.first().copied()) else { continue };
        let (is_significant, align) = (!is_unnamed(old), alignment(&source.module, before));
        notes.push(format!("@{} is merged with @{}", before.name, source.global(new).name));
        if align > alignment(&source.module, source.global(new)) {
            programs.source.global_mut(new).align = Some(align);
        }
        significant.extend(is_significant.then_some(new));
        if is_significant {
            programs.source.global_mut(new).unnamed_addr = None;
        }
        redirect(&mut programs.source, old, new);
    }
    is_forced
}

/// The global that the target names where a function of the source first names `old`.
fn replacement(programs: &Programs, old: GlobalId) -> Option<GlobalId> {
    let named = |function| {
        let mut named = Vec::new();
        let operands = body_of(function).instructions().flat_map(|it| it.operands());
        operands.filter_map(Operand::as_constant).for_each(|it| it.for_each_global(&mut |id| named.push(id)));
        named
    };
    let (before, after) = programs.source.referrers(old).iter().find_map(|&it| programs.pair(it))?;
    programs.origin(*named(after).get(named(before).iter().position(|&it| it == old)?)?)
}

fn are_equal(program: &Program, old: GlobalId, new: GlobalId) -> bool {
    let (a, b) = (program.global(old), program.global(new));
    let is_placed_alike =
        (a.address_space, a.thread_local, &a.section) == (b.address_space, b.thread_local, &b.section);
    is_placed_alike
        && b.has_exact_definition()
        && match (&a.kind, &b.kind) {
            (GlobalKind::Variable(a), GlobalKind::Variable(b)) => {
                [a, b].iter().all(|it| it.is_constant && !it.externally_initialized)
                    && a.initializer == b.initializer
            }
            (GlobalKind::Function(a), GlobalKind::Function(b)) if a.body.is_some() && b.body.is_some() => {
                are_twins(a, b)
                    && body_of(a).blocks.values().all(|it| !program.module.has_block_address(old, &it.name))
            }
            _ => false,
        }
}

/// Whether two functions of one module differ only in names, and in that each calls itself.
fn are_twins(a: &Function, b: &Function) -> bool {
    let unplaced = |attributes: &Attributes| -> Attributes {
        attributes.kinds().map(|kind| Attribute { kind: kind.clone(), span: Span::default() }).collect()
    };
    let header = |it: &Function| {
        let lists = it.params.iter().map(|it| &it.attributes).chain([&it.attributes, &it.return_attributes]);
        let data = [&it.personality, &it.prefix, &it.prologue].map(Clone::clone);
        (
            it.ty.clone(),
            it.calling_convention.clone(),
            it.gc.clone(),
            data,
            lists.map(unplaced).collect::<Vec<_>>(),
        )
    };
    let plain = |instruction: &refines_ir::Instruction| {
        let mut op: Op = instruction.op.clone();
        if let Some(call) = op.as_call_mut() {
            (call.attributes, call.return_attributes) =
                (unplaced(&call.attributes), unplaced(&call.return_attributes));
            for argument in &mut call.args {
                (argument.attributes, argument.span) = (unplaced(&argument.attributes), Span::default());
            }
            substitute(&mut call.callee, a.id, b.id);
        }
        let metadata =
            instruction.metadata.iter().filter(|it| &*it.kind != "dbg").map(|it| (it.kind.clone(), it.node));
        (instruction.result, instruction.ty.clone(), instruction.flags, op, metadata.collect::<Vec<_>>())
    };
    let is_read = |function| body_of(function).instructions().all(|it| it.unknown_flags.is_empty());
    header(a) == header(b)
        && is_read(a)
        && body_of(a).instructions().map(plain).eq(body_of(b).instructions().map(plain))
}

fn replaced(constant: &Constant, old: GlobalId, new: GlobalId) -> Constant {
    constant.map_globals(&|id| Some(if id == old { new } else { id })).expect("each global has an image")
}

fn substitute(operand: &mut Operand, old: GlobalId, new: GlobalId) {
    if let Operand::Constant(constant) = operand {
        *constant = replaced(constant, old, new);
    }
}

fn redirect(program: &mut Program, old: GlobalId, new: GlobalId) {
    for referrer in program.referrers(old).to_vec() {
        if program.defined(referrer).is_some() {
            program.edit(referrer, |draft| draft.operands_mut().for_each(|it| substitute(it, old, new)));
            continue;
        }
        match &mut program.global_mut(referrer).kind {
            GlobalKind::Variable(refines_ir::Variable { initializer: Some(constant), .. })
            | GlobalKind::Alias { aliasee: constant, .. } => *constant = replaced(constant, old, new),
            _ => {}
        }
    }
    program.refresh();
}

//! Compares what two modules say of their globals, apart from the code of functions.

use refines_ir::{Constant, ConstantKind, Global, GlobalId, GlobalKind, Linkage, Module, UnnamedAddr};

use super::build::is_undefined;
use super::linking::{self, is_for_tools};
use super::pointers::{Role, Use, uses_of_global};
use super::program::{Programs, is_discardable};
use super::promises::adds_any;
use crate::reason::{Change, Difference};

/// The differences that no proof about functions covers, each with the source's global if it has one.
pub(super) fn differences(
    programs: &Programs,
    functions_may_go: bool,
) -> Vec<(Option<GlobalId>, Difference)> {
    let (source, target) = (&programs.source, &programs.target);
    let live = target.live();
    let mut found = Vec::new();
    for (id, before) in source.module.globals() {
        let partner = programs.partner(id);
        let change = match partner {
            _ if is_for_tools(before) && partner.is_none_or(|it| is_for_tools(target.global(it))) => None,
            None if before.is_declaration() || is_discardable(before) => None,
            None if functions_may_go && before.as_function().is_some() => None,
            None => Some((Change::Removed, before.linkage != Linkage::Appending)),
            Some(partner) if before.linkage.is_local() && !live.contains(&partner) => None,
            Some(partner) => compare(programs, id, partner, functions_may_go),
        };
        found.extend(change.map(|(change, is_fault)| {
            (Some(id), Difference { name: before.name.clone(), change, is_fault })
        }));
    }
    found.extend(linking::differences(programs, functions_may_go).into_iter().map(|it| (None, it)));
    found
}

/// How a global has changed, and whether an outside program can surely tell.
fn compare(
    programs: &Programs,
    id: GlobalId,
    partner: GlobalId,
    functions_may_go: bool,
) -> Option<(Change, bool)> {
    let (before, after) = (programs.source.global(id), programs.target.global(partner));
    let is_visible = !before.linkage.is_local() && before.linkage != Linkage::Appending;
    let is_owned = is_visible && !is_discardable(before);
    if before.is_declaration() || after.is_declaration() {
        return match (before.is_declaration(), after.is_declaration()) {
            (true, false) => Some((Change::Defined, false)),
            (false, _) if before.linkage == Linkage::AvailableExternally => None,
            (false, _) if functions_may_go && is_owned && before.as_function().is_some() => None,
            (false, _) if !is_owned && programs.target.referrers(partner).is_empty() => None,
            (false, _) => Some((Change::Removed, is_owned)),
            (true, true) => {
                let is_more_aligned =
                    alignment(&programs.target.module, after) > alignment(&programs.source.module, before);
                let is_used = !programs.target.referrers(partner).is_empty();
                // A direct call of it is checked where it is made.
                let is_promised = functions_may_go
                    && programs.target.is_addressed(partner)
                    && before
                        .as_function()
                        .zip(after.as_function())
                        .is_some_and(|(old, new)| adds_any(old, new));
                (is_used
                    && (is_promised || is_more_aligned || linking::assumes_more(programs, before, after)))
                .then_some((Change::Declaration, false))
            }
        };
    }
    if is_visible && after.linkage.is_local() {
        return Some((Change::Removed, is_owned));
    }

    if (before.thread_local, before.address_space) != (after.thread_local, after.address_space) {
        return Some((Change::Storage, is_visible));
    }
    if let Some(change) = linking::change(programs, before, after) {
        return Some((change, false));
    }
    let is_unnamed = |global: &Global| global.unnamed_addr == Some(UnnamedAddr::Global);
    if is_unnamed(after) && !is_unnamed(before) && (is_visible || may_show_address(programs, partner))
        || after.unnamed_addr.is_some() && before.unnamed_addr.is_none() && is_compared(programs, partner)
    {
        return Some((Change::Address, false));
    }
    if alignment(&programs.target.module, after) < alignment(&programs.source.module, before) {
        let is_written = before.align.is_some() && after.align.is_some();
        let is_needed = match before.as_variable() {
            Some(_) => !is_alignment_enough(programs, partner),
            None => programs.target.is_addressed(partner),
        };
        if is_visible || is_needed {
            return Some((Change::Alignment, is_visible && is_written));
        }
    }
    match (&before.kind, &after.kind) {
        (GlobalKind::Function(_), GlobalKind::Function(_)) => None,
        (GlobalKind::Variable(old), GlobalKind::Variable(new)) => {
            let layout = programs.source.module.layout();
            let [old_size, new_size] = [&old.ty, &new.ty].map(|ty| layout.alloc_size(ty));
            if old_size != new_size {
                return Some((Change::Size, is_visible && new_size < old_size));
            }
            if new.is_constant != old.is_constant && (new.is_constant || !is_visible) {
                let is_returned = uses_of_global(&programs.source, id).into_iter().flatten().any(|it| {
                    it.role == Role::Returned && !programs.source.global(it.function).linkage.is_local()
                });
                return Some((Change::Constancy, new.is_constant && (is_visible || is_returned)));
            }
            if new.externally_initialized != old.externally_initialized {
                return Some((Change::Initializer, false));
            }
            let holds = refines(programs, old.initializer.as_ref()?, new.initializer.as_ref()?);
            // A constructor may make up for the difference.
            let has_constructors = programs.source.module.find_global("llvm.global_ctors").is_some();
            (holds != Some(true))
                .then_some((Change::Initializer, is_visible && holds.is_some() && !has_constructors))
        }
        (GlobalKind::Alias { aliasee: old, .. }, GlobalKind::Alias { aliasee: new, .. })
        | (GlobalKind::IFunc { resolver: old, .. }, GlobalKind::IFunc { resolver: new, .. }) => {
            let [old, new] = [(&programs.source.module, old), (&programs.target.module, new)]
                .map(|(module, aliasee)| resolve(module, aliasee));
            (refines(programs, old, new) != Some(true)).then_some((Change::Aliasee, false))
        }
        _ => Some((Change::Kind, false)),
    }
}

/// Whether anyone may look at the address of a function or a constant of the target. Variables are never merged.
fn may_show_address(programs: &Programs, id: GlobalId) -> bool {
    let target = &programs.target;
    let is_blind = |it: &Use| match it.role {
        Role::Loaded | Role::Stored => true,
        Role::Passed(_) => !it.may_capture(&target.module),
        _ => false,
    };
    target.is_addressed(id)
        && !target.is_state(id)
        && !uses_of_global(target, id).is_some_and(|uses| uses.iter().all(is_blind))
}

/// Whether the target compares the address of a function or a constant.
fn is_compared(programs: &Programs, id: GlobalId) -> bool {
    programs.target.global(id).as_variable().is_none_or(|it| it.is_constant)
        && uses_of_global(&programs.target, id).into_iter().flatten().any(|it| it.role == Role::Compared)
}

/// Whether the target only loads and stores the whole of a variable, and claims no more alignment than it has.
fn is_alignment_enough(programs: &Programs, id: GlobalId) -> bool {
    let module = &*programs.target.module;
    let address = refines_ir::Operand::Constant(module.address_of(id));
    uses_of_global(&programs.target, id).is_some_and(|uses| {
        uses.iter().all(|it| match (&it.instruction(module).op, it.role) {
            (refines_ir::Op::Load { pointer, access }, Role::Loaded)
            | (refines_ir::Op::Store { pointer, access, .. }, Role::Stored) => {
                *pointer == address && access.align <= alignment(module, module.global(id))
            }
            _ => false,
        })
    })
}

/// What an alias of an alias stands for.
fn resolve<'m>(module: &'m Module, aliasee: &'m Constant) -> &'m Constant {
    let next = |constant: &&'m Constant| {
        let global = module.global(constant.as_global()?);
        match &global.kind {
            GlobalKind::Alias { aliasee, .. } if !global.is_interposable() => Some(aliasee),
            _ => None,
        }
    };
    std::iter::successors(Some(aliasee), next)
        .take(refines_ir::limits::NESTING as usize)
        .last()
        .unwrap_or(aliasee)
}

/// The alignment on which the users of a global may count.
pub(super) fn alignment(module: &Module, global: &Global) -> u64 {
    let layout = module.layout();
    global.align.unwrap_or_else(|| match global.as_variable().filter(|it| it.ty.is_sized()) {
        // LLVM aligns a large variable that it defines to 16 bytes.
        Some(it) if global.has_exact_definition() => {
            layout.preferred_align(&it.ty).max(if layout.size_in_bits(&it.ty) > 128 { 16 } else { 1 })
        }
        Some(it) => layout.abi_align(&it.ty),
        None => 1,
    })
}

/// Whether a constant of the target refines one of the source, if that can be seen.
pub(super) fn refines(programs: &Programs, before: &Constant, after: &Constant) -> Option<bool> {
    use ConstantKind::{Float, Global, Int, Null, Poison, Undef};
    let unaliased = |module: &Module, constant: &Constant| {
        constant.map_globals(&|id| Some(resolve(module, &module.address_of(id)).as_global().unwrap_or(id)))
    };
    let is_same = |before: &Constant, after: &Constant| programs.translate(after).as_ref() == Some(before);
    let plain = || unaliased(&programs.source.module, before).zip(unaliased(&programs.target.module, after));
    if is_same(before, after) || *before.kind() == Poison || plain().is_some_and(|(a, b)| is_same(&a, &b)) {
        return Some(true);
    }
    if before.ty() != after.ty() {
        return None;
    }
    if let Some(count) = before.ty().member_count().filter(|_| !before.ty().is_scalable()) {
        if is_undefined(before) && *after.kind() == ConstantKind::Zero {
            return Some(true);
        }
        let mut all = Some(true);
        for index in 0..count.min(MAX_MEMBERS) {
            match refines(programs, &before.member(index)?, &after.member(index)?) {
                Some(true) => {}
                Some(false) => return Some(false),
                None => all = None,
            }
        }
        return all.filter(|_| count <= MAX_MEMBERS);
    }
    let is_present = |module: &Module, id: &GlobalId| module.global(*id).linkage != Linkage::ExternWeak;
    let is_distinct = |module: &Module, id: &GlobalId| {
        let global = module.global(*id);
        !global.linkage.is_local()
            && global.unnamed_addr != Some(UnnamedAddr::Global)
            && matches!(global.kind, GlobalKind::Variable(_) | GlobalKind::Function(_))
    };
    let (source, target) = (&*programs.source.module, &*programs.target.module);
    match (before.kind(), after.kind()) {
        (Undef, Poison) => Some(false),
        (Undef, Int(_) | Float(_) | Null | Global(_)) => Some(true),
        (Int(_) | Float(_) | Null, Int(_) | Float(_) | Null | Undef | Poison)
        | (Global(_), Undef | Poison) => Some(false),
        (Global(old), Null) => is_present(source, old).then_some(false),
        (Null, Global(new)) => is_present(target, new).then_some(false),
        (Global(old), Global(new)) => (is_distinct(source, old) && is_distinct(target, new)).then_some(false),
        _ => None,
    }
}

/// How many members of two aggregates that are written differently are compared.
const MAX_MEMBERS: u64 = 1 << 16;

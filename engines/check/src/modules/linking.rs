//! Compares what two modules tell the linker and the loader.

use refines_ir::{Global, GlobalId, GlobalKind, Linkage, Module, UnnamedAddr};
use refines_semantics::roles::PROCESSOR;

use super::build::has;
use super::program::{Globals, Program, Programs, is_discardable};
use crate::reason::{Change, Difference};

/// The lists of the globals that must be kept although nothing names them. The first binds the linker too.
const RETAINING_LISTS: [&str; 2] = ["llvm.used", "llvm.compiler.used"];

/// Named metadata, and module flags, that change what the same code does.
const METADATA: [&str; 3] = ["llvm.linker.options", "llvm.dependent-libraries", "llvm.errno.tbaa"];
const FLAGS: [&str; 2] = ["wchar_size", "SemanticInterposition"];

/// The kinds of metadata that promise something of a global.
const PROMISES: [&str; 3] = ["absolute_symbol", "callback", "vcall_visibility"];

/// The differences that belong to no pair of globals.
pub(super) fn differences(programs: &Programs, functions_may_come: bool) -> Vec<Difference> {
    let (source, target) = (&programs.source, &programs.target);
    let [kept_before, kept_after] = [source, target].map(|side| retained(side, &RETAINING_LISTS));
    let [linked_before, linked_after] = [source, target].map(|side| retained(side, &RETAINING_LISTS[..1]));
    let is_added = |&(id, global): &(GlobalId, &Global)| {
        let is_provided = !(global.is_declaration()
            || is_discardable(global)
            || is_for_tools(global)
            || functions_may_come && global.as_function().is_some());
        let origin = programs.origin(id);
        let needs_outside = !target.referrers(id).is_empty()
            && (global.linkage == Linkage::AvailableExternally
                || global.is_declaration() && global.as_variable().is_some());
        let is_seen_by_loader = matches!(global.kind, GlobalKind::IFunc { .. })
            || global.as_variable().is_some() && global.section.is_some() && !is_for_tools(global);
        (is_provided || needs_outside || is_seen_by_loader || needs_other_hardware(&source.module, global))
            && origin.is_none()
            || global.section.is_some()
                && kept_after.contains(&id)
                && !origin.is_some_and(|it| kept_before.contains(&it))
    };
    let is_lost = |&(id, global): &(GlobalId, &Global)| {
        let partner = programs.partner(id);
        // Another module's copy of the comdat may be discarded for this one, which must then be whole.
        let leaves_comdat = || {
            global.comdat.is_some()
                && !global.linkage.is_local()
                && partner.is_none_or(|it| target.global(it).is_declaration())
                && target.module.globals().any(|(_, it)| it.comdat == global.comdat && !it.linkage.is_local())
        };
        let leaves = |before: &Globals, after: &Globals| {
            before.contains(&id) && !partner.is_some_and(|it| after.contains(&it))
        };
        leaves(&kept_before, &kept_after) || leaves(&linked_before, &linked_after) || leaves_comdat()
    };
    let added = target.module.globals().filter(is_added).map(|(_, it)| (it.name.as_str(), Change::Added));
    let lost = source.module.globals().filter(is_lost).map(|(_, it)| (it.name.as_str(), Change::Removed));
    let settings = changed_settings(&source.module, &target.module)
        .chain(PROCESSOR.into_iter().filter(|key| is_given_to_some(programs, key)))
        .map(|name| (name, Change::Setting));
    let difference =
        |(name, change): (&str, _)| Difference { name: name.to_owned(), change, is_fault: false };
    added.chain(lost).chain(settings).map(difference).collect()
}

/// Whether it is code for a processor that no function of the source is compiled for.
fn needs_other_hardware(source: &Module, global: &Global) -> bool {
    global.as_function().filter(|it| it.body.is_some()).is_some_and(|new| {
        PROCESSOR.into_iter().any(|key| {
            let wanted = new.attributes.string(key);
            wanted.is_some() && source.functions().all(|old| old.attributes.string(key) != wanted)
        })
    })
}

/// Whether some functions gain an attribute and others stay without, which no command line explains.
fn is_given_to_some(programs: &Programs, key: &str) -> bool {
    let pairs = programs.source.module.globals().filter_map(|(id, _)| programs.pair(id));
    let without = pairs.filter(|(before, _)| before.attributes.string(key).is_none());
    let gains = Vec::from_iter(without.map(|(_, after)| after.attributes.string(key).is_some()));
    gains.contains(&true) && gains.contains(&false)
}

fn retained(program: &Program, lists: &[&str]) -> Globals {
    let lists = lists.iter().filter_map(|name| program.module.find_global(name));
    lists.flat_map(|list| program.references(list)).copied().collect()
}

fn changed_settings<'a>(source: &'a Module, target: &'a Module) -> impl Iterator<Item = &'a str> {
    let nodes = |module: &Module, name| {
        Vec::from_iter(module.named_metadata(name).iter().map(|&it| module.node_key(it)))
    };
    let flag = |module: &Module, name| module.module_flag(name)?.as_constant()?.as_u64();
    let lines = [
        ("module asm", source.assembly() != target.assembly()),
        ("target triple", source.triple().zip(target.triple()).is_some_and(|(a, b)| a != b)),
    ];
    (lines.into_iter().filter(|it| it.1).map(|it| it.0))
        .chain(METADATA.into_iter().filter(move |name| nodes(source, name) != nodes(target, name)))
        .chain(FLAGS.into_iter().filter(move |name| flag(source, name) != flag(target, name)))
}

/// Whether it only tells the optimiser or the linker what to keep, or lists no constructor.
pub(super) fn is_for_tools(global: &Global) -> bool {
    let is_empty = |ty: &refines_ir::Type| ty.member_count() == Some(0);
    global.name.starts_with("llvm.")
        && (!matches!(&*global.name, "llvm.global_ctors" | "llvm.global_dtors")
            || global.as_variable().is_none_or(|it| is_empty(&it.ty)))
}

/// How a global that both sides define, or both declare, is linked or placed in another way.
pub(super) fn change(programs: &Programs, before: &Global, after: &Global) -> Option<Change> {
    let is_visible = !before.linkage.is_local() && before.linkage != Linkage::Appending;
    let [old_comdat, new_comdat] = [(&programs.source, before), (&programs.target, after)]
        .map(|(side, it)| it.comdat.as_deref().map(|name| (name, side.module.comdat_selection(name))));
    let changes = [
        (before.linkage != after.linkage && (is_visible || !after.linkage.is_local()), Change::Linkage),
        (
            (before.visibility, before.dll_storage) != (after.visibility, after.dll_storage)
                || after.dso_local && !before.dso_local,
            Change::Visibility,
        ),
        (before.tls_model != after.tls_model, Change::Storage),
        (adds_promise(programs, before, after), Change::Declaration),
        (before.section != after.section && !is_for_tools(before), Change::Section),
        // The variables of a section may be packed closely, to form an array.
        (
            before.section.is_some()
                && before.align.is_some()
                && before.as_variable().is_some()
                && after.align > before.align,
            Change::Section,
        ),
        (old_comdat != new_comdat && (is_visible || new_comdat.is_some()), Change::Comdat),
    ];
    changes.into_iter().find(|it| it.0).map(|it| it.1)
}

/// Whether the target gives a global metadata, or a variable an attribute, on which a later pass may rely.
fn adds_promise(programs: &Programs, before: &Global, after: &Global) -> bool {
    let promises = |program: &Program, global: &Global| {
        let attached = global.metadata().iter().filter(|it| PROMISES.contains(&&*it.kind));
        Vec::from_iter(attached.map(|it| (it.kind.clone(), program.module.node_key(it.node))))
    };
    let made = promises(&programs.source, before);
    promises(&programs.target, after).iter().any(|it| !made.contains(it))
        || before
            .as_variable()
            .zip(after.as_variable())
            .is_some_and(|(old, new)| new.attributes.kinds().any(|it| !has(&old.attributes, it)))
}

/// Whether the target says more of a global that both sides declare, other than by a function's attributes.
pub(super) fn assumes_more(programs: &Programs, before: &Global, after: &Global) -> bool {
    let is_unnamed = |it: &Global| it.unnamed_addr == Some(UnnamedAddr::Global);
    let says_more = |(old, new): (&refines_ir::Variable, &refines_ir::Variable)| {
        let size =
            |ty: &refines_ir::Type| ty.is_sized().then(|| programs.source.module.layout().alloc_size(ty));
        new.is_constant && !old.is_constant || size(&new.ty) > size(&old.ty)
    };
    (before.thread_local, before.address_space) != (after.thread_local, after.address_space)
        || is_unnamed(after) && !is_unnamed(before)
        || before.as_variable().zip(after.as_variable()).is_some_and(says_more)
        || change(programs, before, after).is_some()
}

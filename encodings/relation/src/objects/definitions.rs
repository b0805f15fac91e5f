//! Compares what the two modules say of each global that the target can reach, itself or through initialisers.

use refines_ir::{Constant, Global, GlobalId, GlobalKind, Linkage, Module, Op};
use refines_semantics::memory::{GlobalShape, initializer};
use refines_semantics::model::Approximation;
use refines_term::Term;
use rustc_hash::FxHashSet;

use super::initializers::{Comparison, Difference};
use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};

/// Requires a global of the target, and all that its initialiser leads to, to be defined as in the source.
pub fn compare_definitions(m: &mut PairMachine<'_, '_>, id: GlobalId) {
    let modules @ [source, target] = [m.pair.source.module, m.pair.target.module];
    let namesake = source.find_global(&target.global(id).name).filter(|_| !std::ptr::eq(source, target));
    let mut comparison = Comparison { modules, pending: Vec::from_iter(namesake.map(|ours| (ours, id))) };
    while let Some((ours, theirs)) = comparison.pending.pop() {
        if !m.pair.globals.compared.insert((ours, theirs)) {
            continue;
        }
        if let Some((what, difference)) = change_of(&mut comparison, ours, theirs) {
            let global = target.global(theirs);
            let doubt = match difference {
                _ if global.is_numbered => Some(Approximation::RenumberedConstants),
                Difference::Possible => Some(Approximation::ChangedGlobal(global.name.clone())),
                _ => None,
            };
            let claim = Mismatch::Claim(format!("gives @{} {what}", global.name));
            m.require(Obligation { doubt, ..Obligation::never(claim, Term::TRUE) });
        }
    }
}

/// Whether a constant of the target holds what one of the source does, as do those that it points to.
pub fn is_copy(modules: [&Module; 2], ours: GlobalId, theirs: GlobalId) -> bool {
    let (mut comparison, mut seen) =
        (Comparison { modules, pending: vec![(ours, theirs)] }, FxHashSet::default());
    while let Some(pair) = comparison.pending.pop() {
        if seen.insert(pair) && change_of(&mut comparison, pair.0, pair.1).is_some() {
            return false;
        }
    }
    initializer(modules[1].global(theirs)).is_some()
}

/// What the target's definition has in the place of the source's, if they differ.
fn change_of(
    comparison: &mut Comparison<'_>,
    ours: GlobalId,
    theirs: GlobalId,
) -> Option<(&'static str, Difference)> {
    let [source, target] = comparison.modules;
    let (before, after) = (source.global(ours), target.global(theirs));
    if let (Some(a), Some(b)) = (aliasee(before), aliasee(after)) {
        return Some(("another aliasee", comparison.constants(a, b))).filter(|it| it.1 != Difference::None);
    }
    let (a, b) = match (before.as_variable(), after.as_variable()) {
        (Some(a), Some(b)) => (a, b),
        (None, None) => return None,
        _ => return Some(("another kind of definition", Difference::Possible)),
    };
    let (was, is) = (GlobalShape::of(source, ours), GlobalShape::of(target, theirs));
    let certain_if = |is_certain| if is_certain { Difference::Certain } else { Difference::Possible };
    if before.thread_local != after.thread_local {
        return Some(("another thread-local mode", Difference::Certain));
    }
    if (was.kind, was.size, before.address_space) != (is.kind, is.size, after.address_space) {
        let is_read = a.is_constant && b.is_constant && is.size < was.size;
        return Some(("another size or constancy", certain_if(is_read)));
    }
    if is.align < was.align && !after.is_declaration() {
        return Some(("less alignment", certain_if(before.align.is_some())));
    }
    if was.absolute != is.absolute {
        return Some(("another !absolute_symbol", Difference::Possible));
    }
    let contents = match (&a.initializer, &b.initializer) {
        (Some(a), Some(b)) => comparison.constants(a, b),
        (Some(_), None) if before.linkage == Linkage::AvailableExternally => return None,
        (None, None) => Difference::None,
        _ => Difference::Possible,
    };
    if contents != Difference::None {
        let is_certain =
            contents == Difference::Certain && (a.is_constant || is_initial_value_seen(source, ours));
        return Some(("another initial value", certain_if(is_certain)));
    }
    (initializer(before).is_some() && initializer(after).is_none())
        .then_some(("an initial value that may be replaced", Difference::Possible))
}

fn aliasee(global: &Global) -> Option<&Constant> {
    match &global.kind {
        GlobalKind::Alias { aliasee, .. } => Some(aliasee),
        _ => None,
    }
}

/// Whether a variable may still hold its initial value where it is read. A pass may have folded a constructor or
/// the first store into it.
fn is_initial_value_seen(module: &Module, id: GlobalId) -> bool {
    let mut instructions = module.functions().flat_map(|it| &it.body).flat_map(|body| body.instructions());
    let is_never_written = !module.is_address_taken(id)
        && !instructions.any(|instruction| match &instruction.op {
            Op::Store { pointer, .. } => {
                pointer.as_constant().is_some_and(|it| it.as_global().is_none_or(|global| global == id))
            }
            _ => false,
        });
    is_never_written
        || !module.global(id).linkage.is_local() && module.find_global("llvm.global_ctors").is_none()
}

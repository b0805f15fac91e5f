//! Globals of one name in the two modules are one object.

use refines_ir::{GlobalId, Module, UnnamedAddr};
use refines_semantics::machine::Context;
use refines_semantics::memory;
use refines_semantics::memory::{GlobalShape, initializer};
use refines_semantics::model::{ObjectKind, Result};
use refines_semantics::value::ObjectId;

use super::definitions::{compare_definitions, is_copy};
use crate::machine::PairMachine;
use crate::side::Side;

/// The object of a global of this side's module.
pub fn shared_global(m: &mut PairMachine<'_, '_>, id: GlobalId) -> Result<ObjectId> {
    let global = m.module().global(id);
    let object = match m.pair.globals.by_name.get(&*global.name).copied().or_else(|| renamed_string(m, id)) {
        Some(object) => object,
        None => {
            let shape = shared_shape(m, id)?;
            let object = memory::add_global(m, global, shape);
            m.pair.globals.by_name.insert(&global.name, object);
            object
        }
    };
    if m.side == Side::Target && m.pair.globals.of_target.insert(object, id).is_none() {
        compare_definitions(m, id);
    }
    Ok(object)
}

/// What both modules say of a global.
fn shared_shape(m: &PairMachine<'_, '_>, id: GlobalId) -> Result<GlobalShape> {
    let (name, own) = (&m.module().global(id).name, (m.module(), id));
    let [in_source, in_target] =
        [m.pair.source, m.pair.target].map(|side| Some((side.module, side.module.find_global(name)?)));
    let described = |(module, id): (&Module, GlobalId)| {
        (
            GlobalShape::of(module, id),
            module.global(id).address_space,
            module.global(id).has_exact_definition(),
        )
    };
    let (before, space, _) = described(in_source.unwrap_or(own));
    let (after, space_after, is_exact) = described(in_target.or(in_source).unwrap_or(own));
    if in_source.is_none() && before.kind == ObjectKind::Global {
        return m.unsupported(format!("@{name}, a variable that only the target has"));
    }
    if (after.kind, after.size, space_after) != (before.kind, before.size, space) {
        return m.unsupported(format!("@{name}, which has another type or constancy in the target"));
    }
    // A module may raise the alignment of what it defines.
    let align = if is_exact { before.align.max(after.align) } else { before.align };
    Ok(GlobalShape { align, is_hidden: before.is_hidden && described(own).0.is_hidden, ..before })
}

/// The target's copy, under another name, of a source constant whose address does not matter.
fn renamed_string(m: &PairMachine<'_, '_>, id: GlobalId) -> Option<ObjectId> {
    let (source, target, global) = (m.pair.source.module, m.pair.target.module, m.module().global(id));
    let is_gone = m.side == Side::Source && target.find_global(&global.name).is_none();
    initializer(global).filter(|_| {
        is_gone && global.unnamed_addr == Some(UnnamedAddr::Global) && global.linkage.is_local()
    })?;
    let copies =
        m.pair.globals.of_target.iter().filter(|&(_, &theirs)| is_copy([source, target], id, theirs));
    copies.map(|(&object, _)| object).min()
}

//! Globals of one name in the two modules are one object.

use refines_ir::{Constant, ConstantKind, Global, GlobalId, Module, Operand};
use refines_semantics::machine::Context;
use refines_semantics::memory;
use refines_semantics::memory::{GlobalShape, initializer};
use refines_semantics::model::{Approximation, ObjectKind, Result};
use refines_semantics::value::ObjectId;
use refines_term::Term;

use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};
use crate::side::Side;

/// The object of a global of this side's module.
pub fn shared_global(m: &mut PairMachine<'_, '_>, id: GlobalId) -> Result<ObjectId> {
    let global = m.module().global(id);
    let object =
        match m.pair.globals.by_name.get(&*global.name).copied().or_else(|| renamed_string(m, global)) {
            Some(object) => object,
            None => {
                let shape = shared_shape(m, id)?;
                let object = memory::add_global(m, global, shape);
                m.pair.globals.by_name.insert(&global.name, object);
                object
            }
        };
    note_initializer(m, object, global);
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
fn renamed_string(m: &PairMachine<'_, '_>, global: &Global) -> Option<ObjectId> {
    let (source, target) = (m.pair.source.module, m.pair.target.module);
    let is_gone = m.side == Side::Source && target.find_global(&global.name).is_none();
    let wanted = initializer(global)
        .filter(|_| is_gone && global.unnamed_addr.is_some() && global.linkage.is_local())?;
    let copies = m
        .pair
        .globals
        .of_target
        .iter()
        .filter(|&(_, &theirs)| same_constant((source, wanted), (target, theirs)));
    copies.map(|(&id, _)| id).min()
}

/// Keeps a constant's initialiser, which must be the same on both sides.
fn note_initializer<'m>(m: &mut PairMachine<'_, 'm>, id: ObjectId, global: &'m Global) {
    let Some(ours) = initializer(global) else { return };
    if m.side == Side::Target {
        m.pair.globals.of_target.insert(id, ours);
    }
    let is_new = !m.execution.constants.initializers.contains_key(&id);
    if is_new
        && m.side == Side::Source
        && let Some(&theirs) = m.pair.globals.of_target.get(&id)
        && !same_constant((m.module(), ours), (m.pair.target.module, theirs))
    {
        let claim = Mismatch::Claim(format!("gives the constant @{} another value", global.name));
        let doubt = global.is_numbered.then_some(Approximation::RenumberedConstants);
        m.require(Obligation { doubt, ..Obligation::never(claim, Term::TRUE) });
    }
}

/// Whether two constants, each of its own module, are written alike.
fn same_constant((module_a, a): (&Module, &Constant), (module_b, b): (&Module, &Constant)) -> bool {
    let same = |a, b| same_constant((module_a, a), (module_b, b));
    let same_global = |a: &GlobalId, b: &GlobalId| module_a.global(*a).name == module_b.global(*b).name;
    a.ty() == b.ty()
        && match (a.kind(), b.kind()) {
            (ConstantKind::Global(a), ConstantKind::Global(b)) => same_global(a, b),
            (
                ConstantKind::BlockAddress { function: f, block: a },
                ConstantKind::BlockAddress { function: g, block: b },
            ) => same_global(f, g) && a == b,
            (ConstantKind::Aggregate(a), ConstantKind::Aggregate(b)) => {
                a.iter().zip(b).all(|(a, b)| same(a, b))
            }
            (ConstantKind::Expr { op: a, .. }, ConstantKind::Expr { op: b, .. }) => {
                let [of_a, of_b] = [a, b]
                    .map(|op| op.operands().into_iter().filter_map(Operand::as_constant).collect::<Vec<_>>());
                a.name() == b.name()
                    && of_a.len() == of_b.len()
                    && of_a.into_iter().zip(of_b).all(|(a, b)| same(a, b))
            }
            (a, b) => a == b,
        }
}

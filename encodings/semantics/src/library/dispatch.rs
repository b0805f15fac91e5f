//! Decides whether a call is one of a library function, and applies its rule.

use refines_ir::{Keyword, Location, ModRef};

use super::call::LibraryCall;
use super::names::is_library_function;
use super::prototype::Scope;
use super::rule::LibraryRule;
use super::{names, table};
use crate::machine::{Machine, Observation};
use crate::model::{CallSite, Effects, Result};
use crate::value::{Value, scalar};

/// The result of a call of a library function, if anything is known of its meaning.
pub fn library_call<'m>(m: &mut impl Machine<'m>, site: &CallSite<'m>) -> Result<Option<Value>> {
    let Some(name) = site.name().filter(|_| is_builtin(m, site)) else { return Ok(None) };
    match table::entry(name).filter(|_| can_model(m, site, name)) {
        Some(entry) => apply_entry(m, site, entry).map(Some),
        None => {
            m.notice(Observation::LibraryCalled { name, has_prototype: false });
            Ok(None)
        }
    }
}

/// If the rule of the callee would allocate, as that of `strdup` does, the result of the call by its
/// prototype alone.
pub fn call_without_allocating<'m>(m: &mut impl Machine<'m>, site: &CallSite<'m>) -> Result<Option<Value>> {
    let name = site.name().filter(|name| is_builtin(m, site) && can_model(m, site, name));
    let entry = name.and_then(table::entry).filter(|entry| entry.scope == Scope::Heap);
    entry
        .map(|entry| apply_entry(m, site, table::TableEntry { rule: LibraryRule::Opaque, ..entry }))
        .transpose()
}

/// All that a call may do, if it is of a library function with a prototype. Any call may spare `errno`.
pub fn effects_of<'m>(m: &impl Machine<'m>, site: &CallSite<'m>) -> Option<Effects> {
    let name = site.name().filter(|name| is_builtin(m, site) && can_model(m, site, name))?;
    let entry = table::entry(name)?;
    let has_end = site.args.get(1).is_some_and(|end| m.terms().as_u64(end[0].bits) != Some(0));
    let effects = entry.prototype().effects(entry.scope, site.args.len(), has_end);
    let memory = effects.memory.with(Location::Errno, ModRef::NONE);
    Some(Effects { memory, ..effects })
}

fn apply_entry<'m>(m: &mut impl Machine<'m>, site: &CallSite<'m>, entry: table::TableEntry) -> Result<Value> {
    m.notice(Observation::LibraryCalled { name: site.name().unwrap_or_default(), has_prototype: true });
    let call = LibraryCall::new(m, site, entry)?;
    call.expose_data(m);
    let answer = if call.is_plain() { entry.rule.apply(m, &call)? } else { None };
    match answer {
        Some(_) if site.instruction.ty.is_void() => Ok(Value::new()),
        Some(lane) => Ok(scalar(lane.or_poison(m.terms(), call.has_undefined_count))),
        None => call.opaque(m),
    }
}

/// Whether LLVM may take a call for one of the library function that it names.
pub fn is_builtin<'m>(m: &impl Machine<'m>, site: &CallSite<'m>) -> bool {
    let Some(callee) = site.callee.filter(|callee| is_library_function(&callee.name)) else {
        return false;
    };
    let is_barred =
        site.has(Keyword::NoBuiltin) && !site.has(Keyword::Builtin) || is_barred_by_caller(m, site);
    let fits = |entry: table::TableEntry| entry.prototype().fits(m.module(), &callee.name, &callee.ty);
    !is_barred
        && !m.module().global(callee.id).linkage.is_local()
        && table::entry(&callee.name).is_none_or(fits)
}

/// Whether the caller's attributes take the meaning from the callee's name.
pub fn is_barred_by_caller<'m>(m: &impl Machine<'m>, site: &CallSite<'m>) -> bool {
    let keys = ["no-builtins".to_owned(), format!("no-builtin-{}", site.name().unwrap_or_default())];
    keys.iter().any(|key| m.function_attributes().string(key).is_some())
        && site.attributes().all(|attributes| attributes.alloc_kind().is_none())
}

/// Whether the callee is surely the library's, and has operands that the rules can take.
fn can_model<'m>(m: &impl Machine<'m>, site: &CallSite<'m>, name: &str) -> bool {
    let is_simple = |(position, argument): (usize, &refines_ir::Argument)| {
        let ty = m.type_of(&argument.value);
        let is_copied = |attributes: &refines_ir::Attributes| {
            attributes.typed(refines_ir::TypeAttribute::ByVal).is_some()
        };
        (ty.is_int() || ty.is_float() || ty.address_space() == Some(0))
            && !site.argument_attributes(position).any(is_copied)
    };
    site.callee.is_some_and(|callee| callee.body.is_none())
        && names::is_available(name, m.module().triple().unwrap_or_default())
        && site.instruction.ty.address_space().is_none_or(|space| space == 0)
        && site.call.args.iter().enumerate().all(is_simple)
}

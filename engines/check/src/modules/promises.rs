//! The attributes that a pass may infer, and what follows for them from a function's callers.

use refines_ir::{AttributeKind, Attributes, Function, GlobalId, Keyword, ModRef, TypeAttribute};
use refines_semantics::roles;

use super::build::{has, only};
use super::program::{Globals, Programs, sorted};

/// Whether it says which values an argument or a result has.
pub(super) fn is_value_fact(kind: &AttributeKind) -> bool {
    use AttributeKind::{Align, Dereferenceable, DereferenceableOrNull, NoFpClass, Range};
    matches!(
        kind,
        Range(_)
            | Align(_)
            | NoFpClass(_)
            | Dereferenceable(_)
            | DereferenceableOrNull(_)
            | AttributeKind::Keyword(Keyword::NonNull | Keyword::NoUndef)
    )
}

/// Whether it bars something that shows after finitely many steps, so that a recursive call may be taken to keep it.
pub(super) fn is_safety_promise(kind: &AttributeKind) -> bool {
    use Keyword::{NoFree, NoReturn, NoSync, NoUnwind, ReadNone, ReadOnly, Returned, WriteOnly};
    matches!(
        kind,
        AttributeKind::Memory(_)
            | AttributeKind::Captures(_)
            | AttributeKind::Keyword(
                NoFree | NoReturn | NoSync | NoUnwind | ReadNone | ReadOnly | Returned | WriteOnly
            )
    )
}

/// Whether it restricts what a call does, or what its caller does.
pub(super) fn is_promise(kind: &AttributeKind) -> bool {
    use Keyword::{
        DeadOnUnwind, MustProgress, NoAlias, NoCallback, NoCreateUndefOrPoison, NoFreeObj, NoRecurse,
        Speculatable, WillReturn, Writable,
    };
    is_safety_promise(kind)
        || matches!(
            kind,
            AttributeKind::Initializes(_)
                | AttributeKind::DeadOnReturn(_)
                | AttributeKind::Keyword(
                    DeadOnUnwind
                        | MustProgress
                        | NoAlias
                        | NoCallback
                        | NoCreateUndefOrPoison
                        | NoFreeObj
                        | NoRecurse
                        | Speculatable
                        | WillReturn
                        | Writable
                )
        )
}

/// The lists of a header: the function's, the result's, then each parameter's.
pub(super) fn lists(function: &Function) -> impl Iterator<Item = &Attributes> {
    [&function.attributes, &function.return_attributes]
        .into_iter()
        .chain(function.params.iter().map(|it| &it.attributes))
}

pub(super) fn lists_mut(function: &mut Function) -> impl Iterator<Item = &mut Attributes> {
    let params = function.params.iter_mut().map(|it| &mut it.attributes);
    [&mut function.attributes, &mut function.return_attributes].into_iter().chain(params)
}

/// The promises and facts of `after` that `before` lacks.
pub(super) fn added(before: &Attributes, after: &Attributes) -> Attributes {
    only(after, |kind| (is_promise(kind) || is_value_fact(kind)) && !has(before, kind))
}

pub(super) fn adds_any(before: &Function, after: &Function) -> bool {
    lists(before).zip(lists(after)).any(|(before, after)| !added(before, after).is_empty())
}

/// Whether the target changes something in a header that says nothing once the body is inlined, and that no proof
/// about the body covers.
pub(super) fn changes_what_inlining_drops(before: &Function, after: &Function) -> bool {
    let is_typed = |kind: &AttributeKind| {
        matches!(kind, AttributeKind::Typed(TypeAttribute::StructRet | TypeAttribute::ByRef, _))
    };
    let count = |function| lists(function).flat_map(Attributes::kinds).filter(|it| is_typed(it)).count();
    let compared = if before.ty == after.ty { usize::MAX } else { 1 };
    lists(before)
        .zip(lists(after))
        .take(compared)
        .any(|(old, new)| roles::forbidden_change(old, new).is_some())
        || count(after) > count(before)
        || before.gc != after.gc
}

/// Whether the target says that a function makes progress or returns, and that does not follow from the source's
/// attributes and the target's `memory`.
pub(super) fn adds_progress(before: &Function, after: &Function) -> bool {
    let (old, new) = (&before.attributes, &after.attributes);
    let only_reads = new.memory().is_some_and(|it| !it.anywhere().contains(ModRef::WRITE));
    !old.has(Keyword::WillReturn)
        && (new.has(Keyword::WillReturn) && !only_reads
            || (new.has(Keyword::WillReturn) || new.has(Keyword::MustProgress))
                && !old.has(Keyword::MustProgress))
}

/// Gives the source the `norecurse` of the target, for a function whose one caller has it.
pub(super) fn inherit_norecurse(programs: &mut Programs, changed: &Globals, notes: &mut Vec<String>) {
    let follows = |programs: &Programs, id: GlobalId| {
        let (before, after) = programs.pair(id).filter(|_| programs.source.is_closed(id))?;
        let [caller] = programs.source.referrers(id)[..] else { return None };
        let is_new = !before.attributes.has(Keyword::NoRecurse);
        after
            .attributes
            .span_of(Keyword::NoRecurse)
            .filter(|_| is_new && programs.source.function(caller).attributes.has(Keyword::NoRecurse))
    };
    let functions = sorted(changed.iter().copied());
    while let Some(id) = functions.iter().copied().find(|&id| follows(programs, id).is_some()) {
        let function = programs.source.function_mut(id);
        function.attributes =
            function.attributes.with(AttributeKind::Keyword(Keyword::NoRecurse), function.header_span);
        notes.push(format!("@{} recurses only if its caller does", function.name));
    }
}

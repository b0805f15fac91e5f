//! The role of every attribute, flag, metadata kind, operand bundle and property of a global.
//!
//! Nothing is skipped silently. What the table does not list is refused, except a string attribute, which
//! must be equal.

mod table;
#[cfg(test)]
mod tests;

use refines_ir::{AttributeKind, Attributes, TypeAttribute};

pub use table::{of_attribute, of_bundle, of_flag, of_metadata, of_property};

/// The attributes that say what a function is compiled for.
pub const PROCESSOR: [&str; 2] = ["target-cpu", "target-features"];

/// What is done about a piece of syntax.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It only steers the optimiser, the code generator, a sanitiser or a debugger.
    NoMeaning,
    /// A rule gives its meaning, wherever it is written.
    Encoded,
    /// It has a meaning that no rule gives, so a rewrite must leave it where and as it is.
    MustBeEqual(Purpose),
    /// It changes what the code around it means, so not even equality will do.
    Refused,
}

/// Why something must be equal, which decides the changes that are harmless.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Caller and callee must agree on it. Any change is a fault.
    Abi,
    /// It promises or permits something. It may be dropped.
    Promise,
    /// It forbids something to later passes. It may be added.
    Restraint,
    /// It is not understood.
    Unknown,
}

/// The attributes of an argument or a result that decide how it is passed, in a fixed order. An earlier set
/// overrides a later one.
pub fn abi<'a>(sets: impl IntoIterator<Item = &'a Attributes>) -> Vec<AttributeKind> {
    let mut kinds: Vec<&AttributeKind> = sets.into_iter().flat_map(Attributes::kinds).collect();
    let is_copied = kinds.iter().any(|kind| matches!(kind, AttributeKind::Typed(TypeAttribute::ByVal, _)));
    kinds.retain(|kind| {
        of_attribute(kind) == Role::MustBeEqual(Purpose::Abi)
            || is_copied && matches!(kind, AttributeKind::Align(_))
    });
    kinds.sort_by_key(|kind| kind.name());
    kinds.dedup_by_key(|kind| kind.name());
    kinds.into_iter().cloned().collect()
}

/// The first change from `before` to `after` that is not harmless, as a clause such as "adds allocsize".
/// It leaves out what [`abi`] has.
pub fn forbidden_change(before: &Attributes, after: &Attributes) -> Option<String> {
    let first_missing = |from: &Attributes, other: &Attributes, harmless: Purpose| {
        let counts = |kind: &AttributeKind| matches!(of_attribute(kind), Role::MustBeEqual(it) if it != harmless && it != Purpose::Abi);
        // Whether a side that names no processor may get the other's is decided for the function's own header.
        let is_default = |name: &str| PROCESSOR.contains(&name) && other.string(name).is_none();
        let kind = from
            .kinds()
            .find(|&kind| !other.kinds().any(|it| it == kind) && counts(kind) && !is_default(kind.name()))?;
        Some(match kind {
            AttributeKind::String { key, .. } => format!("\"{key}\""),
            _ => kind.name().to_owned(),
        })
    };
    let added =
        first_missing(after, before, Purpose::Restraint).map(|name| format!("adds or changes {name}"));
    added.or_else(|| first_missing(before, after, Purpose::Promise).map(|name| format!("drops {name}")))
}

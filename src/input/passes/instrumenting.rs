//! The passes that are meant to change what a program does, whose steps are skipped.

/// Parts of their names. They instrument code, lower it for a runtime or a target that gives guarantees of its own, or
/// act on what the user says of the whole program.
const NOT_REFINEMENTS: &[&str] = &[
    "Sanitizer",
    "Instrument",
    "Profil",
    "BoundsChecking",
    "KCFI",
    "Coro",
    "LowerAtomic",
    "LowerInvoke",
    "LowerGuard",
    "MakeGuardsExplicit",
    "Safepoint",
    "SafeStack",
    "StackProtector",
    "CFGuard",
    "EHPrepare",
    "Internalize",
    "MetaRenamer",
    "ForceFunctionAttrs",
    "LowerTypeTests",
    "WholeProgramDevirt",
];

pub(super) fn is_meant_to_change_behaviour(pass: &str) -> bool {
    NOT_REFINEMENTS.iter().any(|part| pass.contains(part))
}

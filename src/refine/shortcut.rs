//! The methods that only make a verdict cheaper. Each can be switched off, to find which is at fault
//! when a verdict is in doubt.

/// One such method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Shortcut {
    /// Simplifying terms as they are built
    Rewrites,
    /// Guessing the source's picks of undef, in place of Z3's quantifiers
    Witnesses,
    /// Our own solvers, with their lemmas and their partial circuits, in place of Z3
    Abstraction,
    /// Giving the source the target's terms where they are proved equal
    CutPoints,
    /// Proving loops for every trip count
    Induction,
}

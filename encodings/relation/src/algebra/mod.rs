//! Relates the floating-point arithmetic of the two sides: rewriting under fast-math flags, constant
//! folding, and the source's witnesses for its choices. `docs/floating-point.md` describes the model.

mod choices;
mod domain;
mod expression;
mod folding;
mod form;
mod rewriting;

pub use choices::{choose_fusion, choose_nan};
pub use folding::fold_elementary;
pub use rewriting::{apply_algebra, note_comparison, note_fence};

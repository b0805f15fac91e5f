//! LLVM's programs as processes: finding them, and making them dump the module after each pass.

pub(crate) mod clang;
pub(crate) mod dumps;
pub(crate) mod opt;
pub(crate) mod rustc;
mod side_dumps;
pub(crate) mod tool;

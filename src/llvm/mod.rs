//! LLVM's programs as processes: finding them, and making them dump the module after each pass.

pub(crate) mod arguments;
pub(crate) mod clang;
pub(crate) mod dumps;
mod launcher;
mod legacy;
pub(crate) mod opt;
pub(crate) mod plugin;
mod process;
pub(crate) mod rustc;
mod side_dumps;
pub(crate) mod streams;
pub(crate) mod tool;

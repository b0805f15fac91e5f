//! A translation validator for LLVM IR.

mod refine;
mod solve;
mod verdict;

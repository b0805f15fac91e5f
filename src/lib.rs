//! A translation validator for LLVM IR.

mod refine;
mod verdict;

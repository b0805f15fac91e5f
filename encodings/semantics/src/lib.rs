//! The meaning of LLVM IR, as bit-vector terms.

//! Rewrite rules in Alive's `.opt` language, in the dialects of Alive and of Alive2.
//!
//! [`read`] turns text into [`Rule`]s: straight-line code whose types may be variables, with constant
//! expressions and the precondition lowered to instructions. Each [`Typing`] of a rule gives an [`Instance`],
//! which is a pair of functions in LLVM IR. The crate knows no SMT.

mod instance;
mod read;
mod rule;
mod types;

pub use instance::Instance;
pub use read::{Error, read};
pub use rule::{Instruction, Op, Operand, Output, Parameter, Rule, Value};
pub use types::{Constraint, Shape, TypeId, Types, Typing};

//! Hash-consed bit-vector terms, with rewriting and concrete evaluation.
//!
//! There is one sort: bit-vectors. A Boolean has width 1. Terms are rewritten as they are built,
//! so two ways of computing a value often end in the same [`Term`]. This crate knows no LLVM and
//! no solver.
//!
//! ```
//! use refines_term::{Bits, Evaluator, Model, Terms};
//!
//! let t = Terms::new();
//! let x = t.var(8);
//! let doubled = t.add(x, x);
//! assert_eq!(doubled, t.shl(x, t.int(8, 1)));
//!
//! let mut model = Model::default();
//! model.set(x, Bits::new(8, 200));
//! assert_eq!(Evaluator::new(&t, &model).value(doubled), Bits::new(8, 144));
//! ```

mod bits;
mod evaluate;
mod facts;
mod float;
mod model;
mod op;
mod store;
mod substitute;

pub use bits::Bits;
pub use evaluate::Evaluator;
pub use float::{FloatFormat, FloatOp, Rounding};
pub use model::{Input, Model};
pub use op::{Func, Op, evaluate_op};
pub use store::{KnownBits, Operands, STEPS_PER_WATCH, Term, Terms};
pub use substitute::Substitution;

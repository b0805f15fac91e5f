//! Floating point.

use refines_ir::{Flags, FpClass, Op, Type};
use refines_term::Term;

use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::value::Value;

impl Encoder<'_, '_> {
    pub(crate) fn float_operation(&mut self, op: &Op, _: Flags, _: &Type, _: &[Value]) -> Result<Value> {
        self.unsupported(format!("the instruction {}", op.name()))
    }

    pub(crate) fn apply_fast_math(&mut self, flags: Flags, _: &Type, value: Value) -> Result<Value> {
        if flags.is_empty() { Ok(value) } else { self.unsupported("a fast-math flag") }
    }

    pub(crate) fn in_float_classes(&mut self, _: &Type, _: Term, _: FpClass) -> Result<Term> {
        self.unsupported("the attribute nofpclass")
    }
}

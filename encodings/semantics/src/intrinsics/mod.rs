//! Intrinsics that compute a value from their arguments.

use crate::call::CallSite;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::value::Value;

impl<'m> Encoder<'_, 'm> {
    pub(crate) fn value_intrinsic(&mut self, _: &str, _: &CallSite<'m>) -> Result<Option<Value>> {
        Ok(None)
    }
}

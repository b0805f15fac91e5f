//! The C library.

mod names;

use refines_ir::BlockId;

pub(crate) use names::is_library_function;

use crate::call::CallSite;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::value::Value;

impl<'m> Encoder<'_, 'm> {
    /// The result of a call of a library function, if its meaning is known.
    pub(crate) fn library_call(
        &mut self,
        _site: &CallSite<'m>,
        _handler: Option<BlockId>,
    ) -> Result<Option<Value>> {
        Ok(None)
    }
}

//! The C library.

use refines_ir::BlockId;

use crate::call::CallSite;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::value::Value;

/// Whether LLVM knows what a function of that name does.
pub(crate) fn is_library_function(name: &str) -> bool {
    const PREFIXES: &[&str] = &[
        "str", "stp", "mem", "wcs", "bcmp", "ffs", "__", "ato", "is", "f", "put", "print", "s", "exp", "log",
        "pow", "tan", "cos", "erf", "ilogb", "rem", "ldexp", "abs",
    ];
    name.len() > 2 && PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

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

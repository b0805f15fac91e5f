//! Variadic arguments, in the `va_list` of the System V ABI for x86-64. All are passed in its overflow area.

use super::Machine;
use super::access::advance;
use super::call::Invocation;
use crate::program::shape::Shape;
use crate::stop::{Flow, unsupported};
use crate::value::{Lane, Scalar};

/// The offsets that say that the integer and the floating-point registers are used up.
const EXHAUSTED: [u128; 2] = [48, 176];

const OVERFLOW_AREA: u64 = 8;
const LIST_SIZE: u64 = 24;
const POINTER: Scalar = Scalar::Pointer(64);

impl<'m> Machine<'_, '_, 'm, '_> {
    /// An object that holds the arguments after the first `named`, if they can be laid out.
    pub(super) fn spill_variadic(&mut self, call: &Invocation<'_, 'm>, named: usize) -> Flow<Option<Lane>> {
        let triple = self.program.module.triple().unwrap_or_default();
        let is_word = |shape: &Shape| shape.lanes.len() == 1 && shape.size <= 8;
        let (rest, promises) = (&call.args[named..], &call.contract.params[named..]);
        if !triple.starts_with("x86_64")
            || triple.contains("windows")
            || self.program.pointer_width != 64
            || !rest.iter().all(|arg| is_word(arg.1))
            || promises.iter().any(|it| it.byval.is_some())
        {
            return Ok(None);
        }
        let area = self.alloca(8 * rest.len() as u64, 16, false)?;
        for ((value, shape), index) in rest.iter().zip(0..) {
            self.store(area, 8 * index, shape.scalar(), value[0])?;
        }
        Ok(Some(area))
    }

    pub(super) fn start_variadic(&mut self, list: Lane) -> Flow<()> {
        self.doubt("variadic arguments, whose places are the ABI's choice")?;
        let Some(area) = self.frames.last().and_then(|frame| frame.variadic) else {
            return unsupported("variadic arguments, other than scalars on x86-64");
        };
        self.store(list, 0, Scalar::Int(32), Lane::new(EXHAUSTED[0]))?;
        self.store(list, 4, Scalar::Int(32), Lane::new(EXHAUSTED[1]))?;
        self.store(list, OVERFLOW_AREA, POINTER, area)?;
        self.store(list, 16, POINTER, area)
    }

    pub(super) fn copy_variadic(&mut self, to: Lane, from: Lane) -> Flow<()> {
        self.doubt("variadic arguments, whose places are the ABI's choice")?;
        self.copy(to, from, LIST_SIZE, false, None)
    }

    pub(super) fn next_variadic(&mut self, list: Lane, shape: &Shape) -> Flow<Lane> {
        self.doubt("variadic arguments, whose places are the ABI's choice")?;
        if shape.lanes.len() != 1 || shape.size > 8 {
            return unsupported("a va_arg of this type");
        }
        let next = self.load(list, OVERFLOW_AREA, POINTER)?;
        self.store(list, OVERFLOW_AREA, POINTER, advance(next, 8))?;
        self.load(next, 0, shape.scalar())
    }
}

//! The functions that copy or fill.

use refines_ir::{ModRef, Type};
use refines_term::Term;

use super::call::{Answer, Call};
use crate::call::CallSite;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::memory::{Allocator, Place};
use crate::value::{Lane, scalar};

impl<'m> Call<'_, 'm> {
    /// Copies `len` bytes that may be read to where a pointer leads. The two may not overlap in part.
    pub fn copy(&self, e: &mut Encoder<'_, 'm>, to: Lane, from: Place, len: Term) -> Result<()> {
        let to = self.access(e, to, len, ModRef::WRITE);
        e.require_apart(to, from, len);
        // LLVM stores a short constant as an integer, and the same write keeps the two sides alike.
        if let Some(len @ (1 | 2 | 4 | 8)) = e.t.as_u64(len) {
            let ty = Type::int(len as u32 * 8);
            let value = e.load(from, &ty)?;
            if value[0].poison == Term::FALSE && e.t.as_const(value[0].bits).is_some() {
                return e.store(to, &ty, &value);
            }
        }
        e.copy(to, from, len)
    }

    /// Writes a byte `len` times where a pointer leads.
    pub fn fill(&self, e: &mut Encoder<'_, 'm>, to: Lane, len: Term, byte: Lane) {
        let to = self.access(e, to, len, ModRef::WRITE);
        e.fill(to, len, byte);
    }

    /// Writes `len` zeros, `offset` bytes into the first argument.
    pub fn clear(&self, e: &mut Encoder<'_, 'm>, offset: Term, len: Term) {
        self.fill(e, self.beyond(e, 0, offset), len, Lane::defined(e.t.zero(8)));
    }

    /// Copies the first `len` bytes of the second argument to `offset` bytes into the first.
    fn append(&self, e: &mut Encoder<'_, 'm>, offset: Term, len: Term) -> Result<()> {
        let from = self.read(e, 1, len);
        self.copy(e, self.beyond(e, 0, offset), from, len)
    }

    /// Copies between two arguments that may overlap.
    fn shift(&self, e: &mut Encoder<'_, 'm>, to: usize, from: usize, len: Term) -> Result<()> {
        let from = self.read(e, from, len);
        let to = self.access(e, self.args[to], len, ModRef::WRITE);
        e.copy(to, from, len)
    }

    /// The first argument or, for a function such as `stpcpy`, the place `len` bytes further on.
    fn start_or_end(&self, e: &Encoder<'_, 'm>, len: Term) -> Answer {
        let gives_end = ["mempcpy", "stpcpy", "stpncpy"].contains(&self.name);
        Ok(Some(if gives_end { self.beyond(e, 0, len) } else { self.args[0] }))
    }
}

/// `memcpy`, `mempcpy` and `memmove`.
pub(super) fn memcpy<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let len = call.args[2].bits;
    call.check_capacity(e, len)?;
    match call.name {
        "memmove" => call.shift(e, 0, 1, len)?,
        _ => call.append(e, e.amount(0), len)?,
    }
    call.start_or_end(e, len)
}

/// `bcopy`.
pub(super) fn bcopy<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    call.shift(e, 1, 0, call.args[2].bits)?;
    Ok(Some(call.args[1]))
}

/// `memset`.
pub(super) fn memset<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let (len, byte) = (call.args[2].bits, Lane::new(call.character(e, 1), call.args[1].poison));
    call.check_capacity(e, len)?;
    call.fill(e, call.args[0], len, byte);
    Ok(Some(call.args[0]))
}

/// `bzero`.
pub(super) fn bzero<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    call.clear(e, e.amount(0), call.args[1].bits);
    Ok(Some(call.args[0]))
}

/// `memccpy`.
pub(super) fn memccpy<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let (t, last) = (e.t, call.character(e, 2));
    call.check_capacity(e, call.args[3].bits)?;
    let end = call.find(e, 1, call.count(3), |byte| t.eq(byte, last))?;
    call.append(e, e.amount(0), end.visited(t))?;
    Ok(Some(call.found(e, end.has_stopped, end.visited(t))))
}

/// `strcpy` and `stpcpy`.
pub(super) fn strcpy<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let length = call.length(e, 1, None)?;
    let size = e.t.add(length, e.amount(1));
    // A string that is copied onto itself fits.
    if call.place(e, 0) != call.place(e, 1) {
        call.check_capacity(e, size)?;
    }
    call.append(e, e.amount(0), size)?;
    call.start_or_end(e, length)
}

/// `strncpy` and `stpncpy`.
pub(super) fn strncpy<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let (t, size) = (e.t, call.args[2].bits);
    call.check_capacity(e, size)?;
    let end = call.find(e, 1, Some(size), |byte| t.is_zero(byte))?;
    let to = call.access(e, call.args[0], size, ModRef::WRITE);
    if size == e.amount(1) {
        // A character is no part of a pointer, so LLVM may load and store it.
        let from = call.place(e, 1);
        let character = e.load(from, &Type::int(8))?;
        e.store(to, &Type::int(8), &character)?;
        return call.start_or_end(e, end.index);
    }
    call.append(e, e.amount(0), end.visited(t))?;
    call.clear(e, end.index, t.sub(size, end.index));
    call.start_or_end(e, end.index)
}

/// `strcat` and `strncat`.
pub(super) fn strcat<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let (t, one) = (e.t, e.amount(1));
    let start = call.length(e, 0, None)?;
    let added = call.find(e, 1, call.count(2), |byte| t.is_zero(byte))?;
    let end = t.add(start, added.index);
    call.check_capacity(e, t.add(end, one))?;
    call.append(e, start, added.visited(t))?;
    if added.has_stopped != Term::TRUE {
        call.clear(e, end, one);
    }
    Ok(Some(call.args[0]))
}

/// `strlcpy` and `strlcat`.
pub(super) fn strlcpy<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let (t, size) = (e.t, call.args[2].bits);
    call.check_capacity(e, size)?;
    let start = if call.name == "strlcat" { call.length(e, 0, Some(size))? } else { e.amount(0) };
    let length = call.length(e, 1, None)?;
    let terminator = t.zext(t.ult(start, size), t.width(size));
    let kept = t.umin(length, t.sub(t.sub(size, start), terminator));
    let (end, to, from) = (t.add(start, kept), call.place(e, 0), call.place(e, 1));
    let cuts_source = t.all([
        t.is_nonzero(terminator),
        t.eq(to.provenance.object, from.provenance.object),
        t.ult(t.sub(t.add(to.address, end), from.address), length),
    ]);
    e.undefined_when(cuts_source, "the two ranges overlap");
    // A string that fits is copied together with its terminator.
    call.append(e, start, t.ite(t.eq(kept, length), t.add(kept, terminator), kept))?;
    call.clear(e, end, terminator);
    Ok(Some(Lane::defined(t.add(start, length))))
}

/// `strdup` and `strndup`, except in a loop whose iterations are not told apart.
pub(super) fn strdup<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    if e.is_in_cut_loop() {
        return Ok(None);
    }
    let (t, from, length) = (e.t, call.place(e, 0), call.length(e, 0, call.count(1))?);
    let size = t.add(length, e.amount(1));
    let allocation = CallSite { args: vec![scalar(Lane::defined(size))], ..*call.site };
    let pointer = e.heap_call(&allocation, Allocator::sized(0), None)?[0];
    e.branch(t.is_nonzero(pointer.bits), |e| {
        let to = e.place(0, pointer);
        e.copy(to, from, length)?;
        e.fill(Place { address: t.add(to.address, length), ..to }, e.amount(1), Lane::defined(t.zero(8)));
        Ok(())
    })?;
    Ok(Some(pointer))
}

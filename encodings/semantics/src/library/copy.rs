//! The functions that copy or fill.

use refines_ir::{ModRef, Type};
use refines_term::Term;

use super::call::{LibraryCall, RuleResult};
use crate::machine::Machine;
use crate::memory;
use crate::memory::Allocator;
use crate::model::{CallSite, Place, Result};
use crate::value::{Lane, scalar};

impl<'m> LibraryCall<'_, 'm> {
    /// Copies `len` bytes that may be read to where a pointer leads. The two may not overlap in part.
    pub fn copy(&self, m: &mut impl Machine<'m>, to: Lane, from: Place, len: Term) -> Result<()> {
        let to = self.access(m, to, len, ModRef::WRITE);
        memory::require_apart(m, to, from, len);
        // LLVM stores a short constant as an integer, and doing the same here gives equal terms.
        if let Some(len @ (1 | 2 | 4 | 8)) = m.terms().as_u64(len) {
            let ty = Type::int(len as u32 * 8);
            let value = memory::load(m, from, &ty)?;
            if value[0].poison == Term::FALSE && m.terms().as_const(value[0].bits).is_some() {
                return memory::store(m, to, &ty, &value);
            }
        }
        memory::copy(m, to, from, len)
    }

    /// Writes a byte `len` times where a pointer leads.
    pub fn fill(&self, m: &mut impl Machine<'m>, to: Lane, len: Term, byte: Lane) {
        let to = self.access(m, to, len, ModRef::WRITE);
        memory::fill(m, to, len, byte);
    }

    /// Writes `len` zeros, `offset` bytes into the first argument.
    pub fn clear(&self, m: &mut impl Machine<'m>, offset: Term, len: Term) {
        self.fill(m, self.pointer_at(m, 0, offset), len, Lane::defined(m.terms().zero(8)));
    }

    /// Copies the first `len` bytes of the second argument to `offset` bytes into the first.
    fn append(&self, m: &mut impl Machine<'m>, offset: Term, len: Term) -> Result<()> {
        let from = self.read(m, 1, len);
        self.copy(m, self.pointer_at(m, 0, offset), from, len)
    }

    /// Copies between two arguments that may overlap.
    fn shift(&self, m: &mut impl Machine<'m>, to: usize, from: usize, len: Term) -> Result<()> {
        let from = self.read(m, from, len);
        let to = self.access(m, self.args[to], len, ModRef::WRITE);
        memory::copy(m, to, from, len)
    }

    /// The first argument or, for a function such as `stpcpy`, the place `len` bytes further on.
    fn start_or_end(&self, m: &impl Machine<'m>, len: Term) -> RuleResult {
        let gives_end = ["mempcpy", "stpcpy", "stpncpy"].contains(&self.name);
        Ok(Some(if gives_end { self.pointer_at(m, 0, len) } else { self.args[0] }))
    }
}

/// `memcpy`, `mempcpy` and `memmove`.
pub fn memcpy<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let len = call.args[2].bits;
    call.check_capacity(m, len)?;
    match call.name {
        "memmove" => call.shift(m, 0, 1, len)?,
        _ => call.append(m, m.amount(0), len)?,
    }
    call.start_or_end(m, len)
}

/// `bcopy`.
pub fn bcopy<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    call.shift(m, 1, 0, call.args[2].bits)?;
    Ok(Some(call.args[1]))
}

/// `memset`.
pub fn memset<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let (len, byte) = (call.args[2].bits, Lane::new(call.character(m, 1), call.args[1].poison));
    call.check_capacity(m, len)?;
    call.fill(m, call.args[0], len, byte);
    Ok(Some(call.args[0]))
}

/// `bzero`.
pub fn bzero<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    call.clear(m, m.amount(0), call.args[1].bits);
    Ok(Some(call.args[0]))
}

/// `memccpy`.
pub fn memccpy<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let (t, last) = (m.terms(), call.character(m, 2));
    call.check_capacity(m, call.args[3].bits)?;
    let end = call.find(m, 1, call.count(3), |byte| t.eq(byte, last))?;
    call.append(m, m.amount(0), end.visited(t))?;
    Ok(Some(call.found(m, end.has_stopped, end.visited(t))))
}

/// `strcpy` and `stpcpy`.
pub fn strcpy<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let length = call.length(m, 1, None)?;
    let size = m.terms().add(length, m.amount(1));
    // A string that is copied onto itself fits.
    if call.place(m, 0) != call.place(m, 1) {
        call.check_capacity(m, size)?;
    }
    call.append(m, m.amount(0), size)?;
    call.start_or_end(m, length)
}

/// `strncpy` and `stpncpy`.
pub fn strncpy<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let (t, size) = (m.terms(), call.args[2].bits);
    call.check_capacity(m, size)?;
    let end = call.find(m, 1, Some(size), |byte| t.is_zero(byte))?;
    let to = call.access(m, call.args[0], size, ModRef::WRITE);
    if size == m.amount(1) {
        // A character is no part of a pointer, so LLVM may load and store it.
        let from = call.place(m, 1);
        let character = memory::load(m, from, &Type::int(8))?;
        memory::store(m, to, &Type::int(8), &character)?;
        return call.start_or_end(m, end.index);
    }
    call.append(m, m.amount(0), end.visited(t))?;
    call.clear(m, end.index, t.sub(size, end.index));
    call.start_or_end(m, end.index)
}

/// `strcat` and `strncat`.
pub fn strcat<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let (t, one) = (m.terms(), m.amount(1));
    let start = call.length(m, 0, None)?;
    let added = call.find(m, 1, call.count(2), |byte| t.is_zero(byte))?;
    let end = t.add(start, added.index);
    call.check_capacity(m, t.add(end, one))?;
    call.append(m, start, added.visited(t))?;
    if added.has_stopped != Term::TRUE {
        call.clear(m, end, one);
    }
    Ok(Some(call.args[0]))
}

/// `strlcpy` and `strlcat`.
pub fn strlcpy<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let (t, size) = (m.terms(), call.args[2].bits);
    call.check_capacity(m, size)?;
    let start = if call.name == "strlcat" { call.length(m, 0, Some(size))? } else { m.amount(0) };
    let length = call.length(m, 1, None)?;
    let terminator = t.zext(t.ult(start, size), t.width(size));
    let kept = t.umin(length, t.sub(t.sub(size, start), terminator));
    let (end, to, from) = (t.add(start, kept), call.place(m, 0), call.place(m, 1));
    let cuts_source = t.all([
        t.is_nonzero(terminator),
        t.eq(to.provenance.object, from.provenance.object),
        t.ult(t.sub(t.add(to.address, end), from.address), length),
    ]);
    m.undefined_when(cuts_source, "the two ranges overlap");
    // A string that fits is copied together with its terminator.
    call.append(m, start, t.ite(t.eq(kept, length), t.add(kept, terminator), kept))?;
    call.clear(m, end, terminator);
    Ok(Some(Lane::defined(t.add(start, length))))
}

/// `strdup` and `strndup`.
pub fn strdup<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let (t, from, length) = (m.terms(), call.place(m, 0), call.length(m, 0, call.count(1))?);
    let size = t.add(length, m.amount(1));
    let allocation = CallSite { args: vec![scalar(Lane::defined(size))], ..*call.site };
    let pointer = memory::heap_call(m, &allocation, Allocator::sized(0), None)?[0];
    m.branch(t.is_nonzero(pointer.bits), |m| {
        let to = memory::locate(m, 0, pointer);
        memory::copy(m, to, from, length)?;
        memory::fill(
            m,
            Place { address: t.add(to.address, length), ..to },
            m.amount(1),
            Lane::defined(t.zero(8)),
        );
        Ok(())
    })?;
    Ok(Some(pointer))
}

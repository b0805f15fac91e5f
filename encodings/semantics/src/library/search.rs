//! The functions that measure a string or look for something in it.

use refines_term::Term;

use super::call::{LibraryCall, RuleResult};
use super::scan::{Scan, ScanEnd};
use crate::machine::Machine;
use crate::memory;
use crate::model::{Place, Result};
use crate::value::Lane;

/// The most bytes of a string that is taken as a constant, and of one that `strstr` looks for.
const MAX_CONSTANT: u64 = 4096;

const MAX_NEEDLE: usize = 64;

impl<'m> LibraryCall<'_, 'm> {
    /// Reads the array at that position until `stop` holds of a byte, with the UB of doing so.
    pub fn find(
        &self,
        m: &mut impl Machine<'m>,
        position: usize,
        limit: Option<Term>,
        stop: impl Fn(Term) -> Term,
    ) -> Result<ScanEnd> {
        let end = Scan::new(&[self.place(m, position)], limit).until(m, |bytes| stop(bytes[0]))?;
        self.read(m, position, end.visited(m.terms()));
        require_defined_bytes(m, &end);
        Ok(end)
    }

    /// The length of the string at that position, with the UB of reading it.
    pub fn length(&self, m: &mut impl Machine<'m>, position: usize, limit: Option<Term>) -> Result<Term> {
        let t = m.terms();
        Ok(self.find(m, position, limit, |byte| t.is_zero(byte))?.index)
    }

    /// The string at that position if its bytes are constants. They have yet to be read.
    pub fn constant_string(&self, m: &mut impl Machine<'m>, position: usize) -> Result<Option<Vec<u8>>> {
        let (start, mut text) = (self.place(m, position), Vec::new());
        for offset in 0..MAX_CONSTANT {
            let byte = m
                .when(Term::FALSE, |m| memory::read_bytes(m, memory::advance(m, start, offset), 1, false))?
                .lane;
            match m.terms().as_u64(byte.bits).filter(|_| byte.poison == Term::FALSE) {
                Some(0) => return Ok(Some(text)),
                Some(byte) => text.push(byte as u8),
                None => break,
            }
        }
        Ok(None)
    }
}

/// UB if a scan has come to a byte on which no function can branch.
pub fn require_defined_bytes<'m>(m: &mut impl Machine<'m>, end: &ScanEnd) {
    m.undefined_when(end.is_undefined(m.terms()), "a byte that the function looks at is poison or undef");
}

/// `strlen` and `strnlen`.
pub fn strlen<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let length = call.length(m, 0, call.count(1))?;
    call.check_capacity(m, m.terms().add(length, m.amount(1)))?;
    Ok(Some(Lane::defined(length)))
}

/// `wcslen`, if the module gives the size of `wchar_t`.
pub fn wcslen<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let flag = m.module().module_flag("wchar_size").and_then(|flag| flag.as_constant()?.as_int());
    let Some(window @ (2 | 4)) = flag.and_then(|size| u32::try_from(size).ok()) else { return Ok(None) };
    let (t, from) = (m.terms(), [call.place(m, 0)]);
    let scan = Scan { stride: window.into(), window, ..Scan::new(&from, None) };
    let end = scan.until(m, |characters| t.is_zero(characters[0]))?;
    call.read(m, 0, t.mul(end.visited(t), m.amount(window.into())));
    require_defined_bytes(m, &end);
    Ok(Some(Lane::defined(end.index)))
}

/// `strchr`.
pub fn strchr<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let (t, wanted) = (m.terms(), call.character(m, 1));
    let end = call.find(m, 0, None, |byte| t.or(t.eq(byte, wanted), t.is_zero(byte)))?;
    let is_found = t.or(t.is_zero(wanted), t.eq(end.items[0].bits, wanted));
    Ok(Some(call.found(m, is_found, end.index)))
}

/// `memchr`, which reads no further than it must.
pub fn memchr<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let (t, wanted) = (m.terms(), call.character(m, 1));
    let end = call.find(m, 0, call.count(2), |byte| t.eq(byte, wanted))?;
    Ok(Some(call.found(m, end.has_stopped, end.index)))
}

/// `memrchr`.
pub fn memrchr<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    find_last(m, call, call.args[2].bits)
}

/// `strrchr`.
pub fn strrchr<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let length = call.length(m, 0, None)?;
    if m.terms().is_zero(call.character(m, 1)) == Term::TRUE {
        return Ok(Some(call.pointer_at(m, 0, length)));
    }
    find_last(m, call, m.terms().add(length, m.amount(1)))
}

/// The last place among the first `len` at which the character is.
fn find_last<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>, len: Term) -> RuleResult {
    let (t, wanted, start) = (m.terms(), call.character(m, 1), call.read(m, 0, len));
    let last = t.sub(len, m.amount(1));
    let from = [Place { address: t.add(start.address, last), ..start }];
    let end = Scan { stride: -1, ..Scan::new(&from, Some(len)) }.until(m, |bytes| t.eq(bytes[0], wanted))?;
    require_defined_bytes(m, &end);
    Ok(Some(call.found(m, end.has_stopped, t.sub(last, end.index))))
}

/// `strspn`, `strcspn` and `strpbrk`, if the set is a constant or the string is empty.
pub fn span<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let t = m.terms();
    let set = match call.constant_string(m, 1)? {
        Some(set) => set,
        None if call.constant_string(m, 0)?.is_some_and(|text| text.is_empty()) => Vec::new(),
        None => return Ok(None),
    };
    call.length(m, 1, None)?;
    let is_member = |byte| t.any(set.iter().map(|&member| t.eq(byte, t.int(8, member.into()))));
    let end = call.find(m, 0, None, |byte| match call.name {
        "strspn" => t.not(is_member(byte)),
        _ => t.or(is_member(byte), t.is_zero(byte)),
    })?;
    Ok(Some(match call.name {
        "strpbrk" => call.found(m, is_member(end.items[0].bits), end.index),
        _ => Lane::defined(end.index),
    }))
}

/// `strstr`, if it looks for a constant or for the string itself.
pub fn strstr<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let t = m.terms();
    call.length(m, 0, None)?;
    call.length(m, 1, None)?;
    let (from, needle) = ([call.place(m, 0)], call.constant_string(m, 1)?);
    if from[0] == call.place(m, 1) || needle.as_ref().is_some_and(Vec::is_empty) {
        return Ok(Some(call.args[0]));
    }
    let Some(needle) = needle.filter(|needle| needle.len() <= MAX_NEEDLE) else { return Ok(None) };
    let wanted = t.concat_all(&needle.iter().map(|&byte| t.int(8, byte.into())).collect::<Vec<_>>());
    // The window may reach past the end of the string, where it cannot match.
    let scan = Scan { window: needle.len() as u32, ..Scan::new(&from, None) };
    let stop = |items: &[Lane]| t.or(t.eq(items[0].bits, wanted), t.is_zero(t.trunc(items[0].bits, 8)));
    let end = scan.run(m, &stop)?;
    Ok(Some(call.found(m, t.eq(end.items[0].bits, wanted), end.index)))
}

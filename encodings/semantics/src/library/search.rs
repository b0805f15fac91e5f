//! The functions that measure a string or look for something in it.

use refines_term::Term;

use super::call::{Answer, Call};
use super::scan::{End, Scan};
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::memory::Place;
use crate::value::Lane;

/// The most bytes of a string that is taken as a constant, and of one that `strstr` looks for.
const MAX_CONSTANT: u64 = 4096;
const MAX_NEEDLE: usize = 64;

impl<'m> Call<'_, 'm> {
    /// Reads the array at that position until `stop` holds of a byte, with the UB of doing so.
    pub fn find(
        &self,
        e: &mut Encoder<'_, 'm>,
        position: usize,
        limit: Option<Term>,
        stop: impl Fn(Term) -> Term,
    ) -> Result<End> {
        let end = Scan::new(&[self.place(e, position)], limit).until(e, |bytes| stop(bytes[0]))?;
        self.read(e, position, end.visited(e.t));
        require_settled(e, &end);
        Ok(end)
    }

    /// The length of the string at that position, with the UB of reading it.
    pub fn length(&self, e: &mut Encoder<'_, 'm>, position: usize, limit: Option<Term>) -> Result<Term> {
        let t = e.t;
        Ok(self.find(e, position, limit, |byte| t.is_zero(byte))?.index)
    }

    /// The string at that position if its bytes are constants. They have yet to be read.
    pub fn constant_string(&self, e: &mut Encoder<'_, 'm>, position: usize) -> Result<Option<Vec<u8>>> {
        let (start, mut text) = (self.place(e, position), Vec::new());
        for offset in 0..MAX_CONSTANT {
            let byte = e.when(Term::FALSE, |e| e.read(e.advance(start, offset), 1, false))?.lane;
            match e.t.as_u64(byte.bits).filter(|_| byte.poison == Term::FALSE) {
                Some(0) => return Ok(Some(text)),
                Some(byte) => text.push(byte as u8),
                None => break,
            }
        }
        Ok(None)
    }
}

/// UB if a scan has come to a byte on which no function can branch.
pub(super) fn require_settled(e: &mut Encoder<'_, '_>, end: &End) {
    e.undefined_when(end.is_unsettled(e.t), "a byte that the function looks at is poison or undef");
}

/// `strlen` and `strnlen`.
pub(super) fn strlen<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let length = call.length(e, 0, call.count(1))?;
    call.check_capacity(e, e.t.add(length, e.amount(1)))?;
    Ok(Some(Lane::defined(length)))
}

/// `wcslen`, if the module gives the size of `wchar_t`.
pub(super) fn wcslen<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let flag = e.module.module_flag("wchar_size").and_then(|flag| flag.as_constant()?.as_int());
    let Some(window @ (2 | 4)) = flag.and_then(|size| u32::try_from(size).ok()) else { return Ok(None) };
    let (t, from) = (e.t, [call.place(e, 0)]);
    let scan = Scan { stride: window.into(), window, ..Scan::new(&from, None) };
    let end = scan.until(e, |characters| t.is_zero(characters[0]))?;
    call.read(e, 0, t.mul(end.visited(t), e.amount(window.into())));
    require_settled(e, &end);
    Ok(Some(Lane::defined(end.index)))
}

/// `strchr`.
pub(super) fn strchr<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let (t, wanted) = (e.t, call.character(e, 1));
    let end = call.find(e, 0, None, |byte| t.or(t.eq(byte, wanted), t.is_zero(byte)))?;
    let is_found = t.or(t.is_zero(wanted), t.eq(end.items[0].bits, wanted));
    Ok(Some(call.found(e, is_found, end.index)))
}

/// `memchr`, which reads no further than it must.
pub(super) fn memchr<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let (t, wanted) = (e.t, call.character(e, 1));
    let end = call.find(e, 0, call.count(2), |byte| t.eq(byte, wanted))?;
    Ok(Some(call.found(e, end.has_stopped, end.index)))
}

/// `memrchr`.
pub(super) fn memrchr<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    find_last(e, call, call.args[2].bits)
}

/// `strrchr`.
pub(super) fn strrchr<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let length = call.length(e, 0, None)?;
    if e.t.is_zero(call.character(e, 1)) == Term::TRUE {
        return Ok(Some(call.beyond(e, 0, length)));
    }
    find_last(e, call, e.t.add(length, e.amount(1)))
}

/// The last place among the first `len` at which the character is.
fn find_last<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>, len: Term) -> Answer {
    let (t, wanted, start) = (e.t, call.character(e, 1), call.read(e, 0, len));
    let last = t.sub(len, e.amount(1));
    let from = [Place { address: t.add(start.address, last), ..start }];
    let end = Scan { stride: -1, ..Scan::new(&from, Some(len)) }.until(e, |bytes| t.eq(bytes[0], wanted))?;
    require_settled(e, &end);
    Ok(Some(call.found(e, end.has_stopped, t.sub(last, end.index))))
}

/// `strspn`, `strcspn` and `strpbrk`, if the set is a constant or the string is empty.
pub(super) fn span<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let t = e.t;
    let set = match call.constant_string(e, 1)? {
        Some(set) => set,
        None if call.constant_string(e, 0)?.is_some_and(|text| text.is_empty()) => Vec::new(),
        None => return Ok(None),
    };
    call.length(e, 1, None)?;
    let is_member = |byte| t.any(set.iter().map(|&member| t.eq(byte, t.int(8, member.into()))));
    let end = call.find(e, 0, None, |byte| match call.name {
        "strspn" => t.not(is_member(byte)),
        _ => t.or(is_member(byte), t.is_zero(byte)),
    })?;
    Ok(Some(match call.name {
        "strpbrk" => call.found(e, is_member(end.items[0].bits), end.index),
        _ => Lane::defined(end.index),
    }))
}

/// `strstr`, if it looks for a constant or for the string itself.
pub(super) fn strstr<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let t = e.t;
    call.length(e, 0, None)?;
    call.length(e, 1, None)?;
    let (from, needle) = ([call.place(e, 0)], call.constant_string(e, 1)?);
    if from[0] == call.place(e, 1) || needle.as_ref().is_some_and(Vec::is_empty) {
        return Ok(Some(call.args[0]));
    }
    let Some(needle) = needle.filter(|needle| needle.len() <= MAX_NEEDLE) else { return Ok(None) };
    let wanted = t.concat_all(&needle.iter().map(|&byte| t.int(8, byte.into())).collect::<Vec<_>>());
    // The window may reach past the end of the string, where it cannot match.
    let scan = Scan { window: needle.len() as u32, ..Scan::new(&from, None) };
    let stop = |items: &[Lane]| t.or(t.eq(items[0].bits, wanted), t.is_zero(t.trunc(items[0].bits, 8)));
    let end = scan.run(e, &stop)?;
    Ok(Some(call.found(e, t.eq(end.items[0].bits, wanted), end.index)))
}

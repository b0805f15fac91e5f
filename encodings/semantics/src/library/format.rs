//! The text that a constant format gives, and the functions that write it to memory.

use refines_ir::ModRef;
use refines_term::Term;

use super::call::{LibraryCall, RuleResult};
use super::math::{EOVERFLOW, store_errno};
use crate::machine::Machine;
use crate::memory;
use crate::model::{Place, Result};
use crate::value::Lane;

/// A part of a text.
#[derive(Clone, Copy)]
pub enum Piece {
    /// So many bytes from a place, which have been read.
    Bytes(Place, Term),
    Byte(Lane),
}

impl Piece {
    /// The string at that position, with the UB of reading it.
    pub fn string<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>, position: usize) -> Result<Self> {
        Ok(Self::Bytes(call.place(m, position), call.length(m, position, None)?))
    }

    pub fn len<'m>(self, m: &impl Machine<'m>) -> Term {
        match self {
            Self::Bytes(_, len) => len,
            Self::Byte(_) => m.amount(1),
        }
    }
}

/// The length of a whole text.
pub fn length_of<'m>(m: &impl Machine<'m>, text: &[Piece]) -> Term {
    text.iter().fold(m.amount(0), |total, piece| m.terms().add(total, piece.len(m)))
}

/// The text for the format at that position, if that is a constant with only `%s`, `%c` and `%%`.
pub fn text<'m>(
    m: &mut impl Machine<'m>,
    call: &LibraryCall<'_, 'm>,
    position: usize,
) -> Result<Option<Vec<Piece>>> {
    let start = call.read(m, position, m.amount(1));
    let Some(format) = call.constant_string(m, position)? else { return Ok(None) };
    call.length(m, position, None)?;
    let (mut pieces, mut offset, mut next) = (Vec::new(), 0, position + 1);
    while offset < format.len() {
        let literal = format[offset..].iter().take_while(|&&byte| byte != b'%').count();
        if literal > 0 {
            pieces.push(Piece::Bytes(memory::advance(m, start, offset as u64), m.amount(literal as u64)));
            offset += literal;
            continue;
        }
        let conversion = format.get(offset + 1);
        pieces.push(match (conversion, call.types.get(next)) {
            (Some(b'%'), _) => Piece::Byte(Lane::defined(m.terms().int(8, b'%'.into()))),
            (Some(b's'), Some(ty)) if ty.is_pointer() => Piece::string(m, call, next)?,
            (Some(b'c'), Some(ty)) if ty.is_int() => character(m, call.args[next]),
            _ => return Ok(None),
        });
        (offset, next) = (offset + 2, next + usize::from(conversion != Some(&b'%')));
    }
    Ok(Some(pieces))
}

/// The piece for `%c`.
fn character<'m>(m: &mut impl Machine<'m>, lane: Lane) -> Piece {
    let lane = m.require_defined(lane, "the character is poison", "the character is undef");
    Piece::Byte(Lane::defined(m.terms().resize(lane.bits, 8)))
}

/// `sprintf` and `snprintf`.
pub fn sprintf<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let (t, width) = (m.terms(), call.width(m));
    let asked = call.count(1).filter(|_| call.name == "snprintf");
    // POSIX makes a size above `INT_MAX` an error, and some libraries do not.
    let is_huge = asked.map_or(Term::FALSE, |size| t.ugt(size, m.amount((1 << (width - 1)) - 1)));
    let fails = t.and(is_huge, m.world_mut().library.unknown(t, call.name, 1, Term::TRUE));
    let size = asked.map(|size| t.ite(fails, m.amount(0), size));
    let terminator = t.zext(size.map_or(Term::TRUE, |size| t.is_nonzero(size)), m.objects().address_width);
    // C asks for a buffer even where the call fails.
    let least = t.zext(asked.map_or(Term::TRUE, |size| t.is_nonzero(size)), m.objects().address_width);
    call.access(m, call.args[0], least, ModRef::WRITE);
    let Some(text) = text(m, call, 1 + usize::from(size.is_some()))? else { return Ok(None) };
    let length = length_of(m, &text);
    call.check_capacity(m, asked.unwrap_or(t.add(length, terminator)))?;
    store_errno(m, call, fails, EOVERFLOW)?;
    let result = Some(Lane::defined(t.ite(fails, t.ones(width), t.resize(length, width))));
    // A string that fits is copied together with its terminator, as LLVM does it.
    if let [Piece::Bytes(from, len)] = text[..]
        && size.is_none_or(|size| t.ult(len, size) == Term::TRUE)
    {
        call.copy(m, call.args[0], from, t.add(len, terminator))?;
        return Ok(result);
    }
    let mut written = m.amount(0);
    for piece in text {
        let room = size.map(|size| t.sub(t.sub(size, terminator), written));
        let (to, len) =
            (call.pointer_at(m, 0, written), room.into_iter().fold(piece.len(m), |a, b| t.umin(a, b)));
        match piece {
            Piece::Bytes(from, _) => call.copy(m, to, from, len)?,
            Piece::Byte(byte) => call.fill(m, to, len, byte),
        }
        written = t.add(written, len);
    }
    call.clear(m, written, terminator);
    Ok(result)
}

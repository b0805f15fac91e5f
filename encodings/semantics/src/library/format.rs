//! The text that a constant format gives, and the functions that write it to memory.

use refines_ir::ModRef;
use refines_term::Term;

use super::call::{Answer, Call};
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::memory::Place;
use crate::value::Lane;

/// A part of a text.
#[derive(Clone, Copy)]
pub(super) enum Piece {
    /// So many bytes from a place, which have been read.
    Bytes(Place, Term),
    Byte(Lane),
}

impl Piece {
    /// The string at that position, with the UB of reading it.
    pub fn string<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>, position: usize) -> Result<Self> {
        Ok(Self::Bytes(call.place(e, position), call.length(e, position, None)?))
    }

    pub fn len(self, e: &Encoder<'_, '_>) -> Term {
        match self {
            Self::Bytes(_, len) => len,
            Self::Byte(_) => e.amount(1),
        }
    }
}

/// The length of a whole text.
pub(super) fn length_of(e: &Encoder<'_, '_>, text: &[Piece]) -> Term {
    text.iter().fold(e.amount(0), |total, piece| e.t.add(total, piece.len(e)))
}

/// The text for the format at that position, if that is a constant with only `%s`, `%c` and `%%`.
pub(super) fn text<'m>(
    e: &mut Encoder<'_, 'm>,
    call: &Call<'_, 'm>,
    position: usize,
) -> Result<Option<Vec<Piece>>> {
    let start = call.read(e, position, e.amount(1));
    let Some(format) = call.constant_string(e, position)? else { return Ok(None) };
    call.length(e, position, None)?;
    let (mut pieces, mut offset, mut next) = (Vec::new(), 0, position + 1);
    while offset < format.len() {
        let literal = format[offset..].iter().take_while(|&&byte| byte != b'%').count();
        if literal > 0 {
            pieces.push(Piece::Bytes(e.advance(start, offset as u64), e.amount(literal as u64)));
            offset += literal;
            continue;
        }
        let conversion = format.get(offset + 1);
        pieces.push(match (conversion, call.types.get(next)) {
            (Some(b'%'), _) => Piece::Byte(Lane::defined(e.t.int(8, b'%'.into()))),
            (Some(b's'), Some(ty)) if ty.is_pointer() => Piece::string(e, call, next)?,
            (Some(b'c'), Some(ty)) if ty.is_int() => character(e, call.args[next]),
            _ => return Ok(None),
        });
        (offset, next) = (offset + 2, next + usize::from(conversion != Some(&b'%')));
    }
    Ok(Some(pieces))
}

/// The piece for `%c`.
fn character(e: &mut Encoder<'_, '_>, lane: Lane) -> Piece {
    let lane = e.require_defined(lane, "the character is poison", "the character is undef");
    Piece::Byte(Lane::defined(e.t.resize(lane.bits, 8)))
}

/// `sprintf` and `snprintf`.
pub(super) fn sprintf<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let (t, size) = (e.t, call.count(1).filter(|_| call.name == "snprintf"));
    let terminator =
        t.zext(size.map_or(Term::TRUE, |size| t.is_nonzero(size)), e.world.objects.address_width);
    call.access(e, call.args[0], terminator, ModRef::WRITE);
    let Some(text) = text(e, call, 1 + usize::from(size.is_some()))? else { return Ok(None) };
    let length = length_of(e, &text);
    call.check_capacity(e, size.unwrap_or(t.add(length, terminator)))?;
    let result = Some(Lane::defined(t.resize(length, call.width(e))));
    // A string that fits is copied together with its terminator, as LLVM does it.
    if let [Piece::Bytes(from, len)] = text[..]
        && size.is_none_or(|size| t.ult(len, size) == Term::TRUE)
    {
        call.copy(e, call.args[0], from, t.add(len, terminator))?;
        return Ok(result);
    }
    let mut written = e.amount(0);
    for piece in text {
        let room = size.map(|size| t.sub(t.sub(size, terminator), written));
        let (to, len) =
            (call.beyond(e, 0, written), room.into_iter().fold(piece.len(e), |a, b| t.umin(a, b)));
        match piece {
            Piece::Bytes(from, _) => call.copy(e, to, from, len)?,
            Piece::Byte(byte) => call.fill(e, to, len, byte),
        }
        written = t.add(written, len);
    }
    call.clear(e, written, terminator);
    Ok(result)
}

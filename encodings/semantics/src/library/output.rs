//! The functions that write to a stream. Each is an event that shows only the stream and the text,
//! so that `printf("x\n")` and `puts("x")` are the same event.

use refines_ir::{MemoryEffects, ModRef, Type};
use refines_term::Term;

use super::call::{Answer, Call};
use super::format::{self, Piece};
use super::scan::settle;
use crate::approximation::Approximation;
use crate::assumption::Assumption;
use crate::call::{Effects, Event, Use};
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::memory::Place;
use crate::value::{Lane, scalar};

/// The width of what the environment answers, from which each function makes its own result.
const STATUS_BITS: u32 = 64;

/// `printf` and `fprintf`.
pub(super) fn printf<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let stream = Some(call.args[0]).filter(|_| call.name == "fprintf");
    let Some(text) = format::text(e, call, usize::from(stream.is_some()))? else { return Ok(None) };
    write(e, call, stream, &text)
}

/// `puts` and `fputs`.
pub(super) fn puts<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let mut text = vec![Piece::string(e, call, 0)?];
    if call.name == "puts" {
        text.push(Piece::Byte(Lane::defined(e.t.int(8, b'\n'.into()))));
    }
    write(e, call, call.args.get(1).copied(), &text)
}

/// `putchar`, `putc` and `fputc`.
pub(super) fn putc<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let byte = Lane::defined(call.character(e, 0));
    write(e, call, call.args.get(1).copied(), &[Piece::Byte(byte)])
}

/// `fwrite`.
pub(super) fn fwrite<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>) -> Answer {
    let (t, size, count) = (e.t, call.args[1].bits, call.args[2].bits);
    e.undefined_when(t.umul_overflows(size, count), "the length exceeds the address space");
    let len = t.mul(size, count);
    let from = call.read(e, 0, len);
    if len == e.amount(1) && e.world.library.census.gain(&["fputc"]) > 0 {
        e.world.assume(Assumption::DefinedFwriteByte);
        let byte = e.read(from, 1, false)?.lane;
        let is_unsettled = settle(e, byte).poison;
        e.undefined_when(is_unsettled, "the byte is poison or undef");
    }
    write(e, call, Some(call.args[3]), &[Piece::Bytes(from, len)])
}

/// Writes a text to a stream, or to standard output. An empty text is no event.
fn write<'m>(e: &mut Encoder<'_, 'm>, call: &Call<'_, 'm>, stream: Option<Lane>, text: &[Piece]) -> Answer {
    let (t, len, width) = (e.t, format::length_of(e, text), call.width(e));
    let mut operands =
        vec![(Type::int(t.width(len)), scalar(Lane::defined(len))), (Type::int(8), scalar(probed(e, text)?))];
    let mut uses = vec![Use::VALUE; 2];
    if let Some(stream) = stream {
        operands.push((Type::pointer(0), scalar(stream)));
        uses.push(Use::through(ModRef::READ_WRITE));
    }
    // The program may have given the stream a buffer or a handler of its own.
    let memory = MemoryEffects::everywhere(ModRef::READ_WRITE);
    let effects = Effects { memory, may_halt: true, ..Effects::inert(uses) };
    let event = Event {
        doubt: e.world.library.has_opaque_call.then_some(Approximation::UnmodelledOutput),
        ..Event::new("output".to_owned(), operands, Type::int(STATUS_BITS), effects)
    };
    let result = e.choose(&[t.is_zero(len), t.is_nonzero(len)], |e, arm| {
        let status = match arm {
            0 if call.name != "fputs" => return Ok(scalar(Lane::defined(t.zero(width)))),
            0 => t.zero(STATUS_BITS),
            _ => {
                let answer = e.event(event.clone(), None)?;
                e.world.undefs.plain(t, answer[0].bits)
            }
        };
        // `fwrite` counts its result in items.
        let unit = if call.name == "fwrite" { call.args[1].bits } else { e.amount(1) };
        let result = e.world.library.unknown(t, call.name, width, t.concat(unit, status));
        Ok(scalar(Lane::defined(result)))
    })?;
    Ok(Some(result.first().copied().unwrap_or(Lane::defined(t.zero(width)))))
}

/// The byte of a text at the probe, or poison past its end.
fn probed(e: &mut Encoder<'_, '_>, text: &[Piece]) -> Result<Lane> {
    let (t, mut end) = (e.t, format::length_of(e, text));
    let (probe, mut found) = (e.world.objects.probe.address, Lane::new(t.zero(8), Term::TRUE));
    for &piece in text.iter().rev() {
        let start = t.sub(end, piece.len(e));
        let byte = match piece {
            Piece::Bytes(from, _) => {
                let place = Place { address: t.add(from.address, t.sub(probe, start)), ..from };
                e.when(Term::FALSE, |e| e.read(place, 1, false))?.lane
            }
            Piece::Byte(byte) => byte,
        };
        (found, end) = (Lane::ite(t, t.ult(probe, end), byte, found), start);
    }
    Ok(found)
}

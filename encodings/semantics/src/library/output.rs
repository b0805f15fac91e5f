//! The functions that write to a stream. Each is an event that shows only the stream and the text,
//! so that `printf("x\n")` and `puts("x")` are the same event.

use refines_ir::{MemoryEffects, ModRef, Type};
use refines_term::Term;

use super::call::{LibraryCall, RuleResult};
use super::format;
use super::format::Piece;
use super::scan::undef_to_poison;
use crate::machine::Machine;
use crate::memory;
use crate::model::{Approximation, Assumption, Effects, Event, Place, Result, Use};
use crate::value::{Lane, scalar};

/// The width of what the environment answers, from which each function makes its own result.
const STATUS_BITS: u32 = 64;

/// `printf` and `fprintf`.
pub fn printf<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let stream = Some(call.args[0]).filter(|_| call.name == "fprintf");
    let Some(text) = format::text(m, call, usize::from(stream.is_some()))? else { return Ok(None) };
    write(m, call, stream, &text)
}

/// `puts` and `fputs`.
pub fn puts<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let mut text = vec![Piece::string(m, call, 0)?];
    if call.name == "puts" {
        text.push(Piece::Byte(Lane::defined(m.terms().int(8, b'\n'.into()))));
    }
    write(m, call, call.args.get(1).copied(), &text)
}

/// `putchar`, `putc` and `fputc`.
pub fn putc<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let byte = Lane::defined(call.character(m, 0));
    write(m, call, call.args.get(1).copied(), &[Piece::Byte(byte)])
}

/// `fwrite`.
pub fn fwrite<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let (t, size, count) = (m.terms(), call.args[1].bits, call.args[2].bits);
    m.undefined_when(t.umul_overflows(size, count), "the length exceeds the address space");
    let len = t.mul(size, count);
    let from = call.read(m, 0, len);

    if len == m.amount(1) && m.may_assume(Assumption::DefinedFwriteByte) {
        m.assume(Assumption::DefinedFwriteByte);
        let byte = memory::read_bytes(m, from, 1, false)?.lane;
        let is_undefined = undef_to_poison(m, byte).poison;
        m.undefined_when(is_undefined, "the byte is poison or undef");
    }
    write(m, call, Some(call.args[3]), &[Piece::Bytes(from, len)])
}

/// Writes a text to a stream, or to standard output. An empty text is no event.
fn write<'m>(
    m: &mut impl Machine<'m>,
    call: &LibraryCall<'_, 'm>,
    stream: Option<Lane>,
    text: &[Piece],
) -> RuleResult {
    let (t, len, width) = (m.terms(), format::length_of(m, text), call.width(m));
    let mut operands =
        vec![(Type::int(t.width(len)), scalar(Lane::defined(len))), (Type::int(8), scalar(probed(m, text)?))];
    let mut uses = vec![Use::VALUE; 2];
    if let Some(stream) = stream {
        operands.push((Type::pointer(0), scalar(stream)));
        uses.push(Use::through(ModRef::READ_WRITE));
    }
    // The program may have given the stream a buffer or a handler of its own.
    let memory = MemoryEffects::everywhere(ModRef::READ_WRITE);
    let effects = Effects { memory, may_halt: true, ..Effects::inert(uses) };
    let event = Event {
        doubt: m.world().library.has_opaque_call.then_some(Approximation::UnmodelledOutput),
        ..Event::new("output".to_owned(), operands, Type::int(STATUS_BITS), effects)
    };
    let result = m.switch_on(&[t.is_zero(len), t.is_nonzero(len)], |m, arm| {
        let status = match arm {
            0 if call.name != "fputs" => return Ok(scalar(Lane::defined(t.zero(width)))),
            0 => t.zero(STATUS_BITS),
            _ => {
                let answer = m.event(event.clone(), None)?;
                m.plain(answer[0].bits)
            }
        };
        // `fwrite` counts its result in items.
        let unit = if call.name == "fwrite" { call.args[1].bits } else { m.amount(1) };
        let result = m.world_mut().library.unknown(t, call.name, width, t.concat(unit, status));
        Ok(scalar(Lane::defined(result)))
    })?;
    Ok(Some(result.first().copied().unwrap_or(Lane::defined(t.zero(width)))))
}

/// The byte of a text at the probe, or poison past its end.
fn probed<'m>(m: &mut impl Machine<'m>, text: &[Piece]) -> Result<Lane> {
    let (t, mut end) = (m.terms(), format::length_of(m, text));
    let (probe, mut found) = (m.objects().probe.address, Lane::new(t.zero(8), Term::TRUE));
    for &piece in text.iter().rev() {
        let start = t.sub(end, piece.len(m));
        let byte = match piece {
            Piece::Bytes(from, _) => {
                let place = Place { address: t.add(from.address, t.sub(probe, start)), ..from };
                m.when(Term::FALSE, |m| memory::read_bytes(m, place, 1, false))?.lane
            }
            Piece::Byte(byte) => byte,
        };
        (found, end) = (Lane::ite(t, t.ult(probe, end), byte, found), start);
    }
    Ok(found)
}

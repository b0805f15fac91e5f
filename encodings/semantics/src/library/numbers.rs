//! The functions of integers and characters, and those that parse an integer.

use refines_ir::Type;
use refines_term::{Bits, Term};

use super::call::{LibraryCall, RuleResult};
use super::math::{EINVAL, ERANGE, store_errno};
use super::scan::undef_to_poison;
use crate::machine::{Choice, Machine};
use crate::memory;
use crate::model::{PoisonRule, Result};
use crate::value::{Lane, scalar};

/// How many decimal digits of an unknown string a thorough encoding follows: enough to overflow 64 bits.
const MAX_DIGITS: u64 = 20;

/// `abs`, `labs` and `llabs`.
pub fn abs<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let (t, x) = (m.terms(), call.args[0].bits);
    let is_least = t.eq(x, t.not(t.constant(Bits::signed_max(t.width(x)))));
    let poison = m.poison_when(is_least, PoisonRule::Operation("the absolute value does not fit"));
    Ok(Some(Lane::new(t.ite(t.is_negative(x), t.neg(x), x), t.or(call.args[0].poison, poison))))
}

/// `ffs` and its wider forms.
pub fn ffs<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let (t, x) = (m.terms(), call.args[0].bits);
    let position = t.add(t.trailing_zeros(x), t.int(t.width(x), 1));
    of_argument(m, call, t.ite(t.is_zero(x), x, position))
}

/// `fls` and its wider forms.
pub fn fls<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let (t, x) = (m.terms(), call.args[0].bits);
    of_argument(m, call, t.sub(t.int(t.width(x), t.width(x).into()), t.leading_zeros(x)))
}

/// `isascii`.
pub fn isascii<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    classified(m, call, m.terms().ult(call.args[0].bits, m.terms().int(call.width(m), 128)))
}

/// `isdigit`.
pub fn isdigit<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let (t, width) = (m.terms(), call.width(m));
    classified(m, call, t.ult(t.sub(call.args[0].bits, t.int(width, b'0'.into())), t.int(width, 10)))
}

/// The result of a test of a character. Its true is 1, or any other number but 0 that the library has for it.
fn classified<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>, holds: Term) -> RuleResult {
    let (t, width, character) = (m.terms(), call.width(m), m.plain(call.args[0].bits));
    let own = m.world_mut().library.unknown(t, call.name, width, character);
    let is_one = m.choose(Choice::Unspecified, &[own], Term::TRUE);
    let truth = t.ite(t.or(is_one, t.is_zero(own)), t.int(width, 1), own);
    of_argument(m, call, t.ite(holds, truth, t.zero(width)))
}

/// `toascii`.
pub fn toascii<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    of_argument(m, call, m.terms().trunc(call.args[0].bits, 7))
}

/// An unsigned result that is poison if the argument is.
fn of_argument<'m>(m: &impl Machine<'m>, call: &LibraryCall<'_, 'm>, bits: Term) -> RuleResult {
    Ok(Some(Lane::new(m.terms().resize(bits, call.width(m)), call.args[0].poison)))
}

/// `atoi`, `atol` and `atoll` of a constant.
pub fn atoi<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    Ok(parse_argument(m, call, 10)?.map(|(value, _)| value))
}

/// The `strtol` family, in a constant base.
pub fn strtol<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let (t, base) = (m.terms(), call.args[2]);
    let Some(base @ (0 | 2..=36)) = t.as_u64(base.bits).filter(|_| base.poison == Term::FALSE) else {
        return Ok(None);
    };
    let Some((value, used)) = parse_argument(m, call, base as u32)? else {
        return if base == 10 && m.options().is_thorough { unknown_decimal(m, call) } else { Ok(None) };
    };
    store_end(m, call, m.amount(used))?;
    Ok(Some(value))
}

/// Stores the pointer to what follows the `used` bytes, if the caller asks for it.
fn store_end<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>, used: Term) -> Result<()> {
    let end = m.require_defined(call.args[1], "the pointer is poison", "the pointer is undef");
    let rest = call.pointer_at(m, 0, used);
    m.branch(m.terms().is_nonzero(end.bits), |m| call.store(m, 1, &Type::pointer(0), rest))
}

/// The `strtol` family in base 10. It is exact for a string of a few digits, and for others known by its effects.
fn unknown_decimal<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let (t, start, width) = (m.terms(), call.place(m, 0), call.width(m));
    let wide = 4 * MAX_DIGITS as u32;
    let (mut value, mut used, mut goes_on, mut is_plain) =
        (t.zero(wide), m.amount(0), Term::TRUE, Term::FALSE);
    for offset in 0..=MAX_DIGITS {
        let byte = m.when(Term::FALSE, |m| {
            memory::read_bytes(m, memory::advance(m, start, offset), 1, false)
                .map(|it| undef_to_poison(m, it.lane))
        })?;
        let (reached, digit) = (t.and(goes_on, t.not(byte.poison)), t.sub(byte.bits, t.int(8, b'0'.into())));
        is_plain = t.or(is_plain, t.and(reached, t.is_zero(byte.bits)));
        goes_on = t.and(reached, t.ult(digit, t.int(8, 10)));
        value = t.ite(goes_on, t.add(t.mul(value, t.int(wide, 10)), t.zext(digit, wide)), value);
        used = t.ite(goes_on, m.amount(offset + 1), used);
    }
    let most =
        if call.name.starts_with("strtoul") { t.ones(width) } else { t.constant(Bits::signed_max(width)) };
    let overflows = t.ugt(value, t.zext(most, wide));
    let result = m.switch_on(&[is_plain, t.not(is_plain)], |m, arm| {
        if arm == 1 {
            return call.opaque(m);
        }
        call.read(m, 0, t.add(used, m.amount(1)));
        store_end(m, call, used)?;
        store_errno(m, call, overflows, ERANGE)?;
        // POSIX lets the library report that there are no digits.
        let reports = m.world_mut().library.unknown(t, call.name, 1, Term::TRUE);
        store_errno(m, call, t.and(reports, t.is_zero(used)), EINVAL)?;
        Ok(scalar(Lane::defined(t.ite(overflows, most, t.trunc(value, width)))))
    })?;
    Ok(result.first().copied())
}

/// The number in the first argument and the bytes that it takes, if there is one that fits.
fn parse_argument<'m>(
    m: &mut impl Machine<'m>,
    call: &LibraryCall<'_, 'm>,
    base: u32,
) -> Result<Option<(Lane, u64)>> {
    let Some((value, used)) = call.constant_string(m, 0)?.and_then(|text| parse(&text, base)) else {
        return Ok(None);
    };
    let width = call.width(m);
    let fits = match call.name.starts_with("strtoul") {
        true => value.abs() < 1 << width,
        false => (-1 << (width - 1)..1 << (width - 1)).contains(&value),
    };
    call.read(m, 0, m.amount(used + 1));
    Ok(fits.then(|| (Lane::defined(m.terms().trunc(m.terms().int(64, value as u64), width)), used)))
}

/// The number at the start of a text, as C reads it, and the bytes that it takes.
fn parse(text: &[u8], base: u32) -> Option<(i128, u64)> {
    let spaces = text.iter().take_while(|byte| matches!(byte, b' ' | b'\t'..=b'\r')).count();
    let (sign, unsigned) = match &text[spaces..] {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] | rest => (1, rest),
    };
    let (base, digits) = match (base, unsigned) {
        (0 | 16, [b'0', b'x' | b'X', rest @ ..]) => (16, rest),
        // Only some libraries know this prefix.
        (0 | 2, [b'0', b'b' | b'B', ..]) => return None,
        (0, [b'0', ..]) => (8, unsigned),
        (0, _) => (10, unsigned),
        _ => (base, unsigned),
    };
    let count = digits.iter().take_while(|&&byte| char::from(byte).is_digit(base)).count();
    let magnitude = u64::from_str_radix(std::str::from_utf8(&digits[..count]).ok()?, base).ok()?;
    Some((sign * i128::from(magnitude), (text.len() - digits.len() + count) as u64))
}

//! The functions that compare. C fixes the sign of the result, and each call chooses the rest.

use refines_term::{Term, Terms};

use super::call::{LibraryCall, RuleResult};
use super::scan::{Scan, ScanEnd, undef_to_poison};
use super::search::require_defined_bytes;
use crate::machine::{Choice, Machine};
use crate::memory;
use crate::model::{Approximation, Assumption, ObjectKind, Place};
use crate::value::Lane;

/// The most bytes that are compared as one integer.
const MAX_WORD: u64 = 64;

/// How two arrays compare.
struct Order {
    is_equal: Term,
    is_below: Term,
    /// The first byte of one, less that of the other, where they differ.
    difference: Term,
}

/// `strcmp` and `strncmp`.
pub fn strcmp<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let (t, from) = (m.terms(), [call.place(m, 0), call.place(m, 1)]);
    let ends = |bytes: &[Term]| t.any([t.ne(bytes[0], bytes[1]), t.is_zero(bytes[0]), t.is_zero(bytes[1])]);
    let end = Scan::new(&from, call.count(2)).until(m, ends)?;
    call.read(m, 0, end.visited(t));
    call.read(m, 1, end.visited(t));
    require_defined_bytes(m, &end);
    let order = Order::at(t, &end, call.width(m));
    Ok(Some(Lane::defined(result(m, call, from, &order))))
}

/// `memcmp` and `bcmp`. All the bytes must be there, and poison in any makes the result poison.
pub fn memcmp<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>) -> RuleResult {
    let (t, len) = (m.terms(), call.args[2].bits);
    let from = [call.read(m, 0, len), call.read(m, 1, len)];
    // LLVM turns `strcmp` into `memcmp` without regard to what follows the string.
    let stops_early = m.may_assume(Assumption::MemcmpStopsEarly);
    if let Some(len @ 1..=MAX_WORD) = t.as_u64(len).filter(|_| !stops_early) {
        return compare_words(m, call, from, len as u32);
    }
    let scan = Scan::new(&from, Some(len));
    let end = scan.until(m, |bytes| t.ne(bytes[0], bytes[1]))?;
    let poison = if stops_early {
        m.assume(Assumption::MemcmpStopsEarly);
        end.is_undefined(t)
    } else {
        scan.until(m, |_| Term::FALSE)?.is_undefined(t)
    };
    m.approximate_when(poison, Approximation::ComparedUndefBytes(call.name.to_owned()));
    let order = Order::at(t, &end, call.width(m));
    Ok(Some(Lane::new(result(m, call, from, &order), poison)))
}

/// `memcmp` of a few bytes, as a comparison of two big-endian integers.
fn compare_words<'m>(
    m: &mut impl Machine<'m>,
    call: &LibraryCall<'_, 'm>,
    from: [Place; 2],
    len: u32,
) -> RuleResult {
    let (t, width) = (m.terms(), call.width(m));
    let mut words =
        [memory::read_bytes(m, from[0], len, false)?.lane, memory::read_bytes(m, from[1], len, false)?.lane];
    m.undefs().separate_lanes(t, &mut words);
    let bytes = |word: Lane| (0..len).map(move |index| t.extract(word.bits, index * 8, 8));
    let [a, b] = words.map(|word| t.concat_all(&bytes(word).rev().collect::<Vec<_>>()));
    let differences = bytes(words[0]).zip(bytes(words[1])).map(|(a, b)| subtract(t, a, b, width));
    let difference = differences.rev().reduce(|rest, first| t.ite(t.is_zero(first), rest, first));
    let order = Order {
        is_equal: t.eq(words[0].bits, words[1].bits),
        is_below: t.ult(a, b),
        difference: difference.expect("there is a byte"),
    };
    let mut bits = result(m, call, from, &order);
    if len == 1 {
        // One choice cannot follow the picks of an undef byte, as a subtraction does.
        let varies = words.map(|word| m.when(Term::FALSE, |m| undef_to_poison(m, word)).poison);
        bits = t.ite(t.any(varies), order.difference, bits);
    }
    Ok(Some(Lane::new(bits, t.or(words[0].poison, words[1].poison))))
}

impl Order {
    /// The order of the bytes at which a scan ends.
    fn at(t: &Terms, end: &ScanEnd, width: u32) -> Self {
        let (a, b) = (end.items[0].bits, end.items[1].bits);
        Self {
            is_equal: t.implies(end.has_stopped, t.eq(a, b)),
            is_below: t.ult(a, b),
            difference: subtract(t, a, b, width),
        }
    }
}

fn subtract(t: &Terms, a: Term, b: Term, width: u32) -> Term {
    t.sub(t.zext(a, width), t.zext(b, width))
}

/// Some result with the right sign. For `bcmp`, only whether it is zero is fixed.
fn result<'m>(m: &mut impl Machine<'m>, call: &LibraryCall<'_, 'm>, from: [Place; 2], order: &Order) -> Term {
    let (t, width) = (m.terms(), call.width(m));
    let [is_equal, is_below, difference] =
        [order.is_equal, order.is_below, order.difference].map(|term| m.plain(term));
    // LLVM folds constants to 1 or -1, unless it has first made a subtraction of one byte.
    let is_constant = |place: &Place| {
        m.objects().is_kind(t, place.provenance, |kind| kind == ObjectKind::Constant) == Term::TRUE
    };
    let gives_unit = from.iter().all(is_constant) && call.count(2) != Some(m.amount(1));
    let usual = if gives_unit { t.ite(is_below, t.ones(width), t.int(width, 1)) } else { difference };
    let chosen = m.choose(Choice::Comparison, &[is_equal], usual);

    let low = t.trunc(chosen, width - 1);
    let is_negative = if call.name == "bcmp" { t.is_negative(chosen) } else { order.is_below };
    let low = t.ite(t.and(t.not(is_negative), t.is_zero(low)), t.int(width - 1, 1), low);
    t.ite(order.is_equal, t.zero(width), t.concat(is_negative, low))
}

//! That the [moved](super::hoisted) writes of a loop's passes are the tiles of one range.

use refines_semantics::machine::Context;
use refines_semantics::memory;
use refines_semantics::model::{Error, Result};
use refines_semantics::value::Lane;
use refines_term::Term;

use super::foresight::Sample;
use super::hoisted::{Contents, Pointer, Write};
use super::machine::{SegmentMachine, differs};
use super::values::has_picks;

/// The passes of a loop, one of which is unknown.
pub struct Tiling<'s, 'm> {
    pub entered: Term,
    /// That the source makes the pass with the number `pass`.
    pub is_made: Term,
    pub pass: Term,
    pub last: Term,
    pub first: &'s Sample<'m>,
}

impl<'m> Tiling<'_, 'm> {
    /// Requires the pieces that the unknown pass writes to be its tile of the whole.
    pub fn require(
        &self,
        m: &mut SegmentMachine<'_, 'm>,
        whole: &Write<'m>,
        pieces: &[Write<'m>],
    ) -> Result<()> {
        let (t, width) = (m.terms(), m.objects().address_width);
        let in_first = |it: &Write<'m>| {
            self.first.writes.iter().find(|other| std::ptr::eq(other.instruction, it.instruction))
        };
        let mut pieces: Vec<(&Write<'m>, &Write<'m>)> =
            (pieces.iter().map(|it| Some((it, in_first(it)?))).collect::<Option<_>>())
                .ok_or(Error::Declined("the first pass leaves out a write"))?;
        let is_short = |(_, first): &(_, &Write<'m>)| t.as_u64(first.len).is_some_and(|len| len < 1 << 16);
        if pieces.is_empty() || width < 32 || pieces.len() > 1 && !pieces.iter().all(is_short) {
            return Err(Error::Declined("the writes of a pass are no tile"));
        }
        let origin = pieces[0].1.to.0.bits;
        pieces
            .sort_by_key(|(_, first)| t.as_const(t.sub(first.to.0.bits, origin)).and_then(|it| it.to_i64()));
        let stride = pieces.iter().fold(m.amount(0), |sum, (_, first)| t.add(sum, first.len));
        let [pass, last] = [self.pass, self.last].map(|it| t.resize(it, width));
        let moves = t.and(self.is_made, t.is_nonzero(stride));

        let mut pointers = vec![whole.to];
        pointers.extend(if let Contents::Copy(from, _) = whole.contents { Some(from) } else { None });
        if pointers.iter().any(|it| t.width(it.0.bits) != width) {
            return Err(Error::Declined("a pointer is not as wide as an address"));
        }
        let at = |(start, _): Pointer, offset| Lane { bits: t.add(start.bits, offset), ..start };
        let strays = |offset| t.and(moves, differs(t, pieces[0].0.to.0, at(whole.to, offset)));
        let (up, down) = (t.mul(pass, stride), t.mul(t.sub(last, pass), stride));
        let starts_low = m.prover.may_equal(pieces[0].1.to.0.bits, whole.to.0.bits);
        let mut offset = if starts_low || !m.never(strays(down), &[]) { up } else { down };
        for &(piece, first) in &pieces {
            let mut faults = vec![t.not(piece.guard), t.ne(piece.len, first.len)];
            let mut places = vec![(piece.to, whole.to)];
            match (&piece.contents, &whole.contents) {
                (Contents::Copy(ours, _), Contents::Copy(theirs, _)) => places.push((*ours, *theirs)),
                (Contents::Fill(ours, our_ty), Contents::Fill(theirs, their_ty)) => {
                    let copies = t.width(ours.bits) / t.width(theirs.bits);
                    if our_ty != their_ty && (their_ty.int_width() != Some(8) || has_picks(m, *theirs)) {
                        return Err(Error::Declined("a range is filled with another type"));
                    }
                    let repeated =
                        Lane { bits: t.repeat(theirs.bits, copies), provenance: ours.provenance, ..*theirs };
                    faults.push(t.and(t.is_nonzero(stride), m.mismatch(*ours, repeated)));
                }
                _ => return Err(Error::Declined("a range has other contents")),
            }
            if places.iter().any(|(ours, theirs)| ours.1 != theirs.1)
                || ![piece.aliasing, piece.read_rules()]
                    .iter()
                    .all(|&it| m.world().aliasing.implies(it, whole.aliasing))
            {
                return Err(Error::Declined("a range has another address space or stronger metadata"));
            }
            for fault in faults {
                m.require_never(t.and(self.is_made, fault), &[], "writes what each pass of the source does")?;
            }
            for (ours, theirs) in places {
                let fault = t.and(moves, differs(t, ours.0, at(theirs, offset)));
                m.require_never(fault, &[], "writes where each pass of the source does")?;
            }
            offset = t.add(offset, first.len);
        }

        let count = t.add(last, m.amount(1));
        let (total, is_filled) = (t.mul(count, stride), t.and(self.entered, t.is_nonzero(stride)));
        for (start, space) in pointers {
            let provenance = memory::locate(m, space, start).provenance;
            let is_unbounded = m.objects().is_unbounded(t, provenance);
            m.require_never(t.and(is_filled, is_unbounded), &[], "writes within an object")?;
            let wraps = t.or(t.is_zero(count), t.ne(t.resize(last, t.width(self.last)), self.last));
            let is_too_long = t.ugt(total, memory::bounds_of(m, space, provenance).1);
            m.deny(t.and(is_filled, t.any([wraps, t.umul_overflows(count, stride), is_too_long])));
        }
        m.require_never(
            t.and(self.entered, t.ne(whole.len, total)),
            &[],
            "writes as much as the source's loop",
        )
    }
}

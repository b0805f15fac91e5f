//! Finds the first place in memory at which a condition holds, however far away that is.
//!
//! The first few places are looked at one by one. The rest of the way is an unknown, of which only
//! true facts are stated: that the condition holds there, and that it does not hold earlier where
//! another scan stops. So a proof holds for every length, and only a short string can refute.

use refines_term::{Bits, Substitution, Term, Terms};
use rustc_hash::FxHashMap;

use crate::approximation::Approximation;
use crate::config::Side;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::marks::{PICK, SOURCE_COMMITMENT};
use crate::memory::Place;
use crate::value::Lane;

/// How many places with unknown contents are looked at one by one.
const UNKNOWN_STEPS: u64 = 6;
/// A scan that cannot be longer than this is followed to its end.
const SHORT: u64 = 32;
/// The most places that are looked at one by one, and the most at which the scan may or may not stop.
const MAX_STEPS: u64 = 4096;
const MAX_CHOICES: usize = 256;
/// How many earlier scans one that only the source makes is related to.
const MAX_RELATIVES: usize = 8;

/// A walk through one or more arrays in step.
#[derive(Clone, Copy)]
pub(super) struct Scan<'p> {
    pub from: &'p [Place],
    /// The most steps that it takes.
    pub limit: Option<Term>,
    /// The bytes from one place to the next, and the bytes that it looks at in each.
    pub stride: i64,
    pub window: u32,
}

/// Where a scan ends.
pub(super) struct End {
    /// The number of steps before it stopped, or its limit.
    pub index: Term,
    /// Whether it stopped before its limit.
    pub has_stopped: Term,
    /// What each array holds there, if it has.
    pub items: Vec<Lane>,
}

/// The scans of a pair.
pub(super) struct Scans {
    /// Stands for any index.
    index: Term,
    made: Vec<Made>,
    /// The unknown ends, by the condition at [`Self::index`] and the steps that were taken before.
    ends: FxHashMap<(Term, u64), Term>,
}

/// A scan, as other scans see it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Made {
    start: Term,
    end: Term,
    /// The condition at [`Scans::index`], if the end is an unknown.
    stop: Option<Term>,
}

/// A place at which a scan may stop.
struct Step {
    index: Term,
    stops: Term,
    items: Vec<Lane>,
}

impl Scans {
    pub fn new(t: &Terms, width: u32) -> Self {
        Self { index: t.var(width), made: Vec::new(), ends: FxHashMap::default() }
    }
}

impl End {
    /// How many places were looked at.
    pub fn visited(&self, t: &Terms) -> Term {
        t.add(self.index, t.zext(self.has_stopped, t.width(self.index)))
    }

    /// Whether it stopped at something that is poison or undef.
    pub fn is_unsettled(&self, t: &Terms) -> Term {
        t.and(self.has_stopped, t.any(self.items.iter().map(|item| item.poison)))
    }
}

impl<'p> Scan<'p> {
    /// Forward, byte by byte.
    pub fn new(from: &'p [Place], limit: Option<Term>) -> Self {
        Self { from, limit, stride: 1, window: 1 }
    }

    /// Scans until `stop` holds of the bits in the arrays, or one of them is poison or undef.
    pub fn until(self, e: &mut Encoder<'_, '_>, stop: impl Fn(&[Term]) -> Term) -> Result<End> {
        let t = e.t;
        self.run(e, &|items| {
            let bits: Vec<Term> = items.iter().map(|item| item.bits).collect();
            t.or(stop(&bits), t.any(items.iter().map(|item| item.poison)))
        })
    }

    /// Scans until `stop` holds. The caller must have the UB of reading what was visited.
    pub fn run(self, e: &mut Encoder<'_, '_>, stop: &dyn Fn(&[Lane]) -> Term) -> Result<End> {
        let (t, bound) = (e.t, self.bound(e));
        let (mut steps, mut taken, mut unknown, mut is_constant) = (Vec::new(), 0, 0, true);
        let (last, open) = loop {
            if taken == bound {
                let items = vec![Lane::defined(t.zero(self.window * 8)); self.from.len()];
                break (Step { index: e.amount(bound), stops: Term::TRUE, items }, None);
            }
            if bound > SHORT && unknown == UNKNOWN_STEPS || taken == MAX_STEPS || steps.len() == MAX_CHOICES {
                let goes_on = t.not(t.any(steps.iter().map(|step: &Step| step.stops)));
                let (last, anywhere) = self.unknown_end(e, stop, taken, goes_on)?;
                break (last, Some(anywhere));
            }
            let step = self.step(e, stop, e.amount(taken))?;
            let known = step.items.iter().filter(|item| t.as_const(item.bits).is_some()).count();
            is_constant &= known == step.items.len();
            (taken, unknown) = (taken + 1, unknown + u64::from(known == 0));
            match step.stops {
                Term::TRUE => break (step, None),
                Term::FALSE => {}
                _ => steps.push(step),
            }
        };
        let Step { index, items, .. } = steps.into_iter().rev().fold(last, |rest, step| Step {
            index: t.ite(step.stops, step.index, rest.index),
            items: crate::value::ite(t, step.stops, &step.items, &rest.items).to_vec(),
            ..rest
        });
        let end = End {
            index: self.limit.map_or(index, |limit| t.umin(index, limit)),
            has_stopped: self.limit.map_or(Term::TRUE, |limit| t.ult(index, limit)),
            items,
        };
        if !is_constant || open.is_some() {
            // Looking at any one of the visited places has the side conditions of looking at all.
            let any = e.world.library.scans.index;
            e.when(t.ult(any, end.visited(t)), |e| self.items(e, any))?;
            e.when(t.is_nonzero(end.visited(t)), |e| self.items(e, e.amount(0)))?;
            relate(e, Made { start: self.from[0].address, end: index, stop: open });
        }
        Ok(end)
    }

    /// A number of steps after which the scan has reached its limit or left an object.
    fn bound(self, e: &mut Encoder<'_, '_>) -> u64 {
        let t = e.t;
        let room = |place: &Place| {
            let (base, size) = e.bounds(0, place.provenance);
            let passed = t.as_u64(t.sub(place.address, base)).filter(|_| self.stride > 0);
            Some(t.as_u64(size)?.saturating_sub(passed.unwrap_or(0)) / self.stride.unsigned_abs())
        };
        let limit = self.limit.and_then(|limit| t.as_u64(limit));
        self.from.iter().filter_map(room).chain(limit).min().unwrap_or(u64::MAX)
    }

    /// What the arrays hold at an index.
    fn items(self, e: &mut Encoder<'_, '_>, index: Term) -> Result<Vec<Lane>> {
        let t = e.t;
        let offset = t.mul(index, t.signed(t.width(index), self.stride));
        let item = |&place: &Place| {
            let bytes =
                e.read(Place { address: t.add(place.address, offset), ..place }, self.window, false)?;
            Ok(settle(e, bytes.lane))
        };
        self.from.iter().map(item).collect()
    }

    /// Looks at an index, which the program may never do.
    fn step(self, e: &mut Encoder<'_, '_>, stop: &dyn Fn(&[Lane]) -> Term, index: Term) -> Result<Step> {
        let items = e.when(Term::FALSE, |e| self.items(e, index))?;
        Ok(Step { index, stops: stop(&items), items })
    }

    /// The end of a scan that `goes_on` after `taken` steps, and its condition at any index.
    fn unknown_end(
        self,
        e: &mut Encoder<'_, '_>,
        stop: &dyn Fn(&[Lane]) -> Term,
        taken: u64,
        goes_on: Term,
    ) -> Result<(Step, Term)> {
        let (t, width) = (e.t, e.world.objects.address_width);
        let anywhere = self.step(e, stop, e.world.library.scans.index)?.stops;
        let index = *e.world.library.scans.ends.entry((anywhere, taken)).or_insert_with(|| {
            // Each choice of the source has an end of its own.
            let choices = t.variables(&[anywhere], SOURCE_COMMITMENT);
            if choices.is_empty() { t.var(width) } else { t.apply(t.func(width), &choices) }
        });
        let last = self.step(e, stop, index)?;
        // A scan that never stops gets further than any object reaches.
        let farthest = t.udiv(t.constant(Bits::signed_max(width)), e.amount(self.stride.unsigned_abs()));
        let ends = t.or(t.eq(index, farthest), t.and(t.ult(index, farthest), last.stops));
        e.world.know(t.implies(goes_on, t.and(t.uge(index, e.amount(taken)), ends)));
        let matters = self.limit.map_or(Term::TRUE, |limit| t.ugt(limit, e.amount(taken)));
        e.approximate_when(t.and(goes_on, matters), Approximation::LongLibraryRead);
        Ok((last, anywhere))
    }
}

/// States that no scan goes past a place where it would stop, at the ends of the other scans. That
/// takes nothing for a scan that both sides make.
fn relate(e: &mut Encoder<'_, '_>, new: Made) {
    let (t, scans) = (e.t, &mut e.world.library.scans);
    if scans.made.contains(&new) {
        return;
    }
    let (any, count) = (scans.index, if e.side == Side::Source { MAX_RELATIVES } else { 0 });
    let relatives: Vec<Made> = scans.made.iter().rev().take(count).copied().collect();
    scans.made.push(new);
    for (scan, other) in relatives.into_iter().flat_map(|old| [(new, old), (old, new)]) {
        let Some(stop) = scan.stop else { continue };
        let mut indices = vec![other.end, t.add(other.end, t.sub(other.start, scan.start))];
        indices.dedup();
        for index in indices {
            let mut at = Substitution::anywhere();
            at.insert(any, index);
            e.world.know(t.implies(t.ult(index, scan.end), t.not(at.apply(t, stop))));
        }
    }
}

/// A lane without picks, which is poison where the lane is poison or undef.
///
/// One other member of each set shows whether the lane varies. Where it varies nonetheless, that
/// is UB, as it is to branch on it.
pub(super) fn settle(e: &mut Encoder<'_, '_>, lane: Lane) -> Lane {
    let (t, undefs) = (e.t, &mut e.world.undefs);
    let plain = undefs.plain_lane(t, lane);
    if plain == lane {
        return lane;
    }
    let mut other = Substitution::new(PICK);
    for pick in t.variables(&[lane.bits, lane.poison], PICK) {
        let (id, number) = undefs.owner(pick);
        let set = undefs.set(id);
        other.insert(pick, if number == 0 && set.origin.allows_any() { t.not(set.plain) } else { set.plain });
    }
    let departs = |lane: Lane| t.or(lane.poison, t.ne(lane.bits, plain.bits));
    let poison = t.or(plain.poison, departs(lane.map(|term| other.apply(t, term))));
    e.undefined_when(t.and(t.not(poison), departs(lane)), "the library function looks at undef");
    Lane::new(plain.bits, poison)
}

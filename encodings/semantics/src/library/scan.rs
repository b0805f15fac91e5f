//! Finds the first place in memory at which a condition holds, however far away that is.
//!
//! The first few places are looked at one by one. The rest of the way is an unknown, of which only
//! true facts are stated, such as that the condition holds there. So a proof holds for every length,
//! and only a short string can refute.

use refines_term::{Bits, Substitution, Term, Terms};

use crate::machine::{Machine, Observation};
use crate::memory;
use crate::model::{Approximation, Place, Result, ScanSummary};
use crate::value::{Lane, PICK, ite};

/// How many places with unknown contents are looked at one by one, and how many in a thorough encoding.
const UNKNOWN_STEPS: u64 = 6;

const THOROUGH_STEPS: u64 = 130;

/// A scan that cannot be longer than this is followed to its end.
const SHORT: u64 = 32;

/// The most places that are looked at one by one, and the most at which the scan may or may not stop.
const MAX_STEPS: u64 = 4096;

const MAX_CHOICES: usize = 256;

/// A walk through one or more arrays in step.
#[derive(Clone, Copy)]
pub struct Scan<'p> {
    pub from: &'p [Place],
    /// The most steps that it takes.
    pub limit: Option<Term>,
    /// The bytes from one place to the next, and the bytes that it looks at in each.
    pub stride: i64,
    pub window: u32,
}

/// Where a scan ends.
pub struct ScanEnd {
    /// The number of steps before it stopped, or its limit.
    pub index: Term,
    /// Whether it stopped before its limit.
    pub has_stopped: Term,
    /// What each array holds there, if it has.
    pub items: Vec<Lane>,
}

/// A place at which a scan may stop.
struct ScanStep {
    index: Term,
    stops: Term,
    items: Vec<Lane>,
}

impl ScanEnd {
    /// How many places were looked at.
    pub fn visited(&self, t: &Terms) -> Term {
        t.add(self.index, t.zext(self.has_stopped, t.width(self.index)))
    }

    /// Whether it stopped at something that is poison or undef.
    pub fn is_undefined(&self, t: &Terms) -> Term {
        t.and(self.has_stopped, t.any(self.items.iter().map(|item| item.poison)))
    }
}

impl<'p> Scan<'p> {
    /// Forward, byte by byte.
    pub fn new(from: &'p [Place], limit: Option<Term>) -> Self {
        Self { from, limit, stride: 1, window: 1 }
    }

    /// Scans until `stop` holds of the bits in the arrays, or one of them is poison or undef.
    pub fn until<'m>(self, m: &mut impl Machine<'m>, stop: impl Fn(&[Term]) -> Term) -> Result<ScanEnd> {
        let t = m.terms();
        self.run(m, &|items| {
            let bits: Vec<Term> = items.iter().map(|item| item.bits).collect();
            t.or(stop(&bits), t.any(items.iter().map(|item| item.poison)))
        })
    }

    /// Scans until `stop` holds. The caller must have the UB of reading what was visited.
    pub fn run<'m>(self, m: &mut impl Machine<'m>, stop: &dyn Fn(&[Lane]) -> Term) -> Result<ScanEnd> {
        let (t, bound) = (m.terms(), self.bound(m));
        let (mut steps, mut taken, mut unknown, mut is_constant) = (Vec::new(), 0, 0, true);
        let most_unknown = if m.options().is_thorough { THOROUGH_STEPS } else { UNKNOWN_STEPS };
        let (last, open) = loop {
            if taken == bound {
                let items = vec![Lane::defined(t.zero(self.window * 8)); self.from.len()];
                break (ScanStep { index: m.amount(bound), stops: Term::TRUE, items }, None);
            }
            if bound > SHORT && unknown == most_unknown || taken == MAX_STEPS || steps.len() == MAX_CHOICES {
                let goes_on = t.not(t.any(steps.iter().map(|step: &ScanStep| step.stops)));
                let (last, anywhere) = self.unknown_end(m, stop, taken, goes_on)?;
                break (last, Some(anywhere));
            }
            let step = self.step(m, stop, m.amount(taken))?;
            let known = step.items.iter().filter(|item| t.as_const(item.bits).is_some()).count();
            is_constant &= known == step.items.len();
            (taken, unknown) = (taken + 1, unknown + u64::from(known == 0));
            match step.stops {
                Term::TRUE => break (step, None),
                Term::FALSE => {}
                _ => steps.push(step),
            }
        };
        let ScanStep { index, items, .. } = steps.into_iter().rev().fold(last, |rest, step| ScanStep {
            index: t.ite(step.stops, step.index, rest.index),
            items: ite(t, step.stops, &step.items, &rest.items).to_vec(),
            ..rest
        });
        let end = ScanEnd {
            index: self.limit.map_or(index, |limit| t.umin(index, limit)),
            has_stopped: self.limit.map_or(Term::TRUE, |limit| t.ult(index, limit)),
            items,
        };
        if !is_constant || open.is_some() {
            // Looking at any one of the visited places has the side conditions of looking at all.
            let any = m.world().library.scan_index;
            m.when(t.ult(any, end.visited(t)), |m| self.items(m, any))?;
            m.when(t.is_nonzero(end.visited(t)), |m| self.items(m, m.amount(0)))?;
            m.notice(Observation::Scanned(ScanSummary {
                start: self.from[0].address,
                end: index,
                stop: open,
            }));
        }
        Ok(end)
    }

    /// A number of steps after which the scan has reached its limit or left an object.
    fn bound<'m>(self, m: &mut impl Machine<'m>) -> u64 {
        let t = m.terms();
        let room = |place: &Place| {
            let (base, size) = memory::bounds_of(m, 0, place.provenance);
            let passed = t.as_u64(t.sub(place.address, base)).filter(|_| self.stride > 0);
            Some(t.as_u64(size)?.saturating_sub(passed.unwrap_or(0)) / self.stride.unsigned_abs())
        };
        let limit = self.limit.and_then(|limit| t.as_u64(limit));
        self.from.iter().filter_map(room).chain(limit).min().unwrap_or(u64::MAX)
    }

    /// What the arrays hold at an index.
    fn items<'m>(self, m: &mut impl Machine<'m>, index: Term) -> Result<Vec<Lane>> {
        let t = m.terms();
        let offset = t.mul(index, t.signed(t.width(index), self.stride));
        let item = |&place: &Place| {
            let bytes = memory::read_bytes(
                m,
                Place { address: t.add(place.address, offset), ..place },
                self.window,
                false,
            )?;
            Ok(undef_to_poison(m, bytes.lane))
        };
        self.from.iter().map(item).collect()
    }

    /// Looks at an index, which the program may never do.
    fn step<'m>(
        self,
        m: &mut impl Machine<'m>,
        stop: &dyn Fn(&[Lane]) -> Term,
        index: Term,
    ) -> Result<ScanStep> {
        let items = m.when(Term::FALSE, |m| self.items(m, index))?;
        Ok(ScanStep { index, stops: stop(&items), items })
    }

    /// The end of a scan that `goes_on` after `taken` steps, and its condition at any index.
    fn unknown_end<'m>(
        self,
        m: &mut impl Machine<'m>,
        stop: &dyn Fn(&[Lane]) -> Term,
        taken: u64,
        goes_on: Term,
    ) -> Result<(ScanStep, Term)> {
        let (t, width) = (m.terms(), m.objects().address_width);
        let any = m.world().library.scan_index;
        let anywhere = self.step(m, stop, any)?.stops;
        let known = m.world().library.scan_ends.get(&(anywhere, taken)).copied();
        let index = known.unwrap_or_else(|| m.skolem_constant(width, anywhere));
        m.world_mut().library.scan_ends.insert((anywhere, taken), index);
        let last = self.step(m, stop, index)?;
        // A scan that never stops gets further than any object reaches.
        let farthest = t.udiv(t.constant(Bits::signed_max(width)), m.amount(self.stride.unsigned_abs()));
        let ends = t.or(t.eq(index, farthest), t.and(t.ult(index, farthest), last.stops));
        m.know(t.implies(goes_on, t.and(t.uge(index, m.amount(taken)), ends)));
        let matters = self.limit.map_or(Term::TRUE, |limit| t.ugt(limit, m.amount(taken)));
        m.approximate_when(t.and(goes_on, matters), Approximation::LongLibraryRead);
        Ok((last, anywhere))
    }
}

/// A lane without picks, which is poison where the lane is poison or undef.
///
/// One other member of each set shows whether the lane varies. Where it varies nonetheless, that
/// is UB, as it is to branch on it.
pub fn undef_to_poison<'m>(m: &mut impl Machine<'m>, lane: Lane) -> Lane {
    let (t, undefs) = (m.terms(), m.undefs());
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
    m.undefined_when(t.and(t.not(poison), departs(lane)), "the library function looks at undef");
    Lane::new(plain.bits, poison)
}

//! Undef, as sets of values from which each use picks.
//!
//! A term stands for all the values that it takes as its picks vary. Picks are numbered within
//! their set from 0, and are renumbered only where two operands would otherwise share one. So a
//! term that uses each set once looks as it would without undef, and equal code gives equal terms.

use std::cmp::Reverse;
use std::rc::Rc;

use refines_term::{Func, Substitution, Term, Terms};
use rustc_hash::FxHashMap;

use super::lane::{Lane, Value, scalar};
use super::marks::PICK;
use super::provenance::{Location, Provenance};

/// The most picks that one lane may have before it becomes an opaque set.
const MAX_PICKS: u32 = 48;

/// By how much a thorough encoding multiplies these limits.
const THOROUGH: u32 = 8;

/// The most sets that a stored value may draw on where it is unlikely to be read.
const MAX_STORED_SETS: usize = 2;

/// A set of values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SetId(u32);

/// Where a set comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The constant `undef`, or uninitialised memory.
    Literal,
    /// An argument or the result of a call.
    Input,
    /// Bytes of the unknown memory whose bits are `contents`. If `is_opaque`, each byte
    /// that varies is an opaque set.
    Memory { contents: Func, location: Location, is_opaque: bool },
    /// A set of which only the plain member is known. A pick stands for some true member, so the
    /// only values known to be legal for it are the plain member and the other picks of the set.
    Opaque,
}

impl Origin {
    /// Whether a pick may be given any value.
    pub fn allows_any(self) -> bool {
        !matches!(self, Self::Opaque | Self::Memory { is_opaque: true, .. })
    }
}

/// What is known of a set.
#[derive(Clone, Debug)]
pub struct Set {
    pub origin: Origin,
    /// The member that stands for the set where its choice cannot matter.
    pub plain: Term,
    /// Whether the set may have more than one member.
    pub varies: Term,
    /// The variables that pick from it, by number.
    pub picks: Vec<Term>,
}

/// For each set that a term uses, in order, one more than the highest number of its picks.
type Usage = Rc<[(SetId, u32)]>;

/// All the sets of a world.
#[derive(Default)]
pub struct Undefs {
    /// What the limits on picks are multiplied by.
    scale: u32,
    sets: Vec<Set>,
    literals: FxHashMap<u32, SetId>,
    /// The first pick from the set with a given plain member.
    first_picks: FxHashMap<Term, Term>,
    opaque: FxHashMap<Lane, Lane>,
    /// The same unknowns, such as the result of one function of the same operands, give the same set.
    exact: FxHashMap<(Lane, Term), Lane>,
    owners: FxHashMap<Term, (SetId, u32)>,
    usages: FxHashMap<Term, Usage>,
    plain: FxHashMap<Term, Term>,
    /// For a term that is one whole pick from a set, when it surely takes several values.
    bare: FxHashMap<Term, Term>,
}

impl Undefs {
    pub fn new(is_thorough: bool) -> Self {
        Self { scale: if is_thorough { THOROUGH } else { 1 }, ..Self::default() }
    }

    /// The set that a pick picks from, and the pick's number.
    pub fn owner(&self, pick: Term) -> (SetId, u32) {
        self.owners[&pick]
    }

    /// What is known of a set.
    pub fn set(&self, id: SetId) -> &Set {
        &self.sets[id.0 as usize]
    }

    /// Every set.
    pub fn sets(&self) -> impl Iterator<Item = &Set> {
        self.sets.iter()
    }

    /// The value that a term has when every pick is the plain member of its set.
    pub fn known_plain(&self, t: &Terms, term: Term) -> Term {
        self.plain.get(&term).copied().unwrap_or_else(|| {
            let mut plain = Substitution::new(PICK);
            t.variables(&[term], PICK).into_iter().for_each(|pick| plain.insert(pick, self.plain[&pick]));
            plain.apply(t, term)
        })
    }

    /// Any bits of that width.
    pub fn literal(&mut self, t: &Terms, width: u32) -> Term {
        if let Some(&set) = self.literals.get(&width) {
            return self.pick(t, set, 0);
        }
        let set = self.new_set(Origin::Literal, t.zero(width), Term::TRUE);
        self.literals.insert(width, set);
        let pick = self.pick(t, set, 0);
        self.bare.insert(pick, Term::TRUE);
        pick
    }

    /// `plain`, except that it is undef wherever `mask` is set. Each bit of the mask covers an
    /// equal share of the bits.
    pub fn masked(&mut self, t: &Terms, origin: Origin, plain: Term, mask: Term) -> Term {
        let varies = t.is_nonzero(mask);
        if varies == Term::FALSE {
            return plain;
        }
        if let Some(&first) = self.first_picks.get(&plain) {
            return first;
        }
        let set = self.new_set(origin, plain, varies);
        let pick = self.pick(t, set, 0);
        let first = match t.width(mask) {
            1 => t.ite(mask, pick, plain),
            parts => t.blend(t.spread(mask, t.width(plain) / parts), pick, plain),
        };
        self.first_picks.insert(plain, first);
        self.bare.insert(first, varies);
        first
    }

    /// An unknown set that holds `plain`, and nothing else unless `varies`.
    pub fn opaque(&mut self, t: &Terms, plain: Lane, varies: Term) -> Lane {
        if varies == Term::FALSE {
            return plain;
        }
        let mut parts = vec![plain.bits, plain.poison];
        parts.extend(plain.provenance.map(|provenance| provenance.object));
        let set = self.new_set(Origin::Opaque, t.concat_all(&parts), varies);
        let pick = self.pick(t, set, 0);
        let width = t.width(plain.bits);
        let part = |low, plain| t.ite(varies, t.extract(pick, low, t.width(plain)), plain);
        Lane {
            bits: part(0, plain.bits),
            poison: part(width, plain.poison),
            provenance: plain.provenance.map(|p| Provenance { object: part(width + 1, p.object), ..p }),
        }
    }

    /// An opaque set that has other members exactly when `varies`.
    pub fn exactly_opaque(&mut self, t: &Terms, plain: Lane, varies: Term) -> Lane {
        if let Some(&lane) = self.exact.get(&(plain, varies)) {
            return lane;
        }
        let lane = self.opaque(t, plain, varies);
        self.bare.insert(lane.bits, varies);
        self.exact.insert((plain, varies), lane);
        lane
    }

    /// Replaces a lane with too many picks by an opaque set, and says when that loses precision.
    /// If `may_shrink`, and no equal lane has such a set, it keeps one pick from each of its sets instead.
    pub fn limit(&mut self, t: &Terms, lane: Lane, may_shrink: bool) -> Option<(Lane, Term)> {
        if picks_in(&self.usage_of(t, lane.terms())) <= MAX_PICKS * self.scale {
            return None;
        }
        if !may_shrink || self.opaque.contains_key(&lane) {
            return Some(self.opaque_for(t, lane));
        }
        let mut first = Substitution::new(PICK);
        for pick in t.variables(&lane.terms().collect::<Vec<_>>(), PICK) {
            first.insert(pick, self.set(self.owner(pick).0).picks[0]);
        }
        Some((lane.map(|term| first.apply(t, term)), self.may_vary(t, lane)))
    }

    /// The same for a lane that draws on many sets.
    pub fn hide(&mut self, t: &Terms, lane: Lane) -> Option<(Lane, Term)> {
        (self.usage_of(t, lane.terms()).len() > MAX_STORED_SETS * self.scale as usize)
            .then(|| self.opaque_for(t, lane))
    }

    fn opaque_for(&mut self, t: &Terms, lane: Lane) -> (Lane, Term) {
        let varies = self.may_vary(t, lane);
        if !self.opaque.contains_key(&lane) {
            let plain = self.plain_lane(t, lane);
            let opaque = self.opaque(t, plain, varies);
            self.opaque.insert(lane, opaque);
        }
        (self.opaque[&lane], varies)
    }

    /// [`Self::known_plain`], remembered for the terms that are built on this one.
    pub fn plain(&mut self, t: &Terms, term: Term) -> Term {
        if t.marks(term) & PICK == 0 {
            return term;
        }
        if let Some(&plain) = self.plain.get(&term) {
            return plain;
        }
        let operands: Vec<Term> =
            t.operands(term).into_iter().map(|operand| self.plain(t, operand)).collect();
        let plain = t.rebuild(term, &operands);
        self.plain.insert(term, plain);
        plain
    }

    /// The term as it would be if all uses of a set shared one pick.
    pub fn with_first_picks(&mut self, t: &Terms, term: Term) -> Term {
        let (usage, mut sharing) = (self.usage_of(t, [term]), Substitution::new(PICK));
        for &(set, count) in usage.iter() {
            let picks = &self.set(set).picks[..count as usize];
            picks[1..].iter().for_each(|&pick| sharing.insert(pick, picks[0]));
        }
        if picks_in(&usage) == 0 { term } else { sharing.apply(t, term) }
    }

    /// [`Self::plain`] for each term of a lane.
    pub fn plain_lane(&mut self, t: &Terms, lane: Lane) -> Lane {
        lane.map(|term| self.plain(t, term))
    }

    /// A condition without picks that holds whenever the lane can take several values.
    pub fn may_vary(&mut self, t: &Terms, lane: Lane) -> Term {
        let usage = self.usage_of(t, lane.terms());
        t.any(usage.iter().map(|&(set, _)| self.set(set).varies))
    }

    /// Whether the term may take several values through an argument, a call's result or a constant. A
    /// set that is not followed may come from any of them.
    pub fn varies_outside_memory(&mut self, t: &Terms, term: Term) -> Term {
        let usage = self.usage_of(t, [term]);
        let sets = usage.iter().map(|&(set, _)| self.set(set));
        t.any(sets.filter(|set| !matches!(set.origin, Origin::Memory { .. })).map(|set| set.varies))
    }

    /// A condition without picks that holds only when the term can take several values.
    pub fn surely_varies(&self, t: &Terms, term: Term) -> Term {
        let base = t.split_offset(term).0.unwrap_or(term);
        self.bare.get(&term).or_else(|| self.bare.get(&base)).copied().unwrap_or(Term::FALSE)
    }

    /// Renumbers picks so that no two of the values share one.
    pub fn separate(&mut self, t: &Terms, values: &mut [Value]) {
        let has_picks =
            |value: &Value| value.iter().flat_map(|lane| lane.terms()).any(|term| t.marks(term) & PICK != 0);
        let mut order: Vec<usize> = (0..values.len()).filter(|&index| has_picks(&values[index])).collect();
        if order.len() < 2 {
            return;
        }
        let usages: Vec<Usage> =
            values.iter().map(|value| self.usage_of(t, value.iter().flat_map(|lane| lane.terms()))).collect();
        // The largest stays as it is. The order of the operands plays no part, so they may commute.
        order.sort_by_key(|&index| (Reverse(picks_in(&usages[index])), values[index][0].bits));
        let mut taken: FxHashMap<SetId, u32> = FxHashMap::default();
        for index in order {
            let mut renumbering = None;
            for &(set, count) in usages[index].iter() {
                let first = taken.entry(set).or_default();
                for number in (0..count).filter(|_| *first > 0) {
                    let (from, to) = (self.pick(t, set, number), self.pick(t, set, *first + number));
                    renumbering.get_or_insert_with(|| Substitution::new(PICK)).insert(from, to);
                }
                *first += count;
            }
            if let Some(mut renumbering) = renumbering {
                for lane in &mut values[index] {
                    *lane = lane.map(|term| renumbering.apply(t, term));
                }
            }
        }
    }

    /// Renumbers picks so that no two of the lanes share one.
    pub fn separate_lanes(&mut self, t: &Terms, lanes: &mut [Lane]) {
        let mut values: Vec<Value> = lanes.iter().map(|&lane| scalar(lane)).collect();
        self.separate(t, &mut values);
        for (lane, value) in lanes.iter_mut().zip(values) {
            *lane = value[0];
        }
    }

    fn new_set(&mut self, origin: Origin, plain: Term, varies: Term) -> SetId {
        self.sets.push(Set { origin, plain, varies, picks: Vec::new() });
        SetId(self.sets.len() as u32 - 1)
    }

    fn pick(&mut self, t: &Terms, id: SetId, number: u32) -> Term {
        let set = &mut self.sets[id.0 as usize];
        for next in set.picks.len() as u32..=number {
            let pick = t.marked_var(t.width(set.plain), PICK);
            set.picks.push(pick);
            self.owners.insert(pick, (id, next));
            self.usages.insert(pick, Rc::new([(id, next + 1)]));
            self.plain.insert(pick, set.plain);
        }
        set.picks[number as usize]
    }

    fn usage_of(&mut self, t: &Terms, terms: impl IntoIterator<Item = Term>) -> Usage {
        let mut usages: Vec<Usage> = terms
            .into_iter()
            .filter(|&term| t.marks(term) & PICK != 0)
            .map(|term| self.usage(t, term))
            .collect();
        usages.dedup();
        if usages.len() == 1 {
            return usages.remove(0);
        }
        let mut all: Vec<(SetId, u32)> = usages.iter().flat_map(|usage| usage.iter().copied()).collect();
        all.sort_unstable_by_key(|&(set, count)| (set, Reverse(count)));
        all.dedup_by_key(|&mut (set, _)| set);
        all.into()
    }

    fn usage(&mut self, t: &Terms, term: Term) -> Usage {
        if let Some(usage) = self.usages.get(&term) {
            return usage.clone();
        }
        let usage = self.usage_of(t, t.operands(term));
        self.usages.insert(term, usage.clone());
        usage
    }
}

/// How many picks a term has beyond the first of each set. Only those can multiply.
fn picks_in(usage: &Usage) -> u32 {
    usage.iter().map(|&(_, count)| count - 1).sum()
}

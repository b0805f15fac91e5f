//! Makes the cost follow the change: where the source computes in another way what the target does,
//! it takes the target's term, so that all that follows from it is equal again.
//!
//! Each replacement is an equality that the prover has confirmed for every run without UB in the
//! source, and for every choice of the picks. So it loses nothing, for a proof or a counterexample.
//! Induction, which only proves, also takes what merely refines the source's own.

use refines_ir::{BlockId, Instruction};
use refines_term::{Op, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::config::Side;
use crate::control::State;
use crate::encoder::Encoder;
use crate::memory::Region;
use crate::value::{Lane, Value};

/// In a target of fewer steps, the final queries are as small as the questions would be.
const MIN_STEPS: usize = 24;

/// How many of the target's values the prover is asked about for one of the source's.
const MAX_QUESTIONS: usize = 2;

/// After so many versions of memory, or conditions of poison, that could not be shown equal, only
/// plainly equal ones are taken.
const MAX_FAILURES: usize = 6;

/// What the target leaves for the source to match.
#[derive(Default)]
pub(crate) struct Sweep<'m> {
    /// The target's lanes, by their width and the unknowns that they are made of.
    by_support: FxHashMap<(u32, u64), Vec<Lane>>,
    by_name: FxHashMap<&'m str, Vec<Value>>,
    /// The state at each execution of a block, by the block's name.
    states: FxHashMap<&'m str, Vec<State>>,
    /// How often the source has come to each value and to each block.
    visits: FxHashMap<(bool, &'m str), usize>,
    /// The bits of each of the target's lanes, and whether the source has computed them too.
    is_shared: FxHashMap<Term, bool>,
    /// The ways in which the target's lanes with those bits are poison.
    poisons: FxHashMap<Term, SmallVec<[Term; 1]>>,
    /// The source's ways of being poison that were found to be none of the target's.
    own_poisons: FxHashSet<Term>,
    poison_failures: usize,
    supports: FxHashMap<Term, u64>,
    steps: usize,
}

impl<'m> Sweep<'m> {
    /// A hash of the set of variables and reads that a term is made of.
    fn support(&mut self, t: &Terms, term: Term) -> u64 {
        if let Some(&known) = self.supports.get(&term) {
            return known;
        }
        let support = match t.op(term) {
            Op::Var | Op::Read { .. } | Op::Apply(_) => {
                1 << ((term.index() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58)
            }
            _ => t.operands(term).into_iter().fold(0, |support, operand| support | self.support(t, operand)),
        };
        self.supports.insert(term, support);
        support
    }

    fn next_visit(&mut self, is_block: bool, name: &'m str) -> usize {
        let visits = self.visits.entry((is_block, name)).or_default();
        *visits += 1;
        *visits - 1
    }
}

impl<'m> Encoder<'_, 'm> {
    fn sweeps(&self) -> bool {
        self.config.sweeps
            && !self.world.cuts.is_stale
            && (self.side == Side::Target || self.world.sweep.steps >= MIN_STEPS)
    }

    /// Offers a result of the target, or gives the source's the target's terms where they are equal.
    pub(crate) fn sweep_value(
        &mut self,
        instruction: &'m Instruction,
        operands: &[Value],
        value: &mut Value,
    ) {
        let Some(id) = instruction.result.filter(|_| self.sweeps()) else { return };
        let (t, name) = (self.t, self.frame.body.values[id].name.as_str());
        if self.side == Side::Target {
            self.world.sweep.steps = self.run.steps.len();
            self.world.sweep.by_name.entry(name).or_default().push(value.clone());
            for &lane in value.iter() {
                let poisons = self.world.sweep.poisons.entry(lane.bits).or_default();
                poisons.extend((!poisons.contains(&lane.poison)).then_some(lane.poison));
                if self.world.sweep.is_shared.insert(lane.bits, false).is_none() {
                    let key = self.sweep_key(lane);
                    self.world.sweep.by_support.entry(key).or_default().push(lane);
                }
            }
            return;
        }
        let visit = self.world.sweep.next_visit(false, name);
        let namesake = self
            .world
            .sweep
            .by_name
            .get(name)
            .and_then(|values| values.get(visit))
            .filter(|theirs| theirs.len() == value.len());
        let namesake = namesake.filter(|_| name.parse::<u64>().is_err()).cloned();
        for (index, lane) in value.iter_mut().enumerate() {
            let is_known =
                |term| t.as_const(term).is_some() || self.world.sweep.is_shared.contains_key(&term);
            let same_object = namesake.as_ref().is_none_or(|theirs| {
                theirs[index].bits != lane.bits || theirs[index].provenance == lane.provenance
            });
            if !(same_object
                && (is_known(lane.bits) || t.width(lane.bits) == 1 && is_known(t.not(lane.bits))))
            {
                *lane =
                    self.equal_lane(*lane, namesake.as_ref().map(|theirs| theirs[index])).unwrap_or(*lane);
            }
            self.world.sweep.is_shared.entry(lane.bits).and_modify(|is_shared| *is_shared = true);
            lane.poison = self.shared_poison(*lane, namesake.as_ref().map(|theirs| theirs[index]), operands);
        }
    }

    /// When the target's lane with the same bits is poison, if the source may take that; else its own.
    fn shared_poison(&mut self, ours: Lane, namesake: Option<Lane>, operands: &[Value]) -> Term {
        let (t, sweep) = (self.t, &self.world.sweep);
        let known = sweep.poisons.get(&ours.bits).filter(|_| t.as_const(ours.bits).is_none());
        let Some(known) = known.filter(|known| !known.contains(&ours.poison)) else { return ours.poison };
        let namesake = namesake.filter(|theirs| theirs.bits == ours.bits);
        let theirs = namesake.map_or(known[0], |lane| lane.poison);
        let differs = match namesake {
            Some(_) if self.config.loops.cuts_any() => t.and(theirs, t.not(ours.poison)),
            _ => t.ne(theirs, ours.poison),
        };
        // A difference is handed on to each user, and is asked about only once.
        if !operands.iter().flatten().any(|lane| sweep.own_poisons.contains(&lane.poison))
            && sweep.poison_failures < MAX_FAILURES
        {
            if self.is_impossible(t.and(self.active(), differs)) {
                return theirs;
            }
            self.world.sweep.poison_failures += 1;
        }
        self.world.sweep.own_poisons.extend(t.as_bool(ours.poison).is_none().then_some(ours.poison));
        ours.poison
    }

    fn sweep_key(&mut self, lane: Lane) -> (u32, u64) {
        let plain = self.world.undefs.plain(self.t, lane.bits);
        (self.t.width(plain), self.world.sweep.support(self.t, plain))
    }

    /// The lane with the bits and provenance of one of the target's, if they are the same unless it is poison.
    fn equal_lane(&mut self, ours: Lane, namesake: Option<Lane>) -> Option<Lane> {
        let (t, key) = (self.t, self.sweep_key(ours));
        let fits = |theirs: &Lane| {
            t.width(theirs.bits) == key.0 && theirs.provenance.is_some() == ours.provenance.is_some()
        };
        let alike = self.world.sweep.by_support.get(&key).into_iter().flatten().copied().filter(fits);
        let mut options: Vec<Lane> = namesake
            .filter(fits)
            .into_iter()
            .chain(alike.filter(|theirs| !self.world.sweep.is_shared[&theirs.bits]))
            .collect();
        if key.0 == 1 {
            options = options
                .into_iter()
                .flat_map(|lane| [lane, Lane { bits: t.not(lane.bits), ..lane }])
                .collect();
        }
        options.dedup();
        let plain = self.world.undefs.plain(t, ours.bits);
        options.retain(|theirs| self.prover.may_equal(plain, self.world.undefs.plain(t, theirs.bits)));
        let counts = t.and(self.active(), t.not(ours.poison));
        let theirs = options.into_iter().take(MAX_QUESTIONS).find(|&theirs| {
            let arguments = ours
                .provenance
                .zip(theirs.provenance)
                .map_or(Term::FALSE, |(a, b)| t.ne(a.argument, b.argument));
            self.is_impossible(t.and(counts, t.or(ours.differs(t, theirs), arguments)))
        })?;
        Some(Lane { poison: ours.poison, ..theirs })
    }

    /// Offers the target's state at a block, or gives the source's the target's terms for whether it
    /// gets there, after which event, and with which memory.
    pub(crate) fn sweep_state(&mut self, block: BlockId) {
        let (t, name) = (self.t, self.frame.body.blocks[block].name.as_str());
        if !self.sweeps() || name.parse::<u64>().is_ok() {
            return;
        }
        if self.side == Side::Target {
            self.world.sweep.states.entry(name).or_default().push(self.state.clone());
            return;
        }
        let visit = self.world.sweep.next_visit(true, name);
        let Some(theirs) = self.world.sweep.states.get(name).and_then(|states| states.get(visit)).cloned()
        else {
            return;
        };
        let (ours, active) = (&self.state, self.active());
        let history =
            t.or(t.ne(ours.last_event.number, theirs.last_event.number), t.ne(ours.clock, theirs.clock));
        let running = t.and(ours.path.condition(), t.ne(ours.running, theirs.running));
        if !self.is_impossible(t.any([t.ne(active, theirs.active(t)), running, t.and(active, history)])) {
            return;
        }
        self.state.path.restate(theirs.path.condition());
        (self.state.running, self.state.last_event, self.state.clock) =
            (theirs.running, theirs.last_event.clone(), theirs.clock);
        for region in [Region::Shared].into_iter().chain(theirs.locals.keys().map(|&id| Region::Local(id))) {
            self.sweep_memory(region, &theirs);
        }
    }

    fn sweep_memory(&mut self, region: Region, theirs: &State) {
        let t = self.t;
        let Some((ours, wanted)) =
            self.state.memory_of(region).zip(theirs.memory_of(region)).filter(|(a, b)| a != b)
        else {
            return;
        };
        // Versions that differed once go on differing, so only the first few are asked about.
        let failures = *self.world.sweep.visits.entry((true, "")).or_default();
        let a = self.look(region, Term::TRUE).byte;
        self.state.set_memory(region, wanted);
        let b = self.look(region, Term::TRUE).byte;
        let arguments =
            a.provenance.zip(b.provenance).map_or(Term::FALSE, |(a, b)| t.ne(a.argument, b.argument));
        let loses_poison = t.and(t.bool(!self.config.loops.cuts_any()), t.and(a.poison, t.not(b.poison)));
        let differs =
            t.or(loses_poison, t.and(t.not(a.poison), t.any([b.poison, a.differs(t, b), arguments])));
        if a != b && (failures >= MAX_FAILURES || !self.is_impossible(t.and(self.active(), differs))) {
            self.state.set_memory(region, ours);
            self.world.sweep.next_visit(true, "");
        }
    }
}

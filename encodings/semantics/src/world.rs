//! What the two sides of a pair share: inputs, objects, the target's events, and the obligations.

use refines_term::{Term, Terms};

use crate::approximation::{Approximation, Direction};
use crate::arc::{CountedObject, Traces};
use crate::assumption::Assumption;
use crate::call::{Events, PureCalls};
use crate::commitment::Commitments;
use crate::config::{Config, Definition, Side};
use crate::control::Cuts;
use crate::encoding::Approximated;
use crate::float::FloatWorld;
use crate::library::Library;
use crate::memory::{Aliasing, Log, Objects, Realism, Spaces};
use crate::obligation::Obligation;
use crate::sweep::Sweep;
use crate::undef::Undefs;

/// The target is encoded first and leaves here what the source may refer to. That follows the order
/// of the quantifiers: the source's choices may depend on the target's, and not the other way.
pub(crate) struct World<'m> {
    pub source: Definition<'m>,
    pub target: Definition<'m>,
    pub undefs: Undefs,
    pub commitments: Commitments,
    pub objects: Objects<'m>,
    pub spaces: Spaces<'m>,
    pub log: Log,
    pub aliasing: Aliasing,
    pub realism: Realism,
    pub events: Events,
    pub pure_calls: PureCalls,
    pub library: Library,
    pub cuts: Cuts,
    pub sweep: Sweep<'m>,
    /// Present only if a side may call the Objective-C runtime.
    pub arc: Option<Traces>,
    pub counted: Vec<CountedObject>,
    pub floats: FloatWorld,
    pub facts: Vec<Term>,
    pub obligations: Vec<Obligation>,
    pub approximations: Vec<Approximated>,
    /// The conditions under which a stored value was made opaque.
    pub hidden: rustc_hash::FxHashSet<Term>,
    /// From when the target switches on undef, to when it takes the same case all the same.
    pub same_cases: rustc_hash::FxHashMap<Term, Term>,
    pub assumptions: Vec<Assumption>,
    /// Why the pair cannot be proved although every obligation may hold.
    pub unchecked: Vec<Approximation>,
    pub release_rules: Vec<(Term, &'static str)>,
    pub uses_vscale: bool,
    pub ignored_bodies: bool,
}

impl<'m> World<'m> {
    pub fn new(t: &Terms, source: Definition<'m>, target: Definition<'m>, config: &Config) -> Self {
        let objects = Objects::new(t, source, target);
        Self {
            source,
            target,
            undefs: Undefs::new(config.is_thorough),
            commitments: Commitments::default(),
            log: Log::new(t, config),
            floats: FloatWorld::default(),
            facts: objects.initial_facts(t),
            events: Events::new(t, source, target, config),
            objects,
            spaces: Spaces::new(source, target),
            aliasing: Aliasing::default(),
            realism: Realism::default(),
            pure_calls: PureCalls::default(),
            library: Library::new(t, source, target),
            cuts: Cuts::new(config.loops.clone()),
            sweep: Sweep::default(),
            arc: Traces::new(source, target, config),
            counted: Vec::new(),
            obligations: Vec::new(),
            approximations: Vec::new(),
            hidden: rustc_hash::FxHashSet::default(),
            same_cases: rustc_hash::FxHashMap::default(),
            assumptions: Vec::new(),
            unchecked: Vec::new(),
            release_rules: Vec::new(),
            uses_vscale: false,
            ignored_bodies: false,
        }
    }

    pub fn definition(&self, side: Side) -> Definition<'m> {
        match side {
            Side::Source => self.source,
            Side::Target => self.target,
        }
    }

    /// Records something that holds in every environment.
    pub fn know(&mut self, fact: Term) {
        if fact != Term::TRUE {
            self.facts.push(fact);
        }
    }

    /// Records that a proof rests on `assumption`.
    pub fn assume(&mut self, assumption: Assumption) {
        if !self.assumptions.contains(&assumption) {
            self.assumptions.push(assumption);
        }
    }

    /// Records that a counterexample in which `when` holds shows nothing.
    pub fn approximate(&mut self, when: Term, reason: Approximation) {
        assert_eq!(reason.direction(), Direction::MayProve);
        if when != Term::FALSE {
            self.approximations.push(Approximated { when, reason });
        }
    }

    /// Records that the encoding can refute, and cannot prove.
    pub fn leave_unchecked(&mut self, reason: Approximation) {
        assert_eq!(reason.direction(), Direction::MayRefute);
        self.unchecked.push(reason);
    }

    /// Records an obligation, unless it plainly holds.
    pub fn require(&mut self, obligation: Obligation) {
        let lanes = &obligation.lanes;
        let holds = !lanes.is_empty()
            && lanes.iter().all(|(source, target)| source == target || source.poison == Term::TRUE);
        if obligation.when != Term::FALSE && !holds {
            self.obligations.push(obligation);
        }
    }
}

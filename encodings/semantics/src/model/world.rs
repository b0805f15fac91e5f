//! The environment in which functions are executed: its objects, its memory, and what is known of it.

use refines_ir::{Function, Type};
use refines_term::{Func, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::aliasing::Aliasing;
use super::approximation::{Approximation, Direction};
use super::assumption::Assumption;
use super::floats::FloatWorld;
use super::lazy_facts::LazyFacts;
use super::library::Library;
use super::log::Log;
use super::objects::Objects;
use super::options::{Definition, Options};
use super::spaces::Spaces;
use crate::value::{ObjectId, Undefs, Value};

/// Everything that outlives an execution. Executions in one world have the same inputs, and equal code
/// gives equal terms in all of them.
pub struct World<'m> {
    pub options: Options,
    /// The function whose attributes the environment keeps: no callee does what they make UB.
    pub contract: &'m Function,
    /// How many executions have begun.
    pub executions: u32,
    pub undefs: Undefs,
    pub objects: Objects,
    pub spaces: Spaces<'m>,
    pub log: Log,
    pub aliasing: Aliasing,
    pub lazy_facts: LazyFacts,
    pub library: Library,
    pub floats: FloatWorld,
    /// The type of what is thrown, if any function catches or throws anything.
    pub exception_type: Option<Type>,
    /// What is thrown when each object cannot be allocated.
    pub allocation_failures: FxHashMap<ObjectId, Value>,
    /// What holds in every environment.
    pub facts: Vec<Term>,
    pub approximations: Vec<Approximated>,
    /// The approximations that may only refute.
    pub unchecked: Vec<Approximation>,
    /// The conditions under which a stored value was made opaque.
    pub hidden: FxHashSet<Term>,
    pub assumptions: Vec<Assumption>,
    pub release_rules: Vec<(Term, &'static str)>,
    pub uses_vscale: bool,
    /// If set, a value has only one slice of a scalable vector, of so many slices for each unit of `vscale`. The rules
    /// are then right only where they work lane by lane.
    pub slices: Option<u32>,
    /// The hardware's answer to `llvm.experimental.get.vector.length`.
    pub vector_length: Func,
    pub ignored_bodies: bool,
    /// For each constant with `inrange`, the name of its global and the addresses at which its range starts and ends.
    /// No rule keeps an access within them.
    pub ranges: Vec<(String, [Term; 2])>,
}

/// A place where the encoding allows more than the program does. It may prove, but a
/// counterexample in which `when` holds shows nothing.
#[derive(Clone, Debug)]
pub struct Approximated {
    pub when: Term,
    pub reason: Approximation,
}

impl<'m> World<'m> {
    /// A world for those functions. The first is its contract.
    pub fn new(t: &Terms, functions: &[Definition<'m>], options: Options) -> Self {
        let objects = Objects::new(t, functions);
        let of_callees =
            || functions.iter().filter(|_| options.use_bodies).find_map(|it| it.module.exception_type());
        Self {
            options,
            contract: functions[0].function,
            executions: 0,
            undefs: Undefs::new(options.is_thorough),
            log: Log::new(t, options),
            floats: FloatWorld::default(),
            facts: objects.initial_facts(t),
            objects,
            spaces: Spaces::new(functions),
            aliasing: Aliasing::default(),
            lazy_facts: LazyFacts::default(),
            library: Library::new(t, functions),
            exception_type: functions.iter().find_map(|it| it.function.exception_type()).or_else(of_callees),
            allocation_failures: FxHashMap::default(),
            approximations: Vec::new(),
            unchecked: Vec::new(),
            hidden: FxHashSet::default(),
            assumptions: Vec::new(),
            release_rules: Vec::new(),
            uses_vscale: false,
            slices: None,
            vector_length: t.func(32),
            ignored_bodies: false,
            ranges: Vec::new(),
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
}

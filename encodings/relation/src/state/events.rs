//! The events and the pure calls of the target, as the source must match them.

use std::rc::Rc;

use refines_ir::{Location, ModRef, Type};
use refines_semantics::model::{CallSite, Definition, Effects, Event, Position, Response, State, clock};
use refines_semantics::value::Lane;
use refines_term::{Func, Term, Terms};
use rustc_hash::FxHashMap;

use super::promises::{call_sites, is_indirect};
use super::view::View;
use crate::config::Config;

/// An event of the target.
pub struct Happened {
    pub event: Event,
    pub active: Term,
    pub previous: Position,
    pub number: usize,
    /// The state just before it.
    pub state: State,
    pub view: View,
    pub response: Response,
    pub step: Option<usize>,
}

/// The target's events.
pub struct Events {
    /// By the number of each event that may come just before.
    pub following: FxHashMap<usize, Vec<Rc<Happened>>>,
    pub all: Vec<Rc<Happened>>,
    pub taken: rustc_hash::FxHashSet<usize>,
    pub count: usize,
    /// For each callee, what the least restricted of the source's calls may do.
    pub in_source: FxHashMap<String, Effects>,
    /// Whether either side has a call that returns twice.
    pub has_second_returns: bool,

    /// The clock when the target's run ends, and its definition so far.
    pub final_clock: Term,
    pub latest_clock: Term,
}

impl Events {
    pub fn new(t: &Terms, source: Definition<'_>, target: Definition<'_>, config: &Config) -> Self {
        Self {
            following: FxHashMap::default(),
            all: Vec::new(),
            taken: rustc_hash::FxHashSet::default(),
            count: 0,
            in_source: effects_by_callee(source, config),
            has_second_returns: [source, target].iter().any(|it| it.module.has_second_returns(it.function)),

            final_clock: t.var(t.width(clock(t, 0))),
            latest_clock: clock(t, 0),
        }
    }

    /// A number that is larger than that of every event so far.
    pub fn next_number(&mut self) -> usize {
        self.count += 1;
        self.count
    }

    /// Whether any event may write the program's memory.
    pub fn any_writes(&self) -> bool {
        let writes = |effects: &Effects| {
            (effects.elsewhere() | effects.memory.at(Location::Argument)).contains(ModRef::WRITE)
        };
        self.all.iter().any(|happened| writes(&happened.event.effects))
    }

    /// Whether an event happens that may write any object, or, if `or_read`, read one.
    pub fn any_reaches_memory(&self, t: &Terms, or_read: bool) -> Term {
        let access = if or_read { ModRef::READ_WRITE } else { ModRef::WRITE };
        t.any(
            self.all
                .iter()
                .filter(|happened| happened.event.effects.elsewhere().intersects(access))
                .map(|happened| happened.active),
        )
    }
}

/// A callee with its types and the state that it reads.
type PureFunction = (String, Option<String>, Vec<Type>, View);

/// A call of the target.
pub struct PureCall {
    pub event: Event,
    pub active: Term,
    /// The last event, if what that may have changed can be read.
    pub epoch: Option<Term>,
    pub state: State,
    pub view: View,
    pub response: Response,
    pub step: Option<usize>,
}

/// The pure calls of a pair.
#[derive(Default)]
pub struct PureCalls {
    /// For each function, the parts of its answer, by position and width.
    pub parts: FxHashMap<(PureFunction, usize, u32), Func>,
    /// The target's calls, each with the condition under which the source makes it too.
    pub made: Vec<(Rc<PureCall>, Term)>,
    /// A number for each operand that has picks, so that equal sets give equal answers.
    pub sets: FxHashMap<Lane, u64>,
}

/// For each function that is called by name, what the least restricted of its calls may do. A call through a
/// pointer may be one of them.
pub fn effects_by_callee(definition: Definition<'_>, config: &Config) -> FxHashMap<String, Effects> {
    let mut all: FxHashMap<String, Effects> = FxHashMap::default();
    // A callee's body may hold further calls.
    if config.use_bodies {
        return all;
    }
    let indirect: Vec<_> = call_sites(definition).filter(|site| is_indirect(site.call)).collect();
    for site in call_sites(definition).filter(|site| site.intrinsic().is_none()) {
        let Some(global) = site.call.direct_callee().map(|id| definition.module.global(id)) else { continue };
        let earlier = all.remove(&global.name);
        let may_be_it = indirect.iter().filter(|it| earlier.is_none() && it.args.len() == site.args.len());
        let through_pointers = may_be_it.map(|it| {
            Effects::of(&CallSite { callee: site.callee, args: Vec::new(), ..*it }, config.llvm_version)
        });
        let own = Effects::of(&site, config.llvm_version);
        let joined = through_pointers.chain(earlier.clone()).fold(own, |all, other| all.join(&other));
        all.insert(global.name.clone(), joined);
    }
    all
}

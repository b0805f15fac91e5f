//! The events and the pure calls of the target, as the source must match them.

use std::rc::Rc;

use refines_ir::{Location, ModRef, Type};
use refines_semantics::model::{CallSite, Definition, Effects, Event, Position, Response, clock};
use refines_semantics::value::Lane;
use refines_term::{Func, Term, Terms};
use rustc_hash::FxHashMap;

use super::view::View;
use crate::config::Config;

/// An event of the target.
pub struct Happened {
    pub event: Event,
    pub active: Term,
    pub previous: Position,
    pub number: usize,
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

    /// The clock when the target's run ends, and its definition so far.
    pub final_clock: Term,
    pub latest_clock: Term,
}

impl Events {
    pub fn new(t: &Terms, source: Definition<'_>, config: &Config) -> Self {
        Self {
            following: FxHashMap::default(),
            all: Vec::new(),
            taken: rustc_hash::FxHashSet::default(),
            count: 0,
            in_source: effects_by_callee(source, config),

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

/// For each function that is called by name, what the least restricted of its calls may do.
pub fn effects_by_callee(definition: Definition<'_>, config: &Config) -> FxHashMap<String, Effects> {
    let mut all: FxHashMap<String, Effects> = FxHashMap::default();
    // A callee's body may hold further calls.
    let instructions =
        definition.function.body.iter().filter(|_| !config.use_bodies).flat_map(|body| body.instructions());
    for (instruction, call) in
        instructions.filter_map(|instruction| Some((instruction, instruction.op.as_call()?)))
    {
        let Some(callee) = call.direct_callee().and_then(|id| definition.module.global(id).as_function())
        else {
            continue;
        };
        if !callee.is_intrinsic() {
            let site = CallSite {
                instruction,
                call,
                callee: Some(callee).filter(|callee| callee.ty == call.ty),
                args: Vec::new(),
            };
            let effects = Effects::of(&site, config.llvm_version);
            let joined = all.remove(&callee.name).map_or(effects.clone(), |earlier| earlier.join(&effects));
            all.insert(callee.name.clone(), joined);
        }
    }
    all
}

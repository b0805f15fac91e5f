//! The state of one run. Each submodule adds the rules of one topic to [`Machine`].

mod access;
mod aliasing;
mod call;
mod exceptions;
mod execute;
mod intrinsics;
mod library;
mod library_names;
mod pointer;
mod printf;
mod process;
mod script;
mod variadic;

use std::cell::Cell;
use std::io::Write;

use refines_ir::{Function, MemoryEffects, Span};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

pub use self::process::{Argument, run_program};
pub use self::script::Event;
use crate::environment::Environment;
use crate::memory::Memory;
use crate::program::Program;
use crate::stop::{Flow, Limit, Remark, Stop, stop, undefined};
use crate::value::{Lane, Provenance, Scalar, State};

/// The size of the table in which edges are counted.
pub(crate) const COUNTERS: usize = 1 << 10;

/// How many of the first comparisons are kept, and how many of the last at most.
const COMPARISONS: usize = 128;

/// What one run may use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Instructions. One on vectors, or on many bytes, counts as several.
    pub steps: u64,
    /// Nested calls. Each takes some kilobytes of the thread's own stack.
    pub depth: usize,
    /// Bytes of the program's memory. Each takes eight of ours.
    pub memory: u64,
}

/// Where a whole program's standard output and standard error go.
pub struct Streams<'s> {
    pub output: &'s mut dyn Write,
    pub error: &'s mut dyn Write,
}

/// What a run is for, which decides how strict it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// It reports the UB that is certain, and goes on past doubts.
    Program,
    /// It stops at anything that might be UB in some run.
    Source,
    /// It stops at doubts too, but does not check what attributes and metadata promise of accesses: LLVM's
    /// speculated loads break those promises, and the run is a possible one either way.
    Target,
}

/// The address, type and value of one lane of a store.
type StoredLane = (u64, Scalar, Lane);

/// How a run went.
pub struct Run<'m> {
    pub stop: Stop,
    /// The instruction at which it stopped.
    pub at: Span,
    /// The running functions, the outermost first, each with the call that entered it.
    pub stack: Vec<(&'m Function, Span)>,
    pub steps: u64,
    /// The first place where a choice decided how the run went on.
    pub choice: Option<Remark>,
    /// Whether it met something that may be UB, or made a choice. A whole program goes on past that.
    pub has_doubt: Cell<bool>,
    pub events: Vec<Event<'m>>,
    /// What the run of one side of a pair printed.
    pub output: Vec<u8>,
    /// How often each edge was taken, by a hash of the edge.
    pub coverage: Vec<u8>,
    /// The first and the last comparisons of a source's run.
    pub compared: Vec<Compared>,
    /// The latest write to the byte that was being watched, with its lane if it was a store.
    pub watched: Option<(Span, Option<StoredLane>)>,
    /// The unknown callees that were called in a way that is no event.
    pub(crate) quiet_callees: FxHashSet<u64>,
}

/// Two operands that were compared. Making them equal may open a narrow branch.
#[derive(Clone, Copy)]
pub struct Compared {
    pub operands: [u128; 2],
    /// How many lanes the environment had listed by then.
    pub draws: usize,
}

struct Frame<'m> {
    function: &'m Function,
    entered_at: Span,
    call: u64,
    /// Where its entries start in [`Machine::allocas`].
    allocas: usize,
    /// The declarations of scopes that it has executed, and whether it has executed one twice.
    scopes: SmallVec<[Span; 2]>,
    repeats_scope: bool,
    variadic: Option<Lane>,
}

/// A running call's `memory` attribute.
struct Restriction {
    effects: MemoryEffects,
    call: u64,
    span: Span,
}

/// What the attributes of all running calls promise together.
#[derive(Clone, Copy, Default)]
struct Promised {
    will_return: Option<Span>,
    /// The latest call that frees nothing older than itself.
    no_free: Option<(u64, Span)>,
    no_sync: bool,
}

pub(crate) struct Machine<'a, 'p, 'm, 'o> {
    program: &'p Program<'m>,
    role: Role,
    memory: Memory<'p, 'm>,
    environment: Option<&'a mut Environment<'o>>,
    streams: Option<Streams<'a>>,
    limits: Limits,
    run: Run<'m>,
    registers: Vec<Lane>,
    frames: Vec<Frame<'m>>,
    /// The stack objects that may escape, in the order of their allocation.
    allocas: Vec<Provenance>,
    /// The number of the latest call.
    calls: u64,
    restrictions: Vec<Restriction>,
    promised: Promised,
    exceptions: exceptions::Exceptions,
    /// The functions that run at exit, each with its argument.
    exit_handlers: Vec<(Lane, Option<Lane>)>,
    /// The event that does not return.
    pub halt_at: Option<usize>,
    pub watch: Option<(Provenance, u64)>,
}

impl<'a, 'p, 'm, 'o> Machine<'a, 'p, 'm, 'o> {
    pub fn new(
        program: &'p Program<'m>,
        role: Role,
        environment: Option<&'a mut Environment<'o>>,
        limits: Limits,
    ) -> Self {
        let (stack, events, output, quiet_callees) = Default::default();
        let run = Run {
            stop: Stop::Halted,
            at: Span::default(),
            steps: 0,
            choice: None,
            has_doubt: Cell::new(false),
            coverage: vec![0; COUNTERS],
            watched: None,
            compared: Vec::new(),
            stack,
            events,
            output,
            quiet_callees,
        };
        let (registers, frames, allocas, restrictions, promised, exceptions, exit_handlers) =
            Default::default();
        Self {
            program,
            role,
            environment,
            limits,
            run,
            registers,
            frames,
            allocas,
            restrictions,
            promised,
            exceptions,
            exit_handlers,
            memory: Memory::new(program, limits.memory),
            streams: None,
            calls: 0,
            halt_at: None,
            watch: None,
        }
    }

    fn finish(self, ending: Stop) -> (Run<'m>, Memory<'p, 'm>) {
        let stack = self.frames.iter().map(|frame| (frame.function, frame.entered_at)).collect();
        (Run { stop: ending, stack, ..self.run }, self.memory)
    }

    #[inline]
    fn spend(&mut self, steps: u64) -> Flow<()> {
        self.run.steps = self.run.steps.saturating_add(steps);
        if self.run.steps > self.limits.steps { stop(Stop::Limit(Limit::Steps)) } else { Ok(()) }
    }

    #[inline]
    fn note_comparison(&mut self, operands: [u128; 2]) {
        if let (Role::Source, Some(environment)) = (self.role, &self.environment) {
            if self.run.compared.len() == 2 * COMPARISONS {
                self.run.compared.drain(COMPARISONS..COMPARISONS * 3 / 2);
            }
            self.run.compared.push(Compared { operands, draws: environment.draws.len() });
        }
    }

    /// Gives up on a pair, for something that is not certainly UB.
    #[cold]
    fn doubt(&self, why: &'static str) -> Flow<()> {
        self.run.has_doubt.set(true);
        if self.role == Role::Program { Ok(()) } else { stop(Stop::Doubt(why)) }
    }

    /// Notes that a choice decides how the run goes on.
    #[cold]
    fn choose(&mut self, text: &'static str) -> Flow<()> {
        self.run.choice.get_or_insert(Remark { span: self.run.at, text });
        self.doubt(text)
    }

    /// The bits of a lane for which poison and undef are UB. `what` is a subject such as "the condition".
    #[inline]
    fn require(&mut self, lane: Lane, what: &str) -> Flow<u128> {
        match lane.state {
            State::Defined => {}
            State::Poison => return undefined(format!("{what} is poison"), Remark::origin_of(lane)),
            State::Undef => return undefined(format!("{what} is undef"), Remark::origin_of(lane)),
            State::Chosen => self.choose("this depends on an address, a NaN or a freeze")?,
            State::Doubtful => self.choose("this may depend on undef, an address or loose floating point")?,
        }
        Ok(lane.bits)
    }
}

//! The state of one run. Each submodule adds the rules of one topic to [`Machine`].

mod access;
mod aliasing;
mod call;
mod contents;
mod deeds;
mod endless;
mod exceptions;
mod execute;
mod intrinsics;
mod library;
mod library_names;
mod ordered;
mod pointer;
mod printf;
mod process;
mod unknown;
mod variadic;

use std::cell::Cell;
use std::io::Write;

use refines_ir::{Function, MemoryEffects, Span};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

pub use self::process::{Argument, run_program};
pub use self::unknown::Event;
use crate::environment::Environment;
use crate::memory::Memory;
use crate::ordered::Ordered;
use crate::program::Program;
use crate::script::{Route, Script, Sight, Spot};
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
    /// It stops at doubts too, and reports the broken promises that are certain. LLVM speculates loads past those about
    /// accesses, so a load at most gives poison for one, and aliasing metadata is not checked.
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
    /// The first place of each kind where the environment has done what its inputs do not show.
    pub remarks: Vec<Remark>,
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
    /// The first ordered operations, and the address of each atomic store among them.
    pub(crate) ordered: Vec<Ordered>,
    pub(crate) atomic_stores: Vec<u64>,
    pub(crate) lists_all_ordered: bool,
    /// Whether it never ends, and has more events or ordered operations than are listed.
    pub(crate) omits_effects: bool,
    pub(crate) spots: Vec<Spot>,
    /// For a target, the first difference that each outsider sees.
    pub(crate) sights: Vec<Sight>,
}

impl Run<'_> {
    /// Whether outsiders that pry may find more than a comparison of results and memory does.
    pub(crate) fn meets_outsiders(&self) -> bool {
        let gives_pointer = matches!(&self.stop, Stop::Returned(it) if it.iter().any(|lane| lane.open != 0 || lane.provenance != Provenance::NONE));
        gives_pointer
            || self.spots.iter().any(|spot| spot.scalar.is_pointer() && !spot.is_only_read)
            || !(self.events.is_empty() && self.quiet_callees.is_empty() && self.ordered.is_empty())
    }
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
    must_progress: Option<Span>,
    /// The latest call that frees nothing older than itself.
    no_free: Option<(u64, Span)>,
    no_sync: Option<Span>,
    /// The number of the latest call, if it is a `tail` call, or else 0.
    tail_call: u64,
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
    /// The pointers that unknown callees have kept.
    kept: Vec<(Route, Lane)>,
    /// Whether the target has made a call that the source's script does not have.
    is_off_script: bool,
    uninitialised: Vec<contents::Pledged>,
    invariants: Vec<contents::Pledged>,
    /// The step of the latest release fence, or 0.
    released_at: u64,
    /// Whether a weak `cmpxchg` has failed although it found the value that it expected.
    has_failed_spuriously: bool,
    /// The step from which to test again whether the run ever ends.
    next_probe: u64,
    pub notes_spots: bool,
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
            remarks: Vec::new(),
            ordered: Vec::new(),
            atomic_stores: Vec::new(),
            lists_all_ordered: true,
            omits_effects: false,
            spots: Vec::new(),
            sights: Vec::new(),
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
            kept: Vec::new(),
            is_off_script: false,
            uninitialised: Vec::new(),
            invariants: Vec::new(),
            released_at: 0,
            has_failed_spuriously: false,
            next_probe: if role == Role::Program { u64::MAX } else { endless::FIRST_PROBE },
            notes_spots: false,
            watch: None,
        }
    }

    fn finish(self, ending: Stop) -> (Run<'m>, Memory<'p, 'm>) {
        let stack = self.frames.iter().map(|frame| (frame.function, frame.entered_at)).collect();
        (Run { stop: ending, stack, ..self.run }, self.memory)
    }

    fn outside(&mut self) -> &mut Environment<'o> {
        self.environment.as_deref_mut().expect("a pair has an environment")
    }

    fn script(&mut self) -> &mut Script {
        &mut self.outside().script
    }

    fn callees_write(&self) -> bool {
        self.environment.as_ref().is_some_and(|environment| environment.oracle.callees_write())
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

    fn remark(&mut self, text: &'static str) {
        if self.run.remarks.iter().all(|remark| remark.text != text) {
            self.run.remarks.push(Remark { span: self.run.at, text });
        }
    }

    /// A broken promise, which refutes a target and rules out a source.
    #[cold]
    fn breach(&self, why: &'static str, promise: Span) -> Flow<()> {
        if self.role == Role::Target { broken(why, promise) } else { self.doubt(why) }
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

/// The UB of breaking the promise at `span`.
#[cold]
fn broken<T>(why: &str, span: Span) -> Flow<T> {
    undefined(why, [Remark { span, text: "the promise is made here" }])
}

//! Runs a source and a target on the same inputs, and finds a difference that no choice of the source explains.

use refines_ir::Function;

use crate::environment::{Environment, InputObject, Oracle, Place};
use crate::machine::{Event, Limits, Machine, Role, Run};
use crate::memory::Memory;
use crate::program::Program;
use crate::stop::{Flow, Stop};
use crate::storage::{Byte, PAGE, decode};
use crate::value::{Lane, Provenance, Scalar, State, Table};

/// Two runs on one environment.
pub struct Comparison<'o, 'm> {
    pub environment: Environment<'o>,
    pub source: Run<'m>,
    /// Absent if the source's run does not speak for all its runs.
    pub target: Option<Run<'m>>,
    pub difference: Option<Difference>,
    /// Whether both ran to an end and could be compared.
    pub is_conclusive: bool,
}

/// The first way in which a target fails to refine its source. Pairs of lanes have the source's first.
#[derive(Clone, Debug)]
pub enum Difference {
    /// The target has UB.
    Undefined,
    /// The events at this position have different callees, or only one side has one.
    Event(usize),
    /// An event's arguments differ, in this entry of [`Event::arguments`].
    Argument {
        event: usize,
        entry: usize,
    },
    /// The runs end in different ways, or with different statuses.
    Ending,
    /// The printed text differs.
    Output,
    Result {
        lane: usize,
        scalar: Scalar,
        lanes: [Lane; 2],
    },
    /// A byte differs when the functions return.
    Memory {
        object: Provenance,
        address: u64,
        bytes: [Lane; 2],
    },
}

/// Runs both functions. The latest write to the `watch`ed byte of an object is recorded in each [`Run`].
///
/// Each object that the environment provides is cut down, for the target, to the bytes that the source needs.
pub fn run_pair<'o, 'm>(
    sides: [(&Program<'m>, &'m Function); 2],
    oracle: &'o dyn Oracle,
    limits: Limits,
    watch: Option<(Provenance, u64)>,
) -> Comparison<'o, 'm> {
    let run = |side: usize, environment: &mut Environment<'o>, halt_at, limits| {
        let mut machine =
            Machine::new(sides[side].0, [Role::Source, Role::Target][side], Some(environment), limits);
        (machine.halt_at, machine.watch) = (halt_at, watch);
        machine.run_side(sides[side].1)
    };
    let mut environment = Environment::new(oracle, sides[0].0.regions());
    let (mut source, mut source_memory) = run(0, &mut environment, None, limits);
    // What went before an event still counts if that event never returns.
    let halt_at = source.events.iter().rposition(|event| event.may_halt).filter(|_| !has_ended(&source.stop));
    if halt_at.is_some() {
        let spent = source.steps;
        environment = Environment::new(oracle, sides[0].0.regions());
        (source, source_memory) = run(0, &mut environment, halt_at, limits);
        source.steps += spent;
    }
    if !has_ended(&source.stop)
        || sides[0].1.ty != sides[1].1.ty
        || sides[0].0.module.layout() != sides[1].0.module.layout()
    {
        return Comparison { environment, source, target: None, difference: None, is_conclusive: false };
    }
    for (index, object) in environment.objects.iter_mut().enumerate() {
        object.extent = source_memory.reached.get(index).cloned().unwrap_or(object.origin..object.origin);
    }
    let (target, target_memory) =
        run(1, &mut environment, halt_at, Limits { steps: limits.steps.saturating_mul(2), ..limits });
    let results = sides[0].0.scalars(&sides[0].1.ty.result).unwrap_or_default();
    let found = compare(&results, [&source, &target], [source_memory, target_memory], &mut environment);
    Comparison {
        environment,
        source,
        target: Some(target),
        is_conclusive: found.is_some(),
        difference: found.flatten(),
    }
}

fn has_ended(stop: &Stop) -> bool {
    matches!(stop, Stop::Returned(_) | Stop::Exited(_) | Stop::Aborted | Stop::Halted)
}

/// Whether no choice of the source gives what the target has.
fn differs(source: Lane, target: Lane) -> bool {
    match (source.state, target.state) {
        (State::Poison | State::Doubtful, _) | (_, State::Doubtful) => false,
        (State::Defined, State::Poison | State::Undef) => true,
        // LLVM takes the liberty of leaving poison where memory was undef.
        (_, State::Poison) => false,
        _ => (source.bits ^ target.bits) & !(source.open | target.open) != 0,
    }
}

/// The difference if there is one, or `None` if the runs cannot be compared.
fn compare<'m>(
    results: &[Scalar],
    runs: [&Run<'m>; 2],
    mut memories: [Memory<'_, 'm>; 2],
    environment: &mut Environment<'_>,
) -> Option<Option<Difference>> {
    let [source, target] = runs;
    let programs = memories.each_ref().map(|memory| memory.program);
    // A callee must be an event on both sides or on neither, and unknown to both.
    let is_one_sided = |side: usize, event: &Event<'_>| {
        let namesake = event.callee.and_then(|callee| programs[1 - side].module.find_function(&callee.name));
        runs[1 - side].quiet_callees.contains(&event.address)
            || runs[side].quiet_callees.contains(&event.address)
            || namesake.is_some_and(|it| it.body.is_some() || event.callee.is_some_and(|own| own.ty != it.ty))
    };
    if (0..2).any(|side| runs[side].events.iter().any(|event| is_one_sided(side, event)))
        || !have_equal_globals(&memories)
    {
        return None;
    }
    for (index, (ours, theirs)) in source.events.iter().zip(&target.events).enumerate() {
        if ours.address != theirs.address {
            return Some(Some(Difference::Event(index)));
        }
        if !ours.arguments.iter().map(|it| (it.0, it.1)).eq(theirs.arguments.iter().map(|it| (it.0, it.1))) {
            return None;
        }
        if let Some(entry) = ours.arguments.iter().zip(&theirs.arguments).position(|(a, b)| differs(a.2, b.2))
        {
            return Some(Some(Difference::Argument { event: index, entry }));
        }
        // One side may know that the callee does not return.
        let is_last = |run: &Run<'_>| matches!(run.stop, Stop::Halted) && index + 1 == run.events.len();
        if ours.writes != theirs.writes || is_last(source) != is_last(target) {
            return None;
        }
    }
    let matched = source.events.len().min(target.events.len());
    Some(match (&source.stop, &target.stop) {
        _ if target.events.len() > matched => Some(Difference::Event(matched)),
        (_, Stop::Undefined(_)) => Some(Difference::Undefined),
        (_, other) if !has_ended(other) => return None,
        _ if source.events.len() > matched => Some(Difference::Event(matched)),
        _ if source.output != target.output => Some(Difference::Output),
        (Stop::Returned(ours), Stop::Returned(theirs)) => {
            match ours.iter().zip(theirs).position(|(a, b)| differs(*a, *b)) {
                Some(lane) => Some(Difference::Result {
                    lane,
                    scalar: results[lane],
                    lanes: [ours[lane], theirs[lane]],
                }),
                None => compare_memory(&mut memories, environment).ok()?,
            }
        }
        (Stop::Exited(ours), Stop::Exited(theirs)) => differs(*ours, *theirs).then_some(Difference::Ending),
        (ours, theirs) => {
            (std::mem::discriminant(ours) != std::mem::discriminant(theirs)).then_some(Difference::Ending)
        }
    })
}

/// The globals that either run has touched, without those that the caller cannot see.
fn touched_globals(memories: &[Memory<'_, '_>; 2]) -> Vec<Provenance> {
    let is_hidden = |root: Provenance| {
        let mut globals = memories.iter().filter_map(|memory| memory.program.global(root));
        memories[0].program.is_at_start && globals.all(|(_, global)| global.linkage.is_local())
    };
    let is_touched =
        |&index: &usize| memories.iter().any(|memory| memory.globals.get(index).is_some_and(Option::is_some));
    (0..memories[0].globals.len().max(memories[1].globals.len()))
        .filter(is_touched)
        .map(|index| Provenance::new(Table::Global, index))
        .filter(|&root| !is_hidden(root))
        .collect()
}

/// Whether each mutable global that was touched means the same in both modules. If not, a pass has changed what the
/// functions may expect of it.
fn have_equal_globals(memories: &[Memory<'_, '_>; 2]) -> bool {
    let programs = memories.each_ref().map(|memory| memory.program);
    touched_globals(memories).into_iter().all(|root| {
        let globals = programs.map(|program| program.global(root).map(|(_, global)| global));
        let variables = globals.map(|global| global?.as_variable());
        if variables.iter().flatten().all(|variable| variable.is_constant && variable.initializer.is_some()) {
            return true;
        }
        let ([Some(a), Some(b)], [Some(x), Some(y)]) = (globals, variables) else { return false };
        let is_alike = x.initializer == y.initializer
            || programs[0].is_at_start && x.initializer.is_some() == y.initializer.is_some()
            || programs[0].module.slice(a.span) == programs[1].module.slice(b.span);
        is_alike && x.ty == y.ty && x.is_constant == y.is_constant && a.linkage == b.linkage && !a.is_numbered
    })
}

fn compare_memory(
    memories: &mut [Memory<'_, '_>; 2],
    environment: &mut Environment<'_>,
) -> Flow<Option<Difference>> {
    // The caller cannot reach what a call gave as `noalias`.
    let is_visible =
        |object: &&InputObject| !object.is_apart || matches!(object.place, Place::Argument { .. });
    let mut roots = Vec::from_iter(environment.objects.iter().filter(is_visible).map(|it| it.provenance));
    let is_written = |&root: &Provenance| {
        memories
            .iter()
            .any(|it| it.globals.get(root.index()).and_then(Option::as_ref).is_some_and(|it| it.is_written))
    };
    roots.extend(touched_globals(memories).into_iter().filter(is_written));
    for root in roots {
        memories.iter_mut().try_for_each(|memory| memory.prepare(root, Some(environment)))?;
        let objects = memories.each_ref().map(|memory| memory.object(root));
        if objects.iter().any(|object| object.is_blurred) {
            continue;
        }
        let (base, extent) = (objects[1].base, objects[1].extent.clone());
        let mut pages: Vec<u64> = objects.iter().flat_map(|object| object.bytes.pages()).collect();
        pages.sort_unstable();
        pages.dedup();
        for start in pages.into_iter().map(|page| base + page * PAGE) {
            let addresses = start.max(extent.start)..(start + PAGE).min(extent.end);
            let contents = memories.each_ref().map(|memory| {
                let mut bytes = [Byte::ZERO; PAGE as usize];
                memory
                    .object(root)
                    .bytes
                    .read(addresses.start - base, &mut bytes[..addresses.clone().count()]);
                bytes
            });

            for (address, _) in
                addresses.zip(contents[0].iter().zip(&contents[1])).filter(|(_, (a, b))| a != b)
            {
                let mut bytes = [Lane::ZERO; 2];
                for (memory, lane) in memories.iter_mut().zip(&mut bytes) {
                    let byte = &mut [Byte::ZERO];
                    memory.read(root, address, (Scalar::Int(8), None), byte, Some(environment))?;
                    *lane = decode(byte, Scalar::Int(8));
                    if memory.has_chosen_address(byte[0].provenance()) {
                        *lane = lane.doubtful();
                    }
                }
                if differs(bytes[0], bytes[1]) {
                    return Ok(Some(Difference::Memory { object: root, address, bytes }));
                }
            }
        }
    }
    Ok(None)
}

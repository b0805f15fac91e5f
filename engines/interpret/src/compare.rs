//! Runs a source and a target on the same inputs, and finds a difference that no choice of the source explains.

use refines_ir::{Call, Function, TypeAttribute};

use crate::environment::{Environment, Oracle};
use crate::machine::{Event, Limits, Machine, Role, Run};
use crate::memory::Memory;
use crate::ordered::{Ordered, first_other_volatile, first_weakened};
use crate::program::Program;
use crate::script::{Exit, Outline, Outsider, Sight, Spot};
use crate::stop::{Flow, Stop};
use crate::storage::{Byte, PAGE, decode};
use crate::value::{Lane, Provenance, Scalar, Table, differs};

/// How many places outsiders look at that are written, and how many that are only read.
const SPOTS: [usize; 2] = [16, 8];

/// Two runs on one environment.
pub struct Comparison<'o, 'm> {
    pub environment: Environment<'o>,
    pub source: Run<'m>,
    /// Absent if the source's run does not speak for all its runs.
    pub target: Option<Run<'m>>,
    pub difference: Option<Difference>,
    /// Whether both ran to an end and could be compared.
    pub is_conclusive: bool,
    /// The steps of all the runs that it took.
    pub steps: u64,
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
    /// The event at this position passes its arguments by another convention.
    Convention(usize),
    /// A callee, another thread or the caller reads another value.
    Sight(Sight),
    /// The first volatile accesses that differ, of which one may be missing.
    Volatile([Option<Ordered>; 2]),
    /// An atomic operation orders less.
    Weakened([Ordered; 2]),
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
    let conduct = oracle.conduct();
    let plain = run_outlined(sides, oracle, Outline::default(), limits, watch);
    let events = plain.source.events.len();
    let exit = conduct.exit.and_then(|(index, exit)| Some((index.checked_rem(events)?, exit)));
    let exit = exit.filter(|&(index, exit)| exit != Exit::Halt || plain.source.events[index].may_halt);
    let Some(target) = &plain.target else { return plain };
    let has_outsiders = [&plain.source, target].iter().any(|run| run.meets_outsiders());
    if plain.difference.is_some() || exit.is_none() && !(conduct.pries && has_outsiders) {
        return plain;
    }
    // The plain runs have shown which places and calls there are.
    let at = |wanted| exit.filter(|exit| exit.1 == wanted).map(|exit| exit.0);
    let spots = pick_spots([&plain.source, target]);
    let outline =
        Outline { pries: conduct.pries, spots, halt_at: at(Exit::Halt), unwind_at: at(Exit::Unwind) };
    let mut second = run_outlined(sides, oracle, outline, limits, watch);
    second.steps += plain.steps;
    second
}

/// Some of the places that the runs have accessed, spread evenly over them.
fn pick_spots(runs: [&Run<'_>; 2]) -> Vec<Spot> {
    let mut picked = Vec::new();
    for (is_only_read, most) in [false, true].into_iter().zip(SPOTS) {
        let mut fresh = Vec::<Spot>::new();
        for spot in runs.iter().flat_map(|run| &run.spots).filter(|spot| spot.is_only_read == is_only_read) {
            if !picked.iter().chain(&fresh).any(|it| (it.object, it.address) == (spot.object, spot.address)) {
                fresh.push(*spot);
            }
        }
        picked.extend(fresh.iter().step_by(fresh.len().div_ceil(most).max(1)));
    }
    picked
}

fn run_outlined<'o, 'm>(
    sides: [(&Program<'m>, &'m Function); 2],
    oracle: &'o dyn Oracle,
    outline: Outline,
    limits: Limits,
    watch: Option<(Provenance, u64)>,
) -> Comparison<'o, 'm> {
    let notes_spots = oracle.conduct().pries && !outline.pries;
    let run = |side: usize, environment: &mut Environment<'o>, limits| {
        let mut machine =
            Machine::new(sides[side].0, [Role::Source, Role::Target][side], Some(environment), limits);
        (machine.notes_spots, machine.watch) = (notes_spots, watch);
        machine.run_side(sides[side].1)
    };
    let mut environment = Environment::new(oracle, sides[0].0.regions(), outline.clone());
    let (mut source, mut source_memory) = run(0, &mut environment, limits);
    // What went before an event still counts if that event never returns.
    let halt_at = source.events.iter().rposition(|event| event.may_halt).filter(|_| !has_ended(&source.stop));
    if halt_at.is_some() {
        let spent = source.steps;
        environment = Environment::new(oracle, sides[0].0.regions(), Outline { halt_at, ..outline });
        (source, source_memory) = run(0, &mut environment, limits);
        source.steps += spent;
    }
    if !has_ended(&source.stop)
        || sides[0].1.ty != sides[1].1.ty
        || sides[0].0.module.layout() != sides[1].0.module.layout()
    {
        return Comparison {
            steps: source.steps,
            environment,
            source,
            target: None,
            difference: None,
            is_conclusive: false,
        };
    }
    for (index, object) in environment.objects.iter_mut().enumerate() {
        object.extent = source_memory.reached.get(index).cloned().unwrap_or(object.origin..object.origin);
    }
    let (target, target_memory) =
        run(1, &mut environment, Limits { steps: limits.steps.saturating_mul(2), ..limits });
    let results = sides[0].0.scalars(&sides[0].1.ty.result).unwrap_or_default();
    let found = compare(&results, [&source, &target], [source_memory, target_memory], &mut environment);
    Comparison {
        steps: source.steps + target.steps,
        environment,
        source,
        target: Some(target),
        is_conclusive: found.is_some(),
        difference: found.flatten(),
    }
}

fn has_ended(stop: &Stop) -> bool {
    matches!(
        stop,
        Stop::Returned(_) | Stop::Exited(_) | Stop::Aborted | Stop::Halted | Stop::Unwound | Stop::Endless
    )
}

/// Whether two calls are sure to put their arguments in different places.
fn have_other_conventions([ours, theirs]: [&Call; 2]) -> bool {
    let named = |call: &Call| call.ty.variadic.then_some(call.ty.params.len());
    let slot =
        |arg: &refines_ir::Argument| arg.attributes.typed(TypeAttribute::ByVal).and(arg.attributes.align());
    named(ours) != named(theirs)
        || ours.calling_convention != theirs.calling_convention
        || ours.args.iter().zip(&theirs.args).any(|(a, b)| slot(a).zip(slot(b)).is_some_and(|(a, b)| a != b))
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
    let sight =
        |outsider| target.sights.iter().find(|it| it.outsider == outsider).map(|&it| Difference::Sight(it));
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
        if ours.call.zip(theirs.call).is_some_and(|calls| have_other_conventions(calls.into())) {
            return Some(Some(Difference::Convention(index)));
        }
        if let Some(sight) = sight(Outsider::Callee(index)) {
            return Some(Some(sight));
        }
    }
    if source.omits_effects || target.omits_effects {
        return matches!(target.stop, Stop::Undefined(_)).then_some(Some(Difference::Undefined));
    }
    let matched = source.events.len().min(target.events.len());
    let by_ending = match (&source.stop, &target.stop) {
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
        (Stop::Unwound, Stop::Unwound) => compare_memory(&mut memories, environment).ok()?,
        (Stop::Exited(ours), Stop::Exited(theirs)) => differs(*ours, *theirs).then_some(Difference::Ending),
        (ours, theirs) => {
            (std::mem::discriminant(ours) != std::mem::discriminant(theirs)).then_some(Difference::Ending)
        }
    };
    Some(by_ending.or_else(|| sight(Outsider::Caller)).or_else(|| {
        runs.iter().all(|run| run.lists_all_ordered).then_some(())?;
        let ordered = runs.map(|run| &run.ordered[..]);
        (first_other_volatile(ordered).map(Difference::Volatile))
            .or_else(|| first_weakened(ordered).map(Difference::Weakened))
            .or_else(|| sight(Outsider::Thread).filter(|_| source.atomic_stores == target.atomic_stores))
    }))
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
    let visible = environment.objects.iter().filter(|it| it.is_callers() && it.freed_as.is_none());
    let mut roots = Vec::from_iter(visible.map(|it| it.provenance));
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

//! Parallel loops. It is UB for two of their marked accesses to overlap in different iterations if one writes.

use refines_ir::{BlockId, Function, Instruction, Metadata, Module, NodeId};
use refines_semantics::machine::Context;
use refines_semantics::model::{
    Approximation, Definition, LoopOutline, MemoryAccess, ObjectKind, Run, Step, Undefined, loops_of,
};
use refines_term::Term;
use rustc_hash::FxHashMap;

use super::mirrors::unmirrored;
use super::{calls_function, claim, conflict};
use crate::machine::PairMachine;
use crate::obligation::Obligation;
use crate::side::Side;

/// The kinds of metadata that mark an instruction as parallel: by its groups, or by its loops.
const MARKS: [&str; 2] = ["llvm.access.group", "llvm.mem.parallel_loop_access"];

/// A loop with metadata, and how far a run has come in it.
struct MarkedLoop {
    outline: LoopOutline,
    /// Its own nodes, and the access groups that they list as parallel.
    marks: Vec<NodeId>,
    /// The first steps of its current execution and of its current iteration.
    entered: usize,
    iteration: usize,
}

/// The iteration of a parallel loop in which a marked step is executed.
#[derive(Clone, Copy)]
struct Iteration {
    /// The loop's header, if it is one of the outermost function's.
    header: Option<BlockId>,
    entered: usize,
    iteration: usize,
}

/// Adds the source's UB, and gives the target's.
pub fn relate_loops(m: &mut PairMachine<'_, '_>, target: &Run<'_>) -> Vec<Undefined> {
    let (ours, theirs) = (iterations(m.pair.source, &m.execution.run), iterations(m.pair.target, target));
    let in_source = dependences(m, Side::Source, &m.execution.run, &ours);
    m.execution.run.undefined.extend(in_source);
    require_cuts_parallel(m, target, &ours, &theirs);
    // The accesses of an unknown callee are not known, so the source must mark the same call.
    let marked: Vec<&Step<'_>> = ours
        .keys()
        .map(|&at| &m.execution.run.steps[at])
        .filter(|it| calls_function(m.module(), it))
        .collect();
    let mut calls =
        theirs.keys().map(|&at| &target.steps[at]).filter(|it| calls_function(m.pair.target.module, it));
    if calls.any(|call| marked.iter().all(|ours| ours.operands.first() != call.operands.first())) {
        m.world_mut().leave_unchecked(Approximation::UncheckedPromise("marks a call as parallel"));
    }
    dependences(m, Side::Target, target, &theirs)
}

/// For each step that is marked, or is part of a call that is, the parallel loops around it.
fn iterations(definition: Definition<'_>, run: &Run<'_>) -> FxHashMap<usize, Vec<Iteration>> {
    let (module, mut found) = (definition.module, FxHashMap::<_, Vec<_>>::default());
    if !run.steps.iter().any(|step| MARKS.iter().any(|kind| step.instruction.attachment(kind).is_some())) {
        return found;
    }
    // The loops of each function, and its latest step, which is a call while a callee runs.
    let mut functions: FxHashMap<_, (Vec<MarkedLoop>, &Step<'_>)> = FxHashMap::default();
    for (index, step) in run.steps.iter().enumerate() {
        let (loops, latest) =
            functions.entry(step.function.id).or_insert_with(|| (marked_loops(module, step.function), step));
        *latest = step;
        let starts_block = (step.function.body.iter())
            .any(|body| std::ptr::eq(&body.blocks[step.block].instructions[0], step.instruction));
        for marked in loops.iter_mut().filter(|it| starts_block && it.outline.header == step.block) {
            marked.iteration = index;
            if step.iteration <= 1 {
                marked.entered = index;
            }
        }
        for (&id, (loops, latest)) in &functions {
            let marks = marks_of(module, latest.instruction);
            let is_around = |it: &&MarkedLoop| {
                it.outline.blocks.contains(&latest.block) && marks.iter().any(|mark| it.marks.contains(mark))
            };
            for &MarkedLoop { ref outline, entered, iteration, .. } in loops.iter().filter(is_around) {
                let header = (id == definition.function.id).then_some(outline.header);
                found.entry(index).or_default().push(Iteration { header, entered, iteration });
            }
        }
    }
    found
}

fn marks_of(module: &Module, instruction: &Instruction) -> Vec<NodeId> {
    let nodes = MARKS.iter().filter_map(|kind| instruction.attachment(kind)).map(|it| it.node);
    nodes
        .flat_map(|node| module.node(node).operands().iter().filter_map(Metadata::as_node).chain([node]))
        .collect()
}

fn marked_loops(module: &Module, function: &Function) -> Vec<MarkedLoop> {
    let with_marks = |outline: LoopOutline| {
        let mut marks = outline.nodes(function);
        let properties = outline.properties(Definition { module, function }, "llvm.loop.parallel_accesses");
        marks.extend(properties.into_iter().flatten().filter_map(Metadata::as_node));
        MarkedLoop { outline, marks, entered: 0, iteration: 0 }
    };
    loops_of(Definition { module, function }, |_| None).into_iter().map(with_marks).collect()
}

/// The marked accesses of a run, each once for each parallel loop around it.
fn marked_accesses<'a>(
    run: &'a Run<'_>,
    iterations: &'a FxHashMap<usize, Vec<Iteration>>,
) -> impl Iterator<Item = (&'a MemoryAccess, Iteration)> {
    run.accesses.iter().flat_map(|access| {
        let around = access.step.and_then(|step| iterations.get(&step));
        around.into_iter().flatten().map(move |&iteration| (access, iteration))
    })
}

/// The UB of the loops that are unrolled.
fn dependences(
    m: &PairMachine<'_, '_>,
    side: Side,
    run: &Run<'_>,
    iterations: &FxHashMap<usize, Vec<Iteration>>,
) -> Vec<Undefined> {
    let t = m.terms();
    let is_cut =
        |it: &Iteration| it.header.is_some_and(|header| m.pair.cuts.plan.cut(side, header).is_some());
    let marked: Vec<_> = marked_accesses(run, iterations).filter(|(_, it)| !is_cut(it)).collect();
    let each = marked.iter().enumerate().map(|(index, &(access, now))| {
        let earlier = marked[..index].iter().filter(|&&(other, then)| {
            // Clang marks the accesses to local variables too, such as the loop's counter.
            let is_variable = other.place.location() == access.place.location() && is_on_stack(m, access);
            (then.entered == now.entered && then.iteration != now.iteration)
                && (access.writes || other.writes)
                && access.life.1 == other.life.1
                && !is_variable
        });
        let when = t.any(earlier.map(|(other, _)| access.overlaps(t, other)));
        conflict(access, when, "the access depends on another iteration of a parallel loop")
    });
    each.filter(|undefined| undefined.when != Term::FALSE).collect()
}

fn is_on_stack(m: &PairMachine<'_, '_>, access: &MemoryAccess) -> bool {
    m.objects().is_kind(m.terms(), access.place.provenance, |kind| kind == ObjectKind::Stack) == Term::TRUE
}

/// A loop that is cut may mark only what the source marks in the loop that it is in step with.
fn require_cuts_parallel(
    m: &mut PairMachine<'_, '_>,
    target: &Run<'_>,
    ours: &FxHashMap<usize, Vec<Iteration>>,
    theirs: &FxHashMap<usize, Vec<Iteration>>,
) {
    let t = m.terms();
    for (access, iteration) in marked_accesses(target, theirs) {
        let cut_of = |side, it: Iteration| it.header.and_then(|header| m.pair.cuts.plan.cut(side, header));
        let Some(cut) = cut_of(Side::Target, iteration) else { continue };
        let is_in_step = |it: Iteration| {
            cut.group.is_some() && cut_of(Side::Source, it).is_some_and(|ours| ours.group == cut.group)
        };
        let mirrors: Vec<&MemoryAccess> = marked_accesses(&m.execution.run, ours)
            .filter(|&(ours, it)| is_in_step(it) && (ours.writes || !access.writes))
            .map(|(ours, _)| ours)
            .collect();
        let when = unmirrored(t, access, t.var(m.objects().address_width), mirrors.into_iter());
        let obligation = claim(access.step, "marks an access as parallel", when);
        m.require(Obligation { doubt: Some(Approximation::ParallelLoop), ..obligation });
    }
}

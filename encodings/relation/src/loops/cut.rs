//! Cuts a loop: one step from an unknown state stands for all of them.
//!
//! The target's cut is an event, which the source's must match. Both then start from related
//! states, and must be related again when the step ends. Like a call, a cut may not return, so that
//! nothing that follows it can excuse what came before.

use std::rc::Rc;

use refines_ir::Keyword;
use refines_semantics::machine::Context;
use refines_semantics::model::{Edge, Ghost, Holder, LoopOutline, Position, Result, State};
use refines_semantics::{execute, memory};
use refines_term::Term;

use super::changes::learn;
use super::head::{Cell, read_cells, unknown_head};
use super::strided::{check_summary, range_claims, record_ranges, strided_summary, take_summary};
use super::summary::foresee_changes;
use super::unroll::unroll;
use super::variables::stays_in_object;
use crate::events::exhaustive;
use crate::machine::PairMachine;
use crate::obligation::{Mismatch, Obligation};
use crate::plan::{Cut, Link, LinkKind, Shape};
use crate::side::Side;
use crate::state::{Arrival, Binding, Head, Induction, Meaning, OpenCut, TargetCut};
use crate::{arc, events, objects};

/// Cuts the loop for the edges that have reached its head.
pub fn cut_loop(m: &mut PairMachine<'_, '_>, outline: &LoopOutline) -> Result<()> {
    let t = m.terms();
    let Some(entry) = execute::take_arrivals(m, outline.head) else { return Ok(()) };
    let mut cut = m.pair.cuts.plan.cut(m.side, outline.header).expect("the loop is cut").clone();
    if m.side == Side::Target || m.execution.frame.flow.is_large {
        foresee_changes(m, outline, &entry, &mut cut.shape);
    }
    (m.execution.state, m.execution.span, m.execution.step) =
        (entry.state.clone(), m.execution.frame.body.blocks[outline.header].span, None);
    if m.side == Side::Target || cut.group.is_none() {
        return step_from_unknown(m, outline, &cut, entry, None);
    }
    let in_group = m.pair.cuts.of_target.iter().filter(|theirs| Some(theirs.group) == cut.group);
    let partners: Vec<Rc<TargetCut>> = in_group.cloned().collect();
    if cut.is_chained {
        m.execution.frame.pending[outline.head].push(entry);
        return follow_chain(m, outline, &cut, &partners);
    }
    let arrivals: Vec<(Term, &Position)> = partners
        .iter()
        .map(|theirs| (theirs.entry.state.active(t), &theirs.entry.state.last_event))
        .collect();
    let matches = events::narrow_matches(m, &arrivals, |_| 0);
    let missed = t.not(t.any(matches.iter().map(|&(_, is)| is)));
    require_link(m, outline, &cut, true, LinkKind::InStep, m.obligation(Mismatch::MissingEvent, missed));
    let paths = entry.state.path.fork(t, &exhaustive(t, &matches));
    for (&(index, _), path) in matches.iter().zip(paths) {
        m.execution.state = State { path, ..entry.state.clone() };
        step_from_unknown(
            m,
            outline,
            &cut,
            Edge { state: m.execution.state.clone(), ..entry.clone() },
            Some(&partners[index]),
        )?;
    }
    Ok(())
}

/// Goes through the target's loops in turn, with each that is entered for as long as it goes on.
/// What is left after the last is unrolled.
fn follow_chain(
    m: &mut PairMachine<'_, '_>,
    outline: &LoopOutline,
    cut: &Cut,
    partners: &[Rc<TargetCut>],
) -> Result<()> {
    for (position, theirs) in partners.iter().enumerate() {
        let Some(mut entry) = execute::take_arrivals(m, outline.head) else { return Ok(()) };
        let is_chained = position + 1 < partners.len() || theirs.stands_for > 1;
        let cut = Cut { stride: theirs.stands_for, is_chained, ..cut.clone() };
        let mut passing = None;
        if is_chained {
            passing = Some(part_from(m, &mut entry, Some(&theirs.entry)));
        } else {
            m.execution.state = entry.state.clone();
            require_in_step(m, outline, &cut, true, Some(&theirs.entry));
        }
        m.execution.state = entry.state.clone();
        if m.active() != Term::FALSE {
            step_from_unknown(m, outline, &cut, entry, Some(theirs))?;
        }
        m.execution.frame.pending[outline.head].extend(passing);
    }
    unroll(m, outline, partners.last().map_or(0, |theirs| theirs.stands_for - 1))
}

/// Whether the target is at the head of its loop too, after the same event.
fn is_in_step(m: &PairMachine<'_, '_>, ours: &State, theirs: Option<&Arrival>) -> Term {
    let t = m.terms();
    theirs.map_or(Term::FALSE, |Arrival { state, .. }| {
        t.and(state.active(t), t.eq(state.last_event.number, ours.last_event.number))
    })
}

fn require_in_step(
    m: &mut PairMachine<'_, '_>,
    outline: &LoopOutline,
    cut: &Cut,
    at_entry: bool,
    theirs: Option<&Arrival>,
) {
    let missed = m.terms().not(is_in_step(m, &m.execution.state, theirs));
    require_link(m, outline, cut, at_entry, LinkKind::InStep, m.obligation(Mismatch::MissingEvent, missed));
}

/// Narrows an edge to the runs that are in step with the target, and gives the others.
fn part_from(m: &PairMachine<'_, '_>, edge: &mut Edge, theirs: Option<&Arrival>) -> Edge {
    let (t, in_step) = (m.terms(), is_in_step(m, &edge.state, theirs));
    let mut paths = edge.state.path.fork(t, &[in_step, t.not(in_step)]);
    let mut rest = edge.clone();
    (edge.state.path, rest.state.path) = (paths.remove(0), paths.remove(0));
    rest
}

fn step_from_unknown(
    m: &mut PairMachine<'_, '_>,
    outline: &LoopOutline,
    cut: &Cut,
    entry: Edge,
    partner: Option<&TargetCut>,
) -> Result<()> {
    let t = m.terms();
    let first_step = m.execution.run.steps.len();
    if let Some(theirs) = partner {
        m.pair.cuts.ahead.retain(|step| step.start != theirs.head.first_term);
    }
    let fills_range = cut.fills_range && m.side == Side::Source && cut.group.is_none();
    let strided = if fills_range { strided_summary(m, outline, &entry.values)? } else { None };
    let (mut head, cells, values) = unknown_head(m, outline, cut, &entry, partner)?;
    let mut claims = Vec::new();
    if let Some(strided) = &strided {
        take_summary(m, outline, strided, &values)?;
        (head.state, claims) = (m.execution.state.clone(), range_claims(m, outline, strided, &values)?);
    }
    m.execution.state = entry.state.clone();
    let entered = relate(m, outline, cut, &head, &cells, partner, true)?;

    m.execution.state = head.state.clone();
    let wandering = head.bindings.iter().filter_map(Binding::wandering_object);
    let traced_head = arc::note_loop_head(m, cut.group.is_some(), wandering);
    m.open_cuts.push(OpenCut { header: outline.header });
    execute::pass(m, outline, Edge { state: head.state.clone(), values: values.clone() })?;
    execute::passes(m, outline, cut.stride - 1)?;
    m.open_cuts.pop();

    (m.execution.span, m.execution.step) = (m.execution.frame.body.blocks[outline.header].span, None);
    let (mut ended, mut goes_on) = (None, Term::FALSE);
    if let Some(mut end) = execute::take_arrivals(m, outline.head) {
        if let Some(theirs) = partner.filter(|_| cut.is_chained) {
            let rest = part_from(m, &mut end, theirs.end.as_ref());
            m.execution.frame.pending[outline.head].push(rest);
        }
        (m.execution.state, goes_on) = (end.state.clone(), end.state.active(t));
        if let Some(strided) = &strided {
            let mut obligations = check_summary(m, outline, strided, &end.values)?;
            // A scope or a life that starts anew in each pass would not span the range.
            if cut.shape.ghosts.is_empty() && cut.shape.dying.is_empty() {
                obligations.extend(record_ranges(m, outline, strided, (&head.state, &values), &end.values)?);
            }
            for obligation in obligations {
                require_link(m, outline, cut, false, LinkKind::Memory, obligation);
            }
        }
        let lanes: Vec<_> = end.values.into_iter().chain(read_cells(m, &cells)?).flatten().collect();
        objects::retire_step_locals(m, &head.state, &lanes)?;
        head.bindings.iter_mut().zip(lanes).for_each(|(binding, lane)| binding.next = Some(lane));
        learn(m, outline, cut, &head, partner)?;
        arc::note_loop_end(m, traced_head, link_of(m, outline, cut, false, LinkKind::Memory));
        ended = Some(relate(m, outline, cut, &head, &cells, partner, false)?);
    }

    let must_end = match (m.side, partner) {
        (Side::Source, Some(theirs)) => {
            let will_return = |side| m.pair.definition(side).function.attributes.has(Keyword::WillReturn);
            let has_events = m.execution.state.last_event != head.state.last_event;
            theirs.must_progress && !outline.must_progress
                || theirs.lies_in_marked && !outline.lies_in_marked
                || has_events && will_return(Side::Target) && !will_return(Side::Source)
        }
        (Side::Source, None) => !outline.must_progress,
        (Side::Target, _) => cut.group.is_none(),
    };
    let guards = [entry.state.active(t), head.state.active(t), goes_on];
    claims.extend(head.bindings.iter().filter_map(|binding| stays_in_object(m, binding)));
    let induction = Induction {
        must_end,
        span: match (m.side, partner) {
            (Side::Target, _) => head.first_term..t.len(),
            (Side::Source, Some(theirs)) => theirs.head.first_term..theirs.last_term,
            (Side::Source, None) => 0..usize::MAX,
        },
        ends: cut.group.is_none().then(|| (m.side, t.not(t.or(t.and(guards[0], head.stops), goes_on)))),
        side: m.side,
        ours: head.bindings.clone(),
        theirs: partner.map_or(Vec::new(), |theirs| theirs.head.bindings.clone()),
        guards,
        steps: first_step..m.execution.run.steps.len(),
        first_term: partner.map_or(head.first_term, |theirs| theirs.head.first_term),
        claims,
    };
    let last_term = induction.span.end;
    m.pair.cuts.inductions.push(induction);
    if m.side == Side::Target {
        m.pair.cuts.ahead.push(head.first_term..t.len());
    }
    if let (Side::Target, Some(group)) = (m.side, cut.group) {
        let must_progress = outline.some_must_progress;
        m.pair.cuts.of_target.push(Rc::new(TargetCut {
            group,
            entry: entered,
            end: ended,
            head,
            must_progress,
            lies_in_marked: outline.lies_in_marked,
            stands_for: cut.stands_for,
            last_term,
        }));
    }
    Ok(())
}

/// Requires the current state, at the entry or at the end of a step, to fit the head.
fn relate(
    m: &mut PairMachine<'_, '_>,
    outline: &LoopOutline,
    cut: &Cut,
    head: &Head,
    cells: &[Cell],
    partner: Option<&TargetCut>,
    at_entry: bool,
) -> Result<Arrival> {
    let t = m.terms();
    let their_bindings = partner.map_or(&[][..], |theirs| &theirs.head.bindings);
    let value_of = |binding: &Binding| if at_entry { Some(binding.entry) } else { binding.next };
    if let Some(theirs) = partner.filter(|_| !at_entry && !cut.is_chained) {
        require_in_step(m, outline, cut, false, theirs.end.as_ref());
    }
    for binding in &head.bindings {
        let (Meaning::Related(relation, index), Some(ours)) = (binding.meaning, value_of(binding)) else {
            continue;
        };
        if let Some(place) = binding.home {
            // The source's variable takes what memory holds too, so that may be no less defined than the target's.
            let held = memory::load(m, place, &binding.ty)?[0];
            let lanes = vec![(held, ours), (ours, held)];
            let obligation = Obligation { lanes, ..m.obligation(Mismatch::MissingEvent, Term::TRUE) };
            require_link(
                m,
                outline,
                cut,
                at_entry,
                LinkKind::Variable(binding.variable, relation),
                obligation,
            );
            continue;
        }
        let Some(theirs) = index.map_or(Some(binding.head), |index| value_of(&their_bindings[index])) else {
            continue;
        };
        let lanes = vec![(ours, relation.apply(t, theirs, t.width(ours.bits)))];
        let obligation = Obligation { lanes, ..m.obligation(Mismatch::MissingEvent, Term::TRUE) };
        require_link(m, outline, cut, at_entry, LinkKind::Variable(binding.variable, relation), obligation);
    }
    if let Some(theirs) =
        partner.and_then(|theirs| if at_entry { Some(&theirs.entry) } else { theirs.end.as_ref() })
    {
        let mut obligations = compare_history(m, &cut.shape, &theirs.state);
        for sight in &theirs.view {
            let at = objects::probe_in(m, sight.region).0;
            let lengths: Vec<u64> = cells.iter().map(|cell| memory::store_size(m, &cell.ty)).collect();
            let in_cell = cells.iter().zip(lengths).map(|(cell, len)| {
                t.and(
                    t.eq(cell.place.provenance.object, at.object),
                    t.ult(t.sub(at.address, cell.place.address), m.amount(len)),
                )
            });
            let outside = t.not(t.any(in_cell));
            if m.execution.state.memory_of(sight.region).is_some() {
                obligations.extend(objects::compare_views(m, &[*sight], outside));
            }
        }
        obligations
            .into_iter()
            .for_each(|obligation| require_link(m, outline, cut, at_entry, LinkKind::Memory, obligation));
    }
    let regions = if m.side == Side::Target { &head.regions[..] } else { &[] }.iter();
    Ok(Arrival {
        view: regions.map(|&region| objects::read_probe(m, region, Term::TRUE)).collect(),
        state: m.execution.state.clone(),
    })
}

/// The source takes parts of the target's history at the head, so they must be equal here.
fn compare_history(m: &PairMachine<'_, '_>, shape: &Shape, theirs: &State) -> Vec<Obligation> {
    let t = m.terms();
    let locals =
        m.execution.state.locals.iter().filter_map(|(id, ours)| Some((id, ours, theirs.locals.get(id)?)));
    let mut differences = Vec::new();
    for (id, ours, theirs) in locals {
        differences.extend(shape.escaping.contains(id).then(|| t.ne(ours.escaped, theirs.escaped)));
        differences.extend(shape.dying.contains(id).then(|| t.ne(ours.alive, theirs.alive)));
    }
    let ghosts = shape.ghosts.iter().filter(|&&ghost| is_shared(ghost, theirs));
    differences.extend(ghosts.map(|&ghost| t.ne(m.execution.state.ghost(ghost), theirs.ghost(ghost))));
    differences.into_iter().map(|differs| m.obligation(Mismatch::MissingEvent, differs)).collect()
}

fn require_link(
    m: &mut PairMachine<'_, '_>,
    outline: &LoopOutline,
    cut: &Cut,
    at_entry: bool,
    kind: LinkKind,
    obligation: Obligation,
) {
    let link = link_of(m, outline, cut, at_entry, kind);
    m.require(Obligation { kind: Mismatch::Induction(link), ..obligation });
}

fn link_of(
    m: &PairMachine<'_, '_>,
    outline: &LoopOutline,
    cut: &Cut,
    at_entry: bool,
    kind: LinkKind,
) -> Link {
    Link { side: m.side, header: outline.header, is_alone: cut.group.is_none(), at_entry, kind }
}

/// Whether a ghost of the source means the same in a state of the target.
pub fn is_shared(ghost: Ghost, theirs: &State) -> bool {
    match ghost {
        Ghost::Holds(container, Holder::Local(held)) => {
            [container, held].iter().all(|id| theirs.locals.contains_key(id))
        }
        Ghost::Holds(container, Holder::Argument(_)) => theirs.locals.contains_key(&container),
        Ghost::Scope(_) => false,
        _ => true,
    }
}

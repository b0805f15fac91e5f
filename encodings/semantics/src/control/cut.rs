//! Cuts a loop: one step from an unknown state stands for all of them.
//!
//! The target's cut is an event, which the source's must match. Both then start from related
//! states, and must be related again when the step ends. Like a call, a cut may not return, so that
//! nothing that follows it can excuse what came before.

use std::ops::Range;
use std::rc::Rc;

use refines_ir::{BlockId, Keyword, Span, Type};
use refines_term::{Op, Term, Terms};

use super::flow::LoopOutline;
use super::invariants::Induction;
use super::plan::{Cut, Link, LinkKind, LoopPlan, Shape};
use super::state::changed_keys;
use super::summary::LoopWrites;
use super::variables::{Binding, Meaning};
use super::{Edge, Ghost, Position, State};
use crate::config::Side;
use crate::encoder::Encoder;
use crate::encoding::{Error, Result};
use crate::memory::{Holder, MemoryId, Place, Region, View};
use crate::obligation::{Mismatch, Obligation};

/// The cuts of a pair.
pub(crate) struct Cuts {
    /// The configured plan, with what this encoding has learnt.
    pub plan: LoopPlan,
    /// Whether a step changed something that its cut took as unchanged.
    pub is_stale: bool,
    pub inductions: Vec<Induction>,
    of_target: Vec<Rc<TargetCut>>,
    /// The terms made for each step of the target, by their indices, until the source gets to it.
    ahead: Vec<Range<usize>>,
}

impl Cuts {
    pub fn new(plan: LoopPlan) -> Self {
        Self { plan, is_stale: false, inductions: Vec::new(), of_target: Vec::new(), ahead: Vec::new() }
    }

    /// Whether a term depends on a step of the target that the source has not come to. It then stands
    /// for a value in each iteration, and cannot be the witness of a choice that is made only once.
    pub fn lies_ahead(&self, t: &Terms, term: Term) -> bool {
        let is_unknown = |term| matches!(t.op(term), Op::Var | Op::Read { .. } | Op::Apply(_));
        let is_ahead = |term: Term| self.ahead.iter().any(|step| step.contains(&term.index()));
        !self.ahead.is_empty() && t.cone(&[term]).into_iter().any(|part| is_ahead(part) && is_unknown(part))
    }

    /// Whether any loop was cut.
    pub fn any(&self) -> bool {
        !self.inductions.is_empty()
    }
}

/// A cut loop that is being executed.
pub(crate) struct OpenCut {
    header: BlockId,
}

/// A state at the head of the target's loop, as the source must match it.
struct Arrival {
    state: State,
    view: View,
}

/// What the target's cut leaves for the source's.
pub(super) struct TargetCut {
    group: u32,
    entry: Arrival,
    /// The end of the step, if it can be reached.
    end: Option<Arrival>,
    pub head: Head,
    must_progress: bool,
    stands_for: u32,
    /// One past the index of the last term that was made for its step.
    last_term: usize,
}

/// The unknown state at a cut.
#[derive(Clone)]
pub(super) struct Head {
    pub state: State,
    pub stops: Term,
    pub bindings: Vec<Binding>,
    /// The memory that stands for whatever the loop writes, and those regions.
    pub contents: MemoryId,
    pub regions: Vec<Region>,
    pub writes: LoopWrites,
    /// The index of the first term that was made for it.
    pub first_term: usize,
}

/// Memory that is a variable of the source, because the target keeps it in a register.
pub(super) struct Cell {
    pub span: Span,
    pub place: Place,
    pub ty: Type,
    pub name: String,
}

impl<'m> Encoder<'_, 'm> {
    /// Whether the current instruction stands for many executions.
    pub(crate) fn is_in_cut_loop(&self) -> bool {
        !self.open_cuts.is_empty()
    }

    /// Notes a write, for the cut loops around it.
    pub(crate) fn note_write(&mut self, place: Place) {
        if !self.is_in_cut_loop() {
            return;
        }
        let is_store = self.frame.callers.is_empty()
            && self.step.is_some_and(|step| {
                matches!(self.run.steps[step].instruction.op, refines_ir::Op::Store { .. })
            });
        for region in self.regions_of(place.provenance) {
            self.note_region(region, !is_store);
        }
    }

    /// Notes that a region changes other than by a store.
    pub(crate) fn note_havoc(&mut self, region: Region) {
        self.note_region(region, true);
    }

    fn note_region(&mut self, region: Region, is_opaque: bool) {
        for cut in &self.open_cuts {
            let written = &mut self.world.cuts.plan.shape_mut(self.side, cut.header).written;
            if written.get(&region) < Some(&is_opaque) {
                written.insert(region, is_opaque);
                self.world.cuts.is_stale = true;
            }
        }
    }

    /// Cuts the loop for the edges that have reached its head.
    pub(super) fn cut_loop(&mut self, outline: &LoopOutline) -> Result<()> {
        let t = self.t;
        let Some(entry) = self.arrivals(outline.head) else { return Ok(()) };
        let mut cut = self.world.cuts.plan.cut(self.side, outline.header).expect("the loop is cut").clone();
        if self.side == Side::Target || self.frame.flow.is_large {
            self.foresee_changes(outline, &entry, &mut cut.shape);
        }
        (self.state, self.span, self.step) =
            (entry.state.clone(), self.frame.body.blocks[outline.header].span, None);
        if self.side == Side::Target || cut.group.is_none() {
            return self.step_from_unknown(outline, &cut, entry, None);
        }
        let in_group = self.world.cuts.of_target.iter().filter(|theirs| Some(theirs.group) == cut.group);
        let partners: Vec<Rc<TargetCut>> = in_group.cloned().collect();
        if cut.is_chained {
            self.frame.pending[outline.head].push(entry);
            return self.follow_chain(outline, &cut, &partners);
        }
        let arrivals: Vec<(Term, &Position)> = partners
            .iter()
            .map(|theirs| (theirs.entry.state.active(t), &theirs.entry.state.last_event))
            .collect();
        let matches = self.narrow_matches(&arrivals, |_| 0);
        let missed = t.not(t.any(matches.iter().map(|&(_, is)| is)));
        self.require_link(
            outline,
            &cut,
            true,
            LinkKind::InStep,
            self.obligation(Mismatch::MissingEvent, missed),
        );
        let paths = entry.state.path.fork(t, &crate::call::exhaustive(t, &matches));
        for (&(index, _), path) in matches.iter().zip(paths) {
            self.state = State { path, ..entry.state.clone() };
            self.step_from_unknown(
                outline,
                &cut,
                Edge { state: self.state.clone(), ..entry.clone() },
                Some(&partners[index]),
            )?;
        }
        Ok(())
    }

    /// Goes through the target's loops in turn, with each that is entered for as long as it goes on.
    /// What is left after the last is unrolled.
    fn follow_chain(&mut self, outline: &LoopOutline, cut: &Cut, partners: &[Rc<TargetCut>]) -> Result<()> {
        for (position, theirs) in partners.iter().enumerate() {
            let Some(mut entry) = self.arrivals(outline.head) else { return Ok(()) };
            let is_chained = position + 1 < partners.len() || theirs.stands_for > 1;
            let cut = Cut { stride: theirs.stands_for, is_chained, ..cut.clone() };
            let mut passing = None;
            if is_chained {
                passing = Some(self.part_from(&mut entry, Some(&theirs.entry)));
            } else {
                self.state = entry.state.clone();
                self.require_in_step(outline, &cut, true, Some(&theirs.entry));
            }
            self.state = entry.state.clone();
            if self.active() != Term::FALSE {
                self.step_from_unknown(outline, &cut, entry, Some(theirs))?;
            }
            self.frame.pending[outline.head].extend(passing);
        }
        self.unroll(outline, partners.last().map_or(0, |theirs| theirs.stands_for - 1))
    }

    /// Whether the target is at the head of its loop too, after the same event.
    fn is_in_step(&self, ours: &State, theirs: Option<&Arrival>) -> Term {
        let t = self.t;
        theirs.map_or(Term::FALSE, |Arrival { state, .. }| {
            t.and(state.active(t), t.eq(state.last_event.number, ours.last_event.number))
        })
    }

    fn require_in_step(
        &mut self,
        outline: &LoopOutline,
        cut: &Cut,
        at_entry: bool,
        theirs: Option<&Arrival>,
    ) {
        let missed = self.t.not(self.is_in_step(&self.state, theirs));
        self.require_link(
            outline,
            cut,
            at_entry,
            LinkKind::InStep,
            self.obligation(Mismatch::MissingEvent, missed),
        );
    }

    /// Narrows an edge to the runs that are in step with the target, and gives the others.
    fn part_from(&self, edge: &mut Edge, theirs: Option<&Arrival>) -> Edge {
        let (t, in_step) = (self.t, self.is_in_step(&edge.state, theirs));
        let mut paths = edge.state.path.fork(t, &[in_step, t.not(in_step)]);
        let mut rest = edge.clone();
        (edge.state.path, rest.state.path) = (paths.remove(0), paths.remove(0));
        rest
    }

    fn step_from_unknown(
        &mut self,
        outline: &LoopOutline,
        cut: &Cut,
        entry: Edge,
        partner: Option<&TargetCut>,
    ) -> Result<()> {
        let t = self.t;
        let first_step = self.run.steps.len();
        if let Some(theirs) = partner {
            self.world.cuts.ahead.retain(|step| step.start != theirs.head.first_term);
        }
        let fills_range = cut.fills_range && self.side == Side::Source && cut.group.is_none();
        let strided = if fills_range { self.strided(outline, &entry.values)? } else { None };
        let (mut head, cells, values) = self.unknown_head(outline, cut, &entry, partner)?;
        let mut claims = Vec::new();
        if let Some(strided) = &strided {
            self.take_summary(outline, strided, &values)?;
            (head.state, claims) = (self.state.clone(), self.range_claims(outline, strided, &values)?);
        }
        self.state = entry.state.clone();
        let entered = self.relate(outline, cut, &head, &cells, partner, true)?;

        self.state = head.state.clone();
        let wandering = head.bindings.iter().filter_map(Binding::wandering_object);
        let traced_head = self.note_loop_head(cut.group.is_some(), wandering);
        self.open_cuts.push(OpenCut { header: outline.header });
        self.pass(outline, Edge { state: head.state.clone(), values: values.clone() })?;
        self.passes(outline, cut.stride - 1)?;
        self.open_cuts.pop();

        (self.span, self.step) = (self.frame.body.blocks[outline.header].span, None);
        let (mut ended, mut goes_on) = (None, Term::FALSE);
        if let Some(mut end) = self.arrivals(outline.head) {
            if let Some(theirs) = partner.filter(|_| cut.is_chained) {
                let rest = self.part_from(&mut end, theirs.end.as_ref());
                self.frame.pending[outline.head].push(rest);
            }
            (self.state, goes_on) = (end.state.clone(), end.state.active(t));
            if let Some(strided) = &strided {
                let mut obligations = self.check_summary(outline, strided, &end.values)?;
                // A scope or a life that starts anew in each pass would not span the range.
                if cut.shape.ghosts.is_empty() && cut.shape.dying.is_empty() {
                    obligations.extend(self.record_ranges(
                        outline,
                        strided,
                        (&head.state, &values),
                        &end.values,
                    )?);
                }
                for obligation in obligations {
                    self.require_link(outline, cut, false, LinkKind::Memory, obligation);
                }
            }
            let lanes = end.values.into_iter().chain(self.read_cells(&cells)?).flatten();
            head.bindings.iter_mut().zip(lanes).for_each(|(binding, lane)| binding.next = Some(lane));
            self.learn(outline, cut, &head, partner)?;
            self.note_loop_end(traced_head, self.link(outline, cut, false, LinkKind::Memory));
            ended = Some(self.relate(outline, cut, &head, &cells, partner, false)?);
        }

        let must_end = match (self.side, partner) {
            (Side::Source, Some(theirs)) => {
                let will_return =
                    |side| self.world.definition(side).function.attributes.has(Keyword::WillReturn);
                let has_events = self.state.last_event != head.state.last_event;
                theirs.must_progress && !outline.must_progress
                    || has_events && will_return(Side::Target) && !will_return(Side::Source)
            }
            (Side::Source, None) => !outline.must_progress,
            (Side::Target, _) => cut.group.is_none(),
        };
        let guards = [entry.state.active(t), head.state.active(t), goes_on];
        claims.extend(head.bindings.iter().filter_map(|binding| self.stays_in_object(binding)));
        let induction = Induction {
            must_end,
            span: match (self.side, partner) {
                (Side::Target, _) => head.first_term..t.len(),
                (Side::Source, Some(theirs)) => theirs.head.first_term..theirs.last_term,
                (Side::Source, None) => 0..usize::MAX,
            },
            ends: cut
                .group
                .is_none()
                .then(|| (self.side, t.not(t.or(t.and(guards[0], head.stops), goes_on)))),
            side: self.side,
            ours: head.bindings.clone(),
            theirs: partner.map_or(Vec::new(), |theirs| theirs.head.bindings.clone()),
            guards,
            steps: first_step..self.run.steps.len(),
            first_term: partner.map_or(head.first_term, |theirs| theirs.head.first_term),
            claims,
        };
        let last_term = induction.span.end;
        self.world.cuts.inductions.push(induction);
        if self.side == Side::Target {
            self.world.cuts.ahead.push(head.first_term..t.len());
        }
        if let (Side::Target, Some(group)) = (self.side, cut.group) {
            let must_progress = outline.must_progress;
            self.world.cuts.of_target.push(Rc::new(TargetCut {
                group,
                entry: entered,
                end: ended,
                head,
                must_progress,
                stands_for: cut.stands_for,
                last_term,
            }));
        }
        Ok(())
    }

    /// Requires the current state, at the entry or at the end of a step, to fit the head.
    fn relate(
        &mut self,
        outline: &LoopOutline,
        cut: &Cut,
        head: &Head,
        cells: &[Cell],
        partner: Option<&TargetCut>,
        at_entry: bool,
    ) -> Result<Arrival> {
        let t = self.t;
        let their_bindings = partner.map_or(&[][..], |theirs| &theirs.head.bindings);
        let value_of = |binding: &Binding| if at_entry { Some(binding.entry) } else { binding.next };
        if let Some(theirs) = partner.filter(|_| !at_entry && !cut.is_chained) {
            self.require_in_step(outline, cut, false, theirs.end.as_ref());
        }
        for binding in &head.bindings {
            let (Meaning::Related(relation, index), Some(ours)) = (binding.meaning, value_of(binding)) else {
                continue;
            };
            if let Some(place) = binding.home {
                let lanes = vec![(self.load(place, &binding.ty)?[0], ours)];
                let obligation = Obligation { lanes, ..self.obligation(Mismatch::MissingEvent, Term::TRUE) };
                self.require_link(
                    outline,
                    cut,
                    at_entry,
                    LinkKind::Variable(binding.variable, relation),
                    obligation,
                );
                continue;
            }
            let Some(theirs) = index.map_or(Some(binding.head), |index| value_of(&their_bindings[index]))
            else {
                continue;
            };
            let lanes = vec![(ours, relation.apply(t, theirs, t.width(ours.bits)))];
            let obligation = Obligation { lanes, ..self.obligation(Mismatch::MissingEvent, Term::TRUE) };
            self.require_link(
                outline,
                cut,
                at_entry,
                LinkKind::Variable(binding.variable, relation),
                obligation,
            );
        }
        if let Some(theirs) =
            partner.and_then(|theirs| if at_entry { Some(&theirs.entry) } else { theirs.end.as_ref() })
        {
            let mut obligations = self.compare_history(&cut.shape, &theirs.state);
            for sight in &theirs.view {
                let at = self.probe(sight.region).0;
                let lengths: Vec<u64> = cells.iter().map(|cell| self.store_size(&cell.ty)).collect();
                let in_cell = cells.iter().zip(lengths).map(|(cell, len)| {
                    t.and(
                        t.eq(cell.place.provenance.object, at.object),
                        t.ult(t.sub(at.address, cell.place.address), self.amount(len)),
                    )
                });
                let outside = t.not(t.any(in_cell));
                if self.state.memory_of(sight.region).is_some() {
                    obligations.extend(self.compare_views(&[*sight], outside));
                }
            }
            obligations.into_iter().for_each(|obligation| {
                self.require_link(outline, cut, at_entry, LinkKind::Memory, obligation)
            });
        }
        let regions = if self.side == Side::Target { &head.regions[..] } else { &[] }.iter();
        Ok(Arrival {
            view: regions.map(|&region| self.look(region, Term::TRUE)).collect(),
            state: self.state.clone(),
        })
    }

    /// The source takes parts of the target's history at the head, so they must be equal here.
    fn compare_history(&self, shape: &Shape, theirs: &State) -> Vec<Obligation> {
        let t = self.t;
        let locals =
            self.state.locals.iter().filter_map(|(id, ours)| Some((id, ours, theirs.locals.get(id)?)));
        let mut differences = Vec::new();
        for (id, ours, theirs) in locals {
            differences.extend(shape.escaping.contains(id).then(|| t.ne(ours.escaped, theirs.escaped)));
            differences.extend(shape.dying.contains(id).then(|| t.ne(ours.alive, theirs.alive)));
        }
        let ghosts = shape.ghosts.iter().filter(|&&ghost| is_shared(ghost, theirs));
        differences.extend(ghosts.map(|&ghost| t.ne(self.state.ghost(ghost), theirs.ghost(ghost))));
        differences.into_iter().map(|differs| self.obligation(Mismatch::MissingEvent, differs)).collect()
    }

    fn require_link(
        &mut self,
        outline: &LoopOutline,
        cut: &Cut,
        at_entry: bool,
        kind: LinkKind,
        obligation: Obligation,
    ) {
        let link = self.link(outline, cut, at_entry, kind);
        self.world.require(Obligation { kind: Mismatch::Induction(link), ..obligation });
    }

    fn link(&self, outline: &LoopOutline, cut: &Cut, at_entry: bool, kind: LinkKind) -> Link {
        Link { side: self.side, header: outline.header, is_alone: cut.group.is_none(), at_entry, kind }
    }

    /// Adds to the shape what the step, which ends in the current state, has changed.
    fn learn(
        &mut self,
        outline: &LoopOutline,
        cut: &Cut,
        head: &Head,
        partner: Option<&TargetCut>,
    ) -> Result<()> {
        let (before, after) = (&head.state, self.state.clone());
        if cut.group.is_none() && before.last_event != after.last_event {
            return Err(Error::Plan("a loop with events has no partner"));
        }
        let mut shape = self.world.cuts.plan.shape_mut(self.side, outline.header).clone();
        let mut is_new = self.side == Side::Target
            && before.clock != after.clock
            && !std::mem::replace(&mut shape.advances_clock, true);
        for id in changed_keys(&before.locals, &after.locals) {
            let (Some(was), Some(is)) = (before.locals.get(&id), after.locals.get(&id)) else {
                return Err(Error::Plan("the loop allocates an object"));
            };
            is_new |= was.escaped != is.escaped && shape.escaping.insert(id);
            is_new |= was.alive != is.alive && shape.dying.insert(id);
        }
        for ghost in changed_keys(&before.ghosts, &after.ghosts) {
            if matches!(ghost, Ghost::Freed(_) | Ghost::Invariant(_)) {
                return Err(Error::Plan("the loop ends the life of an object"));
            }
            is_new |= shape.ghosts.insert(ghost);
        }
        let theirs = partner.map_or(&[][..], |theirs| &theirs.head.bindings);
        for binding in &head.bindings {
            is_new |= binding.next.is_some_and(|next| self.learn_variable(&mut shape, binding, next, theirs));
        }
        self.world.cuts.is_stale |= is_new;
        *self.world.cuts.plan.shape_mut(self.side, outline.header) = shape;
        Ok(())
    }
}

/// Whether a ghost of the source means the same in a state of the target.
pub(super) fn is_shared(ghost: Ghost, theirs: &State) -> bool {
    match ghost {
        Ghost::Holds(container, Holder::Local(held)) => {
            [container, held].iter().all(|id| theirs.locals.contains_key(id))
        }
        Ghost::Holds(container, Holder::Argument(_)) => theirs.locals.contains_key(&container),
        Ghost::Scope(_) => false,
        _ => true,
    }
}

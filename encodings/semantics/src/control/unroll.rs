//! Executes a loop pass by pass, up to the bound.

use refines_term::Term;

use super::Edge;
use super::flow::LoopOutline;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::memory::Region;

impl Encoder<'_, '_> {
    /// Executes the loop with that index, for the edges that have reached it.
    pub(super) fn execute_loop(&mut self, index: usize) -> Result<()> {
        let flow = self.frame.flow.clone();
        let outline = &flow.loops[index];
        let outer_iteration = std::mem::replace(&mut self.frame.iteration, 1);
        // Edges into the middle of the loop first find their way to its head.
        self.execute_items(&outline.items)?;
        let cut =
            self.world.cuts.plan.cut(self.side, outline.header).filter(|_| self.frame.callers.is_empty());
        match cut.map(|cut| cut.peel) {
            Some(peel) => {
                self.passes(outline, peel)?;
                self.cut_loop(outline)?;
            }
            None => self.unroll(outline, self.config.loops.bound)?,
        }
        self.frame.iteration = outer_iteration;
        Ok(())
    }

    /// Executes so many passes.
    pub(super) fn passes(&mut self, outline: &LoopOutline, count: u32) -> Result<()> {
        for _ in 0..count {
            let Some(edge) = self.arrivals(outline.head) else { break };
            self.pass(outline, edge)?;
        }
        Ok(())
    }

    /// Executes the loop once, from its head.
    pub(super) fn pass(&mut self, outline: &LoopOutline, edge: Edge) -> Result<()> {
        self.execute_block(outline.head, edge)?;
        self.execute_items(&outline.items)?;
        self.frame.iteration += 1;
        Ok(())
    }

    /// A pass that is sure to be followed by another does not count against the bound.
    pub(super) fn unroll(&mut self, outline: &LoopOutline, bound: u32) -> Result<()> {
        let t = self.t;
        let (mut counted, mut certain) = (0, 0);
        let Some(mut edge) = self.arrivals(outline.head) else { return Ok(()) };
        self.run.loops_entered.push((self.frame.body.blocks[outline.header].span, edge.state.active(t)));
        // Comparing with the state at each power of two finds a cycle of any length.
        let (mut landmark, traced) = (edge.clone(), self.trace_length());
        loop {
            let before = edge.clone();
            self.pass(outline, edge)?;
            let Some(next) = self.arrivals(outline.head) else { return Ok(()) };
            if next.state.path.condition() == before.state.path.condition()
                && certain < self.config.loops.certain_passes
            {
                certain += 1;
            } else {
                counted += 1;
            }
            let is_last = counted > bound;
            let may_repeat = !self.counts_since(traced);
            let plainly_repeats =
                may_repeat && landmark.values == next.values && self.repeats(&landmark, &next) == Term::TRUE;
            if is_last || plainly_repeats {
                let repeats = if plainly_repeats {
                    Term::TRUE
                } else {
                    t.and(t.bool(may_repeat), self.repeats(&before, &next))
                };
                self.run.cut_offs.push(t.and(next.state.active(t), t.not(repeats)));
                self.state = next.state.and(t, repeats);
                self.spin(outline);
                return Ok(());
            }
            if self.frame.iteration.is_power_of_two() {
                landmark = next.clone();
            }
            edge = next;
        }
    }

    /// Whether a later state at the head is surely an earlier one again, with no event in between.
    fn repeats(&mut self, earlier: &Edge, later: &Edge) -> Term {
        let t = self.t;
        let (a, b) = (&earlier.state, &later.state);
        let regions = [Region::Shared].into_iter().chain(b.locals.keys().map(|&id| Region::Local(id)));
        let mut sight = |state: &super::State, region| {
            self.state = state.clone();
            self.look(region, Term::TRUE)
        };
        if a.last_event != b.last_event
            || a.ghosts != b.ghosts
            || regions.into_iter().any(|region| sight(a, region) != sight(b, region))
        {
            return Term::FALSE;
        }
        let lanes = earlier.values.iter().flatten().zip(later.values.iter().flatten());
        let undefs = &mut self.world.undefs;
        t.all(lanes.filter(|(a, b)| a != b).map(|(&a, &b)| {
            let varies = t.or(undefs.may_vary(t, a), undefs.may_vary(t, b));
            let (a, b) = (undefs.plain_lane(t, a), undefs.plain_lane(t, b));
            t.all([t.not(varies), t.eq(a.poison, b.poison), t.or(a.poison, t.not(a.differs(t, b)))])
        }))
    }

    /// The current state stays in the loop for ever.
    fn spin(&mut self, outline: &LoopOutline) {
        (self.span, self.step) = (self.frame.body.blocks[outline.header].span, None);
        if outline.must_progress {
            self.undefined_when(Term::TRUE, "the loop must make progress, and never ends");
        } else if self.active() != Term::FALSE {
            self.spinning.push(self.state.clone());
        }
    }
}

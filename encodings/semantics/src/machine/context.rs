//! The services that are the same for every machine.

use refines_ir::{Attributes, DataLayout, Flags, Module, Operand, Span, Type};
use refines_term::{Term, Terms};

use crate::model::{
    Approximation, Assumption, Edge, Effect, EffectKind, Error, Execution, Frame, Objects, Options,
    PoisonCause, PoisonRule, Result, State, Undefined, World,
};
use crate::value::{Lane, Undefs, Value};

/// An [`Execution`], as rules use it.
pub trait Context<'m>: Sized {
    fn execution(&self) -> &Execution<'m>;

    fn execution_mut(&mut self) -> &mut Execution<'m>;

    fn terms(&self) -> &'m Terms {
        self.execution().terms
    }

    fn options(&self) -> Options {
        self.execution().world.options
    }

    fn module(&self) -> &'m Module {
        self.execution().definition.module
    }

    fn layout(&self) -> &'m DataLayout {
        self.module().layout()
    }

    fn world(&self) -> &World<'m> {
        &self.execution().world
    }

    fn world_mut(&mut self) -> &mut World<'m> {
        &mut self.execution_mut().world
    }

    fn objects<'a>(&'a self) -> &'a Objects
    where
        'm: 'a,
    {
        &self.world().objects
    }

    fn undefs<'a>(&'a mut self) -> &'a mut Undefs
    where
        'm: 'a,
    {
        &mut self.world_mut().undefs
    }

    /// The function that is being executed, which may be a callee.
    fn frame(&self) -> &Frame<'m> {
        &self.execution().frame
    }

    fn frame_mut(&mut self) -> &mut Frame<'m> {
        &mut self.execution_mut().frame
    }

    fn state<'a>(&'a self) -> &'a State
    where
        'm: 'a,
    {
        &self.execution().state
    }

    fn state_mut<'a>(&'a mut self) -> &'a mut State
    where
        'm: 'a,
    {
        &mut self.execution_mut().state
    }

    /// The attributes of the function that is being executed.
    fn function_attributes(&self) -> &'m Attributes {
        &self.frame().function.attributes
    }

    fn type_of(&self, operand: &Operand) -> Type {
        self.frame().body.type_of(operand)
    }

    /// A number of bytes, as wide as an address.
    fn amount(&self, bytes: u64) -> Term {
        let (t, width) = (self.terms(), self.objects().address_width);
        if width < 64 && bytes >> width != 0 { t.ones(width) } else { t.int(width, bytes) }
    }

    /// The value of a term when each use of undef takes the plain member of its set.
    fn plain(&mut self, term: Term) -> Term {
        let t = self.terms();
        self.undefs().plain(t, term)
    }

    /// The same for each term of a lane.
    fn plain_lane(&mut self, lane: Lane) -> Lane {
        lane.map(|term| self.plain(term))
    }

    /// A condition without picks that holds whenever the lane is partly undef.
    fn may_vary(&mut self, lane: Lane) -> Term {
        let t = self.terms();
        self.undefs().may_vary(t, lane)
    }

    /// Bits that are all undef.
    fn undef_bits(&mut self, width: u32) -> Term {
        let t = self.terms();
        self.undefs().literal(t, width)
    }

    /// Makes the uses of undef in each of the values independent of those in the others.
    fn separate(&mut self, values: &mut [Value]) {
        let t = self.terms();
        self.undefs().separate(t, values);
    }

    /// The same for lanes.
    fn separate_lanes(&mut self, lanes: &mut [Lane]) {
        let t = self.terms();
        self.undefs().separate_lanes(t, lanes);
    }

    /// Whether execution gets here.
    fn active(&self) -> Term {
        self.state().active(self.terms())
    }

    /// Execution has UB here if `condition` holds for some choice of its picks.
    fn undefined_when(&mut self, condition: Term, why: &'static str) {
        let when = self.terms().and(self.active(), condition);
        let Execution { run, span, step, .. } = self.execution_mut();
        if when != Term::FALSE {
            run.undefined.push(Undefined { when, why, span: *span, step: *step, access: None });
        }
    }

    /// Notes, for a counterexample to explain, that `rule` makes poison when `condition` holds.
    /// Gives the condition back.
    fn poison_when(&mut self, condition: Term, rule: PoisonRule) -> Term {
        let Execution { run, step, .. } = self.execution_mut();
        if condition != Term::FALSE {
            run.poisons.push(PoisonCause { when: condition, rule, step: *step });
        }
        condition
    }

    /// When `flag` makes poison: never if it is not among `flags`, else when `condition` holds.
    fn poison_by_flag(&mut self, flags: Flags, flag: Flags, condition: impl FnOnce() -> Term) -> Term {
        if flags.contains(flag) { self.poison_when(condition(), PoisonRule::Flag(flag)) } else { Term::FALSE }
    }

    /// Notes that a counterexample that gets here with `condition` true shows nothing.
    fn approximate_when(&mut self, condition: Term, reason: Approximation) {
        let when = self.terms().and(self.active(), condition);
        self.world_mut().approximate(when, reason);
    }

    /// Notes that a run that gets here with `condition` true rests on a rule of the configured
    /// release that others do not share.
    fn release_rule_when(&mut self, condition: Term, rule: &'static str) {
        let when = self.terms().and(self.active(), condition);
        self.world_mut().release_rules.push((when, rule));
    }

    /// Records that a proof rests on `assumption`.
    fn assume(&mut self, assumption: Assumption) {
        self.world_mut().assume(assumption);
    }

    /// Records something that holds in every environment, whatever any function does.
    fn know(&mut self, fact: Term) {
        self.world_mut().know(fact);
    }

    /// Notes, for a counterexample to tell, that the current instruction has an effect if `condition` holds.
    fn trace(&mut self, condition: Term, kind: EffectKind) {
        if let Some(step) = self.execution().step {
            let when = self.terms().and(self.active(), condition);
            self.execution_mut().run.effects.push(Effect { step, when, kind });
        }
    }

    /// The error for a construct, at the current place, that has no encoding.
    fn unsupported<T>(&self, what: impl Into<String>) -> Result<T> {
        Err(Error::Unsupported { what: what.into(), span: self.execution().span })
    }

    /// Applies `rule` with `span` as the place to blame.
    fn at<T>(&mut self, span: Span, rule: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.execution_mut().span, span);
        let result = rule(self);
        self.execution_mut().span = outer;
        result
    }

    /// Applies `rule`, which must leave the state as it is, as if only when `condition` holds.
    fn when<T>(&mut self, condition: Term, rule: impl FnOnce(&mut Self) -> T) -> T {
        let narrower = self.state().path.and(self.terms(), condition);
        let path = std::mem::replace(&mut self.state_mut().path, narrower);
        let result = rule(self);
        self.state_mut().path = path;
        result
    }

    /// Applies `rule` only when `condition` holds.
    fn branch(&mut self, condition: Term, rule: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let mut rule = Some(rule);
        let arms = [condition, self.terms().not(condition)];
        let run_first = |m: &mut Self, arm| {
            rule.take_if(|_| arm == 0).map_or(Ok(()), |rule| rule(m)).map(|()| Value::new())
        };
        self.switch_on(&arms, run_first).map(drop)
    }

    /// Applies `rule` with the index of whichever of the conditions holds; exactly one must.
    fn switch_on(
        &mut self,
        conditions: &[Term],
        mut rule: impl FnMut(&mut Self, usize) -> Result<Value>,
    ) -> Result<Value> {
        let (start, mut edges, mut last) = (self.state().clone(), Vec::new(), Value::new());
        for (index, path) in start.path.fork(self.terms(), conditions).into_iter().enumerate() {
            if path.condition() != Term::FALSE {
                *self.state_mut() = State { path, ..start.clone() };
                last = rule(self, index)?;
                edges.push(Edge { state: self.state().clone(), values: vec![last.clone()] });
            }
        }
        let Some(mut edge) = self.join(edges) else {
            *self.state_mut() = State { running: Term::FALSE, ..start };
            return Ok(last);
        };
        *self.state_mut() = edge.state;
        Ok(edge.values.remove(0))
    }

    /// The one edge that stands for several, if execution may take any.
    fn join(&mut self, edges: Vec<Edge>) -> Option<Edge> {
        Edge::join(self.terms(), &mut self.world_mut().log, edges)
    }
}

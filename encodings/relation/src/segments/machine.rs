//! The machine that executes the segments of both sides: its choices, what it knows, and its questions.
//!
//! The source goes first, since its freedom from UB is what the questions about the target assume. Each variable is
//! universal. The source makes a choice as the target does by taking the same variable, and likewise a pick of undef.

use std::collections::VecDeque;

use refines_ir::{BlockId, Constant, ConstantKind, GlobalId, Instruction, ValueId};
use refines_semantics::execute;
use refines_semantics::machine::{Allocation, CallOperands, Choice, Context, Machine, Observation};
use refines_semantics::memory::{self, GlobalShape};
use refines_semantics::model::{CallSite, Error, Event, Execution, LoopOutline, Result, World};
use refines_semantics::value::{Lane, ObjectId, Reach, Value};
use refines_term::{Op, Substitution, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::accesses::Access;
use super::code::{Code, Point};
use super::folds::Folds;
use super::hoisted::{Visit, Write};
use super::slices::Slices;
use crate::config::{Config, Prover};
use crate::obligation::{Mismatch, Obligation};
use crate::promises::NotedRanges;
use crate::side::Side;

/// The most obligations that are left for a thorough search. A wrong target has more.
const MAX_OPEN: usize = 4;

/// Up to so many passes, each question is asked with the facts of all.
const FEW_PASSES: u32 = 4;

/// A choice, whether it is made for each slice, and what it is about.
type Situation = (Choice, bool, Vec<Term>);

/// Executes segments.
pub struct SegmentMachine<'a, 'm> {
    /// That of the side in hand, with the world.
    pub execution: Execution<'m>,
    other: Execution<'m>,
    pub side: Side,
    pub codes: &'a [Code<'m>; 2],
    config: &'a Config,
    pub prover: &'a mut dyn Prover,
    globals: FxHashMap<&'m str, ObjectId>,
    /// The arguments, as their attributes leave them, and what those say.
    pub arguments: Vec<Value>,
    entry_facts: Vec<Term>,
    /// Whether objects are alive and attributes hold all through the run just as at its start.
    pub is_static: bool,
    /// The unknown value of each root of the target, at any cut.
    pub unknowns: FxHashMap<ValueId, Value>,
    pub slices: Option<Slices>,
    /// The constants with `inrange` that each side has used.
    pub ranges: [NotedRanges; 2],
    pub segment: Segment<'m>,
    /// The obligations that the prover has left open.
    pub open: Vec<Obligation>,
}

/// What belongs to one segment. Pairs hold the source's and then the target's.
pub struct Segment<'m> {
    pub start: [Point; 2],
    /// The target's value that each root of the source has at the start.
    pub partners: FxHashMap<ValueId, ValueId>,
    /// The values at the start, as far as they have been needed.
    pub outer: [FxHashMap<ValueId, Value>; 2],
    /// What holds for every choice of the picks, each with the pass of the source that it comes from.
    pub facts: Vec<(Option<u32>, Term)>,
    falsehoods: FxHashSet<Term>,
    /// The pass of the source that is being executed.
    pub pass: Option<u32>,
    pub passes: u32,
    /// Whether what is being executed is no part of the segment, and leaves no trace in it.
    pub is_aside: bool,
    /// Whether it is a pass of a span, or an instruction on scalable vectors. Either is executed for each slice.
    pub is_in_span: bool,
    pub is_scalable: bool,
    /// Goes up with each pass of a span and each other access. All slices have a turn before any has the next.
    pub turn: u32,
    choices: FxHashMap<Situation, (Vec<Term>, usize)>,
    /// The conditions that the source branches on, and when it does.
    pub branches: FxHashMap<Lane, Term>,
    pub accesses: [Vec<Access<'m>>; 2],
    pub writes: [Vec<Write<'m>>; 2],
    /// The source's ways through a loop that the target has deleted.
    pub visits: Vec<Visit<'m>>,
    /// The unknown counter of the wide loop that it starts in.
    pub counter: Option<Term>,
    /// The objects whose addresses become integers, and when.
    pub exposed: [Vec<(Term, Term)>; 2],
    /// When the current instruction is executed.
    pub guard: Term,
    /// When the target has UB, each with the passes that tell most about it.
    pub undefined: Vec<(Term, Vec<u32>)>,
    pub folds: Folds,
    pub last_pass: Option<LastPass>,
    /// The number of the last pass that the source's loop is sure to make.
    pub last_of_source: Option<Term>,
    /// When the source makes each pass that no mask of the target has been matched with, if it may leave in any.
    pub unmasked: VecDeque<Term>,
    /// Whether a mask has been matched with one.
    pub is_masked: bool,
    /// A change of variables that makes the distance to the source's limit an unknown, in the place of the limit.
    pub by_distance: Option<Substitution>,
    /// Those of the facts that are only about the branches taken and the counter.
    pub control_facts: Vec<Term>,
    /// Those about when the source leaves its loop.
    exit_facts: Vec<Term>,
}

/// What the unknown counter of a wide loop is when the loop ends.
#[derive(Clone, Copy)]
pub struct LastPass {
    pub when: Term,
    pub counter: Term,
    pub value: Term,
}

impl Segment<'_> {
    fn new(start: [Point; 2]) -> Self {
        Self {
            start,
            partners: FxHashMap::default(),
            outer: Default::default(),
            facts: Vec::new(),
            falsehoods: FxHashSet::default(),
            pass: None,
            passes: 1,
            is_aside: false,
            is_in_span: false,
            is_scalable: false,
            turn: 0,
            writes: Default::default(),
            visits: Vec::new(),
            counter: None,
            choices: FxHashMap::default(),
            branches: FxHashMap::default(),
            accesses: Default::default(),
            exposed: Default::default(),
            guard: Term::TRUE,
            undefined: Vec::new(),
            folds: Folds::default(),
            last_pass: None,
            last_of_source: None,
            unmasked: VecDeque::new(),
            is_masked: false,
            by_distance: None,
            control_facts: Vec::new(),
            exit_facts: Vec::new(),
        }
    }
}

impl<'a, 'm> SegmentMachine<'a, 'm> {
    pub fn new(
        t: &'m Terms,
        mut world: World<'m>,
        codes: &'a [Code<'m>; 2],
        config: &'a Config,
        prover: &'a mut dyn Prover,
    ) -> Result<Self> {
        let definitions = [0, 1].map(|side| codes[side].definition);
        let slices = config.loops.in_slices.then(|| Slices::new(t, &mut world, definitions)).transpose()?;
        let execution = Execution::new(t, world, definitions[0], |_| None);
        // The world goes with the side in hand, and this one only holds its place.
        let other =
            Execution::new(t, World::new(t, &definitions, config.options()), definitions[1], |_| None);
        let mut m = Self {
            execution,
            other,
            side: Side::Source,
            codes,
            config,
            prover,
            globals: FxHashMap::default(),
            arguments: Vec::new(),
            entry_facts: Vec::new(),
            is_static: codes.iter().all(Code::only_returns),
            unknowns: FxHashMap::default(),
            slices: slices.map(|(slices, _)| slices),
            ranges: Default::default(),
            segment: Segment::new([Point::Entry; 2]),
            open: Vec::new(),
        };
        if m.world().spaces.target.is_some() || m.world().spaces.has_casts {
            return Err(Error::Declined("the address spaces have rules of their own"));
        }
        let inputs = execute::choose_inputs(&mut m, |_, _, _| {})?;
        // The two headers have the same attributes.
        m.on(Side::Target, |m| execute::enter(m, &inputs).map(|_| m.take_undefined()))?;
        m.arguments = execute::enter(&mut m, &inputs)?;
        m.entry_facts = m.take_undefined().into_iter().map(|when| t.not(when)).collect();
        m.entry_facts.extend(slices.iter().flat_map(|(_, facts)| facts));
        Ok(m)
    }

    /// Forgets the last segment.
    pub fn begin(&mut self, start: [Point; 2]) {
        self.segment = Segment::new(start);
        self.segment.facts.extend(self.entry_facts.iter().map(|&fact| (None, fact)));
    }

    /// The index of the side in hand in a pair.
    pub fn half(&self) -> usize {
        usize::from(self.side == Side::Target)
    }

    pub fn code(&self) -> &'a Code<'m> {
        &self.codes[self.half()]
    }

    /// Does `work` on that side.
    pub fn on<T>(&mut self, side: Side, work: impl FnOnce(&mut Self) -> T) -> T {
        let turn = |m: &mut Self, side| {
            if std::mem::replace(&mut m.side, side) != side {
                std::mem::swap(&mut m.execution, &mut m.other);
                std::mem::swap(&mut m.execution.world, &mut m.other.world);
            }
        };
        let outer = self.side;
        turn(self, side);
        let result = work(self);
        turn(self, outer);
        result
    }

    /// Does `work` that is no part of the segment. Gives the facts that its freedom from UB would add.
    pub fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Vec<Term>)> {
        let was_aside = std::mem::replace(&mut self.segment.is_aside, true);
        let pending = std::mem::take(&mut self.execution.run.undefined);
        let (known, guard) = (self.segment.facts.len(), self.segment.guard);
        let result = work(self);
        (self.execution.run.undefined, self.segment.is_aside, self.segment.guard) =
            (pending, was_aside, guard);
        Ok((result?, self.segment.facts.drain(known..).map(|(_, fact)| fact).collect()))
    }

    pub fn take_undefined(&mut self) -> Vec<Term> {
        self.execution.run.undefined.drain(..).map(|undefined| undefined.when).collect()
    }

    /// Takes the UB of the rules that have just been applied: the source has none, and the target must have none.
    pub fn settle_undefined(&mut self, passes: &[u32]) {
        let (t, guard, undefined) = (self.terms(), self.segment.guard, self.take_undefined());
        match self.side {
            Side::Source => undefined.into_iter().for_each(|when| self.deny(t.and(guard, when))),
            Side::Target if undefined.is_empty() => {}
            Side::Target => self.segment.undefined.push((t.and(guard, t.any(undefined)), passes.to_vec())),
        }
    }

    /// Adds the fact that a condition never holds.
    pub fn deny(&mut self, condition: Term) {
        let t = self.terms();
        for part in disjuncts(t, condition) {
            if !self.segment.falsehoods.contains(&part) {
                self.segment.facts.push((self.segment.pass, t.not(part)));
                self.segment.falsehoods.extend((!self.segment.is_aside).then_some(part));
            }
        }
    }

    /// The same for a condition that is only about the counter.
    pub fn deny_control(&mut self, condition: Term) {
        self.deny(condition);
        self.segment.control_facts.push(self.execution.terms.not(condition));
    }

    /// The same for a condition that is about when the source leaves its loop.
    pub fn deny_exit(&mut self, condition: Term) {
        self.deny(condition);
        self.segment
            .exit_facts
            .extend((condition != Term::FALSE).then(|| self.execution.terms.not(condition)));
    }

    /// The condition without those of its cases that plainly never hold.
    pub fn reduced(&self, condition: Term) -> Term {
        let (t, parts) = (self.terms(), disjuncts(self.terms(), condition));
        let is_false = |part: &Term| self.segment.falsehoods.contains(part);
        if parts.iter().any(is_false) {
            t.any(parts.into_iter().filter(|part| !is_false(part)))
        } else {
            condition
        }
    }

    /// The facts of the start, and those of the passes that `is_wanted`.
    pub fn facts_of(&self, is_wanted: impl Fn(u32) -> bool) -> Vec<Term> {
        let own = self.segment.facts.iter().filter(|(pass, _)| pass.is_none_or(&is_wanted));
        own.map(|&(_, fact)| fact).collect()
    }

    /// Whether those facts show that a condition never holds.
    pub fn refutes(&mut self, condition: Term, mut facts: Vec<Term>) -> bool {
        facts.extend(&self.world().facts);
        self.prover.refutes(condition, &facts)
    }

    /// Whether a condition surely never holds. The facts of those passes may help to show it.
    pub fn never(&mut self, condition: Term, passes: &[u32]) -> bool {
        let (condition, is_short) = (self.reduced(condition), self.segment.passes <= FEW_PASSES);
        condition == Term::FALSE
            || self.refutes(condition, self.facts_of(|pass| is_short || passes.contains(&pass)))
    }

    /// Whether the branches taken and the bounds of the counter show that a condition never holds. Most do that concern only
    /// the counter, and it is far easier without the facts about memory.
    pub fn never_by_control(&mut self, condition: Term) -> bool {
        let condition = self.in_last_pass(self.reduced(condition));
        condition == Term::FALSE || self.refutes_by_distance(condition, self.segment.control_facts.clone())
    }

    fn refutes_by_distance(&mut self, mut condition: Term, mut facts: Vec<Term>) -> bool {
        facts.extend(&self.world().facts);
        if let Some(change) = &mut self.segment.by_distance {
            facts
                .iter_mut()
                .chain([&mut condition])
                .for_each(|it| *it = change.apply(self.execution.terms, *it));
        }
        self.prover.refutes(condition, &facts)
    }

    /// The same, for a condition about where the source goes.
    pub fn never_by_exits(&mut self, condition: Term) -> bool {
        let facts = [&self.segment.control_facts[..], &self.segment.exit_facts].concat();
        self.never_by_control(condition)
            || !self.segment.exit_facts.is_empty()
                && self.refutes_by_distance(self.in_last_pass(self.reduced(condition)), facts)
    }

    /// The same condition. If it says that a wide loop ends, it has the counter's last value in the counter's place.
    fn in_last_pass(&self, condition: Term) -> Term {
        let t = self.terms();
        let is_implied = |last: &LastPass| disjuncts(t, t.not(condition)).contains(&t.not(last.when));
        let Some(LastPass { when, counter, value }) = self.segment.last_pass.filter(is_implied) else {
            return condition;
        };
        let mut last = Substitution::anywhere();
        last.insert(counter, value);
        t.and(when, last.apply(t, condition))
    }

    /// The same, with all facts if those do not do.
    pub fn never_at_all(&mut self, condition: Term, passes: &[u32]) -> bool {
        self.never(condition, passes)
            || self.segment.passes > FEW_PASSES && self.refutes(condition, self.facts_of(|_| true))
    }

    /// Makes it part of the proof that a condition never holds. `claim` says what the target then keeps to.
    pub fn require_never(&mut self, condition: Term, passes: &[u32], claim: &'static str) -> Result<()> {
        if self.never_at_all(condition, passes) {
            return Ok(());
        }
        self.leave_open(condition, self.facts_of(|_| true), claim)
    }

    /// Makes it an obligation that a condition never holds together with the facts.
    pub fn leave_open(&mut self, condition: Term, facts: Vec<Term>, claim: &'static str) -> Result<()> {
        self.check_time()?;
        if self.open.len() == MAX_OPEN || condition == Term::TRUE {
            return Err(Error::Declined(claim));
        }
        let when = self.terms().and(condition, self.terms().all(facts));
        self.open.push(Obligation::never(Mismatch::Claim(claim.to_owned()), when));
        Ok(())
    }

    pub fn check_time(&self) -> Result<()> {
        if self.prover.has_passed(self.config.deadline) { Err(Error::Timeout) } else { Ok(()) }
    }

    /// When the target's lane does not refine the source's.
    pub fn mismatch(&self, ours: Lane, theirs: Lane) -> Term {
        let t = self.terms();
        let (of_source, of_target) = (disjuncts(t, ours.poison), disjuncts(t, self.reduced(theirs.poison)));
        let is_new = of_target.into_iter().filter(|part| !of_source.contains(part));
        t.and(t.not(ours.poison), t.or(t.any(is_new), differs(t, ours, theirs)))
    }
}

/// Whether two lanes have other bits or another provenance.
pub fn differs(t: &Terms, a: Lane, b: Lane) -> Term {
    let arguments = a.provenance.zip(b.provenance).map(|(a, b)| t.ne(a.argument, b.argument));
    t.or(a.differs(t, b), arguments.unwrap_or(Term::FALSE))
}

/// Whether a constant is an expression, or has one as a member.
fn is_computed(constant: &Constant) -> bool {
    match constant.kind() {
        ConstantKind::Aggregate(members) => members.iter().any(is_computed),
        kind => matches!(kind, ConstantKind::Expr { .. }),
    }
}

/// The cases of a condition.
fn disjuncts(t: &Terms, condition: Term) -> Vec<Term> {
    let (mut pending, mut found, mut seen) = (vec![condition], Vec::new(), FxHashSet::default());
    while let Some(term) = pending.pop() {
        let operands = t.operands(term);
        match t.op(term) {
            _ if term == Term::FALSE || !seen.insert(term) => {}
            Op::Or => pending.extend(operands),
            Op::Not if t.op(operands[0]) == Op::And => {
                pending.extend(t.operands(operands[0]).into_iter().map(|part| t.not(part)))
            }
            _ => found.push(term),
        }
    }
    found
}

impl<'m> Context<'m> for SegmentMachine<'_, 'm> {
    fn execution(&self) -> &Execution<'m> {
        &self.execution
    }

    fn execution_mut(&mut self) -> &mut Execution<'m> {
        &mut self.execution
    }
}

impl<'m> Machine<'m> for SegmentMachine<'_, 'm> {
    /// The target's choices about the same terms take the variables of the source's, each once.
    fn choose(&mut self, choice: Choice, about: &[Term], default: Term) -> Term {
        let (t, width) = (self.terms(), self.terms().width(default));
        if self.segment.is_aside {
            return t.var(width);
        }
        let is_of_slice = self.segment.is_in_span || self.segment.is_scalable;
        let (variables, taken) =
            self.segment.choices.entry((choice, is_of_slice, about.to_vec())).or_default();
        if self.side == Side::Source {
            variables.push(t.var(width));
            return variables[variables.len() - 1];
        }
        *taken += 1;
        variables.get(*taken - 1).copied().filter(|&it| t.width(it) == width).unwrap_or_else(|| t.var(width))
    }

    /// Any value stands for the member, which only equal sets share.
    fn fix_undef(&mut self, value: &[Lane]) -> Value {
        let fix = |&lane: &Lane| {
            let (t, varies) = (self.terms(), self.may_vary(lane));
            let (whole, mut parts) = (lane.terms().collect::<Vec<_>>(), Vec::new());
            self.plain_lane(lane).map(|plain| {
                parts.push(t.int(8, parts.len() as u64));
                let about = [&whole[..], &parts[..]].concat();
                if varies == Term::FALSE {
                    plain
                } else {
                    t.ite(varies, self.choose(Choice::Undef, &about, plain), plain)
                }
            })
        };
        value.iter().map(fix).collect()
    }

    fn allocate(&mut self, _: &Allocation<'m>) -> Result<(ObjectId, Term)> {
        Err(Error::Declined("a segment allocates an object"))
    }

    fn global(&mut self, id: GlobalId) -> Result<ObjectId> {
        let (module, global) = (self.module(), self.module().global(id));
        if !self.globals.contains_key(global.name.as_str()) {
            let shape = GlobalShape { is_hidden: false, ..GlobalShape::of(module, id) };
            let object = memory::add_global(self, global, shape);
            self.globals.insert(&global.name, object);
        }
        Ok(self.globals[global.name.as_str()])
    }

    fn constant(&mut self, constant: &Constant) -> Result<Value> {
        let value = execute::constant_value(self, constant)?;
        let (at, noted) = (self.half(), std::mem::take(&mut self.execution.world.ranges));
        self.ranges[at].extend(noted);
        if self.slices.is_some() && constant.ty().is_scalable() && is_computed(constant) {
            return Err(Error::Declined("a scalable constant is an expression"));
        }
        if value.iter().any(|lane| lane.provenance.is_some_and(|of| of.reach.has(Reach::WILDCARD))) {
            return Err(Error::Declined("a pointer is made from an integer"));
        }
        Ok(value)
    }

    fn call(&mut self, site: &CallSite<'m>, operands: &CallOperands<'_>) -> Result<Value> {
        execute::run_callee(self, site, operands)
    }

    fn event(&mut self, _: Event, _: Option<BlockId>) -> Result<Value> {
        Err(Error::Declined("a segment has an event"))
    }

    fn run_loop(&mut self, _: &LoopOutline) -> Result<()> {
        Err(Error::Declined("a segment has a loop"))
    }

    fn simplify(&mut self, _: &'m Instruction, _: &[Value], _: &mut Value) -> Result<()> {
        Ok(())
    }

    fn notice(&mut self, observation: Observation<'_, 'm>) {
        if let Observation::Exposed(_, pointer) = observation
            && let Some(of) = pointer.provenance.filter(|_| !self.segment.is_aside)
        {
            let at = self.half();
            self.segment.exposed[at].push((self.segment.guard, of.object));
        }
    }
}

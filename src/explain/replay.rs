//! The two runs that a model describes: which steps are executed, and what their terms come to.

use std::cell::RefCell;

use refines_ir::{Body, Instruction, Op, Span};
use refines_relation::marks::PICK;
use refines_relation::{Definition, EffectKind, Encoding, Lane, Run, Side, Step, Undefined};
use refines_term::{Bits, Evaluator, Model, Substitution, Term, Terms};
use rustc_hash::FxHashMap;

use crate::refine::Search;

/// In longer runs, the uses of undef are not told apart: that takes time quadratic in the length.
const MAX_STEPS_WITH_PICKS: usize = 2000;

/// Both runs.
pub(super) struct Replay<'a> {
    pub t: &'a Terms,
    pub encoding: &'a Encoding<'a>,
    pub model: &'a Model,
    pub source: Trace<'a>,
    pub target: Trace<'a>,
    /// Whether to work out the value that each use of undef takes.
    pub follows_picks: bool,
    evaluator: RefCell<Evaluator<'a>>,
}

/// One side's run.
pub(super) struct Trace<'a> {
    pub definition: Definition<'a>,
    pub run: &'a Run<'a>,
    /// The indices of the steps that are executed, in order.
    pub executed: Vec<usize>,
    /// The effects that happen, each with its step, in order.
    pub effects: Vec<(usize, EffectKind)>,
    /// The executed steps of each instruction, by where it is written.
    executions: FxHashMap<Span, Vec<usize>>,
}

/// Values that some picks have instead of those in the model.
pub(super) type Picks = Vec<(Term, Bits)>;

/// The value of one lane.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Scalar {
    pub bits: Bits,
    pub is_poison: bool,
    /// The number of the object that it points into.
    pub object: Option<Bits>,
    /// Whether it is a pointer that was made from an integer.
    pub is_wildcard: bool,
    pub undef: Undef,
}

/// How far a value depends on undef.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Undef {
    No,
    Partly,
    Wholly,
}

impl<'a> Replay<'a> {
    pub fn new(search: &'a Search<'_, '_>, model: &'a Model) -> Self {
        let (t, encoding) = (search.terms, &search.encoding);
        let mut evaluator = Evaluator::new(t, model);
        let source = Trace::new(search.source, &encoding.source, &mut evaluator);
        let target = Trace::new(search.target, &encoding.target, &mut evaluator);
        let follows_picks = source.executed.len().max(target.executed.len()) <= MAX_STEPS_WITH_PICKS
            && encoding.undefs().sets().any(|set| evaluator.holds(set.varies));
        Self { t, encoding, model, source, target, follows_picks, evaluator: RefCell::new(evaluator) }
    }

    pub fn trace(&self, side: Side) -> &Trace<'a> {
        match side {
            Side::Source => &self.source,
            Side::Target => &self.target,
        }
    }

    pub fn step(&self, side: Side, index: usize) -> &'a Step<'a> {
        &self.trace(side).run.steps[index]
    }

    /// What a report calls one side.
    pub fn name(&self, side: Side) -> String {
        match side {
            _ if self.source.definition.function.name != self.target.definition.function.name => {
                format!("@{}", self.trace(side).definition.function.name)
            }
            Side::Source => "the source".to_owned(),
            Side::Target => "the target".to_owned(),
        }
    }

    pub fn value(&self, term: Term) -> Bits {
        self.evaluator.borrow_mut().value(term)
    }

    pub fn holds(&self, condition: Term) -> bool {
        !self.value(condition).is_zero()
    }

    /// The value of a term, where some picks have other values.
    pub fn value_with(&self, term: Term, picks: &Picks) -> Bits {
        let mut substitution = Substitution::new(PICK);
        picks.iter().for_each(|(pick, value)| substitution.insert(*pick, self.t.constant(value.clone())));
        self.value(if picks.is_empty() { term } else { substitution.apply(self.t, term) })
    }

    pub fn holds_with(&self, condition: Term, picks: &Picks) -> bool {
        !self.value_with(condition, picks).is_zero()
    }

    pub fn scalar(&self, lane: Lane, picks: &Picks) -> Scalar {
        Scalar {
            bits: self.value_with(lane.bits, picks),
            is_poison: self.holds_with(lane.poison, picks),
            object: lane.provenance.map(|of| self.value_with(of.object, picks)),
            is_wildcard: lane.provenance.is_some_and(|of| self.holds_with(of.is_wildcard(self.t), picks)),
            undef: self.undef(lane.bits),
        }
    }

    /// The picks in some terms that have a choice, in order of their sets and numbers.
    pub fn open_picks(&self, terms: &[Term]) -> Vec<Term> {
        let undefs = self.encoding.undefs();
        let mut picks = if self.follows_picks { self.t.variables(terms, PICK) } else { Vec::new() };
        picks.retain(|&pick| self.holds(undefs.set(undefs.owner(pick).0).varies));
        picks.sort_by_key(|&pick| undefs.owner(pick));
        picks
    }

    /// Tries a few other values for the picks. That may miss a dependence, but invents none.
    fn undef(&self, term: Term) -> Undef {
        let picks = self.open_picks(&[term]);
        let Some(&first) = picks.first() else { return Undef::No };
        let with = |change: &dyn Fn(Term, Bits) -> Bits| {
            self.value_with(term, &picks.iter().map(|&pick| (pick, change(pick, self.value(pick)))).collect())
        };
        let (value, flipped) = (self.value(term), with(&|_, bits| bits.not()));
        if flipped == value.not() {
            return Undef::Wholly;
        }
        let others = [
            flipped,
            with(&|_, bits| Bits::zero(bits.width())),
            with(&|_, bits| Bits::one(bits.width())),
            with(&|pick, bits| if pick == first { bits.not() } else { bits }),
        ];
        if others.iter().all(|other| *other == value) { Undef::No } else { Undef::Partly }
    }

    /// The first UB of the target, with the step at which it comes about.
    pub fn first_undefined(&self) -> Option<(usize, &'a Undefined)> {
        let step = |undefined: &Undefined| match self.target.parameter_at(undefined.span) {
            _ if undefined.step.is_some() => undefined.step,
            Some(_) => None,
            None => Some(self.target.last()),
        };
        let holding = self.target.run.undefined.iter().filter(|undefined| self.holds(undefined.when));
        let first = holding.min_by_key(|undefined| step(undefined))?;
        Some((step(first).unwrap_or(0), first))
    }
}

impl<'a> Trace<'a> {
    fn new(definition: Definition<'a>, run: &'a Run<'a>, evaluator: &mut Evaluator<'_>) -> Self {
        let executed: Vec<usize> =
            (0..run.steps.len()).filter(|&index| evaluator.holds(run.steps[index].active)).collect();
        let mut executions: FxHashMap<Span, Vec<usize>> = FxHashMap::default();
        for &index in &executed {
            executions.entry(run.steps[index].instruction.span).or_default().push(index);
        }
        let effects = run.effects.iter().filter(|effect| evaluator.holds(effect.when));
        let effects = effects.map(|effect| (effect.step, effect.kind)).collect();
        Self { definition, run, executed, effects, executions }
    }

    pub fn body(&self) -> &'a Body {
        self.definition.function.body.as_ref().expect("the function has a body")
    }

    /// The step at which the run ends.
    pub fn last(&self) -> usize {
        self.executed.last().copied().unwrap_or(0)
    }

    /// The executed steps up to and including `last`.
    pub fn until(&self, last: usize) -> &[usize] {
        &self.executed[..self.executed.partition_point(|&step| step <= last)]
    }

    /// The executed steps before that one, the latest first.
    pub fn before(&self, step: usize) -> impl Iterator<Item = usize> {
        self.until(step).iter().rev().copied().filter(move |&earlier| earlier < step)
    }

    /// The effects of the steps up to and including `last`.
    pub fn effects_until(&self, last: usize) -> impl DoubleEndedIterator<Item = (usize, EffectKind)> {
        self.effects[..self.effects.partition_point(|&(step, _)| step <= last)].iter().copied()
    }

    /// The effects of one step.
    pub fn effects_of(&self, step: usize) -> impl Iterator<Item = EffectKind> {
        self.effects_until(step).rev().take_while(move |&(by, _)| by == step).map(|(_, kind)| kind)
    }

    /// The steps that execute an instruction.
    pub fn executions(&self, instruction: &Instruction) -> &[usize] {
        self.executions.get(&instruction.span).map_or(&[], Vec::as_slice)
    }

    /// Whether a step belongs to the function itself, and not to a callee.
    pub fn is_own(&self, step: usize) -> bool {
        self.run.steps[step].function.id == self.definition.function.id
    }

    /// The position of the parameter whose text holds `span`.
    pub fn parameter_at(&self, span: Span) -> Option<usize> {
        self.definition.function.params.iter().position(|parameter| encloses(parameter.span, span))
    }
}

/// The body that a step's instruction lies in.
pub(super) fn body_of<'a>(step: &Step<'a>) -> &'a Body {
    step.function.body.as_ref().expect("an executed function has a body")
}

/// What a step gives, returns or stores.
pub(super) fn output<'s>(step: &'s Step<'_>) -> &'s [Lane] {
    match (&step.instruction.op, step.operands.first()) {
        (Op::Store { .. } | Op::Ret { .. }, Some(value)) => value,
        _ => &step.result,
    }
}

pub(super) fn encloses(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

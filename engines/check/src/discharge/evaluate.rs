//! Evaluates an encoding in a model, to give a counterexample that needs no terms.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};

use refines_relation::marks::{PICK, SOURCE_COMMITMENT};
use refines_relation::{
    self as symbolic, Convention, CountAt, Definition, EffectKind, Encoding, Lane, Obligation, PoisonCause,
    PoisonRule, Side,
};
use refines_term::{Bits, Evaluator, Model, Substitution, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use refines_solve::Effort;

use super::picks::Replay;
use super::{Discharger, Refutation, shrink};
use crate::counterexample::{
    CountedObject, Counterexample, Effect, Extent, Location, Mismatch, Object, Origin, Point, Run, Scalar,
    Step, Undef, Undefined, Values, Violation,
};

/// In longer runs, the uses of undef are not told apart: that takes time quadratic in the length.
const MAX_STEPS_WITH_PICKS: usize = 2000;

/// How many lanes are tested for depending on undef, from the end of the runs.
const MAX_UNDEF_TESTS: usize = 1000;

/// How many steps of a run are evaluated again for the uses of their results, from its end.
const MAX_REEVALUATIONS: usize = 300;

/// How far from a byte that differs its neighbours are evaluated.
const NEIGHBOURS: i64 = 15;

/// Values that some picks have instead of those in the model.
type Picks = Vec<(Term, Bits)>;

struct Evaluation<'a> {
    t: &'a Terms,
    encoding: &'a Encoding<'a>,
    model: &'a Model,
    evaluator: RefCell<Evaluator<'a>>,
    /// For the source and the target, the encoding's index of each step that is executed.
    executed: [Vec<usize>; 2],
    follows_picks: bool,
    undef_tests: Cell<usize>,
    undefs: RefCell<FxHashMap<Term, Undef>>,
    poison_ids: RefCell<FxHashMap<Term, usize>>,
    /// The numbers of the objects that have been mentioned.
    objects: RefCell<FxHashSet<Bits>>,
}

impl<'m> Discharger<'_, 'm> {
    /// Shrinks a refutation and evaluates both runs in it.
    pub fn counterexample(&mut self, refutation: Refutation) -> Counterexample<'m> {
        let Refutation { obligation, model } = shrink::shrink(self, refutation);
        let (t, encoding, budget) = (self.terms, &self.encoding, self.budget(Effort::Quick));
        let mut replay = Replay { t, encoding, model: &model, solver: &mut self.solver, budget };
        let matchable = self.witnesses.matchable_lanes(&mut replay, obligation);
        let e = Evaluation::new(t, encoding, &model);
        let arguments = encoding.arguments.iter().map(|lanes| e.scalars(lanes, &Picks::new())).collect();
        let violation = e.violation(&encoding.obligations()[obligation], &matchable);
        let (target, source) = (e.run(Side::Target, self.target), e.run(Side::Source, self.source));
        let objects = encoding.objects().iter().map(|known| Object {
            name: known.name.clone(),
            kind: known.kind,
            number: e.object(known.number),
            address: e.value(known.address),
        });
        let counted = encoding.counted_objects().iter().find(|object| e.holds(object.is_at_fault));
        let mut found = Counterexample {
            undefined: e.first_undefined(&target),
            objects: objects.collect(),
            extents: FxHashMap::default(),
            errno: e.value(encoding.errno()),
            counted: counted.map(|object| CountedObject {
                number: e.object(object.number),
                source: e.counts(Side::Source, &object.source),
                target: e.counts(Side::Target, &object.target),
            }),
            vscale: encoding.uses_vscale().then_some(self.config.vscale),
            release_rules: encoding
                .release_rules()
                .iter()
                .filter(|it| e.holds(it.0))
                .map(|it| it.1)
                .collect(),
            has_address_spaces: encoding.has_address_spaces(),
            follows_undef: e.follows_picks,
            arguments,
            source,
            target,
            violation,
        };
        if e.follows_picks {
            e.follow_uses(&mut found, Side::Target);
            e.follow_uses(&mut found, Side::Source);
        }
        for number in e.objects.take() {
            let extent = encoding.extent(t, t.constant(number.clone()));
            let [address, size, death] =
                [extent.address, extent.size, extent.death].map(|term| e.value(term));
            found.extents.insert(number, Extent { address, size, death });
        }
        found
    }
}

fn is_short(executed: &[Vec<usize>; 2]) -> bool {
    executed.iter().all(|steps| steps.len() <= MAX_STEPS_WITH_PICKS)
}

impl<'a> Evaluation<'a> {
    fn new(t: &'a Terms, encoding: &'a Encoding<'a>, model: &'a Model) -> Self {
        let plain = Self::of_terms(t, encoding, model, false);
        let executed = [&encoding.source, &encoding.target].map(|run| {
            (0..run.steps.len()).filter(|&index| index == 0 || plain.holds(run.steps[index].active)).collect()
        });
        let follows_picks =
            is_short(&executed) && encoding.undefs().sets().any(|set| plain.holds(set.varies));
        Self { executed, follows_picks, ..plain }
    }

    /// An evaluation that knows no steps.
    fn of_terms(t: &'a Terms, encoding: &'a Encoding<'a>, model: &'a Model, follows_picks: bool) -> Self {
        let evaluator = RefCell::new(Evaluator::new(t, model));
        let (executed, undef_tests, undefs, poison_ids, objects) = Default::default();
        Self {
            t,
            encoding,
            model,
            evaluator,
            executed,
            follows_picks,
            undef_tests,
            undefs,
            poison_ids,
            objects,
        }
    }

    fn side(&self, side: Side) -> (&'a symbolic::Run<'a>, &[usize]) {
        match side {
            Side::Source => (&self.encoding.source, &self.executed[0]),
            Side::Target => (&self.encoding.target, &self.executed[1]),
        }
    }

    /// The position in the run of one of the encoding's steps.
    fn position(&self, side: Side, step: usize) -> usize {
        self.side(side).1.partition_point(|&executed| executed <= step) - 1
    }

    fn run<'m>(&self, side: Side, definition: Definition<'m>) -> Run<'m> {
        let (run, executed) = self.side(side);
        let mut causes: FxHashMap<Option<usize>, Vec<&PoisonCause>> = FxHashMap::default();
        run.poisons.iter().for_each(|cause| causes.entry(cause.step).or_default().push(cause));
        // The encoding's references to the IR last only as long as its terms, so they are looked up anew.
        let mut instructions = FxHashMap::default();
        let mut indexed = FxHashSet::default();
        let step = |&index: &usize| {
            let symbolic::Step { function, block, instruction, iteration, .. } = run.steps[index];
            let function = match std::ptr::eq(function, definition.function) {
                true => definition.function,
                false => definition.module.global(function.id).as_function().expect("a callee is a function"),
            };
            if indexed.insert(std::ptr::from_ref(function)) {
                let all = function.body.iter().flat_map(|body| body.instructions());
                instructions.extend(all.map(|it| (std::ptr::from_ref(it), it)));
            }
            let instruction = instructions[&std::ptr::from_ref(instruction)];
            let values = self.values(
                side,
                index,
                causes.get(&Some(index)).into_iter().flatten().copied(),
                &Picks::new(),
            );
            Step { function, block, instruction, iteration, values }
        };
        let mut steps: Vec<Step<'m>> = executed.iter().rev().map(step).collect();
        steps.reverse();
        let effects = run.effects.iter().filter(|effect| self.holds(effect.when));
        let effects = effects.map(|effect| (self.position(side, effect.step), self.effect(effect.kind)));
        let attributes = causes.get(&None).into_iter().flatten().filter_map(|cause| match cause.rule {
            PoisonRule::Annotation(span) if self.holds(cause.when) => Some(span),
            _ => None,
        });
        Run::new(definition, steps, effects.collect(), attributes.collect())
    }

    fn values(
        &self,
        side: Side,
        index: usize,
        causes: impl Iterator<Item = &'a PoisonCause>,
        picks: &Picks,
    ) -> Values {
        let (run, executed) = self.side(side);
        let step = &run.steps[index];
        let causes: Vec<_> = causes.filter(|cause| self.holds_with(cause.when, picks)).collect();
        let is_ambiguous = causes.len() > 1 && executed.len() <= MAX_STEPS_WITH_PICKS;
        let cones: Vec<_> =
            step.result.iter().filter(|_| is_ambiguous).map(|lane| self.t.cone(&[lane.poison])).collect();
        let lanes = |when| (0..cones.len()).filter(|&lane| cones[lane].contains(&when)).collect();
        Values {
            result: self.scalars(&step.result, picks),
            operands: step.operands.iter().map(|lanes| self.scalars(lanes, picks)).collect(),
            poison_causes: causes.iter().map(|cause| (cause.rule, lanes(cause.when))).collect(),
            choices: Vec::new(),
        }
    }

    /// Evaluates definitions again for each use, since two uses of undef may see two values.
    fn follow_uses(&self, found: &mut Counterexample<'_>, side: Side) {
        let (run, executed) = self.side(side);
        let (mut choices, mut pending, mut roots) =
            (vec![Picks::new()], VecDeque::new(), (0..executed.len()).rev());
        while let Some(point) =
            pending.pop_front().or_else(|| roots.next().map(|step| Point::new(side, step)))
        {
            let done = &found.run(side).values_by_choice;
            if done.len() >= MAX_REEVALUATIONS {
                break;
            }
            if done.contains_key(&(point.step, point.choice)) {
                continue;
            }
            let (index, picks) = (executed[point.step], choices[point.choice].clone());
            let mut values = self.values(
                side,
                index,
                run.poisons.iter().filter(|cause| cause.step == Some(index)),
                &picks,
            );
            for (position, operand, user) in found.uses(side, point.step) {
                let Some(definition) = found.definition(side, user, operand) else { continue };
                let used = run.steps[index].operands.get(position).unwrap_or(&run.steps[index].result);
                let picks = self.renumbered(&picks, used, &run.steps[executed[definition]].result);
                let choice = choices.iter().position(|known| *known == picks).unwrap_or_else(|| {
                    choices.push(picks);
                    choices.len() - 1
                });
                values.choices.push((position, choice));
            }
            let evaluated = if side == Side::Source { &mut found.source } else { &mut found.target };
            evaluated.values_by_choice.insert((point.step, point.choice), values);
            pending.extend(found.feeds(&point).into_iter().filter_map(|feed| match feed.origin {
                Origin::Step(earlier) => Some(earlier),
                _ => None,
            }));
            pending.extend(found.supplier(&point).into_iter().chain(found.caller(&point)));
        }
    }

    /// An operand is its definition with the picks renumbered, in the same order. This gives the picks of
    /// the definition the values that this use of it has.
    fn renumbered(&self, picks: &Picks, used: &[Lane], defined: &[Lane]) -> Picks {
        if used == defined {
            return picks.clone();
        }
        let picks_of = |lanes: &[Lane]| {
            self.open_picks(&lanes.iter().flat_map(|lane| lane.terms()).collect::<Vec<Term>>())
        };
        let (used, defined) = (picks_of(used), picks_of(defined));
        let set = |pick: &Term| self.encoding.undefs().owner(*pick).0;
        if !used.iter().map(set).eq(defined.iter().map(set)) {
            return picks.clone();
        }
        defined.into_iter().zip(used).map(|(own, used)| (own, self.value_with(used, picks))).collect()
    }

    fn effect(&self, kind: EffectKind) -> Effect {
        match kind {
            EffectKind::Read(at, len) => Effect::Read(self.location(at), self.value(len)),
            EffectKind::Write(at, len) => Effect::Write(self.location(at), self.value(len)),
            EffectKind::Clobber(object) => Effect::Clobber(object.map(|it| self.object(it))),
            EffectKind::Free(object) => Effect::Free(self.object(object)),
            EffectKind::Tick(time) => Effect::Tick(self.value(time)),
            EffectKind::Answer { event, halts, unwinds } => Effect::Answer {
                event: event.map(|it| self.value(it)),
                halts: self.holds(halts),
                unwinds: self.holds(unwinds),
            },
        }
    }

    /// A lane that is `matchable` differs only in the run of the source that is shown.
    fn violation(&self, obligation: &Obligation, matchable: &[(Lane, Lane)]) -> Violation {
        use symbolic::Mismatch as Kind;
        let lanes = &obligation.lanes;
        let failing = |conventions: &[Convention], spared: &[(Lane, Lane)]| {
            lanes.iter().position(|&(source, target)| {
                !spared.contains(&(source, target))
                    && !self.holds(obligation.refines(self.t, conventions, source, target))
            })
        };
        let failing_lane = failing(&Convention::ALL, matchable)
            .or_else(|| failing(&[], matchable))
            .or_else(|| failing(&[], &[]))
            .unwrap_or(0);
        let is_chosen = |term| self.t.marks(term) & SOURCE_COMMITMENT != 0;
        Violation {
            kind: match obligation.kind.clone() {
                Kind::Undefined(_) => Mismatch::Undefined,
                Kind::Result(ty) => Mismatch::Result(ty),
                Kind::Argument(position, ty) => Mismatch::Argument(position, ty),
                Kind::Memory(at) => Mismatch::Memory(self.location(at), self.neighbours(at, lanes[0].into())),
                Kind::Liveness(object) => Mismatch::Liveness(self.object(object)),
                Kind::MissingEvent | Kind::Ending(_) => Mismatch::Event,
                Kind::ExtraCall => Mismatch::ExtraCall,
                Kind::Claim(claim) => Mismatch::Claim(claim),
                Kind::Count(clause) => Mismatch::Count(clause),
                Kind::Induction(_) => unreachable!("a failed induction refutes nothing"),
            },
            source_step: obligation.source_step.map(|step| self.position(Side::Source, step)),
            target_step: obligation.target_step.map(|step| self.position(Side::Target, step)),
            lanes: lanes.iter().map(|&(a, b)| [a, b].map(|lane| self.scalar(lane, &Picks::new()))).collect(),
            source_chooses: lanes.get(failing_lane).is_some_and(|(source, _)| source.terms().any(is_chosen)),
            failing_lane,
        }
    }

    /// Both sides' bytes around `at`, as far as a write of `at` reaches. `bytes` are those at `at`.
    fn neighbours(&self, at: symbolic::Location, bytes: [Lane; 2]) -> BTreeMap<i64, [Scalar; 2]> {
        let (address, mut first, mut last) = (self.value(at.address), 0, 0);
        for effect in self.encoding.source.effects.iter().chain(&self.encoding.target.effects) {
            if let EffectKind::Write(start, len) = effect.kind
                && self.holds(effect.when)
                && let Some(before) = address.sub(&self.value(start.address)).to_u64()
                && let Some(after) =
                    self.value(len).to_u64().and_then(|len| len.checked_sub(before)?.checked_sub(1))
            {
                first = first.min(-(before.min(NEIGHBOURS as u64) as i64));
                last = last.max(after.min(NEIGHBOURS as u64) as i64);
            }
        }
        let at_offset = |offset| {
            let mut model = self.model.clone();
            model.set(at.address, address.add(&Bits::from_i64(address.width(), offset)));
            // Which bytes are undef depends on the address too.
            let there = Evaluation::of_terms(self.t, self.encoding, &model, is_short(&self.executed));
            (offset, bytes.map(|byte| there.scalar(Lane::new(byte.bits, byte.poison), &Picks::new())))
        };
        (first..=last).map(at_offset).collect()
    }

    fn first_undefined(&self, target: &Run<'_>) -> Option<Undefined> {
        let position = |it: &symbolic::Undefined| it.step.map(|step| self.position(Side::Target, step));
        let holding = self.encoding.target.undefined.iter().filter(|it| self.holds(it.when));
        let first = holding.min_by_key(|it| {
            position(it).or_else(|| target.parameter_at(it.span).is_none().then(|| target.last()))
        })?;
        let access = first.access.map(|(at, len)| (self.location(at), self.value(len)));
        Some(Undefined { why: first.why, span: first.span, step: position(first), access })
    }

    fn counts(&self, side: Side, counts: &[CountAt]) -> Vec<(usize, [u64; 2])> {
        // Other code may give up more references than keep the object alive.
        let number = |term| Some(self.value(term)).filter(|it| !it.is_negative()).and_then(|it| it.to_u64());
        let evaluated = |count: &CountAt| {
            let [before, after] = [count.before, count.after].map(|term| number(term).unwrap_or(0));
            (self.holds(self.side(side).0.steps[count.step].active)
                && (before != after || self.holds(count.mentions)))
            .then(|| (self.position(side, count.step), [before, after]))
        };
        counts.iter().filter_map(evaluated).collect()
    }

    fn location(&self, at: symbolic::Location) -> Location {
        Location { object: self.object(at.object), address: self.value(at.address) }
    }

    fn object(&self, number: Term) -> Bits {
        self.mention(self.value(number))
    }

    fn mention(&self, object: Bits) -> Bits {
        self.objects.borrow_mut().insert(object.clone());
        object
    }

    fn scalars(&self, lanes: &[Lane], picks: &Picks) -> Vec<Scalar> {
        lanes.iter().map(|&lane| self.scalar(lane, picks)).collect()
    }

    fn value(&self, term: Term) -> Bits {
        self.evaluator.borrow_mut().value(term)
    }

    fn holds(&self, condition: Term) -> bool {
        !self.value(condition).is_zero()
    }

    /// The value of a term, where some picks have other values.
    fn value_with(&self, term: Term, picks: &Picks) -> Bits {
        let mut substitution = Substitution::new(PICK);
        picks.iter().for_each(|(pick, value)| substitution.insert(*pick, self.t.constant(value.clone())));
        self.value(if picks.is_empty() { term } else { substitution.apply(self.t, term) })
    }

    fn holds_with(&self, condition: Term, picks: &Picks) -> bool {
        !self.value_with(condition, picks).is_zero()
    }

    fn scalar(&self, lane: Lane, picks: &Picks) -> Scalar {
        let mut poison_ids = self.poison_ids.borrow_mut();
        let next_id = poison_ids.len();
        Scalar {
            poison_id: *poison_ids.entry(lane.poison).or_insert(next_id),
            address: lane.provenance.map(|_| self.value(self.encoding.address_of(self.t, lane.bits))),
            bits: self.value_with(lane.bits, picks),
            is_poison: self.holds_with(lane.poison, picks),
            object: lane.provenance.map(|of| self.mention(self.value_with(of.object, picks))),
            is_wildcard: lane.provenance.is_some_and(|of| self.holds_with(of.is_wildcard(self.t), picks)),
            undef: *self.undefs.borrow_mut().entry(lane.bits).or_insert_with(|| self.undef(lane.bits)),
        }
    }

    /// The picks in some terms that have a choice, in order of their sets and numbers.
    fn open_picks(&self, terms: &[Term]) -> Vec<Term> {
        let undefs = self.encoding.undefs();
        let mut picks = if self.follows_picks { self.t.variables(terms, PICK) } else { Vec::new() };
        picks.retain(|&pick| self.holds(undefs.set(undefs.owner(pick).0).varies));
        picks.sort_by_key(|&pick| undefs.owner(pick));
        picks
    }

    /// Tries a few other values for the picks. That may miss a dependence, but invents none.
    fn undef(&self, term: Term) -> Undef {
        if self.undef_tests.get() >= MAX_UNDEF_TESTS {
            return Undef::No;
        }
        let picks = self.open_picks(&[term]);
        let Some(&first) = picks.first() else { return Undef::No };
        self.undef_tests.set(self.undef_tests.get() + 1);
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
}

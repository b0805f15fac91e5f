//! Makes a counterexample easy to read: defined inputs, small numbers, and small objects at round addresses.
//!
//! Changing one value at a time needs only the evaluator, and does most of the work. The solver is asked a
//! few times at most, for what takes several changes at once.

use refines_ir::FloatKind;
use refines_relation::marks::SOURCE_COMMITMENT;
use refines_relation::{EffectKind, Lane, Mismatch, ObjectKind};
use refines_term::{Bits, Evaluator, Func, Model, Term, Terms};
use rustc_hash::FxHashMap;

use super::{Discharger, Refutation};
use crate::counterexample::lane_types;

/// How many terms may be evaluated, over all trials of one pass.
const WORK: usize = 400_000;

/// How many trials one pass may make.
const MAX_TRIALS: usize = 300;

/// How many single changes are confirmed, where all of them together are no counterexample.
const MAX_CONFIRMATIONS: usize = 8;

/// An object lies at its number, shifted by so many bits, and is smaller than [`SMALL`].
const OBJECT_SPACING: u32 = 12;

/// How many pointers the solver is asked to tidy.
const MAX_POINTERS: usize = 32;

/// Numbers below this are easy to read.
const SMALL: u64 = 128;

/// Something that a model gives a value to.
#[derive(Clone)]
enum Slot {
    Variable(Term),
    Entry(Func, Vec<Bits>),
}

/// A counterexample to the same obligation that is no harder to read.
pub(super) fn shrink(discharger: &mut Discharger<'_, '_>, refutation: Refutation) -> Refutation {
    let (t, unrelated) = (discharger.terms, unrelated_arguments(discharger, &refutation.model));
    let is_unrelated = Evaluator::new(t, &refutation.model).holds(unrelated);
    let mut best = simplify(discharger, refutation, is_unrelated.then_some(unrelated).as_slice());
    let in_every_release = t.not(t.any(discharger.encoding.release_rules().iter().map(|&(when, _)| when)));
    // Across address spaces, two writes that miss each other say more than a write that is UB.
    let shows_addresses = discharger.encoding.has_address_spaces()
        && !discharger.encoding.obligations()[best.obligation].lanes.is_empty();
    let undefined = discharger.encoding.target.undefined.iter().filter(|_| shows_addresses);
    let preferences = [
        t.not(t.any(undefined.map(|undefined| undefined.when))),
        defined_inputs(discharger),
        in_every_release,
        t.and(unrelated, tidy_pointers(discharger, &best.model)),
        small_integers(discharger, &best.model),
    ];
    let mut evaluator = Evaluator::new(t, &best.model);
    let (mut granted, open): (Vec<Term>, Vec<Term>) =
        preferences.into_iter().partition(|&preference| evaluator.holds(preference));
    drop(evaluator);
    if open.len() > 1
        && let Some(found) = discharger.refute_again(&best, &preferences)
    {
        return simplify(discharger, found, &preferences);
    }
    let count = granted.len();
    for preference in open {
        if let Some(found) = discharger.refute_again(&best, &[&granted[..], &[preference]].concat()) {
            granted.push(preference);
            best = found;
        }
    }
    if granted.len() > count { simplify(discharger, best, &granted) } else { best }
}

/// That no argument, and nothing else that the environment chooses, is undef, and no argument poison.
fn defined_inputs(discharger: &Discharger<'_, '_>) -> Term {
    let (t, encoding) = (discharger.terms, &discharger.encoding);
    let varies = encoding.undefs().sets().map(|set| set.varies).filter(|&varies| varies != Term::TRUE);
    t.not(t.any(encoding.arguments.iter().flatten().map(|lane| lane.poison).chain(varies)))
}

/// That the pointers among the arguments, and those that the model's runs use, lie close to small objects.
fn tidy_pointers(discharger: &Discharger<'_, '_>, model: &Model) -> Term {
    let (t, encoding) = (discharger.terms, &discharger.encoding);
    let mut evaluator = Evaluator::new(t, model);
    let answers = encoding.target.effects.iter().filter(|effect| {
        matches!(effect.kind, EffectKind::Read(..) | EffectKind::Answer { .. })
            && evaluator.holds(effect.when)
    });
    let results = answers.flat_map(|effect| &encoding.target.steps[effect.step].result);
    let pointers = encoding.arguments.iter().flatten().chain(results);
    let pointers: Vec<(Term, Term)> =
        pointers.filter_map(|lane| Some((lane.bits, lane.provenance?.object))).take(MAX_POINTERS).collect();
    let objects = (encoding.objects().len() + pointers.len() + 1) as u64;
    let is_known = |object| t.any(encoding.objects().iter().map(|known| t.eq(known.number, object)));
    let tidy = |(address, object): (Term, Term)| {
        let (extent, width) = (encoding.extent(t, object), t.width(address));
        if width != t.width(extent.address) || width < 32 || t.as_const(object).is_some() {
            return is_small(t, address, 1 << 16);
        }
        let home = t.shl(t.resize(object, width), t.int(width, OBJECT_SPACING.into()));
        let is_near = is_small(t, t.sub(address, home), SMALL);
        let is_placed = t.and(t.eq(extent.address, home), is_small(t, extent.size, SMALL));
        t.or(is_known(object), t.all([is_small(t, object, objects), is_placed, is_near]))
    };
    t.all(pointers.into_iter().map(tidy))
}

/// That no argument points into a function, nor into another known object that it does not point into in
/// the model. Such a pointer would suggest that the object matters.
fn unrelated_arguments(discharger: &Discharger<'_, '_>, model: &Model) -> Term {
    let (t, encoding) = (discharger.terms, &discharger.encoding);
    let (mut evaluator, mut related) = (Evaluator::new(t, model), Vec::new());
    for of in encoding.arguments.iter().flatten().filter_map(|lane| lane.provenance).take(MAX_POINTERS) {
        for known in encoding.objects() {
            let is = t.eq(known.number, of.object);
            related.extend((known.kind == ObjectKind::Code || !evaluator.holds(is)).then_some(is));
        }
    }
    t.not(t.any(related))
}

/// That each integer argument is small, unless all are easy to read already.
fn small_integers(discharger: &Discharger<'_, '_>, model: &Model) -> Term {
    let t = discharger.terms;
    let integers: Vec<Term> =
        arguments(discharger).filter(|(ty, _)| ty.is_int()).map(|(_, lane)| lane.bits).collect();
    let mut evaluator = Evaluator::new(t, model);
    let is_plain = |bits: &Bits| significant_bits(bits) <= 10 || runs(bits) <= 3;
    if integers.iter().all(|&integer| is_plain(&evaluator.value(integer))) {
        return Term::TRUE;
    }
    let wide = integers.into_iter().filter(|&integer| t.width(integer) > 8);
    t.all(wide.map(|integer| t.eq(t.sext(t.trunc(integer, 8), t.width(integer)), integer)))
}

fn is_small(t: &Terms, term: Term, bound: u64) -> Term {
    let width = t.width(term);
    if width <= bound.ilog2() { Term::TRUE } else { t.ult(term, t.int(width, bound)) }
}

/// The lanes of all arguments, with their types.
fn arguments<'s>(discharger: &'s Discharger<'_, '_>) -> impl Iterator<Item = (&'s refines_ir::Type, Lane)> {
    let typed = discharger.source.function.params.iter().zip(&discharger.encoding.arguments);
    typed.flat_map(|(parameter, lanes)| lane_types(&parameter.ty, lanes.len()).into_iter().zip(lanes.clone()))
}

/// Replaces one value after another by a simpler one, while the model stays a counterexample in which
/// the `preferences` hold.
fn simplify(discharger: &mut Discharger<'_, '_>, refutation: Refutation, preferences: &[Term]) -> Refutation {
    let (t, obligation) = (discharger.terms, refutation.obligation);
    let needs = [discharger.counterexample_condition(obligation), no_earlier_fault(discharger, &refutation)];
    let condition = t.all(needs.iter().chain(preferences).copied());
    let floats = arguments(discharger).filter_map(|(ty, lane)| Some((ty.float_kind()?, lane.bits)));
    let floats = floats.flat_map(|(kind, bits)| t.cone(&[bits]).into_iter().map(move |term| (term, kind)));
    let pass =
        Pass { t, condition, floats: floats.filter(|&(term, kind)| t.width(term) == kind.bits()).collect() };

    let simplest = pass.run(&refutation.model, |_| true);
    if simplest == refutation.model {
        return refutation;
    }
    discharger.confirm(obligation, simplest).unwrap_or_else(|| {
        let (mut best, mut confirmations) = (refutation.clone(), 0..MAX_CONFIRMATIONS);
        pass.run(&refutation.model, |model| {
            let confirmed = confirmations.next().and_then(|_| discharger.confirm(obligation, model.clone()));
            confirmed.map(|found| best = found).is_some()
        });
        best
    })
}

/// That the target has no UB before the fault that it does not have in the model.
fn no_earlier_fault(discharger: &Discharger<'_, '_>, refutation: &Refutation) -> Term {
    let (t, mut undefined) = (discharger.terms, &discharger.encoding.target.undefined[..]);
    if let Mismatch::Undefined(index) = discharger.encoding.obligations()[refutation.obligation].kind {
        undefined = &undefined[..index];
    }
    let mut evaluator = Evaluator::new(t, &refutation.model);
    t.not(
        t.any(undefined.iter().map(|it| it.when).filter(|&when| !evaluator.holds(when)).collect::<Vec<_>>()),
    )
}

/// One pass over the values of a model.
struct Pass<'t> {
    t: &'t Terms,
    /// What must go on holding.
    condition: Term,
    /// The variables that are floating-point values.
    floats: FxHashMap<Term, FloatKind>,
}

impl Pass<'_> {
    /// The model with each change that keeps the condition, and that `accept` agrees to.
    fn run(&self, model: &Model, mut accept: impl FnMut(&Model) -> bool) -> Model {
        let cone = self.t.cone(&[self.condition]);
        let mut trials = 0..(WORK / cone.len()).clamp(4, MAX_TRIALS);
        let mut model = model.clone();
        for (slot, mut value) in self.slots(&mut model, &cone) {
            let favourites = self.favourites(&slot, value.width());
            let is_float = matches!(slot, Slot::Variable(term) if self.floats.contains_key(&term));
            loop {
                let found = simpler(&value, &favourites, is_float).into_iter().zip(trials.by_ref()).find(
                    |(candidate, _)| {
                        slot.set(&mut model, candidate.clone());
                        Evaluator::new(self.t, &model).holds(self.condition) && accept(&model)
                    },
                );
                let Some((candidate, _)) = found else { break };
                value = candidate;
            }
            slot.set(&mut model, value);
        }
        model
    }

    /// The values that are easiest to read in a slot, the easiest first.
    fn favourites(&self, slot: &Slot, width: u32) -> Vec<Bits> {
        let numbers =
            |numbers: &[i64]| numbers.iter().map(|&it| Bits::from_i64(width, it)).collect::<Vec<_>>();
        match slot {
            // Entries are mostly bytes, sizes and addresses, which have no sign.
            Slot::Entry(..) => numbers(&[0, 1, 2, 4, 8, 16, 32, 64, 128, 4096]),
            Slot::Variable(term) => match self.floats.get(term).and_then(|&kind| exponent_bits(kind)) {
                Some(exponent) => plain_floats(width, exponent),
                None => {
                    let extremes = vec![Bits::signed_min(width), Bits::signed_max(width)];
                    [numbers(&[0, 1, -1, 2, -2, 3, 4, 8]), extremes].concat()
                }
            },
        }
    }

    /// What is worth changing: flags first, then other variables, then memory. Variables that the
    /// condition does not mention become zero at once.
    fn slots(&self, model: &mut Model, cone: &[Term]) -> Vec<(Slot, Bits)> {
        let variables: Vec<(Term, Bits)> = model.vars().map(|(term, value)| (term, value.clone())).collect();
        let mut slots = Vec::new();
        for (term, value) in
            variables.into_iter().filter(|&(term, _)| self.t.marks(term) & SOURCE_COMMITMENT == 0)
        {
            match cone.binary_search(&term) {
                Ok(_) => slots.push((Slot::Variable(term), value)),
                Err(_) => model.set(term, Bits::zero(value.width())),
            }
        }
        let mut evaluator = Evaluator::new(self.t, model);
        evaluator.holds(self.condition);
        // All ones is the time of death of an object that lives on.
        let entries = evaluator.consulted().entries().filter(|(_, _, it)| **it != Bits::ones(32));
        slots.extend(entries.map(|(func, key, value)| (Slot::Entry(func, key.to_vec()), value.clone())));
        slots.sort_by_key(|(_, value)| value.width() > 1);
        slots
    }
}

impl Slot {
    fn set(&self, model: &mut Model, value: Bits) {
        match self {
            Self::Variable(term) => model.set(*term, value),
            Self::Entry(func, key) => model.set_entry(*func, key.clone(), value),
        }
    }
}

/// Values that are easier to read than `value`, the easiest first.
fn simpler(value: &Bits, favourites: &[Bits], is_float: bool) -> Vec<Bits> {
    let width = value.width();
    if let Some(rank) = favourites.iter().position(|favourite| favourite == value) {
        return favourites[..rank].to_vec();
    }
    let (top, bottom) = (significant_bits(value), value.trailing_zeros());
    let shifted = |amount: u32| value.ashr(&Bits::new(width, amount.into()));
    let rounded = |zeros: u32| value.lshr_by(zeros).shl_by(zeros);
    let mut near = vec![
        rounded(top.saturating_sub(1)),
        rounded((top + bottom).div_ceil(2)),
        rounded((bottom + 1).min(width - 1)),
    ];
    if !is_float {
        near.splice(..0, [value.trunc(width.min(8)).sext(width), shifted(top / 2), shifted(1)]);
    }
    let cost = |bits: &Bits| if is_float { bits.popcount() } else { significant_bits(bits) + runs(bits) };
    near.retain(|candidate| cost(candidate) < cost(value));
    [favourites, &near].concat()
}

/// 0, 1, -1, 2, 0.5, -0, 3, the infinities and a quiet NaN.
fn plain_floats(width: u32, exponent_bits: u32) -> Vec<Bits> {
    let unit = 1u128 << (width - 1 - exponent_bits);
    let (sign, one) = (1 << (width - 1), ((1 << (exponent_bits - 1)) - 1) * unit);
    let (two, infinity) = (one + unit, sign - unit);
    [
        0,
        one,
        sign | one,
        two,
        one - unit,
        sign,
        two + unit / 2,
        infinity,
        sign | infinity,
        infinity + unit / 2,
    ]
    .map(|bits| Bits::new(width, bits))
    .to_vec()
}

/// The size of the exponent, in the formats that are laid out as IEEE 754 has it.
fn exponent_bits(kind: FloatKind) -> Option<u32> {
    match kind {
        FloatKind::Half => Some(5),
        FloatKind::BFloat | FloatKind::Float => Some(8),
        FloatKind::Double => Some(11),
        FloatKind::Fp128 => Some(15),
        FloatKind::X86Fp80 | FloatKind::PpcFp128 => None,
    }
}

/// How many bits a signed number has below those that repeat its sign.
fn significant_bits(bits: &Bits) -> u32 {
    bits.width() - if bits.is_negative() { bits.not().leading_zeros() } else { bits.leading_zeros() }
}

/// How many runs of equal bits a number has.
fn runs(bits: &Bits) -> u32 {
    bits.xor(&bits.ashr(&Bits::one(bits.width()))).popcount() + 1
}

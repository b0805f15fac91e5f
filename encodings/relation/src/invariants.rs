//! Proposes invariants and ranking functions for a cut, from templates.
//!
//! Each is a formula over the unknowns at the head. The checker keeps those that hold at the entry
//! and after a step, so a wrong proposal costs only time.

use refines_ir::{Constant, IntPredicate, Op, Operand};
use refines_semantics::integer::holds;
use refines_semantics::model::Step;
use refines_semantics::value::{Lane, Undefs};
use refines_term::{Bits, Substitution, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::encoding::Encoding;
use crate::side::Side;
use crate::state::{Binding, Induction, Meaning, Unknown};

/// The most comparisons of one loop from which bounds are taken.
const MAX_BOUNDS: usize = 12;

const ORDERS: [IntPredicate; 9] = {
    use IntPredicate::{Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    [Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge, Ne]
};

/// Each strict order, with what it implies.
const IMPLIED_ORDERS: [[IntPredicate; 2]; 8] = {
    use IntPredicate::{Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    [[Ult, Ule], [Ugt, Uge], [Slt, Sle], [Sgt, Sge], [Ult, Ne], [Ugt, Ne], [Slt, Ne], [Sgt, Ne]]
};

/// Which templates are tried. Each kind takes in those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Templates {
    /// That values are neither poison nor undef.
    Defined,
    /// The bounds of each variable.
    Bounds,
    /// How two variables move together.
    Pairs,
}

/// A proposed invariant.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// That it holds at the head, if execution gets there.
    pub assumed: Term,
    /// That execution gets to the entry, or to the end of a step, and it does not hold.
    pub broken: [Term; 2],
    /// What stronger candidates assume, beside any of which this one says nothing more.
    pub implied_by: Vec<Term>,
    pub text: String,
}

/// A variable whose value at the head is unknown.
struct Free<'a> {
    binding: &'a Binding,
    unknown: Unknown,
    name: String,
    /// The plain bits at the entry, and what a step adds if that is always the same.
    start: Term,
    step: Option<Term>,
    /// If each step shifts or clears one bit, how many bits the next step leaves.
    bits_left: Option<Term>,
    is_ours: bool,
}

/// Tells whether a term is the same in each step.
struct Constancy {
    first_term: usize,
    known: FxHashMap<Term, bool>,
}

impl Constancy {
    fn is_fixed(&mut self, t: &Terms, term: Term, fresh: &FxHashSet<Term>) -> bool {
        if term.index() < self.first_term {
            return true;
        }
        if let Some(&known) = self.known.get(&term) {
            return known;
        }
        let fixed = match t.op(term) {
            refines_term::Op::Var => fresh.contains(&term),
            refines_term::Op::Read { .. } | refines_term::Op::Apply(_) => false,
            _ => t.operands(term).into_iter().all(|operand| self.is_fixed(t, operand, fresh)),
        };
        self.known.insert(term, fixed);
        fixed
    }
}

/// Makes the formulas for one cut. Most proofs need none, so that waits until they are asked for.
struct Proposer<'a> {
    t: &'a Terms,
    undefs: &'a mut Undefs,
    cut: &'a Induction,
    steps: &'a [Step<'a>],
}

impl Encoding<'_> {
    /// The invariants to try at the cut with that index.
    pub fn candidates(&mut self, t: &Terms, index: usize, templates: Templates) -> Vec<Candidate> {
        self.proposer(t, index).candidates(templates)
    }

    /// For each ranking function to try at the cut with that index, when a step fails to lower it.
    pub fn rankings(&mut self, t: &Terms, index: usize) -> Vec<Term> {
        self.proposer(t, index).rankings()
    }

    fn proposer<'a>(&'a mut self, t: &'a Terms, index: usize) -> Proposer<'a> {
        let cut = &self.pair.cuts.inductions[index];
        let run = if cut.side == Side::Source { &self.source } else { &self.target };
        Proposer { t, undefs: &mut self.world.undefs, cut, steps: &run.steps[cut.steps.clone()] }
    }
}

impl<'a> Proposer<'a> {
    fn candidates(&mut self, templates: Templates) -> Vec<Candidate> {
        let (t, guards, frees) = (self.t, self.cut.guards, self.frees());
        let [mut at_entry, mut at_end] = [true, false].map(|at_entry| self.instance(&frees, at_entry));
        let (mut proposals, mut implications) = (basic_proposals(t, &frees), Vec::new());
        if templates > Templates::Defined {
            proposals.extend(self.cut.claims.iter().cloned());
            for (index, free) in frees.iter().enumerate() {
                if free.is_ours {
                    proposals.extend(own_proposals(t, free, &mut implications));
                }
                let others = frees[..index].iter().filter(|other| free.is_ours || other.is_ours);
                for other in others.filter(|_| templates == Templates::Pairs) {
                    proposals.extend(pair_proposals(t, free, other));
                }
            }
            for Bound { value, limit, poison, text } in self.bounds(&frees) {
                // A loop that tests at its foot makes its first pass whatever the bound.
                let is_first = t.eq(value, at_entry.apply(t, value));
                for order in
                    [IntPredicate::Ult, IntPredicate::Slt].into_iter().filter(|_| self.cut.ends.is_some())
                {
                    let strict = t.or(poison, holds(t, order, value, limit));
                    let text = format!("{} after the first pass", text.replace('?', order.name()));
                    proposals.push((t.or(is_first, strict), text));
                    implications.push([strict, t.or(is_first, strict)]);
                }
                let claim = |order| t.or(poison, holds(t, order, value, limit));
                proposals.extend(ORDERS.map(|order| (claim(order), text.replace('?', order.name()))));
                implications.extend(IMPLIED_ORDERS.map(|orders| orders.map(claim)));
            }
        }
        let (mut seen, mut candidates) = (FxHashSet::default(), Vec::new());
        for (claim, text) in
            proposals.into_iter().filter(|&(claim, _)| t.as_bool(claim).is_none() && seen.insert(claim))
        {
            let (entered, kept) = (at_entry.apply(t, claim), at_end.apply(t, claim));
            if entered != Term::FALSE && (kept != Term::FALSE || guards[2] == Term::FALSE) {
                let broken = [t.and(guards[0], t.not(entered)), t.and(guards[2], t.not(kept))];
                let stronger =
                    implications.iter().filter(|&&[strong, weak]| weak == claim && strong != claim);
                let implied_by = stronger.map(|&[strong, _]| t.implies(guards[1], strong)).collect();
                candidates.push(Candidate { assumed: t.implies(guards[1], claim), broken, implied_by, text });
            }
        }
        if templates > Templates::Defined && self.cut.side == Side::Target {
            candidates.extend(frees.iter().filter_map(|free| every_member_is_natural(t, free, guards)));
        }
        candidates
    }

    fn rankings(&mut self) -> Vec<Term> {
        let (t, goes_on, frees) = (self.t, self.cut.guards[2], self.frees());
        let (mut at_end, bounds) = (self.instance(&frees, false), self.bounds(&frees));
        let lowers = |measure: Term| t.and(goes_on, t.not(t.ult(at_end.apply(t, measure), measure)));
        measures(t, &frees, &bounds).into_iter().map(lowers).chain([goes_on]).collect()
    }

    fn frees(&mut self) -> Vec<Free<'a>> {
        let (t, &Induction { ref ours, ref theirs, first_term, .. }) = (self.t, self.cut);
        let mut constancy = Constancy { first_term, known: FxHashMap::default() };
        let sides =
            theirs.iter().map(|binding| (binding, false)).chain(ours.iter().map(|binding| (binding, true)));
        let free = |(binding, is_ours): (&'a Binding, bool)| {
            let Meaning::Unknown(unknown) = binding.meaning else { return None };
            let next = binding.next.map(|next| self.undefs.plain(t, next.bits));
            let (change, start) =
                (next.map(|next| t.sub(next, unknown.plain.bits)), self.undefs.plain(t, binding.entry.bits));
            let side = if is_ours && self.cut.side == Side::Source { "source" } else { "target" };
            Some(Free {
                binding,
                unknown,
                name: format!("{side} {}", binding.name),
                start,
                bits_left: next
                    .filter(|_| binding.ty.int_width() > Some(1))
                    .and_then(|next| bits_left(t, unknown.plain.bits, next)),
                step: change.filter(|&change| constancy.is_fixed(t, change, &FxHashSet::default())),
                is_ours,
            })
        };
        sides.filter_map(free).collect()
    }

    /// From the unknowns at the head to what they are at the entry, or at the end of the step.
    fn instance(&mut self, frees: &[Free<'_>], at_entry: bool) -> Substitution {
        let (t, mut instance) = (self.t, Substitution::anywhere());
        for Free { binding, unknown, .. } in frees {
            let Some(lane) = (if at_entry { Some(binding.entry) } else { binding.next }) else { continue };
            let plain = self.undefs.plain_lane(t, lane);
            instance.insert(unknown.plain.bits, plain.bits);
            instance.insert(unknown.plain.poison, plain.poison);
            instance.insert(unknown.varies, t.or(lane.differs(t, plain), t.ne(lane.poison, plain.poison)));
        }
        instance
    }

    /// The comparisons in the step between a function of the unknowns and something fixed.
    fn bounds(&mut self, frees: &[Free<'_>]) -> Vec<Bound> {
        let (t, first_term) = (self.t, self.cut.first_term);
        let unknowns: FxHashSet<Term> = frees.iter().map(|free| free.unknown.plain.bits).collect();
        let [mut fixed, mut derived] =
            [(); 2].map(|()| Constancy { first_term, known: FxHashMap::default() });
        let (mut bounds, mut seen) = (Vec::new(), FxHashSet::default());
        for step in self.steps {
            let (Op::ICmp { .. }, [a, b]) = (&step.instruction.op, &step.operands[..]) else { continue };
            let ([a], [b]) = (&a[..], &b[..]) else { continue };
            let names: Vec<String> =
                step.instruction.operands().into_iter().map(|operand| operand_text(step, operand)).collect();
            let [a, b] = [a, b].map(|lane| self.undefs.plain(t, lane.bits));
            for (value, limit, names) in [(a, b, [&names[0], &names[1]]), (b, a, [&names[1], &names[0]])] {
                let is_bound =
                    derived.is_fixed(t, limit, &unknowns) && !fixed.is_fixed(t, value, &FxHashSet::default());
                if !is_bound || seen.len() >= MAX_BOUNDS || !seen.insert((value, limit)) {
                    continue;
                }
                let inside: FxHashSet<Term> = t.cone(&[value]).into_iter().collect();
                let parts = frees.iter().filter(|free| inside.contains(&free.unknown.plain.bits));
                let poison = t.any(parts.clone().map(|free| free.unknown.plain.poison));
                if derived.is_fixed(t, value, &unknowns) {
                    bounds.push(Bound { value, limit, poison, text: format!("{} ? {}", names[0], names[1]) });
                }
                for free in parts {
                    let (bits, poison, width) =
                        (free.unknown.plain.bits, free.unknown.plain.poison, t.width(limit));
                    let text = format!("{} ? {}", free.name, names[1]);
                    let widened = [t.resize(bits, width), t.sresize(bits, width)].map(|value| (value, limit));
                    let limits = [t.resize(limit, t.width(bits)), t.sresize(limit, t.width(bits))]
                        .map(|limit| (bits, limit));
                    let forms = if t.width(bits) > width { limits } else { widened };
                    bounds.extend(forms.map(|(value, limit)| Bound {
                        value,
                        limit,
                        poison,
                        text: text.clone(),
                    }));
                }
            }
        }
        bounds
    }
}

fn operand_text(step: &Step<'_>, operand: &Operand) -> String {
    match (
        operand.as_local().zip(step.function.body.as_ref()),
        operand.as_constant().and_then(Constant::as_int),
    ) {
        (Some((id, body)), _) => format!("%{}", body.values[id].name),
        (_, Some(value)) => value.to_string(),
        _ => "a constant".to_owned(),
    }
}

/// A value of the loop and what it is compared with.
struct Bound {
    value: Term,
    limit: Term,
    poison: Term,
    /// With `?` for the relation.
    text: String,
}

/// That values are neither poison nor undef, which is all that many proofs need.
fn basic_proposals(t: &Terms, frees: &[Free<'_>]) -> Vec<(Term, String)> {
    let mut proposals = Vec::new();
    for Free { unknown, name, .. } in frees.iter().filter(|free| free.is_ours) {
        proposals.push((t.not(unknown.plain.poison), format!("{name} is not poison")));
        proposals.push((t.not(unknown.varies), format!("{name} is not undef")));
        proposals.extend(frees.iter().filter(|other| !other.is_ours).map(|other| {
            let claim = t.implies(other.unknown.plain.poison, unknown.plain.poison);
            (claim, format!("{} is poison only if {name} is", other.name))
        }));
    }
    proposals
}

/// That a variable of the target which may be undef has no negative member. It is shown for every pick, and assumed for the
/// first.
fn every_member_is_natural(t: &Terms, free: &Free<'_>, guards: [Term; 3]) -> Option<Candidate> {
    let Binding { entry, head, next, ref ty, .. } = *free.binding;
    let fails = |guard, lane: Lane| t.all([guard, t.not(lane.poison), t.is_negative(lane.bits)]);
    // Only what is made from more than the variable itself can come to be undef.
    (ty.int_width() > Some(1) && free.step.is_none()).then_some(())?;
    Some(Candidate {
        assumed: t.not(fails(guards[1], head)),
        broken: [fails(guards[0], entry), fails(guards[2], next?)],
        implied_by: Vec::new(),
        text: format!("no value of {} is negative", free.name),
    })
}

/// What may hold of one variable: each claim, and its text. Notes which claims imply which.
fn own_proposals(t: &Terms, free: &Free<'_>, implications: &mut Vec<[Term; 2]>) -> Vec<(Term, String)> {
    use IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Uge, Ule};
    let (lane, width) = (free.unknown.plain, t.width(free.unknown.plain.bits));
    let (value, mut claims) = (lane.bits, Vec::new());
    let mut propose = |claim: Term, text: String, stronger: &[Term]| {
        let claim = t.or(lane.poison, claim);
        claims.push((claim, format!("{} {text}", free.name)));
        implications.extend(stronger.iter().map(|&strong| [strong, claim]));
        claim
    };
    let fixed = propose(holds(t, Eq, value, free.start), "keeps its first value".to_owned(), &[]);
    if width == 1 || free.binding.ty.is_float() {
        return claims;
    }
    for order in [Ule, Uge, Sle, Sge] {
        propose(holds(t, order, value, free.start), format!("{order} its first value"), &[fixed]);
    }
    let mut fits = Vec::new();
    for bits in [1, 8, 16, 32].into_iter().filter(|&bits| bits < width && lane.provenance.is_none()) {
        if bits == 32 {
            let claim = t.eq(t.sext(t.trunc(value, bits), width), value);
            propose(claim, "fits in 32 signed bits".to_owned(), &fits);
        }
        let claim = t.eq(t.zext(t.trunc(value, bits), width), value);
        fits.push(propose(claim, format!("fits in {bits} bits"), &fits));
    }
    let mut compare = |order, limit: Bits, stronger: &[Term]| {
        let text = format!("{order} {}", limit.to_bigint());
        propose(holds(t, order, value, t.constant(limit)), text, stronger)
    };
    let positive = compare(Sgt, Bits::zero(width), &[]);
    let natural = compare(Sge, Bits::zero(width), &[&fits[..], &[positive]].concat());
    compare(Ne, Bits::zero(width), &[positive]);
    compare(Ne, Bits::ones(width), &[natural]);
    compare(Ne, Bits::signed_min(width), &[natural]);
    compare(Ne, Bits::signed_max(width), &fits);
    let stride = free.step.and_then(|step| t.as_const(step)).map_or(0, |step| step.trailing_zeros());
    if (1..width).contains(&stride) {
        let claim = t.is_zero(t.trunc(t.sub(value, free.start), stride));
        propose(claim, format!("moves in steps of 2^{stride}"), &[]);
    }
    claims
}

/// What may hold between two variables, unless the first is poison.
fn pair_proposals(t: &Terms, a: &Free<'_>, b: &Free<'_>) -> Vec<(Term, String)> {
    let (x, y) = (a.unknown.plain, b.unknown.plain);
    let width = t.width(x.bits).max(t.width(y.bits));
    let mut claims = Vec::new();
    if t.width(x.bits) == t.width(y.bits) {
        claims.push((t.eq(x.bits, y.bits), "equals"));
    }
    if let (Some(step_a), Some(step_b)) = (a.step, b.step) {
        // Both count the same steps, in the narrower width or, if that never wraps, in the wider.
        let narrow = t.width(x.bits).min(t.width(y.bits));
        let ways: [&dyn Fn(Term) -> Term; 3] =
            [&|term| t.trunc(term, narrow), &|term| t.zext(term, width), &|term| t.sext(term, width)];
        for convert in ways {
            let moved = |free: &Free<'_>| t.sub(convert(free.unknown.plain.bits), convert(free.start));
            let [step_a, step_b] = [step_a, step_b].map(|step| t.sresize(step, t.width(moved(a))));
            let (step_a, step_b) = reduced(t, step_a, step_b);
            claims.push((t.eq(t.mul(moved(a), step_b), t.mul(moved(b), step_a)), "moves in step with"));
        }
    }
    for (bits, counter) in [(a, b), (b, a)] {
        if let Some((left, step)) =
            bits.bits_left.zip(counter.step).filter(|&(_, step)| step == t.ones(t.width(step)))
        {
            let beyond = t.sub(counter.unknown.plain.bits, t.resize(left, t.width(step)));
            let counts = (0..=2).map(|more| t.or(y.poison, t.eq(beyond, t.int(t.width(step), more))));
            claims.extend(counts.map(|claim| (claim, "goes bit by bit with")));
        }
    }
    claims
        .into_iter()
        .map(|(claim, text)| (t.or(x.poison, claim), format!("{} {text} {}", a.name, b.name)))
        .collect()
}

/// How many bits a step leaves to a variable, if it shifts one out or clears one.
fn bits_left(t: &Terms, now: Term, next: Term) -> Option<Term> {
    let width = t.width(next);
    let (one, all) = (t.int(width, 1), t.int(width, width.into()));
    if [t.lshr(now, one), t.ashr(now, one)].contains(&next) {
        Some(t.sub(all, t.leading_zeros(next)))
    } else if next == t.shl(now, one) {
        Some(t.sub(all, t.trailing_zeros(next)))
    } else {
        (next == t.and(now, t.sub(now, one))).then(|| t.popcount(next))
    }
}

/// Two steps, divided by the smaller where it divides the other.
fn reduced(t: &Terms, a: Term, b: Term) -> (Term, Term) {
    let one = t.int(t.width(a), 1);
    match (t.as_const(a), t.as_const(b)) {
        _ if a == b => (one, one),
        (Some(x), Some(y)) if !x.is_zero() && y.srem(&x).is_zero() => (one, t.sdiv(b, a)),
        (Some(x), Some(y)) if !y.is_zero() && x.srem(&y).is_zero() => (t.sdiv(a, b), one),
        _ => (a, b),
    }
}

/// Unsigned quantities of which one may fall in each step.
fn measures(t: &Terms, frees: &[Free<'_>], bounds: &[Bound]) -> Vec<Term> {
    let distances =
        bounds.iter().flat_map(|bound| [t.sub(bound.limit, bound.value), t.sub(bound.value, bound.limit)]);
    let values = frees.iter().map(|free| free.unknown.plain.bits).flat_map(|value| {
        let signed = t.xor(value, t.constant(Bits::signed_min(t.width(value))));
        [value, t.not(value), signed, t.not(signed)]
    });
    let mut seen = FxHashSet::default();
    distances.chain(values).filter(|&measure| seen.insert(measure)).collect()
}

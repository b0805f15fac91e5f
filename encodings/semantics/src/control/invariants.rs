//! Proposes invariants and ranking functions for a cut, from templates.
//!
//! Each is a formula over the unknowns at the head. The checker keeps those that hold at the entry
//! and after a step, so a wrong proposal costs only time.

use refines_ir::{IntPredicate, Op};
use refines_term::{Bits, Substitution, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::Relation;
use super::variables::{Binding, Meaning, Unknown};
use crate::config::Side;
use crate::encoder::Encoder;
use crate::integer::holds;

/// The most comparisons of one loop from which bounds are taken.
const MAX_BOUNDS: usize = 12;

const ORDERS: [IntPredicate; 9] = {
    use IntPredicate::{Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    [Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge, Ne]
};

/// What one cut proposes and needs.
#[derive(Default)]
pub struct Induction {
    /// The header's name and the relations that the cut takes for granted, in the user's names.
    pub relations: Vec<String>,
    pub candidates: Vec<Candidate>,
    /// If the loop must be shown to end: for each ranking function, when a step fails to lower it.
    pub rankings: Option<Vec<Term>>,
    /// For a loop without a partner, the side that it is on and that its step is the last. Once the
    /// loop is known to end, whatever is not about the loop itself may assume that.
    pub ends: Option<(Side, Term)>,
}

/// A proposed invariant.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// That it holds at the head, if execution gets there.
    pub assumed: Term,
    /// That execution gets to the entry, or to the end of a step, and it does not hold.
    pub broken: [Term; 2],
    /// Whether it only says that a value is neither poison nor undef.
    pub is_basic: bool,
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

impl Encoder<'_, '_> {
    /// `guards` say that execution gets to the entry, to the head and to the end of the step.
    pub(super) fn propose_invariants(
        &mut self,
        ours: &[Binding],
        theirs: &[Binding],
        guards: [Term; 3],
        first_step: usize,
        first_term: usize,
        must_end: bool,
    ) -> Induction {
        let t = self.t;
        let frees = self.frees(ours, theirs, first_term);
        let [mut at_entry, mut at_end] = [true, false].map(|at_entry| self.instance(&frees, at_entry));
        let bounds = self.bounds_in(first_step, first_term, &frees);
        let mut proposals = Vec::new();
        for (index, free) in frees.iter().enumerate() {
            if free.is_ours {
                proposals.extend(self.own_proposals(free));
            }
            for other in frees[..index].iter().filter(|other| free.is_ours || other.is_ours) {
                proposals.extend(pair_proposals(t, free, other));
            }
        }
        for Bound { value, limit, poison, text } in &bounds {
            proposals.extend(ORDERS.map(|order| {
                (t.or(*poison, holds(t, order, *value, *limit)), false, text.replace('?', order.name()))
            }));
        }
        let mut seen = FxHashSet::default();
        let mut candidates = Vec::new();
        for (claim, is_basic, text) in
            proposals.into_iter().filter(|&(claim, ..)| t.as_bool(claim).is_none() && seen.insert(claim))
        {
            let (entered, kept) = (at_entry.apply(t, claim), at_end.apply(t, claim));
            if entered != Term::FALSE && (kept != Term::FALSE || guards[2] == Term::FALSE) {
                let broken = [t.and(guards[0], t.not(entered)), t.and(guards[2], t.not(kept))];
                candidates.push(Candidate { assumed: t.implies(guards[1], claim), broken, is_basic, text });
            }
        }
        let mut lowers = |measure: Term| t.and(guards[2], t.not(t.ult(at_end.apply(t, measure), measure)));
        let rankings = must_end
            .then(|| measures(t, &frees, &bounds).into_iter().map(&mut lowers).chain([guards[2]]).collect());
        Induction { relations: describe(ours, theirs), candidates, rankings, ends: None }
    }

    fn frees<'a>(&mut self, ours: &'a [Binding], theirs: &'a [Binding], first_term: usize) -> Vec<Free<'a>> {
        let t = self.t;
        let mut constancy = Constancy { first_term, known: FxHashMap::default() };
        let sides =
            theirs.iter().map(|binding| (binding, false)).chain(ours.iter().map(|binding| (binding, true)));
        let free = |(binding, is_ours): (&'a Binding, bool)| {
            let Meaning::Unknown(unknown) = binding.meaning else { return None };
            let change =
                binding.next.map(|next| t.sub(self.world.undefs.plain(t, next.bits), unknown.plain.bits));
            let side = if is_ours && self.side == Side::Source { "source" } else { "target" };
            Some(Free {
                binding,
                unknown,
                name: format!("{side} {}", binding.name),
                start: self.world.undefs.plain(t, binding.entry.bits),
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
            let plain = self.world.undefs.plain_lane(t, lane);
            instance.insert(unknown.plain.bits, plain.bits);
            instance.insert(unknown.plain.poison, plain.poison);
            instance.insert(unknown.varies, t.or(lane.differs(t, plain), t.ne(lane.poison, plain.poison)));
        }
        instance
    }

    /// What may hold of one variable: each claim, whether it is basic, and its text.
    fn own_proposals(&mut self, free: &Free<'_>) -> Vec<(Term, bool, String)> {
        let (t, name, lane) = (self.t, &free.name, free.unknown.plain);
        let (value, zero) = (lane.bits, t.zero(t.width(lane.bits)));
        let mut claims = vec![(t.eq(value, free.start), "keeps its first value".to_owned())];
        let orders = [IntPredicate::Ule, IntPredicate::Uge, IntPredicate::Sle, IntPredicate::Sge];
        if t.width(value) > 1 && !free.binding.ty.is_float() {
            claims.extend(
                orders.map(|order| (holds(t, order, value, free.start), format!("{order} its first value"))),
            );
            claims.extend(
                [IntPredicate::Sge, IntPredicate::Sgt, IntPredicate::Ne]
                    .map(|order| (holds(t, order, value, zero), format!("{order} 0"))),
            );
            let ends = [
                Bits::ones(t.width(value)),
                Bits::signed_max(t.width(value)),
                Bits::signed_min(t.width(value)),
            ];
            claims.extend(
                ends.map(|end| (t.ne(value, t.constant(end.clone())), format!("ne {}", end.to_bigint()))),
            );
            let stride = free.step.and_then(|step| t.as_const(step)).map_or(0, |step| step.trailing_zeros());
            if (1..t.width(value)).contains(&stride) {
                claims.push((
                    t.is_zero(t.trunc(t.sub(value, free.start), stride)),
                    format!("moves in steps of 2^{stride}"),
                ));
            }
            let narrower = [1, 8, 16, 32]
                .into_iter()
                .filter(|&width| width < t.width(value) && lane.provenance.is_none());
            claims.extend(narrower.map(|width| {
                (t.eq(t.zext(t.trunc(value, width), t.width(value)), value), format!("fits in {width} bits"))
            }));
            if t.width(value) > 32 && lane.provenance.is_none() {
                claims.push((
                    t.eq(t.sext(t.trunc(value, 32), t.width(value)), value),
                    "fits in 32 signed bits".to_owned(),
                ));
            }
        }
        if let (Some(space), true) =
            (free.binding.ty.address_space(), lane.provenance == free.binding.entry.provenance)
        {
            let pointer = self.world.undefs.plain_lane(t, lane);
            let place = self.place(space, pointer);
            let (base, size) = self.bounds(space, place.provenance);
            claims.push((t.ule(t.sub(place.address, base), size), "stays in its object".to_owned()));
        }
        let basics = [
            (t.not(lane.poison), true, format!("{name} is not poison")),
            (t.not(free.unknown.varies), true, format!("{name} is not undef")),
        ];
        basics
            .into_iter()
            .chain(
                claims
                    .into_iter()
                    .map(|(claim, text)| (t.or(lane.poison, claim), false, format!("{name} {text}"))),
            )
            .collect()
    }

    /// The comparisons in the step between a function of the unknowns and something fixed.
    fn bounds_in(&mut self, first_step: usize, first_term: usize, frees: &[Free<'_>]) -> Vec<Bound> {
        let t = self.t;
        let unknowns: FxHashSet<Term> = frees.iter().map(|free| free.unknown.plain.bits).collect();
        let [mut fixed, mut derived] =
            [(); 2].map(|()| Constancy { first_term, known: FxHashMap::default() });
        let (mut bounds, mut seen) = (Vec::new(), FxHashSet::default());
        for step in &self.run.steps[first_step..] {
            let (Op::ICmp { .. }, [a, b]) = (&step.instruction.op, &step.operands[..]) else { continue };
            let ([a], [b]) = (&a[..], &b[..]) else { continue };
            let names: Vec<String> =
                step.instruction.operands().into_iter().map(|operand| self.operand_text(operand)).collect();
            let [a, b] = [a, b].map(|lane| self.world.undefs.plain(t, lane.bits));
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

    fn operand_text(&self, operand: &refines_ir::Operand) -> String {
        match (operand.as_local(), operand.as_constant().and_then(|constant| constant.as_int())) {
            (Some(id), _) => {
                self.frame.body.values.get(id).map_or_else(String::new, |value| format!("%{}", value.name))
            }
            (_, Some(value)) => value.to_string(),
            _ => "a constant".to_owned(),
        }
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

/// What may hold between two variables, unless the first is poison.
fn pair_proposals(t: &Terms, a: &Free<'_>, b: &Free<'_>) -> Vec<(Term, bool, String)> {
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
    let mut proposals: Vec<_> = claims
        .into_iter()
        .map(|(claim, text)| (t.or(x.poison, claim), false, format!("{} {text} {}", a.name, b.name)))
        .collect();
    if a.is_ours != b.is_ours {
        proposals.push((
            t.implies(y.poison, x.poison),
            true,
            format!("{} is poison only if {} is", b.name, a.name),
        ));
    }
    proposals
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

/// The relations of the source's variables, in the user's names.
fn describe(ours: &[Binding], theirs: &[Binding]) -> Vec<String> {
    let describe = |binding: &Binding| match binding.meaning {
        Meaning::Related(Relation::Same(_), Some(index)) => {
            Some(format!("source {} is target {}", binding.name, theirs[index].name))
        }
        Meaning::Related(_, Some(index)) => {
            Some(format!("source {} is the low bits of target {}", binding.name, theirs[index].name))
        }
        Meaning::Related(_, None) => Some(format!("{} keeps its first value", binding.name)),
        Meaning::Unknown(_) => None,
    };
    ours.iter().filter_map(describe).collect()
}

//! The flags that allow rewriting: `reassoc`, `arcp`, `contract` and `afn`.
//!
//! Where the source's flags allow an expression to be rewritten into one that the target computes,
//! the source may choose to take the target's value. Where they may allow something that we do not
//! find, a counterexample shows nothing.

use refines_ir::Flags;
use refines_semantics::float;
use refines_semantics::machine::{Choice, Context, FloatOperation};
use refines_semantics::model::{Approximation, Assumption, Elementary, FloatFunction};
use refines_semantics::value::{Floats, Lane, PICK};
use refines_term::{FloatFormat, Term};

use super::domain::{self, Domain};
use super::expression::{Licence, Reader, as_number, is_algebraic};
use super::folding::is_result_unused;
use super::form::Forms;
use crate::machine::PairMachine;
use crate::obligation::Mismatch;
use crate::side::Side;
use crate::state::{Computations, Node, PoisonOrigin};
use crate::witness;

/// A value that the source may take in place of its own.
struct Rewriting {
    licence: Licence,
    lane: Lane,
    /// The flags of the operations that give it.
    flags: Flags,
    domain: Domain,
}

/// Records an operation, and gives its result: for the source, perhaps that of a rewriting.
pub fn apply_algebra(m: &mut PairMachine<'_, '_>, computed: &FloatOperation<'_>) -> Lane {
    let (f, key) = (computed.to, key_of(m, computed.to, computed.result.bits));
    let node = is_algebraic(computed.function).then(|| node_of(m, computed));
    let mut result = computed.result;
    match (m.side, &node) {
        (Side::Target, _) => {
            trace_poison(m, computed);
            let rounds = m.terms().and(m.active(), may_round(m, computed));
            m.pair.algebra.target_rounds.push(rounds);
        }
        (Side::Source, Some(node)) => result = rewritten(m, computed, key, node),
        (Side::Source, None) => note_rewritable(m, computed, key),
    }
    let key = key_of(m, f, result.bits);
    let record = computations_of(m, m.side, f);
    record.keys.insert(key);
    if let Some(node) = node {
        // A result that is an earlier operand, or its negation, is no new value.
        let positive = |key: Term| key.min(f.neg(key));
        let is_identity = node.operands.iter().any(|&operand| positive(operand) == positive(key));
        match record.nodes.get_mut(&key) {
            Some(known) if !is_identity => known.flags = known.flags & node.flags,
            None if f.t.as_const(key).is_none() && !record.operands.contains_key(&positive(key)) => {
                record.nodes.insert(key, node.clone());
            }
            _ => {}
        }
        record.results.push((node, result));
    }
    result
}

/// `llvm.arithmetic.fence`: the source's algebra no longer looks into the value.
pub fn note_fence(m: &mut PairMachine<'_, '_>, format: FloatFormat, lane: Lane) {
    let f = float::float_builder(m, format);
    let key = key_of(m, f, lane.bits);
    for key in [key, f.neg(key)] {
        if let Some(node) = computations_of(m, m.side, f).nodes.get_mut(&key) {
            node.flags = node.flags & (Flags::NNAN | Flags::NINF | Flags::NSZ);
        }
    }
}

/// Whether the target computes that value or its negation.
pub fn target_computes(m: &mut PairMachine<'_, '_>, f: Floats<'_>, bits: Term) -> bool {
    let key = key_of(m, f, bits);
    let keys = &computations_of(m, Side::Target, f).keys;
    keys.contains(&key) || keys.contains(&f.neg(key))
}

/// `reassoc` on a comparison lets it take part in the algebra of its operands.
pub fn note_comparison(m: &mut PairMachine<'_, '_>, flags: Flags, format: FloatFormat, args: [Lane; 2]) {
    if m.side == Side::Source && flags.contains(Flags::REASSOC) {
        let f = float::float_builder(m, format);
        let keys = args.map(|lane| key_of(m, f, lane.bits));
        let nodes = &computations_of(m, Side::Source, f).nodes;
        if keys.iter().filter_map(|key| nodes.get(key)).any(|node| node.flags.contains(Flags::REASSOC)) {
            doubt_when_rounding(m, Flags::REASSOC, f.t.not(f.t.all(args.map(|lane| is_short(f, lane.bits)))));
        }
    }
}

fn rewritten(m: &mut PairMachine<'_, '_>, computed: &FloatOperation<'_>, key: Term, node: &Node) -> Lane {
    let (t, f, own) = (m.terms(), computed.to, computed.result);
    let nodes = &computations_of(m, Side::Source, f).nodes;
    let licences: Vec<Licence> =
        Licence::ALL.into_iter().filter(|licence| licence.covers(nodes, f, node)).collect();
    doubt_added_flags(m, f, key, node.flags);
    let is_kept = target_computes(m, f, key) && !m.pair.algebra.is_used;
    let rewriting =
        licences.iter().filter(|_| !is_kept).find_map(|&licence| find_rewriting(m, f, node, licence));
    let Some(rewriting) = rewriting else {
        note_rewritable(m, computed, key);
        return own;
    };
    m.pair.algebra.is_used = true;
    m.assume(rewriting.licence.assumption());
    if rewriting.domain == Domain::KeptIfPositive {
        m.assume(Assumption::PositiveOperand);
    }
    let (taken, allowed) = take_rewriting(m, computed, &rewriting);
    doubt_when_rounding(m, rewriting.licence.flag(), t.not(allowed));
    let chosen = witness::commit(m, Choice::Rewrite, &[], Term::TRUE);
    Lane::ite(t, t.and(chosen, allowed), taken, own)
}

/// The latest value of the target that is the source's expression rewritten, or else the operand
/// or the constant that it comes to.
fn find_rewriting(
    m: &mut PairMachine<'_, '_>,
    f: Floats<'_>,
    node: &Node,
    licence: Licence,
) -> Option<Rewriting> {
    let records = &m.pair.algebra.computations;
    let [source, target] = [Side::Source, Side::Target].map(|side| &records[&(side, f.format)]);
    let forms = Forms::new(f);
    let mut reader = Reader::new(&source.nodes, &forms, f, licence, None);
    let form = reader.read(node)?;
    let signed =
        |lane: Lane, negated| Lane::new(if negated { f.neg(lane.bits) } else { lane.bits }, lane.poison);
    let worst = if m.config.takes_liberties { Domain::KeptIfPositive } else { Domain::Kept };
    let domain_of = |rewritten: &[_]| {
        let domain = domain::compare(&reader.restrictions, rewritten, node.flags.contains(Flags::NNAN));
        (domain <= worst).then_some(domain)
    };
    let mut candidates = target.results.iter().rev().filter(|(root, _)| licence.may_give(root));
    let computed = candidates.find_map(|(root, lane)| {
        let mut other = Reader::new(&target.nodes, &forms, f, licence, Some(&reader.leaves));
        let negated = forms.matches(&form, &other.read(root)?)?;
        let domain = domain_of(&other.restrictions)?;
        Some(Rewriting { licence, lane: signed(*lane, negated), flags: other.flags, domain })
    });
    if computed.is_some() || !matches!(licence, Licence::Reassociate | Licence::Approximate) {
        return computed;
    }
    let (leaf, negated) = forms.as_leaf(&form)?;
    let bits = source.operands.get(&leaf).filter(|_| f.t.as_const(leaf).is_none()).map_or(leaf, |&bits| bits);
    let lane = signed(Lane::defined(bits), negated != (key_of(m, f, bits) != leaf));
    Some(Rewriting { licence, lane, flags: Flags::default(), domain: domain_of(&[])? })
}

/// The source's result after a rewriting, and when it may be had.
fn take_rewriting(
    m: &mut PairMachine<'_, '_>,
    computed: &FloatOperation<'_>,
    rewriting: &Rewriting,
) -> (Lane, Term) {
    let (t, f, own) = (m.terms(), computed.to, computed.result);

    let mut lane = Lane::new(rewriting.lane.bits, own.poison);
    if rewriting.flags.without(computed.flags).contains(Flags::NSZ) {
        lane.bits = float::unwrap_choices(m, f, lane.bits).bare;
    }
    // The new operations inherit `nnan` and `ninf`, and so what those make poison in the target.
    let origin = poison_origin(m, rewriting.lane.poison);
    if computed.flags.contains(origin.flags) {
        let inherited = t.and(rewriting.lane.poison, t.not(origin.otherwise));
        lane = lane.or_poison(t, t.or(inherited, float::excluded_by(m, computed.flags, f, lane.bits)));
    }
    // Algebra may drop a use of undef, but not add one.
    let uses: Vec<Term> = computed.args.iter().flat_map(|lane| lane.terms()).collect();
    let own_picks = t.variables(&uses, PICK);
    let added_picks = t.variables(&[lane.bits], PICK).into_iter().filter(|pick| !own_picks.contains(pick));
    let varies = t.any(added_picks.map(|pick| m.may_vary(Lane::defined(pick))));
    let rewritten = Lane { bits: finish_rewritten(m, computed, rewriting, lane.bits), ..lane };
    (rewritten, t.not(varies))
}

/// Notes where the poison of one of the target's operations comes from.
fn trace_poison(m: &mut PairMachine<'_, '_>, computed: &FloatOperation<'_>) {
    let t = m.terms();
    let is_rewritable = Licence::ALL.iter().any(|licence| computed.flags.contains(licence.flag()));
    if is_rewritable || computed.function.is_bitwise() {
        let mut origin =
            PoisonOrigin { flags: computed.flags & (Flags::NNAN | Flags::NINF), otherwise: Term::FALSE };
        for lane in computed.args {
            let earlier = poison_origin(m, lane.poison);
            origin.flags = origin.flags | earlier.flags;
            origin.otherwise = t.or(origin.otherwise, earlier.otherwise);
        }
        let poison = m.undefs().with_first_picks(t, computed.result.poison);
        m.pair.algebra.poisons.entry(poison).or_insert(origin);
    }
}

fn poison_origin(m: &mut PairMachine<'_, '_>, poison: Term) -> PoisonOrigin {
    let (t, undefs) = (m.terms(), &mut m.execution.world.undefs);
    let traced = m.pair.algebra.poisons.get(&undefs.with_first_picks(t, poison));
    traced.copied().unwrap_or_else(|| PoisonOrigin {
        flags: Flags::default(),
        otherwise: t.or(undefs.plain(t, poison), undefs.may_vary(t, Lane::defined(poison))),
    })
}

/// The source keeps its own freedom in the sign of zero.
fn finish_rewritten(
    m: &mut PairMachine<'_, '_>,
    computed: &FloatOperation<'_>,
    rewriting: &Rewriting,
    bits: Term,
) -> Term {
    let is_free = computed.flags.contains(Flags::NSZ) && !rewriting.flags.contains(Flags::NSZ);
    if is_free { float::either_zero(m, computed.to, bits, Term::TRUE) } else { bits }
}

/// Notes that the flags of an operation that the target lacks may allow what the target does instead.
fn note_rewritable(m: &mut PairMachine<'_, '_>, computed: &FloatOperation<'_>, key: Term) {
    let (t, flags) = (m.terms(), computed.flags);
    let is_function =
        matches!(computed.function, FloatFunction::Elementary(_) | FloatFunction::Sqrt | FloatFunction::Div);
    let is_sum = matches!(computed.function, FloatFunction::Add | FloatFunction::Sub);
    let is_fused = matches!(computed.function, FloatFunction::Fma | FloatFunction::MulAdd);
    let keys: Vec<Term> = computed.args[..computed.function.arity().0]
        .iter()
        .map(|lane| key_of(m, computed.from, lane.bits))
        .collect();
    let is_chained = keys.iter().any(|&key| is_computed(m, computed.from, key));
    let is_ratio =
        computed.function == FloatFunction::Div || (computed.function == FloatFunction::Mul && is_chained);
    let applies = [
        (Flags::REASSOC, is_chained || is_function || is_fused),
        (Flags::ARCP, is_ratio),
        (Flags::CONTRACT, is_fused || (is_chained && (is_sum || is_function))),
        (Flags::AFN, is_function),
    ];
    let flag = applies.into_iter().find(|&(flag, applies)| applies && flags.contains(flag));
    if let Some((flag, _)) = flag.filter(|_| !target_computes(m, computed.to, key)) {
        let approximates = flag == Flags::AFN || flags.contains(Flags::AFN) && is_function && !is_ratio;
        // No approximation is far off at 1.
        let (f, operand) = (computed.from, computed.args[0].bits);
        let inexact = t.and(t.bool(approximates), t.ne(f.abs(operand), f.number(1.0)));
        let is_loose = t.bool(m.config.takes_liberties && is_logarithm_of_power(m, computed, keys[0]));
        doubt_when_rounding(m, flag, t.any([inexact, is_loose, may_round(m, computed)]));
    }
}

/// LLVM takes the exponent out of such a logarithm even if it is even, and so hides a negative base.
fn is_logarithm_of_power(m: &mut PairMachine<'_, '_>, computed: &FloatOperation<'_>, operand: Term) -> bool {
    use Elementary::{Log, Log2, Log10, Pow, Powi};
    let inner = computations_of(m, Side::Source, computed.from).nodes.get(&operand).map(|node| node.function);
    matches!(computed.function, FloatFunction::Elementary(Log | Log2 | Log10))
        && matches!(inner, Some(FloatFunction::Elementary(Pow | Powi)))
}

/// Whether a value is the result of some operation of the source, or a choice among values.
fn is_computed(m: &mut PairMachine<'_, '_>, f: Floats<'_>, key: Term) -> bool {
    let keys = &computations_of(m, Side::Source, f).keys;
    let is_result = |key| keys.contains(&key) || keys.contains(&f.neg(key));
    let arms = f.t.as_ite(key).map_or([key; 2], |(_, a, b)| [a, b]);
    f.t.as_const(key).is_none() && (is_result(key) || arms.into_iter().any(is_result))
}

/// Notes that a counterexample in which either side rounds shows nothing, since `flag` may allow it.
fn doubt_when_rounding(m: &mut PairMachine<'_, '_>, flag: Flags, source_rounds: Term) {
    if source_rounds != Term::FALSE {
        let t = m.terms();
        let rounds = &mut m.pair.algebra.target_rounds;
        *rounds = vec![t.any(rounds.iter().copied())];
        let when = t.or(source_rounds, rounds[0]);
        m.approximate_when(when, Approximation::FastMathFlag(flag));
    }
}

/// Whether an operation may round: some operand or its result is not [short](is_short).
fn may_round(m: &PairMachine<'_, '_>, computed: &FloatOperation<'_>) -> Term {
    let t = m.terms();
    if !is_algebraic(computed.function) {
        return Term::FALSE;
    }
    // A target that makes a NaN of short numbers has left its domain, which no rounding explains.
    let is_exact = |f: Floats<'_>, bits| match m.side {
        Side::Source => is_short(f, bits),
        Side::Target => t.or(is_short(f, bits), f.is_nan(bits)),
    };
    let (to, result) = (computed.to, computed.result.bits);
    let vanishes =
        t.and(t.bool(matches!(computed.function, FloatFunction::Elementary(_))), to.is_zero(result));
    let operands =
        computed.args[..computed.function.arity().0].iter().map(|lane| is_exact(computed.from, lane.bits));
    t.not(t.all(operands.chain([t.or(is_exact(to, result), vanishes)])))
}

/// The target gains choices by a flag that the source's operation lacks, and those have no encoding.
fn doubt_added_flags(m: &mut PairMachine<'_, '_>, f: Floats<'_>, key: Term, flags: Flags) {
    let nodes = &computations_of(m, Side::Target, f).nodes;
    let Some(node) = nodes.get(&key) else { return };
    let added = Licence::ALL
        .into_iter()
        .rev()
        .find(|licence| !flags.contains(licence.flag()) && licence.covers(nodes, f, node));
    if let Some(flag) = added.map(Licence::flag) {
        let claim = format!("adds {flag} to an operation");
        // No rewriting of the source can stand for an approximation, unless the source allows one somewhere.
        let mut instructions = m.frame().body.instructions();
        let is_new =
            flag == Flags::AFN && !instructions.any(|it| it.flags.contains(flag)) && !is_result_unused(m);
        let mut obligation = m.obligation(Mismatch::Claim(claim), Term::TRUE);
        obligation.doubt = (!is_new).then_some(Approximation::AddedFastMathFlag(flag));
        m.require(obligation);
    }
}

fn node_of(m: &mut PairMachine<'_, '_>, computed: &FloatOperation<'_>) -> Node {
    let (f, floats) = (computed.to, computed.function.arity().0);
    let mut operands = Vec::new();
    for (position, &lane) in computed.args.iter().enumerate() {
        let bits = if position < floats { lane.bits } else { as_number(f, lane.bits) };
        let key = key_of(m, f, bits);
        computations_of(m, m.side, f).operands.entry(key.min(f.neg(key))).or_insert(bits);
        operands.push(key);
    }
    Node { function: computed.function, flags: computed.flags, operands }
}

/// The key by which algebra knows a value: its term without choices, and with one pick from each set.
fn key_of(m: &mut PairMachine<'_, '_>, f: Floats<'_>, bits: Term) -> Term {
    let t = m.terms();
    let guessed = m.pair.commitments.as_guessed(t, bits);
    let bare = float::unwrap_choices(m, f, guessed).bare;
    m.undefs().with_first_picks(t, bare)
}

fn computations_of<'a>(m: &'a mut PairMachine<'_, '_>, side: Side, f: Floats<'_>) -> &'a mut Computations {
    m.pair.algebra.computations.entry((side, f.format)).or_default()
}

/// Whether a number has so few bits, and is so near 1, that a sum or a product of two is exact.
fn is_short(f: Floats<'_>, bits: Term) -> Term {
    let (t, reach) = (f.t, f.format.precision() / 4);
    let [least, most] = [-1, 1].map(|side| f.magnitude(f.power_of_two(side * i64::from(reach))));
    let (magnitude, tail) = (f.magnitude(bits), t.trunc(bits, f.format.precision() - 1 - reach));
    t.all([t.is_zero(tail), t.ule(least, magnitude), t.ult(magnitude, most)])
}

//! The flags that allow rewriting: `reassoc`, `arcp`, `contract` and `afn`.
//!
//! Where the source's flags allow an expression to be rewritten into one that the target computes,
//! the source may choose to take the target's value. Where they may allow something that we do not
//! find, a counterexample shows nothing.

mod expression;
mod form;

use refines_ir::Flags;
use refines_term::{FloatFormat, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Floats, Function};
use crate::approximation::Approximation;
use crate::config::Side;
use crate::encoder::Encoder;
use crate::marks::PICK;
use crate::obligation::Mismatch;
use crate::value::Lane;
use expression::{Licence, Node, Nodes, Reader, as_number, is_algebraic};
use form::Forms;

/// One lane of an operation that has been carried out as written.
pub(super) struct Computed<'a> {
    pub function: Function,
    pub flags: Flags,
    pub from: Floats<'a>,
    pub to: Floats<'a>,
    pub args: &'a [Lane],
    pub result: Lane,
}

/// What the two sides have computed.
#[derive(Default)]
pub(super) struct Algebra {
    records: FxHashMap<(Side, FloatFormat), Record>,
    /// When each of the target's operations is carried out on anything but short numbers.
    target_rounds: Vec<Term>,
    /// The origin of each condition under which one of them gives poison.
    poisons: FxHashMap<Term, PoisonOrigin>,
    /// Whether the source has taken a value from the target.
    is_used: bool,
}

/// Why a value of the target may be poison.
#[derive(Clone, Copy)]
struct PoisonOrigin {
    /// Which of `nnan` and `ninf` the rewritable operations behind it have.
    flags: Flags,
    /// A condition without picks that holds whenever something else makes it poison.
    otherwise: Term,
}

/// What one side has computed in one format.
#[derive(Default)]
struct Record {
    nodes: Nodes,
    /// The keys of all results.
    keys: FxHashSet<Term>,
    /// The algebraic operations in order, each with its result.
    results: Vec<(Node, Lane)>,
    /// The bits of what has been an operand, by the older of its key and the negation of that.
    operands: FxHashMap<Term, Term>,
}

/// A value that the source may take in place of its own.
struct Rewriting {
    licence: Licence,
    lane: Lane,
    /// The flags of the operations that give it.
    flags: Flags,
}

impl Encoder<'_, '_> {
    /// Records an operation, and gives its result: for the source, perhaps that of a rewriting.
    pub(super) fn apply_algebra(&mut self, computed: Computed<'_>) -> Lane {
        let (f, key) = (computed.to, self.key_of(computed.to, computed.result.bits));
        let node = is_algebraic(computed.function).then(|| self.node_of(&computed));
        let mut result = computed.result;
        match (self.side, &node) {
            (Side::Target, _) => {
                self.trace_poison(&computed);
                let rounds = self.t.and(self.active(), self.rounds(&computed));
                self.world.floats.algebra.target_rounds.push(rounds);
            }
            (Side::Source, Some(node)) => result = self.rewritten(&computed, key, node),
            (Side::Source, None) => self.note_rewritable(&computed, key),
        }
        let key = self.key_of(f, result.bits);
        let record = self.record(self.side, f);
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
    pub(crate) fn fence_algebra(&mut self, format: FloatFormat, lane: Lane) -> Lane {
        let f = self.floats(format);
        let key = self.key_of(f, lane.bits);
        for key in [key, f.neg(key)] {
            if let Some(node) = self.record(self.side, f).nodes.get_mut(&key) {
                node.flags = node.flags & (Flags::NNAN | Flags::NINF | Flags::NSZ);
            }
        }
        lane
    }

    /// Whether the target computes that value or its negation.
    pub(super) fn target_computes(&mut self, f: Floats<'_>, bits: Term) -> bool {
        let key = self.key_of(f, bits);
        let keys = &self.record(Side::Target, f).keys;
        keys.contains(&key) || keys.contains(&f.neg(key))
    }

    /// `reassoc` on a comparison lets it take part in the algebra of its operands.
    pub(super) fn note_comparison(&mut self, flags: Flags, f: Floats<'_>, args: [Lane; 2]) {
        if self.side == Side::Source && flags.contains(Flags::REASSOC) {
            let keys = args.map(|lane| self.key_of(f, lane.bits));
            let nodes = &self.record(Side::Source, f).nodes;
            if keys.iter().filter_map(|key| nodes.get(key)).any(|node| node.flags.contains(Flags::REASSOC)) {
                self.excuse(Flags::REASSOC, f.t.not(f.t.all(args.map(|lane| is_short(f, lane.bits)))));
            }
        }
    }

    fn rewritten(&mut self, computed: &Computed<'_>, key: Term, node: &Node) -> Lane {
        let (t, f, own) = (self.t, computed.to, computed.result);
        let nodes = &self.record(Side::Source, f).nodes;
        let licences: Vec<Licence> =
            Licence::ALL.into_iter().filter(|licence| licence.covers(nodes, f, node)).collect();
        self.doubt_added_flags(f, key, node.flags);
        let is_kept = self.target_computes(f, key) && !self.world.floats.algebra.is_used;
        let rewriting =
            licences.iter().filter(|_| !is_kept).find_map(|&licence| self.find_rewriting(f, node, licence));
        let Some(rewriting) = rewriting else {
            self.note_rewritable(computed, key);
            return own;
        };
        self.world.floats.algebra.is_used = true;
        self.world.assume(rewriting.licence.assumption());
        let (taken, allowed) = self.take(computed, &rewriting);
        self.excuse(rewriting.licence.flag(), t.not(allowed));
        let chosen = self.commit("rewrite", &[], Term::TRUE);
        Lane::ite(t, t.and(chosen, allowed), taken, own)
    }

    /// The latest value of the target that is the source's expression rewritten, or else the operand
    /// or the constant that it comes to.
    fn find_rewriting(&mut self, f: Floats<'_>, node: &Node, licence: Licence) -> Option<Rewriting> {
        let records = &self.world.floats.algebra.records;
        let [source, target] = [Side::Source, Side::Target].map(|side| &records[&(side, f.format)]);
        let forms = Forms::new(f);
        let mut reader = Reader::new(&source.nodes, &forms, f, licence, None);
        let form = reader.read(node)?;
        let signed =
            |lane: Lane, negated| Lane::new(if negated { f.neg(lane.bits) } else { lane.bits }, lane.poison);
        let mut candidates = target.results.iter().rev().filter(|(root, _)| licence.may_give(root));
        let computed = candidates.find_map(|(root, lane)| {
            let mut other = Reader::new(&target.nodes, &forms, f, licence, Some(&reader.leaves));
            let negated = forms.matches(&form, &other.read(root)?)?;
            Some(Rewriting { licence, lane: signed(*lane, negated), flags: other.flags })
        });
        if computed.is_some() || !matches!(licence, Licence::Reassociate | Licence::Approximate) {
            return computed;
        }
        let (leaf, negated) = forms.as_leaf(&form)?;
        let bits =
            source.operands.get(&leaf).filter(|_| f.t.as_const(leaf).is_none()).map_or(leaf, |&bits| bits);
        let lane = signed(Lane::defined(bits), negated != (self.key_of(f, bits) != leaf));
        Some(Rewriting { licence, lane, flags: Flags::default() })
    }

    /// The source's result after a rewriting, and when it may be had.
    fn take(&mut self, computed: &Computed<'_>, rewriting: &Rewriting) -> (Lane, Term) {
        let (t, f, own) = (self.t, computed.to, computed.result);

        let mut lane = Lane::new(rewriting.lane.bits, own.poison);
        if rewriting.flags.without(computed.flags).contains(Flags::NSZ) {
            lane.bits = self.unwrap_choices(f, lane.bits).bare;
        }
        // The new operations inherit `nnan` and `ninf`, and so what those make poison in the target.
        let origin = self.poison_origin(rewriting.lane.poison);
        if computed.flags.contains(origin.flags) {
            let inherited = t.and(rewriting.lane.poison, t.not(origin.otherwise));
            lane = lane.or_poison(t, t.or(inherited, self.excluded_by(computed.flags, f, lane.bits)));
        }
        // Algebra may drop a use of undef, but not add one.
        let uses: Vec<Term> = computed.args.iter().flat_map(|lane| lane.terms()).collect();
        let own_picks = t.variables(&uses, PICK);
        let added_picks =
            t.variables(&[lane.bits], PICK).into_iter().filter(|pick| !own_picks.contains(pick));
        let varies = t.any(added_picks.map(|pick| self.world.undefs.may_vary(t, Lane::defined(pick))));
        let rewritten = Lane { bits: self.finish_rewritten(computed, rewriting, lane.bits), ..lane };
        (rewritten, t.not(varies))
    }

    /// Notes where the poison of one of the target's operations comes from.
    fn trace_poison(&mut self, computed: &Computed<'_>) {
        let t = self.t;
        let is_rewritable = Licence::ALL.iter().any(|licence| computed.flags.contains(licence.flag()));
        if is_rewritable || computed.function.is_bitwise() {
            let mut origin =
                PoisonOrigin { flags: computed.flags & (Flags::NNAN | Flags::NINF), otherwise: Term::FALSE };
            for lane in computed.args {
                let earlier = self.poison_origin(lane.poison);
                origin.flags = origin.flags | earlier.flags;
                origin.otherwise = t.or(origin.otherwise, earlier.otherwise);
            }
            let poison = self.world.undefs.with_first_picks(t, computed.result.poison);
            self.world.floats.algebra.poisons.entry(poison).or_insert(origin);
        }
    }

    fn poison_origin(&mut self, poison: Term) -> PoisonOrigin {
        let (t, undefs) = (self.t, &mut self.world.undefs);
        let traced = self.world.floats.algebra.poisons.get(&undefs.with_first_picks(t, poison));
        traced.copied().unwrap_or_else(|| PoisonOrigin {
            flags: Flags::default(),
            otherwise: t.or(undefs.plain(t, poison), undefs.may_vary(t, Lane::defined(poison))),
        })
    }

    /// The source keeps its own freedom in the sign of zero.
    fn finish_rewritten(&mut self, computed: &Computed<'_>, rewriting: &Rewriting, bits: Term) -> Term {
        let is_free = computed.flags.contains(Flags::NSZ) && !rewriting.flags.contains(Flags::NSZ);
        if is_free { self.either_zero(computed.to, bits, Term::TRUE) } else { bits }
    }

    /// Notes that the flags of an operation that the target lacks may allow what the target does instead.
    fn note_rewritable(&mut self, computed: &Computed<'_>, key: Term) {
        let (t, flags) = (self.t, computed.flags);
        let is_function =
            matches!(computed.function, Function::Elementary(_) | Function::Sqrt | Function::Div);
        let is_sum = matches!(computed.function, Function::Add | Function::Sub);
        let is_fused = matches!(computed.function, Function::Fma | Function::MulAdd);
        let keys: Vec<Term> = computed.args[..computed.function.arity().0]
            .iter()
            .map(|lane| self.key_of(computed.from, lane.bits))
            .collect();
        let is_chained = keys.iter().any(|&key| self.is_computed(computed.from, key));
        let is_ratio =
            computed.function == Function::Div || (computed.function == Function::Mul && is_chained);
        let applies = [
            (Flags::REASSOC, is_chained || is_function || is_fused),
            (Flags::ARCP, is_ratio),
            (Flags::CONTRACT, is_fused || (is_chained && (is_sum || is_function))),
            (Flags::AFN, is_function),
        ];
        let flag = applies.into_iter().find(|&(flag, applies)| applies && flags.contains(flag));
        if let Some((flag, _)) = flag.filter(|_| !self.target_computes(computed.to, key)) {
            let inexact =
                t.bool(flag == Flags::AFN || flags.contains(Flags::AFN) && is_function && !is_ratio);
            self.excuse(flag, t.or(inexact, self.rounds(computed)));
        }
    }

    /// Whether a value is the result of some operation of the source, or a choice among values.
    fn is_computed(&mut self, f: Floats<'_>, key: Term) -> bool {
        let keys = &self.record(Side::Source, f).keys;
        let is_result = |key| keys.contains(&key) || keys.contains(&f.neg(key));
        let arms = f.t.as_ite(key).map_or([key; 2], |(_, a, b)| [a, b]);
        f.t.as_const(key).is_none() && (is_result(key) || arms.into_iter().any(is_result))
    }

    /// A counterexample shows nothing if `flag` may excuse it, which takes rounding on either side.
    fn excuse(&mut self, flag: Flags, source_rounds: Term) {
        if source_rounds != Term::FALSE {
            let t = self.t;
            let rounds = &mut self.world.floats.algebra.target_rounds;
            *rounds = vec![t.any(rounds.iter().copied())];
            let when = t.or(source_rounds, rounds[0]);
            self.approximate_when(when, Approximation::FastMathFlag(flag));
        }
    }

    /// Whether an operation is on anything but numbers so short that all algebra on them is exact.
    fn rounds(&self, computed: &Computed<'_>) -> Term {
        let t = self.t;
        if !is_algebraic(computed.function) {
            return Term::FALSE;
        }
        let operands = computed.args[..computed.function.arity().0]
            .iter()
            .map(|lane| is_short(computed.from, lane.bits));
        t.not(t.all(operands.chain([is_short(computed.to, computed.result.bits)])))
    }

    /// The target gains choices by a flag that the source's operation lacks, and those have no encoding.
    fn doubt_added_flags(&mut self, f: Floats<'_>, key: Term, flags: Flags) {
        let nodes = &self.record(Side::Target, f).nodes;
        let Some(node) = nodes.get(&key) else { return };
        let added = Licence::ALL
            .into_iter()
            .find(|licence| !flags.contains(licence.flag()) && licence.covers(nodes, f, node));
        if let Some(flag) = added.map(Licence::flag) {
            let claim = format!("the target adds {flag} to an operation");
            let mut obligation = self.obligation(Mismatch::Claim(claim), Term::TRUE);
            obligation.doubt = Some(Approximation::AddedFastMathFlag(flag));
            self.world.require(obligation);
        }
    }

    fn node_of(&mut self, computed: &Computed<'_>) -> Node {
        let (f, floats) = (computed.to, computed.function.arity().0);
        let mut operands = Vec::new();
        for (position, &lane) in computed.args.iter().enumerate() {
            let bits = if position < floats { lane.bits } else { as_number(f, lane.bits) };
            let key = self.key_of(f, bits);
            self.record(self.side, f).operands.entry(key.min(f.neg(key))).or_insert(bits);
            operands.push(key);
        }
        Node { function: computed.function, flags: computed.flags, operands }
    }

    /// The name of a value in algebra: without its choices, and with one pick from each set.
    fn key_of(&mut self, f: Floats<'_>, bits: Term) -> Term {
        let t = self.t;
        let guessed = self.world.commitments.as_guessed(t, bits);
        let bare = self.unwrap_choices(f, guessed).bare;
        self.world.undefs.with_first_picks(t, bare)
    }

    fn record(&mut self, side: Side, f: Floats<'_>) -> &mut Record {
        self.world.floats.algebra.records.entry((side, f.format)).or_default()
    }
}

/// Whether a number has so few bits, and is so near 1, that a sum or a product of two is exact.
fn is_short(f: Floats<'_>, bits: Term) -> Term {
    let (t, reach) = (f.t, f.format.precision() / 4);
    let [least, most] = [-1, 1].map(|side| f.magnitude(f.power_of_two(side * i64::from(reach))));
    let (magnitude, tail) = (f.magnitude(bits), t.trunc(bits, f.format.precision() - 1 - reach));
    t.all([t.is_zero(tail), t.ule(least, magnitude), t.ult(magnitude, most)])
}

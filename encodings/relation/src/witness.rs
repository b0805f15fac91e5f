//! Commitments: choices that are made once for each execution of an instruction.
//!
//! The target's are variables. The source's have an obvious witness, the target's choice in the
//! same situation, which either takes their place at once or is kept as the first to try.

use refines_ir::{BlockId, Constant};
use refines_semantics::execute;
use refines_semantics::machine::{Choice, Context};
use refines_semantics::model::Approximation;
use refines_semantics::value::{Lane, PICK, Value};
use refines_term::{Substitution, Term};

use crate::machine::PairMachine;
use crate::marks::{SOURCE_COMMITMENT, TARGET_COMMITMENT};
use crate::side::Side;
use crate::state::Commitment;

/// Chooses bits as wide as `fallback`, every value of which must be legal.
///
/// The source's witness is the target's choice of the same `kind` about the same terms, or else
/// `fallback`, which must mention no pick.
pub fn commit(m: &mut PairMachine<'_, '_>, kind: Choice, about: &[Term], mut fallback: Term) -> Term {
    let (t, active) = (m.terms(), m.active());
    let commitments = &mut m.pair.commitments;
    if m.side == Side::Target {
        let variable = t.marked_var(t.width(fallback), TARGET_COMMITMENT);
        commitments.of_target.entry((kind, about.to_vec())).or_default().push((active, variable));
        return variable;
    }
    if kind == Choice::Freeze {
        // Where the target has pushed the freeze into the operands, this is what it computes.
        fallback = commitments.frozen_lanes.apply(t, fallback);
    }
    let about = about.iter().map(|&term| commitments.guesses.apply(t, term)).collect();
    let active = commitments.guesses.apply(t, active);
    let counterpart = commitments.counterpart(t, (kind, about), active);
    let guess = counterpart.filter(|&choice| !m.pair.cuts.lies_ahead(t, choice)).unwrap_or(fallback);
    commit_source(m, guess, true)
}

/// A choice of the source whose witness is `guess`. Unless `is_free`, other values may be illegal.
pub fn commit_source(m: &mut PairMachine<'_, '_>, guess: Term, is_free: bool) -> Term {
    let (t, active) = (m.terms(), m.active());
    if m.pair.cuts.lies_ahead(t, guess) {
        m.execution.world.leave_unchecked(Approximation::ChoiceDependsOnLoop);
    }
    let commitments = &mut m.pair.commitments;
    if !m.config.open_commitments {
        commitments.guessed.push(active);
        return guess;
    }
    let guess = commitments.guesses.apply(t, guess);
    let variable = t.marked_var(t.width(guess), SOURCE_COMMITMENT);
    commitments.guesses.insert(variable, guess);
    commitments.open.push(Commitment { variable, guess, is_free });
    variable
}

/// The value with a commitment in the place of each pick.
pub fn fix_undef(m: &mut PairMachine<'_, '_>, value: &[Lane]) -> Value {
    let t = m.terms();
    let terms: Vec<Term> = value.iter().flat_map(|lane| lane.terms()).collect();
    let mut fixed = Substitution::new(PICK);
    for pick in t.variables(&terms, PICK) {
        fixed.insert(pick, freeze_pick(m, pick, &terms));
    }
    value.iter().map(|&lane| lane.map(|term| fixed.apply(t, term))).collect()
}

fn freeze_pick(m: &mut PairMachine<'_, '_>, pick: Term, within: &[Term]) -> Term {
    let id = m.undefs().owner(pick).0;
    let set = m.undefs().set(id);
    let (plain, origin) = (set.plain, set.origin);
    let fallback = m.pair.commitments.frozen_picks.get(&id).copied().unwrap_or(plain);
    let first_open = m.pair.commitments.open.len();
    let choice = commit(m, Choice::Undef, &[within, &[pick]].concat(), fallback);
    if m.side == Side::Target {
        m.pair.commitments.frozen_picks.entry(id).or_insert(choice);
    }
    for commitment in &mut m.pair.commitments.open[first_open..] {
        commitment.is_free = origin.allows_any();
    }
    choice
}

/// Keeps what the target has frozen a lane to, as a witness for the source's `freeze`s.
pub fn note_frozen(m: &mut PairMachine<'_, '_>, lane: Lane, result: Lane) {
    let plain = m.plain(lane.bits);
    if m.side == Side::Target && m.terms().as_const(plain).is_none() {
        m.pair.commitments.frozen_lanes.insert(plain, result.bits);
    }
}

/// States again that the source is UB if the lane is undef, in a form that needs no witness.
pub fn restate_undefined(m: &mut PairMachine<'_, '_>, lane: Lane, why: &'static str) {
    if m.side == Side::Source {
        m.undefined_when(m.world().undefs.surely_varies(m.terms(), lane.bits), why);
    }
}

/// Keeps the lanes of a result from having more picks than witnesses can be found for.
pub fn limit_picks(m: &mut PairMachine<'_, '_>, result: &mut Value) {
    for lane in result {
        if let Some((opaque, when)) =
            m.execution.world.undefs.limit(m.execution.terms, *lane, m.side == Side::Source)
        {
            m.approximate_when(when, Approximation::TooManyUndefUses);
            *lane = opaque;
        }
    }
}

/// Notes when the target's `switch` on partly undef bytes takes one case all the same. SimplifyCFG makes such
/// a `switch` of comparisons.
pub fn note_settled_switch(
    m: &mut PairMachine<'_, '_>,
    value: Lane,
    plain: Term,
    cases: &[(Constant, BlockId)],
    default: BlockId,
) {
    if m.side == Side::Target && plain != value.bits && cases.iter().any(|&(_, block)| block != default) {
        let t = m.terms();
        let [settled, any] = [plain, value.bits].map(|bits| execute::switch_arms(t, bits, cases, default));
        let same_case = t.all(settled.into_iter().zip(any).map(|((a, _), (b, _))| t.eq(a, b)));
        let excuse = t.and(same_case, t.not(m.undefs().varies_outside_memory(t, value.bits)));
        m.pair.same_cases.insert(t.and(m.active(), t.ne(value.bits, plain)), excuse);
    }
}

//! Judges how likely a fact is to bear on the goal, by the words that they have in common.

use std::cmp::Reverse;
use std::collections::VecDeque;

use refines_term::{Op, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::encoding::Encoding;

/// How many operations on words are looked through, under the goal and under a fact.
const DEPTH: u32 = 5;
const MOST_FOREIGN: u32 = 6;

/// The facts that are about little but what `goals` are about, nearest first.
///
/// Conditions that have a bit in `encoding` count for nothing, since they are mostly the path to the goal.
pub fn close_facts(terms: &Terms, goals: &[Term], facts: &[Term], encoding: &Encoding<'_>) -> Vec<Term> {
    let mut survey = Survey { terms, encoding, near: just_under(terms, goals), known: FxHashMap::default() };
    let rank = |&fact: &Term| {
        let (foreign, kin) = survey.under(fact, 2 * DEPTH);
        // An old word, such as a base pointer, says little, since many facts share it.
        let is_close = foreign == 0 || (kin.is_some() && foreign <= MOST_FOREIGN);
        is_close.then_some(((foreign + 1).ilog2().max(1), Reverse(kin), fact))
    };
    let mut ranked: Vec<_> = facts.iter().filter_map(rank).collect();
    ranked.sort_unstable();
    ranked.into_iter().map(|(.., fact)| fact).collect()
}

fn just_under(terms: &Terms, goals: &[Term]) -> FxHashSet<Term> {
    let mut near = FxHashSet::default();
    let mut pending: VecDeque<_> = goals.iter().map(|&goal| (goal, 0)).collect();
    while let Some((term, depth)) = pending.pop_front() {
        if depth <= DEPTH && near.insert(term) {
            let is_connective =
                terms.width(term) == 1 && matches!(terms.op(term), Op::Not | Op::And | Op::Or);
            let step = u32::from(!is_connective || depth > 0);
            pending.extend(terms.operands(term).into_iter().map(|operand| (operand, depth + step)));
        }
    }
    near
}

struct Survey<'a> {
    terms: &'a Terms,
    encoding: &'a Encoding<'a>,
    near: FxHashSet<Term>,
    known: FxHashMap<Term, (u32, Option<Term>)>,
}

impl Survey<'_> {
    /// Roughly how many words under `term` are foreign to the goal, and the newest that is near it.
    fn under(&mut self, term: Term, depth: u32) -> (u32, Option<Term>) {
        let (t, op) = (self.terms, self.terms.op(term));
        if op == Op::Const
            || (t.width(term) == 1 && !self.near.contains(&term) && self.encoding.word(term).is_some())
        {
            return (0, None);
        }
        if self.near.contains(&term) {
            return (0, Some(term));
        }
        if let Some(&known) = self.known.get(&term) {
            return known;
        }
        let is_linear = matches!(op, Op::Add | Op::Neg | Op::Concat | Op::Extract { .. } | Op::SignExtend);
        let mut found = (u32::from(op == Op::Var || !(is_linear || t.width(term) == 1)), None);
        for operand in t.operands(term) {
            let (foreign, kin) = if depth == 0 { (1, None) } else { self.under(operand, depth - 1) };
            found = ((found.0 + foreign).min(1 << 16), found.1.max(kin));
        }
        self.known.insert(term, found);
        found
    }
}

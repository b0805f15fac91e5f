//! The values and states of the target, for the source to take where they are equal to its own.

use refines_semantics::model::State;
use refines_semantics::value::{Lane, Value};
use refines_term::{Op, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// What the target leaves for the source to match.
#[derive(Default)]
pub struct Sweep<'m> {
    /// The target's lanes, by their width and the unknowns that they are made of.
    pub by_support: FxHashMap<(u32, u64), Vec<Lane>>,
    pub by_name: FxHashMap<&'m str, Vec<Value>>,
    /// The state at each execution of a block, by the block's name.
    pub states: FxHashMap<&'m str, Vec<State>>,
    /// How often the source has come to each value and to each block.
    pub visits: FxHashMap<(bool, &'m str), usize>,
    /// The bits of each of the target's lanes, and whether the source has computed them too.
    pub is_shared: FxHashMap<Term, bool>,
    /// The ways in which the target's lanes with those bits are poison.
    pub poisons: FxHashMap<Term, SmallVec<[Term; 1]>>,
    /// The source's ways of being poison that were found to be none of the target's.
    pub own_poisons: FxHashSet<Term>,
    pub poison_failures: usize,
    pub supports: FxHashMap<Term, u64>,
    pub steps: usize,
}

impl<'m> Sweep<'m> {
    /// A hash of the set of variables and reads that a term is made of.
    pub fn support(&mut self, t: &Terms, term: Term) -> u64 {
        if let Some(&known) = self.supports.get(&term) {
            return known;
        }
        let support = match t.op(term) {
            Op::Var | Op::Read { .. } | Op::Apply(_) => {
                1 << ((term.index() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58)
            }
            _ => t.operands(term).into_iter().fold(0, |support, operand| support | self.support(t, operand)),
        };
        self.supports.insert(term, support);
        support
    }

    pub fn next_visit(&mut self, is_block: bool, name: &'m str) -> usize {
        let visits = self.visits.entry((is_block, name)).or_default();
        *visits += 1;
        *visits - 1
    }
}

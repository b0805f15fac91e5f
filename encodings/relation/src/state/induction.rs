//! The variables at a loop cut, and what the search for invariants needs of it.

use std::ops::Range;

use refines_ir::Type;
use refines_semantics::model::Place;
use refines_semantics::value::Lane;
use refines_term::Term;

use crate::plan::{Relation, Variable};
use crate::side::Side;

/// One cut, as far as its invariants and its termination need it.
pub struct Induction {
    /// Whether the loop must be shown to end.
    pub must_end: bool,
    /// For a loop without a partner, the side that it is on and that its step is the last. Once the
    /// loop is known to end, whatever is not about the loop itself may assume that.
    pub ends: Option<(Side, Term)>,
    /// Where it lies among the target's cuts: before, after or within each. A loop that only the source
    /// has may lie anywhere.
    pub span: Range<usize>,
    pub side: Side,
    pub ours: Vec<Binding>,
    /// The partner's variables.
    pub theirs: Vec<Binding>,
    /// That execution gets to the entry, to the head and to the end of the step.
    pub guards: [Term; 3],
    pub steps: Range<usize>,
    /// The index of the first term that may differ from step to step.
    pub first_term: usize,
    /// Claims about memory, which only the encoder can state, with their texts.
    pub claims: Vec<(Term, String)>,
}

impl Induction {
    /// The relations that the cut takes for granted, in the user's names.
    pub fn relations(&self) -> Vec<String> {
        describe(&self.ours, &self.theirs)
    }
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
        Meaning::Related(Relation::Stored, _) => {
            Some(format!("target {} is what memory holds", binding.name))
        }
        Meaning::Related(_, None) => Some(format!("{} keeps its first value", binding.name)),
        Meaning::Unknown(_) => None,
    };
    ours.iter().filter_map(describe).collect()
}

/// A variable at one cut.
#[derive(Clone)]
pub struct Binding {
    pub variable: Variable,
    /// The user's name for it.
    pub name: String,
    pub ty: Type,
    pub entry: Lane,
    /// Its value at the head.
    pub head: Lane,
    /// Its value at the end of a step, if a step can end.
    pub next: Option<Lane>,
    pub meaning: Meaning,
    /// The place of a [`Relation::Stored`].
    pub home: Option<Place>,
}

/// Where the value at the head comes from.
#[derive(Clone, Copy)]
pub enum Meaning {
    Unknown(Unknown),
    /// A relation, with the index of the target's binding if it names one.
    Related(Relation, Option<usize>),
}

/// The terms that make up an unknown set of values.
#[derive(Clone, Copy)]
pub struct Unknown {
    /// One member, whose terms are variables. Its provenance is the entry's unless it wanders.
    pub plain: Lane,
    /// Whether there are other members.
    pub varies: Term,
}

impl Binding {
    /// The object that it names at the head, if that need not be the one at the entry.
    pub fn wandering_object(&self) -> Option<Term> {
        let Meaning::Unknown(Unknown { plain, .. }) = self.meaning else { return None };
        plain.provenance.filter(|&of| Some(of) != self.entry.provenance).map(|of| of.object)
    }
}

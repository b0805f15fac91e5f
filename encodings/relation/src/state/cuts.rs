//! The loop cuts of the target, as the source must match them.

use std::ops::Range;
use std::rc::Rc;

use refines_ir::BlockId;
use refines_semantics::model::{Footprint, MemoryId, Region, State};
use refines_term::{Op, Term, Terms};

use super::induction::{Binding, Induction};
use super::view::View;
use crate::plan::LoopPlan;
use crate::side::Side;

/// The cuts of a pair.
pub struct Cuts {
    /// The configured plan, with what this encoding has learnt.
    pub plan: LoopPlan,
    /// Whether a step changed something that its cut took as unchanged.
    pub is_stale: bool,
    pub inductions: Vec<Induction>,
    pub of_target: Vec<Rc<TargetCut>>,
    /// The terms made for each step of the target, by their indices, until the source gets to it.
    pub ahead: Vec<Range<usize>>,
    /// What a proof by segments claims at the loops, in the user's names.
    pub relations: Vec<String>,
}

impl Cuts {
    pub fn new(plan: LoopPlan) -> Self {
        Self {
            plan,
            is_stale: false,
            inductions: Vec::new(),
            of_target: Vec::new(),
            ahead: Vec::new(),
            relations: Vec::new(),
        }
    }

    /// Whether a term depends on a step of the target that the source has not come to. It then stands
    /// for a value in each iteration, and cannot be the witness of a choice that is made only once.
    pub fn lies_ahead(&self, t: &Terms, term: Term) -> bool {
        let is_unknown = |term| matches!(t.op(term), Op::Var | Op::Read { .. } | Op::Apply(_));
        let is_ahead = |term: Term| self.ahead.iter().any(|step| step.contains(&term.index()));
        !self.ahead.is_empty() && t.cone(&[term]).into_iter().any(|part| is_ahead(part) && is_unknown(part))
    }

    /// Whether any loop was cut.
    pub fn any(&self) -> bool {
        !self.inductions.is_empty()
    }
}

/// A cut loop that is being executed.
pub struct OpenCut {
    pub header: BlockId,
}

/// A state at the head of the target's loop, as the source must match it.
pub struct Arrival {
    pub state: State,
    pub view: View,
}

/// What the target's cut leaves for the source's.
pub struct TargetCut {
    pub group: u32,
    pub entry: Arrival,
    /// The end of the step, if it can be reached.
    pub end: Option<Arrival>,
    pub head: Head,
    pub must_progress: bool,
    pub lies_in_marked: bool,
    pub stands_for: u32,
    /// One past the index of the last term that was made for its step.
    pub last_term: usize,
}

/// The unknown state at a cut.
#[derive(Clone)]
pub struct Head {
    pub state: State,
    pub stops: Term,
    pub bindings: Vec<Binding>,
    /// The memory that stands for whatever the loop writes, and those regions.
    pub contents: MemoryId,
    pub regions: Vec<Region>,
    pub writes: Footprint,
    /// The index of the first term that was made for it.
    pub first_term: usize,
}

/// What one execution of an instruction stands for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Repetition {
    #[default]
    Once,
    /// One in each step of the cut loops of that group.
    InStep(u32),
    /// One in each step of a cut loop that the other side does not have.
    Alone(Side),
}

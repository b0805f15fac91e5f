//! Which loops are cut, where, and what earlier encodings have learnt about them.

use std::collections::{BTreeMap, BTreeSet};

use refines_ir::{BlockId, Span, ValueId};
use refines_semantics::model::{Ghost, Region};
use refines_semantics::value::{Lane, ObjectId, Reach};
use refines_term::Terms;

use crate::side::Side;

/// How each loop of a pair is encoded.
#[derive(Clone, Debug, Default)]
pub struct LoopPlan {
    /// How often a loop that is not cut may go back to its head.
    pub bound: u32,
    /// How often one of the source may, if that is more.
    pub source_bound: u32,
    /// How many more passes it may make that are each sure to be followed by another.
    pub certain_passes: u32,
    /// Whether a loop that goes past the bound is searched for a set of states that it never leaves.
    pub seeks_spins: bool,
    /// Whether the pair is related segment by segment, which needs no other part of the plan.
    pub by_segments: bool,
    /// Whether those segments follow one slice of each scalable vector, and so speak for every `vscale`.
    pub in_slices: bool,
    cuts: rustc_hash::FxHashMap<(Side, BlockId), Cut>,
}

/// How one loop is cut.
#[derive(Clone, Debug)]
pub struct Cut {
    /// The block at which it is cut. It need not be the header.
    pub head: BlockId,
    /// How many passes come before the cut.
    pub peel: u32,
    /// How many passes make one step.
    pub stride: u32,
    /// Loops of one group, on the two sides, go in step. A loop without one must end by itself.
    pub group: Option<u32>,
    /// Whether this loop of the source goes through those of its group one after another, as it does
    /// through a vectorised loop and its remainder. Otherwise it goes with just one of them.
    pub is_chained: bool,
    /// For a loop of the target in such a chain, how many of the source's passes make one step.
    pub stands_for: u32,
    /// Whether this loop of the source, which has no partner, is taken to fill or copy a range.
    pub fills_range: bool,
    pub shape: Shape,
}

/// What a step of the loop may change. It starts empty, and an encoding that finds more adds it and
/// is then of no use.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    /// The regions that are written, and whether by anything but the loop's own stores.
    pub written: BTreeMap<Region, bool>,
    pub escaping: BTreeSet<ObjectId>,
    pub dying: BTreeSet<ObjectId>,
    pub ghosts: BTreeSet<Ghost>,
    pub advances_clock: bool,
    /// The pointers whose object changes, with the objects that they may come to name.
    pub wandering: BTreeMap<Variable, Reach>,
    /// The relations that did not hold.
    pub rejected: BTreeSet<(Variable, Relation)>,
}

/// One lane of the state at a loop's head.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variable {
    Value(ValueId, usize),
    /// The memory that the instruction starting there reads or writes.
    Cell(u32, usize),
}

impl Variable {
    pub fn cell(span: Span, lane: usize) -> Self {
        Self::Cell(span.start, lane)
    }
}

/// What a variable is taken to be at the head.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    /// What it was at the entry.
    Fixed,
    /// A variable of the target, which refines it.
    Same(Variable),
    /// The low bits of a wider variable of the target.
    Narrowed(Variable),
    /// For a variable of the target, what memory holds at a fixed place, which the source loads anew.
    Stored,
}

/// One of the things that make a cut valid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    pub side: Side,
    pub header: BlockId,
    /// Whether the loop has no partner, so that the link may not assume that it ends.
    pub is_alone: bool,
    /// Whether it is about the entry, or else about the end of a step.
    pub at_entry: bool,
    pub kind: LinkKind,
}

/// What a link says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LinkKind {
    /// The target gets to the same place.
    InStep,
    Variable(Variable, Relation),
    /// The target's memory refines the source's, and its reference counts keep step.
    Memory,
}

impl Cut {
    /// A cut at `head`, with steps of one pass from the first on.
    pub fn new(head: BlockId, group: Option<u32>) -> Self {
        Self {
            head,
            peel: 0,
            stride: 1,
            group,
            is_chained: false,
            stands_for: 1,
            fills_range: false,
            shape: Shape::default(),
        }
    }
}

impl LoopPlan {
    /// The plan that cuts no loop.
    pub fn unrolling(bound: u32, certain_passes: u32) -> Self {
        Self { bound, certain_passes, ..Self::default() }
    }

    /// The plan that cuts every loop and event, and lets a pass of a wide loop stand for several.
    pub fn segments() -> Self {
        Self { by_segments: true, ..Self::default() }
    }

    /// The same, for every `vscale` at once.
    pub fn slices() -> Self {
        Self { in_slices: true, ..Self::segments() }
    }

    /// Whether any loop is cut.
    pub fn cuts_any(&self) -> bool {
        !self.cuts.is_empty()
    }

    /// Cuts the loop with that header.
    pub fn insert(&mut self, side: Side, header: BlockId, cut: Cut) {
        self.cuts.insert((side, header), cut);
    }

    /// How the loop with that header is cut, if it is.
    pub fn cut(&self, side: Side, header: BlockId) -> Option<&Cut> {
        self.cuts.get(&(side, header))
    }

    pub fn shape_mut(&mut self, side: Side, header: BlockId) -> &mut Shape {
        &mut self.cuts.get_mut(&(side, header)).expect("the loop is cut").shape
    }

    /// Learns that a link does not hold. Says whether another encoding would then differ.
    pub fn reject(&mut self, link: &Link) -> bool {
        match link.kind {
            LinkKind::Variable(variable, relation) => {
                self.shape_mut(link.side, link.header).rejected.insert((variable, relation))
            }
            LinkKind::InStep | LinkKind::Memory => false,
        }
    }
}

impl Relation {
    /// What the source's variable is when the target's has the value `theirs`.
    pub fn apply(self, t: &Terms, theirs: Lane, width: u32) -> Lane {
        match self {
            Self::Narrowed(_) => Lane::new(t.trunc(theirs.bits, width), theirs.poison),
            Self::Fixed | Self::Same(_) | Self::Stored => theirs,
        }
    }
}

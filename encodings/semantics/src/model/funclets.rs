//! How the funclets of a function nest, which of them each block runs in, and where each unwinds to.

use cranelift_entity::SecondaryMap;
use refines_ir::{BlockId, Body, Instruction, Op, Operand, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// A pad that has been entered and not left, by its token. `None` is the function's own code.
pub type Pad = Option<ValueId>;

/// What a funclet runs for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Funclet {
    Catch,
    Cleanup,
}

/// The funclets of one function. It is empty if there are none.
#[derive(Default)]
pub struct Funclets {
    /// For each block, the innermost pad on each path to it.
    innermost: SecondaryMap<BlockId, SmallVec<[Pad; 1]>>,
    /// The block to which an exception goes that leaves a pad, where some edge names one.
    destinations: FxHashMap<ValueId, BlockId>,
    /// The pads that have a `cleanupret`.
    resumed: FxHashSet<ValueId>,
    /// Whether some edge enters a pad whose parent is not open, or leaves a pad for two destinations.
    pub is_tangled: bool,
}

/// The `catchswitch`, `catchpad` or `cleanuppad` with which a block starts.
pub fn pad_in(body: &Body, block: BlockId) -> Option<&Instruction> {
    let first = body.blocks[block].instructions.iter().find(|it| !matches!(it.op, Op::Phi { .. }))?;
    matches!(first.op, Op::CatchSwitch { .. } | Op::CatchPad { .. } | Op::CleanupPad { .. }).then_some(first)
}

fn parent_of(body: &Body, pad: Pad) -> Pad {
    match &body.instruction_of(pad?)?.op {
        Op::CatchSwitch { parent, .. } | Op::CatchPad { parent, .. } | Op::CleanupPad { parent, .. } => {
            parent.as_local()
        }
        _ => None,
    }
}

/// A pad and those around it, the innermost first.
fn ancestry(body: &Body, pad: Pad) -> impl Iterator<Item = ValueId> {
    std::iter::successors(pad, |&it| parent_of(body, Some(it))).take(body.blocks.len())
}

impl Funclets {
    pub fn new(body: &Body) -> Self {
        let mut funclets = Self::default();
        let has_pads = body.blocks.keys().any(|block| pad_in(body, block).is_some());
        let mut waiting = Vec::from_iter(has_pads.then_some((body.entry(), None)));
        while let Some((block, mut pad)) = waiting.pop() {
            if let Some(entered) = pad_in(body, block) {
                funclets.leave(body, pad, parent_of(body, entered.result), block);
                pad = entered.result;
            }
            if funclets.innermost[block].contains(&pad) {
                continue;
            }
            funclets.innermost[block].push(pad);
            let terminator = body.blocks[block].terminator();
            let unwind = match &terminator.op {
                Op::CatchRet { pad: from, .. } => {
                    pad = parent_of(body, parent_of(body, from.as_local()));
                    None
                }
                Op::CleanupRet { pad: from, unwind } => {
                    funclets.resumed.extend(from.as_local());
                    *unwind
                }
                Op::CatchSwitch { unwind, .. } => *unwind,
                _ => None,
            };
            // These edges must leave their own pad.
            let stays = |it: &Instruction| parent_of(body, it.result) == pad;
            funclets.is_tangled |= unwind.is_some_and(|to| pad_in(body, to).is_none_or(stays));
            waiting.extend(terminator.successors().into_iter().map(|next| (next, pad)));
        }
        funclets
    }

    /// Notes an edge to `block` that leaves the pads from `from` up to, and without, `parent`.
    fn leave(&mut self, body: &Body, from: Pad, parent: Pad, block: BlockId) {
        self.is_tangled |= parent.is_some_and(|parent| ancestry(body, from).all(|it| it != parent));
        for left in ancestry(body, from).take_while(|&it| Some(it) != parent) {
            self.is_tangled |= *self.destinations.entry(left).or_insert(block) != block;
        }
    }

    /// Whether the function has funclets, and a path to the block.
    pub fn reaches(&self, block: BlockId) -> bool {
        !self.innermost[block].is_empty()
    }

    /// Whether a block runs with that innermost pad, or nothing if that depends on the path.
    pub fn runs_in(&self, block: BlockId, token: Option<&Operand>) -> Option<bool> {
        let pad = token.map(Operand::as_local);
        let is_it = |it: Pad| pad == it.map(Some);
        match self.innermost[block][..] {
            [] => Some(is_it(None)),
            [only] => Some(is_it(only)),
            ref several => several.iter().all(|&it| !is_it(it)).then_some(false),
        }
    }

    /// The funclets in which a block runs, the innermost first.
    pub fn around(&self, body: &Body, block: BlockId) -> Vec<Funclet> {
        let kind = |pad| match body.instruction_of(pad)?.op {
            Op::CatchPad { .. } => Some(Funclet::Catch),
            Op::CleanupPad { .. } => Some(Funclet::Cleanup),
            _ => None,
        };
        ancestry(body, self.innermost[block].first().copied().flatten()).filter_map(kind).collect()
    }

    /// Whether a block runs in a pad that exceptions may leave only for another, and not for the caller.
    pub fn keeps_exceptions(&self, body: &Body, block: BlockId) -> bool {
        let mut open = self.innermost[block].iter().flat_map(|&pad| ancestry(body, pad));
        open.any(|pad| self.destinations.contains_key(&pad))
    }

    /// The block to which an exception goes on from a pad, unless it is the caller's.
    pub fn destination(&self, pad: Pad) -> Option<BlockId> {
        self.destinations.get(&pad?).copied()
    }

    /// Whether a `cleanuppad` lets its exception go on.
    pub fn resumes(&self, pad: Pad) -> bool {
        pad.is_some_and(|it| self.resumed.contains(&it))
    }
}

//! The control-flow graph of a body: predecessors, reverse postorder and dominators.
//!
//! The verifier needs dominators in close to linear time on any input. `petgraph` offers only the
//! iterative algorithm, which is quadratic at worst.

use cranelift_entity::SecondaryMap;

use crate::{BlockId, Body};

/// Facts about the edges between a body's blocks.
#[derive(Clone, Debug)]
pub struct ControlFlow {
    predecessors: SecondaryMap<BlockId, Vec<BlockId>>,
    reverse_postorder: Vec<BlockId>,
    /// Absent for blocks that cannot be reached.
    tree: SecondaryMap<BlockId, Option<TreeNode>>,
}

/// A block's place in the dominator tree. Its subtree has the numbers `first..first + size`.
#[derive(Clone, Copy, Debug)]
struct TreeNode {
    parent: Option<BlockId>,
    first: usize,
    size: usize,
}

impl ControlFlow {
    /// Analyses `body`, in time close to linear.
    pub fn new(body: &Body) -> Self {
        let mut predecessors: SecondaryMap<BlockId, Vec<BlockId>> = SecondaryMap::new();
        for (id, block) in &body.blocks {
            for successor in block.terminator().successors() {
                predecessors[successor].push(id);
            }
        }
        let search = DepthFirstTree::new(body);
        let tree = search.tree(&search.immediate_dominators(&predecessors));
        let reverse_postorder = search.postorder.into_iter().rev().collect();
        Self { predecessors, reverse_postorder, tree }
    }

    /// The source of each edge into `block`, unreachable ones included, so a block may repeat.
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.predecessors[block]
    }

    /// The reachable blocks, each before its successors except along edges that close a cycle.
    pub fn reverse_postorder(&self) -> &[BlockId] {
        &self.reverse_postorder
    }

    /// Whether a path leads from the entry to `block`.
    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.tree[block].is_some()
    }

    /// The parent in the dominator tree, which the entry and unreachable blocks lack.
    pub fn immediate_dominator(&self, block: BlockId) -> Option<BlockId> {
        self.tree[block]?.parent
    }

    /// Whether every path from the entry to `block` passes through `dominator`.
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let Some(inner) = self.tree[block] else { return true };
        self.tree[dominator]
            .is_some_and(|outer| (outer.first..outer.first + outer.size).contains(&inner.first))
    }

    /// Whether a back edge leads to `block`: one from a block that it dominates.
    pub fn is_loop_header(&self, block: BlockId) -> bool {
        self.predecessors(block).iter().any(|&from| self.dominates(block, from))
    }
}

/// The spanning tree of a depth-first search from the entry, which numbers blocks in preorder.
#[derive(Default)]
struct DepthFirstTree {
    preorder: Vec<BlockId>,
    postorder: Vec<BlockId>,
    number: SecondaryMap<BlockId, Option<usize>>,
    /// By number, the number of the block from which each was found.
    parent: Vec<usize>,
}

impl DepthFirstTree {
    fn new(body: &Body) -> Self {
        let mut search = Self::default();
        let mut path = vec![search.enter(body, body.entry(), 0)];
        while let Some((number, successors)) = path.last_mut() {
            let number = *number;
            match successors.find(|&next| search.number[next].is_none()) {
                Some(next) => path.push(search.enter(body, next, number)),
                None => {
                    search.postorder.push(search.preorder[number]);
                    path.pop();
                }
            }
        }
        search
    }

    /// Numbers `block`. Its last successor is searched first, so that the reverse postorder
    /// follows the text where it can.
    fn enter(
        &mut self,
        body: &Body,
        block: BlockId,
        parent: usize,
    ) -> (usize, impl Iterator<Item = BlockId> + use<>) {
        let number = self.preorder.len();
        self.number[block] = Some(number);
        self.preorder.push(block);
        self.parent.push(parent);
        (number, body.blocks[block].terminator().successors().into_iter().rev())
    }

    /// The algorithm of Lengauer and Tarjan, with path compression, on preorder numbers.
    fn immediate_dominators(&self, predecessors: &SecondaryMap<BlockId, Vec<BlockId>>) -> Vec<usize> {
        let count = self.preorder.len();
        let mut forest =
            Forest { ancestor: vec![None; count], best: (0..count).collect(), semi: (0..count).collect() };
        let mut buckets = vec![Vec::new(); count];
        let mut dominator = vec![0; count];
        for node in (1..count).rev() {
            for source in predecessors[self.preorder[node]].iter().filter_map(|&block| self.number[block]) {
                let best = forest.lowest_semidominator_above(source);
                forest.semi[node] = forest.semi[node].min(forest.semi[best]);
            }
            let parent = self.parent[node];
            buckets[forest.semi[node]].push(node);
            forest.ancestor[node] = Some(parent);
            for member in std::mem::take(&mut buckets[parent]) {
                let best = forest.lowest_semidominator_above(member);
                dominator[member] = if forest.semi[best] < parent { best } else { parent };
            }
        }
        for node in 1..count {
            if dominator[node] != forest.semi[node] {
                dominator[node] = dominator[dominator[node]];
            }
        }
        dominator
    }

    /// Numbers the dominator tree, relying on a dominator's preorder number being the lower.
    fn tree(&self, dominator: &[usize]) -> SecondaryMap<BlockId, Option<TreeNode>> {
        let mut sizes = vec![1; dominator.len()];
        for node in (1..dominator.len()).rev() {
            sizes[dominator[node]] += sizes[node];
        }
        let mut next_free = vec![0; dominator.len()];
        let mut tree = SecondaryMap::new();
        for (node, &parent) in dominator.iter().enumerate() {
            let (first, size) = (next_free[parent], sizes[node]);
            next_free[parent] += size;
            next_free[node] = first + 1;
            let parent = (node != 0).then(|| self.preorder[parent]);
            tree[self.preorder[node]] = Some(TreeNode { parent, first, size });
        }
        tree
    }
}

/// The part of the search tree that has been handled so far.
struct Forest {
    ancestor: Vec<Option<usize>>,
    best: Vec<usize>,
    semi: Vec<usize>,
}

impl Forest {
    /// The node with the lowest semidominator on the path from `start` up to, but without, its root.
    fn lowest_semidominator_above(&mut self, start: usize) -> usize {
        let mut path = Vec::new();
        let mut node = start;
        while let Some(above) = self.ancestor[node].filter(|&above| self.ancestor[above].is_some()) {
            path.push((node, above));
            node = above;
        }
        for (node, above) in path.into_iter().rev() {
            if self.semi[self.best[above]] < self.semi[self.best[node]] {
                self.best[node] = self.best[above];
            }
            self.ancestor[node] = self.ancestor[above];
        }
        self.best[start]
    }
}

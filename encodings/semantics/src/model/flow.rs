//! The order in which a function's blocks are executed, its loops, and the values that cross them.

use cranelift_entity::SecondaryMap;
use refines_ir::{
    BlockId, Body, CastOp, ControlFlow, Flags, Function, Instruction, IntPredicate, Keyword, Metadata,
    Module, NodeId, Op, Operand, ValueId,
};
use refines_term::Terms;
use rustc_hash::{FxHashMap, FxHashSet};

use super::funclets::Funclets;
use super::options::Definition;

/// A function of more instructions is large.
const LARGE: usize = 100;

/// A block, or a whole loop.
#[derive(Clone, Copy, Debug)]
pub enum Item {
    Block(BlockId),
    Loop(usize),
}

/// A set of blocks that all reach each other. It may have several entries.
#[derive(Clone, Debug)]
pub struct LoopOutline {
    /// The block that is entered first, which names the loop.
    pub header: BlockId,
    /// The index of the loop around it.
    pub parent: Option<usize>,
    /// Its blocks, those of inner loops included.
    pub blocks: FxHashSet<BlockId>,
    /// The block at which each pass over the loop starts.
    pub head: BlockId,
    /// What follows the head, each item before those that it leads to.
    pub items: Vec<Item>,
    /// Whether coming back to the head for ever without an event is UB.
    pub must_progress: bool,
    /// Whether it is on some cycle through the head. That is more if the head lies in what is an inner loop too.
    pub some_must_progress: bool,
    /// Whether it, or a loop around it, must make progress. LangRef then lets it be taken to end, and LLVM does not.
    pub lies_in_marked: bool,
}

impl LoopOutline {
    /// The `!llvm.loop` nodes on the edges back to its header.
    pub fn nodes(&self, function: &Function) -> Vec<NodeId> {
        let blocks = function.body.iter().flat_map(|body| body.blocks.iter());
        let latches = blocks.filter(|(id, block)| {
            self.blocks.contains(id) && block.terminator().successors().contains(&self.header)
        });
        latches.filter_map(|(_, block)| Some(block.terminator().attachment("llvm.loop")?.node)).collect()
    }

    /// The operands of each of their properties of that name.
    pub fn properties<'m>(&self, definition: Definition<'m>, name: &str) -> Vec<&'m [Metadata]> {
        let operands = |node| definition.module.node(node).operands();
        let all =
            self.nodes(definition.function).into_iter().flat_map(operands).filter_map(Metadata::as_node);
        let split = all.filter_map(|property| operands(property).split_first());
        split.filter(|(first, _)| first.as_str() == Some(name)).map(|(_, rest)| rest).collect()
    }
}

/// What the walk over one function needs to know.
pub struct Flow {
    pub items: Vec<Item>,
    pub loops: Vec<LoopOutline>,
    /// For each block, its phis, then the values that are defined in a loop and needed from it on.
    /// Any other value is computed only once, so no edge has to carry it.
    pub carried: SecondaryMap<BlockId, Vec<ValueId>>,
    /// The blocks that only hand their phis on to one successor, which goes with each.
    pub relays: FxHashMap<BlockId, BlockId>,
    /// Whether it has so many instructions that finding any run of it is costly.
    pub is_large: bool,
    with_lifetime: FxHashSet<ValueId>,
    /// Whether it looks at addresses for more than their equality.
    pub reads_addresses: bool,
    pub funclets: Funclets,
}

/// The loops of a function, each before those inside it. `head_of` may name, for a loop's header,
/// another block at which its passes start; the inner loops are what is left without that block.
pub fn loops_of(
    definition: Definition<'_>,
    head_of: impl Fn(BlockId) -> Option<BlockId>,
) -> Vec<LoopOutline> {
    let graph = ControlFlow::new(definition.function.body.as_ref().expect("the function has a body"));
    outline(definition.module, definition.function, &graph, &head_of).1
}

/// The outermost blocks and loops of a function, and all its loops.
fn outline(
    module: &Module,
    function: &Function,
    graph: &ControlFlow,
    head_of: &dyn Fn(BlockId) -> Option<BlockId>,
) -> (Vec<Item>, Vec<LoopOutline>) {
    let body = function.body.as_ref().expect("the function has a body");
    let order = graph.reverse_postorder();
    let rank: FxHashMap<BlockId, usize> =
        order.iter().enumerate().map(|(rank, &block)| (block, rank)).collect();
    let mut nest = Nest { body, rank, head_of, loops: Vec::new() };
    let items = nest.arrange(&order.iter().copied().collect(), &[body.entry()], None);
    let mut loops = nest.loops;
    let always = [Keyword::MustProgress, Keyword::WillReturn]
        .into_iter()
        .any(|keyword| function.attributes.has(keyword));
    if loops.iter().any(|it| it.head != it.header) {
        inherit_progress(&mut loops, &outline(module, function, graph, &|_| None).1);
        return (items, loops);
    }
    for outline in &mut loops {
        let latches =
            graph.predecessors(outline.header).iter().filter(|block| outline.blocks.contains(block));
        let marked: Vec<bool> = latches.map(|&latch| is_marked_progressing(module, body, latch)).collect();
        outline.must_progress = always || marked.iter().all(|&marked| marked) && !marked.is_empty();
        outline.some_must_progress = outline.must_progress;
    }
    for index in 0..loops.len() {
        let is_around = loops[index].parent.is_some_and(|parent| loops[parent].lies_in_marked);
        loops[index].lies_in_marked = is_around || loops[index].must_progress;
    }
    (items, loops)
}

/// Gives loops with other heads the progress that the function's `own` loops ask of the cycles through them.
fn inherit_progress(loops: &mut [LoopOutline], own: &[LoopOutline]) {
    for outline in loops {
        let (head, mut marks) = (outline.head, Vec::new());
        for around in own.iter().rev().filter(|around| around.blocks.contains(&head)) {
            marks.push(around.must_progress);
            if outline.blocks.is_subset(&around.blocks) {
                break;
            }
        }
        (outline.must_progress, outline.some_must_progress) =
            (!marks.contains(&false), marks.contains(&true));
        outline.lies_in_marked =
            own.iter().any(|it| it.must_progress && outline.blocks.is_subset(&it.blocks));
    }
}

impl Flow {
    /// `head_of` may name, for a loop's header, another block at which its passes start.
    pub fn new(
        t: &Terms,
        module: &Module,
        function: &Function,
        head_of: impl Fn(BlockId) -> Option<BlockId>,
    ) -> Self {
        let body = function.body.as_ref().expect("the function has a body");
        let graph = ControlFlow::new(body);
        let (items, loops) = outline(module, function, &graph, &|header| {
            t.step();
            head_of(header)
        });
        let reads_addresses = body.instructions().any(|instruction| match &instruction.op {
            Op::Cast { op, .. } => matches!(op, CastOp::PtrToInt | CastOp::PtrToAddr),
            Op::ICmp { predicate, lhs, .. } => {
                body.type_of(lhs).scalar().is_pointer()
                    && !matches!(predicate, IntPredicate::Eq | IntPredicate::Ne)
            }
            _ => false,
        });
        Self {
            reads_addresses,
            funclets: Funclets::new(body),
            relays: relays(body, &loops),
            is_large: body.instructions().count() > LARGE,
            carried: carried(t, body, &graph, &loops),
            items,
            loops,
            with_lifetime: with_lifetime(module, body),
        }
    }

    /// Whether an `alloca` is dead until an `llvm.lifetime.start`.
    pub fn has_lifetime(&self, alloca: ValueId) -> bool {
        self.with_lifetime.contains(&alloca)
    }
}

/// Finds loops as strongly connected components, and inner loops once the head is taken away.
struct Nest<'a> {
    body: &'a Body,
    rank: FxHashMap<BlockId, usize>,
    head_of: &'a dyn Fn(BlockId) -> Option<BlockId>,
    loops: Vec<LoopOutline>,
}

impl Nest<'_> {
    fn successors(&self, block: BlockId) -> smallvec::SmallVec<[BlockId; 2]> {
        self.body.blocks[block].terminator().successors()
    }

    fn arrange(
        &mut self,
        blocks: &FxHashSet<BlockId>,
        roots: &[BlockId],
        parent: Option<usize>,
    ) -> Vec<Item> {
        let mut search = Tarjan::default();
        for root in roots.iter().rev().filter(|root| blocks.contains(root)) {
            search.visit(self, blocks, *root);
        }
        search.components.into_iter().rev().map(|component| self.item(component, parent)).collect()
    }

    fn item(&mut self, component: Vec<BlockId>, parent: Option<usize>) -> Item {
        let header = *component.iter().min_by_key(|block| self.rank[block]).expect("a component has a block");
        if component.len() == 1 && !self.successors(header).contains(&header) {
            return Item::Block(header);
        }
        let blocks: FxHashSet<BlockId> = component.into_iter().collect();
        let head = (self.head_of)(header).filter(|head| blocks.contains(head)).unwrap_or(header);
        let (index, mut rest) = (self.loops.len(), blocks.clone());
        rest.remove(&head);
        self.loops.push(LoopOutline {
            header,
            parent,
            blocks,
            head,
            items: Vec::new(),
            must_progress: false,
            some_must_progress: false,
            lies_in_marked: false,
        });
        self.loops[index].items = self.arrange(&rest, &self.successors(head), Some(index));
        Item::Loop(index)
    }
}

/// Tarjan's search, which finds each component after those that it leads to.
#[derive(Default)]
struct Tarjan {
    numbers: FxHashMap<BlockId, usize>,
    stack: Vec<BlockId>,
    components: Vec<Vec<BlockId>>,
}

impl Tarjan {
    /// Gives the lowest position on the stack that the block leads back to.
    fn visit(&mut self, nest: &Nest<'_>, blocks: &FxHashSet<BlockId>, block: BlockId) -> usize {
        if let Some(&number) = self.numbers.get(&block) {
            return number;
        }
        let number = self.stack.len();
        self.numbers.insert(block, number);
        self.stack.push(block);
        let successors = nest.successors(block).into_iter().rev().filter(|next| blocks.contains(next));
        let lowest = successors.fold(number, |lowest, next| lowest.min(self.visit(nest, blocks, next)));
        if lowest < number {
            return lowest;
        }
        let component = self.stack.split_off(number);
        self.numbers.extend(component.iter().map(|&done| (done, usize::MAX)));
        self.components.push(component);
        usize::MAX
    }
}

fn is_marked_progressing(module: &Module, body: &Body, latch: BlockId) -> bool {
    let Some(attachment) = body.blocks[latch].terminator().attachment("llvm.loop") else { return false };
    let properties = module.node(attachment.node).operands().iter().filter_map(Metadata::as_node);
    properties
        .filter_map(|property| module.node(property).operands().first()?.as_str())
        .any(|name| name == "llvm.loop.mustprogress")
}

fn carried(
    t: &Terms,
    body: &Body,
    graph: &ControlFlow,
    loops: &[LoopOutline],
) -> SecondaryMap<BlockId, Vec<ValueId>> {
    let mut carried: SecondaryMap<BlockId, Vec<ValueId>> = SecondaryMap::new();
    let in_loop: FxHashSet<BlockId> = loops
        .iter()
        .filter(|outline| outline.parent.is_none())
        .flat_map(|outline| outline.blocks.iter().copied())
        .collect();
    let mut uses = Vec::new();
    for &block in graph.reverse_postorder() {
        for instruction in &body.blocks[block].instructions {
            match &instruction.op {
                Op::Phi { incoming } => {
                    carried[block].extend(instruction.result);
                    uses.extend(
                        incoming.iter().filter_map(|(operand, from)| Some((operand.as_local()?, *from))),
                    );
                }
                _ if in_loop.is_empty() => {}
                op => uses.extend(
                    op.operands().into_iter().filter_map(Operand::as_local).map(|value| (value, block)),
                ),
            }
        }
    }
    let mut seen = FxHashSet::default();
    while let Some((value, block)) = uses.pop() {
        t.step();
        let refines_ir::Definition::Instruction { block: home, .. } = body.values[value].definition else {
            continue;
        };
        if block != home
            && in_loop.contains(&home)
            && graph.is_reachable(block)
            && seen.insert((value, block))
        {
            carried[block].push(value);
            uses.extend(graph.predecessors(block).iter().map(|&before| (value, before)));
        }
    }
    carried
}

fn relays(body: &Body, loops: &[LoopOutline]) -> FxHashMap<BlockId, BlockId> {
    let mut relays = FxHashMap::default();
    if loops.is_empty() {
        return relays;
    }
    for (id, block) in body.blocks.iter() {
        let Some((Instruction { op: Op::Br { target }, .. }, others)) = block.instructions.split_last()
        else {
            continue;
        };
        if others.iter().all(|phi| matches!(phi.op, Op::Phi { .. }) && phi.flags == Flags::NONE) {
            relays.insert(id, *target);
        }
    }
    relays.retain(|&block, _| loops.iter().all(|outline| block != outline.header && block != outline.head));
    // A relay's phi has a value only while an edge passes through, so only its successor's phis may use it.
    let mut note_use = |operand: &Operand, via: Option<BlockId>| {
        if let Some(value) = operand.as_local()
            && let refines_ir::Definition::Instruction { block, .. } = body.values[value].definition
            && via != Some(block)
        {
            relays.remove(&block);
        }
    };
    for instruction in body.instructions() {
        match &instruction.op {
            Op::Phi { incoming } => {
                incoming.iter().for_each(|(operand, from)| note_use(operand, Some(*from)))
            }
            op => op.operands().into_iter().for_each(|operand| note_use(operand, None)),
        }
    }
    relays
}

fn with_lifetime(module: &Module, body: &Body) -> FxHashSet<ValueId> {
    let calls = body.instructions().filter_map(|instruction| instruction.op.as_call());
    let starts = calls.filter(|call| module.intrinsic_called(call) == Some("lifetime.start"));
    starts.filter_map(|call| call.args.last()?.value.as_local()).collect()
}

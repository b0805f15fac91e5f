//! The value of every term of a query under one assignment, kept up to date as the assignment changes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use refines_term::{Bits, Func, Model, Op, Term, Terms, evaluate_op};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

type Arguments = SmallVec<[Bits; 2]>;

/// A term of the query. Nodes are numbered so that operands come first.
pub struct Node {
    pub term: Term,
    pub op: Op,
    pub operands: SmallVec<[usize; 3]>,
    pub value: Bits,
    users: Vec<usize>,
    /// For an application or a read, the entry that each cell last came from.
    cells: SmallVec<[usize; 1]>,
    queued: bool,
}

struct Entry {
    value: Bits,
    /// The nodes that have read it, now or earlier.
    readers: SmallVec<[usize; 2]>,
}

enum Change {
    Node(usize, Bits),
    Cells(usize, SmallVec<[usize; 1]>),
    Entry(usize, Bits),
}

pub struct State<'a> {
    pub nodes: Vec<Node>,
    /// Gives the inputs that have not been set.
    seed: &'a Model,
    entries: Vec<Entry>,
    tables: FxHashMap<(Func, Arguments), usize>,
    stale: BinaryHeap<Reverse<usize>>,
    /// What has been overwritten since the last commit.
    journal: Vec<Change>,
    /// How many nodes and cells have been computed.
    pub work: u64,
}

impl<'a> State<'a> {
    pub fn new(terms: &Terms, roots: &[Term], seed: &'a Model) -> Self {
        let (nodes, entries, tables, stale, journal) = Default::default();
        let mut state = State { nodes, seed, entries, tables, stale, journal, work: 0 };
        let mut numbers = FxHashMap::default();
        for (number, term) in terms.cone(roots).into_iter().enumerate() {
            numbers.insert(term, number);
            let operands: SmallVec<_> = terms.operands(term).iter().map(|operand| numbers[operand]).collect();
            operands.iter().for_each(|&operand: &usize| state.nodes[operand].users.push(number));
            let given = terms.as_const(term).or_else(|| seed.get(term).cloned());
            let value = given.unwrap_or_else(|| Bits::zero(terms.width(term)));
            let (op, users, cells) = (terms.op(term), Vec::new(), SmallVec::new());
            state.nodes.push(Node { term, op, operands, value, users, cells, queued: false });
            state.nodes[number].value = state.compute(number);
        }
        state.commit();
        state
    }

    /// The node of a term of the query.
    pub fn node_of(&self, term: Term) -> usize {
        self.nodes.binary_search_by_key(&term, |node| node.term).expect("the term is in the query")
    }

    /// Gives a variable, an application or a read a value, and recomputes what depends on it.
    pub fn set(&mut self, node: usize, value: Bits) {
        let cells = self.nodes[node].cells.clone();
        for (position, &entry) in cells.iter().enumerate() {
            let width = self.entries[entry].value.width();
            let old = std::mem::replace(
                &mut self.entries[entry].value,
                value.extract(position as u32 * width, width),
            );
            if old != self.entries[entry].value {
                self.entries[entry].readers.clone().into_iter().for_each(|reader| self.queue(reader));
                self.journal.push(Change::Entry(entry, old));
            }
        }
        if cells.is_empty() {
            self.update(node, value);
        }
        while let Some(Reverse(next)) = self.stale.pop() {
            self.nodes[next].queued = false;
            let value = self.compute(next);
            self.update(next, value);
        }
    }

    /// Makes the changes so far permanent.
    pub fn commit(&mut self) {
        self.journal.clear();
    }

    /// Takes back the changes since the last commit.
    pub fn undo(&mut self) {
        for change in self.journal.drain(..).rev() {
            match change {
                Change::Node(node, value) => self.nodes[node].value = value,
                Change::Cells(node, cells) => self.nodes[node].cells = cells,
                Change::Entry(entry, value) => self.entries[entry].value = value,
            }
        }
    }

    /// The variables, and the entries that are read.
    pub fn model(&self) -> Model {
        let mut model = Model::default();
        let mut is_read = vec![false; self.entries.len()];
        for node in &self.nodes {
            node.cells.iter().for_each(|&entry| is_read[entry] = true);
            if node.op == Op::Var {
                model.set(node.term, node.value.clone());
            }
        }
        for ((func, arguments), &entry) in self.tables.iter().filter(|&(_, &entry)| is_read[entry]) {
            model.set_entry(*func, arguments.to_vec(), self.entries[entry].value.clone());
        }
        model
    }

    fn queue(&mut self, node: usize) {
        if !std::mem::replace(&mut self.nodes[node].queued, true) {
            self.stale.push(Reverse(node));
        }
    }

    fn update(&mut self, node: usize, value: Bits) {
        if self.nodes[node].value != value {
            self.journal.push(Change::Node(node, std::mem::replace(&mut self.nodes[node].value, value)));
            for position in 0..self.nodes[node].users.len() {
                self.queue(self.nodes[node].users[position]);
            }
        }
    }

    fn compute(&mut self, number: usize) -> Bits {
        self.work += 1;
        let node = &self.nodes[number];
        let mut values = node.operands.iter().map(|&operand| &self.nodes[operand].value);
        match node.op {
            Op::Const | Op::Var => node.value.clone(),
            Op::Apply(func) => self.read(number, func, values.cloned().collect(), 1),
            Op::Read { func, cells } => self.read(number, func, values.cloned().collect(), cells),
            Op::And if node.value.width() == 1 => Bits::from_bool(values.all(Bits::is_one)),
            Op::Or if node.value.width() == 1 => Bits::from_bool(values.any(Bits::is_one)),
            op => evaluate_op(op, node.value.width(), &values.cloned().collect::<SmallVec<[Bits; 3]>>()),
        }
    }

    fn read(&mut self, node: usize, func: Func, arguments: Arguments, count: u32) -> Bits {
        self.work += 2 * u64::from(count);
        let mut cells = SmallVec::new();
        for arguments in crate::cell_arguments(arguments, count) {
            let entry = *self.tables.entry((func, arguments)).or_insert_with_key(|(_, arguments)| {
                let value =
                    self.seed.entry(func, arguments).cloned().unwrap_or_else(|| Bits::zero(func.width()));
                self.entries.push(Entry { value, readers: SmallVec::new() });
                self.entries.len() - 1
            });
            if !self.entries[entry].readers.contains(&node) {
                self.entries[entry].readers.push(node);
            }
            cells.push(entry);
        }
        let values: SmallVec<[Bits; 8]> =
            cells.iter().map(|&entry: &usize| self.entries[entry].value.clone()).collect();
        self.journal.push(Change::Cells(node, std::mem::replace(&mut self.nodes[node].cells, cells)));
        Bits::concat_all(&values)
    }
}

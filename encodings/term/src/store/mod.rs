//! The store that owns all terms: the one place where they are created, and what it knows of each.
//!
//! Constructors run rewrite rules, and rules call constructors, so both live here.

mod build;
mod rewrite;
mod walk;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::facts::Facts;
use crate::{Bits, Func, Op, evaluate_op};

/// Rules build terms, which runs more rules. Past this nesting, terms are stored as they come.
const MAX_REWRITE_DEPTH: u32 = 64;
/// How far a rule such as truncation is pushed into a term, which it copies on the way.
const MAX_DESCENT: u32 = 10;
/// How many terms are built or visited between two calls of the watcher.
pub const STEPS_PER_WATCH: u32 = 256;

/// A term of one [`Terms`]. Operands precede their users.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

impl Term {
    /// The clear bit, in every store.
    pub const FALSE: Self = Self(0);
    /// The set bit, in every store.
    pub const TRUE: Self = Self(1);

    /// The position in the store, below [`Terms::len`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The operands of a term.
pub type Operands = SmallVec<[Term; 3]>;

/// The bits that have the same value in every model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownBits {
    /// Set where the term's bit is always clear.
    pub zeros: Bits,
    /// Set where the term's bit is always set.
    pub ones: Bits,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Shape {
    op: Op,
    width: u32,
    operands: Operands,
}

struct Node {
    shape: Shape,
    marks: u8,
    /// See [`Terms::bulk`].
    bulk: u8,
    /// The position in `Tables::values` for a constant, else in `Tables::facts`.
    detail: u32,
}

#[derive(Default)]
struct Tables {
    nodes: Vec<Node>,
    values: Vec<Bits>,
    facts: Vec<Facts>,
    constants: FxHashMap<Bits, Term>,
    /// The answer to every request so far, whether it was stored as it came or rewritten.
    built: FxHashMap<Shape, Term>,
}

impl Tables {
    fn push(&mut self, shape: Shape, marks: u8, detail: usize) -> Term {
        let term = Term(u32::try_from(self.nodes.len()).expect("the term count fits in u32"));
        let copied = if shape.op.commutes_with_truncation() { &shape.operands[..] } else { &[] };
        let bulk = copied.iter().fold(1, |bulk, term| self.nodes[term.index()].bulk.saturating_add(bulk));
        self.nodes.push(Node { shape, marks, bulk, detail: detail as u32 });
        term
    }

    fn value(&self, term: Term) -> Option<&Bits> {
        let node = &self.nodes[term.index()];
        matches!(node.shape.op, Op::Const).then(|| &self.values[node.detail as usize])
    }
}

/// A store of terms, in which no term appears twice.
///
/// Every method takes `&self`, so calls nest. Operands of the wrong width cause a panic.
pub struct Terms {
    tables: RefCell<Tables>,
    func_count: Cell<u32>,
    /// How much deeper rules may nest. Always zero in a store that does not rewrite.
    depth_left: Cell<u32>,
    descents_left: Cell<u32>,
    hits: RefCell<FxHashMap<&'static str, u64>>,
    watcher: Box<dyn Fn() + Send>,
    steps: Cell<u32>,
}

impl Default for Terms {
    fn default() -> Self {
        Self::new()
    }
}

impl Terms {
    /// A store that rewrites terms as they are built.
    pub fn new() -> Self {
        Self::with_rewrite_depth(MAX_REWRITE_DEPTH)
    }

    /// A store that only folds constants.
    pub fn without_rewriting() -> Self {
        Self::with_rewrite_depth(0)
    }

    fn with_rewrite_depth(depth: u32) -> Self {
        let terms = Self {
            tables: RefCell::default(),
            func_count: Cell::new(0),
            depth_left: Cell::new(depth),
            descents_left: Cell::new(MAX_DESCENT),
            hits: RefCell::default(),
            watcher: Box::new(|| {}),
            steps: Cell::new(0),
        };
        terms.constant(Bits::from_bool(false));
        terms.constant(Bits::from_bool(true));
        terms
    }

    /// Has `watcher` called every so often while terms are built, walked or evaluated. It may unwind to
    /// stop that work, after which the store is fit only to be dropped.
    pub fn watched(self, watcher: impl Fn() + Send + 'static) -> Self {
        Self { watcher: Box::new(watcher), ..self }
    }

    /// Counts a step of work that touches no term, so that the watcher can stop such work too.
    pub fn step(&self) {
        self.steps.set(self.steps.get().wrapping_add(1));
        if self.steps.get().is_multiple_of(STEPS_PER_WATCH) {
            (self.watcher)();
        }
    }

    /// The term for a value.
    pub fn constant(&self, value: Bits) -> Term {
        self.step();
        let tables = &mut *self.tables.borrow_mut();
        if let Some(&term) = tables.constants.get(&value) {
            return term;
        }
        let shape = Shape { op: Op::Const, width: value.width(), operands: Operands::new() };
        let term = tables.push(shape, 0, tables.values.len());
        tables.values.push(value.clone());
        tables.constants.insert(value, term);
        term
    }

    /// A fresh variable without marks.
    pub fn var(&self, width: u32) -> Term {
        self.marked_var(width, 0)
    }

    /// A fresh variable. Every term that mentions it carries its marks.
    pub fn marked_var(&self, width: u32, marks: u8) -> Term {
        assert!(width > 0, "a bit-vector has at least one bit");
        let shape = Shape { op: Op::Var, width, operands: Operands::new() };
        self.push(shape, marks, Facts::unknown(width))
    }

    /// A fresh uninterpreted function, for use with either [`Self::apply`] or [`Self::read`].
    pub fn func(&self, result_width: u32) -> Func {
        Func { index: self.func_count.replace(self.func_count.get() + 1), width: result_width }
    }

    /// The simplest term known for the operation. The same request always gets the same answer.
    pub(crate) fn build(&self, op: Op, width: u32, operands: &[Term]) -> Term {
        self.step();
        if let Some(value) = self.fold(op, width, operands) {
            return self.constant(value);
        }
        let shape = self.shape(op, width, operands);
        if let Some(&term) = self.tables.borrow().built.get(&shape) {
            return term;
        }
        let rewritten = within(&self.depth_left, || self.rewrite(op, width, &shape.operands));
        match rewritten {
            Some(term) => {
                debug_assert_eq!(self.width(term), width, "rewriting {op:?} keeps the width");
                *self.tables.borrow_mut().built.entry(shape).or_insert(term)
            }
            None => self.intern_shape(shape),
        }
    }

    /// Runs a rule that may go on into the operands, unless too many such are under way.
    pub(crate) fn descend<T>(&self, rule: impl FnOnce() -> Option<T>) -> Option<T> {
        within(&self.descents_left, rule)
    }

    fn fold(&self, op: Op, width: u32, operands: &[Term]) -> Option<Bits> {
        let tables = self.tables.borrow();
        let value = |&operand: &Term| tables.value(operand);
        if !op.is_interpreted() || !operands.iter().all(|operand| value(operand).is_some()) {
            return None;
        }
        let values: SmallVec<[Bits; 3]> = operands.iter().filter_map(value).cloned().collect();
        Some(evaluate_op(op, width, &values))
    }

    fn shape(&self, op: Op, width: u32, operands: &[Term]) -> Shape {
        let tables = self.tables.borrow();
        let mut operands = Operands::from_slice(operands);
        let commuting = op.commuting_operands(operands.len());
        operands[..commuting].sort_unstable_by_key(|&term| (tables.value(term).is_some(), term));
        Shape { op, width, operands }
    }

    /// The term for an operation that a rule has already brought into normal form.
    pub(crate) fn intern(&self, op: Op, width: u32, operands: &[Term]) -> Term {
        self.intern_shape(self.shape(op, width, operands))
    }

    fn intern_shape(&self, shape: Shape) -> Term {
        if let Some(&term) = self.tables.borrow().built.get(&shape) {
            return term;
        }
        let facts = Facts::derive(shape.op, shape.width, shape.operands.iter().map(|&term| self.facts(term)));
        let term = match facts.only_value().filter(|_| self.rewrites()) {
            Some(value) => self.hit("known-value", self.constant(value)),
            None => {
                let marks = shape.operands.iter().fold(0, |marks, &term| marks | self.marks(term));
                self.push(shape.clone(), marks, facts)
            }
        };
        self.tables.borrow_mut().built.insert(shape, term);
        term
    }

    fn push(&self, shape: Shape, marks: u8, facts: Facts) -> Term {
        self.step();
        let tables = &mut *self.tables.borrow_mut();
        tables.facts.push(facts);
        tables.push(shape, marks, tables.facts.len() - 1)
    }

    fn rewrites(&self) -> bool {
        self.depth_left.get() > 0
    }

    /// Counts one use of a rule, and passes its result on.
    pub(crate) fn hit<T>(&self, rule: &'static str, result: T) -> T {
        *self.hits.borrow_mut().entry(rule).or_default() += 1;
        result
    }

    /// How often each rule has fired, by name. Rules that never fired are left out.
    pub fn rewrite_hits(&self) -> Vec<(&'static str, u64)> {
        let sorted: BTreeMap<_, _> = self.hits.borrow().iter().map(|(&rule, &count)| (rule, count)).collect();
        sorted.into_iter().collect()
    }

    /// The number of terms.
    #[expect(clippy::len_without_is_empty, reason = "a store always holds both Booleans")]
    pub fn len(&self) -> usize {
        self.tables.borrow().nodes.len()
    }

    /// The number of bits.
    pub fn width(&self, term: Term) -> u32 {
        self.tables.borrow().nodes[term.index()].shape.width
    }

    /// What the term computes.
    pub fn op(&self, term: Term) -> Op {
        self.tables.borrow().nodes[term.index()].shape.op
    }

    /// What the term computes it from.
    pub fn operands(&self, term: Term) -> Operands {
        self.step();
        Operands::from_slice(&self.tables.borrow().nodes[term.index()].shape.operands)
    }

    pub(crate) fn operand_count(&self, term: Term) -> usize {
        self.tables.borrow().nodes[term.index()].shape.operands.len()
    }

    /// The operands, if the term is the operation `op` with exactly `N` of them.
    pub(crate) fn matching<const N: usize>(&self, op: Op, term: Term) -> Option<[Term; N]> {
        let shape = &self.tables.borrow().nodes[term.index()].shape;
        if shape.op == op { shape.operands[..].try_into().ok() } else { None }
    }

    /// The union of the marks of all variables in the term.
    pub fn marks(&self, term: Term) -> u8 {
        self.tables.borrow().nodes[term.index()].marks
    }

    /// How many operations a truncation would copy if pushed all the way in, up to 255.
    pub(crate) fn bulk(&self, term: Term) -> u8 {
        self.tables.borrow().nodes[term.index()].bulk
    }

    /// The value of a constant.
    pub fn as_const(&self, term: Term) -> Option<Bits> {
        self.tables.borrow().value(term).cloned()
    }

    /// The unsigned value of a constant, if it fits.
    pub fn as_u64(&self, term: Term) -> Option<u64> {
        self.tables.borrow().value(term)?.to_u64()
    }

    /// The value of a constant of width 1.
    pub fn as_bool(&self, term: Term) -> Option<bool> {
        (term <= Term::TRUE).then_some(term == Term::TRUE)
    }

    /// The condition and the two arms of an if-then-else.
    pub fn as_ite(&self, term: Term) -> Option<(Term, Term, Term)> {
        self.matching(Op::Ite, term).map(Into::into)
    }

    pub(crate) fn facts(&self, term: Term) -> Facts {
        let tables = self.tables.borrow();
        match tables.value(term) {
            Some(value) => Facts::of_constant(value),
            None => tables.facts[tables.nodes[term.index()].detail as usize],
        }
    }

    /// The bits known to be fixed. Above 128 bits of width, only constants have any.
    pub fn known_bits(&self, term: Term) -> KnownBits {
        if let Some(ones) = self.as_const(term) {
            return KnownBits { zeros: ones.not(), ones };
        }
        let (facts, width) = (self.facts(term), self.width(term));
        KnownBits { zeros: Bits::new(width, facts.zeros), ones: Bits::new(width, facts.ones) }
    }
}

/// Does some work with one level of a nesting budget, if a level is left.
fn within<T>(budget: &Cell<u32>, work: impl FnOnce() -> Option<T>) -> Option<T> {
    let left = budget.get();
    budget.set(left.checked_sub(1)?);
    let result = work();
    budget.set(left);
    result
}

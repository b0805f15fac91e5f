//! Writes a query in SMT-LIB. Every term is a bit-vector there too, and `tN` names term number N.

use refines_term::{Bits, Func, Op, Term, Terms};
use rustc_hash::FxHashSet;

use crate::float::Definition;

/// Whether a script may use operations that only Z3 has.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Z3,
    Standard,
}

/// The query in the form that a worker takes, and the inputs whose values it asks for.
pub(super) fn write(
    terms: &Terms,
    assertions: &[Term],
    forall: Option<(&[Term], Term)>,
    dialect: Dialect,
) -> (refines_z3::Query, Vec<Term>) {
    let (bound, body) = forall.unwrap_or((&[], Term::TRUE));
    let mut quantified: FxHashSet<Term> = bound.iter().copied().collect();
    let parameters = parameter_list(terms, quantified.iter().copied());
    let mut script = Script::new(terms, dialect);
    let (mut outer, mut inner) = (Scope::default(), Scope::default());
    let mut conjuncts: Vec<String> = assertions.iter().map(|&assertion| holds(assertion)).collect();
    let mut inputs = Vec::new();
    for term in terms.cone(&[assertions, &[body]].concat()) {
        let op = terms.op(term);
        if quantified.contains(&term) {
            continue;
        }
        if terms.operands(term).iter().any(|operand| quantified.contains(operand)) {
            quantified.insert(term);
            inner.bind(term, &script.expression(term));
        } else if matches!(op, Op::Var | Op::Apply(_) | Op::Read { .. }) {
            script.declarations += &format!("(declare-const {} {})\n", name(term), sort(terms.width(term)));
            conjuncts
                .extend((op != Op::Var).then(|| format!("(= {} {})", name(term), script.expression(term))));
            inputs.push(term);
        } else {
            outer.bind(term, &script.expression(term));
        }
    }
    let body = inner.around(&holds(body));
    conjuncts.push(if bound.is_empty() { body } else { format!("(forall ({parameters}) {body})") });

    let logic = match (bound.is_empty(), script.functions.is_empty()) {
        (true, true) => "QF_BV",
        (true, false) => "QF_UFBV",
        (false, true) => "BV",
        (false, false) => "UFBV",
    };
    let formula = outer.around(&format!("(and true {})", conjuncts.join("\n")));
    let constants = inputs.iter().map(|&input| (name(input), terms.width(input))).collect();
    let script = format!("{}(assert {formula})", script.declarations);
    (refines_z3::Query { logic: logic.to_owned(), script, constants }, inputs)
}

/// Nested `let`s.
#[derive(Default)]
struct Scope {
    text: String,
    depth: usize,
}

impl Scope {
    fn bind(&mut self, term: Term, expression: &str) {
        self.text += &format!("(let (({} {expression}))\n", name(term));
        self.depth += 1;
    }

    fn around(self, body: &str) -> String {
        self.text + body + &")".repeat(self.depth)
    }
}

struct Script<'t> {
    terms: &'t Terms,
    dialect: Dialect,
    declarations: String,
    functions: FxHashSet<Func>,
    /// The floating-point operations that have been defined, with the width of their first operand.
    definitions: Vec<(Op, u32)>,
}

impl<'t> Script<'t> {
    fn new(terms: &'t Terms, dialect: Dialect) -> Self {
        Script {
            terms,
            dialect,
            declarations: String::new(),
            functions: FxHashSet::default(),
            definitions: Vec::new(),
        }
    }

    /// The term in terms of the names of its operands.
    fn expression(&mut self, term: Term) -> String {
        let (op, width, operands) = (self.terms.op(term), self.terms.width(term), self.terms.operands(term));
        let names: Vec<String> = operands.iter().map(|&operand| name(operand)).collect();
        let (all, narrow) = (names.join(" "), operands.first().map_or(0, |&first| self.terms.width(first)));
        let [a, b, c] = [0, 1, 2].map(|index| names.get(index).map_or("", String::as_str));
        let bit = |index: u32| format!("((_ extract {index} {index}) {a})");
        let choose = |comparison: &str| {
            let step = |x, y: &String| format!("(let ((m {x})) (ite ({comparison} m {y}) m {y}))");
            names[1..].iter().fold(a.to_owned(), step)
        };
        let overflows = |operation: &str, extension: &str, extra: u32| {
            let wide = |x: &str| format!("((_ {extension} {extra}) {x})");
            let exact = format!("({operation} {} {})", wide(a), wide(b));
            format!("(bvnot (bvcomp {exact} {}))", wide(&format!("({operation} {all})")))
        };
        let count_zeros = |position: &dyn Fn(u32) -> u32| {
            let tests = (0..width).map(|n| format!("(ite (= {} #b1) (_ bv{n} {width})", bit(position(n))));
            format!("{} (_ bv{width} {width}){}", spaced(tests), ")".repeat(width as usize))
        };
        match op {
            Op::Const => literal(&self.terms.as_const(term).expect("a constant has a value")),
            Op::Var => name(term),
            Op::Apply(func) => self.apply(func, &operands, &all),
            Op::Read { func, cells } => {
                let (index, key) = names.split_last().expect("a read has an index");
                let index_width = self.terms.width(operands[key.len()]);
                let at = |cell: u32| {
                    format!(
                        "{} (bvadd {index} {})",
                        key.join(" "),
                        literal(&Bits::new(index_width, cell.into()))
                    )
                };
                concatenation((0..cells).map(|cell| self.apply(func, &operands, &at(cell))))
            }
            Op::Not => format!("(bvnot {all})"),
            Op::And => format!("(bvand {all})"),
            Op::Or => format!("(bvor {all})"),
            Op::Xor => format!("(bvxor {all})"),
            Op::Neg => format!("(bvneg {all})"),
            Op::Add => format!("(bvadd {all})"),
            Op::Mul => format!("(bvmul {all})"),
            Op::Udiv => format!("(bvudiv {all})"),
            Op::Urem => format!("(bvurem {all})"),
            Op::Sdiv => format!("(bvsdiv {all})"),
            Op::Srem => format!("(bvsrem {all})"),
            Op::Shl => format!("(bvshl {all})"),
            Op::Lshr => format!("(bvlshr {all})"),
            Op::Ashr => format!("(bvashr {all})"),
            Op::Umin => choose("bvult"),
            Op::Umax => choose("bvugt"),
            Op::Smin => choose("bvslt"),
            Op::Smax => choose("bvsgt"),
            Op::Eq => format!("(ite (= {all}) #b1 #b0)"),
            Op::Ult => format!("(ite (bvult {all}) #b1 #b0)"),
            Op::Slt => format!("(ite (bvslt {all}) #b1 #b0)"),
            Op::Ite => format!("(ite (= {a} #b1) {b} {c})"),
            Op::Blend => format!("(bvor (bvand {a} {b}) (bvand (bvnot {a}) {c}))"),
            Op::Extract { low } => format!("((_ extract {} {low}) {a})", low + width - 1),
            Op::Concat => concatenation(names.iter().cloned()),
            Op::SignExtend => format!("((_ sign_extend {}) {a})", width - narrow),
            Op::Spread => {
                concatenation((0..narrow).map(|n| format!("((_ repeat {}) {})", width / narrow, bit(n))))
            }
            Op::Popcount => {
                let bits = (0..width).map(|n| format!("((_ zero_extend {}) {})", width - 1, bit(n)));
                format!("(bvadd (_ bv0 {width}) {})", spaced(bits))
            }
            Op::LeadingZeros => count_zeros(&|n| width - 1 - n),
            Op::TrailingZeros => count_zeros(&|n| n),
            Op::SaddOverflows => overflows("bvadd", "sign_extend", 1),
            Op::SsubOverflows => overflows("bvsub", "sign_extend", 1),
            Op::UmulOverflows if self.dialect == Dialect::Standard => {
                overflows("bvmul", "zero_extend", narrow)
            }
            Op::UmulOverflows => format!("(ite (bvumul_noovfl {all}) #b0 #b1)"),
            Op::SmulOverflows => overflows("bvmul", "sign_extend", narrow),
            Op::Float(float_op, format) => {
                let known = self.definitions.iter().position(|&defined| defined == (op, narrow));
                let number = known.unwrap_or(self.definitions.len());
                if known.is_none() {
                    let widths = operands.iter().map(|&operand| self.terms.width(operand));
                    self.declarations +=
                        &define(number, &Definition::new(float_op, format, widths), self.dialect);
                    self.definitions.push((op, narrow));
                }
                format!("(d{number} {all})")
            }
        }
    }

    fn apply(&mut self, func: Func, operands: &[Term], arguments: &str) -> String {
        let name = format!("f{}", func.index());
        if self.functions.insert(func) {
            let sorts = spaced(operands.iter().map(|&operand| sort(self.terms.width(operand))));
            self.declarations += &format!("(declare-fun {name} ({sorts}) {})\n", sort(func.width()));
        }
        if operands.is_empty() { name } else { format!("({name} {arguments})") }
    }
}

fn define(number: usize, definition: &Definition, dialect: Dialect) -> String {
    let Definition { terms, parameters, body } = definition;
    let (mut script, mut scope) = (Script::new(terms, dialect), Scope::default());
    for term in terms.cone(&[*body]) {
        scope.bind(term, &script.expression(term));
    }
    let (parameters, sort) = (parameter_list(terms, parameters.iter().copied()), sort(terms.width(*body)));
    format!("(define-fun d{number} ({parameters}) {sort} {})\n", scope.around(&name(*body)))
}

fn name(term: Term) -> String {
    format!("t{}", term.index())
}

fn holds(condition: Term) -> String {
    format!("(= {} #b1)", name(condition))
}

fn sort(width: u32) -> String {
    format!("(_ BitVec {width})")
}

fn literal(value: &Bits) -> String {
    format!("(_ bv{} {})", value.to_biguint(), value.width())
}

fn parameter_list(terms: &Terms, variables: impl Iterator<Item = Term>) -> String {
    spaced(variables.map(|variable| format!("({} {})", name(variable), sort(terms.width(variable)))))
}

/// The parts side by side, the first lowest.
fn concatenation(parts: impl DoubleEndedIterator<Item = String>) -> String {
    let parts: Vec<String> = parts.rev().collect();
    if let [only] = &parts[..] { only.clone() } else { format!("(concat {})", parts.join(" ")) }
}

fn spaced(words: impl Iterator<Item = String>) -> String {
    words.collect::<Vec<_>>().join(" ")
}

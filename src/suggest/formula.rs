//! Preconditions on symbolic constants: their values, and their text in Alive's language and in IR.

use std::rc::Rc;

use refines_check::counterexample::Bits;
use refines_ir::BinaryOp::{self, AShr, Add, And, LShr, Mul, Or, SRem, Shl, Sub, URem, Xor};
use refines_ir::IntPredicate::{self, Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};

/// The language of a precondition. In IR, a long shift and an overflowing remainder have no value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    Alive,
    Ir,
}

/// A number that is computed from constants of one type.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Number {
    /// The constant at that position.
    Constant(usize),
    Literal(i64),
    /// The width, less so much.
    Width(u32),
    SignBit,
    Binary(BinaryOp, Rc<[Number; 2]>),
}

/// A predicate of InstCombine's usual kinds.
#[derive(Clone)]
pub(super) enum Test {
    Compare(IntPredicate, Number, Number),
    IsPowerOf2(Number),
    IsPowerOf2OrZero(Number),
    NoOverflow { signed: bool, op: BinaryOp, operands: [Number; 2] },
}

/// A test or its negation. A comparison is never negated.
#[derive(Clone)]
pub(super) struct Atom {
    pub test: Test,
    pub is_negated: bool,
    /// A constant of the type that it computes in.
    pub typed_as: usize,
}

/// A disjunction of conjunctions.
pub(super) type Formula = Vec<Vec<Atom>>;

impl Number {
    pub fn binary(op: BinaryOp, a: &Self, b: &Self) -> Self {
        Self::Binary(op, Rc::new([a.clone(), b.clone()]))
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Constant(_) | Self::Literal(_) => 1,
            Self::Width(_) | Self::SignBit => 2,
            Self::Binary(_, operands) => 1 + operands[0].size() + operands[1].size(),
        }
    }

    pub fn value(&self, language: Language, constants: &[Bits], width: u32) -> Option<Bits> {
        let (op, a, b) = match self {
            Self::Constant(position) => return Some(constants[*position].clone()),
            Self::Literal(number) => return Some(Bits::from_i64(width, *number)),
            Self::Width(less) => return Some(Bits::from_i64(width, (width - less).into())),
            Self::SignBit => return Some(Bits::signed_min(width)),
            Self::Binary(op, operands) => {
                let [a, b] = operands.each_ref().map(|it| it.value(language, constants, width));
                (*op, a?, b?)
            }
        };
        let is_undefined = match op {
            URem | SRem if b.is_zero() => true,
            SRem => language == Language::Ir && b.is_ones() && a == Bits::signed_min(width),
            Shl | LShr | AShr => {
                language == Language::Ir && b.to_u64().is_none_or(|count| count >= width.into())
            }
            _ => false,
        };
        let rule = match op {
            Add => Bits::add,
            Sub => Bits::sub,
            Mul => Bits::mul,
            And => Bits::and,
            Or => Bits::or,
            Xor => Bits::xor,
            Shl => Bits::shl,
            LShr => Bits::lshr,
            AShr => Bits::ashr,
            URem => Bits::urem,
            SRem => Bits::srem,
            _ => unreachable!("no number has a quotient"),
        };
        (!is_undefined).then(|| rule(&a, &b))
    }
}

impl Test {
    pub fn operands(&self) -> Vec<&Number> {
        match self {
            Self::Compare(_, a, b) | Self::NoOverflow { operands: [a, b], .. } => vec![a, b],
            Self::IsPowerOf2(a) | Self::IsPowerOf2OrZero(a) => vec![a],
        }
    }

    /// Whether it holds of the values of its first and its last operand.
    pub fn holds(&self, a: &Bits, b: &Bits) -> bool {
        match *self {
            Self::Compare(predicate, ..) => match predicate {
                Eq => a == b,
                Ne => a != b,
                Ult => a.ult(b),
                Ule => a.ule(b),
                Ugt => b.ult(a),
                Uge => b.ule(a),
                Slt => a.slt(b),
                Sle => a.sle(b),
                Sgt => b.slt(a),
                Sge => b.sle(a),
            },
            Self::IsPowerOf2(_) => a.popcount() == 1,
            Self::IsPowerOf2OrZero(_) => a.popcount() <= 1,
            Self::NoOverflow { signed, op, .. } => {
                let widen =
                    |bits: &Bits| if signed { bits.sext(2 * a.width()) } else { bits.zext(2 * a.width()) };
                let rule = if op == Add {
                    Bits::add
                } else if op == Sub {
                    Bits::sub
                } else {
                    Bits::mul
                };
                rule(&widen(a), &widen(b)) == widen(&rule(a, b))
            }
        }
    }
}

/// The formula in Alive's language, for constants of those names.
pub(super) fn in_alive(formula: &Formula, names: &[String]) -> String {
    let conjunction = |atoms: &Vec<Atom>| {
        let text = atoms.iter().map(|atom| atom_in_alive(atom, names)).collect::<Vec<_>>().join(" && ");
        if formula.len() > 1 && atoms.len() > 1 { format!("({text})") } else { text }
    };
    formula.iter().map(conjunction).collect::<Vec<_>>().join(" || ")
}

fn atom_in_alive(atom: &Atom, names: &[String]) -> String {
    let text = |number, is_operand| number_in_alive(number, names, &names[atom.typed_as], is_operand);
    let call = |name: &str| {
        let operands: Vec<String> = atom.test.operands().into_iter().map(|it| text(it, false)).collect();
        format!("{}{name}({})", if atom.is_negated { "!" } else { "" }, operands.join(", "))
    };
    match &atom.test {
        Test::Compare(predicate @ (Eq | Ne), a, Number::SignBit) => {
            format!("{}isSignBit({})", if *predicate == Ne { "!" } else { "" }, text(a, false))
        }
        Test::Compare(predicate, a, b) => {
            let operator = match predicate {
                Eq => "==",
                Ne => "!=",
                Ult => "u<",
                Ule => "u<=",
                Ugt => "u>",
                Uge => "u>=",
                Slt => "<",
                Sle => "<=",
                Sgt => ">",
                Sge => ">=",
            };
            format!("{} {operator} {}", text(a, true), text(b, true))
        }
        Test::IsPowerOf2(_) => call("isPowerOf2"),
        Test::IsPowerOf2OrZero(_) => call("isPowerOf2OrZero"),
        &Test::NoOverflow { signed, op, .. } => {
            let op = if op == Add {
                "Add"
            } else if op == Sub {
                "Sub"
            } else {
                "Mul"
            };
            call(&format!("WillNotOverflow{}{op}", if signed { "Signed" } else { "Unsigned" }))
        }
    }
}

fn number_in_alive(number: &Number, names: &[String], typed_as: &str, is_operand: bool) -> String {
    let inner = |number| number_in_alive(number, names, typed_as, true);
    let text = match number {
        Number::Constant(position) => return names[*position].clone(),
        Number::Literal(number) => return number.to_string(),
        Number::Width(0) => return format!("width({typed_as})"),
        Number::Width(less) => format!("width({typed_as}) - {less}"),
        Number::SignBit => format!("1 << (width({typed_as}) - 1)"),
        Number::Binary(op, operands) => match (op, &**operands) {
            (Sub, [Number::Literal(0), a]) => return format!("-{}", inner(a)),
            (Xor, [a, Number::Literal(-1)]) => return format!("~{}", inner(a)),
            (_, [a, b]) => {
                let operators =
                    [(Add, "+"), (Sub, "-"), (Mul, "*"), (And, "&"), (Or, "|"), (Xor, "^"), (Shl, "<<")];
                let others = [(LShr, "u>>"), (AShr, ">>"), (URem, "%u"), (SRem, "%")];
                let found = operators.into_iter().chain(others).find(|(known, _)| known == op);
                format!("{} {} {}", inner(a), found.expect("no number has a quotient").1, inner(b))
            }
        },
    };
    if is_operand { format!("({text})") } else { text }
}

/// The instructions that assume a formula.
pub(super) struct Prologue<'a> {
    /// The constants as operands, and their widths.
    names: &'a [String],
    widths: &'a [u32],
    /// What the names of the results start with.
    stem: &'a str,
    lines: Vec<String>,
}

impl<'a> Prologue<'a> {
    pub fn assuming(formula: &Formula, names: &'a [String], widths: &'a [u32], stem: &'a str) -> Vec<String> {
        let mut code = Self { names, widths, stem, lines: Vec::new() };
        let mut cases = Vec::new();
        for atoms in formula {
            let conditions = atoms.iter().map(|atom| code.atom(atom)).collect();
            cases.push(code.join(And, conditions));
        }
        let holds = code.join(Or, cases);
        code.lines.push(format!("call void @llvm.assume(i1 {holds})"));
        code.lines
    }

    fn value(&mut self, instruction: String) -> String {
        let name = format!("{}.{}", self.stem, self.lines.len());
        self.lines.push(format!("{name} = {instruction}"));
        name
    }

    fn join(&mut self, op: BinaryOp, conditions: Vec<String>) -> String {
        conditions
            .into_iter()
            .reduce(|a, b| self.value(format!("{op} i1 {a}, {b}")))
            .expect("no part is empty")
    }

    fn atom(&mut self, atom: &Atom) -> String {
        let width = self.widths[atom.typed_as];
        let operands: Vec<String> =
            atom.test.operands().into_iter().map(|it| self.number(it, width)).collect();
        let (ty, a, b) = (format!("i{width}"), &operands[0], &operands[operands.len() - 1]);
        let mut by_count = |predicates: [IntPredicate; 2]| {
            let count = self.value(format!("call {ty} @llvm.ctpop.{ty}({ty} {a})"));
            self.value(format!("icmp {} {ty} {count}, 1", predicates[usize::from(atom.is_negated)]))
        };
        match atom.test {
            Test::IsPowerOf2(_) => by_count([Eq, Ne]),
            Test::IsPowerOf2OrZero(_) => by_count([Ule, Ugt]),
            Test::Compare(predicate, ..) => self.value(format!("icmp {predicate} {ty} {a}, {b}")),
            Test::NoOverflow { signed, op, .. } => {
                let name = format!("llvm.{}{op}.with.overflow.{ty}", if signed { 's' } else { 'u' });
                let both = self.value(format!("call {{ {ty}, i1 }} @{name}({ty} {a}, {ty} {b})"));
                let overflows = self.value(format!("extractvalue {{ {ty}, i1 }} {both}, 1"));
                if atom.is_negated { overflows } else { self.value(format!("xor i1 {overflows}, true")) }
            }
        }
    }

    fn number(&mut self, number: &Number, width: u32) -> String {
        match number {
            Number::Constant(position) => self.names[*position].clone(),
            Number::Binary(op, operands) => {
                let [a, b] = operands.each_ref().map(|it| self.number(it, width));
                self.value(format!("{op} i{width} {a}, {b}"))
            }
            _ => {
                number.value(Language::Ir, &[], width).expect("a literal has a value").to_bigint().to_string()
            }
        }
    }
}

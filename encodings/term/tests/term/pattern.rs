//! A small notation for terms, such as `(add x (shl y 3))`, at any word width.
//!
//! `x`, `y` and `z` are words, `a` and `b` half words, `c`, `d` and `e` bits. A number takes the
//! width of its sibling, or else is a word; `min`, `max`, `half` and `top` stand for the signed
//! extremes, half the width and the width less one. Casts double or halve a width.

use fastrand::Rng;
use refines_term::{Bits, FloatFormat, FloatOp, Func, Rounding, Term, Terms};

use crate::random::RngExt;

#[derive(Clone, Debug)]
pub enum Pattern {
    Variable(&'static str),
    Number(&'static str),
    Call(&'static str, Vec<Pattern>),
}

/// What the leaves of a pattern stand for.
pub trait Leaves {
    fn variable(&mut self, name: &'static str, width: u32) -> Term;
    fn number(&mut self, written: Bits) -> Bits;
    /// The function of bytes that `read` reads.
    fn memory(&self) -> Func;
}

type Unary = fn(&Terms, Term) -> Term;
type Binary = fn(&Terms, Term, Term) -> Term;

const UNARY: &[(&str, Unary)] = &[
    ("not", Terms::not),
    ("neg", Terms::neg),
    ("popcount", Terms::popcount),
    ("clz", Terms::leading_zeros),
    ("ctz", Terms::trailing_zeros),
    ("fneg", |t, a| t.xor(a, t.constant(Bits::signed_min(t.width(a))))),
];

const WIDENING: &[(&str, Unary)] = &[
    ("zext", |t, a| t.zext(a, 2 * t.width(a))),
    ("sext", |t, a| t.sext(a, 2 * t.width(a))),
    ("spread", |t, a| t.spread(a, 2)),
    ("repeat", |t, a| t.repeat(a, 2)),
];

const NARROWING: &[(&str, Unary)] = &[
    ("low", |t, a| t.trunc(a, t.width(a).div_ceil(2))),
    ("high", |t, a| t.extract(a, t.width(a) / 2, t.width(a).div_ceil(2))),
    ("middle", |t, a| t.extract(a, t.width(a) / 4, t.width(a).div_ceil(2))),
];

const TO_BIT: &[(&str, Unary)] = &[("sign", Terms::is_negative), ("odd", |t, a| t.bit(a, 0))];

const ARITHMETIC: &[(&str, Binary)] = &[
    ("and", Terms::and),
    ("or", Terms::or),
    ("xor", Terms::xor),
    ("add", Terms::add),
    ("sub", Terms::sub),
    ("mul", Terms::mul),
    ("udiv", Terms::udiv),
    ("urem", Terms::urem),
    ("sdiv", Terms::sdiv),
    ("srem", Terms::srem),
    ("shl", Terms::shl),
    ("lshr", Terms::lshr),
    ("ashr", Terms::ashr),
    ("umin", Terms::umin),
    ("umax", Terms::umax),
    ("smin", Terms::smin),
    ("smax", Terms::smax),
];

const PREDICATES: &[(&str, Binary)] = &[
    ("eq", Terms::eq),
    ("ne", Terms::ne),
    ("ult", Terms::ult),
    ("ule", Terms::ule),
    ("ugt", Terms::ugt),
    ("uge", Terms::uge),
    ("slt", Terms::slt),
    ("sle", Terms::sle),
    ("sgt", Terms::sgt),
    ("sge", Terms::sge),
    ("uaddo", Terms::uadd_overflows),
    ("saddo", Terms::sadd_overflows),
    ("usubo", Terms::usub_overflows),
    ("ssubo", Terms::ssub_overflows),
    ("umulo", Terms::umul_overflows),
    ("smulo", Terms::smul_overflows),
];

const UNARY_FLOAT: &[(&str, FloatOp)] = &[
    ("sqrt", FloatOp::Sqrt),
    ("rint", FloatOp::RoundToIntegral(Rounding::NearestEven)),
    ("round", FloatOp::RoundToIntegral(Rounding::NearestAway)),
    ("ceil", FloatOp::RoundToIntegral(Rounding::Up)),
    ("floor", FloatOp::RoundToIntegral(Rounding::Down)),
    ("ftrunc", FloatOp::RoundToIntegral(Rounding::TowardZero)),
];

const BINARY_FLOAT: &[(&str, FloatOp)] =
    &[("fadd", FloatOp::Add), ("fmul", FloatOp::Mul), ("fdiv", FloatOp::Div), ("frem", FloatOp::Rem)];

fn lookup<T: Copy>(tables: &[&[(&str, T)]], name: &str) -> Option<T> {
    tables.iter().copied().flatten().find(|(own, _)| *own == name).map(|&(_, entry)| entry)
}

fn names<T>(table: &[(&'static str, T)]) -> Vec<&'static str> {
    table.iter().map(|(name, _)| *name).collect()
}

impl Pattern {
    pub fn parse(text: &'static str) -> Self {
        let mut open = vec![("", Vec::new())];
        for token in text.split_whitespace() {
            let word = token.trim_end_matches(')');
            match word.strip_prefix('(') {
                Some(name) => open.push((name, Vec::new())),
                None => {
                    let is_variable = word.len() == 1 && word.starts_with(char::is_alphabetic);
                    open.last_mut().unwrap().1.push(if is_variable {
                        Self::Variable(word)
                    } else {
                        Self::Number(word)
                    });
                }
            }
            for _ in word.len()..token.len() {
                let (name, arguments) = open.pop().unwrap();
                open.last_mut().unwrap().1.push(Self::Call(name, arguments));
            }
        }
        assert_eq!((open.len(), open[0].1.len()), (1, 1), "{text} is one pattern");
        open[0].1.remove(0)
    }

    /// The pattern with some operations exchanged for others of the same type, or with operands swapped.
    pub fn mutated(&self, random: &mut Rng) -> Self {
        let Self::Call(name, arguments) = self else { return self.clone() };
        let mut arguments: Vec<Self> = arguments.iter().map(|argument| argument.mutated(random)).collect();
        if arguments.len() >= 2 && !["concat", "scale"].contains(name) && random.one_in(8) {
            let last = arguments.len() - 1;
            arguments.swap(last - 1, last);
        }
        if !random.one_in(5) {
            return Self::Call(name, arguments);
        }
        let families = [
            names(UNARY),
            names(WIDENING),
            names(NARROWING),
            names(TO_BIT),
            names(ARITHMETIC),
            names(PREDICATES),
            names(UNARY_FLOAT),
            names(BINARY_FLOAT),
            vec!["sitofp", "uitofp"],
            vec!["fptosi", "fptoui"],
        ];
        let family = families.iter().find(|family| family.contains(name));
        Self::Call(family.map_or(name, |family| random.pick(family)), arguments)
    }

    pub fn build(&self, t: &Terms, word: u32, leaves: &mut dyn Leaves) -> Term {
        self.build_beside(t, word, word, leaves)
    }

    fn build_beside(&self, t: &Terms, word: u32, sibling: u32, leaves: &mut dyn Leaves) -> Term {
        let (name, arguments) = match self {
            Self::Variable(name @ ("x" | "y" | "z")) => return leaves.variable(name, word),
            Self::Variable(name @ ("a" | "b")) => return leaves.variable(name, word / 2),
            Self::Variable(name) => return leaves.variable(name, 1),
            Self::Number(text) => return t.constant(leaves.number(number(text, sibling))),
            Self::Call(name, arguments) => (*name, arguments),
        };
        let is_number = |argument: &Self| matches!(argument, Self::Number(_));
        let built: Vec<_> = arguments
            .iter()
            .map(|argument| (!is_number(argument)).then(|| argument.build(t, word, leaves)))
            .collect();
        let sibling =
            built[usize::from(name == "ite")..].iter().flatten().next().map_or(word, |&term| t.width(term));
        let operands: Vec<Term> = built
            .iter()
            .zip(arguments)
            .map(|(built, argument)| built.unwrap_or_else(|| argument.build_beside(t, word, sibling, leaves)))
            .collect();
        call(t, word, name, &operands, leaves.memory())
    }
}

fn number(text: &str, width: u32) -> Bits {
    match text {
        "min" => Bits::signed_min(width),
        "max" => Bits::signed_max(width),
        "half" => Bits::new(width, (width / 2).into()),
        "top" => Bits::new(width, (width - 1).into()),
        "width" => Bits::new(width, width.into()),
        "nan" => format(width).canonical_nan(),
        "inf" => Bits::ones(format(width + 1).exponent_bits())
            .zext(width)
            .shl_by(format(width + 1).significand_bits()),
        _ if text.contains('.') => {
            let double = Bits::new(64, text.parse::<f64>().unwrap().to_bits().into());
            refines_term::evaluate_op(
                refines_term::Op::Float(FloatOp::Convert { to: format(width) }, FloatFormat::Double),
                width,
                &[double],
            )
        }
        _ => Bits::from_i64(width, text.parse().unwrap()),
    }
}

fn format(width: u32) -> FloatFormat {
    match width {
        16 => FloatFormat::Half,
        32 => FloatFormat::Single,
        64 => FloatFormat::Double,
        _ => FloatFormat::Quad,
    }
}

fn call(t: &Terms, word: u32, name: &str, operands: &[Term], memory: Func) -> Term {
    let (a, width) = (operands[0], t.width(operands[0]));
    if let Some(unary) = lookup(&[UNARY, WIDENING, NARROWING, TO_BIT], name) {
        return unary(t, a);
    }
    if let Some(binary) = lookup(&[ARITHMETIC, PREDICATES], name) {
        return operands.iter().copied().reduce(|a, b| binary(t, a, b)).unwrap();
    }
    let float = |op| t.float(op, format(width), operands);
    match name {
        "ite" => t.ite(a, operands[1], operands[2]),
        "blend" => t.blend(a, operands[1], operands[2]),
        "concat" => t.concat_all(&operands.iter().copied().rev().collect::<Vec<_>>()),
        "flag" => t.resize(a, word),
        "mask" => t.sresize(a, word),
        "magnitude" => t.trunc(a, width - 1),
        "byte" => t.read(memory, &[], a, 1),
        "bytes" => t.read(memory, &[], a, 2),
        "fma" => float(FloatOp::Fma),
        "scale" => t.float(FloatOp::Scale, format(width), &[a, t.sresize(operands[1], 32)]),
        "fpext" => float(FloatOp::Convert { to: format(2 * width) }),
        "fptrunc" => float(FloatOp::Convert { to: format(width / 2) }),
        "fpsame" => float(FloatOp::Convert { to: format(width) }),
        "to-bfloat" => t.float(FloatOp::Convert { to: FloatFormat::BFloat }, format(width), operands),
        "from-bfloat" => t.float(FloatOp::Convert { to: format(2 * word) }, FloatFormat::BFloat, operands),
        "sitofp" | "uitofp" => t.float(FloatOp::FromInt { signed: name == "sitofp" }, format(word), operands),
        "fptosi" | "fptoui" => float(FloatOp::ToInt { signed: name == "fptosi", width: word }),
        _ => float(
            lookup(&[UNARY_FLOAT, BINARY_FLOAT], name)
                .unwrap_or_else(|| panic!("no operation is called {name}")),
        ),
    }
}

//! The expressions that each fast-math flag allows to be rewritten, and their normal forms.

use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2};

use refines_ir::Flags;
use refines_semantics::model::{Assumption, Elementary, FloatFunction};
use refines_semantics::value::Floats;
use refines_term::{FloatOp, Term};

use super::domain::{Kind, Restriction};
use super::form::{Form, Forms};
use crate::state::{Node, Nodes};

/// The most operations in one expression.
const MAX_OPERATIONS: usize = 100;

/// A rewriting that a flag allows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Licence {
    /// Any algebra on connected operations.
    Reassociate,
    /// Moving a divisor within the root and, if given, the division in that position.
    Reciprocal(Option<usize>),
    /// Fusing the root with the multiplication in that position.
    Contract(usize),
    /// Any other way to compute the root, a function.
    Approximate,
}

impl Licence {
    pub const ALL: [Self; 7] = [
        Self::Contract(0),
        Self::Contract(1),
        Self::Reciprocal(None),
        Self::Reciprocal(Some(0)),
        Self::Reciprocal(Some(1)),
        Self::Reassociate,
        Self::Approximate,
    ];

    pub fn flag(self) -> Flags {
        match self {
            Self::Reassociate => Flags::REASSOC,
            Self::Reciprocal(_) => Flags::ARCP,
            Self::Contract(_) => Flags::CONTRACT,
            Self::Approximate => Flags::AFN,
        }
    }

    /// What a proof that uses it lists.
    pub fn assumption(self) -> Assumption {
        match self {
            Self::Reassociate => Assumption::Reassoc,
            Self::Reciprocal(_) => Assumption::Arcp,
            Self::Contract(_) => Assumption::Contract,
            Self::Approximate => Assumption::Afn,
        }
    }

    /// Whether `root` and the operations below it have the flag and the shape that this needs.
    pub fn covers(self, nodes: &Nodes, f: Floats<'_>, root: &Node) -> bool {
        let flagged = |&key: &Term| {
            let node = nodes.get(&key).or_else(|| nodes.get(&f.neg(key)))?;
            node.flags.contains(self.flag()).then_some(node.function)
        };
        let child = |position: usize| root.operands.get(position).and_then(flagged);
        let is_function = matches!(root.function, FloatFunction::Elementary(_) | FloatFunction::Sqrt);
        root.flags.contains(self.flag())
            && match (self, root.function) {
                (Self::Reassociate, FloatFunction::Neg | FloatFunction::Abs) => child(0).is_some(),
                (Self::Reassociate, FloatFunction::Fma | FloatFunction::MulAdd | FloatFunction::Div) => true,
                (Self::Reassociate, _) => is_function || (0..2).any(|position| child(position).is_some()),
                (Self::Reciprocal(None), FloatFunction::Div) => true,
                (Self::Reciprocal(Some(at)), FloatFunction::Mul)
                | (Self::Reciprocal(Some(at @ 1)), FloatFunction::Div) => {
                    child(at) == Some(FloatFunction::Div)
                }
                (Self::Contract(at), FloatFunction::Add | FloatFunction::Sub) => {
                    child(at) == Some(FloatFunction::Mul)
                }
                (Self::Approximate, _) => is_function,
                _ => false,
            }
    }

    /// Whether a rewriting can end in `root`.
    pub fn may_give(self, root: &Node) -> bool {
        match self {
            Self::Reciprocal(_) => matches!(root.function, FloatFunction::Mul | FloatFunction::Div),
            Self::Contract(_) => matches!(root.function, FloatFunction::Fma | FloatFunction::MulAdd),
            Self::Reassociate | Self::Approximate => true,
        }
    }
}

/// Finds the form of one expression.
pub struct Reader<'a> {
    nodes: &'a Nodes,
    forms: &'a Forms<'a>,
    f: Floats<'a>,
    licence: Licence,
    /// When reading the target: the values at which the source's expression ends.
    given: Option<&'a [Term]>,
    /// The values at which this expression ends.
    pub leaves: Vec<Term>,
    /// The flags that any of its operations has.
    pub flags: Flags,
    /// Its operations that have no value for some operands.
    pub restrictions: Vec<Restriction>,
    operations: usize,
}

impl<'a> Reader<'a> {
    pub fn new(
        nodes: &'a Nodes,
        forms: &'a Forms<'a>,
        f: Floats<'a>,
        licence: Licence,
        given: Option<&'a [Term]>,
    ) -> Self {
        Self {
            nodes,
            forms,
            f,
            licence,
            given,
            leaves: Vec::new(),
            flags: Flags::default(),
            restrictions: Vec::new(),
            operations: 0,
        }
    }

    /// The form of the expression with that root.
    pub fn read(&mut self, root: &Node) -> Option<Form> {
        self.operation(root, true)
    }

    fn operation(&mut self, node: &Node, is_root: bool) -> Option<Form> {
        self.operations += 1;
        if self.operations > MAX_OPERATIONS {
            return None;
        }
        self.flags = self.flags | node.flags;
        let place = |position| is_root.then_some((node.function, position));
        let operands: Option<Vec<Form>> = node
            .operands
            .iter()
            .enumerate()
            .map(|(position, &key)| self.value(key, place(position)))
            .collect();
        let operands = operands?;
        self.restrictions.extend(restriction_of(self.forms, node, &operands));
        form_of(self.forms, node.function, &operands)
    }

    /// `place` is the root's function and a position among its operands, unless the value is deeper.
    fn value(&mut self, key: Term, place: Option<(FloatFunction, usize)>) -> Option<Form> {
        let (forms, negation) = (self.forms, self.f.neg(key));
        if self.f.t.as_const(key).is_some() {
            return forms.leaf(key);
        }
        let positive = key.min(negation);
        let signed = |form: Form, of: Term| if of == key { form } else { forms.neg(&form) };
        let is_given = self.given.map(|given| given.contains(&positive));
        for of in [key, negation] {
            if let Some(node) =
                self.nodes.get(&of).filter(|node| is_given != Some(true) && self.enters(node, place))
            {
                return Some(signed(self.operation(node, false)?, of));
            }
        }
        self.leaves.push(positive);
        Some(signed(forms.leaf(positive).filter(|_| is_given != Some(false))?, positive))
    }

    fn enters(&self, node: &Node, place: Option<(FloatFunction, usize)>) -> bool {
        match (self.licence, self.given.is_some()) {
            (Licence::Reassociate, false) => {
                node.function == FloatFunction::Abs || node.flags.contains(Flags::REASSOC)
            }
            (Licence::Reciprocal(Some(at)) | Licence::Contract(at), false) => {
                place.is_some_and(|place| place.1 == at)
            }
            (Licence::Reciprocal(None) | Licence::Approximate, false) | (Licence::Contract(_), true) => false,
            (Licence::Reciprocal(_), true) => {
                node.function == FloatFunction::Div
                    && matches!(place, Some((FloatFunction::Mul, _) | (FloatFunction::Div, 1)))
            }
            (Licence::Reassociate | Licence::Approximate, true) => true,
        }
    }
}

/// An integer operand, such as the exponent of `powi`, as the number that it is.
pub fn as_number(f: Floats<'_>, integer: Term) -> Term {
    f.core(FloatOp::FromInt { signed: true }, &[integer])
}

/// Whether algebra has something to say about the function.
pub fn is_algebraic(function: FloatFunction) -> bool {
    use FloatFunction::*;
    match function {
        Elementary(function) => function != self::Elementary::Atan2,
        _ => matches!(function, Neg | Abs | Add | Sub | Mul | Div | Sqrt | Fma | MulAdd | Scale),
    }
}

fn restriction_of(forms: &Forms<'_>, node: &Node, x: &[Form]) -> Option<Restriction> {
    let kind = match node.function {
        FloatFunction::Sqrt => Kind::Root,
        FloatFunction::Elementary(Elementary::Log | Elementary::Log2 | Elementary::Log10) => Kind::Logarithm,
        FloatFunction::Elementary(Elementary::Pow) if forms.as_integer(&x[1]).is_none() => {
            if forms.is_constant(&x[1]) { Kind::Root } else { Kind::Power }
        }
        FloatFunction::Elementary(Elementary::Powi) if !forms.is_constant(&x[1]) => Kind::IntegerPower,
        _ => return None,
    };
    Some(Restriction { kind, operand: forms.sign(&x[0]), excludes_nan: node.flags.contains(Flags::NNAN) })
}

fn form_of(forms: &Forms<'_>, function: FloatFunction, x: &[Form]) -> Option<Form> {
    let times = |a: &Form, constant| forms.mul(a, &forms.irrational(constant)?);
    let quotient = |above, below| forms.div(&forms.apply(above, &x[0]), &forms.apply(below, &x[0]));
    match function {
        FloatFunction::Neg => Some(forms.neg(&x[0])),
        FloatFunction::Abs => forms.abs(&x[0]),
        FloatFunction::Add => forms.add(&x[0], &x[1]),
        FloatFunction::Sub => forms.add(&x[0], &forms.neg(&x[1])),
        FloatFunction::Mul => forms.mul(&x[0], &x[1]),
        FloatFunction::Div => forms.div(&x[0], &x[1]),
        FloatFunction::Sqrt => forms.pow(&x[0], &forms.number(0.5)?),
        FloatFunction::Fma | FloatFunction::MulAdd => forms.add(&forms.mul(&x[0], &x[1])?, &x[2]),
        FloatFunction::Scale => forms.mul(&x[0], &forms.exp2(&x[1])?),
        FloatFunction::Elementary(function) => match function {
            Elementary::Pow | Elementary::Powi => forms.pow(&x[0], &x[1]),
            Elementary::Exp => forms.exp2(&times(&x[0], LOG2_E)?),
            Elementary::Exp2 => forms.exp2(&x[0]),
            Elementary::Exp10 => forms.exp2(&times(&x[0], LOG2_10)?),
            Elementary::Log => times(&forms.log2(&x[0])?, LN_2),
            Elementary::Log2 => forms.log2(&x[0]),
            Elementary::Log10 => times(&forms.log2(&x[0])?, LOG10_2),
            Elementary::Tan => quotient(Elementary::Sin, Elementary::Cos),
            Elementary::Tanh => quotient(Elementary::Sinh, Elementary::Cosh),
            _ => Some(forms.apply(function, &x[0])),
        },
        _ => None,
    }
}

//! Operands, constant expressions and preconditions.
//!
//! Constants are computed as `APInt` does: arithmetic wraps, and a long shift moves every bit out. A division
//! by zero gives poison.

use num_bigint::BigInt;
use refines_ir::{BinaryOp, IntPredicate};

use super::builder::Builder;
use super::cursor::Result;
use crate::rule::{Op, Operand, Value};
use crate::types::{Constraint, Shape, TypeId};

/// The most digits in a number.
const MAX_DIGITS: usize = 20_000;

/// The operators on numbers, from the loosest to the tightest. Of two that start alike, the longer is first.
const LEVELS: [&[(&str, BinaryOp)]; 6] = {
    use BinaryOp::{AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
    [
        &[("|", Or)],
        &[("^", Xor)],
        &[("&", And)],
        &[("<<", Shl), ("u>>", LShr), (">>", AShr)],
        &[("+", Add), ("-", Sub)],
        &[("*", Mul), ("/u", UDiv), ("/", SDiv), ("%u", URem), ("%", SRem)],
    ]
};

const COMPARISONS: [(&str, IntPredicate); 10] = {
    use IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    [
        ("==", Eq),
        ("!=", Ne),
        ("<=", Sle),
        (">=", Sge),
        ("<", Slt),
        (">", Sgt),
        ("u<=", Ule),
        ("u>=", Uge),
        ("u<", Ult),
        ("u>", Ugt),
    ]
};

impl Builder<'_> {
    /// What follows `Pre:`.
    pub fn precondition(&mut self) -> Result<()> {
        let holds = self.condition()?;
        self.rule.analyses_values |= !self.is_constant(&holds);
        self.assume(holds)
    }

    pub fn assume(&mut self, holds: Operand) -> Result<()> {
        let ty = holds.ty;
        self.require(ty, Shape::Int(1))?;
        self.emit(Op::Assume, vec![holds], ty).map(drop)
    }

    /// An operand of an instruction, which may have its type before it.
    pub fn operand(&mut self) -> Result<Operand> {
        let written = self.written_type()?;
        let operand = self.untyped_operand()?;
        // Alive2 takes `true` and `false` for `i1` whatever type stands before them.
        let is_truth =
            matches!(operand.value, Value::Int(_)) && *self.rule.types.shape(operand.ty) == Shape::Int(1);
        written.filter(|_| !is_truth).map_or(Ok(()), |ty| self.unify(ty, operand.ty))?;
        Ok(operand)
    }

    pub fn untyped_operand(&mut self) -> Result<Operand> {
        let opening =
            [("<", ">"), ("[", "]"), ("{", "}")].into_iter().find(|(start, _)| self.cursor.eat(start));
        let operand = match opening {
            Some((_, end)) => self.aggregate(end)?,
            None => self.arithmetic(0)?,
        };
        self.rule.types.tie(operand.ty);
        Ok(operand)
    }

    fn aggregate(&mut self, end: &str) -> Result<Operand> {
        let members = self.list(end, Self::operand)?;
        if members.is_empty()
            || members.iter().any(|it| matches!(it.value, Value::Parameter(_) | Value::Result(_)))
        {
            return self
                .cursor
                .line_error("a vector or an aggregate must list one or more literals".to_owned());
        }
        let (count, first) = (members.len() as u32, members[0].ty);
        let shape = match end {
            "}" => Shape::Struct(members.iter().map(|it| it.ty).collect()),
            _ => {
                members.iter().try_for_each(|it| self.unify(first, it.ty))?;
                if end == ">" { Shape::Vector(count, first) } else { Shape::Array(count, first) }
            }
        };
        Ok(Operand { value: Value::Aggregate(members), ty: self.new_type(shape) })
    }

    /// Conjunctions with `||` between them. As in C++, what need not be evaluated does not count.
    pub fn condition(&mut self) -> Result<Operand> {
        let mut any = self.conjunction()?;
        while self.cursor.eat("||") {
            let (next, yes) = (self.conjunction()?, self.truth(true));
            any = self.select(any, yes, next)?;
        }
        Ok(any)
    }

    fn conjunction(&mut self) -> Result<Operand> {
        let mut all = self.comparison()?;
        while self.cursor.eat("&&") {
            let (next, no) = (self.comparison()?, self.truth(false));
            all = self.select(all, next, no)?;
        }
        Ok(all)
    }

    fn comparison(&mut self) -> Result<Operand> {
        if self.cursor.eat("!") {
            self.is_negated ^= true;
            let (holds, yes) = (self.nested(Self::comparison)?, self.truth(true));
            self.is_negated ^= true;
            return self.binary(BinaryOp::Xor, holds, yes);
        }
        let left = self.arithmetic(0)?;
        let Some((_, predicate)) = COMPARISONS.into_iter().find(|(text, _)| self.cursor.eat(text)) else {
            return Ok(left);
        };
        let right = self.arithmetic(0)?;
        self.compare(predicate, left, right)
    }

    fn arithmetic(&mut self, level: usize) -> Result<Operand> {
        let Some(operators) = LEVELS.get(level) else { return self.nested(Self::unary) };
        let mut left = self.arithmetic(level + 1)?;
        while !["&&", "||"].iter().any(|text| self.cursor.rest.starts_with(text))
            && let Some(&(_, op)) = operators.iter().find(|(text, _)| self.cursor.eat(text))
        {
            let right = self.arithmetic(level + 1)?;
            left = self.fold(op, left, right)?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Operand> {
        if self.cursor.rest.trim_start_matches(['+', '-']).starts_with(|it: char| it.is_ascii_digit()) {
            return self.literal();
        }
        if let Some((_, op, constant)) =
            [("-", BinaryOp::Sub, 0), ("~", BinaryOp::Xor, -1)].into_iter().find(|it| self.cursor.eat(it.0))
        {
            let operand = self.nested(Self::unary)?;
            return self.binary(op, int(constant, operand.ty), operand);
        }
        if self.cursor.eat("(") {
            let inner = self.condition()?;
            return self.cursor.expect(")").map(|()| inner);
        }
        if self.cursor.eat("%") {
            return match self.cursor.word() {
                "" => self.cursor.expected("a name"),
                name => self.look_up(&format!("%{name}")),
            };
        }
        let start = self.cursor.clone();
        match self.cursor.word() {
            name if self.cursor.eat("(") => {
                let arguments = self.list(")", Self::condition)?;
                let count = arguments.len();
                self.function(name, &arguments)?.map_or_else(
                    || start.error(format!("there is no function `{name}` of {count} arguments")),
                    Ok,
                )
            }
            word @ ("true" | "false") => Ok(self.truth(word == "true")),
            "undef" => Ok(Operand { value: Value::Undef, ty: self.new_type(Shape::Unknown) }),
            "poison" => Ok(Operand { value: Value::Poison, ty: self.new_type(Shape::Unknown) }),
            name if name.starts_with('C') => self.look_up(name),
            _ => start.expected("a value or a constant"),
        }
    }

    /// A number. An integer must fit a type variable as a signed number, so `1` rules out `i1`.
    fn literal(&mut self) -> Result<Operand> {
        let start = self.cursor.clone();
        let sign = if self.cursor.eat("-") { "-" } else { "" };
        self.cursor.eat("+");
        let mut digits = self.cursor.word().to_owned();
        if digits.contains('.') {
            if digits.ends_with(['e', 'E']) {
                self.cursor.eat("+");
                digits += &self.cursor.number::<i32>()?.to_string();
            }
            let ty = self.new_type(Shape::AnyFloat);
            return digits.parse::<f64>().map_or_else(
                |_| start.expected("a number"),
                |_| Ok(Operand { value: Value::Decimal(format!("{sign}{digits}")), ty }),
            );
        }
        let (bare, radix) = digits.strip_prefix("0x").map_or((&*digits, 10), |bare| (bare, 16));
        let parse = || BigInt::parse_bytes(format!("{sign}{bare}").as_bytes(), radix);
        let Some(number) = (bare.len() <= MAX_DIGITS).then(parse).flatten() else {
            return start.expected("a number");
        };
        let (ty, magnitude) =
            (self.new_type(Shape::Unknown), if number < BigInt::ZERO { !&number } else { number.clone() });
        self.rule.types.constraints.push(Constraint::Holds(ty, magnitude.bits() as u32 + 1));
        Ok(Operand { value: if radix == 16 { Value::Bits(number) } else { Value::Int(number) }, ty })
    }

    /// An operation on constants, which has no UB.
    pub fn fold(&mut self, op: BinaryOp, a: Operand, b: Operand) -> Result<Operand> {
        let ty = a.ty;
        self.unify(ty, b.ty)?;
        match op {
            BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => {
                let fits =
                    self.compare(IntPredicate::Ult, b.clone(), Operand { value: Value::Width(ty), ty })?;
                let is_negative = self.compare(IntPredicate::Slt, a.clone(), int(0, ty))?;
                let fill = if op == BinaryOp::AShr {
                    self.select(is_negative, int(-1, ty), int(0, ty))?
                } else {
                    int(0, ty)
                };
                let shifted = self.binary(op, a, b)?;
                self.select(fits, shifted, fill)
            }
            BinaryOp::UDiv | BinaryOp::URem | BinaryOp::SDiv | BinaryOp::SRem => {
                // The divisors 0 and -1 are kept from the instruction, for which they may be UB.
                let is_zero = self.compare(IntPredicate::Eq, b.clone(), int(0, ty))?;
                let is_minus_one = match op {
                    BinaryOp::SDiv | BinaryOp::SRem => {
                        self.compare(IntPredicate::Eq, b.clone(), int(-1, ty))?
                    }
                    _ => self.truth(false),
                };
                let is_special = self.binary(BinaryOp::Or, is_zero.clone(), is_minus_one.clone())?;
                let dividend = self.select(is_special.clone(), int(0, ty), a.clone())?;
                let divisor = self.select(is_special, int(1, ty), b)?;
                let usual = self.binary(op, dividend, divisor)?;
                let by_minus_one = if op == BinaryOp::SDiv {
                    self.binary(BinaryOp::Sub, int(0, ty), a)?
                } else {
                    int(0, ty)
                };
                let result = self.select(is_minus_one, by_minus_one, usual)?;
                self.select(is_zero, Operand { value: Value::Poison, ty }, result)
            }
            _ => self.binary(op, a, b),
        }
    }

    pub fn binary(&mut self, op: BinaryOp, a: Operand, b: Operand) -> Result<Operand> {
        let ty = self.common_type(&[&a, &b], Shape::AnyInt)?;
        self.emit(Op::Binary(op), vec![a, b], ty)
    }

    pub fn compare(&mut self, predicate: IntPredicate, a: Operand, b: Operand) -> Result<Operand> {
        let ty = self.common_type(&[&a, &b], Shape::AnyInt)?;
        let ty = self.with_lanes_of(ty, Shape::Int(1));
        self.emit(Op::ICmp(predicate), vec![a, b], ty)
    }

    pub fn select(&mut self, condition: Operand, a: Operand, b: Operand) -> Result<Operand> {
        let ty = self.common_type(&[&a, &b], Shape::Unknown)?;
        self.require(self.rule.types.lane(condition.ty), Shape::Int(1))?;
        self.emit(Op::Select, vec![condition, a, b], ty)
    }

    /// The one type, of that shape, which all the operands must have.
    pub fn common_type(&mut self, operands: &[&Operand], shape: Shape) -> Result<TypeId> {
        let ty = self.new_type(shape);
        operands.iter().try_for_each(|operand| self.unify(operand.ty, ty))?;
        Ok(ty)
    }

    pub fn truth(&mut self, holds: bool) -> Operand {
        int(holds.into(), self.new_type(Shape::Int(1)))
    }
}

/// A number that wraps to fit its type.
pub(super) fn int(number: i64, ty: TypeId) -> Operand {
    Operand { value: Value::Int(number.into()), ty }
}

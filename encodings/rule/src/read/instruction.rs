//! The lines of a source or a target.

use refines_ir::{BinaryOp, IntPredicate};

use super::builder::{Builder, Definition};
use super::cursor::Result;
use crate::rule::{Op, Operand, Value};
use crate::types::{Constraint, Shape, TypeId};

const FLAGS: [&str; 14] = [
    "nsw", "nuw", "exact", "disjoint", "nneg", "samesign", "nnan", "ninf", "nsz", "arcp", "contract",
    "reassoc", "afn", "fast",
];

/// The conversions, each with the shapes of its operand's lanes and of its result's.
const CASTS: [(&str, Shape, Shape); 11] = {
    use Shape::{AnyFloat, AnyInt, Unknown};
    [
        ("zext", AnyInt, AnyInt),
        ("sext", AnyInt, AnyInt),
        ("trunc", AnyInt, AnyInt),
        ("ZExtOrTrunc", AnyInt, AnyInt),
        ("bitcast", Unknown, Unknown),
        ("fpext", AnyFloat, AnyFloat),
        ("fptrunc", AnyFloat, AnyFloat),
        ("sitofp", AnyInt, AnyFloat),
        ("uitofp", AnyInt, AnyFloat),
        ("fptosi", AnyFloat, AnyInt),
        ("fptoui", AnyFloat, AnyInt),
    ]
};

/// The types that an intrinsic takes and gives.
#[derive(Clone, Copy)]
enum Signature {
    /// So many integers, or floating-point numbers, of the result's type.
    Ints(usize),
    Floats(usize),
    /// So many integers of the result's type, and a literal of that width.
    WithImmediate(usize, u32),
    /// Two integers, for their result and whether it overflows.
    Overflow,
    /// The result's type is written first, then two integers.
    ThreeWay,
    /// A vector, for one lane.
    Reduction,
    /// A floating-point number, for a fraction and an exponent.
    Frexp,
}

/// The intrinsics, under LLVM's names. Alive2's names are in [`alive_name`].
const INTRINSICS: [(&[&str], Signature); 12] = [
    (&["bitreverse", "bswap", "ctpop"], Signature::Ints(1)),
    (
        &[
            "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat", "sshl.sat", "ushl.sat", "smin", "smax", "umin",
            "umax",
        ],
        Signature::Ints(2),
    ),
    (&["fshl", "fshr"], Signature::Ints(3)),
    (
        &["fabs", "sqrt", "ceil", "floor", "rint", "nearbyint", "round", "roundeven", "canonicalize"],
        Signature::Floats(1),
    ),
    (
        &["maxnum", "minnum", "maximum", "minimum", "maximumnum", "minimumnum", "copysign"],
        Signature::Floats(2),
    ),
    (&["fma", "fmuladd"], Signature::Floats(3)),
    (&["abs", "cttz", "ctlz"], Signature::WithImmediate(1, 1)),
    (&["smul.fix", "umul.fix", "smul.fix.sat", "umul.fix.sat"], Signature::WithImmediate(2, 32)),
    (
        &[
            "sadd.with.overflow",
            "uadd.with.overflow",
            "ssub.with.overflow",
            "usub.with.overflow",
            "smul.with.overflow",
            "umul.with.overflow",
        ],
        Signature::Overflow,
    ),
    (&["scmp", "ucmp"], Signature::ThreeWay),
    (
        &[
            "vector.reduce.add",
            "vector.reduce.mul",
            "vector.reduce.and",
            "vector.reduce.or",
            "vector.reduce.xor",
            "vector.reduce.smax",
            "vector.reduce.smin",
            "vector.reduce.umax",
            "vector.reduce.umin",
            "vector.reduce.fmax",
            "vector.reduce.fmin",
            "vector.reduce.fmaximum",
            "vector.reduce.fminimum",
        ],
        Signature::Reduction,
    ),
    (&["frexp"], Signature::Frexp),
];

/// What a rule calls an intrinsic.
fn alive_name(intrinsic: &str) -> String {
    match intrinsic {
        "maxnum" | "minnum" => format!("f{}", &intrinsic[..3]),
        "maximum" | "minimum" | "maximumnum" | "minimumnum" => format!("f{intrinsic}"),
        _ => intrinsic.trim_start_matches("vector.").replace(".with", "").replace('.', "_"),
    }
}

impl Builder<'_> {
    /// A definition, a `ret` or an `assume`.
    pub fn statement(&mut self) -> Result<()> {
        if self.cursor.eat_word("assume") {
            let holds = self.operand()?;
            return self.assume(holds);
        }
        let (start, first) = (self.cursor.clone(), self.instructions().len());
        let sigil = if self.cursor.eat("%") { "%" } else { "" };
        let name = format!("{sigil}{}", self.cursor.word());
        let operand = match &*name {
            "ret" => self.operand()?,
            name if name.len() > 1 && name.starts_with('%') || name.starts_with('C') => {
                self.cursor.expect("=")?;
                self.right_side()?
            }
            _ => return start.expected("a line such as `%r = add %x, C`"),
        };
        let side = usize::from(self.in_target);
        if self.definitions[side].iter().any(|it| it.name == name) || self.find_parameter(&name).is_some() {
            return start.line_error(format!("{name} is defined here, after an earlier definition or use"));
        }
        if let Value::Result(index) = operand.value
            && index >= first
            && self.instructions()[index].name.is_empty()
        {
            name.trim_start_matches('%').clone_into(&mut self.instructions()[index].name);
        }
        self.rule.types.tie(operand.ty);
        self.definitions[side].push(Definition { name, operand, span: start.line });
        Ok(())
    }

    /// An instruction, or else a value that gets another name.
    fn right_side(&mut self) -> Result<Operand> {
        let start = self.cursor.clone();
        let name = self.cursor.word();
        // `zext(C)` is a constant expression.
        if start.rest[name.len()..].starts_with('(') {
            self.cursor = start;
            return self.operand();
        }
        let flags: Vec<&str> =
            std::iter::from_fn(|| FLAGS.into_iter().find(|flag| self.cursor.eat_word(flag))).collect();
        let Some(result) = self.instruction(name)? else {
            self.cursor = start.clone();
            let is_name =
                name.starts_with(char::is_lowercase) && !["true", "false", "undef", "poison"].contains(&name);
            if is_name && self.written_type()?.is_none() {
                return start.error(format!("`{name}` is no instruction that a rule can have"));
            }
            self.cursor = start;
            return self.operand();
        };
        if let Value::Result(index) = result.value {
            self.instructions()[index].flags = flags;
        }
        Ok(result)
    }

    fn operands<const N: usize>(&mut self) -> Result<[Operand; N]> {
        Ok(self.several_operands(N)?.try_into().unwrap_or_else(|_| unreachable!("so many were read")))
    }

    fn several_operands(&mut self, count: usize) -> Result<Vec<Operand>> {
        (0..count).map(|index| if index == 0 { self.operand() } else { self.next_operand() }).collect()
    }

    fn next_operand(&mut self) -> Result<Operand> {
        self.cursor.expect(",")?;
        self.operand()
    }

    /// So many operands of one type, of that shape, and the type.
    fn uniform_operands(&mut self, count: usize, shape: Shape) -> Result<(Vec<Operand>, TypeId)> {
        let operands = self.several_operands(count)?;
        let ty = self.common_type(&operands.iter().collect::<Vec<_>>(), shape)?;
        Ok((operands, ty))
    }

    fn instruction(&mut self, name: &str) -> Result<Option<Operand>> {
        if let Some(&op) = BinaryOp::ALL.iter().find(|op| op.name() == name) {
            let [a, b] = self.operands()?;
            return self.binary(op, a, b).map(Some);
        }
        if let Some((name, from, to)) = CASTS.into_iter().find(|(known, ..)| *known == name) {
            return self.cast(name, from, to).map(Some);
        }
        for (intrinsics, signature) in INTRINSICS {
            if let Some(intrinsic) = intrinsics.iter().find(|it| alive_name(it) == name) {
                return self.intrinsic(intrinsic, signature).map(Some);
            }
        }
        Ok(Some(match name {
            "icmp" => {
                let predicate = IntPredicate::ALL.iter().find(|it| self.cursor.eat_word(it.name()));
                let Some(&predicate) = predicate else {
                    return self.cursor.expected("a predicate such as `ult`");
                };
                let [a, b] = self.operands()?;
                self.compare(predicate, a, b)?
            }
            "fcmp" => {
                let op = Op::Uniform(format!("fcmp {}", self.cursor.word()));
                let (operands, ty) = self.uniform_operands(2, Shape::AnyFloat)?;
                let ty = self.with_lanes_of(ty, Shape::Int(1));
                self.emit(op, operands, ty)?
            }
            "fadd" | "fsub" | "fmul" | "fdiv" | "frem" | "fneg" | "freeze" => {
                let shape = if name == "freeze" { Shape::Unknown } else { Shape::AnyFloat };
                let (operands, ty) =
                    self.uniform_operands(if matches!(name, "fneg" | "freeze") { 1 } else { 2 }, shape)?;
                self.emit(Op::Uniform(name.to_owned()), operands, ty)?
            }
            "select" => {
                // Alive2 does not hold a scalar condition to the type before it.
                let written =
                    self.written_type()?.filter(|&ty| matches!(self.rule.types.shape(ty), Shape::Vector(..)));
                let (condition, a, b) = (self.untyped_operand()?, self.next_operand()?, self.next_operand()?);
                written.map_or(Ok(()), |ty| self.unify(ty, condition.ty))?;
                self.select(condition, a, b)?
            }
            "extractelement" | "insertelement" | "shufflevector" => self.vector_instruction(name)?,
            "extractvalue" | "insertvalue" => self.aggregate_instruction(name == "insertvalue")?,
            "call" => {
                let ty = self.required_type()?;
                self.cursor.expect("@")?;
                let callee = self.cursor.word().to_owned();
                self.cursor.expect("(")?;
                let arguments = self.list(")", Self::operand)?;
                let attributes = self.cursor.advance(self.cursor.rest.len()).to_owned();
                self.emit(Op::Call(callee, attributes), arguments, ty)?
            }
            _ => return Ok(None),
        }))
    }

    fn cast(&mut self, name: &'static str, from: Shape, to: Shape) -> Result<Operand> {
        let operand = self.operand()?;
        self.require(operand.ty, from)?;
        let to = if name == "bitcast" { self.new_type(to) } else { self.with_lanes_of(operand.ty, to) };
        if self.cursor.eat_word("to") {
            let written = self.required_type()?;
            self.unify(to, written)?;
        }
        self.rule.types.constraints.extend(match name {
            "zext" | "sext" | "fpext" => Some(Constraint::Narrower(operand.ty, to)),
            "trunc" | "fptrunc" => Some(Constraint::Narrower(to, operand.ty)),
            "bitcast" => Some(Constraint::SameSize(operand.ty, to)),
            _ => None,
        });
        let op = match name {
            "zext" => Op::ZExt,
            "sext" => Op::SExt,
            "trunc" => Op::Trunc,
            "ZExtOrTrunc" => Op::Resize,
            _ => Op::Cast(name),
        };
        self.emit(op, vec![operand], to)
    }

    fn intrinsic(&mut self, name: &'static str, signature: Signature) -> Result<Operand> {
        let (operands, ty) = match signature {
            Signature::Ints(count) => self.uniform_operands(count, Shape::AnyInt)?,
            Signature::Floats(count) => self.uniform_operands(count, Shape::AnyFloat)?,
            Signature::WithImmediate(count, width) => {
                let ((operands, ty), immediate) =
                    (self.uniform_operands(count, Shape::AnyInt)?, self.next_operand()?);
                self.require(immediate.ty, Shape::Int(width))?;
                if matches!(immediate.value, Value::Poison) {
                    return Ok(Operand { value: Value::Poison, ty });
                }
                if name.contains("mul.fix") {
                    return self.fixed_point(name, operands, immediate);
                }
                ([operands, vec![immediate]].concat(), ty)
            }
            Signature::Overflow | Signature::Frexp => {
                let is_frexp = matches!(signature, Signature::Frexp);
                let (count, shape, width) =
                    if is_frexp { (1, Shape::AnyFloat, 32) } else { (2, Shape::AnyInt, 1) };
                let (operands, ty) = self.uniform_operands(count, shape)?;
                let second = self.with_lanes_of(ty, Shape::Int(width));
                (operands, self.new_type(Shape::Struct(vec![ty, second])))
            }
            Signature::ThreeWay => {
                let ty = self.required_type()?;
                (self.uniform_operands(2, Shape::AnyInt)?.0, ty)
            }
            Signature::Reduction => {
                let vector = self.operand()?;
                let lane = self.lane_of(&vector)?;
                (vec![vector], lane)
            }
        };
        self.rule.types.constraints.extend((name == "bswap").then_some(Constraint::MultipleOf(ty, 16)));
        self.emit(Op::Intrinsic(name), operands, ty)
    }

    /// A signed scale may equal the width in Alive2's dialect, and not in IR. Such a product is exact with one more bit.
    fn fixed_point(
        &mut self,
        name: &'static str,
        mut operands: Vec<Operand>,
        scale: Operand,
    ) -> Result<Operand> {
        let (ty, is_signed) = (operands[0].ty, name.starts_with('s'));
        let digits = if let Value::Int(digits) = &scale.value { u32::try_from(digits).ok() } else { None };
        let needed = digits.map_or(0, |digits| digits.saturating_add(is_signed.into()));
        self.rule.types.constraints.push(Constraint::Holds(ty, needed));
        if !is_signed || digits.is_none_or(|digits| *self.rule.types.shape(ty) != Shape::Int(digits)) {
            return self.emit(Op::Intrinsic(name), [operands, vec![scale]].concat(), ty);
        }
        let wide = self.new_type(Shape::Int(needed));
        for operand in &mut operands {
            *operand = self.emit(Op::SExt, vec![operand.clone()], wide)?;
        }
        let product = self.emit(Op::Intrinsic(name), [operands, vec![scale]].concat(), wide)?;
        self.emit(Op::Trunc, vec![product], ty)
    }

    fn lane_of(&self, vector: &Operand) -> Result<TypeId> {
        match self.rule.types.shape(vector.ty) {
            Shape::Vector(_, lane) => Ok(*lane),
            _ => self.cursor.line_error("the operand needs a vector type, such as <2 x i8>".to_owned()),
        }
    }

    fn vector_instruction(&mut self, name: &str) -> Result<Operand> {
        let [vector, second] = self.operands()?;
        let (ty, lane) = (vector.ty, self.lane_of(&vector)?);
        if name == "shufflevector" {
            self.unify(ty, second.ty)?;
            let mut mask = Vec::new();
            while self.cursor.eat(",") {
                // In this dialect an index past both vectors leaves its lane open, as -1 does.
                let index = u32::try_from(self.cursor.number::<i32>()?).ok();
                let is_lane = |&it: &u32| matches!(self.rule.types.shape(ty), Shape::Vector(lanes, _) if it / 2 < *lanes);
                mask.push(
                    index.filter(is_lane).map_or("i32 poison".to_owned(), |index| format!("i32 {index}")),
                );
            }
            let ty = self.new_type(Shape::Vector(mask.len() as u32, lane));
            let mask = format!(", <{} x i32> <{}>", mask.len(), mask.join(", "));
            return self.emit(Op::Typed("shufflevector", mask), vec![vector, second], ty);
        }
        if name == "extractelement" {
            self.require(second.ty, Shape::AnyInt)?;
            return self.emit(Op::Typed("extractelement", String::new()), vec![vector, second], lane);
        }
        let index = self.next_operand()?;
        self.unify(lane, second.ty)?;
        self.require(index.ty, Shape::AnyInt)?;
        self.emit(Op::Typed("insertelement", String::new()), vec![vector, second, index], ty)
    }

    fn aggregate_instruction(&mut self, inserts: bool) -> Result<Operand> {
        let operands = self.several_operands(1 + usize::from(inserts))?;
        let (whole, mut indices) = (operands[0].ty, String::new());
        let mut member = whole;
        while self.cursor.eat(",") {
            let index: usize = self.cursor.number()?;
            member = match self.rule.types.shape(member) {
                Shape::Array(count, member) if index < *count as usize => *member,
                Shape::Struct(members) if index < members.len() => members[index],
                _ => return self.cursor.line_error(format!("the operand has no member {index}")),
            };
            indices += &format!(", {index}");
        }
        if !inserts {
            return self.emit(Op::Typed("extractvalue", indices), operands, member);
        }
        self.unify(member, operands[1].ty)?;
        self.emit(Op::Typed("insertvalue", indices), operands, whole)
    }
}

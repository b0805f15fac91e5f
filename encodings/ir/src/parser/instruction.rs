//! Reads opcodes and flags, and the operations that only compute a value.

use super::constant::starts_expression;
use super::{Parser, Result};
use crate::lexer::{Token, TokenKind};
use crate::{
    BinaryOp, CastOp, Clause, Constant, ConstantKind, Error, Flags, FloatOp, FloatPredicate, Instruction,
    IntPredicate, Op, Operand, Span, TailKind, Type, TypeKind,
};

/// What an `icmp` or `fcmp` asks.
pub(super) enum Predicate {
    Int(IntPredicate),
    Float(FloatPredicate),
}

/// Whether `word` is an opcode whose flags come right after it.
fn takes_flags(word: &str) -> bool {
    starts_expression(word) || matches!(word, "phi" | "freeze" | "bitextract" | "bitinsert")
}

/// Whether an instruction can start with `word`.
pub(super) fn starts_instruction(word: &str) -> bool {
    const OTHERS: &[&str] = &[
        "alloca",
        "atomicrmw",
        "br",
        "call",
        "callbr",
        "catchpad",
        "catchret",
        "catchswitch",
        "cleanuppad",
        "cleanupret",
        "cmpxchg",
        "fence",
        "indirectbr",
        "invoke",
        "landingpad",
        "load",
        "resume",
        "ret",
        "store",
        "switch",
        "unreachable",
        "va_arg",
    ];
    takes_flags(word) || OTHERS.contains(&word) || TailKind::from_name(word).is_some()
}

impl<'a> Parser<'a> {
    /// An instruction from its opcode up to its attachments.
    pub(super) fn operation(&mut self) -> Result<Instruction> {
        let tail = self.eat_keyword(TailKind::from_name);
        if tail.is_some() && self.token.word() != "call" {
            return Err(self.expected("`call`"));
        }
        let opcode = self.expect_kind(TokenKind::Word, "an instruction")?;
        let (flags, unknown_flags) = match opcode.text {
            "call" => (self.known_flags(Flags::FAST), Vec::new()),
            word if takes_flags(word) => self.flags(),
            _ => Default::default(),
        };
        let (op, ty) = match opcode.text {
            "load" => self.load()?,
            "store" => (self.store()?, self.void()),
            "call" => {
                let call = self.call(tail)?;
                let ty = call.ty.result.clone();
                (Op::Call(call), ty)
            }
            "getelementptr" => self.get_element_ptr(None)?,
            "icmp" | "fcmp" => {
                self.predicate(opcode.text).and_then(|predicate| self.comparison(predicate))?
            }
            "phi" => self.phi()?,
            "alloca" => self.alloca()?,
            "fence" => (self.fence()?, self.void()),
            "cmpxchg" => self.compare_exchange()?,
            "atomicrmw" => self.read_modify_write()?,
            "va_arg" => (Op::VaArg { list: self.typed_operand()? }, self.after_comma(Self::value_type)?),
            "landingpad" => self.landing_pad()?,
            "catchpad" | "cleanuppad" => self.funclet_pad(opcode.text)?,
            word if takes_flags(word) => self.computation(opcode)?,
            _ => self.terminator(opcode)?,
        };
        Ok(Instruction {
            result: None,
            ty,
            op,
            flags,
            unknown_flags,
            metadata: Vec::new(),
            span: opcode.span,
        })
    }

    pub(super) fn void(&mut self) -> Type {
        self.intern(TypeKind::Void)
    }

    fn known_flags(&mut self, wanted: Flags) -> Flags {
        let mut flags = Flags::NONE;
        while let Some(flag) =
            self.eat_keyword(|word| Flags::from_name(word).filter(|&flag| wanted.contains(flag)))
        {
            flags = flags | flag;
        }
        flags
    }

    /// The flags, whether or not the opcode takes them, and the unknown words among them.
    pub(super) fn flags(&mut self) -> (Flags, Vec<Span>) {
        let (mut flags, mut unknown) = (Flags::NONE, Vec::new());
        loop {
            if let Some(flag) = self.eat_keyword(Flags::from_name) {
                flags = flags | flag;
            } else if self.is_at_unknown_flag() {
                unknown.push(self.advance().span);
            } else {
                return (flags, unknown);
            }
        }
    }

    fn is_at_unknown_flag(&self) -> bool {
        let word = self.token.word();
        let is_known = || {
            self.starts_type(self.token)
                || word == "inrange"
                || IntPredicate::from_name(word).is_some()
                || FloatPredicate::from_name(word).is_some()
        };
        !word.is_empty() && !is_known() && {
            let next = self.peek();
            next.kind == TokenKind::Word || self.starts_type(next)
        }
    }

    /// An operation on values whose form an instruction and a constant expression share.
    pub(super) fn computation(&mut self, opcode: Token<'_>) -> Result<(Op, Type)> {
        if opcode.text == "bitextract" {
            let ty = self.value_type()?;
            return Ok((Op::BitExtract { source: self.next_operand()?, offset: self.next_operand()? }, ty));
        }
        let first = self.typed_operand()?;
        let ty = self.type_of(&first);
        Ok(match opcode.text {
            "fneg" => (Op::FNeg { value: first }, ty),
            "freeze" => (Op::Freeze { value: first }, ty),
            "select" => {
                let (if_true, if_false) = (self.next_operand()?, self.next_operand()?);
                let ty = self.type_of(&if_true);
                (Op::Select { condition: first, if_true, if_false }, ty)
            }
            "extractelement" => {
                (Op::ExtractElement { vector: first, index: self.next_operand()? }, ty.scalar().clone())
            }
            "insertelement" => (
                Op::InsertElement {
                    vector: first,
                    element: self.next_operand()?,
                    index: self.next_operand()?,
                },
                ty,
            ),
            "shufflevector" => self.shuffle(first, &ty)?,
            "extractvalue" => {
                let (indices, member) = self.member_path(&ty)?;
                (Op::ExtractValue { aggregate: first, indices }, member)
            }
            "insertvalue" => {
                let element = self.next_operand()?;
                (Op::InsertValue { aggregate: first, element, indices: self.member_path(&ty)?.0 }, ty)
            }
            "bitinsert" => {
                (Op::BitInsert { base: first, value: self.next_operand()?, offset: self.next_operand()? }, ty)
            }
            word => match (BinaryOp::from_name(word), FloatOp::from_name(word), CastOp::from_name(word)) {
                (Some(op), ..) => (Op::Binary { op, lhs: first, rhs: self.second_operand(&ty)? }, ty),
                (_, Some(op), _) => (Op::FloatBinary { op, lhs: first, rhs: self.second_operand(&ty)? }, ty),
                (.., Some(op)) => {
                    self.expect_word("to")?;
                    (Op::Cast { op, value: first }, self.value_type()?)
                }
                _ => return Err(unknown_instruction(opcode)),
            },
        })
    }

    /// The second of two operands of one type, which only a constant expression repeats.
    fn second_operand(&mut self, ty: &Type) -> Result<Operand> {
        if self.in_expression { self.next_operand() } else { self.after_comma(|parser| parser.operand(ty)) }
    }

    pub(super) fn predicate(&mut self, opcode: &str) -> Result<Predicate> {
        match opcode {
            "icmp" => {
                self.keyword("a predicate such as `eq` or `slt`", IntPredicate::from_name).map(Predicate::Int)
            }
            _ => self
                .keyword("a predicate such as `oeq` or `ult`", FloatPredicate::from_name)
                .map(Predicate::Float),
        }
    }

    pub(super) fn comparison(&mut self, predicate: Predicate) -> Result<(Op, Type)> {
        let lhs = self.typed_operand()?;
        let ty = self.type_of(&lhs);
        let rhs = self.second_operand(&ty)?;
        let op = match predicate {
            Predicate::Int(predicate) => Op::ICmp { predicate, lhs, rhs },
            Predicate::Float(predicate) => Op::FCmp { predicate, lhs, rhs },
        };
        Ok((op, ty.with_scalar(self.intern(TypeKind::Int(1)))))
    }

    fn shuffle(&mut self, lhs: Operand, ty: &Type) -> Result<(Op, Type)> {
        let rhs = self.next_operand()?;
        self.expect(b',')?;
        let start = self.token.span;
        let written = self.typed_constant()?;
        let mask = shuffle_mask(&written).ok_or_else(|| {
            Error::new(start.to(self.previous), "a shuffle mask must be a vector of plain `i32` constants")
        })?;
        Ok((Op::ShuffleVector { lhs, rhs, mask }, written.ty().with_scalar(ty.scalar().clone())))
    }

    /// The indices of an `extractvalue` or `insertvalue`, and the type that they lead to.
    fn member_path(&mut self, aggregate: &Type) -> Result<(Vec<u32>, Type)> {
        let (mut indices, mut ty) = (Vec::new(), aggregate);
        self.expect(b',')?;
        while indices.is_empty() || self.eat_operand_comma() {
            let index: u32 = self.number()?;
            let member = ty.member(index.into()).filter(|_| ty.is_aggregate());
            ty = member.ok_or_else(|| Error::new(self.previous, format!("`{ty}` has no member {index}")))?;
            indices.push(index);
        }
        Ok((indices, ty.clone()))
    }

    fn phi(&mut self) -> Result<(Op, Type)> {
        let ty = self.value_type()?;
        let mut incoming = Vec::new();
        while if incoming.is_empty() { self.token.is(b'[') } else { self.eat_operand_comma() } {
            self.expect(b'[')?;
            incoming.push((self.operand(&ty)?, self.after_comma(Self::block)?));
            self.expect(b']')?;
        }
        Ok((Op::Phi { incoming }, ty))
    }

    fn landing_pad(&mut self) -> Result<(Op, Type)> {
        let ty = self.value_type()?;
        let cleanup = self.eat_word("cleanup");
        let mut clauses = Vec::new();
        while let word @ ("catch" | "filter") = self.token.word() {
            self.advance();
            clauses.push(Clause {
                is_filter: word == "filter",
                value: Operand::Constant(self.typed_constant()?),
            });
        }
        Ok((Op::LandingPad { cleanup, clauses }, ty))
    }

    fn funclet_pad(&mut self, opcode: &str) -> Result<(Op, Type)> {
        let parent = self.pad_after("within")?;
        let args = self.list(b'[', b']', Self::typed_argument)?;
        let op = if opcode == "catchpad" {
            Op::CatchPad { parent, args }
        } else {
            Op::CleanupPad { parent, args }
        };
        Ok((op, self.intern(TypeKind::Token)))
    }

    /// `word` and the token of a pad, which is written without its type.
    pub(super) fn pad_after(&mut self, word: &str) -> Result<Operand> {
        self.expect_word(word)?;
        let token = self.intern(TypeKind::Token);
        self.operand(&token)
    }
}

pub(super) fn unknown_instruction(opcode: Token<'_>) -> Error {
    Error::new(opcode.span, format!("`{}` is not an instruction", opcode.text))
}

fn shuffle_mask(mask: &Constant) -> Option<Vec<Option<u32>>> {
    let lanes = mask.ty().lanes().filter(|_| mask.ty().scalar().int_width() == Some(32))?;
    let lane = |index: u32| {
        let lane = mask.member(index.into())?;
        match lane.kind() {
            ConstantKind::Undef | ConstantKind::Poison => Some(None),
            _ => Some(Some(lane.as_u64()? as u32)),
        }
    };
    (0..lanes).map(lane).collect()
}

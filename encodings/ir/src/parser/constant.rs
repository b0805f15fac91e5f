//! Reads constants and constant expressions.

use num_bigint::{BigInt, BigUint};

use super::{Parser, Result, number};
use crate::lexer::{Token, TokenKind, unescape};
use crate::{
    BinaryOp, Body, CastOp, Constant, ConstantKind, Error, FloatKind, FloatOp, GlobalId, InRange, Op,
    Operand, Span, Type, TypeKind, limits, verify,
};

/// Whether `word` names an operation that some release allows in a constant expression.
pub(super) fn starts_expression(word: &str) -> bool {
    matches!(
        word,
        "getelementptr"
            | "icmp"
            | "fcmp"
            | "select"
            | "fneg"
            | "extractelement"
            | "insertelement"
            | "shufflevector"
            | "extractvalue"
            | "insertvalue"
    ) || BinaryOp::from_name(word).is_some()
        || FloatOp::from_name(word).is_some()
        || CastOp::from_name(word).is_some()
}

/// Whether a constant can start with `word`.
pub(super) fn starts_constant(word: &str) -> bool {
    matches!(
        word,
        "true"
            | "false"
            | "null"
            | "none"
            | "undef"
            | "poison"
            | "zeroinitializer"
            | "c"
            | "splat"
            | "blockaddress"
            | "dso_local_equivalent"
            | "no_cfi"
            | "ptrauth"
    ) || starts_expression(word)
}

impl Parser<'_> {
    pub(super) fn typed_constant(&mut self) -> Result<Constant> {
        let ty = self.value_type()?;
        self.constant(&ty)
    }

    pub(super) fn constant(&mut self, ty: &Type) -> Result<Constant> {
        if self.token.kind == TokenKind::Number && (ty.is_int() || ty.is_byte()) {
            return self.integer_constant(ty);
        }
        let start = self.token.span;
        let constant = self.nested(|parser| parser.other_constant(ty))?;
        expect_type(&constant, ty, start.to(self.previous))?;
        if let ConstantKind::Global(_)
        | ConstantKind::BlockAddress { .. }
        | ConstantKind::DsoLocalEquivalent(_)
        | ConstantKind::NoCfi(_) = constant.kind()
        {
            self.global_uses.push((constant.clone(), start.to(self.previous)));
        }
        Ok(constant)
    }

    /// An integer literal of any size.
    pub(super) fn integer(&mut self) -> Result<BigInt> {
        let value = number::integer(self.number_text()?).ok_or_else(|| self.expected("an integer"))?;
        self.advance();
        Ok(value)
    }

    /// An integer constant for an operand that the text leaves out.
    pub(super) fn implied_integer(&mut self, bits: u32, value: u8) -> Operand {
        Operand::Constant(Constant::new(self.intern(TypeKind::Int(bits)), ConstantKind::Int(value.into())))
    }

    fn number_text(&self) -> Result<&str> {
        if self.token.kind == TokenKind::Number && self.token.text.len() > limits::NUMBER_LENGTH {
            let message =
                format!("this number is longer than the limit of {} characters", limits::NUMBER_LENGTH);
            return Err(Error::new(self.token.span, message));
        }
        Ok(self.token.text)
    }

    fn integer_constant(&mut self, ty: &Type) -> Result<Constant> {
        let key = (ty.clone(), self.token.text);
        if let Some(known) = self.integers.get(&key).cloned() {
            self.advance();
            return Ok(known);
        }
        let bits = self.module.layout.size_in_bits(ty) as u32;
        let constant = Constant::new(ty.clone(), ConstantKind::Int(number::truncate(self.integer()?, bits)));
        self.integers.insert(key, constant.clone());
        Ok(constant)
    }

    /// A constant that should have type `ty`, though an expression brings its own.
    fn other_constant(&mut self, ty: &Type) -> Result<Constant> {
        use TypeKind::*;
        let kind = match (self.token.kind, ty.kind()) {
            (_, Metadata) => return Err(self.expected("metadata")),
            (TokenKind::Word, _) if starts_expression(self.token.text) => return self.expression(),
            (TokenKind::Word, Token) if self.eat_word("none") => ConstantKind::Zero,
            (TokenKind::Word, _) if self.eat_word("zeroinitializer") => {
                return Ok(Constant::zero(ty.clone()));
            }
            (TokenKind::Word, _) => self.word_constant(ty)?,
            (TokenKind::Number, Float(kind)) => self.float(*kind)?,
            (TokenKind::Global, Pointer(_)) => ConstantKind::Global(self.global_reference()?),
            (TokenKind::Punctuation(b'['), Array { .. }) => self.members(ty, b'[', b']')?,
            (TokenKind::Punctuation(b'<'), Vector { scalable: false, .. }) => self.members(ty, b'<', b'>')?,
            (TokenKind::Punctuation(b'{'), Struct { packed: false, .. }) => self.members(ty, b'{', b'}')?,
            (TokenKind::Punctuation(b'<'), Struct { packed: true, .. }) => {
                self.advance();
                let members = self.members(ty, b'{', b'}')?;
                self.expect(b'>')?;
                members
            }
            _ => return Err(self.expected_constant(ty)),
        };
        Ok(Constant::new(ty.clone(), kind))
    }

    fn expected_constant(&self, ty: &Type) -> Error {
        let wanted = if self.token.kind == TokenKind::Local { "a constant" } else { "a value" };
        self.expected(&format!("{wanted} of type `{ty}`"))
    }

    fn word_constant(&mut self, ty: &Type) -> Result<ConstantKind> {
        let mismatch = self.token;
        Ok(match (self.advance().text, ty.kind()) {
            ("undef", _) => ConstantKind::Undef,
            ("poison", _) => ConstantKind::Poison,
            ("true", TypeKind::Int(1)) => ConstantKind::Int(1u8.into()),
            ("false", TypeKind::Int(1)) => ConstantKind::Int(BigUint::ZERO),
            ("null", TypeKind::Pointer(_)) => ConstantKind::Null,
            ("c", TypeKind::Array { element, len })
                if matches!(element.kind(), TypeKind::Int(8) | TypeKind::Byte(8)) =>
            {
                let bytes = unescape(self.expect_kind(TokenKind::String, "a string")?.text);
                expect_count(ty, *len, bytes.len(), self.previous)?;
                ConstantKind::Bytes(bytes)
            }
            ("splat", TypeKind::Vector { element, .. }) => {
                ConstantKind::Splat(self.parenthesized(|parser| parser.member(Some(element)))?)
            }
            ("blockaddress", TypeKind::Pointer(_)) => self.parenthesized(|parser| {
                let function = parser.global_reference()?;
                let block = parser.after_comma(|parser| parser.expect_kind(TokenKind::Local, "a block"))?;
                let block = block.name().to_string();
                parser.module.address_taken_blocks.insert((function, block.clone()));
                Ok(ConstantKind::BlockAddress { function, block })
            })?,
            ("dso_local_equivalent", TypeKind::Pointer(_)) => {
                ConstantKind::DsoLocalEquivalent(self.global_reference()?)
            }
            ("no_cfi", TypeKind::Pointer(_)) => ConstantKind::NoCfi(self.global_reference()?),
            ("ptrauth", TypeKind::Pointer(_)) => {
                ConstantKind::PtrAuth(self.list(b'(', b')', Self::typed_constant)?)
            }
            _ => {
                self.seek(mismatch.span.start);
                return Err(self.expected_constant(ty));
            }
        })
    }

    fn float(&mut self, kind: FloatKind) -> Result<ConstantKind> {
        self.number_text()?;
        let Token { text, span, .. } = self.advance();
        let payload = self.when(
            |p| text.ends_with("nan") && p.token.is(b'('),
            |p| p.parenthesized(|p| Ok(p.advance().text)),
        )?;
        number::float(text, payload, kind).map(ConstantKind::Float).ok_or_else(|| {
            let hint = if number::integer(text).is_some() { ": it needs a decimal point" } else { "" };
            Error::new(span.to(self.previous), format!("this is not a `{kind}` constant{hint}"))
        })
    }

    pub(super) fn global_reference(&mut self) -> Result<GlobalId> {
        let name = self.expect_kind(TokenKind::Global, "a global")?;
        let id = self.module.index.globals.get(&name.name()).copied();
        id.ok_or_else(|| Error::new(name.span, format!("`{}` is not defined or declared", name.text)))
    }

    fn members(&mut self, ty: &Type, open: u8, close: u8) -> Result<ConstantKind> {
        let start = self.token.span;
        let mut types = (0..).map_while(|index| ty.member(index));
        let members = self.list(open, close, |parser| parser.member(types.next()))?;
        expect_count(ty, ty.member_count().unwrap_or(0), members.len(), start.to(self.previous))?;
        Ok(ConstantKind::Aggregate(members))
    }

    /// A typed constant, which must have type `ty` if that is given.
    fn member(&mut self, ty: Option<&Type>) -> Result<Constant> {
        let start = self.token.span;
        let member = self.typed_constant()?;
        ty.map_or(Ok(()), |ty| expect_type(&member, ty, start.to(self.previous)))?;
        Ok(member)
    }

    /// A constant expression, whose operands are all typed and in parentheses.
    pub(super) fn expression(&mut self) -> Result<Constant> {
        let opcode = self.advance();
        let (flags, unknown) = self.flags();
        if let Some(&span) = unknown.first() {
            return Err(Error::new(span, "this is not a flag of a constant expression"));
        }
        let outer = std::mem::replace(&mut self.in_expression, true);
        let operation = self.expression_operation(opcode);
        self.in_expression = outer;
        let (op, ty) = operation?;
        verify::check_operation(&self.module.layout, &Body::default(), &op, &ty)
            .and_then(|()| verify::check_flags(&op, &ty, flags).map_err(|(_, message)| message))
            .map_err(|message| Error::new(opcode.span.to(self.previous), message))?;
        Ok(Constant::new(ty, ConstantKind::Expr { op: Box::new(op), flags }))
    }

    fn expression_operation(&mut self, opcode: Token<'_>) -> Result<(Op, Type)> {
        if matches!(opcode.text, "icmp" | "fcmp") {
            let comparison = self.predicate(opcode.text)?;
            return self.parenthesized(|parser| parser.comparison(comparison));
        }
        let in_range = self.when(
            |p| opcode.text == "getelementptr" && p.eat_word("inrange"),
            |p| {
                p.parenthesized(|p| {
                    Ok(InRange::Offsets { start: p.integer()?, end: p.after_comma(Self::integer)? })
                })
            },
        )?;
        self.parenthesized(|parser| match opcode.text {
            "getelementptr" => parser.get_element_ptr(in_range),
            _ => parser.computation(opcode),
        })
    }
}

fn expect_type(constant: &Constant, ty: &Type, span: Span) -> Result<()> {
    if constant.ty() != ty {
        return Err(Error::new(
            span,
            format!("this constant has type `{}` where `{ty}` is needed", constant.ty()),
        ));
    }
    Ok(())
}

fn expect_count(ty: &Type, wanted: u64, found: usize, span: Span) -> Result<()> {
    if wanted != found as u64 {
        return Err(Error::new(span, format!("`{ty}` has {wanted} elements, but this constant has {found}")));
    }
    Ok(())
}

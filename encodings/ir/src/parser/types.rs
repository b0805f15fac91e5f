//! Reads types and their definitions.

use super::cursor::too_deep;
use super::{Parser, Result};
use crate::lexer::{Token, TokenKind};
use crate::module::index::{NamedType, Resolution};
use crate::{Error, FloatKind, FunctionType, Span, Type, TypeKind, limits};

/// Address spaces have this many bits.
const ADDRESS_SPACE_BITS: u32 = 24;

/// Where a type is being read.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Context {
    #[default]
    Use,
    Definition,
    /// Behind a `*` in a definition, where names need no resolving and may form cycles.
    Pointee,
}

/// The type that is spelled as the one word `word`, whatever its width.
fn word_type(word: &str) -> Option<TypeKind> {
    Some(match word {
        "void" => TypeKind::Void,
        "ptr" => TypeKind::Pointer(0),
        "label" => TypeKind::Label,
        "token" => TypeKind::Token,
        "metadata" => TypeKind::Metadata,
        "x86_amx" => TypeKind::X86Amx,
        "x86_mmx" => TypeKind::Vector { element: Type::int(64), lanes: 1, scalable: false },
        _ => match word.as_bytes() {
            [first @ (b'i' | b'b'), digits @ ..]
                if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit) =>
            {
                let bits = word[1..].parse().unwrap_or(u32::MAX);
                if *first == b'i' { TypeKind::Int(bits) } else { TypeKind::Byte(bits) }
            }
            _ => TypeKind::Float(FloatKind::from_name(word)?),
        },
    })
}

impl<'a> Parser<'a> {
    pub(super) fn starts_type(&self, token: Token<'_>) -> bool {
        match token.kind {
            TokenKind::Word => token.text == "target" || word_type(token.text).is_some(),
            TokenKind::Local => self.module.index.types.contains_key(&token.name()),
            TokenKind::Punctuation(b'{' | b'[' | b'<') => true,
            _ => false,
        }
    }

    /// Any type, `void` and function types included.
    pub(super) fn ty(&mut self) -> Result<Type> {
        let outer = self.type_context;
        if outer == Context::Definition && self.is_at_typed_pointer() {
            self.type_context = Context::Pointee;
        }
        let ty = self.nested(Self::type_with_suffixes);
        self.type_context = outer;
        ty
    }

    /// A type that a value can have.
    pub(super) fn value_type(&mut self) -> Result<Type> {
        self.type_where("a value", |ty| {
            !matches!(ty.kind(), TypeKind::Void | TypeKind::Function(_) | TypeKind::Label)
        })
    }

    /// A type that `accepts` allows for `role`.
    pub(super) fn type_where(&mut self, role: &str, accepts: fn(&Type) -> bool) -> Result<Type> {
        let start = self.token.span;
        let ty = self.ty()?;
        if !accepts(&ty) && self.type_context != Context::Pointee {
            return Err(Error::new(start.to(self.previous), format!("{role} cannot have type `{ty}`")));
        }
        Ok(ty)
    }

    /// The one copy of the type of that shape.
    pub(super) fn intern(&mut self, kind: TypeKind) -> Type {
        self.types.entry(kind).or_insert_with_key(|kind| Type::new(kind.clone())).clone()
    }

    /// `addrspace(N)`, if it comes next.
    pub(super) fn address_space(&mut self) -> Result<Option<u32>> {
        self.when(|p| p.eat_word("addrspace"), |p| p.parenthesized(Self::address_space_number))
    }

    fn address_space_number(&mut self) -> Result<u32> {
        let space = match self.token.kind {
            TokenKind::String => {
                let name = self.string()?;
                self.module.layout.named_address_space(&name)
            }
            _ => Some(self.number::<u32>()?).filter(|space| space >> ADDRESS_SPACE_BITS == 0),
        };
        self.module.written_spaces.extend(space);
        space.ok_or_else(|| Error::new(self.previous, "there is no such address space"))
    }

    pub(super) fn type_definition(&mut self) -> Result<()> {
        let name = self.advance();
        self.named_type(name)?;
        self.seek(self.module.index.types[&name.name()].span.end);
        Ok(())
    }

    fn is_at_typed_pointer(&self) -> bool {
        let (mut lexer, mut token) = (self.lexer.clone(), self.token);
        loop {
            lexer.skip_group(token);
            token = lexer.token();
            if !token.is(b'(') && token.word() != "addrspace" {
                return token.is(b'*');
            }
        }
    }

    fn type_with_suffixes(&mut self) -> Result<Type> {
        let start = self.token.span;
        let mut ty = self.base_type()?;
        loop {
            if ty.depth() > limits::NESTING {
                return Err(too_deep(start));
            }
            let kind = if self.token.is(b'(') {
                self.function_type(ty, start)?
            } else if self.token.is(b'*') || self.token.word() == "addrspace" {
                let space = self.address_space()?.unwrap_or(0);
                self.expect(b'*')?;
                TypeKind::Pointer(space)
            } else {
                return Ok(ty);
            };
            ty = self.intern(kind);
        }
    }

    fn base_type(&mut self) -> Result<Type> {
        let kind = match self.token.kind {
            TokenKind::Word if self.token.text == "target" => self.target_type()?,
            TokenKind::Word => return self.one_word_type(),
            TokenKind::Local => {
                let name = self.advance();
                return self.named_type(name);
            }
            TokenKind::Punctuation(b'{') => self.struct_type(false)?,
            TokenKind::Punctuation(b'[') => self.array_type()?,
            TokenKind::Punctuation(b'<') => {
                self.advance();
                let kind = if self.token.is(b'{') { self.struct_type(true)? } else { self.vector_type()? };
                self.expect(b'>')?;
                kind
            }
            _ => return Err(self.expected("a type")),
        };
        Ok(self.intern(kind))
    }

    fn one_word_type(&mut self) -> Result<Type> {
        let Token { text, span, .. } = self.token;
        let ty = match self.word_types.get(text) {
            Some(ty) => ty.clone(),
            None => {
                let kind = word_type(text).ok_or_else(|| self.expected("a type"))?;
                if let TypeKind::Int(bits) | TypeKind::Byte(bits) = kind {
                    within_limit(span, "the width", bits.into(), limits::INTEGER_BITS)?;
                }
                self.word_types.entry(text).or_insert(Type::new(kind)).clone()
            }
        };
        self.advance();
        let space = if ty.is_pointer() { self.address_space()? } else { None };
        Ok(space.map_or(ty, |space| self.intern(TypeKind::Pointer(space))))
    }

    fn named_type(&mut self, name: Token<'a>) -> Result<Type> {
        let fault = |problem| Err(Error::new(name.span, format!("the type `{}` {problem}", name.text)));
        let Some(named) = self.module.index.types.get(&name.name()) else { return fault("is not defined") };
        match &named.state {
            Resolution::Done(ty) => Ok(ty.clone()),
            _ if self.type_context == Context::Pointee => Ok(self.intern(TypeKind::OpaqueStruct)),
            Resolution::InProgress => fault("contains itself"),
            Resolution::Pending => self.resolve(name, named.span),
        }
    }

    /// Leaves the current place to read the definition that starts with `span`.
    fn resolve(&mut self, name: Token<'a>, span: Span) -> Result<Type> {
        let key = name.name().into_owned();
        self.module.index.types.insert(key.clone(), NamedType { span, state: Resolution::InProgress });
        let place = (self.lexer.clone(), self.token, self.previous, self.type_context);
        self.seek(span.end);
        self.expect(b'=')?;
        self.expect_word("type")?;
        self.type_context = Context::Definition;
        let ty = if self.eat_word("opaque") { self.intern(TypeKind::OpaqueStruct) } else { self.ty()? };
        let named = NamedType { span: span.to(self.previous), state: Resolution::Done(ty.clone()) };
        self.module.index.types.insert(key, named);
        (self.lexer, self.token, self.previous, self.type_context) = place;
        Ok(ty)
    }

    /// A type that memory can hold, though it may lack a size.
    pub(super) fn member_type(&mut self, role: &str) -> Result<Type> {
        use TypeKind::*;
        self.type_where(role, |ty| !matches!(ty.kind(), Void | Function(_) | Label | Metadata | Token))
    }

    fn struct_type(&mut self, packed: bool) -> Result<TypeKind> {
        Ok(TypeKind::Struct { fields: self.list(b'{', b'}', |p| p.member_type("a field"))?, packed })
    }

    fn array_type(&mut self) -> Result<TypeKind> {
        self.advance();
        let len = self.count("the number of elements", u64::MAX)?;
        self.expect_word("x")?;
        let element = self.member_type("an array's element")?;
        self.expect(b']')?;
        Ok(TypeKind::Array { element, len })
    }

    /// A number of members. One too long for any integer type is past `limit` too.
    fn count(&mut self, what: &str, limit: u64) -> Result<u64> {
        let Token { text, span, .. } = self.token;
        match text.parse::<u64>() {
            Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => {
                Err(past_limit(span, what, limit))
            }
            _ => self.number(),
        }
    }

    fn vector_type(&mut self) -> Result<TypeKind> {
        let scalable = self.when(|p| p.eat_word("vscale"), |p| p.expect_word("x"))?.is_some();
        let lanes = self.count("the number of lanes", limits::LANES.into())?;
        let lanes = within_limit(self.previous, "the number of lanes", lanes, limits::LANES)?;
        self.expect_word("x")?;
        let element = self.type_where("a vector's lane", |ty| {
            use TypeKind::*;
            matches!(ty.kind(), Int(_) | Byte(_) | Float(_) | Pointer(_) | Target { .. })
        })?;
        Ok(TypeKind::Vector { element, lanes, scalable })
    }

    fn target_type(&mut self) -> Result<TypeKind> {
        self.advance();
        self.parenthesized(|parser| {
            let name = parser.string()?.into_owned();
            let (mut types, mut integers) = (Vec::new(), Vec::new());
            while parser.eat(b',') {
                if parser.token.kind == TokenKind::Number || !integers.is_empty() {
                    integers.push(parser.number()?);
                } else {
                    types.push(parser.ty()?);
                }
            }
            Ok(TypeKind::Target { name, types, integers })
        })
    }

    fn function_type(&mut self, result: Type, start: Span) -> Result<TypeKind> {
        check_result_type(&result, start.to(self.previous))?;
        let (params, variadic) = self.variadic_list(Self::value_type)?;
        Ok(TypeKind::Function(FunctionType { result, params, variadic }))
    }
}

pub(super) fn check_result_type(ty: &Type, span: Span) -> Result<()> {
    if matches!(ty.kind(), TypeKind::Function(_) | TypeKind::Label | TypeKind::Metadata) {
        return Err(Error::new(span, format!("a function cannot return `{ty}`")));
    }
    Ok(())
}

fn within_limit(span: Span, what: &str, value: u64, limit: u32) -> Result<u32> {
    match u32::try_from(value) {
        Ok(0) => Err(Error::new(span, format!("{what} cannot be 0"))),
        Ok(value) if value <= limit => Ok(value),
        _ => Err(past_limit(span, what, limit.into())),
    }
}

fn past_limit(span: Span, what: &str, limit: u64) -> Error {
    Error::new(span, format!("{what} is past the limit of {limit}"))
}

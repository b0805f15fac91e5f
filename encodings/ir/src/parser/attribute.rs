//! Reads attributes and attribute groups.

use super::body::keep_last;
use super::constant::starts_constant;
use super::global::HEADER_CLAUSES;
use super::instruction::starts_instruction;
use super::{Parser, Result, number, upgrade};
use crate::lexer::TokenKind;
use crate::{
    AllocKind, Attribute, AttributeKind, Attributes, CaptureComponents, Captures, Denormal, DenormalEnv,
    DenormalMode, Error, FpClass, IntRange, Keyword, Location, MemoryEffects, ModRef, Type, TypeAttribute,
    limits,
};

/// Where attributes are written, which decides what may come after them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Result,
    Parameter,
    Argument,
    /// After the parameters of a function or the arguments of a call.
    Function,
    Variable,
    Group,
}

/// An attribute group, as written and with old spellings upgraded.
#[derive(Default)]
pub(super) struct Group {
    written: Vec<Attribute>,
    upgraded: Attributes,
}

/// The words, other than opcodes and header clauses, that may follow a function's attributes.
const AFTER_ATTRIBUTES: &[&str] = &[
    "to",
    "define",
    "declare",
    "attributes",
    "target",
    "module",
    "source_filename",
    "uselistorder",
    "uselistorder_bb",
];

fn check_count(attributes: &[Attribute]) -> Result<()> {
    let Some(extra) = attributes.get(limits::ATTRIBUTES) else { return Ok(()) };
    Err(Error::new(
        extra.span,
        format!("there are more attributes in one place than the limit of {}", limits::ATTRIBUTES),
    ))
}

impl<'a> Parser<'a> {
    /// Any number of attributes, whether or not they belong in `place`.
    pub(super) fn attributes(&mut self, place: Place) -> Result<Attributes> {
        let (mut written, mut groups) = (Vec::new(), Vec::new());
        loop {
            if self.token.kind == TokenKind::Group && matches!(place, Place::Function | Place::Variable) {
                groups.push(self.advance().name());
            } else if let Some(attribute) = self.attribute(place)? {
                written.push(attribute);
            } else {
                break;
            }
        }
        if let ([name], []) = (&groups[..], &written[..]) {
            return Ok(self.groups.get(name).map(|group| group.upgraded.clone()).unwrap_or_default());
        }
        for group in groups.iter().filter_map(|name| self.groups.get(name)) {
            written.extend_from_slice(&group.written);
            check_count(&written)?;
        }
        self.finish_attributes(written, place)
    }

    /// Upgrades old spellings. Of an attribute that is repeated, the last counts.
    fn finish_attributes(&self, mut attributes: Vec<Attribute>, place: Place) -> Result<Attributes> {
        check_count(&attributes)?;
        if matches!(place, Place::Function | Place::Group) {
            upgrade::function_attributes(self.text, &mut attributes);
        }
        keep_last(&mut attributes, |attribute| attribute.kind.name());
        Ok(attributes.into_iter().collect())
    }

    /// `attributes #N = { ... }`.
    pub(super) fn group_definition(&mut self) -> Result<()> {
        let start = self.advance().span;
        let name = self.advance().name();
        self.expect(b'=')?;
        self.expect(b'{')?;
        let mut written = self.groups.remove(&name).unwrap_or_default().written;
        while !self.eat(b'}') {
            written.push(self.attribute(Place::Group)?.ok_or_else(|| self.expected("an attribute or `}`"))?);
        }
        let upgraded = self.finish_attributes(written.clone(), Place::Group)?;
        self.groups.insert(name.clone(), Group { written, upgraded });
        self.module.index.groups.entry(name.into_owned()).or_default().push(start.to(self.previous));
        Ok(())
    }

    fn attribute(&mut self, place: Place) -> Result<Option<Attribute>> {
        let start = self.token;
        let kind = match start.kind {
            TokenKind::String => self.string_attribute()?,
            TokenKind::Word => match self.known_attribute()? {
                Some(kind) => kind,
                None => {
                    // Either the word is unknown, or something in its payload is.
                    let is_read = self.token.span != start.span;
                    if !is_read && !self.is_at_unknown_attribute(place) {
                        return Ok(None);
                    }
                    self.seek(start.span.end);
                    if !self.skip_parentheses() && place == Place::Group && self.eat(b'=') {
                        self.advance();
                    }
                    AttributeKind::Unknown(start.text.into())
                }
            },
            _ => return Ok(None),
        };
        Ok(Some(Attribute { kind, span: start.span.to(self.previous) }))
    }

    fn string_attribute(&mut self) -> Result<AttributeKind> {
        let key = self.shared_string()?;
        let value = if self.eat(b'=') { self.shared_string()? } else { self.share("") };
        Ok(AttributeKind::String { key, value })
    }

    /// Whether the current word, which is no known attribute, can only be meant as one.
    fn is_at_unknown_attribute(&self, place: Place) -> bool {
        let word = self.token.text;
        if self.starts_type(self.token) {
            return false;
        }
        let next = || {
            let mut lexer = self.lexer.clone();
            let next = lexer.token();
            if next.is(b'(') {
                lexer.skip_group(next);
                return lexer.token();
            }
            next
        };
        match place {
            Place::Parameter | Place::Group => true,
            Place::Result => {
                word != "addrspace"
                    && (matches!(next().kind, TokenKind::Word | TokenKind::String)
                        || self.starts_type(next()))
            }
            Place::Argument => !starts_constant(word) && !next().is(b',') && !next().is(b')'),
            Place::Variable => false,
            Place::Function => {
                !self.text[self.previous.end as usize..self.token.span.start as usize].contains('\n')
                    && !starts_instruction(word)
                    && !HEADER_CLAUSES.contains(&word)
                    && !AFTER_ATTRIBUTES.contains(&word)
            }
        }
    }

    /// Gives nothing for an unknown word, which it leaves, or an unknown word in a payload.
    fn known_attribute(&mut self) -> Result<Option<AttributeKind>> {
        if let Some(keyword) = self.eat_keyword(Keyword::from_name) {
            if keyword == Keyword::UwTable {
                self.skip_parentheses();
            }
            return Ok(Some(AttributeKind::Keyword(keyword)));
        }
        if let Some(attribute) = self.eat_keyword(TypeAttribute::from_name) {
            return Ok(Some(AttributeKind::Typed(attribute, self.parenthesized(Self::ty)?)));
        }
        if let Some(kind) = self.eat_keyword(upgrade::old_attribute) {
            return Ok(Some(kind));
        }
        let payload: fn(&mut Self) -> Result<Option<AttributeKind>> = match self.token.text {
            "align" => |p| Ok(Some(AttributeKind::Align(p.attribute_alignment()?))),
            "alignstack" => |p| Ok(Some(AttributeKind::AlignStack(p.attribute_alignment()?))),
            "dereferenceable" => |p| Ok(Some(AttributeKind::Dereferenceable(p.byte_count()?))),
            "dereferenceable_or_null" => |p| Ok(Some(AttributeKind::DereferenceableOrNull(p.byte_count()?))),
            "dead_on_return" => {
                |p| Ok(Some(AttributeKind::DeadOnReturn(p.when(|p| p.token.is(b'('), Self::byte_count)?)))
            }
            "range" => |p| Ok(Some(AttributeKind::Range(p.parenthesized(Self::range)?))),
            "initializes" => |p| Ok(Some(AttributeKind::Initializes(p.initializes()?))),
            "allocsize" => {
                |p| p.one_or_two_numbers().map(|(size, count)| Some(AttributeKind::AllocSize { size, count }))
            }
            "vscale_range" => |p| p.vscale_range().map(Some),
            "allockind" => |p| Ok(p.alloc_kind()?.map(AttributeKind::AllocKind)),
            "nofpclass" => |p| Ok(p.float_classes()?.map(AttributeKind::NoFpClass)),
            "captures" => |p| Ok(p.captures()?.map(AttributeKind::Captures)),
            "memory" => |p| Ok(p.memory_effects()?.map(AttributeKind::Memory)),
            "denormal_fpenv" => |p| Ok(p.denormal_env()?.map(AttributeKind::DenormalFpEnv)),
            _ => return Ok(None),
        };
        self.advance();
        payload(self)
    }

    /// `N`, `(N)` or, as in a group, `=N`.
    fn attribute_alignment(&mut self) -> Result<u64> {
        if self.token.is(b'(') {
            return self.parenthesized(Self::alignment);
        }
        self.eat(b'=');
        self.alignment()
    }

    fn byte_count(&mut self) -> Result<u64> {
        self.parenthesized(|parser| match parser.number()? {
            0 => Err(Error::new(parser.previous, "the number of bytes cannot be 0")),
            bytes => Ok(bytes),
        })
    }

    fn one_or_two_numbers(&mut self) -> Result<(u32, Option<u32>)> {
        self.parenthesized(|p| Ok((p.number()?, p.when(|p| p.eat(b','), Self::number)?)))
    }

    fn vscale_range(&mut self) -> Result<AttributeKind> {
        let start = self.token.span;
        let (min, max) = self.one_or_two_numbers()?;
        let max = Some(max.unwrap_or(min)).filter(|&max| max != 0);
        // `vscale_range(0, 0)` says nothing, and neither does a lower bound of 1.
        let min = if max.is_none() { min.max(1) } else { min };
        if !min.is_power_of_two() || max.is_some_and(|max| !max.is_power_of_two() || max < min) {
            return Err(Error::new(
                start.to(self.previous),
                "the bounds of `vscale_range` must be powers of two, in order",
            ));
        }
        Ok(AttributeKind::VScaleRange { min, max })
    }

    fn range(&mut self) -> Result<IntRange> {
        let first = self.token.span;
        let bits = self.type_where("a `range`", Type::is_int)?.int_width().unwrap_or(1);
        let bound = |parser: &mut Self| {
            let value = parser.integer()?;
            if value.bits() > bits.into() {
                return Err(Error::new(parser.previous, format!("this bound does not fit in `i{bits}`")));
            }
            Ok(number::truncate(value, bits))
        };
        let (start, end) = (bound(self)?, self.after_comma(bound)?);
        if start == end && start.bits() != 0 {
            return Err(Error::new(
                first.to(self.previous),
                "the bounds of a `range` cannot be equal, unless both are 0",
            ));
        }
        Ok(IntRange { bits, start, end })
    }

    fn initializes(&mut self) -> Result<Vec<(i64, i64)>> {
        let start = self.token.span;
        let ranges: Vec<(i64, i64)> =
            self.list(b'(', b')', |p| p.parenthesized(|p| Ok((p.number()?, p.after_comma(Self::number)?))))?;
        let bounds = ranges.iter().flat_map(|&(start, end)| [start, end]);
        if ranges.is_empty() || !bounds.is_sorted_by(|a, b| a < b) {
            return Err(Error::new(
                start.to(self.previous),
                "`initializes` needs ranges that are not empty, ascend and do not touch",
            ));
        }
        Ok(ranges)
    }

    fn alloc_kind(&mut self) -> Result<Option<AllocKind>> {
        let words = self.parenthesized(Self::string)?;
        Ok(words.split(',').try_fold(AllocKind::NONE, |all, word| Some(all | AllocKind::from_name(word)?)))
    }

    fn payload_word(&mut self) -> Result<&'a str> {
        Ok(self.expect_kind(TokenKind::Word, "a keyword")?.text)
    }

    fn float_classes(&mut self) -> Result<Option<FpClass>> {
        self.parenthesized(|parser| {
            if parser.token.kind == TokenKind::Number {
                let mask = parser.number()?;
                if mask == 0 || FpClass::from_bits(mask).bits() != mask {
                    return Err(Error::new(
                        parser.previous,
                        "the mask of `nofpclass` must be from 1 to 1023",
                    ));
                }
                return Ok(Some(FpClass::from_bits(mask)));
            }
            let mut classes = FpClass::from_name(parser.payload_word()?);
            while !parser.token.is(b')') {
                classes = classes.zip(FpClass::from_name(parser.payload_word()?)).map(|(all, one)| all | one);
            }
            Ok(classes)
        })
    }

    /// `(key: value, value, ...)`, with at least one entry, and with "" for a missing key.
    fn entries<T>(&mut self, value: fn(&mut Self) -> Result<T>) -> Result<Vec<(&'a str, T)>> {
        let entries = self.list(b'(', b')', |parser| {
            let key = parser.key().map_or("", |key| &parser.text[key.range()]);
            Ok((key, value(parser)?))
        })?;
        if entries.is_empty() {
            return Err(Error::new(self.previous, "expected a keyword before `)`"));
        }
        Ok(entries)
    }

    fn captures(&mut self) -> Result<Option<Captures>> {
        let entries = self.entries(|parser| {
            let word = parser.payload_word()?;
            Ok(if word == "none" {
                Some(CaptureComponents::NONE)
            } else {
                CaptureComponents::from_name(word)
            })
        })?;
        let (mut other, mut ret) = (CaptureComponents::NONE, None);
        for entry in entries {
            match entry {
                ("ret", Some(component)) if ret.is_none() => ret = Some(component),
                ("", Some(component)) => {
                    let components = ret.as_mut().unwrap_or(&mut other);
                    *components = *components | component;
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(Captures { other, ret: ret.unwrap_or(other) }))
    }

    fn memory_effects(&mut self) -> Result<Option<MemoryEffects>> {
        let start = self.token.span;
        let entries = self.entries(|parser| {
            let word = parser.payload_word()?;
            Ok(if word == "none" { Some(ModRef::NONE) } else { ModRef::from_name(word) })
        })?;
        if !entries.is_sorted_by_key(|(key, _)| !key.is_empty()) {
            return Err(Error::new(
                start.to(self.previous),
                "the default access of `memory` must come first",
            ));
        }
        Ok(entries.into_iter().try_fold(MemoryEffects::everywhere(ModRef::NONE), |effects, (key, access)| {
            let access = access?;
            Some(match key {
                "" => MemoryEffects::everywhere(access),
                "target_mem" => effects.with(Location::Target0, access).with(Location::Target1, access),
                _ => {
                    effects.with(Location::from_name(key).filter(|&found| found != Location::Other)?, access)
                }
            })
        }))
    }

    fn denormal_env(&mut self) -> Result<Option<DenormalEnv>> {
        let entries = self.entries(|parser| {
            let output = Denormal::from_name(parser.payload_word()?);
            let input = if parser.eat(b'|') { Denormal::from_name(parser.payload_word()?) } else { output };
            Ok(output.zip(input).map(|(output, input)| DenormalMode { output, input }))
        })?;
        Ok(match entries[..] {
            [("", Some(default))] => Some(DenormalEnv { default, float: default }),
            [("float", Some(float))] => Some(DenormalEnv { default: DenormalMode::default(), float }),
            [("", Some(default)), ("float", Some(float))] => Some(DenormalEnv { default, float }),
            _ => None,
        })
    }
}

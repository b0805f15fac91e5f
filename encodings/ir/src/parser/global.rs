//! Reads variables, aliases, ifuncs and the headers of functions.

use super::attribute::Place;
use super::constant::starts_expression;
use super::scope::Scope;
use super::types::check_result_type;
use super::{Parser, Result};
use crate::lexer::{Name, Token, TokenKind};
use crate::{
    AttributeKind, Constant, Definition, DllStorage, Error, Function, FunctionType, Global, GlobalId,
    GlobalKind, Linkage, Parameter, Span, Type, UnnamedAddr, Variable, Visibility,
};

/// The words that may follow a function's attributes in its header.
pub const HEADER_CLAUSES: &[&str] =
    &["section", "partition", "comdat", "prefalign", "gc", "prefix", "prologue", "personality"];

const SANITIZER_CLAUSES: &[&str] =
    &["no_sanitize_address", "no_sanitize_hwaddress", "sanitize_memtag", "sanitize_address_dyninit"];

/// What every global may have, gathered while it is read.
#[derive(Default)]
struct Properties {
    linkage: Option<Linkage>,
    dso_local: bool,
    visibility: Option<Visibility>,
    dll_storage: Option<DllStorage>,
    thread_local: bool,
    tls_model: Option<String>,
    comdat: Option<String>,
    unnamed_addr: Option<UnnamedAddr>,
    address_space: u32,
    align: Option<u64>,
    section: Option<String>,
}

impl<'a> Parser<'a> {
    /// `@name = ...`.
    pub(super) fn global(&mut self) -> Result<()> {
        let name = self.advance();
        self.expect(b'=')?;
        self.expect_next_global(name)?;
        let mut properties = self.linkage();
        properties.thread_local = self.eat_word("thread_local");
        if properties.thread_local {
            let model =
                |p: &mut Self| p.parenthesized(|p| p.expect_kind(TokenKind::Word, "a thread-local model"));
            properties.tls_model = self.when(|p| p.token.is(b'('), model)?.map(|it| it.text.to_owned());
        }
        properties.unnamed_addr = self.eat_keyword(UnnamedAddr::from_name);
        let kind = if self.eat_word("alias") {
            let (ty, aliasee) = self.alias_target(&mut properties)?;
            GlobalKind::Alias { ty, aliasee }
        } else if self.eat_word("ifunc") {
            let (ty, resolver) = self.alias_target(&mut properties)?;
            GlobalKind::IFunc { ty, resolver }
        } else {
            GlobalKind::Variable(self.variable(name, &mut properties)?)
        };
        self.add_global(name, kind, properties, name.span.to(self.previous));
        Ok(())
    }

    /// `define ...` or `declare ...`.
    pub(super) fn function(&mut self) -> Result<()> {
        let keyword = self.advance();
        let mut metadata = self.attachments()?;
        let mut properties = self.linkage();
        let (name, mut function, scope) = self.signature(&mut properties)?;
        self.header_clauses(name, &mut function, &mut properties)?;
        let is_definition = keyword.text == "define";
        if is_definition {
            metadata.extend(self.attachments()?);
        }
        function.metadata = metadata;
        function.header_span = keyword.span.to(self.previous);
        if is_definition {
            self.recovering_body(&mut function, scope)?;
        }
        function.span = keyword.span.to(self.previous);
        let span = function.span;
        self.add_global(name, GlobalKind::Function(function.into()), properties, span);
        Ok(())
    }

    /// Reads the body, or else records its fault and skips it.
    fn recovering_body(&mut self, function: &mut Function, scope: Scope<'a>) -> Result<()> {
        if !self.token.is(b'{') {
            return Err(self.expected("`{` and the function's body"));
        }
        let (start, uses) = (self.token.span.start, self.global_uses.len());
        self.scope = scope;
        match self.body() {
            Ok(body) => function.body = Some(body),
            Err(error) => {
                self.errors.push(error.in_function(&function.name));
                function.is_broken = true;
                self.scope = Scope::default();
                self.global_uses.truncate(uses);
                self.seek(start);
                self.skip_group();
            }
        }
        Ok(())
    }

    /// The id of the global that is being defined, on which the outline must agree.
    fn expect_next_global(&self, name: Token<'_>) -> Result<GlobalId> {
        let id = self.module.globals.next_key();
        if self.module.index.globals.get(&name.name()) != Some(&id) {
            return Err(Error::new(name.span, format!("a bracket before `{}` is not matched", name.text)));
        }
        Ok(id)
    }

    fn add_global(&mut self, name: Token<'_>, kind: GlobalKind, properties: Properties, span: Span) {
        self.module.globals.push(Global {
            linkage: properties.linkage.unwrap_or(Linkage::External),
            dso_local: properties.dso_local,
            visibility: properties.visibility.unwrap_or(Visibility::Default),
            dll_storage: properties.dll_storage,
            thread_local: properties.thread_local,
            tls_model: properties.tls_model,
            comdat: properties.comdat,
            unnamed_addr: properties.unnamed_addr,
            address_space: properties.address_space,
            align: properties.align,
            section: properties.section,
            ..Global::new(&name.name(), kind, span)
        });
    }

    /// The linkage, preemption, visibility and storage class.
    fn linkage(&mut self) -> Properties {
        let linkage = self.eat_keyword(Linkage::from_name);
        let mut dso_local = self.eat_word("dso_local") || linkage.is_some_and(Linkage::is_local);
        self.eat_word("dso_preemptable");
        let visibility = self.eat_keyword(Visibility::from_name);
        dso_local |=
            visibility.is_some_and(|it| it != Visibility::Default) && linkage != Some(Linkage::ExternWeak);
        let dll_storage = self.eat_keyword(DllStorage::from_name);
        Properties { linkage, dso_local, visibility, dll_storage, ..Properties::default() }
    }

    fn variable(&mut self, name: Token<'_>, properties: &mut Properties) -> Result<Variable> {
        properties.address_space = self.address_space()?.unwrap_or(0);
        let externally_initialized = self.eat_word("externally_initialized");
        let is_constant = self.eat_word("constant");
        if !is_constant && !self.eat_word("global") {
            return Err(self.expected("`global`, `constant`, `alias` or `ifunc`"));
        }
        let ty = self.member_type("a global variable")?;
        let is_declaration = matches!(properties.linkage, Some(Linkage::External | Linkage::ExternWeak));
        let initializer = self.when(|_| !is_declaration, |parser| parser.constant(&ty))?;
        let mut metadata = Vec::new();
        while self.eat(b',') {
            if self.token.kind == TokenKind::MetadataName {
                metadata.push(self.attachment()?);
            } else if !self.eat_any_word(SANITIZER_CLAUSES) {
                self.placement_clause(name, properties)?;
            }
        }
        let attributes = self.attributes(Place::Variable)?;
        Ok(Variable { ty, is_constant, externally_initialized, initializer, attributes, metadata })
    }

    fn alias_target(&mut self, properties: &mut Properties) -> Result<(Type, Constant)> {
        let ty = self.ty()?;
        self.expect(b',')?;
        let start = self.token.span;
        let target =
            if starts_expression(self.token.word()) { self.expression()? } else { self.typed_constant()? };
        let space = target.ty().address_space();
        properties.address_space =
            space.ok_or_else(|| Error::new(start.to(self.previous), "this must be a pointer"))?;
        while self.eat(b',') {
            if self.attachments()?.is_empty() {
                self.expect_word("partition")?;
                self.string()?;
            }
        }
        Ok((ty, target))
    }

    /// A clause that says where a variable or function is put.
    fn placement_clause(&mut self, name: Token<'_>, properties: &mut Properties) -> Result<()> {
        if self.token.word() == "align" {
            properties.align = Some(self.align_clause()?);
        } else if self.eat_word("section") {
            properties.section = Some(self.string()?.into_owned());
        } else if self.eat_any_word(&["partition", "code_model"]) {
            self.string()?;
        } else if self.eat_word("prefalign") {
            self.parenthesized(Self::alignment)?;
        } else if self.eat_word("comdat") {
            let written = self.when(
                |p| p.token.is(b'('),
                |p| p.parenthesized(|p| p.expect_kind(TokenKind::Comdat, "a comdat")),
            )?;
            let comdat = written.unwrap_or(name);
            properties.comdat = Some(comdat.name().to_string());
            if !self.module.index.comdats.contains_key(&comdat.name()) {
                return Err(Error::new(
                    comdat.span,
                    format!("the comdat `${}` is not defined", comdat.name()),
                ));
            }
        } else {
            return Err(self.expected("a property such as `align` or `section`"));
        }
        Ok(())
    }

    /// A header from its calling convention to its attributes, and the scope of its arguments.
    fn signature(&mut self, properties: &mut Properties) -> Result<(Token<'a>, Function, Scope<'a>)> {
        let start = self.token.span;
        let calling_convention = self.calling_convention()?;
        let return_attributes = self.attributes(Place::Result)?;
        let result_start = self.token.span;
        let result = self.ty()?;
        check_result_type(&result, result_start.to(self.previous))?;
        let name = self.expect_kind(TokenKind::Global, "the function's name")?;
        let id = self.expect_next_global(name)?;
        let mut scope = Scope::open();

        let (params, variadic) = self.variadic_list(|parser| parser.parameter(&mut scope))?;
        properties.unnamed_addr = self.eat_keyword(UnnamedAddr::from_name);
        properties.address_space =
            self.address_space()?.unwrap_or(self.module.layout.program_address_space());
        let mut attributes = self.attributes(Place::Function)?;
        properties.align = attributes.align();
        if properties.align.is_some() {
            attributes = attributes
                .iter()
                .filter(|attribute| !matches!(attribute.kind, AttributeKind::Align(_)))
                .cloned()
                .collect();
        }
        self.module.index.signatures.insert(id, start.to(self.previous));
        let ty =
            FunctionType { result, params: params.iter().map(|param| param.ty.clone()).collect(), variadic };
        let declaration = Function::declaration(id, name.name().to_string(), ty, params, start);
        Ok((name, Function { calling_convention, return_attributes, attributes, ..declaration }, scope))
    }

    fn parameter(&mut self, scope: &mut Scope<'a>) -> Result<Parameter> {
        let start = self.token.span;
        let ty = self.value_type()?;
        let attributes = self.attributes(Place::Parameter)?;
        let name = (self.token.kind == TokenKind::Local).then(|| self.advance());
        let span = start.to(self.previous);
        scope.define_value(name, span, &ty, Definition::Argument(scope.value_count()))?;
        Ok(Parameter { ty, attributes, span })
    }

    fn header_clauses(
        &mut self,
        name: Token<'_>,
        function: &mut Function,
        properties: &mut Properties,
    ) -> Result<()> {
        while HEADER_CLAUSES.contains(&self.token.word()) || self.token.word() == "align" {
            if self.eat_word("gc") {
                function.gc = Some(self.string()?.into_owned());
            } else if self.eat_word("prefix") {
                function.prefix = Some(self.typed_constant()?);
            } else if self.eat_word("prologue") {
                function.prologue = Some(self.typed_constant()?);
            } else if self.eat_word("personality") {
                function.personality = Some(self.typed_constant()?);
            } else {
                self.placement_clause(name, properties)?;
            }
        }
        Ok(())
    }
}

impl Global {
    /// An external global with no further properties.
    pub(crate) fn new(name: &Name<'_>, kind: GlobalKind, span: Span) -> Self {
        Self {
            name: name.to_string(),
            is_numbered: matches!(name, Name::Number(_)),
            kind,
            linkage: Linkage::External,
            dso_local: false,
            visibility: Visibility::Default,
            dll_storage: None,
            thread_local: false,
            tls_model: None,
            comdat: None,
            unnamed_addr: None,
            address_space: 0,
            align: None,
            section: None,
            span,
            semantic_interposition: false,
        }
    }
}

impl Function {
    /// A declaration with no attributes but those of its parameters.
    pub(crate) fn declaration(
        id: GlobalId,
        name: String,
        ty: FunctionType,
        params: Vec<Parameter>,
        span: Span,
    ) -> Self {
        Self {
            id,
            name,
            ty,
            params,
            return_attributes: Default::default(),
            attributes: Default::default(),
            calling_convention: Default::default(),
            personality: None,
            prefix: None,
            prologue: None,
            gc: None,
            metadata: Vec::new(),
            body: None,
            is_broken: false,
            span,
            header_span: span,
        }
    }
}

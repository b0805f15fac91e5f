//! Turns text into a module, by recursive descent.
//!
//! Names may be used before they are defined, so a quick outline finds the definitions first.
//! Then come the data layout, types, attribute groups and metadata, and last the globals.

mod attribute;
mod body;
mod call;
mod constant;
mod cursor;
mod dangling;
mod debris;
mod global;
mod instruction;
mod memory;
mod metadata;
mod number;
mod outline;
mod scope;
mod terminator;
mod types;
mod upgrade;

pub use self::global::HEADER_CLAUSES;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::lexer::{Lexer, Name, Token, TokenKind};
use crate::{Constant, DataLayout, Error, Module, Span, Type, TypeKind, limits};

type Result<T> = std::result::Result<T, Error>;

/// A module that is not verified yet and does not own its text.
pub(crate) struct Parsed {
    pub module: Module,
    /// One for each body that was refused.
    pub errors: Vec<Error>,
    /// The constants that name a global, which may not have been defined when they were read.
    pub global_uses: Vec<(Constant, Span)>,
}

/// How many tokens are read between two calls of the watcher.
const TOKENS_PER_WATCH: usize = 1 << 13;

pub(crate) fn parse(text: &str, watcher: &dyn Fn()) -> Result<Parsed> {
    if text.len() > limits::TEXT_BYTES {
        let message = format!("the module is larger than the limit of {} MiB", limits::TEXT_BYTES >> 20);
        return Err(Error::new(Span::default(), message));
    }
    let mut parser = Parser::new(text, watcher);
    parser.module().map_err(|error| debris::explain(text, error))?;
    let errors = parser.errors.into_iter().map(|error| debris::explain(text, error)).collect();
    Ok(Parsed { module: parser.module, errors, global_uses: parser.global_uses })
}

struct Parser<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
    /// The token to be read next.
    token: Token<'a>,
    /// The span of the token before it.
    previous: Span,
    depth: u32,
    watcher: &'a dyn Fn(),
    tokens_read: usize,
    /// Whether operands are those of a constant expression.
    in_expression: bool,
    /// The parts that were read ahead of their turn: the end of each, by its start.
    read_ahead: FxHashMap<u32, u32>,

    module: Module,
    errors: Vec<Error>,
    global_uses: Vec<(Constant, Span)>,
    scope: scope::Scope<'a>,
    type_context: types::Context,
    groups: FxHashMap<Name<'a>, attribute::Group>,
    tuples: metadata::Tuples,
    dangling: dangling::Dangling,
    undeclared: call::UndeclaredIntrinsics<'a>,

    word_types: FxHashMap<&'a str, Type>,
    types: FxHashMap<TypeKind, Type>,
    integers: FxHashMap<(Type, &'a str), Constant>,
    strings: FxHashMap<&'a str, Arc<str>>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, watcher: &'a dyn Fn()) -> Self {
        let mut lexer = Lexer::new(text);
        Self {
            text,
            token: lexer.token(),
            lexer,
            previous: Span::default(),
            depth: 0,
            watcher,
            tokens_read: 0,
            in_expression: false,
            read_ahead: Default::default(),
            module: Default::default(),
            errors: Default::default(),
            global_uses: Default::default(),
            scope: Default::default(),
            type_context: Default::default(),
            groups: Default::default(),
            tuples: Default::default(),
            dangling: Default::default(),
            undeclared: Default::default(),
            word_types: Default::default(),
            types: Default::default(),
            integers: Default::default(),
            strings: Default::default(),
        }
    }

    fn module(&mut self) -> Result<()> {
        let first = self.token.span.start;
        let outline = outline::scan(self.text, &mut self.module.index, self.watcher)?;
        self.reserve_nodes(outline.nodes.len());
        self.read_each(&outline.targets, Self::target)?;
        self.read_each(&outline.types, Self::type_definition)?;
        self.read_each(&outline.groups, Self::group_definition)?;
        self.read_each(&outline.nodes, Self::node_definition)?;
        self.merge_equal_tuples();

        self.seek(first);
        while self.token.kind != TokenKind::End {
            self.item()?;
        }
        if self.module.globals.len() != self.module.index.globals.len() {
            return Err(self.expected("the rest of a global's definition"));
        }
        self.declare_intrinsics();
        upgrade::module(&mut self.module);
        Ok(())
    }

    /// Reads the definitions that start at `starts`, ahead of their turn.
    fn read_each(&mut self, starts: &[u32], read: fn(&mut Self) -> Result<()>) -> Result<()> {
        for &start in starts {
            self.seek(start);
            read(self)?;
            self.read_ahead.insert(start, self.previous.end);
        }
        Ok(())
    }

    fn item(&mut self) -> Result<()> {
        if let Some(&end) = self.read_ahead.get(&self.token.span.start) {
            self.seek(end);
            return Ok(());
        }
        match (self.token.kind, self.token.word()) {
            (TokenKind::Global, _) => self.global(),
            (TokenKind::Comdat, _) => self.comdat_definition(),
            (TokenKind::MetadataName, _) => self.named_metadata(),
            (TokenKind::Punctuation(b'^'), _) => self.summary(),
            (_, "define" | "declare") => self.function(),
            (_, "source_filename") => self.source_filename(),
            (_, "module") => self.module_asm(),
            (_, "uselistorder" | "uselistorder_bb") => self.use_list_order(),
            _ => Err(self.not_an_item()),
        }
    }

    /// What looks like debris right after a broken body is most likely the rest of that body.
    fn not_an_item(&mut self) -> Error {
        let last = self.module.globals.last().and_then(|(_, global)| global.as_function());
        let follows_broken_body =
            last.is_some_and(|last| last.is_broken && last.span.end == self.previous.end);
        let cause = self.errors.pop().filter(|_| follows_broken_body);
        cause.unwrap_or_else(|| self.expected("a function, a global or another top-level definition"))
    }

    fn target(&mut self) -> Result<()> {
        let start = self.advance().span;
        let is_triple = self.advance().text == "triple";
        self.expect(b'=')?;
        let value = self.string()?;
        if is_triple {
            self.module.triple = Some(value.into_owned());
        } else {
            self.module.layout =
                DataLayout::parse(&value).map_err(|message| Error::new(self.previous, message))?;
        }
        self.module.index.preamble.push(start.to(self.previous));
        Ok(())
    }

    fn source_filename(&mut self) -> Result<()> {
        let start = self.advance().span;
        self.expect(b'=')?;
        self.string()?;
        self.module.index.preamble.push(start.to(self.previous));
        Ok(())
    }

    fn module_asm(&mut self) -> Result<()> {
        self.advance();
        self.expect_word("asm")?;
        self.skip_parentheses();
        loop {
            let text = self.string()?;
            self.module.assembly.extend(text.lines().map(str::to_owned));
            if self.token.kind != TokenKind::String {
                break;
            }
        }
        Ok(())
    }

    fn comdat_definition(&mut self) -> Result<()> {
        let name = self.advance();
        self.expect(b'=')?;
        self.expect_word("comdat")?;
        self.keyword("a comdat's selection kind", |word| {
            matches!(word, "any" | "exactmatch" | "largest" | "nodeduplicate" | "samesize").then_some(())
        })?;
        self.module.index.comdats.insert(name.name().into_owned(), name.span.to(self.previous));
        Ok(())
    }

    /// Skips an entry of a ThinLTO summary.
    fn summary(&mut self) -> Result<()> {
        self.advance();
        self.number::<u32>()?;
        self.expect(b'=')?;
        self.key().ok_or_else(|| self.expected("the kind of a summary entry"))?;
        if !self.skip_parentheses() {
            self.number::<u64>()?;
        }
        Ok(())
    }

    /// Skips a directive about the order of a value's uses.
    fn use_list_order(&mut self) -> Result<()> {
        if self.advance().text == "uselistorder_bb" {
            self.expect_kind(TokenKind::Global, "a function")?;
            self.expect(b',')?;
            self.expect_kind(TokenKind::Local, "a block")?;
        } else if self.token.word() == "label" {
            self.label()?;
        } else {
            self.typed_operand()?;
        }
        self.expect(b',')?;
        self.list(b'{', b'}', Self::number::<u32>).map(drop)
    }
}

//! The edits that make up one change to a function, and what a change needs to know of it.

use std::collections::HashMap;
use std::ops::RangeBounds;

use fastrand::Rng;
use refines_ir::{
    BlockId, Body, ControlFlow, Definition, FloatKind, Function, Instruction, Module, Op, Span, Token,
    TokenKind, Type, TypeKind, ValueId,
};

pub(crate) struct Draft<'m> {
    pub module: &'m Module,
    pub function: &'m Function,
    pub body: &'m Body,
    pub flow: ControlFlow,
    pub rng: Rng,
    /// The oldest release of LLVM that must read the result.
    pub release: u32,
    /// Each value by its spelling.
    values: HashMap<&'m str, ValueId>,
    edits: Vec<(Span, String)>,
    declarations: String,
    names: usize,
}

/// An instruction and its place.
#[derive(Clone, Copy)]
pub(crate) struct Site<'m> {
    pub block: BlockId,
    pub index: usize,
    pub instruction: &'m Instruction,
}

/// An operand that is one token: a local, a global or a simple constant, which may be a lane of a vector.
#[derive(Clone)]
pub(crate) struct Use<'m> {
    pub token: Token<'m>,
    pub ty: Type,
}

impl<'m> Draft<'m> {
    pub fn new(module: &'m Module, name: &str, rng: Rng, release: u32) -> Option<Self> {
        let function = module.find_function(name)?;
        let body = function.body.as_ref()?;
        let values = body.values.iter().map(|(id, value)| (module.slice(value.span), id)).collect();
        let (flow, edits, declarations) = (ControlFlow::new(body), Vec::new(), String::new());
        Some(Self { module, function, body, flow, rng, release, values, edits, declarations, names: 0 })
    }

    /// Makes the change, and gives the module if it is another, valid one.
    pub fn attempt(&mut self, change: impl FnOnce(&mut Self) -> Option<()>) -> Option<Module> {
        let is_made = change(self).is_some();
        let (edits, declarations) = (std::mem::take(&mut self.edits), std::mem::take(&mut self.declarations));
        let text =
            is_made.then(|| apply(self.module.text(), edits))?.filter(|it| it != self.module.text())?;
        let module = refines_ir::parse(text + &declarations).ok()?;
        // Before release 19, LLVM wants intrinsics declared.
        let undeclared = module.globals().map(|it| it.1).filter(|global| module.is_undeclared(global));
        let missing: String = undeclared
            .filter_map(|global| global.as_function())
            .map(|it| format!("\ndeclare {} @{}({})\n", it.ty.result, it.name, list(&it.ty.params)))
            .collect();
        if missing.is_empty() {
            Some(module)
        } else {
            refines_ir::parse(module.text().to_owned() + &missing).ok()
        }
    }

    pub fn sites(&self) -> impl Iterator<Item = Site<'m>> + use<'m> {
        self.body.blocks.iter().flat_map(|(block, it)| {
            it.instructions.iter().enumerate().map(move |(index, instruction)| Site {
                block,
                index,
                instruction,
            })
        })
    }

    /// One of the instructions that `fits`.
    pub fn site(&mut self, fits: impl Fn(&Instruction) -> bool) -> Option<Site<'m>> {
        let sites: Vec<_> = self.sites().filter(|site| fits(site.instruction)).collect();
        self.rng.choice(sites)
    }

    /// An instruction before which another may stand.
    pub fn gap(&mut self) -> Option<Site<'m>> {
        self.site(may_follow)
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())].clone()
    }

    /// One of some words that have spaces between them.
    pub fn word(&mut self, words: &'static str) -> &'static str {
        self.pick(&words.split_whitespace().collect::<Vec<_>>())
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    pub fn is_for(&self, releases: impl RangeBounds<u32>) -> bool {
        releases.contains(&self.release)
    }

    pub fn tokens(&self, span: Span) -> Vec<Token<'m>> {
        self.module.tokens(span).collect()
    }

    /// The tokens from the first keyword on, without the attachments.
    pub fn operation(&self, instruction: &Instruction) -> Vec<Token<'m>> {
        let end = instruction.metadata.first().map_or(instruction.span.end, |it| it.span.start);
        let mut tokens = self.tokens(Span { end, ..instruction.span });
        tokens.drain(..if instruction.result.is_some() { 2 } else { 0 });
        tokens.pop_if(|last| last.is(b','));
        tokens
    }

    pub fn name_of(&self, value: ValueId) -> &'m str {
        self.module.slice(self.body.values[value].span)
    }

    /// A block's name with its `%`.
    pub fn label_of(&self, block: BlockId) -> String {
        format!("%{}", self.module.slice(self.body.blocks[block].span).trim_end_matches(':'))
    }

    pub fn uses(&self, instruction: &Instruction) -> Vec<Use<'m>> {
        let tokens = self.operation(instruction);
        let (mut found, mut scalar) = (Vec::new(), None);
        for (at, &token) in tokens.iter().enumerate().skip(1) {
            let (before, after) = (tokens[at - 1], tokens.get(at + 1));
            scalar = scalar_type(token.word()).or(scalar);
            let is_constant = token.kind == TokenKind::Number
                || ["true", "false", "null", "poison", "undef", "zeroinitializer"].contains(&token.word());
            // What follows a bracket or `align` is a part of a type or of an attribute.
            let is_operand = !before.is(b'(')
                && before.word() != "align"
                && !after.is_some_and(|next| next.word() == "x" || next.is(b'('));
            let ty = match self.values.get(token.text) {
                Some(&value) => Some(self.body.values[value].ty.clone()),
                None if token.kind == TokenKind::Global && is_operand => Some(Type::pointer(0)),
                None => scalar.clone().filter(|_| is_constant && is_operand && !before.is(b'>')),
            };
            found.extend(ty.map(|ty| Use { token, ty }));
        }
        found
    }

    /// An operand that `fits`, of an instruction before which another may stand.
    pub fn operand(&mut self, fits: impl Fn(&Type) -> bool) -> Option<(Site<'m>, Use<'m>)> {
        let site = self.gap()?;
        let uses: Vec<_> = self.uses(site.instruction).into_iter().filter(|it| fits(&it.ty)).collect();
        Some((site, self.rng.choice(uses)?))
    }

    /// Where the text uses a value.
    pub fn mentions(&self, value: ValueId) -> Vec<Span> {
        let (name, own) = (self.name_of(value), self.body.values[value].span);
        let tokens = self.module.tokens(self.function.span);
        tokens.filter(|it| it.text == name && it.span != own).map(|it| it.span).collect()
    }

    /// The values that an instruction at `site` may use.
    pub fn in_scope(&self, site: Site<'_>, fits: impl Fn(&Type) -> bool) -> Vec<(&'m str, &'m Type)> {
        let is_earlier = |definition| match definition {
            Definition::Argument(_) => true,
            Definition::Instruction { block, index } if block == site.block => index < site.index,
            Definition::Instruction { block, .. } => self.flow.dominates(block, site.block),
        };
        let values = self.body.values.iter().filter(|(_, it)| fits(&it.ty) && is_earlier(it.definition));
        values.map(|(id, value)| (self.name_of(id), &value.ty)).collect()
    }

    pub fn local(&mut self, site: Site<'_>, fits: impl Fn(&Type) -> bool) -> Option<(&'m str, &'m Type)> {
        let values = self.in_scope(site, fits);
        self.rng.choice(values)
    }

    /// A value or a constant of that type.
    pub fn value(&mut self, site: Site<'_>, ty: &Type) -> String {
        let local = self.local(site, |it| it == ty).filter(|_| !self.one_in(4));
        local.map_or_else(|| self.constant(ty), |(name, _)| name.to_owned())
    }

    pub fn constant(&mut self, ty: &Type) -> String {
        match *ty.kind() {
            TypeKind::Int(1) => self.word("true false").to_owned(),
            TypeKind::Int(width) => {
                let (top, bit) = (1i128 << (width.min(127) - 1), 1i128 << self.rng.u32(..width.min(127)));
                let (small, count) = (self.rng.i128(-4..17), i128::from(width));
                let value =
                    self.pick(&[0, 1, -1, 2, small, small, count - 1, top - 1, -top, bit, bit - 1, -bit]);
                wrapped(value, width)
            }
            TypeKind::Float(FloatKind::Half | FloatKind::BFloat | FloatKind::Float | FloatKind::Double) => {
                self.word(
                    "0.0 -0.0 1.0 -1.0 2.0 0.5 0x7FF0000000000000 0xFFF0000000000000 0x7FF8000000000000",
                )
                .to_owned()
            }
            TypeKind::Pointer(_) => {
                let globals = self.module.globals().map(|it| it.1);
                let globals = globals
                    .filter(|it| it.as_variable().is_some() && Some(it.address_space) == ty.address_space());
                let names = globals.filter_map(|it| self.module.tokens(it.span).next()).map(|it| it.text);
                let names: Vec<_> = names.chain(["null"]).collect();
                self.pick(&names).to_owned()
            }
            TypeKind::Vector { ref element, lanes: lanes @ ..=64, scalable: false } => {
                let (first, is_splat) = (self.constant(element), !self.one_in(4));
                let mut lane = |_| {
                    format!("{element} {}", if is_splat { first.clone() } else { self.constant(element) })
                };
                format!("<{}>", (0..lanes).map(&mut lane).collect::<Vec<_>>().join(", "))
            }
            _ => "zeroinitializer".to_owned(),
        }
    }

    /// A name for a value or a block, with its `%`.
    pub fn fresh(&mut self) -> String {
        loop {
            self.names += 1;
            let name = format!("m{}", self.names);
            let is_block = self.body.blocks.values().any(|block| block.name == name);
            if !is_block && !self.values.contains_key(&*format!("%{name}")) {
                return format!("%{name}");
            }
        }
    }

    pub fn replace(&mut self, span: Span, text: impl Into<String>) -> Option<()> {
        self.edits.push((span, text.into()));
        Some(())
    }

    pub fn insert(&mut self, before: Site<'_>, instruction: &str) -> Option<()> {
        self.replace(at_start(before.instruction.span), format!("{instruction}\n  "))
    }

    /// Inserts an instruction, and gives the name of its result.
    pub fn define(&mut self, before: Site<'_>, operation: &str) -> String {
        let name = self.fresh();
        self.insert(before, &format!("{name} = {operation}"));
        name
    }

    /// Removes an instruction, and gives its uses `substitute`.
    pub fn remove(&mut self, instruction: &Instruction, substitute: &str) -> Option<()> {
        let mentions = instruction.result.map(|value| self.mentions(value)).unwrap_or_default();
        let is_outside = |span: &Span| !instruction.span.range().contains(&(span.start as usize));
        self.edits.extend(mentions.into_iter().filter(is_outside).map(|span| (span, substitute.to_owned())));
        let indent = self.module.text()[..instruction.span.start as usize].trim_end_matches(' ');
        let start = indent.strip_suffix('\n').filter(|_| self.starts_a_line_after(instruction.span));
        self.replace(
            Span { start: start.map_or(instruction.span.start, |it| it.len() as u32), ..instruction.span },
            "",
        )
    }

    fn starts_a_line_after(&self, span: Span) -> bool {
        self.module.text()[span.end as usize..].starts_with('\n')
    }

    /// The name of a function without a body that returns nothing and takes these parameters.
    pub fn unknown_callee(&mut self, params: &[Type]) -> String {
        let suffix: String = params.iter().map(|ty| format!(".{}", mangled(ty))).collect();
        let name = format!("mutant.callee{suffix}");
        if self.module.find_global(&name).is_none() {
            self.declarations += &format!("\ndeclare void @{name}({})\n", list(params));
        }
        format!("@{name}")
    }

    /// Where the result's type starts in a header or a call, before which its attributes go.
    pub fn result_type(&self, tokens: &[Token<'m>]) -> Option<Span> {
        let mut depth = 0;
        let starts_type = |token: &&Token<'_>| {
            depth += i32::from(token.is(b'(')) - i32::from(token.is(b')'));
            let is_word = token.word() == "void" || scalar_type(token.word()).is_some();
            depth == 0
                && (is_word
                    || token.kind == TokenKind::Local
                    || [b'<', b'{', b'['].iter().any(|&it| token.is(it)))
        };
        tokens.iter().find(starts_type).map(|token| at_start(token.span))
    }

    /// The function's name in its header, and the bracket that closes its parameters.
    pub fn header(&self) -> Option<(Token<'m>, Token<'m>)> {
        let tokens = self.tokens(self.function.header_span);
        let name = *tokens.iter().find(|token| token.kind == TokenKind::Global)?;
        let end = self.function.params.last().map_or(name.span.end, |last| last.span.end);
        Some((name, *tokens.iter().find(|token| token.span.start >= end && token.is(b')'))?))
    }
}

pub(crate) fn may_follow(instruction: &Instruction) -> bool {
    !matches!(
        instruction.op,
        Op::Phi { .. }
            | Op::LandingPad { .. }
            | Op::CatchPad { .. }
            | Op::CleanupPad { .. }
            | Op::CatchSwitch { .. }
    )
}

/// Whether an instruction may be moved, copied or removed without a change to the blocks.
pub(crate) fn is_movable(instruction: &Instruction) -> bool {
    may_follow(instruction) && !instruction.op.is_terminator()
}

/// The text with each span replaced, unless two overlap. Insertions at one place keep their order.
pub(crate) fn apply(text: &str, mut edits: Vec<(Span, String)>) -> Option<String> {
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for (span, new) in edits {
        result.extend([text.get(copied..span.start as usize)?, &new]);
        copied = span.end as usize;
    }
    Some(result + &text[copied..])
}

pub(crate) fn at_start(span: Span) -> Span {
    Span { end: span.start, ..span }
}

pub(crate) fn at_end(span: Span) -> Span {
    Span { start: span.end, ..span }
}

/// An integer literal for the low bits of `value`.
pub(crate) fn wrapped(value: i128, width: u32) -> String {
    let spare = 128 - width.min(128);
    (value << spare >> spare).to_string()
}

/// How the names of intrinsics spell a type.
pub(crate) fn mangled(ty: &Type) -> String {
    match *ty.kind() {
        TypeKind::Vector { ref element, lanes, scalable } => {
            format!("{}v{lanes}{}", if scalable { "nx" } else { "" }, mangled(element))
        }
        TypeKind::Pointer(space) => format!("p{space}"),
        TypeKind::Float(FloatKind::BFloat) => "bf16".to_owned(),
        TypeKind::Float(FloatKind::PpcFp128) => "ppcf128".to_owned(),
        TypeKind::Float(kind) => format!("f{}", kind.bits()),
        _ => ty.to_string().replace(|it: char| !it.is_ascii_alphanumeric(), "_"),
    }
}

fn scalar_type(word: &str) -> Option<Type> {
    let width = word.strip_prefix('i').and_then(|digits| digits.parse().ok());
    let float = FloatKind::from_name(word).map(|kind| Type::new(TypeKind::Float(kind)));
    width.map(Type::int).or(float).or_else(|| (word == "ptr").then(|| Type::pointer(0)))
}

fn list(types: &[Type]) -> String {
    types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ")
}

//! The names of one function's values and blocks.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::Result;
use super::outline::defined_twice;
use crate::lexer::{Name, Token};
use crate::{Block, BlockId, Body, Definition, Error, Span, Type, Value, ValueId};

/// Hands out ids as names are first mentioned, and checks that later mentions agree.
#[derive(Default)]
pub(super) struct Scope<'a> {
    names: FxHashMap<Name<'a>, Local>,
    values: PrimaryMap<ValueId, Value>,
    /// By order of first mention, each block's place in the order of the text.
    blocks: PrimaryMap<BlockId, BlockId>,
    next_number: u32,
    /// Whether a function is being read.
    pub is_open: bool,
}

#[derive(Clone, Copy)]
struct Local {
    id: Id,
    /// The definition, or until then the first use.
    span: Span,
    is_defined: bool,
}

#[derive(Clone, Copy)]
enum Id {
    Value(ValueId),
    Block(BlockId),
}

impl<'a> Scope<'a> {
    pub fn open() -> Self {
        Self { is_open: true, ..Self::default() }
    }

    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    pub fn value_type(&self, value: ValueId) -> &Type {
        &self.values[value].ty
    }

    pub fn use_value(&mut self, name: Name<'a>, span: Span, ty: &Type) -> Result<ValueId> {
        self.value(name, span, ty, false)
    }

    pub fn use_block(&mut self, name: Name<'a>, span: Span) -> Result<BlockId> {
        self.block(name, span, false)
    }

    /// Defines a value, which gets the next number if it has no name.
    pub fn define_value(
        &mut self,
        name: Option<Token<'a>>,
        span: Span,
        ty: &Type,
        definition: Definition,
    ) -> Result<ValueId> {
        let span = name.map_or(span, |name| name.span);
        let name = self.name_or_number(name, span)?;
        let id = self.value(name, span, ty, true)?;
        self.values[id].definition = definition;
        self.values[id].span = span;
        Ok(id)
    }

    /// Defines the block at `place`, and gives its name.
    pub fn define_block(&mut self, label: Option<Token<'a>>, span: Span, place: BlockId) -> Result<String> {
        let name = self.name_or_number(label, span)?;
        let id = self.block(name.clone(), span, true)?;
        self.blocks[id] = place;
        Ok(name.to_string())
    }

    /// Checks that every name was defined, and numbers the blocks in the order of the text.
    pub fn finish(self, mut blocks: PrimaryMap<BlockId, Block>) -> Result<Body> {
        let undefined = self.names.iter().filter(|(_, local)| !local.is_defined);
        if let Some((name, local)) = undefined.min_by_key(|(_, local)| local.span.start) {
            return Err(Error::new(local.span, format!("`%{name}` is not defined")));
        }
        for instruction in blocks.values_mut().flat_map(|block| &mut block.instructions) {
            instruction.op.for_each_block_mut(|block| *block = self.blocks[*block]);
        }
        Ok(Body { blocks, values: self.values })
    }

    fn name_or_number(&mut self, token: Option<Token<'a>>, span: Span) -> Result<Name<'a>> {
        let written = token.map(|token| token.name()).filter(|name| *name != Name::Text("".into()));
        let name = written.unwrap_or(Name::Number(self.next_number));
        if let Name::Number(number) = name {
            if number < self.next_number {
                let message =
                    format!("`%{number}` is out of order: the next free number is {}", self.next_number);
                return Err(Error::new(span, message));
            }
            self.next_number = number.saturating_add(1);
        }
        Ok(name)
    }

    fn value(&mut self, name: Name<'a>, span: Span, ty: &Type, defines: bool) -> Result<ValueId> {
        let earlier = mention(&mut self.names, &name, span, defines, || {
            let definition = Definition::Argument(0);
            Id::Value(self.values.push(Value { name: name.to_string(), ty: ty.clone(), definition, span }))
        })?;
        let Id::Value(id) = earlier.id else { return Err(value_and_block(&name, span, earlier)) };
        let known = &self.values[id].ty;
        if known == ty {
            return Ok(id);
        }
        let ((defined, definition), (used, usage)) =
            if defines { ((ty, span), (known, earlier.span)) } else { ((known, earlier.span), (ty, span)) };
        let verb = if defines || earlier.is_defined { "defined" } else { "first used" };
        Err(Error::new(usage, format!("`%{name}` has type `{defined}` but is used as `{used}`"))
            .with_note(definition, format!("{verb} as `{defined}` here")))
    }

    fn block(&mut self, name: Name<'a>, span: Span, defines: bool) -> Result<BlockId> {
        let earlier = mention(&mut self.names, &name, span, defines, || {
            Id::Block(self.blocks.push(self.blocks.next_key()))
        })?;
        match earlier.id {
            Id::Block(id) => Ok(id),
            Id::Value(_) => Err(value_and_block(&name, span, earlier)),
        }
    }
}

/// Records a use or a definition of `name`, and gives what was known of it before.
fn mention<'a>(
    names: &mut FxHashMap<Name<'a>, Local>,
    name: &Name<'a>,
    span: Span,
    defines: bool,
    new_id: impl FnOnce() -> Id,
) -> Result<Local> {
    let local = names.entry(name.clone()).or_insert_with(|| Local { id: new_id(), span, is_defined: false });
    let earlier = *local;
    if defines {
        if earlier.is_defined {
            return Err(defined_twice(&format!("%{name}"), span, earlier.span));
        }
        *local = Local { span, is_defined: true, ..earlier };
    }
    Ok(earlier)
}

fn value_and_block(name: &Name<'_>, span: Span, earlier: Local) -> Error {
    let role = if matches!(earlier.id, Id::Block(_)) { "a block" } else { "a value" };
    Error::new(span, format!("`%{name}` names both a value and a block"))
        .with_note(earlier.span, format!("{role} here"))
}

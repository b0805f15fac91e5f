//! Reads the blocks of a function, and what all instructions have in common.

use cranelift_entity::PrimaryMap;

use super::{Parser, Result};
use crate::lexer::TokenKind;
use crate::{Block, BlockId, Body, Definition, Error, Instruction, Operand, Type, TypeKind};

impl Parser<'_> {
    /// `{ blocks }`, in a scope that holds the arguments.
    pub(super) fn body(&mut self) -> Result<Body> {
        self.expect(b'{')?;
        let mut blocks = PrimaryMap::new();
        loop {
            blocks.push(self.block_definition(blocks.next_key())?);
            while self.token.word() == "uselistorder" {
                self.use_list_order()?;
            }
            if self.eat(b'}') {
                return std::mem::take(&mut self.scope).finish(blocks);
            }
            if self.token.kind == TokenKind::End || self.token.word() == "define" {
                return Err(self.expected("`}` to end the function"));
            }
        }
    }

    fn block_definition(&mut self, block: BlockId) -> Result<Block> {
        let span = self.token.span;
        let label = (self.token.kind == TokenKind::Label).then(|| self.advance());
        let name = self.scope.define_block(label, span, block)?;
        let mut instructions: Vec<Instruction> = Vec::new();
        while !instructions.last().is_some_and(|last| last.op.is_terminator()) {
            match self.token.kind {
                TokenKind::Record => self.debug_record()?,
                TokenKind::Label | TokenKind::Punctuation(b'}') => {
                    let message =
                        format!("block `%{name}` does not end in a terminator such as `ret` or `br`");
                    return Err(Error::new(instructions.last().map_or(span, |last| last.span), message));
                }
                _ => instructions
                    .push(self.instruction(Definition::Instruction { block, index: instructions.len() })?),
            }
        }
        instructions.shrink_to_fit();
        Ok(Block { name, instructions, span })
    }

    fn instruction(&mut self, definition: Definition) -> Result<Instruction> {
        let start = self.token.span;
        let name = (self.token.kind == TokenKind::Local).then(|| self.advance());
        if name.is_some() {
            self.expect(b'=')?;
        }
        let mut instruction = self.operation()?;
        while self.eat(b',') {
            let attachment = self.attachment()?;
            instruction.metadata.push(attachment);
        }
        keep_last(&mut instruction.metadata, |attachment| &attachment.kind);
        instruction.span = start.to(self.previous);
        if !instruction.ty.is_void() {
            instruction.result =
                Some(self.scope.define_value(name, instruction.span, &instruction.ty, definition)?);
        } else if let Some(name) = name {
            let message = format!("this `{}` has no result to call `{}`", instruction.op.name(), name.text);
            return Err(Error::new(name.span, message));
        }
        Ok(instruction)
    }

    /// A value of type `ty`.
    pub(super) fn operand(&mut self, ty: &Type) -> Result<Operand> {
        if self.token.kind == TokenKind::Local && self.scope.is_open && !self.in_expression {
            let name = self.advance();
            return self.scope.use_value(name.name(), name.span, ty).map(Operand::Local);
        }
        self.constant(ty).map(Operand::Constant)
    }

    pub(super) fn typed_operand(&mut self) -> Result<Operand> {
        let ty = self.value_type()?;
        self.operand(&ty)
    }

    /// `, type value`.
    pub(super) fn next_operand(&mut self) -> Result<Operand> {
        self.after_comma(Self::typed_operand)
    }

    /// The type of an operand that has just been read.
    pub(super) fn type_of(&mut self, operand: &Operand) -> Type {
        match operand {
            Operand::Local(value) => self.scope.value_type(*value).clone(),
            Operand::Constant(constant) => constant.ty().clone(),
            Operand::Metadata(_) => self.intern(TypeKind::Metadata),
            Operand::InlineAsm(_) => self.intern(TypeKind::Pointer(0)),
        }
    }

    /// `%block`.
    pub(super) fn block(&mut self) -> Result<BlockId> {
        let name = self.expect_kind(TokenKind::Local, "a block")?;
        self.scope.use_block(name.name(), name.span)
    }

    /// `label %block`.
    pub(super) fn label(&mut self) -> Result<BlockId> {
        self.expect_word("label")?;
        self.block()
    }
}

/// Of the items that share a key, keeps only the last.
pub(super) fn keep_last<T>(items: &mut Vec<T>, key: impl Fn(&T) -> &str) {
    if items.len() < 2 {
        return;
    }
    let last: rustc_hash::FxHashMap<&str, usize> = items.iter().map(&key).zip(0..).collect();
    if last.len() < items.len() {
        let kept: Vec<bool> = items.iter().zip(0..).map(|(item, index)| last[key(item)] == index).collect();
        let mut kept = kept.into_iter();
        items.retain(|_| kept.next().unwrap_or(true));
    }
}

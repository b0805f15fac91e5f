//! Reads the instructions that end a block.

use rustc_hash::FxHashMap;

use super::instruction::unknown_instruction;
use super::{Parser, Result};
use crate::lexer::Token;
use crate::{BlockId, Error, Op, Type, TypeKind};

impl Parser<'_> {
    pub(super) fn terminator(&mut self, opcode: Token<'_>) -> Result<(Op, Type)> {
        let op = match opcode.text {
            "ret" => self.ret()?,
            "br" if self.token.word() == "label" => Op::Br { target: self.label()? },
            "br" => Op::CondBr {
                condition: self.typed_operand()?,
                if_true: self.after_comma(Self::label)?,
                if_false: self.after_comma(Self::label)?,
            },
            "switch" => self.switch()?,
            "indirectbr" => {
                Op::IndirectBr { address: self.typed_operand()?, targets: self.after_comma(Self::labels)? }
            }
            "invoke" => Op::Invoke {
                call: self.call(None)?,
                normal: self.label_after("to")?,
                unwind: self.label_after("unwind")?,
            },
            "callbr" => Op::CallBr {
                call: self.call(None)?,
                fallthrough: self.label_after("to")?,
                indirect: self.labels()?,
            },
            "resume" => Op::Resume { value: self.typed_operand()? },
            "catchswitch" => Op::CatchSwitch {
                parent: self.pad_after("within")?,
                handlers: self.labels()?,
                unwind: self.unwind_target()?,
            },
            "catchret" => Op::CatchRet { pad: self.pad_after("from")?, target: self.label_after("to")? },
            "cleanupret" => Op::CleanupRet { pad: self.pad_after("from")?, unwind: self.unwind_target()? },
            "unreachable" => Op::Unreachable,
            _ => return Err(unknown_instruction(opcode)),
        };
        let ty = match &op {
            Op::CatchSwitch { .. } => self.intern(TypeKind::Token),
            _ => op.as_call().map_or_else(|| self.void(), |call| call.ty.result.clone()),
        };
        Ok((op, ty))
    }

    fn ret(&mut self) -> Result<Op> {
        let ty =
            self.type_where("a result", |ty| !matches!(ty.kind(), TypeKind::Function(_) | TypeKind::Label))?;
        Ok(Op::Ret { value: self.when(|_| !ty.is_void(), |parser| parser.operand(&ty))? })
    }

    fn switch(&mut self) -> Result<Op> {
        let value = self.typed_operand()?;
        let ty = self.type_of(&value);
        let default = self.after_comma(Self::label)?;
        self.expect(b'[')?;
        let (mut cases, mut seen) = (Vec::new(), FxHashMap::default());
        while !self.eat(b']') {
            let start = self.token.span;
            let case = self.typed_constant()?;
            let span = start.to(self.previous);
            if case.as_int().is_none() || *case.ty() != ty {
                return Err(Error::new(
                    span,
                    format!("a case of this `switch` must be an integer of type `{ty}`"),
                ));
            }
            if let Some(first) = seen.insert(case.clone(), span) {
                return Err(Error::new(span, "this case appears twice").with_note(first, "first here"));
            }
            cases.push((case, self.after_comma(Self::label)?));
        }
        Ok(Op::Switch { value, default, cases })
    }

    fn labels(&mut self) -> Result<Vec<BlockId>> {
        self.list(b'[', b']', Self::label)
    }

    fn label_after(&mut self, word: &str) -> Result<BlockId> {
        self.expect_word(word)?;
        self.label()
    }

    /// `unwind label %block` or `unwind to caller`.
    fn unwind_target(&mut self) -> Result<Option<BlockId>> {
        self.expect_word("unwind")?;
        if self.eat_word("to") { self.expect_word("caller").map(|()| None) } else { self.label().map(Some) }
    }
}

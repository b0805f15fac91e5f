//! Connects the exceptions of an inlined body to the landing pad of the `invoke` that it replaces.

use refines_ir::{BlockId, Call, Instruction, Keyword, Module, Op, Operand};
use rustc_hash::FxHashSet;

use super::Inliner;
use crate::modules::program::callee_of;

impl Inliner<'_> {
    /// Sends what unwinds out of `blocks` to the landing pad to which the `invoke` in `exit` would have sent it.
    /// It is UB to unwind out of those that are `closed`, and stays so.
    pub(super) fn unwind_to(
        &mut self,
        pad: BlockId,
        exit: BlockId,
        blocks: &mut Vec<BlockId>,
        closed: &FxHashSet<BlockId>,
    ) {
        let inherited: Vec<Operand> = self
            .draft
            .phis_mut(pad)
            .map(|entries| {
                entries.remove(entries.iter().position(|it| it.1 == exit).expect("a phi covers each edge")).0
            })
            .collect();
        let outer = self.draft.body.blocks[pad].instructions[inherited.len()].clone();
        let mut resumes = Vec::new();
        let mut place = 0;
        while let Some(&block) = blocks.get(place) {
            place += 1;
            if closed.contains(&block) {
                continue;
            }
            for instruction in &mut self.draft.body.blocks[block].instructions {
                if let (
                    Op::LandingPad { cleanup, clauses },
                    Op::LandingPad { cleanup: also, clauses: more },
                ) = (&mut instruction.op, &outer.op)
                {
                    *cleanup |= also;
                    clauses.extend(more.iter().cloned());
                }
            }
            let may_unwind = |it: &Instruction| {
                let Op::Call(call) = &it.op else { return false };
                let callee = callee_of(self.bodies_or_new(call), call);
                !call.attributes.has(Keyword::NoUnwind)
                    && !callee.is_some_and(|it| it.attributes.has(Keyword::NoUnwind) || it.is_intrinsic())
                    && !matches!(&call.callee, Operand::InlineAsm(asm) if !asm.unwind)
            };
            if let Some(index) = self.draft.body.blocks[block].instructions.iter().position(may_unwind) {
                let normal = self.draft.split(block, index + 1, "noexc".to_owned());
                let op = &mut self.draft.body.blocks[block].instructions[index].op;
                if let Op::Call(call) = op {
                    *op = Op::Invoke {
                        call: Box::new(Call { tail: None, ..Call::clone(call) }),
                        normal,
                        unwind: pad,
                    };
                }
                self.draft
                    .phis_mut(pad)
                    .zip(&inherited)
                    .for_each(|(entries, value)| entries.push((value.clone(), block)));
                blocks.insert(place, normal);
            } else if let Op::Resume { value } = &self.draft.body.blocks[block].terminator().op {
                resumes.push((value.clone(), block));
            } else if let Some(Instruction {
                op: Op::CatchSwitch { unwind, .. } | Op::CleanupRet { unwind, .. },
                ..
            }) = self.draft.body.blocks[block].instructions.last_mut()
                && unwind.is_none()
            {
                *unwind = Some(pad);
                self.draft
                    .phis_mut(pad)
                    .zip(&inherited)
                    .for_each(|(entries, value)| entries.push((value.clone(), block)));
            }
        }
        if !resumes.is_empty() {
            self.resume_after(pad, &inherited, resumes);
        }
    }

    /// The module that knows a callee's own attributes: one that is declared on the way is only in the copy.
    fn bodies_or_new(&self, call: &Call) -> &Module {
        let is_new = callee_of(&self.module, call).is_none_or(|it| it.body.is_none());
        if is_new { &self.module } else { self.bodies }
    }

    /// Turns each `resume` into a branch to just after the `landingpad` of `pad`.
    fn resume_after(&mut self, pad: BlockId, inherited: &[Operand], resumes: Vec<(Operand, BlockId)>) {
        let count = inherited.len() + 1;
        let name = format!("{}.body", self.draft.body.blocks[pad].name);
        let rest = self.draft.split(pad, count, name);
        self.stacks.insert(rest, self.stacks.get(&pad).cloned().unwrap_or_default());
        let mut phis = Vec::new();
        for index in 0..count {
            let Instruction { result, ty, span, .. } =
                self.draft.body.blocks[pad].instructions[index].clone();
            let before = self.draft.add_value("caught".to_owned(), ty.clone(), span);
            self.draft.body.blocks[pad].instructions[index].result = Some(before);
            let resumed =
                resumes.iter().map(|(thrown, from)| (inherited.get(index).unwrap_or(thrown).clone(), *from));
            let incoming = resumed.chain([(Operand::Local(before), pad)]).collect();
            phis.push(Instruction { result, ty, ..Instruction::new(Op::Phi { incoming }, span) });
        }
        let branch = Instruction::new(Op::Br { target: rest }, phis[count - 1].span);
        self.draft.body.blocks[rest].instructions.splice(0..0, phis);
        for (_, block) in resumes {
            let instructions = &mut self.draft.body.blocks[block].instructions;
            instructions.pop();
            instructions.push(branch.clone());
        }
        self.draft.body.blocks[pad].instructions.push(branch);
    }
}

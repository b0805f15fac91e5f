//! Puts an inlined body, and its own funclets, into the funclet in which the call was made.

use refines_ir::{BlockId, Call, Function, Keyword, Op, Operand};
use refines_semantics::execute::has_sound_funclets;
use refines_semantics::model::Funclets;
use rustc_hash::FxHashSet;

use super::{Fidelity, Inliner, Site};
use crate::modules::program::body_of;

impl Inliner<'_> {
    /// Whether inlining hides no UB that has to do with funclets.
    pub(super) fn can_nest_funclets(&self, call: &Call, callee: &Function) -> bool {
        let caller = self.module.global(self.draft.header.id).as_function().filter(|it| it.body.is_some());
        let is_sound = |it: &Function| {
            it.personality.is_none() || !it.has_funclets() || has_sound_funclets(&self.module, body_of(it))
        };
        let resumes = |op: &Op| {
            matches!(op, Op::CatchSwitch { unwind: None, .. } | Op::CleanupRet { unwind: None, .. })
        };
        let is_barred = call.attributes.has(Keyword::NoUnwind) || callee.attributes.has(Keyword::NoUnwind);
        caller.is_none_or(is_sound)
            && is_sound(callee)
            && call.funclet().is_none_or(|it| it.as_local().is_some())
            && !(self.fidelity == Fidelity::Exact
                && is_barred
                && body_of(callee).instructions().any(|it| resumes(&it.op)))
    }

    /// `blocks` are the copies of the callee's, in order. Gives those from which no exception may go to the caller.
    pub(super) fn nest_funclets(&mut self, site: &Site<'_>, blocks: &[BlockId]) -> FxHashSet<BlockId> {
        if let Some((bundle, token)) = site.call.bundles.first().zip(site.call.funclet()) {
            for &block in blocks {
                for instruction in &mut self.draft.body.blocks[block].instructions {
                    match &mut instruction.op {
                        Op::CatchSwitch { parent, .. } | Op::CleanupPad { parent, .. }
                            if parent.as_local().is_none() =>
                        {
                            parent.clone_from(token);
                        }
                        Op::Call(call) | Op::Invoke { call, .. } => {
                            let is_inline = matches!(call.callee, Operand::InlineAsm(_))
                                || self.module.intrinsic_called(call).is_some();
                            if call.funclet().is_none() && !is_inline {
                                call.bundles.push(bundle.clone());
                            }
                        }
                        _ => {}
                    }
                }
            }
        }
        let body = body_of(site.callee);
        let funclets = Funclets::new(body);
        let copies = body.blocks.keys().zip(blocks);
        copies.filter(|&(block, _)| funclets.keeps_exceptions(body, block)).map(|(_, &copy)| copy).collect()
    }
}

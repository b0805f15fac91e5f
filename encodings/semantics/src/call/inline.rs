//! Calls of functions whose bodies are known.

use refines_ir::{BlockId, Keyword, TypeAttribute};
use refines_term::Term;

use super::CallSite;
use super::effects::Effects;
use crate::approximation::Approximation;
use crate::control::{Edge, Frame};
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::value::Value;

/// How deeply calls are followed.
const MAX_DEPTH: usize = 8;

impl<'m> Encoder<'_, 'm> {
    /// Executes the callee's body, if the linker cannot replace it and the call adds nothing to it.
    pub(super) fn inline(&mut self, site: &CallSite<'m>, handler: Option<BlockId>) -> Result<Option<Value>> {
        let Some(callee) = site.callee.filter(|callee| self.config.use_bodies && callee.body.is_some())
        else {
            return Ok(None);
        };
        let is_running =
            self.frame.callers.iter().chain([&self.frame.function]).any(|function| function.id == callee.id);
        let copies =
            |parameter: &refines_ir::Parameter| parameter.attributes.typed(TypeAttribute::ByVal).is_some();
        if self.module.global(callee.id).is_interposable()
            || is_running
            || self.frame.callers.len() >= MAX_DEPTH
            || callee.ty.variadic
            || callee.params.iter().any(copies)
            || self.adds_to_callee(site)
        {
            return Ok(None);
        }
        crate::screen::function(
            crate::config::Definition { module: self.module, function: callee },
            self.side,
        )?;
        if callee.params.iter().any(|parameter| parameter.attributes.has(Keyword::NoAlias)) {
            self.approximate_when(Term::TRUE, Approximation::InlinedNoAlias(callee.name.to_string()));
        }

        let mut frame = Frame::new(self.t, self.module, callee, |_| None);
        frame.callers = [&self.frame.callers[..], &[self.frame.function]].concat();
        let (caller, span, step) = (std::mem::replace(&mut self.frame, frame), self.span, self.step);
        let entry = self.state.clone();
        self.execute(site.args.clone())?;
        let finished = std::mem::replace(&mut self.frame, caller);
        (self.span, self.step) = (span, step);

        if let Some(Edge { state, .. }) = self.join(finished.unwinds) {
            self.state = state;
            finished.allocas.iter().for_each(|&id| self.set_lifetime(id, false));
            self.undefined_when(
                self.t.bool(site.has(Keyword::NoUnwind)),
                "the call unwinds, although it is not to",
            );
            self.unwind_when(Term::TRUE, self.state.exception.clone(), handler)?;
        }
        let Some(Edge { state, mut values }) = self.join(finished.returns) else {
            self.state = entry;
            self.stop_when(Term::TRUE);
            return Ok(Some(Value::new()));
        };
        self.state = state;
        // No pointer to them can be used again, so a later step of a loop may take their place.
        for id in finished.allocas {
            self.state.locals.remove(&id);
        }
        self.undefined_when(self.t.bool(site.has(Keyword::NoReturn)), "the call is noreturn, and returns");
        Ok(values.pop())
    }

    /// Whether the call site restricts the callee in a way that running its body would not check.
    fn adds_to_callee(&self, site: &CallSite<'m>) -> bool {
        let mut bare = site.call.clone();
        bare.attributes = refines_ir::Attributes::default();
        bare.args.iter_mut().for_each(|argument| argument.attributes = refines_ir::Attributes::default());
        bare.return_attributes = refines_ir::Attributes::default();
        let mut alone = Effects::of(
            &CallSite { instruction: site.instruction, call: &bare, callee: site.callee, args: Vec::new() },
            self.config.llvm_version,
        );
        let stated = Effects::of(site, self.config.llvm_version);
        (alone.may_unwind, alone.may_return) = (stated.may_unwind, stated.may_return);
        let passes_stack = site
            .args
            .iter()
            .flatten()
            .filter_map(|lane| lane.provenance)
            .any(|of| !self.local_candidates(of).is_empty());
        let has_escaped = self.state.locals.values().any(|local| local.escaped != Term::FALSE);
        alone.excess_over(&stated, |_| true).is_some()
            || !stated.may_use_stack && (passes_stack || has_escaped)
    }
}

//! Calls, and the other events that the environment takes part in.

mod claims;
mod effects;
mod event;
mod inline;
mod matching;
mod ordered;
mod pure;
mod response;
mod site;
mod special;
mod unknown;

use refines_ir::{BlockId, Call, Instruction, Keyword, Metadata};
use refines_term::Term;

pub(crate) use effects::{Effects, Use};
pub(crate) use event::{Event, Events};
pub(crate) use matching::exhaustive;
pub(crate) use pure::PureCalls;
pub(crate) use site::CallSite;

use crate::annotations::Lasting;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::memory::{Allocator, ObjectKind};
use crate::value::{Lane, Value};

impl<'m> Encoder<'_, 'm> {
    /// `call`, or `invoke` with its `handler`. The operands are the callee, the arguments and those
    /// of the bundles.
    pub(crate) fn call(
        &mut self,
        instruction: &'m Instruction,
        call: &'m Call,
        operands: &[Value],
        handler: Option<BlockId>,
    ) -> Result<Value> {
        let (args, bundled) = operands[1..].split_at(call.args.len());
        let named = call.direct_callee().and_then(|id| self.module.global(id).as_function());
        let named =
            named.or_else(|| self.function_at(*operands[0].first()?).filter(|callee| callee.ty == call.ty));
        let callee = named.filter(|callee| callee.is_intrinsic() || callee.ty == call.ty);
        if callee.is_some_and(|callee| {
            callee.body.is_some() && callee.calling_convention != call.calling_convention
        }) {
            self.undefined_when(Term::TRUE, "the call has another calling convention than the callee");
        }
        let mut site = CallSite { instruction, call, callee, args: args.to_vec() };
        for position in 0..args.len() {
            let ty = self.type_of(&call.args[position].value);
            self.apply_attributes(
                site.argument_attributes(position),
                &ty,
                &mut site.args[position],
                Lasting::Elsewhere,
            )?;
        }
        let pointer = match operands[0][..] {
            [pointer] if named.is_none() => Some(self.callable(instruction, pointer)?),
            _ => None,
        };

        let reached = self.active();
        let mut result = if let Some(result) = self.arc_call(&site, handler)? {
            result
        } else if let Some(name) = site.intrinsic() {
            self.intrinsic(name, &site, bundled, handler)?
        } else if let Some(result) = self.modelled_call(&site, handler)? {
            result
        } else {
            let result =
                self.unknown_call(&site, pointer.or(operands[0].first().copied()), bundled, handler)?;
            self.apply_fast_math(instruction.flags, &instruction.ty, result)?
        };
        self.finish_arc_call(&site, reached, &result)?;
        if self.active() == Term::FALSE {
            return self.poison(&instruction.ty);
        }
        self.require_kept_alive(&site);
        // What an allocator returns is there to be freed, whatever the release.
        let is_allocation = Allocator::of(&site).is_some()
            || site
                .return_attributes()
                .any(|attributes| attributes.has(Keyword::NoAlias) && !attributes.has(Keyword::NoFreeObj));
        let lasting = if is_allocation { Lasting::Elsewhere } else { Lasting::Afterwards };
        self.apply_attributes(site.return_attributes(), &instruction.ty, &mut result, lasting)?;
        Ok(result)
    }

    /// Up to LLVM 22, an argument stays dereferenceable until its call returns.
    fn require_kept_alive(&mut self, site: &CallSite<'m>) {
        if self.config.llvm_version >= 23 || site.intrinsic().is_some() || Allocator::of(site).is_some() {
            return;
        }
        for (position, value) in site.args.iter().enumerate() {
            if site.argument_attributes(position).any(|attributes| attributes.dereferenceable().is_some()) {
                let (t, place) = (self.t, self.place(self.space_of(site, position), value[0]));
                let is_stack =
                    self.world.objects.is_kind(t, place.provenance, |kind| kind == ObjectKind::Stack);
                let is_kept = t.or(is_stack, self.world.is_alive(t, &self.state, place.provenance));
                self.undefined_when(t.not(is_kept), "the call frees a dereferenceable argument");
            }
        }
    }

    /// Whether a call may combine its arguments into one value, so that they need picks of their own.
    pub(crate) fn computes_from_arguments(&self, call: &Call) -> bool {
        let callee = call.direct_callee().and_then(|id| self.module.global(id).as_function());
        callee
            .is_some_and(|callee| callee.is_intrinsic() || crate::library::is_library_function(&callee.name))
    }

    /// The result of a call of something other than an intrinsic, if its meaning is known.
    fn modelled_call(&mut self, site: &CallSite<'m>, handler: Option<BlockId>) -> Result<Option<Value>> {
        if !site.call.bundles.is_empty() {
            return Ok(None);
        }
        // One object cannot stand for those of all iterations.
        if let Some(allocator) = Allocator::of(site).filter(|_| !self.is_in_cut_loop()) {
            return self.heap_call(site, allocator, handler).map(Some);
        }
        if let Some(result) = self.library_call(site)? {
            return Ok(Some(result));
        }
        let (flags, ty) = (site.instruction.flags, &site.instruction.ty);
        self.inline(site, handler)?.map(|result| self.apply_fast_math(flags, ty, result)).transpose()
    }

    /// Has the UB of calling through a pointer, and gives its one value.
    fn callable(&mut self, instruction: &Instruction, pointer: Lane) -> Result<Lane> {
        let t = self.t;
        let pointer = self.require_defined(pointer, "the callee is poison", "the callee is undef");
        if !self.null_is_valid(self.layout().program_address_space()) {
            self.undefined_when(t.is_zero(pointer.bits), "the callee is null");
        }
        if let Some(attachment) = instruction.attachment("callees") {
            let mut listed = Term::FALSE;
            for callee in
                self.module.node(attachment.node).operands().iter().filter_map(Metadata::as_constant)
            {
                listed = t.or(listed, t.eq(self.constant(callee)?[0].bits, pointer.bits));
            }
            self.at(attachment.span, |encoder| {
                encoder.undefined_when(t.not(listed), "the callee is not among !callees")
            });
        }
        Ok(pointer)
    }
}

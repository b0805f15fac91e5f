//! Executes the calls of the runtime, and those that a bundle attaches to another call.

use refines_ir::{BlockId, Call, Instruction, Keyword, Metadata, ModRef, Operand};
use refines_term::Term;

use super::runtime::{Change, Role};
use super::trace::Action;
use crate::approximation::Approximation;
use crate::call::{CallSite, Effects, Event};
use crate::config::Definition;
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::memory::AliasId;
use crate::value::{Lane, Value, scalar};

/// The tag of the bundle that names a function to call on the result.
pub(crate) const ATTACHED_CALL: &str = "clang.arc.attachedcall";

/// The module flag with the no-op instruction that tells a callee that its result will be accepted.
const MARKER_FLAG: &str = "clang.arc.retainAutoreleasedReturnValueMarker";

impl<'m> Encoder<'_, 'm> {
    /// The result of a call, if it is one of the runtime.
    pub(crate) fn arc_call(
        &mut self,
        site: &CallSite<'m>,
        handler: Option<BlockId>,
    ) -> Result<Option<Value>> {
        if self.world.arc.is_none() || !site.call.bundles.is_empty() {
            return Ok(None);
        }
        if self.is_hand_off_marker(site.call) {
            return Ok(Some(Value::new()));
        }
        let Some(role) = site.callee.and_then(Role::of) else { return Ok(None) };
        if site.has(Keyword::NoReturn) || role != Role::Nothing && site.call.attributes.memory().is_some() {
            return self.unsupported("an attribute that restricts a call of the Objective-C runtime");
        }
        let result = match role {
            Role::Counts(changes) => {
                self.check_promises_around(site)?;
                self.count(site.instruction, changes, site.args[0][0]);
                if site.instruction.ty.is_void() { Value::new() } else { site.args[0].clone() }
            }
            Role::StoreStrong => self.store_strong(site).map(|()| Value::new())?,
            Role::PoolPush | Role::PoolPop => self.pool(site, role, handler)?,
            Role::Cast => site.args[0].clone(),
            Role::UseMarker => {
                site.args.iter().flatten().for_each(|&lane| self.note(Action::Keep(lane)));
                Value::new()
            }
            Role::Nothing => Value::new(),
            Role::Weak(places) => {
                for place in &site.args[..places] {
                    let place = self.require_defined(place[0], "the place is poison", "the place is undef");
                    self.undefined_when(
                        self.t.is_zero(place.bits),
                        "the place of the weak reference is null",
                    );
                }
                self.runtime_event(site, handler)?
            }
            Role::CopyBlock => {
                let block =
                    self.require_defined(site.args[0][0], "the block is poison", "the block is undef");
                let is_null = self.t.is_zero(block.bits);
                self.choose(&[is_null, self.t.not(is_null)], |encoder, arm| match arm {
                    0 => Ok(scalar(block)),
                    _ => encoder.runtime_event(site, handler),
                })?
            }
            Role::Lock => self.runtime_event(site, handler)?,
        };
        Ok(Some(result))
    }

    /// Does what ARC adds after a call that was reached when `reached` holds.
    pub(crate) fn finish_arc_call(
        &mut self,
        site: &CallSite<'m>,
        reached: Term,
        result: &[Lane],
    ) -> Result<()> {
        if site.instruction.attachment("clang.arc.no_objc_arc_exceptions").is_some() {
            let unwinds = self.t.and(reached, self.t.not(self.active()));
            self.note(Action::Abandon(unwinds));
        }
        for bundle in site.call.bundles.iter().filter(|bundle| bundle.tag == ATTACHED_CALL) {
            let attached = bundle.operands.first().and_then(|operand| operand.as_constant()?.as_global());
            match attached.and_then(|id| Role::of(self.module.global(id).as_function()?)) {
                Some(Role::Counts(changes)) => {
                    result.iter().for_each(|&object| self.count(site.instruction, changes, object));
                }
                _ => return self.at(bundle.span, |encoder| encoder.unsupported("this attached call")),
            }
        }
        Ok(())
    }

    fn is_hand_off_marker(&self, call: &Call) -> bool {
        let marker = self.module.module_flag(MARKER_FLAG).and_then(Metadata::as_str);
        matches!(&call.callee, Operand::InlineAsm(asm) if Some(asm.template.as_str()) == marker)
            && call.args.is_empty()
            && call.ty.result.is_void()
    }

    /// Changes the count of an object. Null has none, and nor has a global that is marked inert.
    fn count(&mut self, instruction: &Instruction, changes: &[Change], object: Lane) {
        if self.active() == Term::FALSE {
            return;
        }
        let t = self.t;
        let object = self.require_defined(object, "the object is poison", "the object is undef");
        let known = object.provenance.into_iter().flat_map(|of| self.world.objects.candidates(t, of));
        let is_inert = t.any(known.filter_map(|(id, is)| {
            let global = self.module.find_global(self.world.objects.get(id).name.strip_prefix('@')?)?;
            self.module.global(global).as_variable()?.attributes.string("objc_arc_inert").map(|_| is)
        }));
        let object = Lane { bits: t.ite(is_inert, t.zero(t.width(object.bits)), object.bits), ..object };
        let is_imprecise = instruction.attachment("clang.imprecise_release").is_some();
        for &change in changes {
            let change =
                if change == Change::Release && is_imprecise { Change::ImpreciseRelease } else { change };
            self.note(Action::Count(change, object));
        }
    }

    fn store_strong(&mut self, site: &CallSite<'m>) -> Result<()> {
        self.check_promises_around(site)?;
        let (slot, new, ty) = (site.args[0][0], &site.args[1], self.type_of(&site.call.args[1].value));
        let size = self.store_size(&ty);
        let (align, plain) = (self.layout().abi_align(&ty), self.world.undefs.plain_lane(self.t, slot));
        let is_misaligned = self.is_misaligned(plain, align);
        self.approximate_when(is_misaligned, Approximation::ArcMisalignedStore);
        let place = self.access(0, slot, self.amount(size), align, ModRef::READ_WRITE, AliasId::NONE);
        let old = self.load(place, &ty)?;
        self.note(Action::Use(slot));
        self.count(site.instruction, &[Change::Retain], new[0]);
        self.store(place, &ty, new)?;
        self.note(Action::Lend(new[0]));
        self.count(site.instruction, &[Change::Release], old[0]);
        Ok(())
    }

    /// A push or a pop. They are events, unless nothing can come into the pool between them.
    fn pool(&mut self, site: &CallSite<'m>, role: Role, handler: Option<BlockId>) -> Result<Value> {
        if self.bounds_empty_pool(site.instruction) {
            return self.poison(&site.instruction.ty);
        }
        if role == Role::PoolPop {
            self.note(Action::Pop(site.args[0][0].bits));
        }
        let token = self.runtime_event(site, handler)?;
        token.iter().for_each(|token| self.note(Action::Push(token.bits)));
        Ok(token)
    }

    /// Whether an instruction pushes or pops a pool within one block, with only retains, releases and
    /// such pools in between. The pop must be the only use of the push.
    fn bounds_empty_pool(&self, wanted: &Instruction) -> bool {
        let body = self.frame.body;
        let mut open: Vec<&Instruction> = Vec::new();
        for instruction in &body.blocks[self.frame.block].instructions {
            let Some(call) = instruction.op.as_call() else { continue };
            match Role::of_call(self.module, call) {
                Some(Role::PoolPush) => open.push(instruction),
                Some(Role::PoolPop) => {
                    let token = call.args.first().and_then(|argument| argument.value.as_local());
                    let operands = body.instructions().flat_map(Instruction::operands);
                    let uses = operands.filter(|operand| operand.as_local() == token).count();
                    match open.pop().filter(|push| token.is_some() && push.result == token && uses == 1) {
                        Some(push) if [push.span, instruction.span].contains(&wanted.span) => return true,
                        Some(_) => {}
                        None => open.clear(),
                    }
                }
                Some(Role::Counts(changes)) if !changes.iter().any(|change| change.is_autorelease()) => {}
                Some(Role::Cast | Role::UseMarker | Role::Nothing) => {}
                _ => open.clear(),
            }
        }
        false
    }

    /// A call that is known only as an event. If the two sides make different numbers of such calls,
    /// the reason may lie in what the model leaves out.
    fn runtime_event(&mut self, site: &CallSite<'m>, handler: Option<BlockId>) -> Result<Value> {
        let name = site.name().expect("the callee is known");
        if calls_of(self.world.source, name) != calls_of(self.world.target, name) {
            self.world.approximate(Term::TRUE, Approximation::ArcUnmodelledCall(name.to_string()));
        }
        let event = self.runtime_call_event(site)?;
        self.event(event, handler)
    }

    /// A call of the runtime as an event. None of them unwinds.
    fn runtime_call_event(&mut self, site: &CallSite<'m>) -> Result<Event> {
        let stated = Effects::of(site, self.config.llvm_version);
        self.call_event(site, "runtime".to_owned(), Effects { may_unwind: false, ..stated }, &[])
    }

    /// Has the UB of attributes that only the target has, and that no call of the runtime can keep.
    fn check_promises_around(&mut self, site: &CallSite<'m>) -> Result<()> {
        let event = self.runtime_call_event(site)?;
        self.check_own_promises(&event);
        Ok(())
    }
}

/// How many calls of the function with that name a definition has.
fn calls_of(Definition { module, function }: Definition<'_>, name: &str) -> usize {
    let instructions = function.body.iter().flat_map(|body| body.instructions());
    let callees = instructions.filter_map(|instruction| instruction.op.as_call()?.direct_callee());
    callees.filter(|&callee| module.global(callee).name == name).count()
}

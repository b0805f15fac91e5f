//! Calls of functions that are known only by their attributes.

use refines_ir::{AttributeKind, BlockId, Instruction, Keyword, Metadata, Op, Operand, Type, TypeAttribute};
use refines_term::Term;
use rustc_hash::FxHashMap;

use super::CallSite;
use super::effects::{Effects, Use};
use super::event::Event;
use crate::approximation::Approximation;
use crate::assumption::Assumption;
use crate::config::{Config, Definition, Side};
use crate::encoder::Encoder;
use crate::encoding::Result;
use crate::value::{Lane, Value, scalar};

/// The name that stands for either function of the pair, when it calls itself.
const ITSELF: &str = "";

/// For each function that is called by name, what the least restricted of its calls may do.
pub(super) fn effects_by_callee(definition: Definition<'_>, config: &Config) -> FxHashMap<String, Effects> {
    let mut all: FxHashMap<String, Effects> = FxHashMap::default();
    // A callee's body may hold further calls.
    let instructions =
        definition.function.body.iter().filter(|_| !config.use_bodies).flat_map(|body| body.instructions());
    for (instruction, call) in
        instructions.filter_map(|instruction| Some((instruction, instruction.op.as_call()?)))
    {
        let Some(callee) = call.direct_callee().and_then(|id| definition.module.global(id).as_function())
        else {
            continue;
        };
        if !callee.is_intrinsic() {
            let site = CallSite {
                instruction,
                call,
                callee: Some(callee).filter(|callee| callee.ty == call.ty),
                args: Vec::new(),
            };
            let effects = Effects::of(&site, config.llvm_version);
            let joined = all.remove(&callee.name).map_or(effects.clone(), |earlier| earlier.join(&effects));
            all.insert(callee.name.clone(), joined);
        }
    }
    all
}

impl<'m> Encoder<'_, 'm> {
    /// A call of `callee`, which inline assembly does not have, with the operands of its bundles.
    pub(crate) fn unknown_call(
        &mut self,
        site: &CallSite<'m>,
        callee: Option<Lane>,
        bundled: &[Value],
        handler: Option<BlockId>,
    ) -> Result<Value> {
        let mut stated = Effects::of(site, self.config.llvm_version);
        let mut kind = format!("call {:?}", site.call.calling_convention);
        if let Operand::InlineAsm(asm) = &site.call.callee {
            kind = format!("{asm:?}");
            stated.may_unwind &= asm.unwind;
            if asm.side_effect {
                stated.memory =
                    stated.memory.with(refines_ir::Location::Inaccessible, refines_ir::ModRef::READ_WRITE);
            }
        }
        let may_be_known = callee
            .and_then(|lane| lane.provenance)
            .is_some_and(|of| site.callee.is_none() && of.reach.has_known());
        let doubt = self
            .doubt_about(site)
            .or_else(|| may_be_known.then_some(Approximation::IndirectCalleeAttributes));
        let at_site =
            Effects::of(&CallSite { callee: None, args: Vec::new(), ..*site }, self.config.llvm_version);
        let may_merge = stated.is_idempotent().then_some(Approximation::MergedWritingCalls);
        let event = self.call_event(site, kind, stated, bundled)?;
        let (size, space) = (event.fresh_size, event.result.address_space());
        let event = Event { callee, at_site: Some(at_site), doubt: doubt.clone().or(may_merge), ..event };
        let mut result = self.happen(event, handler)?;
        if let (Some(size), Some(space), [pointer]) = (size, space, &mut result[..]) {
            *pointer = self.require_defined(
                *pointer,
                "an allocsize result is poison",
                "an allocsize result is undef",
            );
            self.require_readable(space, *pointer, size, self.t.is_nonzero(pointer.bits));
        }
        doubt.into_iter().for_each(|reason| self.approximate_when(Term::TRUE, reason));
        Ok(result)
    }

    /// Lets a call happen: as an event if it may write, and otherwise as a function.
    pub(crate) fn happen(&mut self, event: Event, handler: Option<BlockId>) -> Result<Value> {
        if event.effects.writes() { self.event(event, handler) } else { self.pure_call(event, handler) }
    }

    /// The event of a call whose attributes allow `stated`.
    pub(crate) fn call_event(
        &mut self,
        site: &CallSite<'m>,
        mut kind: String,
        mut stated: Effects,
        bundled: &[Value],
    ) -> Result<Event> {
        let (t, call) = (self.t, site.call);
        let mut operands: Vec<(Type, Value)> = call
            .args
            .iter()
            .map(|argument| self.type_of(&argument.value))
            .zip(site.args.iter().cloned())
            .collect();
        for (position, operand) in operands.iter_mut().enumerate() {
            if let Some(ty) = site
                .argument_attributes(position)
                .find_map(|attributes| attributes.typed(TypeAttribute::ByVal))
            {
                *operand = (Type::int(8), scalar(self.copied_byte(site, position, ty)?));
            }
        }
        let mut bundled = bundled.iter().cloned();
        for bundle in &call.bundles {
            let values: Vec<Value> = bundled.by_ref().take(bundle.operands.len()).collect();
            if bundle.tag == crate::arc::ATTACHED_CALL {
                continue;
            }
            if !["deopt", "convergencectrl", "kcfi", "ptrauth"].contains(&bundle.tag.as_str()) {
                return self.at(bundle.span, |encoder| {
                    encoder.unsupported(format!("the operand bundle \"{}\"", bundle.tag))
                });
            }
            kind = format!("{kind} {} {}", bundle.tag, bundle.operands.len());
            operands.extend(bundle.operands.iter().map(|operand| self.type_of(operand)).zip(values));
        }
        stated.uses.resize(operands.len(), Use::through(refines_ir::ModRef::READ));
        stated.promises.extend(self.aliasing_promises(site.instruction).into_iter().map(|kind| (None, kind)));
        if site.has(Keyword::Convergent) {
            self.world.assume(Assumption::Convergence);
        }

        let global = site.name().or(call.direct_callee().map(|id| self.module.global(id).name.as_str()));
        let mut effects = stated.clone();
        if let Some(in_source) = global
            .and_then(|name| self.world.events.in_source.get(name))
            .filter(|_| self.side == Side::Target)
        {
            effects.restrict(in_source);
        }
        let caller = &self.world.source.function.attributes;
        effects.may_halt &= !caller.has(Keyword::WillReturn);
        effects.may_unwind &= !(caller.has(Keyword::NoUnwind) && self.world.events.exception_type.is_none());

        let is_itself =
            |name: &str| [self.world.source, self.world.target].iter().any(|side| side.function.name == name);
        let name = global
            .map(|name| if is_itself(name) { ITSELF } else { site.intrinsic().unwrap_or(name) }.to_owned());
        let factor = |position: u32| site.args.get(position as usize).map(|value| value[0].bits);
        let sizes = site
            .attributes()
            .find_map(|attributes| attributes.alloc_size())
            .and_then(|(size, count)| Some((factor(size)?, count.and_then(factor))));
        let fresh_size = sizes.map(|(size, count)| {
            let [size, count] = [size, count.unwrap_or(self.amount(1))]
                .map(|term| t.resize(self.world.undefs.plain(t, term), self.world.objects.address_width));
            t.mul(size, count)
        });
        let details = self.details_of(site);
        Ok(Event {
            name,
            effects,
            fresh_size,
            details,
            ..Event::new(kind, operands, site.instruction.ty.clone(), stated)
        })
    }

    /// The aliasing metadata of a call, which the target may not add to: one entry for each scope or
    /// type, by its name and by how many of that name came before.
    fn aliasing_promises(&self, instruction: &Instruction) -> Vec<AttributeKind> {
        let (module, mut promises) = (self.module, Vec::new());
        for attachment in instruction
            .metadata
            .iter()
            .filter(|attachment| matches!(&*attachment.kind, "noalias" | "alias.scope" | "tbaa"))
        {
            let mut counts: FxHashMap<&str, u32> = FxHashMap::default();
            for node in module.node(attachment.node).operands().iter().filter_map(Metadata::as_node) {
                let name = module.node(node).operands().iter().find_map(Metadata::as_str).unwrap_or("");
                let count = counts.entry(name).and_modify(|count| *count += 1).or_default();
                promises.push(AttributeKind::String {
                    key: format!("!{}", attachment.kind).into(),
                    value: format!("{name} {count}").into(),
                });
            }
        }
        promises
    }

    /// The byte at the probe of the copy that a `byval` argument makes.
    fn copied_byte(&mut self, site: &CallSite<'m>, position: usize, ty: &Type) -> Result<Lane> {
        let (t, len) = (self.t, self.amount(self.layout().alloc_size(ty)));
        let start = self.access_argument(site, position, len, refines_ir::ModRef::READ)?;
        let offset = self.world.objects.probe.address;
        let byte = self
            .read(crate::memory::Place { address: t.add(start.address, offset), align: 1, ..start }, 1, true)?
            .lane;
        self.escape_contents(start.provenance);
        Ok(byte.or_poison(t, t.uge(offset, len)))
    }

    fn details_of(&self, site: &CallSite<'m>) -> Vec<(&'static str, String)> {
        let passing = |position| {
            site.argument_attributes(position)
                .map(|attributes| crate::screen::abi(attributes).collect::<Vec<_>>())
        };
        let joined =
            |position| passing(position).reduce(|a, b| a.into_iter().zip(b).map(|(a, b)| a.or(b)).collect());
        let mut details = vec![(
            "how arguments are passed",
            format!("{:?}", (0..site.args.len()).map(joined).collect::<Vec<_>>()),
        )];
        if let Op::Invoke { unwind, .. } = site.instruction.op {
            let mut instructions = self.frame.body.blocks[unwind].instructions.iter();
            let clauses = instructions.find_map(|instruction| match &instruction.op {
                Op::LandingPad { clauses, .. } => Some(clauses),
                _ => None,
            });
            let text = |clause: &refines_ir::Clause| match clause
                .value
                .as_constant()
                .and_then(|constant| constant.as_global())
            {
                Some(id) => self.module.global(id).name.clone(),
                None => format!("{} {}", clause.is_filter, self.type_of(&clause.value)),
            };
            details.push((
                "the clauses of a landing pad",
                clauses.into_iter().flatten().map(text).collect::<Vec<_>>().join(", "),
            ));
        }
        details
    }

    /// Why a callee may be more restricted than its attributes say.
    fn doubt_about(&mut self, site: &CallSite<'m>) -> Option<Approximation> {
        let global = self.module.global(site.callee.map(|callee| callee.id).or(site.call.direct_callee())?);
        let Some(callee) = site.callee else {
            // A message send takes the type of the method that it finds.
            let is_message = global.name.starts_with("objc_msgSend");
            return (!is_message).then(|| Approximation::CalleeTypeMismatch(global.name.to_string()));
        };
        if callee.body.is_some() && !global.is_interposable() {
            self.world.ignored_bodies = true;
            return Some(Approximation::UnusedBody(callee.name.to_string()));
        }
        if site.attributes().any(|attributes| attributes.alloc_kind().is_some()) {
            return Some(Approximation::UnknownAllocator(callee.name.to_string()));
        }
        if site.has(Keyword::Speculatable) && Effects::of(site, self.config.llvm_version).writes() {
            return Some(Approximation::SpeculatableWriter(callee.name.to_string()));
        }
        let is_known = self.is_builtin(site) || crate::memory::Allocator::of(site).is_some();
        is_known.then(|| Approximation::UnmodelledLibraryFunction(callee.name.to_string()))
    }
}

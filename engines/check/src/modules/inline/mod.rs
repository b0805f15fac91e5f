//! Puts the bodies of callees in the place of calls.

use super::pointers::{Role, uses_in};
mod funclets;
mod unwinding;

use refines_ir::{
    AttributeKind, Attributes, BlockId, Body, Call, ConstantKind, Draft, Function, GlobalId, Instruction,
    Keyword, Metadata, Module, Op, Operand, Span, TailKind, Type, TypeAttribute, TypeKind, ValueId,
};
use refines_semantics::roles::{self, Purpose};
use rustc_hash::{FxHashMap, FxHashSet};

use super::build::{self, has, integer, only, union};
use super::program::{body_of, callee_of, calls_in};
use super::promises::{is_promise, is_value_fact, lists, lists_mut};
use super::scopes;

/// The most instructions that inlining may add to a function.
const MAX_GROWTH: usize = 20_000;

/// What the result must have to do with the function as it was.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fidelity {
    /// It refines it. This is enough for the source of a proof.
    Refining,
    /// It does the same, provided that each inlined callee keeps the promises that [`without_promises`] drops.
    Exact,
}

/// What to do with a call.
pub(super) enum Choice {
    Keep,
    Inline,
    /// Take it to be UB.
    Cut,
}

/// A function into which calls are being inlined.
pub(super) struct Inliner<'a> {
    /// The module of the result, which gains declarations and metadata. It is a copy of `bodies`, but for headers.
    pub module: Module,
    bodies: &'a Module,
    pub draft: Draft,
    fidelity: Fidelity,
    /// By block, the callees that are running there, the outermost first.
    stacks: FxHashMap<BlockId, Vec<GlobalId>>,
    pub inlined: Vec<GlobalId>,
    growth: usize,
}

/// Where a call is, and what it is.
struct Site<'c> {
    instruction: Instruction,
    call: Call,
    callee: &'c Function,
}

impl<'a> Inliner<'a> {
    pub fn new(module: &Module, bodies: &'a Module, draft: Draft, fidelity: Fidelity) -> Self {
        Self {
            module: module.clone(),
            bodies,
            draft,
            fidelity,
            stacks: FxHashMap::default(),
            inlined: Vec::new(),
            growth: 0,
        }
    }

    /// Each instruction, in the order of the text.
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.draft.order.iter().flat_map(|&block| &self.draft.body.blocks[block].instructions)
    }

    /// Asks `choose` about each call of a function with a body, in the order of the text, those that inlining
    /// brings in included. It is given the callees that are running. A call that cannot be inlined stays.
    pub fn run(&mut self, mut choose: impl FnMut(&Function, &[GlobalId]) -> Choice) {
        let mut place = 0;
        while let Some(&block) = self.draft.order.get(place) {
            place += 1;
            let stack = self.stacks.get(&block).cloned().unwrap_or_default();
            for index in 0..self.draft.body.blocks[block].instructions.len() {
                let instruction = &self.draft.body.blocks[block].instructions[index];
                let Some(call) = instruction.op.as_call() else { continue };
                let Some(callee) = self.defined_callee(call) else { continue };
                match choose(callee, &stack) {
                    Choice::Inline if self.can_inline(instruction, call, callee) => {
                        let site = Site { instruction: instruction.clone(), call: call.clone(), callee };
                        self.inline(block, index, &site, &stack);
                    }
                    Choice::Cut => {
                        let end = Instruction::new(Op::Unreachable, instruction.span);
                        let rest = self.draft.split(block, index, "cut".to_owned());
                        self.draft.order.retain(|&it| it != rest);
                        self.draft.body.blocks[block].instructions.push(end);
                    }
                    _ => continue,
                }
                break;
            }
        }
    }

    /// The callee, if it has a body that the linker cannot replace by something else.
    pub fn defined_callee(&self, call: &Call) -> Option<&'a Function> {
        let callee = callee_of(&self.module, call).filter(|it| it.body.is_some())?;
        let global = self.bodies.global(callee.id);
        global.as_function().filter(|_| !global.is_interposable())
    }

    fn can_inline(&self, instruction: &Instruction, call: &Call, callee: &Function) -> bool {
        let (caller, body) = (&self.draft.header, body_of(callee));
        let is_movable = |(block, it): (BlockId, &Instruction)| match &it.op {
            Op::Alloca { count, inalloca, swifterror, .. } => {
                block == body.entry() && count.as_constant().is_some() && !inalloca && !swifterror
            }
            Op::IndirectBr { .. } | Op::CallBr { .. } => false,
            _ => true,
        };
        // An argument that is copied must not change before it is passed on.
        let may_forward = self.fidelity == Fidelity::Refining
            && (call
                .args
                .iter()
                .skip(callee.params.len())
                .all(|it| it.attributes.typed(TypeAttribute::ByVal).is_none())
                || body.instructions().count() == 2);
        let is_about_frame = |call: &Call| {
            call.tail == Some(TailKind::MustTail) && !may_forward
                || self.bodies.intrinsic_called(call).is_some_and(|name| {
                    ["va_start", "localescape", "sponentry", "experimental.deoptimize", "experimental.guard"]
                        .contains(&name)
                        || name.ends_with("address") && !name.starts_with("threadlocal")
                        || name.starts_with("coro.")
                })
        };
        let site_lists = || {
            [&call.attributes, &call.return_attributes]
                .into_iter()
                .chain(call.args.iter().map(|it| &it.attributes))
        };
        let is_copied = |attributes: &Attributes| attributes.typed(TypeAttribute::ByVal).cloned();
        let space = self.bodies.layout().alloca_address_space();
        let are_copied_alike = call.args.iter().zip(&callee.params).all(|(argument, parameter)| {
            let (stated, declared) = (is_copied(&argument.attributes), is_copied(&parameter.attributes));
            (stated.is_none() || stated == declared)
                && (declared.is_none() || parameter.ty.address_space() == Some(space))
        });
        let adds_nothing = || {
            site_lists().zip(lists(callee)).all(|(stated, declared)| {
                let is_lost = |kind: &AttributeKind| {
                    is_promise(kind)
                        || matches!(
                            roles::of_attribute(kind),
                            roles::Role::MustBeEqual(Purpose::Abi | Purpose::Promise)
                        )
                };
                stated.kinds().all(|kind| !is_lost(kind) || *kind == NO_UNWIND || has(declared, kind))
            }) && instruction.flags.is_empty()
                && call.args.len() == callee.params.len()
                && (call.tail != Some(TailKind::Tail) || !self.has_locals())
                && instruction
                    .metadata
                    .iter()
                    .all(|it| ["dbg", "prof", "noalias", "alias.scope"].contains(&&*it.kind))
                && callee.attributes.alloc_kind().is_none()
                && callee.attributes.alloc_size().is_none()
                && !self.may_leave_dangling(instruction, callee)
                && !(may_skip_pad(callee)
                    && (call.attributes.has(Keyword::NoUnwind) || callee.attributes.has(Keyword::NoUnwind)))
        };
        self.growth < MAX_GROWTH
            && !matches!(instruction.op, Op::CallBr { .. })
            && (call.ty == callee.ty && call.calling_convention == callee.calling_convention)
            && !call.has_bundles_for_callee()
            && self.can_nest_funclets(call, callee)
            && call.tail != Some(TailKind::MustTail)
            && instruction.unknown_flags.is_empty()
            && are_copied_alike
            && !site_lists().chain(lists(callee)).flat_map(Attributes::kinds).any(is_obstacle)
            && modes(caller) == modes(callee)
            && (caller.personality.is_none()
                || callee.personality.is_none()
                || caller.personality == callee.personality)
            && (callee.gc.is_none() && callee.prologue.is_none())
            && body.blocks.values().all(|it| !self.bodies.has_block_address(callee.id, &it.name))
            && body
                .blocks
                .iter()
                .flat_map(|(id, block)| block.instructions.iter().map(move |it| (id, it)))
                .all(is_movable)
            && !calls_in(callee).any(is_about_frame)
            && !callee.throws_by_resuming()
            && (self.fidelity == Fidelity::Refining || adds_nothing())
    }

    /// Whether a pointer to a local of the callee may outlast the call. Once inlined, using it would not be UB.
    fn may_leave_dangling(&self, site: &Instruction, callee: &Function) -> bool {
        let slots = body_of(callee).instructions().filter(|it| matches!(it.op, Op::Alloca { .. }));
        let mut uses =
            slots.filter_map(|it| it.result).flat_map(|it| uses_in(self.bodies, callee, &Operand::Local(it)));
        let may_unwind = site.op.is_terminator() && !callee.attributes.has(Keyword::NoUnwind);
        uses.any(|it| it.role == Role::Returned || may_unwind && it.may_capture(self.bodies))
    }

    /// Whether the function has a stack of its own, which a `tail` call must not reach.
    fn has_locals(&self) -> bool {
        self.instructions().any(|it| matches!(it.op, Op::Alloca { .. }))
            || self.draft.header.params.iter().any(|it| it.attributes.typed(TypeAttribute::ByVal).is_some())
    }

    fn inline(&mut self, block: BlockId, index: usize, site: &Site<'_>, stack: &[GlobalId]) {
        let (callee, span) = (site.callee, site.instruction.span);
        self.take_header(callee);
        let exit = self.draft.split(block, index, format!("{}.exit", callee.name));
        self.stacks.insert(exit, stack.to_vec());
        let mut body = body_of(callee).clone();
        let is_refining = self.fidelity == Fidelity::Refining;
        let mut prelude = Vec::new();
        for list in scopes::renew(&mut self.module, callee, &mut body, &site.instruction, is_refining) {
            let list = (Type::new(TypeKind::Metadata), Operand::Metadata(Metadata::Node(list)));
            prelude.push(self.effect(scopes::DECLARATION, vec![list], span));
        }
        let (mut blocks, parameters) = self.copy_in(body, callee.params.len());

        // The callee's locals join the caller's, and live for as long as the call did.
        let entry = &mut self.draft.body.blocks[blocks[0]].instructions;
        let (mut slots, rest): (Vec<_>, _) =
            std::mem::take(entry).into_iter().partition(|it| matches!(it.op, Op::Alloca { .. }));
        *entry = rest;
        let mut filling = Vec::new();
        let arguments: Vec<Operand> =
            (0..parameters.len()).map(|at| self.pass(site, at, &mut slots, &mut filling)).collect();
        let locals: Vec<ValueId> = slots.iter().filter_map(|it| it.result).collect();
        let marked = self.marked_locals(&blocks);
        for &local in locals.iter().filter(|it| !marked.contains(it)) {
            prelude.push(self.marker("lifetime.start", local, span));
        }
        prelude.extend(filling);
        prelude.push(Instruction::new(Op::Br { target: blocks[0] }, span));
        self.draft.body.blocks[block].instructions.extend(prelude);
        self.draft.body.blocks[self.draft.order[0]].instructions.splice(0..0, slots);
        self.restate_calls(site, &blocks, &parameters);
        let closed = self.nest_funclets(site, &blocks);
        // Locals are shared by the passes of a loop from now on, so accesses of them are not parallel.
        if is_refining && locals.is_empty() {
            self.join_access_group(site, &blocks);
        }
        for &copy in &blocks {
            for operand in
                self.draft.body.blocks[copy].instructions.iter_mut().flat_map(|it| it.op.operands_mut())
            {
                if let Some(position) = parameters.iter().position(|&it| operand.as_local() == Some(it)) {
                    *operand = arguments[position].clone();
                }
            }
        }
        let place = self.draft.order.iter().position(|&it| it == exit).expect("the exit is in the order");
        self.draft.order.splice(place..place, blocks.iter().copied());

        let ending: Vec<ValueId> =
            locals.into_iter().filter(|it| !is_refining || !marked.contains(it)).collect();
        let mut after = self.join_returns(site, &blocks, exit, &ending);
        if let Op::Invoke { normal, .. } = site.instruction.op {
            after.push(Instruction::new(Op::Br { target: normal }, span));
        }
        self.draft.body.blocks[exit].instructions.splice(0..1, after);
        // This splits blocks, so the phi of the result must be in its place.
        if let Op::Invoke { unwind, .. } = site.instruction.op {
            self.unwind_to(unwind, exit, &mut blocks, &closed);
        }
        self.stacks.extend(blocks.into_iter().map(|it| (it, [stack, &[callee.id]].concat())));
    }

    /// What the caller's header must say once it holds the callee's code.
    fn take_header(&mut self, callee: &Function) {
        let header = &mut self.draft.header;
        header.personality = header.personality.take().or_else(|| callee.personality.clone());
        let makes_progress =
            callee.attributes.has(Keyword::MustProgress) || callee.attributes.has(Keyword::WillReturn);
        if self.fidelity == Fidelity::Refining && !makes_progress {
            header.attributes =
                only(&header.attributes, |it| *it != AttributeKind::Keyword(Keyword::MustProgress));
        }
        self.inlined.push(callee.id);
        self.growth += body_of(callee).instructions().count();
    }

    /// Adds the blocks and values of `body` to the draft. Gives the blocks, and the values of the parameters.
    fn copy_in(&mut self, body: Body, parameters: usize) -> (Vec<BlockId>, Vec<ValueId>) {
        let renamed = |name: &str| format!("{name}.i");
        let values: FxHashMap<ValueId, ValueId> = body
            .values
            .iter()
            .map(|(id, it)| (id, self.draft.add_value(renamed(&it.name), it.ty.clone(), it.span)))
            .collect();
        let parameters = (0..parameters).map(|position| values[&body.argument(position)]).collect();
        let (mut images, mut blocks) = (FxHashMap::default(), Vec::new());
        for (id, block) in body.blocks {
            blocks
                .push(self.draft.body.blocks.push(refines_ir::Block { name: renamed(&block.name), ..block }));
            images.insert(id, blocks[blocks.len() - 1]);
        }
        for &block in &blocks {
            for instruction in &mut self.draft.body.blocks[block].instructions {
                instruction.renumber(|it| values.get(&it).copied(), |it| images[&it]);
            }
        }
        (blocks, parameters)
    }

    /// The value of a parameter: the argument under its attributes, or a copy of what it points to.
    fn pass(
        &mut self,
        site: &Site<'_>,
        position: usize,
        slots: &mut Vec<Instruction>,
        code: &mut Vec<Instruction>,
    ) -> Operand {
        let (argument, parameter, body) =
            (&site.call.args[position], &site.callee.params[position], body_of(site.callee));
        let (name, span) = (body.values[body.argument(position)].name.clone(), site.instruction.span);
        let Some(ty) = parameter.attributes.typed(TypeAttribute::ByVal) else {
            let facts = only(&union(&argument.attributes, &parameter.attributes), is_value_fact);
            if facts.is_empty() {
                return argument.value.clone();
            }
            let op = build::restricted(&mut self.module, argument.value.clone(), &parameter.ty, facts, span);
            let (instruction, value) = self.draft.define(name, parameter.ty.clone(), op, span);
            code.push(instruction);
            return value;
        };
        let layout = self.bodies.layout();
        let align = parameter.attributes.align().unwrap_or(1).max(layout.preferred_align(ty));
        let align = if self.fidelity == Fidelity::Exact {
            parameter.attributes.align().unwrap_or(layout.abi_align(ty))
        } else {
            align
        };
        let (slot, copy) =
            self.draft.define(name, parameter.ty.clone(), build::alloca(ty.clone(), align), span);
        slots.push(slot);
        let pointers = [copy.clone(), argument.value.clone()].map(|it| (parameter.ty.clone(), it));
        let numbers = [integer(64, layout.store_size(ty)), integer(1, 0)]
            .map(|it| (it.ty().clone(), Operand::Constant(it)));
        let mut filling = self.effect("memcpy.p0.p0.i64", [pointers, numbers].concat(), span);
        if let Some(call) = filling.op.as_call_mut() {
            call.args[1].attributes =
                only(&union(&argument.attributes, &parameter.attributes), is_value_fact);
        }
        code.push(filling);
        copy
    }

    fn effect(&mut self, name: &str, args: Vec<(Type, Operand)>, span: Span) -> Instruction {
        Instruction::new(
            Op::Call(Box::new(build::intrinsic(&mut self.module, name, Type::void(), args, span))),
            span,
        )
    }

    fn marker(&mut self, name: &str, local: ValueId, span: Span) -> Instruction {
        let argument = (self.draft.body.values[local].ty.clone(), Operand::Local(local));
        self.effect(&format!("{name}.p0"), vec![argument], span)
    }

    /// The locals whose lifetimes these blocks start themselves.
    fn marked_locals(&self, blocks: &[BlockId]) -> FxHashSet<ValueId> {
        let calls = blocks
            .iter()
            .flat_map(|&it| &self.draft.body.blocks[it].instructions)
            .filter_map(|it| it.op.as_call());
        let starts = calls.filter(|call| self.module.intrinsic_called(call) == Some("lifetime.start"));
        starts.filter_map(|call| call.args.last()?.value.as_local()).collect()
    }

    /// Moves what the call says, and no longer can, to the calls inside it.
    fn restate_calls(&mut self, site: &Site<'_>, blocks: &[BlockId], parameters: &[ValueId]) {
        let no_unwind = site
            .call
            .attributes
            .span_of(Keyword::NoUnwind)
            .or(site.callee.attributes.span_of(Keyword::NoUnwind));
        let is_access = |kind: &AttributeKind| {
            matches!(kind, AttributeKind::Keyword(Keyword::ReadOnly | Keyword::ReadNone))
        };
        let is_copied = |attributes: &Attributes| attributes.typed(TypeAttribute::ByVal).is_some();
        let mut bases: FxHashMap<ValueId, usize> = parameters.iter().copied().zip(0..).collect();
        bases.retain(|_, &mut at| {
            self.fidelity == Fidelity::Refining && !is_copied(&site.callee.params[at].attributes)
        });
        for &block in blocks {
            for instruction in &mut self.draft.body.blocks[block].instructions {
                let base_of = |operand: &Operand| bases.get(&operand.as_local()?).copied();
                match &mut instruction.op {
                    Op::Resume { .. } if no_unwind.is_some() => instruction.op = Op::Unreachable,
                    Op::GetElementPtr { base, .. } => {
                        let found = instruction.result.zip(base_of(base));
                        bases.extend(found);
                    }
                    Op::Call(call) | Op::Invoke { call, .. } => {
                        // A `musttail` call passes on the variadic part.
                        if call.tail.take_if(|it| *it == TailKind::MustTail).is_some() {
                            call.args.extend_from_slice(&site.call.args[parameters.len()..]);
                        }
                        call.tail
                            .take_if(|it| *it == TailKind::Tail && site.call.tail != Some(TailKind::Tail));
                        for argument in call.args.iter_mut().filter(|it| !is_copied(&it.attributes)) {
                            let stated = base_of(&argument.value).map(|at| {
                                only(
                                    &union(
                                        &site.call.args[at].attributes,
                                        &site.callee.params[at].attributes,
                                    ),
                                    is_access,
                                )
                            });
                            argument.attributes = union(&argument.attributes, &stated.unwrap_or_default());
                        }
                    }
                    _ => {}
                }
                if let (Op::Call(call), Some(span)) = (&mut instruction.op, no_unwind)
                    && !call.attributes.has(Keyword::NoUnwind)
                {
                    call.attributes = call.attributes.with(NO_UNWIND, span);
                }
            }
        }
    }

    /// Puts the accesses of these blocks that are in no group into that of the call.
    fn join_access_group(&mut self, site: &Site<'_>, blocks: &[BlockId]) {
        let Some(group) = site.instruction.attachment(ACCESS_GROUP) else { return };
        for &block in blocks {
            for instruction in &mut self.draft.body.blocks[block].instructions {
                let is_access = matches!(instruction.op, Op::Load { .. } | Op::Store { .. } | Op::Call(_));
                if is_access && instruction.attachment(ACCESS_GROUP).is_none() {
                    instruction.metadata.push(group.clone());
                }
            }
        }
    }

    /// Turns each `ret` into a branch to `exit`. Gives the instructions that define the call's result there.
    fn join_returns(
        &mut self,
        site: &Site<'_>,
        blocks: &[BlockId],
        exit: BlockId,
        locals: &[ValueId],
    ) -> Vec<Instruction> {
        let (call, mut incoming) = (&site.instruction, Vec::new());
        for &block in blocks {
            let Instruction { op: Op::Ret { value }, span, .. } =
                self.draft.body.blocks[block].terminator().clone()
            else {
                continue;
            };
            incoming.extend(value.map(|value| (value, block)));
            let mut end: Vec<Instruction> =
                locals.iter().map(|&it| self.marker("lifetime.end", it, span)).collect();
            end.push(Instruction::new(Op::Br { target: exit }, span));
            let instructions = &mut self.draft.body.blocks[block].instructions;
            instructions.pop();
            instructions.extend(end);
        }
        if call.result.is_none() {
            return Vec::new();
        }
        let result =
            |op| Instruction { result: call.result, ty: call.ty.clone(), ..Instruction::new(op, call.span) };
        let facts = only(&union(&site.call.return_attributes, &site.callee.return_attributes), is_value_fact);
        let range = Vec::from_iter(call.attachment("range").cloned());
        if facts.is_empty() && range.is_empty() {
            return vec![result(Op::Phi { incoming })];
        }
        let (phi, value) =
            self.draft.define("result".to_owned(), call.ty.clone(), Op::Phi { incoming }, call.span);
        vec![
            phi,
            Instruction {
                metadata: range,
                ..result(build::restricted(&mut self.module, value, &call.ty, facts, call.span))
            },
        ]
    }
}

const ACCESS_GROUP: &str = "llvm.access.group";
const NO_UNWIND: AttributeKind = AttributeKind::Keyword(Keyword::NoUnwind);

/// The function without the promises that inlining loses, if it has any.
pub(super) fn without_promises(function: &Function) -> Option<Function> {
    let is_lost = |kind: &AttributeKind| is_promise(kind) && *kind != NO_UNWIND;
    let mut has_any = lists(function).flat_map(Attributes::kinds).any(is_lost);
    let mut draft = Draft::new(function);
    lists_mut(&mut draft.header).for_each(|list| *list = only(list, |kind| !is_lost(kind)));
    for call in draft.instructions_mut().filter_map(|it| it.op.as_call_mut()) {
        has_any |= call.tail.take_if(|it| *it == TailKind::Tail).is_some();
    }
    has_any.then(|| draft.finish())
}

/// Whether an exception may pass one of its landing pads by. Once it is inlined, no `nounwind` can bar that.
fn may_skip_pad(function: &Function) -> bool {
    body_of(function).instructions().any(|it| {
        let Op::LandingPad { cleanup: false, clauses } = &it.op else { return false };
        !clauses.iter().any(|it| it.value.as_constant().is_some_and(|it| *it.kind() == ConstantKind::Null))
    })
}

fn is_obstacle(kind: &AttributeKind) -> bool {
    use Keyword::{Naked, PresplitCoroutine, ReturnsTwice, SwiftError};
    matches!(
        kind,
        AttributeKind::Unknown(_)
            | AttributeKind::Typed(TypeAttribute::InAlloca | TypeAttribute::Preallocated, _)
            | AttributeKind::Keyword(Naked | PresplitCoroutine | ReturnsTwice | SwiftError)
    )
}

/// The attributes that change what the instructions of a function mean.
fn modes(function: &Function) -> FxHashSet<&AttributeKind> {
    function.attributes.kinds().filter(|kind| build::is_mode(kind)).collect()
}

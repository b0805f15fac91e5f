//! Turns a body into steps. An instruction that is not covered becomes a step that says so when it is reached.

mod wide;

use std::rc::Rc;

use refines_ir::{
    BinaryOp, BlockId, Body, Call, CastOp, Constant, Flags, FloatKind, FpClass, Function, Instruction,
    IntPredicate, Module, Op, Operand, Type, TypeKind, ValueId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Program;
use super::code::{
    Access, Action, CONSTANT, Callee, Code, Edge, FastMath, Index, Interest, Site, Slot, Spread, Step,
};
use super::constant::element_of;
use super::contract::{Contract, Promises, has_loose_floats};
use super::metadata;
use super::shape::Shape;
use crate::ordered::Order;
use crate::stop::{Flow, Stop, unsupported};
use crate::value::{Lane, Scalar};

struct Compiler<'p, 'm> {
    program: &'p Program<'m>,
    module: &'m Module,
    body: &'m Body,
    code: Code<'m>,
    /// The first lane of each value.
    slots: Vec<Slot>,
    /// The values that are used as anything but the address of a load, a store or a lifetime marker.
    escaping: FxHashSet<ValueId>,
    /// The values that `llvm.lifetime.start` is called on.
    started: FxHashSet<ValueId>,
    /// What the uses of each value can tell of it.
    interests: Vec<Interest>,
    /// What each phi takes from each block.
    incoming: FxHashMap<ValueId, FxHashMap<BlockId, &'m Operand>>,
    has_loose_floats: bool,
    block: BlockId,
    at: u32,
}

pub(super) fn compile<'m>(
    program: &Program<'m>,
    module: &'m Module,
    function: &'m Function,
) -> Flow<Code<'m>> {
    let Some(body) = &function.body else {
        return unsupported(format!("the invalid body of @{}", function.name));
    };
    let mut compiler = Compiler {
        program,
        module,
        body,
        code: Code { steps: Vec::new(), starts: Vec::new(), constants: Vec::new(), slots: 0 },
        slots: Vec::new(),
        escaping: FxHashSet::default(),
        started: FxHashSet::default(),
        interests: vec![Interest::IsZero; body.values.len()],
        incoming: FxHashMap::default(),
        has_loose_floats: has_loose_floats(function)
            || body.blocks.values().any(|block| metadata::forces_vectors(module, block.terminator())),
        block: body.entry(),
        at: 0,
    };
    for value in body.values.values() {
        compiler.slots.push(compiler.code.slots as Slot);
        compiler.code.slots += program.shape_or_limbs(&value.ty).map_or(0, |shape| shape.lanes.len());
    }
    if compiler.code.slots > 1 << 24 {
        return unsupported("a function of over 16 million lanes");
    }
    body.instructions().for_each(|instruction| compiler.note_uses(instruction));
    for (id, block) in &body.blocks {
        compiler.block = id;
        compiler.code.starts.push(compiler.code.steps.len() as u32);
        for instruction in &block.instructions {
            compiler.at = instruction.span.start;
            if let Err(stop) = compiler.instruction(instruction) {
                let what = if let Stop::Unsupported(what) = *stop {
                    what
                } else {
                    "globals of this size".to_owned()
                };
                compiler.emit(instruction, 0, Action::Unsupported(what));
            }
        }
    }
    Ok(compiler.code)
}

impl<'m> Compiler<'_, 'm> {
    fn intrinsic_name(&self, instruction: &Instruction) -> Option<&'m str> {
        self.module.intrinsic_of(instruction)
    }

    fn note_uses(&mut self, instruction: &Instruction) {
        let locals = || instruction.operands().into_iter().filter_map(Operand::as_local);
        match (&instruction.op, self.intrinsic_name(instruction)) {
            (Op::Load { .. }, _) | (_, Some("lifetime.end")) => {}
            (Op::Store { value, .. }, _) => self.escaping.extend(value.as_local()),
            (_, Some("lifetime.start")) => self.started.extend(locals()),
            _ => self.escaping.extend(locals()),
        }
        let interest = match &instruction.op {
            Op::ICmp { predicate, rhs, .. }
                if instruction.flags.is_empty()
                    && rhs.as_constant().and_then(Constant::as_u64) == Some(0) =>
            {
                if *predicate >= IntPredicate::Sgt { Interest::Sign } else { Interest::IsZero }
            }
            _ => Interest::Bits,
        };
        for value in locals() {
            let known = &mut self.interests[value.as_u32() as usize];
            *known = interest.max(*known);
        }
    }

    fn emit(&mut self, instruction: &Instruction, lanes: usize, action: Action<'m>) {
        let out = instruction.result.map_or(0, |value| self.slots[value.as_u32() as usize]);
        self.code.steps.push(Step { action, out, lanes: lanes as u32, span: instruction.span });
    }

    fn shape_of(&self, operand: &Operand) -> Flow<Rc<Shape>> {
        self.program.shape(&self.body.type_of(operand))
    }

    fn slot(&mut self, operand: &Operand) -> Flow<Slot> {
        match operand {
            Operand::Local(value) => self.shape_of(operand).map(|_| self.slots[value.as_u32() as usize]),
            Operand::Constant(constant) => {
                Ok(self.constants(self.program.constant(self.module, constant, self.at)?))
            }
            Operand::Metadata(_) => Ok(CONSTANT),
            Operand::InlineAsm(_) => unsupported("inline assembly"),
        }
    }

    fn constants(&mut self, lanes: impl IntoIterator<Item = Lane>) -> Slot {
        let slot = CONSTANT | self.code.constants.len() as Slot;
        self.code.constants.extend(lanes);
        slot
    }

    fn spread(&mut self, operand: &Operand) -> Flow<Spread> {
        Ok(Spread { slot: self.slot(operand)?, is_vector: self.body.type_of(operand).is_vector() })
    }

    fn float_kind(&self, operand: &Operand) -> FloatKind {
        self.body.type_of(operand).scalar().float_kind().expect("the operand was verified")
    }

    fn instruction(&mut self, instruction: &'m Instruction) -> Flow<()> {
        if !instruction.unknown_flags.is_empty() {
            return unsupported("an unknown flag");
        }
        if metadata::is_unchecked(self.module, instruction) {
            self.emit(instruction, 0, Action::Doubt("metadata whose rules are not checked"));
        }
        if self.on_wide_integers(instruction)? {
            return Ok(());
        }
        let shape = self.program.shape(&instruction.ty)?;
        if let Some(action) = self.action(instruction, &shape)? {
            self.emit(instruction, shape.lanes.len(), action);
        }
        self.fast_math(instruction, &shape)
    }

    fn action(&mut self, instruction: &'m Instruction, shape: &Rc<Shape>) -> Flow<Option<Action<'m>>> {
        let (flags, width, lanes) = (instruction.flags, shape.scalar().width(), shape.lanes.len() as u32);
        Ok(Some(match &instruction.op {
            Op::Phi { .. } => return Ok(None),
            Op::Binary { op, lhs, rhs } => {
                let (op, lhs, rhs) = (*op, self.slot(lhs)?, self.slot(rhs)?);
                match op {
                    BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem => {
                        Action::Divide { op, flags, width, lhs, rhs }
                    }
                    _ => Action::Binary { op, flags, width, lhs, rhs },
                }
            }
            Op::ICmp { predicate, lhs, rhs } => Action::Compare {
                predicate: *predicate,
                flags,
                scalar: self.shape_of(lhs)?.scalar(),
                lhs: self.slot(lhs)?,
                rhs: self.slot(rhs)?,
            },
            Op::FloatBinary { op, lhs, rhs } => Action::FloatBinary {
                op: *op,
                kind: self.float_kind(lhs),
                lhs: self.slot(lhs)?,
                rhs: self.slot(rhs)?,
            },
            Op::FCmp { predicate, lhs, rhs } => Action::FloatCompare {
                predicate: *predicate,
                kind: self.float_kind(lhs),
                lhs: self.slot(lhs)?,
                rhs: self.slot(rhs)?,
            },
            Op::FNeg { value } => Action::Negate { kind: self.float_kind(value), value: self.slot(value)? },
            Op::Cast { op, value } => {
                let (from, value) = (self.shape_of(value)?, self.slot(value)?);
                match op {
                    CastOp::BitCast if shape.scalar().is_pointer() => {
                        Action::Gather((value..value + lanes).collect())
                    }
                    CastOp::BitCast => Action::Regroup {
                        value,
                        count: from.lanes.len() as u32,
                        old: from.scalar().width(),
                        new: width,
                    },
                    _ => Action::Cast {
                        op: *op,
                        flags: flags.without(Flags::FAST),
                        from: from.scalar(),
                        to: shape.scalar(),
                        value,
                    },
                }
            }
            Op::Select { condition, if_true, if_false } => Action::Select {
                condition: self.spread(condition)?,
                if_true: self.slot(if_true)?,
                if_false: self.slot(if_false)?,
                shape: shape.clone(),
            },
            Op::Freeze { value } => Action::Freeze { value: self.slot(value)?, shape: shape.clone() },

            Op::ExtractElement { vector, index } => Action::Extract {
                count: self.shape_of(vector)?.lanes.len() as u32,
                vector: self.slot(vector)?,
                index: self.slot(index)?,
            },
            Op::InsertElement { vector, element, index } => Action::Insert {
                vector: self.slot(vector)?,
                element: self.slot(element)?,
                index: self.slot(index)?,
            },
            Op::ShuffleVector { lhs, rhs, mask } => {
                let (count, lhs, rhs) =
                    (self.shape_of(lhs)?.lanes.len() as u32, self.slot(lhs)?, self.slot(rhs)?);
                let poison = self.constants([Lane::poison(self.at)]);
                let source = |index: &Option<u32>| {
                    index
                        .map_or(poison, |index| if index < count { lhs + index } else { rhs + index - count })
                };
                Action::Gather(mask.iter().cycle().take(lanes as usize).map(source).collect())
            }
            Op::ExtractValue { aggregate, indices } => {
                let start =
                    self.slot(aggregate)? + self.first_lane(&self.body.type_of(aggregate), indices)?;
                Action::Gather((start..start + lanes).collect())
            }
            Op::InsertValue { aggregate, element, indices } => {
                let start = self.first_lane(&instruction.ty, indices)?;
                let replaced = start..start + self.shape_of(element)?.lanes.len() as u32;
                let (aggregate, element) = (self.slot(aggregate)?, self.slot(element)?);
                Action::Gather(
                    (0..lanes)
                        .map(
                            |lane| {
                                if replaced.contains(&lane) {
                                    element + lane - start
                                } else {
                                    aggregate + lane
                                }
                            },
                        )
                        .collect(),
                )
            }

            Op::Alloca { allocated, count, align, inalloca: false, swifterror: false } => Action::Alloca {
                stride: self.program.stride(allocated),
                count: self.slot(count)?,
                align: *align,
                is_private: self.block == self.body.entry()
                    && instruction.result.is_some_and(|it| !self.escaping.contains(&it)),
                starts_dead: instruction.result.is_some_and(|it| self.started.contains(&it)),
            },
            Op::Load { pointer, access } => Action::Load {
                pointer: self.slot(pointer)?,
                access: self.access(instruction, access, shape.clone())?,
            },
            Op::Store { value, pointer, access } => Action::Store {
                pointer: self.slot(pointer)?,
                value: self.slot(value)?,
                access: self.access(instruction, access, self.shape_of(value)?)?,
            },
            Op::GetElementPtr { source, base, indices, .. } => {
                Action::Offset { base: self.spread(base)?, indices: self.indices(source, indices)?, flags }
            }
            Op::Fence { atomic } => Action::Fence(Order::new(false, Some(atomic))),
            Op::CmpXchg { pointer, expected, new, access, weak, .. } => Action::Exchange {
                pointer: self.slot(pointer)?,
                expected: self.slot(expected)?,
                new: self.slot(new)?,
                is_weak: *weak,
                access: self.access(instruction, access, self.shape_of(new)?)?,
            },
            Op::AtomicRmw { op, pointer, value, access } if lanes == 1 => Action::Update {
                op: *op,
                pointer: self.slot(pointer)?,
                value: self.slot(value)?,
                access: self.access(instruction, access, shape.clone())?,
            },

            Op::Call(call) => return self.call(instruction, call, shape, None),
            Op::Invoke { call, normal, unwind } => {
                let edges = [self.edge(*normal)?, self.edge(*unwind)?];
                return self.call(instruction, call, shape, Some(edges));
            }
            Op::VaArg { list } => Action::VaArg { list: self.slot(list)?, shape: shape.clone() },
            Op::LandingPad { clauses, cleanup }
                if lanes == 2 && clauses.iter().all(|clause| !clause.is_filter) =>
            {
                Action::LandingPad {
                    catches: clauses.iter().map(|clause| self.slot(&clause.value)).collect::<Flow<_>>()?,
                    is_cleanup: *cleanup,
                }
            }
            Op::Resume { value } if self.shape_of(value)?.lanes.len() == 2 => {
                Action::Resume { value: self.slot(value)? }
            }
            Op::Ret { value: None } => Action::Return { value: 0, count: 0 },
            Op::Ret { value: Some(value) } => {
                Action::Return { value: self.slot(value)?, count: self.shape_of(value)?.lanes.len() as u32 }
            }
            Op::Br { target } => Action::Jump(self.edge(*target)?),
            Op::CondBr { condition, if_true, if_false } => Action::Branch {
                condition: self.slot(condition)?,
                edges: Box::new([self.edge(*if_false)?, self.edge(*if_true)?]),
            },
            Op::Switch { value, default, cases } => {
                let (width, value) = (self.shape_of(value)?.scalar().width(), self.slot(value)?);
                let mut edges = Vec::new();
                for (case, block) in cases {
                    edges.push((self.program.constant(self.module, case, 0)?[0].bits, self.edge(*block)?));
                }
                edges.sort_by_key(|case| case.0);
                Action::Switch { value, width, cases: edges.into(), default: Box::new(self.edge(*default)?) }
            }
            Op::Unreachable => Action::Unreachable,
            other => return unsupported(format!("this {}", other.name())),
        }))
    }

    /// The position of a member's first lane in an aggregate.
    fn first_lane(&self, mut ty: &Type, indices: &[u32]) -> Flow<u32> {
        let mut start = 0;
        for &index in indices {
            let count = |member: &Type| self.program.shape(member).map(|shape| shape.lanes.len() as u32);
            start += match ty.kind() {
                TypeKind::Struct { fields, .. } => {
                    fields[..index as usize].iter().map(count).sum::<Flow<u32>>()?
                }
                TypeKind::Array { element, .. } => count(element)? * index,
                _ => 0,
            };
            ty = ty.member(index.into()).expect("the index was verified");
        }
        Ok(start)
    }

    fn indices(&mut self, source: &Type, operands: &[Operand]) -> Flow<Box<[Index]>> {
        let (mut indices, mut within) = (Vec::new(), None::<&Type>);
        for operand in operands {
            let constant = operand.as_constant().and_then(|it| it.member(0).as_ref().unwrap_or(it).as_u64());
            let Some(member) = within.map_or(Some(source), |outer| element_of(outer, constant.unwrap_or(0)))
            else {
                return unsupported("a getelementptr into a vector");
            };
            match within.replace(member) {
                _ if operand.as_constant().and_then(Constant::as_u64) == Some(0) => {}
                Some(outer) if matches!(outer.kind(), TypeKind::Struct { .. }) => {
                    let slot = self
                        .constants([Lane::new(self.program.offset_of(outer, constant.unwrap_or(0)).into())]);
                    indices.push(Index { value: Spread { slot, is_vector: false }, width: 64, stride: 1 });
                }
                _ => indices.push(Index {
                    value: self.spread(operand)?,
                    width: self.shape_of(operand)?.scalar().width(),
                    stride: self.program.stride(member),
                }),
            }
        }
        Ok(indices.into())
    }

    fn access(
        &self,
        instruction: &Instruction,
        access: &refines_ir::Access,
        shape: Rc<Shape>,
    ) -> Flow<Box<Access>> {
        if shape.is_packed {
            return unsupported("an access of a vector whose lanes are not whole bytes");
        }
        let mut promises = Promises::default();
        metadata::add_promises(self.module, instruction, &mut promises);
        Ok(Box::new(Access {
            shape,
            align: access.align,
            label: self.program.labels.borrow_mut().of(self.module, instruction),
            order: (access.volatile || access.atomic.is_some())
                .then(|| Order::new(access.volatile, access.atomic.as_ref())),
            is_invariant: instruction.attachment("invariant.load").is_some(),
            promises: promises.restricts_value().then_some(promises),
        }))
    }

    fn edge(&mut self, to: BlockId) -> Flow<Edge> {
        let (mut moves, jump) = (Vec::new(), self.at);
        for phi in &self.body.blocks[to].instructions {
            let (Op::Phi { incoming }, Some(result)) = (&phi.op, phi.result) else { break };
            let by_block = || incoming.iter().map(|(value, from)| (*from, value)).collect();
            let value = self.incoming.entry(result).or_insert_with(by_block)[&self.block];
            self.at = phi.span.start;
            let (from, into) = (self.slot_or_limbs(value)?, self.slots[result.as_u32() as usize]);
            let count = self.program.shape_or_limbs(&phi.ty)?.lanes.len() as u32;
            moves.extend((0..count).map(|lane| (into + lane, from + lane)));
        }
        self.at = jump;
        Ok(Edge { block: to.as_u32(), moves: moves.into() })
    }

    fn call(
        &mut self,
        instruction: &'m Instruction,
        call: &'m Call,
        result: &Rc<Shape>,
        edges: Option<[Edge; 2]>,
    ) -> Flow<Option<Action<'m>>> {
        match (self.intrinsic_name(instruction).filter(|_| edges.is_none()), &call.args[..]) {
            (Some(name), _) if name.starts_with("dbg.") => return Ok(None),
            (Some("experimental.noalias.scope.decl"), _) => return Ok(Some(Action::DeclareScope)),
            (Some(name @ ("lifetime.start" | "lifetime.end")), [size @ .., pointer]) => {
                let size = size
                    .first()
                    .and_then(|size| size.value.as_constant()?.as_u64())
                    .filter(|&size| size != u64::MAX);
                return Ok(Some(Action::Lifetime {
                    pointer: self.slot(&pointer.value)?,
                    size,
                    starts: name == "lifetime.start",
                }));
            }
            (Some("assume"), _) => self.bundles(instruction, call)?,
            _ if !call.bundles.is_empty() => return unsupported("an operand bundle"),
            _ => {}
        }
        let callee = self.slot(&call.callee)?;
        let named = call
            .direct_callee()
            .and_then(|_| self.program.callee(self.code.constants[(callee & !CONSTANT) as usize].provenance));
        let named = named.or_else(|| {
            Some((
                self.module,
                self.module.global(call.direct_callee()?).as_function().filter(|it| it.is_intrinsic())?,
            ))
        });
        // A call that does not fit its callee is left for the checks of an indirect one.
        let named =
            named.filter(|(_, it)| it.ty == call.ty && it.calling_convention == call.calling_convention);
        let mut contract = Contract::new(self.program, Some(call), named.map(|(_, function)| function))?;
        metadata::add_promises(self.module, instruction, &mut contract.result);
        let args = call
            .args
            .iter()
            .map(|arg| Ok((self.slot(&arg.value)?, self.shape_of(&arg.value)?)))
            .collect::<Flow<_>>()?;
        let labels = &mut *self.program.labels.borrow_mut();
        let (label, fields) = (labels.of(self.module, instruction), labels.fields(self.module, instruction));
        let direct = named.map(Callee::of);
        Ok(Some(Action::Call(Box::new(Site {
            call,
            callee,
            contract,
            direct,
            args,
            result: result.clone(),
            interest: instruction.result.map_or(Interest::IsZero, |it| self.interests[it.as_u32() as usize]),
            label,
            fields,
            edges,
        }))))
    }

    fn bundles(&mut self, instruction: &Instruction, call: &Call) -> Flow<()> {
        for bundle in call.bundles.iter().filter(|bundle| !matches!(&*bundle.tag, "ignore" | "cold")) {
            let mut promises = Promises { span: bundle.span, noundef: true, ..Promises::default() };
            let amount = bundle.operands.get(1).and_then(|it| it.as_constant()?.as_u64());
            match (&*bundle.tag, bundle.operands.len(), amount) {
                ("noundef", 1, _) if self.shape_of(&bundle.operands[0])?.lanes.len() == 1 => {}
                ("nonnull", 1, _) => promises.nonnull = true,
                ("align", 2, Some(align)) if align.is_power_of_two() => promises.align = align,
                ("dereferenceable", 2, Some(size)) => promises.dereferenceable = size,
                _ => {
                    self.emit(instruction, 0, Action::Doubt("an assumption that is not checked"));
                    continue;
                }
            }
            let (value, scalar) =
                (self.slot(&bundle.operands[0])?, self.shape_of(&bundle.operands[0])?.scalar());
            self.emit(instruction, 0, Action::Assume { value, scalar, promises: Box::new(promises) });
        }
        Ok(())
    }

    fn fast_math(&mut self, instruction: &Instruction, shape: &Shape) -> Flow<()> {
        let flags = instruction.flags & Flags::FAST;
        let is_arithmetic = matches!(
            instruction.op,
            Op::FloatBinary { .. } | Op::FCmp { .. } | Op::FNeg { .. } | Op::Cast { .. }
        );
        let is_loose = !flags.without(Flags::NNAN | Flags::NINF).is_empty()
            || instruction.attachment("fpmath").is_some()
            || self.has_loose_floats
                && (is_arithmetic
                    || matches!(instruction.op, Op::Call(_) | Op::Select { .. } | Op::AtomicRmw { .. }));
        if flags.is_empty() && !is_loose {
            return Ok(());
        }
        let float = |shape: &Shape| if let Scalar::Float(kind) = shape.scalar() { Some(kind) } else { None };
        let mut operands = Vec::new();
        for operand in
            instruction.operands().into_iter().filter(|_| !matches!(instruction.op, Op::Phi { .. }))
        {
            let shape = self.shape_of(operand)?;
            if let Some(kind) = float(&shape).filter(|_| !self.body.type_of(operand).is_aggregate()) {
                operands.push((self.slot(operand)?, shape.lanes.len() as u32, kind));
            }
        }
        if operands.is_empty() && float(shape).is_none() {
            return Ok(());
        }
        if instruction.op.is_terminator() {
            let invoke = self.code.steps.pop();
            self.emit(instruction, 0, Action::Doubt("fast-math flags on an invoke"));
            self.code.steps.extend(invoke);
            return Ok(());
        }
        let forbids = |flag, classes| if flags.contains(flag) { classes } else { FpClass::NONE };
        let forbidden = forbids(Flags::NNAN, FpClass::NAN) | forbids(Flags::NINF, FpClass::INF);
        let rules = FastMath {
            operands,
            result: float(shape),
            forbidden,
            is_lanewise: is_arithmetic && !is_loose,
            is_loose,
        };
        self.emit(instruction, shape.lanes.len(), Action::FastMath(Box::new(rules)));
        Ok(())
    }
}

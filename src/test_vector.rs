//! What a program must supply to bring about a counterexample, and where it must then look.

use std::collections::HashMap;
use std::ops::Range;

use num_bigint::BigUint;
use refines_check::counterexample::{
    self as model, Bits, Counterexample, Effect, Location, Mismatch, ObjectKind, Run,
};
use refines_check::{Evidence, Execution};
use refines_interpret::{Difference, Lane, Place, Provenance, Scalar, State, Stop};
use refines_ir::{Module, Op, Type, TypeKind};
use serde_json::{Value, json};

#[derive(Clone, Debug, Default)]
pub(crate) struct TestVector {
    /// The function that takes the arguments.
    pub function: String,
    pub arguments: Vec<Vec<Datum>>,
    pub objects: Vec<Object>,
    /// What memory holds at the start. Where two overlap, the earlier one counts.
    pub cells: Vec<Cell>,
    /// The callee and the result of each call of a function without a body, in the source's order.
    pub answers: Vec<(String, Vec<Datum>)>,
    /// What the source returns.
    pub result: Vec<Datum>,
    /// The bytes in which the two sides differ at the end.
    pub differing: Vec<Address>,
}

/// One lane of a value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Datum {
    /// A number, or the address of a pointer into no object.
    Bits(BigUint),
    Pointer(Address),
    Poison,
    Undef,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Address {
    /// A position in [`TestVector::objects`].
    pub object: usize,
    pub address: u64,
}

/// A global, or an object of the caller's.
#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub global: Option<String>,
    pub extent: Range<u64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub at: Address,
    pub ty: Type,
    pub lanes: Vec<Datum>,
}

impl TestVector {
    pub fn of(evidence: &Evidence<'_>) -> Self {
        match evidence {
            Evidence::Model(counterexample) => {
                FromModel { counterexample, vector: Self::default(), places: HashMap::new() }.read()
            }
            Evidence::Execution(execution) => from_execution(execution),
        }
    }

    /// The field `data` of a record. Numbers are strings, since JSON's may have too few bits.
    pub fn to_json(&self, source: &Module) -> Value {
        let place = |at: &Address| json!({ "object": at.object, "address": at.address.to_string() });
        let lane = |datum: &Datum| match datum {
            Datum::Bits(bits) => json!({ "bits": bits.to_string() }),
            Datum::Pointer(at) => place(at),
            Datum::Poison => json!("poison"),
            Datum::Undef => json!("undef"),
        };
        let lanes = |all: &[Datum]| Value::from_iter(all.iter().map(lane));
        let types = source.find_function(&self.function).into_iter().flat_map(|it| &it.ty.params);
        let arguments =
            types.zip(&self.arguments).map(|(ty, it)| json!({ "type": ty.to_string(), "lanes": lanes(it) }));
        let objects = self.objects.iter().map(|it| {
            json!({ "global": it.global, "start": it.extent.start.to_string(), "end": it.extent.end.to_string() })
        });
        let memory = self
            .cells
            .iter()
            .map(|it| json!({ "at": place(&it.at), "type": it.ty.to_string(), "lanes": lanes(&it.lanes) }));
        let calls = self.answers.iter().map(|(callee, it)| json!({ "callee": callee, "lanes": lanes(it) }));
        json!({
            "arguments": Value::from_iter(arguments),
            "objects": Value::from_iter(objects),
            "memory": Value::from_iter(memory),
            "calls": Value::from_iter(calls),
        })
    }
}

struct FromModel<'c, 'm> {
    counterexample: &'c Counterexample<'m>,
    vector: TestVector,
    /// The position of each object, by its number.
    places: HashMap<Bits, usize>,
}

impl FromModel<'_, '_> {
    fn read(mut self) -> TestVector {
        let found = self.counterexample;
        self.vector.function.clone_from(&found.source.definition.function.name);
        self.vector.arguments = found.arguments.iter().map(|lanes| self.data(lanes)).collect();
        self.first_reads(&found.source);
        self.first_reads(&found.target);
        let module = found.source.definition.module;
        for step in &found.source.steps {
            let callee = step.instruction.op.as_call().and_then(|call| call.direct_callee());
            if let Some(callee) = callee.map(|id| module.global(id)).filter(|it| it.is_declaration()) {
                let result = self.data(&step.values.result);
                self.vector.answers.push((callee.name.clone(), result));
            }
        }
        let last = found.source.steps.last().filter(|it| matches!(it.instruction.op, Op::Ret { .. }));
        let returned = last.and_then(|step| step.values.operands.first());
        self.vector.result = returned.map(|lanes| self.data(lanes)).unwrap_or_default();
        if let Mismatch::Memory(at, around) = &found.violation.kind
            && let Some(at) = self.locate(at)
        {
            let is_defined = |byte: &model::Scalar| !byte.is_poison && byte.undef == model::Undef::No;
            let offsets = around.iter().filter(|(_, [ours, _])| is_defined(ours)).map(|(&offset, _)| offset);
            let mut offsets: Vec<i64> = offsets.chain([0]).collect();
            offsets.sort_unstable();
            offsets.dedup();
            self.vector.differing = offsets
                .into_iter()
                .map(|offset| Address { address: at.address.wrapping_add_signed(offset), ..at })
                .collect();
        }
        self.vector
    }

    /// Takes what each load finds, unless the run has written all of it.
    fn first_reads(&mut self, run: &Run<'_>) {
        let mut written: Vec<(&Bits, Range<u64>)> = Vec::new();
        let range = |at: &Location, size: &Bits| {
            let start = at.address.to_u64().unwrap_or(0);
            start..start.saturating_add(size.to_u64().unwrap_or(0))
        };
        for (step, effect) in &run.effects {
            let step = &run.steps[*step];
            match effect {
                Effect::Write(at, size) => written.push((&at.object, range(at, size))),
                Effect::Read(at, size) => {
                    let read = range(at, size);
                    let is_own = written.iter().any(|(object, bytes)| {
                        **object == at.object && bytes.start <= read.start && read.end <= bytes.end
                    });
                    let is_load = matches!(step.instruction.op, Op::Load { .. } | Op::AtomicRmw { .. });
                    if let Some(at) = self.locate(at).filter(|_| is_load && !is_own) {
                        let lanes = self.data(&step.values.result);
                        self.vector.cells.push(Cell { at, ty: step.instruction.ty.clone(), lanes });
                    }
                }
                _ => {}
            }
        }
    }

    fn data(&mut self, lanes: &[model::Scalar]) -> Vec<Datum> {
        let mut datum = |lane: &model::Scalar| match &lane.object {
            _ if lane.is_poison => Datum::Poison,
            _ if lane.undef == model::Undef::Wholly => Datum::Undef,
            Some(object) if !lane.bits.is_zero() => {
                let address = lane.address.clone().unwrap_or_else(|| lane.bits.clone());
                let at = self.locate(&Location { object: object.clone(), address });
                at.map_or_else(|| Datum::Bits(lane.bits.to_biguint()), Datum::Pointer)
            }
            _ => Datum::Bits(lane.bits.to_biguint()),
        };
        lanes.iter().map(&mut datum).collect()
    }

    /// The place, unless it lies in no object or in one that the function allocates.
    fn locate(&mut self, at: &Location) -> Option<Address> {
        let found = self.counterexample;
        let named = found.objects.iter().find(|it| it.number == at.object);
        let global = named
            .filter(|it| matches!(it.kind, ObjectKind::Global | ObjectKind::Constant | ObjectKind::Code));
        if at.object.is_zero()
            || named.is_some_and(|it| matches!(it.kind, ObjectKind::Stack | ObjectKind::Heap))
        {
            return None;
        }
        let extent = found.extents.get(&at.object)?;
        let start = extent.address.to_u64()?;
        let extent = start..start.saturating_add(extent.size.to_u64()?);
        let object = *self.places.entry(at.object.clone()).or_insert_with(|| {
            let global = global.map(|it| it.name.trim_start_matches('@').to_owned());
            self.vector.objects.push(Object { global, extent });
            self.vector.objects.len() - 1
        });
        Some(Address { object, address: at.address.to_u64()? })
    }
}

fn from_execution(execution: &Execution<'_>) -> TestVector {
    let inputs = execution.objects.iter().map(|it| (it.provenance, None, it.extent.clone()));
    let globals = execution
        .globals
        .iter()
        .map(|&(root, name, address)| (root, Some(name.to_owned()), address..address));
    let (roots, objects): (Vec<Provenance>, Vec<Object>) =
        inputs.chain(globals).map(|(root, global, extent)| (root, Object { global, extent })).unzip();
    let locate = |root, address| Some(Address { object: roots.iter().position(|&it| it == root)?, address });
    let datum = |scalar: Scalar, lane: Lane| match lane.state {
        State::Poison => Datum::Poison,
        State::Defined => locate(lane.provenance, lane.bits as u64)
            .filter(|_| scalar.is_pointer())
            .map_or(Datum::Bits(lane.bits.into()), Datum::Pointer),
        _ => Datum::Undef,
    };
    let (function, source) = (execution.sides[0].function, &execution.runs[0]);
    let mut vector = TestVector {
        function: function.name.clone(),
        arguments: vec![Vec::new(); function.params.len()],
        objects,
        ..TestVector::default()
    };
    let callees = source.events.iter().map(|event| event.callee.map_or("", |it| &it.name));
    vector.answers = callees.map(|name| (name.to_owned(), Vec::new())).collect();
    for draw in &execution.draws {
        let value = datum(draw.scalar, draw.lane);
        match draw.place {
            Place::Argument { position, .. } => vector.arguments[position].push(value),
            Place::Answer { call, .. } => {
                vector.answers.get_mut(call as usize).into_iter().for_each(|it| it.1.push(value.clone()))
            }
            Place::Memory { .. } => {
                let ty = match draw.scalar {
                    Scalar::Int(width) => Type::int(width),
                    Scalar::Float(kind) => Type::new(TypeKind::Float(kind)),
                    Scalar::Pointer(_) => Type::pointer(0),
                };
                let at = draw.from.and_then(|(root, address)| locate(root, address));
                vector.cells.extend(at.map(|at| Cell { at, ty, lanes: vec![value] }));
            }
        }
    }
    if let Stop::Returned(lanes) = &source.stop {
        let types = model::lane_types(&function.ty.result, lanes.len());
        let scalar = |ty: &Type| if ty.is_pointer() { Scalar::Pointer(64) } else { Scalar::Int(128) };
        vector.result = types.into_iter().zip(lanes).map(|(ty, &lane)| datum(scalar(ty), lane)).collect();
    }
    if let Difference::Memory { object, address, .. } = execution.difference {
        vector.differing.extend(locate(object, address));
    }
    vector
}

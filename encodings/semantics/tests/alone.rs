//! Encodes one function alone, with the simplest machine: every choice is a new variable.

use std::collections::HashMap;

use refines_ir::{BlockId, Constant, GlobalId, Instruction};
use refines_semantics::call;
use refines_semantics::execute::{self, Ending};
use refines_semantics::machine::{Allocation, CallOperands, Choice, Context, Machine, Observation};
use refines_semantics::memory::{self, GlobalShape};
use refines_semantics::model::{
    CallSite, Definition, Error, Event, Execution, LoopOutline, ObjectKind, Options, Result, World,
};
use refines_semantics::value::{Lane, ObjectId, Value};
use refines_term::{Bits, Evaluator, Model, Term, Terms};

/// The most passes that a loop may make.
const PASSES: u32 = 10;

struct Alone<'m> {
    execution: Execution<'m>,
    globals: HashMap<GlobalId, ObjectId>,
    events: usize,
}

impl<'m> Context<'m> for Alone<'m> {
    fn execution(&self) -> &Execution<'m> {
        &self.execution
    }

    fn execution_mut(&mut self) -> &mut Execution<'m> {
        &mut self.execution
    }
}

impl<'m> Machine<'m> for Alone<'m> {
    fn choose(&mut self, _: Choice, _: &[Term], default: Term) -> Term {
        self.terms().var(self.terms().width(default))
    }

    fn fix_undef(&mut self, value: &[Lane]) -> Value {
        value.iter().map(|&lane| self.plain_lane(lane)).collect()
    }

    fn allocate(&mut self, request: &Allocation<'m>) -> Result<(ObjectId, Term)> {
        let t = self.terms();
        let may_fail = t.and(t.bool(request.kind == ObjectKind::Heap), t.var(1));
        let (fails, name) =
            (t.or(request.is_too_large, may_fail), memory::result_name(self, request.instruction));
        Ok((memory::add_local(self, name, request.kind, request.size, request.align, t.not(fails)), fails))
    }

    fn global(&mut self, id: GlobalId) -> Result<ObjectId> {
        if !self.globals.contains_key(&id) {
            let object =
                memory::add_global(self, self.module().global(id), GlobalShape::of(self.module(), id));
            self.globals.insert(id, object);
        }
        Ok(self.globals[&id])
    }

    fn constant(&mut self, constant: &Constant) -> Result<Value> {
        execute::constant_value(self, constant)
    }

    fn call(&mut self, site: &CallSite<'m>, operands: &CallOperands<'_>) -> Result<Value> {
        execute::run_callee(self, site, operands)
    }

    fn event(&mut self, event: Event, handler: Option<BlockId>) -> Result<Value> {
        self.events += 1;
        let response = call::respond(self, &event, self.events, false)?;
        call::apply_response(self, &event, &response, handler)
    }

    fn run_loop(&mut self, outline: &LoopOutline) -> Result<()> {
        execute::passes(self, outline, PASSES)?;
        execute::take_arrivals(self, outline.head)
            .map_or(Ok(()), |_| Err(Error::Declined("the loop goes on")))
    }

    fn simplify(&mut self, _: &'m Instruction, _: &[Value], _: &mut Value) -> Result<()> {
        Ok(())
    }

    fn notice(&mut self, _: Observation<'_, 'm>) {}
}

/// What `@f` does with an `i8` argument: the reason for its UB, `poison`, or its result.
fn run(text: &str, argument: u8) -> String {
    let (t, module) = (&Terms::new(), &refines_ir::parse(text.to_owned()).unwrap());
    let definition = Definition { module, function: module.find_function("f").unwrap() };
    let options = Options {
        llvm_version: 22,
        undef_inputs: false,
        is_region: false,
        poison_inputs: false,
        vscale: 1,
        use_bodies: true,
        is_thorough: false,
        keeps_apart: false,
        skips_forwarding_blocks: false,
        stores_capture_arguments: false,
    };
    let execution = Execution::new(t, World::new(t, &[definition], options), definition, |_| None);
    let m = &mut Alone { execution, globals: HashMap::new(), events: 0 };
    let inputs = execute::choose_inputs(m, |_, _, _| {}).unwrap();
    let arguments = execute::enter(m, &inputs).unwrap();
    execute::execute_body(m, arguments).unwrap();
    let [(_, returns), ..] = execute::take_exits(m);
    let edge = m.join(returns).unwrap();
    let result = execute::leave(m, Ending::Return, edge).unwrap()[0];

    let mut model = Model::default();
    model.set(inputs.arguments[0][0].bits, Bits::new(8, argument.into()));
    let mut evaluator = Evaluator::new(t, &model);
    match m.execution.run.undefined.iter().find(|undefined| evaluator.holds(undefined.when)) {
        Some(undefined) => undefined.why.to_owned(),
        None if evaluator.holds(result.poison) => "poison".to_owned(),
        None => evaluator.value(result.bits).to_u64().unwrap().to_string(),
    }
}

#[test]
fn arithmetic_has_its_value_its_poison_and_its_ub() {
    let text = "define i8 @f(i8 %x) {
        %q = udiv i8 200, %x
        %r = add nuw i8 %q, 100
        ret i8 %r
    }";
    assert_eq!([4, 1, 0].map(|x| run(text, x)), ["150", "poison", "the divisor is zero"]);
}

#[test]
fn a_loop_fills_a_local_that_a_callee_reads() {
    let text = "
    @bias = constant i8 7
    define i8 @at(ptr %a, i8 %i) {
        %p = getelementptr i8, ptr %a, i8 %i
        %v = load i8, ptr %p
        %b = load i8, ptr @bias
        %r = add i8 %v, %b
        ret i8 %r
    }
    define i8 @f(i8 %x) {
    entry:
        %a = alloca [4 x i8]
        br label %loop
    loop:
        %i = phi i8 [0, %entry], [%next, %loop]
        %p = getelementptr i8, ptr %a, i8 %i
        %square = mul i8 %i, %i
        store i8 %square, ptr %p
        %next = add i8 %i, 1
        %more = icmp ult i8 %next, 4
        br i1 %more, label %loop, label %exit
    exit:
        %r = call i8 @at(ptr %a, i8 %x)
        ret i8 %r
    }";
    assert_eq!([0, 3, 4].map(|x| run(text, x)), ["7", "16", "the bytes lie outside the object"]);
}

//! Builds a function that plays an outside program: it starts the module, and makes some calls of it.

use refines_ir::{
    Attributes, Draft, Function, FunctionType, GlobalId, Instruction, Keyword, Module, Op, Operand,
    Parameter, Type,
};
use refines_semantics::library::is_library_function;

use super::build::{self, empty_function};
use super::inline::{Choice, Fidelity, Inliner};
use super::program::{Program, body_of, callee_of};
use super::promises::is_promise;
use super::variables::{Confined, make_local};

/// How many calls of one function may be running in the source. Deeper runs are left out.
const MAX_RECURSION: usize = 4;

/// What an outside program does. Functions are given by their names.
#[derive(Clone, Default)]
pub(super) struct Scenario<'a> {
    /// The calls that it makes in turn. It looks at the result of the last.
    pub calls: Vec<&'a str>,
    /// A function that it calls whenever the module first calls out.
    pub reentry: Option<&'a str>,
}

/// One side of a scenario, with every call of the module inlined.
pub(super) struct Driver {
    pub module: Module,
    pub function: Function,
    pub inlined: Vec<GlobalId>,
    /// The calls in words, with the names of the function's parameters.
    pub calls: Vec<String>,
    /// The outside function that re-enters the module.
    pub host: Option<String>,
}

/// `state` are the variables that start with their initialisers, and that only the module can reach.
pub(super) fn build(
    program: &Program,
    scenario: &Scenario<'_>,
    state: &[GlobalId],
    is_source: bool,
) -> Option<Driver> {
    let module = &*program.module;
    let find = |name: &str| program.defined(module.find_global(name)?);
    let last = find(scenario.calls.last()?)?;
    let (mut draft, mut calls) = (empty_function(last, last.ty.result.clone()), Vec::new());
    let (mut code, mut result) = (Vec::new(), None);
    for name in &scenario.calls {
        let (call, value) = call_with_inputs(module, &mut draft, find(name)?, &mut calls);
        code.push(call);
        result = value;
    }
    code.push(Instruction::new(Op::Ret { value: result }, last.header_span));
    draft.body.blocks[draft.order[0]].instructions = code;

    let mut inliner = Inliner::new(module, module, draft, Fidelity::Exact);
    inliner.run(|callee, running| choose(callee, running, is_source));
    let mut host = None;
    if let Some(name) = scenario.reentry {
        host = Some(reenter(&mut inliner, find(name)?, &mut calls)?);
        inliner.run(|callee, running| choose(callee, running, is_source));
    }
    let Inliner { module: result, mut draft, inlined, .. } = inliner;
    for &id in state {
        let initializer = Confined::new(program, id)?.initializer;
        let pointer = make_local(&result, &mut draft, id)?;
        let start =
            Instruction::new(build::store(Operand::Constant(initializer), pointer), module.global(id).span);
        draft.body.blocks[draft.order[0]].instructions.insert(1, start);
    }
    Some(Driver { module: result, function: draft.finish(), inlined, calls, host })
}

/// A function with its own header, and with its recursion unrolled.
pub(super) fn unroll(module: &Module, function: &Function, is_source: bool) -> Driver {
    let mut inliner = Inliner::new(module, module, Draft::new(function), Fidelity::Exact);
    inliner.run(|callee, running| choose(callee, &[&[function.id], running].concat(), is_source));
    let Inliner { module, draft, inlined, .. } = inliner;
    Driver { module, function: draft.finish(), inlined, calls: Vec::new(), host: None }
}

/// UB in the source leaves a run out. A call that stays in the target makes a counterexample doubtful.
fn choose(callee: &Function, running: &[GlobalId], is_source: bool) -> Choice {
    match running.iter().filter(|&&it| it == callee.id).count() {
        1.. if callee.attributes.has(Keyword::NoRecurse) => Choice::Cut,
        MAX_RECURSION.. if is_source => Choice::Cut,
        depth if depth > MAX_RECURSION => Choice::Keep,
        _ => Choice::Inline,
    }
}

/// A call whose arguments are new parameters of `draft`, and its result.
fn call_with_inputs(
    module: &Module,
    draft: &mut Draft,
    callee: &Function,
    calls: &mut Vec<String>,
) -> (Instruction, Option<Operand>) {
    let (body, span) = (body_of(callee), callee.header_span);
    let (mut args, mut names) = (Vec::new(), Vec::new());
    for (position, parameter) in callee.params.iter().enumerate() {
        let value = &body.values[body.argument(position)];
        let name =
            if calls.is_empty() { value.name.clone() } else { format!("{}.{}", value.name, calls.len() + 1) };
        names.push(format!("%{name}"));
        let argument = draft.add_value(name, parameter.ty.clone(), value.span);
        draft.arguments.push(argument);
        draft.header.params.push(Parameter { attributes: Attributes::default(), ..parameter.clone() });
        args.push(Operand::Local(argument));
    }
    calls.push(format!("@{}({})", callee.name, names.join(", ")));
    let op = Op::Call(Box::new(build::call(module, callee.id, args, span)));
    if callee.ty.result.is_void() {
        return (Instruction::new(op, span), None);
    }
    let (call, result) = draft.define("result".to_owned(), callee.ty.result.clone(), op, span);
    (call, Some(result))
}

/// Has the first outside function that may call back call `callee`, and look at its result. Gives its name.
fn reenter(inliner: &mut Inliner<'_>, callee: &Function, calls: &mut Vec<String>) -> Option<String> {
    let outside = |module: &Module, instruction: &Instruction| {
        let call = instruction.op.as_call()?;
        let function =
            callee_of(module, call).filter(|it| it.body.is_none() && !it.is_broken && !it.is_intrinsic())?;
        let mut promises =
            function.attributes.kinds().chain(call.attributes.kinds()).filter(|it| is_promise(it));
        let is_free =
            promises.all(|it| it.name() == "nounwind") && function.attributes.alloc_kind().is_none();
        (is_free && !is_library_function(&function.name)).then_some(function.id)
    };
    let host = inliner.instructions().find_map(|it| outside(&inliner.module, it))?;
    let (call, result) = call_with_inputs(&inliner.module, &mut inliner.draft, callee, calls);
    calls.last_mut()?.push_str(&format!(" from within @{}", inliner.module.global(host).name));
    let ty = FunctionType { result: Type::void(), params: vec![callee.ty.result.clone()], variadic: false };
    let observer = result.map(|_| inliner.module.declare(&format!("{}.result", callee.name), ty));
    for block in inliner.draft.order.clone() {
        for index in (0..inliner.draft.body.blocks[block].instructions.len()).rev() {
            if outside(&inliner.module, &inliner.draft.body.blocks[block].instructions[index]) != Some(host) {
                continue;
            }
            let result =
                observer.map(|_| inliner.draft.add_value("result".to_owned(), call.ty.clone(), call.span));
            let look = observer.zip(result).map(|(observer, result)| {
                let op = Op::Call(Box::new(build::call(
                    &inliner.module,
                    observer,
                    vec![Operand::Local(result)],
                    call.span,
                )));
                Instruction::new(op, call.span)
            });
            let code = [Instruction { result, ..call.clone() }].into_iter().chain(look);
            inliner.draft.body.blocks[block].instructions.splice(index..index, code);
        }
    }
    Some(inliner.module.global(host).name.clone())
}

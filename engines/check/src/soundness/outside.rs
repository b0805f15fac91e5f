//! Runs a generated module within a whole program. There the interpreter also checks what the target promises.

use std::collections::BTreeSet;
use std::io;

use refines_interpret::{Argument, Lane, Limits, Program, Stop, Streams, Undefined, run_program};
use refines_ir::{Keyword, Module, Span};

const RUNS: u128 = 12;
const LIMITS: Limits = Limits { steps: 50_000, depth: 100, memory: 1 << 20 };

/// Whether some run of `program` goes another way with the target than with the source, where it has no UB.
pub(super) fn tells_apart(program: &str, pair: &[Module; 2]) -> bool {
    let modules = pair.each_ref().map(|module| linked(program, module));
    // The address of a visible global is an input, so both sides must have the same.
    let source = Program::new(&modules[0], 1);
    let programs = [&source, &source.beside(&modules[1])];
    let run = |side: usize, seed| {
        let (function, mut output) = (modules[side].find_function("outside").unwrap(), Vec::new());
        let streams = Streams { output: &mut output, error: &mut io::sink() };
        let run = run_program(
            programs[side],
            function,
            &[Argument::Lanes([Lane::new(seed)].into())],
            LIMITS,
            streams,
        );
        // A run that rests on a choice does not speak for the others, and a source that may have UB allows anything.
        (run.choice.is_none() && (side == 1 || !run.has_doubt.get())).then_some((run.stop, run.at, output))
    };
    let [old, new] = pair.each_ref().map(noalias_parameters);
    (0..RUNS).any(|seed| match run(0, seed) {
        Some((Stop::Returned(_), _, expected)) => match run(1, seed) {
            Some((Stop::Returned(_), _, output)) => output != expected,
            Some((Stop::Undefined(fault), at, _)) => {
                !(new.is_subset(&old) && is_load_past_noalias(&modules[1], &fault, at))
            }
            _ => false,
        },
        _ => false,
    })
}

/// The function and the position of each `noalias` parameter of a definition.
fn noalias_parameters(module: &Module) -> BTreeSet<(&str, usize)> {
    let params = module.functions().filter(|it| it.body.is_some()).flat_map(|function| {
        function.params.iter().enumerate().map(move |(position, param)| (&*function.name, position, param))
    });
    params.filter(|it| it.2.attributes.has(Keyword::NoAlias)).map(|it| (it.0, it.1)).collect()
}

/// A whole program stops at such a load. In a target it gives poison, since LLVM speculates loads.
fn is_load_past_noalias(module: &Module, fault: &Undefined, at: Span) -> bool {
    let is_load = |span: Span| {
        module.text()[span.range().start..].lines().next().is_some_and(|it| it.contains("load "))
    };
    fault.why.contains("`noalias` argument") && (is_load(at) || is_load(fault.history[0].span))
}

/// The callees that the mutator has added do nothing.
fn linked(program: &str, module: &Module) -> Module {
    let mut text = module.text().to_owned();
    let declared: Vec<_> = module.functions().filter(|it| it.body.is_none()).collect();
    for function in declared.into_iter().rev() {
        let (name, params) =
            (&function.name, Vec::from_iter(function.ty.params.iter().map(ToString::to_string)));
        if name.starts_with("mutant.") {
            let definition = format!("define void @{name}({}) {{\n  ret void\n}}", params.join(", "));
            text.replace_range(function.span.range(), &definition);
        } else if program.contains(&format!(" @{name}(")) {
            text.replace_range(function.span.range(), "");
        }
    }
    refines_ir::parse([&text, include_str!("outside.ll"), program].concat()).unwrap()
}

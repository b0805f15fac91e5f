//! Induction is the easiest place to prove something false. This test mutates the targets of loop
//! pairs that it proves, and checks that it proves no mutant that unrolling or a deep run refutes.
//!
//! `REFINES_MUTANTS` sets the number of mutants for each pair, and `REFINES_PAIRS` names a file whose
//! lines are further pairs: a source file, a target file and a function, separated by tabs.

use std::time::Duration;

use refines_ir::{BinaryOp, Constant, ConstantKind, Flags, Function, IntPredicate, Module, Op, Operand};
use refines_relation::LoopPlan;
use refines_solve::meter::clock;

use super::pair::PairCheck;
use super::{first_config, fixed_arguments, loops, planner};
use crate::{Definition, NEWEST_LLVM, Outcome, Reason, STACK_BYTES, Settings};

const SUITES: [&str; 5] = [
    include_str!("../../../../suites/loops.ll"),
    include_str!("../../../../suites/freeze-recurrence.ll"),
    include_str!("../../../../suites/loops/idioms.ll"),
    include_str!("../../../../suites/loops/remainders.ll"),
    include_str!("../../../../suites/loops/load-to-phi.ll"),
];

/// How many mutants were made, how many were refuted, and which of those induction proved.
#[derive(Default)]
struct Tally {
    made: u32,
    refuted: u32,
    unsound: Vec<String>,
}

#[test]
fn induction_proves_no_refuted_mutant() {
    let tally = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run).unwrap().join().unwrap();
    println!(
        "{} mutants, {} refuted, {} of those proved by induction",
        tally.made,
        tally.refuted,
        tally.unsound.len()
    );
    assert_eq!(tally.unsound, Vec::<String>::new());
    assert!(tally.refuted >= 5, "only {} mutants were refuted", tally.refuted);
}

fn run() -> Tally {
    let count = std::env::var("REFINES_MUTANTS").map_or(4, |count| count.parse().unwrap());
    let mut tally = Tally::default();
    for text in SUITES {
        let module = refines_ir::parse(text.to_owned()).unwrap();
        for source in module.functions() {
            if let Some(target) =
                source.name.strip_prefix("src").and_then(|rest| module.find_function(&format!("tgt{rest}")))
            {
                try_mutants((&module, source), (&module, target), count, &mut tally);
            }
        }
    }
    let listed =
        std::env::var("REFINES_PAIRS").map_or(String::new(), |path| std::fs::read_to_string(path).unwrap());
    for line in listed.lines() {
        let [before, after, name] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}: expected three fields")
        };
        let [before, after] =
            [before, after].map(|path| refines_ir::parse(std::fs::read_to_string(path).unwrap()).unwrap());
        try_mutants(
            (&before, before.find_function(name).unwrap()),
            (&after, after.find_function(name).unwrap()),
            count,
            &mut tally,
        );
    }
    tally
}

fn try_mutants(
    source: (&Module, &Function),
    (module, function): (&Module, &Function),
    count: u64,
    tally: &mut Tally,
) {
    let source = Definition { module: source.0, function: source.1 };
    if !by_induction(source, Definition { module, function }) {
        return;
    }
    for mutant in (0..50 * count).filter_map(|seed| mutate(function, seed)).take(count as usize) {
        let target = Definition { module, function: &mutant.0 };
        tally.made += 1;
        if is_refuted(source, target) {
            tally.refuted += 1;
            tally.unsound.extend(
                by_induction(source, target)
                    .then(|| format!("@{}, mutated at line {}", function.name, module.line_of(mutant.1))),
            );
        }
    }
}

fn with_pair<T>(
    source: Definition<'_>,
    target: Definition<'_>,
    run: impl FnOnce(&mut PairCheck<'_, '_>) -> T,
) -> T {
    let timeout = Duration::from_millis(
        std::env::var("REFINES_MILLISECONDS").map_or(3000, |time| time.parse().unwrap()),
    );
    let settings = Settings {
        timeout,
        unroll: None,
        llvm_version: NEWEST_LLVM,
        liberties: crate::Liberties::Granted,
        source_loops_end: false,
        undef_inputs: true,
        poison_inputs: true,
        forced_vectorization: false,
        resources: Default::default(),
        without: Vec::new(),
    };
    run(&mut PairCheck::new(
        source,
        target,
        &settings,
        first_config(source, &settings, clock::now() + timeout),
        false,
    ))
}

fn by_induction(source: Definition<'_>, target: Definition<'_>) -> bool {
    with_pair(source, target, |pair| {
        planner::plans(source, target, pair.meter.clone())
            .any(|plan| loops::by_induction(pair, plan, 0.5).is_some())
    })
}

fn is_refuted(source: Definition<'_>, target: Definition<'_>) -> bool {
    with_pair(source, target, |pair| {
        let config = pair.config_for(LoopPlan::unrolling(2, 8), 0.7);
        let unrolled = pair.decide(&config, |_| Outcome::Unknown(Reason::NoCounterexample));
        unrolled.is_incorrect()
            || fixed_arguments::search(pair, 0.5).is_some_and(|outcome| outcome.is_incorrect())
    })
}

/// The function with one instruction changed, and its place; nothing if the seed picks one that has no change.
fn mutate(function: &Function, seed: u64) -> Option<(Function, refines_ir::Span)> {
    let mut mutant = function.clone();
    let mut instructions: Vec<_> =
        mutant.body.as_mut()?.blocks.values_mut().flat_map(|block| &mut block.instructions).collect();
    let random = (seed + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
    let count = instructions.len();
    let instruction = &mut instructions[(random >> 2) as usize % count];
    match (&mut instruction.op, random & 3) {
        (Op::Binary { op: BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, .. }, 0) => {
            instruction.flags = Flags::NSW | Flags::NUW
        }
        (Op::Binary { op: op @ BinaryOp::Add, .. }, 1) => *op = BinaryOp::Sub,
        (Op::Binary { rhs: operand, .. } | Op::Store { value: operand, .. }, _)
        | (Op::ICmp { rhs: operand, .. }, 0) => bump(operand)?,
        (Op::ICmp { predicate, .. }, _) => {
            *predicate = IntPredicate::ALL[(random >> 16) as usize % IntPredicate::ALL.len()]
        }
        (Op::CondBr { if_true, if_false, .. }, 0) => std::mem::swap(if_true, if_false),
        (Op::Phi { incoming }, _) => incoming.iter_mut().for_each(|(operand, _)| _ = bump(operand)),
        (Op::Freeze { value }, _) if instruction.ty.is_int() => {
            let zero = Operand::Constant(Constant::zero(instruction.ty.clone()));
            instruction.op = Op::Binary { op: BinaryOp::Add, lhs: value.clone(), rhs: zero };
        }
        _ => return None,
    }
    let span = instruction.span;
    Some((mutant, span))
}

/// Flips the lowest bit of an integer constant.
fn bump(operand: &mut Operand) -> Option<()> {
    let constant = operand.as_constant()?;
    let mut value = constant.as_int()?.clone();
    value.set_bit(0, !value.bit(0));
    *operand = Operand::Constant(Constant::new(constant.ty().clone(), ConstantKind::Int(value)));
    Some(())
}

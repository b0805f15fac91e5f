//! Shrinks one function with a run of `opt` for each step, which is quick enough to do for every failure.

use refines_ir::Module;
use refines_mutate::{Batch, smaller, with_names};

use crate::checker::options::CheckFlags;
use crate::input::pair::Selection;
use crate::reduce::Case;
use crate::reduce::command::{Command, Failure, Symptom};
use crate::verdict::Fault;

const STEPS: usize = 80;

/// How many smaller functions `opt` is given at once.
const CANDIDATES: usize = 60;

/// Candidates get the short budget of `flags`.
///
/// A wrong value that is stored or passed is returned instead if it can be, so that one bug has one kind of fault.
pub(super) fn shrink(case: Case, flags: &CheckFlags) -> Case {
    let symptom = case.failure.symptom();
    let case = smallest(&case, &symptom, flags).unwrap_or(case);
    let faults = [Fault::Poison, Fault::Value]
        .into_iter()
        .filter(|_| matches!(symptom.fault, Some(Fault::Memory | Fault::Event)));
    let mut direct = faults.map(|fault| Symptom { fault: Some(fault), ..symptom.clone() });
    direct.find_map(|symptom| smallest(&case, &symptom, flags)).unwrap_or(case)
}

fn smallest(case: &Case, symptom: &Symptom, flags: &CheckFlags) -> Option<Case> {
    let (name, timeout) = (&case.failure.record.function, flags.timeout.map(|it| 2 * it));
    let command =
        Command { flags: CheckFlags { timeout, ..case.command.flags.clone() }, ..case.command.clone() };
    let start = with_names(&refines_ir::parse(case.text.clone()).ok()?)?;
    // A copy would not have the function's callers.
    let id = start.find_function(name)?.id;
    start.globals().all(|(other, _)| !start.references(other).contains(&id)).then_some(())?;
    let modules = std::iter::successors(Some(start), |module| step(&command, module, name, symptom));
    let module = modules.take(STEPS).last()?;
    let part = module.extract(&[module.find_function(name)?.id], |_| true);
    let printed = command.with_args(Vec::new()).on(&part).ok()?.output()?;
    Case::confirm(case.command.clone(), &printed, symptom)
}

fn step(command: &Command, module: &Module, function: &str, symptom: &Symptom) -> Option<Module> {
    // The function itself, which may crash the pass, must not come before the candidates.
    let mut rest = module.text().to_owned();
    rest.replace_range(module.find_function(function)?.span.range(), "");
    let rest = refines_ir::parse(rest).ok()?;
    let (mut all, checker) = (smaller(module, function), command.checker());
    loop {
        let mut batch = Batch::new(&rest);
        let named = |candidate: Module| Some((batch.add(&candidate, function)?, candidate));
        let candidates: Vec<(String, Module)> = all.by_ref().take(CANDIDATES).filter_map(named).collect();
        if candidates.is_empty() {
            return None;
        }
        let functions = candidates.iter().map(|(name, _)| name.clone()).collect();
        let steps =
            command.steps(batch.text(), function, Selection { functions, ..Selection::default() }).ok()?;
        let suspects = steps.map_while(Result::ok).filter(|job| symptom.may_show_in(job));
        let mut failures = suspects.filter_map(|job| Failure::of(&checker, job));
        if let Some(Failure { record, .. }) = failures.find(|it| symptom.is_of(&it.record)) {
            return candidates.into_iter().find(|(name, _)| *name == record.function).map(|it| it.1);
        }
    }
}

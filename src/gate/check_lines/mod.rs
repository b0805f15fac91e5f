//! `test --check-lines`: checks each function against the output that its CHECK lines expect. No `opt` runs.

mod declarations;
mod pattern;
mod rebuild;

use std::collections::HashSet;

use refines_ir::GlobalKind;

use self::rebuild::Expected;
use super::script::Script;
use super::{Gate, Skip, TestResult, expectations, shell};
use crate::checker::Checker;
use crate::diagnostic::error::Result;
use crate::input::document::Document;
use crate::input::pair::{Pair, Version};
use crate::report::record::{Answer, Record};
use crate::system::schedule;
use crate::verdict::{Fault, Verdict};

const PARTIAL: &str = "its CHECK lines are partial or hand-written";

/// What one RUN line tells FileCheck and `opt`.
#[derive(PartialEq)]
struct Run {
    prefixes: Vec<String>,
    /// The lines of IR that its flags stand for.
    target: String,
}

/// Checks the functions of a test for each of its RUN lines.
pub(super) fn run(gate: &Gate, text: &str, script: &Script, result: &mut TestResult) -> Result<()> {
    let lines = script
        .expand(&|_| true)
        .map_err(|(line, message)| expectations::error_on(&result.file, line, &message))?;
    let mut runs: Vec<Run> = lines.iter().filter_map(|(_, line)| Run::of(line)).collect();
    runs.dedup();
    let (checker, mut seen) = (Checker::new(&gate.flags, None, gate.services.clone()), HashSet::new());
    for run in runs {
        let input = match Document::parse(result.file.clone(), &format!("{text}\n{}", run.target)) {
            Ok(input) => input,
            Err(error) if script.is_expected_to_fail => {
                result.skipped.push(Skip::new(None, "the test is expected to fail", error.message));
                return Ok(());
            }
            Err(error) => return Err(error),
        };
        let expected = Expected::of(&input, &run.prefixes);
        let output = declarations::parse_with_callees(&result.file, expected.text);
        let mut pairs = Vec::new();
        for function in expected.functions.iter().filter(|it| gate.selection.includes(&it.name)) {
            if !seen.insert((
                function.line,
                run.target.clone(),
                function.uses_definitions.then(|| run.prefixes.clone()),
            )) {
                continue;
            }
            let version = |document| {
                Some(Version::new(document, document.definition(&function.name).filter(|it| !it.is_broken)?))
            };
            match version(&input).zip(output.as_ref().ok().and_then(version)).filter(|_| function.is_whole) {
                Some((source, target)) => {
                    pairs.push((Pair { source, target, step: None, modules: None }, function))
                }
                None => {
                    let fault = output
                        .as_ref()
                        .map_or_else(|error| Some(error.clone()), |it| it.fault_in(&function.name));
                    let detail = fault
                        .filter(|_| function.is_whole)
                        .map_or(String::new(), |it| format!(": {}", it.message));
                    let skip = Skip::new(Some(function.line), PARTIAL, format!("@{}{detail}", function.name));
                    result.skipped.push(Skip { is_function: true, ..skip });
                }
            }
        }
        result.ran |= !pairs.is_empty();
        result.records.extend(schedule::nested(pairs.into_iter(), |(pair, function)| {
            let mut record = checker.check(&pair);
            if let Some(doubt) = doubt(&pair, &record, function.drops_attributes) {
                record = Record { answer: Answer::new(Verdict::Unknown, doubt), ..record };
            }
            record.answer.warnings.extend(function.drops_attributes.then(|| {
                "attributes and metadata that the CHECK lines name without defining are not checked"
                    .to_owned()
            }));
            Record { run: Some(format!("--check-prefix={}", function.prefix)), ..record }
        }));
    }
    if !result.ran && result.skipped.is_empty() {
        result.skipped.push(Skip::new(None, "no function has CHECK lines", ""));
    }
    Ok(())
}

/// What `opt` knew and the lines do not tell, if it may excuse a counterexample.
fn doubt(pair: &Pair, record: &Record, drops_attributes: bool) -> Option<&'static str> {
    let fault = record.answer.counterexample.as_ref().filter(|_| record.is_miscompilation())?.fault;
    let module = &pair.source.document.module;
    let has_layout = module.text().lines().any(|line| line.starts_with("target datalayout"));
    if module.triple().is_some() && !has_layout && pair.source.text().contains("ptr") {
        Some("the data layout that opt takes from the triple is not known")
    } else if module.global(pair.source.function().id).linkage.is_local() {
        Some("opt may have used the callers of this internal function")
    } else if matches!(fault, Fault::Undefined | Fault::Poison) && may_raise_alignment(&pair.target) {
        Some("opt may have raised the alignment of a variable")
    } else {
        drops_attributes
            .then_some("it fails without the attributes that the CHECK lines name and do not define")
    }
}

/// Whether a function states a greater alignment than some variable has that it names and that its module defines.
fn may_raise_alignment(version: &Version) -> bool {
    let (module, function) = (&version.document.module, version.function());
    let words: Vec<&str> = module.tokens(function.span).map(|token| token.text).collect();
    let stated =
        words.windows(2).filter(|it| it[0] == "align").filter_map(|it| it[1].parse::<u64>().ok()).max();
    module.references(function.id).into_iter().map(|id| module.global(id)).any(|global| {
        matches!(&global.kind, GlobalKind::Variable(it) if it.initializer.is_some()) && global.align < stated
    })
}

impl Run {
    /// Nothing unless the line gives the output of `opt` to FileCheck.
    fn of(line: &str) -> Option<Self> {
        let words: Vec<String> = shell::stages(line)?.into_iter().flat_map(|stage| stage.words).collect();
        let values = |names: &[&str]| -> Vec<String> {
            let value = |(position, word): (usize, &String)| {
                let word = word.strip_prefix('-')?.trim_start_matches('-');
                let (name, value) = word
                    .split_once('=')
                    .map_or((word, words.get(position + 1).map(|it| &**it)), |(name, value)| {
                        (name, Some(value))
                    });
                value.filter(|_| names.contains(&name)).map(str::to_owned)
            };
            words.iter().enumerate().filter_map(value).collect()
        };
        let lists = values(&["check-prefix", "check-prefixes"]);
        let mut prefixes: Vec<String> =
            lists.iter().flat_map(|list| list.split(',')).map(str::to_owned).collect();
        prefixes.extend(prefixes.is_empty().then(|| "CHECK".to_owned()));
        let lines = [("datalayout", "data-layout"), ("triple", "mtriple")].map(|(word, flag)| {
            values(&[flag]).pop().map_or(String::new(), |value| format!("target {word} = \"{value}\"\n"))
        });
        let has = |program: &str| words.iter().any(|word| word == program);
        (has("opt") && has("FileCheck")).then(|| Self { prefixes, target: lines.concat() })
    }
}

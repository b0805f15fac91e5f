//! The files of a bug report.

use std::fs;
use std::path::Path;

use super::Case;
use super::command::{INPUT_NAME, quote};
use super::native::{self, Ending, Evidence, LLI_FLAGS, Output};
use super::program::{self, Obstacle, Program};
use crate::diagnostic::error::Result;
use crate::llvm::tool::Tool;
use crate::report::human::{Painter, plain};
use crate::report::markdown::{block, inline};
use crate::system::files;
use crate::verdict::Fault;

const PROGRAM_NAME: &str = "program.ll";

/// `origin` says where the input came from.
pub(super) fn write(case: &Case, folder: &Path, origin: &str) -> Result<Evidence> {
    let (record, tool, arguments) = (&case.failure.record, &case.command.tool, case.command.arguments());
    files::replace(&folder.join(INPUT_NAME), &case.command.as_test(&case.text))?;

    let (pass, opt) = (record.pass.as_deref().unwrap_or_default(), quote(&tool.name));
    let mut text = format!("# {} is wrong on {}\n\n", inline(&plain(pass)), inline(&plain(&record.title())));
    text += &block("text", &record.answer.reason);
    text += &format!(
        "- Optimiser: {}, {}\n- Checker: refines {}\n- Reduced from: {}\n\n",
        inline(&plain(&tool.name)),
        inline(&plain(&version(tool))),
        env!("CARGO_PKG_VERSION"),
        inline(&plain(origin))
    );
    let flags: Vec<String> = case.command.checker().flags();
    let flags = flags
        .iter()
        .filter(|it| !it.starts_with("--llvm-version") || case.command.flags.llvm_version.is_some());
    let flags: String = flags.filter(|it| !it.starts_with("--timeout")).map(|it| format!(" {it}")).collect();
    text += &block(
        "sh",
        &format!(
            "{opt} {arguments} -S {INPUT_NAME}\nrefines test {INPUT_NAME} {}{flags}",
            quote(&format!("--opt={}", tool.name))
        ),
    );
    text += &format!("## Before\n\n{}", block("llvm", &case.text));
    if let Some(after) = &case.failure.after {
        let is_label = |line: &&str| line.starts_with("; ModuleID") || line.starts_with("source_filename");
        let lines: Vec<&str> = after.module.text().lines().filter(|line| !is_label(line)).collect();
        text += &format!("## After\n\n{}", block("llvm", lines.join("\n").trim()));
    }
    let mut evidence = Evidence::None;
    fs::remove_file(folder.join(PROGRAM_NAME)).ok();
    if let Some(example) = &record.answer.counterexample {
        text += &format!(
            "## Counterexample\n\n{}",
            block("text", &Painter::PLAIN.counterexample(record, example))
        );
        text += "## A program that shows it\n\n";
        let module = refines_ir::parse(case.text.clone()).map_err(|_| Obstacle::Invalid);
        match module.and_then(|it| Ok((program::build(&it, &example.vector)?, native::is_for_host(&it)))) {
            Ok((program, is_for_host)) => {
                files::replace(&folder.join(PROGRAM_NAME), &program.text)?;
                evidence = describe_runs(case, &program, example.fault, is_for_host, &mut text)?;
            }
            Err(obstacle) => text += &format!("There is none, since {}.\n", why(obstacle)),
        }
    }
    files::replace(&folder.join("report.md"), &format!("{}\n", text.trim_end()))?;
    Ok(evidence)
}

/// Runs the program before and after the pass, and adds what happens to `text`.
fn describe_runs(
    case: &Case,
    program: &Program,
    fault: Fault,
    is_for_host: bool,
    text: &mut String,
) -> Result<Evidence> {
    let (tool, entry) = (&case.command.tool, program.entry);
    *text += &format!("`{PROGRAM_NAME}` calls the function on the inputs of the counterexample.\n\n");
    let Some(after) = case.command.on(&program.text)?.output() else {
        *text += "`opt` fails on it, so it was not run.\n";
        return Ok(Evidence::None);
    };
    let versions = [&program.text, &after];
    let session = |runner: &str, [before, after]: &[Output; 2]| {
        let optimised =
            format!("{} {} -S {PROGRAM_NAME} | {runner} -", quote(&tool.name), case.command.arguments());
        block(
            "console",
            &format!("$ {runner} {PROGRAM_NAME}\n{}$ {optimised}\n{}", shown(before), shown(after)),
        )
    };
    let interpreted = versions.map(|it| native::interpreted(it, entry));
    if let Ending::Undefined(why) = &interpreted[0].ending {
        *text += &format!(
            "It has undefined behaviour before the pass too ({}), so it shows nothing.\n",
            inline(&plain(why))
        );
        return Ok(Evidence::None);
    }
    match tool.sibling("lli").filter(|_| is_for_host) {
        Some(lli) => {
            let [before, after] = versions.map(|it| native::compiled(&lli, it, entry, &case.command.scratch));
            let outputs = [before?, after?];
            let entry = if entry == "main" { String::new() } else { format!(" -entry-function={entry}") };
            *text += &session(&format!("{} {}{entry}", quote(&lli.name), LLI_FLAGS.join(" ")), &outputs);
            if outputs[0].is_contradicted_by(&outputs[1]) {
                *text += "The native runs differ.\n";
                return Ok(Evidence::Native);
            }
            *text += "These native runs do not show the fault. ";
        }
        None if is_for_host => *text += "It was not run natively, since no `lli` of this release was found. ",
        None => *text += "It was not run natively, since it is for another target or has inline assembly. ",
    }
    if matches!(fault, Fault::Undefined | Fault::Poison | Fault::Undef) {
        *text += "Only poison, undef or undefined behaviour differs, which a native run may not show. ";
    }
    let is_shown = interpreted[0].is_contradicted_by(&interpreted[1]);
    *text += if is_shown { "The interpreter shows it:\n\n" } else { "The interpreter does not show it:\n\n" };
    let choice = if entry == "main" { String::new() } else { format!(" --func={entry}") };
    *text += &session(&format!("refines run{choice}"), &interpreted);
    Ok(if is_shown { Evidence::Interpreter } else { Evidence::None })
}

fn shown(output: &Output) -> String {
    let ending = match &output.ending {
        Ending::Normal => String::new(),
        Ending::Signal(signal) => format!("(killed by signal {signal})\n"),
        Ending::TimeLimit => "(stopped, since it did not end)\n".to_owned(),
        Ending::Undefined(why) => format!("(undefined behaviour: {why})\n"),
        Ending::Refused => "(it cannot run this program to its end)\n".to_owned(),
    };
    output.text.lines().map(|line| format!("{line}\n")).chain([ending]).collect()
}

fn why(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::NoSingleCall => "the counterexample is not one call of one function",
        Obstacle::Type => "an input or a result has a type that a program cannot write or print",
        Obstacle::LargeObject => "the counterexample needs a very large object",
        Obstacle::Invalid => "the module cannot be joined with a `main`",
    }
}

/// The line of `--version` that names the release.
fn version(tool: &Tool) -> String {
    let banner = tool.filter(&["--version"], b"").map(|it| files::decode(&it.stdout)).unwrap_or_default();
    banner.lines().find(|line| line.contains("LLVM version")).unwrap_or_default().trim().to_owned()
}

//! Pipelines that no released `opt` runs, played by a script that prints their dumps.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::sandbox::{REFINES, Sandbox, function};

/// A sandbox whose `./opt` prints a dump of each module under its header, and then runs `ending`.
/// Asked only to verify a module, it rejects it.
fn playing(dumps: &[(&str, &str)], ending: &str) -> Sandbox {
    let log: String =
        dumps.iter().map(|(header, module)| format!("*** IR Dump {header} ***\n{module}")).collect();
    let script = format!(
        "#!/bin/sh\ncase \"$*\" in\n--version) echo 'LLVM version 22.1.0' ;;\n\
         -disable-output) echo 'error: input module is broken!' >&2; exit 1 ;;\n\
         *-print-module-scope*) cat \"${{0%/*}}/log\" >&2; {ending} ;;\nesac\n"
    );
    Sandbox::with(&[("opt", &script), ("log", &log), ("a.ll", "")])
}

const CHECK: &str = "refines a.ll --opt=./opt --passes=p --format=json";

fn adding(flags: &str) -> String {
    function("f", &format!("add {flags} i8 %x, 1"))
}

#[test]
fn the_first_pass_at_fault_is_named() {
    let dumps = [
        ("At Start", &*adding("")),
        ("After Early on f", &adding("nsw")),
        ("After Late on f", &adding("nuw nsw")),
    ];
    let run =
        playing(&dumps, ":").run(CHECK).exits(1).complains("first pass at fault in @f of a.ll: Early\n");
    assert_eq!(run.fields(&["pass", "verdict"]), ["Early incorrect", "Late incorrect"]);
}

#[test]
fn an_interprocedural_pass_may_know_the_callers_of_an_internal_function() {
    let internal = |flags| {
        let caller = "define i8 @g() {\n  %r = call i8 @f(i8 0)\n  ret i8 %r\n}\n";
        adding(flags).replace("define", "define internal") + caller
    };
    for header in ["After IPSCCPPass on [module]", "After PostOrderFunctionAttrsPass on (f)"] {
        playing(&[("At Start", &adding("")), (header, &adding("nsw"))], ":").run(CHECK).exits(1);
        playing(&[("At Start", &internal("")), (header, &internal("nsw"))], ":").run(CHECK).exits(0);
    }
}

#[test]
fn a_function_pass_that_may_know_more_than_one_function_raises_no_alarm() {
    let reading = |flags| {
        let read = function("f", &format!("add {flags} i8 %v, 1"))
            .replace("  %r =", "  %v = load i8, ptr @v\n  %r =");
        format!("@v = internal global i8 0\n{read}")
    };
    let calling = |attribute| {
        format!("declare i8 @g() {attribute}\n{}", function("f", &format!("call i8 @g() {attribute}")))
    };
    let cases = [
        ("GVNPass", [reading(""), reading("nsw")], 0, "proved"),
        ("InstCombinePass", [calling(""), calling("nofree")], 3, "knows of @g"),
        ("BoundsCheckingPass", [adding(""), adding("nsw")], 3, "meant to change"),
    ];
    for (pass, [before, after], status, words) in cases {
        let dumps = [
            ("At Start", &*before),
            ("After RequireAnalysisPass<GlobalsAA, Module> on [module] omitted because no change", ""),
            (&format!("After {pass} on f"), &after),
        ];
        playing(&dumps, ":").run(CHECK).exits(status).prints(words);
    }
}

#[test]
fn a_pass_that_emits_invalid_ir_fails() {
    let sandbox =
        playing(&[("At Start", &adding("")), ("After Sloppy on f", &function("f", "add i8 %r, 1"))], ":");
    assert_eq!(sandbox.run(CHECK).exits(1).prints("emits invalid IR").fields(&["pass"]), ["Sloppy"]);
}

#[test]
fn a_pass_that_crashes_fails_and_costs_no_earlier_step() {
    let crash = "echo 'Running pass: Fragile on f (2 instructions)' >&2; kill -SEGV $$";
    let sandbox = playing(&[("At Start", &adding("nsw")), ("After Fine on f", &adding(""))], crash);
    let run = sandbox.run(CHECK).exits(1).prints("crashes in this pass");
    assert_eq!(run.fields(&["function", "pass", "verdict"]), ["f Fine proved", "f Fragile incorrect"]);
}

#[test]
fn a_tool_that_fills_the_disk_is_an_error_and_neither_a_crash_nor_a_skip() {
    let complaint =
        "Running pass: Wordy on f\nLLVM ERROR: IO failure on output stream: No space left on device";
    for ending in ["exit 1", "kill -ABRT $$"] {
        let sandbox = playing(&[("At Start", &adding(""))], &format!("echo '{complaint}' >&2; {ending}"));
        sandbox.write("a.ll", "; RUN: opt -passes=p %s\n");
        sandbox.run(CHECK).exits(2).complains("No space left");
        sandbox.run("refines test a.ll --opt=./opt").exits(2).complains("No space left");
    }
}

#[test]
fn an_interrupt_reports_what_is_known_and_leaves_no_child() {
    // The script holds the pipe `alive` open for as long as it lives.
    let hang = "exec 3> alive; echo 'Running pass: Slow on f' >&2; exec sleep 600";
    let sandbox = playing(&[("At Start", &adding("nsw")), ("After Fine on f", &adding(""))], hang);
    sandbox.run("mkfifo alive").exits(0);
    let mut command = Command::new(REFINES);
    sandbox.enter(&mut command).args(["a.ll", "--opt=./opt", "--passes=p"]).stdout(Stdio::piped());
    let mut refines = command.spawn().unwrap();
    let alive = std::fs::File::open(sandbox.path("alive")).unwrap();
    let mut lines = BufReader::new(refines.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "proved      @f after Fine");

    sandbox.run(&format!("kill -INT {}", refines.id())).exits(0);
    assert!(lines.next().unwrap().starts_with("interrupted after 1 step"));
    assert_eq!(refines.wait().unwrap().code(), Some(130));
    assert_eq!(std::io::read_to_string(alive).unwrap(), "");
}

#[test]
fn a_tool_that_dies_of_a_signal_is_an_error_and_no_skip() {
    for (ending, cause) in [("kill -KILL $$", "SIGKILL"), ("kill -SEGV $$", "SIGSEGV"), ("exit 137", "137")] {
        let sandbox = playing(&[("At Start", &adding(""))], ending);
        sandbox.write("a.ll", "; RUN: opt -passes=p %s\n");
        sandbox.run("refines test a.ll --opt=./opt").exits(2).complains("failed on a.ll").complains(cause);
        sandbox.run("refines opt --opt=./opt -- -passes=p a.ll").exits(2).complains(cause);
    }
}

#[test]
fn a_tool_that_hangs_fails_its_test_and_the_run_goes_on() {
    for hang in ["sleep 600", "exec sleep 600 2>&-"] {
        let sandbox = playing(&[("At Start", &adding(""))], hang);
        sandbox.write("a.ll", "; RUN: opt -passes=p %s\n");
        sandbox.write("b.ll", &crate::sandbox::right(""));
        sandbox
            .run("REFINES_STALL_SECONDS=1 refines test a.ll b.ll --opt=./opt --junit=junit.xml --jobs=1")
            .exits(2)
            .complains("failed on a.ll: it made no progress for 1 s")
            .prints("1 proved");
        assert!(sandbox.read("junit.xml").contains("no progress"));
    }
}

#[test]
fn module_asm_may_have_lines_of_its_own() {
    let module = |flags| format!("module asm\n    \"nop\"\n    \"ret\"\n\n{}", adding(flags));
    playing(&[("At Start", &module("")), ("After Bold on f", &module("nsw"))], ":").run(CHECK).exits(1);
}

#[test]
fn the_command_that_checks_again_works_for_any_name() {
    for name in [r"\01-[Counter value]", "@fast@8", r"\22it's\22 $a\0A\5C41", "-é"] {
        let module = |flags| adding(flags).replace("@f", &format!("@\"{name}\""));
        let sandbox = Sandbox::with(&[("a.ll", &module("")), ("b.ll", &module("nsw"))]);
        let again = "refines a.ll b.ll --save-failures=-saved | sed -n 's/.*check again: //p'";
        sandbox.run(&format!("sh -c \"$({again})\"")).exits(1).prints("1 incorrect");
    }
}

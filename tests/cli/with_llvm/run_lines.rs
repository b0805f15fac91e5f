//! `refines test` reads RUN lines as lit does, and says what it leaves.

use crate::sandbox::{Run, Sandbox, project_file};

/// Runs `opt-16` under these directives, on a function that its `simplifycfg` miscompiles.
fn test(directives: &str) -> Run {
    let module = project_file("suites/blame/overwrite.ll").replace("RUN:", "");
    let text: String = directives.lines().map(|line| format!("; {line}\n")).chain([module]).collect();
    Sandbox::with(&[("a b.ll", &text)]).run("refines test . --opt=opt-16")
}

#[test]
fn each_way_of_writing_a_command_runs_it() {
    let scripts = [
        "DEFINE: %{p} = dce\nDEFINE: %{run} = opt -passes=%{p} %s\nRUN: %{run}\nREDEFINE: %{p} = simplifycfg\nRUN: %{run}",
        "RUN: opt -passes=%if missing %{dce%} %else %{simplifycfg%} %/s",
        "RUN: env -u A B=1 opt -passes=simplifycfg < %{s:real}",
        "RUN: opt -passes=dce %s | opt -passes=simplifycfg",
        "RUN: opt %s -o %t.bc\nRUN: llvm-dis %t.bc -o %t.ll\nRUN: opt -passes=simplifycfg < %t.ll",
    ];
    for script in scripts {
        test(script).exits(1).prints("first pass at fault in @enqueue");
    }
}

#[test]
fn what_lit_would_not_run_is_not_run() {
    let fault = "opt -passes=simplifycfg %s";
    test(&format!("RUN: opt -passes=dce %s\nEND.\nRUN: {fault}")).exits(0);
    test(&format!("RUN: opt -passes=dce %s\nRUN: %if system-windows %{{ {fault} %}}"))
        .exits(0)
        .prints("skipped 1 command: the line is empty, or for another configuration");
    test(&format!("RUN: opt -passes=dce %s\nRUN: opt -no-such-flag %s | {}", fault.replace("%s", "")))
        .exits(0)
        .prints("skipped 1 command: another command makes the input");
}

#[test]
fn a_line_that_lit_would_fail_on_fails_the_run() {
    for line in ["opt -passes='dce %s", "opt %s \\", "%if true %{ opt %s", "opt < %S/missing.ll"] {
        test(&format!("RUN: opt -passes=dce %s\nRUN: {line}")).exits(2).complains("a b.ll:2: ");
    }
}

#[test]
fn opt_gets_its_environment_and_no_byte_order_mark() {
    let opt = "#!/bin/sh\n[ \"$1\" = --version ] || [ \"$KEY\" = 'a b' ] && exec opt-22 \"$@\"\nexit 1\n";
    let text = format!(
        "\u{feff}; RUN: env KEY='a b' opt -passes=instcombine %s\r\n{}",
        project_file("examples/before.ll")
    );
    Sandbox::with(&[("opt", opt), ("a.ll", &text)])
        .run("refines test a.ll --opt=./opt")
        .exits(0)
        .prints("proved");
}

#[test]
fn junit_names_are_unique() {
    let run = "; RUN: opt -passes=instcombine %s\n; RUN: not opt %s; not opt %s\n";
    let sandbox = Sandbox::with(&[("a.ll", &(run.repeat(2) + &project_file("examples/before.ll")))]);
    sandbox.run("refines test a.ll --opt=opt-22 --junit=j.xml").exits(0);
    let xml = sandbox.read("j.xml");
    let names: Vec<&str> = xml.lines().filter_map(|line| Some(line.split_once(" time=")?.0)).collect();
    assert!(xml.contains("(opt -passes=instcombine) #2\"") && xml.contains("RUN line 2 #2"), "{xml}");
    assert_eq!(names.iter().collect::<std::collections::HashSet<_>>().len(), names.len());
}

#[test]
fn the_summary_says_what_is_left() {
    let function = |name: &str, attribute: &str| {
        format!("define i8 @{name}(i8 %x) {attribute} {{\n  %r = mul i8 %x, 2\n  ret i8 %r\n}}\n")
    };
    let functions =
        [function("f", ""), function("g", "presplitcoroutine"), function("h", "presplitcoroutine")].concat();
    Sandbox::with(&[("a.ll", &format!("; RUN: opt -passes=instcombine %s\n{functions}"))])
        .run("refines test a.ll --opt=opt-22 --disable-undef-input")
        .exits(0)
        .prints(" 2 unsupported: ")
        .prints(" 1 assuming: ")
        .prints("1 of 3 changed functions proved at every step");
}

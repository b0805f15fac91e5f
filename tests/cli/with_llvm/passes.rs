//! `--passes`, and bitcode.

use crate::sandbox::{Sandbox, project_file};

#[test]
fn a_real_miscompilation_is_blamed_on_its_pass_and_saved() {
    let sandbox = Sandbox::with(&[("a.ll", &project_file("suites/blame/overwrite.ll"))]);
    let check = "refines a.ll --passes='default<O2>' --format=json";
    let run = sandbox.run(&format!("{check} --opt=opt-16 --save-failures=saved")).exits(1);
    assert_eq!(run.fields(&["pass", "verdict", "tool"])[0], "SimplifyCFGPass incorrect opt-16 (LLVM 16)");
    sandbox.run(&run.fields(&["reproduce"])[0]).exits(1);
    sandbox.run(&format!("{check} --opt=opt-22 --require=no-counterexample")).exits(0);
}

#[test]
fn one_pass_is_checked_on_each_function_that_it_changes() {
    let text = project_file("examples/before.ll") + "define void @idle() {\n  ret void\n}\n";
    let sandbox = Sandbox::with(&[("a.ll", &text)]);
    let run = sandbox.run("refines - --passes=instcombine --format=json < a.ll").exits(0);
    assert_eq!(run.verdicts(), ["is_digit proved", "round_down proved"]);
    sandbox.run("refines a.ll --passes=instcombine --func=idle").exits(0).complains("changed no function");
    sandbox.run("refines a.ll --passes=no-such-pass").exits(2).complains("no-such-pass");
    sandbox
        .run("alive-tv a.ll -passes=instcombine")
        .exits(0)
        .prints("  3 correct")
        .prints("(syntactically equal)");
    sandbox.run("alive-tv a.ll -passes=no-such-pass").exits(255);
}

#[test]
fn the_pass_that_deletes_a_loop_gets_its_own_step() {
    let text = "define void @f(i8 noundef %n) mustprogress {
        entry:
          br label %loop
        loop:
          %i = phi i8 [ 0, %entry ], [ %next, %loop ]
          %next = add i8 %i, 1
          %done = icmp eq i8 %next, %n
          br i1 %done, label %exit, label %loop
        exit:
          ret void
        }";
    let sandbox = Sandbox::with(&[("a.ll", text)]);
    let check = "refines a.ll --passes='loop(loop-deletion),simplifycfg' --format=json";
    let passes = |opt| sandbox.run(&format!("{check} --opt={opt}")).fields(&["function", "pass"]);
    assert_eq!(passes("opt-22"), ["f LoopDeletionPass", "f SimplifyCFGPass"]);
    assert_eq!(passes("opt-16"), ["f LoopDeletionPass or SimplifyCFGPass"]);
    let last = sandbox.run("refines a.ll --passes=loop-deletion --format=json --opt=opt-16");
    assert_eq!(last.fields(&["function", "pass"]), ["f LoopDeletionPass"]);
}

#[test]
fn a_crash_of_the_real_opt_names_its_pass() {
    let sandbox = Sandbox::with(&[("a.ll", &project_file("examples/before.ll"))]);
    let check = |args| sandbox.run(&format!("refines a.ll {args}")).exits(1);
    check("--opt=opt-22 --passes=instcombine,trigger-crash-function")
        .prints("@is_digit of a.ll: TriggerCrashFunctionPass");
    check("--opt=opt-16 --passes=trigger-crash").prints("the module of a.ll: TriggerCrashPass");
    check("--opt=opt-22 --passes=trigger-verifier-error").prints("emits invalid IR");
}

#[test]
fn bitcode_is_read_wherever_text_is() {
    let sandbox = Sandbox::with(&[("a.ll", &project_file("examples/before.ll"))]);
    sandbox
        .run("opt-22 a.ll -o a.bc && opt-22 -passes=instcombine a.bc | refines a.bc -")
        .exits(0)
        .prints("2 proved");
    sandbox.run("refines a.bc --passes=instcombine").exits(0).prints("2 proved");
    sandbox.run("head -c 100 a.bc | refines -").exits(2).complains("cannot read the bitcode in <stdin>");
}

#[test]
fn legacy_passes_are_checked_by_their_first_and_last_module() {
    let test = "; RUN: opt -S -mtriple x86_64 -codegenprepare %s
        define i1 @f(i8 %x) {
          %c = icmp eq i8 %x, 0
          br label %next
        next:
          ret i1 %c
        }";
    let wrong = "#!/bin/bash\ncase $* in *-codegenprepare*) opt-22 \"$@\" | sed 's/icmp eq/icmp ne/';; \
                 *) exec opt-22 \"$@\";; esac\n";
    let sandbox = Sandbox::with(&[("a.ll", test), ("wrong", wrong)]);
    let run = sandbox.run("refines test a.ll --opt=opt-22 --format=json").exits(0);
    assert_eq!(run.fields(&["function", "pass", "verdict"]), ["f codegenprepare proved"]);
    sandbox.run("refines test a.ll --opt=./wrong").exits(1).prints("@f after codegenprepare");
}

#[test]
fn alive_tv_checks_a_whole_pipeline_in_reverse() {
    let text = "define i1 @srcA(i8 %x) {\n  %r = add nsw i8 %x, 1\n  %c = icmp sgt i8 %r, %x\n  ret i1 %c\n}\n\
                define i1 @tgtA(i8 %x) {\n  ret i1 false\n}\n";
    let sandbox = Sandbox::with(&[("a.ll", text)]);
    sandbox
        .run("alive-tv a.ll -bidirectional -passes=instcombine,gvn")
        .exits(0)
        .prints("Reverse transformation doesn't verify!")
        .prints("These functions seem to be equivalent!")
        .prints("  2 correct");
}

#[test]
fn a_legacy_pass_that_instruments_raises_no_alarm() {
    let test = "; RUN: opt -S -mtriple=x86_64-linux-gnu -safe-stack %s
        declare void @use(ptr)
        define void @f() safestack {
          %a = alloca [4 x i8]
          call void @use(ptr %a)
          ret void
        }";
    let run = Sandbox::with(&[("a.ll", test)]).run("refines test a.ll --opt=opt-22 --format=json").exits(0);
    assert_eq!(run.fields(&["function", "pass"]), ["f SafeStackPass"]);
}

//! The lines and exit statuses that scripts for Alive2 rely on.

use crate::sandbox::{Sandbox, function, right, undecided, wrong};

#[test]
fn an_incorrect_pair_is_reported_and_exits_zero() {
    let sandbox = Sandbox::with(&[("a.ll", &(wrong("1") + &right("_x")))]);
    sandbox
        .run("alive-tv -smt-to 5000 --src-unroll=2 -disable-undef-input=false a.ll")
        .exits(0)
        .prints("Transformation doesn't verify!\n\nERROR: Target is more poisonous than source\n\nExample:\n%x = 127")
        .prints("Transformation seems to be correct!\n")
        .prints("Summary:\n  1 correct transformations\n  1 incorrect transformations\n")
        .prints("  0 failed-to-prove transformations\n  0 Alive2 errors\n");
    let stopped = sandbox.run("refines alive-tv -quiet -exit-on-error a.ll").exits(0);
    assert_eq!(stopped.stdout, "Transformation doesn't verify!\n\n");
}

#[test]
fn one_pair_has_no_summary_and_may_be_checked_both_ways() {
    let sandbox = Sandbox::with(&[("a.ll", &wrong(""))]);
    sandbox.run("alive-tv a.ll -src-fn=tgt -tgt-fn src -bidirectional -quiet -o report").exits(0);
    assert_eq!(
        sandbox.read("report"),
        "Transformation seems to be correct!\n\nReverse transformation doesn't verify!\n\n"
    );
}

#[test]
fn two_files_pair_by_name() {
    let sandbox =
        Sandbox::with(&[("a.ll", &(function("f", "add i8 %x, 1") + &function("g", "add i8 %x, 2")))]);
    sandbox.run("alive-tv a.ll a.ll -func g").exits(0).prints("(syntactically equal)").prints("  1 correct");
}

#[test]
fn a_source_that_is_always_ub_fails_on_request() {
    let sandbox = Sandbox::with(&[
        ("a.ll", &(function("f", "udiv i8 %x, 0"))),
        ("b.ll", &function("f", "add i8 %x, 1")),
    ]);
    sandbox.run("alive-tv a.ll b.ll").exits(0).prints("  1 correct");
    sandbox.run("alive-tv a.ll b.ll -fail-src-ub").exits(0).prints("  1 failed-to-prove");
}

#[test]
fn errors_have_their_own_exit_statuses() {
    let other_triple = format!("target triple = \"riscv64\"\n{}", right(""));
    let files =
        [("odd.ll", &*undecided("")), ("bad.ll", "define"), ("a.ll", &right("")), ("b.ll", &other_triple)];
    let sandbox = Sandbox::with(&files);
    sandbox.run("alive-tv odd.ll").exits(1).prints("ERROR: Could not translate 'src' to Alive IR");
    sandbox.run("alive-tv -no-such-flag a.ll").exits(1);
    sandbox.run("alive-tv missing.ll").exits(1);
    sandbox.run("alive-tv bad.ll").exits(255);
    sandbox.run("alive-tv a.ll b.ll").exits(255).complains("different target triples");
}

#[test]
fn a_failure_in_reverse_stops_the_run_on_request() {
    let sandbox = Sandbox::with(&[("a.ll", &(wrong("1") + &right("2")))]);
    let run =
        sandbox.run("alive-tv a.ll -src-fn=tgt -tgt-fn=src -bidirectional -exit-on-error -quiet").exits(0);
    assert_eq!(
        run.stdout,
        "Transformation seems to be correct!\n\nReverse transformation doesn't verify!\n\n"
    );
}

#[test]
fn only_a_number_or_an_underscore_makes_a_suffix() {
    let text = [right("12"), right("_a"), wrong("1a"), wrong(".1"), wrong("A")].concat();
    Sandbox::with(&[("a.ll", &text)]).run("alive-tv a.ll").prints("  2 correct").prints("  0 incorrect");
}

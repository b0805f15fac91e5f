//! `refines fuzz`, with an `opt` that has a planted fault.

use crate::sandbox::Sandbox;

/// It is wrong only about a `udiv` that becomes a shift, which the test lacks and a mutant has.
const FAULTY_OPT: &str = "#!/bin/sh
case \"$*\" in
  *instcombine*) opt-22 \"$@\" | sed 's/= lshr /= ashr /' ;;
  *) exec opt-22 \"$@\" ;;
esac
";

const TEST: &str = "; RUN: opt < %s -passes=instcombine -S | FileCheck %s
define i8 @f(i8 %x) {
  %r = urem i8 %x, 4
  ret i8 %r
}
";

const FUZZ: &str = "refines fuzz tests --opt=./faulty --batches=1 --jobs=1 --timeout=2";

#[test]
fn a_faulty_mutant_is_reduced_and_a_baseline_keeps_it_quiet() {
    let sandbox = Sandbox::with(&[("tests/rem.ll", TEST), ("faulty", FAULTY_OPT)]);
    let run = sandbox.run(&format!("{FUZZ} --out=found --format=json")).exits(1);
    let files = run.fields(&["file"]);
    assert!(files.iter().all(|file| file.starts_with("found/InstCombine-")), "{files:?}");
    sandbox.run(&format!("refines test {} --opt=./faulty", files[0])).exits(1);
    sandbox.run("cat found/*/report.md").prints("f of tests/rem.ll, in batch 0 of seed 1");

    // The same seed finds the same, and a second shard has none of one batch.
    sandbox.run("ls found > known.txt");
    let quiet = sandbox.run(&format!("{FUZZ} --out=again --baseline=known.txt")).exits(0);
    quiet.prints(&format!("0 findings, and {} of the baseline", files.len()));
    sandbox.run(&format!("{FUZZ} --out=again --shard=2/2")).exits(0).prints("0 mutants");
    assert_eq!(sandbox.run("ls again").stdout, "");
}

#[test]
fn an_interrupted_run_keeps_what_it_found() {
    let sandbox = Sandbox::with(&[("tests/div.ll", &TEST.replace("urem", "udiv")), ("faulty", FAULTY_OPT)]);
    let script = "refines fuzz tests --opt=./faulty --jobs=1 --timeout=2 --out=found --baseline=known.txt --update-baseline &
        until [ -e found/*/report.md ] || ! kill -0 $!; do sleep 0.1; done; kill -TERM $!; wait $!";
    sandbox.run(script).exits(143).prints("found/InstCombine-value-udiv").prints("1 finding");
    assert!(sandbox.read("known.txt").ends_with("\nInstCombine-value-udiv\n"));
}

#[test]
fn tests_that_cannot_be_fuzzed_are_an_error() {
    let sandbox = Sandbox::with(&[("plain.ll", TEST.split_once('\n').unwrap().1)]);
    sandbox.run("refines fuzz plain.ll --out=found").exits(2).complains("nothing to fuzz");
    sandbox
        .run("refines fuzz plain.ll --out=found --passes=nonsense --batches=1")
        .exits(2)
        .complains("nonsense");
    sandbox.run("refines fuzz plain.ll --out=found --minutes=0").exits(2);
}

#[test]
fn a_hang_is_kept_with_the_one_mutant_that_causes_it() {
    let hanging = "#!/bin/sh
case \"$*\" in
  *instcombine*) cat > input.ll; grep -q udiv input.ll && exec sleep 600; exec opt-22 \"$@\" < input.ll ;;
  *) exec opt-22 \"$@\" ;;
esac
";
    let sandbox = Sandbox::with(&[("tests/rem.ll", TEST), ("faulty", hanging)]);
    sandbox.run(&format!("REFINES_STALL_SECONDS=2 {FUZZ} --out=found")).complains("found/stalled-1-0.ll");
    let kept = sandbox.read("found/stalled-1-0.ll");
    assert!(kept.matches("define ").count() == 1 && kept.contains("udiv"), "{kept}");
}

#[test]
fn a_wrong_value_has_one_signature_whether_it_is_stored_or_returned() {
    let test = "; RUN: opt < %s -passes=instcombine -S
define void @f(i8 %x, ptr %p) {
  %r = udiv i8 %x, 4
  store i8 %r, ptr %p
  ret void
}
";
    let sandbox = Sandbox::with(&[("tests/div.ll", test), ("faulty", FAULTY_OPT)]);
    sandbox.run(&format!("{FUZZ} --out=found")).exits(1);
    assert_eq!(sandbox.run("ls found").stdout, "InstCombine-value-udiv\n");
}

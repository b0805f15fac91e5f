//! `refines reduce`, on real faults of LLVM 16 and on planted ones.

use crate::sandbox::Sandbox;

/// Stands in for `llvm-reduce`, which is slow, and finds nothing smaller.
const IDLE_REDUCER: (&str, &str) = ("idle", "#!/bin/sh\necho LLVM version 22.1\n");

/// An `opt` that shifts the wrong way.
const FAULTY_OPT: (&str, &str) = ("faulty", "#!/bin/sh\nopt-22 \"$@\" | sed 's/= shl /= lshr /'\n");

#[test]
fn a_pipeline_comes_down_to_one_pass_and_a_small_test() {
    let module = "define i32 @enqueue(ptr %slot, i1 %urgent, i32 %spare) {
  %unrelated = mul i32 %spare, 77
  store i16 1, ptr %slot, align 2
  br i1 %urgent, label %promote, label %done
promote:
  store i16 0, ptr %slot, align 16
  br label %done
done:
  ret i32 %unrelated
}
";
    // Two of its passes are enough here.
    let reducer =
        "#!/bin/sh\nexec llvm-reduce-16 --delta-passes=instructions --max-pass-iterations=1 \"$@\"\n";
    let sandbox = Sandbox::with(&[("in.ll", module), ("reducer", reducer)]);
    let reduce =
        "refines reduce in.ll --opt=opt-16 --passes=sroa,simplifycfg,gvn --llvm-reduce=./reducer --out=bug";
    sandbox.run(reduce).exits(1).prints("`refines run` shows the fault");
    let test = sandbox.read("bug/reduced.ll");
    assert!(test.starts_with("; RUN: opt -passes=simplifycfg -S %s\n") && !test.contains("mul"), "{test}");
    sandbox.run("refines test bug/reduced.ll --opt=opt-16").exits(1).prints("misaligned");
    sandbox.run("cat bug/report.md").prints("LLVM version 16").prints("## After").prints("may not show");
    sandbox.run("refines run bug/program.ll").exits(0);
    sandbox.run("opt-16 -passes=simplifycfg -S bug/program.ll | refines run -").exits(1);
}

#[test]
fn a_compilation_is_reduced_to_a_test_for_opt() {
    let source =
        "unsigned f(unsigned start, int delta, _Bool forward) { return start - (forward ? -delta : delta); }";
    let sandbox = Sandbox::with(&[("f.c", source), IDLE_REDUCER]);
    sandbox.run("CLANG=clang-16 refines reduce cc --llvm-reduce=./idle --out=bug -- -O1 -c f.c").exits(1);
    assert!(sandbox.read("bug/reduced.ll").starts_with("; RUN: opt -passes=instcombine -S %s\n"));
    assert!(!sandbox.path("f.o").exists());
}

#[test]
fn a_wrong_value_is_shown_by_native_runs() {
    let test = "; RUN: opt -passes=instcombine -S %s
@limit = external global i32
declare i32 @next(i32)
define void @f(ptr %table, ptr %out) {
  %row = load ptr, ptr %table
  %x = load i32, ptr %row
  %y = call i32 @next(i32 7)
  %limit = load i32, ptr @limit
  %a = icmp eq i32 %x, 1234
  %b = icmp eq i32 %y, 56
  %c = icmp eq i32 %limit, -9
  %both = and i1 %a, %b
  %all = and i1 %both, %c
  br i1 %all, label %write, label %end
write:
  %z = load i8, ptr %out
  %double = mul i8 %z, 2
  store i8 %double, ptr %out
  br label %end
end:
  ret void
}
";
    let sandbox = Sandbox::with(&[("in.ll", test), FAULTY_OPT, IDLE_REDUCER]);
    let run = sandbox.run("refines reduce in.ll --opt=./faulty --llvm-reduce=./idle --out=bug");
    run.exits(1).prints("a native run shows the fault");
    sandbox
        .run("cat bug/report.md")
        .prints("call of @next\n  argument 0 = 7\nbyte ")
        .prints("native runs differ");
}

#[test]
fn nothing_is_written_without_a_fault() {
    let sandbox = Sandbox::with(&[("in.ll", &crate::sandbox::function("f", "mul i8 %x, 2"))]);
    sandbox.run("refines reduce in.ll --passes=instcombine --out=bug").exits(0).prints("nothing to reduce");
    sandbox.run("refines reduce in.ll --out=bug").exits(2).complains("give --passes");
    sandbox.run("refines reduce in.ll --passes=nonsense --out=bug").exits(2).complains("nonsense");
    assert!(!sandbox.path("bug").exists());
}

#[test]
fn a_flag_is_dropped_with_its_value() {
    let test = format!(
        "; RUN: opt -passes=instcombine -mtriple x86_64 -S %s\n{}",
        crate::sandbox::function("f", "mul i8 %x, 2")
    );
    let sandbox = Sandbox::with(&[("in.ll", &test), FAULTY_OPT, IDLE_REDUCER]);
    sandbox.run("refines reduce in.ll --opt=./faulty --llvm-reduce=./idle --out=bug").exits(1);
    assert!(!sandbox.read("bug/reduced.ll").contains("-mtriple"));
}

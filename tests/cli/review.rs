//! `test --check-lines` and `--format=markdown`.

use crate::sandbox::{Sandbox, wrong};

const TEST: &str = r#"; RUN: opt < %s -passes=instcombine -S | FileCheck %s --check-prefixes=CHECK,FAST
; RUN: opt < %s -passes=instsimplify -S | FileCheck %s --check-prefixes=CHECK,SLOW

define i32 @negated(i32 %x, i32 %y.0) {
; FAST-LABEL: @negated(
; FAST-NEXT:    [[R:%.*]] = sub nsw i32 [[Y_0:%.*]], [[X:%.*]]
; FAST-NEXT:    ret i32 [[R]]
;
; SLOW-LABEL: define i32 @negated(
; SLOW-SAME: i32 [[X:%.*]], i32 [[Y_0:%.*]]) {
; SLOW-NEXT:    [[R:%.*]] = sub i32 [[Y_0]], [[X]]
; SLOW-NEXT:    ret i32 [[R]]
;
  %d = sub nsw i32 %x, %y.0
  %r = sub i32 0, %d
  ret i32 %r
}

define i8 @labels(i1 %c, ptr %p) {
; CHECK-LABEL: @labels(
; CHECK-NEXT:    br i1 [[C:%.*]], label [[THEN:%.*]], label [[TMP2:%.*]]
; CHECK:       then:
; CHECK-NEXT:    [[V:%.*]] = load i8, ptr [[P:%.*]], align 1, !range [[RNG0:![0-9]+]]
; CHECK-NEXT:    br label [[TMP2]]
; CHECK:       2:
; CHECK-NEXT:    [[R:%.*]] = phi i8 [ [[V]], [[THEN]] ], [ 0, [[TMP0:%.*]] ]
; CHECK-NEXT:    ret i8 [[R]]
;
  br i1 %c, label %then, label %join
then:
  %v = load i8, ptr %p, !range !0
  br label %join
join:
  %r = phi i8 [%v, %then], [0, %0]
  ret i8 %r
}

define void @by_hand() {
; CHECK-LABEL: @by_hand(
; CHECK: ret void
  ret void
}

!0 = !{i8 0, i8 4}
; FAST: [[RNG0]] = !{i8 0, i8 3}
"#;

#[test]
fn each_prefix_gives_a_target_and_no_opt_runs() {
    let sandbox = Sandbox::with(&[("a.ll", TEST)]);
    let run = sandbox.run("refines test --check-lines a.ll --opt=/nonexistent --format=json").exits(1);
    assert_eq!(run.verdicts(), ["negated incorrect", "labels incorrect", "negated proved", "labels proved"]);
    assert_eq!(run.records()[0]["counterexample"]["excerpts"][0]["labels"][0]["line"], 6);
    assert!(run.records()[3]["warnings"][0].as_str().unwrap().contains("are not checked"));
    run.complains("skipped 1 function: its CHECK lines are partial or hand-written");
}

#[test]
fn users_text_stays_text_in_markdown() {
    let text = wrong("").replace("@src", "@\"src ```<b>\"").replace("@tgt", "@\"tgt ```<b>\"");
    let run = Sandbox::with(&[("a b.ll", &text)]).run("refines 'a b.ll' --format=markdown").exits(1);
    let run = run.prints("**incorrect** ```` @").prints("````llvm\ndefine i8 @\"src ```<b>\"");
    run.prints("input: %x = 127").prints("```sh\nrefines 'a b.ll' ");
}

#[test]
fn what_the_lines_leave_unsaid_raises_no_alarm() {
    let test = r#"; RUN: opt < %s -passes=instcombine -S -data-layout="n8:16"| FileCheck %s
@table = constant [4 x i8] c"abcd", align 1

define i32 @realigned() {
; CHECK-LABEL: @realigned(
; CHECK-NEXT:    [[R:%.*]] = load i32, ptr @table, align 4
; CHECK-NEXT:    ret i32 [[R]]
  %r = load i32, ptr @table, align 1
  ret i32 %r
}

define float @flushing(float %x) memory(none) "denormal-fp-math"="preserve-sign,preserve-sign" {
; CHECK-LABEL: define float @flushing(
; CHECK-SAME: float [[X:%.*]]) #[[ATTR0:[0-9]+]] {
; CHECK-NEXT:    [[R:%.*]] = fadd float [[X]], [[X]]
; CHECK-NEXT:    ret float [[R]]
  %r = fadd float %x, %x
  ret float %r
}

define i8 @last_block_only(i1 %c) {
; CHECK-LABEL: @last_block_only(
; CHECK: no:
; CHECK-NEXT: ret i8 0
  br i1 %c, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}
"#;
    let sandbox = Sandbox::with(&[("a.ll", test), ("no-run-line.ll", &wrong(""))]);
    let run = sandbox.run("refines test --check-lines . --format=json").exits(0);
    assert_eq!(run.verdicts(), ["realigned unknown", "flushing proved"]);
}

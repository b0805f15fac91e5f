//! `--dump-queries`, and the other solvers that check what it writes.

use crate::sandbox::Sandbox;

const CHECK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/ci/fuzz/check-queries");

const PAIR: &str = "
define i1 @src(i4 noundef %x, i4 noundef %y) {
  %pair = call {i4, i1} @llvm.umul.with.overflow.i4(i4 %x, i4 %y)
  %overflows = extractvalue {i4, i1} %pair, 1
  ret i1 %overflows
}
define i1 @tgt(i4 noundef %x, i4 noundef %y) {
  %divisor = call i4 @llvm.umax.i4(i4 %x, i4 1)
  %most = udiv i4 -1, %divisor
  %overflows = icmp ugt i4 %y, %most
  ret i1 %overflows
}
";

#[test]
fn other_solvers_confirm_a_proof_and_catch_a_false_query() {
    let sandbox = Sandbox::with(&[("pair.ll", PAIR)]);
    sandbox
        .run("refines pair.ll --dump-queries=queries && cat queries/proved-src-*/0001.smt2")
        .exits(0)
        .prints("(check-sat)");
    let check = format!("'{CHECK}' queries");
    sandbox.run(&check).exits(0).prints("z3: 1 unsat").prints("cvc5: 1 unsat");
    sandbox.write(
        "queries/false.smt2",
        "(set-logic QF_BV)\n(set-info :status unsat)\n(assert true)\n(check-sat)\n",
    );
    sandbox.run(&check).exits(1).prints("false.smt2: z3: sat").prints("false.smt2: cvc5: sat");
    sandbox.run("refines pair.ll --dump-queries=queries --cache=cache").exits(2);
}

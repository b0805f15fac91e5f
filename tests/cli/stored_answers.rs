//! Baselines and the cache never hold less than a fresh run would find.

use crate::sandbox::{Sandbox, right, undecided, wrong};

const UPDATE: &str = "--baseline=known --update-baseline";

/// A loop whose target goes wrong only in its thirteenth pass, and for one input.
fn late_fault() -> String {
    let function = |name: &str, result: &str| {
        format!(
            "define i32 @{name}(i32 noundef %n, i32 noundef %x) {{\nentry:\n  br label %loop\nloop:\n  \
             %i = phi i32 [0, %entry], [%j, %loop]\n  %s = phi i32 [%x, %entry], [%t, %loop]\n  \
             %a = xor i32 %s, %i\n  %at = icmp eq i32 %i, 12\n  %is = icmp eq i32 %x, 123456\n  \
             %bad = and i1 %at, %is\n  %t = select i1 %bad, i32 {result}, i32 %a\n  %j = add i32 %i, 1\n  \
             %c = icmp ult i32 %j, %n\n  br i1 %c, label %loop, label %exit\nexit:\n  ret i32 %t\n}}\n"
        )
    };
    function("src", "%a") + &function("tgt", "7")
}

#[test]
fn a_short_budget_neither_serves_a_long_one_nor_clears_a_failure() {
    let sandbox = Sandbox::with(&[("a.ll", &late_fault())]);
    sandbox.run(&format!("refines test a.ll --timeout=600 {UPDATE}")).exits(0).prints("1 added");
    for budget in ["0.0001", "0.003", "0.01", "0.03"] {
        sandbox.run(&format!("refines test a.ll --timeout={budget} --cache=c {UPDATE}")).prints("0 removed");
    }
    sandbox.run("refines a.ll --timeout=600 --cache=c").exits(1);
}

#[test]
fn any_test_name_survives_a_baseline() {
    let names = ["#a.ll", " b .ll", "c\td.ll", "e\nf.ll", "g\\09.ll", "(bounded).ll", "é.ll"];
    let sandbox = Sandbox::with(&[("other.ll", &right(""))]);
    names.iter().for_each(|name| sandbox.write(name, &wrong("")));
    sandbox.run("cp '#a.ll' $'\\xff.ll'").exits(0);
    sandbox.run(&format!("refines test . {UPDATE}")).exits(0).prints("8 added");
    sandbox.run(&format!("refines test other.ll {UPDATE}")).exits(0).prints("0 added, 0 removed");
    assert_eq!(sandbox.run("refines test . --baseline=known").exits(0).stderr, "");
}

#[test]
fn a_baseline_of_version_1_is_migrated() {
    let old = "# refines baseline, version 1\n#a.ll\t@src\n";
    let sandbox = Sandbox::with(&[("#a.ll", &wrong("")), ("known", old)]);
    sandbox.run("refines test . --baseline=known").exits(0);
    sandbox.run(&format!("refines test . {UPDATE}")).exits(0).prints("0 added, 0 removed");
    assert_eq!(sandbox.read("known"), "# refines baseline, version 2\n\\23a.ll\t@src\n");
}

#[test]
fn updates_at_the_same_time_lose_no_entry() {
    let sandbox = Sandbox::with(&[("a.ll", &wrong("")), ("b.ll", &wrong(""))]);
    // The first run has read the baseline by the time it opens its test, which is a pipe.
    let script = format!(
        "mkfifo slow.ll; refines test slow.ll {UPDATE} & exec 3> slow.ll; \
         refines test b.ll {UPDATE} 3>&-; cat a.ll >&3; exec 3>&-; wait"
    );
    sandbox.run(&script).exits(0);
    assert_eq!(sandbox.read("known"), "# refines baseline, version 2\nb.ll\t@src\nslow.ll\t@src\n");
}

#[test]
fn under_require_a_baseline_is_a_ratchet() {
    let sandbox = Sandbox::with(&[("a.ll", &(undecided("1") + &right("2")))]);
    let test = |flags: &str| sandbox.run(&format!("refines test a.ll --baseline=known {flags}"));
    test("--update-baseline").exits(0).prints("0 added");
    test("--require=decided").exits(3);
    test("--require=decided --update-baseline").exits(0);
    assert!(sandbox.read("known").ends_with("\na.ll\t@src1\t(undecided)\n"));
    test("--update-baseline").exits(0).prints("0 removed");
    test("--require=proved").exits(0).prints("1 in the baseline");

    sandbox.write("a.ll", &(undecided("1") + &undecided("2")));
    test("--require=decided").exits(3).prints("@src2");
    sandbox.write("a.ll", &(wrong("1") + &right("2")));
    test("--require=decided").exits(1);
    sandbox.write("a.ll", &(right("1") + &right("2")));
    test("--require=decided").exits(0).complains("stale");
    test("--require=decided --update-baseline").exits(0).prints("1 removed");
}

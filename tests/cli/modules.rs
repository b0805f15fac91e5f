//! Two modules, compared as a whole.

use std::fs;
use std::path::Path;

use crate::sandbox::{Sandbox, project_file};

const CHECK: &str = "refines a.ll b.ll --llvm-version=22 --timeout=60";

/// A folder with the two modules of a file in `tests/modules`, which a `; target:` line divides.
fn modules_of(text: &str) -> Sandbox {
    let (source, target) = text.split_once("; target:\n").unwrap();
    Sandbox::with(&[("a.ll", source), ("b.ll", target)])
}

#[test]
fn every_pair_of_modules_gets_the_expected_verdict() {
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/modules")).unwrap() {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap();
        let statuses: &[i32] = match text.lines().next().unwrap() {
            "; expect: proved" => &[0],
            "; expect: incorrect" => &[1],
            "; expect: not proved" => &[1, 3],
            "; expect: not incorrect" => &[0, 3],
            other => panic!("{}: {other}", path.display()),
        };
        let run = modules_of(&text).run(&format!("{CHECK} --require=proved"));
        assert!(
            statuses.contains(&run.status) && !run.stdout.contains("internal error"),
            "{}: {run:?}",
            path.display()
        );
    }
}

#[test]
fn a_counterexample_shows_the_calls_from_outside_and_can_be_checked_again() {
    let sandbox = modules_of(&project_file("tests/modules/forward-busy-cancel.ll"));
    sandbox.run(CHECK).exits(1).prints("calls from outside: @run(), then @cancel() from within @yield");
    let again = format!("{CHECK} --save-failures=saved | sed -n 's/.*check again: //p'");
    sandbox.run(&format!("sh -c \"$({again})\"")).exits(1).prints("1 incorrect");
}

#[test]
fn a_loop_that_keeps_the_locals_of_a_tail_call_takes_a_liberty() {
    modules_of(&project_file("tests/modules/tail-stale-local.ll"))
        .run(CHECK)
        .exits(0)
        .prints("a store of undef may be dropped");
}

#[test]
fn a_fault_in_no_function_has_a_record_of_its_own() {
    let sandbox = modules_of(&project_file("tests/modules/visible-result-initialiser.ll"));
    let run = sandbox.run(&format!("{CHECK} --format=json")).exits(1).prints("the initialiser of @result");
    assert_eq!(run.verdicts(), ["compute proved", "[module] incorrect"]);
}

#[test]
fn a_named_function_is_checked_for_all_inputs() {
    let sandbox = modules_of(&project_file("tests/modules/sccp-argument-range.ll"));
    sandbox.run(&format!("{CHECK} --verbose")).exits(0).prints("@checked and its callers keep range");
    sandbox.run(&format!("{CHECK} --func=checked")).exits(1);
}

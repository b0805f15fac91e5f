//! Checks every pair under `suites/` and `examples/` against its `; expect:` line.
//!
//! `cargo run -- test suites/FILE.ll` does the same for one file.

use std::process::Command;

#[test]
fn every_pair_gets_the_expected_verdict() {
    // The budget is generous, so that a slow machine gives the same verdicts.
    let output = Command::new(env!("CARGO_BIN_EXE_refines"))
        .args(["test", "suites", "examples", "--require=decided", "--timeout=60"])
        .output()
        .unwrap();
    let [report, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{report}{errors}");
}

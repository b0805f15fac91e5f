//! No verdict flips between `proved` and `incorrect` when a shortcut is switched off.

use crate::sandbox::{Sandbox, project_file};

const FILES: [&str; 4] = ["undef.ll", "nneg.ll", "memory.ll", "freeze-recurrence.ll"];

#[test]
fn the_slower_means_agree() {
    let text = |name| project_file(&format!("suites/{name}"));
    for name in FILES {
        let sandbox = Sandbox::with(&[("pairs.ll", &text(name))]);
        let verdicts = |flags: &str| {
            sandbox.run(&format!("refines pairs.ll --format=json {flags}")).fields(&["verdict"])
        };
        let usual = verdicts("--timeout=60");
        for shortcut in ["rewrites", "witnesses", "abstraction", "cut-points", "induction", "running"] {
            // A pair that runs out of time agrees with anything, so a slow machine only compares fewer.
            let slower = verdicts(&format!("--timeout=0.3 --without={shortcut}"));
            assert_eq!(slower.len(), usual.len(), "{name} without {shortcut}");
            for (index, pair) in usual.iter().zip(&slower).enumerate() {
                let is_flip =
                    matches!((&**pair.0, &**pair.1), ("proved", "incorrect") | ("incorrect", "proved"));
                assert!(!is_flip, "pair {index} of {name} is {pair:?} with and without {shortcut}");
            }
        }
    }
}

#[test]
fn without_induction_a_loop_is_only_bounded() {
    let sandbox = Sandbox::with(&[("pairs.ll", &project_file("suites/loops/load-to-phi.ll"))]);
    let command = "refines pairs.ll --func=src_forwarded --format=json --timeout=60";
    assert_eq!(sandbox.run(command).fields(&["verdict"]), ["proved"]);
    assert_eq!(sandbox.run(&format!("{command} --without=induction")).fields(&["verdict"]), ["bounded"]);
}

#[test]
fn without_the_prover_a_pair_is_only_run() {
    let pairs = "
        define i8 @src_right(i8 %x) {\n %r = mul i8 %x, 2\n ret i8 %r\n}
        define i8 @tgt_right(i8 %x) {\n %r = shl i8 %x, 1\n ret i8 %r\n}
        define i8 @src_wrong(i8 %x) {\n %r = mul i8 %x, 2\n ret i8 %r\n}
        define i8 @tgt_wrong(i8 %x) {\n %r = shl i8 %x, 2\n ret i8 %r\n}";
    let sandbox = Sandbox::with(&[("pairs.ll", pairs)]);
    let command = "refines pairs.ll --format=json --timeout=60 --without=prover";
    assert_eq!(sandbox.run(command).fields(&["verdict"]), ["unknown", "incorrect"]);
}

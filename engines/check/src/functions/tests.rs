//! A strategy that asks for a proof without the evidence gets none.

use std::time::Duration;

use refines_relation::{Config, LoopPlan};
use refines_solve::meter::clock;
use refines_term::Bits;

use super::first_config;
use super::pair::PairCheck;
use crate::{Approximation, Definition, NEWEST_LLVM, Reason, Settings};

/// The two agree only where `%x` is 0.
const STRAIGHT: &str = "
define i8 @src(i8 noundef %x) {
  ret i8 %x
}
define i8 @tgt(i8 noundef %x) {
  ret i8 0
}";

/// The two agree only for up to 100 iterations.
const LOOP: &str = "
define i1 @src(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %done = icmp eq i8 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = icmp ugt i8 %i, 100
  ret i1 %r
}
define i1 @tgt(i8 noundef %n) {
  ret i1 false
}";

/// Why there is no proof of the pair under the changed configuration, if there is none.
fn refusal(text: &str, decides: bool, change: impl FnOnce(&mut Config)) -> Option<Reason> {
    let module = refines_ir::parse(text.to_owned()).unwrap();
    let [source, target] = ["src", "tgt"]
        .map(|name| Definition { module: &module, function: module.find_function(name).unwrap() });
    let timeout = Duration::from_secs(600);
    let settings = Settings {
        timeout,
        unroll: None,
        llvm_version: NEWEST_LLVM,
        liberties: crate::Liberties::Granted,
        source_loops_end: false,
        undef_inputs: true,
        poison_inputs: true,
        forced_vectorization: false,
        resources: Default::default(),
        without: Vec::new(),
    };
    let mut config = first_config(source, &settings, clock::now() + timeout);
    change(&mut config);
    let mut pair = PairCheck::new(source, target, &settings, config.clone(), false);
    let refusal = pair.encode(&config, |discharger| {
        assert!(!decides || matches!(discharger.decide(), crate::discharge::Decision::Holds));
        discharger.prove().err()
    });
    refusal.unwrap()
}

#[test]
fn an_open_obligation_gives_no_proof() {
    assert_eq!(refusal(STRAIGHT, false, |_| {}), Some(Reason::NoCounterexample));
}

#[test]
fn fixed_arguments_give_no_proof() {
    let refusal = refusal(STRAIGHT, true, |config| config.fixed_arguments = vec![Some(Bits::zero(8))]);
    assert_eq!(refusal, Some(Reason::Approximation(Approximation::FixedArguments)));
}

#[test]
fn a_bound_that_cuts_runs_off_gives_no_proof() {
    let refusal = refusal(LOOP, true, |config| config.loops = LoopPlan::unrolling(2, 0));
    assert_eq!(refusal, Some(Reason::NoCounterexample));
}

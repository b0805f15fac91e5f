//! Holds the proofs for all widths against the checker of functions, on random rules.
//!
//! `REFINES_RULES` sets how many are made.

use std::time::Duration;

use fastrand::Rng;

use super::*;
use crate::settings::STACK_BYTES;

/// A random expression, as lines that end by defining `%{name}`. Few operations and leaves make many rules right.
fn expression(rng: &mut Rng, name: &str, depth: u32, lines: &mut String) {
    let mut operand = |rng: &mut Rng, suffix: &str| {
        if depth == 0 || rng.bool() {
            let leaves = ["%x", "%x", "%y", "C", "0", "-1", "1", "width(%x)-1"];
            return (*rng.choice(&leaves).unwrap()).to_owned();
        }
        expression(rng, &format!("{name}{suffix}"), depth - 1, lines);
        format!("%{name}{suffix}")
    };
    let (a, b) = (operand(rng, "a"), operand(rng, "b"));
    let predicate = rng.choice(["eq", "ne", "ult", "uge", "slt", "sle", "sgt"]).unwrap();
    let binary =
        ["add", "add nsw", "add nuw", "sub", "sub nsw", "sub nuw", "and", "or", "or disjoint", "xor"];
    let opaque = ["mul", "mul nsw", "shl", "shl nuw", "lshr", "ashr", "udiv", "srem"];
    let extension = rng.choice(["zext", "sext"]).unwrap();
    *lines += &match rng.u8(..10) {
        0 => format!("%{name}c = icmp {predicate} Ty {a}, {b}\n%{name} = select %{name}c, Ty {b}, %y\n"),
        1 => format!("%{name}c = icmp {predicate} Ty {a}, {b}\n%{name} = {extension} %{name}c to Ty\n"),
        2 => format!("%{name}c = trunc Ty {a} to Ty2\n%{name} = {extension} %{name}c to Ty\n"),
        3 | 4 => format!("%{name} = {} Ty {a}, {b}\n", rng.choice(opaque).unwrap()),
        _ => format!("%{name} = {} Ty {a}, {b}\n", rng.choice(binary).unwrap()),
    };
}

/// A rule whose target is its source with one word changed, or else another expression.
fn random_rule(rng: &mut Rng) -> String {
    let (mut source, mut target) = (String::new(), String::new());
    expression(rng, "r", 1, &mut source);
    let changes = [
        ("nsw", ""),
        ("nuw", "nsw"),
        ("add", "or"),
        ("xor", "or"),
        ("sub", "xor"),
        ("zext", "sext"),
        ("ult", "slt"),
        ("%y", "%x"),
        (" 0", " C"),
    ];
    match rng
        .choice(changes.iter().filter(|(word, _)| source.contains(word)).collect::<Vec<_>>())
        .filter(|_| rng.u8(..4) > 0)
    {
        Some((old, new)) => target = source.replacen(old, new, 1),
        None => expression(rng, "r", 0, &mut target),
    }
    let precondition = rng
        .choice(["true", "C == 0", "isPowerOf2(C)", "isSignBit(C)", "MaskedValueIsZero(%x, C)", "C u< 4"])
        .unwrap();
    format!("Pre: {precondition}\n%sum = add Ty %x, %y\n%all = add %sum, C\n{source}=>\n{target}")
}

#[test]
fn a_proof_for_all_widths_holds_at_each() {
    let count = std::env::var("REFINES_RULES").map_or(150, |count| count.parse().unwrap());
    let run = move || {
        let (mut rng, settings) = (Rng::with_seed(7), Settings::default());
        let (mut proved, mut refuted) = (0, 0);
        for _ in 0..count {
            let text = random_rule(&mut rng);
            let Ok(rule) = refines_rule::read(&text).remove(0) else { continue };
            let holds = holds_at_all_widths(&rule, true);
            let widths = if holds { &[1, 2, 3, 4, 5, 6, 7, 8, 33, 65][..] } else { &[3] };
            let typings =
                widths.iter().flat_map(|&width| rule.types.typings(width).filter(|it| it.is_legal()).take(2));
            let is_refuted = typings.into_iter().any(|typing| {
                let instance = Instance::new(&rule, &typing, &rule.outputs[0]);
                let outcome = check_instance(instance, &settings, clock::now() + Duration::from_secs(2));
                matches!(outcome, RuleOutcome::Refuted(_))
            });
            assert!(!(holds && is_refuted), "{text}");
            (proved, refuted) = (proved + usize::from(holds), refuted + usize::from(is_refuted));
        }
        println!("{count} rules: {proved} proved at all widths, {refuted} refuted");
        assert!(proved * 10 > count && refuted * 10 > count, "{proved} proved, {refuted} refuted");
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run).unwrap().join().unwrap();
}

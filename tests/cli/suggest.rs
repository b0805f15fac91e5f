//! `refines suggest`.

use serde_json::Value;

use crate::sandbox::{Sandbox, project_file};

/// The suggestions for the one pair or rule in a file.
fn suggestions(file: &str, text: &str, flags: &str) -> Vec<Value> {
    let run = Sandbox::with(&[(file, text)])
        .run(&format!("refines suggest {file} --format=json --timeout=120 {flags}"));
    run.records()[0]["suggestions"].as_array().expect("a list").clone()
}

/// The summaries for a pair, each of which is checked again from the text that it gives.
fn summaries(parameters: &str, ty: &str, [source, target]: [&str; 2], flags: &str) -> Vec<String> {
    let [source, target] = [("src", source), ("tgt", target)]
        .map(|(name, body)| format!("define {ty} @{name}({parameters}) {{\n{body}\nret {ty} %r\n}}\n"));
    let found = suggestions("a.ll", &format!("{source}{target}"), flags);
    for suggestion in &found {
        let text = |side: &str, old| suggestion[side]["text"].as_str().unwrap_or(old).to_owned() + "\n";
        let changed = text("source", &source) + &text("target", &target);
        Sandbox::with(&[("b.ll", &changed)])
            .run(&format!("refines b.ll --require=proved --timeout=120 {flags}"))
            .exits(0);
    }
    found.iter().map(|suggestion| suggestion["summary"].as_str().expect("a text").to_owned()).collect()
}

#[test]
fn it_prints_ir_and_exits_as_the_check_does() {
    let sandbox = Sandbox::with(&[("a.ll", &project_file("examples/suggest.ll"))]);
    sandbox.run("refines suggest a.ll --func=src_double").exits(0).prints("+ %r = shl nuw nsw i32 %half, 1");
    sandbox.run("refines suggest a.ll --func=src_either").exits(1).prints("+ %b.fr = freeze i1 %b");
    sandbox.run("refines suggest missing.ll").exits(2);
    sandbox.run("refines suggest a.ll --equivalent").exits(2);
}

#[test]
fn only_true_flags_of_the_release_are_offered() {
    let pair = ["%a = lshr i8 %x, 1\n%r = icmp ult i8 %a, 9"; 2];
    assert_eq!(summaries("i8 %x", "i1", pair, ""), ["the target may also carry samesign on %r"]);
    assert_eq!(summaries("i8 %x", "i1", pair, "--llvm-version=19"), [""; 0]);
}

#[test]
fn premises_that_stand_in_for_each_other_are_never_dropped_together() {
    let assume = "%c = icmp sge i8 %x, 0\ncall void @llvm.assume(i1 %c)";
    let source = format!("{assume}\n%r = zext nneg i8 %x to i16");
    assert_eq!(
        summaries("i8 %x", "i16", [&source, "%r = sext i8 %x to i16"], ""),
        ["the source does not need the assume on line 3", "the source does not need nneg on %r"]
    );
}

#[test]
fn a_repair_drops_only_the_flags_at_fault() {
    let source = "%h = lshr i8 %x, 1\n%a = add i8 %h, 127\n%r = sub i8 %a, 100";
    let target = "%h = lshr i8 %x, 1\n%a = add nuw nsw i8 %h, 127\n%r = sub nuw nsw i8 %a, 100";
    assert_eq!(
        summaries("i8 %x", "i8", [source, target], "")[0],
        "without nsw on %a and nsw on %r the pair is proved"
    );
}

#[test]
fn a_repair_may_need_a_freeze_and_a_flag() {
    let target = "%a = add nsw i8 %\"x y\", %\"x y\"\n%r = xor i8 %a, 1";
    let found = summaries("i8 %\"x y\"", "i8", ["%a = shl i8 %\"x y\", 1\n%r = or i8 %a, 1", target], "");
    assert_eq!(found[0], "without nsw on %a, and with %\"x y\" frozen in the target, the pair is proved");
}

#[test]
fn a_precondition_for_a_pair_is_an_assume() {
    let source = "%a = and i4 %x, %C1\n%r = or i4 %a, %C2";
    let found =
        summaries("i4 %x, i4 %C1, i4 %C2", "i4", [source, "%a = and i4 %x, %C1\n%r = xor i4 %a, %C2"], "");
    assert_eq!(
        found,
        ["if (%C1 & %C2) == 0, the pair is proved; it is the weakest at i4, where every value was tried"]
    );
}

#[test]
fn a_precondition_for_a_rule_holds_at_every_width() {
    let found = suggestions("a.opt", "Name: flip\n%r = add %x, C\n=>\n%r = xor %x, C\n", "");
    let precondition = &found[0]["precondition"];
    assert_eq!((&precondition["widths"], &precondition["weakest"]), (&"all".into(), &true.into()));
    let changed = found[0]["source"]["text"].as_str().expect("a text");
    Sandbox::with(&[("b.opt", changed)]).run("refines b.opt --timeout=120").exits(0).prints("at all widths");
}

#[test]
fn no_precondition_is_one_that_nothing_meets() {
    assert!(suggestions("a.opt", "%r = or i4 %x, C\n=>\n%a = or %x, C\n%r = xor %a, 1\n", "").is_empty());
}

//! Rules in Alive's language, and `--widths`.

use crate::sandbox::{Sandbox, project_file};

/// The verdict and the widths of each rule in a text.
fn check(text: &str) -> Vec<String> {
    let sandbox = Sandbox::with(&[("a.opt", text)]);
    let records = sandbox.run("refines a.opt --format=json --timeout=120").records();
    let words = |record: &serde_json::Value| {
        ["verdict", "widths"].map(|field| record[field].as_str().unwrap_or("-")).join(" ")
    };
    records.iter().map(words).collect()
}

#[test]
fn a_counterexample_is_on_the_rules_lines_at_the_smallest_width() {
    let sandbox = Sandbox::with(&[("a.opt", &project_file("examples/folds.opt"))]);
    let run = sandbox.run("refines a.opt").exits(1).prints("rule not-plus-constant, at all widths");
    run.prints("rule multiply-by-power in a.opt:7").prints("%r = shl nsw %x, log2(C)").prints("%x is i2");
    let run = sandbox.run("refines a.opt --format=json --func=not-plus-constant").exits(0);
    assert_eq!(run.verdicts(), ["not-plus-constant proved"]);
}

#[test]
fn automata_and_polynomials_cover_all_widths() {
    let rules = [
        "%a = and %x, %y\n%o = or %x, %y\n%r = add nsw %a, %o\n=>\n%r = add nsw %x, %y",
        "%a = sext %x\n%b = sext %y\n%r = icmp slt %a, %b\n=>\n%r = icmp slt %x, %y",
        "Pre: isSignBit(C)\n%r = add %x, C\n=>\n%r = xor %x, C",
        "%a = mul %x, %y\n%b = mul %x, %z\n%r = add %a, %b\n=>\n%s = add %y, %z\n%r = mul %x, %s",
        "%s = lshr %x, width(%x)-1\n%r = sub 0, %s\n=>\n%r = ashr %x, width(%x)-1",
        "%p = uadd_overflow i8 200, 100\n%r = extractvalue %p, 1\n=>\n%r = true",
    ];
    assert_eq!(check(&rules.map(|rule| format!("Name:\n{rule}\n")).concat()), ["proved all"; 6]);
}

#[test]
fn a_rule_that_fails_only_when_wide_or_with_undef_is_refuted() {
    let rules = [
        // Below 11 bits the literal does not fit.
        "%r = and %x, 1023\n=>\n%r = %x",
        // The trunc loses something only from 6 bits on.
        "%t = trunc %x to i5\n%r = sext %t\n=>\n%r = %x",
        "Pre: width(%x) u> 9\n%r = add %x, 0\n=>\n%r = add %x, 1",
        "%r = mul %x, 2\n=>\n%r = add %x, %x",
        // The division is not evaluated where it would divide by zero.
        "Pre: C == 0 || 1 /u C == 1\n%r = and %x, C\n=>\n%r = and %x, 1",
        // That an analysis fails says nothing of the value.
        "Pre: !isPowerOf2(%x)\n%r = icmp eq %x, 1\n=>\n%r = false",
        // Every value that both sides define is compared.
        "%a = add %x, 1\n%r = and %a, 0\n=>\n%a = %x\n%r = 0",
    ];
    assert_eq!(check(&rules.map(|rule| format!("Name:\n{rule}\n")).concat()), ["incorrect -"; 7]);
}

#[test]
fn a_faulty_rule_is_an_error_on_its_line_and_costs_only_itself() {
    let text = "\u{feff}Name: a\r\n%r = frob %x\r\n=>\r\n%r = %x\r\nName: b\r\n%r = or\t%x, 0\r\n=>\r\n%r = %x\r\n\
        Name: c\r\n%r = add i8 %x, i4 %y\r\n=>\r\n%r = %x\r\nName: d\r\n%r = or %x, 0\r\n=>\r\n%r = %z";
    let deep = format!("%r = add %x, {}C\n=>\n%r = %x", "(".repeat(100_000));
    let sandbox = Sandbox::with(&[("a.opt", text), ("deep.opt", &deep)]);
    let run = sandbox.run("refines a.opt").exits(2).prints("rule b, at all widths");
    let run = run.complains("`frob` is no instruction").complains("a.opt:2:6");
    run.complains("the types do not agree: i4 and i8").complains("the target uses %z");
    sandbox.run("refines deep.opt").exits(2).complains("nested more than 64 deep");
}

#[test]
fn a_pair_is_checked_at_other_widths_with_its_constants_generalised() {
    let pair = |suffix: &str, source: &str, target: &str| {
        let function =
            |name, body| format!("define i8 @{name}{suffix}(i8 %x) {{\n  %r = {body}\n  ret i8 %r\n}}\n");
        function("src", source) + &function("tgt", target)
    };
    let text = pair("_sign", "add i8 %x, -128", "xor i8 %x, 128")
        + &pair("_narrow", "mul i8 %x, 64", "shl i8 %x, 6")
        + &pair("_only", "shl i8 %x, 7", "mul i8 %x, -128");
    let wrong = pair("", "shl i8 -3, 6", "add i8 0, 64");
    let sandbox = Sandbox::with(&[("a.ll", &text), ("b.ll", &wrong)]);
    let run = sandbox.run("refines a.ll --widths=all --format=json --timeout=120").exits(0);
    assert_eq!(run.fields(&["verdict", "widths"]), ["proved all", "proved 1-64", "proved all"]);
    let run = sandbox.run("refines a.ll --widths=16,4 --format=json").exits(0);
    assert_eq!(run.fields(&["widths"]), ["4,16", "16", "4,16"]);
    sandbox.run("refines b.ll").exits(0);
    sandbox.run("refines b.ll --widths=all").exits(1).prints("i9 in place of i8");
}

#[test]
fn a_pair_that_times_out_says_what_holds_of_it() {
    // x * y is (x & y) * (x | y) + (x & ~y) * (y & ~x), which no law and no circuit shows at 64 bits.
    let source = "%m = mul i64 %x, %y\nret i64 %m";
    let target = "%a = and i64 %x, %y\n%o = or i64 %x, %y\n%u = xor i64 %a, %x\n%v = xor i64 %a, %y\n\
        %p = mul i64 %a, %o\n%q = mul i64 %u, %v\n%r = add i64 %p, %q\nret i64 %r";
    let text = [("src", source), ("tgt", target)]
        .map(|(name, body)| format!("define i64 @{name}(i64 noundef %x, i64 noundef %y) {{\n{body}\n}}\n"));
    let run = Sandbox::with(&[("a.ll", &text.concat())]).run("refines a.ll --timeout=1 --jobs=1");
    run.exits(3).prints("partly: in place of i64, it is proved at each valid width from i2 to i");
}

#[test]
fn sign_bits_and_open_lanes_are_read() {
    let shift = |relation| {
        format!("Pre: ComputeNumSignBits(%x) {relation} C\n%r = shl i8 %x, C\n=>\n%r = shl nsw %x, C\n")
    };
    let shuffle = "%r = shufflevector <2 x i4> %a, <2 x i4> %b, 4\n=>\n%r = <1 x i4> <i4 0>\n";
    let sandbox = Sandbox::with(&[("a.opt", &shift("u>")), ("b.opt", &shift("u>=")), ("c.opt", shuffle)]);
    sandbox.run("refines a.opt").exits(0);
    sandbox.run("refines b.opt").exits(1);
    sandbox.run("refines c.opt").exits(0);
}

#[test]
fn a_fixed_point_scale_may_equal_the_width_and_rules_out_narrower_ones() {
    let text = "Name: whole\n%r = smul_fix i4 -8, i4 -8, i32 4\n=>\n%r = add i4 2, 2\n
Name: wrong\n%r = smul_fix i4 -8, i4 4, i32 4\n=>\n%r = add i4 1, 1\n
Name: free\n%r = smul_fix %x, 0, i32 3\n=>\n%r = and %x, 0\n";
    let run = Sandbox::with(&[("a.opt", text)]).run("refines a.opt --format=json --timeout=120").exits(1);
    assert_eq!(run.fields(&["function", "verdict"]), ["whole proved", "wrong incorrect", "free proved"]);
}

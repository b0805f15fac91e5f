//! `refines test` on files of pairs, and the reports that it writes.

use crate::sandbox::{Sandbox, function, right, wrong};

fn test(text: &str) -> crate::sandbox::Run {
    Sandbox::with(&[("t/a.ll", text)]).run("refines test t")
}

#[test]
fn a_pair_passes_only_with_the_expected_verdict_reason_and_witness() {
    test(&format!("; expect: incorrect, poison\n; witness: %x = 127\n{}", wrong("")))
        .exits(0)
        .prints("1 as expected");
    test(&format!("; expect: incorrect\n{}", right(""))).exits(1).prints("expected: incorrect");
    test(&format!("; expect: incorrect, a typo\n{}", wrong(""))).exits(1).prints("\"a typo\"");
    test(&format!("; expect: incorrect\n; witness: %x = 3\n{}", wrong("")))
        .exits(1)
        .prints("the input %x = 3");
    test(&wrong("")).exits(1).prints("incorrect   @src in t/a.ll:1");
}

#[test]
fn a_files_flags_apply_to_its_pairs() {
    let pair = function("src", "add nsw i8 %x, 1") + &function("tgt", "add i8 %x, 1");
    test(&format!("; expect: proved\n{pair}")).exits(0);
    test(&format!("; flags: --equivalent\n; expect: incorrect\n{pair}")).exits(0);
}

#[test]
fn invalid_ir_passes_only_where_it_is_expected() {
    let broken = right("").replace("shl i8", "shl i16");
    test(&format!("; expect: invalid\n{broken}")).exits(0);
    test(&format!("; expect: proved\n{broken}")).exits(2).complains("t/a.ll:7:");
    test(&format!("; expect: invalid\n{}", right(""))).exits(1);
}

#[test]
fn a_mistaken_comment_is_never_passed_over() {
    let pair = right("");
    test(&format!("; expect: porved\n{pair}")).exits(2).complains("t/a.ll:1: `porved`");
    test(&format!("; flags: --no-such\n; expect: proved\n{pair}")).exits(2).complains("--no-such");
    test(&format!("{pair}; expect: proved\n"))
        .exits(2)
        .complains("t/a.ll:9: this expectation is above no pair");
    test("; nothing here\n").exits(2).complains("nothing to check");
}

#[test]
fn an_expectation_counts_in_any_spelling() {
    for comment in
        [";; Expect: incorrect", ";EXPECT : Incorrect", "; expected: incorrect", "; expect incorrect"]
    {
        test(&format!("{comment}\n{}", right(""))).exits(1).prints("expected: incorrect");
    }
    test(&right("").replacen('{', "{ ; expect: incorrect", 1)).exits(1);
    test(&format!(";; Expect: wrong\n{}", right(""))).exits(2).complains("`wrong`");
    test(&format!("; Expected to fold.\n{}", right(""))).exits(0);
}

#[test]
fn a_source_without_its_target_is_an_error() {
    test(&(right("1") + &function("src2", "add i8 %x, 1"))).exits(2).complains("@src2 has no partner");
}

#[test]
fn names_stay_text_in_junit_and_annotations() {
    let odd = wrong("").replace("@src", r#"@"src<&\01>\0A::""#).replace("@tgt", r#"@"tgt<&\01>\0A::""#);
    let sandbox = Sandbox::with(&[("a,%b.ll", &odd)]);
    let run = sandbox.run("refines test . --github --junit=out/junit.xml").exits(1);
    let commands: Vec<&str> = run.stdout.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    assert_eq!(commands.len(), 1);
    assert!(
        commands[0].starts_with(r"::error file=a%2C%25b.ll,line=1,title=incorrect @src<&\01>\0A%3A%3A in")
    );
    let xml = sandbox.read("out/junit.xml");
    assert!(
        xml.contains("name=\"@src&lt;&amp;\u{fffd}&gt;\n::\"") && xml.contains("failures=\"1\""),
        "{xml}"
    );
}

#[test]
fn a_baseline_excuses_known_failures_and_reports_stale_ones() {
    let sandbox = Sandbox::with(&[("t/a.ll", &(wrong("_z") + &wrong("_a"))), ("t/b.ll", &wrong(""))]);
    sandbox.run("refines test t --baseline=known").exits(2).complains("cannot read known");
    sandbox.run("refines test t --baseline=known --update-baseline").exits(0).prints("3 added");
    assert_eq!(
        sandbox.read("known"),
        "# refines baseline, version 2\nt/a.ll\t@src_a\nt/a.ll\t@src_z\nt/b.ll\t@src\n"
    );

    sandbox.write("t/a.ll", &(right("_z") + &wrong("_a")));
    let run =
        sandbox.run("cd t && refines test a.ll --baseline=../known").exits(0).complains("t/a.ll @src_z");
    assert_eq!(run.stderr.matches("stale").count(), 1);
    sandbox
        .run("refines test t/a.ll --baseline=known --update-baseline")
        .exits(0)
        .prints("0 added, 1 removed");

    sandbox.write("t/b.ll", &(wrong("") + &wrong("_new")));
    sandbox.run("refines test t --baseline=known").exits(1).prints("@src_new").prints("2 in the baseline");
}

#[test]
fn a_full_disk_costs_no_verdict_and_no_baseline() {
    let known = "# refines baseline, version 1\ngone.ll\t@src\n";
    let sandbox = Sandbox::with(&[("a.ll", &wrong("")), ("known", known)]);
    let limited = "trap '' XFSZ; ulimit -f 0; refines test a.ll --cache=c --baseline=known --update-baseline";
    sandbox.run(limited).exits(2).prints("1 incorrect").complains("cannot write known");
    assert_eq!(sandbox.read("known"), known);
    assert_eq!(sandbox.run("find c -type f").stdout, "");
}

#[test]
fn merge_refuses_anything_but_one_whole_run() {
    let sandbox = Sandbox::with(&[("t/a.ll", &right("")), ("t/b.ll", &wrong(""))]);
    sandbox.run("for k in 1 2 3; do refines test t --shard=$k/3 --format=json > $k; done").exits(0);
    sandbox.run("refines test t --shard=3/3 --format=json --equivalent > other; head -n 1 1 > cut").exits(0);
    assert_eq!(
        sandbox.run("refines merge 3 2 1 --format=json").exits(1).verdicts(),
        ["src proved", "src incorrect"]
    );
    sandbox.run("refines merge 1 2 3").exits(1).prints("%x = 127").prints("ran 2 of 2 files");
    sandbox.run("refines merge 1 2").exits(2).complains("shard 3/3 is missing");
    sandbox.run("refines merge 1 2 3 2").exits(2).complains("are both shard 2/3");
    sandbox.run("refines merge 1 2 other").exits(2).complains("different runs");
    sandbox.run("refines merge cut 2 3").exits(2).complains("cannot merge cut");
}

//! The one-file and two-file forms.

use crate::sandbox::{Sandbox, function, project_file, right, undecided, wrong};

#[test]
fn results_come_in_input_order_with_the_promised_fields() {
    let sandbox = Sandbox::with(&[("a.ll", &[wrong("_b"), right("2"), undecided("")].concat())]);
    let run = sandbox.run("refines a.ll --format=json --jobs=3").exits(1).complains("checked 3 pairs");
    assert_eq!(run.verdicts(), ["src_b incorrect", "src2 proved", "src unsupported"]);
    for record in run.records() {
        assert!(record["seconds"].is_f64() && record["assumptions"].is_array(), "{record}");
        assert_eq!(record["reason"].is_string(), record["verdict"] != "proved", "{record}");
    }
    let example = &run.records()[0]["counterexample"];
    assert_eq!(example["inputs"], serde_json::json!([{ "name": "%x", "value": "127" }]));
    assert_eq!(example["excerpts"][0]["labels"][0]["line"], 6);
}

#[test]
fn the_exit_status_follows_what_is_required() {
    let sandbox = Sandbox::with(&[("a.ll", &(right("1") + &undecided("2")))]);
    sandbox.run("refines a.ll").exits(3);
    sandbox.run("refines a.ll --require=no-counterexample").exits(0);
    sandbox.run("refines a.ll --func=src1 --require=proved").exits(0).prints("checked 1 pair");
}

#[test]
fn a_counterexample_shows_the_users_lines_and_no_colour_in_a_pipe() {
    let sandbox = Sandbox::with(&[("widen.ll", &project_file("examples/widen.ll"))]);
    let run = sandbox
        .run("refines widen.ll")
        .exits(1)
        .prints("[widen.ll:11:")
        .prints("11 │   %z = zext nneg i8 %x");
    assert!(!run.prints("input: %x = -").stdout.contains('\x1b'));
}

#[test]
fn a_counterexample_follows_a_reference_count_line_by_line() {
    let sandbox = Sandbox::with(&[("arc.ll", &project_file("suites/arc.ll"))]);
    sandbox
        .run("refines arc.ll --func=src_use_after_free")
        .exits(1)
        .prints("it uses an object after its last release")
        .prints("to 0, and it dies")
        .prints("%x has count 0");
    sandbox.run("refines arc.ll --func=src_leak").exits(1).prints("the count of %x goes from");
}

#[test]
fn two_modules_pair_by_name_and_unnamed_functions_by_order() {
    let before =
        function("0", "mul i8 %x, 2") + &function("f", "add i8 %x, 1") + &function("gone", "add i8 %x, 1");
    let after = format!(
        "@0 = internal global i8 0\n{}{}",
        function("f", "add nuw i8 %x, 1"),
        function("1", "shl i8 %x, 1")
    );
    let sandbox = Sandbox::with(&[("a.ll", &before), ("b.ll", &after)]);
    let run =
        sandbox.run("refines a.ll - --format=json < b.ll").exits(1).complains("@gone of a.ll has no partner");
    assert_eq!(run.verdicts(), ["0 proved", "f incorrect"]);
    assert_eq!(run.records()[1]["counterexample"]["excerpts"][0]["file"], "<stdin>");
    sandbox.run("refines b.ll a.ll --src-fn=f --tgt-fn=gone").exits(0);
}

#[test]
fn equivalence_also_checks_the_reverse() {
    let sandbox = Sandbox::with(&[("a.ll", &(wrong("") + &right("1")))]);
    let swapped = "refines a.ll --src-fn=tgt --tgt-fn=src";
    sandbox.run(swapped).exits(0);
    sandbox.run(&format!("{swapped} --equivalent")).exits(1).prints("in reverse").prints("[a.ll:6:");
    sandbox.run("refines a.ll --equivalent --func=src1").exits(0);
}

#[test]
fn a_file_saved_on_windows_gives_the_same_report() {
    let clean = format!("; café\n{}", wrong(""));
    let saved = format!("\u{feff}{}", clean.trim_end().replace('\n', "\r\n"));
    let sandbox = Sandbox::with(&[("clean/a.ll", &clean), ("saved/a.ll", &saved)]);
    let report =
        |folder| sandbox.run(&format!("cd {folder} && refines a.ll | grep -v ^checked")).prints("nsw").stdout;
    assert_eq!(report("clean"), report("saved"));
}

#[test]
fn a_broken_function_is_an_error_that_costs_no_other_result() {
    let broken = function("src_bad", "add i8 %y, 1") + &function("tgt_bad", "add i8 %x, 1");
    let sandbox = Sandbox::with(&[("a.ll", &(broken + &right("")))]);
    let run = sandbox.run("refines a.ll --format=json").exits(2).complains("a.ll:2:15").complains("%y");
    assert_eq!(run.verdicts(), ["src proved"]);
    assert_eq!(run.stderr.matches("error:").count(), 1);
}

#[test]
fn bad_input_and_usage_name_their_cause() {
    let lonely = function("src1", "add i8 %x, 1");
    let sandbox = Sandbox::with(&[
        ("a.ll", &right("")),
        ("lonely.ll", &lonely),
        ("empty.ll", ""),
        ("cut.ll", "define i8"),
    ]);
    let cases = [
        ("missing.ll", "cannot read missing.ll"),
        ("empty.ll", "nothing to check"),
        ("cut.ll", "cut.ll:1:"),
        ("lonely.ll", "@tgt1 is not defined"),
        ("a.ll lonely.ll", "no function is defined in both"),
        ("a.ll --func=other", "a.ll does not define @other"),
        ("a.ll --func=tgt", "@tgt is not the source of a pair"),
        ("a.ll --timeout=0", "a number of seconds"),
        ("a.ll --max-memory=lots", "such as 512M"),
        ("- -", "only one of the two modules"),
        ("a.ll > /dev/full", "cannot write the report"),
    ];
    for (args, cause) in cases {
        sandbox.run(&format!("refines {args}")).exits(2).complains(cause);
    }
}

#[test]
fn features_that_need_llvm_say_what_to_install() {
    let sandbox = Sandbox::with(&[("a.ll", "; RUN: opt -O1 %s\n")]);
    for (args, package) in
        [("a.ll --passes=gvn", "llvm-22"), ("test a.ll", "llvm-22"), ("cc -- a.c", "clang-22")]
    {
        sandbox
            .run(&format!("PATH=$PWD/bin refines {args}"))
            .exits(2)
            .complains(&format!("install the package {package}"));
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let sandbox = Sandbox::with(&[("a.ll", &right(""))]);
    let mut command = std::process::Command::new(crate::sandbox::REFINES);
    let output = sandbox.enter(&mut command).arg("a.ll").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(141), &b""[..]));
}

#[test]
fn names_cannot_steer_a_terminal() {
    let text = function(r#""f\1B[2J\0A""#, "add i8 %x, 1");
    Sandbox::with(&[("a.ll", &text)]).run("refines a.ll a.ll").exits(0).prints(r"@f\1B[2J\0A");
}

#[test]
fn the_cache_answers_only_the_same_question() {
    let sandbox = Sandbox::with(&[("a.ll", &wrong(""))]);
    let check = |flags: &str| {
        sandbox.run(&format!("refines a.ll --cache=c --format=json {flags}")).records().remove(0)
    };
    let (first, second) = (check(""), check("--timeout=20"));
    assert!(first["cached"].is_null() && second["cached"] == true);
    assert_eq!(first["counterexample"], second["counterexample"]);
    assert!(check("--llvm-version=22")["cached"].is_null());
    sandbox.write("a.ll", &right(""));
    assert_eq!(check("")["verdict"], "proved");
}

#[test]
fn a_saved_failure_is_cut_down_and_fails_again() {
    let sandbox = Sandbox::with(&[("a.ll", &(right("_other") + &wrong("")))]);
    let records = sandbox.run("refines a.ll --save-failures='saved here' --format=json").exits(1).records();
    sandbox.run(records[1]["reproduce"].as_str().unwrap()).exits(1).prints("%x = 127");
    let saved = sandbox.run("cat 'saved here'/*").prints("To check this pair again");
    assert!(!saved.stdout.contains("_other"));
}

#[test]
fn stats_name_the_stage_that_settled_each_pair() {
    let sandbox = Sandbox::with(&[("a.ll", &right(""))]);
    let run = sandbox.run("refines a.ll --stats --format=json").exits(0).complains("pairs settled");
    assert_ne!(run.records()[0]["stats"]["settled_by"].as_str().unwrap(), "");
}

#[test]
fn completions_and_the_manual_know_the_flags() {
    let sandbox = Sandbox::with(&[]);
    sandbox.run("refines generate share").exits(0);
    assert!(sandbox.read("share/bash-completion/completions/refines").contains("--save-failures"));
    assert!(sandbox.read("share/man/man1/refines-test.1").contains("baseline"));
}

#[test]
fn a_cast_through_integers_shows_the_two_addresses() {
    let sandbox = Sandbox::with(&[("cast.ll", &project_file("suites/addrspace/local-offsets.ll"))]);
    sandbox
        .run("refines cast.ll --func=src_through_zext")
        .exits(1)
        .prints("@src_through_zext last writes at 0x")
        .prints("and @tgt_through_zext at 0x");
}

#[test]
fn a_vacuous_proof_is_counted_whatever_its_size() {
    let chain: String =
        (1..=300).map(|at| format!("  %v{at} = xor i8 %v{}, {}\n", at - 1, at % 100)).collect();
    let pair = |name: &str, end: &str| {
        let head = format!("i8 @src{name}(i8 noundef %v0, ptr %p)");
        let target = head.replace("@src", "@tgt");
        format!("define {head} {{\n{chain}{end}\n}}\ndefine {target} {{\n{chain}ret i8 %v300\n}}\n")
    };
    let contradiction = "%a = icmp ult i8 %v0, 3\n%b = icmp ugt i8 %v0, 9\n\
                         call void @llvm.assume(i1 %a)\ncall void @llvm.assume(i1 %b)\nret i8 0";
    let text = [
        pair("1", contradiction),
        pair("2", "%r = shl i8 %v300, 8\nret i8 %r"),
        pair("3", "%l = load i8, ptr %p\nret i8 %v300"),
    ];
    let sandbox = Sandbox::with(&[("a.ll", &text.concat())]);
    sandbox
        .run("refines a.ll")
        .exits(0)
        .prints("always has undefined behaviour")
        .prints("always returns poison")
        .prints("3 proved; 2 vacuous");
}

#[test]
fn a_liberty_reaches_the_cache_and_a_saved_pair() {
    let sandbox = Sandbox::with(&[("a.ll", &project_file("suites/liberties/no-release.ll"))]);
    let command = "refines a.ll --func=src_undef_store --cache=cache --save-failures=saved";
    sandbox.run(command).exits(3).prints("--llvm-version");
    sandbox.run(&format!("{command} --llvm-version=24")).exits(0).prints("a store of undef may be dropped");
    sandbox.run(&format!("{command} --llvm-version=24 --strict")).exits(1).prints(" --strict");
}

#[test]
fn a_processor_that_every_function_gains_is_an_assumption() {
    let module = |attribute: &str| format!("define void @f() {attribute} {{\n  ret void\n}}\n");
    Sandbox::with(&[("a.ll", &module("")), ("b.ll", &module(r#""target-features"="+avx""#))])
        .run("refines a.ll b.ll")
        .exits(0)
        .prints("come from the command line");
}

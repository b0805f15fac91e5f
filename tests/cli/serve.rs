//! `serve`.

use serde_json::json;

use crate::sandbox::{Sandbox, function, project_file, right, wrong};

#[test]
fn a_bad_request_costs_only_itself() {
    let (twice, sum) = (function("f", "mul i8 %x, 2"), function("f", "add i8 %x, %x"));
    let requests = [
        json!({ "id": 1, "source": right("1") + &wrong("2") }).to_string(),
        "{ not JSON".to_owned(),
        json!({ "id": "c", "source": "define" }).to_string(),
        json!({ "id": [4], "source": twice, "target": sum, "flags": ["--disable-undef-input"] }).to_string(),
        json!({ "id": 5, "source": twice, "target": sum }).to_string(),
        json!({ "id": 6, "source": twice, "flags": ["--frob"] }).to_string(),
    ];
    let responses =
        Sandbox::with(&[("in", &requests.join("\r\n"))]).run("refines serve < in").exits(0).records();
    assert_eq!(json!(Vec::from_iter(responses.iter().map(|it| &it["id"]))), json!([1, null, "c", [4], 5, 6]));
    let verdict =
        |response: usize, finding: usize| responses[response]["findings"][finding]["verdict"].as_str();
    assert_eq!(
        [verdict(0, 0), verdict(0, 1), verdict(3, 0), verdict(4, 0)],
        ["proved", "incorrect", "proved", "incorrect"].map(Some)
    );
    for (response, cause) in [(1, "cannot read the request"), (2, "source:1:"), (5, "--frob")] {
        assert!(responses[response]["error"].as_str().unwrap().contains(cause), "{}", responses[response]);
    }
}

#[test]
fn the_example_finds_its_constant() {
    let sandbox = Sandbox::with(&[("synthesise.py", &project_file("examples/synthesise.py"))]);
    sandbox.run("python3 synthesise.py").exits(0).prints("x / 10 == (x * 205) >> 11");
}

#[test]
fn a_counterexample_has_its_inputs_as_data() {
    let side = |name: &str, end: &str| {
        format!(
            "define i1 @{name}(i8 %x, ptr %p) {{\n  %v = load i8, ptr %p\n  %w = call i8 @next()\n  \
             %a = icmp eq i8 %x, -2\n  %b = icmp eq i8 %v, 7\n  %c = icmp eq i8 %w, 9\n  \
             %ab = and i1 %a, %b\n  %r = and i1 %ab, %c\n  ret i1 {end}\n}}\n"
        )
    };
    let text = format!("declare i8 @next()\n{}{}", side("src", "%r"), side("tgt", "false"));
    let records = Sandbox::with(&[("a.ll", &text)]).run("refines a.ll --format=json").exits(1).records();
    let data = &records[0]["counterexample"]["data"];
    assert_eq!(data["arguments"][0], serde_json::json!({ "type": "i8", "lanes": [{ "bits": "254" }] }));
    assert_eq!(data["memory"][0]["at"], data["arguments"][1]["lanes"][0]);
    assert_eq!(data["memory"][0]["lanes"][0]["bits"], "7");
    assert_eq!(data["calls"][0], serde_json::json!({ "callee": "next", "lanes": [{ "bits": "9" }] }));
}

#[test]
fn two_modules_are_compared_as_a_whole() {
    let module = |initial| format!("@g = global i8 {initial}\n{}", function("f", "add i8 %x, 1"));
    let request =
        json!({ "id": 1, "source": module(1), "target": module(2) + &function("new", "add i8 %x, 2") });
    let responses =
        Sandbox::with(&[("in", &format!("\u{feff}{request}"))]).run("refines serve < in").records();
    let last = responses[0]["findings"].as_array().and_then(|findings| findings.last()).unwrap();
    assert_eq!([&last["function"], &last["verdict"]], ["[module]", "incorrect"]);
    assert_eq!(responses[0]["warnings"], json!(["@new of target has no partner in source"]));
}

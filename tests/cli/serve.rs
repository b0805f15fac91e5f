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

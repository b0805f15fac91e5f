//! The library's interface, beyond the example that the crate's documentation runs.

use refines::{Options, Verdict};

#[test]
fn pairs_in_one_text_are_checked_in_order() {
    let findings =
        refines::check(include_str!("../../examples/widen.ll"), &Options::default().llvm_version(22))
            .unwrap();
    let [finding] = &findings[..] else { panic!("one pair gives one finding") };
    assert_eq!(
        (finding.function(), finding.verdict(), finding.bound()),
        ("src_widen", Verdict::Incorrect, None)
    );
    assert!(finding.reason().contains("poison") && finding.to_string().contains("zext nneg"));
}

#[test]
fn an_error_has_its_place() {
    let error = refines::check("define i8 @f() {\n  ret i16 0\n}", &Options::default()).unwrap_err();
    assert!(error.to_string().starts_with("input:2:"), "{error}");
}

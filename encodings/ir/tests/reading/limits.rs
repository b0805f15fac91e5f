//! Huge and deeply nested input is read, or refused, without running out of stack or time.

use refines_ir::limits;

use crate::{faults, parse};

/// Long enough that recursion overflows the stack, and that quadratic time is felt.
const LONG: usize = 50_000;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

/// Modules that each nest one construct `depth` deep.
fn nested(depth: usize) -> [String; 6] {
    let wrap = |open: &str, core: &str, close: &str| open.repeat(depth) + core + &close.repeat(depth);
    [
        format!("@g = external global {}", wrap("{", "i8", "}")),
        format!("@g = global {}", wrap("ptr getelementptr (i8, ", "ptr @g", ", i8 1)")),
        format!("!0 = {}", wrap("!{", "", "}")),
        format!("!0 = {}", wrap("!DILocation(scope: ", "null", ")")),
        lines(depth, |n| format!("%t{n} = type [1 x %t{}]", n + 1)) + &format!("%t{depth} = type i8"),
        "%t0 = type i8\n".to_owned() + &lines(depth, |n| format!("%t{} = type [1 x %t{n}]", n + 1)),
    ]
}

#[track_caller]
fn assert_past_limit(text: &str) {
    let errors = faults(text);
    assert!(errors.first().is_some_and(|error| error.to_string().contains("the limit of")), "{errors:?}");
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_past_it() {
    for text in nested(limits::NESTING as usize / 2 - 1) {
        assert!(faults(&text).is_empty(), "{text}");
    }
    nested(LONG).iter().for_each(|text| assert_past_limit(text));
}

#[test]
fn the_widest_integer_can_be_written_and_a_longer_number_cannot() {
    let largest = (num_bigint::BigUint::from(1u8) << limits::INTEGER_BITS) - 1u8;
    let module = parse(&format!("@g = global i{} {largest}", limits::INTEGER_BITS));
    assert_eq!(crate::queries::initializer(&module).as_int(), Some(&largest));
    assert_past_limit(&format!("@g = global i8 {}", "1".repeat(limits::NUMBER_LENGTH + 1)));
}

#[test]
fn a_text_past_the_limit_is_refused() {
    let text = String::from_utf8(vec![0; limits::TEXT_BYTES + 1]).unwrap();
    assert!(refines_ir::parse(text).unwrap_err().to_string().contains("the limit of"));
}

#[test]
fn types_that_double_at_each_level_are_compared_and_laid_out() {
    let text = lines(60, |n| format!("%t{} = type {{ %t{n}, %t{n} }}", n + 1))
        + "%t0 = type i8\n@g = global %t60 undef";
    let (first, second) = (parse(&text), parse(&text));
    let ty = crate::queries::initializer(&first).ty();
    assert_eq!(ty, crate::queries::initializer(&second).ty());
    assert_eq!(first.layout().alloc_size(ty), 1 << 60);
    assert!(ty.to_string().contains("..."));
}

#[test]
fn long_chains_of_blocks_and_nodes_are_read() {
    let blocks = lines(LONG, |n| format!("b{n}: br i1 %c, label %b{}, label %b{}", n + 1, n / 2));
    let nodes = lines(LONG, |n| format!("!{n} = !{{!{}}}", n + 1));
    let module = parse(&format!(
        "define void @f(i1 %c) {{ br label %b0 {blocks} b{LONG}: ret void, !x !0 }} {nodes} !{LONG} = !{{}}"
    ));
    let id = module.find_global("f").unwrap();
    assert_eq!(parse(&module.extract(&[id], |_| false)).fingerprint(id), module.fingerprint(id));
}

#[test]
fn attributes_are_counted_with_their_groups() {
    let group = lines(limits::ATTRIBUTES, |n| format!("\"key{n}\""));
    assert!(faults(&format!("declare void @f() #0 attributes #0 = {{ {group} }}")).is_empty());
    assert_past_limit(&format!("declare void @f() cold #0 attributes #0 = {{ {group} }}"));
}

//! Random modules to start from. Most of their runs have no UB, so that a mutant's fault can show.

mod body;

use fastrand::Rng;

use self::body::{Setting, body};

const DECLARATIONS: &str = "declare void @observe(i32)
declare i32 @input()
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
";

/// The visible functions of a [`program`], each of the type `i32 (i32, i32)`.
pub const ENTRIES: [&str; 2] = ["first", "second"];

/// A module whose one function, `@f`, has memory, calls, atomics, branches and loops.
pub fn function(seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let mut pointer =
        || pick(rng, &["", "", "", "noalias ", "noundef ", "dereferenceable(32) ", "nonnull align 4 "]);
    let (p, q) = (pointer(), pointer());
    let header = format!(
        "define i32 @f(ptr {p}%p, ptr {q}%q, i32 noundef %x, i32 {}%y)",
        pick(rng, &["", "noundef "])
    );
    let setting = Setting {
        buffers: &["%p", "%p", "%q", "@buffer"],
        variables: &["@shared"],
        callees: &[],
        has_outside_memory: true,
        statements: rng.usize(2..9),
    };
    format!(
        "@shared = global i32 5, align 4
@buffer = global [8 x i32] zeroinitializer, align 8
@table = constant [4 x i32] [i32 3, i32 1, i32 4, i32 1], align 4

{header}{} {{
{}}}

{DECLARATIONS}declare void @escape(ptr)
declare i32 @peek(ptr) nounwind willreturn memory(argmem: read)
declare i32 @pure(i32) nounwind willreturn memory(none)
declare noalias ptr @malloc(i64) nounwind willreturn allockind(\"alloc,uninitialized\") allocsize(0) \"alloc-family\"=\"malloc\"
declare void @free(ptr allocptr) nounwind willreturn allockind(\"free\") \"alloc-family\"=\"malloc\"
",
        pick(rng, &["", "", " mustprogress", " nounwind"]),
        body(rng, &setting)
    )
}

/// A module with [`ENTRIES`], internal functions that may be recursive, and internal variables. It calls
/// `void @observe(i32)` and `i32 @input()`, and its one visible variable is `i32 @shared`.
pub fn program(seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let mut text = format!(
        "@shared = global i32 5, align 4
@state = internal global i32 {}, align 4
@mode = internal global i32 {}, align 4
@table = internal {} [4 x i32] [i32 3, i32 1, i32 4, i32 1], align 4
",
        rng.u8(..3),
        rng.u8(..3),
        pick(rng, &["constant", "global"])
    );
    let helpers = &["@helper", "@wrapper"][..rng.usize(1..=2)];
    let mut setting = Setting {
        buffers: &["%p"],
        variables: &["@state", "@state", "@mode", "@shared"],
        callees: &[],
        has_outside_memory: false,
        statements: 0,
    };
    for (index, name) in helpers.iter().enumerate() {
        (setting.callees, setting.statements) = (&helpers[..index], rng.usize(1..4));
        let mut code = body(rng, &setting);
        if rng.u8(..3) == 0 {
            code = recursive(&code, name, rng);
        }
        text += &format!("\ndefine internal i32 {name}(i32 %x, i32 %y, ptr %p) {{\n{code}}}\n");
    }
    for name in ENTRIES {
        (setting.buffers, setting.callees, setting.statements) = (&[], helpers, rng.usize(1..4));
        text +=
            &format!("\ndefine i32 @{name}(i32 noundef %x, i32 noundef %y) {{\n{}}}\n", body(rng, &setting));
    }
    text + "\n" + DECLARATIONS
}

/// A body that ends in a call of its own function, for as long as the low bits of `%x` count down.
fn recursive(code: &str, name: &str, rng: &mut Rng) -> String {
    let (start, result) = code.trim_end().rsplit_once("  ret i32 ").expect("a body ends in its ret");
    let (passed, operation) =
        (pick(rng, &["%y", "%y", result]), pick(rng, &["add", "xor", "sub", "or", "mul"]));
    let combined = pick(rng, &[result, result, "0", "%y"]);
    format!(
        "{start}  %depth = and i32 %x, 3
  %last = icmp eq i32 %depth, 0
  br i1 %last, label %base, label %again
base:
  ret i32 {result}
again:
  %less = sub i32 %depth, 1
  %inner = call i32 {name}(i32 %less, i32 {passed}, ptr %p)
  %total = {operation} i32 %inner, {combined}
  ret i32 %total
"
    )
}

fn pick<'t>(rng: &mut Rng, words: &[&'t str]) -> &'t str {
    words[rng.usize(..words.len())]
}

#[cfg(test)]
mod tests {
    #[test]
    fn all_that_is_generated_is_valid() {
        for text in (0..40).flat_map(|seed| [super::function(seed), super::program(seed)]) {
            assert!(refines_ir::parse(text.clone()).is_ok(), "{text}");
        }
    }
}

//! IR as it comes out of a viewer, a chat or a mail.

use crate::sandbox::{Run, Sandbox, right, wrong};

fn check(text: &str) -> Run {
    Sandbox::with(&[("a.ll", text)]).run("refines a.ll")
}

#[test]
fn missing_debug_information_and_profiles_are_dropped() {
    let changes = [
        ("ret i8 %r", "ret i8 %r, !dbg !18, !annotation !19"),
        (") {", ") !dbg !5 !prof !6 {"),
        ("  ret", "  #dbg_value(i8 %r, !7, !DIExpression(), !8)\n  ret"),
        (
            "  ret",
            "  call void @llvm.dbg.value(metadata i8 %r, metadata !7, metadata !DIExpression())\n  ret",
        ),
        ("ret i8 %r", "ret i8 %r, !dbg !1"),
    ];
    let partial = "!llvm.dbg.cu = !{!0}\n!1 = !DILocation(line: 1, scope: !2)\n!3 = !{!4}\n";
    for (old, new) in changes {
        check(&(wrong("").replace(old, new) + partial)).exits(1).prints("%x = 127");
    }
}

#[test]
fn missing_metadata_with_a_meaning_is_an_error() {
    let uses = [
        ("%v = load i8, ptr null, !noundef !4", "`!noundef`"),
        ("%v = load i8, ptr null, !tbaa !3", "`!tbaa`"),
        ("call void @llvm.experimental.noalias.scope.decl(metadata !3)", "this argument"),
    ];
    for (instruction, user) in uses {
        check(&(right("").replace("  ret", &format!("  {instruction}\n  ret")) + "!3 = !{!4}\n"))
            .exits(2)
            .complains(&format!("`!4` is not defined, and {user} cannot be dropped"));
    }
}

#[test]
fn an_error_names_what_cannot_be_seen() {
    let pair = right("");
    check(&pair.replace("  %r", "\u{a0} %r"))
        .exits(2)
        .complains("a.ll:2:1: found the invisible character U+00A0");
    check(&pair.replace("mul", "mu\u{200b}l")).exits(2).complains("U+200B, a zero-width space");
    check(&format!("{pair}\u{feff}")).exits(2).complains("a byte-order mark");
    check(&format!("```llvm\n{pair}```\n")).exits(2).complains("a.ll:1:1: this is a Markdown code fence");
    check(&format!("{pair}```\n")).exits(2).complains("a.ll:9:1: this is a Markdown code fence");
}

#[test]
fn utf_16_is_refused_and_never_skipped() {
    let sandbox = Sandbox::with(&[("t/good.ll", &right("")), ("a.ll", &wrong(""))]);
    for encoding in ["UTF-16", "UTF-16BE"] {
        sandbox
            .run(&format!("iconv -t {encoding} a.ll > t/a.ll; refines test t"))
            .exits(2)
            .complains("UTF-16");
    }
    sandbox.run("iconv -t UTF-16 a.ll | refines -").exits(2).complains("UTF-16");
}

#[test]
fn a_module_that_memory_cannot_hold_is_refused() {
    let body = "call void @f()\n".repeat(1_000_000);
    let sandbox =
        Sandbox::with(&[("a.ll", &format!("define void @f() {{\n{body}ret void\n}}\n{}", right("")))]);
    sandbox.run("ulimit -v 150000; refines a.ll").exits(2).complains("cannot read a.ll: out of memory");
}

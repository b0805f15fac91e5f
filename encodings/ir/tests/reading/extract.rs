//! Cutting a module down, and telling whether a definition has changed.

use refines_ir::Module;

use crate::{files_under, folder, parse};

const PROGRAM: &str = r#"
%pair = type { i8, i8 }
@used = global %pair zeroinitializer
@unused = global i8 0
@alias = alias void (), ptr @aliased
define void @aliased() { ret void }
define internal fastcc void @callee(i8 %x) #1 personality ptr @unused { ret void }
define i8 @f() #0 {
  call fastcc void @callee(i8 0)
  call void @alias()
  %x = load i8, ptr getelementptr (%pair, ptr @used, i32 0, i32 1), !range !0
  ret i8 %x
}
attributes #0 = { nounwind }
attributes #1 = { cold }
!0 = !{i8 0, i8 4}
!1 = !DILocation(line: 1)
"#;

/// The names of the globals, with brackets around those that are only declared.
fn summary(module: &Module) -> String {
    let names = module.globals().map(|(_, global)| {
        if global.is_declaration() { format!("({})", global.name) } else { global.name.clone() }
    });
    names.collect::<Vec<_>>().join(" ")
}

fn fingerprint(text: &str) -> u128 {
    let module = parse(text);
    module.fingerprint(module.find_global("f").unwrap())
}

#[test]
fn an_extract_holds_what_its_roots_need_and_no_more() {
    let module = parse(PROGRAM);
    let root = module.find_global("f").unwrap();
    assert_eq!(summary(&parse(&module.extract(&[root], |_| false))), "used alias aliased (callee) f");
    assert_eq!(summary(&parse(&module.extract(&[root], |_| true))), summary(&module));
    let references: Vec<_> = module.references(root).into_iter().map(|id| &module.global(id).name).collect();
    assert_eq!(references, ["used", "alias", "callee"]);
}

#[test]
fn every_global_comes_out_of_an_extract_unchanged() {
    for (path, text) in files_under(&folder("valid")) {
        let module = parse(&text);
        for (id, global) in module.globals().filter(|(_, global)| !global.name.starts_with("llvm.")) {
            let extract = parse(&module.extract(&[id], |_| false));
            let copy = extract.find_global(&global.name).unwrap();
            assert_eq!(
                extract.fingerprint(copy),
                module.fingerprint(id),
                "{}: {}",
                path.display(),
                global.name
            );
        }
    }
}

#[test]
fn a_fingerprint_ignores_numbering_spacing_and_debug_information() {
    for (from, to) in [
        ("#0", "#7"),
        ("!0", "!9"),
        ("ret i8 %x", "#dbg_label(!1, !1)\n ret  i8 %x, !dbg !1 ; done"),
        ("cold", "hot"),
    ] {
        assert_eq!(fingerprint(&PROGRAM.replace(from, to)), fingerprint(PROGRAM), "{to}");
    }
}

#[test]
fn a_fingerprint_sees_code_types_groups_and_metadata() {
    for (from, to) in
        [("(i8 0)", "(i8 1)"), ("{ i8, i8 }", "{ i16, i8 }"), ("nounwind", "noreturn"), ("i8 4", "i8 5")]
    {
        assert_ne!(fingerprint(&PROGRAM.replace(from, to)), fingerprint(PROGRAM), "{to}");
    }
}

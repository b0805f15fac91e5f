//! The pass plugin gives the steps that dumps give, in less text.

use crate::sandbox::{Run, Sandbox, project_file};

/// Runs `refines` with the plugin `on`, `off`, or as it sees fit. The tests share one build of the plugin.
fn run(sandbox: &Sandbox, plugin: &str, args: &str) -> Run {
    let cache = env!("CARGO_TARGET_TMPDIR");
    sandbox.run(&format!("XDG_CACHE_HOME='{cache}' REFINES_PLUGIN={plugin} refines {args}"))
}

/// The steps of a command, in an order that does not depend on that of the module's functions.
fn steps(sandbox: &Sandbox, plugin: &str, args: &str) -> Vec<String> {
    run(sandbox, plugin, args);
    let mut steps = sandbox.run("cat log; rm log").fields(&["function", "pass", "verdict"]);
    steps.sort_by_key(|step| step.split(' ').next().map(str::to_owned));
    steps
}

#[test]
fn the_plugin_and_dumps_give_the_same_steps() {
    let odd = r#"
        %0 = type { i8, i32 }
        %1 = type { i32 }
        @0 = private constant %0 { i8 1, i32 7 }
        @other = global %1 zeroinitializer
        @alias = alias i32 (i32), ptr @"a \22b\22; @c"
        define i32 @"a \22b\22; @c"(i32 noundef %x) {
          %p = getelementptr %0, ptr @0, i32 0, i32 1
          %v = load i32, ptr %p
          store i32 0, ptr @other
          %r = mul i32 %x, 2
          %s = add i32 %r, %v
          ret i32 %s
        }
        define void @1(i8 noundef %n) mustprogress {
        entry:
          br label %loop
        loop:
          %i = phi i8 [ 0, %entry ], [ %next, %loop ]
          %next = add i8 %i, 1
          %done = icmp eq i8 %next, %n
          br i1 %done, label %exit, label %loop
        exit:
          ret void
        }"#;
    let program = project_file("suites/blame/innocent.c").replace("int factorial", "// int factorial");
    let sandbox = Sandbox::with(&[("a.c", &program), ("a.ll", odd)]);
    let flags = "--format=json --report=log --timeout=60";
    for (args, least) in [
        (format!("cc {flags} -- clang-22 -O2 -g -c a.c"), 20),
        (format!("a.ll {flags} --opt=opt-22 --passes='instcombine,loop(loop-deletion),simplifycfg'"), 3),
    ] {
        let sent = steps(&sandbox, "on", &args);
        assert!(sent.len() >= least, "{sent:?}");
        assert_eq!(sent, steps(&sandbox, "off", &args));
    }
}

#[test]
fn a_fault_in_a_part_of_the_module_counts_only_if_the_whole_bears_it_out() {
    // The large callee keeps the steps of its callers from being checked with all that they refer to.
    let calls = "  call void @notify(i64 1000000000000000)\n".repeat(1000);
    let module = format!(
        "@level = internal global i32 0
        declare void @notify(i64)
        declare float @fmodf(float, float)
        define void @large() optnone noinline {{\n{calls}  ret void\n}}
        define i32 @right(ptr noundef %p) {{
          store i32 5, ptr @level
          store i32 7, ptr %p
          %v = load i32, ptr @level
          ret i32 %v
        }}
        define void @other() {{
          store i32 1, ptr @level
          call void @large()
          ret void
        }}
        define float @wrong(float nofpclass(inf) %x) {{
          store i32 2, ptr @level
          %r = call float @fmodf(float %x, float 1.0)
          ret float %r
        }}"
    );
    let sandbox = Sandbox::with(&[("a.ll", &module)]);
    let passes = "--passes='require<globals-aa>,function(gvn,instcombine)'";
    let args = format!("a.ll --opt=opt-22 {passes} --format=json --report=log --timeout=60");
    let sent = steps(&sandbox, "on", &args);
    assert_eq!(sent[0], "right GVNPass proved");
    assert!(sent[1].starts_with("wrong InstCombinePass") && !sent[1].ends_with("proved"), "{sent:?}");
    assert_eq!(sent, steps(&sandbox, "off", &args));
}

#[test]
fn a_fault_keeps_its_source_line_and_can_be_saved() {
    let module = "declare float @fmodf(float, float)
        define float @f(float nofpclass(inf) %x) !dbg !3 {
          %r = call float @fmodf(float %x, float 1.0), !dbg !4
          ret float %r
        }
        !llvm.module.flags = !{!0}
        !llvm.dbg.cu = !{!1}
        !0 = !{i32 2, !\"Debug Info Version\", i32 3}
        !1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
        !2 = !DIFile(filename: \"a.c\", directory: \"\")
        !3 = distinct !DISubprogram(name: \"f\", file: !2, type: !5, unit: !1, spFlags: DISPFlagDefinition)
        !4 = !DILocation(line: 1, column: 1, scope: !3)
        !5 = !DISubroutineType(types: !{!DICompositeType(tag: DW_TAG_structure_type, name: \"S\")})";
    let sandbox = Sandbox::with(&[("a.ll", module), ("a.c", "fmodf(x, 1);\n")]);
    let check =
        |passes| run(&sandbox, "on", &format!("a.ll --opt=opt-22 --save-failures=. --passes={passes}"));
    check("gvn,instcombine").exits(1).prints("@f of a.ll: InstCombinePass").prints("fmodf(x, 1);");
    assert_eq!(sandbox.run("opt-22 -disable-output f-*.tgt.ll").exits(0).stderr, "");
    check("gvn,trigger-crash-function").exits(1).prints("@f of a.ll: TriggerCrashFunctionPass");
}

#[test]
fn dumps_serve_where_there_is_no_plugin() {
    let opt = "#!/bin/sh\nexec opt-22 \"$@\"\n";
    let sandbox = Sandbox::with(&[("a.ll", &project_file("examples/before.ll")), ("opt", opt)]);
    let args = "a.ll --opt=./opt --passes=gvn,instcombine";
    run(&sandbox, "", args).exits(0).prints("proved");
    run(&sandbox, "on", args).exits(2).complains("no llvm-config beside it");
}

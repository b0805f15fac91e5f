//! What a module says once it is read.

use proptest::collection::vec;
use proptest::prelude::{ProptestConfig, Strategy, proptest};
use proptest::test_runner::RngSeed;
use refines_ir::*;

use crate::parse;

/// The initialiser of `@g`.
pub fn initializer(module: &Module) -> &Constant {
    let global = module.global(module.find_global("g").unwrap());
    global.as_variable().unwrap().initializer.as_ref().unwrap()
}

fn constant(text: &str) -> Constant {
    initializer(&parse(&format!("@g = global {text}"))).clone()
}

/// The instructions of `@f`.
fn instructions(module: &Module) -> Vec<&Instruction> {
    module.find_function("f").unwrap().body.as_ref().unwrap().instructions().collect()
}

fn kinds(attributes: &Attributes) -> Vec<AttributeKind> {
    attributes.kinds().cloned().collect()
}

/// The attributes of the parameter of `declare void @f{rest}`, and then of the function.
fn attributes(rest: &str) -> Vec<AttributeKind> {
    let module = parse(&format!("declare void @f{rest}"));
    let function = module.find_function("f").unwrap();
    function
        .params
        .iter()
        .map(|param| &param.attributes)
        .chain([&function.attributes])
        .flat_map(kinds)
        .collect()
}

#[test]
fn integers_are_truncated_to_their_width() {
    for (text, value) in [
        ("i8 -1", 255),
        ("i8 257", 1),
        ("i1 true", 1),
        ("i16 u0xF0", 0xF0),
        ("i8 s0x6", 0xFE),
        ("b8 -128", 128),
        ("i8 zeroinitializer", 0),
    ] {
        assert_eq!(constant(text).as_u64(), Some(value), "{text}");
    }
}

#[test]
fn floats_are_the_bits_of_their_own_type() {
    for (text, bits) in [
        ("float 0.1", 0x3DCC_CCCD),
        ("float 0x3FB99999A0000000", 0x3DCC_CCCD),
        ("float 0x36A0000000000000", 1),
        ("float 0x7FF0000020000000", 0x7F80_0001),
        ("float 0xFFF8000000000000", 0xFFC0_0000),
        ("float -0x1.8p+1", 0xC040_0000),
        ("float +snan(0x1)", 0x7F80_0001),
        ("float +nan(0x2)", 0x7FC0_0002),
        ("float -qnan", 0xFFC0_0000),
        ("double -0.0", 1 << 63),
        ("double 1.e+0", 0x3FF << 52),
        ("half -inf", 0xFC00),
        ("half 0xH3C01", 0x3C01),
        ("bfloat f0x3F80", 0x3F80),
        ("x86_fp80 0xK3FFF8000000000000001", 0x3FFF_8000_0000_0000_0001),
        ("fp128 0xL00000000000000013FFF000000000000", 0x3FFF << 112 | 1),
        ("ppc_fp128 0xM3FF00000000000000000000000000000", 0x3FF << 52),
    ] {
        assert_eq!(*constant(text).kind(), ConstantKind::Float(bits), "{text}");
    }
}

#[test]
fn layouts_follow_the_rules_for_each_kind_of_type() {
    for (layout, ty, store_size, alloc_size, align) in [
        ("", "i1", 1, 1, 1),
        ("", "i24", 3, 4, 4),
        ("", "i128", 16, 16, 4),
        ("i64:64", "{ i8, i64, i8 }", 24, 24, 8),
        ("i64:64", "<{ i8, i64 }>", 9, 9, 1),
        ("a:32", "{ i8 }", 1, 4, 4),
        ("", "[3 x i24]", 12, 12, 4),
        ("", "<3 x i32>", 12, 16, 16),
        ("ve", "<3 x i32>", 12, 12, 4),
        ("", "<9 x i1>", 2, 2, 2),
        ("f80:32", "x86_fp80", 10, 12, 4),
        ("p:32:32-p1:16:8", "{ ptr addrspace(1), ptr addrspace(2) }", 8, 8, 4),
    ] {
        let (layout, value) = (DataLayout::parse(layout).unwrap(), constant(&format!("{ty} undef")));
        let found = [DataLayout::store_size, DataLayout::alloc_size, DataLayout::abi_align]
            .map(|query| query(&layout, value.ty()));
        assert_eq!(found, [store_size, alloc_size, align], "{ty}");
        assert_eq!(value.ty().to_string(), ty);
    }
    let layout = DataLayout::parse("E-po3:64:64:64:32-ni:4-A5").unwrap();
    assert!(layout.is_big_endian() && layout.is_non_integral(4) && layout.pointer(3).null_is_all_ones);
    assert_eq!((layout.index_bits(3), layout.alloca_address_space()), (32, 5));
}

#[test]
fn a_missing_alignment_comes_from_the_layout() {
    let module = parse(
        "define void @f() { %p = alloca i64  load i64, ptr %p  atomicrmw add ptr %p, i64 1 acquire  ret void }",
    );
    let aligns = instructions(&module).into_iter().filter_map(|instruction| match &instruction.op {
        Op::Alloca { align, .. } => Some(*align),
        Op::Load { access, .. } | Op::AtomicRmw { access, .. } => Some(access.align),
        _ => None,
    });
    assert_eq!(aligns.collect::<Vec<_>>(), [8, 4, 8]);
}

#[test]
fn old_attributes_are_read_as_new_ones() {
    for (old, new) in [
        ("(ptr nocapture)", "(ptr captures(none))"),
        ("() readnone", "() memory(none)"),
        ("() memory(write) memory(read)", "() memory(read)"),
        ("() vscale_range(0, 0)", "() vscale_range(1, 0)"),
        ("() #0 attributes #0 = { readonly argmemonly }", "() memory(argmem: read)"),
        ("() inaccessiblemem_or_argmemonly writeonly", "() memory(argmem: write, inaccessiblemem: write)"),
        (r#"() "denormal-fp-math"="preserve-sign,ieee""#, "() denormal_fpenv(preservesign|ieee)"),
        (r#"() "denormal-fp-math-f32"="dynamic""#, "() denormal_fpenv(float: dynamic)"),
    ] {
        assert_eq!(attributes(old), attributes(new), "{old}");
    }
}

#[test]
fn payloads_of_attributes_keep_their_meaning() {
    use CaptureComponents as Parts;
    let captures = Captures { other: Parts::ADDRESS_IS_NULL, ret: Parts::ADDRESS | Parts::READ_PROVENANCE };
    let memory = MemoryEffects::everywhere(ModRef::READ).with(Location::Errno, ModRef::NONE);
    assert_eq!(
        attributes(
            "(ptr captures(address_is_null, ret: address, read_provenance) align 2 align 4) memory(read, errnomem : none) vscale_range(2)"
        ),
        [
            AttributeKind::Captures(captures),
            AttributeKind::Align(4),
            AttributeKind::Memory(memory),
            AttributeKind::VScaleRange { min: 2, max: Some(2) }
        ]
    );
}

#[test]
fn old_forms_of_intrinsics_are_read_as_new_ones() {
    let module = parse(
        "define void @f(ptr %p) {
           call i8 @llvm.ctlz.i8(i8 1)
           call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i32 4, i1 false)
           call i8 @llvm.experimental.vector.reduce.add.v2i8(<2 x i8> undef)
           ret void
         }",
    );
    let calls: Vec<&Call> =
        instructions(&module).iter().filter_map(|instruction| instruction.op.as_call()).collect();
    let name = |call: &Call| module.global(call.direct_callee()?).as_function()?.intrinsic_name();
    let found: Vec<_> = calls.iter().map(|call| (name(call).unwrap(), call.args.len())).collect();
    assert_eq!(found, [("ctlz", 2), ("memset", 4), ("vector.reduce.add", 1)]);
    assert_eq!(calls[1].args[0].attributes.align(), Some(4));
}

#[test]
fn unknown_words_are_kept() {
    let unknown = |name: &str| AttributeKind::Unknown(name.into());
    assert_eq!(
        attributes("(ptr shiny(3) %p) memory(moon: read) novel"),
        ["shiny", "memory", "novel"].map(unknown)
    );
    let module =
        parse("define void @f() { add nsw tidy i8 1, 2  call fresh i8 null(i8 odd 1) rare\n ret void }");
    let [add, call, _] = instructions(&module)[..] else { panic!("three instructions") };
    assert_eq!((add.flags, module.slice(add.unknown_flags[0])), (Flags::NSW, "tidy"));
    let call = call.op.as_call().unwrap();
    assert_eq!(
        [&call.return_attributes, &call.args[0].attributes, &call.attributes].map(kinds).concat(),
        ["fresh", "odd", "rare"].map(unknown)
    );
}

#[test]
fn a_convention_is_the_same_by_number_and_by_keyword() {
    let convention = |text: &str| {
        parse(&format!("declare {text} void @f()")).find_function("f").unwrap().calling_convention.clone()
    };
    for (number, keyword) in [("cc 0", ""), ("cc 8", "fastcc"), ("cc91", "amdgpu_kernel"), ("cc 11", "cc11")]
    {
        assert_eq!(convention(number), convention(keyword));
    }
    assert_ne!(convention("fastcc"), convention("coldcc"));
}

#[test]
fn linkage_decides_whether_a_definition_is_exact() {
    let flag = r#"!llvm.module.flags = !{!0} !0 = !{i32 1, !"SemanticInterposition", i32 1}"#;
    for (linkage, rest, interposable, exact) in [
        ("", "", false, true),
        ("weak", "", true, false),
        ("weak_odr", "", false, false),
        ("", flag, true, false),
        ("internal", flag, false, true),
    ] {
        let module = parse(&format!("@g = {linkage} global i8 0 {rest}"));
        let (_, global) = module.globals().next().unwrap();
        assert_eq!(
            (global.is_interposable(), global.has_exact_definition()),
            (interposable, exact),
            "{linkage} {rest}"
        );
    }
}

#[test]
fn equal_tuples_are_one_node_unless_distinct_or_cyclic() {
    let module = parse(
        r#"define void @f() { ret void, !a !0, !b !1, !c !{!{!"x"}}, !d !4, !e !5, !f !6 }
           !0 = !{!2}  !1 = !{!3}  !2 = !{!"x"}  !3 = !{!"x"}  !4 = distinct !{!2}  !5 = !{!5}  !6 = !{!6}"#,
    );
    let mut nodes: Vec<NodeId> =
        instructions(&module)[0].metadata.iter().map(|attachment| attachment.node).collect();
    assert_eq!(nodes[..2], nodes[1..3]);
    nodes.dedup();
    assert_eq!(nodes.len(), 4);
}

#[test]
fn places_are_found_in_the_text_and_in_the_source() {
    let module = parse(include_str!("../valid/debug-info.ll"));
    let shift = instructions(&module)[0];
    assert_eq!((module.line_of(shift.span), module.slice(shift.span)), (4, "%y = shl i32 %x, 1, !dbg !7"));
    let place = SourceLocation { file: "café.c".into(), directory: "/src".into(), line: 4, column: 12 };
    assert_eq!(module.source_location(shift), Some(place));

    let module = parse("define void @f() { %nsw = add nuw nsw i8 1, 1  fneg fast float 0.0  ret void }");
    let [add, negate, _] = instructions(&module)[..] else { panic!("three instructions") };
    assert_eq!(module.flag_span(add, Flags::NSW), Span { start: 34, end: 37 });
    assert_eq!(module.slice(module.flag_span(negate, Flags::NNAN)), "fast");
}

#[test]
fn a_broken_body_costs_no_other_function() {
    let text = "define void @f() {\n add i8 [\n}\ndefine void @g() {\n ret i8 0\n}\ndefine void @h() {\n call void @f()\n ret void\n}";
    let (module, errors) = parse_recovering(text.into()).unwrap();
    assert_eq!(errors.iter().map(Error::function).collect::<Vec<_>>(), [Some("f"), Some("g")]);
    let states: Vec<_> =
        module.functions().map(|function| (function.is_broken, function.body.is_some())).collect();
    assert_eq!(states, [(true, false), (true, false), (false, true)]);
}

/// The blocks that can be reached from the entry without entering `avoided`.
fn reachable(body: &Body, avoided: Option<BlockId>) -> Vec<BlockId> {
    let (mut seen, mut pending) = (Vec::new(), vec![body.entry()]);
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && !seen.contains(&block) {
            seen.push(block);
            pending.extend(body.blocks[block].terminator().successors());
        }
    }
    seen
}

#[test]
fn dominators_agree_with_their_definition_on_random_graphs() {
    let config = ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    };
    let graphs = (1..=12usize).prop_flat_map(|count| vec((0..count, 0..count), count));
    proptest!(config, |(successors in graphs)| {
        let branch = |(n, (a, b))| format!("b{n}: br i1 true, label %b{a}, label %b{b}\n");
        let blocks: String = successors.into_iter().enumerate().map(branch).collect();
        let module = parse(&format!("define void @f() {{ br label %b0 {blocks} }}"));
        let body = module.find_function("f").unwrap().body.as_ref().unwrap();
        let flow = ControlFlow::new(body);
        assert_eq!(flow.reverse_postorder().len(), reachable(body, None).len());
        for dominator in body.blocks.keys() {
            let around = reachable(body, Some(dominator));
            for block in body.blocks.keys() {
                assert_eq!(flow.dominates(dominator, block), !around.contains(&block), "{blocks}");
            }
        }
    });
}

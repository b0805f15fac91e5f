//! Holds the rows of the targets' intrinsics against the processor, QEMU and InstCombine's folds of constants.

use std::collections::BTreeSet;
use std::is_x86_feature_detected as has;

use fastrand::Rng;
use refines_ir::{Type, TypeKind};
use refines_semantics::intrinsics::{Form, target_forms};

use crate::case::{ARM_LAYOUT, Case, VSCALE, X86_LAYOUT, width};
use crate::compare::{Effort, compare};
use crate::random::RngExt;
use crate::tally::Tally;
use crate::with_llvm::{BRIEF, number, objectors, seeded, setting};

const THOROUGH: Effort = Effort { defined: 96, poisoned: 2, folded: 10, constants_every: 48 };

/// Without a scale, a few forms of x86 are tried. With one, each form of each target is tried so often.
#[test]
fn rows_match_the_hardware() {
    let (mut random, mut tally, mut forms) = (seeded(), Tally::default(), target_forms());
    let only = setting("ONLY").unwrap_or_default();
    forms.retain(|form| only.split(',').any(|part| form.name.contains(part)));
    if number("SCALE").is_none() {
        forms.retain(|form| form.name.starts_with("x86.sse") && can_run(form.name));
        random.shuffle(&mut forms);
        forms.truncate(16);
    }
    let rounds =
        forms.iter().flat_map(|form| (0..number("SCALE").unwrap_or(1)).map(move |round| (form, round)));
    let cases: Vec<Case> = rounds.map(|(form, round)| case_of(form, round % 2 == 1, &mut random)).collect();
    for batch in cases.chunk_by(|a, b| a.layout == b.layout).flat_map(|alike| alike.chunks(32)) {
        compare(batch, number("SCALE").map_or(BRIEF, |_| THOROUGH), &mut random, &mut tally);
    }
    let idle: Vec<&str> = forms.iter().map(|form| form.name).filter(|name| !can_run(name)).collect();
    println!("{} of {} forms cannot be run here: {:?}", idle.len(), forms.len(), BTreeSet::from_iter(&idle));
    tally.report();
    assert!(!tally.has_failures());
}

#[test]
fn planted_errors_in_rows_are_caught() {
    let form = target_forms().into_iter().find(|form| form.name == "x86.sse2.pmulh.w").expect("a row");
    let cases = vec![case_of(&form, false, &mut Rng::with_seed(0))];
    assert!(objectors(cases, BRIEF, "pmulh.w", "pmulhu.w").contains(&"lli"));
}

/// Whether the instruction is Arm's, or else this processor has it. QEMU has neither AVX-512 nor TBM.
fn can_run(name: &str) -> bool {
    match name.split('.').collect::<Vec<_>>()[..] {
        ["x86", "avx512", ..] | ["x86", "pclmulqdq", "512"] => {
            has!("avx512vbmi") && has!("avx512ifma") && has!("avx512vnni") && has!("vpclmulqdq")
        }
        ["x86", "pclmulqdq", "256"] => has!("vpclmulqdq"),
        ["x86", "sse4a", ..] => has!("sse4a"),
        ["x86", "tbm", ..] => has!("tbm"),
        ["x86", ..] => has!("avx2") && has!("bmi2") && has!("fma"),
        _ => true,
    }
}

/// A function that calls the intrinsic. If `has_wide_lanes`, it takes x86's vectors in lanes of 64 bits, whose
/// corners are those of a shift count or a test.
fn case_of(form: &Form, has_wide_lanes: bool, random: &mut Rng) -> Case {
    let is_x86 = form.name.starts_with("x86.");
    let types = || form.parameters.iter().map(|parameter| &parameter.ty);
    let in_memory =
        if form.result.is_void() { types().rfind(|ty| ty.is_vector()) } else { Some(&form.result) };
    let in_memory = in_memory.expect("a vector to store");
    let (mut takes, mut passes, mut body) = (Vec::new(), Vec::new(), String::new());
    for (index, parameter) in form.parameters.iter().enumerate() {
        let (ty, given, passed) = (&parameter.ty, format!("%a{index}"), format!("%b{index}"));
        if let Some(values) = &parameter.immediates {
            passes.push(format!("{ty} {}", random.pick(values)));
            continue;
        }
        let bits = ty.lanes().map_or(0, |lanes| lanes * width(ty.scalar()));
        let outer = match ty {
            _ if ty.is_pointer() => in_memory.to_string(),
            _ if has_wide_lanes && is_x86 && bits >= 128 && ty.scalar().is_int() => {
                format!("<{} x i64>", bits / 64)
            }
            _ => fixed(ty).to_string(),
        };
        body += &match ty {
            _ if ty.is_pointer() => {
                format!("{passed} = alloca {outer}\nstore {outer} {given}, ptr {passed}\n")
            }
            _ if ty.is_scalable() => {
                format!("{passed} = call {ty} @llvm.vector.insert({ty} poison, {outer} {given}, i64 0)\n")
            }
            _ => format!("{passed} = bitcast {outer} {given} to {ty}\n"),
        };
        takes.push(format!("{outer} {given}"));
        passes.push(format!("{ty} {passed}"));
    }
    let (ty, call) =
        (&form.result, format!("call {} @llvm.{}({})", form.result, form.name, passes.join(", ")));
    let gives = match ty {
        _ if ty.is_void() => {
            let pointer = types().position(Type::is_pointer).expect("a store has a pointer");
            body += &format!("{call}\n%r = load {in_memory}, ptr %b{pointer}\n");
            in_memory.clone()
        }
        _ if ty.is_scalable() => {
            body += &format!("%s = {call}\n%r = call {} @llvm.vector.extract({ty} %s, i64 0)\n", fixed(ty));
            fixed(ty)
        }
        // The upper half is undefined.
        _ if form.name.starts_with("x86.sse4a") => {
            body += &format!("%s = {call}\n%r = extractelement {ty} %s, i64 0\n");
            ty.scalar().clone()
        }
        _ => {
            body += &format!("%r = {call}\n");
            ty.clone()
        }
    };
    let attributes = if is_x86 { String::new() } else { format!("vscale_range({VSCALE},{VSCALE})") };
    let text =
        format!("define {gives} @f.main({}) {attributes} {{\n{body}ret {gives} %r\n}}\n", takes.join(", "));
    Case {
        name: format!("{} {ty} {}", form.name, types().next_back().expect("a parameter")),
        encoded: text.clone(),
        text,
        has_choices: true,
        layout: if is_x86 { X86_LAYOUT } else { ARM_LAYOUT }.into(),
        attributes,
        passes: "always-inline,function(instcombine<no-verify-fixpoint>)",
        is_native: can_run(form.name),
        needs_extensions: true,
        ..Case::default()
    }
}

/// The type with as many lanes that is not scalable.
fn fixed(ty: &Type) -> Type {
    match ty.kind() {
        TypeKind::Vector { element, lanes, scalable: true } => {
            Type::new(TypeKind::Vector { element: element.clone(), lanes: lanes * VSCALE, scalable: false })
        }
        _ => ty.clone(),
    }
}

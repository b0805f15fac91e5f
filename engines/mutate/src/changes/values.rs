//! Changes to what is computed: flags, operations, constants and operands.

use refines_ir::{Op, TokenKind, Type, TypeKind};

use crate::draft::{Draft, Site, at_end, mangled, wrapped};

const WRAPS: &[(&str, u32)] = &[("nuw", 0), ("nsw", 0)];
const FAST_MATH: &[(&str, u32)] = &[("nnan", 0), ("ninf", 0), ("nsz", 0)];

/// Words that can take each other's place, as keywords or in the names of intrinsics.
const KINDRED: &[&str] = &[
    "add sub mul shl",
    "and or xor add",
    "lshr ashr shl",
    "udiv sdiv urem srem lshr",
    "zext sext",
    "uitofp sitofp",
    "fptoui fptosi",
    "fadd fsub fmul fdiv",
    "eq ne ult ule ugt uge slt sle sgt sge",
    "oeq one olt ole ogt oge ord uno ueq une",
    "xchg add sub and nand or xor max min umax umin",
    "smin smax umin umax",
    "minnum maxnum minimum maximum copysign",
    "floor ceil trunc round fabs",
    "ctlz cttz abs",
    "ctpop bitreverse bswap",
    "fshl fshr",
    "uadd usub sadd ssub",
    "umul smul",
    "memcpy memmove",
    "retain autorelease retainAutorelease",
];

/// Adds a flag or takes it away.
pub(crate) fn flag(draft: &mut Draft<'_>) -> Option<()> {
    let instruction = draft.site(|it| !flags_of(it.op.name(), &it.ty).is_empty())?.instruction;
    let (flag, since) = draft.pick(flags_of(instruction.op.name(), &instruction.ty));
    let tokens = draft.operation(instruction);
    let keyword = tokens.iter().find(|token| token.word() == instruction.op.name())?;
    match tokens.iter().take(8).find(|token| token.word() == flag) {
        Some(written) => draft.replace(written.span, ""),
        None if draft.is_for(since..) => draft.replace(at_end(keyword.span), format!(" {flag}")),
        None => None,
    }
}

/// The flags of an operation, each with the first release that has it.
fn flags_of(operation: &str, ty: &Type) -> &'static [(&'static str, u32)] {
    match operation {
        "add" | "sub" | "mul" | "shl" => WRAPS,
        "trunc" => &[("nuw", 19), ("nsw", 19)],
        "udiv" | "sdiv" | "lshr" | "ashr" => &[("exact", 0)],
        "or" => &[("disjoint", 18)],
        "zext" => &[("nneg", 18)],
        "uitofp" => &[("nneg", 19)],
        "icmp" => &[("samesign", 20)],
        "getelementptr" => &[("inbounds", 0), ("inbounds", 0), ("nusw", 19), ("nuw", 19)],
        "fpext" | "fptrunc" => &[("nnan", 20), ("ninf", 20), ("nsz", 20)],
        "fadd" | "fsub" | "fmul" | "fdiv" | "frem" | "fneg" | "fcmp" => FAST_MATH,
        "select" | "phi" | "call" if ty.scalar().is_float() => FAST_MATH,
        _ => &[],
    }
}

/// Another opcode, predicate or intrinsic of the same family.
pub(crate) fn kindred_operation(draft: &mut Draft<'_>) -> Option<()> {
    let instruction = draft.site(|it| !it.op.is_terminator())?.instruction;
    let is_atomic = matches!(instruction.op, Op::AtomicRmw { .. });
    let tokens = draft.operation(instruction);
    let mut choices = Vec::new();
    for token in tokens.iter().filter(|it| it.kind == TokenKind::Word || it.text.starts_with("@llvm.")) {
        for word in token.text.split('.') {
            let families = KINDRED.iter().filter(|it| it.starts_with("xchg") == is_atomic);
            let families = families.filter(|family| family.split(' ').any(|it| it == word));
            choices.extend(families.map(|&family| (token, word, family)));
        }
    }
    let (token, word, family) = draft.rng.choice(choices)?;
    let other = draft.word(family);
    if word == instruction.op.name() {
        let kept = flags_of(other, &instruction.ty);
        let flags = flags_of(word, &instruction.ty).iter().filter(|flag| !kept.contains(flag));
        for written in flags.filter_map(|(flag, _)| tokens.iter().find(|it| it.word() == *flag)) {
            draft.replace(written.span, "");
        }
    }
    let parts = token.text.split('.').map(|part| if part == word { other } else { part });
    draft.replace(token.span, parts.collect::<Vec<_>>().join("."))
}

pub(crate) fn constant(draft: &mut Draft<'_>) -> Option<()> {
    let (span, _, other) = constant_and_other(draft)?;
    let is_poison = draft.one_in(25);
    draft.replace(span, if is_poison { "poison".to_owned() } else { other })
}

/// Changes a constant wherever it stands, so that a splat stays one and a pattern may still match.
pub(crate) fn constant_everywhere(draft: &mut Draft<'_>) -> Option<()> {
    let (_, (text, ty), other) = constant_and_other(draft)?;
    for site in draft.sites() {
        for operand in draft.uses(site.instruction).iter().filter(|it| it.token.text == text && it.ty == ty) {
            draft.replace(operand.token.span, other.clone());
        }
    }
    Some(())
}

fn constant_and_other<'m>(draft: &mut Draft<'m>) -> Option<(refines_ir::Span, (&'m str, Type), String)> {
    let instruction = draft.site(|it| it.operands().iter().any(|it| it.as_constant().is_some()))?.instruction;
    let uses: Vec<_> =
        draft.uses(instruction).into_iter().filter(|it| it.token.kind != TokenKind::Local).collect();
    let operand = draft.rng.choice(uses)?;
    let other = match (operand.token.text.parse::<i64>().map(i128::from), operand.ty.int_width()) {
        (Ok(old), Some(width @ 2..)) if !draft.one_in(3) => {
            let bit = 1 << draft.rng.u32(..width.min(64));
            wrapped(
                draft.pick(&[old + 1, old - 1, old + 1, old - 1, -old, !old, old * 2, old / 2, old ^ bit]),
                width,
            )
        }
        _ => draft.constant(&operand.ty),
    };
    Some((operand.token.span, (operand.token.text, operand.ty), other))
}

pub(crate) fn other_operand(draft: &mut Draft<'_>) -> Option<()> {
    let site = draft.site(|it| !it.operands().is_empty())?;
    let uses = draft.uses(site.instruction);
    let operand = draft.rng.choice(uses)?;
    let other = draft.value(site, &operand.ty);
    draft.replace(operand.token.span, other)
}

pub(crate) fn swapped_operands(draft: &mut Draft<'_>) -> Option<()> {
    let site = draft.site(|it| it.operands().len() > 1)?;
    let uses = draft.uses(site.instruction);
    let first = draft.rng.choice(&uses)?;
    let others: Vec<_> =
        uses.iter().filter(|it| it.ty == first.ty && it.token.text != first.token.text).collect();
    let second = draft.rng.choice(others)?;
    draft.replace(first.token.span, second.token.text);
    draft.replace(second.token.span, first.token.text)
}

/// Sends an operand through a new instruction or two. Some of them change nothing.
pub(crate) fn computed_operand(draft: &mut Draft<'_>) -> Option<()> {
    let (site, operand) = draft.operand(|ty| !ty.is_aggregate())?;
    let (ty, value) = (&operand.ty, operand.token.text);
    let other = draft.value(site, ty);
    let operation = match (draft.rng.u32(..10), ty.scalar().kind()) {
        (0, _) => format!("freeze {ty} {value}"),
        (1, _) => format!("select {}, {ty} {value}, {ty} {other}", condition(draft, site, ty, value)?),
        (2, _) if ty.lanes().is_some() && !ty.is_scalable() => {
            let lanes = ty.lanes()?;
            let mask: Vec<_> = (0..lanes).map(|_| format!("i32 {}", draft.rng.u32(..2 * lanes))).collect();
            format!("shufflevector {ty} {value}, {ty} {other}, <{lanes} x i32> <{}>", mask.join(", "))
        }
        (3, &TypeKind::Int(width @ 2..)) => {
            let narrow = ty.with_scalar(Type::int(draft.pick(&[1, width / 2, width / 2, width - 1])));
            let part = draft.define(site, &format!("trunc {ty} {value} to {narrow}"));
            format!("{} {narrow} {part} to {ty}", draft.word("zext sext"))
        }
        (4, TypeKind::Int(_)) => {
            let name = draft.word("smin smax umin umax uadd.sat usub.sat sadd.sat ssub.sat");
            format!("call {ty} @llvm.{name}.{}({ty} {value}, {ty} {other})", mangled(ty))
        }
        (5, TypeKind::Int(_)) => {
            let (name, poison) = (draft.word("abs ctlz cttz"), draft.word("true false"));
            format!("call {ty} @llvm.{name}.{}({ty} {value}, i1 {poison})", mangled(ty))
        }
        (6, TypeKind::Int(_)) => format!("{} {ty} zeroinitializer, {value}", draft.word("sub sub add or")),
        (_, TypeKind::Int(_)) => {
            format!(
                "{} {ty} {value}, {other}",
                draft.word("add sub mul and and or xor xor shl lshr ashr urem sdiv")
            )
        }
        (..5, TypeKind::Float(_)) => format!("fneg {ty} {value}"),
        (5 | 6, TypeKind::Float(_)) => format!("call {ty} @llvm.fabs.{}({ty} {value})", mangled(ty)),
        (_, TypeKind::Float(_)) => format!("{} {ty} {value}, {other}", draft.word("fadd fsub fmul fdiv")),
        (2, TypeKind::Pointer(_)) => {
            let address = draft.define(site, &format!("ptrtoint {ty} {value} to i64"));
            format!("inttoptr i64 {address} to {ty}")
        }
        (_, TypeKind::Pointer(_)) => {
            let flag = draft.pick(&["", "inbounds "]);
            format!("getelementptr {flag}i8, {ty} {value}, i64 {}", draft.word("0 0 1 2 4 4 8 -1 -4"))
        }
        _ => return None,
    };
    let result = draft.define(site, &operation);
    draft.replace(operand.token.span, result)
}

/// A new comparison of `value`, with its type.
pub(crate) fn condition(draft: &mut Draft<'_>, site: Site<'_>, ty: &Type, value: &str) -> Option<String> {
    let comparison = match ty.scalar().kind() {
        TypeKind::Int(_) => format!("icmp {}", draft.word("eq ne ult ugt slt sgt ule sge")),
        TypeKind::Pointer(_) => format!("icmp {}", draft.word("eq ne ne ult")),
        TypeKind::Float(_) => format!("fcmp {}", draft.word("oeq olt ogt une ord ule")),
        _ => return None,
    };
    let other = if draft.rng.bool() { draft.constant(ty) } else { draft.value(site, ty) };
    let result = draft.define(site, &format!("{comparison} {ty} {value}, {other}"));
    Some(format!("{} {result}", ty.with_scalar(Type::int(1))))
}

/// A condition on any scalar that is in scope.
pub(crate) fn any_condition(draft: &mut Draft<'_>, site: Site<'_>) -> Option<String> {
    let (value, ty) = draft.local(site, |ty| ty.is_int() || ty.is_pointer() || ty.is_float())?;
    if ty.int_width() == Some(1) { Some(format!("i1 {value}")) } else { condition(draft, site, ty, value) }
}

/// Many folds ask whether a value has one use.
pub(crate) fn extra_use(draft: &mut Draft<'_>) -> Option<()> {
    let site = draft.gap()?;
    let (value, ty) = draft.local(site, |ty| ty.is_sized() && !ty.is_aggregate())?;
    let callee = draft.unknown_callee(std::slice::from_ref(ty));
    draft.insert(site, &format!("call void {callee}({ty} {value})"))
}

pub(crate) fn assumption(draft: &mut Draft<'_>) -> Option<()> {
    let site = draft.gap()?;
    let condition = any_condition(draft, site)?;
    draft.insert(site, &format!("call void @llvm.assume({condition})"))
}

/// Gives one integer type another width, in the whole function.
pub(crate) fn other_width(draft: &mut Draft<'_>) -> Option<()> {
    let widths = draft.body.values.values().filter_map(|value| value.ty.scalar().int_width());
    let old = draft.rng.choice(widths.filter(|&width| width > 1).collect::<Vec<_>>())?;
    let width = draft.pick(&[1, 2, 3, 4, 7, 8, 8, 16, 32, 33, 64, 65, 128]);
    let (old, new) = (format!("i{old}"), format!("i{width}"));
    let own = draft.header()?.0;
    for token in draft.tokens(draft.function.span) {
        if token.word() == old {
            draft.replace(token.span, new.clone());
        } else if token.text.starts_with("@llvm.") {
            let resize =
                |part: &str| part.strip_suffix(&old).map_or(part.to_owned(), |lanes| format!("{lanes}{new}"));
            draft.replace(token.span, token.text.split('.').map(resize).collect::<Vec<_>>().join("."));
        } else if token.kind == TokenKind::Global && token.span != own.span {
            // Its calls would have another type than it has.
            let callee = draft.module.find_function(&token.text[1..]);
            callee.is_none_or(|it| !it.ty.to_string().contains(&old)).then_some(())?;
        }
    }
    for site in draft.sites() {
        for operand in draft.uses(site.instruction).iter().filter(|it| it.ty.to_string() == old) {
            if let Ok(value) = operand.token.text.parse() {
                draft.replace(operand.token.span, resized(value, operand.ty.int_width()?, width));
            }
        }
    }
    Some(())
}

/// The constant that plays the same part at another width.
fn resized(value: i128, old: u32, new: u32) -> String {
    let top = |width: u32| i128::MIN >> (128 - width.min(128));
    let landmarks = |width: u32| [top(width), !top(width), i128::from(width), i128::from(width) - 1];
    let part = landmarks(old).iter().position(|&it| it == value);
    wrapped(part.map_or(value, |at| landmarks(new)[at]), new)
}

//! Changes to accesses: their alignment, order, size and address space, and reference counts.

use refines_ir::{Access, Instruction, Op, Operand, Span, Token, Type};

use crate::draft::{Draft, Site, Use, at_end, at_start, mangled};

const ORDERINGS: &str = "unordered monotonic acquire release acq_rel seq_cst";

/// The pointer of a load, a store or an atomic operation, and how it is accessed.
pub(crate) fn access_of(instruction: &Instruction) -> Option<(&Operand, &Access)> {
    match &instruction.op {
        Op::Load { pointer, access }
        | Op::Store { pointer, access, .. }
        | Op::AtomicRmw { pointer, access, .. }
        | Op::CmpXchg { pointer, access, .. } => Some((pointer, access)),
        _ => None,
    }
}

/// Where an access names its pointer, if that is one token. It comes with the span of its type.
pub(crate) fn address_of<'m>(draft: &Draft<'m>, instruction: &Instruction) -> Option<(Use<'m>, Span)> {
    let pointer = access_of(instruction)?.0;
    let is_simple = pointer.as_constant().is_none_or(|it| it.as_global().is_some());
    let mut pointers = draft.uses(instruction).into_iter().filter(|it| it.ty.is_pointer() && is_simple);
    let operand =
        if matches!(instruction.op, Op::Store { .. }) { pointers.next_back() } else { pointers.next() }?;
    let tokens = draft.operation(instruction);
    let ty = tokens.iter().rfind(|it| it.word() == "ptr" && it.span.start < operand.token.span.start)?;
    let span = ty.span.to(at_start(operand.token.span));
    Some((Use { ty: draft.body.type_of(pointer), ..operand }, span))
}

fn align_of<'m>(tokens: &[Token<'m>]) -> Option<[Token<'m>; 3]> {
    tokens.windows(3).rfind(|it| it[0].is(b',') && it[1].word() == "align")?.try_into().ok()
}

pub(crate) fn alignment(draft: &mut Draft<'_>) -> Option<()> {
    let site = draft.site(|it| access_of(it).is_some() || matches!(it.op, Op::Alloca { .. }))?;
    let (tokens, bytes) = (draft.operation(site.instruction), draft.word("1 1 2 4 8 16 32"));
    match align_of(&tokens) {
        Some([.., number]) => draft.replace(number.span, bytes),
        None => draft.replace(at_end(tokens.last()?.span), format!(", align {bytes}")),
    }
}

pub(crate) fn volatility(draft: &mut Draft<'_>) -> Option<()> {
    let site = draft.site(|it| access_of(it).is_some())?;
    let tokens = draft.operation(site.instruction);
    match tokens.iter().find(|it| it.word() == "volatile") {
        Some(written) => draft.replace(written.span, ""),
        None => {
            let last = usize::from(["atomic", "weak"].contains(&tokens.get(1)?.word()));
            draft.replace(at_end(tokens[last].span), " volatile")
        }
    }
}

/// Gives an access another ordering, or one for the first time, or none.
pub(crate) fn ordering(draft: &mut Draft<'_>) -> Option<()> {
    let site = draft.site(|it| access_of(it).is_some() || matches!(it.op, Op::Fence { .. }))?;
    let (tokens, other) = (draft.operation(site.instruction), draft.word(ORDERINGS));
    let written: Vec<_> =
        tokens.iter().filter(|it| ORDERINGS.split(' ').any(|word| word == it.word())).collect();
    match draft.rng.choice(written) {
        Some(ordering) if tokens[1].word() == "atomic" && draft.one_in(3) => {
            draft.replace(tokens[1].span, "");
            draft.replace(ordering.span, "")
        }
        Some(ordering) => draft.replace(ordering.span, other),
        None => {
            draft.replace(at_end(tokens[0].span), " atomic");
            draft.replace(at_start(align_of(&tokens)?[0].span), format!(" {other}"))
        }
    }
}

/// Loads or stores only the first half of an integer, or all of it as a vector.
pub(crate) fn narrower_access(draft: &mut Draft<'_>) -> Option<()> {
    let site = draft.site(|it| matches!(it.op, Op::Load { .. } | Op::Store { .. }))?;
    let tokens = draft.operation(site.instruction);
    let at = tokens.iter().position(|it| ["i16", "i32", "i64"].contains(&it.word())).filter(|&at| at <= 3)?;
    let (ty, half) = (tokens[at].text, tokens[at].text[1..].parse::<u32>().ok()? / 2);
    let (other, casts) = match draft.rng.bool() {
        true => (format!("i{half}"), ["trunc", draft.word("zext sext")]),
        false => (format!("<2 x i{half}>"), ["bitcast"; 2]),
    };
    draft.replace(tokens[at].span, other.clone());
    let Some(value) = site.instruction.result else {
        let part = draft.define(site, &format!("{} {ty} {} to {other}", casts[0], tokens[at + 1].text));
        return draft.replace(tokens[at + 1].span, part);
    };
    let part = draft.fresh();
    let cast = format!("\n  {} = {} {other} {part} to {ty}", draft.name_of(value), casts[1]);
    draft.replace(draft.body.values[value].span, part);
    draft.replace(at_end(site.instruction.span), cast)
}

/// Replaces a load by what an earlier access of the same pointer has read or written, whatever lies between.
pub(crate) fn forwarding(draft: &mut Draft<'_>) -> Option<()> {
    let load = draft.site(|it| matches!(it.op, Op::Load { .. }))?.instruction;
    let pointer = access_of(load)?.0;
    let earlier = draft.sites().map(|it| it.instruction).take_while(|it| it.span != load.span);
    let earlier: Vec<_> =
        earlier.filter(|it| access_of(it).is_some_and(|(other, _)| other == pointer)).collect();
    let other = draft.rng.choice(earlier)?;
    let value = match other.result {
        Some(value) => draft.name_of(value),
        None => draft.uses(other).first()?.token.text,
    };
    draft.remove(load, value)
}

pub(crate) fn extra_access(draft: &mut Draft<'_>) -> Option<()> {
    let site = draft.gap()?;
    let (pointer, space) = draft.local(site, Type::is_pointer)?;
    let (ty, at) = (Type::int(draft.pick(&[8, 16, 32, 32, 64])), format!("{space} {pointer}"));
    let (value, size) = (draft.value(site, &ty), draft.word("0 1 2 4 4 8 16"));
    let instruction = match draft.rng.u32(..10) {
        0 | 1 => format!("store {ty} {value}, {at}, align 1"),
        2 => format!("{} = load {ty}, {at}, align 1", draft.fresh()),
        3 => {
            format!("store {ty} {}, {at}, align 1", draft.define(site, &format!("load {ty}, {at}, align 1")))
        }
        4 => format!("fence {}", draft.word("acquire release acq_rel seq_cst")),
        5 => {
            let (operation, ordering) =
                (draft.word("xchg add or and"), draft.word("monotonic acq_rel seq_cst"));
            format!("{} = atomicrmw {operation} {at}, {ty} {value} {ordering}", draft.fresh())
        }
        6 => {
            let byte = draft.value(site, &Type::int(8));
            format!("call void @llvm.memset.{}.i64({at}, i8 {byte}, i64 {size}, i1 false)", mangled(space))
        }
        7 => {
            let (other, its_space) = draft.local(site, Type::is_pointer)?;
            let name =
                format!("{}.{}.{}.i64", draft.word("memcpy memmove"), mangled(space), mangled(its_space));
            format!("call void @llvm.{name}({at}, {its_space} {other}, i64 {size}, i1 false)")
        }
        8 => format!("call void {}()", draft.unknown_callee(&[])),
        _ => format!("call void {}({at})", draft.unknown_callee(std::slice::from_ref(space))),
    };
    draft.insert(site, &instruction)
}

/// In code that counts references, adds a retain, a release, an autorelease, or a retain with its release.
pub(crate) fn reference_count(draft: &mut Draft<'_>) -> Option<()> {
    draft.module.functions().find(|it| it.name.starts_with("llvm.objc."))?;
    let site = draft.gap()?;
    let (object, _) = draft.local(site, |ty| ty.address_space() == Some(0))?;
    let release = format!("call void @llvm.objc.release(ptr {object})");
    let release = if draft.rng.bool() { release + ", !clang.imprecise_release !{}" } else { release };
    match draft.rng.u32(..5) {
        0 => draft.insert(site, &release),
        1 => count(draft, site, "autorelease", object),
        2 => count(draft, site, "retain", object),
        _ => {
            let later = draft
                .site(|it| it.span.start >= site.instruction.span.start && crate::draft::may_follow(it))?;
            count(draft, site, "retain", object);
            draft.insert(later, &release)
        }
    }
}

pub(crate) fn count(draft: &mut Draft<'_>, site: Site<'_>, operation: &str, object: &str) -> Option<()> {
    draft.define(site, &format!("call ptr @llvm.objc.{operation}(ptr {object})"));
    Some(())
}

/// In code with address spaces, makes an access through another of them.
pub(crate) fn address_space(draft: &mut Draft<'_>) -> Option<()> {
    let spaces: Vec<u32> = draft.module.address_spaces().collect();
    let (site, space) = (draft.site(|it| access_of(it).is_some())?, draft.pick(&spaces));
    through_space(draft, site, space)
}

pub(crate) fn through_space(draft: &mut Draft<'_>, site: Site<'_>, space: u32) -> Option<()> {
    let (address, written) = address_of(draft, site.instruction)?;
    let (mut ty, mut pointer) = (address.ty, address.token.text.to_owned());
    (ty.address_space() != Some(space)).then_some(())?;
    for next in [0, space].map(Type::pointer) {
        if next != ty {
            pointer = draft.define(site, &format!("addrspacecast {ty} {pointer} to {next}"));
            ty = next;
        }
    }
    draft.replace(written.to(address.token.span), format!("{ty} {pointer}"))
}

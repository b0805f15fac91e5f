//! Refuses a function with a flag, attribute or metadata whose meaning is not known.
//!
//! Nothing is skipped silently: each kind is either encoded elsewhere, or listed here as having no
//! bearing on what a function computes.

use refines_ir::{
    AttributeKind, Attributes, Function, Instruction, Keyword, Op, Ordering, Span, TailKind, TypeAttribute,
};

use crate::approximation::Approximation;
use crate::config::{Definition, Side};
use crate::encoding::{Error, Result};
use crate::memory::ATOMIC_METADATA;

/// Metadata that other modules give a meaning.
const ENCODED_METADATA: &[&str] = &[
    "alias.scope",
    "align",
    "amdgpu.noclobber",
    "clang.arc.no_objc_arc_exceptions",
    "clang.imprecise_release",
    "dereferenceable",
    "dereferenceable_or_null",
    "invariant.load",
    "llvm.loop",
    "noalias",
    "noalias.addrspace",
    "nofpclass",
    "nofree",
    "nofreeobj",
    "nonnull",
    "noundef",
    "range",
    "tbaa",
    "callees",
];

/// Debug information, profiles and hints. `tbaa.struct` only tells later passes which tags to use.
const IDLE_METADATA: &[&str] = &[
    "DIAssignID",
    "annotation",
    "callsite",
    "clang.arc.copy_on_escape",
    "coro.outside.frame",
    "dbg",
    "fpmath",
    "func_sanitize",
    "heapallocsite",
    "irr_loop",
    "kcfi_type",
    "llvm.access.group",
    "llvm.mem.parallel_loop_access",
    "make.implicit",
    "memprof",
    "mmra",
    "nontemporal",
    "nosanitize",
    "pcsections",
    "prof",
    "section_prefix",
    "srcloc",
    "tbaa.struct",
    "type",
    "unpredictable",
    "callback",
    "alloc_token",
    "inline_history",
    "callee_type",
    "kernel_arg_access_qual",
    "kernel_arg_addr_space",
    "kernel_arg_base_type",
    "kernel_arg_name",
    "kernel_arg_type",
    "kernel_arg_type_qual",
];

/// Attributes whose meaning is not encoded. Every other keyword is encoded, or only steers the
/// optimiser, the code generator or a sanitiser.
const UNENCODED_KEYWORDS: &[Keyword] =
    &[Keyword::Naked, Keyword::ReturnsTwice, Keyword::SwiftError, Keyword::PresplitCoroutine];

/// Attributes of a definition that are not checked against its body, so the target may not add them.
const UNCHECKED_KEYWORDS: &[Keyword] =
    &[Keyword::Speculatable, Keyword::NoCreateUndefOrPoison, Keyword::NoCallback];

/// Refuses a function that has something unknown in it.
pub(crate) fn function(definition: Definition<'_>, side: Side) -> Result<()> {
    let function = definition.function;
    let mut instructions = function.body.iter().flat_map(|body| body.instructions());
    let found = header(function)
        .or_else(|| instructions.find_map(|instruction| in_instruction(definition, instruction)));
    let found = found
        .or_else(|| function.prologue.as_ref().map(|_| ("prologue data".to_owned(), function.header_span)));
    found.map_or(Ok(()), |(what, span)| Err(Error::Unsupported { what, side, span }))
}

fn header(function: &Function) -> Option<(String, Span)> {
    let parameters = function.params.iter().map(|parameter| &parameter.attributes);
    parameters.chain([&function.attributes, &function.return_attributes]).find_map(in_attributes)
}

fn in_instruction(definition: Definition<'_>, instruction: &Instruction) -> Option<(String, Span)> {
    if let Some(&span) = instruction.unknown_flags.first() {
        return Some((format!("the flag {}", definition.module.slice(span)), span));
    }
    // Without a landing pad no exception is followed, so these would never be reached.
    if matches!(instruction.op, Op::CatchSwitch { .. } | Op::CleanupPad { .. }) {
        return Some((format!("the instruction {}", instruction.op.name()), instruction.span));
    }
    let is_known = |kind: &str| {
        [ENCODED_METADATA, ATOMIC_METADATA, IDLE_METADATA].iter().any(|kinds| kinds.contains(&kind))
    };
    if let Some(attachment) = instruction.metadata.iter().find(|attachment| !is_known(&attachment.kind)) {
        return Some((format!("the metadata !{}", attachment.kind), attachment.span));
    }
    let call = instruction.op.as_call()?;
    let arguments = call.args.iter().map(|argument| &argument.attributes);
    let callee = call.direct_callee().and_then(|id| definition.module.global(id).as_function());
    arguments
        .chain([&call.attributes, &call.return_attributes])
        .find_map(in_attributes)
        .or_else(|| header(callee?))
}

fn in_attributes(attributes: &Attributes) -> Option<(String, Span)> {
    let is_unknown = |kind: &AttributeKind| match kind {
        AttributeKind::Unknown(_)
        | AttributeKind::Typed(TypeAttribute::InAlloca | TypeAttribute::Preallocated, _) => true,
        AttributeKind::Keyword(keyword) => UNENCODED_KEYWORDS.contains(keyword),
        _ => false,
    };
    attributes
        .iter()
        .find(|attribute| is_unknown(&attribute.kind))
        .map(|attribute| (format!("the attribute {}", attribute.kind.name()), attribute.span))
}

/// Why two functions cannot be compared, if they cannot.
pub(crate) fn incomparable(source: Definition<'_>, target: Definition<'_>) -> Option<String> {
    let (before, after) = (source.function, target.function);
    let same_abi = |a: &Attributes, b: &Attributes| abi(a).eq(abi(b));
    let what = if before.ty != after.ty {
        format!("a target of type {} for a source of type {}", after.ty, before.ty)
    } else if source.module.layout() != target.module.layout() {
        "a target with another data layout".to_owned()
    } else if !same_abi(&before.return_attributes, &after.return_attributes)
        || !before.params.iter().zip(&after.params).all(|(a, b)| same_abi(&a.attributes, &b.attributes))
        || before.calling_convention != after.calling_convention
            && !source.module.global(before.id).linkage.is_local()
    {
        "a target that takes its arguments or gives its result in another way".to_owned()
    } else {
        format!(
            "a target that adds {}",
            UNCHECKED_KEYWORDS
                .iter()
                .find(|&&keyword| after.attributes.has(keyword) && !before.attributes.has(keyword))?
        )
    };
    Some(what)
}

/// A promise about all later writes, about callees or about other threads that only the target makes. The
/// encoding uses such promises of the source, but does not check the target's.
pub(crate) fn added_promise(source: Definition<'_>, target: Definition<'_>) -> Option<Approximation> {
    let count = |side: Definition<'_>, test: &dyn Fn(&Instruction, Option<&str>) -> bool| {
        let callee = |instruction: &Instruction| {
            side.module.global(instruction.op.as_call()?.direct_callee()?).as_function()?.intrinsic_name()
        };
        side.function
            .body
            .iter()
            .flat_map(|body| body.instructions())
            .filter(|instruction| test(instruction, callee(instruction)))
            .count()
    };
    let counts =
        |test: &dyn Fn(&Instruction, Option<&str>) -> bool| [source, target].map(|side| count(side, test));
    let [starts, ends] =
        ["invariant.start", "invariant.end"].map(|name| counts(&|_, callee| callee == Some(name)));
    let loads = counts(&|instruction, _| instruction.attachment("invariant.load").is_some());
    let plain_loads = counts(&|instruction, _| {
        matches!(instruction.op, Op::Load { .. }) && instruction.attachment("invariant.load").is_none()
    });
    let is_unordered = |instruction: &Instruction| match &instruction.op {
        Op::Load { access, .. } | Op::Store { access, .. } => {
            Some(access.atomic.as_ref().is_some_and(|atomic| atomic.ordering == Ordering::Unordered))
        }
        _ => None,
    };
    let [atomic, plain] =
        [true, false].map(|wanted| counts(&|instruction, _| is_unordered(instruction) == Some(wanted)));
    let adds = |test: &dyn Fn(&AttributeKind) -> bool| {
        let mut parameters = source.function.params.iter().zip(&target.function.params);
        parameters.any(|(before, after)| {
            after
                .attributes
                .kinds()
                .any(|kind| test(kind) && !before.attributes.kinds().any(|old| old == kind))
        })
    };
    let calls = counts(&|instruction, callee| instruction.op.as_call().is_some() && callee.is_none());
    let parallel = counts(&|instruction, _| {
        ["llvm.access.group", "llvm.mem.parallel_loop_access"]
            .iter()
            .any(|kind| instruction.attachment(kind).is_some())
    });
    let typed_copies = counts(&|instruction, _| instruction.attachment("tbaa.struct").is_some());
    let must_tail = counts(&|instruction, _| {
        instruction.op.as_call().is_some_and(|call| call.tail == Some(TailKind::MustTail))
    });
    let what = if calls[1] > 0 && adds(&|kind| *kind == AttributeKind::Keyword(Keyword::NoAlias)) {
        "adds noalias to a function with calls"
    } else if calls[1] > 0
        && adds(&|kind| {
            matches!(kind, AttributeKind::Keyword(Keyword::DeadOnUnwind) | AttributeKind::DeadOnReturn(_))
        })
    {
        "calls an argument dead where a callee may unwind"
    } else if parallel[0] == 0 && parallel[1] > 0 {
        "marks accesses as parallel"
    } else if typed_copies[0] == 0 && typed_copies[1] > 0 {
        "adds !tbaa.struct"
    } else if must_tail[1] < must_tail[0] && calls[1] >= calls[0] {
        "drops musttail"
    } else if starts[1] > starts[0] || starts[1] > 0 && starts[1] + ends[0] > starts[0] + ends[1] {
        "keeps memory invariant for longer"
    } else if loads[1] > loads[0] && (loads[0] == 0 || plain_loads[1] < plain_loads[0]) {
        "adds !invariant.load"
    } else if atomic[1] < atomic[0] && plain[1] > plain[0] {
        "makes an unordered atomic access plain"
    } else {
        return None;
    };
    Some(Approximation::UncheckedPromise(what))
}

/// The attributes that change how a value is passed, in a fixed order.
pub(crate) fn abi(attributes: &Attributes) -> impl Iterator<Item = Option<refines_ir::Type>> {
    let keywords = [
        Keyword::SignExt,
        Keyword::ZeroExt,
        Keyword::InReg,
        Keyword::Nest,
        Keyword::SwiftSelf,
        Keyword::SwiftAsync,
    ];
    let flags = keywords.into_iter().map(|keyword| attributes.has(keyword).then(refines_ir::Type::void));
    flags.chain(
        [TypeAttribute::ByVal, TypeAttribute::StructRet]
            .into_iter()
            .map(|attribute| attributes.typed(attribute).cloned()),
    )
}

//! Refuses a function with a flag, attribute or metadata whose meaning is not known.
//!
//! Nothing is skipped silently: each kind is either encoded elsewhere, or listed here as having no
//! bearing on what a function computes.

use refines_ir::{AttributeKind, Attributes, Function, Instruction, Keyword, Op, Span, TypeAttribute};

use crate::model::{ATOMIC_METADATA, Definition, Error, Result};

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

/// Refuses a function that has something unknown in it.
pub fn screen(definition: Definition<'_>) -> Result<()> {
    let function = definition.function;
    let mut instructions = function.body.iter().flat_map(|body| body.instructions());
    let found = header(function)
        .or_else(|| instructions.find_map(|instruction| in_instruction(definition, instruction)));
    let found = found
        .or_else(|| function.prologue.as_ref().map(|_| ("prologue data".to_owned(), function.header_span)));
    found.map_or(Ok(()), |(what, span)| Err(Error::Unsupported { what, span }))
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

//! The pairs that a proof by segments takes. It looks only at what the bodies compute, load and store, so all else
//! must be the same on both sides.

use refines_ir::{
    AttributeKind, Attributes, Body, Call, CastOp, Function, Instruction, Metadata, Op, Operand,
};
use refines_semantics::model::{Definition, loops_of};
use refines_semantics::roles::{self, Role};
use rustc_hash::FxHashSet;

use super::code::{Code, Kind};
use crate::promises::adds_vectorization_hint;

/// The kinds of metadata that are compared as aliasing rules.
const ALIASING: [&str; 4] = ["tbaa", "alias.scope", "noalias", "invariant.load"];

/// Whether the target has more loops that a vectoriser has made than the source.
pub fn has_wide_loop(source: Definition<'_>, target: Definition<'_>) -> bool {
    let count = |side: Definition<'_>| {
        let body = side.function.body.as_ref().expect("the function has a body");
        let is_wide = |outline: &&refines_semantics::model::LoopOutline| {
            let mut instructions = outline.blocks.iter().flat_map(|&block| &body.blocks[block].instructions);
            instructions.any(|it| has_vectors(body, it))
                || !outline.properties(side, "llvm.loop.isvectorized").is_empty()
        };
        loops_of(side, |_| None).iter().filter(is_wide).count()
    };
    count(target) > count(source)
}

/// Whether an instruction takes or gives a vector.
pub fn has_vectors(body: &Body, instruction: &Instruction) -> bool {
    instruction.ty.is_vector() || instruction.operands().iter().any(|it| body.type_of(it).is_vector())
}

/// Why the method does not take the pair, if it does not.
pub fn screen(codes: &[Code<'_>; 2]) -> Result<(), &'static str> {
    let [source, target] = [0, 1].map(|side| codes[side].definition);
    let personality =
        |it: Definition<'_>| it.function.personality.as_ref().map(|is| it.module.constant_key(is));
    if !same_signature(source.function, target.function) || personality(source) != personality(target) {
        return Err("the header changes");
    }
    if !same_globals(source, target) {
        return Err("a global changes");
    }
    for code in codes {
        let has_one_entry = |it: &refines_semantics::model::LoopOutline| {
            it.blocks.iter().all(|&block| code.flow.dominates(it.header, block))
        };
        if !code.loops.iter().all(has_one_entry) {
            return Err("a loop has several entries");
        }
        let Definition { module, function } = code.definition;
        if function.has_funclets()
            || module.has_second_returns(function)
            || code.instructions().any(|(_, instruction)| is_refused(code, instruction))
        {
            return Err("an instruction cannot be part of a segment");
        }
    }

    if adds_vectorization_hint(source, target)
        || codes[1].instructions().any(|(_, instruction)| adds_promise(codes, instruction))
    {
        return Err("the target adds an attribute or metadata");
    }
    Ok(())
}

fn is_refused(code: &Code<'_>, instruction: &Instruction) -> bool {
    match &instruction.op {
        _ if instruction.attachment("invariant.group").is_some() => true,
        Op::Cast { op: CastOp::IntToPtr | CastOp::AddrSpaceCast, .. } => true,
        Op::Ret { .. } | Op::Resume { .. } | Op::Invoke { .. } => false,
        op if op.is_terminator() => code.kind_of(instruction) != Kind::Jump,
        _ => code.definition.module.intrinsic_of(instruction) == Some("experimental.noalias.scope.decl"),
    }
}

/// Whether an instruction of the target states something that no rule checks.
fn adds_promise([source, target]: &[Code<'_>; 2], instruction: &Instruction) -> bool {
    let kind = target.kind_of(instruction);
    let is_checked = |name: &str| match kind {
        _ if ["llvm.access.group", "llvm.mem.parallel_loop_access"].contains(&name) => false,
        Kind::Event => !["alias.scope", "noalias"].contains(&name),
        Kind::Access => true,
        Kind::Moved => name == "tbaa",
        Kind::Jump => name == "llvm.loop",
        Kind::Phi | Kind::Computation => name == "range" || ALIASING.contains(&name),
    };
    if meaningful_metadata(instruction).any(|it| !is_checked(&it.kind)) {
        return true;
    }
    let Some(call) = instruction.op.as_call().filter(|_| kind != Kind::Event) else { return false };
    if call.calling_convention != refines_ir::CallingConvention::C {
        return true;
    }
    let is_in_source = |wanted: &AttributeKind| {
        let mut calls = source.instructions().filter(|(_, it)| source.kind_of(it) == kind);
        calls
            .any(|(_, it)| it.op.as_call().is_some_and(|ours| ours.attributes.kinds().any(|it| it == wanted)))
    };
    if !matches!(kind, Kind::Access | Kind::Moved) {
        return !meaningful(&call.attributes).all(is_in_source);
    }
    // Only a pointer's alignment is checked, and only where no operand gives it.
    let is_checked = |index: usize| match kind {
        Kind::Moved => call.ty.params[index].is_pointer(),
        _ => index == usize::from(instruction.ty.is_void()) && call.ty.params[index + 1].is_vector(),
    };
    call.tail.is_some()
        || !instruction.flags.is_empty()
        || meaningful(&call.attributes).chain(meaningful(&call.return_attributes)).next().is_some()
        || call.args.iter().enumerate().any(|(index, arg)| {
            meaningful(&arg.attributes).any(|it| !is_checked(index) || !matches!(it, AttributeKind::Align(_)))
        })
}

fn meaningful(attributes: &Attributes) -> impl Iterator<Item = &AttributeKind> {
    attributes.kinds().filter(|kind| roles::of_attribute(kind) != Role::NoMeaning)
}

fn meaningful_metadata(instruction: &Instruction) -> impl Iterator<Item = &refines_ir::Attachment> {
    instruction.metadata.iter().filter(|it| roles::of_metadata(&it.kind) != Some(Role::NoMeaning))
}

fn same_attributes(a: &Attributes, b: &Attributes) -> bool {
    meaningful(a).collect::<FxHashSet<_>>() == meaningful(b).collect()
}

fn same_signature(a: &Function, b: &Function) -> bool {
    (&a.ty, &a.calling_convention) == (&b.ty, &b.calling_convention)
        && same_attributes(&a.attributes, &b.attributes)
        && same_attributes(&a.return_attributes, &b.return_attributes)
        && a.params.iter().zip(&b.params).all(|(a, b)| same_attributes(&a.attributes, &b.attributes))
}

/// Whether each global that the target leads to is the source's, but for the bodies of functions.
fn same_globals(source: Definition<'_>, target: Definition<'_>) -> bool {
    let (mut pending, mut seen) = (target.module.references(target.function.id), FxHashSet::default());
    while let Some(id) = pending.pop() {
        let theirs = target.module.global(id);
        let ours = source.module.find_global(&theirs.name).map(|id| (id, source.module.global(id)));
        let is_same = match (ours, theirs.as_function()) {
            _ if !seen.insert(id) => true,
            (None, function) => function.is_some_and(Function::is_intrinsic),
            (Some((our_id, ours)), Some(function)) if function.body.is_some() => {
                let shape = |module, id| refines_semantics::memory::GlobalShape::of(module, id).align;
                (ours.linkage, ours.unnamed_addr) == (theirs.linkage, theirs.unnamed_addr)
                    && shape(source.module, our_id) == shape(target.module, id)
                    && ours.as_function().is_some_and(|it| it.body.is_some() && same_signature(it, function))
            }
            (Some((our_id, _)), _) => {
                pending.extend(target.module.references(id));
                source.module.fingerprint(our_id) == target.module.fingerprint(id)
            }
        };
        if !is_same {
            return false;
        }
    }
    true
}

/// Whether the source's instruction has all the metadata of the target's, other than aliasing rules.
pub fn has_metadata_of(codes: &[Code<'_>; 2], ours: Option<&Instruction>, theirs: &Instruction) -> bool {
    let key = |side: usize, it: &refines_ir::Attachment| codes[side].definition.module.node_key(it.node);
    meaningful_metadata(theirs).filter(|it| !ALIASING.contains(&&*it.kind)).all(|wanted| {
        ours.and_then(|ours| ours.attachment(&wanted.kind)).is_some_and(|it| key(0, it) == key(1, wanted))
    })
}

/// Whether two events are the same, but for their aliasing rules and the values of their operands.
pub fn is_same_event(codes: &[Code<'_>; 2], ours: &Instruction, theirs: &Instruction) -> bool {
    let same_operand = |(a, b): (&&Operand, &&Operand)| match (a, b) {
        (Operand::Metadata(Metadata::Node(a)), Operand::Metadata(Metadata::Node(b))) => {
            codes[0].definition.module.node_key(*a) == codes[1].definition.module.node_key(*b)
        }
        (Operand::Metadata(Metadata::String(_)) | Operand::InlineAsm(_), _) => a == b,
        (Operand::Metadata(_), _) | (_, Operand::Metadata(_) | Operand::InlineAsm(_)) => false,
        _ => {
            let ty = codes[0].body.type_of(a);
            // A token has no lanes to compare.
            ty == codes[1].body.type_of(b) && *ty.kind() != refines_ir::TypeKind::Token
        }
    };
    let without_operands = |op: &Op| {
        let mut op = op.clone();
        op.operands_mut().into_iter().for_each(|operand| *operand = Operand::Metadata(Metadata::Null));
        op
    };
    let same_operation = match (ours.op.as_call(), theirs.op.as_call()) {
        (Some(a), Some(b)) => ours.op.name() == theirs.op.name() && is_same_call(a, b),
        _ => without_operands(&ours.op) == without_operands(&theirs.op),
    };
    same_operation
        && (&ours.ty, ours.flags) == (&theirs.ty, theirs.flags)
        && ours.operands().iter().zip(&theirs.operands()).all(same_operand)
        && has_metadata_of(codes, Some(ours), theirs)
}

fn is_same_call(a: &Call, b: &Call) -> bool {
    let bundles =
        |call: &Call| call.bundles.iter().map(|it| (it.tag.clone(), it.operands.len())).collect::<Vec<_>>();
    (&a.ty, a.tail, &a.calling_convention, a.args.len()) == (&b.ty, b.tail, &b.calling_convention, b.args.len())
        // The declaration's attributes count only where the callee is named.
        && a.direct_callee().is_some() == b.direct_callee().is_some()
        && same_attributes(&a.attributes, &b.attributes)
        && same_attributes(&a.return_attributes, &b.return_attributes)
        && a.args.iter().zip(&b.args).all(|(a, b)| same_attributes(&a.attributes, &b.attributes))
        && bundles(a) == bundles(b)
}

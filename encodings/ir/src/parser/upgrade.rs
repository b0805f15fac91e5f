//! Rewrites old spellings as today's.

use cranelift_entity::SecondaryMap;

use crate::{
    Argument, Attribute, AttributeKind, Call, Captures, Constant, Denormal, DenormalEnv, DenormalMode,
    Function, GlobalId, Keyword, Location, MemoryEffects, Metadata, ModRef, Module, Op, Operand, Parameter,
    Span, Type,
};

/// Finishes a module once all of it is read.
pub(super) fn module(module: &mut Module) {
    let flag = module.module_flag("SemanticInterposition").and_then(Metadata::as_constant);
    let semantic_interposition = flag.and_then(Constant::as_u64).is_some_and(|value| value != 0);
    let mut changes: SecondaryMap<GlobalId, Option<Change>> = SecondaryMap::new();
    for (id, global) in &mut module.globals {
        global.semantic_interposition = semantic_interposition;
        if let Some(function) = global.as_function_mut() {
            changes[id] = upgrade_declaration(function);
        }
    }
    if changes.values().all(Option::is_none) {
        return;
    }
    for global in module.globals.values_mut() {
        let Some(function) = global.as_function_mut() else { continue };
        let blocks = function.body.iter_mut().flat_map(|body| body.blocks.values_mut());
        for instruction in blocks.flat_map(|block| &mut block.instructions) {
            if let Op::Call(call) = &mut instruction.op
                && let Some(change) = call.direct_callee().and_then(|callee| changes[callee])
            {
                upgrade_call(call, change, instruction.span);
            }
        }
    }
}

/// How the parameters of an intrinsic have changed.
#[derive(Clone, Copy)]
enum Change {
    /// It has gained `i1` parameters, which old calls leave false, and now has this many.
    Flags { arity: usize },
    /// A memory intrinsic's alignment has become an attribute of its pointers.
    Alignment,
}

/// The position of the alignment in the old form of `llvm.memcpy`, `memmove` and `memset`.
const OLD_ALIGNMENT: usize = 3;

fn upgrade_declaration(function: &mut Function) -> Option<Change> {
    let change = match (function.intrinsic_name()?, function.params.len()) {
        ("ctlz" | "cttz", 1) => Change::Flags { arity: 2 },
        ("objectsize", 2 | 3) => Change::Flags { arity: 4 },
        ("memcpy" | "memmove" | "memset", 5) => Change::Alignment,
        _ => return None,
    };
    match change {
        Change::Flags { arity } => {
            let flag =
                Parameter { ty: Type::int(1), attributes: Default::default(), span: function.header_span };
            function.params.resize(arity, flag);
        }
        Change::Alignment => _ = function.params.remove(OLD_ALIGNMENT),
    }
    function.ty.params = function.params.iter().map(|param| param.ty.clone()).collect();
    Some(change)
}

fn upgrade_call(call: &mut Call, change: Change, span: Span) {
    match change {
        Change::Flags { arity } if call.args.len() < arity => {
            let value = Operand::Constant(Constant::zero(Type::int(1)));
            call.args.resize(arity, Argument { value, attributes: Default::default(), span });
            call.ty.params.resize(arity, Type::int(1));
        }
        Change::Alignment if call.args.len() == 5 && call.ty.params.len() == 5 => {
            call.ty.params.remove(OLD_ALIGNMENT);
            let removed = call.args.remove(OLD_ALIGNMENT);
            let align = removed.value.as_constant().and_then(Constant::as_u64);
            let Some(align) = align.filter(|align| align.is_power_of_two()) else { return };
            for (arg, _) in call.args.iter_mut().zip(&call.ty.params).filter(|(_, ty)| ty.is_pointer()) {
                arg.attributes = arg.attributes.with(AttributeKind::Align(align), removed.span);
            }
        }
        _ => {}
    }
}

/// What a word that is no longer an attribute stands for.
pub(super) fn old_attribute(word: &str) -> Option<AttributeKind> {
    let locations: &[Location] = match word {
        "nocapture" => return Some(AttributeKind::Captures(Captures::default())),
        "argmemonly" => &[Location::Argument],
        "inaccessiblememonly" => &[Location::Inaccessible],
        "inaccessiblemem_or_argmemonly" => &[Location::Argument, Location::Inaccessible],
        _ => return None,
    };
    let allow = |effects: MemoryEffects, &location| effects.with(location, ModRef::READ_WRITE);
    Some(AttributeKind::Memory(locations.iter().fold(MemoryEffects::everywhere(ModRef::NONE), allow)))
}

/// Gathers what a function's old attributes say of memory, of null and of denormals, in one attribute each.
pub(super) fn function_attributes(text: &str, attributes: &mut Vec<Attribute>) {
    let memory = take(attributes, |attribute| old_memory_effects(text, attribute))
        .into_iter()
        .reduce(|a, b| (a.0.intersect(b.0), a.1));
    attributes.extend(memory.map(|(effects, span)| Attribute { kind: AttributeKind::Memory(effects), span }));

    let null_is_valid = take(attributes, |attribute| match &attribute.kind {
        AttributeKind::String { key, value } if &**key == "null-pointer-is-valid" => Some(&**value == "true"),
        _ => None,
    });
    if let Some(&(true, span)) = null_is_valid.last() {
        attributes.push(Attribute { kind: AttributeKind::Keyword(Keyword::NullPointerIsValid), span });
    }

    let default = take(attributes, |attribute| denormal_mode(&attribute.kind, "denormal-fp-math")).pop();
    let float = take(attributes, |attribute| denormal_mode(&attribute.kind, "denormal-fp-math-f32")).pop();
    if let Some((float, span)) = float.or(default) {
        let env = DenormalEnv { default: default.unwrap_or_default().0, float };
        attributes.push(Attribute { kind: AttributeKind::DenormalFpEnv(env), span });
    }
}

/// Removes the attributes that `read` understands, and gives what it makes of them.
fn take<T>(attributes: &mut Vec<Attribute>, read: impl Fn(&Attribute) -> Option<T>) -> Vec<(T, Span)> {
    let mut taken = Vec::new();
    attributes.retain(|attribute| read(attribute).map(|value| taken.push((value, attribute.span))).is_none());
    taken
}

fn old_memory_effects(text: &str, attribute: &Attribute) -> Option<MemoryEffects> {
    match attribute.kind {
        AttributeKind::Memory(effects) if old_attribute(&text[attribute.span.range()]).is_some() => {
            Some(effects)
        }
        AttributeKind::Keyword(Keyword::ReadNone) => Some(MemoryEffects::everywhere(ModRef::NONE)),
        AttributeKind::Keyword(Keyword::ReadOnly) => Some(MemoryEffects::everywhere(ModRef::READ)),
        AttributeKind::Keyword(Keyword::WriteOnly) => Some(MemoryEffects::everywhere(ModRef::WRITE)),
        _ => None,
    }
}

/// The mode in `"wanted"="output,input"`. A missing input is the same as the output.
fn denormal_mode(kind: &AttributeKind, wanted: &str) -> Option<DenormalMode> {
    let AttributeKind::String { key, value } = kind else { return None };
    if **key != *wanted {
        return None;
    }
    let read = |word: &str| {
        if word.is_empty() { Some(Denormal::Ieee) } else { Denormal::from_name(&word.replace('-', "")) }
    };
    let (output, input) = value.split_once(',').unwrap_or((value, ""));
    Some(DenormalMode { output: read(output)?, input: read(if input.is_empty() { output } else { input })? })
}

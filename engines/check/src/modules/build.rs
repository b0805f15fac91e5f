//! Small pieces of IR.

use refines_ir::{
    Access, Argument, Attribute, AttributeKind, Attributes, Block, Body, Call, CallingConvention, Constant,
    ConstantKind, Draft, Function, FunctionType, GlobalId, Keyword, Location, Module, Op, Operand, Span,
    Type,
};

pub(super) fn integer(bits: u32, value: u64) -> Constant {
    Constant::new(Type::int(bits), ConstantKind::Int(value.into()))
}

pub(super) fn poison(ty: &Type) -> Operand {
    Operand::Constant(Constant::new(ty.clone(), ConstantKind::Poison))
}

pub(super) fn is_undefined(constant: &Constant) -> bool {
    matches!(constant.kind(), ConstantKind::Undef | ConstantKind::Poison)
}

/// Whether a part of a constant may be poison, so that it cannot stand for undef.
pub(super) fn may_be_poison(constant: &Constant) -> bool {
    match constant.kind() {
        ConstantKind::Poison => true,
        ConstantKind::Aggregate(members) => members.iter().any(may_be_poison),
        ConstantKind::Splat(lane) => may_be_poison(lane),
        ConstantKind::Expr { op, flags } => {
            !flags.is_empty() || op.operands().into_iter().filter_map(Operand::as_constant).any(may_be_poison)
        }
        _ => false,
    }
}

pub(super) fn alloca(allocated: Type, align: u64) -> Op {
    Op::Alloca {
        allocated,
        count: Operand::Constant(integer(32, 1)),
        align,
        inalloca: false,
        swifterror: false,
    }
}

pub(super) fn store(value: Operand, pointer: Operand) -> Op {
    Op::Store { value, pointer, access: Access { align: 1, volatile: false, atomic: None } }
}

/// A call without attributes, in the way that the callee expects.
pub(super) fn call(module: &Module, callee: GlobalId, args: Vec<Operand>, span: Span) -> Call {
    let function: &Function = module.global(callee).as_function().expect("a callee is a function");
    Call {
        callee: Operand::Constant(module.address_of(callee)),
        ty: function.ty.clone(),
        args: args
            .into_iter()
            .map(|value| Argument { value, attributes: Attributes::default(), span })
            .collect(),
        return_attributes: Attributes::default(),
        attributes: Attributes::default(),
        bundles: Vec::new(),
        tail: None,
        calling_convention: function.calling_convention.clone(),
    }
}

/// A call of the intrinsic `name`, which is declared if need be.
pub(super) fn intrinsic(
    module: &mut Module,
    name: &str,
    result: Type,
    args: Vec<(Type, Operand)>,
    span: Span,
) -> Call {
    let (params, args) = args.into_iter().unzip();
    let callee = module.declare(&format!("llvm.{name}"), FunctionType { result, params, variadic: false });
    call(module, callee, args, span)
}

/// An operation that gives `value` under attributes.
pub(super) fn restricted(
    module: &mut Module,
    value: Operand,
    ty: &Type,
    facts: Attributes,
    span: Span,
) -> Op {
    let mut call = intrinsic(module, "ssa.copy.i0", ty.clone(), vec![(ty.clone(), value)], span);
    call.args[0].attributes = facts;
    Op::Call(Box::new(call))
}

/// The attributes that pass a test.
pub(super) fn only(attributes: &Attributes, test: impl Fn(&AttributeKind) -> bool) -> Attributes {
    attributes.iter().filter(|attribute| test(&attribute.kind)).cloned().collect()
}

/// The attributes of `first`, then the others of `second`.
pub(super) fn union(first: &Attributes, second: &Attributes) -> Attributes {
    let is_new = |attribute: &&Attribute| !has(first, &attribute.kind);
    first.iter().chain(second.iter().filter(is_new)).cloned().collect()
}

pub(super) fn has(attributes: &Attributes, kind: &AttributeKind) -> bool {
    attributes.kinds().any(|it| it == kind)
}

/// A function with the name and the place of `template`, and nothing in it: no attribute that promises anything, no
/// parameter, and one empty block.
pub(super) fn empty_function(template: &Function, result: Type) -> Draft {
    let mut body = Body::default();
    let entry = body.blocks.push(Block {
        name: "start".to_owned(),
        instructions: Vec::new(),
        span: template.header_span,
    });
    let header = Function {
        ty: FunctionType { result, params: Vec::new(), variadic: false },
        params: Vec::new(),
        return_attributes: Attributes::default(),
        attributes: only(&template.attributes, is_mode),
        calling_convention: CallingConvention::C,
        body: None,
        ..template.clone()
    };
    Draft { header, body, arguments: Vec::new(), order: vec![entry] }
}

/// Whether an attribute changes what the instructions of a function mean.
pub(super) fn is_mode(kind: &AttributeKind) -> bool {
    match kind {
        AttributeKind::Keyword(keyword) => matches!(keyword, Keyword::NullPointerIsValid | Keyword::StrictFp),
        AttributeKind::String { key, value } => {
            key.starts_with("no-builtin") || key.ends_with("-fp-math") && &**value == "true"
        }
        other => matches!(other, AttributeKind::DenormalFpEnv(_) | AttributeKind::VScaleRange { .. }),
    }
}

/// Allows one part of memory the accesses that another is allowed.
pub(super) fn widen_memory(attributes: &mut Attributes, from: Location, to: Location) {
    let widened = attributes.iter().cloned().map(|mut attribute| {
        if let AttributeKind::Memory(effects) = &mut attribute.kind {
            *effects = effects.with(to, effects.at(to) | effects.at(from));
        }
        attribute
    });
    *attributes = widened.collect();
}

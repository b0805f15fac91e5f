//! The rules about a call's arguments and bundles.

use super::{attribute, intrinsic, require};
use crate::{Body, Bundle, Call, Error, Function, Module, Span, Type, TypeKind};

pub(super) fn check(module: &Module, body: &Body, call: &Call, span: Span) -> Result<(), Error> {
    let (given, taken) = (call.args.len(), call.ty.params.len());
    let count_fits = given == taken || (call.ty.variadic && given > taken);
    require!(span => count_fits, "the call passes {given} arguments to a function of type `{}`", call.ty);
    for (arg, wanted) in call.args.iter().zip(&call.ty.params) {
        let ty = body.type_of(&arg.value);
        require!(arg.span => ty == *wanted, "this argument has type `{ty}` where `{wanted}` is needed");
    }
    let args = call.args.iter().map(|arg| (body.type_of(&arg.value), &arg.attributes));
    attribute::check(&call.ty, &call.attributes, &call.return_attributes, args)?;

    let callee = call.direct_callee().and_then(|id| module.global(id).as_function());
    let Some(callee) = callee.filter(|callee| callee.is_intrinsic()) else {
        let takes_metadata = call.ty.params.iter().any(|ty| *ty.kind() == TypeKind::Metadata);
        require!(span => !takes_metadata, "only an intrinsic can take `metadata`");
        return Ok(());
    };
    check_intrinsic_call(module, body, callee, call, span)
}

fn check_intrinsic_call(
    module: &Module,
    body: &Body,
    callee: &Function,
    call: &Call,
    span: Span,
) -> Result<(), Error> {
    if call.ty != callee.ty {
        return Err(Error::new(
            span,
            format!("`@{}` has type `{}` but is called as `{}`", callee.name, callee.ty, call.ty),
        )
        .with_note(callee.header_span, "declared here"));
    }
    intrinsic::check(module.layout(), callee, call, span)?;
    if callee.intrinsic_name() == Some("assume") {
        call.bundles.iter().try_for_each(|bundle| check_assumption(body, bundle))?;
    }
    Ok(())
}

fn check_assumption(body: &Body, bundle: &Bundle) -> Result<(), Error> {
    let types: Vec<Type> = bundle.operands.iter().map(|operand| body.type_of(operand)).collect();
    let is_pointer_and_integers = || types[0].is_pointer() && types[1..].iter().all(Type::is_int);
    let (fits, wanted) = match bundle.tag.as_str() {
        "align" => (
            matches!(types.len(), 2 | 3) && is_pointer_and_integers(),
            "a pointer, an alignment and perhaps an offset",
        ),
        "dereferenceable" => (types.len() == 2 && is_pointer_and_integers(), "a pointer and a size"),
        "dereferenceable_or_null" => (types.len() == 2 && types[1].is_int(), "a pointer and a size"),
        "separate_storage" => (types.len() == 2 && types.iter().all(Type::is_pointer), "two pointers"),
        "nonnull" | "noundef" => (types.len() == 1, "one value"),
        _ => return Ok(()),
    };
    require!(bundle.span => fits, "the assumption `\"{}\"` takes {wanted}", bundle.tag);
    Ok(())
}

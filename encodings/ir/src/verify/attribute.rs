//! Where each attribute may stand, and on which types.

use super::operation::is_made_of_floats;
use super::require;
use crate::{AttributeKind, Attributes, Error, FunctionType, Keyword, Type, TypeAttribute};

#[derive(Clone, Copy, PartialEq)]
enum Position {
    Function,
    Parameter,
    Result,
}

/// Pairs of attributes that contradict each other.
const EXCLUSIVE: &[(Keyword, Keyword)] = &[
    (Keyword::ZeroExt, Keyword::SignExt),
    (Keyword::ReadNone, Keyword::ReadOnly),
    (Keyword::ReadNone, Keyword::WriteOnly),
    (Keyword::ReadOnly, Keyword::WriteOnly),
    (Keyword::Writable, Keyword::ReadNone),
    (Keyword::Writable, Keyword::ReadOnly),
    (Keyword::NoInline, Keyword::AlwaysInline),
];

/// Checks the attributes of a function or a call of type `ty`.
pub(super) fn check<'a>(
    ty: &FunctionType,
    function: &Attributes,
    result: &Attributes,
    parameters: impl Iterator<Item = (Type, &'a Attributes)>,
) -> Result<(), Error> {
    check_set(function, Position::Function, &ty.result)?;
    check_set(result, Position::Result, &ty.result)?;
    let mut returned = None;
    for (parameter, attributes) in parameters {
        check_set(attributes, Position::Parameter, &parameter)?;
        if let Some(span) = attributes.span_of(Keyword::Returned) {
            require!(span => returned.replace(span).is_none(), "only one parameter can be `returned`");
            let fits = parameter == ty.result || (parameter.is_vector() && ty.result.is_vector());
            require!(span => fits, "a `returned` parameter of type `{parameter}` does not fit the result `{}`", ty.result);
        }
    }
    for attribute in function.iter() {
        if let AttributeKind::AllocSize { size, count } = attribute.kind {
            let is_integer = |position: u32| ty.params.get(position as usize).is_some_and(Type::is_int);
            require!(attribute.span => is_integer(size) && count.is_none_or(is_integer), "`allocsize` must name integer parameters");
        }
    }
    Ok(())
}

fn check_set(attributes: &Attributes, position: Position, ty: &Type) -> Result<(), Error> {
    let place = match position {
        Position::Function => "a function",
        Position::Parameter => "a parameter",
        Position::Result => "a result",
    };
    for attribute in attributes.iter() {
        let (kind, span) = (&attribute.kind, attribute.span);
        require!(span => positions(kind).contains(&position), "`{}` is not an attribute of {place}", kind.name());
        if position != Position::Function
            && let Some(wanted) = unmet_need(kind, ty)
        {
            return Err(Error::new(
                span,
                format!("`{}` applies only to {wanted}, not to `{ty}`", kind.name()),
            ));
        }
        match kind {
            AttributeKind::Keyword(keyword) => {
                for (_, other) in EXCLUSIVE.iter().filter(|pair| pair.0 == *keyword) {
                    require!(span => !attributes.has(*other), "`{keyword}` and `{other}` contradict each other");
                }
            }
            AttributeKind::Typed(attribute, pointee)
                if !matches!(attribute, TypeAttribute::ElementType | TypeAttribute::StructRet) =>
            {
                require!(span => pointee.is_sized(), "`{attribute}` needs a type that has a size, not `{pointee}`");
            }
            _ => {}
        }
    }
    Ok(())
}

fn positions(kind: &AttributeKind) -> &'static [Position] {
    use AttributeKind as Kind;
    use Keyword::*;
    use Position::*;
    match kind {
        Kind::String { .. } | Kind::Unknown(_) | Kind::AlignStack(_) => &[Function, Parameter, Result],
        Kind::Keyword(NoFree) | Kind::Typed(TypeAttribute::Preallocated, _) => &[Function, Parameter],
        Kind::Keyword(NoUndef | InReg | NoAlias | NoExt | NoFreeObj | NonNull | SignExt | ZeroExt)
        | Kind::Align(_)
        | Kind::Dereferenceable(_)
        | Kind::DereferenceableOrNull(_)
        | Kind::NoFpClass(_)
        | Kind::Range(_) => &[Parameter, Result],
        Kind::Keyword(
            AllocAlign | AllocPtr | DeadOnUnwind | ImmArg | Nest | ReadNone | ReadOnly | Returned,
        )
        | Kind::Keyword(SwiftAsync | SwiftError | SwiftSelf | Writable | WriteOnly)
        | Kind::Typed(..)
        | Kind::Captures(_)
        | Kind::Initializes(_)
        | Kind::DeadOnReturn(_) => &[Parameter],
        Kind::Keyword(_)
        | Kind::Memory(_)
        | Kind::AllocKind(_)
        | Kind::AllocSize { .. }
        | Kind::VScaleRange { .. }
        | Kind::DenormalFpEnv(_) => &[Function],
    }
}

/// What the attribute applies to, if `ty` is not that.
fn unmet_need(kind: &AttributeKind, ty: &Type) -> Option<&'static str> {
    use AttributeKind as Kind;
    use Keyword::*;
    let (fits, wanted) = match kind {
        Kind::Keyword(NoUndef) => (!ty.is_void(), "values"),
        Kind::Keyword(SignExt | ZeroExt | AllocAlign) => (ty.is_int() || ty.is_byte(), "integers"),
        Kind::Range(range) => {
            (ty.scalar().int_width() == Some(range.bits), "integers of the range's own width")
        }
        Kind::NoFpClass(_) => (is_made_of_floats(ty), "floating-point values"),
        Kind::Align(_) => (ty.scalar().is_pointer(), "pointers"),
        Kind::Keyword(
            AllocPtr | DeadOnUnwind | Nest | NoAlias | NoFreeObj | NonNull | ReadNone | ReadOnly,
        )
        | Kind::Keyword(SwiftError | Writable)
        | Kind::Typed(..)
        | Kind::Dereferenceable(_)
        | Kind::DereferenceableOrNull(_)
        | Kind::Captures(_)
        | Kind::Initializes(_)
        | Kind::DeadOnReturn(_) => (ty.is_pointer(), "pointers"),
        _ => return None,
    };
    (!fits).then_some(wanted)
}

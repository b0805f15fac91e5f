//! The arguments of a function, and the state in which it is entered.

use refines_ir::{AttributeKind, Attributes, FpClass, Keyword, Parameter, TypeAttribute};
use refines_term::Term;

use crate::attributes::Lasting;
use crate::machine::Machine;
use crate::model::{Approximation, Log, ObjectKind, Result};
use crate::value::{Lane, ObjectId, Value};
use crate::{attributes, memory};

/// String attributes that let a pass treat a whole function as if it had fast-math flags, each with the
/// numbers that it is about.
pub const FLOAT_LICENCES: [(&str, FpClass); 6] = [
    ("no-signed-zeros-fp-math", FpClass::ZERO),
    ("no-nans-fp-math", FpClass::NAN),
    ("no-infs-fp-math", FpClass::INF),
    ("unsafe-fp-math", FpClass::ALL),
    ("approx-func-fp-math", FpClass::ALL),
    ("less-precise-fpmad", FpClass::ALL),
];

/// What a function is called with.
#[derive(Default)]
pub struct Inputs<'m> {
    pub arguments: Vec<Value>,
    /// The objects that only one argument reaches, with its attributes.
    objects: Vec<(ObjectId, &'m Attributes)>,
}

/// Chooses arguments for the world's contract. Those that would make it UB at once are left out. `adjust` may
/// put another value in the place of the unknown one at each position.
pub fn choose_inputs<'m, M: Machine<'m>>(
    m: &mut M,
    mut adjust: impl FnMut(&mut M, usize, &mut Value),
) -> Result<Inputs<'m>> {
    let (t, function, mut inputs) = (m.terms(), m.world().contract, Inputs::default());
    let body = function.body.as_ref().expect("the function has a body");
    for (position, Parameter { ty, attributes, .. }) in function.params.iter().enumerate() {
        let mut value = memory::unknown_value(m, ty, is_surely_defined(attributes), |width| t.var(width))?;
        adjust(m, position, &mut value);
        if let Some(space) = ty.address_space()
            && let Some(id) =
                own_object(m, format!("%{}", body.values[body.argument(position)].name), attributes)
        {
            inputs.objects.push((id, attributes));
            value[0] = match m.objects().get(id).kind {
                ObjectKind::Stack => memory::pointer_to(m, space, id),
                _ => Lane { provenance: Some(m.objects().provenance(t, id)), ..value[0] },
            };
        }
        memory::confine_argument(m, ty, &value)?;
        if m.execution().promises.watched().any(|watched| watched == position) {
            value
                .iter_mut()
                .for_each(|lane| lane.provenance = lane.provenance.map(|of| of.based_on(t, Some(position))));
        }
        inputs.arguments.push(value);
    }
    Ok(inputs)
}

/// The object of a `byval` or `noalias` argument.
fn own_object<'m>(m: &mut impl Machine<'m>, name: String, attributes: &Attributes) -> Option<ObjectId> {
    if let Some(ty) = attributes.typed(TypeAttribute::ByVal) {
        let (size, align) =
            (m.layout().alloc_size(ty), attributes.align().unwrap_or(m.layout().abi_align(ty)));
        return Some(memory::add_local(m, name, ObjectKind::Stack, m.amount(size), align, Term::TRUE));
    }
    attributes.has(Keyword::NoAlias).then(|| {
        let size = m.terms().var(m.objects().address_width);
        memory::add_local(m, name, ObjectKind::Exclusive, size, 1, m.terms().is_nonzero(size))
    })
}

/// Sets up the state at the entry, and gives the arguments as the function's attributes leave them.
pub fn enter<'m>(m: &mut impl Machine<'m>, inputs: &Inputs<'m>) -> Result<Vec<Value>> {
    let parameters = &m.frame().function.params;
    for &(id, attributes) in &inputs.objects {
        memory::begin_local(m, id, Log::INITIAL, Term::TRUE);
        if m.objects().get(id).kind == ObjectKind::Exclusive {
            m.execution_mut().promises.add_exclusive(id, attributes);
        }
    }
    let is_set = |name: &&str| m.world().contract.attributes.string(name) == Some("true");
    if let Some(name) = FLOAT_LICENCES.iter().map(|&(name, _)| name).find(is_set) {
        m.approximate_when(Term::TRUE, Approximation::UnmodelledAttribute(name));
    }

    for position in m.execution().promises.watched().collect::<Vec<_>>() {
        let objects = inputs.arguments[position].iter().filter_map(|lane| lane.provenance);
        m.execution_mut().promises.arguments.extend(objects.map(|of| (position, of.object)));
    }
    let objects: Vec<_> = inputs.arguments.iter().flatten().filter_map(|lane| lane.provenance).collect();
    memory::keep_arguments(m, &objects);
    let mut arguments = inputs.arguments.clone();
    for (parameter, value) in parameters.iter().zip(&mut arguments) {
        let attributes = with_implied(m, parameter);
        attributes::apply_attributes(m, [&attributes], &parameter.ty, value, Lasting::Afterwards)?;
    }
    Ok(arguments)
}

/// A parameter's attributes, and what `sret` and `byref` imply: that it points to a value of their type.
fn with_implied<'m>(m: &impl Machine<'m>, parameter: &Parameter) -> Attributes {
    let mut attributes = parameter.attributes.clone();
    for attribute in parameter.attributes.iter() {
        if let AttributeKind::Typed(typed @ (TypeAttribute::StructRet | TypeAttribute::ByRef), ty) =
            &attribute.kind
            && ty.is_sized()
            && m.layout().alloc_size(ty) > 0
        {
            attributes =
                attributes.with(AttributeKind::Dereferenceable(m.layout().alloc_size(ty)), attribute.span);
            if *typed == TypeAttribute::StructRet && attributes.align().is_none() {
                attributes = attributes.with(AttributeKind::Align(m.layout().abi_align(ty)), attribute.span);
            }
        }
    }
    attributes
}

/// Whether the attributes make it UB for a value to be undef or poison.
pub fn is_surely_defined(attributes: &Attributes) -> bool {
    attributes.has(Keyword::NoUndef)
        || attributes.dereferenceable().or(attributes.dereferenceable_or_null()).is_some()
}

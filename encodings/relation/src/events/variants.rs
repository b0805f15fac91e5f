//! Vector variants. With `"vector-function-abi-variant"`, the source promises that a function computes its callee
//! in each lane.

use refines_ir::Type;
use refines_semantics::machine::Context;
use refines_semantics::model::{Approximation, CallSite, Effects, Event, Result};
use refines_semantics::value::{Value, scalar};
use refines_semantics::{library, shape};
use refines_term::Term;

use super::pure::pure_call;
use crate::machine::PairMachine;
use crate::side::Side;
use crate::state::call_sites;

/// The result of the target's call of a variant, as calls of the scalar function. `None` for any other call, and
/// for a variant with a mask, linear parameters or effects, which is then an approximation.
pub fn call_vector_variant<'m>(m: &mut PairMachine<'_, 'm>, site: &CallSite<'m>) -> Result<Option<Value>> {
    let ty = &site.call.ty;
    let has_vectors = ty.result.is_vector() || ty.params.iter().any(Type::is_vector);
    let Some(name) =
        site.name().filter(|_| m.side == Side::Target && has_vectors && site.intrinsic().is_none())
    else {
        return Ok(None);
    };
    let source = m.pair.source;
    if call_sites(source).any(|ours| ours.name() == Some(name)) {
        return Ok(None);
    }
    let found = call_sites(source).find_map(|ours| Some((shape_of(&ours, name)?, ours)));
    let Some((shape, ours)) = found else {
        // The names of the vector function ABI, by which a vector library may be used without the attribute.
        m.approximate_when(
            m.terms().bool(name.starts_with("_ZGV")),
            Approximation::VectorVariant(name.to_owned()),
        );
        return Ok(None);
    };
    let (effects, scalars) = (Effects::of(&ours, m.options().llvm_version), &ours.call.ty);
    let letters =
        shape.trim_start_matches('N').trim_start_matches(|it: char| it.is_ascii_digit() || it == 'x');
    let fits = |((letter, ours), theirs): ((char, &Type), &Type)| match letter {
        'v' => theirs.is_vector() && *theirs == ty.result.with_scalar(ours.clone()),
        _ => letter == 'u' && ours == theirs,
    };
    let is_lanewise = shape.starts_with('N')
        && ty.result.is_vector()
        && *ty.result.scalar() == scalars.result
        && [letters.len(), scalars.params.len()] == [ty.params.len(); 2]
        && letters.chars().zip(&scalars.params).zip(&ty.params).all(fits);
    let is_unknown = ours.intrinsic().is_none() && !ours.name().is_some_and(library::is_library_function);
    if !is_lanewise || !is_unknown || effects.writes() || effects.may_unwind || effects.may_halt {
        m.approximate_when(Term::TRUE, Approximation::VectorVariant(name.to_owned()));
        return Ok(None);
    }
    let mut result = Value::new();
    for index in 0..shape::lane_types(m, &ty.result)?.len() {
        let lane = |(letter, value): (char, &Value)| {
            if letter == 'v' { scalar(value[index]) } else { value.clone() }
        };
        let operands =
            scalars.params.iter().cloned().zip(letters.chars().zip(&site.args).map(lane)).collect();
        let kind = format!("call {:?}", ours.call.calling_convention);
        let event = Event::new(kind, operands, scalars.result.clone(), effects.clone());
        result.extend(pure_call(m, Event { name: ours.name().map(str::to_owned), ..event }, None)?);
    }
    Ok(Some(result))
}

/// If a call lists the variant `name`, the part of its entry that gives the mask, the lanes and the parameters:
/// `N4vu` in `_ZGV_LLVM_N4vu_scalar(name)`.
fn shape_of<'m>(site: &CallSite<'m>, name: &str) -> Option<&'m str> {
    let lists = site.attributes().filter_map(|attributes| attributes.string("vector-function-abi-variant"));
    let is_named =
        |entry: &&str| entry.split_once('(').map_or(*entry, |(_, it)| it.trim_end_matches(')')) == name;
    let entry = lists.flat_map(|list| list.split(',')).find(is_named)?.strip_prefix("_ZGV")?;
    entry.strip_prefix("_LLVM_").or(entry.get(1..))?.split('_').next()
}

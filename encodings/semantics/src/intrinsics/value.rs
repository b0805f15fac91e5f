//! Intrinsics that compute a value from their arguments.

use refines_ir::{ConstantKind, Flags, Operand, Type};
use refines_term::Term;

use super::float::{constrained_intrinsic, float_intrinsic, is_float_intrinsic};
use super::integer::{integer_intrinsic, is_integer_intrinsic};
use super::predicated::{predicated_intrinsic, vector_length_call};
use super::reduce::reduction_intrinsic;
use super::vector::vector_intrinsic;
use crate::machine::{Choice, Machine};
use crate::model::{CallSite, PoisonRule, Result};
use crate::shape;
use crate::value::{Lane, Value, scalar};

/// An intrinsic with its arguments.
#[derive(Clone)]
pub struct Application<'a> {
    pub name: &'a str,
    pub flags: Flags,
    /// The type of the result.
    pub ty: &'a Type,
    /// The arguments other than metadata, and their types.
    pub args: Vec<Value>,
    pub types: Vec<Type>,
    /// The strings among its metadata arguments.
    pub words: Vec<&'a str>,
}

impl Application<'_> {
    /// The lanes at one position. A scalar argument serves every position.
    pub fn lanes(&self, index: usize) -> Vec<Lane> {
        self.args.iter().map(|value| value[index % value.len()]).collect()
    }

    /// Whether there are `count` arguments, of which the first `alike` have one type.
    pub fn takes(&self, count: usize, alike: usize) -> bool {
        self.args.len() == count && self.types[..alike].iter().all(|ty| *ty == self.types[0])
    }
}

/// Whether the intrinsic of that name works on each lane of its arguments by itself.
pub fn is_elementwise(name: &str) -> bool {
    is_integer_intrinsic(name) || is_float_intrinsic(name)
}

/// The result of `llvm.NAME`, unless that does more than compute a value, or is not known.
pub fn value_intrinsic<'m>(
    m: &mut impl Machine<'m>,
    name: &str,
    site: &CallSite<'m>,
) -> Result<Option<Value>> {
    let instruction = site.instruction;
    let name = name.strip_prefix("experimental.").unwrap_or(name);
    let (args, types, words) = Default::default();
    let mut call = Application { name, flags: instruction.flags, ty: &instruction.ty, args, types, words };
    for (argument, value) in site.call.args.iter().zip(&site.args) {
        if let Operand::Metadata(metadata) = &argument.value {
            call.words.extend(metadata.as_str());
        } else {
            call.args.push(value.clone());
            call.types.push(m.type_of(&argument.value));
        }
    }
    match name {
        "expect" | "expect.with.probability" | "ssa.copy" => Ok(Some(call.args[0].clone())),
        "is.constant" => Ok(Some(scalar(is_constant(m, &site.call.args[0].value, &call.args[0])))),
        "vscale" => Ok(Some(scalar(vscale_value(m, call.ty)))),
        "get.vector.length" => Ok(Some(scalar(vector_length_call(m, &call)?))),
        _ if call.args.iter().any(|value| value.is_empty()) || call.ty.is_void() => Ok(None),
        _ => apply_family(m, &call),
    }
}

/// Tries each family of intrinsics in turn, and checks that the result fits the call's type.
fn apply_family<'m>(m: &mut impl Machine<'m>, call: &Application<'_>) -> Result<Option<Value>> {
    let mut result = integer_intrinsic(m, call)?;
    result = or_else_try(result, || float_intrinsic(m, call))?;
    result = or_else_try(result, || constrained_intrinsic(m, call))?;
    result = or_else_try(result, || reduction_intrinsic(m, call))?;
    result = or_else_try(result, || vector_intrinsic(m, call))?;
    result = or_else_try(result, || predicated_intrinsic(m, call))?;
    if let Some(value) = &result {
        let types = shape::lane_types(m, call.ty)?;
        let fits = |(lane, ty): (&Lane, &Type)| m.terms().width(lane.bits) == shape::lane_width(m, ty);
        expect_signature(m, call, value.len() == types.len() && value.iter().zip(&types).all(fits))?;
    }
    Ok(result)
}

fn or_else_try(found: Option<Value>, next: impl FnOnce() -> Result<Option<Value>>) -> Result<Option<Value>> {
    if found.is_some() { Ok(found) } else { next() }
}

/// Refuses the call unless its signature `holds`. The verifier knows the signatures of the common intrinsics only.
pub fn expect_signature<'m>(m: &impl Machine<'m>, call: &Application<'_>, holds: bool) -> Result<()> {
    if holds { Ok(()) } else { m.unsupported(format!("llvm.{} with these operands", call.name)) }
}

/// The argument at `position`, which must be a constant.
pub fn immediate_of<'m>(m: &impl Machine<'m>, call: &Application<'_>, position: usize) -> Result<i64> {
    let value = call.args.get(position).and_then(|value| m.terms().as_const(value[0].bits)?.to_i64());
    expect_signature(m, call, value.is_some())?;
    Ok(value.unwrap_or_default())
}

/// True of a literal number, and otherwise up to the compiler.
fn is_constant<'m>(m: &mut impl Machine<'m>, operand: &Operand, value: &[Lane]) -> Lane {
    let kind = operand.as_constant().map(|constant| constant.kind());
    if matches!(
        kind,
        Some(ConstantKind::Int(_) | ConstantKind::Float(_) | ConstantKind::Null | ConstantKind::Zero)
    ) {
        return Lane::defined(Term::TRUE);
    }
    let t = m.terms();
    let about: Vec<Term> = value.iter().map(|lane| m.plain(lane.bits)).collect();
    let folds = about.iter().all(|&bits| t.as_const(bits).is_some());
    Lane::defined(m.choose(Choice::IsConstant, &about, t.bool(folds)))
}

fn vscale_value<'m>(m: &mut impl Machine<'m>, ty: &Type) -> Lane {
    m.world_mut().uses_vscale = true;
    let (t, width, vscale) = (m.terms(), shape::lane_width(m, ty), m.options().vscale);
    let too_large = t.bool(vscale.ilog2() >= width);
    let poison = m.poison_when(too_large, PoisonRule::Operation("vscale does not fit the type"));
    Lane::new(t.int(width, vscale.into()), poison)
}

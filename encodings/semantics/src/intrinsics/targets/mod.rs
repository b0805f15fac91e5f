//! The intrinsics of x86 and AArch64, each as a row of a table. `docs/target-intrinsics.md` describes the model.

mod arithmetic;
mod lanes;
mod masked;
mod neon;
mod services;
mod sve;
mod table;
mod x86;
mod x86_float;

use std::cell::RefCell;
use std::marker::PhantomData;

use refines_ir::{Keyword, ModRef, TypeKind};

use self::lanes::Lanes;
use self::services::OfMachine;
pub use self::table::{Form, Parameter, forms};
use self::table::{Row, Rule};
use crate::machine::{CallOperands, Machine};
use crate::model::{Approximation, CallSite, Result};
use crate::value::Value;
use crate::{call, float, shape};

/// What the names of the targets' intrinsics start with.
const PREFIXES: &[&str] = &[
    "aarch64",
    "amdgcn",
    "arm",
    "bpf",
    "dx",
    "hexagon",
    "loongarch",
    "mips",
    "nvvm",
    "ppc",
    "r600",
    "riscv",
    "s390",
    "spv",
    "ve",
    "wasm",
    "x86",
    "xcore",
];

/// Whether the intrinsic of that name belongs to a target.
pub fn is_target_intrinsic(name: &str) -> bool {
    name.split_once('.').is_some_and(|(prefix, _)| PREFIXES.contains(&prefix))
}

/// The row of a call. Rows describe the default floating-point environment only.
fn row_of(name: &str, site: &CallSite<'_>) -> Option<&'static Row> {
    let has_floats = site.call.ty.params.iter().any(|ty| ty.scalar().is_float());
    let is_plain = !(site.call.has_bundles_for_callee() || has_floats && site.has(Keyword::StrictFp));
    // A name that is not overloaded may still end in a type.
    let whole = || table::find(site.name()?.strip_prefix("llvm.")?, site.call);
    table::find(name, site.call).or_else(whole).filter(|_| is_plain)
}

/// What a call does through each of its operands, if it has a row.
pub fn accesses_of(name: &str, site: &CallSite<'_>) -> Option<Vec<ModRef>> {
    let access = match row_of(name, site)?.rule {
        Rule::Value(_) => ModRef::NONE,
        Rule::MaskedLoad => ModRef::READ,
        Rule::MaskedStore { .. } => ModRef::WRITE,
    };
    Some(site.call.ty.params.iter().map(|ty| if ty.is_pointer() { access } else { ModRef::NONE }).collect())
}

/// The result of a target's intrinsic: by its row, or else as a call that is known only by its attributes.
pub fn target_intrinsic<'m>(
    m: &mut impl Machine<'m>,
    name: &'m str,
    site: &CallSite<'m>,
    operands: &CallOperands<'_>,
) -> Result<Value> {
    let (flags, ty) = (site.instruction.flags, &site.instruction.ty);
    let result = match row_of(name, site).map(|row| row.rule) {
        Some(Rule::Value(rule)) => {
            let mut args = Vec::new();
            for (ty, value) in site.call.ty.params.iter().zip(&site.args) {
                args.push(float::apply_fast_math(m, flags, ty, value.clone())?);
            }
            let types = shape::lane_types(m, ty)?;
            let first_float = site.call.ty.params.iter().map(|ty| ty.scalar()).find(|ty| ty.is_float());
            let (count, width) = (types.len(), shape::lane_width(m, &types[0]));
            let format = first_float.map(|ty| float::float_format(m, ty)).transpose()?;
            let (t, mut services) = (m.terms(), OfMachine(m, PhantomData));
            rule(&Lanes { t, name, args, count, width, flags, format, machine: RefCell::new(&mut services) })
        }
        Some(Rule::MaskedLoad) => masked::load(m, site)?,
        Some(Rule::MaskedStore { pointer, value }) => masked::store(m, site, pointer, value)?,
        None => {
            // An event cannot tell one token or piece of metadata from another.
            let mut types = site.call.ty.params.iter().chain([ty]);
            if types.any(|ty| matches!(ty.kind(), TypeKind::Metadata | TypeKind::Token)) {
                return m.unsupported(format!("the intrinsic llvm.{name}"));
            }
            call::unknown_call(m, site, operands, Some(Approximation::IntrinsicEffects(name.to_owned())))?
        }
    };
    float::apply_fast_math(m, flags, ty, result)
}

//! Intrinsics that compute a value from their arguments.

mod fixed_point;
mod float;
mod integer;
mod predicated;
mod reduce;
mod vector;

use refines_ir::{ConstantKind, Flags, Operand, Type};
use refines_term::Term;

use crate::call::CallSite;
use crate::encoder::Encoder;
use crate::encoding::{PoisonRule, Result};
use crate::value::{Lane, Value, scalar};

/// An intrinsic with its arguments.
#[derive(Clone)]
struct Application<'a> {
    name: &'a str,
    flags: Flags,
    /// The type of the result.
    ty: &'a Type,
    /// The arguments other than metadata, and their types.
    args: Vec<Value>,
    types: Vec<Type>,
    /// The strings among its metadata arguments.
    words: Vec<&'a str>,
}

impl Application<'_> {
    /// The lanes at one position. A scalar argument serves every position.
    fn lanes(&self, index: usize) -> Vec<Lane> {
        self.args.iter().map(|value| value[index % value.len()]).collect()
    }

    /// Whether there are `count` arguments, of which the first `alike` have one type.
    fn takes(&self, count: usize, alike: usize) -> bool {
        self.args.len() == count && self.types[..alike].iter().all(|ty| *ty == self.types[0])
    }
}

/// Whether the intrinsic of that name works on each lane of its arguments by itself.
pub(crate) fn is_elementwise(name: &str) -> bool {
    integer::Operation::named(name).is_some() || float::is_elementwise(name)
}

impl<'m> Encoder<'_, 'm> {
    /// The result of `llvm.NAME`, unless that does more than compute a value, or is not known.
    pub(crate) fn value_intrinsic(&mut self, name: &str, site: &CallSite<'m>) -> Result<Option<Value>> {
        let instruction = site.instruction;
        let name = name.strip_prefix("experimental.").unwrap_or(name);
        let (args, types, words) = Default::default();
        let mut call =
            Application { name, flags: instruction.flags, ty: &instruction.ty, args, types, words };
        for (argument, value) in site.call.args.iter().zip(&site.args) {
            if let Operand::Metadata(metadata) = &argument.value {
                call.words.extend(metadata.as_str());
            } else {
                call.args.push(value.clone());
                call.types.push(self.type_of(&argument.value));
            }
        }
        match name {
            "expect" | "expect.with.probability" | "ssa.copy" => Ok(Some(call.args[0].clone())),
            "is.constant" => Ok(Some(scalar(self.is_constant(&site.call.args[0].value, &call.args[0])))),
            "vscale" => Ok(Some(scalar(self.vscale(call.ty)))),
            _ if call.args.iter().any(|value| value.is_empty()) || call.ty.is_void() => Ok(None),
            _ => self.compute(&call),
        }
    }

    fn compute(&mut self, call: &Application<'_>) -> Result<Option<Value>> {
        let families = [
            Self::integer_intrinsic,
            Self::float_intrinsic,
            Self::constrained_intrinsic,
            Self::reduction,
            Self::vector_intrinsic,
            Self::predicated_intrinsic,
        ];
        for family in families {
            if let Some(value) = family(self, call)? {
                let types = self.lane_types(call.ty)?;
                let fits = |(lane, ty): (&Lane, &Type)| self.t.width(lane.bits) == self.lane_width(ty);
                self.expect_signature(
                    call,
                    value.len() == types.len() && value.iter().zip(&types).all(fits),
                )?;
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    /// The verifier knows the signatures of the common intrinsics only.
    fn expect_signature(&self, call: &Application<'_>, holds: bool) -> Result<()> {
        if holds { Ok(()) } else { self.unsupported(format!("llvm.{} with these operands", call.name)) }
    }

    /// The argument at `position`, which must be a constant.
    fn immediate(&self, call: &Application<'_>, position: usize) -> Result<i64> {
        let value = call.args.get(position).and_then(|value| self.t.as_const(value[0].bits)?.to_i64());
        self.expect_signature(call, value.is_some())?;
        Ok(value.unwrap_or_default())
    }

    /// True of a literal number, and otherwise up to the compiler.
    fn is_constant(&mut self, operand: &Operand, value: &[Lane]) -> Lane {
        let kind = operand.as_constant().map(|constant| constant.kind());
        if matches!(
            kind,
            Some(ConstantKind::Int(_) | ConstantKind::Float(_) | ConstantKind::Null | ConstantKind::Zero)
        ) {
            return Lane::defined(Term::TRUE);
        }
        let t = self.t;
        let about: Vec<Term> = value.iter().map(|lane| self.world.undefs.plain(t, lane.bits)).collect();
        let folds = about.iter().all(|&bits| t.as_const(bits).is_some());
        Lane::defined(self.commit("is.constant", &about, t.bool(folds)))
    }

    fn vscale(&mut self, ty: &Type) -> Lane {
        self.world.uses_vscale = true;
        let (t, width, vscale) = (self.t, self.lane_width(ty), self.config.vscale);
        let too_large = t.bool(vscale.ilog2() >= width);
        let poison = self.poison_when(too_large, PoisonRule::Operation("vscale does not fit the type"));
        Lane::new(t.int(width, vscale.into()), poison)
    }
}

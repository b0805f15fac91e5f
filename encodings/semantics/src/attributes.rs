//! Attributes and metadata that restrict a value.
//!
//! `range`, `nonnull`, `align` and `nofpclass` make it poison. The others make UB, and come after.

use refines_ir::{AttributeKind, Attributes, Instruction, Keyword, Metadata, Span, Type};
use refines_term::{Bits, Term, Terms};

use crate::machine::Machine;
use crate::model::{PoisonRule, Result};
use crate::value::{Lane, Value};
use crate::{float, memory, shape};

/// The first release in which breaking `!range`, `!nonnull` or `!align` gives poison, and is no UB.
const METADATA_GIVES_POISON: u32 = 16;

/// How long a promise that an object is not freed can last.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lasting {
    /// The value goes to a callee or a caller, which keeps the promise.
    Elsewhere,
    /// From now to the end of the run.
    Afterwards,
}

/// One restriction.
enum Restriction {
    /// Half-open ranges that may wrap.
    Ranges(Vec<(Bits, Bits)>),
    NonNull,
    Align(u64),
    NoFpClass(refines_ir::FpClass),
    NoUndef,
    Dereferenceable {
        bytes: u64,
        or_null: bool,
    },
    Writable,
    NoFreeObj,
}

/// Applies the attributes of one position to its value.
pub fn apply_attributes<'m, 'a>(
    m: &mut impl Machine<'m>,
    sets: impl IntoIterator<Item = &'a Attributes>,
    ty: &Type,
    value: &mut Value,
    lasting: Lasting,
) -> Result<()> {
    let restriction = |kind: &AttributeKind| {
        Some(match kind {
            AttributeKind::Range(range) => Restriction::Ranges(vec![(
                Bits::from_biguint(range.bits, &range.start),
                Bits::from_biguint(range.bits, &range.end),
            )]),
            AttributeKind::Keyword(Keyword::NonNull) => Restriction::NonNull,
            AttributeKind::Align(bytes) => Restriction::Align(*bytes),
            AttributeKind::NoFpClass(classes) => Restriction::NoFpClass(*classes),
            AttributeKind::Keyword(Keyword::NoUndef) => Restriction::NoUndef,
            AttributeKind::Dereferenceable(bytes) => {
                Restriction::Dereferenceable { bytes: *bytes, or_null: false }
            }
            AttributeKind::DereferenceableOrNull(bytes) => {
                Restriction::Dereferenceable { bytes: *bytes, or_null: true }
            }
            AttributeKind::Keyword(Keyword::Writable) => Restriction::Writable,
            AttributeKind::Keyword(Keyword::NoFreeObj) => Restriction::NoFreeObj,
            _ => return None,
        })
    };
    let attributes = sets.into_iter().flat_map(Attributes::iter);
    restrict(
        m,
        attributes.filter_map(|attribute| Some((restriction(&attribute.kind)?, attribute.span))).collect(),
        ty,
        value,
        lasting,
    )
}

/// Applies an instruction's metadata to its result.
pub fn apply_metadata<'m>(
    m: &mut impl Machine<'m>,
    instruction: &Instruction,
    value: &mut Value,
) -> Result<()> {
    let mut restrictions = Vec::new();
    for attachment in &instruction.metadata {
        let constants = m.module().node(attachment.node).operands().iter().filter_map(Metadata::as_constant);
        let numbers: Vec<Bits> = constants
            .filter_map(|constant| Some(Bits::from_biguint(constant.ty().int_width()?, constant.as_int()?)))
            .collect();
        let first = numbers.first().and_then(Bits::to_u64).unwrap_or(0);
        let restriction = match &*attachment.kind {
            "range" => Restriction::Ranges(
                numbers.chunks_exact(2).map(|ends| (ends[0].clone(), ends[1].clone())).collect(),
            ),
            "nonnull" => Restriction::NonNull,
            "align" => Restriction::Align(first),
            "nofpclass" => Restriction::NoFpClass(refines_ir::FpClass::from_bits(first as u32)),
            "noundef" => Restriction::NoUndef,
            "dereferenceable" => Restriction::Dereferenceable { bytes: first, or_null: false },
            "dereferenceable_or_null" => Restriction::Dereferenceable { bytes: first, or_null: true },
            "nofreeobj" => Restriction::NoFreeObj,
            "nofree" if m.options().llvm_version < 24 => Restriction::NoFreeObj,
            _ => continue,
        };
        restrictions.push((restriction, attachment.span));
    }
    // A call's `noundef` holds of the poison that its metadata makes, too.
    if let Some(call) = instruction.op.as_call().filter(|_| restrictions.iter().any(|it| it.0.makes_poison()))
    {
        let callee = call.direct_callee().and_then(|id| m.module().global(id).as_function());
        let mut sets = callee.map(|it| &it.return_attributes).into_iter().chain([&call.return_attributes]);
        restrictions.extend(sets.find_map(|it| Some((Restriction::NoUndef, it.span_of(Keyword::NoUndef)?))));
    }
    if m.options().llvm_version >= METADATA_GIVES_POISON || !restrictions.iter().any(|it| it.0.makes_poison())
    {
        return restrict(m, restrictions, &instruction.ty, value, Lasting::Afterwards);
    }
    let (before, span) = (value.clone(), restrictions[0].1);
    let is_non_null = restrictions.iter().any(|it| matches!(it.0, Restriction::NonNull));
    restrict(m, restrictions, &instruction.ty, value, Lasting::Afterwards)?;
    let t = m.terms();
    let broken = t.any(before.iter().zip(value.iter()).map(|(was, is)| t.and(is.poison, t.not(was.poison))));
    // Poison and undef may be null, and those releases turn `!nonnull` into an assumption.
    let broken = if is_non_null { t.any(value.iter().map(|lane| lane.poison)) } else { m.plain(broken) };
    m.release_rule_when(broken, "before LLVM 16, breaking !range, !nonnull or !align is UB");
    m.at(span, |m| m.undefined_when(broken, "the value breaks its metadata"));
    Ok(())
}

fn restrict<'m>(
    m: &mut impl Machine<'m>,
    mut restrictions: Vec<(Restriction, Span)>,
    ty: &Type,
    value: &mut Value,
    lasting: Lasting,
) -> Result<()> {
    if restrictions.is_empty() {
        return Ok(());
    }
    restrictions.sort_by_key(|(restriction, _)| !restriction.makes_poison());
    for (ty, lane) in shape::lane_types(m, ty)?.iter().zip(value) {
        for (restriction, span) in &restrictions {
            *lane = m.at(*span, |m| restrict_lane(m, restriction, ty, *lane, lasting))?;
        }
    }
    Ok(())
}

fn restrict_lane<'m>(
    m: &mut impl Machine<'m>,
    restriction: &Restriction,
    ty: &Type,
    lane: Lane,
    lasting: Lasting,
) -> Result<Lane> {
    let (t, space) = (m.terms(), ty.address_space().unwrap_or(0));
    let broken = match restriction {
        Restriction::Ranges(ranges) => {
            t.not(t.any(ranges.iter().map(|(start, end)| is_in_range(t, lane.bits, start, end))))
        }
        Restriction::NonNull => t.is_zero(lane.bits),
        Restriction::Align(bytes) => memory::is_misaligned(m, lane, *bytes),
        Restriction::NoFpClass(classes) => float::in_float_classes(m, ty, lane.bits, *classes)?,
        Restriction::NoUndef => {
            return Ok(m.require_defined(lane, "a noundef value is poison", "a noundef value is undef"));
        }
        &Restriction::Dereferenceable { bytes, or_null } => {
            let lane = m.require_defined(
                lane,
                "a dereferenceable pointer is poison",
                "a dereferenceable pointer is undef",
            );
            let applies = t.not(t.and(t.bool(or_null), t.is_zero(lane.bits)));
            let of = memory::require_readable(m, space, lane, m.amount(bytes), applies);
            if lasting == Lasting::Afterwards && m.options().llvm_version < 23 {
                memory::allow_speculation(m, of, applies);
            } else if lasting == Lasting::Afterwards {
                let alive = t.eq(m.objects().death(t, of), t.ones(t.width(m.state().clock)));
                m.release_rule_when(
                    t.not(alive),
                    "from LLVM 23 on, dereferenceable holds only where it is written",
                );
            }
            return Ok(lane);
        }
        Restriction::Writable | Restriction::NoFreeObj => {
            let plain = m.plain_lane(lane);
            let of = memory::locate(m, space, plain).provenance;
            match restriction {
                Restriction::Writable => {
                    m.undefined_when(t.not(m.objects().is_writable(t, of)), "the object is not writable")
                }
                _ if lasting == Lasting::Afterwards => {
                    memory::protect(m, of, t.and(t.not(plain.poison), t.is_nonzero(of.object)))
                }
                _ => {}
            }
            return Ok(lane);
        }
    };
    Ok(lane.or_poison(t, m.poison_when(broken, PoisonRule::Annotation(m.execution().span))))
}

impl Restriction {
    fn makes_poison(&self) -> bool {
        matches!(self, Self::Ranges(_) | Self::NonNull | Self::Align(_) | Self::NoFpClass(_))
    }
}

fn is_in_range(t: &Terms, value: Term, start: &Bits, end: &Bits) -> Term {
    t.ult(t.sub(value, t.constant(start.clone())), t.constant(end.sub(start)))
}

//! What the attributes of a call and of its callee promise, gathered in one place.

use refines_ir::{
    Attribute, AttributeKind, Attributes, Call, CaptureComponents, Captures, DenormalEnv, FpClass, Function,
    Keyword, Location, MemoryEffects, ModRef, Span, TypeAttribute,
};

use super::Program;
use crate::stop::{Flow, unsupported};

/// Half-open, wrapping intervals, in one of which a value must lie.
pub(crate) type Ranges = Vec<(u128, u128)>;

/// The promises about one argument, result or loaded value.
#[derive(Clone, Default)]
pub(crate) struct Promises {
    /// Where the first of them is written.
    pub span: Span,
    pub noundef: bool,
    pub nonnull: bool,
    pub align: u64,
    pub ranges: Vec<Ranges>,
    pub nofpclass: FpClass,
    pub dereferenceable: u64,
    pub dereferenceable_or_null: u64,

    pub noalias: bool,
    pub never_read: bool,
    pub never_written: bool,
    pub never_freed: bool,
    /// What may be captured, if not everything.
    pub captures: Option<Captures>,
    pub writable: bool,
    pub returned: bool,
    pub byval: Option<u64>,
    pub initializes: Vec<(i64, i64)>,
    /// Whether it is the header of a target that adds `initializes`, or `noalias`.
    pub is_newly_initialised: bool,
    pub is_newly_apart: bool,
    pub dead_on_return: bool,
    pub dead_on_unwind: bool,
}

/// The promises about one call. Each span is that of the attribute.
#[derive(Default)]
pub(crate) struct Contract {
    pub params: Vec<Promises>,
    pub result: Promises,
    pub memory: Option<(MemoryEffects, Span)>,
    pub noreturn: Option<Span>,
    pub nounwind: Option<Span>,
    pub willreturn: Option<Span>,
    pub mustprogress: Option<Span>,
    pub nofree: Option<Span>,
    pub nosync: Option<Span>,
    /// An attribute whose rules are not checked.
    pub doubt: Option<&'static str>,
}

impl Promises {
    /// Whether accesses through the pointer must be told apart from others.
    pub fn restricts_access(&self) -> bool {
        self.noalias
            || self.never_read
            || self.never_written
            || self.never_freed
            || self.captures.is_some()
            || self.is_newly_initialised
    }

    /// Whether it says anything of the value itself.
    pub fn restricts_value(&self) -> bool {
        self.noundef || self.may_poison() || self.dereferenceable.max(self.dereferenceable_or_null) > 0
    }

    pub fn may_poison(&self) -> bool {
        self.nonnull || self.align > 1 || !self.ranges.is_empty() || !self.nofpclass.is_empty()
    }
}

impl Contract {
    /// The promises of a call site, of a function, or of both together.
    pub fn new(program: &Program<'_>, call: Option<&Call>, callee: Option<&Function>) -> Flow<Self> {
        let count = call.map_or(callee.map_or(0, |callee| callee.params.len()), |call| call.args.len());
        let mut contract = Self { params: vec![Promises::default(); count], ..Self::default() };
        if let Some(call) = call {
            contract.add(
                program,
                &call.attributes,
                &call.return_attributes,
                call.args.iter().map(|arg| &arg.attributes),
            )?;
        }
        if let Some(callee) = callee {
            let params = callee.params.iter().map(|param| &param.attributes);
            contract.add(program, &callee.attributes, &callee.return_attributes, params)?;
            if callee.intrinsic_name().is_some_and(|name| name != "memmove") {
                // The operands of `llvm.memcpy` are `noalias`, and yet may be equal.
                contract.params.iter_mut().for_each(|param| param.noalias = false);
            }
        }
        Ok(contract)
    }

    /// Marks what a target's header adds to its source's. Its loads are held only against that, since LLVM
    /// speculates them past the promises that it finds.
    pub fn set_against(&mut self, source: &Self) {
        for (own, old) in self.params.iter_mut().zip(&source.params) {
            own.never_read &= !old.never_read;
            own.is_newly_apart = own.noalias && !old.noalias;
            own.is_newly_initialised = !own.initializes.is_empty() && old.initializes.is_empty();
        }
        if let Some((effects, _)) = &mut self.memory {
            *effects = with_reads(*effects, |location| !source.allows(location, ModRef::READ));
        }
    }

    pub fn allows(&self, location: Location, access: ModRef) -> bool {
        self.memory.is_none_or(|(effects, _)| effects.at(location).contains(access))
    }

    fn add<'a>(
        &mut self,
        program: &Program<'_>,
        function: &Attributes,
        result: &'a Attributes,
        params: impl Iterator<Item = &'a Attributes>,
    ) -> Flow<()> {
        for (promises, attributes) in self.params.iter_mut().zip(params).chain([(&mut self.result, result)]) {
            attributes.iter().try_for_each(|attribute| add_promise(program, promises, attribute))?;
        }
        for Attribute { kind, span } in function.iter() {
            match kind {
                AttributeKind::Memory(effects) => {
                    self.memory =
                        Some((self.memory.map_or(*effects, |(known, _)| known.intersect(*effects)), *span));
                }
                AttributeKind::Keyword(Keyword::NoReturn) => self.noreturn = Some(*span),
                AttributeKind::Keyword(Keyword::NoUnwind) => self.nounwind = Some(*span),
                AttributeKind::Keyword(Keyword::WillReturn) => self.willreturn = Some(*span),
                AttributeKind::Keyword(Keyword::MustProgress) => self.mustprogress = Some(*span),
                AttributeKind::Keyword(Keyword::NoFree) => self.nofree = Some(*span),
                AttributeKind::Keyword(Keyword::NoSync) => self.nosync = Some(*span),
                AttributeKind::Keyword(Keyword::Convergent) => self.doubt = Some("a convergent call"),
                AttributeKind::String { key, .. }
                    if matches!(&**key, "vector-function-abi-variant" | "modular-format") =>
                {
                    self.doubt = Some("a callee for which another may stand in");
                }
                AttributeKind::VScaleRange { min, max }
                    if program.vscale < (*min).into()
                        || max.is_some_and(|max| program.vscale > max.into()) =>
                {
                    self.doubt = Some("vscale is outside a function's vscale_range");
                }
                AttributeKind::Keyword(
                    Keyword::ReturnsTwice
                    | Keyword::Naked
                    | Keyword::PresplitCoroutine
                    | Keyword::StrictFp
                    | Keyword::NullPointerIsValid,
                )
                | AttributeKind::Unknown(_) => return unsupported(format!("the attribute {}", kind.name())),
                _ => {}
            }
        }
        Ok(())
    }
}

/// All that can be captured of a pointer.
pub(crate) fn whole_pointer() -> CaptureComponents {
    CaptureComponents::ADDRESS | CaptureComponents::PROVENANCE
}

/// The effects, with reads allowed in those kinds of objects that `is_forgiven` picks.
pub(crate) fn with_reads(effects: MemoryEffects, is_forgiven: impl Fn(Location) -> bool) -> MemoryEffects {
    let locations = [Location::Argument, Location::Other].into_iter().filter(|&it| is_forgiven(it));
    locations.fold(effects, |effects, location| effects.with(location, effects.at(location) | ModRef::READ))
}

fn add_promise(program: &Program<'_>, promises: &mut Promises, attribute: &Attribute) -> Flow<()> {
    if promises.span == Span::default() {
        promises.span = attribute.span;
    }
    promises.span = if promises.span.end + 1 == attribute.span.start {
        promises.span.to(attribute.span)
    } else {
        promises.span
    };
    let at_least = |known: &mut u64, amount: u64| *known = amount.max(*known);
    match &attribute.kind {
        AttributeKind::Keyword(Keyword::NoUndef) => promises.noundef = true,
        AttributeKind::Keyword(Keyword::NonNull) => promises.nonnull = true,
        AttributeKind::Keyword(Keyword::NoAlias) => promises.noalias = true,
        AttributeKind::Keyword(Keyword::ReadNone) => {
            (promises.never_read, promises.never_written) = (true, true)
        }
        AttributeKind::Keyword(Keyword::ReadOnly) => promises.never_written = true,
        AttributeKind::Keyword(Keyword::WriteOnly) => promises.never_read = true,
        AttributeKind::Keyword(Keyword::NoFree) => promises.never_freed = true,
        AttributeKind::Keyword(Keyword::Writable) => promises.writable = true,
        AttributeKind::Keyword(Keyword::Returned) => promises.returned = true,
        AttributeKind::Keyword(Keyword::DeadOnUnwind) => promises.dead_on_unwind = true,
        AttributeKind::DeadOnReturn(_) => (promises.dead_on_return, promises.dead_on_unwind) = (true, true),
        AttributeKind::Align(bytes) => at_least(&mut promises.align, *bytes),
        AttributeKind::Dereferenceable(bytes) => at_least(&mut promises.dereferenceable, *bytes),
        AttributeKind::DereferenceableOrNull(bytes) => {
            at_least(&mut promises.dereferenceable_or_null, *bytes)
        }
        AttributeKind::Range(range) => {
            promises
                .ranges
                .push(vec![((&range.start).try_into().unwrap_or(0), (&range.end).try_into().unwrap_or(0))]);
        }
        AttributeKind::NoFpClass(classes) => promises.nofpclass = promises.nofpclass | *classes,
        AttributeKind::Captures(captures) => {
            let Captures { other, ret } = promises.captures.unwrap_or(*captures);
            let both = Captures {
                other: other & captures.other,
                ret: (ret | other) & (captures.ret | captures.other),
            };
            promises.captures = Some(both).filter(|both| both.other != whole_pointer());
        }
        AttributeKind::Initializes(ranges) => promises.initializes.extend(ranges),
        AttributeKind::Typed(TypeAttribute::ByVal, ty) => promises.byval = Some(program.stride(ty)),
        AttributeKind::Typed(TypeAttribute::StructRet | TypeAttribute::ByRef, ty) => {
            at_least(&mut promises.dereferenceable, program.stride(ty));
        }
        AttributeKind::Keyword(
            Keyword::SignExt
            | Keyword::ZeroExt
            | Keyword::NoExt
            | Keyword::InReg
            | Keyword::ImmArg
            | Keyword::AllocAlign
            | Keyword::AllocPtr
            | Keyword::Nest,
        )
        | AttributeKind::AlignStack(_)
        | AttributeKind::String { .. } => {}
        other => return unsupported(format!("the attribute {}", other.name())),
    }
    Ok(())
}

/// Whether a function's attributes let its floating-point results differ from IEEE 754's.
pub(super) fn has_loose_floats(function: &Function) -> bool {
    function.attributes.kinds().any(|kind| match kind {
        AttributeKind::DenormalFpEnv(env) => *env != DenormalEnv::default(),
        AttributeKind::String { key, value } => key.ends_with("-fp-math") && **value == *"true",
        _ => false,
    })
}

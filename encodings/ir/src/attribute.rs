//! Attributes of functions, parameters, results and calls.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::{AllocKind, Captures, DenormalEnv, FpClass, MemoryEffects, Span, Type};

/// The attributes in one position, with groups resolved. Cheap to clone.
///
/// Equality takes in spans. To compare across places, compare the [`kinds`](Self::kinds).
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attributes(Option<Arc<[Attribute]>>);

/// An attribute and where it is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Attribute {
    pub kind: AttributeKind,
    pub span: Span,
}

/// What an attribute says.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AttributeKind {
    /// One without a payload.
    Keyword(Keyword),
    /// One whose payload is a type.
    Typed(TypeAttribute, Type),
    Align(u64),
    AlignStack(u64),
    Dereferenceable(u64),
    DereferenceableOrNull(u64),
    Range(IntRange),
    NoFpClass(FpClass),
    /// Also `nocapture`.
    Captures(Captures),
    /// Also `readnone`, `argmemonly` and the like on a function or call.
    Memory(MemoryEffects),
    /// Half-open ranges of byte offsets, ascending and apart.
    Initializes(Vec<(i64, i64)>),
    AllocKind(AllocKind),
    /// The positions of the arguments that give the size.
    AllocSize {
        size: u32,
        count: Option<u32>,
    },
    /// No `max` means no bound.
    VScaleRange {
        min: u32,
        max: Option<u32>,
    },
    /// With the number of bytes, if it is given.
    DeadOnReturn(Option<u64>),
    /// Also `"denormal-fp-math"` and `"denormal-fp-math-f32"`.
    DenormalFpEnv(DenormalEnv),
    /// `"key"="value"`. The value is empty if none is written.
    String {
        key: Arc<str>,
        value: Arc<str>,
    },
    /// One that no LLVM we know has, or a known one with an unknown word in its payload.
    Unknown(Arc<str>),
}

impl AttributeKind {
    /// The attribute's keyword, or a string attribute's key.
    pub fn name(&self) -> &str {
        match self {
            Self::Keyword(keyword) => keyword.name(),
            Self::Typed(attribute, _) => attribute.name(),
            Self::Align(_) => "align",
            Self::AlignStack(_) => "alignstack",
            Self::Dereferenceable(_) => "dereferenceable",
            Self::DereferenceableOrNull(_) => "dereferenceable_or_null",
            Self::Range(_) => "range",
            Self::NoFpClass(_) => "nofpclass",
            Self::Captures(_) => "captures",
            Self::Memory(_) => "memory",
            Self::Initializes(_) => "initializes",
            Self::AllocKind(_) => "allockind",
            Self::AllocSize { .. } => "allocsize",
            Self::VScaleRange { .. } => "vscale_range",
            Self::DeadOnReturn(_) => "dead_on_return",
            Self::DenormalFpEnv(_) => "denormal_fpenv",
            Self::String { key: name, .. } | Self::Unknown(name) => name,
        }
    }
}

/// The integers from `start` up to but not including `end`, wrapping. Empty if both are 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IntRange {
    pub bits: u32,
    pub start: BigUint,
    pub end: BigUint,
}

/// Declares a method that finds the payload of one kind of attribute.
macro_rules! queries {
    ($($(#[$doc:meta])* $name:ident -> $result:ty { $pattern:pat => $payload:expr })*) => {$(
        $(#[$doc])*
        pub fn $name(&self) -> Option<$result> {
            self.kinds().find_map(|kind| match kind {
                $pattern => Some($payload),
                _ => None,
            })
        }
    )*};
}

impl Attributes {
    /// Each attribute.
    pub fn iter(&self) -> std::slice::Iter<'_, Attribute> {
        self.0.as_deref().unwrap_or_default().iter()
    }

    /// Each attribute, without its span.
    pub fn kinds(&self) -> impl Iterator<Item = &AttributeKind> {
        self.iter().map(|attribute| &attribute.kind)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Whether `keyword` is present.
    pub fn has(&self, keyword: Keyword) -> bool {
        self.span_of(keyword).is_some()
    }

    /// Where `keyword` is written, if it is present.
    pub fn span_of(&self, keyword: Keyword) -> Option<Span> {
        let is_wanted = |kind: &_| matches!(*kind, AttributeKind::Keyword(found) if found == keyword);
        self.iter().find(|attribute| is_wanted(&attribute.kind)).map(|attribute| attribute.span)
    }

    /// The type that `byval` or the like gives.
    pub fn typed(&self, wanted: TypeAttribute) -> Option<&Type> {
        self.kinds().find_map(|kind| match kind {
            AttributeKind::Typed(attribute, ty) if *attribute == wanted => Some(ty),
            _ => None,
        })
    }

    /// The value of the string attribute `wanted`.
    pub fn string(&self, wanted: &str) -> Option<&str> {
        self.kinds().find_map(|kind| match kind {
            AttributeKind::String { key, value } if **key == *wanted => Some(&**value),
            _ => None,
        })
    }

    /// A copy with one more attribute.
    pub fn with(&self, kind: AttributeKind, span: Span) -> Self {
        self.iter().cloned().chain([Attribute { kind, span }]).collect()
    }

    queries! {
        /// The payload of `align`.
        align -> u64 { AttributeKind::Align(bytes) => *bytes }
        /// The payload of `dereferenceable`.
        dereferenceable -> u64 { AttributeKind::Dereferenceable(bytes) => *bytes }
        /// The payload of `dereferenceable_or_null`.
        dereferenceable_or_null -> u64 { AttributeKind::DereferenceableOrNull(bytes) => *bytes }
        /// The payload of `range`.
        range -> &IntRange { AttributeKind::Range(range) => range }
        /// The payload of `nofpclass`.
        nofpclass -> FpClass { AttributeKind::NoFpClass(classes) => *classes }
        /// The payload of `captures`.
        captures -> Captures { AttributeKind::Captures(captures) => *captures }
        /// The payload of `memory`.
        memory -> MemoryEffects { AttributeKind::Memory(effects) => *effects }
        /// The payload of `initializes`.
        initializes -> &[(i64, i64)] { AttributeKind::Initializes(ranges) => &ranges[..] }
        /// The payload of `allockind`.
        alloc_kind -> AllocKind { AttributeKind::AllocKind(kind) => *kind }
        /// The payload of `allocsize`.
        alloc_size -> (u32, Option<u32>) { AttributeKind::AllocSize { size, count } => (*size, *count) }
        /// The payload of `vscale_range`.
        vscale_range -> (u32, Option<u32>) { AttributeKind::VScaleRange { min, max } => (*min, *max) }
        /// The payload of `denormal_fpenv`.
        denormal_fpenv -> DenormalEnv { AttributeKind::DenormalFpEnv(env) => *env }
    }
}

impl FromIterator<Attribute> for Attributes {
    fn from_iter<I: IntoIterator<Item = Attribute>>(attributes: I) -> Self {
        let mut attributes = attributes.into_iter().peekable();
        Self(attributes.peek().is_some().then(|| attributes.collect()))
    }
}

keywords! {
    /// An attribute whose payload is a type.
    pub enum TypeAttribute {
        ByVal = "byval",
        ByRef = "byref",
        StructRet = "sret",
        InAlloca = "inalloca",
        Preallocated = "preallocated",
        ElementType = "elementtype",
    }
}

keywords! {
    /// An attribute without a payload. `ReadNone`, `ReadOnly` and `WriteOnly` are only on
    /// parameters, and `UwTable` stands for both its forms.
    pub enum Keyword {
        AllocAlign = "allocalign",
        AllocPtr = "allocptr",
        AlwaysInline = "alwaysinline",
        Builtin = "builtin",
        Cold = "cold",
        Convergent = "convergent",
        CoroElideSafe = "coro_elide_safe",
        CoroOnlyDestroyWhenComplete = "coro_only_destroy_when_complete",
        DeadOnUnwind = "dead_on_unwind",
        DisableSanitizerInstrumentation = "disable_sanitizer_instrumentation",
        Flatten = "flatten",
        FnRetThunkExtern = "fn_ret_thunk_extern",
        Hot = "hot",
        HybridPatchable = "hybrid_patchable",
        ImmArg = "immarg",
        InlineHint = "inlinehint",
        InReg = "inreg",
        JumpTable = "jumptable",
        MinSize = "minsize",
        MustProgress = "mustprogress",
        Naked = "naked",
        Nest = "nest",
        NoAlias = "noalias",
        NoBuiltin = "nobuiltin",
        NoCallback = "nocallback",
        NoCfCheck = "nocf_check",
        NoCreateUndefOrPoison = "nocreateundeforpoison",
        NoDivergenceSource = "nodivergencesource",
        NoDuplicate = "noduplicate",
        NoExt = "noext",
        NoFree = "nofree",
        NoFreeObj = "nofreeobj",
        NoImplicitFloat = "noimplicitfloat",
        NoInline = "noinline",
        NoIpa = "noipa",
        NoMerge = "nomerge",
        NonLazyBind = "nonlazybind",
        NonNull = "nonnull",
        NoOutline = "nooutline",
        NoProfile = "noprofile",
        NoRecurse = "norecurse",
        NoRedZone = "noredzone",
        NoReturn = "noreturn",
        NoSanitizeBounds = "nosanitize_bounds",
        NoSanitizeCoverage = "nosanitize_coverage",
        NoSync = "nosync",
        NoUndef = "noundef",
        NoUnwind = "nounwind",
        NullPointerIsValid = "null_pointer_is_valid",
        OptDebug = "optdebug",
        OptForFuzzing = "optforfuzzing",
        OptNone = "optnone",
        OptSize = "optsize",
        PresplitCoroutine = "presplitcoroutine",
        ReadNone = "readnone",
        ReadOnly = "readonly",
        Returned = "returned",
        ReturnsTwice = "returns_twice",
        SafeStack = "safestack",
        SanitizeAddress = "sanitize_address",
        SanitizeAllocToken = "sanitize_alloc_token",
        SanitizeHwAddress = "sanitize_hwaddress",
        SanitizeMemory = "sanitize_memory",
        SanitizeMemTag = "sanitize_memtag",
        SanitizeNumericalStability = "sanitize_numerical_stability",
        SanitizeRealtime = "sanitize_realtime",
        SanitizeRealtimeBlocking = "sanitize_realtime_blocking",
        SanitizeThread = "sanitize_thread",
        SanitizeType = "sanitize_type",
        ShadowCallStack = "shadowcallstack",
        SignExt = "signext",
        SkipProfile = "skipprofile",
        Speculatable = "speculatable",
        SpeculativeLoadHardening = "speculative_load_hardening",
        Ssp = "ssp",
        SspReq = "sspreq",
        SspStrong = "sspstrong",
        StrictFp = "strictfp",
        SwiftAsync = "swiftasync",
        SwiftError = "swifterror",
        SwiftSelf = "swiftself",
        UwTable = "uwtable",
        WillReturn = "willreturn",
        Writable = "writable",
        WriteOnly = "writeonly",
        ZeroExt = "zeroext",
    }
}

//! The payloads of attributes that describe effects: on memory, on pointers and on floats.

keyword_set! {
    /// The kinds of access that are allowed.
    pub struct ModRef {
        READ = 1 "read",
        WRITE = 2 "write",
        READ_WRITE = 3 "readwrite",
    }
}

keywords! {
    /// A part of memory that `memory(...)` tells apart.
    pub enum Location {
        Argument = "argmem",
        Inaccessible = "inaccessiblemem",
        Errno = "errnomem",
        Target0 = "target_mem0",
        Target1 = "target_mem1",
        /// Everything else, which has no keyword of its own in IR.
        Other = "other",
    }
}

/// The payload of `memory(...)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryEffects([ModRef; Location::ALL.len()]);

impl MemoryEffects {
    /// The same access to every location.
    pub fn everywhere(access: ModRef) -> Self {
        Self([access; Location::ALL.len()])
    }

    /// The access allowed to `location`.
    pub fn at(self, location: Location) -> ModRef {
        self.0[location as usize]
    }

    /// The access allowed to some location.
    pub fn anywhere(self) -> ModRef {
        self.0.into_iter().fold(ModRef::NONE, |all, access| all | access)
    }

    /// A copy that allows `access` to `location`.
    pub fn with(mut self, location: Location, access: ModRef) -> Self {
        self.0[location as usize] = access;
        self
    }

    /// What both allow.
    pub fn intersect(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

keyword_set! {
    /// The parts of a pointer that may be captured.
    pub struct CaptureComponents {
        ADDRESS_IS_NULL = 0b0001 "address_is_null",
        /// Contains `ADDRESS_IS_NULL`.
        ADDRESS = 0b0011 "address",
        READ_PROVENANCE = 0b0100 "read_provenance",
        /// Contains `READ_PROVENANCE`.
        PROVENANCE = 0b1100 "provenance",
    }
}

/// The payload of `captures(...)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Captures {
    /// What may be captured other than through the result.
    pub other: CaptureComponents,
    /// What may be captured through the result; the same as `other` if no `ret:` is written.
    pub ret: CaptureComponents,
}

keyword_set! {
    /// Classes of floating-point values, with the bits that `llvm.is.fpclass` gives them.
    pub struct FpClass {
        SNAN = 0x1 "snan",
        QNAN = 0x2 "qnan",
        NEG_INF = 0x4 "ninf",
        NEG_NORMAL = 0x8 "nnorm",
        NEG_SUBNORMAL = 0x10 "nsub",
        NEG_ZERO = 0x20 "nzero",
        POS_ZERO = 0x40 "pzero",
        POS_SUBNORMAL = 0x80 "psub",
        POS_NORMAL = 0x100 "pnorm",
        POS_INF = 0x200 "pinf",
        NAN = 0x3 "nan",
        INF = 0x204 "inf",
        NORMAL = 0x108 "norm",
        SUBNORMAL = 0x90 "sub",
        ZERO = 0x60 "zero",
        ALL = 0x3ff "all",
    }
}

impl FpClass {
    /// The classes in a mask of `llvm.is.fpclass`.
    pub fn from_bits(bits: u32) -> Self {
        Self(bits) & Self::ALL
    }

    /// The set as a mask of `llvm.is.fpclass`.
    pub fn bits(self) -> u32 {
        self.0
    }
}

keyword_set! {
    /// The payload of `allockind(...)`.
    pub struct AllocKind {
        ALLOC = 0x1 "alloc",
        REALLOC = 0x2 "realloc",
        FREE = 0x4 "free",
        UNINITIALIZED = 0x8 "uninitialized",
        ZEROED = 0x10 "zeroed",
        ALIGNED = 0x20 "aligned",
    }
}

keywords! {
    /// What happens to a denormal number.
    #[derive(Default)]
    pub enum Denormal {
        #[default]
        Ieee = "ieee",
        PreserveSign = "preservesign",
        PositiveZero = "positivezero",
        Dynamic = "dynamic",
    }
}

/// What happens to denormal results and operands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DenormalMode {
    pub output: Denormal,
    pub input: Denormal,
}

/// The payload of `denormal_fpenv(...)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DenormalEnv {
    /// The mode for every type but `float`.
    pub default: DenormalMode,
    /// The mode for `float`; the same as `default` if none is written.
    pub float: DenormalMode,
}
